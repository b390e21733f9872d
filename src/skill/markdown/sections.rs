//! Which headings are meant as headings, and how far their sections reach.
//!
//! To CommonMark, any text with `---` under it is a heading. Its author often means a rule under a sentence, and a
//! heading there would end the section around it and turn the calls in the sentence into signatures.

use std::ops::Range;

use super::blocks::Heading;
use super::inline::{code_spans, only_code};
use super::line::{Block, Line};
use crate::base::regex;
use crate::base::text::Text;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rank {
    Level(usize),
    /// It may be no heading, or head only its quote or list item. It ends no section but the last one of this rank.
    Doubtful,
}

struct OpenSection {
    index: usize,
    rank: Rank,
    /// A heading of this level or a higher one ends it.
    level: usize,
}

/// Marks the underlined headings, and gives the lines of each section.
pub(super) fn mark_headings(text: &Text, headings: &[Heading], blocks: &mut [Block]) -> Vec<Range<u32>> {
    let mut sections: Vec<Range<u32>> = Vec::new();
    let mut open: Vec<OpenSection> = Vec::new();
    for heading in headings {
        let Some((start, rank)) = mark(text, heading, blocks) else { continue };
        let first_ended = open.iter().position(|section| match rank {
            Rank::Level(level) => section.level >= level,
            Rank::Doubtful => section.rank == Rank::Doubtful,
        });
        for ended in open.drain(first_ended.unwrap_or(open.len())..) {
            sections[ended.index].end = start;
        }
        let level = match rank {
            Rank::Level(level) => level,
            Rank::Doubtful => open.last().map_or(2, |outer| outer.level.max(2)),
        };
        open.push(OpenSection { index: sections.len(), rank, level });
        sections.push(start..text.line_count() + 1);
    }
    sections
}

/// Gives the line of the title and its rank, if it is meant as one.
fn mark(text: &Text, heading: &Heading, blocks: &mut [Block]) -> Option<(u32, Rank)> {
    let line = |number: u32| Some(Line::new(text, number, *blocks.get(number as usize - 1)?));
    let last = line(heading.last)?;
    if last.block == Block::Heading {
        let is_nested = last.is_quoted() || last.starts_item();
        return Some((last.number, if is_nested { Rank::Doubtful } else { Rank::Level(heading.level) }));
    }
    // Under a table's row it is a rule.
    let title = line(last.number - 1).filter(|title| title.block == Block::Prose)?;
    blocks[last.number as usize - 1] = Block::Underline;
    let rank = underlined_rank(heading, &title, last.content)?;
    blocks[title.number as usize - 1] = Block::Heading;
    Some((title.number, rank))
}

/// `None` for a sentence with a rule under it.
fn underlined_rank(heading: &Heading, title: &Line<'_>, underline: &str) -> Option<Rank> {
    let words = title.content;
    let stands_alone = title.number == heading.first;
    let is_deliberate = underline.starts_with('=') && stands_alone || underline.len() >= words.chars().count();
    let is_sentence = regex!(r"[.,;][*_)]*$|\[(?:AST|SRC):").is_match(words) || title.starts_item();
    let mentions_a_call = only_code(words).is_none() && code_spans(words).any(|(code, _)| code.contains('('));
    if is_sentence {
        None
    } else if is_deliberate && !title.is_quoted() {
        Some(Rank::Level(heading.level))
    } else {
        (stands_alone && !mentions_a_call).then_some(Rank::Doubtful)
    }
}

/// For each section, the index of the one around it.
pub(super) fn nesting(sections: &[Range<u32>]) -> Vec<Option<usize>> {
    let (mut open, mut outer) = (Vec::<usize>::new(), Vec::new());
    for (index, lines) in sections.iter().enumerate() {
        open.retain(|&around| lines.start < sections[around].end);
        outer.push(open.last().copied());
        open.push(index);
    }
    outer
}
