//! Finding the source, and the workspace-drift guard.

use serde_json::json;

use crate::forge::{Forge, MAP, METADATA, entry, tally};
use crate::sandbox::Run;

fn forge() -> Forge {
    let forge = Forge::new(&[("kiln/core.py", "def fire(): ...\n")]);
    forge.skill(&[entry("fire kiln/core.py:1")], "");
    forge
}

fn repin(forge: &Forge, pin: &str) {
    forge.amend(METADATA, json!({ "source_commit": pin })).amend(MAP, json!({ "source_commit": pin }));
}

/// The exit status, the guard, what was read and the Info findings.
fn state(run: &Run) -> String {
    let skill = run.json()["skills"][0].take();
    let source = [&skill["sources"][0]["guard"], &skill["sources"][0]["read"]];
    let words = source.into_iter().chain(skill["findings"].as_array().unwrap().iter().map(|it| &it["rule"]));
    words.fold(run.status.to_string(), |all, word| format!("{all} {}", word.as_str().unwrap()))
}

fn verify(forge: &Forge, args: &[&str]) -> String {
    state(&forge.run(&[&["verify", "kiln", "--format", "json"], args].concat()))
}

#[test]
fn another_commit_halts_unless_a_flag_says_what_to_read() {
    let forge = forge();
    forge.commit(&[("NEWS", "")]);
    assert_eq!(verify(&forge, &["--source", "upstream"]), "1 mismatch nothing");
    assert_eq!(verify(&forge, &["--source", "upstream", "--allow-workspace-drift"]), "4 overridden commit");
    forge.commit(&[("kiln/core.py", "")]);
    assert_eq!(verify(&forge, &["--source", "upstream", "--pinned"]), "0 ok commit");
    insta::assert_snapshot!(forge.audit("verify", &[]).transcript());
}

#[test]
fn the_commit_is_read_and_not_the_work_tree() {
    let forge = forge();
    forge.write("upstream/kiln/core.py", "def fire(): ...\r\n");
    assert_eq!(verify(&forge, &["--source", "upstream"]), "0 ok commit");
    forge.write("upstream/kiln/core.py", "\ndef fire(): ...\n");
    assert_eq!(verify(&forge, &["--source", "upstream"]), "0 ok commit workspace-dirty");
}

#[test]
fn a_pin_may_be_short_or_a_tag_object() {
    let forge = forge();
    for pin in [forge.pin[..7].to_uppercase(), forge.shell("cd upstream; git tag -am v1 v1; git rev-parse v1")] {
        repin(&forge, &pin);
        assert_eq!(verify(&forge, &["--source", "upstream"]), "0 ok commit");
    }
    repin(&forge, &forge.pin[..6]);
    assert_eq!(verify(&forge, &["--source", "upstream"]), "1 mismatch nothing");
    assert_eq!(verify(&forge, &["--source", "upstream", "--pinned"]), "1 skipped nothing");
}

#[test]
fn every_kind_of_clone_is_read() {
    let forge = forge();
    forge.shell("git -C upstream config uploadpack.allowFilter true");
    for (script, source, expected) in [
        ("git clone -q --bare upstream c", "c", "0 ok commit"),
        ("git clone -q --sparse upstream c", "c", "0 ok commit"),
        ("git clone -q --depth 1 file://$PWD/upstream c", "c/kiln", "0 ok commit"),
        ("git clone -q --shared upstream c", "c", "0 ok commit"),
        ("git -C upstream worktree add -q ../c", "c", "0 ok commit"),
        ("git clone -q --no-checkout --filter=blob:none file://$PWD/upstream c", "c", "3 ok commit line-unverified"),
        ("git clone -q --no-checkout --filter=tree:0 file://$PWD/upstream c", "c", "3 ok commit line-unverified"),
        ("mkdir c; cp -r upstream/kiln c", "c", "0 skipped files unpinned"),
        (
            "git init -q c; git -C c commit -q --allow-empty -m x; mkdir c/x; cp -r upstream/kiln c/x",
            "c/x",
            "0 skipped files unpinned",
        ),
    ] {
        forge.shell(&format!("rm -rf c; {script}"));
        assert_eq!(verify(&forge, &["--source", source]), expected, "{script}");
    }
}

#[test]
fn sha256_and_reftable_repositories_are_read() {
    for format in ["--object-format=sha256", "--ref-format=reftable"] {
        let forge = forge();
        // git learnt reftable in 2.45.
        if forge.shell(&format!("rm -rf upstream/.git; git init -q {format} upstream || echo old")).is_empty() {
            repin(&forge, &forge.commit(&[]));
            assert_eq!(verify(&forge, &["--source", "upstream"]), "0 ok commit", "{format}");
        }
    }
}

#[test]
fn a_hooks_environment_is_ignored() {
    let forge = forge();
    forge.shell("git init -q other");
    let mut command = forge.command(&["verify", "--source", "upstream", "--format", "json"]);
    assert_eq!(state(&forge.finish(command.env("GIT_DIR", forge.path("other/.git")).output().unwrap())), "0 ok commit");
}

#[test]
fn the_source_is_found_without_being_named() {
    let forge = forge();
    assert_eq!(verify(&forge, &[]), "3 skipped nothing");
    forge.shell("c=home/.skf/workspace/repos/github.com/example/kiln; git clone -q upstream $c; git -C $c remote set-url origin git@github.com:Example/kiln.git");
    assert_eq!(verify(&forge, &[]), "0 ok commit");
    forge.shell("rm -rf home");
    forge.amend(METADATA, json!({ "source_root": "upstream/kiln/" }));
    assert_eq!(verify(&forge, &[]), "0 ok commit");
}

#[test]
fn the_skills_own_repository_is_read_at_the_pin() {
    let forge = forge();
    forge.shell("mv upstream/.git upstream/kiln .; echo >kiln/core.py; git add -A; git commit -qm skill");
    assert_eq!(verify(&forge, &[]), "0 ok commit");
}

#[test]
fn a_strangers_source_root_is_read_only_if_it_is_that_repository() {
    let (forge, elsewhere) = (forge(), Forge::new(&[("kiln/core.py", "secret = 1\n")]));
    forge.amend(METADATA, json!({ "source_root": elsewhere.path("upstream") }));
    assert_eq!(verify(&forge, &[]), "3 skipped nothing");
    forge.shell(&format!("git clone -q upstream {}", elsewhere.slashed("clone")));
    forge.amend(METADATA, json!({ "source_root": elsewhere.path("clone") }));
    assert_eq!(verify(&forge, &[]), "0 ok commit");
}

#[test]
fn a_code_stack_has_a_commit_for_each_repository() {
    let forge = forge();
    let glaze = forge.shell(
        "git init -q glaze; cd glaze; echo 'def dip(): ...' >g.py; git add .; git commit -qm x; git rev-parse HEAD",
    );
    let (first, second) = ("https://github.com/example/kiln", "https://github.com/example/glaze");
    forge.skill(&[entry("fire kiln/core.py:1"), entry("dip g.py:1")], "");
    forge.write(METADATA, r#"{ "skill_type": "stack", "exports": [] }"#);
    forge.amend(MAP, json!({ "source_repo": [first, second], "source_commit": { first: forge.pin, "glaze": glaze } }));
    let lines = |args: &[&str]| {
        tally(&forge.run(&[&["verify", "--format", "json"], args].concat()).json()["skills"][0], "lines")
    };
    assert_eq!(lines(&[]), [1, 0, 1]);
    assert_eq!(lines(&["--source", "example/kiln=upstream"]), [2, 0, 0]);
    forge.shell("git -C glaze commit -q --allow-empty -m later");
    assert_eq!(forge.run(&["verify", "--source", "kiln=upstream"]).status, 1);
}

#[test]
fn a_composed_stack_is_checked_through_its_constituents() {
    let forge = forge();
    let parts =
        json!([{ "skill_name": "kiln", "skill_path": "skills/kiln", "version": "1.0.0" }, { "skill_name": "all" }]);
    forge.write("skills/all/SKILL.md", "# All\n").write("skills/all/metadata.json", r#"{ "skill_type": "stack" }"#);
    forge.write("forge-data/all/provenance-map.json", json!({ "entries": [], "constituents": parts }).to_string());
    let results = || {
        let report = forge.run(&["verify", "all", "--source", "upstream", "--format", "json"]).json();
        report["skills"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| format!("{} {}", it["name"], it["result"]).replace('"', ""))
            .collect::<Vec<_>>()
    };
    assert_eq!(results(), ["all pass", "kiln pass"]);
    forge.skill(&[entry("melt kiln/core.py:1")], "");
    assert_eq!(results(), ["all fail", "kiln fail"]);
}
