//! Environments: the places where packages are installed.

mod crates;
mod go_modules;
mod node_modules;
mod plug_n_play;
pub(super) mod site_packages;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::spec::{PackageSpec, resembles};
use crate::base::error::{Error, Result};
use crate::base::real_path::RealPath;
use crate::source::manifest::{Ecosystem, normalised};
use crate::source::tree::{Forest, SourceFile, Tree};

/// A package's name and version, by its own metadata.
#[derive(Clone, Debug)]
pub(crate) struct Distribution {
    pub(crate) name: String,
    pub(crate) version: Option<String>,
}

/// How packages came to be in a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Nature {
    /// The user's package manager put releases there.
    Environment,
    /// It is someone's work tree, which lacks what a build makes.
    Checkout,
    /// One release without its dependencies, in our cache.
    Download,
}

/// The packages of one ecosystem that lie in one place.
pub(crate) struct Installed {
    pub(crate) ecosystem: Ecosystem,
    pub(crate) nature: Nature,
    pub(crate) tree: Arc<Tree>,
    /// In the tree: where Python's modules start, the folder around `node_modules`, or the crate.
    pub(crate) folder: String,
    /// The package, if the place holds only one.
    pub(crate) only: Option<Distribution>,
    serves: Serves,
}

/// Which imports are looked for in a place.
enum Serves {
    /// Any, or those that resemble its one crate or npm package.
    Likely,
    /// Any: it is a crate that the project depends on, whose library may have a name of its own.
    Any,
    /// A Go module, one module of an editable install, or a crate under the name that the project gives it.
    Only(String),
}

impl Installed {
    fn new(ecosystem: Ecosystem, nature: Nature, tree: Arc<Tree>) -> Self {
        Self { ecosystem, nature, tree, folder: String::new(), only: None, serves: Serves::Likely }
    }

    pub(super) fn downloaded(spec: &PackageSpec, version: String, tree: Arc<Tree>) -> Self {
        let only = Some(Distribution { name: spec.name.clone(), version: Some(version) });
        Self { only, ..Self::new(spec.ecosystem, Nature::Download, tree) }
    }

    /// All that is installed in a folder. Nothing outside `bounds`, if given, is taken for part of it but crates.
    pub(super) fn open(given: &Path, bounds: Option<&Path>, forest: &Forest) -> Result<Vec<Self>> {
        let folder = given.real_path().map_err(|cause| Error::reading(given, &cause))?;
        let mut found = site_packages::open(&folder, bounds, forest);
        let is_npm_project = folder.join("package.json").is_file();
        found.extend(is_npm_project.then(|| plug_n_play::open(&folder, bounds, forest)).transpose()?.flatten());
        found.extend(node_modules::open(&folder, bounds, forest));
        let declared = [crates::open(&folder, forest)?, go_modules::open(&folder, bounds, forest)?];
        if found.is_empty() && declared.iter().all(Option::is_none) {
            let cure = "name a virtual or conda environment, a site-packages folder, or a folder with node_modules, \
                        .pnp.cjs, Cargo.lock or go.mod";
            return Err(Error::invalid("holds no installed packages", cure).in_file(given));
        }
        Ok(found.into_iter().chain(declared.into_iter().flatten().flatten()).collect())
    }

    /// The user's own environment, as seen from the canonical `folder`, and what of it cannot be read. One that lies
    /// in `skill` came with it, and is not followed out of it.
    pub(super) fn around(folder: &Path, skill: Option<&Path>, forest: &Forest) -> (Vec<Self>, Option<Error>) {
        // pre-commit puts the environment of a hook in the place of the user's.
        let is_of_hook =
            |venv: &Path| venv.file_name().is_some_and(|name| name.to_string_lossy().starts_with("py_env-"));
        let active = std::env::var_os("VIRTUAL_ENV").filter(|path| !path.is_empty() && !is_of_hook(Path::new(path)));
        let python = |venv: &Path, bounds: Option<&Path>| {
            venv.real_path().map(|venv| site_packages::open(&venv, bounds, forest)).unwrap_or_default()
        };
        let mut found = active.map(|venv| python(Path::new(&venv), None)).unwrap_or_default();
        let venvs = folder
            .ancestors()
            .flat_map(|above| [".venv", "venv", ".conda", ".pixi/envs/default"].map(|it| above.join(it)));
        let bounds_of = |venv: &Path| skill.filter(|skill| venv.starts_with(skill));
        let nearest = venvs.map(|venv| python(&venv, bounds_of(&venv))).find(|sites| !sites.is_empty());
        found.extend(nearest.unwrap_or_default());
        // Many shells always have conda's base active, so a project's own environment comes first.
        let conda = std::env::var_os("CONDA_PREFIX").map(PathBuf::from).filter(|it| it.join("conda-meta").is_dir());
        found.extend(conda.map(|prefix| python(&prefix, None)).unwrap_or_default());
        let mut problem = None;
        let mut add = |opened: Option<Result<Vec<Self>>>| match opened {
            Some(Ok(places)) => found.extend(places),
            Some(Err(error)) => problem = problem.take().or(Some(error)),
            None => {}
        };
        // Yarn leaves a `node_modules` with only the caches of tools beside its map.
        add(plug_n_play::open(folder, skill.filter(|it| it.join(".pnp.cjs").exists()), forest)
            .map(|place| place.map(|it| vec![it]))
            .transpose());
        add(folder.ancestors().find_map(|above| node_modules::open(above, None, forest)).map(|it| Ok(vec![it])));
        add(folder.ancestors().find_map(|above| crates::open(above, forest).transpose()));
        add(folder.ancestors().find_map(|above| go_modules::open(above, bounds_of(above), forest).transpose()));
        (found, problem)
    }

    /// Where its packages lie on this machine. A work tree is the user's project, and no more than that.
    pub(crate) fn home(&self) -> Option<PathBuf> {
        let top = self.tree.folder().filter(|_| self.nature != Nature::Checkout)?;
        Some(if self.ecosystem == Ecosystem::Npm { top.join("node_modules") } else { top.to_owned() })
    }

    /// Whether it is worth a look for `import`.
    pub(super) fn may_supply(&self, ecosystem: Ecosystem, import: &str) -> bool {
        let is_likely = || match (&self.serves, &self.only) {
            (Serves::Only(module), _) => {
                import.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
            }
            (Serves::Likely, Some(_)) if ecosystem != Ecosystem::Pypi => self.resembles(import),
            _ => true,
        };
        self.ecosystem == ecosystem && is_likely()
    }

    /// Whether its one package is named like `import`.
    pub(crate) fn resembles(&self, import: &str) -> bool {
        self.only.as_ref().is_some_and(|only| resembles(self.ecosystem, &only.name, import))
    }

    /// Whether the project has given it the name `module`, whatever it calls itself.
    pub(crate) fn maps(&self, module: &str) -> bool {
        matches!(&self.serves, Serves::Only(only) if only == module)
    }

    /// The version in which it holds the package `name`.
    pub(crate) fn version_of(&self, name: &str) -> Option<String> {
        match (&self.only, self.ecosystem) {
            (Some(only), _) => only.version.clone().filter(|_| normalised(&only.name) == normalised(name)),
            (None, Ecosystem::Pypi) => site_packages::version_of(&self.tree, name),
            (None, Ecosystem::Npm) => node_modules::version_of(self, name),
            (None, _) => None,
        }
    }

    /// The Python distribution that supplies `file`.
    pub(crate) fn distribution_of(&self, file: &SourceFile) -> Option<Distribution> {
        self.only.clone().or_else(|| (*file.note(|| site_packages::owner(&self.tree, &file.path))).clone())
    }
}
