//! Baselines: the findings that a project already had, so that only new ones fail.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::files::Turn;
use crate::base::text::Document;
use crate::rules::finding::Identity;
use crate::rules::registry::Rule;

const VERSION: u32 = 1;

/// Which findings are old, and fail no run. A Critical one never is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Baseline {
    /// Those in this file.
    File(PathBuf),
    /// All that the run finds, as when it is to [write a baseline](crate::Report::write_baseline).
    Everything,
}

/// How many findings of each identity each skill had.
#[derive(Debug, Default)]
pub(crate) struct Known(BTreeMap<String, Counts>);

pub(crate) type Counts = BTreeMap<Identity, usize>;

#[derive(Serialize, Deserialize)]
struct Stored {
    baseline_version: u32,
    skills: BTreeMap<String, Vec<Record>>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    #[serde(flatten)]
    identity: Identity,
    count: usize,
}

impl Known {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let document = Document::read(path).map_err(|error| match error.kind() {
            ErrorKind::InputMissing => error.with_cure("check the path, or make a baseline with --write-baseline"),
            _ => error,
        })?;
        let stored: Stored = document.parse_json()?;
        if stored.baseline_version != VERSION {
            let problem = format!("is a baseline of version {}, not {VERSION}", stored.baseline_version);
            return Err(Error::invalid(problem, "use the skf-audit that wrote it").in_file(path));
        }
        let counts = |records: Vec<Record>| records.into_iter().map(|record| (record.identity, record.count)).collect();
        Ok(Self(stored.skills.into_iter().map(|(skill, records)| (skill, counts(records))).collect()))
    }

    pub(crate) fn of(&self, skill: &str) -> Counts {
        self.0.get(skill).cloned().unwrap_or_default()
    }

    /// What `path` holds so far. A file that is no baseline is an error, so that it is never overwritten.
    pub(crate) fn read_or_empty(path: &Path) -> Result<Self> {
        if path.metadata().is_ok_and(|metadata| metadata.len() > 0) { Self::read(path) } else { Ok(Self::default()) }
    }

    /// Drops the skill's records of the rules that `was_checked`. Those of another release's rules stay.
    pub(crate) fn forget(&mut self, skill: &str, was_checked: impl Fn(Rule) -> bool) {
        if let Some(counts) = self.0.get_mut(skill) {
            counts.retain(|identity, _| !identity.rule.parse().is_ok_and(&was_checked));
        }
        self.0.retain(|_, counts| !counts.is_empty());
    }

    /// Of two counts of one identity, the larger stays.
    pub(crate) fn add(&mut self, skill: &str, counts: Counts) {
        for (identity, count) in counts {
            let known = self.0.entry(skill.to_owned()).or_default().entry(identity).or_default();
            *known = count.max(*known);
        }
    }

    pub(crate) fn write(self, path: &Path, turn: Turn) -> Result<()> {
        let records = |counts: Counts| counts.into_iter().map(|(identity, count)| Record { identity, count }).collect();
        let skills = self.0.into_iter().map(|(skill, counts)| (skill, records(counts))).collect();
        let text = serde_json::to_string_pretty(&Stored { baseline_version: VERSION, skills });
        turn.replace(&(text.map_err(|cause| Error::writing(path, &cause.into()))? + "\n"))
    }
}
