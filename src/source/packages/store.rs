//! The environments and releases that one run has opened. Skills that share one share its parses.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::cache::Shelf;
use super::clients::{self, Failure};
use super::installed::{Installed, site_packages};
use super::listing::{Listed, Listing};
use super::metadata::Requirements;
use super::resolve::{Registry, resolve};
use super::spec::PackageSpec;
use crate::base::error::{Error, Result};
use crate::base::memo::Memo;
use crate::source::manifest::{self, Ecosystem};
use crate::source::options::{Progress, SourceOptions};
use crate::source::tree::Forest;
use crate::source::version::Version;

/// How long a list of releases is kept to, without asking the registry.
const ANSWER_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

/// A release in the cache.
pub(super) struct Download {
    pub(super) package: PackageSpec,
    pub(super) version: String,
    pub(super) installed: Installed,
    /// What its own metadata may ask for, the likeliest first.
    pub(super) declared: Vec<PackageSpec>,
    pub(super) requirements: Requirements,
}

pub(super) type Obtained = Result<Arc<Download>, Failure>;
pub(crate) type Places = Arc<[Installed]>;

/// How old a registry's answer may be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Freshness {
    /// A day, or any age while the registry is silent.
    Recent,
    ThisRun,
}

/// A failure too holds for the whole run, so that no client is asked twice.
type Answers<K, T> = Memo<K, Arc<OnceLock<Result<Arc<T>, Failure>>>>;

fn once<K: Hash + Eq, T>(
    answers: &Answers<K, T>,
    key: K,
    ask: impl FnOnce() -> Result<T, Failure>,
) -> Result<Arc<T>, Failure> {
    answers.get_or(key, Arc::default).get_or_init(|| ask().map(Arc::new)).clone()
}

pub(crate) struct Store {
    /// Apart from that of the sources, so that one folder can be both.
    forest: Forest,
    options: SourceOptions,
    freshness: Freshness,
    started: Instant,
    environments: Memo<(PathBuf, Option<PathBuf>), Result<Places>>,
    own: OnceLock<(Places, Option<Error>)>,
    listings: Answers<(PackageSpec, Freshness), Listing>,
    requirements: Answers<(String, String), Requirements>,
    downloads: Answers<(PackageSpec, String), Download>,
    /// The steps that have been reported.
    reported: Memo<(Purpose, PackageSpec), Arc<OnceLock<()>>>,
}

/// Why a registry is asked about a package.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Purpose {
    Download,
    Resolve,
}

impl Store {
    pub(crate) fn new(options: &SourceOptions) -> Self {
        let (forest, environments, own, listings, requirements, downloads, reported) = Default::default();
        let (options, freshness, started) = (options.clone(), Freshness::Recent, Instant::now());
        Self { forest, options, freshness, started, environments, own, listings, requirements, downloads, reported }
    }

    /// A store that asks the registry what is the latest today.
    pub(crate) fn up_to_date(options: &SourceOptions) -> Self {
        Self { freshness: Freshness::ThisRun, ..Self::new(options) }
    }

    /// What is installed in `folder`. One that a stranger names is not followed out of `bounds`.
    pub(crate) fn environment(&self, folder: &Path, bounds: Option<&Path>) -> Result<Places> {
        let open = || Installed::open(folder, bounds, &self.forest).map(Places::from);
        self.environments.get_or((folder.to_owned(), bounds.map(Path::to_owned)), open)
    }

    /// The user's own environment, and what of it cannot be read. `folder`, and the skill that it lies in, are the same
    /// throughout a run.
    pub(crate) fn own_environment(&self, folder: &Path, skill: Option<&Path>) -> &(Places, Option<Error>) {
        self.own.get_or_init(|| {
            let (found, problem) = Installed::around(folder, skill, &self.forest);
            (found.into(), problem)
        })
    }

    /// Whether the registry has a release that fits `spec`.
    pub(super) fn confirm(&self, spec: &PackageSpec) -> Result<(), Failure> {
        resolve(&Errand { store: self, download: None }, spec, &[]).map(drop)
    }

    /// The versions before `release` that can be read, without pre-releases, the newest first.
    pub(crate) fn versions_before(&self, release: &PackageSpec) -> Result<Vec<String>, Failure> {
        let before = release.exact().map(|version| format!("<{}", version.split('+').next().unwrap_or(version)));
        let range = before.and_then(|before| release.within(&before)).ok_or(Failure::UnknownVersion)?;
        let errand = Errand { store: self, download: None };
        let listed = match range.ecosystem {
            Ecosystem::Cargo => Shelf::of(&range)?.answer_or(&format!("lines {range}"), ANSWER_LIFETIME, || {
                errand.announce(&range);
                clients::lines_of_crate(&range)
            }),
            _ => errand.candidates(&range),
        };
        let listed =
            listed.or_else(|cause| if let Failure::UnknownVersion = cause { Ok(Vec::new()) } else { Err(cause) })?;
        let readable = listed.into_iter().filter(|it| it.wheel.is_some() || range.ecosystem != Ecosystem::Pypi);
        let mut all: Vec<_> =
            readable.filter_map(|it| Some((Version::parse(range.ecosystem, &it.version)?, it.version))).collect();
        all.retain(|(version, _)| !version.is_prerelease());
        all.sort_by(|one, other| other.cmp(one));
        Ok(all.into_iter().map(|(_, written)| written).collect())
    }

    /// The release of `spec` that an install of `together` gives.
    pub(super) fn download(&self, spec: &PackageSpec, together: &[PackageSpec]) -> Obtained {
        if let Some(kept) = spec.exact().and_then(|version| self.kept(spec, version)) {
            return Ok(kept);
        }
        // What was learnt for a neighbour's sake may be all that a client is asked.
        if self.reported.get_or((Purpose::Resolve, spec.bare()), Arc::default).get().is_some() {
            self.report(Purpose::Download, spec);
        }
        let release = resolve(&Errand { store: self, download: Some(spec) }, spec, together)?;
        once(&self.downloads, (spec.bare(), release.version.clone()), || {
            if spec.ecosystem == Ecosystem::Pypi && release.wheel.is_none() {
                return Err(Failure::NoWheel(release.version));
            }
            let folder = Shelf::of(spec)?.release_or(&release.version, |target| {
                self.report(Purpose::Download, spec);
                clients::download(spec, &release, target)
            })?;
            Ok(self.open(spec, &release.version, &folder))
        })
    }

    /// A release that the cache has. Its folder is checked once in a run.
    fn kept(&self, spec: &PackageSpec, version: &str) -> Option<Arc<Download>> {
        let answer = self.downloads.get_or((spec.bare(), version.to_owned()), Arc::default);
        if answer.get().is_none() {
            let folder = Shelf::of(spec).ok()?.release(version)?;
            answer.get_or_init(|| Ok(Arc::new(self.open(spec, version, &folder))));
        }
        answer.get()?.clone().ok()
    }

    fn open(&self, spec: &PackageSpec, version: &str, folder: &Path) -> Download {
        let (ecosystem, tree) = (spec.ecosystem, self.forest.folder(folder));
        let in_manifest = |folder: &str| {
            let ranges = manifest::released_dependencies(ecosystem, &tree, folder);
            ranges.iter().filter_map(|(name, range)| PackageSpec::new(ecosystem, name, Some(range))).collect()
        };
        let requirements = Requirements::parse(site_packages::requirements(&tree));
        let declared = match ecosystem {
            Ecosystem::Pypi => requirements.possible(),
            Ecosystem::Npm => in_manifest(&format!("node_modules/{}", spec.name)),
            Ecosystem::Cargo | Ecosystem::Go => in_manifest(""),
        };
        let installed = Installed::downloaded(spec, version.to_owned(), tree);
        Download { package: spec.bare(), version: version.to_owned(), installed, declared, requirements }
    }

    fn listing(
        &self,
        question: &PackageSpec,
        freshness: Freshness,
        announce: impl Fn(),
    ) -> Result<Arc<Listing>, Failure> {
        once(&self.listings, (question.clone(), freshness), || {
            let (shelf, words) = (Shelf::of(question)?, format!("releases {question}"));
            let answer = shelf.answer_or(&words, self.lifetime(freshness), || {
                announce();
                clients::list(question)
            });
            answer.or_else(|failure| {
                let may_be_old = freshness == Freshness::Recent && failure.is_silence();
                shelf.answer(&words, Duration::MAX).filter(|_| may_be_old).ok_or(failure)
            })
        })
    }

    fn lifetime(&self, freshness: Freshness) -> Duration {
        if freshness == Freshness::Recent { ANSWER_LIFETIME } else { self.started.elapsed() }
    }

    fn report(&self, purpose: Purpose, spec: &PackageSpec) {
        self.reported.get_or((purpose, spec.clone()), Arc::default).get_or_init(|| {
            self.options.report(match purpose {
                Purpose::Download => Progress::Downloading(spec),
                Purpose::Resolve => Progress::Resolving(spec),
            });
        });
    }
}

/// The questions that one download, or one look at a package, puts to a registry.
struct Errand<'a> {
    store: &'a Store,
    download: Option<&'a PackageSpec>,
}

impl Errand<'_> {
    /// Comes before each run of a client.
    fn announce(&self, spec: &PackageSpec) {
        match self.download.filter(|download| download.name == spec.name) {
            Some(download) => self.store.report(Purpose::Download, download),
            None => self.store.report(Purpose::Resolve, &spec.bare()),
        }
    }
}

impl Registry for Errand<'_> {
    fn candidates(&self, spec: &PackageSpec) -> Result<Vec<Listed>, Failure> {
        let question = clients::question(spec);
        let among = |freshness| {
            self.store.listing(&question, freshness, || self.announce(spec)).map(|listing| listing.candidates(spec))
        };
        // The release may be younger than the list.
        among(self.store.freshness)
            .and_then(|found| if found.is_empty() { among(Freshness::ThisRun) } else { Ok(found) })
    }

    /// Whether npm overrides a peer's range depends on the order of the names, so only npm can tell.
    fn overrides(&self, wanted: &PackageSpec, release: &Listed, together: &[PackageSpec]) -> bool {
        let question = format!("install {}", Vec::from_iter(together.iter().map(ToString::to_string)).join(" "));
        let installed = || {
            Shelf::of(wanted)?.answer_or(&question, self.store.lifetime(self.store.freshness), || {
                self.announce(wanted);
                clients::installed_by_npm(wanted, together)
            })
        };
        wanted.ecosystem == Ecosystem::Npm && installed().is_ok_and(|version| version == release.version)
    }

    fn demands(&self, spec: &PackageSpec, release: &Listed) -> Result<Vec<PackageSpec>, Failure> {
        if spec.ecosystem != Ecosystem::Pypi {
            return Ok(release.peers.iter().filter_map(|peer| PackageSpec::written(spec.ecosystem, peer)).collect());
        }
        let requirements = once(&self.store.requirements, (spec.name.clone(), release.version.clone()), || {
            let lines =
                Shelf::of(spec)?.answer_or(&format!("requirements {}", release.version), Duration::MAX, || {
                    self.announce(spec);
                    clients::requirements(spec, release)
                })?;
            Ok(Requirements::parse(lines.iter().map(String::as_str)))
        })?;
        Ok(requirements.of(spec))
    }
}
