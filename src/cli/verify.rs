//! `skf-audit verify`.

use std::path::PathBuf;

use skf_audit::{Fix, Ledger, Severity, VerifyOptions, verify};

use super::arguments::{AnySkills, Examples, Source};
use super::output::Output;
use super::progress::Meter;
use super::terminal::Failure;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    skills: AnySkills,
    /// Mend what has one answer, then verify again
    #[arg(long)]
    fix: bool,
    /// Print those edits as a patch for `git apply`, and write nothing
    #[arg(long, conflicts_with_all = ["ledger", "record", "write_baseline"])]
    diff: bool,
    /// Append the findings to this gap ledger
    #[arg(long, value_name = "FILE")]
    ledger: Option<PathBuf>,
    /// Append them to the ledger of the Test Skill run in progress, or else to a new one in the version folder
    #[arg(long, conflicts_with = "ledger")]
    record: bool,
    /// The mildest severity that fails: critical, high, medium, low or info [default: low]
    #[arg(long, value_name = "SEVERITY")]
    fail_on: Option<Severity>,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    examples: Examples,
    #[command(flatten)]
    output: Output,
}

pub(crate) fn run(args: Args) -> Result<u8, Failure> {
    let (mut selection, mut options) = (args.skills.selection(), VerifyOptions::default());
    args.source.apply(&mut selection, &mut options.source);
    args.examples.apply(&mut options.source);
    args.output.apply(&mut selection)?;
    options.all_checks = args.output.lists_every_claim();
    options.fail_on = args.fail_on;
    options.fix = if args.diff { Some(Fix::Preview) } else { args.fix.then_some(Fix::Write) };
    options.ledger = args.ledger.map(Ledger::File).or(args.record.then_some(Ledger::OfSkill));
    let meter = Meter::attach(&mut options.source);
    let report = verify(&selection, &options);
    drop(meter);
    args.source.warn(&report, &options.source);
    args.output.write(&report)
}
