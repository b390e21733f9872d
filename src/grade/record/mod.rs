//! A finished test, written where SKF's Update Skill and Export Skill look for one.

pub(crate) mod envelope;
mod markdown;
mod test_report;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::gate::{self, Gate};
use super::ledger::{self, Gap, Stage};
use super::run::{RunId, RunLock};
use super::score::input::{Mode, Tier};
use super::score::output::{Grade, Score};
use crate::base::confidence::Confidence;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::outcome::Outcome;
use crate::base::regex;

const RESULT_STEM: &str = "skf-test-skill-result";
const SHORTFALL: &str = "evidence-report-fallback.md";

/// A test that ran to its verdict, or as far as the hard gate.
#[derive(Clone, Debug)]
pub(crate) struct TestRun {
    pub(crate) skill: String,
    /// The records give paths relative to this folder.
    pub(crate) project: PathBuf,
    /// The folder of `SKILL.md`.
    pub(crate) package: PathBuf,
    /// `forge-data/{skill}/{version}`, created if need be.
    pub(crate) version_folder: PathBuf,
    pub(crate) mode: Mode,
    pub(crate) tier: Tier,
    pub(crate) threshold: f64,
    /// Such as `CLI override (85%)`.
    pub(crate) threshold_source: String,
    pub(crate) confidence: Confidence,
    pub(crate) tooling_status: String,
    pub(crate) drift: WorkspaceDrift,
    /// By a finding that may be missing from the gaps, since its source cannot vouch for it.
    pub(crate) is_blocked: bool,
    /// Something was verified against the source. Otherwise no score is a pass.
    pub(crate) is_verified: bool,
    /// Nothing was found for which SKF's Export Skill would refuse the package.
    pub(crate) is_exportable: bool,
    /// Disregarded if a gap blocks. Without one, a run that passes the gate is inconclusive.
    pub(crate) score: Option<Score>,
    pub(crate) coverage: Section,
    pub(crate) coherence: Section,
    pub(crate) external: Section,
}

/// What one stage found.
#[derive(Clone, Debug, Default)]
pub(crate) struct Section {
    pub(crate) gaps: Vec<Gap>,
    /// Plain text, a list item each. Only `code spans` keep their meaning.
    pub(crate) lines: Vec<String>,
}

/// What the guard made of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WorkspaceDrift {
    Ok,
    Overridden,
    NotChecked,
}

/// The files that a recorded test left.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct Recorded {
    /// The id in their names.
    pub run_id: String,
    /// The gap ledger.
    #[serde(serialize_with = "lossy")]
    pub ledger: PathBuf,
    /// The test report.
    #[serde(serialize_with = "lossy")]
    pub report: PathBuf,
    /// The result record.
    #[serde(serialize_with = "lossy")]
    pub result: PathBuf,
    /// The evidence report of a pass below the pass mark. Any other run has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shortfall: Option<String>,
    /// What may keep SKF from using them.
    pub warnings: Vec<String>,
}

fn lossy<S: Serializer>(file: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    file.to_string_lossy().serialize(serializer)
}

impl TestRun {
    pub(crate) fn is_blocked(&self) -> bool {
        self.is_blocked || self.stages().iter().flat_map(|(_, gaps)| *gaps).any(|gap| gate::blocks(gap.severity))
    }

    /// Sets aside all that blocks, so that the score decides.
    pub(crate) fn open_gate(&mut self) {
        self.is_blocked = false;
        for section in [&mut self.coverage, &mut self.coherence, &mut self.external] {
            section.gaps.retain(|gap| !gate::blocks(gap.severity));
        }
    }

    pub(crate) fn outcome(&self) -> Outcome {
        match self.score.as_ref().map(Score::verdict) {
            _ if self.is_blocked() => Outcome::Fail,
            Some(Grade::Pass) if !self.is_verified => Outcome::Inconclusive,
            Some(Grade::Pass) if self.drift == WorkspaceDrift::Overridden => Outcome::PassWithDrift,
            Some(Grade::Pass) => Outcome::Pass,
            Some(Grade::Fail) => Outcome::Fail,
            Some(Grade::Inconclusive) | None => Outcome::Inconclusive,
        }
    }

    /// Writes the ledger, the report and the result record under SKF's run lock.
    ///
    /// Each file appears whole, and after those it refers to, so a run that is cut short misleads no reader.
    pub(crate) fn record(&self, now: Timestamp) -> Result<Recorded> {
        if !regex!(r"^[\pL\pN][\pL\pN_.@+-]{0,127}$").is_match(&self.skill) {
            let problem = format!("the skill's name, {:?}, cannot be part of a file name", self.skill);
            return Err(Error::invalid(problem, "name it with letters, digits and hyphens").in_file(&self.package));
        }
        let folder = &self.version_folder;
        let newest = self.newest_report().unwrap_or_default();
        let run = RunId::after(&newest, now);
        let _lock = RunLock::acquire(folder, &self.skill, &run, now)?;
        files::remove_drafts(folder, |name| name.starts_with(RESULT_STEM));
        files::remove_free_locks(folder);

        let run_id = run.to_string();
        let outranked = (newest > run_id).then(|| {
            format!("report_outranked: SKF will go on reading the report of run {newest}, whose id sorts later")
        });
        let recorded = Recorded {
            run_id,
            ledger: run.ledger_in(folder),
            report: run.report_in(folder, &self.skill),
            result: unused_result_path(folder, now),
            shortfall: self.shortfall_file().map(|file| file.to_string_lossy().into_owned()),
            warnings: outranked.into_iter().collect(),
        };

        let gate = Gate { records: ledger::append(&recorded.ledger, &self.stages())?.records };
        if let Some(file) = self.shortfall_file() {
            files::replace(&file, &test_report::shortfall(self, &recorded.run_id, &gate, now))?;
        }
        let report = test_report::render(self, &recorded.run_id, &gate, now);
        files::replace(&recorded.report, &report).inspect_err(|_| run.clear_away(folder, &self.skill))?;
        let result = self.result_record(&recorded, &gate, now);
        files::replace(&recorded.result, &result)?;
        files::replace(&folder.join(format!("{RESULT_STEM}-latest.json")), &result)?;
        Ok(recorded)
    }

    fn stages(&self) -> [(Stage, &[Gap]); 3] {
        [
            (Stage::Coverage, &self.coverage.gaps),
            (Stage::Coherence, &self.coherence.gaps),
            (Stage::External, &self.external.gaps),
        ]
    }

    /// `None` unless the run passes at the floor of 80, short of its pass mark.
    fn shortfall_file(&self) -> Option<PathBuf> {
        let fell_back = self.outcome().passes() && self.standing_score()?.fell_back_from().is_some();
        fell_back.then(|| self.version_folder.join(SHORTFALL))
    }

    fn standing_score(&self) -> Option<&Score> {
        self.score.as_ref().filter(|_| !self.is_blocked())
    }

    /// The run id of the report that SKF would read now.
    fn newest_report(&self) -> Option<String> {
        let prefix = format!("test-report-{}-", self.skill);
        let run_of = |entry: fs::DirEntry| {
            Some(entry.file_name().to_str()?.strip_prefix(&prefix)?.strip_suffix(".md")?.to_owned())
        };
        let runs = fs::read_dir(&self.version_folder).ok()?.flatten().filter_map(run_of);
        runs.filter(|run| run.starts_with(|c: char| c.is_ascii_digit())).max()
    }

    fn relative(&self, path: &Path) -> String {
        let path = path.strip_prefix(&self.project).unwrap_or(path).to_string_lossy();
        if path.is_empty() { ".".into() } else { path.replace(std::path::MAIN_SEPARATOR, "/") }
    }
}

fn unused_result_path(folder: &Path, now: Timestamp) -> PathBuf {
    let stem = format!("{RESULT_STEM}-{}", now.strftime("%Y%m%d-%H%M%S"));
    let (mut path, mut copy) = (folder.join(format!("{stem}.json")), 1);
    while path.symlink_metadata().is_ok() {
        copy += 1;
        path = folder.join(format!("{stem}-{copy}.json"));
    }
    path
}
