//! The real parse of a library's file, of which only the pieces that a lookup reaches are made.

use std::sync::OnceLock;

use super::ast::{Ast, Declaration};
use super::outline::{Definition, Kind};
use super::{Language, python, typescript};
use crate::base::text::Text;

/// A piece of a file that parses on its own: in Python a top-level statement, and in TypeScript all of the file.
struct Chunk {
    start: usize,
    ast: OnceLock<Box<Ast>>,
}

/// The chunks of one file, which are found when a tree is first asked for.
#[derive(Default)]
pub(crate) struct Chunks(OnceLock<Vec<Chunk>>);

/// The trees of one file.
#[derive(Clone, Copy)]
pub(crate) struct Trees<'t> {
    pub(crate) language: Language,
    pub(crate) text: &'t Text,
    pub(crate) chunks: &'t Chunks,
}

impl<'t> Trees<'t> {
    fn all_chunks(self) -> &'t [Chunk] {
        self.chunks.0.get_or_init(|| {
            let starts = match self.language {
                Language::Python => python::statement_starts(self.text.as_str()),
                Language::TypeScript | Language::Tsx | Language::JavaScript => vec![0],
                Language::Rust | Language::Go => Vec::new(),
            };
            starts.into_iter().map(|start| Chunk { start, ast: OnceLock::new() }).collect()
        })
    }

    fn chunk(self, index: usize) -> &'t Ast {
        let (chunks, source) = (self.all_chunks(), self.text.as_str());
        let end = chunks.get(index + 1).map_or(source.len(), |next| next.start);
        chunks[index].ast.get_or_init(|| {
            Box::new(match self.language {
                Language::Python => python::lower::parse(source, chunks[index].start..end).0,
                _ => typescript::lower::parse_file(self.language, source),
            })
        })
    }

    fn index_at(self, offset: usize) -> Option<usize> {
        self.all_chunks().partition_point(|chunk| chunk.start <= offset).checked_sub(1)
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
        // Only in Python can a parse error move code to another owner, since its blocks go by indent.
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
