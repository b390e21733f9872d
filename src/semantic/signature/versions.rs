//! One declaration at two commits, and the ways in which it can differ.

use super::resolved::meaning;
use super::site::{Site, TypeParameter};
use super::type_change::{Flow, TypeChange, type_change};
use crate::base::text::{collapse, listed};
use crate::semantic::model::{Model, Symbol};
use crate::syntax::fingerprint::is_same_code;
use crate::syntax::tokens::one_line;

/// Ordered as SKF decides between them: the greatest names the change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shift {
    Harmless,
    OptionalParameter,
    /// It may or may not break its users.
    Unproved,
    /// Kept from the docs.
    Hidden,
    Deprecated,
    DefaultValue,
    RequiredParameter,
    Inheritance,
    /// The members of a type, or what it stands for.
    Interface,
    /// The order or names of parameters, how they are passed, or a modifier.
    Shape,
    ReturnType,
    ParameterType,
    ParameterGone,
}

impl Shift {
    /// Whether it says that a call which worked no longer fits.
    pub(super) fn rejects_calls(self) -> bool {
        matches!(self, Self::RequiredParameter | Self::Shape | Self::ParameterType | Self::ParameterGone)
    }
}

/// What differs, each in words.
#[derive(Default)]
pub(crate) struct Shifts(pub(crate) Vec<(Shift, String)>);

impl Shifts {
    pub(crate) fn note(&mut self, shift: Shift, what: impl AsRef<str>) {
        self.0.push((shift, collapse(what.as_ref())));
    }

    pub(crate) fn note_if(&mut self, holds: bool, shift: Shift, what: impl AsRef<str>) {
        if holds {
            self.note(shift, what);
        }
    }

    /// Notes how a type changed, as `shift` if that breaks. `lead` starts the sentence, as in "it returns".
    pub(crate) fn note_type(&mut self, shift: Shift, lead: &str, types: [&str; 2], sites: [Site<'_>; 2], flow: Flow) {
        let shift = match type_change(types, sites, flow) {
            TypeChange::Same => return,
            TypeChange::Harmless => Shift::Harmless,
            TypeChange::Unproved => Shift::Unproved,
            TypeChange::Breaking => shift,
        };
        let [old, new] = types.map(|written| abridged(one_line(sites[1].language, written)));
        match is_same_code(sites[1].language, types[0], types[1]) {
            true => {
                let [before, after] = [0, 1].map(|side| abridged(meaning(types[side], sites[side])));
                let what = if before == after { "another type".into() } else { format!("`{after}`, not `{before}`") };
                self.note(shift, format!("{lead} `{new}`, which now stands for {what}"));
            }
            false => self.note(shift, format!("{lead} `{new}`, not `{old}`")),
        }
    }
}

fn abridged(written: String) -> String {
    let shown = written.floor_char_boundary(120);
    if shown < written.len() { format!("{}...", &written[..shown]) } else { written }
}

#[derive(Clone, Copy)]
pub(crate) struct Versions<'t> {
    pub(crate) models: [&'t Model<'t>; 2],
    pub(crate) old: Symbol<'t>,
    pub(crate) new: Symbol<'t>,
}

impl<'t> Versions<'t> {
    /// The old and the new answer to one question.
    pub(crate) fn both<T>(&self, ask: impl Fn(&'t Model<'t>, Symbol<'t>) -> T) -> [T; 2] {
        [ask(self.models[0], self.old), ask(self.models[1], self.new)]
    }

    pub(crate) fn sites(&self) -> [Site<'t>; 2] {
        self.both(Site::of)
    }

    /// Compares the members that users must write to do what `verb` says. `None` means that they cannot do it.
    pub(in crate::semantic) fn note_demands(&self, shifts: &mut Shifts, verb: &str, demands: [Option<Vec<&str>>; 2]) {
        match demands {
            [None, _] => {}
            [Some(_), None] => shifts.note(Shift::Interface, format!("users can no longer {verb} it")),
            [Some(before), Some(mut after)] => {
                after.retain(|name| !before.contains(name));
                let what = format!("to {verb} it, users must now write {}", listed(&after));
                shifts.note_if(!after.is_empty(), Shift::Interface, what);
            }
        }
    }

    /// Type arguments that users wrote must still fit. Those of a function need not be written.
    pub(crate) fn note_type_parameters(&self, shifts: &mut Shifts) {
        // Where they are only annotations, no code must write them.
        if self.new.dialect().types_are_values {
            return;
        }
        let [before, after] = self.both(|_, symbol| TypeParameter::all_of(symbol));
        let is_type = self.old.definition.kind.is_type();
        let count = |list: &[TypeParameter<'_>], is_lifetime: bool| {
            let all = list.iter().filter(|parameter| parameter.is_lifetime() == is_lifetime);
            (all.clone().filter(|parameter| parameter.default.is_none()).count(), all.count())
        };
        let ((least, most), (new_least, new_most)) = (count(&before, false), count(&after, false));
        let constants = |list: &[TypeParameter<'_>]| -> Vec<bool> {
            list.iter().filter(|parameter| !parameter.is_lifetime()).map(|parameter| parameter.is_constant).collect()
        };
        let is_reordered = constants(&before).iter().zip(constants(&after)).any(|(old, new)| *old != new);
        let has_other_lifetimes = is_type && count(&before, true) != count(&after, true);
        let needs_more = new_least > least && (is_type || most > 0);
        let [old, new] = self.both(|_, symbol| match symbol.text(symbol.definition.generics.as_ref()) {
            Some(list) => format!("`{}`", abridged(one_line(symbol.language(), list))),
            None => "none".to_owned(),
        });
        let is_broken = needs_more || new_most < most || is_reordered || has_other_lifetimes;
        // A call seldom spells them, where it can leave them to be inferred.
        let shift = if is_type || self.new.dialect().is_fully_typed() { Shift::Shape } else { Shift::Unproved };
        shifts.note_if(is_broken, shift, format!("its type parameters are {new}, not {old}"));
    }
}
