//! A library in a git repository, and a skill about it in SKF's versioned layout.

use std::ops::Deref;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

pub(crate) const PAGE: &str = "skills/kiln/1.0.0/kiln/SKILL.md";
pub(crate) const METADATA: &str = "skills/kiln/1.0.0/kiln/metadata.json";
pub(crate) const MAP: &str = "forge-data/kiln/1.0.0/provenance-map.json";

/// The sandbox is the project, and `upstream/` in it the library.
pub(crate) struct Forge {
    sandbox: Sandbox,
    pub(crate) pin: String,
}

impl Deref for Forge {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

/// A map entry that was read by eye, from `name file:line`.
pub(crate) fn entry(spec: &str) -> Value {
    let (name, place) = spec.rsplit_once(' ').unwrap();
    let (file, line) = place.rsplit_once(':').unwrap();
    json!({
        "export_name": name, "source_file": file, "source_line": line.parse::<i64>().ok(),
        "confidence": "T1-low", "extraction_method": "source-read", "signature_source": "T1-low",
    })
}

/// An entry that ast-grep matched as a node of this kind.
pub(crate) fn matched(spec: &str, kind: &str) -> Value {
    let labels =
        json!({ "confidence": "T1", "extraction_method": "ast-grep", "signature_source": "T1", "ast_node_type": kind });
    with(entry(spec), labels)
}

/// `object` with more keys.
pub(crate) fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

impl Forge {
    /// Commits the files, and pins that commit.
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let mut forge = Self { sandbox: Sandbox::new(), pin: String::new() };
        forge.shell("git init -q -b main upstream");
        forge.pin = forge.commit(files);
        forge
    }

    /// Runs a script in the project, and gives what it prints.
    #[track_caller]
    pub(crate) fn shell(&self, script: &str) -> String {
        let run = self.finish(self.program("sh").args(["-ec", script]).env("PIN", &self.pin).output().unwrap());
        assert_eq!(run.status, 0, "{script}\n{}", run.stderr);
        run.stdout.trim().to_owned()
    }

    /// Writes more files into the library, commits all that has changed, and gives the commit.
    pub(crate) fn commit(&self, files: &[(&str, &str)]) -> String {
        for (path, text) in files {
            self.write(&format!("upstream/{path}"), text);
        }
        self.shell("cd upstream; git add -A; git commit -q --allow-empty -m change; git rev-parse HEAD")
    }

    /// Writes the skill `kiln`, with metadata that agrees with its entries.
    pub(crate) fn skill(&self, entries: &[Value], body: &str) -> &Self {
        self.skill_named("kiln", entries, body)
    }

    pub(crate) fn skill_named(&self, name: &str, entries: &[Value], body: &str) -> &Self {
        let anchor = json!({ "source_repo": "https://github.com/example/kiln", "source_commit": self.pin });
        let count = |tier: &str| entries.iter().filter(|entry| entry["signature_source"] == tier).count();
        let metadata = json!({
            "name": name, "version": "1.0.0", "skill_type": "single", "generated_by": "create-skill",
            "confidence_tier": "Forge",
            "exports": entries.iter().filter_map(|entry| entry["export_name"].as_str()).collect::<Vec<_>>(),
            "confidence_distribution": { "t1": count("T1"), "t1_low": count("T1-low") },
        });
        let package = format!("skills/{name}/1.0.0/{name}");
        self.write(&format!("{package}/metadata.json"), format!("{:#}\n", with(metadata, anchor.clone())));
        self.write(
            &format!("{package}/SKILL.md"),
            format!("---\nname: {name}\ndescription: Use when firing pots.\n---\n\n{body}"),
        );
        let map = with(anchor, json!({ "entries": entries }));
        self.write(&format!("forge-data/{name}/1.0.0/provenance-map.json"), format!("{map:#}\n"));
        self
    }

    /// Adds or replaces top-level keys of a JSON file.
    pub(crate) fn amend(&self, file: &str, keys: Value) -> &Self {
        self.write(file, format!("{:#}\n", with(serde_json::from_str(&self.read(file)).unwrap(), keys)));
        self
    }

    /// Runs a command on `kiln` with the library as its source.
    pub(crate) fn audit(&self, command: &str, args: &[&str]) -> Run {
        self.run(&[&[command, "kiln", "--source", "upstream"], args].concat())
    }

    /// The same for the whole project, or for the skills that `args` name.
    pub(crate) fn audit_project(&self, command: &str, args: &[&str]) -> Run {
        self.run(&[&[command, "--source", "upstream"], args].concat())
    }

    /// The skill's part of that command's JSON report.
    #[track_caller]
    pub(crate) fn report(&self, command: &str, args: &[&str]) -> Value {
        self.audit(command, &[args, &["--format", "json"]].concat()).json()["skills"][0].take()
    }
}

/// Each finding above Info as `rule export definition-lines…`, sorted.
pub(crate) fn accusations(skill: &Value) -> Vec<String> {
    let describe = |finding: &Value| {
        let names = [&finding["rule"], &finding["export"]].into_iter().filter_map(Value::as_str).map(str::to_owned);
        let lines = finding["definition_lines"].as_array().unwrap().iter().map(Value::to_string);
        names.chain(lines).collect::<Vec<_>>().join(" ")
    };
    let findings = skill["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] != "Info");
    let mut described: Vec<_> = findings.map(describe).collect();
    described.sort();
    described
}

/// The verified, refuted and unverifiable claims of one kind.
pub(crate) fn tally(skill: &Value, kind: &str) -> [u64; 3] {
    ["verified", "refuted", "unverifiable"].map(|verdict| skill["claims"][kind][verdict].as_u64().unwrap())
}

/// A page with the required sections, whose table documents `names`.
pub(crate) fn documenting(names: &[&str]) -> String {
    let rows: String = names.iter().map(|name| format!("| `{name}` | Does its job. |\n")).collect();
    format!("# Kiln\n\n## Usage\n\nSee the table.\n\n## API\n\n| Export | Purpose |\n|---|---|\n{rows}")
}

/// The exports that the findings of these rules are about, sorted.
pub(crate) fn flagged(skill: &Value, rules: &[&str]) -> Vec<String> {
    let findings =
        skill["findings"].as_array().unwrap().iter().filter(|it| rules.iter().any(|rule| it["rule"] == *rule));
    let mut exports: Vec<_> = findings.map(|it| it["export"].as_str().unwrap_or("-").to_owned()).collect();
    exports.sort();
    exports
}

/// The documented names and the denominator.
pub(crate) fn coverage(skill: &Value) -> [u64; 2] {
    ["documented", "total"].map(|key| skill["coverage"][key].as_u64().unwrap())
}

/// The accusations of these rules.
pub(crate) fn fired(skill: &Value, rules: &[&str]) -> Vec<String> {
    accusations(skill).into_iter().filter(|it| it.split(' ').next().is_some_and(|rule| rules.contains(&rule))).collect()
}
