//! A crate, which `cargo metadata` fetches for an empty project that depends on it. Nothing is built.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use walkdir::WalkDir;

use super::{Failure, Finished, Scratch};
use crate::base::limits;
use crate::source::packages::listing::Listed;
use crate::source::packages::spec::PackageSpec;
use crate::source::packages_in_toml;

const CARGO: &str = "cargo";
/// With a workspace of its own, so that cargo looks for none above it.
const PROJECT: &str = "[workspace]\n[package]\nname = \"skf-audit-download\"\nversion = \"0.0.0\"\nedition = \"2021\"\n\
    [lib]\npath = \"lib.rs\"\n[dependencies]\n";

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Crate>,
}

#[derive(Deserialize)]
struct Crate {
    name: String,
    version: String,
    manifest_path: PathBuf,
}

#[derive(Deserialize)]
struct Lock {
    package: Vec<Locked>,
}

#[derive(Deserialize)]
struct Locked {
    name: String,
    version: semver::Version,
}

pub(super) fn list(spec: &PackageSpec, scratch: &Scratch) -> Result<Vec<Listed>, Failure> {
    Ok(vec![Listed::new(resolve(spec, scratch)?.version)])
}

/// The newest release of each minor version in the range of `spec`, the newest first. cargo lists none, so it is
/// asked to resolve each, which downloads nothing.
pub(super) fn lines(spec: &PackageSpec, scratch: &Scratch) -> Result<Vec<Listed>, Failure> {
    let (mut found, mut range) = (Vec::new(), spec.version().unwrap_or("*").to_owned());
    while found.len() < limits::RELEASE_LINES {
        let dependency = format!("{} = {{ version = \"{range}\", default-features = false }}\n", spec.name);
        let finished = run(scratch, &dependency, &["generate-lockfile"])?;
        if !finished.succeeded {
            return Some(cause(spec, &finished)).filter(Failure::is_silence).map_or(Ok(found), Err);
        }
        let lock: Lock =
            toml::from_str(&fs::read_to_string(scratch.path().join("Cargo.lock"))?).map_err(io::Error::other)?;
        let asked = spec.within(&range).ok_or(Failure::UnknownVersion)?;
        let namesakes = lock.package.into_iter().filter(|it| it.name == spec.name).map(|it| it.version);
        let Some(newest) = namesakes.filter(|version| asked.admits(&version.to_string())).max() else { break };
        range = format!("<{}.{}.0", newest.major, newest.minor);
        found.push(Listed::new(newest.to_string()));
    }
    Ok(found)
}

pub(super) fn download(
    package: &PackageSpec,
    release: &Listed,
    scratch: &Scratch,
    target: &Path,
) -> Result<(), Failure> {
    let found = resolve(&package.at(&release.version).ok_or(Failure::UnknownVersion)?, scratch)?;
    Ok(copy_files(&found.manifest_path.with_file_name(""), target)?)
}

fn run(scratch: &Scratch, dependency: &str, arguments: &[&str]) -> Result<Finished, Failure> {
    fs::write(scratch.path().join("Cargo.toml"), format!("{PROJECT}{dependency}"))?;
    fs::write(scratch.path().join("lib.rs"), "")?;
    let mut command = Command::new(CARGO);
    command.args(arguments).arg("--color=never").env("CARGO_NET_RETRY", "1");
    scratch.run(CARGO, [command])
}

fn resolve(spec: &PackageSpec, scratch: &Scratch) -> Result<Crate, Failure> {
    resolve_as_spelled(spec, scratch).or_else(|failure| {
        match failure.is_denial().then(|| added(spec, scratch)).flatten() {
            Some(added) if added != *spec => resolve_as_spelled(&added, scratch),
            _ => Err(failure),
        }
    })
}

/// What `cargo add` makes of it. That takes other spellings of a name, and a crate that has only pre-releases.
fn added(spec: &PackageSpec, scratch: &Scratch) -> Option<PackageSpec> {
    run(scratch, "", &["add", &spec.name]).ok()?;
    let added = packages_in_toml(&fs::read_to_string(scratch.path().join("Cargo.toml")).ok()?).pop()?;
    spec.version().map_or(Some(added.clone()), |range| added.within(range))
}

fn resolve_as_spelled(spec: &PackageSpec, scratch: &Scratch) -> Result<Crate, Failure> {
    let version = spec.version().unwrap_or("*");
    let dependency = format!("{} = {{ version = \"{version}\", default-features = false }}\n", spec.name);
    let finished = run(scratch, &dependency, &["metadata", "--format-version=1"])?;
    let metadata: Metadata = serde_json::from_str(&finished.stdout).map_err(|_| cause(spec, &finished))?;
    // A crate may depend on another version of itself.
    let mut namesakes: Vec<_> = metadata.packages.into_iter().filter(|found| found.name == spec.name).collect();
    if namesakes.is_empty() {
        run(scratch, &dependency, &["vendor", "--versioned-dirs", "--respect-source-config", "vendor"])?;
        namesakes = vendored(&spec.name, &scratch.path().join("vendor"))?;
    }
    namesakes.sort_by_key(|found| (spec.admits(&found.version), semver::Version::parse(&found.version).ok()));
    namesakes.pop().ok_or_else(|| finished.unexplained(CARGO))
}

/// `cargo metadata` leaves out a crate that has only programs, and `cargo vendor` does not.
fn vendored(name: &str, folder: &Path) -> io::Result<Vec<Crate>> {
    let as_crate = |entry: fs::DirEntry| {
        let version =
            semver::Version::parse(entry.file_name().to_str()?.strip_prefix(name)?.strip_prefix('-')?).ok()?;
        Some(Crate {
            name: name.to_owned(),
            version: version.to_string(),
            manifest_path: entry.path().join("Cargo.toml"),
        })
    };
    Ok(fs::read_dir(folder)?.flatten().filter_map(as_crate).collect())
}

fn cause(spec: &PackageSpec, finished: &Finished) -> Failure {
    let name = &spec.name;
    if finished.says(&["offline mode"]) {
        Failure::Unreachable(CARGO)
    } else if finished.says(&["is yanked"]) {
        Failure::Client(CARGO, "that release is yanked".into())
    } else if finished
        .says(&[&format!("no matching package named `{name}`"), &format!("searched package name: `{name}`")])
    {
        Failure::UnknownPackage
    } else if finished.says(&[&format!("failed to select a version for the requirement `{name} ")]) {
        Failure::UnknownVersion
    } else if finished.says(&["failed to download", "download of", "unable to update registry"]) {
        Failure::Unreachable(CARGO)
    } else {
        finished.unexplained(CARGO)
    }
}

/// cargo cleans its own cache after a while.
fn copy_files(from: &Path, to: &Path) -> io::Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
