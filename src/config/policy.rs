//! Which configuration governs a run, and how far it is trusted.
//!
//! The user's own file is the one named, or the one of the folder they run in. A file that ships inside a skill, or
//! merely lies in an audited project, may be a stranger's: it can help to find the source, as the skill itself can, and
//! can excuse nothing.

use std::path::{Path, PathBuf};

use jiff::civil::Date;

use super::baseline::{Baseline, Known, Standing, today};
use super::file::{Config, FILE_NAME, Thresholds};
use super::waiver::Waiver;
use crate::base::error::{Error, Result};
use crate::base::real_path::RealPath;
use crate::base::severity::Severity;
use crate::rules::finding::{Excuse, Finding, Occurrence};
use crate::rules::registry::Rule;
use crate::skill::project::{Project, is_inside, skill_around};

/// Which `skf-audit.toml` a run reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Configuration {
    /// That of the selection's folder, or of the project or repository around it, but none that lies in a skill.
    #[default]
    Nearest,
    /// This file.
    File(PathBuf),
    /// None, not even an audited project's.
    Ignored,
}

/// What the user has decided for one run.
#[derive(Debug, Default)]
pub(crate) struct Policy {
    pub(crate) config: Config,
    pub(crate) today: Date,
    /// No skill was named, so a waiver for one that is absent is of no use.
    pub(crate) is_whole_project: bool,
    pub(crate) reads_projects: bool,
    baseline: Option<Baseline>,
    /// What its file holds.
    known: Known,
}

impl Policy {
    pub(crate) fn load(folder: &Path, choice: &Configuration, baseline: Option<&Baseline>) -> Result<Self> {
        let file = match choice {
            Configuration::Nearest => nearest(folder),
            Configuration::File(file) => Some(real_place(&folder.join(file))?),
            Configuration::Ignored => None,
        };
        Ok(Self {
            config: file.as_deref().map(Config::read).transpose()?.unwrap_or_default(),
            today: today(),
            is_whole_project: false,
            reads_projects: *choice == Configuration::Nearest,
            baseline: baseline.cloned(),
            known: match baseline {
                None => Known::default(),
                Some(Baseline::File(file)) => Known::read(&folder.join(file))?,
                Some(Baseline::Rewritten(file, _)) => Known::read_or_empty(&folder.join(file))?,
            },
        })
    }

    /// The file in an audited skill or project, unless it is the user's own. A link that leads out is not followed.
    pub(crate) fn found_in(&self, folder: &Path) -> Result<Option<Config>> {
        let file = folder.join(FILE_NAME);
        let is_foreign = self.reads_projects && file != self.config.path && is_inside(&file, folder);
        is_foreign.then(|| Config::read(&file)).transpose()
    }

    pub(crate) fn thresholds(&self) -> Thresholds {
        self.config.thresholds
    }

    /// Marks the findings that fail no run. `package` is the skill's folder, from the project's top.
    pub(crate) fn excuse(&self, skill: &str, baseline_key: &str, package: &str, findings: &mut [Finding]) {
        let in_force = |waiver: &&Waiver| waiver.holds_on(self.today) && waiver.is_for(skill);
        let waivers: Vec<_> = self.config.waivers.iter().filter(in_force).collect();
        let mut records = self.known.of(baseline_key);
        for finding in findings {
            let waiver_of = |place: Occurrence| waivers.iter().find(|waiver| waiver.describes(finding, &place));
            let of_places: Option<Vec<_>> = finding.occurrences().map(waiver_of).collect();
            if let Some(waiver) = of_places.into_iter().flatten().min_by_key(|waiver| waiver.expires) {
                finding.excuse = Some(Excuse::Waived { reason: waiver.reason.clone(), expires: waiver.expires() });
                continue;
            }
            let standing = match &self.baseline {
                Some(Baseline::Rewritten(..)) if finding.severity < Severity::Critical => Standing::Old(None),
                Some(Baseline::Rewritten(_, deferral @ Some(_))) => Standing::Old(deferral.clone()),
                _ => records.claim(finding, package, self.today),
            };
            (finding.excuse, finding.not_excused) = match standing {
                Standing::Old(deferral) => (Some(Excuse::Baselined { deferral }), None),
                Standing::Expired(last_day) => (None, Some(format!("its last day there was {last_day}"))),
                Standing::Grown(held) => {
                    (None, Some(format!("it holds only {held} of the {} places", finding.later.len() + 1)))
                }
                Standing::New => (None, None),
            };
        }
    }

    pub(crate) fn ignores(&self, rule: Rule, severity: Severity) -> bool {
        severity < Severity::Critical && self.config.ignore.contains(&rule)
    }
}

/// `file` with its folder made canonical, since the paths in it start there.
fn real_place(file: &Path) -> Result<PathBuf> {
    let folder = file.parent().unwrap_or(file).real_path().map_err(|cause| Error::reading(file, &cause))?;
    Ok(folder.join(file.file_name().unwrap_or_default()))
}

/// A file in just any folder above, such as a shared temporary one, is nobody's own, and one in a skill is its author's.
fn nearest(folder: &Path) -> Option<PathBuf> {
    let folder = folder.real_path().ok()?;
    let is_repository = |ancestor: &Path| ancestor.join(".git").exists();
    let top = folder
        .ancestors()
        .find(|ancestor| is_repository(ancestor))
        .or_else(|| folder.ancestors().find(|ancestor| Project::is_at(ancestor)));
    let inside = folder.ancestors().take_while(|ancestor| ancestor.starts_with(top.unwrap_or(&folder)));
    let mut outside_skills =
        inside.filter(|ancestor| skill_around(ancestor).is_none()).map(|ancestor| ancestor.join(FILE_NAME));
    outside_skills.find(|file| file.symlink_metadata().is_ok())
}
