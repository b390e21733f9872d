//! `skf-audit compare`.

use std::path::PathBuf;

use clap::ValueEnum;
use skf_audit::compare::{Options, compare};
use skf_audit::report::comparison;

use super::terminal::{Failure, print};

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 Recommended or Conditionally Recommended, 2 Needs Revision or Not Recommended, \
                        3 Inconclusive, 1 could not run."
)]
pub(crate) struct Args {
    /// The folder that holds eval-*/with_skill and eval-*/without_skill, or a workspace of iteration-N folders
    folder: PathBuf,

    /// How to write the report
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,

    /// Seed for the resampling behind the confidence interval
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

pub(crate) fn run(args: &Args) -> Result<u8, Failure> {
    let mut options = Options::default();
    options.seed = args.seed;
    let result = compare(&args.folder, &options);
    if let (Err(error), Format::Json) = (&result, args.format) {
        print(&comparison::halted_json(error))?;
    }
    let result = result?;
    print(&match args.format {
        Format::Text => comparison::text(&result),
        Format::Markdown => comparison::markdown(&result),
        Format::Json => comparison::json(&result),
    })?;
    Ok(result.recommendation.outcome().exit_code())
}
