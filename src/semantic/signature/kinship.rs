//! Whether one declared type could stand for another.

use rustc_hash::FxHashSet;

use crate::semantic::languages::Typing;
use crate::semantic::model::{Ancestor, Model, Shape, Symbol};
use crate::syntax::Kind;

/// Whether all that a type extends is in sight, and none of it is a built-in type or a mere list of members.
pub(super) fn has_plain_lineage(shape: &Shape<'_>) -> bool {
    shape.lineage.iter().all(|ancestor| match ancestor {
        Ancestor::Declared(_) => true,
        Ancestor::Known(_, known) => known.is_nominal,
        Ancestor::Unknown(_) => false,
    })
}

pub(super) fn are_unrelated<'t>(model: &'t Model<'t>, a: Symbol<'t>, b: Symbol<'t>) -> bool {
    let (of_a, of_b) = (model.shape(a), model.shape(b));
    let extends = |shape: &Shape<'t>, base: Symbol<'t>| shape.bodies().any(|body| body.class.is(&base));
    let members = |shape: &Shape<'t>| -> FxHashSet<&'t str> {
        shape.bodies().flat_map(|body| &body.members).map(Symbol::name).collect()
    };
    // Where types are structural, one with all the members of the other may stand for it.
    let is_structural =
        a.dialect().typing == Typing::Structural || [a, b].iter().any(|class| class.definition.kind == Kind::Interface);
    let overlaps = || {
        let (of_a, of_b) = (members(&of_a), members(&of_b));
        of_a.is_subset(&of_b) || of_b.is_subset(&of_a)
    };
    has_plain_lineage(&of_a)
        && has_plain_lineage(&of_b)
        && !(extends(&of_a, b) || extends(&of_b, a) || is_structural && overlaps())
}
