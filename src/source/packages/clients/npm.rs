//! The releases that `npm view` lists, and a tarball fetched by `npm pack`, which gets no dependencies and runs no scripts.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::Command;

use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::Value;

use super::{Failure, Finished, Scratch};
use crate::source::archive::Unpacker;
use crate::source::packages::listing::Listed;
use crate::source::packages::spec::PackageSpec;
use crate::source::{Ecosystem, Version, path};

const NPM: &str = "npm";
const OPTIONS: [&str; 5] = [
    "--ignore-scripts",
    "--no-update-notifier",
    "--loglevel=error",
    "--fetch-retries=1",
    "--fetch-retry-mintimeout=1000",
];

/// With only one field to show, npm would leave out its name.
const FIELDS: [&str; 5] = ["name", "version", "deprecated", "peerDependencies", "dist-tags.latest"];

#[derive(Deserialize)]
#[serde(untagged)]
enum View {
    Several(Vec<Viewed>),
    One(Viewed),
}

#[derive(Deserialize)]
struct Viewed {
    version: String,
    #[serde(default)]
    deprecated: Value,
    #[serde(default, rename = "peerDependencies")]
    peers: BTreeMap<String, Value>,
    #[serde(rename = "dist-tags.latest")]
    latest: Option<String>,
}

fn run(scratch: &Scratch, verb: &str, subject: &str, more: &[&str]) -> Result<Finished, Failure> {
    // npm takes the nearest folder with this file for its project, and reads the `.npmrc` there.
    fs::write(scratch.path().join("package.json"), "{}")?;
    let command = |program| {
        let mut command = Command::new(program);
        command.arg(verb).args(OPTIONS).arg(subject).args(more);
        command
    };
    let finished = scratch.run(NPM, [NPM, "npm.cmd"].map(command))?;
    if finished.succeeded { Ok(finished) } else { Err(cause(&finished)) }
}

/// In the order in which npm prefers them on a Node that all support: none that is deprecated, the latest, the highest.
pub(super) fn list(spec: &PackageSpec, scratch: &Scratch) -> Result<Vec<Listed>, Failure> {
    let wanted = format!("{}@{}", spec.name, spec.version().unwrap_or("latest"));
    let finished = run(scratch, "view", &wanted, &[&FIELDS[..], &["--json"]].concat())?;
    let mut viewed = match serde_json::from_str(&finished.stdout) {
        Ok(View::One(one)) => vec![one],
        Ok(View::Several(several)) => several,
        Err(_) if finished.stdout.trim().is_empty() => Vec::new(),
        Err(cause) => return Err(Failure::Client(NPM, format!("its answer cannot be read: {cause}"))),
    };
    viewed.sort_by_cached_key(|release| {
        let is_deprecated = release.deprecated.as_str().is_some_and(|why| !why.is_empty());
        let is_latest = release.latest.as_ref() == Some(&release.version);
        (is_deprecated, !is_latest, Reverse(Version::parse(Ecosystem::Npm, &release.version)))
    });
    let peer = |(name, range): (String, Value)| Some(format!("{name}@{}", range.as_str()?));
    let listed = |release: Viewed| Listed {
        peers: release.peers.into_iter().filter_map(peer).collect(),
        ..Listed::new(release.version)
    };
    Ok(viewed.into_iter().map(listed).collect())
}

pub(super) fn installed(wanted: &PackageSpec, together: &[PackageSpec], scratch: &Scratch) -> Result<String, Failure> {
    let written =
        |spec: &PackageSpec| spec.version().map_or(spec.name.clone(), |range| format!("{}@{range}", spec.name));
    let packages: Vec<_> = together.iter().map(written).collect();
    // A dependency may name a repository or an address. An npm without `allow-git` is told of a git that is not there.
    let options = ["--no-audit", "--no-fund", "--allow-git=none", "--allow-remote=none", "--git=./no-git"];
    let arguments: Vec<_> = options.into_iter().chain(packages.iter().map(String::as_str)).collect();
    let finished = run(scratch, "install", "--package-lock-only", &arguments)?;
    let lock: Value = serde_json::from_slice(&fs::read(scratch.path().join("package-lock.json"))?).unwrap_or_default();
    let version = lock["packages"][format!("node_modules/{}", wanted.name)]["version"].as_str();
    version.map(str::to_owned).ok_or_else(|| finished.unexplained(NPM))
}

pub(super) fn download(
    package: &PackageSpec,
    release: &Listed,
    scratch: &Scratch,
    target: &Path,
) -> Result<(), Failure> {
    let finished = run(scratch, "pack", &format!("{}@{}", package.name, release.version), &[])?;
    let mut files = fs::read_dir(scratch.path())?.flatten().map(|entry| entry.path());
    let tarball = files.find(|file| file.extension().is_some_and(|extension| extension == "tgz"));
    Ok(unpack(&tarball.ok_or_else(|| finished.unexplained(NPM))?, &target.join("node_modules").join(&package.name))?)
}

fn cause(finished: &Finished) -> Failure {
    if finished.says(&["No match found for version", "ETARGET", "ENOVERSIONS"]) {
        Failure::UnknownVersion
    } else if finished.says(&["E404"]) {
        Failure::UnknownPackage
    } else if finished.says(&["ENOTFOUND", "ECONN", "EAI_AGAIN", "ETIMEDOUT", "ENETUNREACH", "ENOTCACHED"]) {
        Failure::Unreachable(NPM)
    } else {
        finished.unexplained(NPM)
    }
}

/// Writes the regular files, without the archive's top folder.
fn unpack(tarball: &Path, package: &Path) -> io::Result<()> {
    let (mut archive, mut unpacker) = (tar::Archive::new(GzDecoder::new(File::open(tarball)?)), Unpacker::to(package));
    for entry in archive.entries()? {
        let entry = entry?;
        let name = path::normalize(&String::from_utf8_lossy(&entry.path_bytes())).unwrap_or_default();
        if let Some((_, inside)) = name.split_once('/').filter(|_| entry.header().entry_type().is_file()) {
            unpacker.add(inside, entry)?;
        }
    }
    Ok(())
}
