//! `package.json`, with the workspaces of npm, Yarn, pnpm and Lerna.

use serde_json::Value;

use super::{Ecosystem, Manifest, Requirement};
use crate::source::Tree;
use crate::source::version::Version;

pub(super) fn read(tree: &Tree, folder: &str) -> Option<Manifest> {
    let text = |name: &str| Some(tree.file_in(folder, name)?.text().as_str());
    let json = |name: &str| serde_json::from_str::<Value>(text(name)?).ok();
    let pnpm = text("pnpm-workspace.yaml").and_then(|yaml| serde_saphyr::from_str::<Value>(yaml).ok());
    let package = json("package.json").or_else(|| pnpm.is_some().then_some(Value::Null))?;
    let (pnpm, lerna) = (pnpm.unwrap_or_default(), json("lerna.json").unwrap_or_default());
    let lists = [&package["workspaces"], &package["workspaces"]["packages"], &pnpm["packages"], &lerna["packages"]];
    let members = lists.into_iter().filter_map(Value::as_array).flatten().filter_map(Value::as_str);
    let requirement = |(name, wanted): (String, String)| Some((name, requirement(&wanted)?));
    Some(Manifest {
        name: package["name"].as_str().map(str::to_owned),
        version: package["version"].as_str().and_then(|version| Version::parse(Ecosystem::Npm, version)),
        members: members.map(str::to_owned).collect(),
        requirements: dependencies(&package).filter_map(requirement).collect(),
        ..Manifest::default()
    })
}

/// Without those for development: the root of a workspace may try out an old release of a member.
pub(super) fn dependencies(package: &Value) -> impl Iterator<Item = (String, String)> {
    let tables = ["dependencies", "optionalDependencies", "peerDependencies"].map(|table| package[table].as_object());
    tables
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|(name, wanted)| Some((name.clone(), wanted.as_str()?.to_owned())))
}

/// `None` for `workspace:` and `*`, which take the member whatever its version.
fn requirement(wanted: &str) -> Option<Requirement> {
    match wanted.split_once(':') {
        Some(("file" | "link" | "portal", path)) => Some(Requirement::Path(path.to_owned())),
        Some(("workspace", path)) => path.starts_with('.').then(|| Requirement::Path(path.to_owned())),
        Some(_) => Some(Requirement::Elsewhere),
        None if wanted.starts_with('.') => Some(Requirement::Path(wanted.to_owned())),
        None => (!matches!(wanted.trim(), "" | "*")).then(|| Requirement::release(Ecosystem::Npm, wanted)),
    }
}
