//! The attributes and keywords before the name of an item.

use crate::base::text::mentions;
use crate::semantic::symbol::Symbol;
use crate::syntax::tokens::Lexer;

pub(super) fn without_attributes(symbol: Symbol<'_>) -> &str {
    let span = &symbol.definition.span;
    let start = symbol.definition.decorators.iter().map(|attribute| attribute.end).fold(span.start, usize::max);
    symbol.file.slice(&(start..span.end.max(start)))
}

/// Whether `word` stands between the attributes and the name of an item.
pub(super) fn has_modifier(symbol: Symbol<'_>, word: &str) -> bool {
    let head = Lexer::new(symbol.language(), without_attributes(symbol)).map(|token| token.text);
    head.take_while(|&before| before != symbol.name() && before != "{").any(|own| own == word)
}

pub(super) fn is_exhaustive(symbol: Symbol<'_>) -> bool {
    !symbol.decorators().any(|attribute| mentions(attribute, "non_exhaustive"))
}
