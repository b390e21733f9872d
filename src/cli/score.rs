//! `skf-audit score`.

use std::io::{self, Read};
use std::path::PathBuf;

use skf_audit::grade::{Answer, ScoreRequest};

use super::terminal::{self, Failure};

const FILES: &str = "Score files, which win over the input";

#[derive(clap::Args)]
#[command(after_help = r#"Example:
  skf-audit score '{"mode":"naive","tier":"Quick","scores":{"exportCoverage":92,"externalValidation":78}}'

Exit status: 0 scored, whatever the verdict; 1 no input, bad JSON or a bad ledger; 2 refused or blocked."#)]
pub(crate) struct Args {
    /// The input: a JSON object with mode, tier and scores
    #[arg(value_name = "JSON", group = "input")]
    json: Option<String>,
    /// The input, as an option
    #[arg(long, value_name = "JSON", group = "input")]
    json_input: Option<String>,
    /// Read the input from standard input
    #[arg(long, group = "input")]
    stdin: bool,
    /// Apply the hard gate first: a Critical or High gap in this ledger fails the skill, unscored
    #[arg(long, value_name = "FILE")]
    ledger: Option<PathBuf>,
    /// Take exportCoverage from this file
    #[arg(long, value_name = "FILE", help_heading = FILES)]
    coverage: Option<PathBuf>,
    /// Take signatureAccuracy and typeCoverage from this file
    #[arg(long, value_name = "FILE", help_heading = FILES)]
    signatures: Option<PathBuf>,
    /// Take combinedCoherence from this file
    #[arg(long, value_name = "FILE", help_heading = FILES)]
    coherence: Option<PathBuf>,
    /// Take externalScore from this file
    #[arg(long, value_name = "FILE", help_heading = FILES)]
    external: Option<PathBuf>,
    /// Take the state2 counts from this file
    #[arg(long, value_name = "FILE", help_heading = FILES)]
    surface: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<u8, Failure> {
    let mut request = ScoreRequest::default();
    request.input = if args.stdin { Some(read_stdin()?) } else { args.json.or(args.json_input).map(Vec::from) };
    request.ledger = args.ledger;
    request.coverage = args.coverage;
    request.signatures = args.signatures;
    request.coherence = args.coherence;
    request.external = args.external;
    request.surface = args.surface;

    let answer = request.answer()?;
    terminal::print(&answer.to_json())?;
    if let Answer::Malformed(error) | Answer::Refused(error) = &answer {
        Failure::from(error.clone()).report();
    }
    Ok(answer.exit_code())
}

fn read_stdin() -> Result<Vec<u8>, Failure> {
    let mut input = Vec::new();
    let read = io::stdin().read_to_end(&mut input);
    read.map(|_| input).map_err(|cause| Failure::Io { what: "cannot read standard input".into(), cause })
}
