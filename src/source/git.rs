//! The `git` program, for the two jobs that gix cannot do: reading reftable refs, and fetching with the user's own
//! credentials and proxies.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use gix::ObjectId;

use crate::base::error::{Error, ErrorKind, Result};

/// A hook sets these for its own repository.
const INHERITED: [&str; 8] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
];

/// git on one repository, never prompting and never fetching on its own.
pub(super) fn command(git_dir: &Path) -> Command {
    let mut command = Command::new("git");
    for variable in INHERITED {
        command.env_remove(variable);
    }
    command.env("GIT_TERMINAL_PROMPT", "0").env("GIT_ASKPASS", "").env("GCM_INTERACTIVE", "never");
    command.env("SSH_ASKPASS_REQUIRE", "never").env("GIT_NO_LAZY_FETCH", "1").env("GIT_NO_REPLACE_OBJECTS", "1");
    command.arg("--git-dir").arg(git_dir).stdin(Stdio::null());
    command
}

fn missing(cause: &std::io::Error) -> Error {
    Error::new(ErrorKind::HelperMissing, format!("cannot run git: {cause}"), "install git and put it on PATH")
}

/// What the command prints, or `None` if it fails.
pub(super) fn output(command: &mut Command) -> Result<Option<String>> {
    let output = command.output().map_err(|cause| missing(&cause))?;
    Ok(output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned()))
}

/// The tags that `show-ref` or `ls-remote` lists. The line that peels a tag follows the tag's own.
pub(super) fn tags_in(listing: &str) -> Vec<(String, ObjectId)> {
    let tag = |line: &str| {
        let (id, name) = line.split_once([' ', '\t'])?;
        Some((name.strip_prefix("refs/tags/")?.trim_end_matches("^{}").to_owned(), id.parse().ok()?))
    };
    listing.lines().filter_map(tag).collect::<BTreeMap<_, _>>().into_iter().collect()
}

/// Runs the command, passing on each line of its progress. A failure gives git's own reason.
pub(super) fn follow(command: &mut Command, progress: impl Fn(&str)) -> Result<Result<(), String>> {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().map_err(|cause| missing(&cause))?;
    let mut reason = None;
    for chunk in
        child.stderr.take().into_iter().flat_map(|stderr| BufReader::new(stderr).split(b'\r').map_while(Result::ok))
    {
        for line in String::from_utf8_lossy(&chunk).lines() {
            progress(line);
            reason = reason.or_else(|| line.strip_prefix("fatal: ").map(str::to_owned));
        }
    }
    let status = child.wait().map_err(|cause| missing(&cause))?;
    Ok(if status.success() { Ok(()) } else { Err(reason.unwrap_or_else(|| format!("git ended with {status}"))) })
}
