//! A declaration's code, for telling whether it is the same and for showing it.

use crate::semantic::Symbol;
use crate::syntax::Kind;
use crate::syntax::fingerprint::{Mark, fingerprint};
use crate::syntax::tokens::one_line;

/// The bytes of a declaration that are shown.
const HEADLINE: usize = 200;

/// The code of a declaration without its name and `export`, so that it can be recognised under another name.
pub(super) fn code<'t>(symbol: &Symbol<'t>) -> Vec<Mark<'t>> {
    let mut marks = fingerprint(symbol.language(), symbol.file.text().as_str(), &symbol.definition.span);
    marks.retain(|mark| mark.text != "export");
    // A function or a type may name itself. In `Pot(Pot)` or `pot: pot`, the second is another thing.
    let count = if symbol.definition.kind == Kind::Variable { 1 } else { usize::MAX };
    let names = marks.iter_mut().filter(|mark| mark.text == symbol.definition.name);
    names.take(count).for_each(|mark| mark.text = "".into());
    marks
}

pub(super) fn has_same_code(a: &Symbol<'_>, b: &Symbol<'_>) -> bool {
    a.code() == b.code() || code(a) == code(b)
}

/// A declaration up to its body, on one line.
pub(super) fn headline(symbol: &Symbol<'_>) -> String {
    let (definition, text) = (symbol.definition, symbol.file.text());
    let start = text.line_span(definition.line).start.max(definition.span.start);
    let head = text.slice(&(start..definition.body.as_ref().map_or(definition.span.end, |body| body.start)));
    let head = one_line(symbol.language(), head);
    let head = head.trim_end_matches([':', ';', ' ']);
    let shown = &head[..head.floor_char_boundary(HEADLINE)];
    format!("{shown}{}", if shown.len() < head.len() { "..." } else { "" })
}
