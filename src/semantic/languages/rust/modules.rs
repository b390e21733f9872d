//! Rust's crates and the files of their modules.

use crate::base::regex;
use crate::semantic::model::Model;
use crate::semantic::symbol::Symbol;
use crate::source::{Ecosystem, SourceFile, Tree, path};
use crate::syntax::Language;

fn first_of<'t>(tree: &'t Tree, folder: &str, names: &[&str]) -> Option<&'t SourceFile> {
    names.iter().find_map(|name| tree.file_in(folder, name))
}

/// The root of the library in `folder`.
pub(super) fn library<'t>(model: &Model<'t>, tree: &'t Tree, folder: &str) -> Option<&'t SourceFile> {
    let package = model.environment.package_at(Ecosystem::Cargo, tree, folder);
    match package.as_ref().and_then(|package| package.entry()) {
        Some(entry) => tree.file_in(folder, entry),
        None => first_of(tree, folder, &["src/lib.rs", "lib.rs"]),
    }
}

/// The root of the crate that `file` is part of.
pub(super) fn crate_root<'t>(model: &Model<'t>, file: &SourceFile) -> Option<&'t SourceFile> {
    let tree = model.tree_of(file);
    let package = model.environment.packages_around(Ecosystem::Cargo, file).into_iter().next();
    let library = package.and_then(|package| library(model, tree, &package.folder));
    let root_in = |folder: &str| {
        library
            .filter(|root| path::parent(&root.path) == folder)
            .or_else(|| first_of(tree, folder, &["lib.rs", "main.rs"]))
    };
    path::ancestors(&file.path).find_map(root_in).or(library)
}

/// The paths of the files that lie below the root of `file`'s crate, declared as its modules or not.
pub(super) fn crate_paths<'t>(model: &Model<'t>, file: &'t SourceFile) -> Vec<&'t str> {
    let (tree, root) = (model.tree_of(file), crate_root(model, file).unwrap_or(file));
    let (mut folders, mut paths) = (vec![path::parent(&root.path)], Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in tree.entries(folder) {
            if Language::of(entry) == Some(Language::Rust) {
                paths.push(entry);
            } else if tree.entries(entry).next().is_some_and(|child| path::parent(child) == entry) {
                // The children of a link have other paths, so it is never followed in circles.
                folders.push(entry);
            }
        }
    }
    paths
}

/// Those of them that can be read.
pub(super) fn crate_files<'t>(model: &Model<'t>, file: &'t SourceFile) -> Vec<&'t SourceFile> {
    crate_paths(model, file).into_iter().filter_map(|path| model.tree_of(file).file(path).ok()).collect()
}

/// Those of them that hold `text`.
pub(super) fn crate_files_with<'t>(model: &Model<'t>, file: &'t SourceFile, text: &str) -> Vec<&'t SourceFile> {
    crate_files(model, file).into_iter().filter(|other| other.text().as_str().contains(text)).collect()
}

fn owns_its_folder(file: &SourceFile) -> bool {
    matches!(path::file_name(&file.path), "lib.rs" | "main.rs" | "mod.rs")
}

/// The files that a `mod name;` loads, one for each platform.
pub(super) fn children<'t>(model: &Model<'t>, module: Symbol<'t>) -> Vec<&'t SourceFile> {
    let (tree, file, inline) = (model.tree_of(module.file), module.file, module.definition.owner.replace('.', "/"));
    let folder = path::parent(&file.path);
    let own_folder = if owns_its_folder(file) { folder } else { file.path.trim_end_matches(".rs") };
    let attribute = regex!(r#"^#\[\s*(cfg_attr\s*\((?s:.*)[,\s])?path\s*=\s*"([^"]+)""#);
    let (mut files, mut is_certain) = (Vec::new(), false);
    for given in module.decorators().filter_map(|decorator| attribute.captures(decorator)) {
        let base = if inline.is_empty() { Some(folder.to_owned()) } else { path::join(own_folder, &inline) };
        files.extend(base.and_then(|base| tree.file_in(&base, &given[2])));
        is_certain |= given.get(1).is_none();
    }
    if !is_certain {
        let names = [format!("{}.rs", module.name()), format!("{}/mod.rs", module.name())];
        let below = |base: &str| first_of(tree, &path::join(base, &inline)?, &[&names[0], &names[1]]);
        // A crate's root and a file that `#[path]` names own their folder whatever they are called.
        let beside = || below(folder).filter(|other| !std::ptr::eq(*other, file) && files.is_empty());
        let usual = below(own_folder).or_else(beside);
        files.extend(usual);
    }
    files
}

/// The file whose top level is `super` to `file`.
pub(super) fn parent<'t>(model: &Model<'t>, file: &'t SourceFile) -> Option<&'t SourceFile> {
    let (tree, folder) = (model.tree_of(file), path::ancestors(&file.path).nth(usize::from(owns_its_folder(file)))?);
    let declares = |&candidate: &&'t SourceFile| {
        let definitions = candidate.outline().into_iter().flat_map(|outline| outline.members(""));
        let modules = definitions.filter(|definition| definition.is_file_module());
        modules
            .flat_map(|definition| children(model, Symbol { file: candidate, definition }))
            .any(|child| std::ptr::eq(child, file))
    };
    let inside = ["mod.rs", "lib.rs", "main.rs"].into_iter().filter_map(|name| tree.file_in(folder, name));
    let mut usual = tree.file(&format!("{folder}.rs")).into_iter().chain(inside).chain(crate_root(model, file));
    // A file that `#[path]` names may be declared anywhere.
    let by_path =
        || crate_files_with(model, file, &format!("{}\"", path::file_name(&file.path))).into_iter().find(declares);
    usual.find(declares).or_else(by_path)
}
