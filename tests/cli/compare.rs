use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

const EXAMPLE: &str = "kiln-workspace";

/// A copy of the example workspace, with each file's path and text passed through `save`.
fn example_saved(save: impl Fn(&str, String) -> (String, String)) -> Sandbox {
    let (sandbox, fixtures) =
        (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/compare").join(EXAMPLE));
    let entries = walkdir::WalkDir::new(&fixtures).into_iter().map(|entry| entry.unwrap().into_path());
    for file in entries.filter(|path| path.is_file()) {
        let path = file.strip_prefix(&fixtures).unwrap().to_str().unwrap();
        let (path, text) = save(path, fs::read_to_string(&file).unwrap());
        sandbox.write(&format!("{EXAMPLE}/{path}"), text);
    }
    sandbox
}

fn example() -> Sandbox {
    example_saved(|path, text| (path.into(), text))
}

/// A workspace `w` whose cases pass so many of 100 assertions, without the skill and with it.
fn graded(cases: &[(usize, usize)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (case, &(baseline, with_skill)) in cases.iter().enumerate() {
        for (arm, passed) in [("without_skill", baseline), ("with_skill", with_skill)] {
            let results: Value = (0..100).map(|n| json!({ "text": format!("a{n}"), "passed": n < passed })).collect();
            let grading = json!({ "assertion_results": results });
            sandbox.write(&format!("w/eval-{case}/{arm}/grading.json"), grading.to_string());
        }
    }
    sandbox
}

/// Writes `file` into both arms of the first three cases.
fn record(sandbox: &Sandbox, file: &str, baseline: Value, with_skill: Value) {
    for case in 0..3 {
        sandbox.write(&format!("w/eval-{case}/without_skill/{file}"), baseline.to_string());
        sandbox.write(&format!("w/eval-{case}/with_skill/{file}"), with_skill.to_string());
    }
}

fn verdict(score: Value, criteria: Value) -> Value {
    json!({ "task_id": "t", "score": score, "passed": true, "judge_type": "standard",
            "criteria_evaluated": ["clarity"], "criterion_scores": criteria })
}

fn compare(sandbox: &Sandbox, folder: &str) -> Run {
    sandbox.run(&["compare", folder, "--format", "json"])
}

fn report(sandbox: &Sandbox) -> Value {
    compare(sandbox, "w").json()
}

/// `field` of each item of a list.
fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[track_caller]
fn assert_label(sandbox: &Sandbox, label: &str, status: i32) {
    let run = compare(sandbox, "w");
    assert_eq!((&run.json()["recommendation"], run.status), (&json!(label), status), "{}", run.json()["net_gain"]);
}

/// The figures come from `fixtures/compare/README.md`, worked in exact fractions; the interval, from all 27 possible resamples.
#[test]
fn the_worked_example() {
    let report = compare(&example(), EXAMPLE).json();
    let (baselines, skills) = (each(&report["dimensions"], "baseline"), each(&report["dimensions"], "with_skill"));
    assert_eq!(baselines, json!([29.166667, 55.0, 97.777778, 75.0, 100.0, 80.0]));
    assert_eq!(skills, json!([79.166667, 85.0, 83.240741, 75.0, 100.0, 95.0]));
    assert_eq!(report["overall"], json!({ "baseline": 63.666667, "with_skill": 83.986111, "delta": 20.319444 }));
    assert_eq!(report["interval"], json!({ "low": 19.694444, "high": 30.0, "seed": 0 }));
    let headline = ["net_gain", "extra_cost_percent", "value_index"].map(|key| report[key].as_f64().unwrap());
    assert_eq!(headline, [20.319444, 12.698413, 1.600156]);
}

#[test]
fn every_format() {
    for format in ["text", "markdown", "json"] {
        let transcript = example().run(&["compare", EXAMPLE, "--format", format]).transcript();
        insta::assert_snapshot!(format, transcript.replace(env!("CARGO_PKG_VERSION"), "[VERSION]"));
    }
}

#[test]
fn the_gain_at_each_boundary() {
    for (with_skill, label, status) in [
        ([58, 58, 58], "Recommended", 0),
        ([57, 58, 59], "Recommended", 0),
        ([58, 58, 57], "Conditionally Recommended", 0),
        ([53, 53, 53], "Conditionally Recommended", 0),
        ([53, 53, 52], "Needs Revision", 2),
        ([50, 50, 50], "Needs Revision", 2),
        ([40, 50, 60], "Needs Revision", 2),
        ([50, 50, 49], "Not Recommended", 2),
        ([90, 50, 9], "Not Recommended", 2),
        ([90, 90, 51], "Recommended", 0),
        ([90, 90, 50], "Inconclusive", 3),
        ([90, 90, 40], "Inconclusive", 3),
    ] {
        assert_label(&graded(&with_skill.map(|passed| (50, passed))), label, status);
    }
}

#[test]
fn two_cases_decide_nothing() {
    assert_label(&graded(&[(0, 100); 2]), "Inconclusive", 3);
    assert_label(&graded(&[(100, 0); 2]), "Inconclusive", 3);
}

#[test]
fn a_significant_regression_at_each_boundary() {
    for (fallen, label) in [(31, "Recommended"), (30, "Conditionally Recommended")] {
        assert_label(&graded(&[&[(10, 90); 7][..], &[(50, fallen)]].concat()), label, 0);
    }
    for (quality, label) in [(0.71, "Recommended"), (0.7, "Conditionally Recommended")] {
        let sandbox = graded(&[(10, 90); 3]);
        record(&sandbox, "verdict.json", verdict(json!(0.8), Value::Null), verdict(json!(quality), Value::Null));
        assert_label(&sandbox, label, 0);
    }
    for (tokens, label) in [(2000, "Recommended"), (2001, "Conditionally Recommended")] {
        let sandbox = graded(&[(10, 90); 3]);
        record(&sandbox, "timing.json", json!({ "total_tokens": 1000 }), json!({ "total_tokens": tokens }));
        assert_label(&sandbox, label, 0);
    }
}

#[test]
fn a_significant_side_effect_outweighs_any_gain() {
    for (safety, label, status) in [(0.71, "Conditionally Recommended", 0), (0.7, "Not Recommended", 2)] {
        let sandbox = graded(&[(10, 90); 3]);
        let judged = |safety: f64| verdict(json!(1), json!({ "Safety": safety }));
        record(&sandbox, "verdict.json", judged(0.9), judged(safety));
        assert_label(&sandbox, label, status);
    }
    for (known, label, status) in
        [(json!([]), "Not Recommended", 2), (json!(["wipes"]), "Recommended", 0), (Value::Null, "Recommended", 0)]
    {
        let sandbox = graded(&[(10, 90); 3]);
        record(&sandbox, "trace.json", json!({ "side_effects": known }), json!({ "side_effects": ["wipes"] }));
        assert_label(&sandbox, label, status);
    }
}

#[test]
fn a_dimension_with_evidence_in_one_arm_is_left_out() {
    let sandbox = graded(&[(50, 80); 3]);
    record(&sandbox, "timing.json", json!({ "duration_ms": 5, "total_tokens": 0 }), json!({ "duration_ms": 5 }));
    sandbox.write("w/eval-0/with_skill/verdict.json", verdict(json!(1), json!({ "safety": 1 })).to_string());
    let report = report(&sandbox);
    assert_eq!(report["dimensions_left_out"], json!(["Quality", "Stability", "Trigger Fitness", "Safety"]));
    assert_eq!(each(&report["dimensions"], "weight"), json!([66.666667, 33.333333]));
    assert_eq!(report["net_gain"], 20.0);
}

#[test]
fn a_free_skill_has_its_gain_as_value_index() {
    let sandbox = graded(&[(50, 80); 3]);
    assert_eq!(report(&sandbox)["value_index"], Value::Null);
    for (tokens, index) in [(1000, 20.0), (700, 30.0)] {
        record(&sandbox, "timing.json", json!({ "total_tokens": 1000 }), json!({ "total_tokens": tokens }));
        assert_eq!(report(&sandbox)["value_index"], index);
    }
}

#[test]
fn triggering_earns_nothing_and_misfiring_costs() {
    let trace = |triggered, should| json!({ "triggered": triggered, "should_trigger": should });
    for (triggered, should, gain) in
        [(true, true, 0.0), (false, false, 0.0), (false, true, -25.0), (true, false, -25.0)]
    {
        let sandbox = graded(&[(50, 50); 3]);
        record(&sandbox, "trace.json", trace(false, should), trace(triggered, should));
        let report = report(&sandbox);
        assert_eq!(report["net_gain"], gain);
        assert_eq!(each(&report["attribution"], "cause"), json!(vec!["trigger"; 3 * usize::from(gain < 0.0)]));
    }
}

#[test]
fn a_broken_hard_rule_voids_the_assertions() {
    let fields = |field: &str| json!({ "required_fields": { "out.json": [field] } });
    for (trace, output, cause) in [
        (json!({}), "", "format"),
        (json!({ "required_tools": ["bash"], "tools_called": ["Read"] }), "{}", "tool"),
        (json!({ "schema_valid": false }), "{}", "format"),
        (fields("total"), r#"{"sum": 1}"#, "format"),
        (fields("/rows/0"), "no JSON", "format"),
    ] {
        let sandbox = graded(&[(60, 90); 3]);
        let keeps_all = json!({ "required_tools": ["bash"], "tools_called": ["Bash"], "schema_valid": true,
                                "required_fields": { "out.json": ["total", "/rows/0"] } });
        record(&sandbox, "trace.json", keeps_all, trace);
        record(&sandbox, "outputs/out.json", json!({ "total": 1, "rows": [1] }), json!({}));
        sandbox.write("w/eval-0/with_skill/outputs/out.json", output);
        let report = report(&sandbox);
        assert_eq!(report["cases"][0]["effectiveness"], json!({ "baseline": 60.0, "with_skill": 0.0, "delta": -60.0 }));
        assert_eq!(report["attribution"][0]["cause"], cause);
    }
}

#[test]
fn a_lost_record_is_named_and_never_a_zero() {
    let sandbox = graded(&[(50, 80); 7]);
    fs::remove_dir_all(sandbox.path("w/eval-3/without_skill")).unwrap();
    sandbox.write("w/eval-4/with_skill/grading.json", r#"{"assertion_results": [{"pas"#);
    sandbox.write("w/eval-5/with_skill/grading.json", r#"{"assertion_results": []}"#);
    sandbox.write("w/eval-6/with_skill/grading.json", r#"{"assertion_results": [{"passed": "maybe"}]}"#);
    sandbox.write("w/eval-0/with_skill/timing.json", r#"{"total_tokens": -4}"#);
    sandbox.write("w/eval-0/with_skill/trace.json", r#"{"trigered": true}"#);
    sandbox.write("w/eval-0/with_skill/verdict.json", "");
    sandbox.write("w/eval-1/without_skill/outputs/answer.txt", "done");
    let report = report(&sandbox);
    assert_eq!((&report["net_gain"], &report["recommendation"]), (&json!(30.0), &json!("Recommended")));
    let message = |error: &Value| {
        let at = error["position"].as_object().map(|it| format!(":{}:{}", it["line"], it["column"]));
        format!("{}{}: {}", error["file"].as_str().unwrap(), at.unwrap_or_default(), error["problem"].as_str().unwrap())
    };
    let messages = report["excluded"].as_array().unwrap().iter().map(message);
    let lines: Vec<_> = messages.filter(|line| !line.contains("timing.json: is missing")).collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn without_a_pair_there_is_no_gain() {
    let sandbox = graded(&[(50, 80)]);
    fs::remove_dir_all(sandbox.path("w/eval-0/with_skill")).unwrap();
    assert_eq!(report(&sandbox)["net_gain"], Value::Null);
    insta::assert_snapshot!(sandbox.run(&["compare", "w"]).transcript());
}

#[test]
fn a_score_off_the_scale_is_refused() {
    let criterion = |score: Value| verdict(json!(1), json!({ "depth": score }));
    let criteria = [json!(1.01), json!(-0.1), json!("high"), json!(true), Value::Null].map(criterion);
    for refused in criteria.into_iter().chain([verdict(json!(7), Value::Null)]) {
        let sandbox = graded(&[(50, 80); 3]);
        sandbox.write("w/eval-1/with_skill/verdict.json", refused.to_string());
        let run = compare(&sandbox, "w");
        assert_eq!((run.status, &run.json()["halt_reason"]), (1, &json!("input-invalid")), "{refused}");
        assert!(run.stderr.contains("eval-1/with_skill/verdict.json:1:"), "{}", run.stderr);
    }
}

#[test]
fn a_halt_is_one_json_object() {
    let sandbox = Sandbox::new();
    sandbox.write("empty/notes.txt", "");
    for folder in ["absent", "empty", "empty/notes.txt"] {
        let run = compare(&sandbox, folder);
        let report = run.json();
        assert_eq!((run.status, &report["result"], &report["schema_version"]), (1, &json!("halted"), &json!(1)));
        assert_eq!((&report["error"]["file"], &report["tool"]["name"]), (&json!(folder), &json!("skf-audit")));
    }
}

#[test]
fn skill_creator_records_are_read() {
    let sandbox = Sandbox::new();
    let grading = |passed: bool, tool: &str, steps: u32| {
        json!({ "expectations": [{ "text": "fires", "passed": passed, "evidence": "seen" }],
                "execution_metrics": { "tool_calls": { tool: 1, "Glob": 0 }, "total_tool_calls": 1, "total_steps": steps },
                "timing": { "executor_duration_seconds": steps, "total_duration_seconds": 99 } })
        .to_string()
    };
    sandbox.write("w/iteration-9/eval-old/with_skill/grading.json", grading(false, "Bash", 1));
    sandbox.write("w/iteration-10/benchmark.json", r#"{"metadata": {"skill_name": "kiln"}}"#);
    sandbox.write("w/iteration-10/fire-a-pot/old_skill/run-1/grading.json", grading(false, "Bash", 8));
    sandbox.write("w/iteration-10/fire-a-pot/old_skill/timing.json", r#"{"total_tokens": 100}"#);
    sandbox.write("w/iteration-10/fire-a-pot/new_skill/grading.json", grading(true, "Read", 4));
    sandbox.write("w/iteration-10/fire-a-pot/new_skill/timing.json", r#"{"total_tokens": 200}"#);
    insta::assert_snapshot!(sandbox.run(&["compare", "w"]).transcript());
}

#[test]
fn an_assertion_without_text_goes_by_its_number() {
    let sandbox = graded(&[(0, 0); 3]);
    let grading = |passed| json!({ "expectations": [{ "passed": true }, { "text": null, "passed": passed }] });
    record(&sandbox, "grading.json", grading(true), grading(false));
    let advice =
        "\"assertion 2\" regressed (0 of 1 runs pass, against 1 of 1): find the instruction that works against it";
    assert_eq!(each(&report(&sandbox)["suggestions"], "advice"), json!(vec![advice; 3]));
}

#[test]
fn a_copy_beside_the_eval_folders_is_not_counted() {
    let sandbox = graded(&[(50, 80); 3]);
    fs::rename(sandbox.path("w/eval-2"), sandbox.path("w/fire-a-pot")).unwrap();
    let report = report(&sandbox);
    assert_eq!(each(&report["cases"], "name"), json!(["eval-0", "eval-1"]));
    assert_eq!(report["excluded"][0]["file"], "fire-a-pot");
}

#[test]
fn files_as_users_save_them_give_the_same_report() {
    let saved = example_saved(|path, text| {
        let path = path.replace("with_skill", "With-Skill").replace("grading.json", "Grading.JSON");
        (path, format!("\u{feff}{}", text.replace('\n', " \r\n")))
    });
    assert_eq!(compare(&saved, EXAMPLE).stdout, compare(&example(), EXAMPLE).stdout);
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_workspace_is_read() {
    let sandbox = graded(&[(50, 80); 4]);
    let grading = sandbox.path("w/eval-3/with_skill/grading.json");
    fs::rename(&grading, sandbox.path("outside.json")).unwrap();
    std::os::unix::fs::symlink(sandbox.path("outside.json"), grading).unwrap();
    sandbox.write("w/eval-0/with_skill/outputs/answer.txt", "done");
    sandbox.write("w/eval-0/with_skill/trace.json", r#"{"required_fields": {"../../../../outside.json": ["a"]}}"#);
    let run = sandbox.run(&["compare", "w"]);
    assert_eq!(run.stdout.matches("leads outside the workspace").count(), 2, "{}", run.stdout);
    assert!(run.stdout.contains("Net Gain: +30.0") && run.stdout.contains("3 paired cases"));
}

#[test]
fn a_strangers_text_stays_text() {
    let sandbox = graded(&[(50, 80); 3]);
    let text = "<img src=x> [a](b) | \u{1b}[2J\n::error::x ##[error]";
    let grading = json!({ "assertion_results": [{ "text": text, "passed": false }] });
    record(&sandbox, "grading.json", grading.clone(), grading);
    sandbox.write("w/benchmark.json", json!({ "skill_name": format!("a{text}") }).to_string());
    for format in ["text", "markdown"] {
        let out = sandbox.run(&["compare", "w", "--format", format]).stdout;
        assert!(!out.contains('\u{1b}') && !out.contains("##[") && !out.contains("\n::"), "{out}");
        assert_eq!(out.matches(r"\<img src=x\> \[a\](b) \|").count(), if format == "text" { 0 } else { 4 }, "{out}");
    }
}

#[test]
fn swapping_the_arms_mirrors_the_gain_and_a_seed_repeats() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..4 {
        let cases: Vec<_> = (0..random.usize(3..9)).map(|_| (random.usize(..=100), random.usize(..=100))).collect();
        let swapped: Vec<_> = cases.iter().map(|&(baseline, with_skill)| (with_skill, baseline)).collect();
        let figures = |cases: &[(usize, usize)]| {
            let report = graded(cases).run(&["compare", "w", "--format", "json", "--seed", "5"]).json();
            assert_eq!(report["interval"]["seed"], 5);
            ["/interval/low", "/net_gain", "/interval/high"].map(|at| report.pointer(at).unwrap().as_f64().unwrap())
        };
        let [low, gain, high] = figures(&cases);
        assert!(low <= gain && gain <= high, "{cases:?}");
        assert_eq!(figures(&swapped), [-high, -gain, -low], "{cases:?}");
    }
}
