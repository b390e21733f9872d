//! What a Go module exports: the capitalised names of its root package, and of the others that are cited.

use std::collections::BTreeSet;

use super::{Package, Surface};
use crate::api::modules::go::{importable, is_importable};
use crate::api::resolve::Resolver;
use crate::source::{SourceFile, Tree, path};

pub(super) fn add_package<'t>(surface: &mut Surface<'t>, tree: &'t Tree, package: &Package<'_>) {
    let is_public = |folder: &&str| {
        let is_private = |part: &str| matches!(part, "internal" | "testdata" | "vendor");
        path::below(package.root, folder).is_some_and(|inside| !inside.split('/').any(is_private))
    };
    let cited: BTreeSet<_> = package.cited.iter().map(|file| path::parent(file)).filter(is_public).collect();
    let folders = std::iter::once(package.root).chain(cited.into_iter().filter(|it| *it != package.root));
    let mut files: Vec<_> = folders.flat_map(|folder| importable(tree, folder)).collect();
    if files.is_empty() {
        let all: BTreeSet<_> = tree.listing().paths.into_iter().map(path::parent).filter(is_public).collect();
        let named = all.into_iter().filter(|folder| package.is_named(path::file_name(folder)));
        files.extend(named.flat_map(|folder| importable(tree, folder)));
    }
    for file in files {
        surface.add_entry_point(tree, file);
    }
}

pub(super) fn add_file<'t>(surface: &mut Surface<'t>, tree: &'t Tree, file: &'t SourceFile) {
    let Some(outline) = is_importable(file).then(|| surface.outline(file)).flatten() else { return };
    for export in outline.members("").filter(|it| it.exported) {
        surface.add(&export.name, file, export.line, || Resolver::new(tree).export(file, &export.name));
    }
}
