//! A wheel, a tarball or a crate in the place of a repository. It lacks files that the repository has.

use super::guard::{ReadFrom, Source};
use super::path;
use crate::syntax::Language;

/// What a build puts beside a package's files.
const OF_A_BUILD: [&str; 3] = [".dist-info", "PKG-INFO", "Cargo.toml.orig"];
/// What a repository has at its top, and a wheel or an npm tarball has not.
const OF_A_REPOSITORY: [&str; 7] =
    [".gitignore", ".github", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "tsconfig.json"];
/// The folders of code that is not the library itself.
const EXTRAS: [&str; 6] = ["test", "tests", "__tests__", "examples", "docs", "scripts"];

impl Source {
    /// Whether the repository may have the file at `cited`, though this source lacks it. A build ships the code of
    /// its packages, and little else.
    pub(crate) fn may_not_ship(&self, cited: &str) -> bool {
        let Some(tree) = self.tree.as_deref() else { return false };
        let names = || tree.entries(&self.root).map(path::file_name);
        let is_bare = self.reading.read == ReadFrom::Files && !names().any(|name| OF_A_REPOSITORY.contains(&name));
        let is_built = names()
            .any(|name| OF_A_BUILD.iter().any(|ending| name.ends_with(ending)) || is_bare && name == "package.json");
        let is_extra = Language::of(cited).is_none() || cited.split('/').any(|folder| EXTRAS.contains(&folder));
        let top = cited.split_once('/').map_or("", |(top, _)| top);
        let is_in_package = path::join(&self.root, top).is_some_and(|top| tree.has_folder(&top));
        (is_built || is_bare) && is_extra || is_built && !is_in_package
    }
}
