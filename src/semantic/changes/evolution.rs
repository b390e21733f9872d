//! How a callable's declaration changed from one commit to another.

use rustc_hash::FxHashSet;

use super::defaults::with_new_defaults;
use super::type_change::Direction;
use super::versions::{Note, Shift, Shifts, Usage};
use crate::base::text::words;
use crate::semantic::callable::Callable;
use crate::semantic::languages::dialect::{Asynchrony, Dialect};
use crate::semantic::model::Model;
use crate::semantic::reason::Reason;
use crate::semantic::site::Site;
use crate::semantic::symbol::Symbol;
use crate::syntax::Language;
use crate::syntax::signature::{Annotation, Parameter};

/// One overload before and after, and what differs.
pub(crate) struct Evolution<'c, 't> {
    pub(crate) old: &'c Callable<'t>,
    pub(crate) new: &'c Callable<'t>,
    pub(crate) shifts: Shifts,
    /// Why it cannot be told whether the old calls still fit. The shifts that say they do not are left out.
    pub(crate) doubt: Option<&'c Reason>,
    pub(super) sites: [Site<'t>; 2],
    pub(super) usage: Usage,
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
    // In TypeScript it cannot be called, so there the overloads are compared with the other commit's function.
    let is_called = |overload: &Callable<'t>| overload.is_hidden && !overload.symbol.dialect().is_structural();
    let has_new_overloads = is_overloaded(new) && !is_overloaded(old) && new.iter().any(is_called);
    let has_lost_overloads = is_overloaded(old) && !is_overloaded(new) && old.iter().any(is_called);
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
                note.words = match note.subject.parameter.as_ref().filter(|_| is_optional(note)) {
                    Some(parameter) => format!("only some overloads now take `{parameter}`"),
                    None => format!("in one overload, {}", note.words),
                };
                note.shift = Shift::Unproved;
            }
        }
        all.into_iter().next()
    };
    let pairs: Vec<_> = old.iter().filter(|it| it.is_hidden == has_lost_overloads).filter_map(nearest).collect();
    let least_of =
        |new: &Callable<'t>| pairs.iter().filter(|it| std::ptr::eq(it.new, new)).map(Evolution::rewording).min();
    let lost: Vec<_> = pairs.iter().map(|pair| least_of(pair.new) < Some(pair.rewording())).collect();
    let has_fewer = candidates().count() < pairs.len();
    let settled =
        pairs.into_iter().zip(lost).map(|(pair, is_lost)| if has_fewer && is_lost { pair.into_lost() } else { pair });
    let mut gravest = settled.max_by_key(Evolution::distance)?;
    if is_overloaded(old) || is_overloaded(new) {
        gravest.add_defaults(models, [old, new]);
    }
    Some(gravest)
}

impl<'c, 't> Evolution<'c, 't> {
    fn of(models: [&'t Model<'t>; 2], old: &'c Callable<'t>, new: &'c Callable<'t>) -> Self {
        Self::with_usage(models, [old, new], old.symbol.semantics().usage(models[0], old.symbol))
    }

    pub(super) fn with_usage(models: [&'t Model<'t>; 2], [old, new]: [&'c Callable<'t>; 2], usage: Usage) -> Self {
        let sites = with_new_defaults([old.site(models[0]), new.site(models[1])]);
        let mut this = Self { old, new, shifts: Shifts::default(), doubt: None, sites, usage };
        let gains_receiver = old.receiver.is_none() && new.receiver.is_some() && this.dialect().is_fully_typed();
        // A result that is declared for the first time says nothing new of what is returned.
        let is_newly_declared = old.signature.is_async == new.signature.is_async
            && old.signature.returns.is_some() != new.signature.returns.is_some()
            && !this.dialect().is_fully_typed();
        // A decorator such as `@gen.coroutine` may do what `async` does.
        let (side, plain, other) = if old.signature.is_async { (1, new, old) } else { (0, old, new) };
        let callee = |decorator: &'t str| decorator.split('(').next();
        let may_be_wrapped = !models[side].wrappers_of(plain.symbol).is_empty()
            && plain.symbol.decorators().any(|own| other.symbol.decorators().all(|kept| callee(kept) != callee(own)));
        let has_stub = old.symbol.definition.is_stub || new.symbol.definition.is_stub;
        let [old, new] = &[old, new].map(|overload| overload.symbol.semantics().as_called(overload));
        // The first argument may have become the receiver.
        let skipped = usize::from(gains_receiver && old.parameters.len() > new.parameters.len());
        this.parameters(&old.parameters[skipped..], &new.parameters);
        this.returns(old.returns, new.returns);
        // `async` and a declared promise are two ways to say the same.
        let is_declared = this.dialect().asynchrony == Asynchrony::ResultType
            && (has_stub || old.returns.is_some() && new.returns.is_some());
        if old.is_async != new.is_async && !is_declared && !is_newly_declared {
            this.note(
                if may_be_wrapped { Shift::Unproved } else { Shift::Shape },
                if new.is_async { "it is now async" } else { "it is no longer async" },
            );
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

    /// Overloads often leave their defaults to the function behind them.
    fn add_defaults(&mut self, models: [&'t Model<'t>; 2], all: [&'c [Callable<'t>]; 2]) {
        let [Some(old), Some(new)] = all.map(|all| all.iter().rfind(|it| !it.symbol.definition.is_stub)) else {
            return;
        };
        let is_stated = |note: &Note| {
            let mut stated = self.new.signature.parameters.iter().filter(|it| it.default.is_some_and(|it| it != "..."));
            self.new.symbol.definition.is_stub && stated.any(|it| Some(it.label()) == note.subject.parameter.as_deref())
        };
        let mut notes = Self::of(models, old, new).shifts.0;
        notes.retain(|note| !is_stated(note));
        notes.retain(|note| note.shift == Shift::DefaultValue && self.shifts.0.iter().all(|it| it.words != note.words));
        self.shifts.0.extend(notes);
    }

    /// A doubt counts for more than a harmless shift, and for less than any other.
    fn distance(&self) -> (Option<Shift>, bool, usize) {
        let shifts = self.shifts.0.iter().map(|note| note.shift);
        (shifts.filter(|&shift| shift > Shift::OptionalParameter).max(), self.doubt.is_some(), self.shifts.0.len())
    }

    /// For an old overload whose nearest is another's successor. What differs between those two would mislead.
    fn into_lost(mut self) -> Self {
        let rejections: Vec<_> = self.shifts.0.iter().map(|note| note.shift).filter(|it| it.rejects_calls()).collect();
        // Only a change of types has the examples that are ill-typed as its rows.
        if let Some(&shift) = rejections.iter().max_by_key(|&&shift| (shift == Shift::ParameterType, shift)) {
            let labels = Vec::from_iter(self.old.signature.parameters.iter().map(Parameter::label)).join(", ");
            self.shifts = Shifts::default();
            self.note(shift, format!("its overload `({labels})` is gone"));
        }
        self
    }

    /// How many words only one of the two signatures has, which tells apart overloads that are equally far.
    fn rewording(&self) -> usize {
        let [old, new] = [self.old, self.new].map(|overload| {
            FxHashSet::from_iter(overload.signature.parameters.iter().flat_map(|parameter| words(parameter.text)))
        });
        old.symmetric_difference(&new).count()
    }

    pub(super) fn language(&self) -> Language {
        self.sites[1].language()
    }

    pub(super) fn dialect(&self) -> &'static Dialect {
        self.sites[1].dialect()
    }

    pub(super) fn note(&mut self, shift: Shift, what: impl AsRef<str>) {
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
}
