//! What a name can stand for.

use super::answer::Reason;
use crate::base::memo::address;
use crate::base::text::Span;
use crate::semantic::languages::{Dialect, Semantics, semantics};
use crate::semantic::signature::is_plain_literal;
use crate::source::SourceFile;
use crate::syntax::{Definition, Kind, Language};

/// A definition in its file.
#[derive(Clone, Copy)]
pub(crate) struct Symbol<'t> {
    pub(crate) file: &'t SourceFile,
    pub(crate) definition: &'t Definition,
}

/// Files with the same content share their definitions, and may still mean other things by them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SymbolId(usize, usize);

impl<'t> Symbol<'t> {
    pub(crate) fn language(&self) -> Language {
        self.file.language.expect("only a file with a language has definitions")
    }

    pub(crate) fn semantics(&self) -> &'static dyn Semantics {
        semantics(self.language())
    }

    pub(crate) fn dialect(&self) -> &'static Dialect {
        self.semantics().dialect()
    }

    pub(crate) fn name(&self) -> &'t str {
        &self.definition.name
    }

    pub(crate) fn text(&self, span: Option<&Span>) -> Option<&'t str> {
        span.map(|span| self.file.slice(span))
    }

    /// The whole statement.
    pub(crate) fn code(&self) -> &'t str {
        self.file.slice(&self.definition.span)
    }

    pub(crate) fn annotation(&self) -> Option<&'t str> {
        self.text(self.definition.annotation.as_ref())
    }

    pub(crate) fn value(&self) -> Option<&'t str> {
        self.text(self.definition.value.as_ref())
    }

    /// Whether its value is a plain number, text or truth value.
    pub(crate) fn holds_literal(&self) -> bool {
        self.value().is_some_and(|value| is_plain_literal(self.language(), value))
    }

    pub(crate) fn decorators(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        let file = self.file;
        self.definition.decorators.iter().map(move |decorator| file.slice(decorator))
    }

    /// What stands between the brackets or after the `extends` of its head.
    pub(crate) fn heritage(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        let file = self.file;
        self.definition.bases.iter().map(move |base| file.slice(base))
    }

    /// The declaration in its own file that it is a member of.
    pub(crate) fn owner(&self) -> Option<Self> {
        let (outer, name) = self.definition.owner.rsplit_once('.').unwrap_or(("", &self.definition.owner));
        let is_container = |owner: &Self| owner.definition.kind.is_type() || owner.definition.kind == Kind::Namespace;
        Self::all_named(self.file, outer, name).into_iter().find(is_container)
    }

    /// Whether it is deprecated, or lies in something that is.
    pub(crate) fn is_within_deprecated(&self) -> bool {
        std::iter::successors(Some(*self), Self::owner).any(|around| around.definition.is_deprecated)
    }

    /// The type that its `impl` block is for, as that is written.
    pub(in crate::semantic) fn implemented_for(&self) -> Option<&'t str> {
        Some(self.file.slice(&self.file.outline().ok()?.implementation_at(self.definition.span.start)?.written))
    }

    /// The trait whose `impl` block it stands in, as that is written.
    pub(crate) fn implemented_trait(&self) -> Option<&'t str> {
        self.text(self.file.outline().ok()?.implementation_at(self.definition.span.start)?.interface.as_ref())
    }

    /// What its own file declares inside it.
    pub(in crate::semantic) fn children(&self) -> impl Iterator<Item = Self> + use<'t> {
        let (file, path) = (self.file, self.definition.path());
        let definitions = file.outline().ok().map(|outline| outline.members(&path));
        definitions.into_iter().flatten().map(move |definition| Self { file, definition })
    }

    pub(in crate::semantic) fn children_named(&self, name: &str) -> Vec<Self> {
        Self::all_named(self.file, &self.definition.path(), name)
    }

    /// The definitions of `name` that `file` has directly inside `owner`.
    pub(crate) fn all_named(file: &'t SourceFile, owner: &str, name: &str) -> Vec<Self> {
        let definitions = file.outline().into_iter().flat_map(|outline| outline.member(owner, name));
        definitions.map(|definition| Self { file, definition }).collect()
    }

    pub(crate) fn id(&self) -> SymbolId {
        SymbolId(address(self.file), address(self.definition))
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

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

#[derive(Clone, Copy)]
pub(crate) enum Instance<'t> {
    /// It was made by this class's constructor.
    Exactly(Symbol<'t>),
    /// It is declared as this class, and may be of a subclass.
    AtLeast(Symbol<'t>),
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
    Instance(Instance<'t>),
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
            Self::Module(_) | Self::Instance(_) | Self::Unknown(_) => None,
        }
    }

    pub(crate) fn class(&self) -> Option<Symbol<'t>> {
        if let Self::Class(class) = self { Some(*class) } else { None }
    }

    /// The class that it is, or is an instance of.
    pub(in crate::semantic) fn class_or_instance(&self) -> Option<Symbol<'t>> {
        match *self {
            Self::Class(class) | Self::Instance(Instance::Exactly(class) | Instance::AtLeast(class)) => Some(class),
            _ => None,
        }
    }

    /// The file that declares its class, or that is its module.
    pub(in crate::semantic) fn file(&self) -> Option<&'t SourceFile> {
        match self {
            Self::Module(module) => module.file(),
            other => other.class_or_instance().map(|class| class.file),
        }
    }

    pub(super) fn reason(&self) -> Option<&Reason> {
        if let Self::Unknown(reason) = self { Some(reason) } else { None }
    }
}
