//! What word processors, web pages and authors put into code, and no parser takes.

use crate::base::regex;
use crate::syntax::Language;
use crate::syntax::tokens::{Token, TokenKind, tokenize};

/// Code with stand-ins of the same length, so that every offset holds.
pub(super) struct Repaired {
    pub(super) code: String,
    /// One of them stands for code that is left out.
    pub(super) has_placeholder: bool,
}

/// `None` if there is nothing to repair outside the strings and comments of `code`.
pub(super) fn repair(language: Language, code: &str) -> Option<Repaired> {
    let stray = regex!(
        r"[“„][^“”\n]*[”“]|‘[^‘’\n]*’|[\u{a0}\u{2000}-\u{200d}\u{202f}\u{2060}\u{3000}\u{feff}…（），：]|\.\.\.|[(\[,=:]\s*(<[A-Za-z][A-Za-z0-9_ .-]*>)"
    );
    let tokens = tokenize(language, code);
    let (mut repaired, mut has_placeholder) = (code.to_owned(), false);
    for found in stray.captures_iter(code) {
        let whole = found.get(1).unwrap_or(found.get_match());
        let (text, after) = (whole.as_str(), code[whole.end()..].trim_start_matches(' '));
        let ends_item = after.starts_with([',', ')', ']', '}', ';', '\n', '/', '>']);
        let is_code = match text {
            "..." => !ends_item || !language.is_ecma(),
            _ => text.starts_with('<') && !ends_item,
        };
        let index = tokens.partition_point(|token| token.end() <= whole.start());
        if is_code || text != "\u{a0}" && is_text(tokens.get(index), whole.start()) {
            continue;
        }
        has_placeholder |= text.starts_with(['<', '…', '.']);
        let before = tokens.get(index.wrapping_sub(1)).map_or("", |token| token.text);
        let needs_value =
            matches!(before, "=" | ":" | "=>" | "(" | "[") || after.starts_with(',') || !language.is_ecma();
        let filler = if needs_value || text.starts_with('<') { "_" } else { " " };
        repaired.replace_range(whole.range(), &stand_in(text, filler));
    }
    (repaired != code).then_some(Repaired { code: repaired, has_placeholder })
}

/// Whether `offset` lies in a string or a comment. `next` is the first token that ends after it.
fn is_text(next: Option<&Token<'_>>, offset: usize) -> bool {
    next.is_none_or(|token| token.start > offset || token.kind == TokenKind::Literal && token.start < offset)
}

fn stand_in(text: &str, filler: &str) -> String {
    let padded = |mark: &str| format!("{mark:width$}", width = text.len());
    match text.chars().next() {
        // Each of these quotes takes three bytes, and what they hold stays in its place.
        Some('“' | '‘' | '„') => format!("  \"{}\"  ", text[3..text.len() - 3].replace(['"', '\\'], "x")),
        Some('<' | '…' | '.') => filler.repeat(text.len()),
        Some('（') => padded("("),
        // The stand-in goes in the last byte, so that a span which it ends covers the whole character.
        Some('）') => "  )".to_owned(),
        Some('，') => padded(","),
        Some('：') => padded(":"),
        _ => padded(""),
    }
}
