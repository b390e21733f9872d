//! Text for people. A stranger's text never opens a line, where a CI runner could take it for a command.

mod concise;
mod docs;
mod drift;
mod findings;
mod listing;
mod lock;
mod passing;
mod result;
mod score;
mod show;
mod summary;
mod trace;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use annotate_snippets::renderer::{AnsiColor, Style};

use super::{facts, printable, review};
use crate::audit::{Exclusion, Listing, Report, SkillReport, Trace};
use crate::base::error::Error;
use crate::base::outcome::Outcome;
use crate::rules::finding::{Finding, Location};
use crate::source::path;

/// The names that one line lists.
const NAMES: usize = 6;

/// How much is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verbosity {
    /// Only what fails the run.
    Quiet,
    /// What is excused is only counted, and the skills that pass share one summary.
    #[default]
    Normal,
    /// Every finding in full, every skill's summary, and every unverifiable claim.
    Verbose,
}

/// Renders results for a terminal.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Text {
    /// Use ANSI colours.
    pub color: bool,
    /// How much is shown.
    pub verbosity: Verbosity,
    /// The columns to which a long line of a snippet is cut; `None` takes 140.
    pub width: Option<usize>,
    /// Paths below this canonical folder are shown from it.
    pub folder: PathBuf,
    /// The words of the command that was run, from which the next one is suggested.
    pub command: Vec<String>,
}

impl Text {
    /// The findings and summary of each skill, and last the result. The errors of halted skills are in
    /// [`Self::errors`].
    pub fn report(&self, report: &Report) -> String {
        self.skills(report, |skill| {
            skill.drift.as_ref().map_or_else(|| self.findings(skill), |drift| self.changes(skill, drift))
        })
    }

    /// The same without the findings.
    pub fn summaries(&self, report: &Report) -> String {
        self.skills(report, |_| String::new())
    }

    fn skills(&self, report: &Report, findings: impl Fn(&SkillReport) -> String) -> String {
        let mut out = String::new();
        if self.verbosity == Verbosity::Quiet {
            for skill in report.skills.iter().filter(|skill| report.is_held_up_by(skill)) {
                let shown = findings(skill);
                out += &if shown.is_empty() { self.summary(skill) } else { shown };
            }
        } else {
            let is_passing = |skill: &&SkillReport| !self.is_verbose() && passing::has_no_news(report, skill);
            let (passing, others): (Vec<_>, Vec<_>) = report.skills.iter().partition(is_passing);
            out.extend(others.into_iter().map(|skill| findings(skill) + &self.summary(skill)));
            out += &(self.passing(&passing) + &self.passed_over(report));
            out.extend(review::idle_waivers(report).map(|line| format!("{}\n", printable(&line))));
        }
        out += &self.result(report);
        out.truncate(out.trim_end().len() + usize::from(!out.is_empty()));
        out
    }

    /// A line for each reason why some skills were not audited at all.
    pub fn passed_over(&self, report: &Report) -> String {
        let line = |group: &[Exclusion]| {
            let names = Vec::from_iter(group.iter().map(|exclusion| &exclusion.what));
            format!("Passed over {}: {}\n", some_of(&names, NAMES), printable(&group[0].reason))
        };
        report.excluded.chunk_by(|one, other| one.reason == other.reason && !self.is_verbose()).map(line).collect()
    }

    fn is_verbose(&self) -> bool {
        self.verbosity == Verbosity::Verbose
    }

    /// Whether a finding is printed, and not only counted.
    fn shows(&self, skill: &SkillReport, finding: &Finding) -> bool {
        match self.verbosity {
            Verbosity::Quiet => skill.is_failed_by(finding),
            Verbosity::Normal => finding.excuse.is_none(),
            Verbosity::Verbose => true,
        }
    }

    /// One of a skill's files. Those of a skill that was unpacked for the run are shown from its own top.
    fn file(&self, skill: &SkillReport, file: &str) -> String {
        if skill.origin.is_some() { printable(file).into_owned() } else { self.path(&skill.project.join(file)) }
    }

    /// What halted each skill that did not run, and the cure.
    pub fn errors(&self, report: &Report) -> String {
        let mut errors: Vec<_> =
            report.skills.iter().flat_map(|skill| &skill.error).map(|error| self.error(error)).collect();
        // A bad configuration halts every skill alike.
        errors.dedup();
        errors.concat()
    }

    /// One error and its cure.
    pub fn error(&self, error: &Error) -> String {
        let message = error.seen_from(&self.folder).to_string();
        format!(
            "{}: {}\n  help: {}\n",
            self.paint(AnsiColor::Red, "error"),
            printable(&message),
            printable(error.cure())
        )
    }

    /// Each traced entry from the pin to the source.
    pub fn trace(&self, trace: &Trace) -> String {
        let Some(skill) = trace.report.skills.first() else { return String::new() };
        trace.entries.iter().map(|entry| self.traced(skill, entry)).collect::<String>()
            + self.summary(skill).trim_end()
            + "\n"
    }

    /// A line for each skill.
    pub fn listing(&self, listing: &Listing) -> String {
        listing::table(listing)
    }

    fn styled(&self, style: Style, text: impl Display) -> String {
        if self.color { format!("{style}{text}{style:#}") } else { text.to_string() }
    }

    fn bold(&self, text: impl Display) -> String {
        self.styled(Style::new().bold(), text)
    }

    fn paint(&self, color: AnsiColor, text: impl Display) -> String {
        self.styled(color.on_default().bold(), text)
    }

    fn outcome(&self, outcome: Outcome) -> String {
        let color = match outcome {
            Outcome::Pass => AnsiColor::Green,
            Outcome::PassWithDrift | Outcome::Inconclusive => AnsiColor::Yellow,
            Outcome::Fail | Outcome::Halted => AnsiColor::Red,
        };
        self.paint(color, outcome.name())
    }

    fn path(&self, path: &Path) -> String {
        let shown = path::relative_to(&self.folder, path);
        if shown.is_empty() { ".".into() } else { printable(&shown).into_owned() }
    }

    fn place(&self, skill: &SkillReport, location: &Location) -> String {
        format!("{}:{}:{}", self.file(skill, &location.file), location.line, location.column)
    }
}

/// A labelled line of a summary. An empty label continues the line above.
fn row(label: &str, text: impl Display) -> String {
    format!("  {:<11} {text}\n", if label.is_empty() { "|" } else { label })
}

/// The same label over several lines.
fn rows(label: &str, texts: impl IntoIterator<Item = impl Display>) -> String {
    texts.into_iter().enumerate().map(|(index, text)| row(if index == 0 { label } else { "" }, text)).collect()
}

/// The first few of some names, and how many are left.
fn some_of(names: &[impl AsRef<str>], most: usize) -> String {
    let shown: Vec<_> = names.iter().take(most).map(|name| printable(name.as_ref())).collect();
    let rest = names.len().checked_sub(most).filter(|&rest| rest > 0);
    shown.join(", ") + &rest.map(|rest| format!(" and {rest} more")).unwrap_or_default()
}
