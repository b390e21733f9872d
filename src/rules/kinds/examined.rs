//! What the claims of one or more kinds come to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::case::Case;
use super::mending::Remedy;
use crate::base::text::{Document, Span, collapse};
use crate::rules::check::{CheckRef, ClaimKind, Verdict};
use crate::rules::finding::{Finding, Location};
use crate::rules::registry::Rule;
use crate::semantic::examples::{Evidence, Release};
use crate::semantic::programs::Hint;
use crate::skill::Page;
use crate::source::{Failure, PackageSpec};

#[derive(Default)]
pub(crate) struct Examined<'a> {
    pub(crate) checks: Vec<CheckRef<'a>>,
    pub(crate) findings: Vec<Finding>,
    /// Each export whose signature on a page, or whose call, was compared, and whether that gave a mismatch.
    pub(crate) compared: Vec<(String, bool)>,
    /// The findings on `await`, which only `test` reports.
    pub(crate) awaiting: Vec<Finding>,
    /// Of the uses that have some. Only `drift` asks for it.
    pub(crate) evidence: Vec<((&'a Document, Span), Evidence)>,
    /// Only `drift` asks for these too.
    pub(crate) refuted: Vec<Refuted<'a>>,
    pub(crate) reach: Reach,
    /// For each cause, the place of its finding.
    first_of: FxHashMap<(Rule, Cause), usize>,
}

/// A refuted use, and the calls that it has to do with.
pub(crate) struct Refuted<'a> {
    pub(crate) place: (&'a Document, Span),
    /// If its call has too many or too few arguments: where the callee is named.
    pub(crate) miscounted: Option<(&'a Document, Span)>,
    /// The export whose call gave the value that it is made on.
    pub(crate) giver: Option<String>,
}

/// The key by which repeated faults merge into one finding.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Cause {
    /// What is said of each.
    Message(String),
    /// The module that some names are imported from, and the one that has them all.
    WrongModule(String, String),
}

/// What the claims were checked against, and what was not looked at.
#[derive(Default)]
pub(crate) struct Reach {
    pub(crate) installed: BTreeSet<Arc<Release>>,
    /// The names of all packages against which a claim was decided, the skill's own source too.
    pub(crate) read: BTreeSet<String>,
    pub(crate) not_at_hand: BTreeSet<String>,
    /// The programs of command lines that no package at hand has.
    pub(crate) unread_programs: BTreeSet<String>,
    /// The packages that are installed with extras, and are not at hand.
    pub(crate) unread_extras: BTreeSet<String>,
    /// The fences that are not read, by their tags.
    pub(crate) unread: BTreeMap<String, usize>,
    /// The bundled files that do not parse.
    pub(crate) templates: BTreeSet<String>,
    /// The examples that reach a limit, and are read in part or not at all.
    pub(crate) past_limit: Vec<Location>,
    /// Where examples stop parsing. What follows may be missed.
    pub(crate) unparsed: Vec<Location>,
    /// The packages on which the registry gave no answer.
    pub(crate) unconfirmed: Vec<(PackageSpec, Failure)>,
}

/// A claim that one word makes.
pub(super) struct Word<'w, 'a> {
    pub(super) kind: ClaimKind,
    pub(super) page: &'a Page,
    pub(super) span: Span,
    /// What waivers and baselines know it by.
    pub(super) name: &'w str,
    /// What it was checked against; `None` for a script of the skill.
    pub(super) release: Option<&'w Arc<Release>>,
}

pub(super) enum Ruling {
    Holds,
    Unverifiable(String),
    /// With the rule, the message and any corrections. The release is added to the message, as in " in kiln 1.2".
    Fails(Rule, String, Hint),
}

impl Ruling {
    pub(super) fn unless(self, excuse: impl FnOnce() -> Option<String>) -> Self {
        if matches!(self, Self::Fails(..)) { excuse().map_or(self, Self::Unverifiable) } else { self }
    }
}

impl<'a> Examined<'a> {
    pub(super) fn of(checks: Vec<CheckRef<'a>>, findings: Vec<Finding>) -> Self {
        Self { checks, findings, ..Self::default() }
    }

    pub(super) fn merge(mut self, other: Self) -> Self {
        self.checks.extend(other.checks);
        let mut causes: FxHashMap<_, _> =
            other.first_of.into_iter().map(|((_, cause), index)| (index, cause)).collect();
        for (index, finding) in other.findings.into_iter().enumerate() {
            match causes.remove(&index) {
                Some(cause) => self.add_finding(finding, cause),
                None => self.findings.push(finding),
            }
        }
        self.compared.extend(other.compared);
        self.awaiting.extend(other.awaiting);
        self.evidence.extend(other.evidence);
        self.refuted.extend(other.refuted);
        let (reach, other) = (&mut self.reach, other.reach);
        reach.installed.extend(other.installed);
        reach.read.extend(other.read);
        reach.not_at_hand.extend(other.not_at_hand);
        reach.unread_programs.extend(other.unread_programs);
        reach.unread_extras.extend(other.unread_extras);
        other.unread.into_iter().for_each(|(tag, count)| *reach.unread.entry(tag).or_default() += count);
        reach.templates.extend(other.templates);
        reach.past_limit.extend(other.past_limit);
        reach.unparsed.extend(other.unparsed);
        reach.unconfirmed.extend(other.unconfirmed);
        self
    }

    pub(super) fn add_check(&mut self, check: CheckRef<'a>, release: Option<&Arc<Release>>) {
        if let Some(release) = release {
            self.reach.installed.extend(release.is_installed().then(|| Arc::clone(release)));
            if check.verdict != Verdict::Unverifiable && !self.reach.read.contains(&release.name) {
                self.reach.read.insert(release.name.clone());
            }
        }
        self.checks.push(check);
    }

    /// A fault with the same cause as an earlier one is a repeat of that finding.
    pub(super) fn add_finding(&mut self, finding: Finding, cause: Cause) {
        let is_moved = matches!(cause, Cause::WrongModule(..));
        let index = *self.first_of.entry((finding.rule, cause)).or_insert(self.findings.len());
        let Some(first) = self.findings.get_mut(index) else { return self.findings.push(finding) };
        if let Some(name) = finding.export.as_ref().filter(|_| is_moved && !first.has_candidates_of(&finding)) {
            first.message += &format!(", `{name}`");
            first.candidates.extend_from_slice(&finding.candidates);
        }
        first.absorb(finding);
    }

    pub(super) fn add_word(&mut self, case: &Case<'_, 'a>, word: Word<'_, 'a>, ruling: Ruling) {
        let Word { kind, page, span, name, release } = word;
        let (verdict, reason) = match ruling {
            Ruling::Holds => (Verdict::Verified, None),
            Ruling::Unverifiable(reason) => (Verdict::Unverifiable, Some(reason)),
            Ruling::Fails(rule, explanation, hint) => {
                let message = release.map_or(explanation.clone(), |release| format!("{explanation} in {release}"));
                let mut finding = Finding::new(rule, case.skill, &page.document, &span, &message).about(name);
                finding.fault = Some(collapse(page.text().slice(&span)));
                let source = case.context.trees().next().filter(|_| release.is_some_and(|it| !it.is_installed()));
                let finding = source.into_iter().fold(finding, |it, (source, _)| it.resting_on(source));
                let remedy = Remedy::of_word(page.text().slice(&span), &span, hint);
                self.add_finding(remedy.applied_to(finding, case, page, release), Cause::Message(message));
                (Verdict::Refuted, None)
            }
        };
        let subject = page.text().slice(&span).lines().next().unwrap_or_default();
        let place = (&page.document, span);
        self.add_check(CheckRef { kind, verdict, reason, subject, entry: None, place, source: None }, release);
    }
}
