//! Whether one declared type could stand for another.

use crate::api::resolve::{Resolver, Symbol};
use crate::base::text::Span;
use crate::source::Tree;
use crate::syntax::{Kind, Language};

/// A type with more ancestors is not traced.
const ANCESTORS: usize = 32;

/// A type and all that it extends; `None` if one of those is out of sight and could be anything.
pub(super) fn ancestors<'t>(tree: &'t Tree, symbol: Symbol<'t>) -> Option<Vec<Symbol<'t>>> {
    let mut found = vec![symbol];
    let mut next = 0;
    while let Some(&class) = found.get(next).filter(|_| found.len() < ANCESTORS) {
        let is_plain = |base: &Span| matches!(class.file.slice(base), "BaseModel" | "Exception" | "Enum");
        if class.definition.bases.is_empty() || !class.definition.bases.iter().all(is_plain) {
            for base in Resolver::new(tree).bases(class) {
                found.extend(
                    Some(base)
                        .filter(|it| !it.uncertain && it.symbols.iter().all(|it| it.definition.kind != Kind::Variable))?
                        .symbols,
                );
            }
        }
        next += 1;
    }
    (next == found.len()).then_some(found)
}

pub(super) fn are_unrelated<'t>(tree: &'t Tree, a: Symbol<'t>, b: Symbol<'t>) -> bool {
    let (Some(above_a), Some(above_b)) = (ancestors(tree, a), ancestors(tree, b)) else { return false };
    let members = |types: &[Symbol<'t>]| -> Vec<&'t str> {
        let of = |it: &Symbol<'t>| {
            Some(it.file.outline().ok()?.members(&it.definition.path()).map(|member| member.name.as_str()))
        };
        types.iter().filter_map(of).flatten().collect()
    };
    // Where types are structural, one with all the members of the other may stand for it.
    let is_structural =
        a.file.language.is_some_and(Language::is_ecma) || [a, b].iter().any(|it| it.definition.kind == Kind::Interface);
    let (of_a, of_b) = (members(&above_a), members(&above_b));
    let overlaps = of_a.iter().all(|it| of_b.contains(it)) || of_b.iter().all(|it| of_a.contains(it));
    !(above_a.iter().any(|it| it.is(&b)) || above_b.iter().any(|it| it.is(&a)) || is_structural && overlaps)
}
