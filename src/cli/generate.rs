//! `skf-audit schema`, `completions` and `man`: files that are generated from the program itself.

use std::io;
use std::path::PathBuf;

use clap::ValueEnum;
use clap_complete::Shell;
use skf_audit::report::schema;

use super::terminal::{self, Failure};

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Schema {
    /// What --format json writes
    Report,
    /// A line of --format verdict
    Verdict,
    /// skf-audit.toml
    Config,
    /// skf-audit.lock
    Lock,
}

pub(crate) fn schema(of: Schema) -> Result<u8, Failure> {
    print(&match of {
        Schema::Report => schema::report(),
        Schema::Verdict => schema::verdict(),
        Schema::Config => schema::config(),
        Schema::Lock => schema::lock(),
    })
}

pub(crate) fn completions(mut command: clap::Command, shell: Shell) -> Result<u8, Failure> {
    let (mut script, name) = (Vec::new(), command.get_name().to_owned());
    clap_complete::generate(shell, &mut command, name, &mut script);
    print(&String::from_utf8_lossy(&script))
}

pub(crate) fn man(command: clap::Command, folder: Option<PathBuf>) -> Result<u8, Failure> {
    let failure = |what: String| move |cause: io::Error| Failure::Io { what, cause };
    let Some(folder) = folder else {
        let mut page = Vec::new();
        clap_mangen::Man::new(command).render(&mut page).map_err(failure("cannot render the page".into()))?;
        return print(&String::from_utf8_lossy(&page));
    };
    let written = std::fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(command, &folder));
    written.map(|()| 0).map_err(failure(format!("cannot write to {}", folder.display())))
}

fn print(text: &str) -> Result<u8, Failure> {
    terminal::print_exactly(text).map(|()| 0)
}
