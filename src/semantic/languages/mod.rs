//! A home for each language, behind small traits. Above `syntax/`, nothing else names a language.

pub(super) mod dialect;
mod go;
mod python;
mod rust;
mod typescript;

use super::changes::versions::Changes;
use super::examples::libraries::Readers;
use super::model::{Model, Semantics};
use super::name::Citations;
use super::programs::parser::Programs;
use super::surface::exports::Exports;
use super::symbol::Symbol;
use crate::source::Environment;
use crate::syntax::Language;

/// All that is asked of a language.
pub(crate) trait Home: Semantics + Changes + Exports + Readers + Citations + Programs {}

impl<T: Semantics + Changes + Exports + Readers + Citations + Programs> Home for T {}

pub(crate) fn semantics(language: Language) -> &'static dyn Home {
    match language {
        Language::Python => &python::Python,
        Language::TypeScript | Language::Tsx | Language::JavaScript => &typescript::TypeScript,
        Language::Rust => &rust::Rust,
        Language::Go => &go::Go,
    }
}

impl Symbol<'_> {
    pub(crate) fn semantics(&self) -> &'static dyn Home {
        semantics(self.language())
    }
}

impl<'t> Model<'t> {
    pub(crate) fn new(environment: Environment<'t>) -> Self {
        Self::of(environment, |language| semantics(language))
    }

    /// What the manifest gives for the package in the sources that has one of these names.
    pub(crate) fn version_of(&self, names: &[&str]) -> Option<String> {
        let ecosystems = Language::FAMILIES.map(|language| dialect::dialect(language).ecosystem);
        let packages = ecosystems.into_iter().flat_map(|ecosystem| self.environment.own_packages(ecosystem));
        let mut own = packages.filter(|package| package.name().is_some_and(|name| names.contains(&name)));
        own.find_map(|package| package.version())
    }
}
