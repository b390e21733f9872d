//! `pip`, `npm` and `cargo`, which have the user's indexes and credentials. Each runs in an empty folder of its own, so
//! that no file of an audited project configures it.

mod cargo;
mod npm;
mod pip;
mod wheel;

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;
use wait_timeout::ChildExt;

pub(super) use self::wheel::Tags;
use super::listing::{Listed, Listing};
use super::spec::PackageSpec;
use crate::base::limits;
use crate::source::manifest::Ecosystem;

/// Why a release is not at hand.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("{0} is not on PATH; install it, or pass --environment DIR")]
    NoClient(&'static str),
    #[error("the registry has no such package")]
    UnknownPackage,
    #[error("the registry has no such version")]
    UnknownVersion,
    #[error("{0} has no wheel, and a build would run its code; install it, and pass --environment DIR")]
    NoWheel(String),
    #[error(
        "none of the {} releases that were tried fits the packages beside it; name its version",
        limits::CANDIDATES
    )]
    Unresolved,
    #[error("the lock has no release that fits")]
    NotLocked,
    #[error("{0} cannot reach its registry")]
    Unreachable(&'static str),
    #[error("{0} took longer than the limit of {minutes} minutes", minutes = limits::DOWNLOAD_TIME.as_secs() / 60)]
    TooSlow(&'static str),
    #[error("{0} failed: {1}")]
    Client(&'static str, String),
    #[error("it cannot be stored in the cache: {0}; check SKF_AUDIT_CACHE and the free space")]
    Unstored(String),
    #[error("the skill reaches the limit of {} downloads; name it with --package", limits::DOWNLOADS)]
    Limit,
}

impl Failure {
    /// Whether another run may get the release. A registry that is misconfigured or half down knows no packages.
    pub(crate) fn is_transient(&self) -> bool {
        !matches!(self, Self::NoWheel(_) | Self::Unresolved | Self::Limit)
    }

    /// Whether the registry has answered that there is no such thing.
    pub(crate) fn is_denial(&self) -> bool {
        matches!(self, Self::UnknownPackage | Self::UnknownVersion)
    }

    /// Whether the registry has given no answer at all.
    pub(crate) fn is_silence(&self) -> bool {
        matches!(self, Self::NoClient(_) | Self::Unreachable(_) | Self::TooSlow(_))
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Self::Unstored(cause.to_string())
    }
}

/// What a client is asked in order to learn which releases fit `spec`. pip lists them all at once.
pub(super) fn question(spec: &PackageSpec) -> PackageSpec {
    if spec.ecosystem == Ecosystem::Pypi { spec.bare() } else { spec.clone() }
}

pub(super) fn list(question: &PackageSpec) -> Result<Listing, Failure> {
    let scratch = Scratch(TempDir::new()?);
    let releases = match question.ecosystem {
        Ecosystem::Pypi => pip::list(question, &scratch),
        Ecosystem::Npm => npm::list(question, &scratch),
        Ecosystem::Cargo => cargo::list(question, &scratch),
        Ecosystem::Go => Err(Failure::NoClient("a client")),
    };
    releases.map(Listing)
}

/// Some releases from all over the range of a crate. pip and npm [`list`] all of theirs.
pub(super) fn lines_of_crate(range: &PackageSpec) -> Result<Vec<Listed>, Failure> {
    cargo::lines(range, &Scratch(TempDir::new()?))
}

/// The lines in which a Python release says what it requires. With an index that offers them, no wheel is fetched.
pub(super) fn requirements(package: &PackageSpec, release: &Listed) -> Result<Vec<String>, Failure> {
    pip::requirements(package, release, &Scratch(TempDir::new()?))
}

/// The version of `wanted` that `npm install` of `together` gives.
pub(super) fn installed_by_npm(wanted: &PackageSpec, together: &[PackageSpec]) -> Result<String, Failure> {
    npm::installed(wanted, together, &Scratch(TempDir::new()?))
}

/// Puts the release into the empty folder `target`, laid out as if installed.
pub(super) fn download(package: &PackageSpec, release: &Listed, target: &Path) -> Result<(), Failure> {
    let scratch = Scratch(TempDir::new()?);
    match package.ecosystem {
        Ecosystem::Pypi => pip::download(package, release, &scratch, target),
        Ecosystem::Npm => npm::download(package, release, &scratch, target),
        Ecosystem::Cargo => cargo::download(package, release, &scratch, target),
        Ecosystem::Go => Err(Failure::NoClient("a client")),
    }
}

/// The folder that a client runs in.
struct Scratch(TempDir);

struct Finished {
    succeeded: bool,
    stdout: String,
    stderr: String,
}

impl Scratch {
    fn path(&self) -> &Path {
        self.0.path()
    }

    /// Runs the first of `commands` whose program exists.
    fn run(&self, client: &'static str, commands: impl IntoIterator<Item = Command>) -> Result<Finished, Failure> {
        let [stdout, stderr] = ["stdout.log", "stderr.log"].map(|name| self.path().join(name));
        for mut command in commands {
            command.current_dir(self.path()).stdin(Stdio::null());
            let mut child = match command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?).spawn() {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
                started => started.map_err(|cause| Failure::Client(client, cause.to_string()))?,
            };
            let Some(status) = child.wait_timeout(limits::DOWNLOAD_TIME)? else {
                child.kill()?;
                child.wait()?;
                return Err(Failure::TooSlow(client));
            };
            let text = |file| fs::read(file).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
            return Ok(Finished { succeeded: status.success(), stdout: text(&stdout)?, stderr: text(&stderr)? });
        }
        Err(Failure::NoClient(client))
    }
}

impl Finished {
    fn says(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.stderr.contains(phrase) || self.stdout.contains(phrase))
    }

    /// The failure in the client's own words.
    fn unexplained(&self, client: &'static str) -> Failure {
        let mut lines = self.stderr.lines().map(str::trim).filter(|line| !line.is_empty());
        // After a line such as `ERROR: Exception:` comes a traceback, which ends with the cause.
        let error =
            lines.clone().find(|line| line.to_lowercase().contains("error")).filter(|line| !line.ends_with(':'));
        Failure::Client(
            client,
            error.or_else(|| lines.next_back()).unwrap_or("it gave no reason").chars().take(200).collect(),
        )
    }
}
