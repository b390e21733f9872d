//! What the Markdown documents: names, written signatures, and the names that its examples call.

mod cited;
mod fences;
mod head;
mod page_names;
mod parameter_table;
mod prose;
mod table;

use std::ops::Range;
use std::sync::Arc;

pub(super) use self::cited::cited_exports;
use self::page_names::PageNames;
use self::table::Table;
use super::markdown::{Block, Fence, Line, Section};
use super::stance::{Inline, Mark, Stance};
use super::{Page, Skill, subject};
use crate::base::regex;
use crate::base::text::Span;
use crate::semantic::claims::{Claim, Form};
use crate::syntax::Language;

/// A name that the skill says something about. A mention in passing is not one.
pub(crate) struct Documented<'a> {
    /// As written, so possibly behind its library or owner.
    pub(crate) name: &'a str,
    pub(crate) page: &'a Page,
    pub(crate) span: Span,
    /// The skill presents it as an export: in an export table, as a heading of code, or in a cited declaration.
    /// Only such a name can be stale.
    pub(crate) is_listed: bool,
}

pub(crate) struct WrittenSignature<'a> {
    pub(crate) name: &'a str,
    /// The names of its row and its headings, nearest first. It may be a member of one.
    pub(crate) owners: Vec<&'a str>,
    /// It is written as a method, so an export of the same name is not meant.
    pub(crate) is_member: bool,
    pub(crate) page: &'a Page,
    pub(crate) span: Span,
    pub(crate) form: Form,
    /// As the page has it, on one line. Empty where that is spread over several cells.
    quote: String,
    pub(crate) author: Author,
    /// The lines besides its own whose citations may tell which definition it declares.
    pub(crate) cited_in: Range<u32>,
    /// The names of all rows, if it is a row in a table of parameters.
    pub(crate) table: Option<Arc<[&'a str]>>,
    parameters: Vec<String>,
    returns: Option<String>,
    is_async: Option<bool>,
    /// A class of this name is meant as its constructor. A "Key params" cell lists its members instead.
    pub(crate) may_construct: bool,
}

/// Whose function a signature declares. The reader's own may share an export's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Author {
    Library,
    Unclear,
    Reader,
}

/// A name that an example calls, and does not define itself. It is shown, whether or not the library is at hand.
pub(crate) struct Called<'a> {
    pub(crate) name: &'a str,
    /// The module that its first part is imported from; of a Python module, the last segment.
    pub(crate) module: Option<&'a str>,
}

impl WrittenSignature<'_> {
    pub(crate) fn claim(&self) -> Claim<'_> {
        let parameters = self.parameters.iter().map(String::as_str).collect();
        Claim { parameters, form: self.form, returns: self.returns.as_deref(), is_async: self.is_async }
    }

    /// What the skill wrote, on one line.
    pub(crate) fn quote(&self) -> String {
        if self.quote.is_empty() { self.claim().display(self.name) } else { self.quote.clone() }
    }
}

#[derive(Default)]
pub(crate) struct Inventory<'a> {
    pub(crate) names: Vec<Documented<'a>>,
    pub(crate) signatures: Vec<WrittenSignature<'a>>,
    /// The signatures that are not meant to fit the library, each with the mark that says so.
    pub(crate) marked: Vec<(WrittenSignature<'a>, Mark)>,
    pub(crate) called: Vec<Called<'a>>,
}

impl<'a> Inventory<'a> {
    pub(crate) fn read(skill: &'a Skill) -> Self {
        let stated = skill.metadata.as_ref().and_then(|metadata| Language::named(metadata.language.as_deref()?));
        let language = stated.or_else(|| skill.entries().iter().find_map(|entry| Language::of(entry.file.get()?)));
        let mut inventory = Self::default();
        skill.pages.iter().for_each(|page| inventory.add_page(page, language));
        inventory
    }

    /// `language` is that of fences without a tag.
    pub(crate) fn add_page(&mut self, page: &'a Page, language: Option<Language>) {
        let (sections, columns, scope) = (Vec::new(), Vec::new(), PageNames::default());
        let stance = &Stance::of(page);
        let mut reader = Reader {
            page,
            stance,
            language,
            introduction: "",
            in_fence: None,
            sections,
            header_row: "",
            columns,
            table: Table::default(),
            scope,
            inventory: self,
        };
        let (mut sections, mut fences) = (page.sections().peekable(), page.fences().iter().peekable());
        for line in page.lines() {
            if let Some(section) = sections.next_if(|section| section.lines.start == line.number) {
                reader.enter(&section);
            }
            if let Some(fence) = fences.next_if(|fence| fence.opening == line.number)
                && let Some(language) = if fence.tag().is_empty() { language } else { Language::named(fence.tag()) }
            {
                reader.in_fence = Some(fence);
                reader.code(language, fence.code(), &stance.of_fence(fence, Some(language)));
                reader.in_fence = None;
            }
            match line.block {
                Block::HeaderRow => {
                    reader.header(line.content);
                    reader.parameter_table(&line);
                }
                Block::Row => reader.row(line.content),
                Block::Prose => reader.prose(&line),
                _ => {}
            }
            reader.note_introduction(&line);
        }
    }
}

/// A section that the line being read is in.
struct OpenSection<'a> {
    title: &'a str,
    lines: Range<u32>,
    /// How many signatures were read before it.
    first_signature: usize,
    subjects: Vec<&'a str>,
}

struct Reader<'r, 'a> {
    page: &'a Page,
    stance: &'r Stance,
    /// The skill's.
    language: Option<Language>,
    /// The line that leads into the fence, table or list being read.
    introduction: &'a str,
    /// The fence being read. The names and signatures found in it are borrowed from its code, not from the page.
    in_fence: Option<&'a Fence>,
    sections: Vec<OpenSection<'a>>,
    /// The first row of the table being read, and its headers in lower case.
    header_row: &'a str,
    columns: Vec<String>,
    table: Table,
    scope: PageNames<'a>,
    inventory: &'r mut Inventory<'a>,
}

impl<'a> Reader<'_, 'a> {
    fn enter(&mut self, section: &Section<'a>) {
        let title = section.title;
        self.sections.retain(|outer| outer.lines.end > section.lines.start);
        let first_signature = self.inventory.signatures.len();
        // `The Kiln class` and `Kiln methods` name an owner too.
        let mut subjects = subject::of_title(title);
        let owner = regex!(r"([A-Z][A-Za-z0-9_]*) (?:[Cc]lass|[Mm]ethods|[Mm]embers|API)").captures(title);
        subjects.extend(owner.and_then(|found| Some(found.get(1)?.as_str())));
        let lines = section.lines.clone();
        self.heading(title, &lines);
        self.sections.push(OpenSection { title, lines, first_signature, subjects });
    }

    fn note_introduction(&mut self, line: &Line<'a>) {
        match line.block {
            _ if line.content.is_empty() => {}
            // What leads into a list or a table leads into each of its items or rows.
            Block::Prose if line.starts_item() && !line.content.ends_with(':') => {}
            Block::HeaderRow | Block::Row => {}
            Block::Prose | Block::Comment => self.introduction = line.content,
            _ => self.introduction = "",
        }
    }

    /// The lines of the innermost section.
    fn section_lines(&self) -> Range<u32> {
        self.sections.last().map_or(0..0, |section| section.lines.clone())
    }

    /// Whether the headings here name commands, tools or settings.
    fn is_about_other_names(&self) -> bool {
        let others = regex!(r"(?i-u)\b(cli|commands?|sub-?commands?|command[- ]line|mcp|environment variables)\b");
        // The page's title is about the whole library.
        let mut outer =
            self.sections.iter().filter(|section| !self.page.text().line(section.lines.start).starts_with("# "));
        outer.any(|section| others.is_match(section.title))
    }

    fn span_of(&self, part: &str) -> Span {
        self.in_fence.map_or_else(|| self.page.text().span_of(part), |fence| fence.span_of(part))
    }

    fn add_name(&mut self, name: &'a str, is_listed: bool) {
        let span = self.span_of(name);
        let is_listed = is_listed && !self.stance.disowns(self.page.text().line_of(span.start));
        self.inventory.names.push(Documented { name, page: self.page, span, is_listed });
    }

    /// A signature for `name` that claims nothing yet; `written` is all the text of it.
    fn signature(&self, name: &'a str, written: &'a str, form: Form) -> WrittenSignature<'a> {
        WrittenSignature {
            name,
            owners: self.sections.iter().rev().filter_map(|section| section.subjects.first().copied()).collect(),
            is_member: false,
            page: self.page,
            span: self.span_of(written),
            form,
            quote: String::new(),
            author: Author::Library,
            cited_in: 0..0,
            table: None,
            parameters: Vec::new(),
            returns: None,
            is_async: None,
            may_construct: true,
        }
    }

    /// Adds a signature that stands outside fences.
    fn add_inline(&mut self, signature: WrittenSignature<'a>, is_declaration: bool) {
        let Some(line) = self.page.line(self.page.text().line_of(signature.span.start)) else { return };
        let code = self.page.text().slice(&signature.span);
        let inline = Inline { line, code, header_row: self.header_row, is_declaration };
        let mark = self.stance.excuse(&inline);
        self.add_signature(signature, mark);
    }

    fn add_signature(&mut self, signature: WrittenSignature<'a>, mark: Option<Mark>) {
        match mark {
            _ if signature.claim().is_empty() => {}
            Some(mark) => self.inventory.marked.push((signature, mark)),
            None => self.inventory.signatures.push(signature),
        }
    }
}
