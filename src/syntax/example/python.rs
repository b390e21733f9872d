//! Python's examples.

use tree_sitter::Node as Syntax;

use super::lowering::{Lowering, descendants, parts};
use super::{Binding, Import, Node};
use crate::base::regex;
use crate::base::text::is_identifier;

pub(super) fn lower<'a>(code: &mut Lowering<'a>, syntax: Syntax<'_>) -> Option<Node<'a>> {
    let field = |name: &str| syntax.child_by_field_name(name);
    Some(match syntax.kind() {
        "identifier" => Node::Name(code.text(syntax)),
        "attribute" => code.member(syntax, "object", "attribute")?,
        "call" => call(code, syntax)?,
        "await" => Node::Await(Box::new(code.inner(syntax)?)),
        "parenthesized_expression" | "type" => code.inner(syntax)?,
        "expression_statement" => code.statement(syntax),
        "import_statement" | "import_from_statement" => imports(code, syntax),
        "assignment" => {
            let value = match field("type") {
                Some(written) => Node::Other(vec![code.node(written), code.field(syntax, "right")]),
                None => code.field(syntax, "right"),
            };
            assign(code, field("left")?, value)
        }
        "augmented_assignment" | "for_in_clause" => {
            let value = Node::Other(vec![code.field(syntax, "right")]);
            assign(code, field("left")?, value)
        }
        "named_expression" => code.field(syntax, "value").bound_to(code.text(field("name")?)),
        "for_statement" => {
            let items = Node::Other(vec![code.field(syntax, "right")]);
            let target = assign(code, field("left")?, items);
            Node::Other(vec![target, Node::Loop(vec![code.field(syntax, "body"), code.field(syntax, "alternative")])])
        }
        "while_statement" => Node::Loop(code.parts(syntax)),
        "if_statement" | "conditional_expression" => {
            let condition = field("condition").or_else(|| parts(syntax).get(1).copied())?;
            let tests_release = regex!("(?i)hasattr|version").is_match(code.text(condition));
            let arms = parts(syntax).into_iter().filter(|arm| *arm != condition);
            let mut all = vec![code.node(condition)];
            all.extend(arms.map(|arm| Node::Branch(vec![code.node(arm)])));
            if tests_release { Node::Guarded(all) } else { Node::Other(all) }
        }
        "try_statement" => attempt(code, syntax),
        "with_statement" if expects_failure(code.text(*parts(syntax).first()?)) => Node::Guarded(code.parts(syntax)),
        "with_item" => {
            let named = field("value").filter(|value| value.kind() == "as_pattern")?;
            let entered = Node::Enter(Box::new(code.node(named.named_child(0)?)));
            assign(code, named.child_by_field_name("alias")?.named_child(0)?, entered)
        }
        "as_pattern_target" | "case_pattern" => code.hide(syntax),
        "global_statement" | "nonlocal_statement" => code.share(syntax),
        "match_statement" => {
            let subject = code.field_text(syntax, "subject")?;
            Node::Other(vec![code.field(syntax, "subject"), Node::Narrow(subject), code.field(syntax, "body")])
        }
        "case_clause" => Node::Branch(code.parts(syntax)),
        "function_definition" | "lambda" => function(code, syntax),
        "class_definition" => {
            let (mut class, body) = (vec![code.field(syntax, "superclasses")], vec![code.field(syntax, "body")]);
            // The methods of a class do not see its variables.
            let variables = parts(field("body")?).into_iter().filter_map(|statement| statement.named_child(0));
            class.extend(variables.filter_map(|assignment| code.field_text(assignment, "left")).map(Node::Shares));
            class.push(Node::Scope(body));
            Node::Other(class).bound_to(code.text(field("name")?))
        }
        "keyword_argument" => Node::Other(vec![code.field(syntax, "value")]),
        "list_comprehension" | "set_comprehension" | "dictionary_comprehension" | "generator_expression" => {
            let mut clauses = code.parts(syntax);
            let first = clauses.len().min(1);
            clauses.rotate_left(first);
            Node::Scope(clauses)
        }
        "decorated_definition" => decorated(code, syntax),
        "delete_statement" => Node::UNKNOWN,
        _ => return None,
    })
}

fn expects_failure(clause: &str) -> bool {
    regex!(r"raises\(|[aA]ssert_?[rR]aises|suppress\(").is_match(clause)
}

/// A `try` is guarded if it catches what a missing name or a wrong argument raises.
fn attempt<'a>(code: &mut Lowering<'a>, syntax: Syntax<'_>) -> Node<'a> {
    let caught = regex!(r"^except[^:]*\b(Import|ModuleNotFound|Attribute|Type|Validation)Error");
    // Whatever a `try` that starts with an import catches, it is there for a missing one.
    let first = syntax.child_by_field_name("body").and_then(|body| parts(body).first().copied());
    let tries_import = first.is_some_and(|first| first.kind().starts_with("import_"));
    let is_guarded = tries_import || parts(syntax).into_iter().any(|clause| caught.is_match(code.text(clause)));
    let arms = code.parts(syntax).into_iter().map(|arm| Node::Branch(vec![arm])).collect();
    if is_guarded { Node::Guarded(arms) } else { Node::Other(arms) }
}

fn call<'a>(code: &mut Lowering<'a>, syntax: Syntax<'_>) -> Option<Node<'a>> {
    let (function, list) = (syntax.child_by_field_name("function")?, syntax.child_by_field_name("arguments")?);
    let callee = code.node(function);
    if list.kind() == "generator_expression" {
        return Some(Node::Other(vec![callee, code.node(list)]));
    }
    let call = code.call(syntax, callee, &["list_splat", "dictionary_splat", "ellipsis"]);
    let notes: Vec<_> = match (code.text(function), &parts(list)[..]) {
        ("isinstance" | "type", [subject, ..]) => code.text(*subject).split('.').take(1).map(Node::Narrow).collect(),
        ("hasattr" | "setattr", [_, name, ..]) | ("getattr", [_, name, _]) => {
            code.unquoted(*name).map(Node::Supplies).into_iter().collect()
        }
        (method, _) if method.strip_suffix(".update").is_some_and(is_attribute_table) => keys_in(code, list),
        _ => Vec::new(),
    };
    Some(if notes.is_empty() { call } else { Node::Other([call].into_iter().chain(notes).collect()) })
}

/// `oven.__dict__` or `vars(oven)`.
fn is_attribute_table(expression: &str) -> bool {
    expression.ends_with(".__dict__") || expression.starts_with("vars(")
}

/// The keywords and strings in `syntax`, as members that the example makes.
fn keys_in<'a>(code: &Lowering<'a>, syntax: Syntax<'_>) -> Vec<Node<'a>> {
    let key = |part: Syntax<'_>| code.unquoted(part).or_else(|| code.field_text(part, "name"));
    descendants(syntax, |_| true).into_iter().filter_map(key).map(Node::Supplies).collect()
}

fn assign<'a>(code: &mut Lowering<'a>, target: Syntax<'_>, value: Node<'a>) -> Node<'a> {
    if target.kind() == "identifier" {
        return value.bound_to(code.text(target));
    }
    let mut steps = vec![value];
    for part in descendants(target, |part| !matches!(part.kind(), "attribute" | "subscript")) {
        match part.kind() {
            "identifier" => steps.push(Node::UNKNOWN.bound_to(code.text(part))),
            "subscript" => {
                steps.push(code.node(part));
                if code.field_text(part, "value").is_some_and(is_attribute_table) {
                    steps.extend(keys_in(code, part));
                }
            }
            "attribute" => {
                steps.push(code.field(part, "object"));
                // What the reader's own class sets on itself is no member of the library's.
                let is_own = code.field_text(part, "object") == Some("self");
                steps.extend(code.field_text(part, "attribute").filter(|_| !is_own).map(Node::Supplies));
            }
            _ => {}
        }
    }
    Node::Other(steps)
}

fn function<'a>(code: &mut Lowering<'a>, syntax: Syntax<'_>) -> Node<'a> {
    let (mut outside, mut inside) = (vec![code.field(syntax, "return_type")], Vec::new());
    for parameter in syntax.child_by_field_name("parameters").map(parts).unwrap_or_default() {
        outside.push(code.field(parameter, "value"));
        let name = parameter.child_by_field_name("name").or_else(|| parameter.named_child(0)).unwrap_or(parameter);
        let declared = Node::InstanceOf(Box::new(code.field(parameter, "type")));
        inside.push(assign(code, name, declared));
    }
    inside.push(code.field(syntax, "body"));
    outside.push(Node::Scope(inside));
    let function = Node::Other(outside);
    match code.field_text(syntax, "name") {
        Some(name) => function.bound_to(name),
        None => function,
    }
}

/// A decorator may register what it is given, under a string or under its own name.
fn decorated<'a>(code: &mut Lowering<'a>, syntax: Syntax<'_>) -> Node<'a> {
    let mut steps = code.parts(syntax);
    for decorator in parts(syntax).into_iter().filter(|part| part.kind() == "decorator") {
        let strings = descendants(decorator, |_| true).into_iter().filter_map(|part| code.unquoted(part));
        steps.extend(strings.filter(|string| is_identifier(string)).map(Node::Supplies));
    }
    let name = syntax.child_by_field_name("definition").and_then(|definition| code.field_text(definition, "name"));
    steps.extend(name.map(Node::Supplies));
    Node::Other(steps)
}

fn imports<'a>(code: &Lowering<'a>, syntax: Syntax<'_>) -> Node<'a> {
    let from = code.field_text(syntax, "module_name");
    let mut imports = Vec::new();
    for item in syntax.children_by_field_name("name", &mut syntax.walk()) {
        let (name, alias) = (code.field_text(item, "name").unwrap_or(code.text(item)), code.field_text(item, "alias"));
        imports.push(match (from, alias) {
            (Some(module), _) => Import { module, names: vec![name], binding: Binding::As(alias.unwrap_or(name)) },
            (None, Some(alias)) => Import { module: name, names: Vec::new(), binding: Binding::As(alias) },
            (None, None) => {
                let package = name.split('.').next().unwrap_or(name);
                Import { module: name, names: Vec::new(), binding: Binding::Package(package) }
            }
        });
    }
    let is_star = parts(syntax).iter().any(|part| part.kind() == "wildcard_import");
    imports.extend(from.filter(|_| is_star).map(|module| Import { module, names: Vec::new(), binding: Binding::All }));
    // An import that does not parse, such as one with a placeholder, may run on into the next line.
    let runs_on = code.text(syntax).contains('\n') && !code.text(syntax).contains(['(', '\\']);
    let is_whole = !syntax.has_error() && !runs_on;
    let node = |import: Import<'a>| match import.binding.name() {
        _ if is_whole => Node::Import(import),
        Some(name) => Node::UNKNOWN.bound_to(name),
        None => Node::UNKNOWN,
    };
    Node::Other(imports.into_iter().map(node).collect())
}
