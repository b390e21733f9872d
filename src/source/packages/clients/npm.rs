//! A tarball, fetched by `npm pack`, which gets no dependencies and runs no scripts.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::process::Command;

use flate2::read::GzDecoder;
use serde_json::Value;

use super::{Failure, Finished, Scratch};
use crate::base::limits;
use crate::source::packages::spec::PackageSpec;
use crate::source::path;

const NPM: &str = "npm";
const OPTIONS: [&str; 5] = [
    "--ignore-scripts",
    "--no-update-notifier",
    "--loglevel=error",
    "--fetch-retries=1",
    "--fetch-retry-mintimeout=1000",
];

pub(super) fn download(spec: &PackageSpec, scratch: &Scratch, target: &Path) -> Result<String, Failure> {
    // npm takes the nearest folder with this file for its project, and reads the `.npmrc` there.
    fs::write(scratch.path().join("package.json"), "{}")?;
    let command = |program| {
        let mut command = Command::new(program);
        command.arg("pack").args(OPTIONS).arg(format!("{}@{}", spec.name, spec.version().unwrap_or("latest")));
        command
    };
    let finished = scratch.run(NPM, [NPM, "npm.cmd"].map(command))?;
    let mut files = fs::read_dir(scratch.path())?.flatten().map(|entry| entry.path());
    let tarball = files.find(|file| file.extension().is_some_and(|extension| extension == "tgz"));
    let tarball = tarball.filter(|_| finished.succeeded).ok_or_else(|| cause(&finished))?;
    let package = target.join("node_modules").join(&spec.name);
    unpack(&tarball, &package)?;
    let manifest = fs::read(package.join("package.json")).unwrap_or_default();
    let manifest: Value = serde_json::from_slice(&manifest).unwrap_or_default();
    let version = manifest["version"].as_str().map(str::to_owned);
    version.ok_or_else(|| Failure::Client(NPM, "its package.json gives no version".into()))
}

fn cause(finished: &Finished) -> Failure {
    if finished.says(&["E404"]) {
        Failure::UnknownPackage
    } else if finished.says(&["ETARGET", "ENOVERSIONS"]) {
        Failure::UnknownVersion
    } else if finished.says(&["ENOTFOUND", "ECONN", "EAI_AGAIN", "ETIMEDOUT", "ENETUNREACH", "ENOTCACHED"]) {
        Failure::Unreachable(NPM)
    } else {
        finished.unexplained(NPM)
    }
}

/// Writes the regular files, without the archive's top folder. Links, and paths that climb out, are dropped.
fn unpack(tarball: &Path, package: &Path) -> io::Result<()> {
    let mut archive = tar::Archive::new(GzDecoder::new(File::open(tarball)?).take(limits::ARCHIVE_BYTES));
    for entry in archive.entries()? {
        let mut entry = entry?;
        let name = path::normalize(&String::from_utf8_lossy(&entry.path_bytes())).unwrap_or_default();
        let Some((_, inside)) = name.split_once('/').filter(|_| !name.contains(':')) else { continue };
        if entry.header().entry_type().is_file() {
            fs::create_dir_all(package.join(path::parent(inside)))?;
            io::copy(&mut entry, &mut File::create(package.join(inside))?)?;
        }
    }
    Ok(())
}
