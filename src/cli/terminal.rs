//! Standard output and standard error.

use std::io::{self, IsTerminal, Write};

use anstream::{stderr, stdout};
use skf_audit::report::printable;

/// Why a command ends with status 1.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Audit(#[from] skf_audit::Error),
    #[error("{what}: {cause}")]
    Io { what: String, cause: io::Error },
    #[error("two reports would go to {0}; give each a file of its own")]
    NamedTwice(std::path::PathBuf),
}

impl Failure {
    pub(crate) fn report(&self) -> u8 {
        log(&format!("error: {}", printable(&self.to_string())));
        if let Self::Audit(error) = self {
            log(&format!("  help: {}", printable(error.cure())));
        }
        1
    }
}

/// Writes to standard output, in colour only on a terminal.
pub(crate) fn print(text: &str) -> Result<(), Failure> {
    write(stdout().lock(), text)
}

/// Writes data that must keep every byte. Only a terminal is spared its control characters.
pub(crate) fn print_exactly(text: &str) -> Result<(), Failure> {
    if io::stdout().is_terminal() {
        return print(&text.lines().map(|line| format!("{}\n", printable(line))).collect::<String>());
    }
    write(io::stdout().lock(), text)
}

/// A closed pipe is no failure.
fn write(mut out: impl Write, text: &str) -> Result<(), Failure> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Io { what: "cannot write to standard output".into(), cause })
        }
        _ => Ok(()),
    }
}

pub(crate) fn log(line: &str) {
    log_text(&format!("{line}\n"));
}

pub(crate) fn log_text(text: &str) {
    // With standard error gone there is nowhere left to complain.
    let _ = stderr().write_all(text.as_bytes());
}
