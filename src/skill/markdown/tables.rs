//! Table rows and their cells.
//!
//! pulldown-cmark's tables are not used. They need a delimiter row as wide as the header, and outer pipes after a line
//! of text; they swallow the sentence below them, drop surplus cells, and split a code span at its pipes. Real skills
//! have all of these.

use super::inline::code_spans;
use super::line::{Block, split_margin};
use crate::base::regex;
use crate::base::text::Text;

/// Finds the rows among the lines of prose. A row starts with a pipe, or has one and stands in a table.
pub(super) fn mark_rows(text: &Text, blocks: &mut [Block]) {
    let content = |number: u32| split_margin(text.line(number)).1;
    let mut in_table = false;
    for (number, block) in (1..).zip(blocks) {
        let is_row = *block == Block::Prose && {
            let row = content(number);
            row.starts_with('|') || borders(row).next().is_some() && (in_table || is_delimiter(content(number + 1)))
        };
        if is_row {
            *block = if in_table { Block::Row } else { Block::HeaderRow };
        }
        in_table = is_row;
    }
}

/// `--- | :-:`, as under a header.
fn is_delimiter(row: &str) -> bool {
    row.contains('|') && regex!(r"^\|?[ \t]*:?-[-:| \t]*$").is_match(row)
}

fn unescaped_pipes(row: &str) -> impl Iterator<Item = usize> {
    row.match_indices('|').map(|(at, _)| at).filter(|&at| !row[..at].ends_with('\\'))
}

/// The pipes that end a cell: the unescaped ones outside code spans.
fn borders(row: &str) -> impl Iterator<Item = usize> {
    let mut code = code_spans(row).map(|(_, span)| span).peekable();
    unescaped_pipes(row).filter(move |&at| {
        while code.next_if(|span| span.end <= at).is_some() {}
        !code.peek().is_some_and(|span| span.contains(&at))
    })
}

/// A row's cells, trimmed, as its author meant them.
pub(crate) fn cells(row: &str) -> Vec<&str> {
    split_at(row, borders(row))
}

/// The number of a row's cells in a renderer, where a pipe splits a code span too.
pub(crate) fn rendered_columns(row: &str) -> usize {
    split_at(row, unescaped_pipes(row)).len()
}

fn split_at(row: &str, pipes: impl Iterator<Item = usize>) -> Vec<&str> {
    let (mut cells, mut start) = (Vec::new(), 0);
    for pipe in pipes {
        if pipe > 0 {
            cells.push(row[start..pipe].trim());
        }
        start = pipe + 1;
    }
    if start < row.len() {
        cells.push(row[start..].trim());
    }
    cells
}
