use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::base::error::ErrorKind;
use crate::base::files;

fn gap(title: &str) -> Gap {
    Gap {
        severity: Severity::Low,
        category: Category::ProvenanceLine,
        title: title.into(),
        source: "a.py:1".into(),
        remediation: "Move it.".into(),
        issue: None,
        export: None,
    }
}

fn scratch() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("test-findings-7.json");
    (folder, path)
}

fn audit(path: &Path, gaps: &[Gap]) -> Result<Appended> {
    append(path, &[(Stage::ProvenanceAudit, gaps)])
}

fn seed() -> Value {
    json!({"schema_version": 1, "stages": ["report"], "records": [
        {"id": "GAP-0041", "severity": "Low", "category": "provenance-line", "title": "old", "source": "a.py:1",
         "remediation": "First.", "export": null, "owner": {"team": ["a"]}},
        {"id": "GAP-007", "severity": "High", "category": "structural", "title": "t", "source": "s", "remediation": "r"}
    ]})
}

#[test]
fn a_new_ledger_has_the_shape_of_skfs() {
    let (_folder, path) = scratch();
    let full = Gap { issue: Some(" a\n b ".into()), export: Some(" é ".into()), ..gap(" two \n words ") };
    let bare = Gap { issue: Some(" ".into()), export: Some(String::new()), ..gap("bare") };
    append(&path, &[(Stage::Coverage, &[full, bare]), (Stage::External, &[])]).unwrap();
    let expected = json!({"schema_version": 1, "run_id": "7", "stages": ["coverage-check", "external-validators"], "records": [
        {"id": "GAP-001", "severity": "Low", "category": "provenance-line", "group": "Coverage", "title": "two words",
         "source": "a.py:1", "remediation": "Move it.", "issue": "a\n b", "export": "é", "stage": "coverage-check"},
        {"id": "GAP-002", "severity": "Low", "category": "provenance-line", "group": "Coverage", "title": "bare",
         "source": "a.py:1", "remediation": "Move it.", "stage": "coverage-check"}
    ]});
    assert_eq!(fs::read_to_string(path).unwrap(), format!("{expected:#}\n"));
}

#[test]
fn the_first_writer_wins_and_ids_go_on_from_the_highest() {
    let (_folder, path) = scratch();
    fs::write(&path, seed().to_string()).unwrap();
    let named = Gap { export: Some("x".into()), ..gap("old") };
    let done = audit(&path, &[gap("old"), named.clone(), named]).unwrap();
    assert_eq!((done.appended, done.duplicates), (1, 2));
    let summary: Vec<_> = done.records.iter().map(|record| (&*record.id, &*record.gap.remediation)).collect();
    assert_eq!(summary, [("GAP-007", "r"), ("GAP-0041", "First."), ("GAP-042", "Move it.")]);
    assert_eq!(read(&path).unwrap(), done.records);
}

#[test]
fn unknown_keys_survive_and_a_windows_save_is_mended() {
    let (_folder, path) = scratch();
    let with_extra = |ledger: &Value| format!("{ledger:#}\n").replacen('{', "{\n  \"n\": 123456789012345678901.10,", 1);
    let mut ledger = seed();
    fs::write(&path, format!("\u{feff}{}", with_extra(&ledger).replace('\n', "\r\n"))).unwrap();
    audit(&path, &[]).unwrap();
    audit(&path, &[]).unwrap();
    ledger["stages"] = json!(["report", "provenance-audit"]);
    assert_eq!(fs::read_to_string(path).unwrap(), with_extra(&ledger));
}

#[test]
fn what_skf_refuses_is_refused_with_a_place_and_left_alone() {
    let (folder, path) = scratch();
    let edits = [
        ("", json!([])),
        ("/schema_version", json!(2)),
        ("/schema_version", json!("1")),
        ("/stages", json!(null)),
        ("/stages/0", json!(1)),
        ("/records", json!({})),
        ("/records/0", json!("x")),
        ("/records/0/id", json!("GAP-07")),
        ("/records/0/id", json!("GAP-007")),
        ("/records/0/severity", json!("low")),
        ("/records/0/category", json!("label")),
        ("/records/0/title", json!("")),
        ("/records/0/source", json!(null)),
        ("/records/0/remediation", json!(3)),
        ("/records/0/export", json!([])),
    ];
    let edited = edits.map(|(pointer, value)| {
        let mut ledger = seed();
        *ledger.pointer_mut(pointer).unwrap() = value;
        ledger.to_string().into_bytes()
    });
    let whole = seed().to_string().into_bytes();
    let latin1 = whole.iter().map(|&byte| if byte == b'F' { 0xe9 } else { byte }).collect();
    for content in edited.into_iter().chain([Vec::new(), b"{}".to_vec(), whole[..90].to_vec(), latin1]) {
        fs::write(&path, &content).unwrap();
        let error = audit(&path, &[gap("new")]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InputInvalid, "{error}");
        assert!(error.file() == Some(&path) && error.position().is_some(), "{error}");
        assert_eq!(fs::read(&path).unwrap(), content);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn one_blank_gap_cancels_the_batch() {
    let (_folder, path) = scratch();
    assert_eq!(audit(&path, &[gap("fine"), gap(" \n")]).unwrap_err().kind(), ErrorKind::InputInvalid);
    assert!(!path.exists());
}

#[test]
fn what_a_killed_writer_left_is_cleared() {
    let (folder, path) = scratch();
    fs::write(files::with_suffix(&path, ".skf-lock"), "").unwrap();
    fs::write(files::with_suffix(&path, ".12-0123abcd.skf-tmp"), "{\"schema").unwrap();
    assert_eq!(audit(&path, &[gap("a")]).unwrap().appended, 1);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn many_writers_at_once_lose_and_repeat_nothing() {
    let (folder, path) = scratch();
    std::thread::scope(|scope| {
        for writer in 0..16 {
            let path = &path;
            scope.spawn(move || {
                for round in 0..4 {
                    audit(path, &[gap("shared"), gap(&format!("{writer}.{round}"))]).unwrap();
                    read(path).unwrap();
                }
            });
        }
    });
    assert!(read(&path).unwrap().iter().map(|record| record.number).eq(1..=65));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
