//! What SKF documents of its own Test Skill, and the skills that it leaves without a commit or a map.

use serde_json::json;

use crate::forge::{Forge, MAP, METADATA, documenting, entry, fired};

const INIT: &str = "kiln/__init__.py";
const CODE: &str = "def fire(t): ...\ndef cool(): ...\ndef vent(): ...\ndef stack(): ...\nclass Pot: ...\n";
const CUSTOMIZATION: &str = "_bmad/custom/skf-test-skill.toml";
const EVIDENCE: &str = "forge-data/kiln/1.0.0/evidence-report-fallback.md";

/// Scores 90.
fn kiln() -> Forge {
    let forge = Forge::new(&[(INIT, CODE)]);
    forge.skill(&[entry("fire kiln/__init__.py:1")], &documenting(&["fire(t)", "cool", "vent", "Pot"]));
    forge
}

#[test]
fn only_a_pass_below_the_mark_leaves_its_evidence() {
    let forge = kiln();
    for args in [&["--threshold", "90"][..], &["--threshold", "95", "--strict-threshold"]] {
        forge.audit("test", &[args, &["--record"]].concat());
        assert!(!forge.path(EVIDENCE).exists(), "{args:?}");
    }
    let report = forge.report("test", &["--threshold", "95", "--record"]);
    let evidence = forge.read(EVIDENCE);
    assert!(evidence.contains("short of 95%") && evidence.contains("stack"), "{evidence}");
    assert!(report["recorded"]["shortfall"].as_str().unwrap().ends_with("evidence-report-fallback.md"));
}

#[test]
fn the_teams_pass_mark_counts_where_skf_would_read_it() {
    let forge = kiln();
    let status = |args: &[&str]| forge.audit("test", &[args, &["--strict-threshold"]].concat()).status;
    forge.write(CUSTOMIZATION, "\u{feff}[workflow]\r\non_complete = ''\r\ndefault_threshold = 95\r\n");
    assert_eq!(status(&[]), 0);
    forge.write("_bmad/scripts/resolve_customization.py", "");
    assert_eq!([status(&[]), status(&["--threshold", "85"]), status(&["--no-config"])], [2, 0, 0]);
    forge.write("skf-audit.toml", "[thresholds]\ntest = 85\n");
    assert_eq!(status(&[]), 0);
    forge.write("skf-audit.toml", "").write(CUSTOMIZATION, "[workflow]\ndefault_threshold = 950\n");
    let run = forge.audit("test", &[]);
    assert!(run.status == 1 && run.stderr.contains("skf-test-skill.toml:2:"), "{}", run.transcript());
}

#[test]
fn a_strangers_pass_mark_does_not() {
    let forge = kiln();
    forge
        .write(CUSTOMIZATION, "[workflow]\ndefault_threshold = 95\n")
        .write("_bmad/scripts/resolve_customization.py", "");
    forge.shell("mkdir theirs; mv _bmad skills forge-data theirs");
    let run = forge.audit_project("test", &["theirs", "--strict-threshold"]);
    assert!(run.status == 0 && run.stdout.contains("the pass mark in"), "{}", run.transcript());
}

#[test]
fn shifted_lines_pass_with_drift_and_lost_files_do_not() {
    let forge = kiln();
    forge.commit(&[(INIT, &format!("\n\n{CODE}"))]);
    assert_eq!(forge.audit("test", &["--allow-workspace-drift"]).status, 4);
    forge.commit(&[(INIT, "from .core import *\n"), ("kiln/core.py", CODE)]);
    forge.skill(&[entry("fire kiln/gone.py:1")], &documenting(&["fire(t)", "cool", "vent", "Pot"]));
    assert_ne!(forge.audit("test", &["--allow-workspace-drift"]).status, 4);
}

#[test]
fn verify_finds_a_result_that_is_used_without_await() {
    let forge = Forge::new(&[(
        INIT,
        "class Pot:\n    weight = 1\nasync def fire() -> Pot: ...\nasync def watch():\n    yield 1\n",
    )]);
    for (code, count) in [
        ("pot = kiln.fire()\nprint(pot.weight)", 1),
        ("await kiln.fire()\nkiln.fire().weight", 1),
        ("pot = kiln.fire()\npot = await pot\npot.weight", 0),
        ("pot = kiln.fire()\npot.close()", 0),
        ("pot = kiln.fire()\npot = load()\npot.weight", 0),
        ("pot = kiln.fire()\nmap(lambda pot: pot.weight, pots)", 0),
        ("pot = kiln.fire()\npot.label = 1", 0),
        ("heats = kiln.watch()\nawait heats.aclose()", 0),
        ("# Wrong\nkiln.fire().weight", 0),
        ("(await kiln.fire()).weight", 0),
    ] {
        forge.skill(&[], &format!("```python\nimport kiln\n{code}\n```\n"));
        assert_eq!(fired(&forge.report("verify", &[]), &["missing-await"]).len(), count, "{code}");
    }
    forge.skill(&[], "```python\nimport kiln\nkiln.fire().weight\n```\n");
    assert_eq!(fired(&forge.report("test", &[]), &["missing-await"]).len(), 1);
}

#[test]
fn a_skill_without_a_commit_is_read_at_the_tag_of_its_version() {
    let forge = kiln();
    forge.shell("git -C upstream tag v1.0.0");
    forge.commit(&[(INIT, "def bake(): ...\n")]);
    let status = |commit: Option<&str>| {
        forge.amend(MAP, json!({ "source_commit": commit })).amend(METADATA, json!({ "source_commit": commit }));
        forge.audit("verify", &[]).status
    };
    assert_eq!([status(None), status(Some("v1.0.0")), status(Some("local"))], [0, 0, 2]);
    status(None);
    assert!(fired(&forge.report("drift", &[]), &["export-removed"]).contains(&"export-removed fire".into()));
    assert_eq!(forge.audit("drift", &["--repin", "--accept"]).status, 1);
}

#[test]
fn a_skill_that_cites_source_is_not_docs_only_for_want_of_a_map() {
    let forge = Forge::new(&[(INIT, ""), ("kiln/core.py", CODE)]);
    forge.skill(&[], &documenting(&["fire(t)"]).replace("its job.", "its job. [SRC:kiln/core.py:L1]"));
    forge.shell("rm -r forge-data");
    assert_eq!(forge.report("test", &[])["coverage"]["analysis_confidence"], "full");
    let without_source = forge.run(&["test", "kiln", "--format", "json"]).json();
    assert_eq!(without_source["skills"][0]["coverage"]["analysis_confidence"], "metadata-only");
}
