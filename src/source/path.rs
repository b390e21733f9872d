//! Paths inside a tree: `/`-separated, relative, and never climbing out.

use std::cmp::Ordering;
use std::path::Path;

use rustc_hash::FxHashSet;

/// `path` as seen from the folder `base`, or `None` if it is absolute or climbs above the top.
pub(crate) fn join(base: &str, path: &str) -> Option<String> {
    let path = path.trim();
    if is_absolute(path) {
        return None;
    }
    let mut joined = String::with_capacity(base.len() + 1 + path.len());
    for part in base.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if joined.is_empty() => return None,
            ".." => joined.truncate(parent(&joined).len()),
            part => joined.extend([if joined.is_empty() { "" } else { "/" }, part]),
        }
    }
    Some(joined)
}

pub(crate) fn normalize(path: &str) -> Option<String> {
    join("", path)
}

/// Absolute on any system, since a skill may have been written on another.
pub(crate) fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', ..] | [b'~', b'/', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..])
}

pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The file name up to its first dot.
pub(crate) fn stem(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}

/// The folders that hold `path`, nearest first, ending with the top.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

/// `path` below the folder `base`.
pub(crate) fn below<'a>(base: &str, path: &'a str) -> Option<&'a str> {
    if base.is_empty() { Some(path) } else { path.strip_prefix(base)?.strip_prefix('/') }
}

/// Whether `suffix` is the last segments of `path`.
pub(crate) fn ends_with(path: &str, suffix: &str) -> bool {
    path.strip_suffix(suffix).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// Paths, in the order of their last segments.
pub(crate) struct BySuffix<'a>(Vec<&'a str>);

fn from_the_end(a: &str, b: &str) -> Ordering {
    a.rsplit('/').cmp(b.rsplit('/'))
}

impl<'a> BySuffix<'a> {
    pub(crate) fn new(paths: impl IntoIterator<Item = &'a str>) -> Self {
        let mut paths = Vec::from_iter(FxHashSet::from_iter(paths));
        paths.sort_unstable_by(|a, b| from_the_end(a, b));
        Self(paths)
    }

    /// The paths whose last segments are `suffix`, starting with `suffix` itself if it is one.
    pub(crate) fn ending_with(&self, suffix: &str) -> &[&'a str] {
        let rest = &self.0[self.0.partition_point(|path| from_the_end(path, suffix).is_lt())..];
        &rest[..rest.partition_point(|path| ends_with(path, suffix))]
    }
}

/// A path of this machine in the same spelling: below `base` if it lies there, else whole.
pub(crate) fn relative_to(base: &Path, path: &Path) -> String {
    path.strip_prefix(base).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
