//! Text for people. A stranger's text never opens a line, where a CI runner could take it for a command.

mod docs;
mod drift;
mod findings;
mod listing;
mod lock;
mod score;
mod summary;
mod trace;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use annotate_snippets::renderer::{AnsiColor, Style};

use super::{printable, review};
use crate::audit::{Listing, Report, SkillReport, Trace};
use crate::base::error::Error;
use crate::base::outcome::Outcome;
use crate::base::text::counted;
use crate::rules::finding::Location;
use crate::source::path;

/// Renders results for a terminal.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Text {
    /// Use ANSI colours.
    pub color: bool,
    /// Show every finding in full, and every unverifiable claim.
    pub verbose: bool,
    /// The columns to which a long line of a snippet is cut; `None` takes 140.
    pub width: Option<usize>,
    /// Paths below this canonical folder are shown from it.
    pub folder: PathBuf,
    /// The words of the command that was run, from which the next one is suggested.
    pub command: Vec<String>,
}

impl Text {
    /// The findings and summary of each skill. The errors of halted skills are in [`Self::errors`].
    pub fn report(&self, report: &Report) -> String {
        let mut out = String::new();
        for skill in &report.skills {
            out += &skill.drift.as_ref().map_or_else(|| self.findings(skill), |drift| self.changes(skill, drift));
            out += &self.summary(skill);
        }
        out.extend(
            report
                .excluded
                .iter()
                .map(|exclusion| format!("Passed over {}: {}\n", printable(&exclusion.what), exclusion.reason)),
        );
        out.extend(review::idle_waivers(report).map(|line| format!("{}\n", printable(&line))));
        if report.skills.len() > 1 {
            let results =
                [Outcome::Halted, Outcome::Fail, Outcome::Inconclusive, Outcome::PassWithDrift, Outcome::Pass];
            let counts =
                results.map(|result| (result, report.skills.iter().filter(|skill| skill.result == result).count()));
            let counts = counts
                .iter()
                .filter(|(_, count)| *count > 0)
                .map(|(result, count)| format!("{count} {}", self.outcome(*result)));
            out += &format!(
                "{}: {}; {}\n",
                counted(report.skills.len(), "skill"),
                counts.collect::<Vec<_>>().join(", "),
                report.recommendation
            );
        }
        out.truncate(out.trim_end().len() + usize::from(!out.is_empty()));
        out
    }

    /// The summaries alone.
    pub fn summaries(&self, report: &Report) -> String {
        report.skills.iter().map(|skill| self.summary(skill)).collect::<String>().trim_end().to_owned() + "\n"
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
        format!("{}:{}:{}", self.path(&skill.project.join(&location.file)), location.line, location.column)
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
