//! The real parse of a library's file, of which only the pieces that a lookup reaches are made.

use super::ast::{Ast, Declaration};
use super::outline::{Definition, Kind, Outline};
use super::{Language, python, typescript};
use crate::base::text::Text;

/// The trees of one file.
#[derive(Clone, Copy)]
pub(crate) struct Trees<'t> {
    pub(crate) language: Language,
    pub(crate) text: &'t Text,
    pub(crate) outline: &'t Outline,
}

impl<'t> Trees<'t> {
    fn chunk(self, index: usize) -> &'t Ast {
        let (chunks, source) = (&self.outline.chunks, self.text.as_str());
        let end = chunks.get(index + 1).map_or(source.len(), |next| next.start);
        chunks[index].ast.get_or_init(|| {
            Box::new(match self.language {
                Language::Python => python::lower::parse(source, chunks[index].start..end).0,
                _ => typescript::lower::parse_file(self.language, source),
            })
        })
    }

    fn index_at(self, offset: usize) -> Option<usize> {
        self.outline.chunks.partition_point(|chunk| chunk.start <= offset).checked_sub(1)
    }

    /// The trees that hold these places, in source order. A language without a real parser has none.
    pub(crate) fn at(self, offsets: impl IntoIterator<Item = usize>) -> Vec<&'t Ast> {
        let mut indexes: Vec<_> = offsets.into_iter().filter_map(|offset| self.index_at(offset)).collect();
        indexes.sort_unstable();
        indexes.dedup();
        indexes.into_iter().map(|index| self.chunk(index)).collect()
    }

    /// All of a declaration; `None` if any code around it does not parse.
    pub(crate) fn whole(self, definition: &'t Definition) -> Option<&'t Declaration> {
        // A class may have ten thousand lines, of which one method is asked for.
        if self.language == Language::Python && definition.kind == Kind::Function && !definition.owner.is_empty() {
            return definition.whole.get_or_init(|| self.python_part(definition, definition.span.end)).as_ref();
        }
        let ast = self.chunk(self.index_at(definition.offset)?);
        // Without blocks by indent, an error cannot move code to another owner, and a cut is only in one expression.
        ast.declaration_at(definition.offset).filter(|_| ast.is_whole() || self.language != Language::Python)
    }

    /// A declaration, which may lack its body. A map asks this of every function, and heads are a small part of Python.
    pub(crate) fn head(self, definition: &'t Definition) -> Option<&'t Declaration> {
        if self.language != Language::Python {
            return self.whole(definition);
        }
        let end = definition.body.as_ref().map_or(definition.span.end, |body| body.start);
        definition.head.get_or_init(|| self.python_part(definition, end)).as_ref()
    }

    fn python_part(self, definition: &Definition, end: usize) -> Option<Declaration> {
        let (start, text) = (definition.span.start, self.text);
        // Decorators stand on lines of their own, so the first needs its indent too.
        let start = if definition.decorators.is_empty() { start } else { text.line_span(text.line_of(start)).start };
        let (ast, _) = python::lower::parse(text.as_str(), start..end);
        ast.declaration_at(definition.offset).filter(|_| ast.is_whole()).cloned()
    }
}
