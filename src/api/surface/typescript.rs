//! What a TypeScript or JavaScript package exports: the named exports of its entry points.

use rustc_hash::FxHashSet;

use super::manifest::Manifest;
use super::{Package, Surface};
use crate::api::modules;
use crate::api::resolve::Resolver;
use crate::base::text::mentions;
use crate::source::{SourceFile, Tree, path};
use crate::syntax::{Definition, Outline};

pub(super) fn add_package<'t>(surface: &mut Surface<'t>, tree: &'t Tree, package: &Package<'_>) {
    let manifest = Manifest::find(tree, package);
    let folder = manifest.as_ref().map_or(package.root, |it| it.folder.as_str());
    let index = |stem: &str| modules::typescript::at(tree, &path::join(folder, stem)?);
    let barrel = || ["src/index", "index", "source/index", "lib/index", "mod"].into_iter().find_map(index);
    let mut files = Vec::new();
    for entry in manifest.iter().flat_map(Manifest::entries) {
        match entry.source(tree, folder).or_else(|| entry.is_main().then(barrel)?) {
            Some(file) => files.push(file),
            None => surface.doubt(format!("no source was found for `{}` in package.json", entry.subpath)),
        }
    }
    if files.is_empty() {
        files.extend(barrel());
    }
    let mut seen = FxHashSet::default();
    for file in files.into_iter().filter(|file| seen.insert(&file.path)) {
        surface.add_entry_point(tree, file);
    }
}

pub(super) fn add_file<'t>(surface: &mut Surface<'t>, tree: &'t Tree, entry: &'t SourceFile) {
    let mut seen = FxHashSet::from_iter([entry.path.as_str()]);
    // Breadth first, since a module's own export hides one that a star brings.
    let mut pending = std::collections::VecDeque::from([entry]);
    while let Some(file) = pending.pop_front() {
        let Some(outline) = surface.outline(file) else { continue };
        if outline.dynamic {
            surface.doubt(format!("{} computes some of its exports", file.path));
        }
        for export in outline.members("").filter(|it| it.exported && it.name != "default") {
            surface.add(&export.name, file, export.line, || Resolver::new(tree).export(file, &export.name));
            surface.classify(&export.name, file, |_| is_internal(file, outline, &export.name));
        }
        pending.extend(surface.starred(tree, file, &outline.stars).into_iter().filter(|it| seen.insert(&it.path)));
    }
}

/// Whether each export of `name` is tagged `@internal`, which takes it out of the published declarations.
fn is_internal(file: &SourceFile, outline: &Outline, name: &str) -> bool {
    let is_tagged = |export: &Definition| {
        let before = file.slice(&(0..export.span.start)).trim_end();
        let comment = before.strip_suffix("*/").and_then(|it| Some(&it[it.rfind("/*")?..]));
        comment.is_some_and(|it| mentions(it, "@internal"))
    };
    outline.named(name).filter(|it| it.exported && it.owner.is_empty()).all(is_tagged)
}
