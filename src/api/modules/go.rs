//! Go's packages, and the import paths that lead to them.

use crate::base::regex;
use crate::source::{SourceFile, Tree, path};

/// A file of the package that `import_path` names, if that is in the importer's own module.
pub(super) fn find<'t>(tree: &'t Tree, importer: &str, import_path: &str) -> Option<&'t SourceFile> {
    let manifest = path::ancestors(importer).find_map(|folder| tree.file(&path::join(folder, "go.mod")?).ok())?;
    let module = regex!(r#"(?m)^\s*module\s+"?([^\s"]+)"#).captures(manifest.text().as_str())?;
    let inside = match &module[1] {
        "std" => import_path,
        module if module == import_path => "",
        module => path::below(module, import_path)?,
    };
    importable(tree, &path::join(path::parent(&manifest.path), inside)?).next()
}

fn package_of(file: &SourceFile) -> Option<&str> {
    file.outline().ok()?.package.as_deref()
}

/// The Go files of `folder`, without tests and without the names that the `go` command skips.
fn sources<'t>(tree: &'t Tree, folder: &str) -> impl Iterator<Item = &'t SourceFile> {
    let is_source = |name: &str| name.ends_with(".go") && !name.ends_with("_test.go") && !name.starts_with(['_', '.']);
    tree.entries(folder).filter(move |it| is_source(path::file_name(it))).filter_map(|it| tree.file(it).ok())
}

/// Whether another package can import what `file` declares, on some platform.
pub(in crate::api) fn is_importable(file: &SourceFile) -> bool {
    let header = file.text().lines().map(|(_, line)| line.trim()).take_while(|line| !line.starts_with("package "));
    let is_ignored = header.into_iter().any(|line| matches!(line, "//go:build ignore" | "// +build ignore"));
    !is_ignored && !file.path.ends_with("_test.go") && package_of(file) != Some("main")
}

/// The files of the library in `folder`.
pub(in crate::api) fn importable<'t>(tree: &'t Tree, folder: &str) -> impl Iterator<Item = &'t SourceFile> {
    sources(tree, folder).filter(|file| is_importable(file))
}

/// `file`, and the other files that share its scope under some build tags.
pub(in crate::api) fn package_files<'t>(tree: &'t Tree, file: &'t SourceFile) -> impl Iterator<Item = &'t SourceFile> {
    let is_peer = move |other: &&SourceFile| other.path != file.path && package_of(other) == package_of(file);
    std::iter::once(file).chain(sources(tree, path::parent(&file.path)).filter(is_peer))
}
