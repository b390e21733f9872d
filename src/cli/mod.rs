//! The command line, a file per command: arguments, one library call, one renderer.

mod compare;
mod score;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Proves or refutes what a Skill Forge skill says about its library, at the commit it pins.
#[derive(Parser)]
#[command(name = "skf-audit", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check a skill's lines, signatures, labels and citations against its source
    Verify,
    /// Compute the completeness score as SKF's scorer does, after the hard gate if a ledger is given
    Score(score::Args),
    /// Grade recorded runs with and without a skill: does it make an agent better?
    Compare(compare::Args),
}

pub(crate) fn run() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(usage) => {
            // clap would exit with 2, which here means a failed audit.
            let _ = usage.print();
            return ExitCode::from(u8::from(usage.use_stderr()));
        }
    };
    let status: Result<u8, terminal::Failure> = match cli.command {
        Command::Verify => Ok(1),
        Command::Score(args) => score::run(args),
        Command::Compare(args) => compare::run(&args),
    };
    ExitCode::from(status.unwrap_or_else(|failure| failure.report()))
}
