//! The findings about inline citations. One that no entry backs is normal, and is still opened.

mod line;
mod prefix;
mod slip;

use std::cell::OnceCell;
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::slip::Cited;
use super::check::{CheckRef, Checked, ClaimKind, Verdict};
use super::citation_subject::{Bearing, Subject};
use super::context::{CitedFile, Context, NO_SOURCE};
use super::finding::{Edit, Finding, Location, NoFix};
use super::lines::destination;
use super::placement::{EntryStatus, Placement};
use super::registry::Rule;
use super::ties::{Tie, Ties};
use crate::base::memo::address;
use crate::base::text::Span;
use crate::semantic::{Name, Sightings, search};
use crate::skill::citation::{Lines, Purpose};
use crate::skill::map::Method;
use crate::skill::sentence::Sentences;
use crate::skill::stance::Stance;
use crate::skill::{Citation, Page};
use crate::source::{SourceFile, Unread};

const FILE_EXISTS: &str = "the file exists, but nothing ties it to what the skill says";

/// A citation that repeats a wrong entry's place, and so hangs on that entry's finding.
pub(super) struct Repeat {
    pub(super) entry: usize,
    pub(super) location: Location,
    pub(super) edits: Result<Vec<Edit>, NoFix>,
}

/// What all citations are checked with.
struct Citations<'p, 'a> {
    context: &'a Context<'a>,
    ties: Ties<'p, 'a>,
    /// The map has entries, and all were read by eye.
    nothing_matched: bool,
    /// Each path and line that some citation gives, while a source is missing.
    cited: FxHashSet<(String, u32)>,
    /// The names of the map's entries.
    exports: FxHashSet<&'a str>,
    /// For each source, what it binds to the declared names that their cited files do not bind.
    strays: Vec<FxHashMap<&'a str, Sightings<'a>>>,
    /// For each page, once a citation there names what does not exist.
    stances: Vec<OnceLock<Stance>>,
}

/// One citation after its own check.
pub(super) struct Judged<'a> {
    pub(super) checked: Checked<'a>,
    pub(super) repeats: Vec<Repeat>,
    /// Its lines that miss their sentence's code words.
    missing: Vec<Cited<'a>>,
    /// How many of its lines have them.
    holding: usize,
}

pub(super) fn check<'a>(context: &'a Context<'a>, placements: &[Placement<'a>]) -> Vec<Judged<'a>> {
    let (skill, ties) = (context.skill, Ties::new(context, placements));
    let placed = || skill.entries().iter().filter(|entry| entry.file.value.is_some() && entry.line.is_some());
    let nothing_matched = placed().next().is_some()
        && placed().all(|entry| entry.method().is_some())
        && !skill.entries().iter().any(|entry| entry.method().is_some_and(Method::is_ast))
        && skill.map.as_ref().is_some_and(|map| map.constituents.is_empty());
    let is_sourceless = context.sources.iter().any(|source| source.tree.is_none());
    let cited = skill.citations.iter().filter(|_| is_sourceless).flat_map(|citation| {
        let path = ties.open(citation).0;
        citation.lines.iter().map(move |lines| (path.clone(), lines.first.value))
    });
    let exports = skill.entries().iter().map(|entry| entry.name.as_str()).collect();
    let strays = stray_subjects(context, &ties);
    let strays = context.trees().map(|(_, tree)| search(tree, &strays)).collect();
    let stances = skill.pages.iter().map(|_| OnceLock::new()).collect();
    let all = Citations { context, nothing_matched, cited: cited.collect(), exports, strays, stances, ties };
    let rows = skill.citations.par_chunk_by(|a, b| (a.page, a.line) == (b.page, b.line));
    let mut judged: Vec<_> = rows.flat_map_iter(|row| all.row(row)).collect();
    all.refute_slips(&mut judged);
    judged
}

/// The names that are cited at a definition in a file that does not bind them. Another file may rename it to them.
fn stray_subjects<'a>(context: &'a Context<'a>, ties: &Ties<'_, 'a>) -> Vec<&'a str> {
    let entries = context.skill.entries().iter();
    let mapped: FxHashSet<_> = entries.map(|entry| (entry.name.as_str(), entry.line_number())).collect();
    let stray = |citation: &'a Citation| {
        let ([subject], [lines]) = (citation.about(), citation.lines.as_slice()) else { return None };
        if mapped.contains(&(subject.as_str(), Some(lines.first.value))) {
            return None;
        }
        let CitedFile::File(_, file) = ties.open(citation).1 else { return None };
        let (name, outline) = (Name::parse(subject)?.last, file.outline().ok()?);
        (!outline.on_line(lines.first.value).is_empty() && outline.named(name).next().is_none()).then_some(name)
    };
    let declarations = context.skill.citations.par_iter().filter(|citation| citation.purpose != Purpose::Behaviour);
    let mut names: Vec<_> = declarations.filter_map(stray).collect();
    names.sort_unstable();
    names.dedup();
    names
}

impl<'p, 'a> Citations<'p, 'a> {
    /// The citations of one line of Markdown.
    fn row(&self, row: &'a [Citation]) -> Vec<Judged<'a>> {
        let opened: Vec<_> = row.iter().map(|citation| self.ties.open(citation)).collect();
        let places = row
            .iter()
            .zip(&opened)
            .flat_map(|(citation, (path, _))| citation.lines.iter().map(|lines| (path.as_str(), lines.first.value)));
        let mut row_cites: FxHashSet<_> = places.collect();
        let (mut results, sentences) = (Vec::new(), OnceCell::new());
        for (citation, (path, target)) in row.iter().zip(&opened) {
            let mut one = CitationCheck::new(self, citation, path, target, &sentences);
            one.run(row.len() == 1, &mut row_cites);
            let CitationCheck { checked, repeats, missing, holding, .. } = one;
            results.push(Judged { checked, repeats, missing, holding });
        }
        results
    }

    /// `judged` has one for each of the skill's citations. Two tools write the two prefixes, so each slips alone.
    fn refute_slips(&self, judged: &mut [Judged<'a>]) {
        let citations = &self.context.skill.citations;
        let mut by_file = FxHashMap::<_, (Vec<(usize, Cited<'a>)>, usize)>::default();
        for (index, one) in judged.iter_mut().enumerate() {
            let Some((_, file, _)) = one.checked.check.source else { continue };
            let (missing, holding) = by_file.entry((address(file), citations[index].prefix)).or_default();
            missing.extend(one.missing.drain(..).map(|cited| (index, cited)));
            *holding += one.holding;
        }
        for (missing, holding) in by_file.values() {
            let Some(slip) = slip::find(&Vec::from_iter(missing.iter().map(|(_, cited)| cited)), *holding) else {
                continue;
            };
            for (index, cited) in slip.slipped.iter().map(|&place| &missing[place]) {
                let (citation, checked) = (&citations[*index], &mut judged[*index].checked);
                let ((path, target), sentences) = (self.ties.open(citation), OnceCell::new());
                let mut one = CitationCheck::new(self, citation, &path, &target, &sentences);
                std::mem::swap(&mut one.checked, checked);
                one.refute_slipped(cited, &slip);
                *checked = one.checked;
            }
        }
    }
}

/// One citation while it is checked.
struct CitationCheck<'c, 'p, 'a> {
    all: &'c Citations<'p, 'a>,
    citation: &'a Citation,
    page: &'a Page,
    path: &'c str,
    target: &'c CitedFile<'a>,
    /// Those of its line, which are read when a citation there first needs them.
    sentences: &'c OnceCell<Option<Sentences<'a>>>,
    checked: Checked<'a>,
    repeats: Vec<Repeat>,
    missing: Vec<Cited<'a>>,
    holding: usize,
}

impl<'c, 'p, 'a> CitationCheck<'c, 'p, 'a> {
    fn new(
        all: &'c Citations<'p, 'a>,
        citation: &'a Citation,
        path: &'c str,
        target: &'c CitedFile<'a>,
        sentences: &'c OnceCell<Option<Sentences<'a>>>,
    ) -> Self {
        let page = &all.context.skill.pages[citation.page];
        let line = citation.lines.first().map_or(1, |lines| lines.first.value);
        let check = CheckRef {
            kind: ClaimKind::Citation,
            verdict: Verdict::Verified,
            reason: None,
            subject: page.text().slice(&citation.span),
            entry: None,
            place: (&page.document, citation.span.clone()),
            source: if let CitedFile::File(source, file) = *target { Some((source, file, line)) } else { None },
        };
        Self {
            all,
            citation,
            page,
            path,
            target,
            sentences,
            checked: Checked { check, findings: Vec::new() },
            repeats: Vec::new(),
            missing: Vec::new(),
            holding: 0,
        }
    }

    fn run(&mut self, is_alone: bool, row_cites: &mut FxHashSet<(&'c str, u32)>) {
        let citation = self.citation;
        let lines: Vec<_> =
            if citation.lines.is_empty() { vec![None] } else { citation.lines.iter().map(Some).collect() };
        let tie = |lines: &Option<&Lines>| {
            self.all.ties.tie(self.path, self.target, citation, lines.map(|lines| lines.first.value))
        };
        let ties: Vec<_> = lines.iter().map(tie).collect();
        let tied = ties.iter().find(|tie| tie.by_line).unwrap_or(&ties[0]).entries.first();
        self.checked.check.entry = tied.map(|placement| placement.entry.index);
        self.prefix(&ties);
        if citation.is_garbled {
            self.doubt("its line cannot be read");
        }
        for (lines, tie) in lines.into_iter().zip(&ties) {
            self.place(lines, tie, row_cites);
        }
        self.keep_prefix_of_wrong_line();
        if matches!(self.target, CitedFile::Unknown(NO_SOURCE)) && is_alone && citation.in_row {
            self.conflict();
        }
    }

    fn finding(&self, rule: Rule, message: String) -> Finding {
        let skill = self.all.context.skill;
        let finding = Finding::new(rule, skill, &self.page.document, &self.citation.span, message);
        self.checked
            .check
            .entry
            .into_iter()
            .fold(finding, |finding, index| finding.about_entry(&skill.entries()[index]))
    }

    fn sentences(&self) -> Option<&'c Sentences<'a>> {
        self.sentences.get_or_init(|| Some(Sentences::of(&self.page.lines_from(self.citation.line).next()?))).as_ref()
    }

    fn code_words(&self) -> &'c [&'a str] {
        let written = self.page.text().slice(&self.citation.span);
        self.sentences().map_or(&[], |sentences| &sentences.around(written).code_words)
    }

    fn refute(&mut self, finding: Finding) {
        if self.all.context.sources.iter().any(|source| source.ambiguous.contains(self.path)) {
            return self.doubt("its path names one file from the repository's top, and another from `source_root`");
        }
        self.checked.check.verdict = Verdict::Refuted;
        if self.checked.findings.iter().all(|known| known.rule != finding.rule) {
            self.checked.findings.push(finding);
        }
    }

    /// A page may say where something used to be.
    fn refute_target(&mut self, finding: Finding) {
        let stance = self.all.stances[self.citation.page].get_or_init(|| Stance::of(self.page));
        let written = self.page.text().slice(&self.citation.span);
        let sentence = self.sentences().map_or("", |sentences| sentences.around(written).text);
        match stance.excuse_citation(self.citation.line, &sentence.replace(written, "")) {
            Some(mark) => self.doubt(mark.to_string()),
            None => self.refute(finding),
        }
    }

    fn doubt(&mut self, reason: impl Into<String>) {
        let check = &mut self.checked.check;
        check.verdict = check.verdict.max(Verdict::Unverifiable);
        check.reason.get_or_insert_with(|| reason.into());
    }

    fn edit(&self, span: &Span, new: impl ToString) -> Result<Edit, NoFix> {
        let edit = Edit::new(self.all.context.skill, &self.page.document, span.clone(), new.to_string());
        if self.page.is_manual(span.start) { Err("a citation is inside a [MANUAL:] block".into()) } else { Ok(edit) }
    }

    /// The edits that make `lines` start at `line`. A range keeps its length, as far as the file goes.
    fn shift(&self, lines: &Lines, line: u32, file: &SourceFile) -> Result<Vec<Edit>, NoFix> {
        let end = line.saturating_add(lines.end().saturating_sub(lines.first.value)).min(file.text().line_count());
        [(Some(&lines.first), line), (lines.last.as_ref(), end)]
            .into_iter()
            .filter_map(|(old, new)| Some(self.edit(&old.filter(|number| number.value != new)?.span, new)))
            .collect()
    }

    fn place(&mut self, lines: Option<&'a Lines>, tie: &Tie<'p, 'a>, row_cites: &mut FxHashSet<(&'c str, u32)>) {
        let line = lines.map(|lines| lines.first.value);
        let repeats = |placement: &&Placement<'a>| {
            let is_whole_file = matches!(placement.status, EntryStatus::FileMissing | EntryStatus::Escapes);
            placement.status.truth() == Verdict::Refuted
                && (is_whole_file || line.is_some() && placement.entry.line_number() == line)
        };
        if !tie.entries.is_empty()
            && (tie.entries.iter().all(repeats) || !tie.by_line && tie.entries.iter().any(repeats))
        {
            return self.repeat(lines, &tie.entries);
        }
        let written = &self.citation.path;
        match (self.target.clone(), lines) {
            (target, _) if target.escapes() => {
                self.refute(self.finding(Rule::PathEscape, format!("{written} leads outside the source")))
            }
            (CitedFile::Unread(source, Unread::Missing), _) => {
                let namesakes = self.all.context.namesakes(self.path).iter().take(4);
                let candidates = namesakes.map(|(source, file)| source.cited_path(file).to_owned()).collect();
                let finding = self.finding(Rule::CitationTarget, format!("{written} does not exist"));
                self.refute_target(Finding { candidates, ..finding.resting_on(source) });
            }
            (CitedFile::Unread(_, Unread::Folder | Unread::Binary | Unread::TooLarge), None) => self.doubt(FILE_EXISTS),
            (CitedFile::Unread(_, why), _) => self.doubt(format!("its file cannot be read: {why}")),
            (CitedFile::Unknown(reason), _) => self.doubt(reason),
            (CitedFile::File(source, file), Some(lines)) => self.line(source, file, lines, tie, row_cites),
            (CitedFile::File(_, file), None) => {
                let subject = Subject::new(self.all.context, self.citation, file, &tie.entries, self.code_words());
                if !matches!(subject.bearing(None, false, &[]), Bearing::BearsOut) {
                    self.doubt(FILE_EXISTS);
                }
            }
            (CitedFile::Escapes, _) => {}
        }
    }

    fn repeat(&mut self, lines: Option<&Lines>, entries: &[&Placement<'a>]) {
        self.checked.check.verdict = Verdict::Refuted;
        let edits = match (destination(entries[0]), lines, self.target) {
            (Ok(line), ..) if entries.iter().any(|placement| destination(placement) != Ok(line)) => {
                Err("a citation's line belongs to several entries".into())
            }
            (Ok(line), Some(lines), CitedFile::File(_, file)) => self.shift(lines, line, file),
            _ => Ok(Vec::new()),
        };
        let location = Location::of(self.all.context.skill, &self.page.document, self.citation.span.start);
        self.repeats.push(Repeat { entry: entries[0].entry.index, location, edits });
    }

    /// With no source, a row and the map can still contradict each other.
    fn conflict(&mut self) {
        let ([subject], [lines]) = (&*self.citation.subjects, self.citation.lines.as_slice()) else { return };
        let entries = self.all.ties.named(subject);
        let agrees = |placement: &&Placement<'a>| match (&placement.path, placement.entry.line_number()) {
            (Some(path), Some(line)) => {
                let is_here =
                    path == self.path && (lines.first.value == 1 || (lines.first.value..=lines.end()).contains(&line));
                is_here || placement.entry.is_module() || self.all.cited.contains(&(path.clone(), line))
            }
            _ => true,
        };
        let Some(first) = entries.first().filter(|_| !entries.iter().any(agrees)) else { return };
        let (file, line) = (first.path.as_deref().unwrap_or_default(), first.entry.line.unwrap_or_default());
        self.checked.check.entry = Some(first.entry.index);
        let message =
            format!("{subject} is cited at {}:{} here, but the map has {file}:{line}", self.path, lines.first.value);
        // One of the two is false, but which is not known, so the citation stays unverifiable.
        self.checked.findings.push(self.finding(Rule::CitationConflict, message));
    }
}
