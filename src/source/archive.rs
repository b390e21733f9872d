//! Unpacks what a stranger has packed. Only regular files are written, and only below the target.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::path;
use crate::base::limits;

pub(super) struct Unpacker<'t> {
    target: &'t Path,
    /// The bytes and the files that may still be written.
    room: (u64, usize),
    /// The names of the entries that were not.
    pub(super) dropped: Vec<String>,
}

impl<'t> Unpacker<'t> {
    pub(super) fn to(target: &'t Path) -> Self {
        Self { target, room: (limits::ARCHIVE_BYTES, limits::ARCHIVE_FILES), dropped: Vec::new() }
    }

    /// Drops a file whose path climbs out or names a drive, and one that git would take for its own.
    pub(super) fn add(&mut self, name: &str, content: impl Read) -> io::Result<()> {
        let is_plain = |name: &String| {
            !name.is_empty()
                && !name.contains([':', '\0'])
                && !name.split('/').any(|it| it.eq_ignore_ascii_case(".git"))
        };
        let Some(inside) = path::normalize(name).filter(is_plain) else {
            self.dropped.push(name.to_owned());
            return Ok(());
        };
        let (bytes, files) = self.room;
        fs::create_dir_all(self.target.join(path::parent(&inside)))?;
        // Which of two files with one path a user gets is up to their tools.
        let mut file = File::create_new(self.target.join(&inside)).map_err(|cause| match cause.kind() {
            io::ErrorKind::AlreadyExists => io::Error::other(format!("it holds {inside} twice")),
            _ => cause,
        })?;
        // All that was packed gets installed, so none of it may hide the rest from the audit.
        let is_filter = [".gitignore", ".ignore"].iter().any(|it| path::file_name(&inside).eq_ignore_ascii_case(it));
        let written = io::copy(&mut content.take(if is_filter { 0 } else { bytes + 1 }), &mut file)?;
        self.room = bytes.checked_sub(written).zip(files.checked_sub(1)).ok_or_else(Self::too_large)?;
        Ok(())
    }

    /// Refuses at once what says itself that it is too large.
    pub(super) fn expect(&self, bytes: u128, files: usize) -> io::Result<()> {
        if bytes > self.room.0.into() || files > self.room.1 { Err(Self::too_large()) } else { Ok(()) }
    }

    fn too_large() -> io::Error {
        let (gibibytes, files) = (limits::ARCHIVE_BYTES >> 30, limits::ARCHIVE_FILES);
        io::Error::other(format!("it holds more than the limit of {gibibytes} GiB or {files} files"))
    }
}
