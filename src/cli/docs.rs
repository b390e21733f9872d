//! `skf-audit docs`.

use std::path::PathBuf;

use skf_audit::{DocsOptions, Fix, docs, report};

use super::arguments::PlainFormat;
use super::output;
use super::terminal::{self, Failure};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The project that holds docs/ and package.json, or a folder in it
    #[arg(default_value = ".")]
    project: PathBuf,
    /// The pinned versions [default: docs/_data/pinned.yaml]
    #[arg(long, value_name = "FILE")]
    anchors: Option<PathBuf>,
    /// The repository that holds skills/ [default: $OMS, oh_my_skills_path in the anchors, or ../oh-my-skills]
    #[arg(long, value_name = "DIR")]
    skills: Option<PathBuf>,
    /// Rewrite the stale versions in prose
    #[arg(long)]
    fix: bool,
    /// Print those edits as a patch for `git apply`, and write nothing
    #[arg(long)]
    diff: bool,
    /// The report's format
    #[arg(long, value_enum, default_value_t)]
    format: PlainFormat,
}

pub(crate) fn run(args: Args) -> Result<u8, Failure> {
    let mut options = DocsOptions::default();
    options.anchors = args.anchors;
    options.skills_repository =
        args.skills.or_else(|| std::env::var_os("OMS").filter(|value| !value.is_empty()).map(PathBuf::from));
    options.fix = if args.diff { Some(Fix::Preview) } else { args.fix.then_some(Fix::Write) };
    let (found, text) = (docs(&args.project, &options), output::text());
    found.error.iter().for_each(|error| terminal::log_text(&text.error(error)));
    match (args.format, &found.patch) {
        (PlainFormat::Json, _) => terminal::print_exactly(&report::json(&found))?,
        (PlainFormat::Text, Some(patch)) => {
            terminal::print_exactly(patch)?;
            terminal::log_text(&text.docs(&found));
        }
        (PlainFormat::Text, None) => terminal::print(&text.docs(&found))?,
    }
    Ok(found.result.exit_code())
}
