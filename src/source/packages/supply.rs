//! Where one skill's imports are looked for, and in which order.

use std::sync::Arc;

use super::contents::Sought;
use super::downloads::{Downloads, Unavailable};
use super::installed::Installed;
use super::pins::Role;
use super::spec::PackageSpec;
use super::store::{Download, Places, Store};
use super::wishes::Wishes;
use crate::base::memo::{Memo, address};
use crate::source::manifest::Ecosystem;
use crate::source::tree::Tree;

/// One place in which to look for what an example imports.
pub(crate) enum Provider<'t> {
    /// The skill's own.
    Source,
    Installed(&'t Installed),
    /// The search ends here: any later place would have another version than the one that is meant.
    Unavailable(Unavailable),
}

pub(crate) struct Supply {
    pub(crate) downloads: Downloads,
    /// The releases that the skill names, and that no installed one serves for.
    downloadable: Vec<PackageSpec>,
    /// By the address of a download.
    families: Memo<usize, Arc<Family>>,
}

/// The distributions that may add modules to the packages of a release, as `kiln-glaze` may to `kiln`.
struct Family {
    named: Vec<PackageSpec>,
    required: Vec<PackageSpec>,
    /// Those that an extra brings. Each is taken to add only a module that it is named like.
    optional: Vec<PackageSpec>,
}

impl Supply {
    pub(crate) fn new(store: &Arc<Store>, wishes: Wishes) -> Self {
        let is_downloadable = |spec: &&PackageSpec| wishes.fetch && wishes.installed_fit(spec).is_none();
        let downloadable = wishes.named_specs().filter(is_downloadable).cloned().collect();
        let supply = Self { downloads: Downloads::new(store, wishes), downloadable, families: Memo::default() };
        // A mistake in a request is told even if no example leads there.
        supply.wishes().asked_by_user().for_each(|spec| drop(supply.named(spec)));
        supply
    }

    pub(crate) fn wishes(&self) -> &Wishes {
        &self.downloads.wishes
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.specs().next().is_none() && self.environments().next().is_none()
    }

    /// The places for what an example imports, first to last.
    pub(crate) fn for_reader<'t>(&'t self, ecosystem: Ecosystem, import: &str) -> impl Iterator<Item = Provider<'t>> {
        let wishes = self.wishes();
        let among = move |places: &'t [Places]| {
            let places = places.iter().flat_map(|places| places.iter());
            places.filter(move |place| place.may_supply(ecosystem, import)).map(Provider::Installed)
        };
        let fitting = wishes.named_specs().filter(move |spec| spec.resembles(ecosystem, import));
        let downloads = move |specs: &'t [PackageSpec]| self.downloads_for_reader(specs, ecosystem, import);
        downloads(&wishes.requested)
            .chain(downloads(&wishes.configured))
            .chain(downloads(&wishes.suggested))
            .chain([Provider::Source])
            .chain(among(&wishes.environments))
            .chain(fitting.filter_map(|spec| wishes.installed_fit(spec)).map(Provider::Installed))
            .chain(downloads(&self.downloadable))
            .chain(among(wishes.own.as_slice()))
    }

    /// The same for a package or a program. Of what the user has not asked for, only the likely is downloaded.
    pub(in crate::source) fn for_sought<'t>(&'t self, sought: Sought<'_>) -> impl Iterator<Item = Provider<'t>> {
        let wishes = self.wishes();
        let among = |places: &'t [Places]| places.iter().flat_map(|places| places.iter()).map(Provider::Installed);
        let is_likely = move |spec: &&PackageSpec| sought.may_be(spec);
        let download =
            |spec| self.named(spec).map_or_else(Provider::Unavailable, |it| Provider::Installed(&it.installed));
        let fitting = wishes.named_specs().filter(is_likely).filter_map(|spec| wishes.installed_fit(spec));
        (wishes.asked_by_user().chain(wishes.suggested.iter().filter(is_likely)).map(download))
            .chain([Provider::Source])
            .chain(among(&wishes.environments))
            .chain(fitting.map(Provider::Installed))
            .chain(self.downloadable.iter().filter(is_likely).map(download))
            .chain(among(wishes.own.as_slice()))
    }

    /// All that the user asks for, and the skill names.
    pub(crate) fn meant(&self) -> impl Iterator<Item = &PackageSpec> {
        self.wishes().asked_by_user().chain(self.wishes().named_specs())
    }

    /// A distribution or a crate may be named unlike what it holds, and a distribution may be a shell for others.
    fn downloads_for_reader<'t>(
        &'t self,
        specs: &'t [PackageSpec],
        ecosystem: Ecosystem,
        import: &str,
    ) -> impl Iterator<Item = Provider<'t>> {
        let of_registry = specs.iter().filter(move |spec| spec.ecosystem == ecosystem);
        let likely = of_registry.clone().filter(move |spec| spec.resembles(ecosystem, import));
        let others =
            of_registry.clone().filter(move |spec| ecosystem != Ecosystem::Npm && !spec.resembles(ecosystem, import));
        let first = likely.map(|spec| {
            self.named(spec).map_or_else(Provider::Unavailable, |found| Provider::Installed(&found.installed))
        });
        let shells = of_registry.filter(move |_| ecosystem == Ecosystem::Pypi);
        let parts = shells.flat_map(move |shell| self.parts_of(shell, import)).map(|part| self.dependency(&part));
        let later = others.map(|spec| self.named(spec)).chain(parts).flatten();
        first.chain(later.map(|found| Provider::Installed(&found.installed)))
    }

    /// What comes with the distribution `shell` and may hold `import`: its relatives, and what its extras bring.
    fn parts_of(&self, shell: &PackageSpec, import: &str) -> Vec<PackageSpec> {
        let Ok(download) = self.named(shell) else { return Vec::new() };
        let (plain, mut parts) = (download.requirements.of(&shell.bare()), download.requirements.of(shell));
        let is_of_family = shell.resembles(Ecosystem::Pypi, import);
        parts.retain(|part| {
            let is_relative = part.family() == shell.family();
            is_relative && is_of_family
                || part.resembles(Ecosystem::Pypi, import) && (is_relative || !plain.contains(part))
        });
        parts
    }

    /// The places for what a file of `importer` imports from another package.
    pub(crate) fn for_library(&self, ecosystem: Ecosystem, importer: &Tree, import: &str) -> Vec<&Installed> {
        // A release gets the versions that it asks for, and never what happens to be installed.
        if let Some(download) = self.download_at(importer) {
            let required = download.requirements.of(self.as_named(download));
            let declared = required.iter().chain(&download.declared).find(|spec| spec.resembles(ecosystem, import));
            return declared.into_iter().flat_map(|spec| self.dependency(spec)).map(|found| &found.installed).collect();
        }
        let is_source = self.place_of(ecosystem, importer).is_none();
        let wanted = self.specs().find(|spec| is_source && spec.resembles(ecosystem, import));
        match wanted {
            Some(spec) => self.named(spec).map(|found| &found.installed).into_iter().collect(),
            None => self.environments().filter(|place| place.may_supply(ecosystem, import)).collect(),
        }
    }

    /// Whether another distribution may add `module` to a package in `tree`. `holds` looks into one that is at hand.
    pub(crate) fn may_add_module(&self, tree: &Tree, module: &str, holds: impl Fn(&Tree) -> bool) -> bool {
        let Some(download) = self.download_at(tree) else {
            return self.environments().any(|place| place.maps(module));
        };
        let family = self.families.get_or(address(download), || Arc::new(self.family_of(download)));
        let named = family.named.iter().map(|spec| self.named(spec));
        let relatives = family.required.iter().chain(family.optional.iter().filter(|spec| spec.is_like(module)));
        let mut overlays = named.chain(relatives.map(|spec| self.dependency(spec)));
        overlays.any(|overlay| {
            overlay.map_or_else(|failed| !failed.cause.is_denial(), |found| holds(&found.installed.tree))
        })
    }

    fn family_of(&self, download: &Download) -> Family {
        let is_relative =
            |spec: &PackageSpec| spec.ecosystem == Ecosystem::Pypi && spec.family() == download.package.family();
        let named: Vec<_> = self.specs().filter(|spec| is_relative(spec)).cloned().collect();
        let (mut required, mut optional) = (Vec::new(), Vec::new());
        for release in named.iter().flat_map(|spec| self.named(spec)).chain([download]) {
            let without_extras = release.requirements.of(&release.package);
            for spec in release.requirements.of(self.as_named(release)) {
                if is_relative(&spec) {
                    required.push(spec);
                } else if !without_extras.contains(&spec) {
                    optional.push(spec);
                }
            }
            // The skill may tell its reader to add the extra in words.
            optional.extend(release.declared.iter().filter(|spec| is_relative(spec)).cloned());
        }
        Family { named, required, optional }
    }

    /// Its package with the extras that the user or the skill asks for.
    fn as_named<'t>(&'t self, download: &'t Download) -> &'t PackageSpec {
        self.spec_of(download.package.ecosystem, &download.package.name).unwrap_or(&download.package)
    }

    fn named(&self, spec: &PackageSpec) -> Result<&Download, Unavailable> {
        self.downloads.get(spec, Role::Named)
    }

    /// The release that the user or the skill names, if it will do, or else the newest that will.
    fn dependency(&self, spec: &PackageSpec) -> Result<&Download, Unavailable> {
        let named = self.spec_of(spec.ecosystem, &spec.name).and_then(|named| self.named(named).ok());
        named.filter(|found| spec.admits(&found.version)).map_or_else(|| self.downloads.get(spec, Role::Dependency), Ok)
    }

    /// Why the release of that name which is meant is not at hand, if it was needed.
    pub(crate) fn failure_of(&self, ecosystem: Ecosystem, name: &str) -> Option<Unavailable> {
        let mut failed = self.downloads.unavailable().into_iter();
        failed.find(|failure| failure.spec.is_named(ecosystem, name) && self.specs().any(|own| *own == failure.spec))
    }

    /// Whether the user asks for a package like `import`, or the skill names one.
    pub(crate) fn is_asked_for(&self, ecosystem: Ecosystem, import: &str) -> bool {
        self.specs().chain(self.wishes().named_specs()).any(|spec| spec.resembles(ecosystem, import))
    }

    /// The release of that name which the user asks for, or the skill names.
    pub(crate) fn asked_for(&self, ecosystem: Ecosystem, name: &str) -> Option<&Installed> {
        Some(&self.named(self.spec_of(ecosystem, name)?).ok()?.installed)
    }

    /// The package `name`, which has the types of the download in `tree`: as it is asked for, or of the same major
    /// version.
    pub(crate) fn types_for(&self, tree: &Tree, name: &str) -> Option<&Installed> {
        let download = self.download_at(tree)?;
        let ecosystem = download.package.ecosystem;
        let found = match self.spec_of(ecosystem, name) {
            Some(spec) => self.named(spec),
            None => {
                let spec = PackageSpec::new(ecosystem, name, download.version.split('.').next())?;
                // Most packages have none, which is no gap to report.
                self.downloads.confirm(&spec).ok()?;
                self.dependency(&spec)
            }
        };
        Some(&found.ok()?.installed)
    }

    pub(crate) fn place_of(&self, ecosystem: Ecosystem, tree: &Tree) -> Option<&Installed> {
        let mut places = self.environments().chain(self.downloads.obtained().map(|download| &download.installed));
        places.find(|place| place.ecosystem == ecosystem && std::ptr::eq(&*place.tree, tree))
    }

    pub(crate) fn environments(&self) -> impl Iterator<Item = &Installed> {
        self.wishes().environments.iter().chain(&self.wishes().own).flat_map(|places| places.iter())
    }

    pub(crate) fn downloaded_trees(&self) -> impl Iterator<Item = &Tree> {
        self.downloads.obtained().map(|download| &*download.installed.tree)
    }

    fn specs(&self) -> impl Iterator<Item = &PackageSpec> {
        let wishes = self.wishes();
        wishes.asked_by_user().chain(&wishes.suggested).chain(&self.downloadable)
    }

    fn spec_of(&self, ecosystem: Ecosystem, name: &str) -> Option<&PackageSpec> {
        self.specs().find(|spec| spec.is_named(ecosystem, name))
    }

    fn download_at(&self, tree: &Tree) -> Option<&Download> {
        self.downloads.obtained().find(|download| std::ptr::eq(&*download.installed.tree, tree))
    }
}
