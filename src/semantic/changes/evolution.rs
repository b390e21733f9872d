//! How a callable's declaration changed from one commit to another.

use rustc_hash::FxHashSet;

use super::defaults::{Meant, is_same_declaration, is_sentinel, meant, with_new_defaults};
use super::type_change::{Direction, TypeChange, type_change};
use super::versions::{Note, OldMember, Shift, Shifts, Subject, Usage};
use crate::base::text::{listed, mentions, words};
use crate::semantic::callable::Callable;
use crate::semantic::claims::constant::Constant;
use crate::semantic::claims::props::Props;
use crate::semantic::languages::dialect::{ArgumentStyle, Asynchrony, Dialect};
use crate::semantic::languages::semantics;
use crate::semantic::model::Model;
use crate::semantic::reason::Reason;
use crate::semantic::site::Site;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::Type;
use crate::syntax::ast::{CallForm, ParameterKind};
use crate::syntax::signature::{Annotation, Parameter};
use crate::syntax::tokens::one_line;
use crate::syntax::{Language, fingerprint};

/// One overload before and after, and what differs.
pub(crate) struct Evolution<'c, 't> {
    pub(crate) old: &'c Callable<'t>,
    pub(crate) new: &'c Callable<'t>,
    pub(crate) shifts: Shifts,
    /// Why it cannot be told whether the old calls still fit. The shifts that say they do not are left out.
    pub(crate) doubt: Option<&'c Reason>,
    sites: [Site<'t>; 2],
    usage: Usage,
}

/// The overloads less those that only declare an earlier one again. A stub that lags would hide a change of its source.
pub(crate) fn without_twins<'t>(model: &'t Model<'t>, overloads: Vec<Callable<'t>>) -> Vec<Callable<'t>> {
    let has_stubs = |all: &[Callable<'t>]| all.iter().any(|overload| overload.symbol.definition.is_stub);
    let (had_stubs, mut twins, mut kept) = (has_stubs(&overloads), FxHashSet::default(), Vec::new());
    for overload in overloads {
        if !twins.contains(&overload.symbol.id()) {
            twins.extend(overload.symbol.semantics().twins(model, overload.symbol).iter().map(Symbol::id));
            kept.push(overload);
        }
    }
    if had_stubs && !has_stubs(&kept) {
        kept.iter_mut().for_each(|overload| overload.is_hidden = false);
    }
    kept
}

/// Pairs each old overload with the new one that is most like it, and gives the pair that changed most.
pub(crate) fn evolution<'c, 't>(
    models: [&'t Model<'t>; 2],
    old: &'c [Callable<'t>],
    new: &'c [Callable<'t>],
) -> Option<Evolution<'c, 't>> {
    // Where overloads come or go as a whole, the implementation is what both commits have.
    let is_overloaded = |all: &[Callable<'t>]| all.iter().any(|overload| overload.symbol.definition.is_stub);
    let has_new_overloads = is_overloaded(new) && !is_overloaded(old);
    let has_lost_overloads = is_overloaded(old) && !is_overloaded(new) && old.iter().any(|overload| overload.is_hidden);
    let candidates = || new.iter().filter(|overload| !overload.is_hidden || has_new_overloads);
    let is_split =
        candidates().count() > old.iter().filter(|overload| overload.is_hidden == has_lost_overloads).count();
    let nearest = |old: &'c Callable<'t>| {
        let mut all: Vec<_> = candidates().map(|new| Evolution::of(models, old, new)).collect();
        all.sort_by_cached_key(|pair| (pair.distance(), pair.rewording()));
        let (nearest, others) = all.split_first_mut()?;
        // Where one signature is split, a call that one of its parts rejects may fit another. Optional parameters may
        // be split so too, whatever becomes of the other overloads.
        let is_optional = |note: &Note| {
            let is_of_count = matches!(note.shift, Shift::ParameterGone | Shift::RequiredParameter);
            let mut optional = old.signature.parameters.iter().filter(|parameter| parameter.optional);
            is_of_count && optional.any(|parameter| note.subject.parameter.as_deref() == Some(parameter.label()))
        };
        for note in
            nearest.shifts.0.iter_mut().filter(|note| is_split && note.shift.rejects_calls() || is_optional(note))
        {
            if !others.iter().all(|other| other.shifts.0.iter().any(|same| same.words == note.words)) {
                (note.shift, note.words) = (Shift::Unproved, format!("in one overload, {}", note.words));
            }
        }
        all.into_iter().next()
    };
    old.iter()
        .filter(|overload| overload.is_hidden == has_lost_overloads)
        .filter_map(nearest)
        .max_by_key(Evolution::distance)
}

/// Its name, behind the stars or dots of one that takes the rest.
fn label<'a>(parameter: &'a Parameter<'_>) -> &'a str {
    match parameter.kind {
        ParameterKind::Variadic | ParameterKind::KeywordVariadic => {
            parameter.text.split(':').next().unwrap_or_default().trim_end()
        }
        _ => parameter.label(),
    }
}

/// The parameter for the rest that takes every argument which `old`, at `index`, took.
fn taker<'n, 't>(old: &Parameter<'_>, index: usize, new: &'n [Parameter<'t>]) -> Option<&'n Parameter<'t>> {
    let of_role = |role: ParameterKind| new.iter().position(|parameter| parameter.kind == role);
    let (by_position, by_name) =
        (of_role(ParameterKind::Variadic).filter(|&rest| rest <= index), of_role(ParameterKind::KeywordVariadic));
    let found = match (old.kind == ParameterKind::KeywordOnly, old.kind == ParameterKind::PositionalOnly) {
        _ if !old.is_single() => None,
        (true, _) => by_name,
        (_, true) => by_position,
        _ => by_position.and(by_name),
    };
    found.map(|rest| &new[rest])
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

impl<'c, 't> Evolution<'c, 't> {
    fn of(models: [&'t Model<'t>; 2], old: &'c Callable<'t>, new: &'c Callable<'t>) -> Self {
        Self::with_usage(models, [old, new], old.symbol.semantics().usage(models[0], old.symbol))
    }

    fn with_usage(models: [&'t Model<'t>; 2], [old, new]: [&'c Callable<'t>; 2], usage: Usage) -> Self {
        let sites = with_new_defaults([old.site(models[0]), new.site(models[1])]);
        let mut this = Self { old, new, shifts: Shifts::default(), doubt: None, sites, usage };
        let gains_receiver = old.receiver.is_none() && new.receiver.is_some() && this.dialect().is_fully_typed();
        // A result that is declared for the first time says nothing new of what is returned.
        let is_newly_declared = old.signature.is_async == new.signature.is_async
            && old.signature.returns.is_some() != new.signature.returns.is_some()
            && !this.dialect().is_fully_typed();
        let [old, new] = &[old, new].map(|overload| overload.symbol.semantics().as_called(overload));
        // The first argument may have become the receiver.
        let skipped = usize::from(gains_receiver && old.parameters.len() > new.parameters.len());
        this.parameters(&old.parameters[skipped..], &new.parameters);
        this.returns(old.returns, new.returns);
        // `async` and a declared promise are two ways to say the same.
        let is_declared =
            this.dialect().asynchrony == Asynchrony::ResultType && old.returns.is_some() && new.returns.is_some();
        if old.is_async != new.is_async && !is_declared && !is_newly_declared {
            this.note(Shift::Shape, if new.is_async { "it is now async" } else { "it is no longer async" });
        }
        let is_exact = this.dialect().is_fully_typed();
        for Note { shift, .. } in &mut this.shifts.0 {
            *shift = match (usage, *shift) {
                // A callback may ignore its last arguments, and an implementation may not.
                (Usage::Written, Shift::RequiredParameter) => Shift::OptionalParameter,
                (Usage::Both, Shift::OptionalParameter) if is_exact => Shift::Shape,
                (Usage::Both, Shift::RequiredParameter) if !is_exact => Shift::Unproved,
                (_, same) => same,
            };
        }
        // A missing constructor is a doubt only for signatures on pages. Between two commits it is a fact.
        let mut doubts = this.new.doubt.iter().chain(&this.old.doubt);
        if let Some(doubt) = doubts.find(|doubt| **doubt != Reason::NoConstructor) {
            this.doubt = this.shifts.0.iter().any(|note| note.shift.rejects_calls()).then_some(doubt);
            this.shifts.0.retain(|note| !note.shift.rejects_calls());
        }
        this
    }

    /// A doubt counts for more than a harmless shift, and for less than any other.
    fn distance(&self) -> (Option<Shift>, bool, usize) {
        let shifts = self.shifts.0.iter().map(|note| note.shift);
        (shifts.filter(|&shift| shift > Shift::OptionalParameter).max(), self.doubt.is_some(), self.shifts.0.len())
    }

    /// How many words only one of the two signatures has, which tells apart overloads that are equally far.
    fn rewording(&self) -> usize {
        let [old, new] = [self.old, self.new].map(|overload| {
            FxHashSet::from_iter(overload.signature.parameters.iter().flat_map(|parameter| words(parameter.text)))
        });
        old.symmetric_difference(&new).count()
    }

    fn language(&self) -> Language {
        self.sites[1].language()
    }

    fn dialect(&self) -> &'static Dialect {
        self.sites[1].dialect()
    }

    fn note(&mut self, shift: Shift, what: impl AsRef<str>) {
        self.shifts.note(shift, what);
    }

    fn returns(&mut self, old: Option<Annotation<'t>>, new: Option<Annotation<'t>>) {
        // Where every result must be declared, no declaration means no result.
        let unwritten = self.dialect().is_fully_typed().then(|| "()".into());
        if let (Some(old), Some(new)) = (old.or(unwritten), new.or(unwritten))
            && !(self.is_own_type(old.text) && self.is_own_type(new.text))
        {
            // Callers ignore a result that is added, except in Go, where functions are often passed by their exact type.
            let was_nothing =
                matches!(old.text, "()" | "None" | "void" | "Promise<void>") && !self.dialect().has_result_lists;
            let shift = if was_nothing && self.usage == Usage::Called { Shift::Harmless } else { Shift::ReturnType };
            let direction = match self.usage {
                Usage::Called => Direction::Out,
                Usage::Written => Direction::In,
                Usage::Both => Direction::Both,
            };
            self.shifts.note_type(shift, "it returns", [old, new], self.sites, direction);
        }
    }

    /// `Self`, `this`, or the name of the method's class.
    fn is_own_type(&self, written: &str) -> bool {
        ["Self", "this", &self.new.symbol.definition.owner].contains(&written.trim_matches(['"', '\'']))
    }

    fn parameters(&mut self, old: &[Parameter<'t>], new: &[Parameter<'t>]) {
        // `*args, **kwargs` takes every call, and shows nothing of what it hands them to.
        if new.iter().map(|parameter| parameter.kind).eq([ParameterKind::Variadic, ParameterKind::KeywordVariadic]) {
            return;
        }
        let options = |list: &[Parameter<'t>]| list.iter().filter(|parameter| parameter.optional).count();
        let is_kept =
            |own: &Parameter<'t>| own.name.is_some_and(|name| name != "_") && new.iter().any(|it| it.name == own.name);
        // Where callers write no names, these still show that a parameter was put in before the others.
        let has_insertion = self.dialect().is_fully_typed() && new.len() > old.len() && old.iter().all(is_kept);
        let style = if has_insertion { ArgumentStyle::ByName } else { self.dialect().arguments };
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
                    None if self.may_still_take(from, new) => {
                        self.note(Shift::Unproved, format!("`{}` is no longer declared", label(before)));
                    }
                    // Its keywords may be those that are now spelled out.
                    None if before.kind == ParameterKind::KeywordVariadic && options(new) > options(old) => {
                        self.note(Shift::Unproved, format!("`{}` is gone", label(before)));
                    }
                    None if let Some(now) = new.get(from).filter(is_successor).filter(|_| !is_paired[from]) => {
                        is_paired[from] = true;
                        self.note_renamed(before, now);
                    }
                    None => {
                        let subject =
                            Subject { breaks_typed_calls: self.spills(before, from, new), ..Subject::default() };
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

    /// Whether the argument at `index` may go to `arguments`, or to a rest parameter that is a tuple.
    fn may_still_take(&self, index: usize, new: &[Parameter<'t>]) -> bool {
        let has_rest = new.iter().take(index + 1).any(|parameter| parameter.kind == ParameterKind::Variadic);
        self.usage == Usage::Called
            && (has_rest && self.dialect().is_structural() || self.new.symbol.semantics().takes_more(self.new))
    }

    /// Whether the argument that every call gave for `lost`, at `index`, now goes to a list that cannot take it.
    fn spills(&self, lost: &Parameter<'t>, index: usize, new: &[Parameter<'t>]) -> bool {
        let rest = new.iter().take(index + 1).find(|parameter| parameter.kind == ParameterKind::Variadic);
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
