//! The findings about inline citations. One that no entry backs is normal, and is still opened.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::check::{CheckRef, Checked, ClaimKind, Truth};
use super::context::{CitedFile, Context, NO_SOURCE};
use super::finding::{Basis, Edit, Finding, Location, NoFix};
use super::landing::{Landing, landing};
use super::lines::destination;
use super::placement::{EntryStatus, Placement};
use super::registry::Rule;
use super::ties::{Tie, Ties};
use crate::api::{Bindings, Name};
use crate::base::text::{Span, counted};
use crate::skill::citation::Lines;
use crate::skill::map::Method;
use crate::skill::{Citation, Page, Prefix};
use crate::source::{Source, SourceFile, Unread};

/// The bytes before a citation in which the name that it is about may stand.
const SENTENCE: usize = 400;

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
}

pub(super) fn check<'a>(context: &'a Context<'a>, placements: &[Placement<'a>]) -> Vec<(Checked<'a>, Vec<Repeat>)> {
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
    let all = Citations { context, nothing_matched, cited: cited.collect(), ties };
    skill
        .citations
        .par_chunk_by(|a, b| (a.page, a.line) == (b.page, b.line))
        .flat_map_iter(|row| all.row(row))
        .collect()
}

impl<'p, 'a> Citations<'p, 'a> {
    /// The citations of one line of Markdown.
    fn row(&self, row: &'a [Citation]) -> Vec<(Checked<'a>, Vec<Repeat>)> {
        let opened: Vec<_> = row.iter().map(|citation| self.ties.open(citation)).collect();
        let places = row
            .iter()
            .zip(&opened)
            .flat_map(|(citation, (path, _))| citation.lines.iter().map(|lines| (path.as_str(), lines.first.value)));
        let mut row_cites: FxHashSet<_> = places.collect();
        let mut results = Vec::new();
        for (citation, (path, target)) in row.iter().zip(&opened) {
            let mut one = CitationCheck::new(self, citation, path, target);
            one.run(row.len() == 1, &mut row_cites);
            results.push((one.checked, one.repeats));
        }
        results
    }
}

/// One citation while it is checked.
struct CitationCheck<'c, 'p, 'a> {
    all: &'c Citations<'p, 'a>,
    citation: &'a Citation,
    page: &'a Page,
    path: &'c str,
    target: &'c CitedFile<'a>,
    checked: Checked<'a>,
    repeats: Vec<Repeat>,
}

impl<'c, 'p, 'a> CitationCheck<'c, 'p, 'a> {
    fn new(all: &'c Citations<'p, 'a>, citation: &'a Citation, path: &'c str, target: &'c CitedFile<'a>) -> Self {
        let page = &all.context.skill.pages[citation.page];
        let line = citation.lines.first().map_or(1, |lines| lines.first.value);
        let check = CheckRef {
            kind: ClaimKind::Citation,
            verdict: Truth::Verified,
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
            checked: Checked { check, findings: Vec::new() },
            repeats: Vec::new(),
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

    /// The text just before the citation, where no table row says what it is about.
    fn sentence(&self) -> &'a str {
        let (text, end) = (self.page.text(), self.citation.span.start);
        let start = text
            .as_str()
            .floor_char_boundary(end.saturating_sub(SENTENCE).max(text.line_span(self.citation.line).start));
        if self.citation.in_row { "" } else { text.slice(&(start..end)) }
    }

    fn refute(&mut self, finding: Finding) {
        self.checked.check.verdict = Truth::Refuted;
        if self.checked.findings.iter().all(|known| known.rule != finding.rule) {
            self.checked.findings.push(finding);
        }
    }

    fn doubt(&mut self, reason: impl Into<String>) {
        let check = &mut self.checked.check;
        check.verdict = check.verdict.max(Truth::Unverifiable);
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

    fn prefix(&mut self, ties: &[Tie<'p, 'a>]) {
        let (citation, is_ast) = (self.citation, self.citation.prefix == Prefix::Ast);
        let Some(span) = &citation.prefix_span else { return };
        let disagrees = |tie: &&Tie<'p, 'a>| tie.is_ast() == Some(!is_ast);
        // In a list, a line that is no entry's may be evidence, which `[SRC:]` is right for.
        let tie = ties
            .iter()
            .find(disagrees)
            .filter(|_| ties.iter().all(|tie| disagrees(&tie) || is_ast && tie.is_ast().is_none()));
        let (right, origin) = if is_ast { (Prefix::Src, "read by eye") } else { (Prefix::Ast, "matched by ast-grep") };
        let is_blanket = is_ast && self.all.nothing_matched;
        let message = match tie {
            _ if is_blanket => "no entry came from ast-grep, so the prefix must be SRC".to_owned(),
            Some(tie) => format!("{} was {origin}, so the prefix must be {right}", tie.entries[0].entry.name),
            None => return,
        };
        let mut finding = self.finding(Rule::CitationPrefix, message);
        let is_recorded = |placement: &&Placement<'a>| {
            citation.lines.iter().any(|lines| placement.entry.line_number() == Some(lines.first.value))
        };
        if let (CitedFile::File(source, _), false) =
            (self.target, is_blanket || tie.is_some_and(|tie| tie.entries.iter().any(is_recorded)))
        {
            finding = finding.resting_on(source);
        }
        let is_shared = citation.lends_prefix && !is_blanket;
        let objection = finding.basis.objection().or(is_shared.then_some("other citations share its prefix".into()));
        self.checked.findings.push(finding.mended_by(objection.map_or_else(|| self.edit(span, right), Err)));
    }

    fn place(&mut self, lines: Option<&Lines>, tie: &Tie<'p, 'a>, row_cites: &mut FxHashSet<(&'c str, u32)>) {
        let line = lines.map(|lines| lines.first.value);
        let repeats = |placement: &&Placement<'a>| {
            let is_whole_file = matches!(placement.status, EntryStatus::FileMissing | EntryStatus::Escapes);
            placement.status.truth() == Truth::Refuted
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
                self.refute(Finding { candidates, ..finding.resting_on(source) });
            }
            (CitedFile::Unread(_, Unread::Folder | Unread::Binary | Unread::TooLarge), None) => {}
            (CitedFile::Unread(_, why), _) => self.doubt(format!("its file cannot be read: {why}")),
            (CitedFile::Unknown(reason), _) => self.doubt(reason),
            (CitedFile::File(source, file), Some(lines)) => self.line(source, file, lines, tie, row_cites),
            (CitedFile::File(..) | CitedFile::Escapes, _) => {}
        }
    }

    fn repeat(&mut self, lines: Option<&Lines>, entries: &[&Placement<'a>]) {
        self.checked.check.verdict = Truth::Refuted;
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

    fn line(
        &mut self,
        source: &'a Source,
        file: &'a SourceFile,
        lines: &Lines,
        tie: &Tie<'p, 'a>,
        row_cites: &mut FxHashSet<(&'c str, u32)>,
    ) {
        let (line, length) = (lines.first.value, file.text().line_count());
        if line == 0 || line.max(lines.end()) > length.max(1) {
            let message = format!(
                "{} has {}, so no line {}",
                self.citation.path,
                counted(length as usize, "line"),
                if line == 0 { 0 } else { line.max(lines.end()) }
            );
            return self.refute(self.finding(Rule::CitationTarget, message).resting_on(source));
        } else if tie.by_line {
            let is_borne_out =
                |placement: &&Placement<'a>| placement.status == EntryStatus::Verified || placement.bindings.is_some();
            if !tie.entries.iter().any(is_borne_out) {
                self.doubt("its entry is unverifiable");
            }
            return;
        } else if self.citation.prefix == Prefix::Src
            && line > 1
            && lines.last.is_none()
            && file.text().line(line).trim().is_empty()
        {
            return self.doubt("it lands on a blank line, which shows nothing");
        } else if self.citation.prefix == Prefix::Src || line == 1 {
            return;
        }
        let outline = match file.outline() {
            Ok(outline) => outline,
            Err(why) => return self.doubt(format!("its file cannot be outlined: {why}")),
        };
        let untied = |subject: &String| {
            let name = Name::parse(subject)?.in_library(&self.all.context.libraries);
            let declared: Vec<_> = name
                .definitions(file, outline)
                .into_iter()
                .filter(|definition| definition.kind.is_declaration())
                .collect();
            (!declared.is_empty()).then(|| Bindings::of(file, declared, &name))
        };
        let untied: Vec<_> =
            self.citation.subjects.iter().filter(|_| tie.entries.is_empty()).filter_map(untied).collect();
        let subjects: Vec<_> =
            tie.entries.iter().filter_map(|placement| placement.bindings.as_ref()).chain(&untied).collect();
        let fault = match landing(file, outline, lines, &subjects, self.sentence()) {
            Landing::Fine => return,
            Landing::Unclear => return self.doubt("it lands inside a definition, and its subject is not known"),
            Landing::On(fault) => fault,
        };
        let answer: Result<u32, NoFix> = match (tie.entries.as_slice(), untied.as_slice()) {
            _ if self.citation.subjects.len() > 1 => Err("its row has several subjects".into()),
            ([only], _) => {
                only.true_line().filter(|_| only.bindings.is_some()).ok_or("its subject's line is not known".into())
            }
            ([], [only]) => only.best_line().ok_or("several lines define its subject".into()),
            _ => Err("its subject is not known".into()),
        };
        let truth =
            answer.map(|line| format!("; {} is defined on line {line}", self.citation.subjects[0])).unwrap_or_default();
        let message = format!("line {line} of {} is {fault}{truth}", self.citation.path);
        let mut finding = self.finding(Rule::CitationLine, message).showing(source, file, answer.unwrap_or(line));
        finding.definition_lines = if let [only] = subjects.as_slice() { only.lines() } else { Vec::new() };
        if let (None, [subject], false) = (&finding.export, &*self.citation.subjects, untied.is_empty()) {
            finding = finding.about(subject);
        }
        let edits = answer.and_then(|line| match Basis::of(source).objection() {
            Some(objection) => Err(objection),
            None if !row_cites.insert((self.path, line)) => Err("its row already cites the definition".into()),
            None => self.shift(lines, line, file),
        });
        match edits {
            Ok(edits) => finding.edits = edits,
            Err(why) => finding.withhold_fix(why),
        }
        self.refute(finding);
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
