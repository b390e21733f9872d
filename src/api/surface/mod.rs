//! The public surface of a package: the names that its users can import.
//!
//! A language has a module here with two functions: `add_package`, which finds a package's entry points, and
//! `add_file`, which lists what one file exports.

mod all_list;
mod go;
mod manifest;
mod python;
mod rust;
mod typescript;

use std::collections::BTreeMap;

use super::modules;
use super::resolve::Meaning;
use crate::source::{SourceFile, Tree, path};
use crate::syntax::{Kind, Language, Outline, Star};

/// What tells one package from the others in its tree.
#[derive(Clone, Copy)]
pub(crate) struct Package<'a> {
    /// The folder that holds it, or holds the workspace that it is part of.
    pub(crate) root: &'a str,
    /// What it may be called.
    pub(crate) names: &'a [&'a str],
    /// `None` leaves it to the cited files.
    pub(crate) language: Option<Language>,
    /// Paths from the top of the tree that are known to belong to it, repeats included.
    pub(crate) cited: &'a [&'a str],
}

impl<'a> Package<'a> {
    /// Whether `name` is the package's, whatever its case and separators.
    fn is_named(&self, name: &str) -> bool {
        let plain = |name: &str| name.trim_start_matches('@').replace(['_', '/', '.'], "-").to_lowercase();
        self.names.iter().any(|it| plain(it) == plain(name))
    }

    /// The folder that `home` gives for most of the cited files.
    fn most_cited(&self, home: impl Fn(&'a str) -> Option<&'a str>) -> Option<&'a str> {
        commonest(self.cited.iter().filter_map(|file| home(file)))
    }

    /// The languages to try, likeliest first.
    fn languages(&self) -> Vec<Language> {
        let cited = commonest(self.cited.iter().filter_map(|file| Language::of(file)).map(Language::name));
        let known: Vec<_> = self.language.into_iter().chain(cited.and_then(Language::named)).collect();
        let all = [Language::Python, Language::TypeScript, Language::Rust, Language::Go];
        if known.is_empty() { all.into() } else { known }
    }
}

/// Of equally common items, the first in order.
fn commonest<'a>(items: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut counts = BTreeMap::<_, usize>::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(item, _)| item)
}

/// One public name.
pub(crate) struct Export<'t> {
    pub(crate) name: String,
    /// The file that makes it public, which may only pass it on.
    pub(crate) file: &'t SourceFile,
    pub(crate) line: u32,
    pub(crate) meaning: Meaning<'t>,
    /// Another entry point gives the same name to something else.
    pub(crate) is_ambiguous: bool,
    /// It can be imported, but is there for the package's own sake: a logger, `__version__`, an `@internal`.
    pub(crate) is_incidental: bool,
}

impl<'t> Export<'t> {
    /// Its declaration, or else the line that makes it public.
    pub(crate) fn place(&self) -> (&'t SourceFile, u32) {
        self.meaning.symbols.first().map_or((self.file, self.line), |it| (it.file, it.definition.line))
    }

    /// The kind of its first declaration; `None` for a module, or a name from outside the tree.
    pub(crate) fn kind(&self) -> Option<Kind> {
        self.meaning.symbols.first().map(|it| it.definition.kind)
    }

    /// Whether it is a class, struct, interface, trait, enum or alias.
    pub(crate) fn is_type(&self) -> bool {
        self.meaning.symbols.iter().any(|it| it.definition.kind.is_type())
    }
}

#[derive(Default)]
pub(crate) struct Surface<'t> {
    /// The files whose exports these are, the main one first.
    pub(crate) entry_points: Vec<&'t SourceFile>,
    exports: BTreeMap<String, Export<'t>>,
    /// Why there may be more names than these.
    pub(crate) doubts: Vec<String>,
}

impl<'t> Surface<'t> {
    /// What the entry points of `package` export. Without any, `entry_points` is empty.
    pub(crate) fn of_package(tree: &'t Tree, package: &Package<'_>) -> Self {
        let mut surface = Self::default();
        for language in package.languages() {
            match language {
                Language::Python => python::add_package(&mut surface, tree, package),
                Language::TypeScript | Language::Tsx | Language::JavaScript => {
                    typescript::add_package(&mut surface, tree, package);
                }
                Language::Rust => rust::add_package(&mut surface, tree, package),
                Language::Go => go::add_package(&mut surface, tree, package),
            }
            if !surface.entry_points.is_empty() {
                break;
            }
        }
        surface
    }

    /// The union of what `files` export.
    pub(crate) fn of_files(tree: &'t Tree, files: impl IntoIterator<Item = &'t SourceFile>) -> Self {
        let mut surface = Self::default();
        for file in files {
            surface.add_entry_point(tree, file);
        }
        surface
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

    fn add_entry_point(&mut self, tree: &'t Tree, file: &'t SourceFile) {
        self.entry_points.push(file);
        match file.language {
            Some(Language::Python) => python::add_file(self, tree, file),
            Some(Language::TypeScript | Language::Tsx | Language::JavaScript) => typescript::add_file(self, tree, file),
            Some(Language::Rust) => rust::add_file(self, tree, file),
            Some(Language::Go) => go::add_file(self, tree, file),
            None => self.doubt(format!("{} has no outline", file.path)),
        }
    }

    /// Of two exports with one name the first stays.
    fn add(&mut self, name: &str, file: &'t SourceFile, line: u32, meaning: impl FnOnce() -> Meaning<'t>) {
        let place = |meaning: &Meaning<'t>| meaning.symbols.first().map(|it| std::ptr::from_ref(it.definition));
        match self.exports.get_mut(name) {
            Some(known) if known.is_ambiguous || std::ptr::eq(known.file, file) => {}
            Some(known) => known.is_ambiguous = place(&known.meaning) != place(&meaning()),
            None => {
                let (name, meaning) = (name.to_owned(), meaning());
                let export =
                    Export { name: name.clone(), file, line, meaning, is_ambiguous: false, is_incidental: false };
                self.exports.insert(name, export);
            }
        }
    }

    /// Notes whether the name that was just added from `file` is incidental.
    fn classify(&mut self, name: &str, file: &SourceFile, is_incidental: impl FnOnce(&Export<'t>) -> bool) {
        if let Some(export) = self.exports.get_mut(name).filter(|it| std::ptr::eq(it.file, file) || it.is_incidental) {
            export.is_incidental = is_incidental(export);
        }
    }

    fn doubt(&mut self, why: String) {
        if !self.doubts.contains(&why) {
            self.doubts.push(why);
        }
    }

    /// The modules whose every name `file` passes on, with a doubt for each that is not in the tree.
    fn starred(&mut self, tree: &'t Tree, file: &SourceFile, stars: &[Star]) -> Vec<&'t SourceFile> {
        let mut found = Vec::new();
        for star in stars.iter().filter(|star| star.exported && star.owner.is_empty()) {
            match modules::find(tree, file, &star.module) {
                Some(module) => found.push(module),
                None => {
                    self.doubt(format!("{} passes on all of `{}`, which cannot be followed", file.path, star.module))
                }
            }
        }
        found
    }

    /// The outline of `file`, with a doubt if it may lack something.
    fn outline(&mut self, file: &'t SourceFile) -> Option<&'t Outline> {
        match file.outline() {
            Ok(outline) if outline.damaged => self.doubt(format!("part of {} cannot be parsed", file.path)),
            Ok(_) => {}
            Err(why) => self.doubt(format!("{} cannot be read: {why}", file.path)),
        }
        file.outline().ok()
    }
}

/// The file `name` in `folder`.
fn file_in<'t>(tree: &'t Tree, folder: &str, name: &str) -> Option<&'t SourceFile> {
    tree.file(&path::join(folder, name)?).ok()
}
