//! What the Markdown documents: names, written signatures, and the names that its examples call.

mod fences;
mod head;
mod parameter_table;
mod prose;
mod scope;
mod table;
mod wording;

use std::ops::Range;
use std::sync::Arc;

use self::scope::Scope;
use self::table::Table;
use super::examples::{Disclaimers, Surroundings};
use super::markdown::{Block, Fence, Line, Section};
use super::{Page, Skill, subject};
use crate::api::signature::{Claim, Form};
use crate::base::regex;
use crate::base::text::Span;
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
        let (sections, columns, scope) = (Vec::new(), Vec::new(), Scope::default());
        let mut reader = Reader {
            page,
            language,
            introduction: "",
            in_fence: None,
            sections,
            columns,
            table: Table::default(),
            scope,
            inventory: self,
        };
        let (mut sections, mut fences) =
            (page.sections().peekable(), page.fences().iter().zip(Surroundings::of_each_fence(page)).peekable());
        for line in page.lines() {
            if let Some(section) = sections.next_if(|section| section.lines.start == line.number) {
                reader.enter(&section);
            }
            if let Some((fence, surroundings)) = fences.next_if(|(fence, _)| fence.opening == line.number)
                && let Some(language) = if fence.tag().is_empty() { language } else { Language::named(fence.tag()) }
            {
                reader.in_fence = Some(fence);
                reader.code(language, fence.code(), &Disclaimers::of(fence, language, surroundings));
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
    /// It is about what no longer works, so its code and tables claim nothing of today's source.
    is_history: bool,
}

struct Reader<'r, 'a> {
    page: &'a Page,
    /// The skill's.
    language: Option<Language>,
    /// The line that leads into the fence, table or list being read.
    introduction: &'a str,
    /// The fence being read. The names and signatures found in it are borrowed from its code, not from the page.
    in_fence: Option<&'a Fence>,
    sections: Vec<OpenSection<'a>>,
    /// The headers of the table being read, in lower case.
    columns: Vec<String>,
    table: Table,
    scope: Scope<'a>,
    inventory: &'r mut Inventory<'a>,
}

impl<'a> Reader<'_, 'a> {
    fn enter(&mut self, section: &Section<'a>) {
        let title = section.title;
        self.sections.retain(|outer| outer.lines.end > section.lines.start);
        let history = regex!(
            r"(?i-u)^migrat(ing|ion (from|guide|notes|and|&))|^migration$|^upgrading|^deprecat|^removed|^removals|breaking|changelog|anti-?pattern|mistakes|pitfalls"
        );
        let first_signature = self.inventory.signatures.len();
        // `The Kiln class` and `Kiln methods` name an owner too.
        let mut subjects = subject::of_title(title);
        let owner = regex!(r"([A-Z][A-Za-z0-9_]*) (?:[Cc]lass|[Mm]ethods|[Mm]embers|API)").captures(title);
        subjects.extend(owner.and_then(|found| Some(found.get(1)?.as_str())));
        let (lines, is_history) = (section.lines.clone(), history.is_match(title));
        self.heading(title, &lines);
        self.sections.push(OpenSection { title, lines, first_signature, subjects, is_history });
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

    fn is_history(&self) -> bool {
        self.sections.iter().any(|section| section.is_history)
    }

    fn span_of(&self, part: &str) -> Span {
        self.in_fence.map_or_else(|| self.page.text().span_of(part), |fence| fence.span_of(part))
    }

    fn add_name(&mut self, name: &'a str, is_listed: bool) {
        let (span, is_listed) = (self.span_of(name), is_listed && !self.is_history());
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

    fn add_signature(&mut self, signature: WrittenSignature<'a>) {
        if !self.is_history() && !signature.claim().is_empty() {
            self.inventory.signatures.push(signature);
        }
    }
}
