//! The crates of a `Cargo.lock`: the workspace's own, and those that cargo has unpacked or that are vendored.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::{Distribution, Installed, Nature};
use crate::base::error::Result;
use crate::base::real_path::RealPath;
use crate::base::text::Document;
use crate::source::manifest::{Ecosystem, Manifest};
use crate::source::packages::spec::PackageSpec;
use crate::source::tree::Forest;

#[derive(Deserialize)]
struct Lock {
    #[serde(default)]
    package: Vec<Locked>,
}

#[derive(Deserialize)]
struct Locked {
    name: String,
    version: semver::Version,
    /// A crate of the workspace has none.
    source: Option<String>,
    /// Each is a name, with the version behind it if the lock has several.
    #[serde(default)]
    dependencies: Vec<String>,
}

/// `None` if `folder` has no lock file. Of two versions, the one that the workspace itself uses comes first.
pub(super) fn open(folder: &Path, forest: &Forest) -> Result<Option<Vec<Installed>>> {
    let file = folder.join("Cargo.lock");
    if !file.exists() {
        return Ok(None);
    }
    let document = Document::read(&file)?;
    let lock: Lock = toml::from_str(document.text.as_str()).map_err(|cause| {
        document.invalid(cause.span().map_or(0, |span| span.start), cause.message().trim(), "let cargo write it again")
    })?;
    let (own, mut locked): (Vec<_>, Vec<_>) = lock.package.into_iter().partition(|locked| locked.source.is_none());
    let direct: FxHashSet<_> = own.iter().flat_map(|member| &member.dependencies).collect();
    locked.sort_by_cached_key(|locked| {
        Reverse((direct.contains(&format!("{} {}", locked.name, locked.version)), locked.version.clone()))
    });
    let registries = registry_folders();
    let unpacked = locked.iter().filter_map(|locked| locked.unpacked(folder, &registries, forest));
    Ok(Some(members(folder, forest).into_iter().chain(unpacked).collect()))
}

fn members(workspace: &Path, forest: &Forest) -> Vec<Installed> {
    let tree = forest.folder(workspace);
    let read = |folder: &str| Manifest::read(Ecosystem::Cargo, &tree, folder);
    let mut folders = read("").map(|root| root.member_folders(&tree, "")).unwrap_or_default();
    folders.push(String::new());
    let member = |folder: String| {
        let manifest = read(&folder)?;
        let only =
            Some(Distribution { name: manifest.name?, version: manifest.version.map(|number| number.to_string()) });
        Some(Installed { folder, only, ..Installed::new(Ecosystem::Cargo, Nature::Checkout, tree.clone()) })
    };
    folders.into_iter().filter_map(member).collect()
}

/// Where cargo unpacks the crates of each registry.
fn registry_folders() -> Vec<PathBuf> {
    let home = std::env::var_os("CARGO_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
    let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo")));
    let entries = home.and_then(|home| fs::read_dir(home.join("registry/src")).ok()).into_iter().flatten().flatten();
    let mut folders: Vec<_> = entries.map(|entry| entry.path()).collect();
    folders.sort();
    folders
}

impl Locked {
    fn unpacked(&self, workspace: &Path, registries: &[PathBuf], forest: &Forest) -> Option<Installed> {
        // The name becomes part of a path.
        PackageSpec::new(Ecosystem::Cargo, &self.name, None)?;
        let with_version = format!("{}-{}", self.name, self.version);
        let is_this_version = |folder: &PathBuf| {
            let manifest = Manifest::read(Ecosystem::Cargo, &forest.folder(folder), "");
            manifest.is_some_and(|manifest| manifest.version.as_ref() == Some(&self.version))
        };
        let vendored = [&with_version, &self.name].map(|name| workspace.join("vendor").join(name));
        let vendored = vendored.into_iter().filter(|folder| folder.real_path().is_ok_and(|real| real == *folder));
        // A crate from git is not the release of the same number.
        let is_released = self.source.as_ref().is_some_and(|source| !source.starts_with("git+"));
        let released = registries.iter().filter(|_| is_released).map(|registry| registry.join(&with_version));
        let folder = vendored.filter(is_this_version).chain(released).find(|folder| folder.is_dir())?;
        let only = Some(Distribution { name: self.name.clone(), version: Some(self.version.to_string()) });
        Some(Installed { only, ..Installed::new(Ecosystem::Cargo, Nature::Environment, forest.folder(&folder)) })
    }
}
