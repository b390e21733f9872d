//! Go's packages, and the import paths that lead to them.

use crate::api::model::{Model, Module, Reason};
use crate::source::{Ecosystem, SourceFile, Tree, path};

/// A file of the package that `import_path` names, in the module with the longest path that leads there.
pub(super) fn find<'t>(model: &Model<'t>, importer: &SourceFile, import_path: &str) -> Option<Module<'t>> {
    let modules = model.environment.dependencies(Ecosystem::Go, importer);
    let holding = modules.iter().filter_map(|module| match module.name.as_str() {
        "" => None,
        "std" => Some((&module.package, import_path)),
        name if name == import_path => Some((&module.package, "")),
        name => Some((&module.package, path::below(name, import_path)?)),
    });
    let (module, inside) = holding.min_by_key(|(_, inside)| inside.len())?;
    importable(module.tree, &path::join(&module.folder, inside)?).next().map(Module::File)
}

fn package_of(file: &SourceFile) -> Option<&str> {
    file.outline().ok()?.package.as_deref()
}

/// The Go files of `folder`, without tests and without the names that the `go` command skips.
fn sources<'t>(tree: &'t Tree, folder: &str) -> impl Iterator<Item = Result<&'t SourceFile, Reason>> {
    let is_source = |name: &str| name.ends_with(".go") && !name.ends_with("_test.go") && !name.starts_with(['_', '.']);
    let read = |entry: &str| {
        let outlined = tree.file(entry).and_then(|file| file.outline().map(|_| file));
        outlined.map_err(|_| Reason::Unreadable(entry.to_owned()))
    };
    tree.entries(folder).filter(move |entry| is_source(path::file_name(entry))).map(read)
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

/// `file`, and the other files that share its scope under some build tags, or may if they could be read.
pub(super) fn package_files<'t>(tree: &'t Tree, file: &'t SourceFile) -> Vec<Result<&'t SourceFile, Reason>> {
    let is_peer = |other: &SourceFile| other.path != file.path && package_of(other) == package_of(file);
    let peers =
        sources(tree, path::parent(&file.path)).filter(|other| other.as_ref().map_or(true, |other| is_peer(other)));
    std::iter::once(Ok(file)).chain(peers).collect()
}
