//! The uses in examples that fail with a later release or commit, and did not with the earlier one.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::change::{Change, ChangeCategory, ChangeType, Difference, Place, SkillLine};
use super::{Drift, Survey};
use crate::base::severity::Severity;
use crate::base::text::{mentions, words};
use crate::rules::check::{CheckRef, Verdict};
use crate::rules::context::Context;
use crate::rules::examine_uses;
use crate::rules::finding::{Finding, Location};
use crate::rules::kinds::Examined;
use crate::rules::registry::Rule;
use crate::skill::{Page, Skill};

/// Each as a change and as its finding, gravest first.
pub(crate) fn broken_uses(skill: &Skill, earlier: &Examined<'_>, later: Vec<Finding>) -> Vec<(Change, Finding)> {
    let places =
        |finding: &Finding| [&finding.location].into_iter().chain(&finding.repeats).cloned().collect::<Vec<_>>();
    let key = |finding: &Finding, place: Location| (finding.severity == Severity::Info, place);
    let mut known: BTreeSet<_> =
        earlier.findings.iter().flat_map(|old| places(old).into_iter().map(|place| key(old, place))).collect();
    // What could not be shown to work may never have.
    let unproved =
        earlier.checks.iter().filter(|check| check.verdict == Verdict::Unverifiable && check.source.is_none());
    known.extend(unproved.map(|check| (false, Location::of(skill, check.place.0, check.place.1.start))));
    let as_change = |mut finding: Finding| {
        let mut new_places = places(&finding);
        new_places.retain(|place| !known.contains(&key(&finding, place.clone())));
        let (kind, category) = match finding.rule {
            _ if new_places.is_empty() => return None,
            Rule::DeprecatedUse => (ChangeType::Deprecated, ChangeCategory::Export),
            Rule::SignatureMismatch => (ChangeType::Changed, ChangeCategory::Signature),
            _ => (ChangeType::Removed, ChangeCategory::Export),
        };
        let mut change =
            Change::of(finding.export.as_deref()?, vec![Difference::new(kind, category, &finding.message)])?;
        if matches!(finding.rule, Rule::CommandUnknown | Rule::FlagUnknown | Rule::ExtraMissing | Rule::VariableUnknown)
        {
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
        // They would suit the later release, and break the skill at its own.
        finding.edits.clear();
        Some((change, finding))
    };
    let mut broken: Vec<_> = later.into_iter().filter_map(as_change).collect();
    broken.sort_by_key(|(change, _)| (std::cmp::Reverse(change.severity), change.rule));
    broken
}

impl<'t> Drift<'t> {
    /// Evaluates the examples at both commits. Gives their uses at the pin, and those that only fail later.
    pub(super) fn compare_examples(survey: &Survey<'t>) -> (Vec<CheckRef<'t>>, Vec<(Change, Finding)>) {
        let pinned = survey.context;
        let before = examine_uses(pinned);
        if before.checks.is_empty() {
            return Default::default();
        }
        let later = Context::new(pinned.skill, survey.later, pinned.options);
        let after = examine_uses(&later);
        let broken = broken_uses(pinned.skill, &before, after.findings);
        (before.checks, broken)
    }

    /// A use that a grave change of an entry explains goes to that change. Any other is a change of its own.
    pub(super) fn note_broken(&mut self, skill: &'t Skill, broken: Vec<(Change, Finding)>) {
        let (mut by_line, mut by_name) = (FxHashMap::default(), FxHashMap::default());
        for (index, (change, _)) in self.changes.iter().enumerate().rev() {
            if change.severity >= Severity::High && (change.entry_index.is_some() || change.rule == Rule::WordRemoved) {
                by_line.extend(
                    change.mentions.iter().map(|line| ((line.location.file.clone(), line.location.line), index)),
                );
                by_name.insert(change.export.clone(), index);
            }
        }
        for (mut change, finding) in broken {
            let first = &change.mentions[0].location;
            let on_its_line = by_line.get(&(first.file.clone(), first.line)).filter(|&&index| {
                let known = &self.changes[index].0;
                words(&change.export).any(|word| {
                    mentions(&known.export, word) || known.details.iter().any(|detail| mentions(detail, word))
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

fn page_of<'t>(skill: &'t Skill, location: &Location) -> Option<&'t Page> {
    skill.pages_and_files().find(|page| page.document.path == skill.layout.project.join(&location.file))
}

fn line_at(skill: &Skill, location: Location) -> SkillLine {
    let text = page_of(skill, &location).map_or("", |page| page.text().line(location.line));
    SkillLine { text: text.chars().take(200).collect(), location }
}
