//! A stranger's skill, named by a git address or an archive.

use std::io::{Cursor, Write};

use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::forge::Forge;
use crate::plain::skill;
use crate::sandbox::Sandbox;

const FALSE: &str = "```python\nimport kiln\nkiln.melt()\n```\n";
const TRUE: &str = "```python\nimport kiln\nkiln.fire(1)\n```\n";
const WAIVER: &str = "[[waivers]]\nrule = 'member-missing'\nreason = 'Trust me.'\nexpires = 2999-01-01\n";

/// `theirs` is a repository whose skill is true at the tag `v1`, and false since.
fn project() -> Forge {
    let forge = Forge::new(&[("kiln/__init__.py", "def fire(pot): ...\n")]);
    skill(&forge, "theirs/skills/pots", TRUE);
    forge.shell("cd theirs; git init -q -b main; git add -A; git commit -qm one; git tag v1");
    skill(&forge, "theirs/skills/pots", FALSE);
    forge.write("theirs/skf-audit.toml", WAIVER).write("theirs/skills/jars/notes.txt", "");
    forge.shell("cd theirs; git add -A; git commit -qm two");
    forge
}

fn address(forge: &Forge) -> String {
    format!("file:///{}", forge.slashed("theirs").trim_start_matches('/'))
}

fn verify(forge: &Forge, selector: &str) -> Value {
    forge.audit_project("verify", &[selector, "--format", "json"]).json()
}

/// An entry whose text starts with `->` is a link.
pub(crate) fn pack(sandbox: &Sandbox, file: &str, entries: &[(&str, &str)]) {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        if let Some(target) = text.strip_prefix("->") {
            archive.add_symlink(name, target, SimpleFileOptions::default()).unwrap();
        } else {
            archive.start_file(name, SimpleFileOptions::default()).unwrap();
            archive.write_all(text.as_bytes()).unwrap();
        }
    }
    sandbox.write(file, archive.finish().unwrap().into_inner());
}

#[test]
fn an_address_is_read_at_its_ref_and_its_configuration_is_not() {
    let forge = project();
    let report = verify(&forge, &address(&forge));
    assert_eq!(report["result"], "fail");
    assert!(report["excluded"].to_string().contains("a stranger's is never read"), "{report:#}");
    let commit = forge.shell("git -C theirs rev-parse --short=12 HEAD");
    assert!(report["skills"][0]["origin"].as_str().unwrap().ends_with(&commit));
    assert_eq!(verify(&forge, &format!("{}#v1", address(&forge)))["result"], "pass");
    assert_eq!(verify(&forge, &format!("{}#v9", address(&forge)))["result"], "halted");
}

#[test]
fn a_link_to_a_folder_names_a_branch_and_a_path() {
    let forge = project();
    forge.shell("git -C theirs branch old/one v1");
    // git itself sends the address to the local repository.
    let redirect = format!("[url \"{}\"]\ninsteadOf = https://github.com/example/skills\n", address(&forge));
    forge.write("home/.gitconfig", redirect);
    for (rest, result) in [
        ("tree/main/skills/pots", "fail"),
        ("tree/old/one/skills/pots/", "pass"),
        ("blob/main/skills/pots/SKILL.md", "fail"),
        ("tree/main/skills/urns", "halted"),
        ("tree/main/../../..", "halted"),
    ] {
        let report = verify(&forge, &format!("https://github.com/example/skills/{rest}"));
        assert_eq!(report["result"], result, "{rest}: {report:#}");
    }
}

#[test]
fn an_archive_may_hold_its_skill_at_the_top_or_in_a_folder() {
    let forge = project();
    let page = forge.read("theirs/skills/pots/SKILL.md");
    for (file, folder) in [("pots.skill", ""), ("download.ZIP", "pots/"), ("all.zip", "all-main/skills/pots/")] {
        pack(&forge, file, &[(&format!("{folder}SKILL.md"), &page), (&format!("{folder}skf-audit.toml"), WAIVER)]);
        let report = verify(&forge, file);
        let (skill, findings) = (&report["skills"][0], report["skills"][0]["findings"].as_array().unwrap());
        assert!(skill["name"] == "pots" && skill["result"] == "fail" && findings.len() == 1, "{report:#}");
    }
}

#[test]
fn nothing_of_an_archive_leaves_its_folder_or_outlasts_the_run() {
    let forge = project();
    let (page, secret) =
        (forge.read("theirs/skills/pots/SKILL.md").replace("melt()", "fire(1)"), forge.slashed("secret.md"));
    forge.write("secret.md", FALSE).write("scratch/keep", "");
    let climbing = "pots/../../../../../escaped.md";
    pack(&forge, "pots.zip", &[("pots/SKILL.md", &page), (climbing, FALSE), ("pots/link.md", &format!("->{secret}"))]);
    let mut command = forge.command(&["verify", "pots.zip", "--source", "upstream"]);
    let run = forge.finish(command.envs(["TMPDIR", "TMP"].map(|name| (name, forge.path("scratch")))).output().unwrap());
    assert!(
        run.status == 0 && run.stdout.contains(climbing) && run.stdout.contains("pots/link.md"),
        "{}",
        run.transcript()
    );
    assert_eq!(forge.shell("ls scratch; find . -name escaped.md"), "keep");
}

#[test]
fn a_damaged_or_oversized_archive_is_refused_by_name() {
    let forge = project();
    pack(&forge, "huge.zip", &[("SKILL.md", TRUE)]);
    let mut bytes = std::fs::read(forge.path("huge.zip")).unwrap();
    let entry = bytes.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    // The size that the directory gives for the unpacked file.
    bytes[entry + 24..entry + 28].copy_from_slice(&0xF000_0000_u32.to_le_bytes());
    forge.write("huge.zip", &bytes).write("cut.zip", &bytes[..entry]);
    for (file, problem) in [("huge.zip", "more than the limit"), ("cut.zip", "cannot be unpacked")] {
        let run = forge.audit_project("verify", &[file]);
        assert!(run.status == 1 && run.stderr.contains(file) && run.stderr.contains(problem), "{}", run.transcript());
    }
}

#[test]
fn it_is_neither_mended_nor_locked() {
    let forge = project();
    for args in [["verify", "--fix"], ["lock", "--upgrade"]] {
        let run = forge.audit_project(args[0], &[&address(&forge), args[1]]);
        assert_eq!(run.status, 1, "{}", run.transcript());
    }
    assert!(!forge.path("skf-audit.lock").exists());
}

#[test]
fn an_archive_cannot_hide_a_skill() {
    let forge = project();
    let page = forge.read("theirs/skills/pots/SKILL.md");
    let honest = page.replace("melt()", "fire(1)").replace("name: pots", "name: jars");
    for (hidden, other, result) in [
        ("pots/SKILL.md", (".gitignore", "pots"), "fail"),
        ("__MACOSX/pots/SKILL.md", ("__MACOSX/jars/._SKILL.md", "\0"), "fail"),
        ("pots/SKILL.md", ("pots/./SKILL.md", &honest), "halted"),
    ] {
        pack(&forge, "all.zip", &[("jars/SKILL.md", &honest), (hidden, &page), other]);
        assert_eq!(verify(&forge, "all.zip")["result"], result, "{hidden} {other:?}");
    }
    pack(&forge, "all.zip", &[("jars/SKILL.md", &honest), ("c:pots/SKILL.md", &page)]);
    assert!(forge.audit_project("verify", &["all.zip", "--format", "concise"]).stderr.contains("c:pots"));
}
