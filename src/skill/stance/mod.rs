//! Is this code meant to work? The one answer for fences, code spans, tables and citations.
//!
//! A **mark** shows code as wrong, old or for another version. **Advice** only starts like one, and holds for what it
//! names. A **topic** shares a word with one, and holds for nothing. The words are in `phrases.toml`.

mod fence;
mod hedge;
mod mark;
mod page;
mod phrases;
mod remark;
mod tokens;

use std::sync::Arc;

pub(crate) use self::fence::FenceStance;
pub(crate) use self::hedge::hedge;
use self::mark::Kind;
pub(crate) use self::mark::Mark;
use self::remark::{Form, Place, Remark};
pub(crate) use self::remark::{hints_at_old_version, leads_to_date};
use super::markdown::{Block, Fence, Line, Page, cells};
use crate::base::regex;
use crate::base::text::mentions;
use crate::syntax::Language;

/// What a page says around each of its lines.
pub(crate) struct Stance {
    /// Each with the first line for which it holds, in order.
    settings: Vec<(u32, Setting)>,
}

/// What the headings and the paragraph above say of a block.
#[derive(Clone, Default)]
struct Setting {
    section: Arc<Remark>,
    lead: Arc<Remark>,
}

impl Setting {
    fn mark(&self) -> Option<Mark> {
        let of_section = self.section.mark.as_ref();
        self.lead.mark.clone().map(|mark| mark.within(of_section)).or_else(|| of_section.cloned())
    }

    fn names(&self) -> impl Iterator<Item = &(String, Mark)> {
        self.section.names.iter().chain(&self.lead.names)
    }
}

/// Some code that stands in a sentence, a heading or a table.
pub(crate) struct Inline<'a> {
    pub(crate) line: Line<'a>,
    /// Borrowed from that line.
    pub(crate) code: &'a str,
    /// The first row of its table, if it stands in one.
    pub(crate) header_row: &'a str,
    /// The words beside a declaration describe what it does, failures included. Those beside a call may disown it.
    pub(crate) is_declaration: bool,
}

impl Stance {
    pub(crate) fn of(page: &Page) -> Self {
        Self { settings: page::settings(page) }
    }

    fn setting(&self, line: u32) -> &Setting {
        let begun = self.settings.partition_point(|(first, _)| *first <= line);
        &self.settings[begun.saturating_sub(1)].1
    }

    pub(crate) fn of_fence<'a>(&self, fence: &'a Fence, language: Option<Language>) -> FenceStance<'a> {
        FenceStance::new(fence, language, self.setting(fence.opening))
    }

    /// Whether the page shows the block on this line as wrong or old, whichever version is read.
    pub(crate) fn disowns(&self, line: u32) -> bool {
        self.setting(line).mark().is_some_and(|mark| matches!(mark.kind, Kind::Wrong | Kind::Old | Kind::History))
    }

    /// Why `inline` need not fit the library, at least in some version.
    pub(crate) fn excuse(&self, inline: &Inline<'_>) -> Option<Mark> {
        if page::is_ignore_comment(inline.line.text) {
            return Some(Mark::new(Kind::Ignored, inline.line.content));
        }
        let setting = self.setting(inline.line.number);
        let mut remarks = remarks_beside(inline);
        remarks.retain(|remark| !inline.is_declaration || remark.form == Form::Label);
        let is_verdict = |mark: &&Mark| !mark.is_aside();
        let ignored = setting.mark().filter(|mark| mark.kind == Kind::Ignored);
        let nearest = ignored.or_else(|| remarks.iter().filter_map(|it| it.mark.as_ref()).find(is_verdict).cloned());
        let names = remarks.iter().flat_map(|remark| &remark.names).chain(setting.names());
        let mut named = names.filter(|(name, _)| mentions(inline.code, name)).map(|(_, mark)| mark);
        let mut by_name = || named.next().filter(|_| !inline.is_declaration);
        nearest.or_else(|| setting.mark()).filter(Mark::may_excuse).or_else(|| by_name().cloned())
    }

    /// Why the place that a citation names may be gone. `sentence` is the one that it ends.
    pub(crate) fn excuse_citation(&self, line: u32, sentence: &str) -> Option<Mark> {
        let own = Remark::read(sentence, Place::Beside).mark;
        own.or_else(|| self.setting(line).mark()).filter(|mark| mark.kind == Kind::Old)
    }
}

/// Starts to compile the phrases that every page needs, while other threads read files.
pub(super) fn prepare() {
    rayon::spawn(|| drop(Remark::read("Usage", Place::Title)));
}

/// What its own line says of some code, the nearest first.
fn remarks_beside(inline: &Inline<'_>) -> Vec<Remark> {
    let is_row = matches!(inline.line.block, Block::Row | Block::HeaderRow);
    let mut parts = if is_row { cells(inline.line.content) } else { vec![inline.line.content] };
    let holds_code = |part: &&str| part.as_bytes().as_ptr_range().contains(&inline.code.as_ptr());
    let Some(column) = parts.iter().position(holds_code) else { return Vec::new() };
    let own = parts.remove(column);
    let start = inline.code.as_ptr().addr().saturating_sub(own.as_ptr().addr()).min(own.len());
    let (before, after) = (&own[..start], own.get(start + inline.code.len()..).unwrap_or_default());
    let beside = |words: &str| Remark::read(words, Place::Beside);
    let mut remarks = vec![beside(before.trim_end_matches('`')), beside(after.trim_start_matches('`'))];
    let header = is_row.then(|| cells(inline.header_row).get(column).copied()).flatten();
    remarks.extend(header.map(|header| Remark::read(header, Place::Heading)));
    // Another cell may hold the other half of a pair, whose mark is its own.
    let others = parts.into_iter().take(64).filter(|cell| !(cell.contains('(') && cell.ends_with('`')));
    remarks.extend(others.map(beside).filter(|remark| remark.kind() != Some(&Kind::Right)));
    remarks
}

/// Whether a column's header shows its cells as wrong or old.
pub(crate) fn disowns_column(header: &str) -> bool {
    Remark::read(header, Place::Heading).mark.is_some_and(|mark| mark.may_excuse())
}

/// Whether a line has `❌` or its like anywhere.
pub(crate) fn is_crossed_out(line: &str) -> bool {
    line.contains(|symbol| phrases::VOCABULARY.symbols.cross.contains(symbol))
}

/// Whether the text hints that the reader is to write the code beside it.
pub(crate) fn addresses_the_reader(text: &str) -> bool {
    regex!(r"(?i-u)\b(your?|yourself|custom|implement(ing)?|override|define|suppose|user-defined)\b").is_match(text)
}
