//! `list`: the skills that a selection means.

use schemars::JsonSchema;
use serde::Serialize;

use super::results::Exclusion;
use super::selection::Selection;
use super::session::Session;
use crate::base::error::Error;
use crate::base::outcome::Outcome;
use crate::base::real_path::RealPath;
use crate::skill::{Form, Layout, Skill};
use crate::source::{SourceOptions, path};

/// The skills that were found.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Listing {
    /// `halted` if one of them cannot be read.
    pub result: Outcome,
    /// In the order asked for.
    pub skills: Vec<ListedSkill>,
    /// The folders that were passed over.
    pub(crate) excluded: Vec<Exclusion>,
}

/// One skill, without its source.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ListedSkill {
    /// Its name.
    pub name: String,
    /// The version that would be audited.
    pub version: Option<String>,
    /// `single`, `stack`, `quick` or `docs-only` for one of SKF's, `plain` for another skill, or else `document`.
    pub kind: Option<&'static str>,
    /// Its package, from the selection's folder if it lies below that.
    pub path: Option<String>,
    /// Its provenance map, likewise.
    pub map: Option<String>,
    /// The entries in that map.
    pub entries: usize,
    /// Its inline citations.
    pub citations: usize,
    /// The commits that it pins.
    pub pins: Vec<String>,
    /// Why it cannot be read.
    pub error: Option<Error>,
}

/// Finds and reads the skills, and opens no source.
pub fn list(selection: &Selection) -> Listing {
    let options = SourceOptions::default();
    let session = Session::new(selection, selection.scope(), &options);
    let folder = selection.folder.real_path().unwrap_or_default();
    let describe = |layout: &Layout| {
        let found = ListedSkill {
            name: layout.name.clone(),
            version: layout.version.clone(),
            path: Some(path::relative_to(&folder, layout.place())),
            map: layout.map.as_deref().map(|map| path::relative_to(&folder, map)),
            ..ListedSkill::default()
        };
        match Skill::load_any(layout) {
            Err(error) => ListedSkill { error: Some(error), ..found },
            Ok(skill) => ListedSkill {
                kind: Some(kind(&skill)),
                entries: skill.entries().len(),
                citations: skill.citations.len(),
                pins: skill.anchors().into_iter().filter_map(|anchor| anchor.pin).collect(),
                ..found
            },
        }
    };
    let lost = |(name, error): (String, Error)| ListedSkill { name, error: Some(error), ..ListedSkill::default() };
    let skills: Vec<_> =
        session.skills.into_iter().map(|skill| skill.map_or_else(lost, |layout| describe(&layout))).collect();
    let result = if skills.iter().any(|skill| skill.error.is_some()) { Outcome::Halted } else { Outcome::Pass };
    Listing { result, skills, excluded: session.excluded }
}

fn kind(skill: &Skill) -> &'static str {
    match &skill.metadata {
        _ if skill.layout.form != Form::Package => "document",
        _ if skill.is_plain() => "plain",
        _ if skill.is_stack() => "stack",
        _ if skill.is_docs_only() => "docs-only",
        Some(metadata) if metadata.tier.as_deref().is_some_and(|tier| tier.eq_ignore_ascii_case("quick")) => "quick",
        _ => "single",
    }
}
