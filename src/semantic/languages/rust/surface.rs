//! What a Rust crate exports: the `pub` items that a path from its root reaches, and its exported macros.
//!
//! A module is a way to its items, and no export itself.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::modules::{self, crate_files_with, crate_root};
use super::paths::glob_source;
use crate::base::limits;
use crate::semantic::answer::Answer;
use crate::semantic::model::Model;
use crate::semantic::surface::exports::{Library, Surface};
use crate::semantic::surface::routes::Route;
use crate::semantic::symbol::{Symbol, SymbolId};
use crate::semantic::value::{Module, Value};
use crate::source::{Ecosystem, SourceFile, path};
use crate::syntax::{Kind, Star};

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
    let top = ReachedModule { file: entry, owner: String::new(), way: Way::default() };
    let mut walk = Walk { surface, pending: VecDeque::from([top]), opened: 0 };
    while let Some(scope) = walk.pending.pop_front() {
        walk.add_scope(&scope);
    }
    if is_root {
        walk.add_macros(entry);
    }
}

/// The declarations of a crate that its users can name.
struct Reachable(FxHashSet<SymbolId>);

/// Whether the users of its crate may be able to name `item`, outside what is hidden from the docs.
pub(super) fn is_reachable<'t>(model: &'t Model<'t>, item: Symbol<'t>) -> bool {
    let reachable = |root: &'t SourceFile| {
        model.note(root, || {
            let surface = Surface::of_files(model, [root]);
            let all = surface.routes.visible().flat_map(|route| route.answer.declarations());
            Reachable(all.map(|declared| declared.id()).collect())
        })
    };
    let root = crate_root(model, item.file).map(reachable);
    item.definition.exported && root.is_none_or(|all| all.0.contains(&item.id()))
}

/// A module or an enum, as one path reaches it.
struct ReachedModule<'t> {
    file: &'t SourceFile,
    owner: String,
    way: Way<'t>,
}

#[derive(Clone, Default)]
struct Way<'t> {
    /// The modules that users write, each with its `::`.
    written: String,
    is_hidden: bool,
    /// The scopes that it has passed, each a file and an owner in it.
    passed: Vec<(&'t SourceFile, String)>,
    /// How many of the last of them took the next one's names by a glob. Their own names hide those.
    globs: usize,
}

impl<'t> ReachedModule<'t> {
    /// The way on from here, through a module called `name` or else through a glob.
    fn onwards(&self, name: Option<&str>, is_hidden: bool) -> Way<'t> {
        let mut way = self.way.clone();
        way.passed.push((self.file, self.owner.clone()));
        way.written.extend(name.into_iter().flat_map(|name| [name, "::"]));
        Way { is_hidden: way.is_hidden || is_hidden, globs: if name.is_some() { 0 } else { way.globs + 1 }, ..way }
    }
}

/// Whether two things of one name would be in one of Rust's namespaces. What is unknown is taken to be.
fn shares_namespace(own: &Answer<'_>, brought: &Answer<'_>) -> bool {
    let namespace = |value: &Value<'_>| match value {
        _ if value.declaration().is_some_and(|symbol| symbol.definition.is_macro) => "macros",
        Value::Function(_) | Value::Variable(_) => "values",
        _ => "types",
    };
    let is_type = |value: &Value<'_>| namespace(value) == "types";
    !own.is_found() && brought.values().iter().any(is_type)
        || own.values().iter().any(|value| brought.values().iter().any(|other| namespace(value) == namespace(other)))
}

struct Walk<'s, 't> {
    surface: &'s mut Surface<'t>,
    /// The nearest to the root come first.
    pending: VecDeque<ReachedModule<'t>>,
    opened: usize,
}

impl<'t> Walk<'_, 't> {
    fn doubt(&mut self, way: &Way<'t>, why: String) {
        self.surface.routes.note_scope(&way.written, false);
        if !way.is_hidden {
            self.surface.doubt(why);
        }
    }

    fn open(&mut self, file: &'t SourceFile, owner: String, way: &Way<'t>) {
        let is_this = |(other, inner): &(&SourceFile, String)| std::ptr::eq(*other, file) && *inner == owner;
        let times = |scopes: &[(&SourceFile, String)]| scopes.iter().filter(|scope| is_this(scope)).count();
        // A prelude may pass on the root that holds it, but only once.
        if times(&way.passed[way.passed.len() - way.globs..]) > 0 {
            return;
        } else if times(&way.passed) > usize::from(way.globs > 0) {
            return self.surface.routes.note_scope(&way.written, false);
        }
        self.opened += 1;
        if self.opened > limits::PUBLIC_MODULES || way.passed.len() > limits::CHAIN {
            return self.doubt(way, "its public modules reach a limit".into());
        }
        self.pending.push_back(ReachedModule { file, owner, way: way.clone() });
    }

    /// Opens the modules in `answer`, and gives the rest.
    fn open_modules(&mut self, answer: Answer<'t>, way: impl Fn() -> Way<'t>) -> Answer<'t> {
        for value in answer.values() {
            match *value {
                Value::Module(Module::File(file)) => self.open(file, String::new(), &way()),
                Value::Module(Module::Inline(module)) => self.open(module.file, module.definition.path(), &way()),
                _ => {}
            }
        }
        answer.filter(|value| !matches!(value, Value::Module(_)))
    }

    fn add_scope(&mut self, scope: &ReachedModule<'t>) {
        let (file, way, model) = (scope.file, &scope.way, self.surface.model);
        let outline = if way.is_hidden { file.outline().ok() } else { self.surface.outline(file) };
        self.surface.routes.note_scope(&way.written, outline.is_some_and(|outline| !outline.damaged));
        let Some(outline) = outline else { return };
        if outline.dynamic {
            self.doubt(way, format!("a macro in {} may make more items", file.path));
        }
        // An enum's methods have the same owner as its variants.
        for item in outline.members(&scope.owner).filter(|item| item.owner_kind != Some(Kind::Class) && item.exported) {
            let answer = model.follow([Symbol { file, definition: item }]);
            let is_shadowed = way.passed[way.passed.len() - way.globs..].iter().any(|(importer, owner)| {
                let own = Symbol::all_named(importer, owner, &item.name);
                let is_certain =
                    own.iter().all(|own| !own.decorators().any(|attribute| attribute.starts_with("#[cfg(")));
                !own.is_empty() && is_certain && shares_namespace(&model.follow(own), &answer)
            });
            // A macro is at the root, wherever it is written.
            if is_shadowed || item.kind == Kind::Macro {
                continue;
            }
            let onwards = || scope.onwards(Some(&item.name), item.is_hidden);
            match self.open_modules(answer, onwards) {
                Answer::Absent => {}
                answer if answer.is_bound() && !item.is_file_module() => {
                    // What comes from another crate may be a module.
                    if !answer.is_found() {
                        self.surface.routes.note_scope(&onwards().written, false);
                    }
                    let (scope, is_hidden) = (way.written.clone(), way.is_hidden || item.is_hidden);
                    self.surface.add_route(Route {
                        scope,
                        is_hidden,
                        ..Route::new(&item.name, file, item.line, answer)
                    });
                }
                _ => {
                    self.doubt(&onwards(), format!("the module `{}` of {} is not in the source", item.name, file.path))
                }
            }
        }
        for star in outline.stars.iter().filter(|star| star.exported && star.owner == scope.owner) {
            self.add_glob(scope, star);
        }
    }

    fn add_glob(&mut self, scope: &ReachedModule<'t>, star: &Star) {
        let (file, way) = (scope.file, scope.onwards(None, false));
        let source = glob_source(&mut self.surface.model.shallow_lookup(), file, star);
        if source.doubt().is_some() || !source.is_found() {
            self.doubt(&way, format!("{} passes on all of `{}`, which is not in the source", file.path, star.module));
        }
        for enumeration in self.open_modules(source, || way.clone()).declarations() {
            self.open(enumeration.file, enumeration.definition.path(), &way);
        }
    }

    /// `#[macro_export]` puts a macro at the root, even from a private module.
    fn add_macros(&mut self, root: &'t SourceFile) {
        for file in crate_files_with(self.surface.model, root, "macro_export") {
            let definitions = file.outline().into_iter().flat_map(|outline| &outline.definitions);
            for definition in definitions.filter(|item| item.kind == Kind::Macro && item.exported) {
                let route = Route::new(&definition.name, file, definition.line, Symbol { file, definition }.into());
                self.surface.add_route(Route { is_hidden: definition.is_hidden, ..route });
            }
        }
    }
}
