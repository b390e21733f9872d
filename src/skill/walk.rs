//! Walks folders of no fixed layout, for skills and for pages. Links are not followed.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use walkdir::WalkDir;

use super::layout::{is_package, name_of};
use crate::base::error::{Error, Result};

pub(super) fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

pub(super) fn is_markdown(file: &Path) -> bool {
    has_extension(file, &["md", "mdx", "markdown"])
}

/// Whether a folder of this name holds other people's packages.
fn is_installed(name: &OsStr) -> bool {
    name == "node_modules" || name == "site-packages"
}

/// Whether SKF keeps its work in progress in a folder of this name.
pub(super) fn is_scratch(name: &str) -> bool {
    matches!(name, "_batch" | "_campaign" | "improvement-queue") || name.contains(".skf-")
}

/// The top of the git work tree that holds `folder`.
pub(super) fn repository_around(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(".git").exists())
}

/// The Markdown below `top`, except in hidden folders, installed packages and skills.
pub(super) fn markdown_below(top: &Path) -> Result<Vec<PathBuf>> {
    let is_foreign = |entry: &walkdir::DirEntry| {
        let is_of_others = || is_installed(entry.file_name()) || is_package(entry.path());
        name_of(entry.path()).starts_with('.') || entry.file_type().is_dir() && is_of_others()
    };
    let mut pages = Vec::new();
    for entry in WalkDir::new(top).min_depth(1).sort_by_file_name().into_iter().filter_entry(|entry| !is_foreign(entry))
    {
        let entry = entry.map_err(|cause| Error::reading(top, &cause.into()))?;
        if entry.file_type().is_file() && is_markdown(entry.path()) {
            pages.push(entry.into_path());
        }
    }
    Ok(pages)
}

/// The folders and links with a `SKILL.md` at any depth below `top` that git does not ignore, and what cannot be read.
pub(super) fn packages_below(top: &Path) -> impl Iterator<Item = Result<PathBuf>> {
    let is_tracked = repository_around(top).is_some();
    let mut walk = WalkBuilder::new(top);
    walk.hidden(false).ignore(false).require_git(is_tracked).parents(is_tracked).sort_by_file_name(Ord::cmp);
    walk.filter_entry(|entry| {
        entry.file_name() != ".git" && !is_installed(entry.file_name()) && !is_scratch(name_of(entry.path()))
    });
    walk.build().filter_map(|entry| match entry {
        Ok(entry) if entry.file_name().eq_ignore_ascii_case("SKILL.md") => {
            entry.path().parent().map(|package| Ok(package.to_owned()))
        }
        Ok(entry) => (entry.path_is_symlink() && is_package(entry.path())).then(|| Ok(entry.into_path())),
        // A pattern that git would pass over too.
        Err(cause) if !cause.is_io() => None,
        Err(ignore::Error::WithPath { path, err }) => Some(Err(Error::reading(&path, &io::Error::other(err)))),
        Err(cause) => Some(Err(Error::reading(top, &io::Error::other(cause)))),
    })
}
