//! Each piece of code on a page, be it a fence or a code span, with what the page says of it.

use std::sync::{Arc, OnceLock};

use super::markdown::{Block, Fence, Line, Page, code_spans};
use super::stance::{FenceStance, Inline, Mark, Stance, hedge};
use crate::base::regex;
use crate::base::text::{Span, is_among};
use crate::syntax::Language;
use crate::syntax::example::Framing;

const SHELL_TAGS: &str = "bash sh zsh shell console terminal shell-session shellsession sh-session shellscript";

/// What a piece of code is, as far as its tag and its looks tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Code(Language, Framing),
    /// It has no tag, and a line that imports something in this language.
    Untagged(Language),
    Shell,
    /// The lines of a `.env` file.
    Variables,
    Other,
}

pub(crate) struct Snippet<'a> {
    pub(crate) page: &'a Page,
    pub(crate) code: &'a str,
    pub(crate) content: Content,
    place: Place<'a>,
    /// The page's. Most snippets are never in need of an excuse.
    stance: Arc<OnceLock<Stance>>,
}

enum Place<'a> {
    Fence(&'a Fence, OnceLock<FenceStance<'a>>),
    /// With the marks that may excuse it.
    Span(Inline<'a>, OnceLock<Vec<Mark>>),
    /// With its header.
    Table(Line<'a>),
}

/// Those of one page, in its order.
pub(crate) struct Snippets<'a> {
    pub(crate) page: &'a Page,
    pub(crate) fences: Vec<Snippet<'a>>,
    pub(crate) spans: Vec<Snippet<'a>>,
    stance: Arc<OnceLock<Stance>>,
}

impl<'a> Snippets<'a> {
    pub(crate) fn of(page: &'a Page) -> Self {
        let mut all = Self { page, fences: Vec::new(), spans: Vec::new(), stance: Arc::default() };
        let mut last_language = None;
        for fence in page.fences() {
            let content = content_of(fence, last_language);
            last_language = content.language().or(last_language);
            let (place, stance) = (Place::Fence(fence, OnceLock::new()), Arc::clone(&all.stance));
            all.fences.push(Snippet { page, code: fence.code(), content, place, stance });
        }
        let mut header_row = "";
        for line in page.lines() {
            match line.block {
                Block::HeaderRow => header_row = line.content,
                Block::Prose | Block::Row | Block::Heading => {
                    for (code, _) in code_spans(line.content) {
                        all.spans.push(all.inline(line, code, header_row));
                    }
                }
                _ => {}
            }
        }
        all
    }

    /// All of a table, from its `header` to its `last` row.
    pub(crate) fn table(&self, header: Line<'a>, last: Line<'a>) -> Snippet<'a> {
        let (page, stance) = (self.page, Arc::clone(&self.stance));
        let code = page.text().slice(&(page.text().span_of(header.text).start..page.text().span_of(last.text).end));
        Snippet { page, code, content: Content::Other, place: Place::Table(header), stance }
    }

    fn inline(&self, line: Line<'a>, code: &'a str, header_row: &'a str) -> Snippet<'a> {
        let place = Place::Span(Inline { line, code, header_row, is_declaration: false }, OnceLock::new());
        Snippet { page: self.page, code, content: Content::Other, place, stance: Arc::clone(&self.stance) }
    }
}

impl Content {
    pub(crate) fn language(self) -> Option<Language> {
        match self {
            Self::Code(language, _) | Self::Untagged(language) => Some(language),
            Self::Shell | Self::Variables | Self::Other => None,
        }
    }
}

fn content_of(fence: &Fence, last_language: Option<Language>) -> Content {
    let (tag, code) = (fence.tag().to_lowercase(), fence.code());
    match Framing::of_tag(&tag) {
        (Some(language), framing) => Content::Code(language, framing),
        // A diff goes on in the language of the example before it.
        (None, Framing::Diff) => last_language.map_or(Content::Other, |it| Content::Code(it, Framing::Diff)),
        _ if is_among(SHELL_TAGS, &tag) => Content::Shell,
        _ if is_among("env dotenv", &tag) => Content::Variables,
        _ if !tag.is_empty() => Content::Other,
        _ if let Some(language) = Language::of_session(code) => Content::Code(language, Framing::Plain),
        _ if regex!(r"^\s*\$ [a-z.]").is_match(code) => Content::Shell,
        _ => Language::by_imports(code).map_or(Content::Other, Content::Untagged),
    }
}

impl<'a> Snippet<'a> {
    pub(crate) fn fence(&self) -> Option<&'a Fence> {
        if let Place::Fence(fence, _) = self.place { Some(fence) } else { None }
    }

    /// The line on which it starts.
    pub(crate) fn line(&self) -> u32 {
        match &self.place {
            Place::Fence(fence, _) => fence.opening,
            Place::Span(Inline { line, .. }, _) | Place::Table(line) => line.number,
        }
    }

    pub(crate) fn slice(&self, span: &Span) -> &'a str {
        let [start, end] = [span.start, span.end].map(|offset| self.code.floor_char_boundary(offset));
        &self.code[start..end.max(start)]
    }

    /// The place in the page of `part`, which must be borrowed from the code.
    pub(crate) fn span_of(&self, part: &str) -> Span {
        self.fence().map_or_else(|| self.page.text().span_of(part), |fence| fence.span_of(part))
    }

    /// The place in the page of a span of the code.
    pub(crate) fn in_page(&self, span: &Span) -> Span {
        self.span_of(self.slice(span))
    }

    /// Its headings, and the line that leads into it or holds it, with the header of its table.
    pub(crate) fn words_around(&self) -> Vec<&'a str> {
        let nearest = match &self.place {
            Place::Fence(fence, _) => [self.page.introduction(fence.opening), &fence.info],
            Place::Span(inline, _) if inline.line.block == Block::Row => [inline.line.content, inline.header_row],
            Place::Span(inline, _) => [inline.line.content, ""],
            Place::Table(header) => [self.page.introduction(header.number), header.content],
        };
        nearest.into_iter().chain(self.page.sections_around(self.line()).map(|section| section.title)).collect()
    }

    /// Why `part` of the code, which uses `names`, need not work with the library of this name and version.
    pub(crate) fn excuse(&self, part: &str, names: &[&str], library: (&str, Option<&str>)) -> Option<String> {
        let stance = self.stance.get_or_init(|| Stance::of(self.page));
        let marks_of =
            |inline: &Inline<'_>| Vec::from_iter(stance.excuse(inline).into_iter().chain(hedge(self.page, inline)));
        let first =
            |marks: &[Mark]| marks.iter().find_map(|mark| mark.excuse(&[library.0], library.1)).map(Mark::to_string);
        match &self.place {
            Place::Fence(fence, own) => {
                let own = own.get_or_init(|| stance.of_fence(fence, self.content.language()));
                own.excuse(part, names, library).map(Mark::to_string)
            }
            Place::Span(inline, marks) => first(marks.get_or_init(|| marks_of(inline))),
            Place::Table(header) => {
                let line = self.page.line(self.page.text().line_of(self.span_of(part).start))?;
                first(&marks_of(&Inline { line, code: part, header_row: header.content, is_declaration: false }))
            }
        }
    }
}
