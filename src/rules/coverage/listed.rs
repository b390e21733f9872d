//! The names that a skill lists for itself, which stand in for a surface that cannot be read.

use std::collections::BTreeSet;

use crate::semantic::Name;
use crate::skill::Skill;

/// Prefixes under which a library shadows an export for one renderer.
const RENDERERS: [&str; 3] = ["mobile_", "web_", "ssr_"];

/// How many exports the map names, the metadata names, and both name together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct State2Counts {
    pub(crate) provenance: usize,
    pub(crate) metadata: usize,
    pub(crate) union: usize,
}

pub(super) fn in_map(skill: &Skill) -> BTreeSet<&str> {
    without_members(skill, skill.entries().iter().map(|entry| entry.name.as_str()).collect())
}

pub(super) fn in_metadata(skill: &Skill) -> BTreeSet<&str> {
    without_members(
        skill,
        skill.metadata.iter().flat_map(|metadata| &metadata.exports).map(|(name, _)| name.as_str()).collect(),
    )
}

/// A method is counted with its type.
fn without_members<'a>(skill: &Skill, names: BTreeSet<&'a str>) -> BTreeSet<&'a str> {
    let methods = skill.entries().iter().filter(|entry| entry.kind.is_method() && entry.name.contains('.'));
    let methods: BTreeSet<_> = methods.map(|entry| entry.name.as_str()).collect();
    let has_listed_owner = |name: &str| name.rsplit_once('.').is_some_and(|(owner, _)| names.contains(owner));
    let is_member = |name: &str| name.contains("::") || methods.contains(name) || has_listed_owner(name);
    names.iter().copied().filter(|name| !name.is_empty() && !is_member(name)).collect()
}

/// The export that `name` is a bookkeeping twin of. A renderer's prefix makes one only beside its base.
pub(super) fn twin_base(name: &str, exists: impl Fn(&str) -> bool) -> Option<&str> {
    let shadowed = || RENDERERS.iter().find_map(|prefix| name.strip_prefix(prefix)).filter(|base| exists(base));
    Name::twin_base(name).or_else(shadowed)
}

/// `names` with each twin folded into its base, unless the skill documents the twin in its own right.
pub(super) fn fold<'a>(names: &BTreeSet<&'a str>, is_documented: impl Fn(&str) -> bool) -> BTreeSet<&'a str> {
    let base = |name: &'a str| twin_base(name, |other| names.contains(other)).filter(|_| !is_documented(name));
    names.iter().map(|name| base(name).unwrap_or(name)).collect()
}
