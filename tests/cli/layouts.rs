//! Finding skills, and what bad input gets.

use serde_json::json;

use crate::forge::{Forge, MAP, METADATA, PAGE, accusations, entry, tally, with};
use crate::sandbox::Sandbox;

fn package(sandbox: &Sandbox, folder: &str, version: &str) {
    sandbox.write(&format!("{folder}/SKILL.md"), "# Skill\n");
    sandbox
        .write(&format!("{folder}/metadata.json"), json!({ "version": version, "skill_type": "single" }).to_string());
}

fn found(sandbox: &Sandbox, selectors: &[&str]) -> Vec<String> {
    let listing = sandbox.run(&[&["list", "--format", "json"], selectors].concat()).json();
    listing["skills"].as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap_or("?").to_owned()).collect()
}

#[test]
fn every_way_to_name_a_skill_finds_it_once() {
    let sandbox = Sandbox::new();
    for version in ["1.9.0", "1.10.0"] {
        package(&sandbox, &format!("skills/kiln/{version}/kiln"), version);
    }
    sandbox.write("kiln/setup.py", "");
    let newest = "skills/kiln/1.10.0/kiln";
    let names = [
        "kiln",
        "KILN",
        "kiln@1.10.0+build",
        ".",
        "skills",
        "skills/kiln",
        "skills/kiln/1.10.0",
        newest,
        "skills/kiln/1.10.0/kiln/SKILL.md",
    ];
    assert_eq!(found(&sandbox, &names), [newest]);
    assert_eq!(found(&sandbox, &["kiln@1.9.0"]), ["skills/kiln/1.9.0/kiln"]);
}

#[test]
fn the_active_version_is_the_one_skf_would_take() {
    let sandbox = Sandbox::new();
    for version in ["1", "2", "3"] {
        package(&sandbox, &format!("skills/kiln/{version}/kiln"), version);
    }
    sandbox.write("skills/.export-manifest.json", r#"{ "exports": { "kiln": { "active_version": "2" } } }"#);
    assert_eq!(found(&sandbox, &[]), ["skills/kiln/2/kiln"]);
    package(&sandbox, "skills/kiln/active/kiln", "1");
    assert_eq!(found(&sandbox, &[]), ["skills/kiln/1/kiln"]);
    std::fs::remove_dir_all(sandbox.path("skills/kiln/active")).unwrap();
    sandbox.link("skills/kiln/active", "3");
    assert_eq!(found(&sandbox, &[]), ["skills/kiln/3/kiln"]);
}

#[test]
fn a_configured_project_is_listed() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "_bmad/skf/config.yaml",
        "\u{feff}skills_output_folder: '{project-root}/out'\r\nforge_data_folder: data\r\n",
    );
    for folder in
        ["out/flat", "out/inside", "out/kiln/2.0.0/kiln", ".claude/skills/kiln", "out/_batch", "out/x.skf-tmp"]
    {
        package(&sandbox, folder, "2.0.0");
    }
    for map in ["data/flat", "out/inside", "data/kiln/2.0.0"] {
        sandbox.write(&format!("{map}/provenance-map.json"), json!({ "entries": [entry("a a.py:1")] }).to_string());
    }
    sandbox
        .write("out/quick/skill.md", "[SRC:a.py:L1]")
        .write("out/quick/metadata.json", r#"{ "confidence_tier": "Quick" }"#);
    sandbox
        .write("out/docs/SKILL.md", "")
        .write("out/docs/metadata.json", r#"{ "scope_type": "docs-only", "exports": [] }"#);
    sandbox
        .write("out/broken/SKILL.md", "")
        .write("out/broken/metadata.json", "{")
        .write(".claude/skills/other/SKILL.md", "");
    insta::assert_snapshot!(sandbox.run(&["list"]).transcript());
}

#[test]
fn one_broken_skill_does_not_stop_the_others() {
    let forge = Forge::new(&[("a.py", "x = 1\n")]);
    forge.skill(&[entry("x a.py:1")], "").skill_named("pot", &[entry("x a.py:1")], "").write(MAP, "{");
    let run = forge.run(&["verify", "--source", "upstream", "--format", "json"]);
    let skills = run.json()["skills"].take();
    assert_eq!(
        (run.status, &skills[0]["halt_reason"], &skills[1]["result"]),
        (1, &json!("input-invalid"), &json!("pass"))
    );
}

#[test]
fn a_map_can_be_named() {
    let forge = Forge::new(&[("a.py", "x = 1\n")]);
    forge.skill(&[entry("x a.py:1")], "").shell(&format!("mv {MAP} map.json"));
    assert_eq!(forge.audit("verify", &[]).status, 3);
    assert_eq!(tally(&forge.report("verify", &["--map", "map.json"]), "lines"), [1, 0, 0]);
}

#[test]
fn files_as_users_save_them_give_the_same_report() {
    let forge = Forge::new(&[("a.py", "\ndef fire(): ...\n")]);
    let clean = forge.skill(&[entry("fire a.py:1")], "| `fire` | [SRC:a.py:L1] |\n").report("verify", &[]);
    let originals = [PAGE, METADATA, MAP].map(|file| (file, forge.read(file).replace('\n', "\r\n")));
    for (file, text) in &originals {
        forge.write(file, format!("\u{feff}{text}"));
    }
    assert_eq!(forge.report("verify", &[]), clean);
    for (file, text) in &originals {
        forge.write(file, format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    }
    assert_eq!(forge.report("verify", &[]), clean);
}

#[test]
fn a_heading_may_have_no_break_spaces() {
    let forge = Forge::new(&[("kiln/__init__.py", "def fire(): ...\n")]);
    let body = "## Quick Start\n\n`fire`\n\n## Key API Summary\n\n| Export |\n|---|\n| `fire` |\n";
    for body in [body, &body.replace(' ', "\u{a0}")] {
        let report = forge.skill(&[entry("fire kiln/__init__.py:1")], body).report("test", &[]);
        assert_eq!(accusations(&report), [""; 0]);
    }
}

#[test]
fn a_line_may_be_any_spelling_of_a_whole_number() {
    let forge = Forge::new(&[("a.py", "\ndef fire(): ...\n")]);
    let at = |line| with(entry("fire a.py:2"), json!({ "source_line": line }));
    forge.skill(&[json!(2.0), json!(" 2 "), json!("2.0"), json!(1.0), json!(2.5)].map(at), "");
    assert_eq!(tally(&forge.report("verify", &[]), "lines"), [3, 1, 1]);
}

#[test]
fn bad_input_names_the_file_the_place_and_the_cure() {
    let forge = Forge::new(&[]);
    let mut errors = String::new();
    let mut expect_halt = |args: &[&str]| {
        let run = forge.run(&[&["verify", "--format", "json"], args].concat());
        assert_eq!((run.status, &run.json()["result"]), (1, &json!("halted")), "{args:?}");
        errors += &run.stderr;
    };
    for (file, text) in [
        (MAP, "{\n  \"entries\": [{"),
        (MAP, "{\n  \"entries\": {}\n}"),
        (MAP, "{}"),
        (METADATA, "[]"),
        (METADATA, "{ \"exports\": 3 }"),
        (METADATA, "{ name: 1 }"),
    ] {
        forge.skill(&[], "").write(file, text);
        expect_halt(&[]);
    }
    forge.skill(&[], "");
    for args in [
        &["klin"][..],
        &["kiln@2"],
        &["./upstream"],
        &["./gone"],
        &["kiln", "--source", "gone"],
        &["kiln", "--map", "gone.json"],
    ] {
        expect_halt(args);
    }
    insta::assert_snapshot!(errors);
}
