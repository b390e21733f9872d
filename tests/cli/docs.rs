//! `docs`: prose against `pinned.yaml`, and that against the skills.

use serde_json::json;

use crate::sandbox::{Run, Sandbox};

const ANCHORS: &str = "docs/_data/pinned.yaml";
const METADATA: &str = "oms/skills/oms-kiln/1.10.0/oms-kiln/metadata.json";
const PINNED: &str = "\
skf_version: 2.0.0
oh_my_skills_path: oms
illustrative_libraries: [clay]
skills:
  oms-kiln:
    library: Kiln
    version: 1.10.0
    source_commit: 00123e45
    confidence_tier: Deep
    source_authority: community
";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    let metadata = json!({
        "version": "1.10.0", "source_commit": "00123E45abc", "confidence_tier": "Deep", "source_authority": "community",
    });
    sandbox
        .write(ANCHORS, PINNED)
        .write(METADATA, metadata.to_string())
        .write("package.json", r#"{"version": "2.0.0"}"#);
    sandbox
}

fn codes(run: &Run) -> String {
    let report = run.json();
    Vec::from_iter(report["findings"].as_array().unwrap().iter().map(|it| it["code"].as_str().unwrap())).join(" ")
}

#[test]
fn each_disagreement_has_skfs_code() {
    for (file, old, new, expected) in [
        (ANCHORS, "\n", " \r\n", ""),
        (ANCHORS, "skf_version: 2", "\u{feff}skf_version: 3", "SKF_VERSION_DRIFT"),
        (ANCHORS, "skf_version", "other", "MISSING_ANCHOR"),
        ("package.json", "version", "other", "MISSING_PKG_VERSION"),
        ("package.json", "}", "", "CRITICAL"),
        (ANCHORS, "path: oms", "path: elsewhere", "CRITICAL"),
        (ANCHORS, "1.10.0", "1.11.0", "MISSING"),
        (METADATA, "}", "", "UNPARSEABLE"),
        (METADATA, "1.10.0", "1.9.0", "VERSION_DRIFT"),
        (ANCHORS, "00123e45", "001", "COMMIT_DRIFT"),
        (METADATA, "Deep", "Quick", "TIER_DRIFT"),
        (METADATA, "community", "official", "AUTHORITY_DRIFT"),
    ] {
        let project = project();
        let run = project.write(file, project.read(file).replace(old, new)).run(&["docs", "--format", "json"]);
        assert_eq!((codes(&run).as_str(), run.status), (expected, if expected.is_empty() { 0 } else { 2 }));
    }
}

#[test]
fn the_oms_variable_names_the_skills_repository() {
    let project = project();
    std::fs::rename(project.path("oms"), project.path("other")).unwrap();
    assert!(project.command(&["docs"]).env("OMS", "other").output().unwrap().status.success());
}

#[test]
fn stale_versions_are_found_and_rewritten() {
    let project = project();
    let right = "kiln 1.10.0. kiln 1.10.0-based, plugin-kiln@0.1.0, @pots/kiln 0.2.0, bigkiln 3.0.0, clay 1.0.0\r\n";
    let page = |versions: [&str; 4]| {
        let [a, b, c, d] = versions;
        format!("\u{feff}{right}KILN v{a}, `kiln` {b}.\r\nGet oms-kiln@{c} or pots/kiln@{d}\r\n")
    };
    project
        .write("docs/a/guide.md", page(["1.9.0", "1.10.0-rc.1", "1.1.0", "1.10.01"]))
        .write("docs/_old/a.md", "kiln 0.1.0");
    insta::assert_snapshot!(project.run(&["docs", "--diff"]).transcript().replace('\r', ""));
    assert_eq!(project.run(&["docs", "--fix"]).status, 0);
    assert_eq!(project.read("docs/a/guide.md"), page(["1.10.0"; 4]));
}

#[test]
fn a_library_may_have_several_pinned_versions() {
    let project = project();
    project.write(ANCHORS, format!("{PINNED}  old-kiln:\n    library: kiln\n    version: 0.5.0\n"));
    project.write("docs/a.md", "kiln 0.5.0, kiln 1.10.0, kiln 0.7.0\n");
    assert_eq!(codes(&project.run(&["docs", "--fix", "--format", "json"])), "MISSING STALE_VERSION");
    assert!(project.read("docs/a.md").contains("0.7.0"));
}

#[test]
fn unusable_anchors_halt_the_run() {
    let project = project();
    insta::assert_snapshot!(project.write(ANCHORS, "skills:\n  kiln: [1\n").run(&["docs"]).transcript());
    let run = Sandbox::new().run(&["docs", "--format", "json"]);
    assert_eq!((run.status, &run.json()["result"]), (1, &json!("halted")));
}

#[test]
fn only_a_whole_version_is_rewritten() {
    for (written, mended, status) in [
        ("ssh kiln@10.0.0.1, or kiln 127.0.0.1:80", None, 0),
        ("kiln 1.9.0+cpu.2.", Some("kiln 1.10.0."), 0),
        ("kiln 1.9.0-rc.1+7", Some("kiln 1.10.0"), 0),
        ("Added in `kiln 1.9.0`, and kept since Kiln v1.8.0.", None, 0),
        ("## Changelog\n\n- kiln 1.9.0", None, 0),
        ("kiln 1.9.0-SNAPSHOT", None, 2),
        ("kiln@1.9.0-0", None, 2),
    ] {
        let project = project();
        let run = project.write("docs/a.md", written).run(&["docs", "--fix"]);
        assert_eq!((project.read("docs/a.md").as_str(), run.status), (mended.unwrap_or(written), status));
    }
}

#[test]
fn the_skills_lie_beside_the_project_by_default() {
    let sandbox = project();
    sandbox.write("site/docs/_data/pinned.yaml", PINNED.replace("oh_my_skills_path: oms\n", ""));
    sandbox.write("site/package.json", sandbox.read("package.json"));
    assert_eq!(codes(&sandbox.run(&["docs", "site", "--format", "json"])), "CRITICAL");
    std::fs::rename(sandbox.path("oms"), sandbox.path("oh-my-skills")).unwrap();
    assert_eq!(codes(&sandbox.run(&["docs", "site", "--format", "json"])), "");
}
