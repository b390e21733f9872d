//! One line of a page, and the block that it is in.

use crate::base::regex;
use crate::base::text::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Block {
    Frontmatter,
    /// It opens or closes a fence.
    FenceMarker,
    /// Inside a fence.
    Code,
    Heading,
    /// The `===` or `---` directly under a line of text.
    Underline,
    /// The first row of a table.
    HeaderRow,
    Row,
    /// Inside an HTML comment.
    Comment,
    /// All else, with HTML and indented code.
    Prose,
}

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub(crate) number: u32,
    pub(crate) block: Block,
    /// All of it.
    pub(crate) text: &'a str,
    /// What follows its margin. Of a heading, the title. A fence's code is in [`super::Fence`].
    pub(crate) content: &'a str,
    margin: &'a str,
}

impl<'a> Line<'a> {
    pub(super) fn new(page: &'a Text, number: u32, block: Block) -> Self {
        let text = page.line(number);
        let (margin, content) = split_margin(text);
        let content = if block == Block::Heading { content.trim_matches('#').trim() } else { content };
        Self { number, block, text, content, margin }
    }

    /// Whether it has a list item's bullet or number.
    pub(crate) fn starts_item(&self) -> bool {
        self.margin.contains(|c| !matches!(c, ' ' | '\t' | '>'))
    }

    pub(super) fn is_quoted(&self) -> bool {
        self.margin.contains('>')
    }
}

/// A line's margin (its indent, quote marks, bullets and item numbers), and the rest without trailing space.
pub(super) fn split_margin(line: &str) -> (&str, &str) {
    let margin = regex!(r"^(?:[ \t>]|(?:[-+*]|[0-9]{1,9}[.)])[ \t])*").find(line).map_or(0, |found| found.end());
    (&line[..margin], line[margin..].trim_end())
}
