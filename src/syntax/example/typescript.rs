//! The examples of TypeScript and JavaScript.

use tree_sitter::Node as Syntax;

use super::lowering::{Lowering, descendants, parts};
use super::{Argument, Binding, Import, Node};
use crate::base::regex;

pub(super) fn lower<'a>(code: &mut Lowering<'a>, syntax: Syntax<'_>) -> Option<Node<'a>> {
    let field = |name: &str| syntax.child_by_field_name(name);
    Some(match syntax.kind() {
        "identifier" | "type_identifier" | "shorthand_property_identifier" => Node::Name(code.text(syntax)),
        "member_expression" => code.member(syntax, "object", "property")?,
        "nested_type_identifier" => code.member(syntax, "module", "name")?,
        "call_expression" | "new_expression" => call(code, syntax)?,
        "await_expression" => Node::Await(Box::new(code.inner(syntax)?)),
        "parenthesized_expression" | "non_null_expression" | "type_annotation" => code.inner(syntax)?,
        "expression_statement" => code.statement(syntax),
        "object" => Node::Object(parts(syntax).into_iter().map(|entry| object_entry(code, entry)).collect()),
        "import_statement" => imports(code, syntax)?,
        "export_statement" => reexports(code, syntax)?,
        "variable_declarator" => declarator(code, syntax)?,
        "assignment_expression" | "augmented_assignment_expression" => {
            let (target, value) = (field("left")?, Node::Other(vec![code.field(syntax, "right")]));
            let store = match (target.kind(), code.field_text(target, "property")) {
                (_, Some(name)) => Node::Other(vec![code.field(target, "object"), Node::Supplies(name)]),
                ("subscript_expression", _) => code.node(target),
                _ => code.share(target),
            };
            Node::Other(vec![value, store])
        }
        "for_in_statement" => {
            let steps = vec![code.field(syntax, "right"), code.hide(field("left")?), code.field(syntax, "body")];
            Node::Scope(steps)
        }
        "for_statement" | "while_statement" | "do_statement" => Node::Loop(code.parts(syntax)),
        "statement_block" | "switch_case" | "switch_default" => Node::Branch(code.parts(syntax)),
        "catch_clause" => Node::Scope(vec![code.hide(field("parameter")?), code.field(syntax, "body")]),
        "if_statement" | "ternary_expression" | "binary_expression" => test(code, syntax)?,
        "unary_expression" if code.text(syntax).starts_with("typeof") => Node::Guarded(code.parts(syntax)),
        "arrow_function" | "function_expression" | "generator_function" | "method_definition" => function(code, syntax),
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            function(code, syntax).bound_to(code.text(field("name")?))
        }
        "class_declaration"
        | "abstract_class_declaration"
        | "interface_declaration"
        | "type_alias_declaration"
        | "enum_declaration"
        | "internal_module" => {
            let name = field("name")?;
            let rest = parts(syntax).into_iter().filter(|part| *part != name).map(|part| code.node(part));
            Node::Scope(rest.collect()).bound_to(code.text(name))
        }
        "type_parameter" => Node::UNKNOWN.bound_to(code.text(field("name")?)),
        // `declare module "kiln" { … }` adds to the library's types.
        "ambient_declaration" if regex!(r"^declare +(module|global)").is_match(code.text(syntax)) => {
            let names = descendants(syntax, |_| true).into_iter().filter_map(|part| code.field_text(part, "name"));
            Node::Other(names.map(Node::Supplies).collect())
        }
        "jsx_closing_element" => Node::UNKNOWN,
        _ => return None,
    })
}

fn call<'a>(code: &mut Lowering<'a>, syntax: Syntax<'_>) -> Option<Node<'a>> {
    let function = syntax.child_by_field_name("function").or_else(|| syntax.child_by_field_name("constructor"))?;
    if let Some(module) = required(code, syntax) {
        let import = Node::Import(Import { module, names: Vec::new(), binding: Binding::Nothing });
        return Some(Node::Required(vec![import]));
    } else if syntax.child_by_field_name("arguments").is_some_and(|list| list.kind() == "template_string") {
        return None;
    }
    // The grammar reads `await f<T>(x)` as a call of `await f`.
    let awaited = Some(function).filter(|function| function.kind() == "await_expression");
    let callee = code.node(awaited.and_then(|awaited| awaited.named_child(0)).unwrap_or(function));
    let call = code.call(syntax, callee, &["spread_element"]);
    let expects_failure = code.field_text(function, "property").is_some_and(|name| name.starts_with("toThrow"));
    let is_optional = syntax.children(&mut syntax.walk()).any(|part| matches!(part.kind(), "?." | "optional_chain"));
    let first = syntax.child_by_field_name("arguments").and_then(|list| list.named_child(0));
    let changes_type =
        regex!(r"^(assert[A-Z]|invariant$|Object\.(assign|definePropert))").is_match(code.text(function));
    Some(match awaited {
        _ if changes_type => narrowed(vec![call], first.map(|subject| code.text(subject)))?,
        _ if expects_failure || is_optional => Node::Guarded(vec![call]),
        Some(_) => Node::Await(Box::new(call)),
        None => call,
    })
}

/// The module of `require("kiln")` or `await import("kiln")`.
fn required<'a>(code: &Lowering<'a>, syntax: Syntax<'_>) -> Option<&'a str> {
    let (call, loader) =
        if syntax.kind() == "await_expression" { (syntax.named_child(0)?, "import") } else { (syntax, "require") };
    let list = call.child_by_field_name("arguments").filter(|_| code.field_text(call, "function") == Some(loader))?;
    code.unquoted(list.named_child(0)?)
}

fn object_entry<'a>(code: &mut Lowering<'a>, entry: Syntax<'_>) -> Argument<'a> {
    let key = entry.child_by_field_name("key").or_else(|| entry.child_by_field_name("name")).unwrap_or(entry);
    let is_plain = matches!(key.kind(), "property_identifier" | "shorthand_property_identifier");
    let name = if is_plain { Some(code.text(key)) } else { code.unquoted(key) };
    code.argument(entry, name, entry.child_by_field_name("value").unwrap_or(entry))
}

/// Any function in a condition may be a type guard, as `instanceof` and `in` are.
fn test<'a>(code: &mut Lowering<'a>, syntax: Syntax<'_>) -> Option<Node<'a>> {
    let mut steps = code.parts(syntax);
    let condition = match code.field_text(syntax, "operator") {
        Some("instanceof") => return narrowed(steps, code.field_text(syntax, "left")),
        Some("in") => return narrowed(steps, code.field_text(syntax, "right")),
        Some("&&" | "||") | None => steps.first(),
        Some(_) => None,
    };
    let mut tested = Vec::new();
    // `if (oven.vent) oven.vent()` asks whether there is such a member.
    let asked = match condition {
        Some(Node::Member(_, name)) if code.text(syntax).contains(&format!(".{name}(")) => Some(Node::Supplies(name)),
        _ => None,
    };
    condition.into_iter().for_each(|condition| {
        condition.walk(&mut |part| {
            if let Node::Call(call) = part {
                tested.extend(call.arguments.iter().filter_map(|argument| argument.text.split('.').next()));
            }
            true
        });
    });
    steps.splice(steps.len().min(1)..steps.len().min(1), tested.into_iter().map(Node::Narrow).chain(asked));
    Some(Node::Other(steps))
}

fn narrowed<'a>(mut steps: Vec<Node<'a>>, subject: Option<&'a str>) -> Option<Node<'a>> {
    steps.extend(subject.and_then(|subject| subject.split(['.', '?']).next()).map(Node::Narrow));
    Some(Node::Other(steps))
}

/// An instance of the type in an annotation.
fn declared<'a>(code: &mut Lowering<'a>, annotation: Syntax<'_>) -> Node<'a> {
    let generic = annotation.named_child(0).filter(|written| written.kind() == "generic_type");
    let class = generic.and_then(|generic| generic.child_by_field_name("name")).unwrap_or(annotation);
    Node::InstanceOf(Box::new(code.node(class)))
}

fn declarator<'a>(code: &mut Lowering<'a>, syntax: Syntax<'_>) -> Option<Node<'a>> {
    let (target, initial) = (syntax.child_by_field_name("name")?, syntax.child_by_field_name("value"));
    let (module, is_name) = (initial.and_then(|value| required(code, value)), target.kind() == "identifier");
    let entries = if target.kind() == "object_pattern" { parts(target) } else { Vec::new() };
    let pair = |entry: &Syntax<'_>| match entry.kind() {
        "shorthand_property_identifier_pattern" => Some((code.text(*entry), code.text(*entry))),
        "pair_pattern" => {
            let key = entry.child_by_field_name("key").filter(|key| key.kind() == "property_identifier")?;
            let local = entry.child_by_field_name("value").filter(|value| value.kind() == "identifier")?;
            Some((code.text(key), code.text(local)))
        }
        _ => None,
    };
    let (plain, other): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| pair(entry).is_some());
    let names: Vec<_> = plain.iter().filter_map(pair).collect();
    let mut steps = match (module, syntax.child_by_field_name("type")) {
        (Some(module), _) if is_name => {
            vec![Node::Import(Import { module, names: Vec::new(), binding: Binding::As(code.text(target)) })]
        }
        (Some(module), _) if !names.is_empty() => {
            let import = |(name, local)| Import { module, names: vec![name], binding: Binding::As(local) };
            names.into_iter().map(import).map(Node::Import).collect()
        }
        (_, Some(annotation)) if is_name => {
            vec![code.field(syntax, "value"), declared(code, annotation).bound_to(code.text(target))]
        }
        (_, None) if is_name => vec![code.field(syntax, "value").bound_to(code.text(target))],
        (_, None) if !names.is_empty() => vec![Node::Unpack(Box::new(code.field(syntax, "value")), names)],
        _ => return Some(Node::Other(vec![code.field(syntax, "value"), code.hide(target)])),
    };
    steps.extend(other.into_iter().map(|entry| code.hide(entry)));
    Some(if module.is_some() { Node::Required(steps) } else { Node::Other(steps) })
}

fn function<'a>(code: &mut Lowering<'a>, syntax: Syntax<'_>) -> Node<'a> {
    let mut steps = vec![code.field(syntax, "type_parameters")];
    steps.extend(syntax.child_by_field_name("name").map(|own| code.hide(own)));
    steps.extend(syntax.child_by_field_name("parameter").map(|name| code.hide(name)));
    for parameter in syntax.child_by_field_name("parameters").map(parts).unwrap_or_default() {
        let pattern = parameter.child_by_field_name("pattern").unwrap_or(parameter);
        steps.push(match parameter.child_by_field_name("type") {
            Some(annotation) if pattern.kind() == "identifier" => {
                declared(code, annotation).bound_to(code.text(pattern))
            }
            _ => code.hide(pattern),
        });
    }
    steps.extend([code.field(syntax, "return_type"), code.field(syntax, "body")]);
    Node::Scope(steps)
}

fn imports<'a>(code: &Lowering<'a>, syntax: Syntax<'_>) -> Option<Node<'a>> {
    let source = syntax.child_by_field_name("source").and_then(|source| code.unquoted(source));
    let Some(module) = source.filter(|_| !syntax.has_error()) else { return Some(code.hide(syntax)) };
    let mut imports = vec![Import { module, names: Vec::new(), binding: Binding::Nothing }];
    let is_list = |part: Syntax<'_>| matches!(part.kind(), "import_statement" | "import_clause" | "named_imports");
    for item in descendants(syntax, is_list) {
        let (name, alias) = (code.field_text(item, "name"), code.field_text(item, "alias"));
        let (names, binding) = match (item.kind(), name) {
            ("identifier", _) => (Vec::new(), Binding::Default(code.text(item))),
            ("namespace_import", _) => (Vec::new(), Binding::As(code.text(item.named_child(0)?))),
            ("import_specifier", Some("default")) => (Vec::new(), Binding::Default(alias?)),
            ("import_specifier", Some(name)) => (vec![name], Binding::As(alias.unwrap_or(name))),
            _ => continue,
        };
        imports.push(Import { module, names, binding });
    }
    Some(Node::Other(imports.into_iter().map(Node::Import).collect()))
}

fn reexports<'a>(code: &Lowering<'a>, syntax: Syntax<'_>) -> Option<Node<'a>> {
    let module = code.unquoted(syntax.child_by_field_name("source")?)?;
    let names = descendants(syntax, |_| true).into_iter().filter_map(|item| code.field_text(item, "name"));
    let lists = names.filter(|name| *name != "default").map(|name| vec![name]).chain([Vec::new()]);
    Some(Node::Other(lists.map(|names| Node::Import(Import { module, names, binding: Binding::Nothing })).collect()))
}
