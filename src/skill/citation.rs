//! Inline citations: `[AST:path:L12]` and `[SRC:path:L12]`, with the ranges, lists and shorthands that skills use.

use std::fmt;
use std::sync::Arc;

use super::markdown::{Block, Line, Page, code_spans};
use super::subject;
use crate::base::text::{Span, Text, word_offsets};
use crate::base::{limits, regex};

/// The longest text that is read as one citation.
const LONGEST: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Prefix {
    Ast,
    Src,
}

impl fmt::Display for Prefix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Ast { "AST" } else { "SRC" })
    }
}

/// A line number, and the place of its digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Number {
    pub(crate) value: u32,
    pub(crate) span: Span,
}

/// One line or range of a citation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lines {
    pub(crate) first: Number,
    pub(crate) last: Option<Number>,
}

impl Lines {
    pub(crate) fn end(&self) -> u32 {
        self.last.as_ref().unwrap_or(&self.first).value
    }
}

/// What a citation is there to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Where a name is declared: it is the only citation of the row, item or section that the name heads.
    Declaration,
    /// The same, but it ends a sentence, and may be evidence for that.
    Description,
    /// Evidence for its sentence.
    Behaviour,
}

#[derive(Clone, Debug)]
pub(crate) struct Citation {
    /// An index into the skill's pages, and the line there.
    pub(crate) page: usize,
    pub(crate) line: u32,
    /// With its brackets.
    pub(crate) span: Span,
    pub(crate) prefix: Prefix,
    /// This and `path_span` are `None` where the value is inherited from the citation before.
    pub(crate) prefix_span: Option<Span>,
    /// The next citation between the same brackets inherits the prefix.
    pub(crate) lends_prefix: bool,
    pub(crate) path: String,
    pub(crate) path_span: Option<Span>,
    /// Empty if the whole file is cited.
    pub(crate) lines: Vec<Lines>,
    /// Something follows the path that is no line, such as `:Lnn` or `:fire`.
    pub(crate) is_garbled: bool,
    /// The names that head its row, heading or sentence.
    pub(crate) subjects: Arc<[String]>,
    /// The names that head its section; in a fence, also the one that is declared below it.
    section: Arc<[String]>,
    pub(crate) heading: Heading,
    pub(crate) purpose: Purpose,
    pub(crate) in_row: bool,
}

/// How the name that a citation is about is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Heading {
    /// As any other word, so it may be no name at all.
    #[default]
    Plain,
    Code,
    /// With parameters.
    Signature,
}

impl Heading {
    fn of(line: &str, names: &[String]) -> Self {
        let Some(name) = names.first() else { return Self::Plain };
        let last = name.rsplit(['.', ':']).next().unwrap_or(name);
        if line.contains('(') && word_offsets(line, last).any(|at| line[at + last.len()..].starts_with('(')) {
            Self::Signature
        } else if code_spans(line).any(|(code, _)| code.contains(name.as_str()) && !code.starts_with('[')) {
            Self::Code
        } else {
            Self::Plain
        }
    }
}

impl Citation {
    /// The names that it is about: its own subjects, or else its section's.
    pub(crate) fn about(&self) -> &[String] {
        if self.subjects.is_empty() && !self.in_row { &self.section } else { &self.subjects }
    }
}

/// The citations of a page, in fences and comments too.
pub(crate) fn scan(index: usize, page: &Page) -> impl Iterator<Item = Citation> {
    let mut lines = page.lines().peekable();
    let mut previous: Option<(Prefix, String)> = None;
    let mut last_named = Section::default();
    let next_section = move || {
        let first = lines.next()?;
        let section = last_named.part(&first).unwrap_or_else(|| {
            last_named = Section::under(&first);
            last_named.clone()
        });
        let rest = std::iter::from_fn(|| lines.next_if(|line| line.block != Block::Heading));
        let found = [first].into_iter().chain(rest).flat_map(|line| section.scan(index, page, &line, &mut previous));
        let mut citations: Vec<_> = found.take(limits::CITATIONS + 1).collect();
        section.keep_sole_declaration(&mut citations);
        Some(citations)
    };
    std::iter::from_fn(next_section).flatten()
}

fn owned(names: Vec<&str>) -> Arc<[String]> {
    names.into_iter().take(64).map(str::to_owned).collect()
}

/// A heading, and the lines up to the next one.
#[derive(Clone, Default)]
struct Section {
    names: Arc<[String]>,
    heading: Heading,
    /// The number of its `#` marks.
    depth: usize,
    /// It is one part of what is said about its names, and not their declaration.
    is_aside: bool,
}

impl Section {
    fn under(first: &Line<'_>) -> Self {
        let title = if first.block == Block::Heading { first.content } else { "" };
        let (names, depth) =
            (owned(subject::of_title(title)), first.text.bytes().take_while(|&mark| mark == b'#').count());
        Self { heading: Heading::of(title, &names), names, depth, is_aside: false }
    }

    /// A subsection such as "Signature" or "Returns", which is about the same names.
    fn part(&self, first: &Line<'_>) -> Option<Self> {
        let part = regex!(r"(?i)^(signature|parameters|arguments|returns|raises|behaviou?r|notes|usage|examples?)$");
        let is_part = part.is_match(first.content) && Self::under(first).depth > self.depth;
        is_part.then(|| Self { is_aside: !first.content.eq_ignore_ascii_case("signature"), ..self.clone() })
    }

    fn scan(
        &self,
        index: usize,
        page: &Page,
        line: &Line<'_>,
        previous: &mut Option<(Prefix, String)>,
    ) -> Vec<Citation> {
        let (block, content) = (line.block, line.content);
        let mut citations = Vec::new();
        for (inside, span) in brackets(content).map(|inside| (inside, page.text().span_of(inside))) {
            let template = Citation {
                page: index,
                line: line.number,
                span: span.start - 1..span.end + 1,
                prefix: Prefix::Src,
                prefix_span: None,
                lends_prefix: false,
                path: String::new(),
                path_span: None,
                lines: Vec::new(),
                is_garbled: false,
                subjects: Arc::clone(&self.names),
                section: Arc::clone(&self.names),
                heading: self.heading,
                purpose: Purpose::Behaviour,
                in_row: matches!(block, Block::HeaderRow | Block::Row),
            };
            citations.extend(parse(page.text(), inside, template, previous));
        }
        let Some(first) = citations.first() else { return citations };
        let start = page.text().span_of(content).start;
        let before = &content[..first.span.start - start];
        let mut subjects = match block {
            Block::HeaderRow | Block::Row => owned(subject::of_row(content)),
            Block::Heading => Arc::clone(&self.names),
            Block::Prose if subject::is_label(before) => Arc::clone(&self.names),
            _ => owned(Vec::new()),
        };
        let sentences = if block == Block::Prose { subject::of_sentences(content) } else { Vec::new() };
        let is_alone = citations.len() == 1 && first.lines.len() <= 1;
        let purpose = if is_alone { purpose_of_sole(line, before, &sentences) } else { Purpose::Behaviour };
        let mut sentences = sentences.into_iter().peekable();
        // A comment in a fence is about the declaration below it.
        let next_line = (block == Block::Code).then(|| page.lines_from(line.number + 1).next()).flatten();
        let below =
            next_line.filter(|next| next.block == Block::Code).and_then(|next| subject::subject_name(next.content));
        for citation in &mut citations {
            while let Some((_, name)) = sentences.next_if(|(offset, _)| start + offset < citation.span.start) {
                subjects = owned(vec![name]);
            }
            (citation.subjects, citation.purpose) = (Arc::clone(&subjects), purpose);
            if !self.is_subject_of(citation) {
                citation.heading = if is_alone { Heading::of(content, &subjects) } else { Heading::Code };
            } else if let Some(name) = below {
                citation.section = owned([name].into_iter().chain(self.names.iter().map(String::as_str)).collect());
            }
        }
        citations
    }

    fn is_subject_of(&self, citation: &Citation) -> bool {
        citation.subjects.is_empty() && !citation.in_row || Arc::ptr_eq(&citation.subjects, &self.names)
    }

    /// Of several citations about the section's name, any may be evidence.
    fn keep_sole_declaration(&self, citations: &mut [Citation]) {
        let is_sole = citations.len() == 1 && !self.is_aside;
        for citation in citations.iter_mut().filter(|citation| !is_sole && self.is_subject_of(citation)) {
            citation.purpose = Purpose::Behaviour;
        }
    }
}

/// What the only citation of a line is for. `before` is the text ahead of it, and `named` heads its sentences.
fn purpose_of_sole(line: &Line<'_>, before: &str, named: &[(usize, &str)]) -> Purpose {
    let entry = regex!(r"^(\*\*)?(`[^`]+`|[A-Za-z0-9_]+(\(\))?\*\*)(\*\*)? *($|`$|[—–:]|- )");
    match (line.block, named) {
        (Block::HeaderRow | Block::Row | Block::Heading, _) => Purpose::Declaration,
        (Block::Prose, []) if subject::is_label(before) => Purpose::Declaration,
        (Block::Prose, []) => Purpose::Description,
        (Block::Prose, [(..=2, _)]) if line.starts_item() && entry.is_match(before) => Purpose::Declaration,
        (Block::Prose, [(..=2, _)]) if line.starts_item() || entry.is_match(before) => Purpose::Description,
        _ => Purpose::Behaviour,
    }
}

/// What stands between the brackets of each possible citation. A path may hold brackets, as in `app/[id]/page.tsx`.
fn brackets(line: &str) -> impl Iterator<Item = &str> {
    let mut from = 0;
    memchr::memchr_iter(b'[', line.as_bytes()).filter_map(move |open| {
        let rest = &line.as_bytes()[open + 1..];
        let head = &rest[..rest.len().min(8)].trim_ascii_start();
        let opens = |prefix: &[u8]| head.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
        if open < from || !(opens(b"AST") || opens(b"SRC") || opens(b":L")) {
            return None;
        }
        let mut depth = 1;
        let length = rest.iter().take(LONGEST).position(|&byte| {
            depth += i32::from(byte == b'[') - i32::from(byte == b']');
            depth == 0
        })?;
        from = open + length;
        Some(&line[open + 1..=open + length])
    })
}

/// One citation for each path between a pair of brackets.
fn parse(text: &Text, inside: &str, mut citation: Citation, previous: &mut Option<(Prefix, String)>) -> Vec<Citation> {
    let Some((label, mut rest)) = inside.split_once(':').map(|(label, rest)| (label.trim(), rest)) else {
        return Vec::new();
    };
    match (label.to_ascii_uppercase().as_str(), &*previous) {
        ("AST", _) => citation.prefix = Prefix::Ast,
        ("SRC", _) => citation.prefix = Prefix::Src,
        ("", Some((prefix, path))) => {
            let Some((lines, "")) = line_list(text, rest) else { return Vec::new() };
            return vec![Citation { prefix: *prefix, path: path.clone(), lines, ..citation }];
        }
        _ => return Vec::new(),
    }
    citation.prefix_span = Some(text.span_of(label));
    let mut citations: Vec<Citation> = Vec::new();
    while !rest.is_empty() {
        let listed =
            rest.match_indices([':', '#']).find_map(|(at, _)| Some((&rest[..at], line_list(text, &rest[at + 1..])?)));
        let (path, (lines, after)) = listed.unwrap_or((rest, (Vec::new(), "")));
        let cut = path.rfind(':').filter(|&at| lines.is_empty() && at > 1 && !path.contains("://"));
        let path = path[..cut.unwrap_or(path.len())].trim_matches([' ', '\t', '`']);
        let is_example = path.is_empty() || path.contains(['{', '<', '…']) || path == "...";
        // `[src: string]` is TypeScript.
        if is_example || lines.is_empty() && label.contains(char::is_lowercase) {
            break;
        }
        *previous = Some((citation.prefix, path.to_owned()));
        if let Some(lender) = citations.last_mut().filter(|_| citation.prefix_span.is_none()) {
            lender.lends_prefix = true;
        }
        let (path_span, is_garbled) = (Some(text.span_of(path)), cut.is_some());
        citations.push(Citation { path: path.to_owned(), path_span, lines, is_garbled, ..citation.clone() });
        citation.prefix_span = None;
        rest = after.trim_start();
        if let Some((label @ ("AST" | "SRC"), after)) = rest.split_once(':') {
            citation.prefix = if label == "AST" { Prefix::Ast } else { Prefix::Src };
            (citation.prefix_span, rest) = (Some(text.span_of(label)), after);
        }
    }
    citations
}

/// `L2`, `L2-L5`, `L2–5` or `L2,L7`, and the further paths that follow a comma.
fn line_list<'a>(text: &Text, mut rest: &'a str) -> Option<(Vec<Lines>, &'a str)> {
    let number = |rest: &'a str| {
        let rest = rest.trim_start();
        let rest = rest.strip_prefix(['L', 'l']).unwrap_or(rest);
        let (digits, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let value = digits.parse().ok().or((!digits.is_empty()).then_some(u32::MAX))?;
        Some((Number { value, span: text.span_of(digits) }, after.trim_start()))
    };
    let item = |rest: &'a str| {
        let (first, after) = number(rest)?;
        let (last, after) = match after.strip_prefix(['-', '–', '—', '\u{fffd}']).and_then(number) {
            Some((last, after)) => (Some(last), after),
            None => (None, after),
        };
        Some((Lines { first, last }, if after.is_empty() { after } else { after.strip_prefix([',', ';'])? }))
    };
    let mut list = Vec::new();
    while let Some((lines, after)) = item(rest) {
        list.push(lines);
        rest = after;
    }
    (!list.is_empty()).then_some((list, rest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::Document;

    fn read(markdown: &str) -> Vec<String> {
        let page = Page::new(Document { path: "SKILL.md".into(), text: Text::new(markdown.into()) }, String::new());
        let show = |citation: Citation| {
            let lines: Vec<_> =
                citation.lines.iter().map(|lines| format!("{}-{}", lines.first.value, lines.end())).collect();
            format!("{} {} {} {}", citation.prefix, citation.path, lines.join(","), citation.subjects.join(","))
                .trim()
                .to_owned()
        };
        scan(0, &page).map(show).collect()
    }

    #[test]
    fn spellings() {
        assert_eq!(
            read("[SRC:a.py:L2,L4–6] [:L9] [ast: b.py : l3 ]"),
            ["SRC a.py 2-2,4-6", "SRC a.py 9-9", "AST b.py 3-3"]
        );
        assert_eq!(
            read("[AST:app/[id]/a b.tsx:L1, c.ts:L5-L7] [SRC:d.py]"),
            ["AST app/[id]/a b.tsx 1-1", "AST c.ts 5-7", "SRC d.py"]
        );
        assert_eq!(read("[AST:{file}:L{line}] [SRC:...] [AST:] { [src: string]: 1 } [:L4] [ASTRO: x]"), [""; 0]);
    }

    #[test]
    fn subjects() {
        assert_eq!(read("| `a.b(x)` / `c` | `d` [AST:f:L1] |"), ["AST f 1-1 a.b,c"]);
        assert_eq!(read("- **`a()`** calls `b` [AST:f:L1]. `c` too [AST:f:L2]"), ["AST f 1-1 a", "AST f 2-2 c"]);
        assert_eq!(read("## a()\nSource: `[AST:f:L1]`\n\nSee `b` [AST:f:L2]"), ["AST f 1-1 a", "AST f 2-2"]);
    }
}
