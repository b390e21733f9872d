//! The names that head a table row, a heading or a sentence: what the citations there are about.

use super::markdown::{cells, code_spans};
use crate::base::text::{is_identifier, is_word_char};

/// The possibly dotted name that a piece of code starts with: `add` in `await add(data)`.
pub(crate) fn subject_name(code: &str) -> Option<&str> {
    let keywords =
        ["await ", "export ", "pub ", "async ", "new ", "def ", "function ", "fn ", "func ", "class ", "@", "<", "."];
    let code = keywords.iter().fold(code.trim(), |code, keyword| code.strip_prefix(keyword).unwrap_or(code));
    let end = code.find(|c: char| !is_word_char(c) && c != '.' && c != ':').unwrap_or(code.len());
    let (name, rest) = (code[..end].trim_end_matches(['.', ':']), &code[end..]);
    // `npx add` and `src/a.ts` name no export.
    let ends_well = rest.is_empty()
        || rest.starts_with(['(', '<', '[', '*', '>', '!'])
        || rest.trim_start().starts_with(['=', '(', '/']) && rest.starts_with(' ')
        || code[..end].ends_with(':');
    (ends_well && name.split("::").flat_map(|part| part.split('.')).all(is_identifier)).then_some(name)
}

/// The names in a cell or title: its code spans, or all of it if it is one bare name.
pub(crate) fn of_title(text: &str) -> Vec<&str> {
    let named: Vec<_> = code_spans(text).filter_map(|(code, _)| subject_name(code)).collect();
    let bare = || text.split(['`', '[']).next().and_then(|head| subject_name(head.trim_matches(['*', ' '])));
    if named.is_empty() { Vec::from_iter(bare()) } else { named }
}

pub(crate) fn of_row(row: &str) -> Vec<&str> {
    cells(row).first().map(|cell| of_title(cell)).unwrap_or_default()
}

/// The name that heads each sentence that starts with one, by its offset in `body`, the content of a line.
pub(super) fn of_sentences(body: &str) -> Vec<(usize, &str)> {
    let bold = body.strip_prefix("**").and_then(|rest| rest.split_once("**")).map(|(bold, _)| bold);
    let bold =
        bold.filter(|text| is_identifier(text.trim_end_matches("()"))).and_then(subject_name).map(|name| (0, name));
    let coded = code_spans(body).filter_map(|(code, span)| {
        let before = body[..span.start].trim_end_matches('*');
        Some((span.start, subject_name(code)?)).filter(|_| before.is_empty() || before.ends_with(". "))
    });
    bold.into_iter().chain(coded).collect()
}

/// Whether `before`, the text ahead of a line's first citation, is at most a label such as `Provenance:`.
pub(super) fn is_label(before: &str) -> bool {
    let label = before.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    matches!(label.as_str(), "" | "source" | "provenance" | "signature" | "definition")
}
