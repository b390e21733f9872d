//! The one way in which a path is made absolute, and free of links.

use std::io;
use std::path::{Path, PathBuf};

pub(crate) trait RealPath {
    /// `canonicalize`, without the `\\?\` that Windows would put first and that git and people stumble over.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}
