//! The one way in which a user's file is locked and replaced. It is SKF's too, so that both can work in one folder.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use same_file::Handle;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::real_path::RealPath;
use crate::base::regex;

const RETRY_PAUSE: Duration = Duration::from_millis(20);
const TURN_PATIENCE: Duration = Duration::from_secs(30);
const RENAME_ATTEMPTS: u32 = 10;

/// An operating-system lock on a file that exists only while it is held. It dies with its process.
#[derive(Debug)]
pub(crate) struct FileLock {
    path: PathBuf,
    _held: Handle,
}

impl FileLock {
    /// Creates the folder, then waits for the lock for as long as `patience`.
    pub(crate) fn acquire(path: PathBuf, patience: Duration) -> Result<Self> {
        fs::create_dir_all(folder_of(&path)).map_err(|cause| Error::writing(folder_of(&path), &cause))?;
        // Opening would follow a link out of the folder, or wait on a named pipe.
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            return Err(Error::invalid("is not a regular file", "delete it").in_file(&path));
        }
        let deadline = Instant::now() + patience;
        loop {
            match try_lock(&path).map_err(|cause| Error::writing(&path, &cause))? {
                Some(held) => return Ok(Self { path, _held: held }),
                None if Instant::now() < deadline => thread::sleep(RETRY_PAUSE),
                None => {
                    let problem = format!("another program has held this lock for {} seconds", patience.as_secs());
                    let cure = "let that program finish, then run the command again";
                    return Err(Error::new(ErrorKind::AnotherRunActive, problem, cure).in_file(&path));
                }
            }
        }
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // Unlinked while still held, so that a waiter sees it has locked a dead file. One left behind does no harm.
        let _ = fs::remove_file(&self.path);
    }
}

fn try_lock(path: &Path) -> io::Result<Option<Handle>> {
    let file = match File::options().write(true).create(true).truncate(false).open(path) {
        // Windows refuses a file that its last holder is deleting.
        Err(cause) if cfg!(windows) && cause.kind() == io::ErrorKind::PermissionDenied => return Ok(None),
        opened => opened?,
    };
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Ok(None),
        Err(TryLockError::Error(cause)) => return Err(cause),
    }
    let held = Handle::from_file(file)?;
    Ok(Handle::from_path(path).is_ok_and(|named| named == held).then_some(held))
}

/// The sole right to read and then replace a file that the user has named.
pub(crate) struct Turn {
    path: PathBuf,
    _lock: FileLock,
}

impl Turn {
    /// Waits for other writers. A link stays, and the file that it leads to is meant.
    pub(crate) fn at(named: &Path) -> Result<Self> {
        let path = if named.is_symlink() { named.real_path() } else { Ok(named.to_owned()) };
        let dangling = || Error::invalid("is a link that leads nowhere", "create its target, or delete it");
        let path = path.map_err(|_| dangling().in_file(named))?;
        Ok(Self { _lock: FileLock::acquire(with_suffix(&path, ".skf-lock"), TURN_PATIENCE)?, path })
    }

    pub(crate) fn replace(self, content: &str) -> Result<()> {
        replace(&self.path, content)
    }
}

/// Gives `path` all of `content` or leaves it as it was. The caller holds the lock that covers `path`.
pub(crate) fn replace(path: &Path, content: &str) -> Result<()> {
    remove_drafts(folder_of(path), |name| path.file_name().is_some_and(|own| own == name));
    let draft = with_suffix(path, &format!(".{}-{:08x}.skf-tmp", std::process::id(), fastrand::u32(..)));
    stage(&draft, path, content.as_bytes()).and_then(|()| rename(&draft, path)).inspect_err(|_| {
        let _ = fs::remove_file(&draft);
    })
}

/// Puts `content` on disk in the new file `draft`, with the permissions of `path`, whose place it is to take.
pub(crate) fn stage(draft: &Path, path: &Path, content: &[u8]) -> Result<()> {
    let mut file = File::create_new(draft).map_err(|cause| Error::writing(path, &cause))?;
    let old = path.symlink_metadata().ok().filter(fs::Metadata::is_file).map(|old| old.permissions());
    // A file system that has no permissions gives every file the same, and refuses to set them.
    let differing = old.filter(|old| file.metadata().is_ok_and(|new| new.permissions() != *old));
    let kept = differing.map_or(Ok(()), |old| file.set_permissions(old));
    let written = kept.and_then(|()| file.write_all(content)).and_then(|()| file.sync_all());
    written.map_err(|cause| Error::writing(path, &cause))
}

pub(crate) fn rename(draft: &Path, path: &Path) -> Result<()> {
    // Windows refuses while a reader, such as a virus scanner, has either file open.
    let may_pass = |cause: &io::Error| {
        cfg!(windows) && (cause.kind() == io::ErrorKind::PermissionDenied || cause.raw_os_error() == Some(32))
    };
    persist(may_pass, || fs::rename(draft, path)).map_err(|cause| Error::writing(path, &cause))
}

fn persist(may_pass: impl Fn(&io::Error) -> bool, mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    for failures in 1..RENAME_ATTEMPTS {
        match attempt() {
            Err(cause) if may_pass(&cause) => thread::sleep(RETRY_PAUSE * failures),
            done => return done,
        }
    }
    attempt()
}

/// Clears what killed writers left of the files in `folder` that the caller has locked.
pub(crate) fn remove_drafts(folder: &Path, is_locked: impl Fn(&str) -> bool) {
    let is_draft = |name: &str| {
        let parts = regex!(r"^(.*)\.[0-9]+-[0-9a-f]{8}\.skf-tmp$").captures(name);
        parts.is_some_and(|parts| is_locked(&parts[1]))
    };
    remove_litter(folder, is_draft);
}

/// Deletes the locks in `folder` that no one holds.
pub(crate) fn remove_free_locks(folder: &Path) {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    for lock in files.filter(|file| file.extension().is_some_and(|extension| extension == "skf-lock")) {
        drop(FileLock::acquire(lock, Duration::ZERO));
    }
}

/// Deletes the files of `folder` that have such a name. One that stays does no harm.
pub(crate) fn remove_litter(folder: &Path, is_litter: impl Fn(&str) -> bool) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(&is_litter) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = OsString::from(path);
    name.push(suffix);
    name.into()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_lock_is_refused_and_a_released_one_is_gone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/a.skf-lock");
        let held = FileLock::acquire(path.clone(), Duration::ZERO).unwrap();
        assert_eq!(FileLock::acquire(path.clone(), Duration::ZERO).unwrap_err().kind(), ErrorKind::AnotherRunActive);
        drop(held);
        assert!(!path.exists());
    }

    #[cfg(unix)]
    #[test]
    fn a_link_in_place_of_the_lock_is_not_followed() {
        let folder = tempfile::tempdir().unwrap();
        let (link, target) = (folder.path().join("a.skf-lock"), folder.path().join("target"));
        std::os::unix::fs::symlink(&target, &link).unwrap();
        assert_eq!(FileLock::acquire(link, Duration::ZERO).unwrap_err().kind(), ErrorKind::InputInvalid);
        assert!(!target.exists());
    }

    #[test]
    fn a_refusal_is_tried_again_for_a_while() {
        let refused_for = |mut times: u32| {
            persist(
                |_| true,
                || {
                    times.checked_sub(1).map_or(Ok(()), |left| {
                        times = left;
                        Err(io::ErrorKind::PermissionDenied.into())
                    })
                },
            )
        };
        assert!(refused_for(2).is_ok());
        assert!(refused_for(RENAME_ATTEMPTS).is_err());
    }

    #[test]
    fn a_failed_write_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("taken");
        fs::create_dir(&path).unwrap();
        assert_eq!(replace(&path, "x").unwrap_err().kind(), ErrorKind::WriteFailed);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
