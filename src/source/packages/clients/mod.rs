//! `pip`, `npm` and `cargo`, which have the user's indexes and credentials. Each runs in an empty folder of its own, so
//! that no file of an audited project configures it.

mod cargo;
mod npm;
mod pip;

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;
use wait_timeout::ChildExt;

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
    #[error("it has no wheel for this machine, and a build would run its code; install it, and pass --environment DIR")]
    NoWheel,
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
        !matches!(self, Self::NoWheel | Self::Limit)
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Self::Unstored(cause.to_string())
    }
}

/// Puts the release into the empty folder `target`, laid out as if installed, and gives its version.
pub(super) fn download(spec: &PackageSpec, target: &Path) -> Result<String, Failure> {
    let scratch = Scratch(TempDir::new()?);
    match spec.ecosystem {
        Ecosystem::Pypi => pip::download(spec, &scratch, target),
        Ecosystem::Npm => npm::download(spec, &scratch, target),
        Ecosystem::Cargo => cargo::download(spec, &scratch, target),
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
