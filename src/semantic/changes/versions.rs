//! One declaration at two commits, and the ways in which it can differ.

use super::defaults::with_new_defaults;
use super::type_change::{Direction, TypeChange, type_change};
use crate::base::text::{collapse, listed};
use crate::semantic::callable::Callable;
use crate::semantic::model::Model;
use crate::semantic::site::Site;
use crate::semantic::symbol::Symbol;
use crate::syntax::fingerprint::is_same_code;
use crate::syntax::signature::{Annotation, Signature, TypeParameter};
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

/// What a library's users do with one of its signatures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usage {
    Called,
    /// They write the function, as with a callback.
    Written,
    Both,
}

/// What drift asks of a language. Parameters, results, members and bases are compared for all.
pub(crate) trait Changes {
    /// Notes what differs by this language's own rules.
    fn note_shifts(&self, versions: Versions<'_>, shifts: &mut Shifts);

    /// The members that users must write in a type of theirs that extends or implements `class`.
    fn demands<'t>(&self, _model: &'t Model<'t>, _class: Symbol<'t>) -> Vec<&'t str> {
        Vec::new()
    }

    fn usage<'t>(&self, _model: &'t Model<'t>, _function: Symbol<'t>) -> Usage {
        Usage::Called
    }

    /// Whether `written` names a type whose values users write out as object literals.
    fn is_options_type(&self, _site: Site<'_>, _written: &str) -> bool {
        false
    }

    /// Whether a member of this name is used through an operator or a statement, and not by its name.
    fn is_protocol_member(&self, _name: &str) -> bool {
        false
    }

    /// Its signature in the one form that callers see, where it can be written in several.
    fn as_called<'t>(&self, callable: &Callable<'t>) -> Signature<'t> {
        callable.signature.clone()
    }

    /// Whether `class` now has from a derive what `member` was written by hand for.
    fn derives(&self, _class: Symbol<'_>, _member: Symbol<'_>) -> bool {
        false
    }

    /// The bases that a type is written with, less those that say nothing.
    fn written_bases<'t>(&self, class: Symbol<'t>) -> Vec<&'t str> {
        class.bases().collect()
    }

    /// One spelling for the bases that mean the same whatever their arguments.
    fn plain_base(&self, _name: &str) -> Option<&'static str> {
        None
    }

    /// Whether its module has a list of its public names, which lacks it, and no package above passes it on.
    fn is_unlisted<'t>(&self, _model: &'t Model<'t>, _symbol: Symbol<'t>) -> bool {
        false
    }

    /// The names that users could read of it and now cannot, though no declaration gave them.
    fn lost_attributes<'t>(&self, _versions: Versions<'t>) -> Vec<&'t str> {
        Vec::new()
    }

    /// `None` unless the type spells its members out.
    fn unnamed_members<'t>(&self, _model: &'t Model<'t>, _class: Symbol<'t>) -> Option<UnnamedMembers<'t>> {
        None
    }
}

/// What an interface, or an alias of an object type, has besides its named members.
#[derive(Default)]
pub(crate) struct UnnamedMembers<'t> {
    /// What it extends, or is intersected with.
    pub(crate) bases: Vec<&'t str>,
    pub(crate) calls: Vec<Callable<'t>>,
    /// The types of the keys and of the values, for each index signature and mapped type.
    pub(crate) indexes: Vec<[&'t str; 2]>,
}

/// One thing that differs.
pub(crate) struct Note {
    pub(crate) shift: Shift,
    pub(crate) subject: Subject,
    /// For people only.
    pub(crate) words: String,
}

/// The part of a declaration that differs. It is empty for the declaration as a whole.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Subject {
    pub(crate) members: Vec<OldMember>,
    pub(crate) parameter: Option<String>,
    /// The members are those of a base that the type still has, so every other heir differs too.
    pub(crate) is_inherited: bool,
    pub(crate) breaks: Breaks,
}

/// Which uses a difference breaks, if it breaks any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Breaks {
    #[default]
    SomeUses,
    /// No call fits both declarations, unless an argument is `nil` or a constant.
    TypedCalls,
    /// Code that writes out a value of the type, and none that reads one.
    OnlyLiterals,
}

/// A member as the earlier commit declares it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct OldMember {
    pub(crate) name: String,
    pub(crate) owner: String,
    pub(crate) file: String,
    pub(crate) line: u32,
}

impl From<Symbol<'_>> for OldMember {
    fn from(Symbol { file, definition }: Symbol<'_>) -> Self {
        let (name, owner) = (definition.name.to_string(), definition.owner.to_string());
        Self { name, owner, file: file.path.clone(), line: definition.line }
    }
}

#[derive(Default)]
pub(crate) struct Shifts(pub(crate) Vec<Note>);

impl Shifts {
    pub(crate) fn note(&mut self, shift: Shift, what: impl AsRef<str>) {
        self.note_about(Subject::default(), shift, what);
    }

    pub(crate) fn note_about(&mut self, subject: Subject, shift: Shift, what: impl AsRef<str>) {
        self.0.push(Note { shift, subject, words: collapse(what.as_ref()) });
    }

    pub(crate) fn note_if(&mut self, holds: bool, shift: Shift, what: impl AsRef<str>) {
        if holds {
            self.note(shift, what);
        }
    }

    /// Notes how a type changed, as `shift` if that breaks. `lead` starts the sentence, as in "it returns".
    pub(crate) fn note_type<'t>(
        &mut self,
        shift: Shift,
        lead: &str,
        types: [impl Into<Annotation<'t>>; 2],
        sites: [Site<'t>; 2],
        direction: Direction,
    ) {
        let (types, language) = (types.map(Into::into), sites[1].language());
        let shift = match type_change(types, sites, direction) {
            TypeChange::Same => return,
            TypeChange::Harmless => Shift::Harmless,
            TypeChange::Unproved => Shift::Unproved,
            TypeChange::Breaking => shift,
        };
        let [old, new] = types.map(|written| abridged(one_line(language, written.text)));
        match is_same_code(language, types[0].text, types[1].text) {
            true => {
                let [before, after] =
                    [0, 1].map(|side| abridged(sites[side].solver().describe(sites[side].resolve(types[side]))));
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
        with_new_defaults(self.both(Site::of))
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
        // In Python, type arguments are only annotations, so no code breaks without them.
        if self.new.dialect().types_are_values {
            return;
        }
        let [before, after] = self.both(Model::type_parameters);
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
        let gains_bound = before.iter().zip(after.iter()).any(|(old, new)| old.bound.is_none() && new.bound.is_some());
        let is_narrower = gains_bound && self.new.dialect().is_structural();
        let shift = if is_broken { shift } else { Shift::Unproved };
        shifts.note_if(is_broken || is_narrower, shift, format!("its type parameters are {new}, not {old}"));
    }
}
