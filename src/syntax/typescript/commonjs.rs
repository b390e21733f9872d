//! CommonJS exports wherever they stand, also inside the wrapper functions that the skeleton drops.

use crate::base::text::Text;
use crate::syntax::outline::{Definition, Kind, Outline};
use crate::syntax::tokens::{Token, TokenKind, closing};

/// Adds the exports that the query did not reach, and notes any use of `exports` that could add unnamed ones.
pub(super) fn complete(outline: &mut Outline, text: &Text, tokens: &[Token<'_>]) {
    follow_alias(outline, text);
    let mut known: Vec<_> =
        outline.definitions.iter().map(|definition| (definition.line, definition.name.clone())).collect();
    known.sort_unstable();
    let word = |index: usize| tokens.get(index).map_or("", |token| token.text);
    outline.dynamic |= (0..tokens.len()).any(|index| word(index) == "module" && word(index + 1) == "[");
    for index in (0..tokens.len()).filter(|&index| word(index) == "exports") {
        let of_module = word(index.wrapping_sub(1)) == ".";
        if of_module && word(index.wrapping_sub(2)) != "module" {
            continue;
        }
        let keys = match (word(index + 1), word(index + 2)) {
            (".", _) if word(index + 3) == "=" => vec![index + 2],
            ("." | ":" | "?", _) | ("=", "module") => continue,
            ("=" | ",", "{") => keys(tokens, index + 2),
            ("[" | ",", key) if key.starts_with(['"', '\'']) => vec![index + 2],
            _ => {
                outline.dynamic = true;
                continue;
            }
        };
        for key in keys {
            let Some(token) =
                tokens.get(key).filter(|token| matches!(token.kind, TokenKind::Word | TokenKind::Literal))
            else {
                outline.dynamic = true;
                continue;
            };
            let (line, name) = (text.line_of(token.start), token.unquoted().unwrap_or(token.text).to_owned());
            if name != "__esModule" && known.binary_search(&(line, name.clone())).is_err() {
                let span = text.line_span(line);
                outline.definitions.push(Definition {
                    name,
                    kind: Kind::Variable,
                    line,
                    offset: token.start,
                    span,
                    exported: true,
                    ..Definition::default()
                });
            }
        }
    }
}

/// After `var kiln = exports`, the members of `kiln` are exports.
fn follow_alias(outline: &mut Outline, text: &Text) {
    let is_alias = |own: &&Definition| {
        own.owner.is_empty()
            && own.value.as_ref().is_some_and(|it| matches!(text.slice(it), "exports" | "module.exports"))
    };
    let Some(alias) = outline.definitions.iter().find(is_alias).map(|own| own.name.clone()) else { return };
    for definition in &mut outline.definitions {
        let (outermost, rest) = definition.owner.split_once('.').unwrap_or((&definition.owner, ""));
        if outermost == alias {
            definition.owner = rest.to_owned();
        }
    }
}

/// Whether one statement alone speaks of `exports`, so that the module is what that assigns.
pub(super) fn exports_nothing_else(text: &Text) -> bool {
    text.find_word("exports", 0..text.as_str().len()).nth(1).is_none()
}

/// The token that names each member of the object literal that opens at `open`; of a spread, its dots.
fn keys(tokens: &[Token<'_>], open: usize) -> Vec<usize> {
    let mut keys = Vec::new();
    let mut index = open + 1;
    while tokens.get(index).is_some_and(|token| token.kind != TokenKind::Close) {
        if matches!(tokens[index - 1].text, "{" | ",") {
            let is_modifier = |at: &usize| {
                let has_name = tokens.get(at + 1).is_some_and(|next| !matches!(next.text, "(" | ":" | "," | "}"));
                matches!(tokens[*at].text, "async" | "get" | "set" | "*") && has_name
            };
            keys.extend((index..tokens.len()).find(|at| !is_modifier(at)));
        }
        index = closing(tokens, index).unwrap_or(index) + 1;
    }
    keys
}
