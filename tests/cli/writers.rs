//! What each writer leaves alone, and what other programs read from it. `.ci/faults.py` interrupts them.

use serde_json::{Value, json};

use crate::forge::{Forge, MAP, METADATA, PAGE, entry};

fn forge() -> Forge {
    let forge = Forge::new(&[("kiln.py", "def cool(): ...\n\ndef fire(): ...\n"), ("NOTES.md", "Hot.\n")]);
    forge.skill(&[entry("fire kiln.py:2")], "Hot. [SRC:NOTES.md:L1]\n");
    forge
}

#[test]
fn output_replaces_an_old_report_and_nothing_that_is_needed() {
    let forge = forge();
    forge.write("skf-audit.toml", "# Settings.\n");
    forge.write("upstream/package.json", "{}");
    forge.audit("verify", &["--ledger", "gaps.json", "--write-baseline", "old.json"]);
    for file in [
        PAGE,
        MAP,
        METADATA,
        "upstream/kiln.py",
        "upstream/NOTES.md",
        "upstream/package.json",
        "gaps.json",
        "old.json",
        "skf-audit.toml",
    ] {
        let before = forge.read(file);
        assert_eq!((forge.audit("verify", &["--output", file]).status, forge.read(file)), (1, before), "{file}");
    }
    for _ in 0..2 {
        assert_eq!(forge.audit("verify", &["--format", "json", "--output", "upstream/report.json"]).status, 2);
    }
}

#[test]
fn racing_baseline_writers_lose_no_record() {
    let (forge, names) = (forge(), ["a", "b", "c", "d", "e", "f"]);
    let start = |name| {
        forge.skill_named(name, &[entry("fire kiln.py:2")], "");
        forge.command(&["verify", name, "--source", "upstream", "-o", name, "--write-baseline", "old.json"])
    };
    let writers = names.map(start).map(|mut writer| writer.stderr(std::process::Stdio::null()).spawn().unwrap());
    for mut writer in writers {
        writer.wait().unwrap();
    }
    let baseline: Value = serde_json::from_str(&forge.read("old.json")).unwrap();
    assert!(baseline["skills"].as_object().unwrap().keys().eq(names));
}

#[cfg(unix)]
#[test]
fn a_linked_baseline_stays_a_link() {
    let forge = forge();
    forge.shell("touch shared.json; ln -s shared.json old.json");
    forge.audit("verify", &["--write-baseline", "old.json"]);
    assert!(forge.path("old.json").is_symlink() && forge.read("shared.json").contains("fire"));
}

#[test]
fn diff_writes_no_baseline() {
    let forge = forge();
    for command in ["verify", "drift"] {
        assert_eq!(forge.audit(command, &["--diff", "--write-baseline", "old.json"]).status, 1);
    }
    assert!(!forge.path("old.json").exists());
}

#[test]
fn a_fix_or_repin_yields_to_skf_and_stops_without_its_own_lock() {
    let forge = forge();
    let before = forge.read(MAP);
    let halts = || {
        let statuses = [forge.audit("verify", &["--fix"]).status, forge.audit("drift", &["--repin"]).status];
        assert_eq!((statuses, &forge.read(MAP)), ([1, 1], &before));
    };
    for lock in ["forge-data/kiln/.skf-update.lock", "forge-data/kiln/1.0.0/.test-skill.lock"] {
        forge.write(lock, r#"{ "owner": "skf:kiln:x" }"#);
        halts();
        forge.write(lock, r#"{ "owner": "skf:kiln:x", "acquired_at": "2020-01-01T00:00:00Z" }"#);
    }
    forge.shell("mkdir skills/kiln/1.0.0/kiln/.skf-audit-lock");
    halts();
    forge.shell("rmdir skills/kiln/1.0.0/kiln/.skf-audit-lock");
    assert_eq!(forge.audit("verify", &["--fix"]).status, 0);
}

#[test]
fn the_next_record_clears_what_a_killed_one_left() {
    let (forge, run) = (forge(), "20260101T000000Z-0123abcd");
    let in_folder = |name: &str| format!("forge-data/kiln/1.0.0/{name}");
    forge.write(&in_folder(".test-skill.lock"), json!({ "owner": format!("skf-audit:kiln:{run}") }).to_string());
    let litter = [
        format!("test-findings-{run}.json"),
        format!("test-report-kiln-{run}.md.7-0123abcd.skf-tmp"),
        "skf-test-skill-result-20260101-000000.json.7-0123abcd.skf-tmp".into(),
    ];
    for name in &litter {
        forge.write(&in_folder(name), "");
    }
    forge.audit("test", &["--record"]);
    assert!(litter.iter().all(|name| !forge.path(&in_folder(name)).exists()));
}

#[test]
fn gaps_take_the_route_that_mends_them_and_hold_no_control_character() {
    let forge = forge();
    forge.skill(&[entry("fire kiln.py:3")], "Hot. [SRC:gone.py:L1]\n");
    forge.write("skills/kiln/1.0.0/kiln/references/a.md", "Cold. [SRC:kiln.py:L99]\n");
    forge.amend(METADATA, json!({ "exports": ["fire", "cool", "odd\u{9b}\u{202e}"] }));
    forge.audit("verify", &["--ledger", "gaps.json"]);
    let ledger: Value = serde_json::from_str(&forge.read("gaps.json")).unwrap();
    let route = |gap: &Value| format!("{} {}", gap["category"].as_str().unwrap(), gap["source"].as_str().unwrap());
    let mut routes: Vec<_> = ledger["records"].as_array().unwrap().iter().map(route).collect();
    routes.sort();
    let undefined = format!("provenance-completeness {METADATA}");
    assert_eq!(
        routes,
        ["provenance-completeness kiln.py:1", &undefined, "structural SKILL.md:6", "structural references/a.md:1"]
    );
    assert!(!ledger.to_string().contains(['\u{9b}', '\u{202e}']));
}

#[test]
fn sarif_opens_no_alert_for_an_excused_finding_and_ends_each_region() {
    let forge = forge();
    let run =
        |flags: &[&str]| forge.audit("verify", &[flags, &["--format", "sarif"]].concat()).json()["runs"][0].take();
    let region = &run(&[])["results"][0]["locations"][0]["physicalLocation"]["region"];
    assert!(region["endLine"] == region["startLine"] && region["endColumn"].as_u64() > region["startColumn"].as_u64());
    let excused = run(&["--write-baseline", "old.json"]);
    assert!(excused["results"] == json!([]) && excused["invocations"].to_string().contains("baseline"));
}
