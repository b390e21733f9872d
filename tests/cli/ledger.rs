//! `verify --ledger` and `--record`.

use serde_json::{Value, json};

use crate::forge::{Forge, entry, with};

fn forge() -> Forge {
    let forge = Forge::new(&[("a.py", "\ndef fire(t): ...\n")]);
    let entries = [
        with(entry("fire a.py:1"), json!({ "confidence": "T1", "params": ["heat"] })),
        entry("melt a.py:1"),
        entry("cool b.py:3"),
    ];
    forge.skill(&entries, "[SRC:a.py:L9]");
    forge
}

fn categories(forge: &Forge, ledger: &str) -> Vec<String> {
    let ledger: Value = serde_json::from_str(&forge.read(ledger)).unwrap();
    ledger["records"].as_array().unwrap().iter().map(|it| it["category"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn findings_are_appended_once_and_dedupe_against_skfs_own() {
    let forge = forge();
    let own = json!({
        "id": "GAP-007", "severity": "Low", "category": "provenance-line", "title": "Provenance line is not the definition of fire",
        "source": "a.py:1", "remediation": "SKF's words.", "export": "fire", "later_key": true,
    });
    forge.write(
        "gaps.json",
        json!({ "schema_version": 1, "run_id": null, "stages": ["coverage-check"], "records": [own] }).to_string(),
    );
    let counts = || {
        let ledger = forge.report("verify", &["--ledger", "gaps.json"])["ledger"].take();
        [&ledger["appended"], &ledger["duplicates"]].map(|count| count.as_u64().unwrap())
    };
    assert_eq!([counts(), counts()], [[5, 1], [0, 6]]);
    insta::assert_snapshot!(forge.read("gaps.json"));
    let gate = forge.run(&["score", "--ledger", "gaps.json"]);
    assert!(gate.status == 2 && gate.stdout.contains("hard-gate-blocked"), "{}", gate.stdout);
}

#[test]
fn another_version_of_the_source_gives_no_line_gaps() {
    let forge = forge();
    forge.commit(&[]);
    forge.audit("verify", &["--allow-workspace-drift", "--ledger", "drift.json"]);
    assert_eq!(categories(&forge, "drift.json"), ["fabricated-signature", "signature-mismatch", "metadata"]);
    forge.shell("rm -rf upstream/.git");
    forge.audit("verify", &["--ledger", "plain.json"]);
    assert_eq!(categories(&forge, "plain.json"), ["metadata"]);
}

#[test]
fn record_joins_the_run_in_progress_or_starts_a_ledger() {
    let forge = forge();
    let alone = forge.audit("verify", &["--record"]).stdout;
    assert!(alone.contains("read it with: skf-audit score --ledger forge-data/kiln/1.0.0/test-findings-2"), "{alone}");
    let now = jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
    let lock =
        json!({ "owner": "skf-test-skill:kiln:20260101T000000Z-0badcafe", "acquired_at": now, "tool": "skf-run-lock" });
    forge.write("forge-data/kiln/1.0.0/.test-skill.lock", lock.to_string());
    assert_eq!(forge.report("verify", &["--record"])["ledger"]["joined_run"], true);
    assert_eq!(categories(&forge, "forge-data/kiln/1.0.0/test-findings-20260101T000000Z-0badcafe.json").len(), 6);
}
