//! Walks folders of no fixed layout, for skills and for pages. A link that is not followed is named.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use walkdir::WalkDir;

use super::layout::{children, is_package, name_of};
use crate::base::error::{Error, Result};
use crate::base::real_path::RealPath;

pub(super) fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

pub(super) fn is_markdown(file: &Path) -> bool {
    has_extension(file, &["md", "mdx", "mdc", "markdown"])
}

/// Whether agents read this file as a project's instructions.
pub(super) fn is_instructions(file: &Path) -> bool {
    let lies_in = |folder: &str| file.ancestors().skip(1).any(|above| above.ends_with(folder));
    match name_of(file).to_lowercase().as_str() {
        "agents.md" | "claude.md" | "gemini.md" | ".cursorrules" => !file.is_dir(),
        "copilot-instructions.md" => lies_in(".github"),
        _ => is_markdown(file) && lies_in(".cursor/rules"),
    }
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

/// A link that was not followed.
#[derive(Clone, Debug)]
pub(crate) struct Unfollowed {
    pub(crate) path: PathBuf,
    pub(crate) reason: &'static str,
}

pub(super) const DANGLES: &str = "it is a link that leads nowhere; mend it or delete it";
const LEADS_OUT: &str = "it is a link that leads outside what is audited; name its target to have that audited";
const LEADS_TO_FOLDER: &str = "it is a link to a folder whose pages are not read; name its target to have that audited";

#[derive(Default)]
pub(super) struct Markdown {
    pub(super) pages: Vec<PathBuf>,
    pub(super) unfollowed: Vec<Unfollowed>,
}

impl Markdown {
    /// Takes the links that may lead to pages, once all the files are known. A page is read once, and under its own
    /// name if it can be.
    pub(super) fn add_links(&mut self, links: Vec<PathBuf>, top: &Path) {
        let mut read: BTreeSet<_> = self.pages.iter().cloned().collect();
        for path in links
            .into_iter()
            .filter(|link| is_markdown(link) || link.is_dir() || link.extension().is_none() && !link.exists())
        {
            let reason = match path.real_path() {
                Err(_) => DANGLES,
                Ok(target) if !target.starts_with(top) => LEADS_OUT,
                Ok(target) if read.range(target.clone()..).next().is_some_and(|page| page.starts_with(&target)) => {
                    continue;
                }
                Ok(target) if !target.is_dir() => {
                    read.insert(target);
                    self.pages.push(path);
                    continue;
                }
                Ok(target) if WalkDir::new(&target).into_iter().flatten().any(|entry| is_markdown(entry.path())) => {
                    LEADS_TO_FOLDER
                }
                Ok(_) => continue,
            };
            self.unfollowed.push(Unfollowed { path, reason });
        }
    }
}

/// The Markdown below the canonical folder `top`, except in hidden folders, installed packages and skills.
pub(super) fn markdown_below(top: &Path) -> Result<Markdown> {
    let is_foreign = |entry: &walkdir::DirEntry| {
        let is_of_others = entry.file_type().is_dir() && is_package(entry.path());
        name_of(entry.path()).starts_with('.') || is_installed(entry.file_name()) || is_of_others
    };
    let (mut found, mut links) = (Markdown::default(), Vec::new());
    for entry in WalkDir::new(top).min_depth(1).sort_by_file_name().into_iter().filter_entry(|entry| !is_foreign(entry))
    {
        let entry = entry.map_err(|cause| Error::reading(top, &cause.into()))?;
        if entry.path_is_symlink() {
            links.push(entry.into_path());
        } else if !entry.file_type().is_dir() && is_markdown(entry.path()) {
            found.pages.push(entry.into_path());
        }
    }
    found.add_links(links, top);
    Ok(found)
}

/// Whether `link` leads to a skill or to a folder of skills, or is meant to.
fn may_lead_to_skills(link: &Path) -> bool {
    let is_among_skills = || link.ancestors().take(2).any(|folder| name_of(folder) == "skills");
    match link.exists() {
        true => is_package(link) || link.is_dir() && children(link).iter().any(|child| is_package(child)),
        false => is_among_skills(),
    }
}

/// The folders with a `SKILL.md` at any depth below `top` that git does not ignore, the links that may lead to more,
/// the files of instructions, and what cannot be read.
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
        Ok(entry) if is_instructions(entry.path()) => Some(Ok(entry.into_path())),
        Ok(entry) => (entry.path_is_symlink() && may_lead_to_skills(entry.path())).then(|| Ok(entry.into_path())),
        // A pattern that git would pass over too.
        Err(cause) if !cause.is_io() => None,
        Err(ignore::Error::WithPath { path, err }) => Some(Err(Error::reading(&path, &io::Error::other(err)))),
        Err(cause) => Some(Err(Error::reading(top, &io::Error::other(cause)))),
    })
}
