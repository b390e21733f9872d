//! Bytes to an outline: what a source file defines, imports and exports.
//!
//! A language first cuts its file down to a [`skeleton`]: bodies and other detail go, and constructs that the
//! grammar cannot read are respelled. tree-sitter parses that, and the patterns in `queries/` find the definitions.
//! Every span in the outline points into the original text, where [`tokens`] reads detail on demand.

mod code;
mod comments;
mod cutter;
pub(crate) mod example;
pub(crate) mod fingerprint;
pub(crate) mod go;
mod index;
mod language;
mod outline;
mod python;
mod reader;
pub(crate) mod rust;
mod skeleton;
#[cfg(test)]
mod tests;
pub(crate) mod tokens;
mod typescript;

pub(crate) use code::Code;
pub(crate) use language::Language;
pub(crate) use outline::{Definition, Implementation, Kind, ListEdit, Outline, Star, Target};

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

/// Has a free thread compile the query of `language`, for which every thread would wait at its first outline.
pub(crate) fn prepare(language: Language) {
    rayon::spawn(move || drop(outline(language, &Text::new(String::new()))));
}
