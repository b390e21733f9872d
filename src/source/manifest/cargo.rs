//! `Cargo.toml`.

use super::{Manifest, Requirement, at, members_at, pairs_at, read_toml, text_at};
use crate::source::{Tree, path};

pub(super) fn read(tree: &Tree, folder: &str) -> Option<Manifest> {
    let manifest = read_toml(tree, folder, "Cargo.toml")?;
    let requirement = |(name, details): (&String, &toml::Value)| Some((crate_name(name), requirement(details)?));
    Some(Manifest {
        name: text_at(&manifest, "package.name").map(|name| crate_name(&name)),
        import_name: text_at(&manifest, "lib.name"),
        entry: text_at(&manifest, "lib.path"),
        version: version(tree, folder, &manifest).and_then(|version| version.parse().ok()),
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

fn dependencies(manifest: &toml::Value) -> impl Iterator<Item = (&String, &toml::Value)> {
    let for_targets = pairs_at(manifest, "target").flat_map(|(_, target)| pairs_at(target, "dependencies"));
    let tables = ["dependencies", "workspace.dependencies", "patch.crates-io"];
    tables.into_iter().flat_map(|table| pairs_at(manifest, table)).chain(for_targets)
}

/// The names and ranges that the text of a manifest asks the default registry for.
pub(crate) fn released_dependencies(text: &str) -> Vec<(String, String)> {
    let Ok(manifest) = toml::from_str(text).map(toml::Value::Table) else { return Vec::new() };
    let released = |(name, details): (&String, &toml::Value)| {
        let is_elsewhere =
            ["path", "git", "package", "registry", "registry-index"].iter().any(|key| details.get(key).is_some());
        let range = details.get("version").unwrap_or(details).as_str().filter(|_| !is_elsewhere)?;
        Some((name.clone(), range.to_owned()))
    };
    dependencies(&manifest).filter_map(released).collect()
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
        Some(Requirement::release([details.get("version").unwrap_or(details).as_str()?.to_owned()]))
    }
}
