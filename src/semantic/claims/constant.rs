//! Default values that are plain enough to compare.

use crate::syntax::{Code, Language};

#[derive(Debug, PartialEq)]
pub(in crate::semantic) enum Constant<'a> {
    Number(f64),
    Text(&'a str),
    Boolean(bool),
    Nothing,
    /// `[]`, `{}` or `()`.
    Empty(&'a str),
}

impl<'a> Constant<'a> {
    /// `None` for any other expression, and for a string whose escapes could be spelled another way.
    pub(in crate::semantic) fn parse(language: Language, text: &'a str) -> Option<Self> {
        match text {
            "True" | "true" => return Some(Self::Boolean(true)),
            "False" | "false" => return Some(Self::Boolean(false)),
            "None" | "null" | "undefined" | "nil" => return Some(Self::Nothing),
            "[]" | "{}" | "()" => return Some(Self::Empty(text)),
            _ => {}
        }
        if text.trim_start_matches(['-', '.']).starts_with(|c: char| c.is_ascii_digit()) {
            return text.replace('_', "").parse().ok().map(Self::Number);
        }
        let is_string = Code::read(language, text, |code| code.len() == 1 && code.tokens[0].unquoted().is_some());
        let inner = is_string.then(|| &text[1..text.len() - 1])?;
        let is_exact = !inner.contains(['\\', '…'])
            && !inner.contains("${")
            && !inner.contains("...")
            && !inner.starts_with(['"', '\'']);
        is_exact.then_some(Self::Text(inner))
    }
}
