//! `skf-audit verify`.

use std::path::PathBuf;

use skf_audit::{Fix, Ledger, Severity, VerifyOptions, verify};

use super::arguments::{AnySkills, Examples, FORGE, Source};
use super::output::Output;
use super::terminal::Failure;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Mend what has one answer, then verify again
    #[arg(long)]
    fix: bool,
    /// Print those edits as a patch for `git apply`, and write nothing
    #[arg(long, conflicts_with_all = ["ledger", "record", "write_baseline"])]
    diff: bool,
    /// Download earlier releases, to learn whether each fault is merely old or was always wrong
    #[arg(long)]
    history: bool,
    #[command(flatten)]
    examples: Examples,
    /// Like --fetch for packages, and with no download of a pinned commit
    #[arg(long, conflicts_with_all = ["fetch", "fetch_from"], help_heading = "Libraries")]
    fetch_packages: bool,
    /// The mildest severity that fails: critical, high, medium, low or info [default: low]
    #[arg(long, value_name = "SEVERITY", help_heading = "Gate")]
    fail_on: Option<Severity>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    source: Source,
    /// Append the findings to this gap ledger
    #[arg(long, value_name = "FILE", help_heading = FORGE)]
    ledger: Option<PathBuf>,
    /// Append them to the ledger of the Test Skill run in progress, or else to a new one in the version folder
    #[arg(long, conflicts_with = "ledger", help_heading = FORGE)]
    record: bool,
    #[command(flatten)]
    skills: AnySkills,
}

pub(crate) fn run(args: Args) -> Result<u8, Failure> {
    let (mut selection, mut options) = (args.skills.selection(), VerifyOptions::default());
    args.source.apply(&mut selection, &mut options.source);
    args.examples.apply(&mut options.source);
    args.output.apply(&mut selection)?;
    options.all_checks = args.output.lists_every_claim();
    (options.fail_on, options.history) = (args.fail_on, args.history);
    options.source.fetch |= args.fetch_packages;
    options.source.packages_only = args.fetch_packages;
    options.fix = if args.diff { Some(Fix::Preview) } else { args.fix.then_some(Fix::Write) };
    options.ledger = args.ledger.map(Ledger::File).or(args.record.then_some(Ledger::OfSkill));
    let meter = args.output.meter(&mut options.source);
    let report = verify(&selection, &options);
    drop(meter);
    args.source.warn(&report, &options.source);
    args.output.write(&report)
}
