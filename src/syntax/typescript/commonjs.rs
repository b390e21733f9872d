//! CommonJS exports wherever they stand, also inside the wrapper functions that the skeleton drops.

use crate::base::text::Text;
use crate::syntax::outline::{Definition, Kind, Outline};
use crate::syntax::tokens::{Token, TokenKind, closing};

/// Adds the exports that the query did not reach, and notes any use of `exports` that could add unnamed ones.
pub(super) fn complete(outline: &mut Outline, text: &Text, tokens: &[Token<'_>]) {
    let mut known: Vec<_> = outline.definitions.iter().map(|it| (it.line, it.name.clone())).collect();
    known.sort_unstable();
    let word = |index: usize| tokens.get(index).map_or("", |token| token.text);
    for index in (0..tokens.len()).filter(|&index| word(index) == "exports") {
        let of_module = word(index.wrapping_sub(1)) == ".";
        if of_module && word(index.wrapping_sub(2)) != "module" {
            continue;
        }
        let name = match (word(index + 1), tokens.get(index + 2)) {
            (".", Some(name)) if word(index + 3) == "=" => Some((name.text, name)),
            (".", _) | (":" | "?", _) => continue,
            ("[" | ",", Some(name)) => name.unquoted().map(|unquoted| (unquoted, name)),
            ("=", Some(open)) if open.text == "{" && !is_computed(tokens, index + 2) => continue,
            _ => None,
        };
        let Some((name, token)) = name else {
            outline.dynamic = true;
            continue;
        };
        let (line, name) = (text.line_of(token.start), name.to_owned());
        if name != "__esModule" && known.binary_search(&(line, name.clone())).is_err() {
            let span = text.line_span(line);
            outline.definitions.push(Definition {
                name,
                kind: Kind::Variable,
                line,
                span,
                exported: true,
                ..Definition::default()
            });
        }
    }
}

/// Whether the object literal that opens at `open` has a spread or a computed key.
fn is_computed(tokens: &[Token<'_>], open: usize) -> bool {
    let mut index = open + 1;
    while let Some(token) = tokens.get(index).filter(|token| token.kind != TokenKind::Close) {
        if matches!(token.text, "..." | "[") && matches!(tokens[index - 1].text, "{" | ",") {
            return true;
        }
        index = closing(tokens, index).unwrap_or(index) + 1;
    }
    false
}
