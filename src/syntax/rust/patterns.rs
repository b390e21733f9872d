//! Rust's patterns.

use tree_sitter::Node as Syntax;

use crate::syntax::ast::{Argument, ArgumentKind, Call, CallForm, Collection, Expr, ExprKind};
use crate::syntax::concrete::{Concrete, descendants, node, parts};
use crate::syntax::lowering::Lower;

/// What a pattern binds. `Some(pot)` is lowered as a call, and a part that is not taken apart goes to `reads`.
pub(super) fn pattern(code: &mut Concrete<'_>, syntax: Syntax<'_>, reads: &mut Vec<Expr>) -> Expr {
    code.nested(|code| destructuring(code, syntax, reads)).flatten().unwrap_or_else(|| {
        let leaves = descendants(syntax, |part| !part.kind().starts_with("scoped_")).into_iter();
        let variables = leaves.filter(|part| part.child_count() == 0 && is_variable(code.text(*part)));
        let target = code.unknowns(syntax, variables.map(|name| code.ident(name)));
        reads.push(code.expr(syntax));
        target
    })
}

/// In a pattern, a name with a capital is a type, a variant or a constant.
pub(super) fn is_variable(name: &str) -> bool {
    name.starts_with(|first: char| first.is_lowercase() || first == '_')
}

fn destructuring(code: &mut Concrete<'_>, syntax: Syntax<'_>, reads: &mut Vec<Expr>) -> Option<Expr> {
    let owner = syntax.child_by_field_name("type");
    let mut each = |code: &mut Concrete<'_>| {
        Some(Vec::from_iter(places(syntax, owner)?.into_iter().map(|part| pattern(code, part, reads))))
    };
    let arguments = match syntax.kind() {
        "identifier" | "shorthand_field_identifier" | "_" if is_variable(code.text(syntax)) => {
            return Some(code.ident(syntax).into());
        }
        "mut_pattern" | "ref_pattern" | "reference_pattern" => return Some(pattern(code, parts(syntax).pop()?, reads)),
        // Without a comma, the brackets only group.
        "tuple_pattern" if !code.text(syntax).contains(',') => return Some(pattern(code, parts(syntax).pop()?, reads)),
        "tuple_pattern" => return Some(node(syntax, ExprKind::Sequence(Collection::Tuple, each(code)?))),
        "slice_pattern" => return Some(node(syntax, ExprKind::Sequence(Collection::List, each(code)?))),
        "tuple_struct_pattern" => each(code)?.into_iter().map(Argument::positional).collect(),
        "struct_pattern" if !syntax.has_error() => {
            let fields = parts(syntax).into_iter().filter(|part| part.kind() == "field_pattern");
            let named: Vec<_> = fields.map(|field| named_field(code, field, reads)).collect::<Option<_>>()?;
            // Without a field, it would pass for a pattern with parentheses.
            (!named.is_empty()).then_some(named)?
        }
        _ => return None,
    };
    let call = Call { callee: code.expr(owner?), type_arguments: Vec::new(), arguments, form: CallForm::Pattern };
    Some(node(syntax, ExprKind::Call(Box::new(call))))
}

/// The patterns in a list, each at the place of what it takes; `None` if a `..` comes before any.
fn places<'s>(list: Syntax<'s>, owner: Option<Syntax<'s>>) -> Option<Vec<Syntax<'s>>> {
    let mut places: Vec<_> = list.children(&mut list.walk()).filter(|part| Some(*part) != owner).collect();
    // `_` is no named node, and holds a place all the same.
    places.retain(|part| part.is_named() && !part.is_extra() || part.kind() == "_");
    let rest = places.iter().position(|part| part.kind() == "remaining_field_pattern");
    rest.is_none_or(|rest| rest + 1 == places.len()).then_some(places)
}

fn named_field(code: &mut Concrete<'_>, field: Syntax<'_>, reads: &mut Vec<Expr>) -> Option<Argument> {
    let name = field.child_by_field_name("name")?;
    let value = pattern(code, field.child_by_field_name("pattern").unwrap_or(name), reads);
    Some(Argument { span: field.byte_range(), kind: ArgumentKind::Keyword(code.ident(name)), value })
}
