//! A stranger's skill that is named by a git address or an archive. It is unpacked into a folder that lasts one run.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;
use zip::ZipArchive;

use super::archive::Unpacker;
use super::fetch::Cache;
use super::locate::Anchor;
use super::options::SourceOptions;
use super::path;
use super::remote::Remote;
use super::repository::Repository;
use super::tree::{Forest, Tree};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::real_path::RealPath;
use crate::base::regex;

/// The slashes that the name of a branch may have, where an address does not show its end.
const REF_PARTS: usize = 4;

pub(crate) struct Delivery {
    /// The address without its credentials, and with the commit; or the archive's name.
    pub(crate) origin: String,
    /// The canonical folder or file that is meant.
    pub(crate) place: PathBuf,
    /// The links, and the paths that are unsafe or cannot be read.
    pub(crate) dropped: Vec<String>,
    top: PathBuf,
    _scratch: TempDir,
}

/// A repository, and what a link into it says besides.
struct Address<'a> {
    repository: &'a str,
    /// The ways to read it as a branch, tag or commit with a path behind it.
    readings: Vec<(&'a str, &'a str)>,
}

impl<'a> Address<'a> {
    /// `URL`, `URL#REF`, or the page of a folder or a file at GitHub or GitLab.
    fn parse(written: &'a str) -> Option<Self> {
        let written = written.strip_prefix("git+").unwrap_or(written);
        regex!(r"^(?i:https?|ssh|git|file)://|^[\w.-]+@[\w.-]+:").find(written)?;
        let page = regex!(r"^(https://[^/]+/[^/]+/[^/]+|https://.+?)(?:/-)?/(?:tree|blob)/([^?#]+)").captures(written);
        let Some((repository, rest)) = page.and_then(|page| Some((page.get(1)?.as_str(), page.get(2)?.as_str())))
        else {
            let (repository, reference) = written.rsplit_once('#').unwrap_or((written, "HEAD"));
            return Some(Self { repository, readings: vec![(reference, "")] });
        };
        let ends = rest.match_indices('/').map(|(slash, _)| slash).chain([rest.len()]).take(REF_PARTS);
        Some(Self { repository, readings: ends.map(|end| (&rest[..end], rest[end..].trim_matches('/'))).collect() })
    }
}

impl Delivery {
    /// Whether `selector` is an address or an archive, as seen from `folder`.
    pub(crate) fn is_meant_by(selector: &str, folder: &Path) -> bool {
        let local = folder.join(selector);
        let is_archive = regex!(r"(?i)\.(zip|skill)$").is_match(selector) && local.is_file();
        is_archive || !local.exists() && Address::parse(selector).is_some()
    }

    pub(crate) fn of(selector: &str, folder: &Path, options: &SourceOptions) -> Result<Self> {
        match Address::parse(selector).filter(|_| !folder.join(selector).exists()) {
            Some(address) => Self::of_address(&address, options),
            None => Self::of_archive(&folder.join(selector), selector),
        }
    }

    /// `selector` without any credentials in it.
    pub(crate) fn shown(selector: &str) -> String {
        regex!(r"(?i)^((?:git\+)?https?://)[^/]*@").replace(selector, "$1").into_owned()
    }

    /// The same error, with its file named inside the origin.
    pub(crate) fn explain(&self, error: Error) -> Error {
        let inside = error.file().and_then(|file| file.strip_prefix(&self.top).ok()).map(Path::to_owned);
        inside.into_iter().fold(error, |error, inside| error.in_file(&Path::new(&self.origin).join(inside)))
    }

    pub(crate) fn holds(&self, path: &Path) -> bool {
        path.starts_with(&self.top)
    }

    /// An empty one. A skill at its top takes its `name` from the folder, and finds no project above that.
    fn new(origin: String, name: &str) -> Result<Self> {
        let make = || {
            let scratch = TempDir::with_prefix("skf-audit-")?;
            let name = Some(name).filter(|name| regex!(r"^\w[\w .-]*$").is_match(name)).unwrap_or("skill");
            let top = scratch.path().real_path()?.join("unpacked/here").join(name);
            fs::create_dir_all(&top)?;
            Ok(Self { origin, place: top.clone(), dropped: Vec::new(), top, _scratch: scratch })
        };
        make().map_err(|cause| Error::writing(&std::env::temp_dir(), &cause))
    }

    fn of_archive(file: &Path, selector: &str) -> Result<Self> {
        let mut delivery = Self::new(selector.to_owned(), path::stem(&selector.replace('\\', "/")))?;
        delivery.dropped = unzip(file, &delivery.top).map_err(|cause| {
            let cure =
                "check that it is a whole zip file without a password, or unpack it yourself and name the folder";
            Error::invalid(format!("cannot be unpacked: {cause}"), cure).in_file(file)
        })?;
        Ok(delivery)
    }

    fn of_address(address: &Address<'_>, options: &SourceOptions) -> Result<Self> {
        let (url, shown) = (address.repository, Self::shown(address.repository));
        if !url.to_lowercase().starts_with("file://") && Remote::parse(url).is_none_or(|it| it.url().is_none()) {
            let problem = format!("`{shown}` is no https, ssh or file address of a repository");
            return Err(Error::invalid(problem, "write it so, or clone it yourself and name the folder"));
        }
        let (anchor, mut options) = (Anchor { repository: Some(url.to_owned()), ..Anchor::default() }, options.clone());
        options.fetch_from = Some(url.to_owned());
        let cache = Cache::lock(&anchor, &options)?;
        let unreachable = |problem: String| {
            let cure = "check the address and your access to it, or clone it yourself and name the folder";
            Error::new(ErrorKind::TargetInaccessible, problem.replace(url, &shown), cure)
        };
        let mut failure = None;
        let is_name = |(name, _): &&(&str, &str)| regex!(r"^\w[\w./+@-]*$").is_match(name);
        for (reference, inside) in address.readings.iter().filter(is_name) {
            match cache.fetch_tip(reference) {
                Ok(kept) => {
                    let repository = Repository::discover(cache.folder())?.map(Arc::new);
                    let commit = repository.as_ref().map(|it| it.resolve(&kept)).transpose()?.flatten();
                    let (repository, commit) =
                        repository.zip(commit).ok_or_else(|| unreachable(format!("{url} gave no commit")))?;
                    let origin = format!("{shown} at {}", commit.to_hex_with_len(12));
                    return Self::of_commit(&Forest::default().commit(&repository, commit), origin, url, inside);
                }
                Err(error) => failure = failure.or(Some(error.problem().to_owned())),
            }
        }
        Err(unreachable(failure.unwrap_or_else(|| format!("{url} is given no name of a branch, tag or commit"))))
    }

    fn of_commit(tree: &Tree, origin: String, url: &str, inside: &str) -> Result<Self> {
        let name = url.trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or_default();
        let mut delivery = Self::new(origin, name.trim_end_matches(".git"))?;
        let inside = percent_encoding::percent_decode_str(inside).decode_utf8_lossy();
        let inside =
            path::normalize(&inside).and_then(|inside| Some(tree.real_path(&inside)?.to_owned())).ok_or_else(|| {
                Error::new(ErrorKind::InputMissing, format!("{} has no {inside}", delivery.origin), "check the address")
            })?;
        delivery.dropped = check_out(tree, &delivery.top).map_err(|cause| {
            let problem = format!("{} cannot be unpacked: {cause}", delivery.origin);
            Error::invalid(problem, "clone it yourself, and name the folder")
        })?;
        delivery.dropped.retain(|name| path::below(&inside, name).is_some());
        delivery.place.extend(inside.split_terminator('/'));
        Ok(delivery)
    }
}

/// Gives what was dropped.
fn unzip(file: &Path, target: &Path) -> io::Result<Vec<String>> {
    let (mut archive, mut unpacker) = (ZipArchive::new(BufReader::new(File::open(file)?))?, Unpacker::to(target));
    unpacker.expect(archive.decompressed_size().unwrap_or_default(), archive.len())?;
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        if entry.is_symlink() {
            unpacker.dropped.push(name);
        } else if !entry.is_dir() && !is_resource_fork(&name) {
            unpacker.add(&name, entry)?;
        }
    }
    Ok(unpacker.dropped)
}

fn is_resource_fork(name: &str) -> bool {
    name.starts_with("__MACOSX/") && path::file_name(name).starts_with("._")
}

/// Without git, whose filters may run programs. A link to a file of the commit becomes a copy of that.
fn check_out(tree: &Tree, target: &Path) -> io::Result<Vec<String>> {
    let (listing, mut unpacker) = (tree.listing(), Unpacker::to(target));
    unpacker.expect(0, listing.paths.len())?;
    for name in listing.paths.iter().chain(&listing.links) {
        match tree.bytes(name) {
            Ok(content) => unpacker.add(name, content.as_slice())?,
            Err(_) => unpacker.dropped.push((*name).to_owned()),
        }
    }
    unpacker.dropped.extend((!listing.complete).then(|| "its submodules".to_owned()));
    // `.git` marks the top of a repository, where only a skill's usual folders are read.
    fs::create_dir(target.join(".git"))?;
    Ok(unpacker.dropped)
}
