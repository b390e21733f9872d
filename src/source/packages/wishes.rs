//! What the user, the lock and the skill itself say about the packages of one skill.

use super::clients::Failure;
use super::installed::Installed;
use super::pins::{Pin, Pins, Role};
use super::spec::{PackageSpec, letters};
use super::store::{Places, Store};
use crate::base::limits;
use crate::source::manifest::Ecosystem;
use crate::source::options::Locking;

/// A package that a skill tells its reader to install.
#[derive(Clone, Debug)]
pub(crate) struct Named {
    pub(crate) spec: PackageSpec,
    /// The names of the packages that are installed with it, its own too, in their order.
    pub(crate) together: Vec<String>,
    /// Its version stands beside its name, where it may be that of a program or a protocol of the same name.
    pub(crate) is_from_prose: bool,
}

/// What may serve one skill, first to last. Its own source comes before the environments.
#[derive(Clone, Default)]
pub(crate) struct Wishes {
    /// The releases on the command line. No lock has a say in them.
    pub(crate) requested: Vec<PackageSpec>,
    /// Those in the user's configuration.
    pub(crate) configured: Vec<PackageSpec>,
    /// Those that an audited project asks for. They count against the limit.
    pub(crate) suggested: Vec<PackageSpec>,
    /// The environments that the user names.
    pub(crate) environments: Vec<Places>,
    pub(crate) named: Vec<Named>,
    /// Each word of the skill's prose that has a version beside it, with that version.
    pub(crate) stated: Vec<(String, String)>,
    /// Whether the named releases may be downloaded.
    pub(crate) fetch: bool,
    pub(crate) pins: Pins,
    /// There is a lock, if perhaps none with this skill in it.
    pub(crate) has_lock: bool,
    pub(crate) locking: Locking,
    /// The user's own environment.
    pub(crate) own: Option<Places>,
    /// An environment that is not read. Its releases are downloaded, if they fit and the registry has them.
    pub(crate) model: Option<Places>,
}

impl Wishes {
    pub(crate) fn named_specs(&self) -> impl Iterator<Item = &PackageSpec> {
        self.named.iter().map(|named| &named.spec)
    }

    /// On the command line or in the configuration.
    pub(super) fn asked_by_user(&self) -> impl Iterator<Item = &PackageSpec> {
        self.requested.iter().chain(&self.configured)
    }

    /// The same with another release of one package, and the dependencies that this one asks for.
    pub(crate) fn with_release(&self, package: &PackageSpec, version: &str) -> Option<Self> {
        let is_it = |spec: &&PackageSpec| spec.is_named(package.ecosystem, &package.name);
        let with_extras = self.asked_by_user().chain(self.named_specs()).find(is_it).unwrap_or(package);
        let others = |specs: &[PackageSpec]| Vec::from_iter(specs.iter().filter(|spec| !is_it(spec)).cloned());
        let requested = [vec![with_extras.at(version)?], others(&self.requested)].concat();
        let mut wishes =
            Self { requested, configured: others(&self.configured), locking: Locking::Preferred, ..self.clone() };
        wishes.pins.0.retain(|pin| pin.role == Role::Named);
        Some(wishes)
    }

    /// Forgets each version in prose that its package never had, as in "Docker 24" beside `pip install docker`.
    pub(crate) fn drop_unpublished_versions(&mut self, store: &Store) {
        for Named { spec, .. } in
            self.named.iter_mut().filter(|named| self.fetch && named.is_from_prose).take(limits::DOWNLOADS)
        {
            let is_at_hand = self.pins.of(spec, Role::Named).is_some()
                || self.own.as_ref().is_some_and(|own| fit_in(own, spec).is_some());
            if !is_at_hand && matches!(store.confirm(spec), Err(Failure::UnknownVersion)) {
                self.stated.retain(|(word, _)| !spec.is_named(spec.ecosystem, word));
                *spec = spec.latest();
            }
        }
    }

    /// The place in the user's own environment that has a release which fits `spec`, unless the lock has a say.
    pub(super) fn installed_fit(&self, spec: &PackageSpec) -> Option<&Installed> {
        let (place, version) = fit_in(self.own.as_ref()?, spec)?;
        // A release without a wheel can be read only where it is installed.
        let is_left_to_us = |pin: &Pin| !pin.is_readable && pin.version == version;
        self.pins.of(spec, Role::Named).filter(|_| self.fetch).is_none_or(is_left_to_us).then_some(place)
    }

    /// `spec` at the version that the model environment has, if that fits.
    pub(super) fn modelled(&self, spec: &PackageSpec) -> Option<PackageSpec> {
        spec.at(&fit_in(self.model.as_ref()?, spec)?.1)
    }

    /// The packages that have a say in the release of `spec`.
    pub(super) fn together_with(&self, spec: &PackageSpec) -> Vec<PackageSpec> {
        // Each crate has its own versions of its dependencies.
        let Some(own) = self.named.iter().find(|named| named.spec == *spec && spec.ecosystem != Ecosystem::Cargo)
        else {
            return Vec::new();
        };
        let beside = own
            .together
            .iter()
            .filter_map(|name| self.named_specs().find(|other| other.is_named(spec.ecosystem, name)));
        let as_pinned = |other: &PackageSpec| {
            self.pins.of(other, Role::Named).and_then(|pin| other.at(&pin.version)).unwrap_or_else(|| other.clone())
        };
        let mut together: Vec<_> = beside.take(limits::NEIGHBOURS).map(as_pinned).collect();
        together.extend((!together.contains(spec)).then(|| spec.clone()));
        together
    }

    /// The package at the version that the skill gives it, in an install line or else in prose.
    pub(crate) fn meant(&self, ecosystem: Ecosystem, name: &str) -> Option<PackageSpec> {
        self.named_specs()
            .find(|spec| spec.is_named(ecosystem, name))
            .cloned()
            .or_else(|| self.covered(ecosystem, name))
    }

    /// The package at the version that the skill's prose says it covers.
    fn covered(&self, ecosystem: Ecosystem, name: &str) -> Option<PackageSpec> {
        let package = PackageSpec::new(ecosystem, name, None)?;
        package.as_stated(&self.stated.iter().find(|(word, _)| package.is_named(ecosystem, word))?.1)
    }

    /// The release that the skill covers, if this installed one is outside that range and the user did not choose it.
    pub(crate) fn misfit(&self, name: &str, version: &str) -> Option<PackageSpec> {
        let has_it = |place: &&Installed| place.version_of(name).as_deref() == Some(version);
        let is_stated = self.stated.iter().any(|(word, _)| letters(word) == letters(name));
        let ecosystem = self.own.as_deref().filter(|_| is_stated)?.iter().find(has_it)?.ecosystem;
        let is_asked_for = self.environments.iter().flat_map(|places| places.iter()).any(|place| has_it(&place))
            || self.asked_by_user().any(|spec| spec.is_named(ecosystem, name));
        let is_covered = self.covered(ecosystem, name)?.admits(version);
        self.meant(ecosystem, name).filter(|meant| !is_asked_for && !is_covered && !meant.admits(version))
    }
}

/// The first of `places` that has the package, with its version, if that fits. A crate may be there in several.
fn fit_in<'p>(places: &'p [Installed], spec: &PackageSpec) -> Option<(&'p Installed, String)> {
    let of_registry = places.iter().filter(|place| place.ecosystem == spec.ecosystem && !spec.is_tag());
    let found = of_registry.filter_map(|place| Some((place, place.version_of(&spec.name)?)));
    let considered = if spec.ecosystem == Ecosystem::Cargo { usize::MAX } else { 1 };
    found.take(considered).find(|(_, version)| spec.admits(version))
}
