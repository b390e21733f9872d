//! `Cargo.toml`.

use super::{Manifest, Requirement, members_at, pairs_at, read_toml, text_at};
use crate::source::Tree;

pub(super) fn read(tree: &Tree, folder: &str) -> Option<Manifest> {
    let manifest = read_toml(tree, folder, "Cargo.toml")?;
    let for_targets = pairs_at(&manifest, "target").flat_map(|(_, target)| pairs_at(target, "dependencies"));
    let tables = ["dependencies", "workspace.dependencies", "patch.crates-io"];
    let dependencies = tables.into_iter().flat_map(|table| pairs_at(&manifest, table)).chain(for_targets);
    let requirement = |(name, details): (&String, &toml::Value)| Some((crate_name(name), requirement(details)?));
    Some(Manifest {
        name: text_at(&manifest, "package.name").map(|name| crate_name(&name)),
        import_name: text_at(&manifest, "lib.name"),
        entry: text_at(&manifest, "lib.path"),
        version: text_at(&manifest, "package.version").and_then(|version| version.parse().ok()),
        members: members_at(&manifest, "workspace"),
        requirements: dependencies.filter_map(requirement).collect(),
    })
}

fn crate_name(package: &str) -> String {
    package.replace('-', "_")
}

fn requirement(details: &toml::Value) -> Option<Requirement> {
    if let Some(path) = text_at(details, "path") {
        Some(Requirement::Path(path))
    } else if details.get("package").is_some() {
        Some(Requirement::Renamed)
    } else {
        details.get("version").unwrap_or(details).as_str()?.parse().ok().map(Requirement::Release)
    }
}
