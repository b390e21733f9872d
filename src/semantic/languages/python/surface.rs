//! What a Python package exports: its `__all__`, or else the public names of its `__init__.py`.

use rustc_hash::FxHashSet;

use super::all_list::AllList;
use super::modules::{self, HOMES, is_package, package_at};
use super::{forms, namespace};
use crate::base::memo::address;
use crate::base::regex;
use crate::semantic::surface::exports::{Library, Surface};
use crate::semantic::symbol::Symbol;
use crate::semantic::types::flow::own_expressions;
use crate::source::{SourceFile, path};
use crate::syntax::ast::{Expr, Stmt, StmtKind};
use crate::syntax::{Definition, Kind, Language, Target};

pub(super) fn add_package<'t>(surface: &mut Surface<'t>, library: &Library<'_, 't>) {
    if let Some(file) = entry_point(library) {
        surface.add_entry_point(file);
    }
}

/// The package of that name, else the one that is cited most, else the only one.
fn entry_point<'t>(library: &Library<'_, 't>) -> Option<&'t SourceFile> {
    let tree = library.tree;
    // A namespace only gathers the packages below it.
    let init = |folder: &str| package_at(tree, folder).filter(|package| !modules::is_shared(package));
    let homes = HOMES.into_iter().filter_map(|home| path::join(library.root, home));
    let beside: Vec<_> = homes.flat_map(|home| tree.entries(&home).collect::<Vec<_>>()).collect();
    let module = |entry: &str| {
        init(entry).or_else(|| tree.file(entry).ok().filter(|file| file.language == Some(Language::Python)))
    };
    let is_named = |entry: &&&str| library.is_named(path::stem(entry).trim_end_matches("-stubs"));
    let named = || beside.iter().filter(is_named).find_map(|entry| module(entry));
    let outermost = |file| {
        let inside = path::ancestors(file)
            .take_while(|folder| *folder == library.root || path::below(library.root, folder).is_some());
        inside.filter(|folder| init(folder).is_some()).last()
    };
    let cited = || init(library.most_cited(outermost)?);
    let aside = regex!("^(tests?|testing|docs?|examples?|scripts|tools|benchmarks?)$");
    let candidates = || beside.iter().copied().filter(|entry| !aside.is_match(path::file_name(entry)));
    let in_namespace = || {
        let namespaces = candidates().filter(|folder| init(folder).is_none());
        let is_named = |folder: &&str| {
            library.is_named(path::file_name(folder))
                || library.is_named(&format!("{}.{}", path::file_name(path::parent(folder)), path::file_name(folder)))
        };
        namespaces.flat_map(|namespace| tree.entries(namespace)).filter(is_named).find_map(init)
    };
    let only = || {
        let mut packages = candidates().filter_map(init);
        packages.next().filter(|_| packages.next().is_none())
    };
    let is_root_named = library.is_named(path::file_name(library.root));
    (init(library.root).filter(|_| is_root_named))
        .or_else(named)
        .or_else(cited)
        .or_else(|| init(library.root))
        .or_else(only)
        .or_else(in_namespace)
}

pub(super) fn add_file<'t>(surface: &mut Surface<'t>, file: &'t SourceFile) {
    // A package that loads its names lazily, or takes them from compiled code, spells them out in its stub.
    let is_opaque = file.outline().is_ok_and(|outline| {
        let is_unseen = |module: &str| !surface.model.import(file, module).is_found();
        namespace::makes_names(surface.model, file) || outline.stars.iter().any(|star| is_unseen(&star.module))
    });
    let entry = modules::twin(surface.model, file).filter(|twin| is_opaque && modules::is_stub(twin)).unwrap_or(file);
    let mut seen = FxHashSet::from_iter([address(entry)]);
    let mut pending = vec![entry];
    while let Some(file) = pending.pop() {
        let starred = Exporter { entry, file }.add_to(surface);
        pending.extend(starred.into_iter().filter(|&module| seen.insert(address(module))));
    }
}

/// The statements at the margin that start like `hint`.
fn at_the_margin<'t>(file: &'t SourceFile, hint: &::regex::Regex) -> Vec<&'t Stmt> {
    let places = hint.find_iter(file.text().as_str()).map(|found| found.start());
    file.trees().map(|trees| trees.at(places)).into_iter().flatten().flat_map(|tree| &tree.body).collect()
}

fn called_on_import(file: &SourceFile) -> FxHashSet<&str> {
    let statements = at_the_margin(file, regex!(r"(?m)^[\w.]+( *=.*)?\("));
    statements.into_iter().flat_map(own_expressions).filter_map(|expr| expr.call()?.callee.last_name()).collect()
}

/// The entry point, or a module whose names reach it through star imports.
struct Exporter<'t> {
    entry: &'t SourceFile,
    file: &'t SourceFile,
}

impl<'t> Exporter<'t> {
    /// Adds the module's own names, and returns the modules whose names it passes on.
    fn add_to(&self, surface: &mut Surface<'t>) -> Vec<&'t SourceFile> {
        let Some(outline) = surface.outline(self.file) else { return Vec::new() };
        if let Some(all) = &*AllList::of(surface.model, self.file) {
            for (name, line) in &all.names {
                self.add(surface, name, *line);
            }
            if !all.is_complete {
                surface.doubt(format!("`__all__` in {} cannot be computed", self.file.path));
            }
            if all.is_complete || !all.names.is_empty() {
                return Vec::new();
            }
        }
        if namespace::makes_names(surface.model, self.file) {
            surface.doubt(format!("{} makes names at run time", self.file.path));
        }
        let called = called_on_import(self.file);
        let deletions = at_the_margin(self.file, regex!("(?m)^del "));
        let is_deleted = |definition: &Definition| {
            let deletes = |it: &Stmt| matches!(&it.kind, StmtKind::Delete(all) if all.iter().flat_map(Expr::items).any(|own| own.name() == Some(&definition.name)));
            deletions.iter().any(|it| it.span.start > definition.span.start && deletes(it))
        };
        for definition in outline.members("") {
            if self.is_public(surface, definition) && !is_deleted(definition) {
                self.add(surface, &definition.name, definition.line);
                surface.classify(&definition.name, self.file, |export| {
                    self.is_incidental(definition, export.kind(), &called)
                });
            }
        }
        surface.starred(self.file, &outline.stars)
    }

    fn add(&self, surface: &mut Surface<'t>, name: &str, line: u32) {
        let model = surface.model;
        surface.add(name, self.file, line, || {
            // The entry point may bind the name again, after its star import.
            let answer = model.export(self.entry, name);
            if answer.is_bound() { answer } else { model.export(self.file, name) }
        });
    }

    /// An import is passed on if it is spelled `x as x`, or if a package takes it from its own modules.
    fn is_public(&self, surface: &Surface<'t>, definition: &'t Definition) -> bool {
        let passes_on = |module: &str| is_package(self.entry) && modules::is_own(surface.model, self.file, module);
        let is_version = definition.name == "__version__" && std::ptr::eq(self.file, self.entry);
        let symbol = Symbol { file: self.file, definition };
        (definition.exported || is_version)
            && match (&definition.target, definition.kind) {
                (Some(Target::Item { module, .. }), _) => passes_on(module) || self.is_redundant_alias(definition),
                (_, Kind::Import) => self.is_redundant_alias(definition),
                _ => forms::type_variable(surface.model, symbol).is_none() && !stands_in_for_import(symbol),
            }
    }

    /// The version, a logger, or a function that the module imports in order to call it while it loads.
    fn is_incidental(&self, definition: &Definition, declared_as: Option<Kind>, called: &FxHashSet<&str>) -> bool {
        let is_called = called.contains(definition.name.as_str());
        match definition.kind {
            _ if definition.name == "__version__" => true,
            Kind::Variable => matches!(&*definition.name.to_lowercase(), "logger" | "log"),
            Kind::Import => declared_as == Some(Kind::Function) && !self.is_redundant_alias(definition) && is_called,
            _ => false,
        }
    }

    fn is_redundant_alias(&self, import: &Definition) -> bool {
        let mut aliases = regex!(r"(\w+)\s+as\s+(\w+)").captures_iter(self.file.slice(&import.span));
        aliases.any(|alias| alias[1] == import.name && alias[2] == import.name)
    }
}

/// `numpy = None`, for when `import numpy` fails.
fn stands_in_for_import(variable: Symbol<'_>) -> bool {
    let mut namesakes = variable.file.outline().into_iter().flat_map(|outline| outline.named(variable.name()));
    variable.value() == Some("None") && namesakes.any(|namesake| namesake.kind == Kind::Import)
}
