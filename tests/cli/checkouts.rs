//! True skills in ordinary checkouts, which get no accusation and no needless halt.

use serde_json::json;

use crate::forge::{Forge, MAP, METADATA, accusations, entry, tally, with};

const FIRE: &str = "def fire(pot): ...\n";

fn forge() -> Forge {
    let forge = Forge::new(&[("kiln.py", FIRE)]);
    forge.skill(&[entry("fire kiln.py:1")], "");
    forge
}

fn anchor(forge: &Forge, keys: &serde_json::Value) {
    forge.amend(METADATA, keys.clone()).amend(MAP, keys.clone());
}

#[test]
fn the_map_may_start_at_the_repository_and_citations_at_source_root() {
    let forge = Forge::new(&[
        ("p/a.py", FIRE),
        ("p/b.py", FIRE),
        ("p/c.py", FIRE),
        ("p/README.md", "1\n2\n"),
        ("README.md", "1\n"),
    ]);
    for mapped in [&["a"][..], &["a", "b", "c"]] {
        let entries: Vec<_> = mapped.iter().map(|file| entry(&format!("fire p/{file}.py:1"))).collect();
        forge.skill(&entries, "`fire` fires. [SRC:a.py:L1]\n\nRead on. [SRC:README.md:L2]\n");
        anchor(&forge, &json!({ "source_root": "p" }));
        let skill = forge.report("verify", &[]);
        assert_eq!((accusations(&skill), tally(&skill, "citations")[0]), (vec![], 1));
    }
}

#[test]
fn a_citation_that_fits_two_files_is_not_refuted() {
    let forge = Forge::new(&[("p/a.py", &format!("\n{FIRE}")), ("a.py", "x = 1\n")]);
    forge.skill(&[entry("fire p/a.py:2")], "`fire` fires. [SRC:a.py:L2]\n");
    anchor(&forge, &json!({ "source_root": "p" }));
    assert_eq!(tally(&forge.report("verify", &[]), "citations")[1], 0);
}

#[test]
fn a_tag_with_a_blank_commit_is_read_and_no_work_tree_stands_in_for_it() {
    let forge = forge();
    anchor(&forge, &json!({ "source_commit": "", "source_ref": "v1.2.0" }));
    forge.commit(&[("kiln.py", &format!("\n{FIRE}"))]);
    let before = forge.read(MAP);
    assert_eq!((forge.audit("verify", &["--fix"]).status, forge.read(MAP)), (3, before));
    forge.shell("git -C upstream tag -am release v1.2.0 $PIN");
    assert_eq!(tally(&forge.report("verify", &[]), "lines"), [1, 0, 0]);
}

#[test]
fn a_replaced_object_is_not_the_pin() {
    let forge = forge();
    let later = forge.commit(&[("kiln.py", &format!("\n{FIRE}"))]);
    forge.shell(&format!("git -C upstream replace $PIN {later}"));
    assert_eq!(tally(&forge.report("verify", &["--pinned"]), "lines"), [1, 0, 0]);
}

#[test]
fn a_vendored_library_is_read_at_depth_one() {
    let forge = forge();
    anchor(&forge, &json!({ "source_root": "upstream" }));
    forge.shell("rm -rf upstream/.git; git init -q; git add .; git commit -qm x; git commit -q --allow-empty -m y");
    forge.shell("git clone -q --depth 1 file://$PWD shallow");
    assert_eq!(forge.run(&["verify", "shallow"]).status, 0);
}

#[test]
fn a_submodule_that_is_not_initialised_accuses_nothing() {
    let forge = forge();
    forge.shell("mkdir -p vendor/kiln; touch .gitmodules");
    let run = forge.run(&["verify", "--source", "vendor/kiln"]);
    assert!(run.status == 1 && run.stderr.contains("git submodule update"), "{}", run.transcript());
    forge.skill(&[entry("fire kiln/core.py:1")], "");
    assert_eq!(forge.run(&["verify", "--source", "vendor"]).status, 3);
}

#[test]
fn fetch_passes_over_a_skill_without_a_pin() {
    let forge = forge();
    anchor(&forge, &json!({ "source_commit": null, "source_root": "upstream" }));
    assert_eq!(forge.run(&["verify", "--fetch"]).status, 0);
}

#[test]
fn a_code_stack_cites_its_own_project_before_a_library() {
    let forge = forge();
    let repository = "https://github.com/example/kiln";
    forge.write("kiln.py", format!("\n\n{FIRE}"));
    forge.skill(&[with(entry("fire kiln.py:3"), json!({ "source_library": "kiln" }))], "");
    forge.write(METADATA, r#"{ "skill_type": "stack", "exports": [] }"#);
    forge.amend(MAP, json!({ "source_repo": [repository], "source_commit": { repository: forge.pin } }));
    assert_eq!(tally(&forge.report("verify", &[]), "lines"), [1, 0, 0]);
}

#[test]
fn bytes_that_did_not_decode_refute_no_name_and_no_default() {
    let mut forge = Forge::new(&[]);
    forge.write("upstream/kiln.py", b"# coding: latin-1\ndef caf\xe9(): ...\ndef cool(by='\xe9t\xe9', n=1): ...\n");
    forge.pin = forge.commit(&[]);
    let cool = |n: &str| with(entry("cool kiln.py:3"), json!({ "params": ["by='été'", n] }));
    forge.skill(&[entry("café kiln.py:2"), cool("n=1")], "```python\nfrom kiln import café\n```\n");
    assert_eq!(accusations(&forge.report("verify", &[])), [""; 0]);
    forge.skill(&[cool("other")], "");
    assert_eq!(accusations(&forge.report("verify", &[])), ["signature-mismatch cool"]);
    forge.skill(&[entry("ghost kiln.py:3"), cool("n=2")], "");
    assert_eq!(accusations(&forge.report("verify", &[])), ["default-mismatch cool", "export-fabricated ghost"]);
}

#[test]
fn a_contextual_keyword_may_name_an_export() {
    let code = "export { type, a } from './a';\nexport { type as kind, type B } from './a';\nexport const { of, type: from } = c;\n";
    let forge = Forge::new(&[("index.ts", code)]);
    forge.skill(&["type index.ts:1", "kind index.ts:2", "B index.ts:2", "from index.ts:3"].map(entry), "");
    assert_eq!(tally(&forge.report("verify", &[]), "lines"), [4, 0, 0]);
}
