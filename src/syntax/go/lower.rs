//! Go's examples and types.

use tree_sitter::Node as Syntax;

use crate::base::regex;
use crate::syntax::Language;
use crate::syntax::ast::{
    Argument, ArgumentKind, Call, CallForm, Collection, Expr, ExprKind, Ident, Import, ImportBinding, Literal,
    Operator, Parameter, Stmt, StmtKind, TypeForm,
};
use crate::syntax::concrete::{
    Cases, Concrete, assignment, builtin, descendants, fields, node, parameter, parts, variable,
};
use crate::syntax::lowering::Lower;

pub(in crate::syntax) const CASES: Cases = Cases { language: Language::Go, expr, stmt };

/// Results are also written without their brackets, and a constraint is a type only inside an interface.
pub(in crate::syntax) fn parse_type(text: &str) -> Option<(String, Expr)> {
    let forms =
        [format!("func f() {text}\n"), format!("func f() ({text})\n"), format!("func f() interface{{{text}}}\n")];
    forms.into_iter().find_map(|source| CASES.parse_result(source))
}

fn stmt(code: &mut Concrete<'_>, syntax: Syntax<'_>) -> Option<Vec<StmtKind>> {
    let field = |name: &str| syntax.child_by_field_name(name);
    Some(vec![match syntax.kind() {
        "expression_statement" => StmtKind::Expr(code.inner(syntax)?),
        // What these bind is there for the statements after them.
        "import_declaration" | "import_spec_list" | "var_declaration" | "var_spec_list" | "const_declaration"
        | "type_declaration" | "statement_list" | "for_clause" => {
            return Some(code.block(syntax).into_iter().map(|statement| statement.kind).collect());
        }
        "import_spec" => StmtKind::Import(vec![import(code, syntax)?]),
        "short_var_declaration" | "receive_statement" => {
            let (targets, value) = sides(code, syntax)?;
            variable(targets, None, Some(value))
        }
        "assignment_statement" if field("operator")?.kind() == "=" => {
            let (targets, value) = sides(code, syntax)?;
            assignment(targets, value)
        }
        "range_clause" => return Some(range(code, syntax)),
        "var_spec" | "const_spec" => {
            let names = code.all(fields(syntax, "name"));
            variable(one_or_tuple(syntax, names), code.field(syntax, "type"), code.field(syntax, "value"))
        }
        "type_spec" | "type_alias" => code.item(syntax),
        "type_switch_statement" => type_switch(code, syntax, field("alias")?),
        "function_declaration" => {
            let parameters = parameters(code, syntax);
            StmtKind::Function(code.function(syntax, parameters, "result"))
        }
        _ => return None,
    }])
}

fn one_or_tuple(syntax: Syntax<'_>, mut items: Vec<Expr>) -> Expr {
    if items.len() == 1 { items.remove(0) } else { node(syntax, ExprKind::Sequence(Collection::Tuple, items)) }
}

/// The targets of an assignment, and their value.
fn sides(code: &mut Concrete<'_>, syntax: Syntax<'_>) -> Option<(Expr, Expr)> {
    let (targets, value) = (code.field(syntax, "left")?, code.field(syntax, "right")?);
    // In `pot, ok := pots[name]`, the second name takes whether there is one.
    let has_ok = targets.items().len() == 2 && matches!(value.kind, ExprKind::Subscript(..) | ExprKind::Cast(_));
    let ok = has_ok.then(|| Expr::unknown(value.span.clone()));
    Some((targets, one_or_tuple(syntax, [value].into_iter().chain(ok).collect())))
}

/// The items are one value, whatever the number of names that take each.
fn range(code: &mut Concrete<'_>, syntax: Syntax<'_>) -> Vec<StmtKind> {
    // No variable can have this name.
    let items = || node(syntax, ExprKind::Name("range".into()));
    let names = code.all(syntax.child_by_field_name("left").map(parts).unwrap_or_default());
    let names = node(syntax, ExprKind::Sequence(Collection::Tuple, names));
    vec![variable(items(), None, code.field(syntax, "right")), variable(names, None, Some(round(syntax, items())))]
}

/// The tuple that one round of a `range` is given.
fn round(syntax: Syntax<'_>, items: Expr) -> Expr {
    node(syntax, ExprKind::Operation(Operator::Next, vec![items]))
}

/// In a case with one type, the alias has that type.
fn type_switch(code: &mut Concrete<'_>, syntax: Syntax<'_>, alias: Syntax<'_>) -> StmtKind {
    let (cases, head): (Vec<_>, Vec<_>) = parts(syntax).into_iter().partition(|part| part.kind().ends_with("_case"));
    let mut body = code.block_of(head.into_iter().filter(|part| *part != alias));
    for case in cases {
        let (types, mut own) = (fields(case, "type"), parts(case));
        let only = types.first().copied().filter(|_| types.len() == 1);
        own.retain(|part| Some(*part) != only);
        let kind = variable(code.expr(alias), only.map(|written| code.expr(written)), None);
        let statements = [Stmt { span: alias.byte_range(), kind }].into_iter().chain(code.block_of(own));
        body.push(Stmt { span: case.byte_range(), kind: StmtKind::Block(statements.collect()) });
    }
    StmtKind::Block(body)
}

fn import(code: &Concrete<'_>, syntax: Syntax<'_>) -> Option<Import> {
    let path = code.ident(syntax.child_by_field_name("path")?);
    let text = path.strip_prefix('"')?.strip_suffix('"')?;
    let module = Ident { text: text.into(), span: path.span.start + 1..path.span.end - 1 };
    // As goimports guesses it: `kiln` for `go-kiln`, `kiln-go`, `kiln.v3` and `kiln/v2`.
    let usual = regex!(r"(?:^|/)(?:go-)?(\w+)[^/]*?(/v([2-9]|[1-9][0-9]+))?$").captures(text)?.get(1)?;
    let binding = match syntax.child_by_field_name("name").map(|name| code.ident(name)) {
        Some(name) if name.text == "." => ImportBinding::All,
        Some(name) if name.text == "_" => ImportBinding::Nothing,
        Some(name) => ImportBinding::As(name),
        None => {
            let span = module.span.start + usual.start()..module.span.start + usual.end();
            ImportBinding::Own(Ident { text: usual.as_str().into(), span })
        }
    };
    Some(Import::new(module, Vec::new(), binding))
}

fn expr(code: &mut Concrete<'_>, syntax: Syntax<'_>) -> Option<ExprKind> {
    Some(match syntax.kind() {
        "identifier" | "package_identifier" | "type_identifier" => ExprKind::Name(code.text(syntax).into()),
        "int_literal" => ExprKind::Literal(Literal::Number(code.text(syntax).into())),
        "selector_expression" => code.attribute(syntax, "operand", "field")?,
        "qualified_type" => code.attribute(syntax, "package", "name")?,
        "parenthesized_expression" | "parenthesized_type" | "literal_element" => code.inner(syntax)?.kind,
        "unary_expression" if code.text(syntax).starts_with(['&', '*']) => code.inner(syntax)?.kind,
        "unary_expression" if code.text(syntax).starts_with("<-") => {
            let first = node(syntax, ExprKind::Literal(Literal::Number("0".into())));
            ExprKind::Subscript(round(syntax, code.inner(syntax)?).into(), first.into())
        }
        "type_assertion_expression" => {
            ExprKind::Cast(Box::new([code.field(syntax, "operand")?, code.field(syntax, "type")?]))
        }
        "slice_expression" => {
            let owner = code.field(syntax, "operand")?;
            code.slice(syntax, owner, parts(syntax).split_off(1))
        }
        "index_expression" => {
            ExprKind::Subscript(code.field(syntax, "operand")?.into(), code.field(syntax, "index")?.into())
        }
        "expression_list" => one_or_tuple(syntax, code.all(parts(syntax))).kind,
        "call_expression" => {
            let callee = code.field(syntax, "function")?;
            ExprKind::Call(Box::new(code.call(syntax, callee, &["variadic_argument"])))
        }
        "composite_literal" => {
            let class = code.field(syntax, "type")?;
            literal(code, class, syntax.child_by_field_name("body")?)
        }
        "func_literal" | "method_declaration" => {
            let parameters = parameters(code, syntax);
            ExprKind::Function(code.function(syntax, parameters, "result"))
        }
        _ => type_form(code, syntax)?,
    })
}

/// A literal of the type `class`. One inside a slice, an array or a map may leave its type out.
fn literal(code: &mut Concrete<'_>, class: Expr, body: Syntax<'_>) -> ExprKind {
    let item_type = match &class.kind {
        ExprKind::Type(form) if let TypeForm::Builtin(name, types) = &**form => match (*name, &types[..]) {
            ("*", [pointed]) => return literal(code, pointed.clone(), body),
            ("[]" | "[;]", [item, ..]) | ("map", [_, item]) => Some(item),
            _ => None,
        },
        _ => None,
    };
    let lower = |entry: Syntax<'_>| {
        let (key, value) = match parts(entry)[..] {
            [key, value] if entry.kind() == "keyed_element" => (Some(key), value),
            _ => (None, entry),
        };
        let elided = item_type.zip(value.named_child(0).filter(|inner| inner.kind() == "literal_value"));
        let value = match elided.and_then(|(class, body)| code.nested(|code| literal(code, class.clone(), body))) {
            Some(inner) => node(value, inner),
            None => code.expr(value),
        };
        let (kind, value) = match key.map(|key| (code.ident(key), code.expr(key))) {
            Some((name, key)) if item_type.is_none() && key.name().is_some() => (ArgumentKind::Keyword(name), value),
            Some((_, key)) => (ArgumentKind::Positional, node(entry, ExprKind::Other(vec![key, value]))),
            None => (ArgumentKind::Positional, value),
        };
        Argument { span: entry.byte_range(), kind, value }
    };
    let arguments = parts(body).into_iter().map(lower).collect();
    ExprKind::Call(Box::new(Call { callee: class, type_arguments: Vec::new(), arguments, form: CallForm::Struct }))
}

fn parameters(code: &mut Concrete<'_>, function: Syntax<'_>) -> Vec<Parameter> {
    let lists = ["receiver", "parameters", "result"].into_iter().filter_map(|list| function.child_by_field_name(list));
    let mut lowered = Vec::new();
    for own in lists.filter(|list| list.kind() == "parameter_list").flat_map(parts) {
        let annotation = declared_type(code, own);
        let names = fields(own, "name").into_iter().map(|name| code.ident(name).into());
        lowered.extend(names.map(|name| parameter(own, name, annotation.clone())));
    }
    lowered
}

fn declared_type(code: &mut Concrete<'_>, declaration: Syntax<'_>) -> Option<Expr> {
    let written = code.field(declaration, "type")?;
    Some(if declaration.kind().starts_with("variadic") {
        node(declaration, builtin("...", vec![written]))
    } else {
        written
    })
}

/// The type of each parameter or result in a list. Several names may share one.
fn listed_types(code: &mut Concrete<'_>, list: Syntax<'_>) -> Vec<Expr> {
    let copies = |own: Syntax<'_>| vec![declared_type(code, own); fields(own, "name").len().max(1)];
    parts(list).into_iter().flat_map(copies).flatten().collect()
}

fn signature(code: &mut Concrete<'_>, syntax: Syntax<'_>) -> Option<Expr> {
    let taken = node(syntax, builtin("tuple", listed_types(code, syntax.child_by_field_name("parameters")?)));
    let given = code.field(syntax, "result").unwrap_or(node(syntax, builtin("()", Vec::new())));
    Some(node(syntax, builtin("func", vec![taken, given])))
}

fn type_form(code: &mut Concrete<'_>, syntax: Syntax<'_>) -> Option<ExprKind> {
    let field = |name: &str| syntax.child_by_field_name(name);
    Some(match syntax.kind() {
        "pointer_type" => builtin("*", vec![code.inner(syntax)?]),
        "negated_type" => builtin("~", vec![code.inner(syntax)?]),
        "slice_type" | "implicit_length_array_type" => builtin("[]", vec![code.field(syntax, "element")?]),
        "array_type" => builtin("[;]", vec![code.field(syntax, "element")?, code.field(syntax, "length")?]),
        "map_type" => builtin("map", vec![code.field(syntax, "key")?, code.field(syntax, "value")?]),
        "generic_type" => {
            TypeForm::Generic(code.field(syntax, "type")?, code.all(parts(field("type_arguments")?))).into()
        }
        "function_type" => signature(code, syntax)?.kind,
        "method_elem" => builtin(":", vec![code.label(field("name")?), signature(code, syntax)?]),
        "channel_type" => {
            let form = match (syntax.child(0)?.kind(), syntax.child(1)?.kind()) {
                ("<-", _) => "<-chan",
                (_, "<-") => "chan<-",
                _ => "chan",
            };
            builtin(form, vec![code.field(syntax, "value")?])
        }
        "parameter_list" => match listed_types(code, syntax) {
            types if types.is_empty() => builtin("()", types),
            mut types if types.len() == 1 => types.remove(0).kind,
            types => builtin("tuple", types),
        },
        "type_elem" => match code.all(parts(syntax)) {
            mut terms if terms.len() == 1 => terms.remove(0).kind,
            terms => TypeForm::Union(terms).into(),
        },
        "interface_type" if parts(syntax).is_empty() => ExprKind::Name("any".into()),
        "interface_type" => builtin("interface", code.all(parts(syntax))),
        "struct_type" => {
            let declared = descendants(syntax, |part| matches!(part.kind(), "struct_type" | "field_declaration_list"));
            let own = declared.into_iter().filter(|part| part.kind() == "field_declaration");
            builtin("struct", own.flat_map(|declaration| struct_fields(code, declaration)).collect())
        }
        _ => return None,
    })
}

fn struct_fields(code: &mut Concrete<'_>, declaration: Syntax<'_>) -> Vec<Expr> {
    let (names, written) = (fields(declaration, "name"), code.field(declaration, "type"));
    let tag = declaration.child_by_field_name("tag").map(|tag| code.label(tag));
    let labels = names.iter().map(|name| Some(code.label(*name))).chain(names.is_empty().then_some(None));
    let field =
        |label| node(declaration, builtin(":", [label, written.clone(), tag.clone()].into_iter().flatten().collect()));
    labels.map(field).collect()
}
