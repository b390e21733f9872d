//! `pyproject.toml`, with the workspaces of uv, the path dependencies of uv and Poetry, and the releases it asks for.

use semver::{Prerelease, Version};

use super::{Manifest, Requirement, at, members_at, pairs_at, read_toml, text_at};
use crate::base::regex;
use crate::source::{Tree, path};

pub(super) fn read(tree: &Tree, folder: &str) -> Option<Manifest> {
    let Some(project) = read_toml(tree, folder, "pyproject.toml") else {
        // `setup.py` is a program, so it shows no more than that a package is here.
        return tree.file_in(folder, "setup.py").map(|_| Manifest::default());
    };
    let field =
        |key: &str| ["project", "tool.poetry"].iter().find_map(|table| text_at(&project, &format!("{table}.{key}")));
    Some(Manifest {
        name: field("name").map(|name| normalised(&name)),
        version: field("version").and_then(|written| version(&written)),
        members: members_at(&project, "tool.uv.workspace"),
        requirements: requirements(tree, folder, &project),
        ..Manifest::default()
    })
}

/// The one spelling of a distribution's name, by PEP 503.
pub(in crate::source) fn normalised(name: &str) -> String {
    regex!("[-_.]+").replace_all(name, "-").to_lowercase()
}

fn requirements(tree: &Tree, folder: &str, project: &toml::Value) -> Vec<(String, Requirement)> {
    let extras = pairs_at(project, "project.optional-dependencies").map(|(_, list)| list);
    let lists = at(project, "project.dependencies").into_iter().chain(extras).filter_map(toml::Value::as_array);
    let mut found = Vec::new();
    for line in lists.flatten().filter_map(toml::Value::as_str) {
        if let Some(parts) = regex!(r"^\s*([A-Za-z0-9._-]+)\s*(?:\[[^\]]*\])?\s*\(?([^;)]*)").captures(line) {
            found.extend(clauses(&parts[2]).map(|clause| (normalised(&parts[1]), clause)));
        }
    }
    for (name, source) in
        ["tool.uv.sources", "tool.poetry.dependencies"].iter().flat_map(|table| pairs_at(project, table))
    {
        if ["git", "url"].iter().any(|key| source.get(key).is_some()) {
            found.push((normalised(name), Requirement::Elsewhere));
        } else if let Some(wanted) = source.get("version").unwrap_or(source).as_str() {
            found.extend(clauses(wanted).map(|clause| (normalised(name), clause)));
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

/// Whatever follows the first three numbers, such as `rc1`, makes it a pre-release, which only a bound like it lets in.
pub(super) fn version(written: &str) -> Option<Version> {
    let parts = regex!(r"^v?([0-9]+)(?:\.([0-9]+))?(?:\.([0-9]+))?[._-]?([^+]*)").captures(written.trim())?;
    let number = |index| parts.get(index).map_or(Some(0), |digits| digits.as_str().parse().ok());
    Some(Version { pre: Prerelease::new(&parts[4]).ok()?, ..Version::new(number(1)?, number(2)?, number(3)?) })
}

/// A requirement for each clause of a specifier, as PEP 440 or Poetry writes it.
pub(super) fn clauses(specifier: &str) -> impl Iterator<Item = Requirement> {
    let clauses = specifier.split(',').map(str::trim).filter(|clause| !matches!(*clause, "" | "*"));
    clauses.map(|clause| ranges(clause).map_or(Requirement::Elsewhere, Requirement::release))
}

fn ranges(clause: &str) -> Option<Vec<String>> {
    let (sign, written) = clause.split_at(clause.find(|c| !"<>=!~^ ".contains(c))?);
    // To `semver`, a version that lacks its last numbers stands for all that start like it.
    let bound = written.strip_suffix(".*").map(str::to_owned).or_else(|| Some(version(written)?.to_string()))?;
    Some(match sign.trim() {
        "" | "==" | "===" => vec![format!("={bound}")],
        "!=" => vec![format!("<{bound}"), format!(">{bound}")],
        "~=" => vec![format!(">={bound}, ={}", written.rsplit_once('.')?.0)],
        "^" | "~" => vec![clause.to_owned()],
        sign => vec![format!("{sign}{bound}")],
    })
}
