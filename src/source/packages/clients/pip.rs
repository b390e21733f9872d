//! The files that `pip` finds, and a wheel that it unpacks. A source distribution is never taken, since building it
//! runs its code. Nothing here depends on the Python or the machine that pip runs on.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use percent_encoding::percent_decode_str;
use serde_json::Value;
use walkdir::WalkDir;

use super::wheel::DistributionFile;
use super::{Failure, Finished, Scratch};
use crate::base::regex;
use crate::source::Version;
use crate::source::packages::listing::Listed;
use crate::source::packages::spec::PackageSpec;

const PIP: &str = "pip";
const PROGRAMS: [&[&str]; 4] = [&["pip"], &["pip3"], &["python3", "-m", "pip"], &["py", "-m", "pip"]];
const OPTIONS: [&str; 6] = [
    "--ignore-requires-python",
    "--no-input",
    "--disable-pip-version-check",
    "--no-color",
    "--retries=1",
    // Only at this verbosity does pip name each file, and tell an unknown package from an index that is down.
    "-vv",
];
const ONE_WHEEL: [&str; 5] = ["install", "--no-deps", "--only-binary=:all:", "--no-compile", "--no-user"];

fn command(program: &[&str], arguments: &[&OsStr]) -> Command {
    let mut command = Command::new(program[0]);
    command.args(&program[1..]).args(arguments).env("PIP_REQUIRE_VIRTUALENV", "0");
    command
}

fn run(scratch: &Scratch, arguments: &[&OsStr], package: &str) -> Result<Finished, Failure> {
    let arguments = [arguments, &OPTIONS.map(OsStr::new), &[OsStr::new(package)]].concat();
    let finished = scratch.run(PIP, PROGRAMS.map(|program| command(program, &arguments)))?;
    if finished.says(&["No module named pip"]) { Err(Failure::NoClient(PIP)) } else { Ok(finished) }
}

/// Every release, the newest first.
pub(super) fn list(package: &PackageSpec, scratch: &Scratch) -> Result<Vec<Listed>, Failure> {
    let finished = run(scratch, &["index", "versions", "--pre"].map(OsStr::new), &package.name)?;
    let links = regex!(
        r"(?m)^ *(?:Found link|Skipping link: (?:(yanked)|none of the wheel's tags|No (?:sources|binaries) permitted).*:) [a-z]+://\S*/([^/\s#?,]+)"
    );
    let mut releases = BTreeMap::<Version, Listed>::new();
    for link in links.captures_iter(&finished.stdout) {
        let Some(file) = DistributionFile::named(&percent_decode_str(&link[2]).decode_utf8_lossy(), &package.name)
        else {
            continue;
        };
        let first = || Listed { is_yanked: true, ..Listed::new(file.version.to_string()) };
        let release = releases.entry(file.version.clone()).or_insert_with(first);
        release.is_yanked &= link.get(1).is_some();
        release.wheel = release.wheel.take().max(file.wheel);
    }
    let has_no_registry =
        releases.is_empty() && finished.says(&["Ignoring indexes"]) && !has_folders_of_wheels(scratch)?;
    if is_cut_off(&finished) || has_no_registry {
        Err(Failure::Unreachable(PIP))
    } else if releases.is_empty() {
        Err(cause(&finished, Failure::UnknownPackage))
    } else {
        Ok(releases.into_values().rev().collect())
    }
}

/// With `no-index`, they are all the registry there is.
fn has_folders_of_wheels(scratch: &Scratch) -> Result<bool, Failure> {
    Ok(scratch
        .run(PIP, PROGRAMS.map(|program| command(program, &["config", "list"].map(OsStr::new))))?
        .says(&["find-links"]))
}

/// Whether an index gave another answer than a page or "not found". What the others list is then not all there is.
fn is_cut_off(finished: &Finished) -> bool {
    regex!(r"Could not fetch URL \S+: (?:[^4]|4[^0]|40[^4])").is_match(&finished.stdout)
}

fn cause(finished: &Finished, denial: Failure) -> Failure {
    if is_cut_off(finished) || finished.says(&["ConnectionError", "ReadTimeoutError"]) {
        Failure::Unreachable(PIP)
    } else if finished.says(&["No matching distribution"]) {
        denial
    } else {
        finished.unexplained(PIP)
    }
}

fn install(
    package: &PackageSpec,
    release: &Listed,
    scratch: &Scratch,
    target: &Path,
    more: &[&str],
) -> Result<(), Failure> {
    let tags = release.wheel.as_ref().ok_or_else(|| Failure::NoWheel(release.version.clone()))?.as_options();
    let options = ONE_WHEEL.iter().chain(more).map(OsStr::new).chain(tags.iter().map(OsStr::new));
    let arguments: Vec<_> = options.chain([OsStr::new("--target"), target.as_os_str()]).collect();
    let finished = run(scratch, &arguments, &format!("{}=={}", package.name, release.version))?;
    let gone = Failure::Client(PIP, format!("it lists a wheel of {}, and does not find it", release.version));
    if finished.succeeded { Ok(()) } else { Err(cause(&finished, gone)) }
}

pub(super) fn requirements(package: &PackageSpec, release: &Listed, scratch: &Scratch) -> Result<Vec<String>, Failure> {
    install(package, release, scratch, &scratch.path().join("unused"), &["--dry-run", "--report=report.json"])?;
    let report: Value = serde_json::from_slice(&fs::read(scratch.path().join("report.json"))?)
        .map_err(|cause| Failure::Client(PIP, format!("its report cannot be read: {cause}")))?;
    let lines = report["install"][0]["metadata"]["requires_dist"].as_array().into_iter().flatten();
    Ok(lines.filter_map(Value::as_str).map(str::to_owned).collect())
}

pub(super) fn download(
    package: &PackageSpec,
    release: &Listed,
    scratch: &Scratch,
    target: &Path,
) -> Result<(), Failure> {
    install(package, release, scratch, target, &[])?;
    Ok(empty_compiled_files(target)?)
}

/// Only their names are ever read, and they can take gigabytes.
fn empty_compiled_files(target: &Path) -> std::io::Result<()> {
    let is_compiled = regex!(r"\.(so(\.[0-9]+)*|pyd|dll|dylib|a)$");
    for entry in WalkDir::new(target).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        if is_compiled.is_match(&entry.file_name().to_string_lossy()) {
            File::create(entry.path())?;
        }
    }
    Ok(())
}
