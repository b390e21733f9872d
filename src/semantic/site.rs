//! A place where types are written, for those who compare them outside the solver.

use super::answer::Answer;
use super::callable::Callable;
use super::languages::dialect::Dialect;
use super::model::{Model, Solver};
use super::symbol::Symbol;
use super::ty::{Scope, Type};
use crate::syntax::Language;
use crate::syntax::signature::Annotation;

#[derive(Clone, Copy)]
pub(crate) struct Site<'t> {
    pub(super) model: &'t Model<'t>,
    pub(super) scope: Scope<'t>,
}

impl<'t> Site<'t> {
    pub(crate) fn of(model: &'t Model<'t>, symbol: Symbol<'t>) -> Self {
        Self { model, scope: model.solver(symbol.language()).scope_of(symbol) }
    }

    pub(super) fn language(&self) -> Language {
        self.scope.symbol.language()
    }

    pub(super) fn dialect(&self) -> &'static Dialect {
        self.scope.symbol.dialect()
    }

    pub(super) fn solver(&self) -> Solver<'t> {
        self.model.solver(self.language())
    }

    pub(super) fn name(&self, path: &str) -> Answer<'t> {
        self.model.name(self.scope.symbol.file, &self.scope.symbol.definition.owner, path)
    }

    /// A type that the library writes here.
    pub(super) fn resolve(&self, written: Annotation<'t>) -> Type<'t> {
        self.solver().resolve_annotation(written, self.scope)
    }

    /// Any other text, as if it were written here.
    pub(super) fn resolve_text(&self, written: &str) -> Type<'t> {
        self.solver().resolve_text(written, self.scope)
    }
}

impl<'t> Callable<'t> {
    pub(super) fn site(&self, model: &'t Model<'t>) -> Site<'t> {
        Site { model, scope: self.scope }
    }
}
