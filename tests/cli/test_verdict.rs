//! The gate, the score, and what `test` prints and records of them.

use serde_json::{Value, json};

use crate::forge::{Forge, METADATA, documenting, entry};

const INIT: &str = "def fire(t): ...\ndef cool(): ...\ndef vent(): ...\ndef stack(): ...\nclass Pot: ...\n";
const VERSION_FOLDER: &str = "forge-data/kiln/1.0.0";

fn kiln(names: &[&str]) -> Forge {
    let forge = Forge::new(&[("kiln/__init__.py", INIT)]);
    let usage = format!("Call {}.", names.join(", "));
    forge.skill(&[entry("fire kiln/__init__.py:1")], &documenting(names).replace("See the table.", &usage));
    forge
}

/// Scores 90.
fn nearly_whole() -> Forge {
    kiln(&["fire(t)", "cool", "vent", "Pot"])
}

fn result_line(stream: &str) -> Value {
    serde_json::from_str(stream.lines().last().unwrap().strip_prefix("SKF_TEST_RESULT_JSON: ").unwrap()).unwrap()
}

#[test]
fn the_text_shows_the_denominator_and_the_score_table() {
    insta::assert_snapshot!(nearly_whole().audit("test", &["--threshold", "95"]).transcript());
}

#[test]
fn every_format_tells_the_score_and_the_denominator() {
    let forge = nearly_whole();
    for format in ["markdown", "github", "html"] {
        let report = forge.audit("test", &["--format", format]).stdout;
        assert!(report.contains("score 90") && report.contains("the barrel"), "{report}");
    }
    let verdict = forge.audit("test", &["--format", "verdict"]).json();
    assert_eq!([&verdict["score"], &verdict["criterion_scores"]["coverage"]], [0.9, 0.8]);
}

#[test]
fn no_compared_signature_is_no_percentage() {
    let forge = kiln(&["fire", "Pot"]);
    let run = forge.audit("test", &[]);
    assert!(run.status == 2 && run.stdout.contains(" 0 compared "), "{}", run.stdout);
    assert_eq!(forge.report("test", &[])["score"]["input"]["scores"]["signatureAccuracy"], 100);
}

#[test]
fn options_move_the_verdict() {
    let forge = nearly_whole();
    for (args, status) in [
        (&["--threshold", "95"][..], 0),
        (&["--threshold", "95", "--strict-threshold"], 2),
        (&["--threshold", "90%", "--strict-threshold"], 0),
        (&["--threshold", "101"], 1),
        (&["--external-score", "NaN"], 1),
        (&["--tier", "quick"], 3),
        (&["--tier", "quick", "--external-score", "10"], 2),
    ] {
        assert_eq!(forge.audit("test", args).status, status, "{args:?}");
    }
    forge.write("skf-audit.toml", "[thresholds]\ntest = 95\n");
    assert_eq!(forge.audit("test", &["--strict-threshold"]).status, 2);
    forge.commit(&[]);
    assert_eq!(forge.audit("test", &["--allow-workspace-drift"]).status, 4);
}

#[test]
fn a_high_score_with_nothing_verified_is_no_pass() {
    let run = nearly_whole().run(&["test", "--external-score", "100", "--headless"]);
    assert!(run.stdout.contains("nothing was verified against the source"), "{}", run.stdout);
    let line = result_line(&run.stdout);
    assert_eq!((run.status, &line["verdict"], &line["score"]), (3, &json!("INCONCLUSIVE"), &json!(100)));
}

#[test]
fn a_blocked_or_halted_run_has_its_line_on_standard_error() {
    let forge = kiln(&["fire(heat)"]);
    let run = forge.audit("test", &["-H"]);
    assert_eq!((run.status, &result_line(&run.stderr)["halt_reason"]), (2, &json!("hard-gate-blocked")));
    forge.commit(&[]);
    let run = forge.audit("test", &["-H", "--format", "json"]);
    assert_eq!(
        (&run.json()["result"], &result_line(&run.stderr)["halt_reason"]),
        (&json!("halted"), &json!("workspace-drift"))
    );
}

#[test]
fn a_record_is_written_only_on_request_and_in_skfs_words() {
    let forge = nearly_whole();
    forge.audit("test", &[]);
    assert_eq!(forge.shell(&format!("ls -A {VERSION_FOLDER}")), "provenance-map.json");

    let line = result_line(&forge.audit("test", &["--record", "--headless"]).stdout);
    assert!(forge.read(line["report_path"].as_str().unwrap()).contains("Denominator: the barrel"));
    let ledger = forge.read(&format!("{VERSION_FOLDER}/test-findings-{}.json", line["run_id"].as_str().unwrap()));
    let ledger: Value = serde_json::from_str(&ledger).unwrap();
    assert_eq!(ledger["stages"], json!(["coverage-check", "coherence-check", "external-validators"]));
    let gap = &ledger["records"][0];
    assert_eq!([&gap["title"], &gap["source"]], ["Missing export: stack", "kiln/__init__.py:4"]);
    let remedy = "Document `stack` in SKILL.md: read its definition at `kiln/__init__.py:4` and add its signature, \
                  its purpose and a usage example.";
    assert_eq!(gap["remediation"], remedy);
}

#[test]
fn a_folder_that_may_be_another_version_is_not_recorded() {
    let forge = nearly_whole();
    forge.shell("rm -rf upstream/.git");
    let run = forge.audit("test", &["--record"]);
    assert!(run.status == 1 && run.stderr.contains("--assume-pinned"), "{}", run.stderr);
    assert_eq!(forge.audit("test", &["--record", "--assume-pinned"]).status, 0);
}

#[test]
fn a_stack_is_scored_on_coherence_and_verified_through_its_constituents() {
    let forge = nearly_whole();
    forge.skill_named("studio", &[], "# Studio\n\nIt uses kiln.\n");
    let metadata = METADATA.replace("kiln", "studio");
    forge.amend(&metadata, json!({"skill_type": "stack", "libraries": ["kiln"], "source_commit": null}));
    forge.write("forge-data/studio/1.0.0/provenance-map.json", r#"{"constituents": [{"skill_name": "kiln"}]}"#);
    let report = forge.run(&["test", "studio", "--source", "upstream", "--format", "json"]).json();
    let (stack, part) = (&report["skills"][0], &report["skills"][1]);
    assert_eq!([&stack["result"], &part["name"]], ["pass", "kiln"], "{report:#}");
    assert_eq!(stack["score"]["activeCategories"], json!(["exportCoverage", "coherence"]));
    assert_eq!(forge.run(&["test", "studio"]).status, 3);
}

#[cfg(unix)]
#[test]
fn skill_check_runs_from_path_only_on_request() {
    let forge = nearly_whole();
    let output =
        r#"{"qualityScore": 70, "diagnostics": [{"ruleId": "body.short", "message": "too short", "line": 6}]}"#;
    forge.write("bin/skill-check", format!("#!/bin/sh\necho '{output}'\n"));
    forge.shell("chmod +x bin/skill-check");
    let test = |path: &str, args: &[&str]| {
        let mut command = forge.command(&[&["test", "--source", "upstream", "--format", "json"], args].concat());
        forge.finish(command.env("PATH", forge.path(path)).output().unwrap()).json()["skills"][0].take()
    };
    let mark = |skill: &Value| skill["score"]["input"]["scores"]["externalValidation"].clone();
    assert_eq!(mark(&test("bin", &[])), json!(null));
    let skill = test("bin", &["--skill-check", "--external-score", "91"]);
    assert_eq!((mark(&skill), crate::forge::flagged(&skill, &["external-validator"]).len()), (json!(80.5), 1));
    assert_eq!(test("none", &["--skill-check"])["halt_reason"], "helper-missing");
}
