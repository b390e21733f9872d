//! What a Python package exports: its `__all__`, or else the public names of its `__init__.py`.

use rustc_hash::FxHashSet;

use super::all_list::AllList;
use super::{Package, Surface, file_in};
use crate::api::modules::{self, python::is_package};
use crate::api::resolve::Resolver;
use crate::base::regex;
use crate::base::text::mentions;
use crate::source::{SourceFile, Tree, path};
use crate::syntax::tokens::tokenize;
use crate::syntax::{Definition, Kind, Language, Target};

pub(super) fn add_package<'t>(surface: &mut Surface<'t>, tree: &'t Tree, package: &Package<'_>) {
    if let Some(file) = entry_point(tree, package) {
        surface.add_entry_point(tree, file);
    }
}

/// The package of that name, else the one that is cited most, else the only one.
fn entry_point<'t>(tree: &'t Tree, package: &Package<'_>) -> Option<&'t SourceFile> {
    let init = |folder: &str| modules::python::package_at(tree, folder);
    let homes = ["", "src", "python", "lib"].into_iter().filter_map(|it| path::join(package.root, it));
    let beside: Vec<_> = homes.flat_map(|home| tree.entries(&home).collect::<Vec<_>>()).collect();
    let module = |entry: &str| init(entry).or_else(|| tree.file(entry).ok().filter(|_| entry.ends_with(".py")));
    let named = || beside.iter().filter(|it| package.is_named(path::stem(it))).find_map(|it| module(it));
    let cited = || init(package.most_cited(|file| outermost_package(tree, package.root, file))?);
    let only = || {
        let aside = regex!("^(tests?|testing|docs?|examples?|scripts|tools|benchmarks?)$");
        let mut packages = beside.iter().filter(|it| !aside.is_match(path::file_name(it))).filter_map(|it| init(it));
        packages.next().filter(|_| packages.next().is_none())
    };
    let is_root_named = package.is_named(path::file_name(package.root));
    (init(package.root).filter(|_| is_root_named))
        .or_else(named)
        .or_else(cited)
        .or_else(|| init(package.root))
        .or_else(only)
}

fn outermost_package<'a>(tree: &Tree, root: &str, file: &'a str) -> Option<&'a str> {
    let inside = path::ancestors(file).take_while(|folder| *folder == root || path::below(root, folder).is_some());
    inside.filter(|folder| modules::python::package_at(tree, folder).is_some()).last()
}

pub(super) fn add_file<'t>(surface: &mut Surface<'t>, tree: &'t Tree, file: &'t SourceFile) {
    // A package that loads its names lazily spells them out in its stub.
    let is_lazy = file.outline().is_ok_and(|it| it.dynamic || it.named("__getattr__").next().is_some());
    let stub = file_in(tree, path::parent(&file.path), &format!("{}i", path::file_name(&file.path)));
    let entry = stub.filter(|_| is_lazy).unwrap_or(file);
    let mut seen = FxHashSet::from_iter([entry.path.as_str()]);
    let mut pending = vec![entry];
    while let Some(module) = pending.pop() {
        let starred = Module { tree, entry, file: module }.add_to(surface);
        pending.extend(starred.into_iter().filter(|it| seen.insert(&it.path)));
    }
}

/// The names that a statement at the margin calls, on its first line.
fn called_on_import(file: &SourceFile) -> FxHashSet<&str> {
    let text = file.text().as_str();
    let tokens = tokenize(Language::Python, text);
    let lines = tokens.chunk_by(|_, next| !next.starts_line);
    let statements = lines.filter(|line| {
        !text[..line[0].start].ends_with([' ', '\t']) && !matches!(line[0].text, "def" | "async" | "class" | "@")
    });
    statements.flat_map(|line| line.windows(2)).filter(|pair| pair[1].text == "(").map(|pair| pair[0].text).collect()
}

/// The entry point, or a module whose names reach it through star imports.
struct Module<'t> {
    tree: &'t Tree,
    entry: &'t SourceFile,
    file: &'t SourceFile,
}

impl<'t> Module<'t> {
    /// Adds the module's own names, and returns the modules whose names it passes on.
    fn add_to(&self, surface: &mut Surface<'t>) -> Vec<&'t SourceFile> {
        let Some(outline) = surface.outline(self.file) else { return Vec::new() };
        if let Some(all) = AllList::of(self.tree, self.file) {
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
        if outline.dynamic {
            surface.doubt(format!("{} makes names at run time", self.file.path));
        }
        let called = called_on_import(self.file);
        let deleted: Vec<_> = regex!(r"(?m)^del .*").find_iter(self.file.text().as_str()).collect();
        let is_deleted =
            |it: &Definition| deleted.iter().any(|del| del.start() > it.span.start && mentions(del.as_str(), &it.name));
        for definition in outline.members("").filter(|it| self.is_public(it) && !is_deleted(it)) {
            self.add(surface, &definition.name, definition.line);
            surface.classify(&definition.name, self.file, |it| self.is_incidental(definition, it.kind(), &called));
        }
        surface.starred(self.tree, self.file, &outline.stars)
    }

    fn add(&self, surface: &mut Surface<'t>, name: &str, line: u32) {
        surface.add(name, self.file, line, || {
            // The entry point may bind the name again, after its star import.
            let meaning = Resolver::new(self.tree).export(self.entry, name);
            if meaning.is_found() { meaning } else { Resolver::new(self.tree).export(self.file, name) }
        });
    }

    /// An import is passed on if it is spelled `x as x`, or if a package takes it from its own modules.
    fn is_public(&self, definition: &Definition) -> bool {
        let passes_on = |module: &str| {
            let is_own = module.starts_with('.') || modules::find(self.tree, self.file, module).is_some();
            is_own && is_package(self.entry)
        };
        let is_version = definition.name == "__version__" && std::ptr::eq(self.file, self.entry);
        (definition.exported || is_version)
            && match (&definition.target, definition.kind) {
                (Some(Target::Item { module, .. }), _) => passes_on(module) || self.is_redundant_alias(definition),
                (_, Kind::Import) => self.is_redundant_alias(definition),
                _ => !self.is_type_variable(definition) && !self.stands_in_for_import(definition),
            }
    }

    /// `numpy = None`, for when `import numpy` fails.
    fn stands_in_for_import(&self, definition: &Definition) -> bool {
        let is_none = definition.value.as_ref().is_some_and(|value| self.file.slice(value) == "None");
        is_none && self.file.outline().is_ok_and(|it| it.named(&definition.name).any(|it| it.kind == Kind::Import))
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

    fn is_type_variable(&self, definition: &Definition) -> bool {
        let value = definition.value.as_ref().map_or("", |span| self.file.slice(span));
        regex!(r"^(\w+\.)?(TypeVar|ParamSpec|TypeVarTuple)\(").is_match(value)
    }
}
