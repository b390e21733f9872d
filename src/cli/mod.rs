//! The command line, a file per command: arguments, one library call, one renderer.

mod arguments;
mod compare;
mod docs;
mod drift;
mod generate;
mod list;
mod lock;
mod output;
mod progress;
mod rules;
mod score;
mod terminal;
mod test;
mod trace;
mod verify;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

const EXIT_STATUS: &str = "Exit status: 0 pass, 1 could not run, 2 fail, 3 inconclusive, 4 pass on another commit.";

/// Proves or refutes what an agent skill says about its library.
#[derive(Parser)]
#[command(name = "skf-audit", version, max_term_width = 110, after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check any skill's examples, signatures and citations against its library
    Verify(verify::Args),
    /// Follow one export, or a random sample, from the pin to its source line
    Trace(trace::Args),
    /// Verify a skill, measure its coverage and structure, and give Test Skill's verdict with no model
    Test(test::Args),
    /// Show what changed upstream since the pin, and which lines of a skill it touches
    Drift(drift::Args),
    /// Write down the releases that skills without a pin are checked against, so that their results hold still
    Lock(lock::Args),
    /// Check the versions in a project's docs against its pinned.yaml, and that against the skills
    Docs(docs::Args),
    /// Compute the completeness score as SKF's scorer does, after the hard gate if a ledger is given
    Score(score::Args),
    /// Grade recorded runs with and without a skill: does it make an agent better?
    Compare(compare::Args),
    /// List the skills of a project
    List(list::Args),
    /// List the rules, or explain one
    Rules(rules::Args),
    /// Print the JSON Schema of the report, the verdict, the configuration or the lock
    Schema {
        /// Which schema
        of: generate::Schema,
    },
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the man page, or write a page for each command into a folder
    Man {
        /// The folder, such as ~/.local/share/man/man1
        #[arg(long, value_name = "DIR")]
        output: Option<PathBuf>,
    },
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
    let status = match cli.command {
        Command::Verify(args) => verify::run(args),
        Command::Trace(args) => trace::run(args),
        Command::Test(args) => test::run(&args),
        Command::Docs(args) => docs::run(args),
        Command::Drift(args) => drift::run(args),
        Command::Lock(args) => lock::run(&args),
        Command::List(args) => list::run(&args),
        Command::Rules(args) => rules::run(&args),
        Command::Schema { of } => generate::schema(of),
        Command::Completions { shell } => generate::completions(Cli::command(), shell),
        Command::Man { output } => generate::man(Cli::command(), output),
        Command::Score(args) => score::run(args),
        Command::Compare(args) => compare::run(&args),
    };
    ExitCode::from(status.unwrap_or_else(|failure| failure.report()))
}
