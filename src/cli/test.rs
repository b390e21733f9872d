//! `skf-audit test`.

use skf_audit::grade::Tier;
use skf_audit::{TestOptions, test};

use super::arguments::{Examples, Skills, Source};
use super::output::Output;
use super::terminal::{self, Failure};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    skills: Skills,
    /// The pass mark, in percent; a score that misses it but reaches 80 still passes, as in SKF [default: 80]
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    threshold: Option<f64>,
    /// Fail any score below the threshold
    #[arg(long)]
    strict_threshold: bool,
    /// Quick, Forge, Forge+ or Deep [default: the skill's own, or else Forge]
    #[arg(long)]
    tier: Option<Tier>,
    /// Run the skill-check on PATH, and count its score
    #[arg(long)]
    skill_check: bool,
    /// Count this score from another validator
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    external_score: Option<f64>,
    /// Write the ledger, the test report and the result record; SKF then uses this report
    #[arg(long)]
    record: bool,
    /// End with SKF's result line for each skill
    #[arg(long, short = 'H')]
    headless: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    examples: Examples,
    #[command(flatten)]
    output: Output,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("give a number from 0 to 100")
}

pub(crate) fn run(args: &Args) -> Result<u8, Failure> {
    let (mut selection, mut options) = (args.skills.selection(), TestOptions::default());
    args.source.apply(&mut selection, &mut options.source);
    args.examples.apply(&mut options.source);
    args.output.apply(&mut selection)?;
    (options.threshold, options.strict_threshold, options.tier) = (args.threshold, args.strict_threshold, args.tier);
    (options.skill_check, options.external_score, options.record) =
        (args.skill_check, args.external_score, args.record);
    options.all_checks = args.output.lists_every_claim();
    let meter = args.output.meter(&mut options.source);
    let report = test(&selection, &options);
    drop(meter);
    args.source.warn(&report, &options.source);
    let status = args.output.write(&report)?;
    for line in report.skills.iter().filter(|_| args.headless).filter_map(|skill| skill.result_line()) {
        if line.is_error() || !args.output.leaves_room_for_text() {
            terminal::log(&line.to_string());
        } else {
            terminal::print_exactly(&format!("{line}\n"))?;
        }
    }
    Ok(status)
}
