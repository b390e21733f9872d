//! The environments and releases that one run has opened. Skills that share one share its parses.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::cache::Shelf;
use super::clients::Failure;
use super::installed::{Installed, site_packages};
use super::spec::PackageSpec;
use crate::base::error::{Error, Result};
use crate::base::memo::Memo;
use crate::source::manifest::{self, Ecosystem};
use crate::source::options::SourceOptions;
use crate::source::tree::Forest;

/// How long the version that a range or `latest` came to is kept to, without asking the registry.
const ANSWER_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

/// A release in the cache.
pub(super) struct Download {
    pub(super) installed: Installed,
    /// What its own metadata asks for.
    pub(super) required: Vec<PackageSpec>,
    /// What it asks for only with an extra.
    pub(super) extras: Vec<PackageSpec>,
}

pub(super) type Obtained = Result<Arc<Download>, Failure>;
pub(crate) type Places = Arc<[Installed]>;

pub(crate) struct Store {
    /// Apart from that of the sources, so that one folder can be both.
    forest: Forest,
    options: SourceOptions,
    answer_lifetime: Duration,
    environments: Memo<(PathBuf, Option<PathBuf>), Result<Places>>,
    own: OnceLock<(Places, Option<Error>)>,
    downloads: Memo<PackageSpec, Arc<OnceLock<Obtained>>>,
}

impl Store {
    pub(crate) fn new(options: &SourceOptions) -> Self {
        let (forest, environments, own, downloads) = Default::default();
        Self { forest, options: options.clone(), answer_lifetime: ANSWER_LIFETIME, environments, own, downloads }
    }

    /// A store that asks the registry what is the latest today.
    pub(crate) fn up_to_date(options: &SourceOptions) -> Self {
        Self { answer_lifetime: Duration::ZERO, ..Self::new(options) }
    }

    /// What is installed in `folder`. One that a stranger names is not followed out of `bounds`.
    pub(crate) fn environment(&self, folder: &Path, bounds: Option<&Path>) -> Result<Places> {
        let open = || Installed::open(folder, bounds, &self.forest).map(Places::from);
        self.environments.get_or((folder.to_owned(), bounds.map(Path::to_owned)), open)
    }

    /// The user's own environment, and what of it cannot be read. `folder`, and the skill that it lies in, are the same throughout a run.
    pub(crate) fn own_environment(&self, folder: &Path, skill: Option<&Path>) -> &(Places, Option<Error>) {
        self.own.get_or_init(|| {
            let (found, problem) = Installed::around(folder, skill, &self.forest);
            (found.into(), problem)
        })
    }

    /// A failure too holds for the whole run, so that no client is asked twice.
    pub(super) fn download(&self, spec: &PackageSpec) -> Obtained {
        let obtain = || {
            let shelf = Shelf::of(spec)?;
            let version = shelf.obtain(self.answer_lifetime, &self.options)?;
            let tree = self.forest.folder(&shelf.folder_of(&version));
            Ok(Arc::new(Download::new(Installed::downloaded(spec, version, tree), &spec.name)))
        };
        self.downloads.get_or(spec.clone(), Arc::default).get_or_init(obtain).clone()
    }
}

impl Download {
    fn new(installed: Installed, name: &str) -> Self {
        let (ecosystem, tree) = (installed.ecosystem, &*installed.tree);
        let in_manifest = |folder: &str| {
            let ranges = manifest::released_dependencies(ecosystem, tree, folder);
            ranges.iter().filter_map(|(name, range)| PackageSpec::new(ecosystem, name, Some(range))).collect()
        };
        let in_metadata = |is_extra: bool| {
            let lines = site_packages::requirements(tree).filter(|line| line.contains("extra ==") == is_extra);
            lines.filter_map(|line| PackageSpec::written(ecosystem, line)).collect()
        };
        let (required, extras) = match ecosystem {
            Ecosystem::Pypi => (in_metadata(false), in_metadata(true)),
            Ecosystem::Npm => (in_manifest(&format!("node_modules/{name}")), Vec::new()),
            Ecosystem::Cargo | Ecosystem::Go => (in_manifest(""), Vec::new()),
        };
        Self { installed, required, extras }
    }
}
