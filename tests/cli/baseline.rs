//! `--write-baseline` and `--baseline`.

use serde_json::json;

use crate::forge::{Forge, entry};

fn project() -> Forge {
    let forge = Forge::new(&[("kiln.py", "def cool(): ...\n\ndef fire(): ...\n\ndef load(): ...\n")]);
    forge.skill(&[entry("cool kiln.py:1"), entry("fire kiln.py:2")], "Heat. [SRC:gone.py:L3]\n");
    forge
}

fn status(forge: &Forge, flag: &str) -> i32 {
    forge.audit("verify", &[flag, "old.json"]).status
}

#[test]
fn only_new_findings_fail_however_lines_move() {
    let forge = project();
    assert_eq!(status(&forge, "--write-baseline"), 0);
    insta::assert_snapshot!(forge.read("old.json"));

    let moved = [entry("load kiln.py:5"), entry("fire kiln.py:4"), entry("cool kiln.py:1")];
    forge.skill(&moved, "# Kiln\n\nIt heats. [SRC:gone.py:L30]\n");
    forge.shell("mv skills/kiln/1.0.0 skills/kiln/2.0.0; mv forge-data/kiln/1.0.0 forge-data/kiln/2.0.0");
    let skill = forge.report("verify", &["--baseline", "old.json"]);
    assert_eq!((&skill["result"], &skill["recommendation"]), (&json!("pass"), &json!("Approve with Comments")));
    assert_eq!(skill["findings"][0]["excuse"]["kind"], "baselined");
}

#[test]
fn another_export_or_one_more_of_the_same_is_new() {
    let forge = project();
    status(&forge, "--write-baseline");
    forge.skill(&[entry("cool kiln.py:1"), entry("load kiln.py:2")], "");
    assert_eq!(status(&forge, "--baseline"), 2);
    forge.skill(&[entry("cool kiln.py:1")], "[SRC:gone.py:L3]\n\n[SRC:gone.py:L4]\n");
    assert_eq!(status(&forge, "--baseline"), 2);
}

#[test]
fn a_critical_finding_cannot_be_baselined_even_by_hand() {
    let forge = project();
    forge.skill(&[entry("cool kiln.py:1"), entry("ghost kiln.py:1")], "");
    assert_eq!(status(&forge, "--write-baseline"), 2);
    assert!(!forge.read("old.json").contains("ghost"));
    let record = json!({ "rule": "export-fabricated", "file": "provenance-map.json", "subject": "ghost", "count": 1 });
    forge.amend("old.json", json!({ "skills": { "kiln": [record] } }));
    assert_eq!(status(&forge, "--baseline"), 2);
}

#[test]
fn a_waived_finding_does_not_outlive_its_waiver() {
    let forge = project();
    forge.write("skf-audit.toml", "[[waivers]]\nrule = 'citation-target'\nreason = 'r'\nexpires = 2999-01-01\n");
    status(&forge, "--write-baseline");
    forge.write("skf-audit.toml", "");
    assert_eq!(status(&forge, "--baseline"), 2);
}

#[test]
fn a_run_without_the_source_forgets_nothing() {
    let forge = project();
    status(&forge, "--write-baseline");
    assert_eq!(forge.run(&["verify", "--write-baseline", "old.json"]).status, 3);
    assert_eq!(status(&forge, "--baseline"), 0);
    forge.skill(&[entry("cool kiln.py:1")], "");
    status(&forge, "--write-baseline");
    assert!(!forge.read("old.json").contains("fire"), "what was mended is dropped");
}

#[test]
fn writing_keeps_other_skills_and_other_files() {
    let forge = project();
    forge.skill_named("oven", &[entry("cool kiln.py:1"), entry("load kiln.py:2")], "");
    forge.run(&["verify", "oven", "--source", "upstream", "--write-baseline"]);
    forge.audit("verify", &["--write-baseline"]);
    assert_eq!(forge.run(&["verify", "--source", "upstream", "--baseline"]).status, 0);

    forge.write("old.json", "{\"mine\": 1}");
    for flag in ["--write-baseline", "--baseline"] {
        assert_eq!(forge.report("verify", &[flag, "old.json"])["result"], "halted");
    }
    assert_eq!(forge.read("old.json"), "{\"mine\": 1}");
    assert_eq!(forge.report("verify", &["--baseline", "absent.json"])["halt_reason"], "input-missing");
    let stderr = forge.audit("verify", &["--baseline", "absent.json"]).stderr;
    assert!(stderr.contains("make a baseline with --write-baseline"), "{stderr}");
}

#[test]
fn each_command_replaces_only_its_own_records() {
    let forge = project();
    forge.commit(&[("kiln.py", "def cool(fan): ...\n\ndef fire(): ...\n")]);
    let commands = [("drift", &[][..]), ("verify", &["--pinned"])];
    for flag in ["--write-baseline", "--baseline"] {
        for (command, options) in commands {
            let run = forge.audit(command, &[options, &[flag, "old.json"]].concat());
            assert!(run.status == 0 && !run.stdout.contains("--write-baseline"), "{}", run.transcript());
        }
    }
}
