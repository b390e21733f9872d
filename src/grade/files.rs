//! Locking and replacing files the way SKF's scripts do, so that both can work in one folder.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use same_file::Handle;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::regex;

const RETRY_PAUSE: Duration = Duration::from_millis(20);

/// An operating-system lock on a file that exists only while it is held. It dies with its process.
#[derive(Debug)]
pub(super) struct FileLock {
    path: PathBuf,
    _held: Handle,
}

impl FileLock {
    /// Creates the folder, then waits for the lock for as long as `patience`.
    pub(super) fn acquire(path: PathBuf, patience: Duration) -> Result<Self> {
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

/// Gives `path` all of `content` or leaves it as it was. The caller holds the lock that covers `path`.
pub(crate) fn replace(path: &Path, content: &str) -> Result<()> {
    remove_drafts(path);
    let draft = with_suffix(path, &format!(".{}-{:08x}.skf-tmp", std::process::id(), fastrand::u32(..)));
    publish(&draft, path, content)
}

/// Writes `content` to the new file `draft`, which takes the name `path` once it is whole and on disk.
pub(super) fn publish(draft: &Path, path: &Path, content: &str) -> Result<()> {
    let mut file = File::create_new(draft).map_err(|cause| Error::writing(path, &cause))?;
    if let Some(old) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
        // Some file systems have no permissions to keep.
        let _ = file.set_permissions(old.permissions());
    }
    let written = file.write_all(content.as_bytes()).and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(draft, path)).map_err(|cause| {
        let _ = fs::remove_file(draft);
        Error::writing(path, &cause)
    })
}

/// Clears what killed writers of `path` left behind.
fn remove_drafts(path: &Path) {
    let Some(name) = path.file_name().and_then(|name| name.to_str()) else { return };
    for entry in fs::read_dir(folder_of(path)).into_iter().flatten().flatten() {
        let found = entry.file_name();
        let suffix = found.to_str().and_then(|found| found.strip_prefix(name));
        if suffix.is_some_and(|suffix| regex!(r"^\.[0-9]+-[0-9a-f]{8}\.skf-tmp$").is_match(suffix)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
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
    fn a_failed_write_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("taken");
        fs::create_dir(&path).unwrap();
        assert_eq!(replace(&path, "x").unwrap_err().kind(), ErrorKind::WriteFailed);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
