//! The user's say in which source is read, and how.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::packages::PackageSpec;

/// What to do when the source is checked out at another commit than the pin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Checkout {
    /// Halt with `workspace-drift`.
    #[default]
    Guarded,
    /// Read the pin from the object store.
    Pinned,
    /// Read the current commit, and record the override.
    AllowDrift,
}

/// What becomes of a release that `skf-audit.lock` lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Locking {
    /// It is resolved as if there were no lock.
    #[default]
    Preferred,
    /// The skill halts. The user's own environment is not read either.
    Required,
}

/// A step of a long run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// A line of git's own progress report.
    Fetching(&'a str),
    /// One more source file is parsed.
    Parsed {
        /// The files that the skill cites.
        total: usize,
    },
    /// A registry's client is asked for a release.
    Downloading(&'a PackageSpec),
    /// It is asked only whether a package exists, or what that requires.
    Resolving(&'a PackageSpec),
    /// A skill is checked against an earlier release.
    Bisecting {
        /// That release.
        release: &'a PackageSpec,
        /// How many earlier ones have been read for the skill, with this one.
        read: usize,
        /// How many there are.
        earlier: usize,
    },
}

type Listener = dyn Fn(Progress<'_>) + Send + Sync;

/// Which source to read, and how.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct SourceOptions {
    /// The source folder of any skill that [`Self::repositories`] does not cover.
    pub folder: Option<PathBuf>,
    /// Source folders by repository URL, repository name or skill name.
    pub repositories: Vec<(String, PathBuf)>,
    /// Cited paths or path prefixes, and what they stand for.
    pub aliases: Vec<(String, String)>,
    /// What to do when another commit is checked out.
    pub checkout: Checkout,
    /// Take a plain folder for the pinned version, so that fixes and ledger records may come from it.
    pub assume_pinned: bool,
    /// Fetch into the cache the pinned commit, or without a pin the packages that the skill names. Only this and
    /// [`Self::packages`] use the network.
    pub fetch: bool,
    /// Have [`Self::fetch`] get no commit, so that a skill with a pin needs its clone.
    pub packages_only: bool,
    /// Fetch from this URL or local path rather than from the skill's `source_repo`.
    pub fetch_from: Option<String>,
    /// Where the packages that examples import are installed: virtual or conda environments, `site-packages` folders,
    /// or the folders of npm, Yarn, Cargo or Go projects. The skill's own source comes before them.
    pub environments: Vec<PathBuf>,
    /// Releases to download and to check examples against, before anything else.
    pub packages: Vec<PackageSpec>,
    /// Whether the lock must have every release that is downloaded.
    pub locking: Locking,
    /// Folders that the user's own configuration gives. They yield to the two above, and to a fetch.
    pub(crate) configured: Vec<(String, PathBuf)>,
    /// Paths that an audited project's configuration gives. They are trusted as far as a `source_root`.
    pub(crate) suggested: Vec<(String, String)>,
    listener: Option<Arc<Listener>>,
}

impl SourceOptions {
    /// Has `listener` called, from any thread, as the work goes on.
    pub fn on_progress(&mut self, listener: impl Fn(Progress<'_>) + Send + Sync + 'static) {
        self.listener = Some(Arc::new(listener));
    }

    pub(crate) fn report(&self, progress: Progress<'_>) {
        if let Some(listener) = &self.listener {
            listener(progress);
        }
    }
}

impl fmt::Debug for SourceOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut options = f.debug_struct("SourceOptions");
        options.field("folder", &self.folder).field("repositories", &self.repositories);
        options.field("checkout", &self.checkout).field("fetch", &self.fetch).finish_non_exhaustive()
    }
}
