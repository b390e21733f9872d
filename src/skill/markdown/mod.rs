//! A skill's Markdown as blocks. Nothing outside this folder decides what is a heading, a fence, a row or a list item.
//!
//! The rules are CommonMark's. They bend where an agent, which reads the text and not its rendering, sees more.

mod blocks;
mod fence;
mod frontmatter;
mod inline;
mod line;
mod manual;
mod sections;
mod tables;

use std::ops::Range;

use serde_json::{Map, Value};

use self::blocks::Blocks;
pub(crate) use self::fence::{Ending, Fence};
pub(crate) use self::inline::{code_spans, only_code};
pub(crate) use self::line::{Block, Line};
pub(crate) use self::tables::{cells, rendered_columns};
use crate::base::error::Result;
use crate::base::text::{Document, Span, Text};

#[derive(Debug)]
pub(crate) struct Page {
    pub(crate) document: Document,
    /// The path in the package.
    pub(crate) name: String,
    /// One for each line.
    blocks: Vec<Block>,
    fences: Vec<Fence>,
    /// The lines of each section, in the order of their headings.
    sections: Vec<Range<u32>>,
    /// The `[MANUAL:]` blocks, in order and apart.
    manual: Vec<Span>,
}

/// A heading and all that is under it, with its subsections.
pub(crate) struct Section<'a> {
    pub(crate) title: &'a str,
    pub(crate) lines: Range<u32>,
    pub(crate) text: &'a str,
}

impl Page {
    pub(crate) fn new(document: Document, name: String) -> Self {
        let text = &document.text;
        // A skill's own page must have front matter. On any other, what holds no keys stands between two rules.
        let is_frontmatter = |closing: &u32| {
            name.eq_ignore_ascii_case("SKILL.md")
                || frontmatter::fields(&document, *closing).is_ok_and(|keys| !keys.is_empty())
        };
        let body = frontmatter::closing_line(text).filter(is_frontmatter).map_or(1, |closing| closing + 1);
        let Blocks { mut of_lines, fences, headings, .. } = Blocks::read(text, body);
        tables::mark_rows(text, &mut of_lines);
        let sections = sections::mark_headings(text, &headings, &mut of_lines);
        let manual = manual::blocks(text.as_str());
        Self { document, name, blocks: of_lines, fences, sections, manual }
    }

    pub(crate) fn text(&self) -> &Text {
        &self.document.text
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.lines_from(1)
    }

    pub(crate) fn lines_from(&self, first: u32) -> impl Iterator<Item = Line<'_>> {
        (first..).map_while(|number| self.line(number))
    }

    pub(crate) fn line(&self, number: u32) -> Option<Line<'_>> {
        let block = self.blocks.get((number as usize).checked_sub(1)?)?;
        Some(Line::new(self.text(), number, *block))
    }

    /// The keys between the `---` lines that open the page; `None` if it has none.
    pub(crate) fn frontmatter(&self) -> Option<Result<Map<String, Value>>> {
        let closing = self.lines().take_while(|line| line.block == Block::Frontmatter).last()?;
        Some(frontmatter::fields(&self.document, closing.number))
    }

    pub(crate) fn fences(&self) -> &[Fence] {
        &self.fences
    }

    pub(crate) fn sections(&self) -> impl Iterator<Item = Section<'_>> {
        self.sections.iter().filter_map(|lines| {
            let span = self.text().line_span(lines.start).start..self.text().line_span(lines.end).start;
            let title = self.line(lines.start)?.content;
            Some(Section { title, lines: lines.clone(), text: self.text().slice(&span) })
        })
    }

    /// All that a renderer shows as a heading: the sections' titles, and the sentences that have `---` under them.
    pub(crate) fn titles(&self) -> impl Iterator<Item = &str> {
        let is_underlined = |line: &Line<'_>| self.blocks.get(line.number as usize) == Some(&Block::Underline);
        self.lines().filter(move |line| line.block == Block::Heading || is_underlined(line)).map(|line| line.content)
    }

    /// Whether `offset` is in text that only its author may change.
    pub(crate) fn is_manual(&self, offset: usize) -> bool {
        let next = self.manual.partition_point(|block| block.end <= offset);
        self.manual.get(next).is_some_and(|block| block.contains(&offset))
    }
}
