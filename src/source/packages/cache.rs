//! The per-user cache of releases: `packages/REGISTRY/NAME/VERSION`. A version's folder counts only while it is whole.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::Duration;

use super::clients::{self, Failure};
use super::seal;
use super::spec::PackageSpec;
use crate::base::regex;
use crate::base::text::sha256_hex;
use crate::source::fetch::cache_root;
use crate::source::options::{Progress, SourceOptions};

/// An answer that is a fact about the release. Other failures may be the user's to mend, so they are not kept.
const NO_WHEEL: &str = "no wheel";

const STAGING: &str = ".staging";

/// The folder of one package.
pub(super) struct Shelf<'a> {
    spec: &'a PackageSpec,
    folder: PathBuf,
    /// The file that holds the version which `spec` came to when the registry was last asked.
    answer: PathBuf,
}

impl<'a> Shelf<'a> {
    pub(super) fn of(spec: &'a PackageSpec) -> Result<Self, Failure> {
        let root = cache_root().ok_or_else(|| Failure::Unstored("no cache folder is known".into()))?;
        let folder =
            std::path::absolute(root)?.join("packages").join(spec.registry()).join(spec.name.replace('/', "+"));
        let answer = folder.join(format!(".asked-{}", &sha256_hex(spec.version().unwrap_or("").as_bytes())[..16]));
        Ok(Self { spec, folder, answer })
    }

    pub(super) fn folder_of(&self, version: &str) -> PathBuf {
        self.folder.join(version)
    }

    /// The version that is meant, which is on the shelf then. What a range came to is trusted for `lifetime`.
    pub(super) fn obtain(&self, lifetime: Duration, options: &SourceOptions) -> Result<String, Failure> {
        if let Some(version) = self.kept(lifetime) {
            return Ok(version);
        }
        if self.answered().is_some_and(|(answer, age)| answer == NO_WHEEL && age < lifetime) {
            return Err(Failure::NoWheel);
        }
        fs::create_dir_all(&self.folder)?;
        let lock = File::create(self.folder.join(".lock"))?;
        lock.lock()?;
        // Another run may have got it meanwhile.
        if let Some(version) = self.kept(lifetime) {
            return Ok(version);
        }
        options.report(Progress::Downloading(self.spec));
        let obtained = self.download().or_else(|failure| self.kept(Duration::MAX).ok_or(failure));
        if matches!(obtained, Err(Failure::NoWheel)) {
            self.keep_answer(NO_WHEEL)?;
        }
        obtained
    }

    /// The last answer, and its age.
    fn answered(&self) -> Option<(String, Duration)> {
        let age = fs::metadata(&self.answer).ok()?.modified().ok()?.elapsed().unwrap_or_default();
        // One without its line's end was cut short.
        Some((fs::read_to_string(&self.answer).ok()?.strip_suffix('\n')?.to_owned(), age))
    }

    fn keep_answer(&self, answer: &str) -> std::io::Result<()> {
        let new_answer = self.folder.join(".answer");
        fs::write(&new_answer, format!("{answer}\n"))?;
        fs::rename(new_answer, &self.answer)
    }

    fn kept(&self, lifetime: Duration) -> Option<String> {
        let answered = || {
            let (version, age) = self.answered()?;
            (age < lifetime || self.spec.exact().is_some()).then_some(version)
        };
        let is_there = |version: &String| is_version(version) && seal::is_intact(&self.folder_of(version));
        self.spec.exact().map(str::to_owned).filter(is_there).or_else(|| answered().filter(is_there))
    }

    /// The lock must be held.
    fn download(&self) -> Result<String, Failure> {
        self.remove_abandoned_downloads();
        // The client of a run that was killed may still be writing, so no two downloads share a folder.
        let staging = tempfile::Builder::new().prefix(STAGING).tempdir_in(&self.folder)?;
        let release = staging.path().join("release");
        fs::create_dir(&release)?;
        let version = clients::download(self.spec, &release)?;
        if !is_version(&version) {
            return Err(Failure::Unstored(format!("`{version}` is no version")));
        }
        let folder = self.folder_of(&version);
        if !seal::is_intact(&folder) {
            seal::seal(&release)?;
            if folder.exists() {
                fs::rename(&folder, staging.path().join("damaged"))?;
            }
            fs::rename(release, folder)?;
        }
        self.keep_answer(&version)?;
        Ok(version)
    }

    /// One that stays does no harm.
    fn remove_abandoned_downloads(&self) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(STAGING) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}

/// A package states its own version, which becomes a folder's name.
fn is_version(text: &str) -> bool {
    regex!(r"^v?[0-9][0-9A-Za-z._!+-]{0,100}$").is_match(text)
}
