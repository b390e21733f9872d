//! `pyproject.toml`, with the workspaces of uv, the path dependencies of uv and Poetry, and the releases it asks for.

use uv_pep508::VersionOrUrl;

use super::{Ecosystem, Manifest, Requirement, at, members_at, pairs_at, range_in, read_toml, text_at};
use crate::base::regex;
use crate::source::version::{Range, Version, from_poetry};
use crate::source::{PackageSpec, Tree, path};

/// The bytes of one requirement. Its parser follows brackets to any depth.
const REQUIREMENT_BYTES: usize = 1000;

pub(super) fn read(tree: &Tree, folder: &str) -> Option<Manifest> {
    let Some(project) = read_toml(tree, folder, "pyproject.toml") else {
        // `setup.py` is a program, so it shows no more than that a package is here.
        return tree.file_in(folder, "setup.py").map(|_| Manifest::default());
    };
    let field =
        |key: &str| ["project", "tool.poetry"].iter().find_map(|table| text_at(&project, &format!("{table}.{key}")));
    Some(Manifest {
        name: field("name").map(|name| normalised(&name)),
        version: field("version").and_then(|written| Version::parse(Ecosystem::Pypi, &written)),
        members: members_at(&project, "tool.uv.workspace"),
        requirements: requirements(tree, folder, &project),
        ..Manifest::default()
    })
}

/// The one spelling of a distribution's name, by PEP 503.
pub(in crate::source) fn normalised(name: &str) -> String {
    regex!("[-_.]+").replace_all(name, "-").to_lowercase()
}

/// One line of PEP 508.
pub(in crate::source) fn requirement(line: &str) -> Option<uv_pep508::Requirement> {
    Some(line).filter(|line| line.len() <= REQUIREMENT_BYTES)?.parse().ok()
}

/// The lines of a list, or of each list in a table.
fn lines_at<'v>(project: &'v toml::Value, keys: &str) -> impl Iterator<Item = &'v str> + use<'v> {
    let lists = at(project, keys).into_iter().chain(pairs_at(project, keys).map(|(_, list)| list));
    lists.filter_map(toml::Value::as_array).flatten().filter_map(toml::Value::as_str)
}

/// What a project, or a piece of one, asks the default index for.
pub(super) fn packages(project: &toml::Value) -> Vec<PackageSpec> {
    let lists = ["dependencies", "project.dependencies", "project.optional-dependencies", "dependency-groups"];
    let lines = lists.into_iter().flat_map(|keys| lines_at(project, keys));
    let in_groups = pairs_at(project, "tool.poetry.group").flat_map(|(_, group)| pairs_at(group, "dependencies"));
    let of_poetry = pairs_at(project, "tool.poetry.dependencies").chain(in_groups).filter_map(|(name, details)| {
        let wanted = range_in(details).filter(|_| details.get("source").is_none())?;
        PackageSpec::new(Ecosystem::Pypi, name, Some(&from_poetry(wanted))).filter(|_| name != "python")
    });
    let elsewhere = pairs_at(project, "tool.uv.sources").map(|(name, _)| name.clone());
    let elsewhere: Vec<_> = elsewhere.chain(text_at(project, "project.name")).map(|name| normalised(&name)).collect();
    let all = lines.filter_map(|line| PackageSpec::written(Ecosystem::Pypi, line)).chain(of_poetry);
    all.filter(|spec| !elsewhere.contains(&spec.name)).collect()
}

fn requirements(tree: &Tree, folder: &str, project: &toml::Value) -> Vec<(String, Requirement)> {
    let mut found = Vec::new();
    let lines =
        ["project.dependencies", "project.optional-dependencies"].into_iter().flat_map(|keys| lines_at(project, keys));
    for required in lines.filter_map(requirement) {
        let source = required.version_or_url.map(|source| match source {
            VersionOrUrl::VersionSpecifier(range) => Requirement::Release(Range::Pypi(range)),
            VersionOrUrl::Url(_) => Requirement::Elsewhere,
        });
        found.extend(source.map(|source| (required.name.to_string(), source)));
    }
    for (name, source) in
        ["tool.uv.sources", "tool.poetry.dependencies"].iter().flat_map(|table| pairs_at(project, table))
    {
        if ["git", "url"].iter().any(|key| source.get(key).is_some()) {
            found.push((normalised(name), Requirement::Elsewhere));
        } else if let Some(wanted) = range_in(source) {
            found.push((normalised(name), Requirement::release(Ecosystem::Pypi, &from_poetry(wanted))));
        }
    }
    if !found.is_empty() {
        let members = taken_from_workspace(tree, folder);
        found.retain(|(name, _)| !members.contains(name));
    }
    let in_groups = pairs_at(project, "tool.poetry.group").flat_map(|(_, group)| pairs_at(group, "dependencies"));
    let sources =
        ["tool.uv.sources", "tool.poetry.dependencies"].into_iter().flat_map(|table| pairs_at(project, table));
    let link = |(name, source): (&String, _)| Some((normalised(name), Requirement::Path(text_at(source, "path")?)));
    found.extend(sources.chain(in_groups).filter_map(link));
    found
}

/// The packages that uv takes from the workspace whatever their versions. The sources of its root hold for each member.
fn taken_from_workspace(tree: &Tree, folder: &str) -> Vec<String> {
    let mut names = Vec::new();
    let file = path::join(folder, "pyproject.toml").unwrap_or_default();
    for project in path::ancestors(&file).filter_map(|above| read_toml(tree, above, "pyproject.toml")) {
        let members = pairs_at(&project, "tool.uv.sources").filter(|(_, source)| source.get("workspace").is_some());
        names.extend(members.map(|(name, _)| normalised(name)));
    }
    names
}
