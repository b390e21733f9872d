//! The packages and versions that a skill's front matter names. Its `version` is the skill's own.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::commands;
use crate::api::semantics;
use crate::base::regex;
use crate::base::text::mentions;
use crate::skill::Skill;
use crate::source::{Ecosystem, PackageSpec};
use crate::syntax::example::Framing;

type Fields = Map<String, Value>;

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
    let commands = in_prose.find_iter(compatibility(fields)).flat_map(|command| commands::packages(command.as_str()));
    items.into_iter().filter_map(spec).chain(commands.filter(PackageSpec::has_version)).collect()
}

/// That of most of its examples. A list of names does not say which registry it means.
fn main_ecosystem(skill: &Skill) -> Option<Ecosystem> {
    let mut counts = FxHashMap::<_, usize>::default();
    let fences = skill.pages.iter().flat_map(|page| page.fences());
    for language in fences.filter_map(|fence| Framing::of_tag(fence.tag()).0) {
        *counts.entry(semantics(language).dialect().ecosystem).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(ecosystem, count)| (count, ecosystem)).map(|(ecosystem, _)| ecosystem)
}

/// `spec` at the version that the front matter gives it, as in `compatibility: Requires kiln 1.4+`.
pub(super) fn with_version(skill: &Skill, fields: &Fields, spec: PackageSpec) -> PackageSpec {
    let mut pairs =
        regex!(r"([\w@][\w@/.-]*?)(?: +version +| +|@|\b)((?:(?:[=~]=|[<>]=?|\^) ?v?[0-9][0-9.]*(?:, ?<[0-9][0-9.]*)?)|\bv?[0-9][0-9.x]*\+?)").captures_iter(compatibility(fields));
    let beside_name =
        pairs.find(|pair| spec.is_named(spec.ecosystem, &pair[1].to_lowercase())).map(|pair| pair[2].to_owned());
    let is_subject = match values(fields, &["package", "library"]).find_map(Value::as_str) {
        Some(subject) => spec.is_named(spec.ecosystem, subject.trim()),
        None => skill.layout.name.starts_with(&spec.name) && mentions(&skill.layout.name, &spec.name),
    };
    // YAML reads `1.10` as the number 1.1, so only a text counts.
    let stated = values(fields, &["package-version", "library-version"]).find_map(Value::as_str).filter(|_| is_subject);
    stated.or(beside_name.as_deref()).and_then(|version| spec.at(&range(spec.ecosystem, version))).unwrap_or(spec)
}

/// `1.4+`, `1.4.x` or `1.4`, as a registry writes it.
fn range(ecosystem: Ecosystem, written: &str) -> String {
    let number = written.trim().trim_start_matches('v').trim_end_matches('.').trim_end_matches(".x");
    match number.strip_suffix('+') {
        Some(lowest) => format!(">={lowest}"),
        None if ecosystem == Ecosystem::Pypi && regex!(r"^[0-9]+(\.[0-9]+)?$").is_match(number) => {
            format!("{number}.*")
        }
        None => number.to_owned(),
    }
}
