//! What a team has set for SKF's own Test Skill.

use std::path::Path;

use serde::Deserialize;

use super::file::percentage;
use crate::base::error::Result;
use crate::base::text::Document;

pub(crate) const FILE: &str = "_bmad/custom/skf-test-skill.toml";
/// SKF reads the file only through this script.
const READER: &str = "_bmad/scripts/resolve_customization.py";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Customization {
    workflow: Workflow,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Workflow {
    #[serde(deserialize_with = "percentage")]
    default_threshold: Option<f64>,
}

/// Whether SKF would read the file in `project`.
pub(crate) fn applies_in(project: &Path) -> bool {
    [FILE, READER].iter().all(|file| project.join(file).is_file())
}

pub(crate) fn pass_mark(project: &Path) -> Result<Option<f64>> {
    let cure = "correct it there; default_threshold under [workflow] is a number from 0 to 100";
    Ok(Document::read(&project.join(FILE))?.parse_toml::<Customization>(cure)?.workflow.default_threshold)
}
