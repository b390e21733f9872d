//! The uses in examples that fail with a later release or commit, and did not with the earlier one.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::change::{Change, ChangeCategory, ChangeType, Difference, Place, SkillLine};
use super::rows::spot;
use super::{Claim, Drift, Survey};
use crate::base::memo::address;
use crate::base::severity::Severity;
use crate::base::text::{Span, counted, mentions, words};
use crate::rules::check::{CheckRef, Verdict};
use crate::rules::examine_paired_uses;
use crate::rules::finding::{Finding, Location};
use crate::rules::kinds::Examined;
use crate::rules::registry::Rule;
use crate::semantic::examples::Evidence;
use crate::skill::{Page, Skill};

/// Each as a change and as its finding, gravest first.
pub(crate) fn broken_uses(skill: &Skill, earlier: &Examined<'_>, later: &Examined<'_>) -> Vec<(Change, Finding)> {
    let places =
        |finding: &Finding| [&finding.location].into_iter().chain(&finding.repeats).cloned().collect::<Vec<_>>();
    let is_deprecation = |finding: &Finding| finding.severity == Severity::Info;
    let mut known: BTreeSet<_> = earlier
        .findings
        .iter()
        .flat_map(|old| places(old).into_iter().map(|place| (is_deprecation(old), place)))
        .collect();
    known.extend(never_held(earlier, later).map(|(document, span)| (false, Location::of(skill, document, span.start))));
    let givers = with_another_result(skill, earlier, later);
    let as_change = |mut finding: Finding| {
        let mut new_places = places(&finding);
        new_places.retain(|place| !known.contains(&(is_deprecation(&finding), place.clone())));
        let is_a_word = matches!(
            finding.rule,
            Rule::CommandUnknown | Rule::FlagUnknown | Rule::ExtraMissing | Rule::VariableUnknown
        );
        let giver = givers.get(new_places.first()?).filter(|_| finding.rule == Rule::MemberMissing);
        let (kind, category) = match finding.rule {
            _ if giver.is_some() => (ChangeType::Changed, ChangeCategory::ReturnType),
            Rule::DeprecatedUse => (ChangeType::Deprecated, ChangeCategory::Export),
            Rule::SignatureMismatch | Rule::MissingAwait => (ChangeType::Changed, ChangeCategory::Signature),
            Rule::ImportMissing | Rule::MemberMissing | Rule::ValueInvalid => {
                (ChangeType::Removed, ChangeCategory::Export)
            }
            _ if is_a_word => (ChangeType::Removed, ChangeCategory::Export),
            _ => (ChangeType::Changed, ChangeCategory::Implementation),
        };
        if let Some(giver) = giver {
            finding.message = format!("`{giver}` has another result, and {}", finding.message);
            finding.export = Some(giver.clone());
        }
        let mut change =
            Change::of(finding.export.as_deref()?, vec![Difference::new(kind, category, &finding.message)])?;
        if is_a_word {
            (change.rule, change.severity) = (Rule::WordRemoved, Rule::WordRemoved.severity());
        }
        let signature = finding.signatures.take().map(|signatures| signatures.declared);
        change.new = finding.source.as_ref().map(|source| Place {
            file: source.file.clone(),
            line: Some(source.line),
            signature,
        });
        change.mentions = new_places.into_iter().map(|location| line_at(skill, location)).collect();
        if kind != ChangeType::Deprecated {
            change.broken_examples.clone_from(&change.mentions);
        }
        (finding.rule, finding.severity) = (change.rule, change.severity);
        // These edits fit the later release, and would break the skill at its own.
        finding.edits.clear();
        Some((change, finding))
    };
    let mut broken: Vec<_> = later.findings.iter().cloned().filter_map(as_change).collect();
    broken.sort_by_key(|(change, _)| (std::cmp::Reverse(change.severity), change.rule));
    broken
}

/// The uses that have no finding at the pin, and may have been broken then all the same.
fn never_held<'a>(earlier: &'a Examined<'a>, later: &'a Examined<'a>) -> impl Iterator<Item = &'a Claim<'a>> {
    let with = |side: &'a Examined<'a>, wanted| {
        side.evidence.iter().filter(move |(_, evidence)| *evidence == wanted).map(|(at, _)| at)
    };
    let still_built: FxHashSet<_> = with(later, Evidence::Built).map(spot).collect();
    let built = with(earlier, Evidence::Built).map(spot).filter(|at| still_built.contains(at));
    let spelled: FxHashSet<_> = with(earlier, Evidence::Spelled).map(spot).chain(built).collect();
    let has_no_support = move |check: &&CheckRef<'_>| check.source.is_none() && !spelled.contains(&spot(&check.place));
    let unproved = earlier.checks.iter().filter(|check| check.verdict == Verdict::Unverifiable).filter(has_no_support);
    let faulty = with(earlier, Evidence::IllTyped).chain(with(earlier, Evidence::AfterFault));
    let was_decided: FxHashSet<_> = with(earlier, Evidence::Implicit).map(spot).collect();
    let newly_decided = with(later, Evidence::Implicit).filter(move |at| !was_decided.contains(&spot(at)));
    // The first argument too many may be another one now.
    let miscounted: FxHashSet<_> = earlier.refuted.iter().filter_map(|it| it.miscounted.as_ref()).map(spot).collect();
    let still_miscounted =
        later.refuted.iter().filter(move |it| it.miscounted.as_ref().is_some_and(|at| miscounted.contains(&spot(at))));
    unproved.map(|check| &check.place).chain(faulty).chain(newly_decided).chain(still_miscounted.map(|it| &it.place))
}

/// The uses that fail later, and that nothing decided at the pin. Each may be a break, or may never have worked.
pub(crate) fn undecided_breaks<'t>(earlier: &Examined<'t>, later: &Examined<'_>) -> Vec<CheckRef<'t>> {
    let refuted = later.checks.iter().filter(|check| check.verdict == Verdict::Refuted);
    let mut failing: FxHashSet<_> = refuted.map(|check| spot(&check.place)).collect();
    let unheld: FxHashSet<_> = never_held(earlier, later).map(spot).collect();
    failing.retain(|at| unheld.contains(at));
    let reason = "it fails at the later version, and cannot be verified at the earlier one";
    let undecided =
        earlier.checks.iter().filter(|it| it.verdict == Verdict::Unverifiable && failing.remove(&spot(&it.place)));
    undecided.map(|check| CheckRef { reason: Some(reason.into()), ..check.clone() }).collect()
}

/// The refuted members that were no use of the library at the pin, as those of a `Result`, each with the export whose
/// result they are asked of. That has changed, and no member is gone.
fn with_another_result(skill: &Skill, earlier: &Examined<'_>, later: &Examined<'_>) -> BTreeMap<Location, String> {
    let located = |(document, span): &Claim<'_>| Location::of(skill, document, span.start);
    let mut givers: BTreeMap<_, _> =
        later.refuted.iter().filter_map(|it| Some((located(&it.place), it.giver.clone()?))).collect();
    if !givers.is_empty() {
        earlier.checks.iter().for_each(|check| _ = givers.remove(&located(&check.place)));
    }
    givers
}

/// What the examples come to at both commits.
#[derive(Default)]
pub(super) struct Examples<'t> {
    /// At the pin.
    pub(super) uses: Vec<CheckRef<'t>>,
    /// Those that only fail later.
    pub(super) broken: Vec<(Change, Finding)>,
}

impl<'t> Drift<'t> {
    /// Evaluates the examples at both commits, and sets them against the changes of the entries.
    pub(super) fn compare_examples(&mut self, survey: &Survey<'t>) -> Examples<'t> {
        let pinned = survey.context;
        let later = pinned.at(survey.later);
        let before = examine_paired_uses(pinned);
        let after = if before.checks.is_empty() { Examined::default() } else { examine_paired_uses(&later) };
        self.note_lost(pinned, &later, (&before, &after));
        let unverifiable = before.checks.iter().filter(|check| check.verdict == Verdict::Unverifiable).count();
        let why = "unverifiable at the pin, so a break there may be missed; `verify -v` says why";
        self.left_out.extend((unverifiable > 0).then(|| (counted(unverifiable, "use"), why.into())));
        self.unproved_uses = no_longer_proved(&before.checks, &after.checks);
        self.unproved_uses.extend(undecided_breaks(&before, &after));
        Examples { broken: broken_uses(pinned.skill, &before, &after), uses: before.checks }
    }

    /// A use that a grave change of an entry explains goes to that change. Any other is a change of its own.
    pub(super) fn note_broken(&mut self, skill: &'t Skill, broken: Vec<(Change, Finding)>) {
        let (mut by_line, mut by_name) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        for (index, (change, _)) in self.changes.iter().enumerate().rev() {
            if change.severity >= Severity::High && (change.entry_index.is_some() || change.rule == Rule::WordRemoved) {
                for SkillLine { location, .. } in &change.mentions {
                    by_line.entry((location.file.clone(), location.line)).or_default().push(index);
                }
                by_name.insert(change.export.clone(), index);
            }
        }
        for (mut change, finding) in broken {
            let first = &change.mentions[0].location;
            let on_its_line = by_line.get(&(first.file.clone(), first.line)).into_iter().flatten().rfind(|&&index| {
                let known = &self.changes[index].0;
                // Examples have their own name for a default export.
                known.export == "default"
                    || words(&change.export).any(|word| {
                        [&known.export].into_iter().chain(&known.reaches).any(|export| mentions(export, word))
                            || known.differences.iter().any(|difference| difference.is_about(word))
                    })
            });
            let page = page_of(skill, first);
            match by_name.get(&change.export).or(on_its_line).map(|&index| &mut self.changes[index].0) {
                Some(known) if change.kind == ChangeType::Deprecated || known.kind != ChangeType::Deprecated => {
                    known.broken_examples.append(&mut change.broken_examples);
                    known.broken_examples.sort_by(|one, other| one.location.cmp(&other.location));
                    known.broken_examples.dedup_by_key(|line| (line.location.file.clone(), line.location.line));
                }
                _ => {
                    let start = |page: &Page| page.text().line_span(finding.location.line).start;
                    self.changes.extend(page.map(|page| (change, (&page.document, start(page)..start(page)))));
                }
            }
        }
    }
}

/// The uses that cannot be verified at the later commit, on lines whose uses all held at the pin. They may be broken.
fn no_longer_proved<'t>(before: &[CheckRef<'t>], after: &[CheckRef<'_>]) -> Vec<CheckRef<'t>> {
    let line = |(document, span): &Claim<'_>| (address(*document), document.text.line_of(span.start));
    let mut held = FxHashMap::default();
    for check in before {
        let known = held.entry(line(&check.place)).or_insert(Some(check.place.0));
        *known = known.filter(|_| check.verdict == Verdict::Verified);
    }
    let unverifiable = after.iter().filter(|check| check.verdict == Verdict::Unverifiable);
    let unverifiable =
        unverifiable.map(|check| (check.kind, line(&check.place), &check.place.1, check.reason.as_deref()));
    let still_read: FxHashSet<_> = after.iter().map(|check| spot(&check.place)).collect();
    let unread = before.iter().filter(|check| check.source.is_some() && !still_read.contains(&spot(&check.place)));
    let unread = unread
        .map(|check| (check.kind, line(&check.place), &check.place.1, Some("it no longer leads into the library")));
    let in_doubt = |(kind, line, span, reason): (_, _, &Span, Option<&str>)| {
        let document = held.remove(&line)??;
        let reason = reason.map(|reason| format!("it held at the pin, and now {reason}"));
        let (subject, place) = (document.text.slice(span), (document, span.clone()));
        Some(CheckRef { kind, verdict: Verdict::Unverifiable, reason, subject, entry: None, place, source: None })
    };
    unverifiable.chain(unread).filter_map(in_doubt).collect()
}

fn page_of<'t>(skill: &'t Skill, location: &Location) -> Option<&'t Page> {
    skill.pages_and_files().find(|page| page.document.path == skill.layout.project.join(&location.file))
}

fn line_at(skill: &Skill, location: Location) -> SkillLine {
    let text = page_of(skill, &location).map_or("", |page| page.text().line(location.line));
    SkillLine { text: text.chars().take(200).collect(), location }
}
