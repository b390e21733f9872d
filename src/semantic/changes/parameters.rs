//! What became of each parameter of one overload, and of each key of its options.

use super::defaults::{Meant, is_same_declaration, is_sentinel, meant, value_of_variant};
use super::evolution::Evolution;
use super::type_change::{Direction, TypeChange, type_change};
use super::versions::{Breaks, OldMember, Shift, Subject, Usage};
use crate::base::text::{listed, mentions};
use crate::semantic::callable::{Callable, Fate};
use crate::semantic::claims::constant::Constant;
use crate::semantic::claims::props::Props;
use crate::semantic::languages::dialect::ArgumentStyle;
use crate::semantic::languages::semantics;
use crate::semantic::site::Site;
use crate::semantic::ty::Type;
use crate::syntax::ast::{CallForm, ParameterKind};
use crate::syntax::fingerprint;
use crate::syntax::signature::{Annotation, Parameter};
use crate::syntax::tokens::one_line;

/// Its name, behind the stars or dots of one that takes the rest.
fn label<'a>(parameter: &'a Parameter<'_>) -> &'a str {
    match parameter.kind {
        ParameterKind::Variadic | ParameterKind::KeywordVariadic => {
            parameter.text.split(':').next().unwrap_or_default().trim_end()
        }
        _ => parameter.label(),
    }
}

/// The variadic parameter that the argument at `index` goes to.
fn variadic_at<'n, 't>(parameters: &'n [Parameter<'t>], index: usize) -> Option<&'n Parameter<'t>> {
    parameters.iter().take(index + 1).find(|parameter| parameter.kind == ParameterKind::Variadic)
}

/// The parameter for the rest that takes every argument which `old`, at `index`, took.
fn taker<'n, 't>(old: &Parameter<'_>, index: usize, new: &'n [Parameter<'t>]) -> Option<&'n Parameter<'t>> {
    let by_position = variadic_at(new, index);
    let by_name = new.iter().find(|parameter| parameter.kind == ParameterKind::KeywordVariadic);
    match old.kind {
        _ if !old.is_single() => None,
        ParameterKind::KeywordOnly => by_name,
        ParameterKind::PositionalOnly => by_position,
        _ => by_position.and(by_name),
    }
}

/// Whether `single` is named as the first item of `rest`, as `field` is of `*fields`.
fn is_first_of(single: &Parameter<'_>, rest: &Parameter<'_>) -> bool {
    let name = single.label().trim_matches('_');
    name == "first" || rest.label().contains(name)
}

/// Whether the two are declared alike but for their names.
fn is_alike(old: &Parameter<'_>, new: &Parameter<'_>) -> bool {
    old.is_single()
        && (old.kind, old.optional, old.default, old.written_type())
            == (new.kind, new.optional, new.default, new.written_type())
}

/// The one signature of a function that a parameter takes. A rest parameter may stand for any others.
fn callback<'t>(written: Annotation<'t>, site: Site<'t>) -> Option<Callable<'t>> {
    let solver = site.solver();
    let [function] = solver.receivers(site.resolve(written))[..] else { return None };
    let [only] = <[_; 1]>::try_from(solver.callables(function, CallForm::Plain).overloads).ok()?;
    only.signature.parameters.iter().all(Parameter::is_single).then_some(only)
}

impl<'t> Evolution<'_, 't> {
    pub(super) fn parameters(&mut self, old: &[Parameter<'t>], new: &[Parameter<'t>]) {
        // `*args, **kwargs` takes every call, and shows nothing of what it hands them to.
        if new.iter().map(|parameter| parameter.kind).eq([ParameterKind::Variadic, ParameterKind::KeywordVariadic]) {
            return;
        }
        let options = |list: &[Parameter<'t>]| list.iter().filter(|parameter| parameter.optional).count();
        let takes_keywords = old.iter().any(|parameter| parameter.kind == ParameterKind::KeywordVariadic);
        let is_spelled_out = |rest: &Parameter<'t>| {
            let is_taken = rest.kind == ParameterKind::KeywordVariadic || new.iter().any(Parameter::is_positional);
            !rest.is_single() && is_taken && options(new) > options(old)
        };
        let style = if self.has_shifted(old, new) { ArgumentStyle::ByName } else { self.dialect().arguments };
        let mut is_paired = vec![false; new.len()];
        for (from, before) in old.iter().enumerate() {
            let first = self.shifts.0.len();
            let is_successor = |now: &&Parameter<'t>| is_alike(before, now) && old.iter().all(|it| it.name != now.name);
            match Self::partner(style, (from, before), new).filter(|&to| !is_paired[to]) {
                Some(to) => {
                    is_paired[to] = true;
                    self.passing(before, &new[to], from != to);
                    self.parameter(before, &new[to]);
                }
                None => match taker(before, from, new) {
                    Some(rest) => {
                        self.note(Shift::Harmless, format!("`{}` now goes to `{}`", label(before), label(rest)))
                    }
                    None if self.is_read_from_keywords(before) => self.note_collected(before, new.get(from)),
                    None if self.may_still_take(from, new) => {
                        self.note(Shift::Unproved, format!("`{}` is no longer declared", label(before)));
                    }
                    // What it took may be what is now spelled out.
                    None if takes_keywords && is_spelled_out(before) => {
                        self.note(Shift::Unproved, format!("`{}` is gone", label(before)));
                    }
                    None if let Some(now) = new.get(from).filter(is_successor).filter(|_| !is_paired[from]) => {
                        is_paired[from] = true;
                        self.note_renamed(before, now);
                    }
                    None => {
                        let breaks = if self.spills(before, from, new) { Breaks::TypedCalls } else { Breaks::SomeUses };
                        let subject = Subject { breaks, ..Subject::default() };
                        self.shifts.note_about(subject, Shift::ParameterGone, format!("`{}` is gone", label(before)));
                    }
                },
            }
            self.attribute_to(before, first);
        }
        // Callers gave the first of the rest all along, if they gave any.
        let rest = |list: &[Parameter<'t>]| list.iter().position(|it| it.kind == ParameterKind::Variadic);
        if let Some((from, to)) = rest(old).zip(rest(new))
            && to == from + 1
            && new[from].is_required()
            && is_first_of(&new[from], &old[from])
            && !std::mem::replace(&mut is_paired[from], true)
        {
            self.note(Shift::Unproved, format!("`{}` now needs at least one argument", label(&old[from])));
        }
        self.added(new.iter().zip(is_paired).filter(|(_, is_paired)| !is_paired).map(|(parameter, _)| parameter));
    }

    /// Where callers write no names, these still show that a parameter was put in or taken out before others.
    fn has_shifted(&self, old: &[Parameter<'t>], new: &[Parameter<'t>]) -> bool {
        let is_named = |own: &Parameter<'t>| own.name.is_some_and(|name| name != "_");
        let place_now = |own: &Parameter<'t>| new.iter().position(|it| is_named(own) && it.name == own.name);
        let has_insertion = new.len() > old.len() && old.iter().all(|own| place_now(own).is_some());
        // Its place is taken by one of another type, so no call fits both whatever became of the others.
        let is_displaced = |(from, own): (usize, &Parameter<'t>)| {
            let types = || own.annotation.zip(new[from].annotation);
            own.is_single()
                && place_now(own).is_some_and(|to| to > from)
                && types().is_some_and(|(old, new)| {
                    type_change([old, new], self.sites, Direction::In) == TypeChange::Breaking
                })
        };
        let is_kept =
            |own: &Parameter<'t>| own.is_single() && is_named(own) && old.iter().any(|it| it.name == own.name);
        let has_removal = self.usage == Usage::Called
            && new.len() < old.len()
            && new.iter().all(is_kept)
            && !self.new.symbol.semantics().takes_more(self.new);
        has_removal || self.dialect().is_fully_typed() && (has_insertion || old.iter().enumerate().any(is_displaced))
    }

    /// Whether the new body asks its `**kwargs` for this name.
    fn is_read_from_keywords(&self, old: &Parameter<'t>) -> bool {
        let keyword = old.name.filter(|_| matches!(old.kind, ParameterKind::Plain | ParameterKind::KeywordOnly));
        keyword.is_some_and(|name| matches!(self.sites[1].solver().undeclared_keyword(self.new, name), Fate::Taken))
    }

    /// The body may read it only to refuse it, and what is `in_its_place` may or may not mean the same.
    fn note_collected(&mut self, old: &Parameter<'t>, in_its_place: Option<&Parameter<'t>>) {
        match old.is_positional() && !in_its_place.is_some_and(Parameter::is_positional) {
            true => self.note(Shift::Shape, format!("`{}` is now keyword-only", label(old))),
            false => self.note(Shift::Unproved, format!("`{}` is now only read from the other keywords", label(old))),
        }
    }

    /// Whether the argument at `index` may go to `arguments`, or to a rest parameter that is a tuple.
    fn may_still_take(&self, index: usize, new: &[Parameter<'t>]) -> bool {
        let has_rest = variadic_at(new, index).is_some();
        self.usage == Usage::Called
            && (has_rest && self.dialect().is_structural() || self.new.symbol.semantics().takes_more(self.new))
    }

    /// Whether the argument that every call gave for `lost`, at `index`, now goes to a list that cannot take it.
    fn spills(&self, lost: &Parameter<'t>, index: usize, new: &[Parameter<'t>]) -> bool {
        let rest = variadic_at(new, index);
        let types = lost.annotation.zip(rest.and_then(|rest| rest.annotation)).filter(|_| lost.is_required());
        self.dialect().is_fully_typed()
            && types
                .is_some_and(|(old, new)| type_change([old, new], self.sites, Direction::In) == TypeChange::Breaking)
    }

    fn note_renamed(&mut self, old: &Parameter<'_>, new: &Parameter<'_>) {
        self.note(Shift::ParameterGone, format!("`{}` is gone, and `{}` is in its place", label(old), label(new)));
    }

    /// Makes `parameter` the subject of the notes from `first` on, unless one of its keys is.
    fn attribute_to(&mut self, parameter: &Parameter<'_>, first: usize) {
        let field = self.old.fields.iter().find(|field| Some(field.name()) == parameter.name);
        for note in self.shifts.0[first..].iter_mut().filter(|note| note.subject.parameter.is_none()) {
            note.subject.parameter = Some(parameter.label().to_owned());
            note.subject.members.extend(field.copied().map(OldMember::from));
        }
    }

    /// The new parameter that callers reach as they reached the old one.
    fn partner(style: ArgumentStyle, (index, old): (usize, &Parameter<'_>), new: &[Parameter<'_>]) -> Option<usize> {
        if matches!(old.kind, ParameterKind::Variadic | ParameterKind::KeywordVariadic) {
            new.iter().position(|parameter| parameter.has_role_of(old))
        } else if style == ArgumentStyle::ByName && old.kind != ParameterKind::PositionalOnly {
            new.iter().position(|parameter| parameter.has_role_of(old) && parameter.name == old.name)
        } else {
            new.get(index)
                .filter(|parameter| parameter.has_role_of(old) && parameter.kind != ParameterKind::KeywordOnly)
                .map(|_| index)
        }
    }

    fn added<'p>(&mut self, new: impl Iterator<Item = &'p Parameter<'t>>)
    where
        't: 'p,
    {
        let (required, optional): (Vec<_>, Vec<_>) = new.partition(|parameter| parameter.is_required());
        for (shift, kind, all) in
            [(Shift::RequiredParameter, "required", required), (Shift::OptionalParameter, "optional", optional)]
        {
            let (labels, verb) =
                (Vec::from_iter(all.iter().map(|own| label(own))), if all.len() == 1 { "is" } else { "are" });
            self.shifts.note_if(!all.is_empty(), shift, format!("{} {verb} new and {kind}", listed(&labels)));
        }
    }

    fn passing(&mut self, old: &Parameter<'_>, new: &Parameter<'_>, has_moved: bool) {
        let is_renamed =
            old.name.zip(new.name).is_some_and(|(old, new)| old.trim_matches('_') != new.trim_matches('_'));
        let what = match () {
            () if !old.is_single() => return,
            () if new.kind == ParameterKind::KeywordOnly && old.kind != ParameterKind::KeywordOnly => {
                "is now keyword-only".to_owned()
            }
            () if new.kind == ParameterKind::PositionalOnly && old.kind != ParameterKind::PositionalOnly => {
                "is now positional-only".to_owned()
            }
            () if has_moved && old.optional && old.label().starts_with('_') => return,
            () if has_moved && old.kind != ParameterKind::KeywordOnly => "has another position".to_owned(),
            // No caller writes the name.
            () if is_renamed => {
                return self.note(Shift::Harmless, format!("`{}` is now `{}`", old.label(), new.label()));
            }
            () => return,
        };
        self.note(Shift::Shape, format!("`{}` {what}", old.label()));
    }

    fn parameter(&mut self, old: &Parameter<'t>, new: &Parameter<'t>) {
        if self.is_options(old, self.sites[0]) || self.is_options(new, self.sites[1]) {
            self.members(old, new);
        } else {
            self.annotation(old, new, self.sites);
            for before in old.fields.iter().flatten().filter(|parameter| parameter.default.is_some()) {
                new.fields
                    .iter()
                    .flatten()
                    .filter(|parameter| parameter.name == before.name)
                    .for_each(|parameter| self.default(before, parameter));
            }
        }
        self.optionality(old, new);
    }

    /// Whether users write it as an object, whose keys are compared like parameters.
    fn is_options(&self, parameter: &Parameter<'_>, site: Site<'t>) -> bool {
        let is_inline = |written: &str| written.starts_with('{') && written.ends_with('}');
        let is_literal =
            |written: &str| is_inline(written) || semantics(site.language()).is_options_type(site, written);
        self.dialect().has_option_objects && parameter.written_type().map_or(parameter.fields.is_some(), is_literal)
    }

    fn members(&mut self, old: &Parameter<'t>, new: &Parameter<'t>) {
        let (before, after) = (Props::of(old, self.sites[0]), Props::of(new, self.sites[1]));
        if !before.is_complete || !after.is_complete {
            return self.annotation(old, new, self.sites);
        }
        let mut gained: Vec<_> =
            after.members.iter().map(|(member, _)| member).filter(|member| before.get(member.name).is_none()).collect();
        let lost = || before.members.iter().map(|(member, _)| member).filter(|member| after.get(member.name).is_none());
        for (member, site) in &before.members {
            let first = self.shifts.0.len();
            // Keys have no order, so only one that is like no other can be told to have a successor.
            let is_sole = || {
                lost().filter(|other| is_alike(member, other)).count() == 1
                    && gained.iter().filter(|other| is_alike(member, other)).count() == 1
            };
            match after.get(member.name) {
                Some((now, new_site)) => {
                    self.annotation(member, now, [*site, *new_site]);
                    self.optionality(member, now);
                }
                None if let Some(index) = gained.iter().position(|now| is_alike(member, now)).filter(|_| is_sole()) => {
                    self.note_renamed(member, gained.remove(index));
                }
                None => self.note(Shift::ParameterGone, format!("`{}` is gone", member.label())),
            }
            self.attribute_to(member, first);
        }
        self.added(gained.into_iter());
    }

    /// Compares the functions that users write for `name`, and tells whether both types are such.
    fn note_callback(&mut self, name: &str, types: [Annotation<'t>; 2], sites: [Site<'t>; 2]) -> bool {
        let takes_callbacks = self.usage == Usage::Called && self.dialect().is_structural();
        let Some(old) = takes_callbacks.then(|| callback(types[0], sites[0])).flatten() else { return false };
        let Some(new) = callback(types[1], sites[1]) else { return false };
        let inner = Evolution::with_usage(sites.map(|site| site.model), [&old, &new], Usage::Written);
        let ignores_result = new.signature.returns.is_some_and(|result| result.text == "void");
        for note in &inner.shifts.0 {
            let shift = match note.shift {
                Shift::ReturnType if ignores_result => Shift::Harmless,
                Shift::ReturnType | Shift::ParameterType | Shift::ParameterGone => Shift::ParameterType,
                Shift::Harmless | Shift::OptionalParameter => Shift::Harmless,
                _ => Shift::Unproved,
            };
            // If the type is written as before, only a proved break is reported.
            let counts = shift == Shift::ParameterType || types[0].text != types[1].text;
            self.shifts.note_if(counts, shift, format!("in the callback `{name}`, {}", note.words));
        }
        true
    }

    fn annotation(&mut self, old: &Parameter<'t>, new: &Parameter<'t>, sites: [Site<'t>; 2]) {
        let take_nothing = self.dialect().takes_nothing(old) && self.dialect().takes_nothing(new);
        let direction = match self.usage {
            Usage::Called if take_nothing => Direction::OptionalIn,
            Usage::Called => Direction::In,
            Usage::Written => Direction::Out,
            Usage::Both => Direction::Both,
        };
        if let (Some(before), Some(after)) = (old.annotation, new.annotation)
            && !(take_nothing && type_change([before, after], sites, Direction::OptionalIn) == TypeChange::Same)
            && !self.note_callback(old.label(), [before, after], sites)
        {
            let lead = old.name.map_or_else(|| "a parameter takes".to_owned(), |name| format!("`{name}` takes"));
            self.shifts.note_type(Shift::ParameterType, &lead, [before, after], sites, direction);
        }
    }

    fn optionality(&mut self, old: &Parameter<'t>, new: &Parameter<'t>) {
        match (old.is_required(), new.is_required()) {
            (false, true) => self.note(Shift::RequiredParameter, format!("`{}` is now required", new.label())),
            (true, false) if self.usage == Usage::Written && !self.may_have_been_nothing(old) => {
                self.note(Shift::ParameterType, format!("`{}` may now be missing", new.label()));
            }
            (true, false) => self.note(Shift::OptionalParameter, format!("`{}` is now optional", new.label())),
            _ => self.default(old, new),
        }
    }

    /// Whether a function that users wrote for it had to cope with its absence already.
    fn may_have_been_nothing(&self, old: &Parameter<'t>) -> bool {
        let (site, solver) = (self.sites[0], self.sites[0].solver());
        let is_loose = |one: Type<'t>| one.reason().is_some() || one.is_builtin(&["any", "unknown", "undefined"]);
        old.annotation.is_none_or(|written| solver.alternatives(site.resolve(written)).into_iter().any(is_loose))
    }

    /// Whether the new body has the variable that the old default named.
    fn has_in_body(&self, default: &str) -> bool {
        let body = self.new.symbol.text(self.new.symbol.definition.body.as_ref());
        Constant::parse(self.language(), default).is_none() && body.is_some_and(|body| mentions(body, default))
    }

    fn default(&mut self, old: &Parameter<'t>, new: &Parameter<'t>) {
        // A stub writes `...` for a default that it does not tell.
        let [before, after] = [old.default, new.default].map(|default| default.filter(|&written| written != "..."));
        let (Some(before), Some(after)) = (before, after) else { return };
        let (before, after) = match meant(before, self.sites[0]).zip(meant(after, self.sites[1])) {
            Some((Meant::Literal(old), Meant::Literal(new))) => (old, new),
            Some((Meant::Declared(old), Meant::Declared(new))) if is_same_declaration(old, new) => return,
            Some((Meant::Literal(value), Meant::Declared(variant))) if value_of_variant(variant) == Some(value) => {
                let what = format!("`{}` defaults to `{after}`, which holds the old `{value}`", old.label());
                return self.note(Shift::Unproved, what);
            }
            _ => (before, after),
        };
        let number =
            |text| Constant::parse(self.language(), text).filter(|literal| matches!(literal, Constant::Number(_)));
        let is_same_number = number(before).is_some() && number(before) == number(after);
        if !is_same_number && !fingerprint::is_same_code(self.language(), before, after) {
            // What the function does without the argument is then in its body.
            let has_sentinel = is_sentinel(before, self.sites[0]) || is_sentinel(after, self.sites[1]);
            let is_in_body = Some(after) == self.dialect().nothing && self.has_in_body(before);
            let shift = if has_sentinel || is_in_body { Shift::Unproved } else { Shift::DefaultValue };
            let [before, after] = [before, after].map(|written| one_line(self.language(), written));
            self.note(shift, format!("`{}` defaults to `{after}`, not `{before}`", old.label()));
        }
    }
}
