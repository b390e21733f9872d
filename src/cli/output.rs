//! How a report of findings is written.

use std::path::PathBuf;

use skf_audit::report::{self, text::Text};
use skf_audit::{Baseline, Report, Selection};

use super::arguments::PlainFormat;
use super::terminal::{self, Failure};

const BASELINE: &str = "skf-audit-baseline.json";

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Output {
    /// The report's format
    #[arg(long, value_enum, default_value_t)]
    format: PlainFormat,
    /// Show every finding in full, and every unverifiable claim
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

    /// Writes the report, and gives the exit status.
    pub(crate) fn write(&self, report: &Report) -> Result<u8, Failure> {
        let text = text(self.verbose);
        let patches: Vec<_> = report.skills.iter().filter_map(|skill| skill.fix.as_ref()?.patch.as_deref()).collect();
        terminal::log_text(&text.errors(report));
        match self.format {
            PlainFormat::Json => terminal::print_exactly(&report::json(report))?,
            // Standard output holds the patch alone, so that it can be piped to `git apply`.
            PlainFormat::Text if !patches.is_empty() => {
                terminal::print_exactly(&patches.concat())?;
                terminal::log_text(&text.summaries(report));
            }
            PlainFormat::Text => terminal::print(&text.report(report))?,
        }
        if let Some(file) = &self.write_baseline {
            let count = report.write_baseline(file)?;
            terminal::log(&format!("Findings recorded in {}: {count}", file.display()));
        }
        Ok(report.result.exit_code())
    }
}
