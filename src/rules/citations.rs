//! The findings about inline citations. One that no entry backs is normal, and is still opened.

use std::cell::OnceCell;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::check::{CheckRef, Checked, ClaimKind, Truth};
use super::citation_subject::{Bearing, Subject};
use super::context::{CitedFile, Context, NO_SOURCE};
use super::finding::{Basis, Edit, Finding, Location, NoFix};
use super::landing::landing;
use super::lines::destination;
use super::placement::{EntryStatus, Placement};
use super::registry::Rule;
use super::ties::{Tie, Ties};
use crate::api::{Bindings, Name, Sightings, search};
use crate::base::text::{Span, counted};
use crate::skill::citation::{Lines, Purpose};
use crate::skill::map::Method;
use crate::skill::markdown::Block;
use crate::skill::sentence::Sentences;
use crate::skill::{Citation, Page, Prefix};
use crate::source::{Source, SourceFile, Unread};

/// The bytes before a citation in which the name that it is about may stand.
const SENTENCE: usize = 400;
/// The lines above a citation that are read as its section.
const PASSAGE: usize = 100;

const LINE_EXISTS: &str = "the line exists, but nothing ties it to what the skill says";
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
    let exports = skill.entries().iter().map(|entry| entry.name.as_str()).collect();
    let strays = stray_subjects(context, &ties);
    let strays = context.trees().map(|(_, tree)| search(tree, &strays)).collect();
    let all = Citations { context, nothing_matched, cited: cited.collect(), exports, strays, ties };
    skill
        .citations
        .par_chunk_by(|a, b| (a.page, a.line) == (b.page, b.line))
        .flat_map_iter(|row| all.row(row))
        .collect()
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
    fn row(&self, row: &'a [Citation]) -> Vec<(Checked<'a>, Vec<Repeat>)> {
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
            results.push((one.checked, one.repeats));
        }
        results
    }
}

/// What a line is that refutes its citation.
#[derive(thiserror::Error, Debug)]
enum Fault {
    #[error("is {0}")]
    NoMatch(&'static str),
    #[error("defines {0}")]
    Rival(String),
}

struct WrongLine<'l, 'a> {
    source: &'a Source,
    file: &'a SourceFile,
    lines: &'l Lines,
    fault: Fault,
}

/// Where the cited file declares what the citation's own row, heading or sentence names.
fn declared_subjects<'s, 'a>(
    citation: &Citation,
    named: &[&'s Placement<'a>],
    subject: &'s Subject<'_, 'a>,
) -> Vec<&'s Bindings<'a>> {
    if !named.is_empty() {
        return named.iter().filter_map(|placement| placement.bindings.as_ref()).collect();
    }
    let declares =
        |bindings: &&Bindings<'_>| bindings.definitions.iter().any(|definition| definition.kind.is_declaration());
    subject.bindings.iter().filter(declares).filter(|_| !citation.subjects.is_empty()).collect()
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
            sentences,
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

    /// Another prefix would hide a wrong line. So the prefix is judged once the line is right, or about to be.
    fn keep_prefix_of_wrong_line(&mut self) {
        let findings = &mut self.checked.findings;
        let Some(wrong_line) = findings.iter().find(|finding| finding.rule == Rule::CitationLine) else { return };
        if wrong_line.edits.is_empty() || !self.all.nothing_matched || self.citation.lines.len() > 1 {
            findings.retain(|finding| finding.rule != Rule::CitationPrefix);
        }
    }

    fn sentences(&self) -> Option<&'c Sentences<'a>> {
        self.sentences.get_or_init(|| Some(Sentences::of(&self.page.lines_from(self.citation.line).next()?))).as_ref()
    }

    fn code_words(&self) -> &'c [&'a str] {
        let written = self.page.text().slice(&self.citation.span);
        self.sentences().map_or(&[], |sentences| &sentences.around(written).code_words)
    }

    /// Whether the row, item or section that the citation ends writes `name`, whose line may then be evidence.
    fn speaks_of(&self, name: &str) -> bool {
        let own_line = self.page.lines_from(self.citation.line).next();
        let ends_section = own_line.is_some_and(|line| line.block == Block::Prose && !line.starts_item());
        let above = (1..self.citation.line).rev().take(if ends_section { PASSAGE } else { 0 });
        let above = above.filter_map(|number| self.page.lines_from(number).next());
        let mut passage = above.take_while(|line| line.block != Block::Heading);
        self.sentences().is_some_and(|sentences| sentences.spell(name))
            || passage.any(|line| Sentences::of(&line).spell(name))
    }

    /// The text just before the citation, where no table row says what it is about.
    fn lead_in(&self) -> &'a str {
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
        }
        let is_borne_out =
            |placement: &&Placement<'a>| placement.status == EntryStatus::Verified || placement.bindings.is_some();
        if tie.by_line && !tie.entries.iter().any(is_borne_out) {
            return self.doubt("its entry is unverifiable");
        } else if tie.by_line && tie.by_subject {
            return;
        }
        let named = self.all.ties.of_subjects(self.path, self.citation);
        let subject = Subject::new(self.all.context, self.citation, file, &named, self.code_words());
        if let Some(fault) = self.fault(file, lines, tie, &named, &subject) {
            let wrong = WrongLine { source, file, lines, fault };
            self.refute_line(&wrong, &named, &subject, row_cites);
        }
    }

    /// What the line is, if that refutes the citation. A line that proves nothing is noted as a doubt.
    fn fault(
        &mut self,
        file: &'a SourceFile,
        lines: &Lines,
        tie: &Tie<'p, 'a>,
        named: &[&Placement<'a>],
        subject: &Subject<'_, 'a>,
    ) -> Option<Fault> {
        let (citation, line) = (self.citation, lines.first.value);
        if citation.prefix == Prefix::Ast && line > 1 && !tie.by_line {
            match file.outline() {
                Ok(outline) => {
                    let declared = declared_subjects(citation, named, subject);
                    if let Some(fault) = landing(file, outline, lines, &declared, self.lead_in()) {
                        return Some(Fault::NoMatch(fault));
                    }
                }
                Err(why) => self.doubt(format!("its file cannot be outlined: {why}")),
            }
        } else if line > 1 && lines.last.is_none() && file.text().line(line).trim().is_empty() {
            self.doubt("it lands on a blank line, which shows nothing");
        }
        let name = citation.about().first().and_then(|name| Name::parse(name)).map_or("", |name| name.last);
        let elsewhere: Vec<_> = self.all.strays.iter().filter_map(|strays| strays.get(name)).collect();
        let is_export = citation.about().iter().any(|name| self.all.exports.contains(name.as_str()));
        match subject.bearing(Some(lines), is_export, &elsewhere) {
            Bearing::BearsOut => {}
            Bearing::Defines(other) if self.speaks_of(&other.name) => self.doubt(LINE_EXISTS),
            Bearing::Defines(other) => return Some(Fault::Rival(other.path())),
            Bearing::Exists => self.doubt(if line.max(lines.end()) == 1 { FILE_EXISTS } else { LINE_EXISTS }),
        }
        None
    }

    fn refute_line(
        &mut self,
        &WrongLine { source, file, lines, ref fault }: &WrongLine<'_, 'a>,
        named: &[&Placement<'a>],
        subject: &Subject<'_, 'a>,
        row_cites: &mut FxHashSet<(&'c str, u32)>,
    ) {
        let (citation, line) = (self.citation, lines.first.value);
        let declared = declared_subjects(citation, named, subject);
        let answer: Result<u32, NoFix> = match (named, declared.as_slice()) {
            _ if citation.subjects.len() > 1 => Err("its row has several subjects".into()),
            ([only], _) => {
                only.true_line().filter(|_| only.bindings.is_some()).ok_or("its subject's line is not known".into())
            }
            ([], [only]) => only.best_line().ok_or("several lines define its subject".into()),
            _ => Err("its subject is not known".into()),
        };
        let name = citation.about().first().map_or("", String::as_str);
        let is_rival = matches!(fault, Fault::Rival(_));
        let truth = match answer {
            Ok(line) => format!("; {name} is defined on line {line}"),
            Err(_) if is_rival => format!(", not {name}"),
            Err(_) => String::new(),
        };
        let message = format!("line {line} of {} {fault}{truth}", citation.path);
        // The line may be another entry's, which the finding is not about.
        self.checked.check.entry = named.first().map(|placement| placement.entry.index);
        let mut finding = self.finding(Rule::CitationLine, message).showing(source, file, answer.unwrap_or(line));
        finding.definition_lines = if let [only] = declared.as_slice() { only.lines() } else { Vec::new() };
        if finding.export.is_none() && citation.about().len() == 1 && (!declared.is_empty() || is_rival) {
            finding = finding.about(name);
        }
        let edits = answer.and_then(|line| match Basis::of(source).objection() {
            Some(objection) => Err(objection),
            None if subject.says_more_than_its_definition() => {
                Err("its subject's definition would not show what the sentence says".into())
            }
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
