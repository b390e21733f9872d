//! The folders and files of a tree that lies on disk. No link is followed.

use std::fs;
use std::path::Path;

use gix::objs::tree::EntryKind;
use walkdir::WalkDir;

use super::unread::Unread;
use crate::base::limits;

pub(super) fn entries(folder: &Path) -> Option<Vec<(String, EntryKind)>> {
    let entries: Vec<_> = WalkDir::new(folder).min_depth(1).max_depth(1).into_iter().collect::<Result<_, _>>().ok()?;
    let entry = |entry: walkdir::DirEntry| {
        let kind = match entry.file_type() {
            kind if kind.is_symlink() => EntryKind::Link,
            kind if kind.is_dir() => EntryKind::Tree,
            _ => EntryKind::Blob,
        };
        (entry.file_name().to_string_lossy().into_owned(), kind)
    };
    Some(entries.into_iter().filter(|entry| entry.file_name() != ".git").map(entry).collect())
}

pub(super) fn read(file: &Path) -> Result<Vec<u8>, Unread> {
    match fs::symlink_metadata(file) {
        Ok(metadata) if metadata.len() > limits::SOURCE_BYTES => Err(Unread::TooLarge),
        Ok(metadata) if metadata.is_file() => fs::read(file).map_err(|_| Unread::Unreadable),
        _ => Err(Unread::Unreadable),
    }
}
