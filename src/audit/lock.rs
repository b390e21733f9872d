//! `lock`: settle the releases that `--fetch` reads, and write them down.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::results::{Exclusion, SkillReport};
use super::selection::Selection;
use super::session::Session;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::files::Turn;
use crate::base::outcome::Outcome;
use crate::config::lock::{Lock, LockEntry};
use crate::rules::context::Context;
use crate::rules::examine_uses;
use crate::skill::{Layout, Skill, SkillKinds};
use crate::source::{Failure, Locking, Pin, Pins, SourceOptions, Store, Supply, Wishes};

/// What [`lock`] does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LockOptions {
    /// The sources and environments that come before a download, as for [`verify`](crate::verify).
    pub source: SourceOptions,
    /// Resolve every release anew, and not only those that the lock lacks.
    pub upgrade: bool,
}

/// What [`lock`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LockReport {
    /// The locks that were written, or were up to date.
    pub files: Vec<PathBuf>,
    /// Each skill that has no pin, in the order asked for.
    pub(crate) skills: Vec<LockedSkill>,
    /// What halted a skill, whose records stay as they were, or kept a lock from being written.
    pub errors: Vec<Error>,
}

/// The releases of one skill.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub(crate) struct LockedSkill {
    /// The skill's name.
    pub name: String,
    /// By name.
    pub releases: Vec<LockedRelease>,
    /// The packages that could not be locked or cannot be read.
    pub excluded: Vec<Exclusion>,
}

/// One release in a lock.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub(crate) struct LockedRelease {
    /// Its name in its registry.
    pub package: String,
    /// Its version.
    pub version: String,
    /// The version that the lock had before, if that is another.
    pub previous: Option<String>,
}

impl LockReport {
    /// [`Outcome::Halted`] if there is an error, and else [`Outcome::Pass`].
    pub fn result(&self) -> Outcome {
        if self.errors.is_empty() { Outcome::Pass } else { Outcome::Halted }
    }
}

/// New pins for some skills, by the file of their lock.
#[derive(Default)]
pub(super) struct Updates(pub(super) BTreeMap<PathBuf, Vec<(String, Pins)>>);

impl Updates {
    pub(super) fn add(&mut self, entry: LockEntry, pins: Pins) {
        self.0.entry(entry.file).or_default().push((entry.skill, pins));
    }

    /// The text of `file` with its updates.
    pub(super) fn applied_to(&self, file: &Path) -> Result<String> {
        let mut lock = Lock::read(file)?;
        lock.prune(&file.with_file_name(""));
        self.0.get(file).into_iter().flatten().for_each(|(skill, pins)| lock.set(skill, pins.clone()));
        lock.to_text().map_err(|cause| Error::writing(file, &std::io::Error::other(cause)))
    }

    /// The file is read again in its turn, so that what another run has locked meanwhile stays.
    pub(super) fn write(&self, file: &Path) -> Result<()> {
        let turn = Turn::at(file)?;
        let (old, new) = (Lock::document(file)?, self.applied_to(file)?);
        let is_current = old.is_some_and(|old| old.text.as_str().lines().eq(new.lines()));
        if is_current { Ok(()) } else { turn.replace(&new) }
    }
}

/// Resolves and downloads what the examples of each skill without a pin reach, and writes `skf-audit.lock`.
pub fn lock(selection: &Selection, options: &LockOptions) -> LockReport {
    let mut source = options.source.clone();
    (source.fetch, source.locking) = (true, Locking::Preferred);
    let mut session = Session::new(selection, SkillKinds::All, &source).of_whole_skills();
    session.store = Arc::new(Store::up_to_date(&source));
    let (mut report, mut updates) = (LockReport::default(), Updates::default());
    let audits = session.each(|layout, audit| {
        report.skills.extend(lock_one(&session, layout, options, audit, &mut updates)?);
        Ok(())
    });
    report.errors.extend(audits.skills.into_iter().filter_map(|skill| skill.error));
    for file in updates.0.keys() {
        match updates.write(file) {
            Ok(()) => report.files.push(file.clone()),
            Err(error) => report.errors.push(error),
        }
    }
    report
}

fn lock_one(
    session: &Session<'_>,
    layout: &Layout,
    options: &LockOptions,
    audit: &mut SkillReport,
    updates: &mut Updates,
) -> Result<Option<LockedSkill>> {
    layout.require_own("locked")?;
    let skill = Skill::load_any(layout)?;
    if skill.has_pin() {
        return Ok(None);
    }
    let entry = LockEntry::of(layout, &session.folder);
    let before = session.locks.pins(&entry)?;
    // What is installed here is not installed everywhere, so it can only say which release to download.
    let amend = |wishes: Wishes| match options.upgrade {
        true => Wishes { own: None, pins: Pins::default(), ..wishes },
        false => Wishes { own: None, model: wishes.own.clone(), ..wishes },
    };
    let opened = session.open_with(skill, audit, amend)?;
    examine_uses(&Context::new(&opened.skill, &opened.sources, session.options).with(&opened.supply));
    let pins = settled_pins(&opened.supply)?;

    let release = |pin: &Pin| {
        let old = before.of(&pin.package, pin.role).filter(|_| !before.0.contains(pin));
        LockedRelease {
            package: pin.package.name.clone(),
            version: pin.version.clone(),
            previous: old.map(|old| old.version.clone()),
        }
    };
    let mut releases: Vec<_> = pins.0.iter().map(release).collect();
    releases.dedup();
    let unavailable = opened.supply.downloads.unavailable().into_iter();
    let excluded =
        unavailable.map(|failed| Exclusion::new(failed.spec.to_string(), failed.cause.to_string())).collect();
    updates.add(entry, pins);
    Ok(Some(LockedSkill { name: layout.name.clone(), releases, excluded }))
}

/// The releases that were read. It is an error if another run might have read more.
pub(super) fn settled_pins(supply: &Supply) -> Result<Pins> {
    supply.downloads.require_named()?;
    let is_settled = |cause: &Failure| cause.is_denial() || matches!(cause, Failure::NoWheel(_) | Failure::Limit);
    match supply.downloads.unavailable().into_iter().find(|failed| !is_settled(&failed.cause)) {
        Some(failed) => {
            Err(Error::new(ErrorKind::TargetInaccessible, failed.to_string(), "mend that, then run the command again"))
        }
        None => Ok(Pins(supply.downloads.pins())),
    }
}
