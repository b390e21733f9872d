//! Replaces several files as one step.
//!
//! Each new file is staged beside its old one. A journal then records their hashes, and only then are they renamed.
//! Without a journal, staged files are litter; with one, the next run finishes the renames. The journal names no
//! path, so one that a stranger ships can touch no file but the skill's own.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Draft;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::files::{self, FileLock};
use crate::base::text::{Text, read_bytes, sha256_hex};

const JOURNAL: &str = ".skf-audit-journal";
const LOCK: &str = ".skf-audit-lock";
/// Its holder may be fetching.
const PATIENCE: Duration = Duration::from_mins(10);

/// The right to change the files that belong to one folder.
pub(crate) struct Writer {
    journal: PathBuf,
    _lock: FileLock,
}

fn staged(path: &Path) -> PathBuf {
    path.with_file_name(format!(".{}.skf-audit-new", path.file_name().unwrap_or_default().to_string_lossy()))
}

fn journal_line(old: &[u8], new: &[u8]) -> String {
    format!("{} {}\n", sha256_hex(old), sha256_hex(new))
}

/// What stands before `text` in the file's `bytes`. It is an error if they are no longer that text.
pub(super) fn byte_order_mark(path: &Path, bytes: &[u8], text: &str) -> Result<&'static str> {
    let mark = ["", "\u{feff}"].into_iter().find(|mark| bytes.strip_suffix(text.as_bytes()) == Some(mark.as_bytes()));
    mark.ok_or_else(|| {
        if Text::decode(bytes).as_str() == text {
            Error::invalid("is not UTF-8, so editing it would change other bytes too", "save it as UTF-8").in_file(path)
        } else {
            changed(path)
        }
    })
}

fn changed(path: &Path) -> Error {
    Error::new(
        ErrorKind::WriteFailed,
        "changed while it was being audited; nothing was written",
        "run the command again",
    )
    .in_file(path)
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if path.symlink_metadata().is_ok() => Err(Error::writing(path, &cause)),
        _ => Ok(()),
    }
}

impl Writer {
    /// Waits for any other writer.
    pub(crate) fn lock(folder: &Path) -> Result<Self> {
        Ok(Self { journal: folder.join(JOURNAL), _lock: FileLock::acquire(folder.join(LOCK), PATIENCE)? })
    }

    /// Completes or clears what a killed run left beside `files`, and returns the ones that it replaced.
    pub(crate) fn recover<'p>(&self, files: impl IntoIterator<Item = &'p Path>) -> Result<Vec<PathBuf>> {
        let plain = |path: &Path| read_bytes(path).ok().filter(|_| !path.is_symlink());
        let journal = plain(&self.journal).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let journal = journal.filter(|text| text.ends_with("end\n")).unwrap_or_default();
        let (mut replaced, mut litter) = (Vec::new(), Vec::new());
        for file in files {
            match plain(&staged(file)) {
                Some(new) if journal.contains(&journal_line(&read_bytes(file)?, &new)) => {
                    files::rename(&staged(file), file)?;
                    replaced.push(file.to_owned());
                }
                _ => litter.push(staged(file)),
            }
        }
        remove(&self.journal)?;
        litter.iter().try_for_each(|path| remove(path))?;
        Ok(replaced)
    }

    pub(crate) fn write(&self, draft: &Draft) -> Result<()> {
        if draft.files.is_empty() {
            return Ok(());
        }
        if let Err(error) = self.stage(draft) {
            // The journal goes first: without it, whatever else is left is only litter.
            let _ = remove(&self.journal).and_then(|()| draft.paths().try_for_each(|path| remove(&staged(path))));
            return Err(error);
        }
        for path in draft.paths() {
            files::rename(&staged(path), path)?;
        }
        remove(&self.journal)
    }

    fn stage(&self, draft: &Draft) -> Result<()> {
        let (mut journal, mut originals) = (String::new(), Vec::new());
        for (path, rewrite) in &draft.files {
            let old = read_bytes(path)?;
            let new = [byte_order_mark(path, &old, &rewrite.before)?, &rewrite.after].concat();
            files::stage(&staged(path), path, new.as_bytes())?;
            journal += &journal_line(&old, new.as_bytes());
            originals.push((path, old));
        }
        for (path, old) in originals {
            (read_bytes(path)? == old).then_some(()).ok_or_else(|| changed(path))?;
        }
        files::stage(&self.journal, &self.journal, (journal + "end\n").as_bytes())
    }
}
