//! The public names of a package, as its language adds them.

use std::collections::BTreeMap;

use super::routes::{Route, Routes};
use crate::semantic::answer::Answer;
use crate::semantic::model::Model;
use crate::semantic::value::Module;
use crate::source::{SourceFile, Tree};
use crate::syntax::{Kind, Language, Outline, Star};

/// What tells the package that a skill is about from the others in its tree.
#[derive(Clone, Copy)]
pub(crate) struct Library<'a, 't> {
    pub(crate) tree: &'t Tree,
    /// The folder that holds it, or holds the workspace that it is part of.
    pub(crate) root: &'a str,
    /// What it may be called.
    pub(crate) names: &'a [&'a str],
    /// `None` leaves it to the cited files.
    pub(crate) language: Option<Language>,
    /// Paths from the top of the tree that are known to belong to it, repeats included.
    pub(crate) cited: &'a [&'a str],
}

impl<'a> Library<'a, '_> {
    /// Whether `name` is the package's, whatever its case and separators.
    pub(in crate::semantic) fn is_named(&self, name: &str) -> bool {
        let plain = |name: &str| name.trim_start_matches('@').replace(['_', '/', '.'], "-").to_lowercase();
        self.names.iter().any(|own| plain(own) == plain(name))
    }

    /// The folder that `home` gives for most of the cited files.
    pub(in crate::semantic) fn most_cited(&self, home: impl Fn(&'a str) -> Option<&'a str>) -> Option<&'a str> {
        commonest(self.cited.iter().filter_map(|file| home(file)))
    }

    /// The languages to try, likeliest first.
    pub(super) fn languages(&self) -> Vec<Language> {
        let cited = commonest(self.cited.iter().filter_map(|file| Language::of(file)).map(Language::family));
        let known: Vec<_> = self.language.into_iter().chain(cited).collect();
        if known.is_empty() { Language::FAMILIES.into() } else { known }
    }
}

/// Of equally common items, the first in order.
fn commonest<T: Ord>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::<_, usize>::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(item, _)| item)
}

/// What a surface asks of a language.
pub(crate) trait Exports {
    /// Finds the entry points of `library`, and adds each.
    fn add_package<'t>(&self, surface: &mut Surface<'t>, library: &Library<'_, 't>);

    /// Adds what one entry point exports.
    fn add_file<'t>(&self, surface: &mut Surface<'t>, file: &'t SourceFile);
}

/// One public name.
pub(crate) struct Export<'t> {
    pub(crate) name: String,
    /// The file that makes it public, which may only pass it on.
    pub(crate) file: &'t SourceFile,
    pub(crate) line: u32,
    pub(crate) answer: Answer<'t>,
    /// Another entry point gives the same name to something else.
    pub(crate) is_ambiguous: bool,
    /// It can be imported, but is there for the package's own sake: a logger, `__version__`, an `@internal`.
    pub(crate) is_incidental: bool,
}

impl<'t> Export<'t> {
    /// Its declaration, or else the line that makes it public.
    pub(crate) fn place(&self) -> (&'t SourceFile, u32) {
        self.answer.declaration().map_or((self.file, self.line), |symbol| (symbol.file, symbol.definition.line))
    }

    /// The kind of its first declaration; `None` for a module, or a name from outside the tree.
    pub(crate) fn kind(&self) -> Option<Kind> {
        self.answer.declaration().map(|symbol| symbol.definition.kind)
    }

    /// Whether it is a class, struct, interface, trait, enum or alias.
    pub(crate) fn is_type(&self) -> bool {
        self.answer.declarations().any(|symbol| symbol.definition.kind.is_type())
    }
}

pub(crate) struct Surface<'t> {
    pub(in crate::semantic) model: &'t Model<'t>,
    languages: fn(Language) -> &'static dyn Exports,
    /// The files whose exports these are, the main one first.
    pub(crate) entry_points: Vec<&'t SourceFile>,
    exports: BTreeMap<String, Export<'t>>,
    pub(crate) routes: Routes<'t>,
    /// A pattern may make any other file an entry point.
    pub(in crate::semantic) has_open_entry_points: bool,
    /// Why there may be more names than these.
    pub(crate) doubts: Vec<String>,
}

impl<'t> Surface<'t> {
    pub(super) fn new(model: &'t Model<'t>, languages: fn(Language) -> &'static dyn Exports) -> Self {
        Self {
            model,
            languages,
            entry_points: Vec::new(),
            exports: BTreeMap::new(),
            routes: Routes::default(),
            has_open_entry_points: false,
            doubts: Vec::new(),
        }
    }

    /// Whether no entry point can give the name, listed or not.
    pub(crate) fn lacks(&self, name: &str) -> bool {
        self.entry_points.iter().all(|file| self.model.export(file, name).is_absent())
    }

    /// Whether users surely get nothing where they write `route`, which may be another commit's.
    pub(crate) fn lacks_route(&self, route: &Route<'_>) -> bool {
        let by_name = || self.is_complete() && (!route.scope.is_empty() || self.lacks(&route.name));
        let in_its_file = || {
            let now = self.entry_points.first().and_then(|entry| self.model.tree_of(entry).file(&route.file.path).ok());
            now.is_some_and(|file| !self.model.export(file, &route.name).is_absent())
        };
        self.routes.like(route).next().is_none()
            && !(self.has_open_entry_points && in_its_file())
            && self.routes.knows(&route.scope).unwrap_or_else(by_name)
    }

    /// In the order of their names.
    pub(crate) fn exports(&self) -> impl ExactSizeIterator<Item = &Export<'t>> + Clone {
        self.exports.values()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Export<'t>> {
        self.exports.get(name)
    }

    /// Whether it has no name but incidental ones.
    pub(crate) fn is_empty(&self) -> bool {
        self.exports().all(|export| export.is_incidental)
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.doubts.is_empty()
    }

    pub(in crate::semantic) fn add_entry_point(&mut self, file: &'t SourceFile) {
        self.entry_points.push(file);
        match file.language {
            Some(language) => (self.languages)(language).add_file(self, file),
            None => self.doubt(format!("{} has no outline", file.path)),
        }
    }

    pub(in crate::semantic) fn add(
        &mut self,
        name: &str,
        file: &'t SourceFile,
        line: u32,
        answer: impl FnOnce() -> Answer<'t>,
    ) {
        if !self.exports.get(name).is_some_and(|known| std::ptr::eq(known.file, file)) {
            self.add_route(Route::new(name, file, line, answer()));
        }
    }

    /// Of two exports with one name the first stays. A hidden route makes none.
    pub(in crate::semantic) fn add_route(&mut self, route: Route<'t>) {
        if !route.is_hidden {
            self.export(&route.name, route.file, route.line, &route.answer);
        }
        self.routes.add(route);
    }

    fn export(&mut self, name: &str, file: &'t SourceFile, line: u32, answer: &Answer<'t>) {
        let place = |answer: &Answer<'t>| answer.declaration().map(|symbol| symbol.id());
        match self.exports.get_mut(name) {
            Some(known) if known.is_ambiguous || std::ptr::eq(known.file, file) => {}
            Some(known) => known.is_ambiguous = place(&known.answer) != place(answer),
            None => {
                let (name, answer) = (name.to_owned(), answer.clone());
                let export =
                    Export { name: name.clone(), file, line, answer, is_ambiguous: false, is_incidental: false };
                self.exports.insert(name, export);
            }
        }
    }

    /// Notes whether the name that was just added from `file` is incidental.
    pub(in crate::semantic) fn classify(
        &mut self,
        name: &str,
        file: &SourceFile,
        is_incidental: impl FnOnce(&Export<'t>) -> bool,
    ) {
        if let Some(export) =
            self.exports.get_mut(name).filter(|export| std::ptr::eq(export.file, file) || export.is_incidental)
        {
            export.is_incidental = is_incidental(export);
        }
    }

    pub(in crate::semantic) fn doubt(&mut self, why: String) {
        if !self.doubts.contains(&why) {
            self.doubts.push(why);
        }
    }

    /// The modules whose every name `file` passes on, with a doubt for each that is not at hand.
    pub(in crate::semantic) fn starred(&mut self, file: &'t SourceFile, stars: &[Star]) -> Vec<&'t SourceFile> {
        let mut found = Vec::new();
        for star in stars.iter().filter(|star| star.exported && star.owner.is_empty()) {
            match self.model.import(file, &star.module).module().and_then(Module::file) {
                Some(module) => found.push(module),
                None => {
                    self.doubt(format!("{} passes on all of `{}`, which cannot be followed", file.path, star.module))
                }
            }
        }
        found
    }

    /// The outline of `file`, with a doubt if it may lack something.
    pub(in crate::semantic) fn outline(&mut self, file: &'t SourceFile) -> Option<&'t Outline> {
        match file.outline() {
            Ok(outline) if outline.damaged => self.doubt(format!("part of {} cannot be parsed", file.path)),
            Ok(_) => {}
            Err(why) => self.doubt(format!("{} cannot be read: {why}", file.path)),
        }
        file.outline().ok()
    }
}
