//! Which of a skill's versions in a project is meant.

use std::path::{Path, PathBuf};

use super::layout::{Layout, child, children, is_package, name_of, version_folder_name};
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

    pub(super) fn find(&self, name: &str, version: Option<&str>) -> Result<Layout> {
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
pub(super) fn active_package(group: &Path) -> Option<PathBuf> {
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
