//! A project: the folder that holds skills and their forge data.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::layout::{children, is_package, name_of};
use crate::base::error::{Error, Result};
use crate::base::real_path::RealPath;
use crate::base::text::Document;
use crate::source::path;

const CONFIG: &str = "_bmad/skf/config.yaml";
/// Where skills are compiled or installed when no configuration says otherwise.
const SKILL_FOLDERS: [&str; 4] = ["skills", "skf-skills", ".claude/skills", ".agents/skills"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Project {
    pub(crate) root: PathBuf,
    /// The first that holds a skill has the last word on it.
    pub(super) skill_folders: Vec<PathBuf>,
    /// The folders for skills that a link puts outside the project, or nowhere.
    pub(super) unfollowed: Vec<PathBuf>,
    pub(super) forge: PathBuf,
}

#[derive(Default, Deserialize)]
struct Config {
    skills_output_folder: Option<String>,
    forge_data_folder: Option<String>,
}

impl Project {
    /// The project whose top is `root`, a canonical path.
    pub(super) fn at(root: &Path) -> Result<Self> {
        let file = root.join(CONFIG);
        let config = if is_inside(&file, root) { Document::read(&file)?.parse_yaml::<Option<Config>>()? } else { None };
        let config = config.unwrap_or_default();
        let folder = |value: &str| {
            let value = value.trim().trim_start_matches("{project-root}").trim_start_matches(['/', '\\']);
            path::normalize(value).map(|folder| root.join(folder)).ok_or_else(|| {
                Error::invalid(format!("`{value}` lies outside the project"), "give a path below the project")
                    .in_file(&file)
            })
        };
        let folders = config.skills_output_folder.as_deref().into_iter().chain(SKILL_FOLDERS);
        let mut skill_folders = folders.map(folder).collect::<Result<Vec<_>>>()?;
        let is_unfollowed = |folder: &&PathBuf| !is_inside(folder, root) && (folder.is_dir() || folder.is_symlink());
        let unfollowed = skill_folders.iter().filter(is_unfollowed).cloned().collect();
        skill_folders.retain(|folder| folder.is_dir() && is_inside(folder, root));
        let forge = folder(config.forge_data_folder.as_deref().unwrap_or("forge-data"))?;
        Ok(Self { root: root.to_owned(), skill_folders, unfollowed, forge })
    }

    pub(crate) fn is_at(folder: &Path) -> bool {
        folder.join(CONFIG).is_file() || SKILL_FOLDERS.iter().any(|name| folder.join(name).is_dir())
    }

    /// The project around `skills`, a folder of skills. A skill that stands alone is its own project.
    pub(super) fn around(skills: &Path, alone: &Path) -> Result<Self> {
        let configured = skills.ancestors().find(|folder| folder.join(CONFIG).is_file()).map(Self::at).transpose()?;
        if let Some(project) = configured.filter(|project| project.skill_folders.iter().any(|folder| folder == skills))
        {
            return Ok(project);
        }
        let named = || {
            let depth =
                SKILL_FOLDERS.iter().filter(|name| skills.ends_with(name)).map(|name| name.split('/').count()).max();
            skills.ancestors().nth(depth?)
        };
        let root = named().or_else(|| skills.ancestors().take(2).find(|folder| folder.join("forge-data").is_dir()));
        // Installing a skill for one's user does not open one's home to it.
        let mut project = Self::at(root.map_or(alone, |root| if is_home(root) { skills } else { root }))?;
        project.skill_folders.retain(|folder| folder != skills);
        project.skill_folders.insert(0, skills.to_owned());
        Ok(project)
    }
}

/// The outermost skill that is, or holds, the canonical `folder`. One of SKF's is the folder of all its versions.
pub(crate) fn skill_around(folder: &Path) -> Option<&Path> {
    let has_versions = |group: &Path| {
        let is_version = |child: &PathBuf| name_of(child).starts_with(|first: char| first.is_ascii_digit());
        children(group)
            .iter()
            .filter(|child| is_version(child))
            .any(|version| is_package(&version.join(name_of(group))))
    };
    folder.ancestors().filter(|above| is_package(above) || has_versions(above)).last()
}

pub(crate) fn is_home(folder: &Path) -> bool {
    std::env::home_dir().and_then(|home| home.real_path().ok()).is_some_and(|home| home == folder)
}

/// Whether `path` exists and, with its links followed, lies in the canonical folder `top`.
pub(crate) fn is_inside(path: &Path, top: &Path) -> bool {
    path.real_path().is_ok_and(|real| real.starts_with(top))
}
