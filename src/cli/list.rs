//! `skf-audit list`.

use skf_audit::{list, report};

use super::arguments::{AnySkills, PlainFormat};
use super::terminal::{self, Failure};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    skills: AnySkills,
    /// The list's format
    #[arg(long, value_enum, default_value_t)]
    format: PlainFormat,
}

pub(crate) fn run(args: &Args) -> Result<u8, Failure> {
    let (listing, text) = (list(&args.skills.selection()), super::output::text());
    for error in listing.skills.iter().filter_map(|skill| skill.error.as_ref()) {
        terminal::log_text(&text.error(error));
    }
    match args.format {
        PlainFormat::Text => terminal::print(&text.listing(&listing))?,
        PlainFormat::Json => terminal::print_exactly(&report::json(&listing))?,
    }
    Ok(listing.result.exit_code())
}
