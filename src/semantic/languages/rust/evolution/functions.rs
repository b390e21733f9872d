//! A function's modifiers and receiver.

use super::{implementations, traits};
use crate::base::regex;
use crate::semantic::changes::versions::{Shift, Shifts, Usage, Versions};
use crate::semantic::languages::rust::modifiers::has_modifier;
use crate::semantic::model::Model;
use crate::semantic::symbol::Symbol;
use crate::syntax::Kind;

pub(super) fn note(versions: Versions<'_>, shifts: &mut Shifts) {
    let has = |word: &str| versions.both(|_, function| has_modifier(function, word));
    // An implementation must repeat its trait's signature, so there even a laxer one breaks.
    let is_repeated = traits::usage(versions.models[0], versions.old) == Usage::Both;
    let is_unsafe = versions.both(|_, function| {
        let is_foreign = function.definition.body.is_none() && function.definition.owner_kind != Some(Kind::Interface);
        has_modifier(function, "unsafe") || is_foreign && !has_modifier(function, "safe")
    });
    shifts.note_if(is_unsafe == [false, true], Shift::Shape, "it is now unsafe");
    let laxer = if is_repeated { Shift::Shape } else { Shift::Harmless };
    shifts.note_if(is_unsafe == [true, false], laxer, "it is no longer unsafe");
    shifts.note_if(has("const") == [true, false], Shift::Shape, "it is no longer const");
    shifts.note_if(has("const") == [false, true], Shift::Harmless, "it is now const");

    let [Some(old), Some(new)] =
        versions.both(|model, function| model.solver(function.language()).declared_callable(function))
    else {
        return;
    };
    let took_it_first = old.signature.parameters.len() > new.signature.parameters.len();
    match [old.receiver_text(), new.receiver_text()].map(|receiver| receiver.map(plain_receiver)) {
        [Some(before), Some(after)] if before != after => {
            let [(old_borrow, old_type), (new_borrow, new_type)] =
                [&before, &after].map(|receiver| split_borrow(receiver));
            let shift = match (old_borrow, new_borrow) {
                _ if old_type != new_type => Shift::Shape,
                (_, "&") => laxer,
                // It works wherever the value is in a `mut` variable, or in none.
                ("", "&mut") => laxer.max(Shift::Unproved),
                ("&", "") if is_copied(versions.models[1], versions.new) => laxer,
                _ => Shift::Shape,
            };
            shifts.note(shift, format!("it takes `{after}`, not `{before}`"));
        }
        [Some(before), None] => shifts.note(Shift::Shape, format!("it no longer takes `{before}`")),
        [None, Some(after)] => {
            shifts.note(if took_it_first { laxer } else { Shift::Shape }, format!("it now takes `{after}`"));
        }
        _ => {}
    }
}

/// `&mut` and `Rc<Self>` in `self: &mut Rc<Self>`.
fn split_borrow(receiver: &str) -> (&str, &str) {
    let written = receiver.trim_start_matches("self: ");
    let borrow = ["&mut", "&"].into_iter().find(|borrow| written.starts_with(borrow)).unwrap_or_default();
    (borrow, written[borrow.len()..].trim_start())
}

fn is_copied<'t>(model: &'t Model<'t>, method: Symbol<'t>) -> bool {
    let owner = model.name(
        method.file,
        &method.definition.owner,
        method.definition.owner.rsplit('.').next().unwrap_or_default(),
    );
    owner.declarations().any(|class| implementations::all(model, class).iter().any(|own| own.name == "Copy"))
}

/// One spelling for `&'a self` and `self: &Self`, for `mut self` and `self`, and for any path to `Pin` or `Arc`.
fn plain_receiver(written: &str) -> String {
    let bare = regex!(r"'\w+\s*|^mut\s+|(\w*::)+").replace_all(written, "");
    let bare = bare.split_whitespace().collect::<String>();
    match bare.strip_prefix("self:").unwrap_or(&bare) {
        "self" | "Self" => "self".into(),
        "&self" | "&Self" => "&self".into(),
        "&mutself" | "&mutSelf" => "&mut self".into(),
        other => format!("self: {}", other.replace("&mut", "&mut ")),
    }
}
