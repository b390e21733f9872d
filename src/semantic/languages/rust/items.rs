//! What a `for` loop is given.

use crate::semantic::model::Solver;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::Type;

pub(super) fn item_of<'t>(solver: &Solver<'t>, items: Type<'t>) -> Option<Type<'t>> {
    match items.builtin() {
        Some(("impl", &[first, ..])) => Some(solver.iterated(first)),
        Some(("Iterator" | "IntoIterator", &[bound])) if let Some(("=", &[_, item])) = bound.builtin() => Some(item),
        Some(("HashMap" | "BTreeMap", &[key, value, ..])) => Some(solver.builtin("tuple", [key, value])),
        Some(("[;]" | "VecDeque" | "Option", &[item, ..])) => Some(item),
        Some(_) => None,
        None => declared_item(solver, items),
    }
}

/// The `Item` of each way in which a library's type can be iterated over.
fn declared_item<'t>(solver: &Solver<'t>, items: Type<'t>) -> Option<Type<'t>> {
    let declared = solver.model.member(&items.class_type()?.class.into(), "Item");
    let resolved = |alias: Symbol<'t>| {
        alias.implemented_trait().filter(|name| name.ends_with("Iterator"))?;
        Some(solver.resolve_annotation(alias.aliased()?, solver.closed(solver.scope_of(alias))))
    };
    let all: Vec<_> = declared.declarations().map(resolved).collect::<Option<_>>()?;
    (!all.is_empty()).then(|| solver.union(all))
}
