//! A definition in its file, and what its trees say of it.

use std::hash::{Hash, Hasher};

use super::languages::dialect::{Dialect, dialect};
use crate::base::memo::address;
use crate::base::text::Span;
use crate::source::SourceFile;
use crate::syntax::ast::{self, Declaration, Expr, ExprKind, Literal};
use crate::syntax::signature::Annotation;
use crate::syntax::{Definition, Kind, Language, documentation};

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

    pub(crate) fn dialect(&self) -> &'static Dialect {
        dialect(self.language())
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

    /// The text of its file, which the spans of its trees are for.
    pub(crate) fn source(&self) -> &'t str {
        self.file.text().as_str()
    }

    /// Its tree, which may lack its body. `None` without a real parser, or if it does not parse.
    pub(in crate::semantic) fn head(&self) -> Option<&'t Declaration> {
        self.file.trees()?.head(self.definition)
    }

    /// Its tree, with its body.
    pub(in crate::semantic) fn whole(&self) -> Option<&'t Declaration> {
        self.file.trees()?.whole(self.definition)
    }

    /// The head of the class that it is, or holds.
    pub(in crate::semantic) fn class_head(&self) -> Option<&'t ast::Class> {
        self.head()?.class()
    }

    /// The function that it is, or holds, with its body.
    pub(in crate::semantic) fn function(&self) -> Option<&'t ast::Function> {
        self.whole()?.function()
    }

    /// A variable's initialiser, or what an alias stands for.
    pub(in crate::semantic) fn initialiser(&self) -> Option<&'t Expr> {
        self.definition.value.as_ref().and_then(|_| self.head()?.value())
    }

    /// A function's return type, or a variable's type.
    pub(crate) fn annotation(&self) -> Option<Annotation<'t>> {
        let text = self.text(self.definition.annotation.as_ref())?;
        Some(
            self.head()
                .and_then(Declaration::annotation)
                .map_or(text.into(), |tree| Annotation::of(tree, self.source())),
        )
    }

    /// Its initialiser as a type: what an alias stands for.
    pub(crate) fn aliased(&self) -> Option<Annotation<'t>> {
        let text = self.value()?;
        Some(self.initialiser().map_or(text.into(), |tree| Annotation::of(tree, self.source())))
    }

    /// Its initialiser, as it is written.
    pub(crate) fn value(&self) -> Option<&'t str> {
        self.text(self.definition.value.as_ref())
    }

    /// Whether its value is a plain number, text or truth value.
    pub(crate) fn holds_literal(&self) -> bool {
        match self.initialiser() {
            Some(tree) => {
                matches!(&tree.kind, ExprKind::Literal(Literal::Text(_) | Literal::Number(_) | Literal::Boolean(_)))
            }
            None => self
                .value()
                .is_some_and(|value| value.starts_with(|first: char| first == '"' || first.is_ascii_digit())),
        }
    }

    /// The trees of its decorators.
    pub(in crate::semantic) fn decorator_trees(&self) -> &'t [Expr] {
        if self.definition.decorators.is_empty() { &[] } else { self.head().map_or(&[], Declaration::decorators) }
    }

    pub(crate) fn decorators(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        let file = self.file;
        self.definition.decorators.iter().map(move |decorator| file.slice(decorator))
    }

    /// Its bases, as they are written.
    pub(crate) fn bases(&self) -> impl Iterator<Item = &'t str> + use<'t> {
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

    pub(crate) fn documentation(&self) -> Vec<&'t str> {
        documentation::documentation(self.language(), self.file.text(), self.definition)
    }

    /// The one name that its deprecation gives for its replacement, with what stands before that.
    pub(in crate::semantic) fn replacement(&self) -> Option<String> {
        documentation::replacement(self.language(), self.file.text(), self.definition)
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

    /// The definition whose name starts at `offset` of `file`.
    pub(in crate::semantic) fn at(file: &'t SourceFile, offset: usize) -> Option<Self> {
        let on_line = file.outline().ok()?.on_line(file.text().line_of(offset));
        let index = on_line.iter().position(|definition| definition.offset == offset)?;
        Some(Self { file, definition: &on_line[index] })
    }

    pub(crate) fn id(&self) -> SymbolId {
        SymbolId(address(self.file), address(self.definition))
    }
}

impl PartialEq for Symbol<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Symbol<'_> {}

impl Hash for Symbol<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id().hash(state);
    }
}
