//! Interfaces, and aliases of object types and their intersections.

use super::signatures;
use crate::semantic::model::Symbol;
use crate::semantic::signature::{Callable, ObjectType};
use crate::syntax::{Code, Kind};

/// `None` unless it spells its members out.
pub(super) fn of(class: Symbol<'_>) -> Option<ObjectType<'_>> {
    read(class).filter(|(_, has_members)| *has_members).map(|(object, _)| object)
}

/// Its parts, and whether one of them is in braces. `None` for a union, a function or a conditional type.
pub(super) fn read<'t>(class: Symbol<'t>) -> Option<(ObjectType<'t>, bool)> {
    let written = match class.definition.kind {
        Kind::Interface => class.text(class.definition.body.as_ref())?,
        Kind::TypeAlias => class.value()?,
        _ => return None,
    };
    Code::read(class.language(), written, |code| {
        let (mut object, mut has_members) =
            (ObjectType { bases: class.heritage().collect(), ..ObjectType::default() }, false);
        for part in intersected(code)? {
            match part.inside("{") {
                Some(body) => {
                    has_members = true;
                    signatures::members(body).into_iter().for_each(|member| add(&mut object, class, member));
                }
                None => object.bases.extend(part.text()),
            }
        }
        Some((object, has_members))
    })
}

/// The parts of `A & B`, or the one type that `code` is. `None` for a union, a function or a conditional type.
pub(super) fn intersected<'a, 't>(code: Code<'a, 't>) -> Option<Vec<Code<'a, 't>>> {
    ["|", "=>", "extends"].iter().all(|word| code.find(word).is_none()).then(|| code.split("&"))
}

fn add<'t>(object: &mut ObjectType<'t>, class: Symbol<'t>, member: Code<'t, '_>) {
    match (member.word(0), member.word(1)) {
        ("(" | "<", _) => {
            object.calls.extend(signatures::function_type(member).map(|signature| Callable::new(class, signature)))
        }
        ("[" | "-" | "+", _) | ("readonly", "[") => object.indexes.extend(member.text()),
        _ => {}
    }
}
