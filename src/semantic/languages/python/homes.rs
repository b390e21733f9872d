//! The modules of a package from which its users import a name.

use std::collections::BTreeSet;

use super::all_list::AllList;
use super::modules;
use crate::base::limits;
use crate::base::text::{is_among, is_identifier};
use crate::semantic::examples::libraries::{Home, Imported, Libraries};
use crate::semantic::symbol::Symbol;
use crate::source::{SourceFile, path};
use crate::syntax::Language;

/// What a package ships besides its API.
const NO_API: &str = "test tests conftest example examples benchmarks docs scripts vendor vendored externals extern \
                      third_party migrations";

/// The packages on the way to `module` that are at hand, each with its file, the outermost first.
fn packages_above<'m, 't>(
    libraries: &Libraries<'t>,
    module: &'m str,
) -> impl Iterator<Item = (&'m str, &'t SourceFile)> {
    let ends = module.match_indices('.').map(|(dot, _)| dot).chain([module.len()]);
    ends.filter_map(move |end| {
        let Imported::Library(_, found) = libraries.import(Language::Python, &module[..end]) else { return None };
        Some((&module[..end], found.module()?.file().filter(|file| modules::is_package(file))?))
    })
}

pub(super) fn homes<'t>(libraries: &Libraries<'t>, module: &str, name: &str) -> Vec<Home<'t>> {
    let Some((package, top)) = packages_above(libraries, module).find(|(_, file)| !modules::is_shared(file)) else {
        return Vec::new();
    };
    let (model, folder) = (libraries.model, path::parent(&top.path));
    let (tree, mut asked) = (model.tree_of(top), BTreeSet::new());
    for file in tree.listing_below(folder).paths.into_iter().filter(|it| Language::of(it) == Some(Language::Python)) {
        let inside = path::below(folder, file).unwrap_or(file);
        let names: Vec<_> = path::parent(inside).split_terminator('/').chain([path::stem(inside)]).collect();
        if !names.iter().any(|it| is_among(NO_API, it)) && tree.file(file).is_ok_and(|it| it.text().spells(name)) {
            // Any package around it may pass the name on by a star.
            let public = names.iter().take_while(|it| is_identifier(it) && !it.starts_with('_')).count();
            asked.extend((0..=public).map(|depth| [&[package], &names[..depth]].concat().join(".")));
        }
    }
    let home = |module: String| {
        let Imported::Library(release, owner) = libraries.import(Language::Python, &module) else { return None };
        let (file, found) = (owner.module()?.file()?, model.member(&owner, name));
        let is_declared_here = |symbol: Symbol<'t>| {
            symbol.definition.exported
                && path::stem(&symbol.file.path) == path::stem(&file.path)
                && path::parent(&symbol.file.path) == path::parent(&file.path)
        };
        let is_passed_on = |symbol: Symbol<'t>| {
            modules::is_package(file) && path::below(path::parent(&file.path), &symbol.file.path).is_some()
        };
        // A module also has all that it imports for its own use.
        let is_public = match &*AllList::of(model, file) {
            Some(all) if all.is_complete || all.has(name) => all.has(name),
            _ => found.declarations().any(|symbol| is_declared_here(symbol) || is_passed_on(symbol)),
        };
        is_public.then_some(Home { module, release, found })
    };
    asked.into_iter().take(limits::HOMES).filter_map(home).collect()
}

pub(super) fn modules_beside(libraries: &Libraries<'_>, module: &str) -> Vec<String> {
    let Some((package, file)) = packages_above(libraries, module).last() else { return Vec::new() };
    let rest = module[package.len()..].trim_start_matches('.');
    let further = &rest[rest.find('.').unwrap_or(rest.len())..];
    let entries = libraries.model.tree_of(file).entries(path::parent(&file.path)).map(path::stem);
    let public = entries.filter(|name| is_identifier(name) && !name.starts_with('_'));
    let exists = |module: &String| matches!(libraries.import(Language::Python, module), Imported::Library(_, found) if found.is_found());
    public.map(|name| format!("{package}.{name}{further}")).filter(exists).collect()
}
