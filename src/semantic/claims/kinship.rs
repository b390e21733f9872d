//! Whether one declared type could stand for another. The two may be of different commits, so they go by their names.

use rustc_hash::FxHashSet;

use crate::semantic::class::{Ancestor, Mro};
use crate::semantic::symbol::Symbol;
use crate::syntax::Kind;

pub(super) fn extends(mro: &Mro<'_>, base: Symbol<'_>) -> bool {
    mro.bodies().any(|body| body.class.name() == base.name())
}

/// Whether all that a type extends is in sight, and none of it is a built-in type or a mere list of members.
fn has_plain_ancestors(mro: &Mro<'_>) -> bool {
    mro.ancestors.iter().all(|ancestor| match ancestor {
        Ancestor::Declared(_) => true,
        Ancestor::Known(_, known) => known.is_nominal,
        Ancestor::Unknown(_) => false,
    })
}

/// Whether no value of the built-in type can stand for it.
pub(super) fn is_never(mro: &Mro<'_>, builtin: &str) -> bool {
    let (kind, dialect) = (mro.class.definition.kind, mro.class.dialect());
    let may_fit =
        kind == Kind::Interface && !dialect.is_scalar(builtin) || kind == Kind::Enum && dialect.is_structural();
    matches!(builtin, "None" | "null" | "undefined") || !may_fit && has_plain_ancestors(mro)
}

pub(super) fn are_unrelated<'t>(a: &Mro<'t>, b: &Mro<'t>) -> bool {
    // Where types are structural, one with all the members of the other may stand for it.
    let is_structural =
        a.class.dialect().is_structural() || [a, b].iter().any(|it| it.class.definition.kind == Kind::Interface);
    let overlaps = || {
        let [a, b] =
            [a, b].map(|mro| FxHashSet::from_iter(mro.bodies().flat_map(|body| &body.members).map(Symbol::name)));
        a.is_subset(&b) || b.is_subset(&a)
    };
    has_plain_ancestors(a)
        && has_plain_ancestors(b)
        && !(extends(a, b.class) || extends(b, a.class) || is_structural && overlaps())
}
