//! Whether a sentence or a row leaves open that its code is meant to work.

use super::Inline;
use super::mark::{Kind, Mark};
use super::phrases::{HEDGE_AFTER, HEDGE_BEFORE, INSTRUCTION, OF_THE_PAST};
use super::tokens::Sentence;
use crate::base::text::collapse;
use crate::skill::markdown::{Block, Line, Page, cells};

/// The bytes on either side of the code in which its sentence is looked for.
const REACH: usize = 400;

/// A fence is written to be copied. A sentence may name code for any reason, so less than a mark excuses that.
pub(crate) fn hedge(page: &Page, inline: &Inline<'_>) -> Option<Mark> {
    let is_hedged = if inline.line.block == Block::Row {
        let row = cells(inline.line.content);
        let column = row.iter().position(|cell| holds(cell, inline.code))?;
        let header = cells(inline.header_row).get(column).copied().unwrap_or_default();
        let has_in =
            |text: &str| Sentence::all_in(text).iter().any(|sentence| OF_THE_PAST.occur_in(&sentence.spelling));
        let names_a_fault =
            |header: &str| Sentence::all_in(header).iter().any(|it| HEDGE_BEFORE.occur_in(&it.spelling));
        is_hedged_in(row[column], inline.code) || names_a_fault(header) || row.iter().any(|cell| has_in(cell))
    } else {
        is_hedged_in(paragraph_around(page, inline), inline.code)
    };
    is_hedged.then(|| Mark::new(Kind::Hedged, inline.line.content))
}

fn holds(text: &str, code: &str) -> bool {
    text.as_bytes().as_ptr_range().contains(&code.as_ptr())
}

/// Its line, with the two beside it if a sentence may run on from them or into them.
fn paragraph_around<'p>(page: &'p Page, Inline { line, .. }: &Inline<'p>) -> &'p str {
    let is_prose = |line: &Line<'_>| line.block == Block::Prose && !line.content.is_empty();
    let beside = |number: u32| page.line(number).filter(|other| is_prose(other) && is_prose(line));
    let first = beside(line.number - 1).filter(|_| !line.starts_item()).unwrap_or(*line);
    let last = beside(line.number + 1).filter(|next| !next.starts_item()).unwrap_or(*line);
    page.text().slice(&(page.text().span_of(first.content).start..page.text().span_of(last.content).end))
}

/// `code` is borrowed from `text`. Only its own clause counts.
fn is_hedged_in(text: &str, code: &str) -> bool {
    let start = code.as_ptr().addr().saturating_sub(text.as_ptr().addr()).min(text.len());
    let end = text.floor_char_boundary(start + code.len());
    let before = text[text.ceil_char_boundary(start.saturating_sub(REACH))..start].trim_end_matches([' ', '`']);
    let after = text[end..text.floor_char_boundary(end + REACH)].trim_start_matches([' ', '`']);
    // A word in the place of the code keeps a full stop beside it, and a sign at the start of a text.
    if before.ends_with("~~") {
        return true;
    }
    let (before, after) = (format!("{} it", collapse(before)), format!("`it` {}", collapse(after)));
    let (before, after) = (Sentence::all_in(&before), Sentence::all_in(&after));
    let lead = before.last().and_then(|sentence| sentence.spelling.rsplit(" ; ").next());
    let hedges = |lead| if INSTRUCTION.occur_in(lead) { &OF_THE_PAST } else { &HEDGE_BEFORE }.occur_in(lead);
    let rest = after.first().and_then(|sentence| sentence.spelling.split(" ; ").next());
    lead.is_some_and(hedges) || rest.is_some_and(|rest| HEDGE_AFTER.occur_in(rest))
}
