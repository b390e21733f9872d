//! What a Rust crate exports: the `pub` items that a path from its root reaches, and its exported macros.
//!
//! A module is a way to its items, and no export itself.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{Package, Surface};
use crate::api::modules::rust::{crate_files, crate_root, has_manifest, library, package_name};
use crate::api::resolve::{Meaning, Resolver, Symbol};
use crate::base::regex;
use crate::source::{SourceFile, Tree, path};
use crate::syntax::{Definition, Kind, Star};

pub(super) fn add_package<'t>(surface: &mut Surface<'t>, tree: &'t Tree, package: &Package<'_>) {
    let is_named = |folder: &&str| package_name(tree, folder).is_some_and(|name| package.is_named(&name));
    let named = || {
        let manifests = tree.listing().paths.into_iter().filter(|it| path::file_name(it) == "Cargo.toml");
        manifests.filter(|it| path::below(package.root, it).is_some()).map(path::parent).find(is_named)
    };
    let cited = || package.most_cited(|file| path::ancestors(file).find(|folder| has_manifest(tree, folder)));
    let folder = Some(package.root).filter(is_named).or_else(named).or_else(cited).unwrap_or(package.root);
    if let Some(root) = library(tree, folder) {
        surface.add_entry_point(tree, root);
    }
}

pub(super) fn add_file<'t>(surface: &mut Surface<'t>, tree: &'t Tree, entry: &'t SourceFile) {
    let mut walk = Walk { surface, tree, pending: VecDeque::new(), seen: FxHashSet::default() };
    walk.open(entry, String::new());
    while let Some((file, scope)) = walk.pending.pop_front() {
        walk.add_scope(file, &scope);
    }
    if crate_root(tree, entry).is_some_and(|root| root.path == entry.path) {
        walk.add_macros(entry);
    }
}

/// `pub`, and neither hidden from the docs nor there for tests alone.
fn is_offered(file: &SourceFile, item: &Definition) -> bool {
    let withheld = regex!(r"^#\[\s*(doc\s*\(\s*hidden|cfg\s*\(\s*(all\s*\(\s*)?test)\s*[,)]");
    item.exported && !item.decorators.iter().any(|it| withheld.is_match(file.slice(it)))
}

struct Walk<'s, 't> {
    surface: &'s mut Surface<'t>,
    tree: &'t Tree,
    /// Public scopes, each a file and an owner in it. The nearest to the root come first.
    pending: VecDeque<(&'t SourceFile, String)>,
    seen: FxHashSet<(&'t str, String)>,
}

impl<'t> Walk<'_, 't> {
    fn open(&mut self, file: &'t SourceFile, scope: String) {
        if self.seen.insert((&file.path, scope.clone())) {
            self.pending.push_back((file, scope));
        }
    }

    /// Opens the modules in `meaning`, and gives the rest.
    fn open_modules(&mut self, mut meaning: Meaning<'t>) -> Meaning<'t> {
        if let Some(file) = meaning.module.take() {
            self.open(file, String::new());
        }
        for module in meaning.symbols.extract_if(.., |it| it.definition.kind == Kind::Namespace) {
            self.open(module.file, module.definition.path());
        }
        meaning
    }

    fn add_scope(&mut self, file: &'t SourceFile, scope: &str) {
        let Some(outline) = self.surface.outline(file) else { return };
        if outline.dynamic {
            self.surface.doubt(format!("a macro in {} may make more items", file.path));
        }
        // An enum's methods have the same owner as its variants.
        let is_item = |it: &&Definition| it.owner_kind != Some(Kind::Class) && is_offered(file, it);
        for item in outline.members(scope).filter(is_item) {
            let meaning = self.open_modules(Resolver::new(self.tree).follow(Symbol { file, definition: item }));
            if meaning.is_found() {
                self.surface.add(&item.name, file, item.line, || meaning);
            } else if meaning.uncertain {
                self.surface.doubt(format!("the module `{}` of {} is not in the source", item.name, file.path));
            }
        }
        for star in outline.stars.iter().filter(|star| star.exported && star.owner == scope) {
            self.add_glob(file, star);
        }
    }

    fn add_glob(&mut self, file: &'t SourceFile, star: &Star) {
        let source = Resolver::new(self.tree).name(file, &star.owner, &format!("{}::self", star.module));
        if source.uncertain || !source.is_found() {
            self.surface.doubt(format!("{} passes on all of `{}`, which is not in the source", file.path, star.module));
        }
        for enumeration in self.open_modules(source).symbols {
            self.open(enumeration.file, enumeration.definition.path());
        }
    }

    /// `#[macro_export]` puts a macro at the root, even from a private module.
    fn add_macros(&mut self, root: &'t SourceFile) {
        for file in crate_files(self.tree, root).into_iter().filter(|it| it.text().as_str().contains("macro_export")) {
            let definitions = file.outline().into_iter().flat_map(|it| &it.definitions);
            for definition in definitions.filter(|it| it.kind == Kind::Macro && is_offered(file, it)) {
                let meaning = || Resolver::new(self.tree).follow(Symbol { file, definition });
                self.surface.add(&definition.name, file, definition.line, meaning);
            }
        }
    }
}
