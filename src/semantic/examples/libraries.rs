//! Where an example's imports lead: to the skill's own source, to an installed package, or out of sight.

use std::fmt;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::memo::{Memo, address};
use crate::semantic::answer::Answer;
use crate::semantic::languages::dialect::dialect;
use crate::semantic::model::Model;
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::source::{Contents, Ecosystem, Installed, Nature, PackageSpec, Provider, SourceFile, Supply, Tree, path};
use crate::syntax::Language;

/// A package, as it was read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Release {
    pub(crate) name: String,
    pub(crate) version: Option<String>,
    /// How it came to be at hand; `None` for the skill's own source.
    pub(crate) installed: Option<(Ecosystem, Nature)>,
    /// The name by which code imports it, where that is known.
    pub(crate) module: Option<String>,
}

impl Release {
    pub(in crate::semantic) fn new(name: &str, version: Option<String>, place: Option<&Installed>) -> Arc<Self> {
        let installed = place.map(|place| (place.ecosystem, place.nature));
        Arc::new(Self { name: name.to_owned(), version, installed, module: None })
    }

    pub(in crate::semantic) fn imported_as(self: Arc<Self>, module: &str) -> Arc<Self> {
        Arc::new(Self { module: Some(module.to_owned()), ..Arc::unwrap_or_clone(self) })
    }

    /// As a registry knows it.
    pub(crate) fn spec(&self) -> Option<PackageSpec> {
        let (ecosystem, _) = self.installed.filter(|(_, nature)| *nature != Nature::Checkout)?;
        PackageSpec::new(ecosystem, &self.name, None)?.at(self.version.as_deref()?)
    }

    pub(crate) fn of(package: &Contents<'_>) -> Arc<Self> {
        Self::new(&package.name, package.version.clone(), package.place)
    }

    pub(crate) fn is_downloaded(&self) -> bool {
        self.installed.is_some_and(|(_, nature)| nature == Nature::Download)
    }

    pub(crate) fn is_installed(&self) -> bool {
        self.installed.is_some()
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.version {
            Some(version) => write!(f, "{} {version}", self.name),
            None => f.write_str(&self.name),
        }
    }
}

/// What the module in an example's import is.
#[derive(Clone)]
pub(crate) enum Imported<'t> {
    /// The reader's own, or the language's.
    NoLibrary,
    /// It belongs to this package, if it is not the reader's own.
    NotAtHand(String),
    /// Its package could not be downloaded.
    Unavailable(Reason),
    Library(Arc<Release>, Answer<'t>),
}

/// A public module that has some name.
#[derive(Clone)]
pub(crate) struct Home<'t> {
    /// As an import writes it.
    pub(crate) module: String,
    pub(in crate::semantic) release: Arc<Release>,
    /// What the name stands for there.
    pub(in crate::semantic) found: Answer<'t>,
}

/// What a skill's map says that some names are.
type MappedExports<'t> = FxHashMap<&'t str, Answer<'t>>;

pub(crate) struct Libraries<'t> {
    pub(in crate::semantic) model: &'t Model<'t>,
    /// The files that the skill cites, which show where its library lies in a repository.
    pub(in crate::semantic) cited: Vec<&'t SourceFile>,
    cited_paths: OnceLock<FxHashMap<&'t str, Vec<(&'t Tree, &'t str)>>>,
    /// The names that the skill's library goes by.
    pub(in crate::semantic) names: &'t [&'t str],
    /// The names of the files and folders that the skill bundles, which its examples may import.
    bundled: Vec<String>,
    exports: MappedExports<'t>,
    pub(super) imports: Memo<(Language, String), Imported<'t>>,
    /// By the module that was imported in vain, and the name.
    pub(super) homes: Memo<(Language, String, String), Arc<[Home<'t>]>>,
}

impl<'t> Libraries<'t> {
    pub(crate) fn new(
        model: &'t Model<'t>,
        cited: Vec<&'t SourceFile>,
        names: &'t [&'t str],
        bundled: Vec<String>,
        exports: MappedExports<'t>,
    ) -> Self {
        let (cited_paths, imports, homes) = Default::default();
        Self { model, cited, cited_paths, names, bundled, exports, imports, homes }
    }

    /// The cited files, and the folders on the way to them, whose last name is `name`.
    pub(in crate::semantic) fn cited_paths_named(&self, name: &str) -> &[(&'t Tree, &'t str)] {
        let index = self.cited_paths.get_or_init(|| {
            let mut index = FxHashMap::<_, Vec<_>>::default();
            let mut seen = FxHashSet::default();
            for &file in &self.cited {
                let tree = self.model.tree_of(file);
                let paths = path::ancestors(&file.path).chain([file.path.as_str()]);
                for own in paths.filter(|own| seen.insert((address(tree), *own))) {
                    index.entry(path::file_name(own)).or_default().push((tree, own));
                }
            }
            index
        });
        index.get(name).map_or(&[], Vec::as_slice)
    }

    /// The function or class of the skill's own library that an example means by a name which it never binds.
    pub(super) fn export(&self, language: Language, name: &str) -> Option<(Arc<Release>, Answer<'t>)> {
        let is_global = dialect(language).is_global(name);
        let is_class = |found: &Answer<'t>| found.values().iter().any(|value| value.class().is_some());
        let found = self.exports.get(name).filter(|found| {
            let is_in_language = found.declarations().all(|symbol| symbol.language().family() == language.family());
            is_in_language && !is_global && (is_class(found) || !self.model.signatures(found).is_empty())
        })?;
        Some((self.own_release(), found.clone()))
    }

    pub(super) fn own_release(&self) -> Arc<Release> {
        Release::new(self.names.last().copied().unwrap_or_default(), None, None)
    }

    /// What the first place that has `import` gives. `look` is given `None` for the skill's own source.
    pub(in crate::semantic) fn search(
        &self,
        ecosystem: Ecosystem,
        import: &str,
        look: impl Fn(Option<&'t Installed>) -> Option<Imported<'t>>,
    ) -> Option<Imported<'t>> {
        let environment = &self.model.environment;
        let unavailable = |failure: String| Imported::Unavailable(Reason::Undownloaded(failure));
        let found = environment.providers(ecosystem, import).find_map(|provider| match provider {
            Provider::Source => look(None),
            Provider::Installed(place) => look(Some(place)),
            Provider::Unavailable(failed) => Some(unavailable(failed.to_string())),
        })?;
        // Nothing at hand has the module, so a release that could not be downloaded may be the one that does.
        let failed = match &found {
            Imported::Library(release, _)
                if release.installed.is_some_and(|(_, nature)| nature != Nature::Download) =>
            {
                environment.supply().and_then(|supply| supply.failure_of(ecosystem, &release.name))
            }
            _ => None,
        };
        Some(failed.map_or(found, |failure| unavailable(failure.to_string())))
    }

    /// Whether an import of `name` may lead to a file of the skill.
    pub(crate) fn is_bundled(&self, name: &str) -> bool {
        self.bundled.iter().any(|own| own == name)
    }

    pub(crate) fn supply(&self) -> Option<&'t Supply> {
        self.model.environment.supply()
    }

    /// Whether the skill or the user says that `package` is a library of the examples.
    pub(in crate::semantic) fn is_named(&self, ecosystem: Ecosystem, package: &str) -> bool {
        self.names.iter().any(|name| name.replace('-', "_").eq_ignore_ascii_case(package))
            || self.model.environment.supply().is_some_and(|supply| supply.is_asked_for(ecosystem, package))
    }
}

/// What examples ask of a language. They see a library from outside.
pub(crate) trait Readers {
    fn import_for_reader<'t>(&self, libraries: &Libraries<'t>, module: &str) -> Imported<'t>;

    fn is_standard_module(&self, module: &str) -> bool;

    /// The public modules that have `name`, of the package that `module` is in or is meant to be in.
    fn homes<'t>(&self, libraries: &Libraries<'t>, module: &str, name: &str) -> Vec<Home<'t>>;

    /// The modules that lie where `module`, which does not exist, is looked for.
    fn modules_beside(&self, _libraries: &Libraries<'_>, _module: &str) -> Vec<String> {
        Vec::new()
    }

    /// The statement that imports `name` from `module`.
    fn import_statement(&self, module: &str, name: &str) -> String;

    /// The attributes that the methods of `class` may give its instances.
    fn assigned_names<'t>(&self, _class: Symbol<'t>) -> Vec<&'t str> {
        Vec::new()
    }

    /// The member `name` of a module or a type, where the reader's code reaches another than the library's does.
    fn member_for_reader<'t>(&self, _model: &'t Model<'t>, _owner: &Answer<'t>, _name: &str) -> Option<Answer<'t>> {
        None
    }

    /// Whether a compiler holds an example in `language` to the types that are declared.
    fn is_type_checked(&self, _language: Language) -> bool {
        true
    }

    /// Whether the language may give a value this member without a declaration.
    fn is_implicit(&self, _name: &str) -> bool {
        false
    }

    /// Whether `module` may give a member `name` to what it builds when it runs; `None` if its text does not tell.
    fn builds_member(&self, _module: &SourceFile, _name: &str) -> Option<bool> {
        None
    }

    /// Whether `require` gives all the names of `module` or nothing, and never its default export.
    fn is_only_esm<'t>(&self, _model: &'t Model<'t>, _module: &'t SourceFile) -> bool {
        false
    }

    /// Whether an import of the default export, which `module` does not declare, surely fails.
    fn lacks_default<'t>(&self, _model: &'t Model<'t>, _module: &'t SourceFile) -> bool {
        false
    }

    /// A file whose code may give an example the member `name`, though a module, or a class in it, does not declare it.
    fn undeclared_in<'t>(
        &self,
        _model: &'t Model<'t>,
        _language: Language,
        _owner: (&'t SourceFile, Option<&str>),
        _name: &str,
    ) -> Option<&'t str> {
        None
    }

    /// A file whose code may take `key` from an example in `language`, though the declaration of `callee` lacks it.
    fn may_take_undeclared<'t>(
        &self,
        _model: &'t Model<'t>,
        _language: Language,
        _callee: Symbol<'t>,
        _key: &str,
    ) -> Option<&'t str> {
        None
    }

    /// Why importing `module` may give `name` to a `class` of another package.
    fn may_extend<'t>(
        &self,
        _model: &'t Model<'t>,
        _module: &'t SourceFile,
        _class: Symbol<'t>,
        _name: &str,
    ) -> Option<Reason> {
        None
    }

    /// The module that examples mean by `name` without importing it.
    fn implied_import(&self, _libraries: &Libraries<'_>, _name: &str) -> Option<String> {
        None
    }

    /// Whether an import of all that `module` has brings its member `name`.
    fn is_given_by_star<'t>(&self, _model: &'t Model<'t>, _module: &Answer<'t>, _name: &str) -> bool {
        false
    }
}
