//! A checksum of a release's folder in the cache, by which a damaged one is told from a whole one.

use std::path::Path;
use std::{fs, io};

use flate2::Crc;
use walkdir::{DirEntry, WalkDir};

use crate::base::{limits, threads};
use crate::source::path;

const SEAL: &str = ".skf-audit-seal";

pub(super) fn seal(folder: &Path) -> io::Result<()> {
    fs::write(folder.join(SEAL), checksum(folder)?)
}

/// Whether `folder` holds just what it held when it was sealed.
pub(super) fn is_intact(folder: &Path) -> bool {
    fs::read_to_string(folder.join(SEAL)).is_ok_and(|sealed| checksum(folder).is_ok_and(|now| now == sealed))
}

/// Of every file's name and length, and the content of those that can be read as source.
fn checksum(folder: &Path) -> io::Result<String> {
    let mut files: Vec<_> = WalkDir::new(folder).sort_by_file_name().into_iter().collect::<Result<_, _>>()?;
    // A file manager leaves its own files in a folder that it has shown.
    files
        .retain(|entry| !entry.file_type().is_dir() && [SEAL, ".DS_Store"].iter().all(|own| entry.file_name() != *own));
    let mut sum = Crc::new();
    for of_file in threads::map(&files, |file| checksum_of_file(folder, file)) {
        sum.combine(&of_file?);
    }
    Ok(format!("{:08x}\n", sum.sum()))
}

fn checksum_of_file(folder: &Path, file: &DirEntry) -> io::Result<Crc> {
    let (mut sum, length) = (Crc::new(), file.metadata()?.len());
    sum.update(format!("{}\0{length}\0", path::relative_to(folder, file.path())).as_bytes());
    if file.file_type().is_file() && length <= limits::SOURCE_BYTES {
        sum.update(&fs::read(file.path())?);
    }
    Ok(sum)
}
