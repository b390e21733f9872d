//! Which of a skill's versions in a project is meant.

use std::path::{Path, PathBuf};

use super::layout::{Layout, MAP, child, children, is_package, name_of, version_folder_name};
use super::project::{Project, is_inside};
use super::walk::is_scratch;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::text::{Document, near_names};

impl Project {
    /// The folders that may each hold one skill, in all its versions.
    pub(super) fn groups(&self) -> Vec<PathBuf> {
        self.skill_folders
            .iter()
            .flat_map(|folder| children(folder))
            .filter(|child| !is_scratch(name_of(child)))
            .collect()
    }

    /// The package that one of [`Self::groups`] stands for, even if it has lost its page.
    pub(super) fn package_of(&self, group: &Path) -> Option<PathBuf> {
        let data = self.forge.join(name_of(group));
        let has_map = || children(&data).iter().chain([&data]).any(|folder| folder.join(MAP).is_file());
        let was_forged =
            || group.is_dir() && (has_map() || text_at(&group.join("metadata.json"), &["generated_by"]).is_some());
        active_package(group).or_else(|| was_forged().then(|| group.to_owned()))
    }

    pub(super) fn find(&self, name: &str, version: Option<&str>) -> Result<Layout> {
        let groups: Vec<_> =
            self.skill_folders.iter().filter_map(|folder| child(folder, version_folder_name(name)?)).collect();
        let wanted = version.map(|version| version_folder_name(version).unwrap_or_default());
        for group in &groups {
            let exact = wanted.and_then(|wanted| version_package(group, wanted));
            let Some(package) =
                exact.or_else(|| self.package_of(group)).filter(|package| is_inside(package, &self.root))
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

/// The folder that holds all versions of `package`, in the versioned layout.
pub(super) fn group_of(package: &Path) -> Option<&Path> {
    package.ancestors().nth(2).filter(|group| name_of(group) == name_of(package))
}

fn version_package(group: &Path, version: &str) -> Option<PathBuf> {
    // One that has lost its page is still meant, and its audit says what is wrong.
    let is_one = |package: &PathBuf| is_package(package) || child(package, "metadata.json").is_some();
    Some(group.join(version_folder_name(version)?).join(name_of(group))).filter(is_one)
}

/// The versions on disk, oldest first.
fn versions(group: &Path) -> Vec<String> {
    let mut versions: Vec<_> = children(group).iter().map(|child| name_of(child).to_owned()).collect();
    versions.retain(|version| version != "active" && version_package(group, version).is_some());
    versions.sort_by_key(|version| semver::Version::parse(version).ok());
    versions
}

fn text_at(file: &Path, keys: &[&str]) -> Option<String> {
    let document = Document::read(file).ok().filter(|_| !file.is_symlink())?;
    let (last, outer) = keys.split_last()?;
    outer.iter().try_fold(document.json_object().ok()?, |object, key| object.get(key)?.object())?.text(last)
}

/// The version that `active` names. On Windows it is a copy, or a file that holds the link's text.
fn linked_version(group: &Path) -> Option<String> {
    let active = group.join("active");
    match std::fs::read_link(&active) {
        Ok(target) => Some(name_of(&target).to_owned()),
        Err(_) if active.is_dir() => text_at(&active.join(name_of(group)).join("metadata.json"), &["version"]),
        Err(_) => Document::read(&active).ok().map(|document| document.text.as_str().trim().to_owned()),
    }
}

fn exported_version(group: &Path) -> Option<String> {
    text_at(&group.with_file_name(".export-manifest.json"), &["exports", name_of(group), "active_version"])
}

/// The version that SKF would take: by the `active` link, the export manifest, the flat layout, or else the newest.
pub(super) fn active_package(group: &Path) -> Option<PathBuf> {
    let linked =
        linked_version(group).and_then(|version| Some(group.join(version_folder_name(&version)?).join(name_of(group))));
    (linked.filter(|package| package.is_dir()))
        .or_else(|| version_package(group, "active").filter(|package| package.is_dir()))
        .or_else(|| version_package(group, &exported_version(group)?))
        .or_else(|| is_package(group).then(|| group.to_owned()))
        .or_else(|| version_package(group, versions(group).last()?))
}

impl Layout {
    /// The other versions that the link or the manifest calls active, where this one was taken for that, and why.
    pub(crate) fn versions_passed_over(&self) -> Vec<(String, &'static str)> {
        let Some(group) = group_of(&self.package).filter(|group| active_package(group).as_ref() == Some(&self.package))
        else {
            return Vec::new();
        };
        let own = self.version.as_deref().and_then(version_folder_name);
        let named = [
            (linked_version(group), "`active` names it, but it is not on disk"),
            (
                exported_version(group),
                "the export manifest calls it active, but is out of date; export the skill again",
            ),
        ];
        let other = |(version, why): (Option<String>, _)| {
            let version =
                version.filter(|version| version_folder_name(version).is_some_and(|folder| Some(folder) != own))?;
            Some((format!("version {version}"), why))
        };
        named.into_iter().filter_map(other).collect()
    }
}
