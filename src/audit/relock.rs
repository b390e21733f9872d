//! `drift --repin` of a skill whose pin is the lock.

use std::path::Path;

use super::lock::Updates;
use super::mend::Fix;
use super::results::{FixReport, Report, SkillReport};
use super::upgrade::Later;
use crate::base::error::Result;
use crate::base::outcome::Outcome;
use crate::base::severity::Severity;
use crate::base::text::Document;
use crate::config::lock::LockEntry;
use crate::drift::Obstacle;
use crate::fix::Draft;
use crate::rules::finding::Location;
use crate::skill::{Page, Skill};
use crate::source::{Named, Pins, Role, path};

/// The moves of one run. Skills share a lock, so it is written once, after all have been compared.
#[derive(Default)]
pub(super) struct Relock {
    updates: Updates,
}

impl Relock {
    /// Plans the move of one skill from `old` to `later`, unless something is in the way.
    pub(super) fn plan(
        &mut self,
        skill: &Skill,
        (entry, old): (LockEntry, &Pins),
        later: Later,
        accept: bool,
        report: &mut SkillReport,
    ) -> Result<()> {
        let pins = later.pins?;
        let mut obstacles = ruled_out(skill, &later.written, &pins);
        let changes = report.findings.iter().filter(|finding| finding.severity > Severity::Info);
        let changes =
            changes.map(|finding| Obstacle { location: finding.location.clone(), reason: finding.message.clone() });
        let Some(drift) = &mut report.drift else { return Ok(()) };
        if accept { &mut drift.to_read } else { &mut obstacles }.extend(changes.chain(later.undecided));
        if !obstacles.is_empty() {
            (drift.obstacles, report.result) = (obstacles, Outcome::Fail);
        } else if !report.lacks_a_later_release && !drift.releases.is_empty() {
            let has_moved = pins.0.iter().any(|pin| !old.0.contains(pin));
            let files = has_moved.then(|| path::relative_to(&report.project, &entry.file));
            report.fix = Some(FixReport { files: files.into_iter().collect(), ..FixReport::default() });
            if has_moved {
                self.updates.add(entry, pins);
            }
            if accept {
                report.accept_findings();
            }
        }
        Ok(())
    }

    /// Writes each lock, or gives its patch, with paths that start at `folder`, to the first skill that it moves.
    pub(super) fn finish(self, fix: Fix, folder: &Path, mut report: Report) -> Report {
        for file in self.updates.0.keys() {
            let mut done = match fix {
                Fix::Write => self.updates.write(file).map(|()| None),
                Fix::Preview => self.patch(file, folder).map(Some),
            };
            let is_moved = |skill: &&mut SkillReport| {
                skill.fix.iter().flat_map(|fix| &fix.files).any(|moved| skill.project.join(moved) == *file)
            };
            for skill in report.skills.iter_mut().filter(is_moved) {
                match (&mut done, &mut skill.fix) {
                    (Ok(patch), Some(own)) => (own.written, own.patch) = (fix == Fix::Write, patch.take()),
                    (Err(error), _) => {
                        skill.fix = None;
                        skill.halt(error.clone());
                    }
                    (Ok(_), None) => {}
                }
            }
        }
        Report::new(report.skills, report.excluded)
    }

    fn patch(&self, file: &Path, folder: &Path) -> Result<String> {
        let (old, mut draft) = (Document::read(file)?, Draft::default());
        draft.edit(&old, [(&(0..old.text.as_str().len()), self.updates.applied_to(file)?.as_str())]);
        draft.patch(&[folder])
    }
}

/// A lock can hold only a release that the skill's own words allow.
fn ruled_out(skill: &Skill, written: &[Named], pins: &Pins) -> Vec<Obstacle> {
    let places = skill.requirements().places;
    let obstacle = |(named, (page, line)): (&Named, (&Page, u32))| {
        let spec = &named.spec;
        let pin = pins.0.iter().find(|pin| pin.role == Role::Named && pin.is_of(spec) && !spec.admits(&pin.version))?;
        let reason = format!("the skill names {spec}, which rules out {}; change that first", pin.version);
        Some(Obstacle { location: Location::of(skill, &page.document, page.text().line_span(line).start), reason })
    };
    written.iter().zip(places).filter_map(obstacle).collect()
}
