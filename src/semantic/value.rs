//! What a name can stand for.

use super::reason::Reason;
use super::symbol::Symbol;
use crate::base::interner::ById;
use crate::source::SourceFile;
use crate::syntax::Kind;

#[derive(Clone)]
pub(crate) enum Module<'t> {
    File(&'t SourceFile),
    /// A namespace, or a module inside another's file.
    Inline(Symbol<'t>),
    /// A package whose modules may lie in several distributions. `importer` reaches each as `prefix` and its name.
    Namespace {
        importer: &'t SourceFile,
        prefix: String,
    },
}

impl<'t> Module<'t> {
    pub(crate) fn file(&self) -> Option<&'t SourceFile> {
        if let Self::File(file) = self { Some(file) } else { None }
    }
}

impl Module<'_> {
    fn identity(&self) -> (ById<'_, SourceFile>, Option<Symbol<'_>>, &str) {
        match self {
            Self::File(file) => (ById(*file), None, ""),
            Self::Inline(symbol) => (ById(symbol.file), Some(*symbol), ""),
            Self::Namespace { importer, prefix } => (ById(*importer), None, prefix),
        }
    }
}

impl PartialEq for Module<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Module<'_> {}

impl std::hash::Hash for Module<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

#[derive(Clone)]
pub(crate) enum Value<'t> {
    Module(Module<'t>),
    /// A class or any other type.
    Class(Symbol<'t>),
    /// A function, a method or a macro.
    Function(Symbol<'t>),
    /// A variable, constant or field. What it holds is worked out when a member of it is asked for.
    Variable(Symbol<'t>),
    Unknown(Reason),
}

impl<'t> Value<'t> {
    pub(super) fn of(symbol: Symbol<'t>) -> Self {
        match symbol.definition.kind {
            Kind::Class | Kind::Interface | Kind::TypeAlias | Kind::Enum => Self::Class(symbol),
            Kind::Function | Kind::Macro => Self::Function(symbol),
            Kind::Namespace => Self::Module(Module::Inline(symbol)),
            Kind::Variable | Kind::Import | Kind::Reexport => Self::Variable(symbol),
        }
    }

    pub(crate) fn declaration(&self) -> Option<Symbol<'t>> {
        match *self {
            Self::Class(symbol) | Self::Function(symbol) | Self::Variable(symbol) => Some(symbol),
            Self::Module(Module::Inline(symbol)) => Some(symbol),
            Self::Module(_) | Self::Unknown(_) => None,
        }
    }

    pub(crate) fn class(&self) -> Option<Symbol<'t>> {
        if let Self::Class(class) = self { Some(*class) } else { None }
    }

    /// `None` if it is unknown.
    pub(super) fn is_macro(&self) -> Option<bool> {
        self.reason().is_none().then(|| self.declaration().is_some_and(|symbol| symbol.definition.is_macro))
    }

    pub(super) fn reason(&self) -> Option<&Reason> {
        if let Self::Unknown(reason) = self { Some(reason) } else { None }
    }
}
