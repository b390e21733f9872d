//! SKF's gap ledger, `test-findings-{run id}.json`.

mod stored;
#[cfg(test)]
mod tests;

use std::path::Path;

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::base::category::Category;
use crate::base::error::{Error, Result};
use crate::base::files::Turn;
use crate::base::limits;
use crate::base::severity::Severity;
use crate::base::text::collapse;
use crate::base::text::visible;
use stored::Stored;

/// A finding as the ledger holds it. `title`, `source` and `remediation` must not be blank.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Gap {
    pub(crate) severity: Severity,
    pub(crate) category: Category,
    pub(crate) title: String,
    pub(crate) source: String,
    pub(crate) remediation: String,
    pub(crate) issue: Option<String>,
    pub(crate) export: Option<String>,
}

/// The check that found a gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    ProvenanceAudit,
    Coverage,
    Coherence,
    External,
}

/// A gap with its id, `GAP-001`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) id: String,
    number: u64,
    pub(crate) gap: Gap,
}

/// What an append did.
#[derive(Debug)]
pub(crate) struct Appended {
    pub(crate) appended: usize,
    pub(crate) duplicates: usize,
    /// The whole ledger afterwards, gravest first.
    pub(crate) records: Vec<Record>,
}

/// A new record, with its keys in SKF's order.
#[derive(Serialize)]
struct Added<'a> {
    id: &'a str,
    severity: Severity,
    category: Category,
    group: &'static str,
    title: &'a str,
    source: &'a str,
    remediation: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    issue: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    export: Option<&'a str>,
    stage: &'static str,
}

/// The records of the ledger at `path`, gravest first.
pub(crate) fn read(path: &Path) -> Result<Vec<Record>> {
    Ok(gravest_first(Stored::parse(&stored::read(path)?)?.records))
}

/// Adds the gaps that the ledger lacks, creating it if need be. On any error the file stays as it was.
pub(crate) fn append(path: &Path, stages: &[(Stage, &[Gap])]) -> Result<Appended> {
    let offered = (stages.iter().flat_map(|&(stage, gaps)| gaps.iter().map(move |gap| Ok((stage, gap.tidied()?)))))
        .collect::<Result<Vec<_>>>()
        .map_err(|error| error.in_file(path))?;
    if path.is_dir() || path.as_os_str().to_string_lossy().ends_with(std::path::is_separator) {
        return Err(Error::invalid("is a folder, not a ledger", "name a JSON file in it").in_file(path));
    }

    let turn = Turn::at(path)?;
    let exists = path.try_exists().map_err(|cause| Error::reading(path, &cause))?;
    let document = if exists { stored::read(path)? } else { stored::blank(path) };
    let mut ledger = Stored::parse(&document)?;

    let mut known: FxHashSet<_> = ledger.records.iter().map(|record| record.gap.identity()).collect();
    let first = ledger.records.iter().map(|record| record.number).max().unwrap_or(0) + 1;
    let fresh: Vec<_> = (offered.iter().filter(|(_, gap)| known.insert(gap.identity())).zip(first..))
        .map(|((stage, gap), number)| (*stage, Record { id: format!("GAP-{number:03}"), number, gap: gap.clone() }))
        .collect();

    for (stage, _) in stages {
        ledger.join(stage.name());
    }
    let text = ledger.text_with(fresh.iter().map(|(stage, record)| record.added_by(*stage)));
    if text.len() as u64 > limits::DOCUMENT_BYTES {
        let problem = format!("would grow past the limit of {} MiB", limits::DOCUMENT_BYTES >> 20);
        return Err(Error::invalid(problem, "mend some of the findings first, or name a new ledger").in_file(path));
    }
    turn.replace(&text)?;

    let appended = fresh.len();
    ledger.records.extend(fresh.into_iter().map(|(_, record)| record));
    Ok(Appended { appended, duplicates: offered.len() - appended, records: gravest_first(ledger.records) })
}

fn gravest_first(mut records: Vec<Record>) -> Vec<Record> {
    records.sort_by_key(|record| (std::cmp::Reverse(record.gap.severity), record.number));
    records
}

impl Gap {
    /// Two gaps with the same identity are one, whatever their wording of the issue and the cure.
    fn identity(&self) -> (Severity, Category, &str, &str, Option<&str>) {
        (self.severity, self.category, &self.title, &self.source, self.export.as_deref())
    }

    /// With whitespace as SKF stores it, and no character that could steer whoever prints it.
    fn tidied(&self) -> Result<Self> {
        let line = |text: &str| visible(&collapse(text));
        let lines = |text: &str| Vec::from_iter(text.trim().lines().map(visible)).join("\n");
        let filled = |text: String| Some(text).filter(|text| !text.is_empty());
        let required = |key: &str, text: String| {
            filled(text).ok_or_else(|| {
                let problem = format!("a {} gap has a blank {key}, which SKF would refuse", self.category.slug());
                Error::invalid(problem, "run without recording to see the finding, and report this as a bug")
            })
        };
        Ok(Self {
            title: required("title", line(&self.title))?,
            source: required("source", line(&self.source))?,
            remediation: required("remediation", lines(&self.remediation))?,
            issue: self.issue.as_deref().and_then(|issue| filled(lines(issue))),
            export: self.export.as_deref().and_then(|export| filled(line(export))),
            ..*self
        })
    }
}

impl Stage {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::ProvenanceAudit => "provenance-audit",
            Self::Coverage => "coverage-check",
            Self::Coherence => "coherence-check",
            Self::External => "external-validators",
        }
    }
}

impl Record {
    fn added_by(&self, stage: Stage) -> Added<'_> {
        let gap = &self.gap;
        Added {
            id: &self.id,
            severity: gap.severity,
            category: gap.category,
            group: gap.category.group().name(),
            title: &gap.title,
            source: &gap.source,
            remediation: &gap.remediation,
            issue: gap.issue.as_deref(),
            export: gap.export.as_deref(),
            stage: stage.name(),
        }
    }
}
