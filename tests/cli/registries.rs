//! Scripts that stand in for pip and npm, and note how they are called. `.ci/clients.py` runs the real ones.

use std::ops::Deref;
use std::process::Command;

use serde_json::{Value, json};

use crate::forge::Forge;
use crate::plain::skill;
use crate::sandbox::Run;

const PIP: &str = r#"#!/bin/sh
for word; do [ "$before" = --target ] && target=$word; before=$word; done
name=${word%==*}; release="$HOME/pypi/$name/${word#*==}"
echo "$1 $word" >> "$HOME/questions"
[ -d "$HOME/pypi" ] || { echo "Could not fetch URL https://index.invalid/: connection error"; exit 1; }
case "$*" in
index*) cat "$HOME/pypi/$name"/*.link || { echo "ERROR: No matching distribution found for $name" >&2; exit 1; } ;;
*--dry-run*) cp "$release.report" report.json ;;
*) echo "pypi:$word" >> "$HOME/asked"; echo "$target $PWD $*" > "$HOME/call"; cp -R "$release/." "$target" ;;
esac
"#;
const NPM: &str = r#"#!/bin/sh
for word; do case $word in *?@*) release=$word;; esac; done
case $1 in
view) cat "$HOME/npm/$release.json" || cat "$HOME/npm/${release%@*}.json" ;;
pack) echo "npm:$release" >> "$HOME/asked"; cp "$HOME/npm/$release.tgz" ./release.tgz ;;
install) cp "$HOME/npm/package-lock.json" . ;;
esac || { echo "npm error code E404" >&2; exit 1; }
"#;
pub(crate) const FIRE: &str = "def fire(pot, heat=900): ...\n";
pub(crate) const BURN: &str = "def burn(pot): ...\n";
pub(crate) const USES_FIRE: &str = "```python\nimport kiln\nkiln.fire(1, heat=2)\n```\n";

/// A project, with registries in the user's home. kiln 1.0.0 has `fire`, and 2.0.0 has not.
pub(crate) struct Registries(Forge);

impl Deref for Registries {
    type Target = Forge;

    fn deref(&self) -> &Forge {
        &self.0
    }
}

impl Registries {
    pub(crate) fn new() -> Self {
        let forge = Forge::new(&[("kiln/__init__.py", "def bake(): ...\n")]);
        // A file that this process holds open for writing cannot be run by another test's child.
        forge.write("pip.sh", PIP).write("npm.sh", NPM).write("home/asked", "");
        forge.shell("mkdir bin; cp pip.sh bin/pip; cp npm.sh bin/npm; chmod +x bin/*");
        let registries = Self(forge);
        registries.wheel("kiln", "1.0.0", "", &[("kiln/__init__.py", FIRE)]);
        registries.wheel("kiln", "2.0.0", "", &[("kiln/__init__.py", BURN)]);
        registries
    }

    /// What pip says of the one file of a release.
    pub(crate) fn link(&self, name: &str, version: &str, verdict: &str, ending: &str) {
        let file = format!("{}-{version}{ending}", name.replace('-', "_"));
        let line = format!("  {verdict} https://index.invalid/{file}#sha256=0 (from https://index.invalid/{name}/)\n");
        self.write(&format!("home/pypi/{name}/{version}.link"), line);
    }

    pub(crate) fn wheel(&self, name: &str, version: &str, requires: &str, files: &[(&str, &str)]) {
        self.link(name, version, "Found link", "-py3-none-any.whl");
        let folder = format!("home/pypi/{name}/{version}");
        let report = json!({ "install": [{ "metadata": { "requires_dist": Vec::from_iter(requires.lines()) } }] });
        let requires: String = requires.lines().map(|line| format!("Requires-Dist: {line}\n")).collect();
        self.write(&format!("{folder}.report"), report.to_string());
        self.write(
            &format!("{folder}/a-1.dist-info/METADATA"),
            format!("Name: {name}\nVersion: {version}\n{requires}"),
        );
        for (file, text) in files {
            self.write(&format!("{folder}/{file}"), text);
        }
    }

    /// The one that is published last answers for every range.
    pub(crate) fn tarball(&self, manifest: &Value, files: &[(&str, &str)]) {
        let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
        for (file, text) in files.iter().chain([&("package.json", manifest.to_string().as_str())]) {
            let (mut header, path) = (tar::Header::new_old(), format!("package/{file}"));
            header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
            header.set_size(text.len() as u64);
            header.set_cksum();
            archive.append(&header, text.as_bytes()).unwrap();
        }
        let [name, version] = ["name", "version"].map(|key| manifest[key].as_str().unwrap());
        let release = format!("home/npm/{name}@{}", version.replace('/', "_"));
        self.write(&format!("{release}.tgz"), archive.into_inner().unwrap().finish().unwrap());
        self.write(&format!("{release}.json"), manifest.to_string())
            .write(&format!("home/npm/{name}.json"), manifest.to_string());
    }

    /// Puts a release of kiln into the project's own environment.
    pub(crate) fn install(&self, version: &str, code: &str) {
        self.write(".venv/Lib/site-packages/kiln/__init__.py", code);
        self.write(".venv/Lib/site-packages/kiln-0.dist-info/METADATA", format!("Name: kiln\nVersion: {version}\n"));
        self.write(".venv/Lib/site-packages/kiln-0.dist-info/RECORD", "kiln/__init__.py,,\n");
    }

    pub(crate) fn online(&self, args: &[&str]) -> Command {
        let mut command = self.command(args);
        command.env("PATH", format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap()));
        command
    }

    pub(crate) fn audit(&self, args: &[&str]) -> Run {
        self.finish(self.online(args).output().unwrap())
    }

    pub(crate) fn verify(&self, body: &str, args: &[&str]) -> Value {
        skill(self, "skills/pots", body);
        self.audit(&[&["verify", "pots", "--format", "json"], args].concat()).json()["skills"][0].take()
    }

    /// What the clients have downloaded since the last call.
    pub(crate) fn asked(&self) -> Vec<String> {
        let mut asked: Vec<_> = self.read("home/asked").lines().map(str::to_owned).collect();
        self.write("home/asked", "");
        asked.sort();
        asked
    }
}
