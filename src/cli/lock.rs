//! `skf-audit lock`.

use skf_audit::{LockOptions, Selection, lock};

use super::arguments::{Examples, Source};
use super::progress::Meter;
use super::terminal::{self, Failure};

/// The flags of a source that say nothing of which releases are read.
const IDLE: [&str; 9] =
    ["pinned", "allow_workspace_drift", "assume_pinned", "fetch", "fetch_from", "locked", "alias", "map", "packages"];

#[derive(clap::Args)]
#[command(mut_args = |flag: clap::Arg| if IDLE.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag })]
pub(crate) struct Args {
    /// A name, a skill's folder, a project, or a Markdown file or folder [default: the project's skills]
    #[arg(value_name = "SKILL")]
    skills: Vec<String>,
    /// Resolve every release anew, and not only those that the lock lacks
    #[arg(long)]
    upgrade: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    examples: Examples,
}

pub(crate) fn run(args: &Args) -> Result<u8, Failure> {
    let (mut selection, mut options) = (Selection::new(&args.skills), LockOptions::default());
    args.source.apply(&mut selection, &mut options.source);
    args.examples.apply(&mut options.source);
    options.upgrade = args.upgrade;
    let meter = Meter::attach(&mut options.source);
    let (report, text) = (lock(&selection, &options), super::output::text());
    drop(meter);
    let mut errors: Vec<_> = report.errors.iter().map(|error| text.error(error)).collect();
    errors.dedup();
    terminal::log_text(&errors.concat());
    terminal::print(&text.lock(&report))?;
    Ok(report.result().exit_code())
}
