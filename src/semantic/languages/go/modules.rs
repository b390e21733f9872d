//! Go's packages, and the import paths that lead to them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::semantic::model::Model;
use crate::semantic::reason::Reason;
use crate::semantic::value::Module;
use crate::source::{Ecosystem, Installed, SourceFile, Tree, path};
use crate::syntax::Kind;

/// A file of the package that `import_path` names, in the module with the longest path that leads there.
pub(super) fn find<'t>(model: &Model<'t>, importer: &SourceFile, import_path: &str) -> Option<Module<'t>> {
    let modules = model.environment.dependencies(Ecosystem::Go, importer);
    let holding = modules.iter().filter_map(|module| match module.name.as_str() {
        "" => None,
        "std" => Some((&module.package, import_path)),
        name => Some((&module.package, inside(name, import_path)?)),
    });
    let nearby = holding.min_by_key(|(_, inside)| inside.len());
    let nearby =
        nearby.and_then(|(module, inside)| importable(module.tree, &path::join(&module.folder, inside)?).next());
    let places = || model.environment.installed_for(Ecosystem::Go, importer, import_path).into_iter();
    nearby.or_else(|| places().find_map(|place| installed(place, import_path))).map(Module::File)
}

/// The folder of a package in `module`, if its path starts there.
pub(super) fn inside<'p>(module: &str, import_path: &'p str) -> Option<&'p str> {
    if module == import_path { Some("") } else { path::below(module, import_path) }
}

/// A file of the package, in the one module that `place` holds.
pub(super) fn installed<'t>(place: &'t Installed, import_path: &str) -> Option<&'t SourceFile> {
    importable(&place.tree, &path::normalize(inside(&place.only.as_ref()?.name, import_path)?)?).next()
}

fn package_of(file: &SourceFile) -> Option<&str> {
    file.outline().ok()?.package.as_deref()
}

fn outlined<'t>(tree: &'t Tree, path: &str) -> Option<&'t SourceFile> {
    tree.file(path).ok().filter(|file| file.outline().is_ok())
}

/// The Go files of `folder`, without tests and without the names that the `go` command skips. An error is the path of
/// one that cannot be read.
fn sources<'t>(tree: &'t Tree, folder: &str) -> impl Iterator<Item = Result<&'t SourceFile, &'t str>> {
    let is_source = |name: &str| name.ends_with(".go") && !name.ends_with("_test.go") && !name.starts_with(['_', '.']);
    let entries = tree.entries(folder).filter(move |entry| is_source(path::file_name(entry)));
    entries.map(|entry| outlined(tree, entry).ok_or(entry))
}

/// Whether another package can import what `file` declares, on some platform.
pub(super) fn is_importable(file: &SourceFile) -> bool {
    let header = file.text().lines().map(|(_, line)| line.trim()).take_while(|line| !line.starts_with("package "));
    let is_ignored = header.into_iter().any(|line| matches!(line, "//go:build ignore" | "// +build ignore"));
    !is_ignored && !file.path.ends_with("_test.go") && package_of(file) != Some("main")
}

/// The files of the library in `folder`.
pub(super) fn importable<'t>(tree: &'t Tree, folder: &str) -> impl Iterator<Item = &'t SourceFile> {
    sources(tree, folder).flatten().filter(|file| is_importable(file))
}

/// Which files of a package to ask for a name, by their paths.
#[derive(Default)]
struct PackageIndex {
    /// Those that declare each top-level name, or a method of it.
    by_name: FxHashMap<String, Vec<String>>,
    /// Those that may declare anything, since they cannot be read in full.
    open: Vec<String>,
}

/// The index that a file shares with the rest of its package.
struct SharedIndex(Arc<PackageIndex>);

impl PackageIndex {
    fn of(model: &Model<'_>, file: &SourceFile) -> Arc<Self> {
        let shared = model.note(file, || {
            let (tree, folder) = (model.tree_of(file), path::parent(&file.path));
            let first = sources(tree, folder).flatten().find(|other| package_of(other) == package_of(file));
            SharedIndex(model.note(first.unwrap_or(file), || Self::read(tree, folder, package_of(file))))
        });
        Arc::clone(&shared.0)
    }

    fn read(tree: &Tree, folder: &str, package: Option<&str>) -> Self {
        let mut index = Self::default();
        for source in sources(tree, folder) {
            match source {
                Ok(file) if package_of(file) == package => index.add(file),
                Ok(_) => {}
                Err(path) => index.open.push(path.to_owned()),
            }
        }
        index
    }

    fn add(&mut self, file: &SourceFile) {
        let Some(outline) = file.outline().ok().filter(|outline| !outline.damaged && !outline.dynamic) else {
            return self.open.push(file.path.clone());
        };
        for definition in outline.definitions.iter().filter(|definition| definition.kind != Kind::Import) {
            let name = if definition.owner.is_empty() { &definition.name } else { &definition.owner };
            let files = self.by_name.entry(name.clone()).or_default();
            if files.last() != Some(&file.path) {
                files.push(file.path.clone());
            }
        }
    }
}

/// `file`, and the files in its scope, under some build tags, that may declare `name` or a method of it.
pub(super) fn files_with<'t>(
    model: &Model<'t>,
    file: &'t SourceFile,
    name: &str,
) -> Vec<Result<&'t SourceFile, Reason>> {
    let (tree, index) = (model.tree_of(file), PackageIndex::of(model, file));
    let others = index.by_name.get(name).into_iter().flatten().chain(&index.open).filter(|other| **other != file.path);
    let peers = others.map(|other| outlined(tree, other).ok_or_else(|| Reason::Unreadable(other.clone())));
    std::iter::once(Ok(file)).chain(peers).collect()
}
