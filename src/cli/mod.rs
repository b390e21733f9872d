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
mod show;
mod terminal;
mod test;
mod trace;
mod verify;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

const EXIT_STATUS: &str = "Exit status: 0 pass, 1 could not run, 2 fail, 3 inconclusive, 4 pass on another commit.";

/// The first command under each heading of the help.
const GROUPS: [(&str, &str); 3] =
    [("verify", "Commands for any skill"), ("test", arguments::FORGE), ("schema", "Setup")];

/// Proves or refutes what an agent skill says about its library.
#[derive(Parser)]
#[command(name = "skf-audit", version, max_term_width = 110, after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check any skill's examples, signatures and citations against its library, and mend them
    Verify(verify::Args),
    /// Print what a library really has under a name: signatures, members, documentation and its import
    Show(show::Args),
    /// Write down the releases that skills without a pin are checked against, so that their results hold still
    Lock(lock::Args),
    /// Show what changed upstream since the pin or the lock, and which lines of a skill it touches
    Drift(drift::Args),
    /// List the skills of a project
    List(list::Args),
    /// List the rules, or explain one
    Rules(rules::Args),
    /// Grade recorded runs with and without a skill: does it make an agent better?
    Compare(compare::Args),
    /// Verify a skill, measure its coverage and structure, and give Test Skill's verdict with no model
    Test(test::Args),
    /// Follow one export, or a random sample, from the pin to its source line
    Trace(trace::Args),
    /// Compute the completeness score as SKF's scorer does, after the hard gate if a ledger is given
    Score(score::Args),
    /// Check the versions in a project's docs against its pinned.yaml, and that against the skills
    Docs(docs::Args),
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

/// clap lists all commands under one heading, so the list is written here.
fn with_grouped_commands(command: clap::Command) -> clap::Command {
    let (header, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let mut list = String::new();
    for subcommand in command.get_subcommands() {
        let (name, about) = (subcommand.get_name(), subcommand.get_about().unwrap_or_default());
        let heading = GROUPS.iter().find(|(first, _)| *first == name);
        list.extend(heading.map(|(_, heading)| format!("\n{header}{heading}:{header:#}\n")));
        list += &format!("  {literal}{name:<12}{literal:#} {about}\n");
    }
    let options = format!("{header}Options:{header:#}\n{{options}}");
    command
        .help_template(format!("{{about-with-newline}}\n{{usage-heading}} {{usage}}\n{list}\n{options}{{after-help}}"))
}

pub(crate) fn run() -> ExitCode {
    let parsed = with_grouped_commands(Cli::command()).try_get_matches();
    let cli = match parsed.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(usage) => {
            // clap would exit with 2, which here means a failed audit.
            let _ = usage.print();
            return ExitCode::from(u8::from(usage.use_stderr()));
        }
    };
    let status = match cli.command {
        Command::Verify(args) => verify::run(args),
        Command::Show(args) => show::run(args),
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
