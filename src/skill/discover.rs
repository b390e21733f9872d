//! From what the user typed to the skills that it means.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::layout::{Layout, child, children, is_package, name_of};
use super::map::Constituent;
use super::project::{Project, is_home, is_inside};
use super::versions::{active_package, group_of};
use super::walk::{DANGLES, is_instructions, is_markdown, markdown_below, packages_below, repository_around};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::real_path::RealPath;
use crate::source::path;

const NOT_FORGED: &str = "not written by Skill Forge; `verify --all` takes it too";
const IGNORED: &str = "git ignores it; name it to have it audited";
const BESIDE_SKILLS: &str = "the folder was taken for its skills; name these files to have them audited";
const LEADS_OUT: &str = "a link that leads outside the project; name it by its path to have it audited";

/// Which of a project's skills are meant.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum SkillKinds {
    #[default]
    Forged,
    /// The others, if it has none of SKF's.
    ForgedOrOthers,
    All,
}

/// The skills that some selectors mean, once each.
#[derive(Default)]
pub(crate) struct Discovery {
    /// A selector or skill that is broken keeps its place, under its name.
    pub(crate) skills: Vec<Result<Layout, (String, Error)>>,
    /// Folders that were passed over, and why.
    pub(crate) passed_over: Vec<(String, &'static str)>,
    seen: FxHashSet<(PathBuf, Option<PathBuf>)>,
    /// The files of instructions that the last search for skills came upon.
    instructions: Vec<Layout>,
    scope: SkillKinds,
    /// Where the user is, as a canonical path.
    folder: PathBuf,
}

/// Each selector is a name, `name@version`, a package folder or its `SKILL.md`, a project, or a Markdown file or a
/// folder of them. None means the project around `folder`.
pub(crate) fn discover(folder: &Path, selectors: &[String], scope: SkillKinds) -> Discovery {
    let folder = folder.real_path().unwrap_or_else(|_| folder.to_owned());
    let mut found = Discovery { scope, folder: folder.clone(), ..Discovery::default() };
    let project = folder.ancestors().find(|ancestor| Project::is_at(ancestor));
    if selectors.is_empty() {
        let top = project.filter(|_| !is_package(&folder)).unwrap_or(&folder);
        let skills = found.add_skills(top, &found.search_top(project));
        let count = found.add_instructions(|_| true);
        let added = skills.and_then(|skills| found.require(skills + count, top));
        added.unwrap_or_else(|error| found.skills.push(Err((name_of(top).to_owned(), error))));
    }
    for selector in selectors {
        let added = found.add_selector(project, selector.trim());
        added.unwrap_or_else(|error| found.skills.push(Err((selector.clone(), error))));
    }
    found
}

impl Discovery {
    fn add(&mut self, layout: Layout) {
        if self.seen.insert((layout.place().to_owned(), layout.only.clone())) {
            self.skills.push(Ok(layout));
        }
    }

    /// Gives their number.
    fn add_instructions(&mut self, is_meant: impl Fn(&Path) -> bool) -> usize {
        let meant = std::mem::take(&mut self.instructions).into_iter().filter(|file| is_meant(&file.page));
        meant.map(|file| self.add(file)).count()
    }

    fn pass_over_link(&mut self, link: &Path, top: &Path) {
        let passed = (path::relative_to(top, link), if link.exists() { LEADS_OUT } else { DANGLES });
        if !self.passed_over.contains(&passed) {
            self.passed_over.push(passed);
        }
    }

    /// The nearest project or repository around the user's folder. Their home is neither.
    fn search_top(&self, project: Option<&Path>) -> PathBuf {
        let around = project.into_iter().chain(repository_around(&self.folder)).filter(|top| !is_home(top));
        let nearest = around.max_by_key(|top| top.components().count()).filter(|_| !is_package(&self.folder));
        nearest.unwrap_or(&self.folder).to_owned()
    }

    fn require(&self, count: usize, given: &Path) -> Result<()> {
        let (problem, cure) = match self.scope {
            _ if count > 0 => return Ok(()),
            SkillKinds::Forged => {
                ("holds no Skill Forge skill", "name a skill that SKF compiled; `skf-audit verify` checks any other")
            }
            _ => ("holds no skill", "name a folder with a SKILL.md, a project that has some, or a Markdown file"),
        };
        Err(Error::new(ErrorKind::NotSkfOutput, problem, cure).in_file(given))
    }

    fn add_selector(&mut self, project: Option<&Path>, selector: &str) -> Result<()> {
        let as_path = self.folder.join(selector);
        let is_name = !selector.contains(['/', '\\'])
            && !selector.starts_with('.')
            && !is_package(&as_path)
            && !as_path.is_file()
            && !is_markdown(&as_path);
        if !is_name {
            return self.add_path(&as_path);
        }
        let (name, version) =
            selector.split_once('@').map_or((selector, None), |(name, version)| (name, Some(version)));
        let error = match Project::at(project.unwrap_or(&self.folder))?.find(name, version) {
            Ok(layout) => {
                self.add(layout);
                return Ok(());
            }
            Err(error) => error,
        };
        let top = self.search_top(project);
        let is_meant = |package: &PathBuf| name_of(package).eq_ignore_ascii_case(selector) && is_package(package);
        let (namesakes, linked): (Vec<_>, Vec<_>) =
            searched(&top)?.into_iter().flatten().filter(is_meant).partition(|package| is_inside(package, &top));
        if let (None, Some(link)) = (namesakes.first(), linked.first()) {
            return Err(Error::invalid(
                "is a link that leads outside the project",
                "name it by its path to have it audited",
            )
            .in_file(link));
        }
        // A clone of the library often bears the skill's name, so a folder counts only after the name.
        if namesakes.is_empty() {
            return if as_path.exists() { self.add_path(&as_path) } else { Err(error) };
        }
        let home = Project::at(&top)?;
        namesakes.iter().try_for_each(|package| found_in(&home, package).map(|layout| self.add(layout)))
    }

    fn add_path(&mut self, given: &Path) -> Result<()> {
        let real = given.real_path().map_err(|cause| Error::reading(given, &cause))?;
        if ["SKILL.md", "metadata.json"].iter().any(|file| name_of(given).eq_ignore_ascii_case(file)) {
            let folder = given.parent().unwrap_or(given);
            let package = active_package(folder).unwrap_or_else(|| folder.to_owned());
            return Layout::of(&package, None).map(|layout| self.add(layout));
        }
        if real.is_dir() && self.add_skills(&real, &real)? > 0 {
            let instructions = FxHashSet::from_iter(self.instructions.iter().map(|file| file.page.clone()));
            self.add_instructions(|_| true);
            let is_for_skills = is_package(&real) || Project::is_at(&real) || real.join(".git").exists();
            let is_beside = self.scope != SkillKinds::Forged && !is_for_skills && active_package(&real).is_none();
            if is_beside
                && markdown_below(&real).is_ok_and(|found| !found.pages.iter().all(|it| instructions.contains(it)))
            {
                let shown = path::relative_to(&self.folder, &real);
                self.passed_over.push((format!("the other Markdown in {shown}"), BESIDE_SKILLS));
            }
            return Ok(());
        }
        let own = Some(self.folder.as_path()).filter(|folder| real.starts_with(folder) && !is_home(folder));
        let alone = if real.is_dir() { Some(real.as_path()) } else { real.parent() };
        let root = repository_around(&real).filter(|top| !is_home(top)).or(own).or(alone).unwrap_or(&real);
        let documents = match skill_with_page(&real) {
            Some(package) => Some(page_of(package, &real, Project::at(root)?)?),
            None => Layout::of_documents(&real, Project::at(root)?)?,
        };
        let documents = documents.filter(|_| self.scope != SkillKinds::Forged);
        // A folder of pages takes in all others.
        let hidden = self.add_instructions(|file| !is_page_of(&real, file));
        self.require(usize::from(documents.is_some()) + hidden, given)?;
        documents.into_iter().for_each(|layout| self.add(layout));
        Ok(())
    }

    /// The skill in the canonical `folder`, or else those of the project there, and their number. Skills that SKF did
    /// not write are looked for from `top`.
    fn add_skills(&mut self, folder: &Path, top: &Path) -> Result<usize> {
        let in_version_folder =
            || folder.parent().map(|group| folder.join(name_of(group))).filter(|package| is_package(package));
        let is_project = Project::is_at(folder) && child(folder, "metadata.json").is_none();
        if let Some(package) = active_package(folder).or_else(in_version_folder).filter(|_| !is_project) {
            let layout = Layout::of(&package, None)?;
            let (names, holds_more) =
                (FxHashSet::from_iter([layout.name.clone()]), self.scope == SkillKinds::All && !layout.is_forged);
            self.add(layout);
            return Ok(1 + if holds_more { self.add_others(folder, &names)? } else { 0 });
        }
        let mut project = Project::at(folder)?;
        if !Project::is_at(folder) {
            project = Project::around(folder, folder)?;
            project.skill_folders.truncate(1);
        }
        project.unfollowed.iter().for_each(|link| self.pass_over_link(link, &project.root));
        let (known, first) = (self.passed_over.len(), self.skills.len());
        let forged = self.add_project(&project);
        // A skill that is too broken to tell who wrote it does not make the project SKF's.
        let is_doubtful = |skill: &Result<Layout, _>| skill.as_ref().map_or(true, |layout| layout.is_doubtful);
        let are_doubtful = self.skills.len() > first && self.skills[first..].iter().all(is_doubtful);
        if self.scope == SkillKinds::Forged
            || self.scope == SkillKinds::ForgedOrOthers && !forged.is_empty() && !are_doubtful
        {
            return Ok(forged.len());
        }
        self.passed_over.truncate(known);
        match forged.len() + self.add_others(top, &forged)? {
            // The skills that are installed for the user serve a project that has none.
            0 if !folder.starts_with(top) => self.add_others(folder, &forged),
            count => Ok(count),
        }
    }

    /// Whether a skill's folder can be read, and those of its versions.
    fn can_search(&mut self, group: &Path) -> bool {
        let can_enter =
            |this: &mut Self, version: &Path| this.can_list(version) && this.can_list(&version.join(name_of(group)));
        self.can_list(group) && (is_package(group) || children(group).iter().all(|version| can_enter(self, version)))
    }

    /// A folder that cannot be read may hold any skill, so it halts the run.
    fn can_list(&mut self, folder: &Path) -> bool {
        let listed = if folder.is_dir() { std::fs::read_dir(folder).map(drop) } else { Ok(()) };
        let halt = |cause| self.skills.push(Err((name_of(folder).to_owned(), Error::reading(folder, &cause))));
        listed.map_err(halt).is_ok()
    }

    /// SKF's skills in a project's own folders for them, and their names.
    fn add_project(&mut self, project: &Project) -> FxHashSet<String> {
        let mut names = FxHashSet::default();
        for folder in &project.skill_folders {
            self.can_list(folder);
        }
        for group in project.groups() {
            if is_inside(&group, &project.root) && !self.can_search(&group) {
                continue;
            }
            if group.is_symlink() && !group.exists() {
                self.pass_over_link(&group, &project.root);
            }
            let Some(package) = project.package_of(&group) else { continue };
            let (name, shown) = (name_of(&group).to_owned(), path::relative_to(&project.root, &group));
            if !is_inside(&package, &project.root) {
                self.passed_over.push((shown, LEADS_OUT));
            } else if !names.contains(&name) {
                match Layout::of(&package, Some(project)) {
                    Ok(layout) if !layout.is_forged => {
                        self.passed_over.push((shown, NOT_FORGED));
                        continue;
                    }
                    Ok(layout) => self.add(layout),
                    Err(error) => self.skills.push(Err((name.clone(), error))),
                }
                names.insert(name);
            }
        }
        names
    }

    /// The skills at any depth below `top`, and their number. Of SKF's, those named in `taken` are there already.
    fn add_others(&mut self, top: &Path, taken: &FxHashSet<String>) -> Result<usize> {
        let (home, mut count) = (Project::at(top)?, 0);
        let found = searched(top)?;
        let seen: FxHashSet<_> = found.iter().flatten().collect();
        let installed = home.skill_folders.iter().flat_map(|folder| children(folder));
        let ignored =
            installed.filter(|package| is_package(package) && !seen.contains(package) && !package.is_symlink());
        let ignored: Vec<_> =
            ignored.filter(|package| package.real_path().is_ok_and(|real| real == *package)).collect();
        self.passed_over.extend(ignored.iter().map(|package| (path::relative_to(top, package), IGNORED)));
        for package in found {
            match package {
                Err(error) => {
                    let shown = path::relative_to(top, error.file().unwrap_or(top));
                    self.passed_over.push((shown, "it cannot be read; check its permissions"));
                }
                Ok(link) if !is_inside(&link, top) => self.pass_over_link(&link, top),
                Ok(file) if is_instructions(&file) => {
                    let real = file.real_path().map_err(|cause| Error::reading(&file, &cause))?;
                    let layout = Layout::of_documents(&real, home.clone())?;
                    self.instructions.extend(layout.filter(|_| skill_with_page(&real).is_none()));
                }
                // The search finds the skills behind it under their own names.
                Ok(link) if !is_package(&link) => {}
                Ok(package) => match found_in(&home, &package) {
                    Ok(layout) if layout.is_forged && taken.contains(&layout.name) => {}
                    Err(_) if taken.contains(name_of(&package)) => {}
                    found => {
                        count += 1;
                        let added = found.map(|layout| self.add(layout));
                        added.unwrap_or_else(|error| self.skills.push(Err((name_of(&package).to_owned(), error))));
                    }
                },
            }
        }
        Ok(count)
    }
}

/// The folder of the skill that `file` is a page of.
fn skill_with_page(file: &Path) -> Option<&Path> {
    let package = file.ancestors().skip(1).find(|above| is_package(above))?;
    (file.is_file() && is_page_of(package, file) && !is_home(package)).then_some(package)
}

/// The skill in `package`, to be audited for one page. `home` is the project that the page was found in.
fn page_of(package: &Path, page: &Path, home: Project) -> Result<Layout> {
    let layout = Layout { only: Some(page.to_owned()), ..Layout::of(package, None)? };
    let keeps_its_own = layout.is_forged || !package.starts_with(&home.root);
    Ok(if keeps_its_own { layout } else { Layout { project: home.root.clone(), home, ..layout } })
}

/// Whether a search of `folder` for Markdown finds `file`.
fn is_page_of(folder: &Path, file: &Path) -> bool {
    is_markdown(file) && !path::relative_to(folder, file).split('/').any(|name| name.starts_with('.'))
}

/// The packages below `top`, once each. Git often ignores the folders that skills are installed into as a whole, so
/// those are searched apart if the search has found nothing in them. In the user's home nothing else is searched.
fn searched(top: &Path) -> Result<Vec<Result<PathBuf>>> {
    let mut found: Vec<_> = if is_home(top) { Vec::new() } else { packages_below(top).collect() };
    for folder in Project::at(top)?.skill_folders {
        let is_within = |found: &Result<PathBuf>| {
            found.as_deref().map_or_else(Error::file, Some).is_some_and(|place| place.starts_with(&folder))
        };
        if !found.iter().any(is_within) {
            found.extend(packages_below(&folder));
        }
    }
    Ok(found)
}

/// A skill that a search of `home` came upon. One of SKF's keeps its own project, and is taken in its active version.
fn found_in(home: &Project, package: &Path) -> Result<Layout> {
    let layout = Layout::of(package, None)?;
    if !layout.is_forged {
        return Ok(Layout { project: home.root.clone(), home: home.clone(), ..layout });
    }
    match group_of(package).and_then(active_package).filter(|active| is_inside(active, &home.root)) {
        Some(active) => Layout::of(&active, None),
        None => Ok(layout),
    }
}

/// All that decides which skill a constituent is.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct ConstituentKey {
    home: Project,
    name: String,
    version: Option<String>,
    path: Option<String>,
}

impl Layout {
    pub(crate) fn key_of(&self, Constituent { name, version, path, .. }: &Constituent) -> ConstituentKey {
        ConstituentKey { home: self.home.clone(), name: name.clone(), version: version.clone(), path: path.clone() }
    }

    /// A skill that this composed stack was made from: the version it names if that is on disk, else the active one.
    pub(crate) fn constituent(&self, constituent: &Constituent) -> Result<Self> {
        let mut home = self.home.clone();
        let recorded =
            constituent.path.as_deref().and_then(path::normalize).map(|relative| self.project.join(relative));
        home.skill_folders.extend(recorded.as_deref().and_then(Path::parent).map(Path::to_owned));
        home.find(&constituent.name, constituent.version.as_deref()).or_else(|_| home.find(&constituent.name, None))
    }

    /// The other skills of this one's project.
    pub(crate) fn neighbours(&self) -> Vec<Self> {
        let mut found = Discovery::default();
        found.add_project(&self.home);
        found.skills.into_iter().flatten().filter(|other| other.name != self.name).collect()
    }
}
