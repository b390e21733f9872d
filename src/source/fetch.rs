//! The per-user cache of fetched commits: a bare repository for each `source_repo`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use etcetera::BaseStrategy;
use gix::ObjectId;

use super::git;
use super::locate::Anchor;
use super::options::{Progress, SourceOptions};
use super::remote::Remote;
use super::repository::Repository;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::text::sha256_hex;

/// How far behind its branch a short pin is looked for.
const BRANCH_DEPTH: u32 = 1000;

/// The folder of all that is cached.
pub(crate) fn cache_root() -> Option<PathBuf> {
    let cache = std::env::var_os("SKF_AUDIT_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
    cache.or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("skf-audit")))
}

pub(super) fn cache_folder(anchor: &Anchor) -> Option<PathBuf> {
    let spelling = anchor.repository.as_deref().unwrap_or_default();
    let name = match Remote::parse(spelling) {
        Some(remote) => remote.folder().to_string_lossy().to_lowercase(),
        None => format!("local/{}", &sha256_hex(spelling.as_bytes())[..16]),
    };
    let format = if anchor.is_sha256() { ".sha256" } else { "" };
    Some(cache_root()?.join("repos").join(format!("{name}{format}.git")))
}

/// The ref that keeps what was fetched by this name.
fn kept_as(what: &str) -> String {
    format!("refs/fetched/{}", &sha256_hex(what.as_bytes())[..16])
}

/// The cache of one repository, locked against other runs until it is dropped.
pub(super) struct Cache<'a> {
    folder: PathBuf,
    url: String,
    options: &'a SourceOptions,
    _lock: File,
}

impl<'a> Cache<'a> {
    pub(super) fn lock(anchor: &Anchor, options: &'a SourceOptions) -> Result<Self> {
        let remote = anchor.repository.as_deref().and_then(Remote::parse);
        let url = options.fetch_from.clone().or_else(|| Some(remote?.url()?.to_owned())).ok_or_else(|| {
            let spelling = anchor.repository.as_deref().unwrap_or_default();
            let problem = format!("cannot fetch: source_repo `{spelling}` is no https or ssh repository");
            Error::invalid(problem, "name the repository yourself with --fetch-from URL, or pass --source DIR")
        })?;
        let folder =
            cache_folder(anchor).ok_or_else(|| Error::invalid("no cache folder is known", "set SKF_AUDIT_CACHE"))?;
        let lock = || {
            fs::create_dir_all(&folder)?;
            let lock = File::create(folder.join("skf-audit.lock"))?;
            lock.lock().map(|()| lock)
        };
        let cache = Self { _lock: lock().map_err(|cause| Error::writing(&folder, &cause))?, folder, url, options };
        // No other run is here, so this can only be left by one that was killed.
        let _ = fs::remove_file(cache.folder.join("shallow.lock"));
        let format = if anchor.is_sha256() { "--object-format=sha256" } else { "--object-format=sha1" };
        let init = git::follow(cache.git().args(["init", "--quiet", "--bare", "--template=", format]), |_| {})?;
        init.map_err(|reason| cache.failure(&reason))?;
        Ok(cache)
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    fn git(&self) -> Command {
        git::command(&self.folder)
    }

    fn failure(&self, reason: &str) -> Error {
        let cure = "check the address and your access to it, or clone it yourself and pass --source DIR";
        Error::new(ErrorKind::TargetInaccessible, format!("cannot fetch from {}: {reason}", self.url), cure)
    }

    /// git, allowed to reach the remote.
    fn online(&self) -> Result<Command> {
        let mut command = self.git();
        // The address is checked already; `file` is for a path that the user typed or configured with `insteadOf`.
        command.env("GIT_ALLOW_PROTOCOL", "https:ssh:file");
        let own_ssh = ["GIT_SSH", "GIT_SSH_COMMAND"].iter().any(|name| std::env::var_os(name).is_some());
        if !own_ssh && git::output(self.git().args(["config", "core.sshCommand"]))?.is_none() {
            command.env("GIT_SSH_COMMAND", "ssh -o BatchMode=yes");
        }
        Ok(command)
    }

    /// Fetches a commit or ref. It arrives as one pack, so a killed run leaves no half commit behind.
    fn fetch(&self, what: &str, depth: u32) -> Result<Result<(), String>> {
        let keep = format!("+{what}:{}", kept_as(what));
        let mut command = self.online()?;
        command.args(["-c", "fetch.unpackLimit=1", "-c", "gc.auto=0", "-c", "maintenance.auto=false"]);
        command.args(["fetch", "--progress", "--no-tags", &format!("--depth={depth}"), "--", &self.url, &keep]);
        git::follow(&mut command, |line| self.options.report(Progress::Fetching(line)))
    }

    /// Gets the commit that a name has at the remote now, and gives the ref that keeps it.
    pub(super) fn fetch_tip(&self, name: &str) -> Result<String> {
        self.fetch(name, 1)?.map(|()| kept_as(name)).map_err(|reason| self.failure(&reason))
    }

    /// Gets more of the history behind a name or a commit. A remote may refuse a commit, which is no error here.
    pub(super) fn deepen(&self, what: &str, depth: u32) -> Result<()> {
        self.fetch(what, depth).map(drop)
    }

    pub(super) fn remote_tags(&self) -> Result<Vec<(String, ObjectId)>> {
        let listed = git::output(self.online()?.args(["ls-remote", "--tags", "--", &self.url]))?;
        listed.map(|listing| git::tags_in(&listing)).ok_or_else(|| self.failure("its tags cannot be listed"))
    }

    /// Gets the pin, or the way to it: a server gives a commit by its full id only.
    pub(super) fn fetch_pin(&self, pin: &str, reference: Option<&str>) -> Result<()> {
        let is_name = |name: &&str| !name.contains([':', '*', '^', ' ']) && !name.eq_ignore_ascii_case("local");
        let reference = reference.filter(is_name).unwrap_or("HEAD");
        let by_id = matches!(pin.len(), 40 | 64).then_some((pin, 1));
        let holds_pin = || {
            Ok::<_, Error>(
                Repository::discover(&self.folder)?.is_some_and(|repository| repository.commit(pin).is_some()),
            )
        };
        let mut reason = None;
        for (what, depth) in by_id.into_iter().chain([(reference, 1), (reference, BRANCH_DEPTH)]) {
            if holds_pin()? {
                return Ok(());
            }
            reason = self.fetch(what, depth)?.err();
            if reason.is_some() && what == reference {
                break;
            }
        }
        let absent = || format!("{pin} is not among the last {BRANCH_DEPTH} commits of {reference}");
        if holds_pin()? { Ok(()) } else { Err(self.failure(&reason.unwrap_or_else(absent))) }
    }
}
