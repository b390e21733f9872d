//! The uses in examples that fail with a later release, and did not with the earlier one.

use std::collections::BTreeSet;

use super::change::{Change, ChangeCategory, ChangeType, Difference, Place, SkillLine};
use crate::base::severity::Severity;
use crate::rules::finding::{Finding, Location};
use crate::rules::registry::Rule;
use crate::skill::Skill;

/// Each as a change and as its finding, gravest first.
pub(crate) fn broken_uses(skill: &Skill, earlier: &[Finding], later: Vec<Finding>) -> Vec<(Change, Finding)> {
    let places =
        |finding: &Finding| [&finding.location].into_iter().chain(&finding.repeats).cloned().collect::<Vec<_>>();
    let key = |finding: &Finding, place: Location| (finding.severity == Severity::Info, place);
    let known: BTreeSet<_> =
        earlier.iter().flat_map(|old| places(old).into_iter().map(|place| key(old, place))).collect();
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
        let signature = finding.signatures.take().map(|signatures| signatures.declared);
        change.new = finding.source.as_ref().map(|source| Place {
            file: source.file.clone(),
            line: Some(source.line),
            signature,
        });
        change.mentions = new_places.into_iter().map(|location| line_at(skill, location)).collect();
        (finding.rule, finding.severity) = (change.rule, change.severity);
        Some((change, finding))
    };
    let mut broken: Vec<_> = later.into_iter().filter_map(as_change).collect();
    broken.sort_by_key(|(change, _)| (std::cmp::Reverse(change.severity), change.rule));
    broken
}

fn line_at(skill: &Skill, location: Location) -> SkillLine {
    let page = skill.pages.iter().find(|page| page.document.path == skill.layout.project.join(&location.file));
    let text = page.map_or("", |page| page.text().line(location.line));
    SkillLine { text: text.chars().take(200).collect(), location }
}
