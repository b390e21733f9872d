//! The per-user cache of releases: `packages/REGISTRY/NAME/VERSION`. A version's folder counts only while it is whole.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::clients::Failure;
use super::seal;
use super::spec::PackageSpec;
use crate::base::regex;
use crate::base::text::sha256_hex;
use crate::source::fetch::cache_root;

const STAGING: &str = ".staging";

/// The folder of one package.
pub(super) struct Shelf {
    folder: PathBuf,
}

impl Shelf {
    pub(super) fn of(spec: &PackageSpec) -> Result<Self, Failure> {
        let root = cache_root().ok_or_else(|| Failure::Unstored("no cache folder is known".into()))?;
        let registry = std::path::absolute(root)?.join("packages").join(spec.registry());
        Ok(Self { folder: registry.join(spec.name.replace('/', "+")) })
    }

    /// The folder of a release, if that is whole.
    pub(super) fn release(&self, version: &str) -> Option<PathBuf> {
        Some(self.folder.join(version)).filter(|folder| is_version(version) && seal::is_intact(folder))
    }

    /// The same, once `fill` has put the release into an empty folder if need be.
    pub(super) fn release_or(
        &self,
        version: &str,
        fill: impl FnOnce(&Path) -> Result<(), Failure>,
    ) -> Result<PathBuf, Failure> {
        if !is_version(version) {
            return Err(Failure::Unstored(format!("`{version}` is no version")));
        }
        let _turn = self.take_turn()?;
        // Another run may have got it meanwhile.
        if let Some(folder) = self.release(version) {
            return Ok(folder);
        }
        self.remove_abandoned_downloads();
        // The client of a run that was killed may still be writing, so no two downloads share a folder.
        let staging = tempfile::Builder::new().prefix(STAGING).tempdir_in(&self.folder)?;
        let (release, folder) = (staging.path().join("release"), self.folder.join(version));
        fs::create_dir(&release)?;
        fill(&release)?;
        seal::seal(&release)?;
        if folder.exists() {
            fs::rename(&folder, staging.path().join("damaged"))?;
        }
        fs::rename(release, &folder)?;
        Ok(folder)
    }

    /// What a client answered to `question` less than `age` ago. A damaged answer is none.
    pub(super) fn answer<T: DeserializeOwned>(&self, question: &str, age: Duration) -> Option<T> {
        let file = self.answer_file(question);
        let is_young = fs::metadata(&file).ok()?.modified().ok()?.elapsed().is_ok_and(|kept| kept < age);
        serde_json::from_slice(&fs::read(file).ok().filter(|_| is_young)?).ok()
    }

    /// The same, or else what `ask` gives, which is then kept.
    pub(super) fn answer_or<T: Serialize + DeserializeOwned>(
        &self,
        question: &str,
        age: Duration,
        ask: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        if let Some(kept) = self.answer(question, age) {
            return Ok(kept);
        }
        let answer = ask()?;
        let (_turn, draft) = (self.take_turn()?, self.folder.join(".answer"));
        fs::write(&draft, serde_json::to_vec(&answer).map_err(std::io::Error::from)?)?;
        fs::rename(draft, self.answer_file(question))?;
        Ok(answer)
    }

    fn answer_file(&self, question: &str) -> PathBuf {
        self.folder.join(format!(".asked-{}", &sha256_hex(question.as_bytes())[..16]))
    }

    fn take_turn(&self) -> std::io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let lock = File::create(self.folder.join(".lock"))?;
        lock.lock().map(|()| lock)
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

/// A registry or a lock states the version, which becomes a folder's name.
fn is_version(text: &str) -> bool {
    regex!(r"^v?[0-9][0-9A-Za-z._!+-]{0,100}$").is_match(text)
}
