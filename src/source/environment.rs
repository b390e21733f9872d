//! The packages that are at hand: from a package's name to its folder in a tree.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::guard::Source;
use super::manifest::{Ecosystem, Manifest, Requirement};
use super::packages::{Contents, Installed, Provider, Sought, Supply};
use super::path;
use super::tree::{SourceFile, Tree};
use crate::base::memo::{Memo, address};

/// A folder with a manifest.
pub(crate) struct Package<'t> {
    pub(crate) tree: &'t Tree,
    pub(crate) folder: String,
    manifest: Manifest,
}

impl Package<'_> {
    pub(crate) fn name(&self) -> Option<&str> {
        self.manifest.name.as_deref()
    }

    pub(crate) fn version(&self) -> Option<String> {
        self.manifest.version.as_ref().map(ToString::to_string)
    }

    /// The name by which code imports it, where its manifest gives one.
    pub(crate) fn import_name(&self) -> Option<&str> {
        self.manifest.import_name.as_deref().or(self.name())
    }

    /// The file at which its code starts, from its folder, where its manifest gives one.
    pub(crate) fn entry(&self) -> Option<&str> {
        self.manifest.entry.as_deref()
    }

    /// These features, and all that they turn on.
    pub(crate) fn features_of<'a>(&'a self, mut pending: Vec<&'a str>) -> FxHashSet<&'a str> {
        let mut enabled = FxHashSet::default();
        while let Some(feature) = pending.pop() {
            if enabled.insert(feature) {
                let more = self.manifest.features.iter().filter(|(name, _)| name == feature);
                pending.extend(more.map(|(_, other)| other.as_str()));
            }
        }
        enabled
    }
}

/// A package, under the name that one importer has for it.
pub(crate) struct Dependency<'t> {
    pub(crate) name: String,
    pub(crate) package: Arc<Package<'t>>,
}

/// A folder of a tree, as one ecosystem sees it.
type Place = (Ecosystem, usize, String);

/// The trees that a skill's sources were read as. Manifests are read when a lookup first leaves its own package.
pub(crate) struct Environment<'t> {
    /// Each with the folder at which the skill's paths start.
    roots: Vec<(&'t Tree, &'t str)>,
    supply: Option<&'t Supply>,
    trees: FxHashMap<usize, &'t Tree>,
    packages: Memo<Place, Option<Arc<Package<'t>>>>,
    members: Memo<Place, Arc<[Arc<Package<'t>>]>>,
    dependencies: Memo<Place, Arc<[Dependency<'t>]>>,
    contents: OnceLock<Vec<Contents<'t>>>,
    /// The path that a Go module had at the pin, by the one that it has now.
    former_paths: BTreeMap<String, String>,
}

impl<'t> Environment<'t> {
    pub(crate) fn new(roots: Vec<(&'t Tree, &'t str)>) -> Self {
        let trees = roots.iter().map(|&(tree, _)| (address(tree), tree)).collect();
        let (packages, members, dependencies, contents, former_paths) = Default::default();
        Self { roots, supply: None, trees, packages, members, dependencies, contents, former_paths }
    }

    /// With other packages besides the sources.
    pub(crate) fn with(mut self, supply: &'t Supply) -> Self {
        self.trees.extend(supply.environments().map(|place| (address(&*place.tree), &*place.tree)));
        Self { supply: Some(supply), ..self }
    }

    /// The same sources as `pinned`, at a later commit. Skills still import a Go module by the path that it had there.
    pub(crate) fn succeeding(self, pinned: &Environment<'_>) -> Self {
        let mut former_paths = BTreeMap::new();
        for (later, earlier) in self.roots().zip(pinned.roots()) {
            for module in Environment::new(vec![later]).own_packages(Ecosystem::Go) {
                let former = pinned.package_at(Ecosystem::Go, earlier.0, &module.folder);
                let paths = module.name().zip(former.as_deref().and_then(Package::name));
                former_paths.extend(paths.filter(|(new, old)| new != old).map(|(new, old)| (new.into(), old.into())));
            }
        }
        Self { former_paths, ..self }
    }

    /// The path by which a skill imports a Go module.
    pub(crate) fn path_for_skills<'a>(&'a self, module: &'a Package<'_>) -> Option<&'a str> {
        module.name().map(|name| self.former_paths.get(name).map_or(name, String::as_str))
    }

    /// The old and the new path of each Go module that has another than at the pin.
    pub(crate) fn moved_modules(&self) -> impl Iterator<Item = [&str; 2]> {
        self.former_paths.iter().map(|(new, old)| [old.as_str(), new.as_str()])
    }

    pub(crate) fn roots(&self) -> impl Iterator<Item = (&'t Tree, &'t str)> {
        self.roots.iter().copied()
    }

    pub(crate) fn supply(&self) -> Option<&'t Supply> {
        self.supply
    }

    /// Where to look for what an example imports, first to last.
    pub(crate) fn providers(&self, ecosystem: Ecosystem, import: &str) -> impl Iterator<Item = Provider<'t>> {
        let supplied = self.supply.into_iter().flat_map(move |supply| supply.for_reader(ecosystem, import));
        supplied.chain(self.supply.is_none().then_some(Provider::Source))
    }

    /// The first package at hand that is `sought`, or why the one that is meant could not be had.
    pub(crate) fn contents(&self, sought: Sought<'_>) -> Option<Result<Contents<'t>, String>> {
        let supplied = self.supply.into_iter().flat_map(|supply| supply.for_sought(sought));
        let named: Vec<_> = self.supply.into_iter().flat_map(Supply::meant).collect();
        supplied.chain(self.supply.is_none().then_some(Provider::Source)).find_map(|provider| match provider {
            Provider::Source => self.own_contents().iter().find(|own| sought.is_met_by(own)).cloned().map(Ok),
            Provider::Installed(place) => place.contents(sought, &named).map(Ok),
            Provider::Unavailable(failed) => Some(Err(failed.to_string())),
        })
    }

    /// Those of the packages in the skill's sources.
    pub(crate) fn own_contents(&self) -> &[Contents<'t>] {
        let of_ecosystem = |ecosystem| {
            let packages = self.own_packages(ecosystem).into_iter();
            packages.filter_map(move |package| Contents::of_folder(ecosystem, package.tree, &package.folder))
        };
        self.contents.get_or_init(|| {
            [Ecosystem::Pypi, Ecosystem::Npm, Ecosystem::Cargo].into_iter().flat_map(of_ecosystem).collect()
        })
    }

    /// Where to look for what `importer` imports from a package outside its own tree.
    pub(crate) fn installed_for(
        &self,
        ecosystem: Ecosystem,
        importer: &SourceFile,
        import: &str,
    ) -> Vec<&'t Installed> {
        self.supply.map(|supply| supply.for_library(ecosystem, self.tree_of(importer), import)).unwrap_or_default()
    }

    /// Whether `tree` is none of the skill's sources.
    pub(crate) fn is_installed(&self, tree: &Tree) -> bool {
        !self.roots.iter().any(|(root, _)| std::ptr::eq(*root, tree))
    }

    /// The packages at the top of each source, and the members of their workspaces.
    pub(crate) fn own_packages(&self, ecosystem: Ecosystem) -> Vec<Arc<Package<'t>>> {
        let folders = |(tree, root): (&'t Tree, &'t str)| {
            [root]
                .into_iter()
                .chain(path::ancestors(root))
                .filter_map(move |folder| self.package_at(ecosystem, tree, folder))
        };
        self.roots().flat_map(folders).flat_map(|top| self.with_members(ecosystem, &top)).collect()
    }

    pub(crate) fn of(sources: &'t [Source]) -> Self {
        Self::new(sources.iter().filter_map(|source| Some((source.tree.as_deref()?, source.root.as_str()))).collect())
    }

    /// A prelude lies in an empty one.
    pub(crate) fn tree_of(&self, file: &SourceFile) -> &'t Tree {
        let downloaded = || self.supply?.downloaded_trees().find(|tree| address(*tree) == file.tree);
        self.trees.get(&file.tree).copied().or_else(downloaded).unwrap_or_else(|| Tree::empty())
    }

    /// The package whose manifest is in `folder`.
    pub(crate) fn package_at(&self, ecosystem: Ecosystem, tree: &'t Tree, folder: &str) -> Option<Arc<Package<'t>>> {
        self.packages.get_or((ecosystem, address(tree), folder.to_owned()), || {
            let manifest = Manifest::read(ecosystem, tree, folder)?;
            Some(Arc::new(Package { tree, folder: folder.to_owned(), manifest }))
        })
    }

    /// The packages and workspaces that `file` lies in, the innermost first.
    pub(crate) fn packages_around(&self, ecosystem: Ecosystem, file: &SourceFile) -> Vec<Arc<Package<'t>>> {
        let tree = self.tree_of(file);
        path::ancestors(&file.path).filter_map(|folder| self.package_at(ecosystem, tree, folder)).collect()
    }

    /// The package that `importer` means by `name`.
    pub(crate) fn package(&self, ecosystem: Ecosystem, importer: &SourceFile, name: &str) -> Option<Arc<Package<'t>>> {
        let dependencies = self.dependencies(ecosystem, importer);
        dependencies.iter().find(|dependency| dependency.name == name).map(|found| Arc::clone(&found.package))
    }

    /// The installed package that `importer` means by `name`: one that its manifest asks for, in that version.
    pub(crate) fn installed_package(
        &self,
        ecosystem: Ecosystem,
        importer: &SourceFile,
        name: &str,
    ) -> Option<Arc<Package<'t>>> {
        let around = self.packages_around(ecosystem, importer);
        let is_asked_for = |package: &Package<'_>| {
            let mut required = around.iter().flat_map(|own| &own.manifest.requirements);
            required.any(|(required, _)| Some(required.as_str()) == package.name())
                && around.iter().all(|own| own.manifest.accepts(&package.manifest))
        };
        let places = self.installed_for(ecosystem, importer, name).into_iter();
        let mut packages = places.filter_map(|place| self.package_at(ecosystem, &place.tree, &place.folder));
        packages.find(|package| package.import_name() == Some(name) && is_asked_for(package))
    }

    /// The packages that `importer` can import, the likeliest first: those that a manifest gives the path of, its own,
    /// those of its workspace, those beside its own, and those of the skill's other repositories.
    pub(crate) fn dependencies(&self, ecosystem: Ecosystem, importer: &SourceFile) -> Arc<[Dependency<'t>]> {
        let (tree, around) = (self.tree_of(importer), self.packages_around(ecosystem, importer));
        let home = around.first().map_or("", |package| package.folder.as_str());
        self.dependencies.get_or((ecosystem, address(tree), home.to_owned()), || {
            let mut found: Vec<_> = around.iter().flat_map(|package| self.linked(ecosystem, package)).collect();
            let mut nearby: Vec<_> = around.iter().flat_map(|package| self.with_members(ecosystem, package)).collect();
            if let Some(own) = around.iter().find(|package| package.name().is_some() && !package.folder.is_empty()) {
                let beside = tree.entries(path::parent(&own.folder));
                nearby.extend(beside.filter_map(|folder| self.package_at(ecosystem, tree, folder)));
            }
            for &(other, root) in self.roots.iter().filter(|(other, _)| !std::ptr::eq(*other, tree)) {
                let tops = [root, ""].into_iter().filter_map(|folder| self.package_at(ecosystem, other, folder));
                nearby.extend(tops.flat_map(|top| self.with_members(ecosystem, &top)));
            }
            // A package that asks for a release with another version gets that from the registry.
            let is_meant = |package: &Package<'_>| around.iter().all(|own| own.manifest.accepts(&package.manifest));
            let mut seen = FxHashSet::default();
            for package in nearby.into_iter().filter(|package| seen.insert(address(&**package)) && is_meant(package)) {
                found.push(Dependency { name: package.import_name().unwrap_or_default().to_owned(), package });
            }
            found.into()
        })
    }

    /// The dependencies that a manifest gives the path of.
    fn linked(&self, ecosystem: Ecosystem, owner: &Package<'t>) -> Vec<Dependency<'t>> {
        let link = |(name, requirement): &(String, Requirement)| {
            let Requirement::Path(relative) = requirement else { return None };
            let package = self.package_at(ecosystem, owner.tree, &path::join(&owner.folder, relative)?)?;
            let own_name = package.import_name().filter(|_| package.name() == Some(name));
            Some(Dependency { name: own_name.unwrap_or(name).to_owned(), package })
        };
        owner.manifest.requirements.iter().filter_map(link).collect()
    }

    /// A package, and the members of the workspace that it is the root of.
    fn with_members(&self, ecosystem: Ecosystem, root: &Arc<Package<'t>>) -> Vec<Arc<Package<'t>>> {
        let members = self.members.get_or((ecosystem, address(root.tree), root.folder.clone()), || {
            let folders = root.manifest.member_folders(root.tree, &root.folder);
            folders.iter().filter_map(|folder| self.package_at(ecosystem, root.tree, folder)).collect()
        });
        // The root of a workspace is often named after its main member, and holds no code.
        members.iter().chain([root]).cloned().collect()
    }
}
