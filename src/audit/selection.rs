//! From what the user has named to the skills of a run, under its configuration.

use std::path::PathBuf;

use super::results::{EXCLUDED, Exclusion};
use crate::base::error::{Error, Result};
use crate::base::excludes::Excludes;
use crate::base::real_path::RealPath;
use crate::config::baseline::Baseline;
use crate::config::file::FILE_NAME;
use crate::config::policy::{Configuration, Policy};
use crate::skill::{Form, Layout, SkillKinds, discover};
use crate::source::{Delivery, SourceOptions, path};

const DROPPED: &str = "a link, or a path that is unsafe or cannot be read, is not unpacked";

/// Which skills are meant, and under which settings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Selection {
    /// The folder that names and relative paths start from.
    pub folder: PathBuf,
    /// Each is a name, `name@version`, a package folder or its `SKILL.md`, a project, a Markdown file or a folder of
    /// them, a git address, or a `.zip` or `.skill` file. None means the project around [`Self::folder`].
    pub skills: Vec<String>,
    /// Take a project's other skills as well as SKF's, and not only where it has none of those. Only
    /// [`verify`](crate::verify), [`drift`](crate::drift) and [`list`](crate::list) take such skills at all.
    pub all: bool,
    /// A provenance map to use instead of the skill's own.
    pub map: Option<PathBuf>,
    /// Which `skf-audit.toml` gives sources, aliases, thresholds and waivers.
    pub configuration: Configuration,
    /// The findings that are old, and fail no run.
    pub baseline: Option<Baseline>,
}

impl Selection {
    /// These skills, from the current folder.
    pub fn new(skills: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            folder: ".".into(),
            skills: skills.into_iter().map(Into::into).collect(),
            all: false,
            map: None,
            configuration: Configuration::default(),
            baseline: None,
        }
    }

    /// For a workflow that takes any skill.
    pub(super) fn scope(&self) -> SkillKinds {
        if self.all { SkillKinds::All } else { SkillKinds::ForgedOrOthers }
    }

    pub(super) fn select(&self, scope: SkillKinds, excludes: &Excludes, options: &SourceOptions) -> Selected {
        let mut selected = Selected::default();
        let (remote, local): (Vec<_>, Vec<_>) =
            self.skills.iter().cloned().partition(|selector| Delivery::is_meant_by(selector.trim(), &self.folder));
        if remote.is_empty() || !local.is_empty() {
            selected.discover(self, &local, scope);
            let left_out = self.leave_out(excludes, &mut selected.skills);
            selected.excluded.extend(left_out);
        }
        for selector in remote.iter().map(|selector| selector.trim()) {
            match Delivery::of(selector, &self.folder, options) {
                Ok(delivery) => selected.add_delivery(self, selector, delivery, scope),
                Err(error) => selected.skills.push(Err((Delivery::shown(selector), error))),
            }
        }
        self.give_map(&mut selected.skills);
        selected
    }

    fn give_map(&self, skills: &mut [Found]) {
        let Some(map) = self.map.as_ref().map(|map| self.folder.join(map)) else { return };
        let map = match skills.len() {
            1 => map.real_path().map_err(|cause| Error::reading(&map, &cause)),
            _ => {
                Err(Error::invalid("a map belongs to one skill, but several are named", "name one skill").in_file(&map))
            }
        };
        for skill in skills {
            match (&mut *skill, &map) {
                (Ok(layout), Ok(map)) => layout.map = Some(map.clone()),
                (Ok(layout), Err(error)) => *skill = Err((layout.name.clone(), error.clone())),
                (Err(_), _) => {}
            }
        }
    }

    pub(super) fn policy(&self) -> Result<Policy> {
        self.refuse_skill_as_baseline()?;
        let mut policy = Policy::load(&self.folder, &self.configuration, self.baseline.as_ref())?;
        policy.is_whole_project = self.skills.is_empty();
        Ok(policy)
    }

    /// The flags of a baseline may stand without a file, and then take the next word for one.
    fn refuse_skill_as_baseline(&self) -> Result<()> {
        let file = self.baseline.as_ref().map(Baseline::file);
        let Some(file) = file.filter(|file| file.extension().is_none_or(|it| !it.eq_ignore_ascii_case("json"))) else {
            return Ok(());
        };
        let word = file.to_string_lossy();
        let found = discover(&self.folder, &[word.to_string()], SkillKinds::All);
        if Delivery::is_meant_by(&word, &self.folder) || found.skills.iter().any(Result::is_ok) {
            let cure = "name skills before --baseline and --write-baseline, which take the next word for their file";
            return Err(Error::invalid(format!("`{}` is a skill, and no baseline", Delivery::shown(&word)), cure));
        }
        Ok(())
    }

    /// Whether the user has asked for this very skill, and not for a folder around it.
    fn names(&self, layout: &Layout) -> bool {
        self.skills.iter().any(|selector| {
            let is_its_path = |real: PathBuf| real.starts_with(layout.place());
            selector.trim().split('@').next().is_some_and(|name| name.eq_ignore_ascii_case(&layout.name))
                || self.folder.join(selector.trim()).real_path().is_ok_and(is_its_path)
        })
    }

    /// Takes out of `skills` those that `excludes` takes and the user has not named, and gives the others their share.
    fn leave_out(&self, excludes: &Excludes, skills: &mut Vec<Found>) -> Vec<Exclusion> {
        let is_excluded = |layout: &Layout| layout.form != Form::Folder && excludes.takes(&layout.page);
        for layout in skills.iter_mut().flatten().filter(|layout| !is_excluded(layout)) {
            layout.excludes = excludes.clone();
        }
        let goes = |skill: &mut Found| match skill {
            Ok(layout) => is_excluded(layout) && !self.names(layout),
            Err((name, error)) => !self.skills.contains(name) && error.file().is_some_and(|it| excludes.takes(it)),
        };
        let shown = |skill: Found| skill.map_or_else(|(name, _)| name, |it| path::relative_to(&it.project, it.place()));
        skills.extract_if(.., goes).map(|skill| Exclusion::new(shown(skill), EXCLUDED)).collect()
    }
}

impl Default for Selection {
    fn default() -> Self {
        Self::new(Vec::<String>::new())
    }
}

/// A skill that could not be found keeps its place, under its name.
pub(super) type Found = Result<Layout, (String, Error)>;

/// What a selection comes to.
#[derive(Default)]
pub(super) struct Selected {
    pub(super) skills: Vec<Found>,
    pub(super) excluded: Vec<Exclusion>,
    /// Their folders last as long as these.
    pub(super) deliveries: Vec<Delivery>,
}

impl Selected {
    fn discover(&mut self, selection: &Selection, selectors: &[String], scope: SkillKinds) {
        let found = discover(&selection.folder, selectors, scope);
        self.skills.extend(found.skills);
        self.excluded.extend(found.passed_over.into_iter().map(|(what, reason)| Exclusion::new(what, reason)));
    }

    fn add_delivery(&mut self, selection: &Selection, selector: &str, delivery: Delivery, scope: SkillKinds) {
        let (first, shown) = (self.skills.len(), Delivery::shown(selector));
        self.discover(selection, &[delivery.place.to_string_lossy().into_owned()], scope);
        for skill in &mut self.skills[first..] {
            match skill {
                Ok(layout) => layout.origin = Some(delivery.origin.clone()),
                Err((name, error)) => {
                    *error = delivery.explain(error.clone());
                    *name = if delivery.holds(name.as_ref()) { shown.clone() } else { name.clone() };
                }
            }
        }
        let folders = self.skills[first..].iter().flatten().flat_map(|layout| [&layout.package, &layout.project]);
        if folders.into_iter().any(|folder| delivery.holds(folder) && folder.join(FILE_NAME).exists()) {
            self.excluded.push(Exclusion::new(format!("the {FILE_NAME} of {shown}"), "a stranger's is never read"));
        }
        self.excluded.extend(delivery.dropped.iter().map(|name| Exclusion::new(name, DROPPED)));
        self.deliveries.push(delivery);
    }
}
