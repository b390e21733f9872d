//! Which packages may serve a skill's examples: by the flags, the configurations and the skill itself.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::results::{Exclusion, SkillReport};
use crate::base::error::Result;
use crate::base::memo::Memo;
use crate::config::file::{Config, FILE_NAME};
use crate::config::lock::{Lock, LockEntry};
use crate::skill::Skill;
use crate::skill::project::{is_inside, skill_around};
use crate::skill::requirements::Requirements;
use crate::source::{Locking, Pins, SourceOptions, Store, Wishes, path};

/// What all skills of a run share.
pub(super) struct Supplier<'a> {
    pub(super) store: &'a Arc<Store>,
    pub(super) options: &'a SourceOptions,
    /// Where the user is, as a canonical path.
    pub(super) folder: &'a Path,
    pub(super) locks: &'a Locks,
}

/// The locks that a run has read.
#[derive(Default)]
pub(super) struct Locks(Memo<PathBuf, Result<Arc<Lock>>>);

impl Locks {
    pub(super) fn pins(&self, entry: &LockEntry) -> Result<Pins> {
        Ok(self.0.get_or(entry.file.clone(), || Lock::read(&entry.file).map(Arc::new))?.of(&entry.skill))
    }
}

impl Supplier<'_> {
    /// `foreign` is the configuration of the skill or its project, if that is not the user's own.
    pub(super) fn wishes(&self, skill: &Skill, foreign: Option<&Config>, report: &mut SkillReport) -> Result<Wishes> {
        let own = &report.policy.config;
        let (requested, configured) = (self.options.packages.clone(), own.examples.packages.clone());
        let folders = self.options.environments.iter().cloned().chain(own.environments());
        let environments = folders.map(|folder| self.store.environment(&folder, None)).collect::<Result<_>>()?;
        let Requirements { named, stated, .. } = skill.requirements();
        let mut wishes = Wishes { requested, configured, environments, named, stated, ..Wishes::default() };
        if let Some(foreign) = foreign {
            self.add_suggestions(foreign, &skill.layout.project, &mut wishes, &mut report.excluded);
        }
        if skill.has_pin() {
            return Ok(wishes);
        }
        (wishes.fetch, wishes.locking) = (self.options.fetch, self.options.locking);
        // The lock beside a stranger's skill is the stranger's.
        if (wishes.fetch || !wishes.configured.is_empty()) && skill.layout.origin.is_none() {
            let entry = LockEntry::of(&skill.layout, self.folder);
            (wishes.pins, wishes.has_lock) = (self.locks.pins(&entry)?, entry.file.exists());
        }
        if wishes.locking == Locking::Preferred {
            let (places, problem) = self.store.own_environment(self.folder, skill_around(self.folder));
            let unread = problem.iter().map(|problem| problem.seen_from(self.folder).to_string());
            report.excluded.extend(unread.map(|reason| Exclusion::new("part of your environment", reason)));
            wishes.own = Some(places.clone());
        }
        wishes.drop_unpublished_versions(self.store);
        Ok(wishes)
    }

    /// A stranger's configuration can reach no host unasked, and nothing outside its project.
    fn add_suggestions(&self, config: &Config, project: &Path, wishes: &mut Wishes, excluded: &mut Vec<Exclusion>) {
        let mut exclude = |what: &str, reason: &str| {
            excluded.push(Exclusion::new(format!("{what} in the author's {FILE_NAME}"), reason));
        };
        if self.options.fetch {
            wishes.suggested.clone_from(&config.examples.packages);
        } else if !config.examples.packages.is_empty() {
            exclude("the packages", "pass --fetch to download them");
        }
        for folder in config.environments() {
            let what = format!("the environment {}", path::relative_to(project, &folder));
            if !folder.starts_with(project) || !is_inside(&folder, project) {
                exclude(&what, "it is no folder inside that project; name it with --environment to trust it");
                continue;
            }
            match self.store.environment(&folder, Some(project)) {
                Ok(places) => wishes.environments.push(places),
                Err(error) => exclude(&what, error.problem()),
            }
        }
    }
}
