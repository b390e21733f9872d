//! `skf-audit drift`.

use skf_audit::{DriftOptions, Fix, Revision, Severity, drift};

use super::arguments::{AnySkills, Source};
use super::output::Output;
use super::terminal::Failure;

#[derive(clap::Args)]
#[command(
    group(clap::ArgGroup::new("edits").multiple(true)),
    mut_arg("pinned", |flag| flag.hide(true)),
    mut_arg("allow_workspace_drift", |flag| flag.hide(true)),
    mut_arg("assume_pinned", |flag| flag.hide(true)),
    mut_arg("fetch", |flag| flag.help("Fetch the pin and the later commit into the cache, or without a pin both releases")),
)]
pub(crate) struct Args {
    /// The commit, tag, branch or version to compare with, or `latest` for the newest release [default: HEAD]
    #[arg(long, value_name = "REV")]
    to: Option<Revision>,
    /// Move the skill to that commit, if nothing that it documents has changed but its place
    #[arg(long, group = "edits")]
    repin: bool,
    /// Take the changes as reviewed: move all that can be followed, and list what is left to read
    #[arg(long, requires = "edits")]
    accept: bool,
    /// Print those edits as a patch for `git apply`, and write nothing
    #[arg(long, group = "edits", conflicts_with = "write_baseline")]
    diff: bool,
    /// The mildest severity that fails: critical, high, medium, low or info [default: high]
    #[arg(long, value_name = "SEVERITY", help_heading = "Gate")]
    fail_on: Option<Severity>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    skills: AnySkills,
}

pub(crate) fn run(args: Args) -> Result<u8, Failure> {
    let (mut selection, mut options) = (args.skills.selection(), DriftOptions::default());
    args.source.apply(&mut selection, &mut options.source);
    args.output.apply(&mut selection)?;
    options.to = args.to.unwrap_or_default();
    options.all_checks = args.output.lists_every_claim();
    options.accept = args.accept;
    options.fail_on = args.fail_on;
    options.repin = if args.diff { Some(Fix::Preview) } else { args.repin.then_some(Fix::Write) };
    let meter = args.output.meter(&mut options.source);
    let report = drift(&selection, &options);
    drop(meter);
    args.source.warn(&report, &options.source);
    args.output.write(&report)
}
