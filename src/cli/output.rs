//! How a report of findings is written.

use skf_audit::Report;
use skf_audit::report::{self, text::Text};

use super::arguments::PlainFormat;
use super::terminal::{self, Failure};

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Output {
    /// The report's format
    #[arg(long, value_enum, default_value_t)]
    format: PlainFormat,
    /// Show every finding in full, and every unverifiable claim
    #[arg(long, short)]
    verbose: bool,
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
        Ok(report.result.exit_code())
    }
}
