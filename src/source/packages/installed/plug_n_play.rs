//! A project of Yarn's Plug'n'Play. Its map is read as data, and its packages are laid out as pnpm would link them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Installed, Nature};
use crate::base::error::{Error, Result};
use crate::base::real_path::RealPath;
use crate::base::regex;
use crate::base::text::Document;
use crate::source::manifest::Ecosystem;
use crate::source::mounts::{Mount, Mounts};
use crate::source::packages::spec::PackageSpec;
use crate::source::path;
use crate::source::tree::Forest;

/// Each name with its instances, by their references. The project itself has neither.
type Registry = Vec<(Option<String>, Vec<(Option<String>, Package)>)>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Package {
    package_location: String,
    package_dependencies: Vec<(String, Option<Reference>)>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Reference {
    Own(String),
    /// Of a package with another name.
    Aliased(String, String),
}

/// `None` unless `folder` lies in such a project. Nothing outside `bounds`, if given, is taken for part of it.
pub(super) fn open(folder: &Path, bounds: Option<&Path>, forest: &Forest) -> Result<Option<Installed>> {
    let is_allowed =
        |place: &Path| bounds.is_none_or(|bounds| place.real_path().is_ok_and(|it| it.starts_with(bounds)));
    let maps = folder.ancestors().flat_map(|above| [".pnp.data.json", ".pnp.cjs"].map(|name| above.join(name)));
    let Some(map) = maps.into_iter().find(|file| file.is_file() && is_allowed(file)) else { return Ok(None) };
    let (registry, top) = (read(&map)?, map.with_file_name(""));
    let tree = forest.mounted(folder.join(".pnp"), || mounts(&registry, (&top, folder), &is_allowed));
    Ok(Some(Installed::new(Ecosystem::Npm, Nature::Environment, tree)))
}

fn read(map: &Path) -> Result<Registry> {
    let document = Document::read(map)?;
    let text = document.text.as_str();
    // Yarn 4 keeps the data in a string, and Yarn 2 and 3 as an object.
    let quoted = text.split_once("const RAW_RUNTIME_STATE =");
    let data = quoted.map_or(text.into(), |(_, string)| regex!(r"\\(?:\r?\n|(.))").replace_all(string, "$1"));
    let registry = data
        .split_once("\"packageRegistryData\":")
        .and_then(|(_, rest)| serde_json::Deserializer::from_str(rest).into_iter().next()?.ok());
    registry.ok_or_else(|| Error::invalid("holds no map of packages", "run `yarn install` again").in_file(map))
}

/// `top` is the project's folder, and `folder` the user's.
fn mounts(registry: &Registry, (top, folder): (&Path, &Path), is_allowed: &dyn Fn(&Path) -> bool) -> Mounts {
    let instances =
        registry.iter().flat_map(|(name, all)| all.iter().map(move |(reference, it)| (name, reference, it)));
    let (mut mounts, mut homes, mut importers, mut workspaces) =
        (Mounts::default(), BTreeMap::new(), Vec::new(), Vec::new());
    for (index, (name, reference, package)) in instances.enumerate() {
        // The name becomes part of a path.
        let locator = name.as_deref().filter(|name| is_name(name)).zip(reference.as_deref());
        match locator.zip(mount_of(top, &package.package_location, is_allowed)) {
            Some((locator, mount)) => {
                let around = format!("node_modules/.pnp/{index}/node_modules");
                mounts.add(format!("{around}/{}", locator.0), mount);
                homes.insert(locator, format!("{around}/{}", locator.0));
                importers.push((around, package));
            }
            None if folder.starts_with(top.join(&package.package_location)) => workspaces.push(package),
            None => {}
        }
    }
    // An example gets what the user's own workspace does, and else what those around it do.
    workspaces.sort_by_key(|workspace| std::cmp::Reverse(workspace.package_location.len()));
    importers.extend(workspaces.into_iter().map(|workspace| ("node_modules".to_owned(), workspace)));
    for (around, package) in importers {
        for (name, reference) in package.package_dependencies.iter().filter(|(name, _)| is_name(name)) {
            let home = match reference {
                Some(Reference::Own(reference)) => homes.get(&(name.as_str(), reference.as_str())),
                Some(Reference::Aliased(other, reference)) => homes.get(&(other.as_str(), reference.as_str())),
                None => None,
            };
            home.into_iter().for_each(|home| mounts.add(format!("{around}/{name}"), Mount::Link(home.clone())));
        }
    }
    mounts
}

fn is_name(name: &str) -> bool {
    PackageSpec::new(Ecosystem::Npm, name, None).is_some()
}

/// `None` for a workspace, which is no release.
fn mount_of(top: &Path, location: &str, is_allowed: &dyn Fn(&Path) -> bool) -> Option<Mount> {
    // A package with peers has a made-up path, which says how far up its real one starts.
    let real = match regex!(r"^(.*?)(?:__virtual__|\$\$virtual)/[^/]+/([0-9]{1,2})/(.*)$").captures(location) {
        Some(parts) => format!("{}{}{}", &parts[1], "../".repeat(parts[2].parse().ok()?), &parts[3]),
        None => location.to_owned(),
    };
    let on_disk = |place: &str| Some(top.join(place)).filter(|place: &PathBuf| is_allowed(place));
    match real.split_once(".zip/") {
        Some((archive, inside)) => Some(Mount::Zip(on_disk(&format!("{archive}.zip"))?, path::normalize(inside)?)),
        None => on_disk(&real).filter(|_| real.contains("/node_modules/")).map(Mount::Folder),
    }
}
