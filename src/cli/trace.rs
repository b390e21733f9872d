//! `skf-audit trace`.

use std::num::NonZeroUsize;

use skf_audit::{Pick, Selection, TraceOptions, report, trace};

use super::arguments::{Examples, PlainFormat, Source};
use super::progress::Meter;
use super::terminal::{self, Failure};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A name, name@version, a package folder or its SKILL.md
    skill: String,
    /// The export to follow
    #[arg(required_unless_present = "sample", conflicts_with_all = ["sample", "seed"])]
    symbol: Option<String>,
    /// Follow this many entries, picked at random
    #[arg(long, value_name = "N")]
    sample: Option<NonZeroUsize>,
    /// The seed of the sample
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The report's format
    #[arg(long, value_enum, default_value_t)]
    format: PlainFormat,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    examples: Examples,
}

pub(crate) fn run(args: Args) -> Result<u8, Failure> {
    let sample = Pick::Sample { size: args.sample.map_or(0, NonZeroUsize::get), seed: args.seed };
    let (mut selection, mut options) =
        (Selection::new([args.skill]), TraceOptions::new(args.symbol.map_or(sample, Pick::Symbol)));
    args.source.apply(&mut selection, &mut options.source);
    args.examples.apply(&mut options.source);
    let meter = Meter::attach(&mut options.source);
    let trace = trace(&selection, &options);
    drop(meter);
    args.source.warn(&trace.report, &options.source);
    let text = super::output::text();
    terminal::log_text(&text.errors(&trace.report));
    match args.format {
        PlainFormat::Text => terminal::print(&text.trace(&trace))?,
        PlainFormat::Json => terminal::print_exactly(&report::json(&trace))?,
    }
    Ok(trace.report.result.exit_code())
}
