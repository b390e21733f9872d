//! Fences, headings and comments, as pulldown-cmark finds them.
//!
//! It parses a skeleton: the same lines, with their margins and block marks but without their words. That keeps inline
//! syntax from costing time, and an HTML tag from hiding the Markdown under it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::fence::{Ending, Fence};
use super::line::{Block, split_margin};
use crate::base::text::{Span, Text};
use crate::base::{limits, regex};

/// The parser looks at every open list on every line, so nesting is cut off. A level takes two bytes of margin.
const WIDEST_MARGIN: usize = 2 * limits::NESTING;

/// One reading of a page.
pub(super) struct Blocks {
    /// One for each line. Underlined headings and tables are still `Prose`.
    pub(super) of_lines: Vec<Block>,
    pub(super) fences: Vec<Fence>,
    pub(super) headings: Vec<Heading>,
    unclosed_comments: usize,
}

pub(super) struct Heading {
    pub(super) level: usize,
    /// Its first and last line, which differ if it is underlined.
    pub(super) first: u32,
    pub(super) last: u32,
}

impl Blocks {
    /// CommonMark loses a fence that is indented too far, or whose code falls out of its list item, and takes the
    /// closing marker for an opening one. An agent just pairs the markers. So a page with such loose ends is read
    /// again with the markers at the left edge, and that reading counts if it leaves fewer.
    pub(super) fn read(text: &Text, body: u32) -> Self {
        let as_written = Self::parse(text, body, |_| false);
        let loose_ends = as_written.loose_ends(text);
        if loose_ends == 0 {
            return as_written;
        }
        let straightened =
            Self::parse(text, body, |number| is_marker(text.line(number)) && !as_written.is_surely_code(number));
        if straightened.loose_ends(text) < loose_ends { straightened } else { as_written }
    }

    /// `body` is the first line after the front matter.
    fn parse(text: &Text, body: u32, drops_margin: impl Fn(u32) -> bool) -> Self {
        let of_lines = vec![Block::Prose; text.line_count() as usize];
        let mut blocks = Self { of_lines, fences: Vec::new(), headings: Vec::new(), unclosed_comments: 0 };
        blocks.mark(1..body, Block::Frontmatter);

        let skeleton = skeleton(text, body, drops_margin);
        let lines_of = |span: &Span| (skeleton.line_of(span.start), skeleton.line_of(span.end.saturating_sub(1)));
        let mut events = Parser::new(skeleton.as_str()).into_offset_iter().peekable();
        while let Some((event, span)) = events.next() {
            match event {
                Event::Start(Tag::Heading { level, .. }) => {
                    let (first, last) = lines_of(&span);
                    if first == last {
                        blocks.mark(first..last + 1, Block::Heading);
                    }
                    blocks.headings.push(Heading { level: level as usize, first, last });
                }
                // The skeleton has no other HTML than comments.
                Event::Start(Tag::HtmlBlock) => {
                    let (first, last) = lines_of(&span);
                    blocks.mark(first..last + 1, Block::Comment);
                    blocks.unclosed_comments += usize::from(!skeleton.slice(&span).contains("-->"));
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                    let opening = skeleton.line_of(span.start);
                    let mut code_end = skeleton.line_span(opening).end + 1;
                    while let Some((_, code)) = events.next_if(|(event, _)| matches!(event, Event::Text(_))) {
                        code_end = code.end;
                    }
                    let ending = ending(&skeleton, code_end..span.end);
                    blocks.add_fence(Fence::new(text, opening, opening + 1..skeleton.line_of(code_end), ending));
                }
                _ => {}
            }
        }
        blocks
    }

    fn add_fence(&mut self, fence: Fence) {
        let code = fence.code_lines();
        self.mark(fence.opening..code.end + u32::from(fence.ending == Ending::Marker), Block::FenceMarker);
        self.mark(code, Block::Code);
        self.fences.push(fence);
    }

    fn mark(&mut self, lines: Range<u32>, block: Block) {
        let marked = self.of_lines.get_mut(lines.start as usize - 1..lines.end as usize - 1);
        marked.unwrap_or_default().fill(block);
    }

    /// The fences and comments that end badly, and the markers that opened nothing.
    fn loose_ends(&self, text: &Text) -> usize {
        let lines = text.lines().zip(&self.of_lines);
        let strays = lines.filter(|((_, line), block)| **block == Block::Prose && is_marker(line));
        strays.count() + self.fences.iter().filter(|fence| !fence.is_sound()).count() + self.unclosed_comments
    }

    /// A fence without a language may be no fence, but the text between two closing markers.
    fn is_surely_code(&self, line: u32) -> bool {
        let begun = &self.fences[..self.fences.partition_point(|fence| fence.opening < line)];
        begun
            .last()
            .is_some_and(|fence| fence.is_sound() && !fence.info.is_empty() && fence.code_lines().contains(&line))
    }
}

/// Whether the line could open a fence or a comment, were it not for its margin.
fn is_marker(line: &str) -> bool {
    regex!(r"^(?:```+[^`]*$|~~~|<!--)").is_match(split_margin(line).1)
}

/// `tail` is what the parser gives to a fence after its code.
fn ending(skeleton: &Text, tail: Span) -> Ending {
    if skeleton.slice(&tail).contains(['`', '~']) {
        Ending::Marker
    } else if skeleton.slice(&(tail.start..skeleton.as_str().len())).trim_start().is_empty() {
        Ending::Page
    } else {
        Ending::Container
    }
}

/// The lines before `body` are left blank.
fn skeleton(text: &Text, body: u32, drops_margin: impl Fn(u32) -> bool) -> Text {
    let mut skeleton = "\n".repeat(body as usize - 1);
    for number in body..=text.line_count() {
        let (margin, content) = split_margin(text.line(number));
        if !drops_margin(number) {
            skeleton.push_str(&margin[..margin.len().min(WIDEST_MARGIN)]);
        }
        skeleton.extend(stand_in(content));
        if content.contains("-->") {
            skeleton.push_str("-->");
        }
        skeleton.push('\n');
    }
    Text::new(skeleton)
}

/// What opens the same block as `content`: its leading marks, and an `x` for its words.
fn stand_in(content: &str) -> [&str; 2] {
    if content.starts_with("<!--") {
        return ["<!--", ""];
    }
    // A line such as `<example>` parts what is above it from what is below, as a rule does.
    if content.starts_with('<') && content.ends_with('>') {
        return ["___", ""];
    }
    let words = content.trim_start_matches(['#', '`', '~', '=', '-', '*', '_', ' ', '\t']);
    let marks = &content[..content.len() - words.len()];
    match words {
        "" => [marks, ""],
        // Backticks that are closed on their own line are a code span.
        _ if marks.starts_with('`') && words.contains('`') => ["x", ""],
        // A no-break space after `#` looks like any other.
        _ if words.starts_with(char::is_whitespace) => [marks, " x"],
        _ => [marks, "x"],
    }
}
