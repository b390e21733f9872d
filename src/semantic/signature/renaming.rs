//! The names in a type that mean nothing to its users: type variables, and the parameters of a callback.

use super::site::Site;
use crate::base::regex;
use crate::base::text::mentions;
use crate::syntax::tokens::{TokenKind, tokenize};

/// Two spellings of a type, with one placeholder for each name that may have been freely changed.
pub(super) fn without_free_names([old, new]: [&str; 2], [old_site, new_site]: [Site<'_>; 2]) -> [String; 2] {
    [(old, old_site, new, new_site), (new, new_site, old, old_site)].map(|(text, site, other, other_site)| {
        // A variable that both sides have was not renamed, so it must stand in the same places.
        let is_renamed =
            |name: &str| !mentions(other, name) && !other_site.has_type_parameter(name) && is_variable(site, name);
        let text = without_labels(site, text);
        let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
        let neutral = |piece: &str| match regex!(r"^[A-Za-z_][A-Za-z0-9_]*").find(piece) {
            Some(name) if is_renamed(name.as_str()) => format!("__Variable{}", &piece[name.end()..]),
            _ => piece.to_owned(),
        };
        words.map(neutral).collect()
    })
}

fn is_variable(site: Site<'_>, name: &str) -> bool {
    site.has_type_parameter(name)
        || site.name(name).declarations().any(|symbol| site.semantics().is_type_variable(symbol))
}

/// `(_: A) => B` for `(value: A) => B`, and `func( A)` for `func(value A)`.
fn without_labels(site: Site<'_>, text: &str) -> String {
    let (tokens, mut brackets, mut plain, mut copied) = (tokenize(site.language, text), Vec::new(), String::new(), 0);
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Open => brackets.push(token.text),
            TokenKind::Close => brackets.truncate(brackets.len().saturating_sub(1)),
            _ => {}
        }
        let before = tokens.get(index.wrapping_sub(1)).map_or("", |before| before.text);
        let starts_item = matches!(brackets.last(), Some(&("(" | "["))) && matches!(before, "(" | "[" | "," | "...");
        let placeholder = (token.kind == TokenKind::Word)
            .then(|| site.semantics().unlabelled(starts_item, token.text, &text[token.end()..]));
        let Some(placeholder) = placeholder.flatten() else { continue };
        plain.extend([&text[copied..token.start], placeholder]);
        copied = token.end();
    }
    plain + &text[copied..]
}
