//! Go's examples: packages, their names, calls and struct literals. No variable is followed.

use tree_sitter::Node as Syntax;

use super::lowering::{Lowering, parts};
use super::{Binding, Import, Listing, Node};
use crate::base::regex;

pub(super) fn lower<'a>(code: &mut Lowering<'a>, syntax: Syntax<'_>) -> Option<Node<'a>> {
    let field = |name: &str| syntax.child_by_field_name(name);
    Some(match syntax.kind() {
        "identifier" | "package_identifier" | "type_identifier" => Node::Name(code.text(syntax)),
        "selector_expression" => code.member(syntax, "operand", "field")?,
        "qualified_type" => code.member(syntax, "package", "name")?,
        "call_expression" => {
            let callee = code.field(syntax, "function");
            let mut node = code.call(syntax, callee, &["variadic_argument"]);
            // The results of one call may be all the arguments of another.
            if let Node::Call(call) = &mut node
                && matches!(&call.arguments[..], [only] if matches!(only.value, Node::Call(_)))
            {
                call.listing = call.listing.max(Listing::Partial);
            }
            node
        }
        "composite_literal" => {
            let class = Box::new(code.field(syntax, "type"));
            let lower = |entry: Syntax<'_>| match parts(entry)[..] {
                [key, value] if entry.kind() == "keyed_element" => code.argument(entry, Some(code.text(key)), value),
                _ => code.argument(entry, None, entry),
            };
            Node::Literal(class, parts(field("body")?).into_iter().map(lower).collect())
        }
        "expression_statement" => code.statement(syntax),
        "import_spec" => {
            let module = code.unquoted(field("path")?)?;
            let usual = regex!(r"([^/.]+)(/v([2-9]|[1-9][0-9]+)|\.v[0-9]+)?$").captures(module)?.get(1)?.as_str();
            let binding = match code.field_text(syntax, "name") {
                Some(".") => Binding::All,
                Some("_") => Binding::Nothing,
                name => name.map_or(Binding::Own(usual), Binding::As),
            };
            Node::Import(Import { module, names: Vec::new(), binding })
        }
        "type_switch_statement" => {
            let variable = code.hide(field("alias")?);
            Node::Scope([variable].into_iter().chain(code.parts(syntax)).collect())
        }
        "short_var_declaration" | "range_clause" | "receive_statement" => {
            Node::Other(vec![code.field(syntax, "right"), code.hide(field("left")?)])
        }
        "var_spec" | "const_spec" | "parameter_declaration" | "variadic_parameter_declaration" | "type_spec" => {
            let mut steps = vec![code.field(syntax, "type"), code.field(syntax, "value")];
            let names: Vec<_> = syntax.children_by_field_name("name", &mut syntax.walk()).collect();
            steps.extend(names.into_iter().map(|name| Node::UNKNOWN.bound_to(code.text(name))));
            Node::Other(steps)
        }
        "function_declaration" | "method_declaration" | "func_literal" => Node::Scope(code.parts(syntax)),
        _ => return None,
    })
}
