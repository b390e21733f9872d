//! How a report of findings is written.

use std::path::PathBuf;

use clap::ValueEnum;
use skf_audit::report::{self, text::Text};
use skf_audit::{Baseline, Report, Selection};

use super::terminal::{self, Failure};

const BASELINE: &str = "skf-audit-baseline.json";

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    /// For a terminal
    #[default]
    Text,
    /// One object with everything
    Json,
    /// SARIF 2.1.0, for code scanning and editors
    Sarif,
    /// Annotations in GitHub Actions
    Github,
    /// A pull-request comment
    Markdown,
    /// One page with each claim beside its source
    Html,
    /// A line of JSON for each skill, with its score
    Verdict,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Output {
    /// The report's format
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write the report to this file, and its summary to standard error
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show every finding in full, and every unverifiable claim; in JSON, every claim
    #[arg(long, short)]
    verbose: bool,
    /// Fail only on findings that this baseline does not hold [default file: skf-audit-baseline.json]
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = BASELINE, help_heading = "Baseline")]
    baseline: Option<PathBuf>,
    /// Record the findings as a baseline; a Critical one stays out, and still fails
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = BASELINE, help_heading = "Baseline")]
    #[arg(conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,
}

/// The text renderer for this run. Colours are stripped again where the stream is no terminal.
pub(crate) fn text(verbose: bool) -> Text {
    let mut text = Text::default();
    (text.color, text.verbose) = (true, verbose);
    text.width = terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0.into());
    text.folder = std::env::current_dir().and_then(|folder| folder.canonicalize()).unwrap_or_default();
    let arguments = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    text.command = std::iter::once("skf-audit".to_owned()).chain(arguments).collect();
    text
}

impl Output {
    pub(crate) fn apply(&self, selection: &mut Selection) {
        let everything = self.write_baseline.as_ref().map(|_| Baseline::Everything);
        selection.baseline = self.baseline.clone().map(Baseline::File).or(everything);
    }

    /// Whether the format shows the verified claims too.
    pub(crate) fn lists_every_claim(&self) -> bool {
        self.format == Format::Html || self.format == Format::Json && self.verbose
    }

    /// Whether more lines may follow the report on standard output without spoiling it.
    pub(crate) fn leaves_room_for_text(&self) -> bool {
        self.format == Format::Text || self.output.is_some()
    }

    /// Writes the baseline and the report, and gives the exit status.
    pub(crate) fn write(&self, report: &Report) -> Result<u8, Failure> {
        let halted = self.record_baseline(report).err().map(|error| report.halted_by(&error));
        let report = halted.as_ref().unwrap_or(report);
        let mut text = text(self.verbose);
        terminal::log_text(&text.errors(report));
        // A patch stands alone, so that it can be piped to `git apply`.
        let patch = patch(report).filter(|_| self.format == Format::Text);
        let summaries = (self.output.is_some() || patch.is_some()).then(|| text.summaries(report));
        text.color = self.output.is_none();
        let content = patch.unwrap_or_else(|| self.format.render(report, &text));
        match &self.output {
            Some(file) => report.save(file, &content)?,
            None if self.format == Format::Text && summaries.is_none() => terminal::print(&content)?,
            None => terminal::print_exactly(&content)?,
        }
        terminal::log_text(&summaries.unwrap_or_default());
        Ok(report.result.exit_code())
    }

    fn record_baseline(&self, report: &Report) -> skf_audit::Result<()> {
        if let Some(file) = &self.write_baseline {
            let count = report.write_baseline(file)?;
            terminal::log(&format!("Findings recorded in {}: {count}", file.display()));
        }
        Ok(())
    }
}

impl Format {
    fn render(self, report: &Report, text: &Text) -> String {
        // GitHub places a finding by its path from the repository's top.
        let root = || text.folder.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&text.folder);
        match self {
            Self::Text => text.report(report),
            Self::Json => report::json(report),
            Self::Sarif => report::sarif(report, root()),
            Self::Github => report::github(report, root()),
            Self::Markdown => report::markdown(report, root()),
            Self::Html => report::html(report, root()),
            Self::Verdict => report::verdicts(report),
        }
    }
}

fn patch(report: &Report) -> Option<String> {
    let patches: Vec<_> = report.skills.iter().filter_map(|skill| skill.fix.as_ref()?.patch.as_deref()).collect();
    (!patches.is_empty()).then(|| patches.concat())
}
