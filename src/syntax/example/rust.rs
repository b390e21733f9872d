//! Rust's examples: paths, calls and struct literals. A trait may give a value any method, so none is followed.

use tree_sitter::Node as Syntax;

use super::lowering::{Lowering, descendants, parts};
use super::{Binding, Import, Node};
use crate::base::limits;

pub(super) fn lower<'a>(code: &mut Lowering<'a>, syntax: Syntax<'_>) -> Option<Node<'a>> {
    let field = |name: &str| syntax.child_by_field_name(name);
    Some(match syntax.kind() {
        "identifier" | "type_identifier" => Node::Name(code.text(syntax)),
        "scoped_identifier" | "scoped_type_identifier" => code.member(syntax, "path", "name")?,
        "call_expression" => {
            let function = field("function")?;
            let generic = function.child_by_field_name("function").filter(|_| function.kind() == "generic_function");
            let callee = code.node(generic.unwrap_or(function));
            code.call(syntax, callee, &["range_expression", "attribute_item"])
        }
        "struct_expression" => {
            let class = Box::new(code.field(syntax, "name"));
            let lower = |entry: Syntax<'_>| {
                let is_shorthand = entry.kind() == "shorthand_field_initializer";
                let name = if is_shorthand { Some(code.text(entry)) } else { code.field_text(entry, "field") };
                code.argument(entry, name, entry.child_by_field_name("value").unwrap_or(entry))
            };
            Node::Literal(class, parts(field("body")?).into_iter().map(lower).collect())
        }
        "await_expression" => Node::Await(Box::new(code.inner(syntax)?)),
        "expression_statement" => code.statement(syntax),
        "use_declaration" if !syntax.has_error() && !code.text(syntax).contains("/*") => {
            let imports = imports(code, field("argument")?);
            code.is_cut |= imports.is_none();
            imports.map_or_else(|| code.hide(syntax), Node::Other)
        }
        "use_declaration" => code.hide(syntax),
        "let_declaration" | "parameter" => {
            let parts = [code.field(syntax, "type"), code.field(syntax, "value")];
            Node::Other(parts.into_iter().chain([pattern(code, field("pattern")?)]).collect())
        }
        "let_condition" | "for_expression" | "match_arm" => {
            let rest = [code.field(syntax, "value"), code.field(syntax, "body")];
            Node::Other([pattern(code, field("pattern")?)].into_iter().chain(rest).collect())
        }
        "extern_crate_declaration" => code.hide(field("alias")?),
        "closure_parameters" => code.hide(syntax),
        "closure_expression" | "impl_item" | "block" => Node::Scope(code.parts(syntax)),
        "function_item" | "struct_item" | "enum_item" | "trait_item" | "type_item" | "mod_item" | "const_item"
        | "static_item" => {
            let name = code.text(field("name")?);
            Node::Other(vec![Node::Scope(code.parts(syntax)).bound_to(name), Node::Supplies(name)])
        }
        "function_signature_item" => Node::Supplies(code.text(field("name")?)),
        "type_parameter" => Node::UNKNOWN.bound_to(code.text(field("name")?)),
        "macro_invocation" | "macro_definition" | "attribute_item" | "inner_attribute_item" => Node::UNKNOWN,
        _ => return None,
    })
}

/// In a pattern a lone name in lower case is a variable, and the others are types and variants.
fn pattern<'a>(code: &mut Lowering<'a>, syntax: Syntax<'_>) -> Node<'a> {
    let names = descendants(syntax, |part| !part.kind().starts_with("scoped_"));
    let variables =
        names.into_iter().filter(|part| part.child_count() == 0 && code.text(*part).starts_with(char::is_lowercase));
    let hidden: Vec<_> = variables.map(|variable| code.hide(variable)).collect();
    Node::Other([code.node(syntax)].into_iter().chain(hidden).collect())
}

/// Each leaf of a `use` tree; `None` if a path is longer than the limit.
fn imports<'a>(code: &Lowering<'a>, tree: Syntax<'_>) -> Option<Vec<Node<'a>>> {
    let extended = |prefix: &[&'a str], path: Option<Syntax<'_>>| -> Vec<&'a str> {
        let segments = path
            .into_iter()
            .flat_map(|path| code.text(path).split("::"))
            .map(|segment| segment.trim().trim_start_matches("r#"));
        prefix.iter().copied().chain(segments.filter(|segment| !matches!(*segment, "" | "self"))).collect()
    };
    let (mut pending, mut imports) = (vec![(tree, Vec::new())], Vec::new());
    while let Some((item, prefix)) = pending.pop() {
        if prefix.len() > limits::NESTING {
            return None;
        }
        let path = item.child_by_field_name("path");
        let (segments, binding) = match (item.kind(), item.child_by_field_name("list")) {
            (_, Some(list)) => {
                pending.push((list, extended(&prefix, path)));
                continue;
            }
            ("use_list", _) => {
                pending.extend(parts(item).into_iter().rev().map(|part| (part, prefix.clone())));
                continue;
            }
            ("use_wildcard", _) => (extended(&prefix, item.named_child(0)), Some(Binding::All)),
            ("use_as_clause", _) => (extended(&prefix, path), code.field_text(item, "alias").map(Binding::As)),
            _ => (extended(&prefix, Some(item)), None),
        };
        if let (Some((&module, names)), Some(&last)) = (segments.split_first(), segments.last()) {
            let binding = binding.unwrap_or(Binding::As(last));
            imports.push(Node::Import(Import { module, names: names.to_vec(), binding }));
        }
    }
    Some(imports)
}
