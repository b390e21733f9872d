//! The packages and versions that a skill's front matter names. Its `version` is the skill's own.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::{commands, prose};
use crate::base::regex;
use crate::base::text::mentions;
use crate::semantic::dialect;
use crate::skill::Skill;
use crate::source::{Ecosystem, PackageSpec};
use crate::syntax::example::Framing;

pub(super) type Fields = Map<String, Value>;

/// The values of some keys, at the top or under `metadata`, spelled with hyphens or underscores.
fn values<'f>(fields: &'f Fields, keys: &'f [&str]) -> impl Iterator<Item = &'f Value> {
    let all = fields.iter().chain(fields.get("metadata").and_then(Value::as_object).into_iter().flatten());
    all.filter(|(key, _)| keys.contains(&key.to_lowercase().replace('_', "-").as_str())).map(|(_, value)| value)
}

fn compatibility(fields: &Fields) -> &str {
    values(fields, &["compatibility"]).find_map(Value::as_str).unwrap_or_default()
}

pub(super) fn listed(skill: &Skill, fields: &Fields) -> Vec<PackageSpec> {
    let mut items = Vec::new();
    for value in values(fields, &["dependencies", "packages", "package", "library"]) {
        match value {
            Value::Array(list) => items.extend(list.iter().filter_map(Value::as_str)),
            // A comma also parts the bounds of one range.
            Value::String(text) => {
                items.extend(regex!(r"[^,\s](?:[^,]|,\s*[<>=!~])*").find_iter(text).map(|item| item.as_str()))
            }
            _ => {}
        }
    }
    let ecosystem = if items.is_empty() { None } else { main_ecosystem(skill) };
    let spec = |item: &str| item.parse().ok().or_else(|| PackageSpec::written(ecosystem?, item));
    // Words follow a command in prose, so only its first argument is taken.
    let in_prose = regex!(r#"\b(pip3? install|(uv|npm|pnpm|yarn|bun|cargo) (add|install)) \S*[\w\]*"']"#);
    let commands = in_prose.find_iter(compatibility(fields)).flat_map(|command| commands::in_line(command.as_str()));
    let installed = commands.flat_map(|command| command.packages).filter(PackageSpec::has_version);
    items.into_iter().filter_map(spec).chain(installed).collect()
}

/// That of most of its examples. A list of names does not say which registry it means.
fn main_ecosystem(skill: &Skill) -> Option<Ecosystem> {
    let mut counts = FxHashMap::<_, usize>::default();
    let fences = skill.pages.iter().flat_map(|page| page.fences());
    for language in fences.filter_map(|fence| Framing::of_tag(fence.tag()).0) {
        *counts.entry(dialect(language).ecosystem).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(ecosystem, count)| (count, ecosystem)).map(|(ecosystem, _)| ecosystem)
}

/// Each word of `compatibility` that has a version beside it, with that version.
pub(super) fn stated(fields: &Fields) -> Vec<(String, String)> {
    prose::pairs(compatibility(fields))
}

/// The `package_version`, if it is that of `spec`.
pub(super) fn version_of<'f>(skill: &Skill, fields: &'f Fields, spec: &PackageSpec) -> Option<&'f str> {
    let is_subject = match values(fields, &["package", "library"]).find_map(Value::as_str) {
        Some(subject) => spec.is_named(spec.ecosystem, subject.trim()),
        None => skill.layout.name.starts_with(&spec.name) && mentions(&skill.layout.name, &spec.name),
    };
    // YAML reads `1.10` as the number 1.1, so only a text counts.
    values(fields, &["package-version", "library-version"]).find_map(Value::as_str).filter(|_| is_subject)
}
