//! Where one skill's imports are looked for, and in which order. A release is downloaded when a lookup first needs it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::clients::Failure;
use super::installed::Installed;
use super::spec::PackageSpec;
use super::store::{Download, Obtained, Places, Store};
use crate::base::limits;
use crate::source::manifest::Ecosystem;
use crate::source::tree::Tree;

/// What may serve one skill, first to last. Its own source comes before the environments.
#[derive(Clone, Default)]
pub(crate) struct Wishes {
    /// The releases that the user asks for.
    pub(crate) requested: Vec<PackageSpec>,
    /// Those that an audited project asks for. They count against the limit.
    pub(crate) suggested: Vec<PackageSpec>,
    /// The environments that the user names.
    pub(crate) environments: Vec<Places>,
    /// The releases that the skill names.
    pub(crate) named: Vec<PackageSpec>,
    /// Whether those may be downloaded.
    pub(crate) fetch: bool,
    /// The user's own environment, which comes last.
    pub(crate) own: Option<Places>,
}

/// A release that was needed, and could not be had.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{spec} was not downloaded: {cause}")]
pub(crate) struct Unavailable {
    pub(crate) spec: PackageSpec,
    pub(crate) cause: Failure,
}

/// One place in which to look for what an example imports.
pub(crate) enum Provider<'t> {
    /// The skill's own.
    Source,
    Installed(&'t Installed),
    /// The search ends here: any later place would have another version than the one that is meant.
    Unavailable(Unavailable),
}

pub(crate) struct Supply {
    store: Arc<Store>,
    pub(crate) wishes: Wishes,
    /// What has been asked for so far. The answer to each is in the slot of the same index, if the limit leaves one.
    asked: Mutex<Vec<PackageSpec>>,
    slots: Box<[OnceLock<Obtained>]>,
}

impl Supply {
    pub(crate) fn new(store: &Arc<Store>, wishes: Wishes) -> Self {
        let slots = (0..wishes.requested.len() + limits::DOWNLOADS).map(|_| OnceLock::new()).collect();
        let supply = Self { store: Arc::clone(store), wishes, asked: Mutex::default(), slots };
        // A mistake in a request is told even if no example leads there.
        supply.wishes.requested.iter().for_each(|spec| drop(supply.get(spec)));
        supply
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.specs().next().is_none() && self.environments().next().is_none()
    }

    /// The places for what an example imports, first to last.
    pub(crate) fn for_reader<'t>(&'t self, ecosystem: Ecosystem, import: &str) -> impl Iterator<Item = Provider<'t>> {
        let among = move |places: &'t [Places]| {
            let places = places.iter().flat_map(|places| places.iter());
            places.filter(move |place| place.may_supply(ecosystem, import)).map(Provider::Installed)
        };
        self.downloads_for_reader(&self.wishes.requested, ecosystem, import)
            .chain(self.downloads_for_reader(&self.wishes.suggested, ecosystem, import))
            .chain([Provider::Source])
            .chain(among(&self.wishes.environments))
            .chain(self.downloads_for_reader(self.downloadable(), ecosystem, import))
            .chain(among(self.wishes.own.as_slice()))
    }

    /// Only a Python distribution can hold a module that is named unlike it, or be a shell for others that do.
    fn downloads_for_reader<'t>(
        &'t self,
        specs: &'t [PackageSpec],
        ecosystem: Ecosystem,
        import: &str,
    ) -> impl Iterator<Item = Provider<'t>> {
        let may_hold = |spec: &&PackageSpec| spec.ecosystem == ecosystem && ecosystem == Ecosystem::Pypi;
        let likely = specs.iter().filter(move |spec| spec.resembles(ecosystem, import));
        let others: Vec<_> = specs.iter().filter(may_hold).filter(|spec| !spec.resembles(ecosystem, import)).collect();
        let shells =
            likely.clone().filter(move |_| ecosystem == Ecosystem::Pypi).filter_map(|spec| self.get(spec).ok());
        let parts = shells.flat_map(|shell| self.relatives(shell));
        let first = likely.map(|spec| {
            self.get(spec).map_or_else(Provider::Unavailable, |found| Provider::Installed(&found.installed))
        });
        let later = others.into_iter().filter_map(|spec| self.get(spec).ok()).chain(parts);
        first.chain(later.map(|found| Provider::Installed(&found.installed)))
    }

    /// The places for what a file of `importer` imports from another package.
    pub(crate) fn for_library(&self, ecosystem: Ecosystem, importer: &Tree, import: &str) -> Vec<&Installed> {
        // A release gets the versions that it asks for, and never what happens to be installed.
        if let Some(download) = self.download_at(importer) {
            let declared =
                download.required.iter().chain(&download.extras).find(|spec| spec.resembles(ecosystem, import));
            return declared.and_then(|spec| self.dependency(spec)).map(|found| &found.installed).into_iter().collect();
        }
        let is_source = self.place_of(ecosystem, importer).is_none();
        let wanted = self.specs().find(|spec| is_source && spec.resembles(ecosystem, import));
        match wanted {
            Some(spec) => self.get(spec).map(|found| &found.installed).into_iter().collect(),
            None => self.environments().filter(|place| place.may_supply(ecosystem, import)).collect(),
        }
    }

    /// The releases that an install would lay over the download `tree`, and that may add modules to its packages.
    pub(crate) fn overlays(&self, tree: &Tree) -> impl Iterator<Item = &Installed> {
        self.download_at(tree).into_iter().flat_map(|download| self.relatives(download)).map(|found| &found.installed)
    }

    /// Those that the skill or `download` names, and whose names continue its own, as `kiln-core` does `kiln`.
    fn relatives<'t>(&'t self, download: &'t Download) -> impl Iterator<Item = &'t Download> {
        let own = download.installed.only.as_ref().map_or("", |only| only.name.as_str());
        let is_relative = move |spec: &&PackageSpec| {
            spec.ecosystem == download.installed.ecosystem
                && spec.name.strip_prefix(own).is_some_and(|rest| rest.starts_with('-'))
        };
        let named = self.specs().filter(is_relative).filter_map(|spec| self.get(spec).ok());
        let required = download.required.iter().filter(is_relative);
        named.chain(required.filter_map(|spec| self.dependency(spec)))
    }

    /// The release that the user or the skill names, if it will do, or else the newest that will.
    fn dependency(&self, spec: &PackageSpec) -> Option<&Download> {
        let will_do =
            |found: &&Download| spec.admits(found.installed.only.as_ref().and_then(|only| only.version.as_deref()));
        let named = self.specs().find(|named| named.is_named(spec.ecosystem, &spec.name));
        // Many ranges have only a lower bound, and can share one download.
        let newest = || self.get(&if spec.admits(None) { spec.latest() } else { spec.clone() }).ok();
        named.and_then(|named| self.get(named).ok()).filter(will_do).or_else(newest)
    }

    /// The range that a pinned release asks for `spec` in, if the skill names both. pip installs only one version.
    fn range_beside_pins(&self, spec: &PackageSpec) -> Option<&PackageSpec> {
        if spec.ecosystem != Ecosystem::Pypi || spec.has_version() || !self.downloadable().contains(spec) {
            return None;
        }
        let pinned =
            self.downloadable().iter().filter(|other| other.ecosystem == spec.ecosystem && !other.admits(None));
        let mut required = pinned.filter_map(|other| self.get(other).ok()).flat_map(|download| &download.required);
        required.find(|range| range.is_named(spec.ecosystem, &spec.name) && !range.admits(None))
    }

    fn get(&self, spec: &PackageSpec) -> Result<&Download, Unavailable> {
        let spec = self.range_beside_pins(spec).unwrap_or(spec);
        let index = {
            let mut asked = self.asked.lock().unwrap_or_else(PoisonError::into_inner);
            asked.iter().position(|known| known == spec).unwrap_or_else(|| {
                asked.push(spec.clone());
                asked.len() - 1
            })
        };
        let obtained = self.slots.get(index).map(|slot| slot.get_or_init(|| self.store.download(spec)));
        let cause = |cause: &Failure| Unavailable { spec: spec.clone(), cause: cause.clone() };
        obtained.ok_or_else(|| cause(&Failure::Limit))?.as_deref().map_err(cause)
    }

    /// The releases that were needed and could not be had, by name.
    pub(crate) fn unavailable(&self) -> Vec<Unavailable> {
        let asked = self.asked.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let mut failed: Vec<_> = asked.iter().filter_map(|spec| self.get(spec).err()).collect();
        failed.sort_by_key(|failure| failure.spec.to_string());
        failed
    }

    /// Why the release of that name which is meant is not at hand, if it was needed.
    pub(crate) fn failure_of(&self, ecosystem: Ecosystem, name: &str) -> Option<Unavailable> {
        let mut failed = self.unavailable().into_iter();
        failed.find(|failure| failure.spec.is_named(ecosystem, name) && self.specs().any(|own| *own == failure.spec))
    }

    /// Whether the user asks for a package like `import`, or the skill names one.
    pub(crate) fn is_asked_for(&self, ecosystem: Ecosystem, import: &str) -> bool {
        self.specs().chain(&self.wishes.named).any(|spec| spec.resembles(ecosystem, import))
    }

    /// The release of that name which the user asks for, or the skill names.
    pub(crate) fn asked_for(&self, ecosystem: Ecosystem, name: &str) -> Option<&Installed> {
        Some(&self.get(self.specs().find(|spec| spec.is_named(ecosystem, name))?).ok()?.installed)
    }

    pub(crate) fn is_download(&self, tree: &Tree) -> bool {
        self.download_at(tree).is_some()
    }

    pub(crate) fn place_of(&self, ecosystem: Ecosystem, tree: &Tree) -> Option<&Installed> {
        let mut places = self.environments().chain(self.downloads().map(|download| &download.installed));
        places.find(|place| place.ecosystem == ecosystem && std::ptr::eq(&*place.tree, tree))
    }

    pub(crate) fn environments(&self) -> impl Iterator<Item = &Installed> {
        self.wishes.environments.iter().chain(&self.wishes.own).flat_map(|places| places.iter())
    }

    pub(crate) fn downloaded_trees(&self) -> impl Iterator<Item = &Tree> {
        self.downloads().map(|download| &*download.installed.tree)
    }

    fn specs(&self) -> impl Iterator<Item = &PackageSpec> {
        self.wishes.requested.iter().chain(&self.wishes.suggested).chain(self.downloadable())
    }

    fn downloadable(&self) -> &[PackageSpec] {
        if self.wishes.fetch { &self.wishes.named } else { &[] }
    }

    fn downloads(&self) -> impl Iterator<Item = &Download> {
        self.slots.iter().filter_map(|slot| slot.get()?.as_deref().ok())
    }

    fn download_at(&self, tree: &Tree) -> Option<&Download> {
        self.downloads().find(|download| std::ptr::eq(&*download.installed.tree, tree))
    }
}
