//! How a written type changed from one commit to another.

use super::identity::{Identity, coerces, parts_of};
use crate::semantic::claims::type_match::{Likeness, Position, Purpose, match_types};
use crate::semantic::site::Site;
use crate::semantic::ty::{ParameterPlace, Type, TypeKind, TypeVariable};
use crate::syntax::fingerprint::is_same_code;
use crate::syntax::signature::Annotation;

/// Which way the values of a type go, which decides what may take its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    /// From the user, so it may grow wider.
    In,
    /// The same, where the user may also give nothing.
    OptionalIn,
    /// To the user, so it may grow narrower.
    Out,
    Both,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TypeChange {
    Same,
    Harmless,
    Unproved,
    Breaking,
}

/// Each type is read at its own site.
pub(in crate::semantic) fn type_change<'t>(
    written: [Annotation<'t>; 2],
    sites: [Site<'t>; 2],
    direction: Direction,
) -> TypeChange {
    change_of(written.map(|it| it.text), [sites[0].resolve(written[0]), sites[1].resolve(written[1])], sites, direction)
}

pub(crate) fn is_same_type<'t>(old: &str, new: &str, sites: [Site<'t>; 2]) -> bool {
    change_of([old, new], [sites[0].resolve_text(old), sites[1].resolve_text(new)], sites, Direction::Both)
        == TypeChange::Same
}

fn change_of<'t>(
    [old, new]: [&str; 2],
    types: [Type<'t>; 2],
    sites: [Site<'t>; 2],
    direction: Direction,
) -> TypeChange {
    let change = if sites[1].dialect().is_fully_typed() {
        by_identity(types, sites, direction)
    } else {
        by_subtyping(types, sites, direction)
    };
    // If the type is written as before, only a proved break is reported.
    if change != TypeChange::Breaking && is_same_code(sites[1].language(), old, new) {
        TypeChange::Same
    } else {
        change
    }
}

fn by_identity<'t>(types: [Type<'t>; 2], sites: [Site<'t>; 2], direction: Direction) -> TypeChange {
    let identity = Identity::new(sites);
    let Some(divergence) = identity.divergence(types) else { return TypeChange::Same };
    let [old, new] = identity.opened(types);
    let accepted = match direction {
        Direction::In | Direction::OptionalIn => coerces(old, new),
        Direction::Out => coerces(new, old),
        Direction::Both => Likeness::Different,
    };
    let is_generalised = direction != Direction::Both
        && (own_variables(new) > own_variables(old) || is_own_variable(new) && !is_own_variable(old));
    match accepted {
        Likeness::Same => TypeChange::Harmless,
        Likeness::Different if divergence == Likeness::Different && !is_generalised => TypeChange::Breaking,
        _ => TypeChange::Unproved,
    }
}

/// How many of a function's own type variables stand in a type.
fn own_variables(ty: Type<'_>) -> usize {
    parts_of(ty).filter(|part| is_own_variable(*part)).count()
}

fn is_own_variable(ty: Type<'_>) -> bool {
    matches!(ty.0, TypeKind::Parameter(TypeVariable { place: Some(ParameterPlace::Own(_)), .. }))
}

fn by_subtyping<'t>([old, new]: [Type<'t>; 2], sites: [Site<'t>; 2], direction: Direction) -> TypeChange {
    let forward = |position| match_types([old, new], sites, position, Purpose::Change);
    let backward = |position| match_types([new, old], [sites[1], sites[0]], position, Purpose::Change);
    let position = if direction == Direction::OptionalIn { Position::OptionalParameter } else { Position::Return };
    if forward(position) == Likeness::Same && backward(position) == Likeness::Same {
        return TypeChange::Same;
    }
    let [is_wider, is_narrower] =
        [forward(Position::Subtype), backward(Position::Subtype)].map(|it| it == Likeness::Same);
    let is_unchecked = |ty: Type<'t>| ty.is_builtin(&["Any", "any"]);
    let is_union = |ty: Type<'t>| matches!(ty.0, TypeKind::Union(_));
    // Where a union may only have gained an alternative, one that it had must be proved lost.
    let may_be_superset = match direction {
        Direction::In | Direction::OptionalIn => is_union(new) && forward(Position::Parameter) != Likeness::Different,
        Direction::Out => is_union(old) && backward(Position::Parameter) != Likeness::Different,
        Direction::Both => false,
    };
    let is_given = matches!(direction, Direction::In | Direction::OptionalIn);
    match direction {
        // Python runs the same call whatever the annotation says.
        _ if is_given && is_unchecked(old) && !new.is_any() && sites[1].dialect().is_structural() => {
            TypeChange::Unproved
        }
        _ if is_unchecked(old) || is_unchecked(new) || is_wider && is_narrower => TypeChange::Harmless,
        // The arguments of a function go the other way than its result.
        _ if (is_wider || is_narrower) && [old, new].iter().all(|ty| ty.name() == Some("Callable")) => {
            TypeChange::Unproved
        }
        Direction::In | Direction::OptionalIn if is_wider => TypeChange::Harmless,
        Direction::Out if is_narrower => TypeChange::Harmless,
        // Users may only read it, or only set it.
        Direction::Both if is_wider || is_narrower => TypeChange::Unproved,
        // `Any` inside a type is as wide or as narrow as a use needs.
        _ if (is_wider || is_narrower) && parts_of(old).any(is_unchecked) != parts_of(new).any(is_unchecked) => {
            TypeChange::Unproved
        }
        _ if is_wider || is_narrower => TypeChange::Breaking,
        _ if forward(Position::Return) == Likeness::Different && !may_be_superset => TypeChange::Breaking,
        _ => TypeChange::Unproved,
    }
}
