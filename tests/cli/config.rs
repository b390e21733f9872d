//! `skf-audit.toml`: sources, aliases, thresholds and waivers, and whose file is trusted.

use serde_json::{Value, json};

use crate::forge::{Forge, accusations, entry};
use crate::sandbox::Run;

const CONFIG: &str = "skf-audit.toml";
const SOURCES: &str = "[sources]\nkiln = 'upstream'\n";

/// `fire` is cited a line off, and `ghost` does not exist.
fn project() -> Forge {
    let forge = Forge::new(&[("kiln.py", "def cool(): ...\n\ndef fire(): ...\n")]);
    forge.skill(&[entry("cool kiln.py:1"), entry("fire kiln.py:2"), entry("ghost kiln.py:1")], "");
    forge
}

fn waiver(rule: &str, more: &str) -> String {
    format!("[[waivers]]\nrule = '{rule}'\nreason = 'Known.'\nexpires = 2999-01-01\n{more}\n")
}

fn waive_all() -> String {
    waiver("export-fabricated", "") + &waiver("line-not-definition", "")
}

fn verify_in(forge: &Forge, folder: &str, args: &[&str]) -> Run {
    let mut command = forge.command(&[&["verify", "--format", "json"], args].concat());
    forge.finish(command.current_dir(forge.path(folder)).output().unwrap())
}

fn statuses(report: &Value) -> Vec<&str> {
    report["waivers"].as_array().unwrap().iter().map(|it| it["status"].as_str().unwrap()).collect()
}

#[test]
fn sources_and_aliases_start_at_the_file_from_any_folder_of_the_project() {
    let forge = Forge::new(&[("src/kiln.py", "def cool(): ...\n")]);
    forge.skill(&[entry("cool @/kiln.py:1")], "").write(CONFIG, format!("{SOURCES}[aliases]\n'@' = 'src'\n"));
    assert_eq!(verify_in(&forge, "", &[]).status, 0);
    assert_eq!(verify_in(&forge, "skills/kiln", &[]).status, 0);
    assert_eq!(verify_in(&forge, "", &["--no-config"]).status, 3);
    assert_eq!(verify_in(&forge, "", &["--alias", "@=lib"]).status, 2, "a flag comes first");
    forge.write(CONFIG, "[sources]\nkiln = 'gone'\n");
    assert_eq!(verify_in(&forge, "", &[]).json()["skills"][0]["error"]["file"], "[ROOT]/gone");
    assert_eq!(verify_in(&forge, "", &["--source", "upstream", "--alias", "@=src"]).status, 0);
}

#[test]
fn a_threshold_yields_to_its_flag() {
    let forge = project();
    forge.skill(&[entry("cool kiln.py:1"), entry("fire kiln.py:2")], "");
    forge.write(CONFIG, "\u{feff}[thresholds]\r\nverify = ' MEDIUM '\r\n");
    assert_eq!(forge.audit("verify", &[]).status, 0);
    assert_eq!(forge.audit("verify", &["--fail-on", "low"]).status, 2);
}

#[test]
fn a_waiver_changes_the_exit_code_and_nothing_else() {
    let forge = project();
    let before = forge.report("verify", &["--ledger", "before.json"]);
    forge.write(CONFIG, waive_all());
    let after = forge.report("verify", &["--ledger", "after.json"]);
    assert_eq!((&before["result"], &after["result"]), (&json!("fail"), &json!("pass")));
    assert_eq!(after["recommendation"], "Block");
    assert_eq!(accusations(&after), accusations(&before));
    assert_eq!(
        after["findings"][0]["excuse"],
        json!({ "kind": "waived", "reason": "Known.", "expires": "2999-01-01" })
    );
    let records = |file| serde_json::from_str::<Value>(&forge.read(file)).unwrap()["records"].take();
    assert_eq!(records("after.json").as_array().unwrap().len(), 2);
    assert_eq!(records("after.json"), records("before.json"));
}

#[test]
fn each_key_narrows_a_waiver() {
    let forge = project();
    for (keys, status) in [
        ("skill = 'kiln'\nexport = 'ghost'\nfile = 'provenance-map.json'", 0),
        ("skill = 'oven'", 2),
        ("export = 'fire'", 2),
        ("file = 'map.json'", 2),
    ] {
        forge.write(CONFIG, waiver("export-fabricated", keys));
        assert_eq!(forge.audit("verify", &["--fail-on", "high"]).status, status, "{keys}");
    }
}

#[test]
fn expired_and_unused_waivers_are_reported() {
    let forge = project();
    let expired = waiver("export-fabricated", "").replace("2999-01-01", "'2001-01-01'");
    let idle = waiver("file-missing", "skill = 'kiln'") + &waiver("file-missing", "skill = 'gone'");
    forge.write(CONFIG, [SOURCES, &expired, &waiver("line-not-definition", ""), &idle].concat());
    let run = verify_in(&forge, "", &[]);
    assert_eq!((run.status, statuses(&run.json())), (2, vec!["expired", "applied", "unused", "unused"]));
    let named = verify_in(&forge, "", &["kiln"]).json();
    assert_eq!(statuses(&named), ["expired", "applied", "unused"], "another job may audit the other skill");
    for format in ["text", "sarif", "github", "markdown", "html"] {
        let out = forge.run(&["verify", "--format", format]).stdout;
        assert!(out.contains("Expired waiver (export-fabricated)") && out.contains("Unused waiver"), "{out}");
    }
}

#[test]
fn waivers_never_make_a_pass_of_a_run_that_verified_nothing() {
    let forge = project();
    forge.skill(&[entry("fire kiln.py:2")], "").write(CONFIG, waive_all());
    let skill = forge.report("verify", &[]);
    assert_eq!((&skill["result"], &skill["recommendation"]), (&json!("inconclusive"), &json!("Request Changes")));
}

#[test]
fn a_strangers_file_excuses_nothing_until_it_is_named() {
    let forge = project();
    forge.shell("mkdir theirs; mv skills forge-data upstream theirs");
    forge.write("theirs/skf-audit.toml", format!("{SOURCES}[thresholds]\nverify = 'critical'\n{}", waive_all()));
    let run = verify_in(&forge, "", &["theirs"]);
    assert_eq!(run.status, 2, "its source lies in the project, so it is read");
    assert!(run.json()["skills"][0]["excluded"][0]["reason"].as_str().unwrap().contains("--config"));
    assert_eq!(verify_in(&forge, "", &["theirs", "--config", "theirs/skf-audit.toml"]).status, 0);
    assert_eq!(verify_in(&forge, "theirs", &[]).status, 0);
}

#[test]
fn a_strangers_file_opens_no_folder_outside_its_project() {
    let forge = project();
    forge.shell("mkdir theirs private; mv skills forge-data theirs; cp upstream/kiln.py private");
    forge.write("theirs/skf-audit.toml", "[sources]\nkiln = '../private'\n");
    let read = |args| verify_in(&forge, "", args).json()["skills"][0]["sources"][0]["read"].take();
    assert_eq!(read(&["theirs"]), "nothing");
    assert_eq!(read(&["theirs", "--config", "theirs/skf-audit.toml"]), "files");
}

#[test]
fn a_file_above_the_project_is_nobodys() {
    let forge = project();
    forge.write(CONFIG, waive_all()).write("ours/.keep", "");
    forge.shell("mv skills forge-data upstream ours");
    assert_eq!(verify_in(&forge, "ours", &["--source", "upstream"]).status, 2);
}

#[test]
fn a_bad_file_halts_with_its_place() {
    let forge = project();
    let good = waiver("unpinned", "");
    let mut errors = String::new();
    for bad in [
        "[sorces]".to_owned(),
        "[thresholds]\nverify = 'severe'".into(),
        "[thresholds]\ntest = 101".into(),
        "[sources\n".into(),
        waiver("unpined", ""),
        waiver("unpinned", "exports = 'a'"),
        good.replace("'Known.'", "' '"),
        good.replace("reason = 'Known.'\n", ""),
        good.replace("expires = 2999-01-01\n", ""),
        good.replace("2999-01-01", "'01/02/2999'"),
    ] {
        forge.write(CONFIG, bad);
        let run = verify_in(&forge, "", &[]);
        assert_eq!((run.status, &run.json()["result"]), (1, &json!("halted")));
        errors += &run.stderr;
    }
    insta::assert_snapshot!(errors + &verify_in(&forge, "", &["--config", "absent.toml"]).stderr);
}
