//! No pass that is not earned: what cannot be read, what is refuted throughout, and flags without effect.

use serde_json::json;

use crate::forge::{Forge, MAP, METADATA, PAGE, documenting, entry, flagged};

fn forge() -> Forge {
    let forge = Forge::new(&[("kiln/__init__.py", "def fire(pot, heat=900): ...\n")]);
    forge.skill(&[entry("fire kiln/__init__.py:1")], &documenting(&["fire"]));
    forge
}

#[cfg(unix)]
#[test]
fn forge_data_that_cannot_be_read_is_not_absent() {
    let forge = forge();
    // Permissions do not stop root, but a loop of links stops everyone.
    forge.shell("rm -r forge-data; ln -s forge-data forge-data");
    let run = forge.audit("verify", &[]);
    assert!(run.status == 1 && run.stderr.contains("cannot be read"), "{}", run.transcript());
}

#[test]
fn a_skill_or_an_active_version_that_lost_its_page_halts() {
    let forge = forge();
    forge.skill_named("clay", &[entry("fire kiln/__init__.py:1")], "");
    let halts = || {
        let run = forge.audit_project("verify", &[]);
        assert!(run.status == 1 && run.stderr.contains("has no SKILL.md"), "{}", run.transcript());
    };
    forge.shell("cd skills/clay; cp -r 1.0.0 0.9.0; echo 1.0.0 >active; rm 1.0.0/clay/SKILL.md");
    halts();
    forge.shell("cd skills/clay; mv 1.0.0/clay/metadata.json .; rm -r active 0.9.0 1.0.0");
    halts();
    forge.shell("rm skills/clay/metadata.json");
    halts();
}

#[test]
fn a_manifest_that_lags_behind_active_is_named() {
    let forge = forge();
    forge.write("skills/kiln/active", "1.0.0");
    let left_out = |version: &str| {
        let manifest = json!({ "exports": { "kiln": { "active_version": version } } });
        forge.write("skills/.export-manifest.json", manifest.to_string());
        forge.report("verify", &[])["excluded"].to_string()
    };
    assert!(left_out("0.9.0").contains("version 0.9.0"));
    assert!(!left_out("1.0.0").contains("manifest"));
}

#[test]
fn test_passes_no_skill_whose_every_line_is_refuted() {
    let forge = forge();
    assert_eq!(forge.audit("test", &[]).status, 0);
    forge.amend(MAP, json!({ "entries": [entry("fire kiln/gone.py:1")] }));
    assert_eq!(forge.report("test", &[])["result"], "inconclusive");
}

#[test]
fn a_baselined_change_excuses_no_other_but_an_older_record_does() {
    let forge = forge();
    let status = |flag: &str| forge.audit("drift", &["--fail-on", "medium", flag, "old.json"]).status;
    forge.commit(&[("kiln/__init__.py", "def fire(pot, heat=800): ...\n")]);
    status("--write-baseline");
    forge.commit(&[("kiln/__init__.py", "\n\ndef fire(pot, heat=800): ...\n")]);
    assert_eq!(status("--baseline"), 0);
    forge.commit(&[("kiln/__init__.py", "def fire(pot, heat=700): ...\n")]);
    assert_eq!(status("--baseline"), 2);
    forge.shell("grep -v '\"change\":' old.json >older.json; mv older.json old.json");
    assert_eq!(status("--baseline"), 0);
}

#[test]
fn a_flag_without_effect_gets_a_warning() {
    let forge = forge();
    for (flags, idle) in [
        (&["--source", "typo=upstream"][..], "--source typo=upstream"),
        (&["--source", "./upstream"], "--source upstream"),
        (&["--fetch-from", "upstream"], "--fetch-from"),
        (&["--assume-pinned"], "--assume-pinned"),
    ] {
        let run = forge.audit("verify", flags);
        assert!(run.status == 0 && run.stderr.starts_with(&format!("warning: {idle} has no effect")), "{}", run.stderr);
    }
    assert_eq!(forge.run(&["verify", "--source", "kiln=upstream"]).stderr, "");
}

#[test]
fn export_is_not_recommended_for_what_it_refuses() {
    let forge = forge();
    let is_recommended = || forge.audit("test", &["-H"]).stdout.contains(r#""next_workflow":"export-skill""#);
    assert!(!is_recommended());
    forge.amend(METADATA, json!({ "source_authority": "community", "generation_date": "2026-01-01" }));
    assert!(is_recommended());
    forge.write(PAGE, forge.read(PAGE) + "\n## Scripts & Assets\n\n- `scripts/heat.py`, from tools/scripts/x.py\n");
    assert!(!is_recommended());
    assert_eq!(flagged(&forge.report("test", &[]), &["packaged-file-missing"]).len(), 1);
    forge.write("skills/kiln/1.0.0/kiln/scripts/heat.py", "");
    assert!(is_recommended());
}

#[test]
fn front_matter_blocks_only_where_the_specification_and_skf_do() {
    let (forge, body) = (forge(), documenting(&["fire"]));
    let long = format!("description: {}", "x".repeat(1025));
    for (fields, status) in [
        ("description: x\nmetadata:\n  commit: 1234e567\n  id: 123456789012345678901234567890", 0),
        (&long, 0),
        ("description: x\ncompatibility: [linux]", 2),
    ] {
        forge.write(PAGE, format!("---\nname: kiln\n{fields}\n---\n\n{body}"));
        let run = forge.audit("test", &[]);
        assert_eq!((run.status, run.stdout.contains("description-long")), (status, fields == long), "{}", run.stdout);
    }
}
