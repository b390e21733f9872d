//! The one error type: what went wrong, where, and the cure.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::limits;
use super::text::Position;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a run could not go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, folder, skill or symbol does not exist.
    InputMissing,
    /// An input is malformed, or past a limit.
    InputInvalid,
    /// The folder holds no skill.
    NotSkfOutput,
    /// The source is checked out at another commit than the pin.
    WorkspaceDrift,
    /// The source, or a commit in it, cannot be read.
    TargetInaccessible,
    /// A file could not be written. It keeps its old content.
    WriteFailed,
    /// Another run holds the lock.
    AnotherRunActive,
    /// A program that was asked for is not on `PATH`.
    HelperMissing,
    /// A program failed or ran out of time.
    HelperFailed,
    /// No public surface could be found to score against.
    IndeterminateSurface,
}

impl ErrorKind {
    /// The `halt_reason` that SKF's Test Skill gives the same condition.
    pub fn halt_reason(self) -> &'static str {
        match self {
            Self::InputMissing => "input-missing",
            Self::InputInvalid => "input-invalid",
            Self::NotSkfOutput => "not-skf-output",
            Self::WorkspaceDrift => "workspace-drift",
            Self::TargetInaccessible => "target-inaccessible",
            Self::WriteFailed => "write-failed",
            Self::AnotherRunActive => "another-run-active",
            Self::HelperMissing => "helper-missing",
            Self::HelperFailed => "helper-failed",
            Self::IndeterminateSurface => "indeterminate-surface",
        }
    }
}

/// A failure that names the file, the place in it and the cure.
#[derive(Clone, Debug, thiserror::Error, Serialize, JsonSchema)]
pub struct Error {
    #[serde(skip)]
    kind: ErrorKind,
    /// The file or folder at fault.
    #[serde(serialize_with = "lossy")]
    file: Option<PathBuf>,
    /// The place in that file.
    position: Option<Position>,
    /// What went wrong.
    problem: String,
    /// What the user can do about it.
    cure: String,
}

fn lossy<S: Serializer>(file: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    file.as_deref().map(Path::to_string_lossy).serialize(serializer)
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, problem: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { kind, file: None, position: None, problem: problem.into(), cure: cure.into() }
    }

    pub(crate) fn invalid(problem: impl Into<String>, cure: impl Into<String>) -> Self {
        Self::new(ErrorKind::InputInvalid, problem, cure)
    }

    pub(super) fn too_deep() -> Self {
        Self::invalid(format!("nests deeper than the limit of {} levels", limits::NESTING), "flatten the value")
    }

    pub(crate) fn reading(file: &Path, cause: &io::Error) -> Self {
        let error = match cause.kind() {
            io::ErrorKind::NotFound if file.is_symlink() => {
                Self::new(ErrorKind::InputMissing, "is a link that leads nowhere", "mend it or delete it")
            }
            io::ErrorKind::NotFound => Self::new(ErrorKind::InputMissing, "no such file or folder", "check the path"),
            _ => Self::invalid(format!("cannot be read: {cause}"), "check its permissions"),
        };
        error.in_file(file)
    }

    pub(crate) fn writing(file: &Path, cause: &io::Error) -> Self {
        let cure = "check the folder's permissions and free space, then run the command again";
        Self::new(ErrorKind::WriteFailed, format!("cannot be written: {cause}"), cure).in_file(file)
    }

    pub(crate) fn in_file(self, file: &Path) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }

    pub(crate) fn with_cure(self, cure: &str) -> Self {
        Self { cure: cure.to_owned(), ..self }
    }

    pub(crate) fn at(self, position: Position) -> Self {
        Self { position: Some(position), ..self }
    }

    /// The same error with its file named from `folder`, if it lies below that. From the root, the path stays whole.
    pub(crate) fn seen_from(&self, folder: &Path) -> Self {
        let below = self.file().and_then(|file| file.strip_prefix(folder).ok());
        match below {
            Some(file) if folder.parent().is_some() && !file.as_os_str().is_empty() => self.clone().in_file(file),
            _ => self.clone(),
        }
    }

    /// The class of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file or folder at fault.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The place in [`Self::file`].
    pub fn position(&self) -> Option<Position> {
        self.position
    }

    /// What went wrong, without the file and the place.
    pub fn problem(&self) -> &str {
        &self.problem
    }

    /// What the user can do about it.
    pub fn cure(&self) -> &str {
        &self.cure
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.position) {
            (Some(file), Some(Position { line, column })) => write!(f, "{}:{line}:{column}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, _) => {}
        }
        f.write_str(&self.problem)
    }
}
