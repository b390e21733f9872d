//! What a Rust crate exports: the `pub` items that a path from its root reaches, and its exported macros.
//!
//! A module is a way to its items, and no export itself.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::modules::{self, crate_files_with, crate_root};
use super::paths::glob_source;
use crate::api::model::{Answer, Lookup, Module, Symbol, Value};
use crate::api::surface::{Library, Surface};
use crate::base::memo::address;
use crate::source::{Ecosystem, SourceFile, path};
use crate::syntax::{Definition, Kind, Star};

pub(super) fn add_package<'t>(surface: &mut Surface<'t>, library: &Library<'_, 't>) {
    let (model, tree) = (surface.model, library.tree);
    let package_at = |folder: &str| model.environment.package_at(Ecosystem::Cargo, tree, folder);
    let is_named = |folder: &&str| {
        package_at(folder).is_some_and(|package| package.name().is_some_and(|name| library.is_named(name)))
    };
    let named = || {
        let manifests = tree.listing().paths.into_iter().filter(|file| path::file_name(file) == "Cargo.toml");
        manifests.filter(|manifest| path::below(library.root, manifest).is_some()).map(path::parent).find(is_named)
    };
    let cited = || library.most_cited(|file| path::ancestors(file).find(|folder| package_at(folder).is_some()));
    let folder = Some(library.root).filter(is_named).or_else(named).or_else(cited).unwrap_or(library.root);
    if let Some(root) = modules::library(model, tree, folder) {
        surface.add_entry_point(root);
    }
}

pub(super) fn add_file<'t>(surface: &mut Surface<'t>, entry: &'t SourceFile) {
    let is_root = crate_root(surface.model, entry).is_some_and(|root| root.path == entry.path);
    let mut walk = Walk { surface, pending: VecDeque::new(), seen: FxHashSet::default() };
    walk.open(entry, String::new());
    while let Some((file, scope)) = walk.pending.pop_front() {
        walk.add_scope(file, &scope);
    }
    if is_root {
        walk.add_macros(entry);
    }
}

fn is_offered(item: &Definition) -> bool {
    item.exported && !item.is_hidden
}

struct Walk<'s, 't> {
    surface: &'s mut Surface<'t>,
    /// Public scopes, each a file and an owner in it. The nearest to the root come first.
    pending: VecDeque<(&'t SourceFile, String)>,
    seen: FxHashSet<(usize, String)>,
}

impl<'t> Walk<'_, 't> {
    fn open(&mut self, file: &'t SourceFile, scope: String) {
        if self.seen.insert((address(file), scope.clone())) {
            self.pending.push_back((file, scope));
        }
    }

    /// Opens the modules in `answer`, and gives the rest.
    fn open_modules(&mut self, answer: Answer<'t>) -> Answer<'t> {
        for value in answer.values() {
            match *value {
                Value::Module(Module::File(file)) => self.open(file, String::new()),
                Value::Module(Module::Inline(module)) => self.open(module.file, module.definition.path()),
                _ => {}
            }
        }
        answer.filter(|value| !matches!(value, Value::Module(_)))
    }

    fn add_scope(&mut self, file: &'t SourceFile, scope: &str) {
        let Some(outline) = self.surface.outline(file) else { return };
        if outline.dynamic {
            self.surface.doubt(format!("a macro in {} may make more items", file.path));
        }
        // An enum's methods have the same owner as its variants.
        for item in outline.members(scope).filter(|item| item.owner_kind != Some(Kind::Class) && is_offered(item)) {
            match self.open_modules(self.surface.model.follow([Symbol { file, definition: item }])) {
                Answer::Absent => {}
                answer if answer.is_bound() && !item.is_file_module() => {
                    self.surface.add(&item.name, file, item.line, || answer)
                }
                _ => self.surface.doubt(format!("the module `{}` of {} is not in the source", item.name, file.path)),
            }
        }
        for star in outline.stars.iter().filter(|star| star.exported && star.owner == scope) {
            self.add_glob(file, star);
        }
    }

    fn add_glob(&mut self, file: &'t SourceFile, star: &Star) {
        let source = glob_source(&mut Lookup::shallow(self.surface.model), file, star);
        if source.doubt().is_some() || !source.is_found() {
            self.surface.doubt(format!("{} passes on all of `{}`, which is not in the source", file.path, star.module));
        }
        for enumeration in self.open_modules(source).declarations() {
            self.open(enumeration.file, enumeration.definition.path());
        }
    }

    /// `#[macro_export]` puts a macro at the root, even from a private module.
    fn add_macros(&mut self, root: &'t SourceFile) {
        for file in crate_files_with(self.surface.model, root, "macro_export") {
            let definitions = file.outline().into_iter().flat_map(|outline| &outline.definitions);
            for definition in definitions.filter(|item| item.kind == Kind::Macro && is_offered(item)) {
                self.surface.add(&definition.name, file, definition.line, || Symbol { file, definition }.into());
            }
        }
    }
}
