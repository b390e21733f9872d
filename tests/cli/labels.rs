//! Labels, node kinds, and whether the skill's own files agree.

use serde_json::{Value, json};

use crate::forge::{Forge, MAP, METADATA, accusations, entry, matched, with};

fn forge() -> Forge {
    Forge::new(&[("a.py", "def fire(): ...\n"), ("a.js", "export class Pot {}\n"), ("run.sh", "echo hot\n")])
}

#[test]
fn labels_follow_the_method() {
    let forge = forge();
    for (method, confidence, source, kind, is_wrong) in [
        ("ast-grep", "t1 ", "T2", json!("function_definition"), false),
        ("ast-grep+read", "T1-low", "T1", json!("function_definition"), true),
        ("ast-grep", "T1", "T1", Value::Null, true),
        ("ast_bridge", "T1", "T1", Value::Null, false),
        ("mcp-zread", "T1", "T1-low", Value::Null, true),
        ("source-read", "T1-low", "T1-low", json!(""), true),
        ("source-read", "T2", "T1", Value::Null, true),
        ("source-read", "T2", "T2", json!("anything"), false),
        ("source_reading", "T1-low", "T1-low", json!("anything"), false),
        ("qmd_bridge", "T1", "T1", Value::Null, false),
        ("guesswork", "T1", "T1", json!("anything"), false),
    ] {
        let labels = json!({ "extraction_method": method, "confidence": confidence, "signature_source": source, "ast_node_type": kind });
        let found = accusations(&forge.skill(&[with(entry("fire a.py:1"), labels.clone())], "").report("verify", &[]));
        assert_eq!(found, Vec::from_iter(is_wrong.then_some("label-mismatch fire")), "{labels}");
    }
}

#[test]
fn a_node_kind_must_be_in_the_files_own_grammar() {
    let entries = [
        matched("Pot a.js:1", "field_definition"),
        matched("Pot a.js:1", "interface_declaration"),
        matched("fire a.py:1", "ERROR"),
    ];
    assert_eq!(
        accusations(&forge().skill(&entries, "").report("verify", &[])),
        ["node-kind-invalid Pot", "node-kind-invalid fire"]
    );
}

#[test]
fn metadata_and_map_must_agree() {
    let forge = forge();
    forge.skill(&[entry("a.fire a.py:1")], "").amend(MAP, json!({ "source_commit": forge.pin[..8].to_uppercase() }));
    forge.amend(METADATA, json!({ "exports": ["fire"], "confidence_distribution": { "t1": 800, "t1_low": 37 } }));
    assert_eq!(forge.report("verify", &[])["findings"], json!([]));

    forge.amend(MAP, json!({ "source_commit": "0123456789" }));
    forge.amend(
        METADATA,
        json!({ "exports": [{ "name": "cool" }], "confidence_distribution": { "t1": 1, "t1_low": 0 } }),
    );
    let report = forge.report("verify", &[]);
    assert_eq!(accusations(&report), ["entry-missing cool", "pin-mismatch", "stats-mismatch"]);
    assert_eq!(report["findings"][3]["rule"], "entry-orphaned");
}

#[test]
fn a_packaged_script_must_be_the_file_it_names() {
    let forge = forge();
    for (content, hash, expected) in [
        ("echo hot\r\n", json!("manual"), None),
        ("echo cold\n", Value::Null, Some("file-hash-mismatch")),
        ("echo hot\n", json!(format!("sha256:{}", "0".repeat(64))), Some("file-hash-mismatch")),
    ] {
        let script = json!({ "file_name": "scripts/run.sh", "file_type": "script", "source_file": "run.sh", "content_hash": hash });
        let document = json!({ "file_name": "docs/authoritative/x.md", "file_type": "doc", "source_file": "x.md" });
        forge.skill(&[entry("fire a.py:1")], "").amend(MAP, json!({ "file_entries": [script, document] }));
        forge.write("skills/kiln/1.0.0/kiln/scripts/run.sh", content);
        assert_eq!(accusations(&forge.report("verify", &[])), Vec::from_iter(expected), "{content}");
    }
}
