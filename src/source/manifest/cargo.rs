//! `Cargo.toml`.

use super::{Ecosystem, Manifest, Requirement, at, members_at, pairs_at, range_in, read_toml, text_at};
use crate::source::version::{Range, Version};
use crate::source::{Tree, path};

/// A line in a table of dependencies.
type Line<'m> = (&'m String, &'m toml::Value);

/// A crate that a manifest depends on.
pub(in crate::source) struct Declared {
    pub(in crate::source) package: String,
    /// The name by which code imports it, if the manifest gives it another.
    pub(in crate::source) rename: Option<String>,
    pub(in crate::source) range: Option<Range>,
}

pub(super) fn read(tree: &Tree, folder: &str) -> Option<Manifest> {
    let manifest = read_toml(tree, folder, "Cargo.toml")?;
    let requirement = |(name, details): (&String, &toml::Value)| Some((crate_name(name), requirement(details)?));
    Some(Manifest {
        name: text_at(&manifest, "package.name").map(|name| crate_name(&name)),
        import_name: text_at(&manifest, "lib.name"),
        entry: text_at(&manifest, "lib.path"),
        version: version(tree, folder, &manifest).and_then(|version| Version::parse(Ecosystem::Cargo, &version)),
        features: pairs_at(&manifest, "features").flat_map(enabled_by).collect(),
        members: members_at(&manifest, "workspace"),
        requirements: dependencies(&manifest).filter_map(requirement).collect(),
    })
}

/// `glaze/tin` also turns on the optional dependency `glaze`, which is a feature.
fn enabled_by<'m>((feature, list): (&'m String, &'m toml::Value)) -> impl Iterator<Item = (String, String)> + 'm {
    let names = list.as_array().into_iter().flatten().filter_map(|item| item.as_str()?.split('/').next());
    names.map(|name| (feature.clone(), name.to_owned()))
}

fn lines_of<'m>(manifest: &'m toml::Value, table: &'static str) -> impl Iterator<Item = Line<'m>> {
    let for_targets = pairs_at(manifest, "target").flat_map(move |(_, target)| pairs_at(target, table));
    pairs_at(manifest, table).chain(for_targets)
}

/// Those that its library may import.
pub(super) fn dependencies(manifest: &toml::Value) -> impl Iterator<Item = Line<'_>> {
    ["dependencies", "workspace.dependencies", "patch.crates-io"]
        .into_iter()
        .flat_map(|table| lines_of(manifest, table))
}

pub(super) fn all_dependencies(manifest: &toml::Value) -> impl Iterator<Item = Line<'_>> {
    let others = ["dev-dependencies", "build-dependencies"].into_iter().flat_map(|table| lines_of(manifest, table));
    dependencies(manifest).chain(others)
}

/// The name and range of a line that asks the default registry.
pub(super) fn released((name, details): Line<'_>) -> Option<(String, String)> {
    let is_elsewhere =
        ["path", "git", "package", "registry", "registry-index"].iter().any(|key| details.get(key).is_some());
    Some((name.clone(), range_in(details).filter(|_| !is_elsewhere)?.to_owned()))
}

/// What the manifest in `folder` depends on. A line that it inherits is found in that of its workspace.
pub(in crate::source) fn declared(tree: &Tree, folder: &str) -> Vec<Declared> {
    let declared = |(name, details): Line<'_>| {
        let package = text_at(details, "package");
        Declared {
            rename: package.is_some().then(|| crate_name(name)),
            package: package.unwrap_or_else(|| name.clone()),
            range: range_in(details).and_then(|range| Range::parse(Ecosystem::Cargo, range)),
        }
    };
    let manifest = read_toml(tree, folder, "Cargo.toml");
    let lines = manifest.iter().flat_map(all_dependencies);
    lines.filter(|(_, details)| details.get("workspace").is_none()).map(declared).collect()
}

/// Its own, or the one that it inherits from its workspace.
fn version(tree: &Tree, folder: &str, manifest: &toml::Value) -> Option<String> {
    if at(manifest, "package.version.workspace").is_none() {
        return text_at(manifest, "package.version");
    }
    let read = |root: &str| read_toml(tree, root, "Cargo.toml").filter(|root| root.get("workspace").is_some());
    let workspace = match text_at(manifest, "package.workspace") {
        Some(root) => read(&path::join(folder, &root)?),
        None => path::ancestors(&path::join(folder, "Cargo.toml")?).find_map(read),
    };
    text_at(&workspace?, "workspace.package.version")
}

fn crate_name(package: &str) -> String {
    package.replace('-', "_")
}

fn requirement(details: &toml::Value) -> Option<Requirement> {
    if let Some(path) = text_at(details, "path") {
        Some(Requirement::Path(path))
    } else if ["package", "git"].iter().any(|key| details.get(key).is_some()) {
        Some(Requirement::Elsewhere)
    } else {
        Some(Requirement::release(Ecosystem::Cargo, range_in(details)?))
    }
}
