//! The two promises to users: what they wrote against a release keeps working, and what they stored with it opens.

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::{Value, json};
use skf_audit::Rule;

use crate::sandbox::Sandbox;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/released");

/// A copy of the project that the first release audited, with the files that it wrote.
fn project() -> Sandbox {
    let (sandbox, folder) = (Sandbox::new(), format!("{FIXTURE}/project"));
    for file in walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap).filter(|file| file.path().is_file()) {
        let relative = file.path().strip_prefix(&folder).unwrap().to_str().unwrap();
        sandbox.write(relative, std::fs::read(file.path()).unwrap());
    }
    sandbox
}

fn stored(sandbox: &Sandbox, file: &str) -> Value {
    serde_json::from_str(&sandbox.read(file)).unwrap()
}

/// The places of the values that `old` has and `new` does not.
fn lost(old: &Value, new: &Value, place: &str) -> Vec<String> {
    let below = |old, new, step: &dyn std::fmt::Display| lost(old, new, &format!("{place}/{step}"));
    match old {
        Value::Object(fields) => fields.iter().flat_map(|(key, value)| below(value, &new[key], key)).collect(),
        Value::Array(items) => items.iter().zip(0..).flat_map(|(item, at)| below(item, &new[at], &at)).collect(),
        _ if old == new => Vec::new(),
        _ => vec![format!("{place}: {old} is now {new}")],
    }
}

#[test]
fn the_configuration_and_the_baseline_excuse_what_they_did() {
    let project = project();
    assert_eq!(project.run(&["verify"]).status, 2);
    let run = project.run(&["verify", "--baseline", "--format", "json"]);
    assert_eq!(run.status, 0, "{}", run.transcript());
    let mut changed = lost(&stored(&project, "report.json"), &run.json(), "");
    // A release has a number of its own, may reword its sentences and may prove more; a system has its own paths.
    let free = ["/tool/version:", "/message:", "/verified:", "/sources/0/path:"];
    changed.retain(|place| !free.iter().any(|field| place.contains(field)));
    assert_eq!(changed, [""; 0]);
}

#[test]
fn the_baseline_is_written_as_it_was() {
    let project = project();
    let before = project.read("skf-audit-baseline.json");
    assert!(project.run(&["verify", "--write-baseline"]).stderr.contains("Findings recorded"));
    assert_eq!(project.read("skf-audit-baseline.json"), before);
}

#[test]
fn the_ledger_is_gated_and_extended_whole() {
    let project = project();
    let before = stored(&project, "ledger.json");
    let scores = json!({ "mode": "naive", "tier": "Quick", "scores": { "exportCoverage": 100 } });
    let gate = project.run(&["score", "--ledger", "ledger.json", &scores.to_string()]).json();
    assert_eq!((&gate["blocking"][0]["id"], &gate["non_blocking_count"]), (&json!("GAP-001"), &json!(3)));

    let page = "skills/kiln/1.0.0/kiln/SKILL.md";
    project.write(page, project.read(page) + "\n[SRC:kiln/gone.py:L1]\n");
    assert_eq!(project.run(&["verify", "kiln", "--ledger", "ledger.json"]).status, 2);
    let after = stored(&project, "ledger.json");
    assert_ne!(before, after);
    assert_eq!(lost(&before, &after, ""), [""; 0]);
}

/// Each command with each of its flags, and each flag with each of its values.
fn command_line(sandbox: &Sandbox) -> Vec<String> {
    let command_row = Regex::new(r"(?m)^  ([a-z]+)  ").unwrap();
    let flag_or_values = Regex::new(r"(?m)^  (?:(-\w), |    )(--[\w-]+)|\[possible\s+values:([^\]]+)\]").unwrap();
    let mut lines = Vec::new();
    for command in command_row.captures_iter(&sandbox.run(&["-h"]).stdout).filter(|row| &row[1] != "help") {
        let mut flag = command[1].to_owned();
        lines.push(flag.clone());
        for found in flag_or_values.captures_iter(&sandbox.run(&[&command[1], "-h"]).stdout) {
            if let Some(values) = found.get(3) {
                lines.extend(values.as_str().split(',').map(|value| format!("{flag} {}", value.trim())));
            } else {
                flag = format!("{} {}", &command[1], &found[2]);
                lines.extend(found.get(1).map(|short| format!("{} {}", &command[1], short.as_str())));
                lines.push(flag.clone());
            }
        }
    }
    lines.iter().map(|line| format!("skf-audit {line}")).collect()
}

/// Each field and each value that a schema names. What a type requires is one line, since no release may add to it.
fn fields(schema: &Value, name: &str) -> Vec<String> {
    let named = |key: &str| schema[key].as_object().into_iter().flatten();
    let listed = |key: &str| schema[key].as_array().into_iter().flatten();
    let mut lines = Vec::from_iter(named("properties").map(|(field, _)| format!("{name}.{field}")));
    lines.extend(listed("enum").chain(schema.get("const")).map(|value| format!("{name} = {value}")));
    let required = BTreeSet::from_iter(listed("required").filter_map(Value::as_str));
    lines.extend((!required.is_empty()).then(|| format!("{name} requires {}", json!(required))));
    lines.extend(named("properties").flat_map(|(field, inner)| fields(inner, &format!("{name}.{field}"))));
    lines.extend(listed("oneOf").chain(listed("anyOf")).flat_map(|variant| fields(variant, name)));
    // The rules are listed once, apart from the schemas.
    let types = named("$defs").filter(|(inner, _)| *inner != "Rule");
    lines.extend(types.flat_map(|(inner, definition)| fields(definition, &format!("{name} {inner}"))));
    lines
}

#[test]
fn the_interface_only_grows() {
    let sandbox = Sandbox::new();
    let mut present = BTreeSet::from_iter(command_line(&sandbox));
    present.extend(Rule::ALL.iter().map(|rule| format!("rule {}", rule.id())));
    for name in ["report", "verdict", "config", "lock"] {
        present.extend(fields(&sandbox.run(&["schema", name]).json(), name));
    }
    let recorded = std::fs::read_to_string(format!("{FIXTURE}/interface.txt")).unwrap();
    let recorded = BTreeSet::from_iter(recorded.lines().map(str::to_owned));

    let lines = |of: &BTreeSet<String>, without| Vec::from_iter(of.difference(without).cloned()).join("\n");
    let (gone, new) = (lines(&recorded, &present), lines(&present, &recorded));
    assert!(gone.is_empty(), "users rely on these, so bring them back:\n{gone}\n");
    assert!(new.is_empty(), "add these to fixtures/released/interface.txt:\n{new}\n");
}
