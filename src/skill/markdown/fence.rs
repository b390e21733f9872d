//! A code fence, freed from the lists and quotes around it.

use std::ops::Range;

use super::line::split_margin;
use crate::base::regex;
use crate::base::text::{Span, Text};

const TAB_WIDTH: usize = 4;

/// What ends a fence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Marker,
    /// The end of its list item or quote.
    Container,
    /// Nothing but the end of the page.
    Page,
}

#[derive(Debug)]
pub(crate) struct Fence {
    /// The line of its opening marker.
    pub(crate) opening: u32,
    /// What follows that marker.
    pub(crate) info: String,
    pub(crate) ending: Ending,
    /// Its lines without the margin of its opening marker, each ended by `\n`.
    code: String,
    /// Where each of those lines starts.
    starts: Vec<LineStart>,
    /// One of those lines starts with the fence's own marker, as if another fence opened there.
    holds_own_marker: bool,
}

#[derive(Debug)]
struct LineStart {
    in_code: usize,
    in_page: usize,
}

impl Fence {
    /// `lines` are those of its code.
    pub(super) fn new(page: &Text, opening: u32, lines: Range<u32>, ending: Ending) -> Self {
        let (margin, content) = split_margin(page.line(opening));
        let info = content.trim_start_matches(if content.starts_with('~') { '~' } else { '`' });
        let marker = &content[..content.len() - info.len()];
        let margin = Margin::of(margin);
        let (mut code, mut starts) = (String::new(), Vec::new());
        for line in lines.map(|number| margin.strip_from(page.line(number))) {
            starts.push(LineStart { in_code: code.len(), in_page: page.span_of(line).start });
            code.push_str(line);
            code.push('\n');
        }
        let holds_own_marker = code.lines().any(|line| line.starts_with(marker));
        Self { opening, info: info.trim().to_owned(), ending, code, starts, holds_own_marker }
    }

    /// All of a file of code.
    pub(super) fn whole(file: &Text, tag: &str) -> Self {
        let (mut code, mut starts) = (String::new(), Vec::new());
        for (_, line) in file.lines() {
            starts.push(LineStart { in_code: code.len(), in_page: file.span_of(line).start });
            code.extend([line, "\n"]);
        }
        Self { opening: 0, info: tag.to_owned(), ending: Ending::Page, code, starts, holds_own_marker: false }
    }

    /// The language that it names: `ts` in `ts title="a.ts"`, Quarto's `{ts}`, Pandoc's `{#id .ts}` and MyST's
    /// `{code-block} ts`. Empty if it names none.
    pub(crate) fn tag(&self) -> &str {
        let lead =
            regex!(r"^(?:\{(?:code|code-block|code-cell|sourcecode)\}\s+|\{+ *(?:#\S+ +)?)?\.?(?:lang(?:uage)?-)?");
        let named = &self.info[lead.find(&self.info).map_or(0, |lead| lead.end())..];
        named.split(|c: char| c.is_whitespace() || ",{}:=[(".contains(c)).next().unwrap_or_default()
    }

    pub(crate) fn code(&self) -> &str {
        &self.code
    }

    /// The place in the page of `part`, which must be borrowed from [`Self::code`].
    pub(crate) fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.code.as_ptr().addr();
        self.offset_in_page(start)..self.offset_in_page(start + part.trim_end_matches('\n').len())
    }

    fn offset_in_page(&self, offset: usize) -> usize {
        let begun = &self.starts[..self.starts.partition_point(|start| start.in_code <= offset)];
        begun.last().map_or(0, |start| start.in_page + offset - start.in_code)
    }

    pub(super) fn code_lines(&self) -> Range<u32> {
        self.opening + 1..self.opening + 1 + self.starts.len() as u32
    }

    /// Whether it plainly ends where its author meant it to.
    pub(super) fn is_sound(&self) -> bool {
        self.ending == Ending::Marker && !self.holds_own_marker
    }
}

/// What stands before an opening marker, and so before each line of the code.
struct Margin {
    quotes: usize,
    /// The columns after the last quote mark.
    indent: usize,
}

impl Margin {
    fn of(margin: &str) -> Self {
        let quotes = margin.matches('>').count();
        let indent = margin.rsplit('>').next().unwrap_or_default().chars().fold(0, column_after);
        // A quote mark owns one space, even if the marker's line leaves it out.
        Self { quotes, indent: indent.max(usize::from(quotes > 0)) }
    }

    /// Takes off as much of this margin as the line has.
    fn strip_from<'a>(&self, mut line: &'a str) -> &'a str {
        for _ in 0..self.quotes {
            let Some(quoted) = line.trim_start_matches([' ', '\t']).strip_prefix('>') else { break };
            line = quoted;
        }
        let mut column = 0;
        line.trim_start_matches(|c| {
            column = column_after(column, c);
            matches!(c, ' ' | '\t') && column <= self.indent
        })
    }
}

fn column_after(column: usize, character: char) -> usize {
    if character == '\t' { (column + 1).next_multiple_of(TAB_WIDTH) } else { column + 1 }
}
