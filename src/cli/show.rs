//! `skf-audit show`.

use skf_audit::report::text::Verbosity;
use skf_audit::{Selection, ShowOptions, report, show};

use super::arguments::{Examples, PlainFormat, Source};
use super::progress::Meter;
use super::terminal::{self, Failure};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A module with any path behind it, as in kiln.Oven.load, or PACKAGE:NAME for a name anywhere in a package
    name: String,
    /// Read the libraries of this skill [default: those at hand, or of any skill of the project]
    #[arg(long, value_name = "SKILL")]
    skill: Option<String>,
    /// The report's format
    #[arg(long, value_enum, default_value_t)]
    format: PlainFormat,
    /// Show every overload, and every signature in full
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    examples: Examples,
    #[command(flatten)]
    source: Source,
}

pub(crate) fn run(args: Args) -> Result<u8, Failure> {
    let (mut selection, mut options) = (Selection::new(args.skill), ShowOptions::default());
    selection.all = true;
    args.source.apply(&mut selection, &mut options.source);
    args.examples.apply(&mut options.source);
    options.name = args.name;
    let meter = Meter::attach(&mut options.source);
    let (shown, mut text) = (show(&selection, &options), super::output::text());
    drop(meter);
    text.verbosity = if args.verbose { Verbosity::Verbose } else { Verbosity::Normal };
    shown.error.iter().for_each(|error| terminal::log_text(&text.error(error)));
    match args.format {
        PlainFormat::Text => terminal::print(&text.shown(&shown))?,
        PlainFormat::Json => terminal::print_exactly(&report::json(&shown))?,
    }
    Ok(shown.result.exit_code())
}
