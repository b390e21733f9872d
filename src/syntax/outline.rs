//! What a file defines, in terms that fit every language.

use std::sync::OnceLock;

use super::ast::Declaration;
use super::index::Index;
use crate::base::text::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A function, or a method if it has an owner.
    Function,
    /// A class, a struct, or a type that Go defines.
    Class,
    /// An interface or a trait.
    Interface,
    TypeAlias,
    Enum,
    /// A variable or constant, or a field or enum member if it has an owner.
    #[default]
    Variable,
    /// A namespace or an inline module.
    Namespace,
    Macro,
    Import,
    /// An item of an export list.
    Reexport,
}

impl Kind {
    /// Whether the name is made here, and not just passed on.
    pub(crate) fn is_declaration(self) -> bool {
        !matches!(self, Self::Import | Self::Reexport)
    }

    pub(crate) fn is_type(self) -> bool {
        matches!(self, Self::Class | Self::Interface | Self::TypeAlias | Self::Enum)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Class => "class",
            Self::Interface => "interface",
            Self::TypeAlias => "type",
            Self::Enum => "enum",
            Self::Variable => "variable",
            Self::Namespace => "namespace",
            Self::Macro => "macro",
            Self::Import => "import",
            Self::Reexport => "re-export",
        }
    }
}

/// What an import or export-list item stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// Another name of the same scope.
    Local(String),
    /// A whole module, as its language spells it.
    Module(String),
    /// One name of a module.
    Item { module: String, name: String },
}

/// One place that binds a name. Overloads and merged declarations are one each.
#[derive(Clone, Debug, Default)]
pub(crate) struct Definition {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    /// The line of the name.
    pub(crate) line: u32,
    /// Where its name starts.
    pub(crate) offset: usize,
    /// The dotted path of the enclosing definitions, or a method's receiver type; empty at the top level.
    pub(crate) owner: String,
    pub(crate) owner_kind: Option<Kind>,
    /// The whole statement, with its decorators and `export`.
    pub(crate) span: Span,
    /// Visible from outside its file or owner, by the language's own rule.
    pub(crate) exported: bool,
    pub(crate) is_async: bool,
    /// A signature without an implementation: an overload, or an abstract or ambient function.
    pub(crate) is_stub: bool,
    /// A member that belongs to its type, and needs no instance.
    pub(crate) is_static: bool,
    /// A member that a value of its type may lack.
    pub(crate) is_optional: bool,
    /// A method that is read like a field.
    pub(crate) is_property: bool,
    /// Marked as deprecated as a whole, and not just in one of its options.
    pub(crate) is_deprecated: bool,
    /// Kept out of the library's documented API, whether or not it can be imported.
    pub(crate) is_hidden: bool,
    /// Its first parameter is given the instance or the class, whatever it is called.
    pub(crate) takes_receiver: bool,
    pub(crate) decorators: Vec<Span>,
    /// The receiver of a Go method, with its brackets.
    pub(crate) receiver: Option<Span>,
    /// With its brackets, as are `parameters`.
    pub(crate) generics: Option<Span>,
    pub(crate) parameters: Option<Span>,
    /// A function's return type, or a variable's type.
    pub(crate) annotation: Option<Span>,
    /// A variable's initialiser, or what a type alias stands for.
    pub(crate) value: Option<Span>,
    pub(crate) bases: Vec<Span>,
    pub(crate) body: Option<Span>,
    pub(crate) target: Option<Target>,
    /// The node kind that SKF's ast-grep recipe records for this shape, if a recipe covers it.
    pub(crate) recipe_kind: Option<&'static str>,
    /// A macro has names of its own, so it neither hides another item nor stands for it.
    pub(crate) is_macro: bool,
    pub(super) head: OnceLock<Option<Declaration>>,
    pub(super) whole: OnceLock<Option<Declaration>>,
}

impl Definition {
    /// The name behind its owner: the `owner` of this definition's members.
    pub(crate) fn path(&self) -> String {
        if self.owner.is_empty() { self.name.clone() } else { format!("{}.{}", self.owner, self.name) }
    }

    /// Whether it declares a module whose code is in another file, as `mod name;` does.
    pub(crate) fn is_file_module(&self) -> bool {
        self.kind == Kind::Namespace && matches!(self.target, Some(Target::Module(_)))
    }
}

/// `from m import *`, `export * from "m"`, `pub use m::*`.
#[derive(Clone, Debug)]
pub(crate) struct Star {
    pub(crate) module: String,
    pub(crate) line: u32,
    pub(crate) owner: String,
    pub(crate) exported: bool,
}

/// One of Rust's `impl` blocks.
#[derive(Clone, Debug)]
pub(crate) struct Implementation {
    /// The `owner` of its items.
    pub(crate) owner: String,
    /// The path of the type that it is for.
    pub(crate) subject: Span,
    /// That type with its arguments.
    pub(crate) written: Span,
    pub(crate) attributes: Vec<Span>,
    /// The trait that it implements.
    pub(crate) interface: Option<Span>,
    pub(crate) generics: Option<Span>,
    pub(crate) span: Span,
    /// Stands for the block, as the place where its types are written.
    pub(crate) place: Definition,
}

#[derive(Debug, Default)]
pub(crate) struct Outline {
    /// In source order.
    pub(crate) definitions: Vec<Definition>,
    pub(crate) stars: Vec<Star>,
    pub(crate) implementations: Vec<Implementation>,
    /// The definitions and invocations of Rust macros, in which any word may become a name.
    pub(crate) macro_code: Vec<Span>,
    /// The name in a Go file's `package` clause.
    pub(crate) package: Option<String>,
    /// The file can make names that it never spells, by a computed export or a macro.
    pub(crate) dynamic: bool,
    /// Part of the file could not be parsed, so a definition may be missing.
    pub(crate) damaged: bool,
    /// The name in `export = kiln`, or in a sole `module.exports = kiln`.
    pub(crate) export_assignment: Option<String>,
    /// Each `declare module "kiln"`, with its block.
    pub(crate) ambient_modules: Vec<(String, Span)>,
    by_name: Index,
    by_owner: Index,
    by_member: Index,
}

fn last_part(owner: &str) -> &str {
    &owner[owner.bytes().rposition(|byte| byte == b'.').map_or(0, |dot| dot + 1)..]
}

impl Outline {
    /// Adds the outline of a later part of the same Python file.
    pub(super) fn followed_by(mut self, later: Self) -> Self {
        self.definitions.extend(later.definitions);
        self.stars.extend(later.stars);
        Self { damaged: self.damaged || later.damaged, ..self }
    }

    pub(super) fn indexed(mut self) -> Self {
        // Definitions are large, so only their keys are moved about.
        self.definitions.sort_by_cached_key(|definition| (definition.line, definition.span.start));
        self.stars.sort_by_key(|star| star.line);
        self.implementations.sort_by_key(|block| block.span.start);
        self.by_name = Index::new(&self.definitions, |definition| (&definition.name, ""));
        self.by_owner = Index::new(&self.definitions, |definition| (&definition.owner, ""));
        self.by_member = Index::new(&self.definitions, |definition| (&definition.name, last_part(&definition.owner)));
        self
    }

    fn at<'a>(&'a self, places: &'a [u32]) -> impl Iterator<Item = &'a Definition> + Clone {
        places.iter().map(|&place| &self.definitions[place as usize])
    }

    /// Every definition of `name`, whatever its owner, in source order.
    pub(crate) fn named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Definition> + Clone + use<'a> {
        self.at(self.by_name.find(&self.definitions, (name, "")))
    }

    /// The definitions of `name` in any owner that is itself called `owner`, in source order.
    pub(crate) fn named_in<'a>(
        &'a self,
        owner: &str,
        name: &str,
    ) -> impl Iterator<Item = &'a Definition> + Clone + use<'a> {
        self.at(self.by_member.find(&self.definitions, (name, owner)))
    }

    /// The definitions of `name` directly inside `owner`; at the top level for `""`.
    pub(crate) fn member<'a>(&'a self, owner: &str, name: &str) -> impl Iterator<Item = &'a Definition> + Clone {
        // Byte by byte, for the reason that `index::compare` gives.
        self.named_in(last_part(owner), name).filter(move |definition| definition.owner.bytes().eq(owner.bytes()))
    }

    /// The definitions directly inside `owner`; the top level for `""`.
    pub(crate) fn members<'a>(&'a self, owner: &str) -> impl Iterator<Item = &'a Definition> + Clone + use<'a> {
        self.at(self.by_owner.find(&self.definitions, (owner, "")))
    }

    /// The top-level definition that holds `line`, which starts at `offset`.
    pub(crate) fn around(&self, line: u32, offset: usize) -> Option<&Definition> {
        let top_level = self.by_owner.find(&self.definitions, ("", ""));
        let next = top_level.partition_point(|&index| self.definitions[index as usize].line <= line);
        let around = &top_level[next.saturating_sub(1)..top_level.len().min(next + 1)];
        self.at(around).find(|definition| definition.span.contains(&offset))
    }

    pub(crate) fn implementation_at(&self, offset: usize) -> Option<&Implementation> {
        let started = self.implementations.partition_point(|block| block.span.start <= offset);
        self.implementations[..started].last().filter(|block| block.span.contains(&offset))
    }

    /// Whether `span` touches code that a macro may make anything of.
    pub(crate) fn is_in_macro(&self, span: &Span) -> bool {
        self.macro_code.iter().any(|code| code.start < span.end && span.start < code.end)
    }

    /// The definitions on `line` and after it.
    pub(crate) fn starting_at(&self, line: u32) -> &[Definition] {
        &self.definitions[self.definitions.partition_point(|definition| definition.line < line)..]
    }

    pub(crate) fn on_line(&self, line: u32) -> &[Definition] {
        let rest = self.starting_at(line);
        &rest[..rest.partition_point(|definition| definition.line == line)]
    }
}
