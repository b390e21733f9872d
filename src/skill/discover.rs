//! From what the user typed to the skills that it means.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::layout::{Layout, child, children, is_package, name_of, version_folder_name};
use super::map::Constituent;
use super::project::{Project, is_inside};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::text::{Document, near_names};
use crate::source::path;

/// The skills that some selectors mean, once each.
#[derive(Default)]
pub(crate) struct Discovery {
    /// A selector or skill that is broken keeps its place, under its name.
    pub(crate) skills: Vec<Result<Layout, (String, Error)>>,
    /// Folders that were passed over, and why.
    pub(crate) passed_over: Vec<(String, &'static str)>,
    seen: FxHashSet<PathBuf>,
}

/// Each selector is a name, `name@version`, a package folder or its `SKILL.md`, or a project. None means the project
/// around `folder`.
pub(crate) fn discover(folder: &Path, selectors: &[String]) -> Discovery {
    let mut found = Discovery::default();
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let project = folder.ancestors().find(|ancestor| Project::is_at(ancestor));
    if selectors.is_empty() {
        let top = project.filter(|_| !is_package(&folder)).unwrap_or(&folder);
        found.add_path(top).unwrap_or_else(|error| found.skills.push(Err((name_of(top).to_owned(), error))));
    }
    for selector in selectors {
        let added = found.add_selector(&folder, project, selector.trim());
        added.unwrap_or_else(|error| found.skills.push(Err((selector.clone(), error))));
    }
    found
}

impl Discovery {
    fn add(&mut self, layout: Layout) {
        if self.seen.insert(layout.package.clone()) {
            self.skills.push(Ok(layout));
        }
    }

    fn add_selector(&mut self, folder: &Path, project: Option<&Path>, selector: &str) -> Result<()> {
        let as_path = folder.join(selector);
        let is_name = !selector.contains(['/', '\\'])
            && !selector.starts_with('.')
            && !is_package(&as_path)
            && !as_path.is_file();
        if !is_name {
            return self.add_path(&as_path);
        }
        let (name, version) =
            selector.split_once('@').map_or((selector, None), |(name, version)| (name, Some(version)));
        let project = Project::at(project.unwrap_or(folder))?;
        match project.find(name, version) {
            // A clone of the library often bears the skill's name, so a folder counts only after the name.
            Err(_) if as_path.exists() => self.add_path(&as_path),
            found => found.map(|layout| self.add(layout)),
        }
    }

    fn add_path(&mut self, given: &Path) -> Result<()> {
        let real = given.canonicalize().map_err(|cause| Error::reading(given, &cause))?;
        let is_page = ["SKILL.md", "metadata.json"].iter().any(|file| name_of(given).eq_ignore_ascii_case(file));
        let folder = if is_page { given.parent().unwrap_or(given) } else { &real };
        let in_version_folder =
            || real.parent().map(|group| real.join(name_of(group))).filter(|package| is_package(package));
        let package = active_package(folder).or_else(in_version_folder).or_else(|| is_page.then(|| folder.to_owned()));
        if let Some(package) =
            package.filter(|_| is_page || !Project::is_at(&real) || child(&real, "metadata.json").is_some())
        {
            return Layout::of(&package, None).map(|layout| self.add(layout));
        }
        let mut project = Project::at(&real)?;
        if !Project::is_at(&real) {
            project = Project::around(&real, &real)?;
            project.skill_folders.truncate(1);
        }
        if self.add_project(&project) == 0 {
            let cure = "name a folder that holds a SKILL.md and a metadata.json, or a project with a skills folder";
            return Err(Error::new(ErrorKind::NotSkfOutput, "holds no Skill Forge skill", cure).in_file(given));
        }
        Ok(())
    }

    fn add_project(&mut self, project: &Project) -> usize {
        let mut names = FxHashSet::default();
        for group in project.groups() {
            let Some(package) = active_package(&group) else { continue };
            let (name, shown) = (name_of(&group).to_owned(), path::relative_to(&project.root, &group));
            if !is_inside(&package, &project.root) {
                self.passed_over.push((shown, "a link that leads outside the project"));
            } else if !names.contains(&name) {
                match Layout::of(&package, Some(project)) {
                    Ok(layout) if !layout.is_forged => {
                        self.passed_over.push((shown, "not written by Skill Forge"));
                        continue;
                    }
                    Ok(layout) => self.add(layout),
                    Err(error) => self.skills.push(Err((name.clone(), error))),
                }
                names.insert(name);
            }
        }
        names.len()
    }
}

impl Project {
    /// The folders that may each hold one skill, in all its versions.
    fn groups(&self) -> Vec<PathBuf> {
        let is_skill =
            |name: &str| !matches!(name, "_batch" | "_campaign" | "improvement-queue") && !name.contains(".skf-");
        self.skill_folders.iter().flat_map(|folder| children(folder)).filter(|child| is_skill(name_of(child))).collect()
    }

    fn find(&self, name: &str, version: Option<&str>) -> Result<Layout> {
        let groups: Vec<_> =
            self.skill_folders.iter().filter_map(|folder| child(folder, version_folder_name(name)?)).collect();
        let wanted = version.map(|version| version_folder_name(version).unwrap_or_default());
        for group in &groups {
            let exact = wanted.and_then(|wanted| version_package(group, wanted));
            let Some(package) =
                exact.or_else(|| active_package(group)).filter(|package| is_inside(package, &self.root))
            else {
                continue;
            };
            let layout = Layout::of(&package, Some(self))?;
            if wanted.is_none() || wanted == layout.version.as_deref().and_then(version_folder_name) {
                return Ok(layout);
            }
        }
        let (problem, choices) = match version.filter(|_| !groups.is_empty()) {
            Some(version) => (
                format!("`{name}` has no version {version}"),
                groups.iter().flat_map(|group| versions(group)).collect(),
            ),
            None => {
                let all = self.groups();
                let near = near_names(name, all.iter().map(|child| name_of(child)));
                (format!("no skill is named `{name}`"), near.into_iter().map(str::to_owned).collect::<Vec<_>>())
            }
        };
        let cure = match choices.join(", ") {
            none if none.is_empty() => "run `skf-audit list` in the project, or give the skill's folder".to_owned(),
            choices => format!("did you mean {choices}?"),
        };
        Err(Error::new(ErrorKind::InputMissing, problem, cure).in_file(&self.root))
    }
}

fn version_package(group: &Path, version: &str) -> Option<PathBuf> {
    Some(group.join(version_folder_name(version)?).join(name_of(group))).filter(|package| is_package(package))
}

/// The versions on disk, oldest first.
fn versions(group: &Path) -> Vec<String> {
    let mut versions: Vec<_> = children(group).iter().map(|child| name_of(child).to_owned()).collect();
    versions.retain(|version| version != "active" && version_package(group, version).is_some());
    versions.sort_by_key(|version| semver::Version::parse(version).ok());
    versions
}

/// The version that SKF would take: by the `active` link, the export manifest, the flat layout, or else the newest.
fn active_package(group: &Path) -> Option<PathBuf> {
    let text_at = |file: &Path, keys: &[&str]| {
        let document = Document::read(file).ok().filter(|_| !file.is_symlink())?;
        let (last, outer) = keys.split_last()?;
        outer.iter().try_fold(document.json_object().ok()?, |object, key| object.get(key)?.object())?.text(last)
    };
    let (name, active) = (name_of(group), group.join("active"));
    // On Windows `active` is a copy, or a file that holds the link's text.
    let linked = match std::fs::read_link(&active) {
        Ok(target) => Some(name_of(&target).to_owned()),
        Err(_) if active.is_dir() => text_at(&active.join(name).join("metadata.json"), &["version"]),
        Err(_) => Document::read(&active).ok().map(|document| document.text.as_str().trim().to_owned()),
    };
    let exported = || text_at(&group.with_file_name(".export-manifest.json"), &["exports", name, "active_version"]);
    (linked.and_then(|version| version_package(group, &version)))
        .or_else(|| version_package(group, "active"))
        .or_else(|| version_package(group, &exported()?))
        .or_else(|| is_package(group).then(|| group.to_owned()))
        .or_else(|| version_package(group, versions(group).last()?))
}

impl Layout {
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
