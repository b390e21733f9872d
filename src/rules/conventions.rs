//! Convention rules: a skill is held to a habit only as far as the project's other skills keep it.

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::finding::Finding;
use super::registry::Rule;
use crate::base::severity::Severity;
use crate::base::text::{Document, Span};
use crate::skill::markdown::{Block, Line};
use crate::skill::{Entry, Skill, subject};
use crate::source::path;

/// With fewer other skills than this, nothing is known of the project's habits.
const FEWEST: usize = 4;

const CONVENTIONS: [Rule; 3] = [Rule::CitationMissing, Rule::SignatureMissing, Rule::SourceRefMissing];

/// Whether one skill keeps each of the conventions.
#[derive(Clone, Copy)]
pub(crate) struct Habits([bool; CONVENTIONS.len()]);

/// How widely the project's other skills keep a convention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Adoption {
    /// There are under four of them, so the rule does not apply.
    Unknown,
    /// None keeps it, so the rule does not apply.
    Absent,
    /// Under half keep it, so the rule is one step milder, and Low at least.
    Emerging,
    /// Half or more keep it, so the rule has its full severity.
    Established,
}

/// A convention rule, as the project's other skills bear it out.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct Convention {
    /// The rule.
    pub rule: Rule,
    /// How widely it is kept.
    pub status: Adoption,
    /// The other skills that were read.
    pub sampled: usize,
    /// Those of them that keep it.
    pub adopted: usize,
}

impl Adoption {
    fn of(adopted: usize, sampled: usize) -> Self {
        match adopted {
            _ if sampled < FEWEST => Self::Unknown,
            0 => Self::Absent,
            _ if 2 * adopted >= sampled => Self::Established,
            _ => Self::Emerging,
        }
    }

    fn severity(self, full: Severity) -> Option<Severity> {
        match (self, full) {
            (Self::Unknown | Self::Absent, _) => None,
            (Self::Established, _) => Some(full),
            (Self::Emerging, Severity::Critical) => Some(Severity::High),
            (Self::Emerging, Severity::High) => Some(Severity::Medium),
            (Self::Emerging, _) => Some(Severity::Low),
        }
    }

    /// The name in reports.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Unknown => "unknown",
            Self::Absent => "absent",
            Self::Emerging => "emerging",
            Self::Established => "established",
        }
    }
}

impl Habits {
    /// A skill keeps a convention if it does so in at least half the places where it could.
    pub(crate) fn of(skill: &Skill) -> Self {
        Self(CONVENTIONS.map(|rule| {
            let occasions = occasions(rule, skill);
            !occasions.is_empty() && 2 * occasions.iter().filter(|occasion| occasion.is_kept).count() >= occasions.len()
        }))
    }
}

pub(crate) fn measure(others: &[Habits]) -> Vec<Convention> {
    let convention = |(index, rule): (usize, Rule)| {
        let adopted = others.iter().filter(|habits| habits.0[index]).count();
        Convention { rule, status: Adoption::of(adopted, others.len()), sampled: others.len(), adopted }
    };
    CONVENTIONS.into_iter().enumerate().map(convention).collect()
}

pub(crate) fn findings(skill: &Skill, conventions: &[Convention]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for &Convention { rule, status, sampled, adopted } in conventions {
        let Some(severity) = status.severity(rule.severity()) else { continue };
        findings.extend(occasions(rule, skill).into_iter().filter(|occasion| !occasion.is_kept).map(|occasion| {
            let message = format!("{}; {adopted} of {sampled} other skills keep that convention", occasion.lapse);
            let finding = Finding { severity, ..Finding::new(rule, skill, occasion.document, &occasion.span, message) };
            match occasion.entry {
                Some(entry) => finding.about_entry(entry),
                None => finding.titled_after("source_ref"),
            }
        }));
    }
    findings
}

/// A place where a skill could keep a convention.
struct Occasion<'a> {
    is_kept: bool,
    lapse: &'static str,
    entry: Option<&'a Entry>,
    document: &'a Document,
    span: Span,
}

fn occasions(rule: Rule, skill: &Skill) -> Vec<Occasion<'_>> {
    match rule {
        Rule::CitationMissing => documented_exports(skill),
        Rule::SignatureMissing => callable_entries(skill),
        _ => Vec::from_iter(source_ref(skill)),
    }
}

fn last_segment(name: &str) -> &str {
    name.rsplit(['.', ':']).next().unwrap_or(name)
}

/// The first heading or table row that each mapped export heads.
fn documented_exports(skill: &Skill) -> Vec<Occasion<'_>> {
    let mut unmet: FxHashMap<_, _> =
        skill.entries().iter().rev().map(|entry| (last_segment(&entry.name), entry)).collect();
    let cited_lines: FxHashSet<_> = skill.citations.iter().map(|citation| (citation.page, citation.line)).collect();
    let mut cited: FxHashSet<_> = skill
        .citations
        .iter()
        .flat_map(|citation| citation.subjects.iter())
        .map(|subject| last_segment(subject))
        .collect();
    let mut documented = Vec::new();
    for (index, page) in skill.pages.iter().enumerate() {
        let mut section = Vec::new();
        for Line { number, block, content, .. } in page.lines() {
            let names = match block {
                Block::Heading => subject::of_title(content),
                Block::Row => subject::of_row(content),
                _ => Vec::new(),
            };
            if block == Block::Heading {
                section.clone_from(&names);
            }
            // A citation anywhere under an export's heading is that export's.
            if cited_lines.contains(&(index, number)) {
                cited.extend(section.drain(..).map(last_segment));
            }
            documented
                .extend(names.into_iter().filter_map(|name| Some((page, name, unmet.remove(last_segment(name))?))));
        }
    }
    let cited_numbers: FxHashSet<_> = (skill.citations.iter())
        .flat_map(|citation| citation.lines.iter().map(|lines| (path::file_name(&citation.path), lines.first.value)))
        .collect();
    let is_place_cited = |entry: &Entry| {
        let place = entry.file.get().map(path::file_name).zip(entry.line_number());
        place.is_some_and(|place| cited_numbers.contains(&place))
    };
    (documented.into_iter())
        .map(|(page, name, entry)| Occasion {
            is_kept: cited.contains(last_segment(name)) || is_place_cited(entry),
            lapse: "it is documented with no inline citation",
            entry: Some(entry),
            document: &page.document,
            span: page.text().span_of(name),
        })
        .collect()
}

/// `params: []` may be the whole truth, so only an entry that says nothing at all lapses.
fn callable_entries(skill: &Skill) -> Vec<Occasion<'_>> {
    let Some(map) = &skill.map else { return Vec::new() };
    let is_callable = |entry: &&Entry| entry.fault.is_none() && entry.kind.is_function();
    let has_params =
        |entry: &Entry| entry.params_span.as_ref().is_some_and(|span| map.document.text.slice(span) != "null");
    (map.entries.iter().filter(is_callable))
        .map(|entry| Occasion {
            is_kept: has_params(entry) || entry.return_type.get().is_some(),
            lapse: "its entry records neither `params` nor `return_type`",
            entry: Some(entry),
            document: &map.document,
            span: entry.name_span.clone(),
        })
        .collect()
}

/// Stacks and docs-only skills have no one ref to record.
fn source_ref(skill: &Skill) -> Option<Occasion<'_>> {
    let metadata = skill.metadata.as_ref().filter(|metadata| !skill.is_stack() && !metadata.has_scope("docs-only"))?;
    let origin = &metadata.origin;
    Some(Occasion {
        is_kept: skill.anchors().iter().any(|anchor| anchor.reference.is_some()),
        lapse: "the skill records no `source_ref`",
        entry: None,
        document: &metadata.document,
        span: origin.reference.span.clone().or_else(|| origin.commit.span.clone()).unwrap_or_default(),
    })
}

#[cfg(test)]
mod tests {
    use super::Adoption::*;
    use super::*;

    #[test]
    fn every_boundary_of_adoption() {
        let counts = [(0, 0), (3, 3), (0, 4), (1, 4), (2, 4), (2, 5), (3, 5), (19, 40), (20, 40)];
        let expected = [Unknown, Unknown, Absent, Emerging, Established, Emerging, Established, Emerging, Established];
        assert_eq!(counts.map(|(adopted, sampled)| Adoption::of(adopted, sampled)), expected);
    }

    #[test]
    fn an_emerging_convention_is_one_step_milder_and_low_at_least() {
        let milder = [Severity::High, Severity::Medium, Severity::Low, Severity::Low, Severity::Low];
        assert_eq!(Severity::ALL.map(|full| Emerging.severity(full)), milder.map(Some));
    }
}
