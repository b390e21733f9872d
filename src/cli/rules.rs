//! `skf-audit rules`.

use clap::ValueEnum;
use skf_audit::Rule;
use skf_audit::report::rules;

use super::terminal::{self, Failure};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The rule to explain [default: list them all]
    rule: Option<String>,
    /// The format
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

pub(crate) fn run(args: &Args) -> Result<u8, Failure> {
    let one: Option<Rule> = args.rule.as_deref().map(str::parse).transpose()?;
    let chosen = if one.is_some() { one.as_slice() } else { Rule::ALL };
    terminal::print(&match (args.format, one) {
        (Format::Json, _) => rules::json(chosen),
        (_, Some(rule)) => rules::explanation(rule),
        (Format::Text, None) => rules::table(chosen),
        (Format::Markdown, None) => rules::markdown(chosen),
    })?;
    Ok(0)
}
