//! Where a type is written, which decides what its names mean.

use crate::semantic::languages::{Dialect, Semantics, semantics};
use crate::semantic::model::{Answer, Model, Symbol};
use crate::source::SourceFile;
use crate::syntax::{Code, Implementation, Language};

#[derive(Clone, Copy)]
pub(crate) struct Site<'t> {
    pub(in crate::semantic) model: &'t Model<'t>,
    pub(in crate::semantic) file: &'t SourceFile,
    pub(in crate::semantic) language: Language,
    pub(in crate::semantic) owner: &'t str,
    pub(in crate::semantic) generics: Option<&'t str>,
    /// A place in the declaration.
    pub(in crate::semantic) offset: usize,
}

/// A type variable by its place, which is all that users see of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TypeVariable {
    Own(usize),
    OfOwner(usize),
}

impl TypeVariable {
    pub(super) fn is_own(self) -> bool {
        matches!(self, Self::Own(_))
    }
}

/// One item of `<'a, T: Into<U> = U>`, `<const N: usize>`, `<in out T>`, `[*T]` or `[T ~int]`.
pub(in crate::semantic) struct TypeParameter<'t> {
    pub(in crate::semantic) name: &'t str,
    pub(in crate::semantic) bounds: Option<&'t str>,
    pub(super) default: Option<&'t str>,
    pub(super) is_constant: bool,
}

impl<'t> TypeParameter<'t> {
    pub(in crate::semantic) fn all_of(symbol: Symbol<'t>) -> Vec<Self> {
        Self::list(symbol.language(), symbol.text(symbol.definition.generics.as_ref()).unwrap_or_default())
    }

    fn list(language: Language, written: &'t str) -> Vec<Self> {
        let read = |item: Code<'t, '_>| {
            let start =
                (0..item.len()).find(|&index| !matches!(item.word(index), "const" | "in" | "out" | "*" | "**"))?;
            let equals = item.find("=").unwrap_or(item.len());
            Some(Self {
                name: item.word(start),
                bounds: item.part(start + 1 + usize::from(item.word(start + 1) == ":"), equals).text(),
                default: item.after(equals + 1).text(),
                is_constant: item.word(0) == "const" && item.find(":").is_some(),
            })
        };
        Code::read(language, written, |code| {
            code.part(1, code.len().saturating_sub(1)).split(",").into_iter().filter_map(read).collect()
        })
    }

    pub(in crate::semantic) fn is_lifetime(&self) -> bool {
        self.name.starts_with('\'')
    }
}

impl<'t> Site<'t> {
    pub(crate) fn of(model: &'t Model<'t>, symbol: Symbol<'t>) -> Self {
        let generics = symbol.text(symbol.definition.generics.as_ref());
        let (owner, offset) = (&symbol.definition.owner, symbol.definition.span.start);
        Self { model, file: symbol.file, language: symbol.language(), owner, generics, offset }
    }

    pub(super) fn semantics(&self) -> &'static dyn Semantics {
        semantics(self.language)
    }

    pub(super) fn dialect(&self) -> &'static Dialect {
        self.semantics().dialect()
    }

    pub(in crate::semantic) fn name(&self, path: &str) -> Answer<'t> {
        self.model.name(self.file, self.owner, path)
    }

    /// The type that `Self` stands for here; `None` outside an `impl` block.
    pub(super) fn own_type(&self) -> Option<&'t str> {
        let block = self.file.outline().ok()?.implementations.iter().find(|block| block.owner == self.owner)?;
        Some(self.file.slice(&block.subject))
    }

    /// The `impl` block around it.
    pub(super) fn block(&self) -> Option<&'t Implementation> {
        self.file.outline().ok()?.implementation_at(self.offset)
    }

    pub(in crate::semantic) fn has_type_parameter(&self, name: &str) -> bool {
        self.type_variable(name).is_some()
    }

    pub(super) fn type_variable(&self, name: &str) -> Option<TypeVariable> {
        let position = |list: &str| {
            let declared = list.contains(name).then(|| TypeParameter::list(self.language, list))?;
            declared.iter().filter(|parameter| !parameter.is_lifetime()).position(|parameter| parameter.name == name)
        };
        if let Some(index) = self.generics.and_then(position) {
            return Some(TypeVariable::Own(index));
        }
        let owners = self.file.outline().ok()?.named(self.owner.rsplit('.').next().unwrap_or_default());
        let of_block = self.block().and_then(|block| block.generics.as_ref());
        let mut outer = of_block.into_iter().chain(owners.filter_map(|owner| owner.generics.as_ref()));
        outer.find_map(|list| position(self.file.slice(list))).map(TypeVariable::OfOwner)
    }
}
