//! What a Go module exports: the capitalised names of its root package, and of the others that are cited.

use std::collections::BTreeSet;

use super::modules::{importable, is_importable};
use crate::semantic::surface::exports::{Library, Surface};
use crate::semantic::surface::routes::Route;
use crate::source::{Ecosystem, SourceFile, path};

pub(super) fn add_package<'t>(surface: &mut Surface<'t>, library: &Library<'_, 't>) {
    let tree = library.tree;
    let is_public = |folder: &&str| {
        let is_private = |part: &str| matches!(part, "internal" | "testdata" | "vendor");
        path::below(library.root, folder).is_some_and(|inside| !inside.split('/').any(is_private))
    };
    let cited: BTreeSet<_> = library.cited.iter().map(|file| path::parent(file)).filter(is_public).collect();
    let folders = std::iter::once(library.root).chain(cited.into_iter().filter(|folder| *folder != library.root));
    let mut files: Vec<_> = folders.flat_map(|folder| importable(tree, folder)).collect();
    if files.is_empty() {
        let all: BTreeSet<_> = tree.listing().paths.into_iter().map(path::parent).filter(is_public).collect();
        let named = all.into_iter().filter(|folder| library.is_named(path::file_name(folder)));
        files.extend(named.flat_map(|folder| importable(tree, folder)));
    }
    for file in files {
        surface.add_entry_point(file);
    }
}

pub(super) fn add_file<'t>(surface: &mut Surface<'t>, file: &'t SourceFile) {
    let Some(outline) = is_importable(file).then(|| surface.outline(file)).flatten() else { return };
    let (model, folder) = (surface.model, path::parent(&file.path));
    let module = model.environment.packages_around(Ecosystem::Go, file).into_iter().next();
    let import_path = module.and_then(|module| {
        path::join(
            model.environment.path_for_skills(&module)?,
            path::below(&module.folder, &file.path).map(path::parent)?,
        )
    });
    let package = outline.package.as_deref().unwrap_or_default();
    let scope = format!("{folder}{}{package}.", if folder.is_empty() { "" } else { "/" });
    for export in outline.members("").filter(|definition| definition.exported) {
        let route = Route::new(&export.name, file, export.line, model.export(file, &export.name));
        surface.add_route(Route { scope: scope.clone(), import: import_path.clone(), ..route });
    }
}
