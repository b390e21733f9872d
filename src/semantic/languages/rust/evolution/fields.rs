//! What has changed in the fields of structs and variants, which users build and match on.

use crate::semantic::changes::type_change::Direction;
use crate::semantic::changes::versions::{Shift, Shifts, Versions};
use crate::semantic::languages::rust::fields::{Fields, Form, variants, variants_to_match};
use crate::semantic::languages::rust::modifiers::{has_modifier, is_exhaustive};

pub(super) fn note_struct(versions: Versions<'_>, shifts: &mut Shifts) {
    let [old, new] = versions.both(|_, class| Fields::of(class));
    match versions.both(|_, class| has_modifier(class, "union")) {
        [true, true] => return,
        [false, false] => {}
        [_, is_union] => {
            // A struct of one field is built and read as a union is.
            let is_seen = old.is_buildable || old.list.iter().any(|field| field.is_public);
            let shift = if is_seen && (is_union || new.list.len() > 1) { Shift::Shape } else { Shift::Harmless };
            return shifts.note(shift, if is_union { "it is now a union" } else { "it is no longer a union" });
        }
    }
    // A struct's named fields are its members, and are compared with those.
    if old.form == Form::Tuple {
        note_each(versions, &old, &new, shifts);
    }
    note_form(versions, &old, &new, shifts);
}

pub(super) fn note_variant(versions: Versions<'_>, shifts: &mut Shifts) {
    let [old, new] = versions.both(|_, variant| Fields::of(variant));
    // Such a tuple cannot be written as one outside its crate.
    if old.form != Form::Tuple || is_exhaustive(versions.old) {
        note_each(versions, &old, &new, shifts);
    }
    note_form(versions, &old, &new, shifts);
}

fn note_form(versions: Versions<'_>, old: &Fields<'_>, new: &Fields<'_>, shifts: &mut Shifts) {
    // Braces fit any form, so only the other two can be lost.
    if old.is_buildable && old.form != new.form && old.form != Form::Braces {
        let now = match new.form {
            Form::Unit => "no fields",
            Form::Tuple => "its fields in a tuple",
            Form::Braces => "its fields in braces",
        };
        return shifts.note(Shift::Interface, format!("it is now written with {now}"));
    }
    // A field that is newly hidden is reported as that.
    let hides_more = new.list.len() == old.list.len() && new.list.iter().any(|field| field.is_hidden);
    if !hides_more {
        versions.note_demands(shifts, "build or match", [old.demands(), new.demands()]);
    }
}

fn note_each<'t>(versions: Versions<'t>, old: &Fields<'t>, new: &Fields<'t>, shifts: &mut Shifts) {
    for before in old.list.iter().filter(|field| field.is_public && !field.is_hidden) {
        let field = format!("its field `{}`", before.name);
        let Some(after) = new.list.iter().find(|after| after.name == before.name) else {
            shifts.note(Shift::Interface, format!("{field} is gone"));
            continue;
        };
        shifts.note_if(!after.is_public, Shift::Interface, format!("{field} is no longer public"));
        shifts.note_if(after.is_hidden, Shift::Hidden, format!("{field} is now hidden from the docs"));
        let is_newly_deprecated = after.is_deprecated && !before.is_deprecated && !versions.old.is_within_deprecated();
        shifts.note_if(is_newly_deprecated, Shift::Deprecated, format!("{field} is now deprecated"));
        let types = [before.written, after.written];
        shifts.note_type(Shift::Interface, &format!("{field} has the type"), types, versions.sites(), Direction::Both);
    }
}

pub(super) fn note_enum(versions: Versions<'_>, shifts: &mut Shifts) {
    // A hidden variant is the old way to say `#[non_exhaustive]`.
    if variants(versions.old).all(|variant| !variant.definition.is_hidden) {
        let old = is_exhaustive(versions.old).then(|| variants(versions.old).map(|variant| variant.name()).collect());
        versions.note_demands(shifts, "exhaustively match", [old, variants_to_match(versions.new)]);
    }
}
