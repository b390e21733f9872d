//! What a package's manifest says of its name and of other packages, in terms that fit every ecosystem.

mod cargo;
mod go;
mod npm;
mod pypi;

use globset::Glob;

pub(super) use self::cargo::{Declared, declared as declared_crates};
pub(super) use self::pypi::{normalised, requirement as python_requirement};
use super::packages::PackageSpec;
use super::path;
use super::tree::Tree;
use super::version::{Range, Version};
use crate::base::limits;

/// A family of package managers with one kind of manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Ecosystem {
    Pypi,
    Npm,
    Cargo,
    Go,
}

/// Where a dependency comes from.
pub(super) enum Requirement {
    /// A folder, from that of the manifest.
    Path(String),
    /// A registry, unless a package at hand has a version in this range.
    Release(Range),
    /// Nothing that can be shown to be at hand: another name in a registry, a URL, or a range that cannot be read.
    Elsewhere,
}

impl Requirement {
    fn release(ecosystem: Ecosystem, range: &str) -> Self {
        Range::parse(ecosystem, range).map_or(Self::Elsewhere, Self::Release)
    }

    /// A package whose version is not written is taken for the latest, which meets any lower bound.
    fn is_met_by(&self, version: Option<&Version>) -> bool {
        match self {
            Self::Path(_) => true,
            Self::Release(range) => version.map_or_else(|| range.is_open(), |version| range.contains(version)),
            Self::Elsewhere => false,
        }
    }
}

#[derive(Default)]
pub(super) struct Manifest {
    pub(super) name: Option<String>,
    pub(super) import_name: Option<String>,
    pub(super) entry: Option<String>,
    pub(super) version: Option<Version>,
    /// What each feature turns on.
    pub(super) features: Vec<(String, String)>,
    /// Globs for the folders of its workspace. One that starts with `!` takes folders out.
    members: Vec<String>,
    /// By the name of the dependency. Each must be met.
    pub(super) requirements: Vec<(String, Requirement)>,
}

impl Manifest {
    /// `None` if `folder` has none that can be read. What would be imported from there is then unknown.
    pub(super) fn read(ecosystem: Ecosystem, tree: &Tree, folder: &str) -> Option<Self> {
        match ecosystem {
            Ecosystem::Pypi => pypi::read(tree, folder),
            Ecosystem::Npm => npm::read(tree, folder),
            Ecosystem::Cargo => cargo::read(tree, folder),
            Ecosystem::Go => go::read(tree, folder),
        }
    }

    /// Whether `other` may be the package that this one means by its name.
    pub(super) fn accepts(&self, other: &Self) -> bool {
        let mut about_other = self.requirements.iter().filter(|(name, _)| Some(name) == other.name.as_ref());
        about_other.all(|(_, requirement)| requirement.is_met_by(other.version.as_ref()))
    }

    /// The folders that the workspace at `root` takes in.
    pub(super) fn member_folders(&self, tree: &Tree, root: &str) -> Vec<String> {
        let (excluded, included): (Vec<_>, Vec<_>) = self.members.iter().partition(|glob| glob.starts_with('!'));
        let excluded: Vec<_> = excluded.iter().flat_map(|glob| folders(tree, root, &glob[1..])).collect();
        let included = included.iter().flat_map(|glob| folders(tree, root, glob));
        included.take(limits::PACKAGES).filter(|folder| !excluded.contains(folder)).collect()
    }
}

/// The names and ranges that the `package.json` or `Cargo.toml` in `folder` asks a registry for, as they are written.
pub(super) fn released_dependencies(ecosystem: Ecosystem, tree: &Tree, folder: &str) -> Vec<(String, String)> {
    let text = |name: &str| tree.file_in(folder, name).map_or("", |file| file.text().as_str());
    match ecosystem {
        Ecosystem::Npm => npm::dependencies(&serde_json::from_str(text("package.json")).unwrap_or_default()).collect(),
        Ecosystem::Cargo => {
            let manifest = read_toml(tree, folder, "Cargo.toml");
            manifest.iter().flat_map(cargo::dependencies).filter_map(cargo::released).collect()
        }
        Ecosystem::Pypi | Ecosystem::Go => Vec::new(),
    }
}

/// What a piece of a `Cargo.toml` or a `pyproject.toml` asks the default registry for, for any purpose.
pub(crate) fn packages_in_toml(text: &str) -> Vec<PackageSpec> {
    let Ok(manifest) = toml::from_str(text).map(toml::Value::Table) else { return Vec::new() };
    let crates = cargo::all_dependencies(&manifest).filter_map(cargo::released);
    let crates = crates.filter_map(|(name, range)| PackageSpec::new(Ecosystem::Cargo, &name, Some(&range)));
    crates.chain(pypi::packages(&manifest)).collect()
}

/// Whether `folder` holds a workspace of several packages.
pub(crate) fn is_workspace(tree: &Tree, folder: &str) -> bool {
    let markers = ["packages", "lerna.json", "rush.json", "nx.json", "pnpm-workspace.yaml", "go.work"];
    let has_members =
        |ecosystem| Manifest::read(ecosystem, tree, folder).is_some_and(|manifest| !manifest.members.is_empty());
    markers.iter().filter_map(|marker| path::join(folder, marker)).any(|marker| tree.has(&marker))
        || [Ecosystem::Pypi, Ecosystem::Npm, Ecosystem::Cargo].into_iter().any(has_members)
}

/// The folders that `glob` matches from `root`. Only those on the way are listed.
fn folders(tree: &Tree, root: &str, glob: &str) -> Vec<String> {
    let inside = |folder: &str| -> Vec<String> {
        let is_searched = |entry: &&str| tree.has_folder(entry) && path::file_name(entry) != "node_modules";
        // The entries of a link have other paths, so it is never followed in circles.
        tree.entries(folder).filter(|entry| path::parent(entry) == folder).filter(is_searched).map(Into::into).collect()
    };
    let mut found = vec![root.to_owned()];
    for segment in glob.trim().split('/') {
        if segment == "**" {
            let mut next = 0;
            while next < found.len().min(limits::PACKAGES) {
                found.extend(inside(&found[next]));
                next += 1;
            }
        } else if segment.contains(['*', '?', '[', '{']) {
            let Ok(pattern) = Glob::new(segment).map(|glob| glob.compile_matcher()) else { return Vec::new() };
            let entries = found.iter().flat_map(|folder| inside(folder));
            found = entries.filter(|entry| pattern.is_match(path::file_name(entry))).take(limits::PACKAGES).collect();
        } else {
            found = found.iter().filter_map(|folder| path::join(folder, segment)).collect();
        }
    }
    found
}

fn read_toml(tree: &Tree, folder: &str, name: &str) -> Option<toml::Value> {
    toml::from_str(tree.file_in(folder, name)?.text().as_str()).ok().map(toml::Value::Table)
}

/// The value below some dotted keys.
fn at<'v>(value: &'v toml::Value, keys: &str) -> Option<&'v toml::Value> {
    keys.split('.').try_fold(value, |table, key| table.get(key))
}

fn text_at(value: &toml::Value, keys: &str) -> Option<String> {
    at(value, keys)?.as_str().map(str::to_owned)
}

/// The range of a dependency, which Cargo and Poetry write alone or under `version`.
fn range_in(details: &toml::Value) -> Option<&str> {
    details.get("version").unwrap_or(details).as_str()
}

fn pairs_at<'v>(value: &'v toml::Value, keys: &str) -> impl Iterator<Item = (&'v String, &'v toml::Value)> + use<'v> {
    at(value, keys).and_then(toml::Value::as_table).into_iter().flatten()
}

/// The `members` of a workspace's table, less those under `exclude`.
fn members_at(value: &toml::Value, table: &str) -> Vec<String> {
    let list = |key: &str| {
        let items = at(value, &format!("{table}.{key}")).and_then(toml::Value::as_array);
        items.into_iter().flatten().filter_map(toml::Value::as_str)
    };
    list("members").map(str::to_owned).chain(list("exclude").map(|glob| format!("!{glob}"))).collect()
}
