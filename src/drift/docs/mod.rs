//! A project's `pinned.yaml` against the skills that it describes, and its prose against `pinned.yaml`.

mod anchors;
mod prose;
mod records;

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use anchors::Anchors;
pub(crate) use prose::Libraries;
pub(crate) use records::{package_version, skills};

use crate::base::text::{Position, Span};
use crate::rules::finding::Location;
use crate::source::path;

/// What is wrong, by the codes of SKF's own check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub(crate) enum DocsCode {
    /// There is no usable `package.json`, or no skills repository.
    Critical,
    /// `pinned.yaml` has no `skf_version`.
    MissingAnchor,
    /// `package.json` has no `version`.
    MissingPkgVersion,
    /// Those two differ.
    SkfVersionDrift,
    /// A pinned skill has no `metadata.json` at that version.
    Missing,
    /// Its `metadata.json` cannot be read.
    Unparseable,
    /// Its `version` differs.
    VersionDrift,
    /// Its `source_commit` differs.
    CommitDrift,
    /// Its `confidence_tier` differs.
    TierDrift,
    /// Its `source_authority` differs.
    AuthorityDrift,
    /// Prose names a version of a library that is not pinned.
    StaleVersion,
}

impl DocsCode {
    /// The name in reports.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Critical => "CRITICAL",
            Self::MissingAnchor => "MISSING_ANCHOR",
            Self::MissingPkgVersion => "MISSING_PKG_VERSION",
            Self::SkfVersionDrift => "SKF_VERSION_DRIFT",
            Self::Missing => "MISSING",
            Self::Unparseable => "UNPARSEABLE",
            Self::VersionDrift => "VERSION_DRIFT",
            Self::CommitDrift => "COMMIT_DRIFT",
            Self::TierDrift => "TIER_DRIFT",
            Self::AuthorityDrift => "AUTHORITY_DRIFT",
            Self::StaleVersion => "STALE_VERSION",
        }
    }
}

/// One disagreement.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct DocsFinding {
    /// Its kind.
    pub code: DocsCode,
    /// What is wrong.
    pub message: String,
    /// Where the claim is made.
    pub location: Location,
    /// The version that `--fix` writes, where there is one answer.
    pub replacement: Option<String>,
    #[serde(skip)]
    pub(crate) span: Span,
}

impl DocsFinding {
    fn new(code: DocsCode, project: &Path, file: &Path, at: Position, message: String) -> Self {
        let location = Location { file: path::relative_to(project, file), line: at.line, column: at.column };
        Self { code, message, location, replacement: None, span: 0..0 }
    }
}
