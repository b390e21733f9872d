//! Whether the cited line of a file bears its citation out, and which line would.

use rustc_hash::FxHashSet;

use super::slip::{Cited, Slip};
use super::{CitationCheck, FILE_EXISTS};
use crate::base::text::{counted, words};
use crate::rules::citation_subject::{Bearing, Subject};
use crate::rules::finding::{Basis, Edit, Finding, NoFix};
use crate::rules::landing::landing;
use crate::rules::placement::{EntryStatus, Placement};
use crate::rules::registry::Rule;
use crate::rules::ties::Tie;
use crate::semantic::{Bindings, Name};
use crate::skill::citation::{Heading, Lines};
use crate::skill::markdown::{Block, Line, cells};
use crate::skill::sentence::Sentences;
use crate::skill::{Citation, Prefix};
use crate::source::{Source, SourceFile};
use crate::syntax::Definition;

/// The bytes before a citation in which the name that it is about may stand.
const SENTENCE: usize = 400;
/// The lines above a citation that are read as its section.
const PASSAGE: usize = 100;

const LINE_EXISTS: &str = "the line exists, but nothing ties it to what the skill says";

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

impl<'c, 'p, 'a> CitationCheck<'c, 'p, 'a> {
    pub(super) fn line(
        &mut self,
        source: &'a Source,
        file: &'a SourceFile,
        lines: &'a Lines,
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
            self.note_words(source, file, lines);
            return self.refute_target(self.finding(Rule::CitationTarget, message).resting_on(source));
        }
        let is_borne_out =
            |placement: &&Placement<'a>| placement.status == EntryStatus::Verified || placement.bindings.is_some();
        if tie.by_line && !tie.entries.iter().any(is_borne_out) {
            return self.doubt("its entry is unverifiable");
        } else if tie.by_line && tie.by_subject {
            self.holding += 1;
            return;
        }
        self.note_words(source, file, lines);
        let named = self.all.ties.of_subjects(self.path, self.citation);
        let subject = Subject::new(self.all.context, self.citation, file, &named, self.code_words());
        if let Some(fault) = self.fault(file, lines, tie, &named, &subject) {
            let wrong = WrongLine { source, file, lines, fault };
            self.refute_line(&wrong, &named, &subject, row_cites);
        }
    }

    /// Notes whether the lines spell what the citation is about, for the search for a slip. `:L1` may mean the file.
    fn note_words(&mut self, source: &'a Source, file: &'a SourceFile, lines: &'a Lines) {
        let is_telling = |word: &&str| !self.all.context.libraries.contains(word);
        let mut words: Vec<_> = self.code_words().iter().copied().filter(is_telling).collect();
        if words.is_empty() && self.citation.heading != Heading::Plain {
            words.extend(self.citation.about().iter().filter_map(|name| Some(Name::parse(name)?.last)));
        }
        let cited = Cited { source, file, lines, words };
        if cited.holds() {
            self.holding += 1;
        } else if lines.end() > 1 && !cited.words.is_empty() {
            self.missing.push(cited);
        }
    }

    pub(super) fn refute_slipped(&mut self, &Cited { source, file, lines, .. }: &Cited<'a>, slip: &Slip) {
        let line = lines.first.value;
        let true_line = u32::try_from(i64::from(line) + slip.distance).unwrap_or(line);
        let edits = match Basis::of(source).objection() {
            Some(objection) => Err(objection),
            None if slip.is_unique => self.shift(lines, true_line, file),
            None => Err("several distances fit its file's citations".into()),
        };
        let is_about_line = |finding: &Finding| matches!(finding.rule, Rule::CitationLine | Rule::CitationTarget);
        // A finding that has its answer stands. It may be about another line of the same list.
        let mut findings = self.checked.findings.iter_mut();
        if let Some(mended) = findings.find(|finding| is_about_line(finding) && !finding.edits.is_empty()) {
            if mended.edits.iter().all(|edit| edit.span != lines.first.span) {
                mended.edits.extend(edits.unwrap_or_default());
            }
            return;
        }
        let message = format!(
            "line {line} of {} lacks the code that is cited; line {true_line} has it, and {} of that file miss theirs by as much",
            self.citation.path,
            counted(slip.slipped.len() - 1, "other citation"),
        );
        let finding = self.finding(Rule::CitationLine, message).showing(source, file, true_line);
        self.checked.findings.retain(|finding| !is_about_line(finding));
        self.refute_with(finding, edits);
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
            Bearing::Defines(other) if subject.is_declared_with(other) && self.is_at_members_of(other, file) => {}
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
        self.refute_with(finding, edits);
    }

    fn refute_with(&mut self, mut finding: Finding, edits: Result<Vec<Edit>, NoFix>) {
        match edits {
            Ok(edits) => finding.edits = edits,
            Err(why) => finding.withhold_fix(why),
        }
        self.refute(finding);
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

    /// Whether the citation's section has a table whose rows name members of `definition`.
    fn is_at_members_of(&self, definition: &Definition, file: &SourceFile) -> bool {
        let above = (1..=self.citation.line).rev().take(PASSAGE).filter_map(|number| self.page.line(number));
        let below = self.page.lines_from(self.citation.line + 1).take(PASSAGE);
        let is_in_section =
            |line: &Line<'_>| line.block != Block::Heading || line.content.to_lowercase().contains("props");
        let rows = above
            .take_while(is_in_section)
            .chain(below.take_while(is_in_section))
            .filter(|line| line.block == Block::Row);
        let mut names = rows.filter_map(|row| words(cells(row.content).first()?).next());
        let is_subject = |name: &str| self.citation.about().iter().any(|subject| subject == name);
        names.any(|name| {
            !is_subject(name) && name != definition.name && file.text().spells_in(name, definition.span.clone())
        })
    }

    /// The text just before the citation, where no table row says what it is about.
    fn lead_in(&self) -> &'a str {
        let (text, end) = (self.page.text(), self.citation.span.start);
        let start = text
            .as_str()
            .floor_char_boundary(end.saturating_sub(SENTENCE).max(text.line_span(self.citation.line).start));
        if self.citation.in_row { "" } else { text.slice(&(start..end)) }
    }
}
