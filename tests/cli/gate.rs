//! The configuration, the recommendation and the verdict under `test` and `drift`.

use serde_json::{Value, json};

use crate::forge::{Forge, entry};

const CONFIG: &str = "skf-audit.toml";

/// A library of `total` functions, and a skill that documents the first `documented`.
fn project(documented: usize, total: usize) -> Forge {
    let source: String = (0..total).map(|index| format!("def fire{index}(heat): ...\n")).collect();
    let forge = Forge::new(&[("kiln/__init__.py", &source)]);
    let entries: Vec<_> = (0..documented).map(|it| entry(&format!("fire{it} kiln/__init__.py:{}", it + 1))).collect();
    let rows: String = (0..documented).map(|index| format!("| `fire{index}` | Heats. |\n")).collect();
    let calls: String = (0..documented).map(|index| format!("fire{index}(1)\n")).collect();
    let body = format!(
        "## Overview\n\nA kiln.\n\n## Usage\n\n```python\n{calls}```\n\n## Exports\n\n| Name | Does |\n|---|---|\n{rows}"
    );
    forge.skill(&entries, &body);
    forge
}

fn waiver(rule: &str) -> String {
    format!("[[waivers]]\nrule = '{rule}'\nreason = 'Known.'\nexpires = 2999-01-01\n")
}

fn verdict(forge: &Forge, command: &str) -> Value {
    forge.audit(command, &["--format", "verdict"]).json()
}

#[test]
fn a_score_under_70_asks_for_changes_whatever_the_threshold() {
    for (documented, score, recommendation) in [(2, 70.0, "Approve with Comments"), (1, 60.0, "Request Changes")] {
        let forge = project(documented, 5);
        assert_eq!(forge.audit("test", &[]).status, 2);
        forge.write(CONFIG, "[thresholds]\ntest = 50\n");
        let skill = forge.report("test", &[]);
        assert_eq!(skill["score"]["totalScore"].as_f64(), Some(score));
        assert_eq!((&skill["result"], &skill["recommendation"]), (&json!("pass"), &json!(recommendation)));
        assert_eq!(forge.audit("test", &["--threshold", "75"]).status, 2);
    }
}

#[test]
fn a_waiver_opens_the_hard_gate_and_leaves_the_ledger() {
    let forge = project(2, 2);
    forge.write(crate::forge::PAGE, forge.read(crate::forge::PAGE) + "\n## `fire0(heat, hours)`\n");
    assert_eq!(verdict(&forge, "test")["score"], 0.0);
    forge.write(CONFIG, format!("{}[thresholds]\ntest = 50\n", waiver("signature-mismatch")));
    let skill = forge.report("test", &["--record"]);
    assert_eq!((&skill["result"], &skill["recommendation"]), (&json!("pass"), &json!("Block")));
    let ledger = forge.shell("cat forge-data/kiln/1.0.0/test-findings-*.json");
    assert!(ledger.contains("Signature mismatch: fire0"), "{ledger}");
}

#[test]
fn drift_takes_thresholds_waivers_and_baselines() {
    let forge = project(2, 2);
    assert_eq!(verdict(&forge, "drift")["criterion_scores"], json!({ "drift": 1.0 }));
    let later = forge.commit(&[("kiln/__init__.py", "def fire0(heat): ...\ndef fire1(heat, hours=1): ...\n")]);
    assert_eq!(verdict(&forge, "drift")["score"], 0.5);
    let comment = forge.audit("drift", &["--format", "markdown"]).stdout;
    assert!(comment.contains("drift SIGNIFICANT") && comment.contains(&later[..12]), "{comment}");

    let strict = "[thresholds]\ndrift = 'medium'\n";
    assert_eq!(forge.audit("drift", &[]).status, 0);
    forge.write(CONFIG, strict);
    assert_eq!(forge.audit("drift", &[]).status, 2);
    forge.audit("drift", &["--write-baseline"]);
    assert_eq!(forge.audit("drift", &["--baseline"]).status, 0);
    forge.write(CONFIG, format!("{strict}{}", waiver("option-added")));
    let skill = forge.report("drift", &[]);
    assert_eq!((&skill["result"], &skill["recommendation"]), (&json!("pass"), &json!("Approve with Comments")));
}

#[test]
fn a_waiver_is_unused_only_under_a_command_that_could_use_it() {
    let forge = project(2, 2);
    forge.write(CONFIG, ["file-missing", "missing-export", "export-removed"].map(waiver).concat());
    for (command, unused) in [
        ("verify", &["file-missing"][..]),
        ("test", &["file-missing", "missing-export"]),
        ("drift", &["export-removed"]),
    ] {
        let report = forge.run(&[command, "--source", "upstream", "--format", "json"]).json();
        let rules: Vec<_> = report["waivers"].as_array().unwrap().iter().map(|it| &it["waiver"]["rule"]).collect();
        assert_eq!(rules, unused, "{command}");
    }
    assert_eq!(forge.run(&["verify", "--format", "json"]).json()["waivers"], json!([]), "no source was read");
}
