//! Where a type is written, which decides what its names mean.

use crate::api::languages::{Dialect, Semantics, semantics};
use crate::api::model::{Answer, Model, Symbol};
use crate::source::SourceFile;
use crate::syntax::{Code, Language};

#[derive(Clone, Copy)]
pub(crate) struct Site<'t> {
    pub(in crate::api) model: &'t Model<'t>,
    pub(in crate::api) file: &'t SourceFile,
    pub(in crate::api) language: Language,
    pub(in crate::api) owner: &'t str,
    pub(in crate::api) generics: Option<&'t str>,
}

impl<'t> Site<'t> {
    pub(crate) fn of(model: &'t Model<'t>, symbol: Symbol<'t>) -> Self {
        let generics = symbol.text(symbol.definition.generics.as_ref());
        Self { model, file: symbol.file, language: symbol.language(), owner: &symbol.definition.owner, generics }
    }

    pub(super) fn semantics(&self) -> &'static dyn Semantics {
        semantics(self.language)
    }

    pub(super) fn dialect(&self) -> &'static Dialect {
        self.semantics().dialect()
    }

    pub(in crate::api) fn name(&self, path: &str) -> Answer<'t> {
        self.model.name(self.file, self.owner, path)
    }

    /// The type that `Self` stands for here; `None` outside an `impl` block.
    pub(super) fn own_type(&self) -> Option<&'t str> {
        let block = self.file.outline().ok()?.implementations.iter().find(|block| block.owner == self.owner)?;
        Some(self.file.slice(&block.subject))
    }

    pub(in crate::api) fn has_type_parameter(&self, name: &str) -> bool {
        let Ok(outline) = self.file.outline() else { return false };
        let blocks = outline.implementations.iter().filter(|block| block.owner == self.owner);
        let owners = outline.named(self.owner.rsplit('.').next().unwrap_or_default());
        let outer = owners
            .filter_map(|owner| owner.generics.as_ref())
            .chain(blocks.filter_map(|block| block.generics.as_ref()));
        let mut lists = self.generics.into_iter().chain(outer.map(|list| self.file.slice(list)));
        lists.any(|list| list.contains(name) && declares(self.language, list, name))
    }
}

/// Whether `name` is the `T` of `<T: Into<U>>`, `<const T: usize>`, `<in out T>`, `[*T]` or `[T ~int]`.
fn declares(language: Language, list: &str, name: &str) -> bool {
    let declared = |parameter: &Code<'_, '_>| {
        let mut words = parameter.tokens.iter().map(|token| token.text);
        words.find(|word| !matches!(*word, "const" | "in" | "out" | "*" | "**")) == Some(name)
    };
    Code::read(language, list, |code| code.part(1, code.len().saturating_sub(1)).split(",").iter().any(declared))
}
