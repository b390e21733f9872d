//! Installed packages: a virtual environment, a `site-packages` folder, or a folder with `node_modules`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::manifest::Ecosystem;
use super::path;
use super::tree::{Forest, Tree};
use crate::base::error::{Error, Result};

const NODE_MODULES: &str = "node_modules";
const DISTRIBUTION: &str = ".dist-info";

/// The packages of one ecosystem that lie in one place. Nothing in it is imported or run.
pub(crate) struct Installed {
    pub(crate) ecosystem: Ecosystem,
    /// Its top is the `site-packages` folder, or the folder around `node_modules`.
    pub(crate) tree: Arc<Tree>,
}

impl Installed {
    pub(crate) fn open(given: &Path, forest: &Forest) -> Result<Vec<Self>> {
        let folder = given.canonicalize().map_err(|cause| Error::reading(given, &cause))?;
        let at = |ecosystem, top: &Path| Self { ecosystem, tree: forest.folder(top) };
        let mut found: Vec<_> = site_folders(&folder).iter().map(|site| at(Ecosystem::Pypi, site)).collect();
        let project = if folder.ends_with(NODE_MODULES) { folder.parent() } else { Some(&*folder) };
        found.extend(project.filter(|top| top.join(NODE_MODULES).is_dir()).map(|top| at(Ecosystem::Npm, top)));
        if found.is_empty() {
            let cure = "give --environment a virtual environment, a site-packages folder or a folder with node_modules";
            return Err(Error::invalid("holds no installed packages", cure).in_file(given));
        }
        Ok(found)
    }
}

/// `folder` itself if Python packages were installed into it, or else those of a virtual environment.
fn site_folders(folder: &Path) -> Vec<PathBuf> {
    let inside = |folder: &Path| {
        let entries = WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name().into_iter().flatten();
        entries.map(walkdir::DirEntry::into_path).collect::<Vec<_>>()
    };
    let is_distribution = |entry: &PathBuf| entry.to_string_lossy().ends_with(DISTRIBUTION);
    if folder.ends_with("site-packages") || inside(folder).iter().any(is_distribution) {
        return vec![folder.to_owned()];
    }
    let homes = inside(&folder.join("lib")).into_iter().chain([folder.join("Lib")]);
    homes.map(|home| home.join("site-packages")).filter(|site| site.is_dir()).collect()
}

/// The name and version of the distribution that put `file` into a `site-packages` tree.
pub(crate) fn distribution_of<'t>(site: &'t Tree, file: &str) -> Option<(&'t str, &'t str)> {
    let top = path::stem(file.split('/').next()?);
    let release = |folder: &'t str| folder.strip_suffix(DISTRIBUTION)?.split_once('-');
    let mut folders: Vec<_> = site.entries("").filter(|folder| release(folder).is_some()).collect();
    folders.sort_by_key(|folder| !release(folder).is_some_and(|(name, _)| name.eq_ignore_ascii_case(top)));
    let row = format!("{file},");
    let records_it = |folder: &&str| {
        site.file_in(folder, "RECORD")
            .is_some_and(|record| record.text().lines().any(|(_, line)| line.starts_with(&row)))
    };
    release(folders.into_iter().find(records_it)?)
}
