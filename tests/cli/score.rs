use std::fs::File;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

/// A single skill that scores 90.45, with `changes` laid over it.
fn input(changes: &Value) -> String {
    let mut input = json!({"mode": "naive", "tier": "Forge", "scores":
        {"exportCoverage": 92, "signatureAccuracy": 85, "typeCoverage": 100, "externalValidation": 78}});
    input.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    input.to_string()
}

fn score(changes: &Value) -> Run {
    Sandbox::new().run(&["score", &input(changes)])
}

#[track_caller]
fn assert_gives(changes: &Value, expected: &Value) {
    let run = score(changes);
    assert_eq!(run.status, 0, "{}", run.transcript());
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&run.json()[key], value, "{key} for {changes}");
    }
}

fn ledger(severity: &str) -> String {
    let record = json!({"id": "GAP-001", "severity": severity, "category": "signature-mismatch",
        "title": "Signature mismatch: add", "source": "calc.py:3", "remediation": "Copy the signature."});
    json!({"schema_version": 1, "stages": ["report"], "records": [record]}).to_string()
}

#[test]
fn a_score_has_the_keys_of_skfs_in_their_order() {
    let counts = json!({"provenance": 40, "metadata": 45, "union": 50});
    insta::assert_snapshot!(score(&json!({"state2": true, "state2Counts": counts, "threshold": 90})).transcript());
}

#[test]
fn the_three_ways_to_give_input_agree() {
    let (sandbox, input) = (Sandbox::new(), input(&json!({})));
    sandbox.write("saved.json", format!("\u{feff}{input}\r\n"));
    let piped = sandbox.command(&["score", "--stdin"]).stdin(File::open(sandbox.path("saved.json")).unwrap()).output();
    let runs = [["score", "--", &input], ["score", "--json-input", &input]].map(|args| sandbox.run(&args));
    for run in runs.into_iter().chain([sandbox.finish(piped.unwrap())]) {
        assert_eq!(run.json()["totalScore"], 90.45);
    }
    assert_eq!(sandbox.run(&["score", &input, "--stdin"]).status, 1);
}

#[test]
fn weights_round_halves_up_and_nothing_clamps_the_total() {
    let scores = json!({"exportCoverage": 100, "coherence": 100, "externalValidation": 100});
    let stack = json!({"mode": "contextual", "stackSkill": true, "scores": scores});
    assert_gives(&stack, &json!({"totalScore": 100.01, "weightSum": 100.01}));
}

#[test]
fn skip_reasons_are_joined_in_order() {
    let run = score(&json!({"tier": "Quick", "referenceApp": true, "analysisConfidence": "remote-only"}));
    let reason = "Quick tier + reference-app (no library export signatures) + no local source (State 3/4)";
    assert_eq!(run.json()["skipReasons"], json!({"signatureAccuracy": reason, "typeCoverage": reason}));
}

#[test]
fn a_cap_fails_the_run_and_bars_the_fallback() {
    let failed = json!({"totalScore": 90.45, "effectiveResult": "FAIL", "thresholdFallback": false});
    assert_gives(&json!({"toolingStatus": "timeout"}), &failed);
    assert_gives(&json!({"toolingStatus": "timeout", "threshold": 95}), &failed);
    assert_gives(
        &json!({"toolingStatus": "ok", "threshold": 90.45}),
        &json!({"result": "PASS", "effectiveResult": null}),
    );
    assert_gives(
        &json!({"mode": "contextual", "docsOnly": true, "scores": {"exportCoverage": 90, "coherence": 90}}),
        &json!({"result": "PASS", "capReason": "docs-only without external validators — capped below threshold"}),
    );
}

#[test]
fn thin_evidence_is_inconclusive_whatever_the_caps() {
    for external in [json!(null), json!(0)] {
        let scores = json!({"exportCoverage": 100, "externalValidation": external});
        let changes = json!({"tier": "Quick", "toolingStatus": "timeout", "scores": scores});
        assert_gives(&changes, &json!({"result": "INCONCLUSIVE", "effectiveResult": null}));
    }
}

#[test]
fn the_deduction_needs_a_divergence_above_five_percent() {
    for (metadata, union, stack, applied) in [
        (100, 105, false, Some(false)),
        (100, 106, false, Some(true)),
        (0, 200, false, Some(false)),
        (9, 200, true, None),
    ] {
        let counts = json!({"provenance": 100, "metadata": metadata, "union": union});
        let run = score(&json!({"state2": true, "stackSkill": stack, "state2Counts": counts}));
        assert_eq!(run.json()["state2Deduction"]["applied"].as_bool(), applied, "{counts}");
    }
}

#[test]
fn refusals_exit_with_2_and_say_why() {
    let refused = [
        json!({"mode": "Naive"}),
        json!({"mode": "contextual"}),
        json!({"tier": null}),
        json!({"docsOnly": "true"}),
        json!({"scores": []}),
        json!({"scores": {"exportCoverage": "92"}}),
        json!({"scores": {"exportCoverage": 100.5}}),
        json!({"threshold": -1}),
        json!({"analysisConfidence": "degraded"}),
        json!({"toolingStatus": 0}),
        json!({"state2Counts": {"provenance": 1, "metadata": 1.5}}),
    ];
    let messages = refused.map(|changes| {
        let run = score(&changes);
        assert_eq!((run.status, &run.json()["code"]), (2, &json!("INVALID_INPUT")), "{changes}");
        run.stderr
    });
    insta::assert_snapshot!(messages.concat());
}

#[test]
fn no_input_and_bad_json_exit_with_1() {
    let sandbox = Sandbox::new();
    let runs = [sandbox.run(&["score"]), sandbox.run(&["score", "{\"mode\": naive}"])];
    insta::assert_snapshot!(runs.map(|run| run.transcript()).concat());
}

#[test]
fn score_files_win_over_the_input() {
    let sandbox = Sandbox::new();
    sandbox.write("coverage", "\u{feff}{\"exportCoverage\": 50}\r\n").write("external", r#"{"externalScore": null}"#);
    sandbox.write("signatures", r#"{"signatureAccuracy": 60, "typeCoverage": 70}"#);
    sandbox.write("coherence", r#"{"combinedCoherence": 80}"#);
    sandbox.write("surface", r#"{"state2": {"provenanceCount": 10, "metadataCount": 10, "unionCount": 12}}"#);
    let flags = ["coverage", "signatures", "coherence", "external", "surface"].map(|name| format!("--{name}={name}"));
    let output = sandbox.command(&["score", &input(&json!({"state2": true}))]).args(flags).output().unwrap();
    let score = sandbox.finish(output).json();
    let scores = json!({"exportCoverage": 50, "signatureAccuracy": 60, "typeCoverage": 70, "coherence": 80,
        "externalValidation": null});
    assert_eq!(score["input"]["scores"], scores);
    assert_eq!(score["state2Deduction"]["exportCoverage"], 40);
}

#[test]
fn a_score_file_without_a_usable_score_is_refused() {
    let sandbox = Sandbox::new();
    for content in [
        "{",
        "[]",
        "{}",
        r#"{"exportCoverage": 1, "error": null}"#,
        r#"{"exportCoverage": 1, "valid": false}"#,
        r#"{"exportCoverage": 1, "denominatorSource": "docsOnly"}"#,
    ] {
        let run = sandbox.write("c.json", content).run(&["score", &input(&json!({})), "--coverage", "c.json"]);
        assert!(run.status == 2 && run.json()["error"].as_str().unwrap().contains("c.json"), "{}", run.transcript());
    }
}

#[test]
fn a_forgotten_state2_cannot_skip_the_deduction() {
    let sandbox = Sandbox::new();
    let status = |surface| sandbox.write("s", surface).run(&["score", &input(&json!({})), "--surface", "s"]).status;
    assert_eq!(status(r#"{"state2": {"provenanceCount": 1, "metadataCount": 1, "unionCount": 2}}"#), 2);
    assert_eq!(status(r#"{"state2": null}"#), 0);
}

#[test]
fn the_hard_gate_comes_before_the_input() {
    let sandbox = Sandbox::new();
    let alone = sandbox.write("gaps.json", ledger("High")).run(&["score", "--ledger", "gaps.json"]);
    for input in [&input(&json!({})), "not JSON"] {
        assert_eq!(sandbox.run(&["score", input, "--ledger", "gaps.json"]).transcript(), alone.transcript());
    }
    insta::assert_snapshot!(alone.transcript());
}

#[test]
fn lesser_gaps_cost_no_points() {
    let sandbox = Sandbox::new();
    let alone = sandbox.write("gaps.json", ledger("Medium")).run(&["score", "--ledger", "gaps.json"]);
    assert_eq!((alone.status, &alone.json()["gate"], &alone.json()["result"]), (0, &json!("passed"), &Value::Null));
    assert_eq!(sandbox.run(&["score", &input(&json!({})), "--ledger", "gaps.json"]).stdout, score(&json!({})).stdout);
    assert_eq!(sandbox.run(&["score", "--stdin", "--ledger", "gaps.json"]).status, 1);
}

#[test]
fn a_ledger_that_cannot_be_read_never_passes_the_gate() {
    let sandbox = Sandbox::new();
    sandbox.write("odd.json", ledger("high"));
    let runs = ["none.json", "odd.json"].map(|file| sandbox.run(&["score", &input(&json!({})), "--ledger", file]));
    insta::assert_snapshot!(runs.map(|run| run.transcript()).concat());
}
