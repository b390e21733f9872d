//! Finds the folder or repository that holds a skill's source.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::fetch::{Cache, cache_folder};
use super::options::{Checkout, SourceOptions};
use super::path;
use super::remote::Remote;
use super::repository::Repository;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::real_path::RealPath;

/// What a skill says about one repository. All of it is a stranger's text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Anchor {
    /// The skill's name, or the key of this repository in a stack.
    pub(crate) name: String,
    pub(crate) repository: Option<String>,
    /// Lower-case hexadecimal digits.
    pub(crate) pin: Option<String>,
    /// `source_commit` or `source_ref` names a version, such as a tag, but no commit. Today's files may not be that version.
    pub(crate) names_version: bool,
    pub(crate) reference: Option<String>,
    /// What tells its tag, where the skill names neither a commit nor a ref.
    pub(crate) version: Option<String>,
    pub(crate) root: Option<String>,
}

impl Anchor {
    /// The pin in a `source_commit`. `local`, a blank and a ref's name pin nothing.
    pub(crate) fn pin_in(spelling: &str) -> Option<String> {
        let id = spelling.split([' ', '(']).next()?;
        (!id.is_empty() && id.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| id.to_lowercase())
    }

    pub(super) fn is_sha256(&self) -> bool {
        self.pin.as_ref().is_some_and(|pin| pin.len() == 64)
    }

    /// Whether a user or a map entry means this repository by `label`.
    pub(crate) fn answers_to(&self, label: &str) -> bool {
        let label = label.trim().trim_end_matches('/').trim_end_matches(".git").to_lowercase();
        [Some(&self.name), self.repository.as_ref()].into_iter().flatten().any(|spelling| {
            let same_remote = Remote::parse(spelling).zip(Remote::parse(&label)).is_some_and(|(a, b)| a.is(&b));
            let spelling = spelling.trim_end_matches('/').trim_end_matches(".git").to_lowercase();
            same_remote || path::ends_with(&spelling, &label)
        })
    }
}

/// What a source folder that is given without a name has to serve.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FolderServes {
    OneRepository,
    SeveralSkills,
    /// One skill, a stack, names several.
    SeveralRepositories,
}

/// All that goes into opening one source.
pub(crate) struct Request<'a> {
    pub(crate) anchor: &'a Anchor,
    pub(crate) project: &'a Path,
    pub(crate) package: &'a Path,
    pub(crate) folder_serves: FolderServes,
    /// The normalised paths that the skill cites.
    pub(crate) cited: &'a [&'a str],
    pub(crate) options: &'a SourceOptions,
}

/// A folder, and the repository around it.
pub(super) struct Place {
    pub(super) folder: PathBuf,
    pub(super) repository: Option<Arc<Repository>>,
}

impl Place {
    fn at(folder: &Path) -> Result<Self> {
        let folder = folder.real_path().map_err(|cause| Error::reading(folder, &cause))?;
        if !folder.is_dir() {
            return Err(Error::invalid("is not a folder", "give --source the folder of the library").in_file(&folder));
        }
        if folder.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
            let cure =
                "run `git submodule update --init` if it is a submodule, or pass --fetch in the place of a folder";
            return Err(Error::new(ErrorKind::InputMissing, "the source folder is empty", cure).in_file(&folder));
        }
        Ok(Self { repository: Repository::discover(&folder)?.map(Arc::new), folder })
    }

    fn holds(&self, pin: Option<&str>) -> bool {
        self.repository.as_ref().zip(pin).is_some_and(|(repository, pin)| repository.commit(pin).is_some())
    }
}

impl Request<'_> {
    /// The first place that serves, in the order that `README.md` beside this file gives.
    pub(super) fn locate(&self) -> Result<Option<Place>> {
        let pin = self.anchor.pin.as_deref();
        if let Some(given) = self.given()? {
            return Ok(Some(given));
        }
        let cached = || Place::at(&cache_folder(self.anchor)?).ok().filter(|place| place.holds(pin));
        if let Some(pin) = pin.filter(|_| self.options.fetch) {
            return cached().map_or_else(|| self.fetch(pin), Ok).map(Some);
        }
        if let Some((_, folder)) = self.options.configured.iter().find(|(label, _)| self.anchor.answers_to(label)) {
            return Self::configured(folder).or_else(|error| cached().ok_or(error)).map(Some);
        }
        let suggested = self.options.suggested.iter().filter(|(label, _)| self.anchor.answers_to(label));
        let own = || Place::at(self.project).ok().filter(|place| place.holds(pin));
        let recorded = suggested
            .map(|(_, path)| path)
            .chain(&self.anchor.root)
            .chain(&self.anchor.repository)
            .find_map(|spelling| self.recorded(spelling));
        let local = recorded.or_else(own).or_else(|| self.shared_clone());
        // Prefer a cached pin to a clone on another commit, which would halt the run.
        Ok(match local {
            Some(place) if self.options.checkout == Checkout::Pinned && place.holds(pin) => Some(place),
            Some(place) if !place.repository.as_ref().is_some_and(|repository| self.is_elsewhere(repository)) => {
                Some(place)
            }
            local => cached().or(local),
        })
    }

    fn configured(folder: &Path) -> Result<Place> {
        if folder.is_dir() {
            return Place::at(folder);
        }
        let cure = "clone the library there, correct `[sources]` in the configuration, or pass --fetch";
        Err(Error::new(ErrorKind::InputMissing, "the configured source is no folder", cure).in_file(folder))
    }

    fn is_elsewhere(&self, repository: &Repository) -> bool {
        self.anchor.pin.as_ref().is_some_and(|pin| repository.commit(pin) != repository.head().ok().flatten())
    }

    fn given(&self) -> Result<Option<Place>> {
        let named = self.options.repositories.iter().find(|(label, _)| self.anchor.answers_to(label));
        match (named, &self.options.folder) {
            (Some((_, folder)), _) => Place::at(folder).map(Some),
            (None, Some(folder)) if self.folder_serves != FolderServes::OneRepository => {
                let name = path::file_name(self.anchor.name.trim_end_matches('/')).trim_end_matches(".git");
                let inside = [&*self.anchor.name, name].into_iter().filter_map(path::normalize);
                let places =
                    inside.filter_map(|subfolder| Place::at(&folder.join(subfolder)).ok()).chain([Place::at(folder)?]);
                let cannot_tell = |place: &Place| self.anchor.pin.is_none() || place.repository.is_none();
                let may_guess = self.folder_serves == FolderServes::SeveralSkills;
                let mut places: Vec<_> = places.collect();
                let known =
                    places.iter().position(|place| self.is_checkout(place)).map(|index| places.swap_remove(index));
                Ok(known.or_else(|| places.pop().filter(|place| may_guess && cannot_tell(place))))
            }
            (None, Some(folder)) => Place::at(folder).map(Some),
            (None, None) => Ok(None),
        }
    }

    fn is_checkout(&self, place: &Place) -> bool {
        let remote = self.anchor.repository.as_deref().and_then(Remote::parse);
        place.holds(self.anchor.pin.as_deref())
            || place.repository.as_ref().zip(remote).is_some_and(|(repository, remote)| repository.has_remote(&remote))
    }

    /// A path from the skill is read only inside the project, or in a checkout of this very repository.
    fn recorded(&self, spelling: &str) -> Option<Place> {
        let spelling = spelling.trim_start_matches("{project-root}/").replace('\\', "/");
        // On Windows, even looking at `//host/share` reaches that host.
        if spelling.starts_with("//") {
            return None;
        }
        let home = spelling.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let place = Place::at(&home.unwrap_or_else(|| self.project.join(&spelling))).ok()?;
        let inside = place.folder.starts_with(self.project);
        let has_cited = |top: &Path| {
            self.cited.iter().any(|file| top.join(file).starts_with(&place.folder) && top.join(file).exists())
        };
        let serves = || self.cited.is_empty() || has_cited(&place.folder) || has_cited(self.project);
        (self.is_checkout(&place) || inside && serves()).then_some(place)
    }

    fn shared_clone(&self) -> Option<Place> {
        let remote = Remote::parse(self.anchor.repository.as_deref()?)?;
        let workspace = std::env::var_os("SKF_WORKSPACE").filter(|path| !path.is_empty()).map(PathBuf::from);
        let workspace = workspace.or_else(|| Some(std::env::home_dir()?.join(".skf/workspace")))?;
        let place = Place::at(&workspace.join("repos").join(remote.folder())).ok()?;
        place.repository.as_ref()?.has_remote(&remote).then_some(place)
    }

    fn fetch(&self, pin: &str) -> Result<Place> {
        let cache = Cache::lock(self.anchor, self.options)?;
        cache.fetch_pin(pin, self.anchor.reference.as_deref())?;
        Place::at(cache.folder())
    }
}
