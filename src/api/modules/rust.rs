//! Rust's crates and the files of their modules.

use crate::base::regex;
use crate::source::{SourceFile, Tree, path};
use crate::syntax::{Definition, Kind, Language, Target};

/// The value of a key in the `Cargo.toml` of `folder`.
fn setting(tree: &Tree, folder: &str, table: &str, key: &str) -> Option<String> {
    let manifest = tree.file(&path::join(folder, "Cargo.toml")?).ok()?;
    let manifest: toml::Table = toml::from_str(manifest.text().as_str()).ok()?;
    Some(manifest.get(table)?.get(key)?.as_str()?.to_owned())
}

pub(in crate::api) fn has_manifest(tree: &Tree, folder: &str) -> bool {
    path::join(folder, "Cargo.toml").is_some_and(|manifest| tree.has(&manifest))
}

pub(in crate::api) fn package_name(tree: &Tree, folder: &str) -> Option<String> {
    setting(tree, folder, "package", "name")
}

fn first_of<'t>(tree: &'t Tree, folder: &str, names: &[&str]) -> Option<&'t SourceFile> {
    names.iter().find_map(|name| tree.file(&path::join(folder, name)?).ok())
}

/// The root of the library in `folder`.
pub(in crate::api) fn library<'t>(tree: &'t Tree, folder: &str) -> Option<&'t SourceFile> {
    first_of(tree, folder, &["src/lib.rs", "lib.rs"])
        .or_else(|| first_of(tree, folder, &[&setting(tree, folder, "lib", "path")?]))
}

/// The root of the crate that `file` is part of.
pub(in crate::api) fn crate_root<'t>(tree: &'t Tree, file: &SourceFile) -> Option<&'t SourceFile> {
    let nearest = path::ancestors(&file.path).find_map(|folder| first_of(tree, folder, &["lib.rs", "main.rs"]));
    nearest.or_else(|| library(tree, path::ancestors(&file.path).find(|folder| has_manifest(tree, folder))?))
}

/// The library called `name` in a folder beside that of `file`'s package, as a workspace lays them out.
pub(in crate::api) fn sibling_crate<'t>(tree: &'t Tree, file: &SourceFile, name: &str) -> Option<&'t SourceFile> {
    let home = path::ancestors(&file.path).find(|folder| has_manifest(tree, folder))?;
    let is_named = |candidate: &str| candidate.replace('-', "_") == name;
    let mut folders = tree.entries(path::parent(home)).filter(|folder| is_named(path::file_name(folder)));
    library(tree, folders.find(|folder| package_name(tree, folder).is_some_and(|it| is_named(&it)))?)
}

/// The files that lie below the root of `file`'s crate, declared as its modules or not.
pub(in crate::api) fn crate_files<'t>(tree: &'t Tree, file: &'t SourceFile) -> Vec<&'t SourceFile> {
    let mut folders = vec![path::parent(&crate_root(tree, file).unwrap_or(file).path)];
    let mut files = Vec::new();
    while let Some(folder) = folders.pop() {
        for entry in tree.entries(folder) {
            if Language::of(entry) == Some(Language::Rust) {
                files.extend(tree.file(entry).ok());
            } else if tree.entries(entry).next().is_some_and(|child| path::parent(child) == entry) {
                // The children of a link have other paths, so it is never followed in circles.
                folders.push(entry);
            }
        }
    }
    files
}

fn owns_its_folder(file: &SourceFile) -> bool {
    matches!(path::file_name(&file.path), "lib.rs" | "main.rs" | "mod.rs")
}

/// Whether `definition` is a `mod name;`.
pub(in crate::api) fn is_file_module(definition: &Definition) -> bool {
    definition.kind == Kind::Namespace && matches!(definition.target, Some(Target::Module(_)))
}

/// The file that a `mod name;` in `file` loads.
pub(in crate::api) fn child<'t>(tree: &'t Tree, file: &SourceFile, module: &Definition) -> Option<&'t SourceFile> {
    let (folder, inline) = (path::parent(&file.path), module.owner.replace('.', "/"));
    let own_folder = if owns_its_folder(file) { folder } else { file.path.trim_end_matches(".rs") };
    let attribute = regex!(r#"^#\[\s*path\s*=\s*"([^"]+)""#);
    if let Some(given) = module.decorators.iter().find_map(|it| attribute.captures(file.slice(it))) {
        let base = if inline.is_empty() { folder.to_owned() } else { path::join(own_folder, &inline)? };
        return first_of(tree, &base, &[&given[1]]);
    }
    let names = [format!("{}.rs", module.name), format!("{}/mod.rs", module.name)];
    let below = |base: &str| first_of(tree, &path::join(base, &inline)?, &[&names[0], &names[1]]);
    // A crate's root owns its folder whatever it is called.
    below(own_folder).or_else(|| crate_root(tree, file).filter(|root| root.path == file.path).and(below(folder)))
}

/// The file whose top level is `super` to `file`; `None` where the layout does not show it.
pub(in crate::api) fn parent<'t>(tree: &'t Tree, file: &SourceFile) -> Option<&'t SourceFile> {
    let folder = path::ancestors(&file.path).nth(usize::from(owns_its_folder(file)))?;
    let declares = |candidate: &&SourceFile| {
        let modules = candidate.outline().into_iter().flat_map(|it| it.members("")).filter(|it| is_file_module(it));
        modules.filter_map(|it| child(tree, candidate, it)).any(|it| it.path == file.path)
    };
    let inside = ["mod.rs", "lib.rs", "main.rs"].into_iter().filter_map(|name| first_of(tree, folder, &[name]));
    tree.file(&format!("{folder}.rs")).into_iter().chain(inside).find(declares)
}
