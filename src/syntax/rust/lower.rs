//! Rust's examples and types.

use tree_sitter::Node as Syntax;

use super::patterns::{is_variable, pattern};
use crate::base::limits;
use crate::base::text::is_among;
use crate::syntax::Language;
use crate::syntax::ast::{
    Argument, ArgumentKind, Call, CallForm, Collection, Expr, ExprKind, Ident, Import, ImportBinding, Literal,
    Operator, Parameter, Stmt, StmtKind, TypeForm,
};
use crate::syntax::concrete::{Cases, Concrete, assignment, builtin, descendants, node, parameter, parts, variable};
use crate::syntax::lowering::Lower;

/// The macros of the standard library, of logging and of errors whose arguments are evaluated as they stand.
const PLAIN_MACROS: &str = "anyhow assert assert_eq assert_ne bail dbg debug debug_assert debug_assert_eq debug_assert_ne \
    ensure eprint eprintln error format format_args info panic print println trace unreachable vec warn write writeln";

pub(in crate::syntax) const CASES: Cases = Cases { language: Language::Rust, expr, stmt };

pub(in crate::syntax) fn parse_type(text: &str) -> Option<(String, Expr)> {
    CASES.parse_result(format!("fn f() -> {text}\n{{}}"))
}

fn stmt(code: &mut Concrete<'_>, syntax: Syntax<'_>) -> Option<Vec<StmtKind>> {
    let field = |name: &str| syntax.child_by_field_name(name);
    Some(vec![match syntax.kind() {
        "expression_statement" => match parts(syntax).pop()? {
            inner if inner.kind() == "assignment_expression" => {
                assignment(code.field(inner, "left")?, code.field(inner, "right")?)
            }
            inner => StmtKind::Expr(code.expr(inner)),
        },
        "use_declaration" if !syntax.has_error() && !code.text(syntax).contains("/*") => {
            StmtKind::Import(imports(code, field("argument")?))
        }
        "use_declaration" | "extern_crate_declaration" => {
            let hidden = if syntax.kind() == "use_declaration" { syntax } else { field("alias")? };
            let names = descendants(hidden, |_| true).into_iter().filter(|part| part.kind() == "identifier");
            variable(code.unknowns(syntax, names.map(|name| code.ident(name))), None, None)
        }
        "let_declaration" | "let_condition" => {
            let (annotation, value) = (code.field(syntax, "type"), code.field(syntax, "value"));
            let mut reads = Vec::from_iter(code.field(syntax, "alternative"));
            let target = pattern(code, field("pattern")?, &mut reads);
            return Some(reads.into_iter().map(StmtKind::Expr).chain([variable(target, annotation, value)]).collect());
        }
        // It binds for the statements after it.
        "let_chain" => return Some(code.block(syntax).into_iter().map(|statement| statement.kind).collect()),
        "function_item" | "function_signature_item" => {
            let parameters = parameters(code, syntax);
            StmtKind::Function(code.function(syntax, parameters, "return_type"))
        }
        "struct_item" | "enum_item" | "trait_item" | "type_item" | "mod_item" | "const_item" | "static_item"
        | "impl_item" => code.item(syntax),
        _ => return None,
    }])
}

fn expr(code: &mut Concrete<'_>, syntax: Syntax<'_>) -> Option<ExprKind> {
    let field = |name: &str| syntax.child_by_field_name(name);
    Some(match syntax.kind() {
        "identifier" | "type_identifier" | "primitive_type" | "self" => ExprKind::Name(code.ident(syntax).text),
        "integer_literal" => ExprKind::Literal(Literal::Number(code.text(syntax).into())),
        "scoped_identifier" | "scoped_type_identifier" => code.attribute(syntax, "path", "name")?,
        "field_expression" if field("field")?.kind() == "field_identifier" => {
            code.attribute(syntax, "value", "field")?
        }
        "field_expression" => {
            ExprKind::Subscript(code.field(syntax, "value")?.into(), code.field(syntax, "field")?.into())
        }
        "index_expression" => match parts(syntax)[..] {
            [owner, key] if key.kind() == "range_expression" => {
                let owner = code.expr(owner);
                code.slice(key, owner, parts(key))
            }
            [owner, key] => ExprKind::Subscript(code.expr(owner).into(), code.expr(key).into()),
            _ => return None,
        },
        "array_expression" => ExprKind::Sequence(Collection::List, code.all(parts(syntax))),
        "tuple_expression" => ExprKind::Sequence(Collection::Tuple, code.all(parts(syntax))),
        "unary_expression" | "binary_expression" => ExprKind::Operation(operator(syntax)?, code.all(parts(syntax))),
        "block" => ExprKind::Block(block(code, syntax)),
        "unsafe_block" | "else_clause" => code.inner(syntax)?.kind,
        "generic_function" => code.field(syntax, "function")?.kind,
        "parenthesized_expression" | "reference_expression" => code.inner(syntax)?.kind,
        "await_expression" => ExprKind::Operation(Operator::Await, vec![code.inner(syntax)?]),
        "try_expression" => ExprKind::Operation(Operator::Try, vec![code.inner(syntax)?]),
        "call_expression" => {
            let callee = code.field(syntax, "function")?;
            ExprKind::Call(Box::new(code.call(syntax, callee, &["range_expression", "attribute_item"])))
        }
        "struct_expression" => {
            let callee = code.field(syntax, "name")?;
            let arguments = parts(field("body")?).into_iter().map(|entry| struct_field(code, entry)).collect();
            ExprKind::Call(Box::new(Call { callee, type_arguments: Vec::new(), arguments, form: CallForm::Struct }))
        }
        "closure_expression" => {
            let parameters = parameters(code, syntax);
            ExprKind::Function(code.function(syntax, parameters, "return_type"))
        }
        "if_expression" => {
            // What the condition binds is out of scope in the `else`.
            let mut body = code.block_of(parts(syntax).into_iter().take(1));
            body.push(tail(code.field(syntax, "consequence")?));
            let branches = [node(syntax, ExprKind::Block(body))].into_iter().chain(code.field(syntax, "alternative"));
            ExprKind::Block(branches.map(tail).collect())
        }
        "for_expression" => {
            let item = node(syntax, ExprKind::Operation(Operator::Next, vec![code.field(syntax, "value")?]));
            let mut reads = Vec::new();
            let bound = binding(pattern(code, field("pattern")?, &mut reads), Some(item));
            let later = reads.into_iter().chain(code.field(syntax, "body")).map(Into::into);
            ExprKind::Block([bound].into_iter().chain(later).collect())
        }
        "match_expression" => {
            // No identifier has a space, so this names the subject and hides nothing.
            let subject = node(field("value")?, ExprKind::Name(format!("match {}", syntax.start_byte()).into()));
            let mut body = vec![binding(subject.clone(), code.field(syntax, "value"))];
            let arms = parts(field("body")?);
            let keyword = syntax.child(0)?;
            body.extend(cases(code, &arms).map(|all| node(keyword, ExprKind::Operation(Operator::Cases, all)).into()));
            for part in arms {
                let lowered = code.nested(|code| arm(code, part, &subject)).flatten();
                body.push(tail(lowered.unwrap_or_else(|| code.expr(part))));
            }
            ExprKind::Block(body)
        }
        "macro_invocation" => {
            let name = code.field(syntax, "macro")?;
            let arguments = macro_arguments(code, syntax, &name).unwrap_or_default();
            // One that is named by a path is not looked up.
            let name = if name.name().is_some() { name } else { Expr::unknown(name.span) };
            ExprKind::Operation(Operator::Macro, [name].into_iter().chain(arguments).collect())
        }
        "type_cast_expression" => ExprKind::Cast(Box::new([code.field(syntax, "value")?, code.field(syntax, "type")?])),
        "macro_definition" | "attribute_item" | "inner_attribute_item" | "lifetime" => ExprKind::Other(Vec::new()),
        _ => type_form(code, syntax)?,
    })
}

/// Those whose result a type may choose. A comparison gives a truth value.
fn operator(operation: Syntax<'_>) -> Option<Operator> {
    let sign = operation.child_by_field_name("operator").or(operation.child(0))?.kind();
    Some(match (operation.kind(), sign) {
        ("unary_expression", "*") => Operator::Deref,
        ("unary_expression", "-") => Operator::Overloadable("neg"),
        (_, "+") => Operator::Add,
        (_, "-") => Operator::Overloadable("sub"),
        (_, "*") => Operator::Overloadable("mul"),
        (_, "/") => Operator::Overloadable("div"),
        (_, "|") => Operator::Overloadable("bitor"),
        (_, "&") => Operator::Overloadable("bitand"),
        _ => return None,
    })
}

fn block(code: &mut Concrete<'_>, syntax: Syntax<'_>) -> Vec<Stmt> {
    let mut all = parts(syntax);
    // The grammar takes an `if` or a `match` for a statement, even at the end and without a semicolon.
    let value = all.last().map(|last| match last.kind() {
        "expression_statement" if !code.text(*last).ends_with(';') => last.named_child(0).unwrap_or(*last),
        _ => *last,
    });
    let value = value.filter(|it| {
        it.kind().ends_with("_expression") || matches!(it.kind(), "identifier" | "block" | "unsafe_block")
    });
    // Under a `#[cfg]`, another expression may be the last.
    let value = value.filter(|_| all.iter().rev().nth(1).is_none_or(|before| before.kind() != "attribute_item"));
    all.truncate(all.len() - usize::from(value.is_some()));
    let mut body = code.block_of(all);
    body.extend(value.map(|value| tail(code.expr(value))));
    body
}

fn tail(value: Expr) -> Stmt {
    Stmt { span: value.span.clone(), kind: StmtKind::Tail(value) }
}

/// `None` unless the macro is known to take expressions, and is given such.
fn macro_arguments(code: &mut Concrete<'_>, invocation: Syntax<'_>, name: &Expr) -> Option<Vec<Expr>> {
    name.last_name().filter(|name| is_among(PLAIN_MACROS, name) && !code.defines_macro(name))?;
    code.reparsed(parts(invocation).pop()?, |code, list| {
        // The name in `width = 6` is the macro's own.
        let value = |argument: Syntax<'_>| match argument.kind() {
            "assignment_expression" => code.field(argument, "right"),
            _ => Some(code.expr(argument)),
        };
        parts(list).into_iter().filter_map(value).collect()
    })
}

/// The variants that the arms of a `match` name; `None` if one has any other pattern.
fn cases(code: &mut Concrete<'_>, arms: &[Syntax<'_>]) -> Option<Vec<Expr>> {
    let holds_patterns = |part: Syntax<'_>| matches!(part.kind(), "or_pattern" | "reference_pattern");
    let mut variants = Vec::new();
    for arm in arms {
        for pattern in descendants(arm.child_by_field_name("pattern")?.child(0)?, holds_patterns) {
            match pattern.kind() {
                "or_pattern" if pattern.children(&mut pattern.walk()).any(|it| it.kind() == "_") => return None,
                "scoped_identifier" => variants.push(code.expr(pattern)),
                "identifier" if !is_variable(code.text(pattern)) => variants.push(code.expr(pattern)),
                "tuple_struct_pattern" | "struct_pattern" => variants.push(code.field(pattern, "type")?),
                _ if holds_patterns(pattern) => {}
                _ => return None,
            }
        }
    }
    Some(variants)
}

fn binding(target: Expr, value: Option<Expr>) -> Stmt {
    Stmt { span: target.span.clone(), kind: variable(target, None, value) }
}

fn arm(code: &mut Concrete<'_>, syntax: Syntax<'_>, subject: &Expr) -> Option<Expr> {
    let head = syntax.child_by_field_name("pattern")?;
    let mut reads = Vec::from_iter(code.field(head, "condition"));
    let bound = binding(pattern(code, head.child(0)?, &mut reads), Some(subject.clone()));
    let later = reads.into_iter().map(Into::into).chain(code.field(syntax, "value").map(tail));
    Some(node(syntax, ExprKind::Block([bound].into_iter().chain(later).collect())))
}

fn struct_field(code: &mut Concrete<'_>, entry: Syntax<'_>) -> Argument {
    let shorthand = Some(entry).filter(|entry| entry.kind() == "shorthand_field_initializer");
    let name = shorthand.or(entry.child_by_field_name("field")).filter(|name| name.kind() != "integer_literal");
    let kind = name.map_or(ArgumentKind::Spread, |name| ArgumentKind::Keyword(code.ident(name)));
    Argument { span: entry.byte_range(), kind, value: code.expr(entry.child_by_field_name("value").unwrap_or(entry)) }
}

fn parameters(code: &mut Concrete<'_>, function: Syntax<'_>) -> Vec<Parameter> {
    let lower = |own: Syntax<'_>| {
        let target = pattern(code, own.child_by_field_name("pattern").unwrap_or(own), &mut Vec::new());
        parameter(own, target, code.field(own, "type").filter(|_| own.kind() == "parameter"))
    };
    function.child_by_field_name("parameters").into_iter().flat_map(parts).map(lower).collect()
}

/// The types in a list, without its lifetimes and the names of its parameters.
fn types(code: &mut Concrete<'_>, list: Syntax<'_>) -> Vec<Expr> {
    let items = parts(list).into_iter().filter(|item| !matches!(item.kind(), "lifetime" | "use_bounds"));
    let typed =
        |item: Syntax<'_>| if item.kind() == "parameter" { code.field(item, "type") } else { Some(code.expr(item)) };
    items.filter_map(typed).collect()
}

fn type_form(code: &mut Concrete<'_>, syntax: Syntax<'_>) -> Option<ExprKind> {
    let field = |name: &str| syntax.child_by_field_name(name);
    let is_mutable = || parts(syntax).iter().any(|part| part.kind() == "mutable_specifier");
    Some(match syntax.kind() {
        "unit_type" => builtin("()", Vec::new()),
        "never_type" => builtin("!", Vec::new()),
        "tuple_type" => builtin("tuple", types(code, syntax)),
        "reference_type" => builtin(if is_mutable() { "&mut" } else { "&" }, vec![code.field(syntax, "type")?]),
        "pointer_type" => builtin(if is_mutable() { "*mut" } else { "*const" }, vec![code.field(syntax, "type")?]),
        "array_type" => builtin(if field("length").is_some() { "[;]" } else { "[]" }, types(code, syntax)),
        "type_binding" => builtin("=", vec![code.label(field("name")?), code.field(syntax, "type")?]),
        "dynamic_type" => code.field(syntax, "trait")?.kind,
        "qualified_type" | "higher_ranked_trait_bound" => code.field(syntax, "type")?.kind,
        "bracketed_type" => code.inner(syntax)?.kind,
        "generic_type" | "generic_type_with_turbofish" => {
            let list = field("type_arguments")?;
            let applied = match (code.field(syntax, "type")?, types(code, list)) {
                (generic, arguments) if arguments.is_empty() => generic,
                (generic, arguments) => node(syntax, TypeForm::Generic(generic, arguments)),
            };
            match parts(list).iter().filter(|item| item.kind() == "lifetime").count() {
                0 => applied.kind,
                count => TypeForm::WithLifetimes(applied, count).into(),
            }
        }
        "function_type" => {
            let taken = node(syntax, builtin("tuple", types(code, field("parameters")?)));
            let given = code.field(syntax, "return_type").unwrap_or(node(syntax, builtin("()", Vec::new())));
            match code.field(syntax, "trait") {
                Some(callable) => TypeForm::Generic(callable, vec![taken, given]).into(),
                None => builtin("fn", vec![taken, given]),
            }
        }
        "abstract_type" | "bounded_type" => bounds(code, syntax),
        _ => return None,
    })
}

/// `impl A + B` or `A + B`, however the grammar nests them.
fn bounds(code: &mut Concrete<'_>, syntax: Syntax<'_>) -> ExprKind {
    let is_list = |part: Syntax<'_>| matches!(part.kind(), "abstract_type" | "bounded_type");
    let mut all = descendants(syntax, is_list);
    let is_opaque = all.iter().any(|part| part.kind() == "abstract_type");
    all.retain(|part| !is_list(*part) && !matches!(part.kind(), "lifetime" | "use_bounds" | "type_parameters"));
    all.sort_by_key(Syntax::start_byte);
    match code.all(all) {
        traits if is_opaque => builtin("impl", traits),
        mut traits if traits.len() == 1 => traits.remove(0).kind,
        traits => TypeForm::Intersection(traits).into(),
    }
}

/// Each leaf of a `use` tree.
fn imports(code: &mut Concrete<'_>, tree: Syntax<'_>) -> Vec<Import> {
    let (mut pending, mut imports) = (vec![(tree, Vec::new())], Vec::new());
    while let Some((item, mut path)) = pending.pop() {
        let own = match item.kind() {
            "use_list" => None,
            "scoped_use_list" | "use_as_clause" => item.child_by_field_name("path"),
            "use_wildcard" => item.named_child(0),
            _ => Some(item),
        };
        path.extend(own.map(|own| segments(code, own)).unwrap_or_default());
        let binding = match (item.kind(), item.child_by_field_name("alias")) {
            _ if path.len() > limits::NESTING => {
                code.progress().cut();
                break;
            }
            ("use_list" | "scoped_use_list", _) => {
                let items = parts(item.child_by_field_name("list").unwrap_or(item));
                pending.extend(items.into_iter().rev().map(|part| (part, path.clone())));
                continue;
            }
            ("use_wildcard", _) => Some(ImportBinding::All),
            (_, Some(alias)) => Some(ImportBinding::As(code.ident(alias))),
            (_, None) => path.last().cloned().map(ImportBinding::As),
        };
        let split = path.split_first().zip(binding);
        imports.extend(split.map(|((module, names), binding)| Import::new(module.clone(), names.to_vec(), binding)));
    }
    imports
}

fn segments(code: &Concrete<'_>, path: Syntax<'_>) -> Vec<Ident> {
    let mut leaves = descendants(path, |_| true);
    leaves.retain(|leaf| leaf.named_child_count() == 0 && leaf.kind() != "self");
    leaves.sort_by_key(Syntax::start_byte);
    leaves.into_iter().map(|leaf| code.ident(leaf)).collect()
}
