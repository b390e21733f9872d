//! Bytes to an outline, which says where a file defines what, and to the trees that say what each definition is.
//!
//! A language first cuts its file down to a [`skeleton`]: bodies and other detail go, and constructs that the
//! grammar cannot read are respelled. tree-sitter parses that, and the patterns in `queries/` find the definitions.
//! Every span points into the original text.

pub(crate) mod ast;
mod chunks;
mod code;
mod comments;
mod concrete;
mod cutter;
pub(crate) mod documentation;
pub(crate) mod example;
pub(crate) mod fingerprint;
pub(crate) mod go;
mod index;
mod language;
mod lowering;
mod outline;
mod python;
mod reader;
pub(crate) mod rust;
pub(crate) mod shell;
pub(crate) mod signature;
mod skeleton;
#[cfg(test)]
mod tests;
pub(crate) mod tokens;
mod typescript;

pub(crate) use chunks::{Chunks, Trees};
pub(crate) use code::Code;
pub(crate) use language::Language;
pub(crate) use outline::{Definition, Implementation, Kind, Outline, Star, Target};

use self::ast::Expr;
use crate::base::text::Text;

/// The outline of `text`, or `None` if parsing it takes longer than the limit.
pub(crate) fn outline(language: Language, text: &Text) -> Option<Outline> {
    match language {
        Language::Python => python::outline(text),
        Language::TypeScript | Language::Tsx | Language::JavaScript => typescript::outline(language, text),
        Language::Rust => rust::outline(text),
        Language::Go => go::outline(text),
    }
}

/// The type that a skill writes, with the source that its spans are for; `None` if `text` is no type.
pub(crate) fn parse_type(language: Language, text: &str) -> Option<(String, Expr)> {
    match language {
        Language::Python => python::lower::parse_type(text),
        Language::TypeScript | Language::Tsx | Language::JavaScript => typescript::lower::parse_type(text),
        Language::Rust => rust::lower::parse_type(text),
        Language::Go => go::lower::parse_type(text),
    }
}

/// Has a free thread compile the query of `language`, for which every thread would wait at its first outline.
pub(crate) fn prepare(language: Language) {
    rayon::spawn(move || drop(outline(language, &Text::new(String::new()))));
}
