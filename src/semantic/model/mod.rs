//! The one model of a library, which every rule and all of drift ask.
//!
//! It answers three questions across packages: what an import gives, what a member is, and what a call takes and
//! returns. It follows names and declared types, checks no assignability and solves no generics.

mod answer;
mod calls;
mod lineage;
mod lookup;
mod members;
mod namespaces;
mod results;
mod shape;
mod stars;
mod subclasses;
#[cfg(test)]
mod tests;
mod value;

use std::any::{Any, TypeId};
use std::sync::Arc;

pub(crate) use answer::{Answer, Reason};
pub(in crate::semantic) use lookup::{Lookup, Reach};
pub(in crate::semantic) use results::Returned;
pub(in crate::semantic) use shape::{Ancestor, Base, Body, KnownClass, Shape};
pub(in crate::semantic) use value::{Instance, Module, Value};
pub(crate) use value::{Symbol, SymbolId};

use super::languages::semantics;
use crate::base::memo::{Memo, address};
use crate::source::{Environment, SourceFile, Tree};
use crate::syntax::Language;
use crate::syntax::Star;

pub(crate) struct Model<'t> {
    pub(in crate::semantic) environment: Environment<'t>,
    /// By the importer's address and the module's name.
    imports: Memo<(usize, String), Answer<'t>>,
    bodies: Memo<SymbolId, Arc<Body<'t>>>,
    shapes: Memo<SymbolId, Arc<Shape<'t>>>,
    /// By a tree's address, a package's folder in it, and the extension of the files that count.
    heirs: Memo<(usize, String, &'t str), Arc<subclasses::Heirs<'t>>>,
    /// What a language has worked out about a file, by the file's address and the type of the result.
    notes: Memo<(usize, TypeId), Arc<dyn Any + Send + Sync>>,
}

impl<'t> Model<'t> {
    pub(crate) fn new(environment: Environment<'t>) -> Self {
        let (imports, bodies, shapes, heirs, notes) = Default::default();
        Self { environment, imports, bodies, shapes, heirs, notes }
    }

    /// What the manifest gives for the package in the sources that has one of these names.
    pub(crate) fn version_of(&self, names: &[&str]) -> Option<String> {
        let ecosystems = Language::FAMILIES.map(|language| semantics(language).dialect().ecosystem);
        let packages = ecosystems.into_iter().flat_map(|ecosystem| self.environment.own_packages(ecosystem));
        let mut own = packages.filter(|package| package.name().is_some_and(|name| names.contains(&name)));
        own.find_map(|package| package.version())
    }

    pub(crate) fn tree_of(&self, file: &SourceFile) -> &'t Tree {
        self.environment.tree_of(file)
    }

    /// The module that `importer` means by `module`.
    pub(in crate::semantic) fn import(&'t self, importer: &'t SourceFile, module: &str) -> Answer<'t> {
        let Some(language) = importer.language else { return Answer::imported(module, None) };
        self.imports.get_or((address(importer), module.to_owned()), || {
            semantics(language).find_module(self, importer, module).or_else(|| Answer::imported(module, None))
        })
    }

    /// What an importer of `file` gets for `name`.
    pub(crate) fn export(&'t self, file: &'t SourceFile, name: &str) -> Answer<'t> {
        Lookup::new(self).export(file, name)
    }

    /// A possibly qualified name, as written in `file` inside the definition `owner`.
    pub(crate) fn name(&'t self, file: &'t SourceFile, owner: &str, path: &str) -> Answer<'t> {
        Lookup::new(self).name(file, owner, path)
    }

    /// The declarations behind some definitions of one name, with imports and aliases followed.
    pub(crate) fn follow(&'t self, symbols: impl IntoIterator<Item = Symbol<'t>>) -> Answer<'t> {
        Lookup::new(self).follow_all(symbols)
    }

    /// The member `name` of a module, type or instance, inherited too.
    pub(crate) fn member(&'t self, owner: &Answer<'t>, name: &str) -> Answer<'t> {
        Lookup::new(self).member(owner, name, Reach::Outside)
    }

    /// What one star import of `file` brings as `name`.
    pub(in crate::semantic) fn through_star(&'t self, file: &'t SourceFile, star: &'t Star, name: &str) -> Answer<'t> {
        Lookup::new(self).through_star(file, star, name)
    }

    /// Works something out about `file` once. Each type of result stands for one question. Unlike with
    /// [`SourceFile::note`], `work` may ask the model, so its result is kept for this model alone.
    pub(in crate::semantic) fn note<T: Any + Send + Sync>(
        &self,
        file: &SourceFile,
        work: impl FnOnce() -> T,
    ) -> Arc<T> {
        let note = self.notes.get_or((address(file), TypeId::of::<T>()), || Arc::new(work()));
        note.downcast().expect("a note is kept under its own type")
    }
}
