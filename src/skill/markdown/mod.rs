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
    /// For each of those, the one around it.
    outer_sections: Vec<Option<usize>>,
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
        let outer_sections = sections::nesting(&sections);
        Self { document, name, blocks: of_lines, fences, sections, outer_sections, manual }
    }

    /// A file of code, as a page that is one fence with this tag.
    pub(crate) fn of_code(document: Document, name: String, tag: &str) -> Self {
        let blocks = vec![Block::Code; document.text.line_count() as usize];
        let fences = vec![Fence::whole(&document.text, tag)];
        Self { document, name, blocks, fences, sections: Vec::new(), outer_sections: Vec::new(), manual: Vec::new() }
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
        (0..self.sections.len()).filter_map(|index| self.section(index))
    }

    fn section(&self, index: usize) -> Option<Section<'_>> {
        let lines = self.sections.get(index)?;
        let span = self.text().line_span(lines.start).start..self.text().line_span(lines.end).start;
        Some(Section { title: self.line(lines.start)?.content, lines: lines.clone(), text: self.text().slice(&span) })
    }

    /// The sections that a line is in, the innermost first.
    pub(crate) fn sections_around(&self, line: u32) -> impl Iterator<Item = Section<'_>> {
        let last_begun = self.sections.partition_point(|lines| lines.start <= line).checked_sub(1);
        std::iter::successors(last_begun, |&inner| self.outer_sections[inner]).filter_map(|index| self.section(index))
    }

    /// The first line behind the section of `line`. What the page's title heads ends at the next heading.
    pub(crate) fn section_end(&self, line: u32) -> u32 {
        let next = self.sections.get(self.sections.partition_point(|lines| lines.start <= line));
        let own = self.sections_around(line).next().filter(|section| !section.text.starts_with("# "));
        own.map(|section| section.lines.end).or(next.map(|lines| lines.start)).unwrap_or(u32::MAX)
    }

    /// The line of prose that leads into the fence or table on `line`; empty if there is none.
    pub(crate) fn introduction(&self, line: u32) -> &str {
        let mut above = (line.saturating_sub(3)..line).rev().filter_map(|number| self.line(number));
        let last = above.find(|line| !line.content.is_empty());
        last.filter(|line| line.block == Block::Prose).map_or("", |line| line.content)
    }

    /// The rows of the table under `header`.
    pub(crate) fn rows_under(&self, header: &Line<'_>) -> impl Iterator<Item = Line<'_>> {
        self.lines_from(header.number + 1).take_while(|line| line.block == Block::Row)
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
