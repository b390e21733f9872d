//! A skill's Markdown, line by line.
//!
//! A GFM parser would drop the surplus table cells and split the unescaped pipes that real skills hold.

use crate::base::regex;
use crate::base::text::{Document, Span, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Block {
    Frontmatter,
    FenceOpen,
    /// Inside the fence that opens on this line.
    Code(u32),
    FenceClose,
    Heading,
    /// A row of the table whose header is on this line.
    Row(u32),
    /// Inside an HTML comment.
    Comment,
    Prose,
}

#[derive(Debug)]
pub(crate) struct Page {
    pub(crate) document: Document,
    /// The path in the package.
    pub(crate) name: String,
    blocks: Vec<Block>,
    /// The `[MANUAL:]` blocks, in order and apart.
    manual: Vec<Span>,
}

impl Page {
    pub(crate) fn new(document: Document, name: String) -> Self {
        Self { blocks: classify(&document.text), manual: manual_blocks(document.text.as_str()), document, name }
    }

    pub(crate) fn text(&self) -> &Text {
        &self.document.text
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = (u32, &str, Block)> {
        self.text().lines().zip(&self.blocks).map(|((number, line), block)| (number, line, *block))
    }

    pub(crate) fn block(&self, line: u32) -> Option<Block> {
        self.blocks.get((line as usize).checked_sub(1)?).copied()
    }

    /// Whether `offset` is in text that only its author may change.
    pub(crate) fn is_manual(&self, offset: usize) -> bool {
        self.manual.get(self.manual.partition_point(|block| block.end <= offset)).is_some_and(|it| it.contains(&offset))
    }
}

fn classify(text: &Text) -> Vec<Block> {
    let is_rule = |line: &str| line.trim_end() == "---";
    let frontmatter_end = text.lines().skip(1).find(|(_, line)| is_rule(line)).filter(|_| is_rule(text.line(1)));
    let frontmatter_end = frontmatter_end.map_or(0, |(number, _)| number);
    let (mut fence, mut in_comment, mut previous) = (None::<(u32, &str)>, false, Block::Prose);
    let classify_line = |number: u32| {
        let line = text.line(number).trim_start_matches([' ', '\t', '>']).trim_end();
        let marker = ['`', '~'].map(|mark| &line[..line.len() - line.trim_start_matches(mark).len()]);
        let marker = marker.into_iter().find(|run| run.len() >= 3 && !line[run.len()..].contains('`'));
        previous = match (fence, marker) {
            _ if number <= frontmatter_end => Block::Frontmatter,
            (Some((_, open)), Some(run)) if run == line && run.starts_with(open) => {
                fence = None;
                Block::FenceClose
            }
            (Some((opened, _)), _) => Block::Code(opened),
            _ if in_comment || line.starts_with("<!--") => {
                in_comment = !line.contains("-->");
                Block::Comment
            }
            (None, Some(run)) => {
                fence = Some((number, run));
                Block::FenceOpen
            }
            _ if heading(line).is_some() => Block::Heading,
            _ if line.starts_with('|') => {
                if let Block::Row(_) = previous {
                    previous
                } else {
                    Block::Row(number)
                }
            }
            _ => Block::Prose,
        };
        previous
    };
    (1..=text.line_count()).map(classify_line).collect()
}

/// From each opening marker to the next closing one of its name. An unclosed marker protects nothing.
fn manual_blocks(text: &str) -> Vec<Span> {
    if !text.contains("<!--") {
        return Vec::new();
    }
    let mut open = rustc_hash::FxHashMap::default();
    let mut blocks: Vec<Span> = Vec::new();
    for marker in regex!(r"<!--[ \t]*\[(/?)(?i-u:MANUAL):?([^\]\n]*)\][ \t]*-->").captures_iter(text) {
        let (name, whole) = (marker[2].trim().to_lowercase(), marker.get_match());
        if marker[1].is_empty() {
            open.entry(name).or_insert(whole.start());
        } else if let Some(mut start) = open.remove(&name) {
            while let Some(inner) = blocks.pop_if(|block| block.end > start) {
                start = start.min(inner.start);
            }
            blocks.push(start..whole.end());
        }
    }
    blocks
}

/// An ATX heading's level and text.
pub(crate) fn heading(line: &str) -> Option<(usize, &str)> {
    let line = line.trim();
    let title = line.trim_start_matches('#');
    let level = line.len() - title.len();
    ((1..=6).contains(&level) && title.starts_with(char::is_whitespace))
        .then(|| (level, title.trim_end_matches('#').trim()))
}

/// What each code span holds, and the span of `text` that it takes with its backticks.
pub(crate) fn code_spans(text: &str) -> impl Iterator<Item = (&str, Span)> {
    let run_at = move |from: usize| {
        let start = from + text[from..].find('`')?;
        Some(start..text.len() - text[start..].trim_start_matches('`').len())
    };
    let mut from = 0;
    std::iter::from_fn(move || {
        let open = run_at(from)?;
        let close =
            std::iter::successors(run_at(open.end), |run| run_at(run.end)).find(|run| run.len() == open.len())?;
        from = close.end;
        Some((text[open.end..close.start].trim(), open.start..close.end))
    })
}

/// A table row's cells, trimmed. Neither `\|` nor a pipe in a code span ends one.
pub(crate) fn cells(row: &str) -> Vec<&str> {
    let mut code = code_spans(row).map(|(_, span)| span).peekable();
    let mut is_border = |at: usize| {
        while code.next_if(|span| span.end <= at).is_some() {}
        !row[..at].ends_with('\\') && !code.peek().is_some_and(|span| span.contains(&at))
    };
    let borders: Vec<_> =
        row.match_indices('|').map(|(at, _)| at).filter(|&at| is_border(at)).chain([row.len()]).collect();
    let mut cells: Vec<_> = borders.windows(2).map(|pair| row[pair[0] + 1..pair[1]].trim()).collect();
    cells.pop_if(|last| last.is_empty());
    cells
}
