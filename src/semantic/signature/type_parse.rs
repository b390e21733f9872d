//! Type expressions of every language, as one small tree.

use crate::semantic::languages::semantics;
use crate::syntax::{Code, Language};

/// Deeper types are compared by their spelling alone.
const DEPTH: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Type<'a> {
    /// A name with its arguments. Built-in forms have names too: `Array`, `tuple`, `&`, `*`, `[]`, `map`.
    Named(&'a str, Vec<Type<'a>>),
    Union(Vec<Type<'a>>),
    Literal(&'a str),
    /// A function or object type, with its spelling.
    Shape(String),
    /// Anything else, prose too, with its spelling.
    Opaque(String),
}

impl<'a> Type<'a> {
    pub(crate) fn parse(language: Language, text: &'a str) -> Self {
        Code::read(language, text, |code| expression(code, 0))
    }
}

/// The tokens without layout, trailing separators or the choice of quotes.
pub(crate) fn spelling(language: Language, text: &str) -> String {
    Code::read(language, text, spelled)
}

pub(crate) fn spelled(code: Code<'_, '_>) -> String {
    let counts = |index: &usize| match code.word(*index) {
        ";" | "," => false,
        "|" => !matches!(code.word(index.wrapping_sub(1)), "" | ":" | "(" | "<" | "=>" | "," | "?"),
        _ => true,
    };
    (0..code.len()).filter(counts).map(|index| code.word(index).replace('\'', "\"")).collect::<Vec<_>>().join(" ")
}

pub(crate) fn expression<'a>(code: Code<'a, '_>, depth: usize) -> Type<'a> {
    let semantics = semantics(code.language);
    let says_nothing = matches!(code.text(), Some("void" | "()" | "None" | "none" | "nothing" | "unit"));
    let parsed = match depth {
        DEPTH.. => None,
        _ if says_nothing && semantics.dialect().is_fully_typed() => Some(Type::Named("()", Vec::new())),
        _ => semantics.parse_type(code, depth + 1),
    };
    parsed.unwrap_or_else(|| Type::Opaque(spelled(code)))
}

pub(crate) fn list<'a>(code: Code<'a, '_>, separator: &str, depth: usize) -> Vec<Type<'a>> {
    code.split(separator).into_iter().map(|item| expression(item, depth)).collect()
}

pub(crate) fn wrapped<'a>(name: &'a str, inner: Code<'a, '_>, depth: usize) -> Option<Type<'a>> {
    Some(Type::Named(name, vec![expression(inner, depth)]))
}
