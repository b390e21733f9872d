//! What a TypeScript or JavaScript package exports: the named exports of its entry points.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::files;
use super::manifest::Manifest;
use crate::base::memo::address;
use crate::base::regex;
use crate::semantic::model::Model;
use crate::semantic::surface::exports::{Library, Surface};
use crate::semantic::surface::routes::Route;
use crate::source::{SourceFile, path};
use crate::syntax::{Definition, Kind};

/// The package of that name, else the one that is cited most, else the one at the root.
fn manifest<'t>(model: &'t Model<'t>, library: &Library<'_, 't>) -> Option<Manifest<'t>> {
    let read = |folder: &str| Manifest::read(model, library.tree, folder);
    let is_library = |manifest: &Manifest<'_>| {
        manifest.json["name"].as_str().is_some_and(|name| library.is_named(name))
            && manifest.json["workspaces"].is_null()
            && !manifest.subpaths().is_empty()
    };
    let has_name = |folder: &&str| read(folder).is_some_and(|manifest| manifest.json["name"].is_string());
    let named = || {
        let files = library.tree.listing().paths.into_iter().filter(|file| path::file_name(file) == "package.json");
        let inside = files.filter(|file| path::below(library.root, file).is_some());
        inside.filter_map(|file| read(path::parent(file))).find(is_library)
    };
    (read(library.root).filter(is_library))
        .or_else(named)
        .or_else(|| read(library.most_cited(|file| path::ancestors(file).find(has_name))?))
        .or_else(|| read(library.root))
}

pub(super) fn add_package<'t>(surface: &mut Surface<'t>, library: &Library<'_, 't>) {
    let manifest = manifest(surface.model, library);
    let mut entry_points = Vec::new();
    if let Some(manifest) = &manifest {
        surface.has_open_entry_points = manifest.has_patterns();
        for subpath in manifest.subpaths() {
            match manifest.source(subpath) {
                Some(file) => entry_points.push(file),
                None => surface.doubt(format!("no source was found for `{subpath}` in package.json")),
            }
        }
    }
    if entry_points.is_empty() {
        entry_points.extend(files::barrel(library.tree, manifest.map_or(library.root, |manifest| manifest.folder)));
    }
    let mut seen = FxHashSet::default();
    for file in entry_points.into_iter().filter(|&file| seen.insert(address(file))) {
        surface.add_entry_point(file);
    }
}

/// Whether it is an item of `export type { Kiln }` or `export { type Kiln }`.
fn is_type_only(file: &SourceFile, export: &Definition) -> bool {
    let marked = regex!(r"^export\s+type\s*[{*]|[{,]\s*type\s+(?:[\w$]+\s+as\s+)?([\w$]+)");
    export.kind == Kind::Reexport
        && marked
            .captures_iter(file.slice(&export.span))
            .any(|found| found.get(1).is_none_or(|name| name.as_str() == export.name))
}

pub(super) fn add_file<'t>(surface: &mut Surface<'t>, entry: &'t SourceFile) {
    let (model, mut seen) = (surface.model, FxHashSet::from_iter([address(entry)]));
    // Breadth first, since a module's own export hides one that a star brings.
    let mut pending = VecDeque::from([entry]);
    while let Some(file) = pending.pop_front() {
        let Some(outline) = surface.outline(file) else { continue };
        if outline.dynamic {
            surface.doubt(format!("{} computes some of its exports", file.path));
        }
        for export in outline.members("").filter(|export| export.exported && export.name != "default") {
            let is_internal = outline.member("", &export.name).all(|namesake| !namesake.exported || namesake.is_hidden);
            let route = Route::new(&export.name, file, export.line, model.export(file, &export.name));
            surface.add_route(Route { is_type_only: is_type_only(file, export), ..route });
            surface.classify(&export.name, file, |_| is_internal);
        }
        pending
            .extend(surface.starred(file, &outline.stars).into_iter().filter(|&module| seen.insert(address(module))));
    }
}
