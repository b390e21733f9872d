//! The crates of a `Cargo.lock`: the workspace's own, and those that cargo has unpacked or that are vendored.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Distribution, Installed, Nature, Serves};
use crate::base::error::Result;
use crate::base::real_path::RealPath;
use crate::base::text::Document;
use crate::source::manifest::{Declared, Ecosystem, Manifest, declared_crates};
use crate::source::packages::spec::{PackageSpec, letters};
use crate::source::tree::Forest;
use crate::source::version::Version;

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

/// `None` if `folder` has no lock file. The crates that the workspace itself depends on come before the others.
pub(super) fn open(folder: &Path, forest: &Forest) -> Result<Option<Vec<Installed>>> {
    let file = folder.join("Cargo.lock");
    if !file.exists() {
        return Ok(None);
    }
    let lock: Lock = Document::read(&file)?.parse_toml("let cargo write it again")?;
    let (own, mut locked): (Vec<_>, Vec<_>) = lock.package.into_iter().partition(|locked| locked.source.is_none());
    locked.sort_by_key(|locked| Reverse(locked.version.clone()));
    let (registries, mut found) = (registry_folders(), members(folder, forest));
    let unpacked = |locked: &Locked| locked.unpacked(folder, &registries, forest);
    let is_direct =
        |locked: &&Locked| own.iter().flat_map(|member| &member.dependencies).any(|entry| locked.is_meant_by(entry));
    let direct: Vec<_> = locked.iter().filter(is_direct).collect();

    let (tree, mut lacking) = (forest.folder(folder), Vec::new());
    let manifests = found.iter().map(|member| member.folder.as_str()).chain([""]);
    let mut declared: Vec<_> = manifests.flat_map(|folder| declared_crates(&tree, folder)).collect();
    declared.sort_by_key(|declared| declared.rename.is_none());
    for declared in declared {
        let Some(locked) = direct.iter().find(|locked| locked.fits(&declared)) else { continue };
        match unpacked(locked) {
            Some(place) => found.push(Installed { serves: declared.rename.map_or(Serves::Any, Serves::Only), ..place }),
            // No namesake may stand in for it.
            None => lacking.push(letters(declared.rename.as_ref().unwrap_or(&locked.name))),
        }
    }
    let others = direct.into_iter().chain(locked.iter().filter(|locked| !is_direct(locked)));
    found.extend(others.filter(|locked| !lacking.contains(&letters(&locked.name))).filter_map(unpacked));
    Ok(Some(found))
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
        Some(Installed {
            folder,
            only,
            serves: Serves::Any,
            ..Installed::new(Ecosystem::Cargo, Nature::Checkout, tree.clone())
        })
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
    /// Whether it is what an entry in the `dependencies` of another means.
    fn is_meant_by(&self, entry: &str) -> bool {
        let mut words = entry.split(' ');
        words.next() == Some(&self.name) && words.next().is_none_or(|version| version == self.version.to_string())
    }

    fn fits(&self, declared: &Declared) -> bool {
        let is_in_range =
            declared.range.as_ref().is_none_or(|range| range.contains(&Version::Cargo(self.version.clone())));
        declared.package == self.name && is_in_range
    }

    fn unpacked(&self, workspace: &Path, registries: &[PathBuf], forest: &Forest) -> Option<Installed> {
        // The name becomes part of a path.
        PackageSpec::new(Ecosystem::Cargo, &self.name, None)?;
        let with_version = format!("{}-{}", self.name, self.version);
        let is_this_version = |folder: &PathBuf| {
            let manifest = Manifest::read(Ecosystem::Cargo, &forest.folder(folder), "");
            manifest.is_some_and(|manifest| manifest.version == Some(Version::Cargo(self.version.clone())))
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
