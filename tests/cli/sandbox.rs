//! A scratch folder in which the binary and git run, cut off from the user's home.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Sandbox(TempDir);

/// Windows starts no program without the second.
const INHERITED: [&str; 2] = ["PATH", "SYSTEMROOT"];

/// A finished run. The sandbox's path reads `[ROOT]` in its output.
pub(crate) struct Run {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, relative: &str) -> PathBuf {
        self.root().join(relative)
    }

    fn root(&self) -> PathBuf {
        dunce::canonicalize(self.0.path()).unwrap()
    }

    /// A path as git and `sh` take it on every system.
    pub(crate) fn slashed(&self, relative: &str) -> String {
        self.path(relative).to_str().unwrap().replace('\\', "/")
    }

    /// Makes `relative` a link to a folder.
    pub(crate) fn link(&self, relative: &str, target: &str) {
        std::fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink(target, self.path(relative)).unwrap();
        #[cfg(windows)]
        std::os::windows::fs::symlink_dir(target.replace('/', "\\"), self.path(relative)).unwrap();
    }

    pub(crate) fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub(crate) fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Any program, started in the sandbox with fixed git identities and dates.
    pub(crate) fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env_clear();
        command.envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command.envs(["HOME", "USERPROFILE"].map(|name| (name, self.path("home"))));
        command.env("LOCALAPPDATA", self.path("home/.cache")).env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
            command.env(format!("GIT_{role}_DATE"), "2026-01-01T00:00:00Z");
        }
        command
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_skf-audit"));
        command.args(args);
        command
    }

    pub(crate) fn run(&self, args: &[&str]) -> Run {
        self.finish(self.command(args).output().unwrap())
    }

    pub(crate) fn finish(&self, output: Output) -> Run {
        // On Windows the root is spelled in three ways: as it is, with slashes, and in JSON.
        let root = self.root().to_str().unwrap().to_owned();
        let spellings = [root.replace('\\', r"\\"), root.replace('\\', "/"), root];
        let text = |bytes: &[u8]| {
            let text = String::from_utf8_lossy(bytes).into_owned();
            spellings.iter().fold(text, |text, root| text.replace(root, "[ROOT]"))
        };
        Run { status: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Run {
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON in:\n{}{}", self.stdout, self.stderr))
    }

    /// The whole run as one text, for a snapshot.
    pub(crate) fn transcript(&self) -> String {
        format!("exit {}\n--- stdout\n{}--- stderr\n{}", self.status, self.stdout, self.stderr)
    }
}
