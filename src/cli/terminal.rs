//! Standard output and standard error.

use std::io::{self, Write};

use anstream::{stderr, stdout};
use skf_audit::report::printable;

/// Why a command ends with status 1.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Audit(#[from] skf_audit::Error),
    #[error("{what}: {cause}")]
    Io { what: String, cause: io::Error },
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

/// Writes to standard output, in colour only on a terminal. A closed pipe is no failure.
pub(crate) fn print(text: &str) -> Result<(), Failure> {
    let mut out = stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Io { what: "cannot write to standard output".into(), cause })
        }
        _ => Ok(()),
    }
}

pub(crate) fn log(line: &str) {
    // With standard error gone there is nowhere left to complain.
    let _ = writeln!(stderr(), "{line}");
}
