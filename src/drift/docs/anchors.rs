//! `pinned.yaml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_saphyr::Spanned;

use super::{DocsCode, DocsFinding};
use crate::base::error::Result;
use crate::base::text::{Document, Position};

/// A scalar as it is written, so that `1.10` and `00123e4` are no numbers.
pub(super) type Scalar = Option<Spanned<String>>;

/// The value without stray spaces; a blank one says nothing.
pub(super) fn text(scalar: &Scalar) -> Option<&str> {
    Some(scalar.as_ref()?.value.trim()).filter(|text| !text.is_empty())
}

#[derive(Deserialize)]
pub(super) struct Pin {
    pub(super) library: Scalar,
    pub(super) version: Spanned<String>,
    pub(super) source_commit: Scalar,
    pub(super) confidence_tier: Scalar,
    pub(super) source_authority: Scalar,
}

#[derive(Deserialize)]
pub(super) struct Keys {
    pub(super) skf_version: Scalar,
    pub(super) oh_my_skills_path: Scalar,
    pub(super) illustrative_libraries: Option<Vec<String>>,
    pub(super) skills: BTreeMap<String, Pin>,
}

pub(crate) struct Anchors {
    pub(super) project: PathBuf,
    file: PathBuf,
    pub(super) keys: Keys,
}

impl Anchors {
    /// Where the file lies in a project.
    pub(crate) const PATH: &str = "docs/_data/pinned.yaml";

    pub(crate) fn read(project: &Path, file: &Path) -> Result<Self> {
        Ok(Self { keys: Document::read(file)?.parse_yaml()?, project: project.to_owned(), file: file.to_owned() })
    }

    /// The skills repository that the file names, or else SKF's default, or a project that holds its skills itself.
    pub(crate) fn skills_repository(&self) -> PathBuf {
        let beside = self.project.join("../oh-my-skills");
        match text(&self.keys.oh_my_skills_path) {
            Some(named) => self.project.join(named),
            None if !beside.exists() && self.project.join("skills").is_dir() => self.project.clone(),
            None => beside,
        }
    }

    pub(crate) fn skill_count(&self) -> usize {
        self.keys.skills.len()
    }

    /// A finding at a value of the file, or at its start.
    pub(super) fn finding(&self, code: DocsCode, value: Option<&Spanned<String>>, message: String) -> DocsFinding {
        let (line, column) =
            value.map_or((1, 1), |scalar| (scalar.referenced.line() as u32, scalar.referenced.column() as u32));
        DocsFinding::new(code, &self.project, &self.file, Position { line, column }, message)
    }
}
