//! A checksum of a release's folder in the cache, by which a damaged one is told from a whole one.

use std::path::Path;
use std::{fs, io};

use flate2::Crc;
use walkdir::WalkDir;

use crate::base::limits;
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
    let mut sum = Crc::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        // A file manager leaves its own files in a folder that it has shown.
        if entry.file_type().is_dir() || [SEAL, ".DS_Store"].iter().any(|own| entry.file_name() == *own) {
            continue;
        }
        let length = entry.metadata()?.len();
        sum.update(format!("{}\0{length}\0", path::relative_to(folder, entry.path())).as_bytes());
        if entry.file_type().is_file() && length <= limits::SOURCE_BYTES {
            sum.update(&fs::read(entry.path())?);
        }
    }
    Ok(format!("{:08x}\n", sum.sum()))
}
