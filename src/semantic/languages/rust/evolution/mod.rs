//! What breaks the users of a Rust item, besides its parameters, its result and its named members.

mod features;
mod fields;
mod functions;
mod implementations;
mod traits;

pub(super) use implementations::derives;
pub(super) use traits::{demands, supertraits, usage};

use super::modifiers::has_modifier;
use crate::base::text::{listed, mentions, words};
use crate::semantic::changes::versions::{Shift, Shifts, Versions};
use crate::semantic::symbol::Symbol;
use crate::syntax::Kind;

pub(super) fn note_shifts(versions: Versions<'_>, shifts: &mut Shifts) {
    features::note(versions, shifts);
    match (versions.old.definition.kind, versions.new.definition.kind) {
        (Kind::Function, Kind::Function) if versions.old.definition.is_macro => note_helpers(versions, shifts),
        (Kind::Function, Kind::Function) => functions::note(versions, shifts),
        (Kind::Class, Kind::Class) => {
            fields::note_struct(versions, shifts);
            implementations::note(versions, shifts);
        }
        (Kind::Enum, Kind::Enum) => {
            fields::note_enum(versions, shifts);
            implementations::note(versions, shifts);
        }
        (Kind::Interface, Kind::Interface) => traits::note(versions, shifts),
        (Kind::Variable, Kind::Variable) if is_variant(versions.old) => fields::note_variant(versions, shifts),
        (Kind::Variable, Kind::Variable) => note_global(versions, shifts),
        _ => {}
    }
}

fn is_variant(symbol: Symbol<'_>) -> bool {
    symbol.definition.owner_kind == Some(Kind::Enum)
}

fn note_global(versions: Versions<'_>, shifts: &mut Shifts) {
    let has = |word: &str| versions.both(|_, global| has_modifier(global, word));
    shifts.note_if(has("mut") == [false, true], Shift::Shape, "it is now mutable, and so unsafe to read");
    shifts.note_if(has("mut") == [true, false], Shift::Shape, "it is no longer mutable");
    shifts.note_if(has("safe") == [true, false], Shift::Shape, "it is now unsafe");
}

/// The attributes that a derive macro lets its users write.
fn note_helpers(versions: Versions<'_>, shifts: &mut Shifts) {
    let [mut before, after] = versions.both(|_, derive| -> Vec<_> {
        let lists = derive.decorators().filter(|attribute| mentions(attribute, "proc_macro_derive"));
        lists.flat_map(|attribute| words(attribute).skip_while(|&word| word != "attributes").skip(1)).collect()
    });
    before.retain(|helper| !after.contains(helper));
    shifts.note_if(
        !before.is_empty(),
        Shift::Interface,
        format!("it no longer takes the attribute {}", listed(&before)),
    );
}
