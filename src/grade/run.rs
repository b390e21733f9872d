//! Runs of Test Skill: their ids, and the lock that lets one at a time work in a version folder.

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::files::{self, FileLock};
use crate::base::regex;
use crate::base::text::Document;

const LOCK_NAME: &str = ".test-skill.lock";
const UPDATE_LOCK_NAME: &str = ".skf-update.lock";
const STAMP: &str = "%Y%m%dT%H%M%SZ";
const OWN_WORKFLOW: &str = "skf-audit";
const STALE_AFTER: SignedDuration = SignedDuration::from_mins(60);
const GUARD_PATIENCE: Duration = Duration::from_secs(10);

/// `20260930T101500Z-3f9a1c2e`. It is always safe in a file name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RunId(String);

impl RunId {
    pub(crate) fn new(now: Timestamp) -> Self {
        Self(format!("{}-{:08x}", now.strftime(STAMP), fastrand::u32(..)))
    }

    /// A new id that sorts after `earlier` if both are of the same second, for SKF reads the report with the greatest.
    pub(super) fn after(earlier: &str, now: Timestamp) -> Self {
        let stamp = format!("{}-", now.strftime(STAMP));
        let suffix = earlier.strip_prefix(&stamp).and_then(|suffix| u32::from_str_radix(suffix, 16).ok());
        let next = suffix.and_then(|suffix| suffix.checked_add(fastrand::u32(1..0x1_0000)));
        next.map_or_else(|| Self::new(now), |suffix| Self(format!("{stamp}{suffix:08x}")))
    }

    /// Also takes the older form, with a process id.
    fn parse(text: &str) -> Option<Self> {
        let form = regex!("^[0-9]{8}T[0-9]{6}Z-([0-9a-f]{8}|[0-9]{1,10}-[0-9a-f]{4})$");
        form.is_match(text).then(|| Self(text.into()))
    }

    /// The run that holds the lock of `version_folder`, unless the lock is stale or names no run.
    pub(crate) fn in_progress(version_folder: &Path, now: Timestamp) -> Result<Option<Self>> {
        let holder = Holder::read(&version_folder.join(LOCK_NAME))?;
        Ok(holder.filter(|holder| holder.is_live(now)).and_then(|holder| holder.run))
    }

    pub(super) fn report_in(&self, version_folder: &Path, skill: &str) -> PathBuf {
        version_folder.join(format!("test-report-{skill}-{self}.md"))
    }

    /// Clears what this run, which was cut short, left unfinished. SKF finds no ledger without its report.
    pub(super) fn clear_away(&self, version_folder: &Path, skill: &str) {
        let finished = [self.report_in(version_folder, skill), self.ledger_in(version_folder)];
        let is_kept = |name: &str| finished[0].exists() && finished.contains(&version_folder.join(name));
        files::remove_litter(version_folder, |name| name.contains(&self.0) && !is_kept(name));
    }

    pub(crate) fn ledger_in(&self, version_folder: &Path) -> PathBuf {
        version_folder.join(format!("test-findings-{self}.json"))
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// `2026-09-30T10:15:00Z`.
pub(super) fn iso(time: Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
}

/// An error while SKF updates the skill whose data are in `forge_folder`, or tests this version of it.
pub(crate) fn require_idle(forge_folder: &Path, version_folder: &Path, now: Timestamp) -> Result<()> {
    let locks =
        [(forge_folder.join(UPDATE_LOCK_NAME), "an Update Skill"), (version_folder.join(LOCK_NAME), "a Test Skill")];
    // A run of ours takes moments, and holds the guard throughout.
    let guard = files::with_suffix(&version_folder.join(LOCK_NAME), ".skf-guard");
    guard.is_file().then(|| FileLock::acquire(guard, GUARD_PATIENCE)).transpose()?;
    for (lock, workflow) in locks.iter().filter(|(lock, _)| lock.parent().is_some_and(Path::is_dir)) {
        Holder::read(lock)?.map_or(Ok(()), |holder| holder.require_gone(lock, workflow, now))?;
    }
    Ok(())
}

/// The run that a lock file tells of.
struct Holder {
    /// A run of ours takes no gaps from others, and the guard tells whether it lives.
    is_ours: bool,
    run: Option<RunId>,
    since: Timestamp,
}

impl Holder {
    fn read(lock: &Path) -> Result<Option<Self>> {
        let document = match Document::read(lock) {
            Err(error) if error.kind() == ErrorKind::InputMissing => return Ok(None),
            read => read?,
        };
        // Before SKF 3 the file held a process id and, on its second line, the time.
        let (owner, since) = match document.json_object() {
            Ok(record) => (record.text("owner"), record.text("acquired_at")),
            Err(_) => (None, Some(document.text.line(2).trim().to_owned())),
        };
        let is_ours = owner.as_ref().is_some_and(|owner| owner.split(':').next() == Some(OWN_WORKFLOW));
        let run = owner.and_then(|owner| RunId::parse(owner.splitn(3, ':').nth(2)?));
        let modified = || Timestamp::try_from(fs::metadata(lock).ok()?.modified().ok()?).ok();
        Ok(since.and_then(|since| since.parse().ok()).or_else(modified).map(|since| Self { is_ours, run, since }))
    }

    fn is_live(&self, now: Timestamp) -> bool {
        !self.is_ours && now.duration_since(self.since) < STALE_AFTER
    }

    fn require_gone(&self, lock: &Path, workflow: &str, now: Timestamp) -> Result<()> {
        if !self.is_live(now) {
            return Ok(());
        }
        let problem = format!("{workflow} run has held this lock since {}", iso(self.since));
        let cure = "let that run finish, or delete the file if none is active; it goes stale after 60 minutes";
        Err(Error::new(ErrorKind::AnotherRunActive, problem, cure).in_file(lock))
    }
}

/// SKF's run lock, released on drop.
///
/// SKF's lock file outlives a killed run by an hour. A run of ours takes moments, so it also holds the guard, an
/// operating-system lock, throughout: a lock file of ours that is found while the guard is free was left by a dead run.
#[derive(Debug)]
pub(super) struct RunLock {
    path: PathBuf,
    _guard: FileLock,
}

impl RunLock {
    pub(super) fn acquire(version_folder: &Path, skill: &str, run: &RunId, now: Timestamp) -> Result<Self> {
        let path = version_folder.join(LOCK_NAME);
        let guard = FileLock::acquire(files::with_suffix(&path, ".skf-guard"), GUARD_PATIENCE)?;
        if let Some(holder) = Holder::read(&path)? {
            holder.require_gone(&path, "a Test Skill", now)?;
            holder.run.iter().filter(|_| holder.is_ours).for_each(|killed| killed.clear_away(version_folder, skill));
        }
        let owner = format!("{OWN_WORKFLOW}:{skill}:{run}");
        let record = json!({"owner": owner, "acquired_at": iso(now), "tool": "skf-run-lock"});
        files::replace(&path, &format!("{record}\n"))?;
        Ok(Self { path, _guard: guard })
    }
}

impl Drop for RunLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RUN: &str = "20260101T120000Z-0123abcd";

    fn at(time: &str) -> Timestamp {
        format!("2026-01-01T{time}Z").parse().unwrap()
    }

    fn locked_by(owner: &str) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        let record = json!({"owner": owner, "acquired_at": "2026-01-01T12:00:00Z", "tool": "skf-run-lock"});
        fs::write(folder.path().join(LOCK_NAME), format!("\u{feff}{record}\r\n")).unwrap();
        folder
    }

    #[test]
    fn a_new_id_starts_with_the_time() {
        let id = RunId::new(at("12:00:00.75"));
        assert!(id.0.starts_with("20260101T120000Z-"));
        assert_eq!(RunId::parse(&id.0), Some(id));
    }

    #[test]
    fn the_lock_names_the_run_in_progress_for_an_hour() {
        let folder = locked_by(&format!("test-skill:demo:{RUN}"));
        assert_eq!(RunId::in_progress(folder.path(), at("12:59:59")).unwrap(), Some(RunId(RUN.into())));
        assert_eq!(RunId::in_progress(folder.path(), at("13:00:00")).unwrap(), None);
        assert_eq!(RunId::in_progress(&folder.path().join("none"), at("12:00:00")).unwrap(), None);
    }

    #[test]
    fn an_owner_without_a_true_id_names_no_run() {
        for id in ["", "../../x", &format!("{RUN}/../x"), &format!("x:{RUN}")] {
            let folder = locked_by(&format!("test-skill:demo:{id}"));
            assert_eq!(RunId::in_progress(folder.path(), at("12:00:01")).unwrap(), None, "{id}");
        }
    }

    #[test]
    fn a_live_lock_is_respected_and_a_stale_one_replaced() {
        let (new, old) = (locked_by(&format!("test-skill:demo:{RUN}")), tempfile::tempdir().unwrap());
        fs::write(old.path().join(LOCK_NAME), "4242\n2026-01-01T12:00:00Z\n").unwrap();
        for folder in [new, old] {
            let take = |time| RunLock::acquire(folder.path(), "demo", &RunId::new(at(time)), at(time));
            assert_eq!(take("12:30:00").unwrap_err().kind(), ErrorKind::AnotherRunActive);
            assert!(folder.path().join(LOCK_NAME).exists());
            drop(take("13:30:00").unwrap());
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
        }
    }

    #[test]
    fn the_lock_of_a_killed_run_of_ours_stops_nothing() {
        let folder = locked_by(&format!("{OWN_WORKFLOW}:demo:{RUN}"));
        assert_eq!(RunId::in_progress(folder.path(), at("12:00:01")).unwrap(), None);
        RunLock::acquire(folder.path(), "demo", &RunId::new(at("12:00:01")), at("12:00:01")).unwrap();
    }
}
