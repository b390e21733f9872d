//! The examples that the change of an entry breaks, and what they show of how grave it is.

use rustc_hash::FxHashMap;

use super::change::{Change, ChangeCategory, Difference, SkillLine};
use super::mentions::code_words;
use super::{Claim, Drift};
use crate::base::memo::address;
use crate::base::severity::Severity;
use crate::rules::check::Verdict;
use crate::rules::context::Context;
use crate::rules::examine_calls;
use crate::rules::kinds::Examined;
use crate::rules::registry::Rule;
use crate::semantic::Symbol;
use crate::semantic::changes::Breaks;
use crate::semantic::examples::Evidence;
use crate::source::SourceFile;
use crate::syntax::Kind;

/// What a claim is known by at both commits.
pub(super) fn spot((document, span): &Claim<'_>) -> (usize, usize) {
    (address(*document), span.start)
}

/// A claim that holds at the pin, and what it comes to at the later commit.
struct Outcome<'t, 'l> {
    place: Claim<'t>,
    /// The worst; `None` if it no longer leads into the library.
    verdict: Option<Verdict>,
    /// The line that it was checked against.
    source: Option<(&'l SourceFile, u32)>,
    /// At each commit.
    evidence: [Evidence; 2],
}

impl Outcome<'_, '_> {
    fn is_newly_ill_typed(&self) -> bool {
        self.evidence[0] != Evidence::IllTyped && self.evidence[1] == Evidence::IllTyped
    }

    /// Whether it was looked for in vain on a type of this name.
    fn is_missed_on(&self, owner: &str) -> bool {
        self.verdict == Some(Verdict::Unverifiable)
            && self.source.is_some_and(|(file, line)| declares(file, line, owner))
    }
}

fn declares(file: &SourceFile, line: u32, name: &str) -> bool {
    file.outline().is_ok_and(|outline| outline.on_line(line).iter().any(|own| own.name == name))
}

/// By the line that they lead to at the pin.
struct Outcomes<'t, 'l>(FxHashMap<(&'t str, u32), Vec<Outcome<'t, 'l>>>);

impl<'t, 'l> Outcomes<'t, 'l> {
    fn of(before: &Examined<'t>, after: &Examined<'l>) -> Self {
        let evidence = [&before.evidence, &after.evidence]
            .map(|all| FxHashMap::from_iter(all.iter().map(|(place, evidence)| (spot(place), *evidence))));
        let (mut worst, mut all) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for check in &after.checks {
            let known = worst.entry(spot(&check.place)).or_insert(check);
            *known = if check.verdict > known.verdict { check } else { known };
        }
        for check in before.checks.iter().filter(|check| check.verdict == Verdict::Verified) {
            let Some((_, file, line)) = check.source else { continue };
            let later = worst.get(&spot(&check.place));
            all.entry((file.path.as_str(), line)).or_default().push(Outcome {
                place: check.place.clone(),
                verdict: later.map(|later| later.verdict),
                source: later.and_then(|later| later.source).map(|(_, file, line)| (file, line)),
                evidence: evidence
                    .each_ref()
                    .map(|all| all.get(&spot(&check.place)).copied().unwrap_or(Evidence::None)),
            });
        }
        Self(all)
    }

    fn of_any(&self, declarations: &[Symbol<'t>]) -> Vec<&Outcome<'t, 'l>> {
        let of_one = |declared: &Symbol<'t>| {
            let (file, line, name) = (declared.file, declared.definition.line, declared.name());
            let is_of_neighbour = move |Outcome { place: (document, span), .. }: &Outcome<'t, 'l>| {
                let word = document.text.slice(span);
                word != name && declares(file, line, word)
            };
            self.0.get(&(file.path.as_str(), line)).into_iter().flatten().filter(move |it| !is_of_neighbour(it))
        };
        declarations.iter().flat_map(of_one).collect()
    }
}

impl Change {
    /// Keeps its place, and takes its grade from `differences`.
    fn regrade(&mut self, differences: Vec<Difference>) {
        if let Some(graded) = Self::of(&self.export, differences) {
            *self = Self { entry_index: self.entry_index, old: self.old.take(), new: self.new.take(), ..graded };
        }
    }
}

/// The uses of one entry at the pin, each with what it comes to later.
struct EntryUses<'o, 't, 'l> {
    in_examples: Vec<&'o Outcome<'t, 'l>>,
    /// The calls that head a row or an item.
    in_listings: Vec<&'o Outcome<'t, 'l>>,
    /// The entry's type, if examples reach the entry only through a value, so that another type may now serve them.
    replaceable_owner: Option<&'t str>,
    /// The entry's name, if it is only a type. A value of it may be called without that name.
    type_name: Option<&'t str>,
}

impl<'t> EntryUses<'_, 't, '_> {
    fn broken_by(&self, change: &Change) -> Vec<Claim<'t>> {
        let is_gone = change.rule == Rule::ExportRemoved;
        let is_lost = |outcome: &Outcome<'t, '_>| match (outcome.verdict, self.replaceable_owner) {
            (Some(Verdict::Refuted), _) => true,
            (Some(Verdict::Verified), _) => false,
            (_, Some(owner)) => outcome.is_missed_on(owner),
            // What is gone cannot always be proved absent where it is used, as with a variant.
            (_, None) => {
                is_gone && self.type_name.is_none_or(|name| outcome.place.0.text.slice(&outcome.place.1) == name)
            }
        };
        let has_other_types = change.differences.iter().any(Difference::may_reject_types);
        let spills = change
            .differences
            .iter()
            .any(|it| it.subject.breaks == Breaks::TypedCalls && it.subject.members.is_empty());
        let is_ill_typed = |outcome: &Outcome<'t, '_>| {
            has_other_types && outcome.is_newly_ill_typed() || spills && outcome.evidence[0] == Evidence::TypedCall
        };
        let in_examples = self.in_examples.iter().filter(|it| is_gone && is_lost(it) || is_ill_typed(it));
        in_examples.chain(self.in_listings.iter().filter(|it| is_lost(it))).map(|it| it.place.clone()).collect()
    }

    /// What the loss of the entry comes to, where no use of it is known to break.
    fn as_replaced(&self) -> Difference {
        let detail = match self.in_examples.iter().all(|outcome| outcome.verdict == Some(Verdict::Verified)) {
            true => "another declaration now serves its uses",
            false => "it is gone, and another declaration may serve its uses",
        };
        Difference::changed(ChangeCategory::Implementation, detail)
    }
}

impl<'t> Drift<'t> {
    /// Gives each grave change of an entry the lines that it breaks, and grades a doubtful change by them.
    pub(super) fn note_lost<'l>(
        &mut self,
        pinned: &'t Context<'t>,
        later: &'l Context<'l>,
        (before, after): (&Examined<'t>, &Examined<'l>),
    ) {
        let uses = Outcomes::of(before, after);
        self.prove_by_examples(&uses);
        let is_grave = |change: &Change| change.severity >= Severity::High && change.entry_index.is_some();
        if !self.changes.iter().any(|(change, _)| is_grave(change)) {
            return;
        }
        let calls = Outcomes::of(&examine_calls(pinned), &examine_calls(later));
        let code = code_words(pinned.skill);
        for (change, _) in self.changes.iter_mut().filter(|(change, _)| is_grave(change)) {
            let Some(index) = change.entry_index else { continue };
            let subjects = &self.subjects[index];
            let (in_examples, in_listings) = (uses.of_any(subjects), calls.of_any(subjects));
            let may_be_replaced = |owner: &&str| {
                change.rule == Rule::ExportRemoved
                    && pinned.skill.entries()[index].is_implied()
                    && !in_examples.is_empty()
                    // Examples have their own name for a default export.
                    && *owner != "default"
                    && (!code.contains(owner) || self.fates[index].as_ref().is_ok_and(|fate| fate.has_lost_its_type))
            };
            let owner = subjects.first().map(|first| first.owner().unwrap_or(*first).name());
            let is_only_type =
                subjects.iter().all(|own| matches!(own.definition.kind, Kind::Interface | Kind::TypeAlias));
            let type_name = subjects.first().filter(|_| is_only_type).map(Symbol::name);
            let own =
                EntryUses { replaceable_owner: owner.filter(may_be_replaced), type_name, in_examples, in_listings };
            change.broken_examples = SkillLine::all(pinned.skill, own.broken_by(change));
            if own.replaceable_owner.is_some() && change.broken_examples.is_empty() {
                change.regrade(vec![own.as_replaced()]);
            }
        }
    }

    /// Makes a parameter's new type Critical where it was unproved, if an example's argument does not have it.
    fn prove_by_examples(&mut self, uses: &Outcomes<'t, '_>) {
        for (change, _) in self.changes.iter_mut().filter(|(change, _)| change.severity < Severity::High) {
            let is_in_doubt = change.differences.iter().any(Difference::may_reject_types);
            let is_proved =
                |index: &usize| uses.of_any(&self.subjects[*index]).iter().any(|it| it.is_newly_ill_typed());
            let Some(index) = change.entry_index.filter(|index| is_in_doubt && is_proved(index)) else { continue };
            let proof = Difference::changed(ChangeCategory::ParameterType, "it no longer takes an example's argument");
            change.regrade([proof].into_iter().chain(change.differences.clone()).collect());
            self.fates[index].iter_mut().for_each(|fate| (fate.change, fate.unproved) = (Some(change.clone()), None));
        }
    }
}
