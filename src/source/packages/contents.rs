//! What one package ships besides its modules: its programs, its extras, and its files.

use serde_json::Value;

use super::installed::{Installed, Nature, site_packages};
use super::spec::{PackageSpec, letters};
use crate::source::manifest::{Ecosystem, normalised, python_requirement};
use crate::source::path;
use crate::source::tree::{SourceFile, Tree};

#[derive(Clone)]
pub(crate) struct Contents<'t> {
    pub(crate) ecosystem: Ecosystem,
    pub(crate) tree: &'t Tree,
    /// Where its paths start.
    pub(crate) folder: String,
    pub(crate) name: String,
    pub(crate) version: Option<String>,
    /// What it says that it is, in one line.
    pub(crate) summary: String,
    /// `None` in a skill's own source.
    pub(crate) place: Option<&'t Installed>,
    /// The name of each, and its entry: `module:function` or a path.
    pub(crate) programs: Vec<(String, String)>,
    /// `None` if only its build can list them.
    pub(crate) extras: Option<Vec<String>>,
    pub(crate) dependencies: Vec<String>,
    /// It runs a script when it is installed, which may download the program itself.
    has_installer: bool,
    /// Its files, and the folders that are all its own.
    roots: Vec<String>,
}

impl<'t> Contents<'t> {
    /// By the manifest in `folder`.
    pub(in crate::source) fn of_folder(ecosystem: Ecosystem, tree: &'t Tree, folder: &str) -> Option<Self> {
        let text = |name: &str| Some(tree.file_in(folder, name)?.text().as_str());
        let mut contents = Self::empty(ecosystem, tree, folder);
        match ecosystem {
            Ecosystem::Pypi => contents.add_pyproject(&toml::from_str(text("pyproject.toml")?).ok()?),
            Ecosystem::Cargo => contents.add_cargo(&toml::from_str(text("Cargo.toml")?).ok()?),
            Ecosystem::Npm => contents.add_package_json(&serde_json::from_str(text("package.json")?).ok()?),
            Ecosystem::Go => {}
        }
        (!contents.name.is_empty()).then_some(contents)
    }

    /// By the `.dist-info` folder `metadata` of a site.
    pub(super) fn of_distribution(tree: &'t Tree, metadata: &str) -> Option<Self> {
        let lines = |name: &str| tree.file_in(metadata, name).into_iter().flat_map(|file| file.text().as_str().lines());
        let headers = |key: &'static str| {
            lines("METADATA")
                .take_while(|line| !line.is_empty())
                .filter_map(move |line| Some(line.strip_prefix(key)?.trim()))
        };
        let tops = lines("RECORD").filter_map(|row| row.split(['/', ',']).next());
        let mut roots: Vec<_> =
            tops.filter(|top| tree.has(top) && *top != metadata && !top.is_empty()).map(str::to_owned).collect();
        roots.sort_unstable();
        roots.dedup();
        let described = site_packages::described(tree, metadata)?;
        Some(Self {
            name: described.name,
            version: described.version,
            summary: headers("Summary:").collect(),
            programs: site_packages::scripts(tree, metadata),
            extras: headers("Name:").next().map(|_| headers("Provides-Extra:").map(normalised).collect()),
            dependencies: headers("Requires-Dist:")
                .filter_map(python_requirement)
                .map(|it| it.name.to_string())
                .collect(),
            roots,
            ..Self::empty(Ecosystem::Pypi, tree, "")
        })
    }

    fn empty(ecosystem: Ecosystem, tree: &'t Tree, folder: &str) -> Self {
        let (name, version, summary, place, programs, extras, dependencies, has_installer) = Default::default();
        let (folder, roots) = (folder.to_owned(), vec![folder.to_owned()]);
        Self {
            ecosystem,
            tree,
            folder,
            name,
            version,
            summary,
            place,
            programs,
            extras,
            dependencies,
            has_installer,
            roots,
        }
    }

    fn add_pyproject(&mut self, manifest: &Value) {
        let (project, poetry) = (&manifest["project"], &manifest["tool"]["poetry"]);
        let field = |key: &str| project[key].as_str().or(poetry[key].as_str()).map(str::to_owned);
        (self.name, self.version) = (normalised(&field("name").unwrap_or_default()), field("version"));
        self.summary = field("description").unwrap_or_default();
        self.programs = [&project["scripts"], &poetry["scripts"]].into_iter().flat_map(texts_by_key).collect();
        let is_dynamic = texts(&project["dynamic"]).any(|field| field == "optional-dependencies");
        let extras = [&project["optional-dependencies"], &poetry["extras"]].into_iter().flat_map(keys);
        self.extras = (!is_dynamic).then(|| extras.map(|extra| normalised(&extra)).collect());
        let required = texts(&project["dependencies"]).filter_map(python_requirement).map(|it| it.name.to_string());
        self.dependencies = required.chain(keys(&poetry["dependencies"])).collect();
    }

    fn add_package_json(&mut self, manifest: &Value) {
        manifest["name"].as_str().unwrap_or_default().clone_into(&mut self.name);
        self.version = manifest["version"].as_str().map(str::to_owned);
        manifest["description"].as_str().unwrap_or_default().clone_into(&mut self.summary);
        let only = manifest["bin"].as_str().map(|entry| (path::file_name(&self.name).to_owned(), entry.to_owned()));
        self.programs = only.into_iter().chain(texts_by_key(&manifest["bin"])).collect();
        self.has_installer = keys(&manifest["scripts"]).any(|script| script.ends_with("install"));
        let tables = ["dependencies", "optionalDependencies", "peerDependencies"];
        self.dependencies = tables.into_iter().flat_map(|table| keys(&manifest[table])).collect();
    }

    fn add_cargo(&mut self, manifest: &Value) {
        manifest["package"]["name"].as_str().unwrap_or_default().clone_into(&mut self.name);
        self.version = manifest["package"]["version"].as_str().map(str::to_owned);
        manifest["package"]["description"].as_str().unwrap_or_default().clone_into(&mut self.summary);
        self.dependencies = keys(&manifest["dependencies"]).collect();
        let is_there = |entry: &String| self.tree.file_in(&self.folder, entry).is_some();
        let declared = manifest["bin"].as_array().into_iter().flatten();
        let named = declared.filter_map(|it| Some((it["name"].as_str()?, it["path"].as_str())));
        for (name, written) in named.chain([(self.name.as_str(), None)]) {
            let usual = [format!("src/bin/{name}.rs"), format!("src/bin/{name}/main.rs"), "src/main.rs".to_owned()];
            let entry = written.map(str::to_owned).into_iter().chain(usual).find(is_there);
            // A file that is declared under another name gives no second program.
            let entry = entry.filter(|entry| self.programs.iter().all(|(_, known)| known != entry));
            self.programs.extend(entry.map(|entry| (name.to_owned(), entry)));
        }
    }

    pub(crate) fn is_named(&self, name: &str) -> bool {
        if self.ecosystem == Ecosystem::Npm { self.name == name } else { letters(&self.name) == letters(name) }
    }

    pub(crate) fn is_download(&self) -> bool {
        self.place.is_some_and(|place| place.nature == Nature::Download)
    }

    pub(crate) fn entry_of(&self, program: &str) -> Option<&str> {
        self.programs.iter().find(|(name, _)| name == program).map(|(_, entry)| entry.as_str())
    }

    /// With whether these are all.
    pub(crate) fn files(&self) -> (Vec<&'t str>, bool) {
        let listings: Vec<_> = self.roots.iter().map(|root| self.tree.listing_below(root)).collect();
        let is_complete = !listings.is_empty() && listings.iter().all(|listing| listing.complete);
        (listings.into_iter().flat_map(|listing| listing.paths).collect(), is_complete)
    }

    pub(crate) fn holds(&self, file: &str) -> bool {
        self.roots.iter().any(|root| root.is_empty() || root == file || path::below(root, file).is_some())
    }

    /// The file of a dotted Python module. Of a package, it is the one with the stem `inside`.
    pub(crate) fn module_file(&self, module: &str, inside: &str) -> Option<&'t SourceFile> {
        let stem = module.replace('.', "/");
        let places = ["", "src/", "lib/", "python/"]
            .map(|home| [format!("{home}{stem}/{inside}.py"), format!("{home}{stem}.py")]);
        places
            .iter()
            .flatten()
            .filter_map(|place| self.tree.file_in(&self.folder, place))
            .find(|file| self.holds(&file.path))
    }

    /// Whether an import may lead to one of its own files, which is told without a look at any other package.
    pub(crate) fn may_hold_module(&self, module: &str) -> bool {
        let top = module.split('.').next().unwrap_or_default();
        top.is_empty() || self.ecosystem == Ecosystem::Pypi && self.module_file(top, "__init__").is_some()
    }

    /// Whether some of what it does lies in packages of its family, or in none that was found.
    pub(crate) fn has_parts_elsewhere(&self) -> bool {
        let own: Vec<_> = self.name.split(['@', '/', '-']).filter(|word| word.len() > 2 && *word != "cli").collect();
        let is_relative = |other: &String| {
            let is_for_programs = other.starts_with('@') && other.contains("cli") || other.starts_with("@oclif/");
            *other != self.name
                && (is_for_programs
                    || other.len() > 2 && self.name.contains(other)
                    || own.iter().any(|word| other.contains(word)))
        };
        // An editable install has only a pointer to its code.
        let lacks_entry = |(_, entry): &(String, String)| match entry.split_once(':') {
            Some((module, _)) => self.module_file(module.trim(), "__init__").is_none(),
            None => self.place.is_some() && self.tree.file_in(&self.folder, entry).is_none(),
        };
        self.has_installer || self.dependencies.iter().any(is_relative) || self.programs.iter().any(lacks_entry)
    }
}

fn keys(table: &Value) -> impl Iterator<Item = String> {
    table.as_object().into_iter().flatten().map(|(key, _)| key.clone())
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn texts_by_key(table: &Value) -> impl Iterator<Item = (String, String)> {
    table.as_object().into_iter().flatten().filter_map(|(key, value)| Some((key.clone(), value.as_str()?.to_owned())))
}

/// What a package is looked for by.
#[derive(Clone, Copy)]
pub(crate) enum Sought<'a> {
    Package(Ecosystem, &'a str),
    Program(&'a str),
}

impl Sought<'_> {
    pub(in crate::source) fn is_met_by(self, contents: &Contents<'_>) -> bool {
        match self {
            Self::Package(ecosystem, name) => contents.ecosystem == ecosystem && contents.is_named(name),
            Self::Program(program) => contents.entry_of(program).is_some(),
        }
    }

    /// Whether `spec` is worth a download.
    pub(super) fn may_be(self, spec: &PackageSpec) -> bool {
        match self {
            Self::Package(ecosystem, name) => ecosystem == spec.ecosystem && letters(name) == letters(&spec.name),
            Self::Program(program) => spec.may_have_program(program),
        }
    }
}

impl Installed {
    /// The package here that is `sought`. An npm package that is `named` may have a program of any name.
    pub(in crate::source) fn contents(&self, sought: Sought<'_>, named: &[&PackageSpec]) -> Option<Contents<'_>> {
        let (tree, ecosystem) = (&*self.tree, self.ecosystem);
        let (Sought::Package(_, name) | Sought::Program(name)) = sought;
        let candidates: Vec<_> = match ecosystem {
            Ecosystem::Pypi => {
                let may_be = |metadata: &&str| match sought {
                    Sought::Package(..) => letters(metadata).starts_with(&letters(name)),
                    Sought::Program(_) => site_packages::scripts(tree, metadata).iter().any(|(own, _)| own == name),
                };
                site_packages::distributions(tree)
                    .filter(may_be)
                    .filter_map(|it| Contents::of_distribution(tree, it))
                    .collect()
            }
            Ecosystem::Npm => {
                let homes = || [self.folder.as_str()].into_iter().chain(path::ancestors(&self.folder));
                let real =
                    |inside: String| homes().find_map(|home| tree.file_in(home, &format!("node_modules/{inside}")));
                let others =
                    named.iter().map(|spec| spec.name.as_str()).chain(self.only.iter().map(|only| only.name.as_str()));
                let manifests =
                    [name].into_iter().chain(others).filter_map(|package| real(format!("{package}/package.json")));
                let files = manifests.chain(real(format!(".bin/{name}")).filter(|link| !link.path.contains("/.bin/")));
                let package_of = |file: &SourceFile| {
                    path::ancestors(&file.path).find_map(|it| Contents::of_folder(ecosystem, tree, it))
                };
                files.filter_map(package_of).collect()
            }
            // A crate that a project depends on installs no program.
            _ if self.nature == Nature::Environment => Vec::new(),
            _ => Vec::from_iter(Contents::of_folder(ecosystem, tree, &self.folder)),
        };
        candidates
            .into_iter()
            .find(|contents| sought.is_met_by(contents))
            .map(|it| Contents { place: Some(self), ..it })
    }
}
