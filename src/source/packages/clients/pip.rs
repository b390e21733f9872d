//! A wheel, unpacked by `pip`. A source distribution is never taken, since building it runs its code.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use walkdir::WalkDir;

use super::{Failure, Finished, Scratch};
use crate::base::regex;
use crate::source::packages::installed::site_packages;
use crate::source::packages::spec::PackageSpec;
use crate::source::tree::Forest;

const PIP: &str = "pip";
const PROGRAMS: [&[&str]; 4] = [&["pip"], &["pip3"], &["python3", "-m", "pip"], &["py", "-m", "pip"]];
const OPTIONS: [&str; 10] = [
    "--no-deps",
    "--only-binary=:all:",
    "--ignore-requires-python",
    "--no-compile",
    "--no-user",
    "--no-input",
    "--disable-pip-version-check",
    "--no-color",
    "--retries=1",
    // Only this much detail tells an unknown package from one without a wheel, or from an index out of reach.
    "-vv",
];
/// The source in a wheel is the same whichever Python it was built for.
const OTHER_PYTHON: &str = "--python-version=3.13";

pub(super) fn download(spec: &PackageSpec, scratch: &Scratch, target: &Path) -> Result<String, Failure> {
    let install = |more: &[&str]| {
        let command = |program: &[&str]| {
            let mut command = Command::new(program[0]);
            command.args(&program[1..]).arg("install").args(OPTIONS).args(more).arg("--target").arg(target);
            command.arg(format!("{}{}", spec.name, spec.version().unwrap_or_default()));
            command.env("PIP_REQUIRE_VIRTUALENV", "0");
            command
        };
        scratch.run(PIP, PROGRAMS.map(command))
    };
    let mut finished = install(&[])?;
    if !finished.succeeded && finished.says(&["none of the wheel's tags"]) {
        finished = install(&[OTHER_PYTHON])?;
    }
    if !finished.succeeded {
        return Err(cause(spec, &finished));
    }
    empty_compiled_files(target)?;
    let site = Forest::default().folder(target);
    let version =
        site_packages::distributions(&site).find_map(|folder| site_packages::described(&site, folder)?.version);
    version.ok_or_else(|| Failure::Client(PIP, "it installed no distribution".into()))
}

fn cause(spec: &PackageSpec, finished: &Finished) -> Failure {
    let passed_over = regex!(
        r"(?m)(?:No sources permitted|none of the wheel's tags).*[/ ][^/ ]+?-([0-9][^-/ ]*?)(?:-[^/ ]*\.whl|\.tar\.gz|\.zip)"
    );
    let has_other_file = || passed_over.captures_iter(&finished.stdout).any(|file| spec.admits(Some(&file[1])));
    if finished.says(&["No module named pip"]) {
        Failure::NoClient(PIP)
    } else if !finished.says(&["No matching distribution"]) {
        finished.unexplained(PIP)
    } else if has_other_file() {
        Failure::NoWheel
    } else if !finished.says(&["(from versions: none)"]) || passed_over.is_match(&finished.stdout) {
        Failure::UnknownVersion
    } else if regex!(r"Could not fetch URL \S+: (?:[^4]|4[^0]|40[^4])").is_match(&finished.stdout) {
        Failure::Unreachable(PIP)
    } else {
        Failure::UnknownPackage
    }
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
