//! What every workflow starts with: find the skills, and open each one's sources.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::packages::{Locks, Supplier};
use super::portfolio::Portfolio;
use super::results::{Exclusion, Report, SkillReport};
use super::selection::{Found, Selection};
use super::stacks::Stacks;
use crate::base::error::{Error, Result};
use crate::base::real_path::RealPath;
use crate::config::file::Config;
use crate::config::policy::Policy;
use crate::rules::context::Paths;
use crate::rules::conventions::Convention;
use crate::skill::{Layout, Skill, SkillKinds};
use crate::source::{
    Anchor, Delivery, FolderServes, Forest, Installed, Request, Source, SourceOptions, Store, Supply, Wishes, path,
};

/// One run over some skills. Skills that share a source share its parses.
pub(super) struct Session<'o> {
    pub(super) options: &'o SourceOptions,
    pub(super) forest: Forest,
    pub(super) store: Arc<Store>,
    /// Where the user is, as a canonical path.
    pub(super) folder: PathBuf,
    pub(super) locks: Locks,
    pub(super) skills: Vec<Found>,
    pub(super) excluded: Vec<Exclusion>,
    deliveries: Vec<Delivery>,
    policy: Result<Arc<Policy>>,
    /// The configuration in each audited skill and project, if that is not the user's own.
    foreign: FxHashMap<PathBuf, Result<Option<Config>>>,
    portfolios: FxHashMap<PathBuf, OnceLock<Portfolio>>,
    /// The names of the skills that were asked for.
    audited: FxHashSet<String>,
    stacks: Stacks,
}

/// A skill with its sources.
pub(super) struct Opened {
    pub(super) skill: Skill,
    pub(super) sources: Vec<Source>,
    /// The packages that its examples may import besides.
    pub(super) supply: Supply,
    /// The skills that it is composed of, at any depth.
    pub(super) constituents: Vec<Layout>,
}

impl<'o> Session<'o> {
    pub(super) fn new(selection: &Selection, scope: SkillKinds, options: &'o SourceOptions) -> Self {
        let policy = selection.policy().map(Arc::new);
        let excludes = policy.as_ref().map(|policy| policy.config.excludes()).unwrap_or_default();
        let found = selection.select(scope, &excludes, options);
        let layouts = || found.skills.iter().flatten();
        let mut foreign = FxHashMap::default();
        for folder in layouts().filter(|it| it.origin.is_none()).flat_map(|layout| [&layout.package, &layout.project]) {
            let read = || policy.as_ref().map_or(Ok(None), |policy| policy.found_in(folder));
            foreign.entry(folder.clone()).or_insert_with(read);
        }
        let portfolios = layouts().map(|layout| (layout.project.clone(), OnceLock::new())).collect();
        let audited = found.skills.iter().flatten().map(|layout| layout.name.clone()).collect();
        let (store, folder) = (Arc::new(Store::new(options)), selection.folder.real_path().unwrap_or_default());
        Self {
            options,
            forest: Forest::default(),
            stacks: Stacks::default(),
            store,
            locks: Locks::default(),
            folder,
            skills: found.skills,
            excluded: found.excluded,
            deliveries: found.deliveries,
            policy,
            foreign,
            portfolios,
            audited,
        }
    }

    /// Puts its skill in the place of each page that was named, for a command that has no use for one page.
    pub(super) fn of_whole_skills(mut self) -> Self {
        self.skills.iter_mut().flatten().for_each(|layout| layout.only = None);
        let mut seen = FxHashSet::default();
        self.skills.retain(|skill| skill.as_ref().map_or(true, |layout| seen.insert(layout.place().to_owned())));
        self
    }

    /// How far the project's other skills keep each convention. `parts` are audited along with `layout`.
    pub(super) fn conventions(&self, layout: &Layout, parts: &[Layout]) -> Vec<Convention> {
        let Some(portfolio) = self.portfolios.get(&layout.project) else { return Vec::new() };
        portfolio.get_or_init(|| Portfolio::around(layout, &self.audited)).conventions(layout, parts)
    }

    fn foreign_config(&self, layout: &Layout) -> Result<Option<&Config>> {
        let found = [&layout.package, &layout.project].into_iter().filter_map(|folder| self.foreign.get(folder));
        found
            .map(|config| config.as_ref().map(Option::as_ref).map_err(Error::clone))
            .find_map(Result::transpose)
            .transpose()
    }

    /// Puts `report` under the run's policy, and gives the layout with the configured aliases.
    fn configure(&self, layout: &Layout, report: &mut SkillReport) -> Result<Layout> {
        let (own, foreign) = (&self.policy.as_ref().map_err(Error::clone)?.config, self.foreign_config(layout)?);
        if let Some(config) = foreign.filter(|config| config.can_excuse()) {
            let what = format!(
                "the waivers, thresholds and exclusions in {}",
                path::relative_to(&layout.project, &config.path)
            );
            let reason = "that file is the author's, and not yours; name it with --config to trust it";
            report.excluded.push(Exclusion::new(what, reason));
        }
        let named = self.options.folder.iter().chain(self.options.repositories.iter().map(|(_, folder)| folder));
        let configured = own.source_folders().into_iter().map(|(_, folder)| folder).chain(own.environments());
        report.libraries = named.chain(&self.options.environments).cloned().chain(configured).collect();
        report.excluded.extend(layout.versions_passed_over().into_iter().map(|(what, why)| Exclusion::new(what, why)));
        let mut layout = layout.clone();
        layout.aliases = [own].into_iter().chain(foreign).flat_map(|config| config.aliases.clone()).collect();
        Ok(layout)
    }

    /// The run's options, with the sources that a configuration gives.
    fn source_options(&self, layout: &Layout, policy: &Policy) -> Result<SourceOptions> {
        let mut options = self.options.clone();
        options.fetch &= !options.packages_only;
        options.configured = policy.config.source_folders();
        options.suggested =
            self.foreign_config(layout)?.into_iter().flat_map(|config| config.sources.clone()).collect();
        Ok(options)
    }

    /// Runs `audit` on each skill. One that halts does not stop the others.
    pub(super) fn each(&self, mut audit: impl FnMut(&Layout, &mut SkillReport) -> Result<()>) -> Report {
        Report::new(self.skills.iter().map(|skill| self.one(skill, &mut audit)).collect(), self.excluded.clone())
    }

    pub(super) fn one(
        &self,
        skill: &Found,
        audit: impl FnOnce(&Layout, &mut SkillReport) -> Result<()>,
    ) -> SkillReport {
        let mut report = skill.as_ref().map_or_else(|(name, _)| SkillReport::named(name.clone()), SkillReport::of);
        report.policy = self.policy.clone().unwrap_or_default();
        let layout = skill.as_ref().map_err(|(_, error)| error.clone());
        let result = layout.and_then(|layout| audit(&self.configure(layout, &mut report)?, &mut report));
        result.unwrap_or_else(|error| report.halt(self.deliveries.iter().fold(error, |error, it| it.explain(error))));
        report.recommend();
        report
    }

    /// Opens the skill's sources and packages.
    pub(super) fn open(&self, skill: Skill, report: &mut SkillReport) -> Result<Opened> {
        self.open_with(skill, report, |wishes| wishes)
    }

    /// The same, with a say in which packages those are.
    pub(super) fn open_with(
        &self,
        skill: Skill,
        report: &mut SkillReport,
        amend: impl FnOnce(Wishes) -> Wishes,
    ) -> Result<Opened> {
        let (mut sources, constituents) = self.open_sources(&skill, report)?;
        if skill.is_code_stack() {
            self.open_project(&skill, &mut sources, report);
        }
        let supplier = Supplier { store: &self.store, options: self.options, folder: &self.folder, locks: &self.locks };
        let supply =
            Supply::new(&self.store, amend(supplier.wishes(&skill, self.foreign_config(&skill.layout)?, report)?));
        supply.downloads.require_named()?;
        report.libraries.extend(supply.environments().filter_map(Installed::home));
        Ok(Opened { skill, sources, supply, constituents })
    }

    /// A code stack cites the project that uses its libraries, so that is a source too.
    fn open_project(&self, skill: &Skill, sources: &mut Vec<Source>, report: &mut SkillReport) {
        let (project, package) = (&skill.layout.project, &skill.layout.package);
        if let Some(pinned) = sources.iter_mut().find(|source| source.folder() == Some(project)) {
            pinned.is_project = true;
            return;
        }
        let is_of_a_library = |file: &Path| {
            sources
                .iter()
                .filter_map(Source::folder)
                .any(|folder| file.starts_with(folder) && folder.starts_with(project))
        };
        let cited = Paths::new(skill, self.options).cited(skill);
        let is_own = |cited: &&str| project.join(cited).is_file() && !is_of_a_library(&project.join(cited));
        let cited: Vec<_> = cited.iter().map(String::as_str).filter(is_own).collect();
        if cited.is_empty() {
            return;
        }
        let anchor = &Anchor { name: skill.layout.name.clone(), root: Some(".".into()), ..Anchor::default() };
        let (folder_serves, options) = (FolderServes::OneRepository, &SourceOptions::default());
        let mut own =
            Source::open(&Request { anchor, project, package, folder_serves, cited: &cited, options }, &self.forest);
        own.is_project = true;
        report.sources.push(own.reading.clone());
        report.inputs.extend(cited.iter().map(|cited| project.join(cited)));
        sources.push(own);
    }

    /// Gives the skill's sources and constituents, and notes in `report` what was read. The guard halts it here.
    pub(super) fn open_sources(&self, skill: &Skill, report: &mut SkillReport) -> Result<(Vec<Source>, Vec<Layout>)> {
        let (constituents, mut anchors) = self.stacks.compose(skill, report);
        // A plain skill names no source, but may be given one.
        anchors.extend(skill.is_plain().then(|| Anchor { name: skill.layout.name.clone(), ..Anchor::default() }));
        let cited = Paths::new(skill, self.options).cited(skill);
        let cited: Vec<_> = cited.iter().map(String::as_str).collect();
        let folder_serves = match (anchors.len(), self.skills.len()) {
            (2.., _) => FolderServes::SeveralRepositories,
            (_, 2..) => FolderServes::SeveralSkills,
            _ => FolderServes::OneRepository,
        };
        let (project, package) = (&skill.layout.project, &skill.layout.package);
        let options = &self.source_options(&skill.layout, &report.policy)?;
        let open = |anchor| {
            Source::open(&Request { anchor, project, package, folder_serves, cited: &cited, options }, &self.forest)
        };
        let mut sources: Vec<_> = anchors.iter().map(open).collect();
        sources.retain(|source| !skill.is_plain() || source.tree.is_some() || source.halt.is_some());
        report.sources = sources.iter().map(|source| source.reading.clone()).collect();
        report.reads_the_cache = sources.iter().any(Source::is_cached);
        report.anchors = anchors;
        report.libraries.extend(sources.iter().filter_map(Source::top).map(Path::to_owned));
        report.inputs.extend(skill.documents().map(|document| document.path.clone()));
        report.inputs.extend(sources.iter().flat_map(|source| cited.iter().filter_map(|cited| source.on_disk(cited))));
        if let Some(halt) = sources.iter().find_map(|source| source.halt.clone()) {
            return Err(halt);
        }
        let is_docs_only = skill.is_docs_only();
        for source in sources.iter().filter(|source| source.tree.is_none()) {
            let label = if sources.len() > 1 || !self.options.repositories.is_empty() {
                format!("{}=DIR", source.anchor.name)
            } else {
                "DIR".into()
            };
            let fetch = if source.anchor.pin.is_some() { ", or --fetch to get the pinned commit" } else { "" };
            let reason = match is_docs_only {
                true => "a docs-only skill has none to check against".to_owned(),
                false if source.folder().is_some() => {
                    let tag = source.anchor.reference.as_deref().unwrap_or_default();
                    format!("its clone lacks the tag {tag}; run `git fetch --tags` there, or pass --assume-pinned")
                }
                false => format!("not on this machine; pass --source {label}{fetch}"),
            };
            report.excluded.push(Exclusion::new(format!("the source of {}", source.anchor.name), reason));
        }
        report.is_plain = skill.is_plain();
        if skill.map.is_none() && !is_docs_only && !skill.is_plain() {
            let reason = "none was found, so only the pages are checked; pass --map FILE if there is one";
            report.excluded.push(Exclusion::new("the provenance map", reason));
        }
        Ok((sources, constituents))
    }
}
