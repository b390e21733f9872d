//! `drift` as a maintainer uses it: what to read, with or without a map, and accepting a reviewed change.

use serde_json::{Value, json};

use crate::drift::changes;
use crate::forge::{Forge, MAP, METADATA, PAGE, accusations, entry, with};

const FILE: &str = "kiln/__init__.py";

/// The lines in one list of an export's change, counted from the first of the body.
fn lines(report: &Value, export: &str, list: &str) -> Vec<u64> {
    let change = report["changes"].as_array().unwrap().iter().find(|change| change["export"] == export).unwrap();
    change[list].as_array().unwrap().iter().map(|line| line["line"].as_u64().unwrap() - 5).collect()
}

#[test]
fn every_rule_of_drift_fires() {
    let old = "def a(): 1\ndef b(x): ...\ndef c(x=1): ...\ndef d(): ...\ndef e(): ...\ndef f(): 6\ndef g(): 7\ndef h(): ...\n";
    let new = "def b(): ...\ndef c(x=2): ...\n@deprecated('')\ndef d(): ...\ndef e(x=1): ...\ndef f(): 0\ndef h(): ...\nfrom .g import g\n";
    let forge = Forge::new(&[(FILE, old), ("kiln/env.py", "get('KILN_FAST')"), ("a.sh", "a"), ("b.sh", "b")]);
    let entries: Vec<_> = ('a'..='h').zip(1..).map(|(name, line)| entry(&format!("{name} {FILE}:{line}"))).collect();
    let files = ["a.sh", "b.sh"].map(|name| json!({ "file_name": name, "source_file": name }));
    forge.skill(&entries, "Set `KILN_FAST`.\n").amend(MAP, json!({ "file_entries": files })).shell("rm upstream/b.sh");
    forge.commit(&[
        (FILE, &format!("{new}w = 1\n")),
        ("kiln/g.py", "def g(): 7\n"),
        ("kiln/env.py", ""),
        ("a.sh", "z"),
    ]);
    let expected = [
        "arguments-changed c",
        "contract-changed b",
        "export-added w",
        "export-deprecated d",
        "export-moved g",
        "export-removed a",
        "file-changed a.sh",
        "file-removed b.sh",
        "implementation-changed f",
        "location-changed h",
        "option-added e",
        "word-removed KILN_FAST",
    ];
    assert_eq!(accusations(&forge.report("drift", &[])), expected);
    forge.commit(&[(FILE, &format!("{new}w = 1\nx = 2\ny = 3\nz = 4\n"))]);
    assert!(accusations(&forge.report("drift", &[])).contains(&"surface-grown z".into()));

    let parts = ["clay", "glaze"].map(|name| json!({ "skill_name": name, "metadata_hash": "0".repeat(64) }));
    forge.skill_named("clay", &[], "").skill(&[], "").amend(MAP, json!({ "constituents": parts }));
    assert_eq!(accusations(&forge.report("drift", &[])), ["constituent-changed clay", "constituent-removed glaze"]);
}

#[test]
fn a_mention_means_the_export_and_an_example_is_run_at_both_commits() {
    let code = |parameters: &str| {
        format!(
            "class Oven:\n def run(s{parameters}): ...\nclass Fan:\n def run(s): ...\ndef vent(a{parameters}): ...\n"
        )
    };
    let forge = Forge::new(&[(FILE, &code(", heat=1"))]);
    let body = "Call `Oven.run`.\nThen run the fan with `Fan.run`.\nIt heats. [SRC:kiln/__init__.py:L2]\n\
        ```python\nimport kiln\nkiln.Fan().run()\noven = kiln.Oven()\noven.run()\noven.run(heat=2)\nkiln.vent(1, 2)\n```\n";
    forge
        .skill(&["Oven.run kiln/__init__.py:2", "Fan.run kiln/__init__.py:4"].map(entry), body)
        .commit(&[(FILE, &code(""))]);
    let report = forge.report("drift", &[]);
    assert_eq!(
        changes(&report),
        [
            "Oven changed implementation Medium",
            "Oven.run changed parameter_count Critical",
            "vent changed parameter_count Critical"
        ]
    );
    assert_eq!(lines(&report, "Oven.run", "mentions"), [1, 3, 8, 9]);
    assert_eq!([lines(&report, "Oven.run", "broken_examples"), lines(&report, "vent", "broken_examples")], [[9], [10]]);
}

#[test]
fn a_use_that_was_never_shown_to_work_is_no_change() {
    let forge = Forge::new(&[(FILE, "from clay import *\ndef fire(): ...\n")]);
    forge.skill(&[entry("fire kiln/__init__.py:2")], "```python\nimport kiln\nkiln.invented()\n```\n");
    forge.commit(&[(FILE, "\ndef fire(): ...\n")]);
    assert_eq!(forge.report("drift", &[])["drift_score"], "CLEAN");
}

#[test]
fn a_variable_or_flag_is_removed_only_if_nothing_can_still_make_it() {
    let old = "get('KILN_FAST'), get('KILN_SLOW'), get('KILN_HEAT'), get('OVEN_LID'), flag('--dry-run'), flag('--hot'), flag('--no-vent'), flag('--wet'), run('--upgrade')";
    let forge = Forge::new(&[(FILE, "def fire(): ..."), ("kiln/cli.py", old), ("docs/a.md", "DOCS_ONLY")]);
    let body = "`KILN_FAST=1`, `KILN_SLOW`, `KILN_HEAT`, `OVEN_LID`, `DOCS_ONLY`, `NEVER_THERE`\n```sh\nkiln --dry-run --hot --no-vent --wet\npip install --upgrade kiln\n```\n";
    forge.skill(&[entry("fire kiln/__init__.py:1")], body).commit(&[
        (
            "kiln/cli.py",
            "kiln_heat: int; prefix = 'OVEN_'; lid: bool; dry_run = no_vent = 1; flag('--hotter'); wet: bool",
        ),
        ("kiln/history.py", "get('KILN_SLOW')"),
        ("CHANGELOG.md", "KILN_FAST is gone."),
        ("docs/a.md", ""),
    ]);
    assert_eq!(accusations(&forge.report("drift", &[])), ["word-removed --hot", "word-removed KILN_FAST"]);
}

#[test]
fn without_a_map_the_pages_stand_for_it() {
    let old = "def fire(a): ...\ndef cool(a=1): ...\ndef vent(): ...\ndef unsaid(): 1\n";
    let forge = Forge::new(&[(FILE, old)]);
    let body = "`fire` heats. [SRC:kiln/__init__.py:L1]\n```python\nfrom kiln import cool\ncool()\n```\n### `vent()`\n";
    forge.skill(&[], body).shell(&format!("rm {MAP}"));
    let traced = forge.run(&["trace", "kiln", "cool", "--source", "upstream", "--format", "json"]).json();
    let found = &traced["entries"][0];
    assert_eq!(
        (&found["definition_line"], &found["location"]["file"], &found["verdict"]),
        (&json!(2), &json!(PAGE), &json!("verified"))
    );

    forge.commit(&[(FILE, &format!("\n{old}"))]);
    assert_eq!(forge.audit("drift", &["--repin"]).status, 0);
    assert!(forge.read(PAGE).contains(":L2]") && !forge.path(MAP).exists());
    forge.commit(&[(FILE, "\ndef fire(): ...\ndef cool(a=2): ...\n")]);
    let report = forge.report("drift", &[]);
    assert_eq!(accusations(&report), ["arguments-changed cool", "contract-changed fire", "export-removed vent"]);
    assert_eq!(
        (&report["findings"][0]["location"]["file"], &report["changes"][0]["entry_index"]),
        (&json!(PAGE), &Value::Null)
    );
}

#[test]
fn accepting_moves_what_can_be_followed_and_lists_the_rest() {
    let old = "def fire(pot, heat=900) -> int:\n    check(pot)\n    raise Cold()\ndef gone(): 1\n";
    let forge = Forge::new(&[(FILE, old), ("kiln/old.py", "a = 1\n")]);
    let fire = with(entry("fire kiln/__init__.py:1"), json!({ "params": ["pot", "heat=900"], "return_type": "int" }));
    let body = "`fire(pot, heat)` heats. [SRC:kiln/__init__.py:L1]\nIt checks, and raises. [SRC:kiln/__init__.py:L2, L3]\n\
        It raises. [SRC:kiln/__init__.py:L3]\nIt counts. [SRC:kiln/old.py:L1]\n";
    forge.skill(&[fire, entry("gone kiln/__init__.py:4")], body).amend(METADATA, json!({ "source_ref": "v1.0.0" }));
    forge.write("forge-data/kiln/skill-brief.yaml", "name: kiln\r\ntarget_ref: 'v1.0.0'  # the tag\r\n");
    forge.shell("rm upstream/kiln/old.py");
    forge.commit(&[(FILE, "\ndef fire(pot, cone=6) -> str:\n    check(pot)\n")]);
    forge.shell("git -C upstream tag v2.0.0");

    let refused = forge.report("drift", &["--repin"]);
    assert_eq!(refused["result"], "fail");
    insta::assert_snapshot!(forge.audit("drift", &["--repin", "--accept"]).transcript());
    let page = forge.read(PAGE);
    assert!(page.ends_with("L2]\nIt checks, and raises. [SRC:kiln/__init__.py:L3]\nIt raises. [SRC:kiln/__init__.py]\nIt counts. [SRC:kiln/old.py]\n"), "{page}");
    let moved = serde_json::from_str::<Value>(&forge.read(MAP)).unwrap()["entries"][0].take();
    assert_eq!(
        [&moved["source_line"], &moved["params"], &moved["return_type"]],
        [&json!(2), &json!(["pot", "cone=6"]), &json!("str")]
    );
    assert_eq!(forge.read("forge-data/kiln/skill-brief.yaml"), "name: kiln\r\ntarget_ref: 'v2.0.0'  # the tag\r\n");
    assert_eq!(forge.audit("drift", &["--accept"]).status, 1);
}

#[test]
fn a_new_version_number_stops_no_repin() {
    let files =
        |version: &str| [format!("__version__ = '{version}'\n"), format!("[project]\nversion = \"{version}\"\n")];
    let ([code, manifest], [new_code, new_manifest]) = (files("1.0.0"), files("1.1.0rc1"));
    let forge = Forge::new(&[(FILE, &code), ("pyproject.toml", &manifest)]);
    forge.skill(&[entry("__version__ kiln/__init__.py:1")], "It is 1.0.0. [SRC:pyproject.toml:L2]\n");
    forge.commit(&[(FILE, &new_code), ("pyproject.toml", &format!("# Kiln\n{new_manifest}"))]);
    let report = forge.report("drift", &["--repin"]);
    assert_eq!((&report["result"], &report["old_pin_mentions"][0]["line"]), (&json!("pass"), &json!(6)));
    assert!(forge.read(PAGE).contains("pyproject.toml:L3"));
}

#[test]
fn a_refused_repin_is_neither_clean_nor_approved() {
    let forge = Forge::new(&[(FILE, "def fire(): ...\n"), ("notes.txt", "a\nIt is hot.\n")]);
    forge
        .skill(&[entry("fire kiln/__init__.py:1")], "It is hot. [SRC:notes.txt:L2]\n")
        .commit(&[("notes.txt", "a\nIt is cold.\n")]);
    let run = forge.audit("drift", &["--repin"]);
    assert!(
        run.status == 2 && !run.stdout.contains("CLEAN") && run.stdout.ends_with("fail: kiln\n"),
        "{}",
        run.transcript()
    );
}
