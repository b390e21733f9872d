//! How far the marks in a page's headings and paragraphs reach.

use std::sync::Arc;

use super::Setting;
use super::mark::{Kind, Mark, Versions};
use super::remark::{Form, Place, Remark, mark_of_requirement};
use crate::base::regex;
use crate::skill::markdown::{Block, Line, Page, Section};

/// The names that a section takes over from those around it.
const INHERITED_NAMES: usize = 64;

/// Each setting with the first line for which it holds. There is at least one.
pub(super) fn settings(page: &Page) -> Vec<(u32, Setting)> {
    let of_page = Arc::new(remark_of_name(&page.name));
    let mut reader = Reader { sections: vec![(u32::MAX, of_page)], ..Reader::default() };
    reader.begin(0, Arc::default());
    let (mut sections, mut fences) = (page.sections().peekable(), page.fences().iter().peekable());
    for line in page.lines() {
        if reader.sections.pop_if(|(end, _)| *end <= line.number).is_some() {
            reader.sections.retain(|(end, _)| line.number < *end);
            reader.begin(line.number, Arc::default());
        }
        if let Some(section) = sections.next_if(|section| section.lines.start == line.number) {
            reader.heading(&section, line.text.starts_with("# "));
        } else if fences.next_if(|fence| fence.opening == line.number).is_some() {
            reader.fence(line.number);
        } else {
            reader.line(&line);
        }
    }
    reader.settings
}

/// `references/migration-guide.md` says what a heading would.
fn remark_of_name(path: &str) -> Remark {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let mut remarks = stem.rsplit('/').map(|name| Remark::read(&name.replace(['_', '-'], " "), Place::Title));
    let mark = remarks.find_map(|remark| remark.mark).map(|mark| Mark::new(mark.kind, path).about(mark.owner));
    Remark { mark, ..Remark::default() }
}

#[derive(Default)]
struct Reader {
    settings: Vec<(u32, Setting)>,
    /// The page and the sections around the present line, each with its end.
    sections: Vec<(u32, Arc<Remark>)>,
    /// Those since the last heading, fence or table.
    paragraphs: Vec<String>,
    is_in_paragraph: bool,
    /// Nothing has ended the first paragraph of a section below the page's title.
    is_opening: bool,
    /// A list or a table is being read, for which the last setting holds.
    is_in_listing: bool,
    /// What an ignore comment or an install command has said of the next fence.
    directive: Option<Mark>,
    /// The setting of the last fence in this section, if advice led to it.
    advised: Option<(usize, Mark)>,
}

impl Reader {
    fn begin(&mut self, line: u32, lead: Arc<Remark>) {
        let section = self.sections.last().map(|(_, remark)| Arc::clone(remark)).unwrap_or_default();
        self.settings.push((line, Setting { section, lead }));
    }

    fn heading(&mut self, section: &Section<'_>, is_title: bool) {
        let own = Remark::read(section.title, if is_title { Place::Title } else { Place::Heading });
        let remark = self.within_section(own);
        self.sections.push((section.lines.end, remark));
        *self = Self {
            settings: std::mem::take(&mut self.settings),
            sections: std::mem::take(&mut self.sections),
            is_opening: !is_title,
            ..Self::default()
        };
        self.begin(section.lines.start, Arc::default());
    }

    /// `own`, with what the present section says and it does not overrule.
    fn within_section(&self, mut own: Remark) -> Arc<Remark> {
        let outer = self.sections.last().map(|(_, remark)| Arc::clone(remark)).unwrap_or_default();
        if own.mark.is_none() && own.names.is_empty() {
            return outer;
        }
        own.names.extend(outer.names.iter().take(INHERITED_NAMES).cloned());
        let own = Arc::new(own);
        let setting = Setting { section: outer, lead: Arc::clone(&own) };
        Arc::new(Remark { mark: setting.mark(), ..Remark::clone(&own) })
    }

    fn line(&mut self, line: &Line<'_>) {
        match line.block {
            Block::Prose if line.content.is_empty() => self.end_paragraph(line.number),
            Block::Prose | Block::Comment if is_ignore_comment(line.content) => {
                self.directive = Some(Mark::new(Kind::Ignored, line.content));
            }
            Block::Comment => self.paragraphs.push(line.content.replace("<!--", "").replace("-->", "")),
            Block::Prose => self.prose(line),
            Block::HeaderRow => {
                self.begin_listing(line.number);
                self.heed_ignore_comment(line.number);
                self.paragraphs.clear();
            }
            Block::Code if line.content.contains("install ") => {
                self.directive = mark_of_requirement(line.content).or(self.directive.take());
            }
            _ => {}
        }
    }

    fn prose(&mut self, line: &Line<'_>) {
        let continues_item = self.is_in_listing && line.text.starts_with(' ');
        if line.starts_item() {
            self.end_paragraph(line.number);
            if !self.is_in_listing {
                self.begin_listing(line.number);
            }
        } else if !self.is_in_paragraph && !continues_item {
            self.is_in_listing = false;
            self.begin(line.number, Arc::default());
        }
        self.heed_ignore_comment(line.number);
        match self.paragraphs.last_mut().filter(|_| self.is_in_paragraph) {
            Some(paragraph) => paragraph.extend(["\n", line.content]),
            None => self.paragraphs.push(line.content.to_owned()),
        }
        self.is_in_paragraph = true;
    }

    /// One that no fence follows holds for the paragraph, list or table on `line`.
    fn heed_ignore_comment(&mut self, line: u32) {
        if let Some(mark) = self.directive.take_if(|mark| mark.kind == Kind::Ignored) {
            self.begin(line, Arc::new(Remark { mark: Some(mark), ..Remark::default() }));
        }
    }

    /// What opens a section by saying that its subject is old speaks for all of it.
    fn end_paragraph(&mut self, next_line: u32) {
        if !std::mem::take(&mut self.is_in_paragraph) || !std::mem::take(&mut self.is_opening) {
            return;
        }
        let Some(opening) = self.paragraphs.last().filter(|opening| !is_label(opening)) else { return };
        let mut remark = Remark::read(opening, Place::Lead);
        let is_of_all = remark.form != Form::StatementOfName;
        remark.mark.take_if(|mark| !(is_of_all && matches!(mark.kind, Kind::Old | Kind::For(Versions::Below(_)))));
        let remark = self.within_section(remark);
        if let Some((_, of_section)) = self.sections.last_mut() {
            *of_section = remark;
        }
        self.begin(next_line, Arc::default());
    }

    /// Only a paragraph that announces a list or a table speaks for its items.
    fn begin_listing(&mut self, line: u32) {
        self.end_paragraph(line);
        let lead = self.paragraphs.last().filter(|lead| is_label(lead)).map(|lead| Remark::read(lead, Place::Lead));
        self.begin(line, Arc::new(lead.unwrap_or_default()));
        (self.is_in_listing, self.is_opening) = (true, false);
    }

    fn fence(&mut self, line: u32) {
        self.end_paragraph(line);
        let mut paragraphs = std::mem::take(&mut self.paragraphs);
        let last = paragraphs.pop().unwrap_or_default();
        let mut lead = Remark::read(&last, Place::Lead);
        // A label may have one paragraph between it and its fence.
        if lead.mark.as_ref().is_none_or(Mark::is_aside) {
            let label = paragraphs.pop().filter(|label| is_label(label)).map(|label| Remark::read(&label, Place::Lead));
            lead.mark = label.filter(|label| label.form == Form::Label).and_then(|label| label.mark).or(lead.mark);
        }
        let directive = self.directive.take();
        lead.mark = directive.clone().filter(|mark| mark.kind == Kind::Ignored).or(lead.mark).or(directive);
        // Advice that a good mark answers was the label of the bad half.
        if let Some((index, mark)) = self.advised.take().filter(|_| lead.kind() == Some(&Kind::Right)) {
            self.settings[index].1.lead = Arc::new(Remark { mark: Some(mark), ..Remark::default() });
        }
        self.advised = (lead.form == Form::Advice).then(|| (self.settings.len(), Mark::new(Kind::Wrong, &last)));
        self.begin(line, Arc::new(lead));
        (self.is_in_listing, self.is_opening) = (false, false);
    }
}

/// As Markdown writes a comment, or as MDX does.
pub(super) fn is_ignore_comment(line: &str) -> bool {
    (line.contains("<!--") || line.contains("/*"))
        && regex!(r"(?i-u)(<!--|\{ */\*) *skf-audit: *ignore\b").is_match(line)
}

/// Whether a paragraph only announces what follows: it ends with a colon, is all emphasis, or is a word or two.
fn is_label(paragraph: &str) -> bool {
    let bare = paragraph.trim_start_matches(|c: char| !c.is_ascii() || c == ' ');
    let is_emphasised = bare.starts_with("**") && bare.ends_with("**") && bare.matches("**").count() == 2;
    let is_short = bare.split_whitespace().nth(2).is_none() && !bare.ends_with('.');
    is_emphasised || is_short || paragraph.trim_end_matches(['*', '_']).ends_with(':')
}
