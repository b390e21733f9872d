//! What a rule reports: a finding, with the edits that would mend it.

use std::cmp::Reverse;
use std::path::PathBuf;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::registry::Rule;
use crate::base::regex;
use crate::base::severity::Severity;
use crate::base::text::{Document, Span, Text};
use crate::skill::{Entry, Skill};
use crate::source::{Guard, PackageSpec, Source, SourceFile, path};

/// The bytes of a long line that an excerpt keeps on either side of its subject.
const MARGIN: usize = 100;
/// The bytes of a claim that a narrow terminal shows whole.
const LONG_CLAIM: usize = 60;

/// A place in one of the skill's files.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Location {
    /// The path from the project's top.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column in characters, from 1.
    pub column: u32,
}

impl Location {
    pub(crate) fn of(skill: &Skill, document: &Document, offset: usize) -> Self {
        let position = document.text.position(offset);
        Self { file: skill.shown(&document.path), line: position.line, column: position.column }
    }
}

/// A line of the library's source.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct SourceLine {
    /// The path as the skill would cite it.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// Its text, cut short if it is long.
    pub text: String,
}

impl SourceLine {
    pub(crate) fn of(source: &Source, file: &SourceFile, line: u32) -> Self {
        Self::in_file(source.cited_path(&file.path), file, line)
    }

    pub(crate) fn in_file(shown: &str, file: &SourceFile, line: u32) -> Self {
        let text = file.text().line(line);
        let text = text[..text.floor_char_boundary(2 * MARGIN)].to_owned();
        Self { file: shown.to_owned(), line, text }
    }
}

/// A signature as the skill writes it and as the source declares it, each on one line.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct Signatures {
    /// In the skill.
    pub written: String,
    /// In the source.
    pub declared: String,
}

/// One replacement in one of the skill's files.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct Edit {
    /// Where `old` starts.
    #[serde(flatten)]
    pub location: Location,
    /// The text that goes; empty for an insertion.
    pub old: String,
    /// The text that takes its place.
    pub new: String,
    #[serde(skip)]
    pub(crate) path: PathBuf,
    #[serde(skip)]
    pub(crate) span: Span,
}

impl Edit {
    pub(crate) fn new(skill: &Skill, document: &Document, span: Span, new: impl Into<String>) -> Self {
        let (location, old) = (Location::of(skill, document, span.start), document.text.slice(&span).to_owned());
        Self { location, old, new: new.into(), path: document.path.clone(), span }
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        (&self.path, &self.span, &self.new) == (&other.path, &other.span, &other.new)
    }
}

/// The line that makes a claim, or the part of a long line around it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Excerpt {
    pub(crate) text: String,
    pub(crate) highlight: Span,
    /// Where the highlight starts, if not at the finding's own place.
    pub(crate) column: Option<u32>,
}

impl Excerpt {
    pub(crate) fn of(text: &Text, span: &Span) -> Self {
        let (all, line) = (text.as_str(), text.line_span(text.line_of(span.start)));
        let start = span.start.min(line.end);
        let end = all.floor_char_boundary(span.end.min(line.end).min(start + 2 * MARGIN));
        let from = all.floor_char_boundary(start.saturating_sub(MARGIN).max(line.start));
        let to = all.floor_char_boundary((end + MARGIN).min(line.end));
        Self { text: all[from..to].to_owned(), highlight: start - from..end - from, column: None }
    }
}

/// What a finding rests on, which decides whether it may be fixed or recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    /// The skill's own files, or the version of the source that it describes.
    Sound,
    /// Another commit, read under the drift override.
    OtherCommit,
    /// A plain folder that may hold another version.
    UnprovenFolder,
}

impl Basis {
    pub(crate) fn of(source: &Source) -> Self {
        match source.reading.guard {
            _ if source.is_authentic => Self::Sound,
            Guard::Overridden => Self::OtherCommit,
            _ => Self::UnprovenFolder,
        }
    }

    /// Why no edit may come from it.
    pub(crate) fn objection(self) -> Option<NoFix> {
        match self {
            Self::Sound => None,
            Self::OtherCommit => Some(NoFix::Because("the commit that was read is not the pin")),
            Self::UnprovenFolder => Some(NoFix::UnprovenFolder),
        }
    }
}

/// Why a finding comes without its edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NoFix {
    #[error("the folder may hold another version; pass --assume-pinned if it does not")]
    UnprovenFolder,
    #[error("{0}")]
    Because(&'static str),
}

impl From<&'static str> for NoFix {
    fn from(why: &'static str) -> Self {
        Self::Because(why)
    }
}

/// Why a finding does not fail the run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub(crate) enum Excuse {
    /// A waiver in the configuration describes it.
    Waived {
        /// The waiver's reason.
        reason: String,
        /// The waiver's last day.
        expires: String,
    },
    /// The baseline holds it.
    Baselined {
        /// Why a Critical finding may stay, and until when.
        #[serde(flatten)]
        deferral: Option<Deferral>,
    },
    /// `drift --repin --accept` has taken it as reviewed.
    Accepted,
}

/// Why Critical findings may stay in a baseline, and until when.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Deferral {
    /// Why they may stay.
    pub(crate) reason: String,
    /// The last day on which that holds, in UTC.
    #[schemars(with = "String", extend("format" = "date"))]
    pub(crate) expires: Date,
}

/// One place at which a finding's fault stands.
#[derive(Clone, Debug)]
pub(crate) struct Occurrence {
    pub(crate) location: Location,
    pub(crate) export: Option<String>,
    pub(crate) fault: Option<String>,
    /// Where the callee is named, if the fault is in a call.
    pub(crate) callee: Option<Location>,
}

/// What stays the same about a finding when lines move, its wording changes or the skill gets a new version.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Identity {
    /// Text, so that a baseline may hold the rules of another release.
    pub(crate) rule: String,
    pub(crate) file: String,
    pub(crate) subject: String,
    /// What changed upstream. A record without it stands for any change of its subject.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) change: Option<String>,
    /// The skill's own words. A record without them stands for any fault of its subject.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) fault: Option<String>,
}

/// When a refuted use held, as far as the releases that were read tell.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct History {
    /// The newest release in which it holds; null if none that was read has it.
    pub last_true: Option<String>,
    /// The oldest release after that one which refutes it.
    pub first_false: String,
    /// How many releases this rests on, with the one that was audited.
    pub releases_read: usize,
}

/// The `title` and `source` of a finding's record in a gap ledger.
#[derive(Clone, Debug)]
pub(crate) struct GapLabel {
    pub(crate) title: String,
    pub(crate) source: String,
}

/// One defect. Its rule, place and export identify it; its wording may change.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// The rule that fired.
    pub rule: Rule,
    /// How grave it is.
    pub severity: Severity,
    /// The export that it is about.
    pub export: Option<String>,
    /// The index in the map of the entry that it is about, or that its citation is tied to.
    pub entry_index: Option<usize>,
    /// What is wrong.
    pub message: String,
    /// The skill's own words that are at fault, by which a waiver or a baseline tells it from others on the export.
    pub fault: Option<String>,
    /// What to do about this very fault, where more can be said than its rule's cure.
    pub help: Option<String>,
    /// Where the claim is made.
    pub location: Location,
    /// The lines of the cited file that do define the name.
    pub definition_lines: Vec<u32>,
    /// The source line that shows the truth.
    pub(crate) source: Option<SourceLine>,
    /// The two signatures that were compared.
    pub(crate) signatures: Option<Signatures>,
    /// What may be meant, the likeliest first: names that fit in an example, or else places, as `file` or `file:line`.
    pub candidates: Vec<String>,
    /// The citations, or the places in examples, that repeat the same mistake.
    pub repeats: Vec<Location>,
    /// The repeats in examples, each of which a baseline must hold.
    #[serde(skip)]
    pub(crate) later: Vec<Occurrence>,
    #[serde(skip)]
    pub(crate) callee: Option<Location>,
    /// The release that refutes it, if a registry has that.
    #[serde(skip)]
    pub(crate) release: Option<PackageSpec>,
    /// What `--history` found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) history: Option<History>,
    /// What `--fix` would change.
    pub(crate) edits: Vec<Edit>,
    /// Why `--fix` leaves all or part of it, though its rule has a fix.
    pub not_fixed: Option<String>,
    #[serde(skip)]
    pub(crate) no_fix: Option<NoFix>,
    /// Why it does not fail the run.
    pub(crate) excuse: Option<Excuse>,
    /// Why the baseline, which knows it, does not excuse it.
    #[serde(skip)]
    pub(crate) not_excused: Option<String>,
    #[serde(skip)]
    pub(crate) excerpt: Excerpt,
    #[serde(skip)]
    pub(crate) basis: Basis,
    #[serde(skip)]
    pub(crate) gap: GapLabel,
    /// The ledger's `remediation`, where the rule's cure will not do.
    #[serde(skip)]
    pub(crate) remedy: Option<String>,
    /// For a finding of drift: what tells it from another change of the same export.
    #[serde(skip)]
    pub(crate) change: Option<String>,
}

impl Finding {
    /// A finding about `span` of one of the skill's files.
    pub(crate) fn new(rule: Rule, skill: &Skill, document: &Document, span: &Span, message: impl Into<String>) -> Self {
        let (location, excerpt) = (Location::of(skill, document, span.start), Excerpt::of(&document.text, span));
        // SKF names a skill's own pages from the package.
        let package = &skill.layout.package;
        let page = document.path.starts_with(package).then(|| path::relative_to(package, &document.path));
        let place = format!(
            "{}:{}",
            page.as_ref().filter(|relative| !relative.ends_with(".json")).unwrap_or(&location.file),
            location.line
        );
        let subject = Some(excerpt.text[excerpt.highlight.clone()].trim()).filter(|text| !text.is_empty());
        Self {
            gap: GapLabel { title: rule.ledger_title(subject.unwrap_or(&skill.layout.name)), source: place },
            rule,
            severity: rule.severity(),
            export: None,
            entry_index: None,
            message: message.into(),
            fault: None,
            help: None,
            later: Vec::new(),
            callee: None,
            release: None,
            history: None,
            not_excused: None,
            location,
            definition_lines: Vec::new(),
            source: None,
            signatures: None,
            candidates: Vec::new(),
            repeats: Vec::new(),
            edits: Vec::new(),
            not_fixed: None,
            no_fix: None,
            excuse: None,
            remedy: None,
            change: None,
            excerpt,
            basis: Basis::Sound,
        }
    }

    /// Its own place first.
    pub(crate) fn occurrences(&self) -> impl Iterator<Item = Occurrence> {
        let Self { location, export, fault, callee, .. } = self;
        let (location, export, fault, callee) = (location.clone(), export.clone(), fault.clone(), callee.clone());
        std::iter::once(Occurrence { location, export, fault, callee }).chain(self.later.iter().cloned())
    }

    /// One for each occurrence. `package` is the skill's folder, from the project's top.
    pub(crate) fn identities(&self, package: &str) -> impl Iterator<Item = Identity> {
        self.occurrences().map(move |Occurrence { location, export, fault, .. }| Identity {
            rule: self.rule.id().to_owned(),
            file: path::below(package, &location.file).unwrap_or_else(|| path::file_name(&location.file)).to_owned(),
            subject: export.unwrap_or_else(|| self.title_without_lines()),
            change: self.change.clone(),
            fault,
        })
    }

    fn title_without_lines(&self) -> String {
        let title = self.gap.title.strip_prefix(self.rule.id());
        let title = title.map_or(&*self.gap.title, |rest| rest.trim_start_matches([':', ' ']));
        regex!(r"(?-u)(?:[:#]L?|\bL)[0-9]+(?:-L?[0-9]+)?").replace_all(title, "").into_owned()
    }

    /// Takes in another fault of the same cause.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.later.extend(other.occurrences());
        self.repeats.extend([other.location].into_iter().chain(other.repeats));
        // The names of one import share its edit.
        let is_new = |edit: &Edit| self.edits.last().is_none_or(|last| !last.is_same(edit));
        let new_edits: Vec<_> = other.edits.into_iter().filter(is_new).collect();
        self.edits.extend(new_edits);
        other.no_fix.into_iter().for_each(|why| self.withhold_fix(why));
    }

    pub(crate) fn has_candidates_of(&self, other: &Self) -> bool {
        other.candidates.iter().all(|candidate| self.candidates.contains(candidate))
    }

    /// What to do about it.
    pub(crate) fn advice(&self) -> &str {
        self.help.as_deref().unwrap_or(self.rule.cure())
    }

    /// Fills the rule's ledger title with `subject`, rather than with the text that the finding points at.
    pub(crate) fn titled_after(mut self, subject: &str) -> Self {
        self.gap.title = self.rule.ledger_title(subject);
        self
    }

    /// Replaces the rule's ledger title, for a rule that has several in SKF.
    pub(crate) fn with_verbatim_title(mut self, title: &str) -> Self {
        self.gap.title = title.to_owned();
        self
    }

    pub(crate) fn about(self, export: &str) -> Self {
        Self { export: Some(export.to_owned()), ..self.titled_after(export) }
    }

    pub(crate) fn about_entry(self, entry: &Entry) -> Self {
        let finding = Self { entry_index: Some(entry.index), ..self };
        if entry.name.is_empty() { finding } else { finding.about(&entry.name) }
    }

    /// Narrows the excerpt of a long claim to `fault`, if the claim's first line has that.
    pub(crate) fn cut_around(mut self, fault: Option<&str>, text: &Text, claim: &Span) -> Self {
        let first_line = claim.start..claim.end.min(text.line_span(self.location.line).end);
        if let Some(fault) = fault.filter(|_| first_line.len() > LONG_CLAIM)
            && let Some(start) = text.find_word(fault, first_line).next()
        {
            let column = Some(text.position(start).column);
            self.excerpt = Excerpt { column, ..Excerpt::of(text, &(start..start + fault.len())) };
        }
        self
    }

    /// Gives the ledger record another `source` than the finding's own place.
    pub(crate) fn recorded_at(mut self, place: String) -> Self {
        self.gap.source = place;
        self
    }

    pub(crate) fn resting_on(self, source: &Source) -> Self {
        Self { basis: Basis::of(source), ..self }
    }

    pub(crate) fn showing(self, source: &Source, file: &SourceFile, line: u32) -> Self {
        Self { source: Some(SourceLine::of(source, file, line)), ..self.resting_on(source) }
    }

    pub(crate) fn withhold_fix(&mut self, why: NoFix) {
        (self.not_fixed, self.no_fix) = (Some(why.to_string()), Some(why));
    }

    /// Adds an edit, or the reason why there is none.
    pub(crate) fn mended_by(mut self, edit: Result<Edit, NoFix>) -> Self {
        match edit {
            Ok(edit) => self.edits.push(edit),
            Err(why) => self.withhold_fix(why),
        }
        self
    }
}

/// Gravest first, then by rule and place.
pub(crate) fn sort(findings: &mut [Finding]) {
    findings
        .sort_by(|a, b| (Reverse(a.severity), a.rule, &a.location).cmp(&(Reverse(b.severity), b.rule, &b.location)));
}
