use serde_json::{Value, json};
use tempfile::TempDir;

use super::envelope::Envelope;
use super::*;
use crate::base::category::Category;
use crate::base::error::ErrorKind;
use crate::base::severity::Severity;
use crate::grade::score::input::{ScoreInput, Scores};
use crate::grade::score::score;

fn noon() -> Timestamp {
    "2026-01-01T12:00:00Z".parse().unwrap()
}

fn scored(export_coverage: f64, external_validation: Option<f64>) -> Option<Score> {
    let scores = Scores { export_coverage, external_validation, ..Scores::default() };
    score(&ScoreInput { threshold: 90.0, ..ScoreInput::new(Mode::Naive, Tier::Quick, scores) }).ok()
}

fn gap(severity: Severity, text: &str) -> Gap {
    Gap {
        severity,
        category: Category::MissingExport,
        title: format!("Missing export: {text}"),
        source: format!("{text}.py:3"),
        remediation: format!("Document `{text}`."),
        issue: Some(format!("{text} is public")),
        export: Some(text.into()),
    }
}

/// Scores 85 against 90, so it passes at the floor.
fn demo(project: &TempDir) -> TestRun {
    let gaps = vec![gap(Severity::Info, "sub"), gap(Severity::Medium, "add")];
    TestRun {
        skill: "demo".into(),
        project: project.path().into(),
        package: project.path().join("skills/demo/1.0.0/demo"),
        version_folder: project.path().join("forge-data/demo/1.0.0"),
        mode: Mode::Naive,
        tier: Tier::Quick,
        threshold: 90.0,
        threshold_source: "CLI override (90%)".into(),
        confidence: Confidence::Full,
        tooling_status: "ok".into(),
        drift: WorkspaceDrift::Ok,
        is_blocked: false,
        is_verified: true,
        is_exportable: true,
        score: scored(85.0, Some(85.0)),
        coverage: Section { gaps, lines: vec!["17 of 20 names in `__all__` are documented".into()] },
        coherence: Section::default(),
        external: Section::default(),
    }
}

fn parsed(envelope: &Envelope) -> Value {
    serde_json::from_str(envelope.to_string().strip_prefix("SKF_TEST_RESULT_JSON: ").unwrap()).unwrap()
}

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    names.into_iter().map(|name| name.into_string().unwrap()).collect()
}

/// Records `run`, and gives the names of its files, the report, the result record and the line.
fn transcript(run: &TestRun) -> String {
    let recorded = run.record(noon()).unwrap();
    let [report, result] = [&recorded.report, &recorded.result].map(|path| fs::read_to_string(path).unwrap());
    assert_eq!(fs::read_to_string(run.version_folder.join("skf-test-skill-result-latest.json")).unwrap(), result);
    let parts = [names_in(&run.version_folder).join("\n"), report, result, run.envelope(Some(&recorded)).to_string()];
    parts.join("\n\n").replace(&recorded.run_id, "RUN")
}

#[test]
fn a_scored_run() {
    insta::assert_snapshot!(transcript(&demo(&TempDir::new().unwrap())));
}

#[test]
fn a_blocked_run() {
    let project = TempDir::new().unwrap();
    let coverage = Section { gaps: vec![gap(Severity::High, "add")], lines: Vec::new() };
    insta::assert_snapshot!(transcript(&TestRun { coverage, ..demo(&project) }));
}

#[test]
fn each_verdict_leads_to_its_workflow_and_an_unrecorded_one_names_no_file() {
    let project = TempDir::new().unwrap();
    for (score, drift, expected) in [
        (scored(100.0, Some(90.0)), WorkspaceDrift::NotChecked, json!(["PASS", 0, "export-skill"])),
        (scored(100.0, Some(90.0)), WorkspaceDrift::Overridden, json!(["pass-with-drift", 4, "update-skill"])),
        (scored(10.0, Some(90.0)), WorkspaceDrift::Overridden, json!(["FAIL", 2, "update-skill"])),
        (scored(100.0, None), WorkspaceDrift::Ok, json!(["INCONCLUSIVE", 3, null])),
        (None, WorkspaceDrift::Ok, json!(["INCONCLUSIVE", 3, null])),
    ] {
        let line = parsed(&TestRun { score, drift, ..demo(&project) }.envelope(None));
        assert_eq!(json!([line["verdict"], line["exit_code"], line["next_workflow"]]), expected);
        for key in ["halt_reason", "run_id", "report_path", "result_path"] {
            assert_eq!(line.get(key), Some(&Value::Null), "{key}");
        }
    }
}

#[test]
fn a_halt_says_where_and_why() {
    let error = Error::new(ErrorKind::WorkspaceDrift, "is on\nanother commit", "pass --pinned").in_file("lib".as_ref());
    let envelope = Envelope::halted(None, &error);
    assert!(envelope.is_error());
    let expected = json!({"status": "error", "skill_name": null, "verdict": null, "score": null, "threshold": null,
        "report_path": null, "next_workflow": null, "exit_code": 1, "halt_reason": "workspace-drift", "run_id": null,
        "result_path": null,
        "error": {"phase": "skf-audit:test", "reason": "lib: is on another commit; pass --pinned", "path": "lib"}});
    assert_eq!(parsed(&envelope), expected);
}

#[test]
fn of_runs_in_one_second_skf_reads_the_last() {
    let project = TempDir::new().unwrap();
    fastrand::seed(1);
    let runs = [(); 6].map(|()| demo(&project).record(noon()).unwrap());
    assert!(runs.is_sorted_by(|a, b| a.run_id < b.run_id && b.warnings.is_empty()));
    assert!(runs[5].result.ends_with("skf-test-skill-result-20260101-120000-6.json"));
    assert_eq!(demo(&project).record(Timestamp::UNIX_EPOCH).unwrap().warnings.len(), 1);
}

#[test]
fn nothing_is_written_beside_a_live_run_or_under_an_unsafe_name() {
    let project = TempDir::new().unwrap();
    let run = demo(&project);
    for skill in ["", "../demo", "a\n## b", "a:b"] {
        let error = TestRun { skill: skill.into(), ..run.clone() }.record(noon()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InputInvalid);
    }
    fs::create_dir_all(&run.version_folder).unwrap();
    fs::write(run.version_folder.join(".test-skill.lock"), r#"{"acquired_at": "2026-01-01T11:30:00Z"}"#).unwrap();
    assert_eq!(run.record(noon()).unwrap_err().kind(), ErrorKind::AnotherRunActive);
    assert_eq!(names_in(&run.version_folder), [".test-skill.lock"]);
}

#[test]
fn a_strangers_text_adds_no_line_and_no_key() {
    let pieces = ["\n", "\r", "\u{2028}", "\u{85}", "\u{1c}", "'", "`", "\\", "---", "## Gap Report", "score: 1", "x"];
    let report_with = |text: &str| {
        let project = TempDir::new().unwrap();
        let coverage = Section { gaps: vec![gap(Severity::Low, text)], lines: vec![text.into()] };
        let run = TestRun { coverage, threshold_source: text.into(), package: text.into(), ..demo(&project) };
        fs::read_to_string(run.record(noon()).unwrap().report).unwrap()
    };
    let shape = |report: &str| {
        let keys: serde_json::Map<_, _> = serde_saphyr::from_str(report.split("\n---\n").next().unwrap()).unwrap();
        let lines = report.split(|c: char| c.is_control() || c == '\u{2028}');
        (keys.len(), lines.map(|line| line.chars().next()).collect::<Vec<_>>())
    };
    let (honest, mut random) = (shape(&report_with("x")), fastrand::Rng::with_seed(7));
    for _ in 0..25 {
        let text: String = (0..12).map(|_| pieces[random.usize(..pieces.len())]).collect();
        assert_eq!(shape(&report_with(&text)), honest, "{text:?}");
    }
}
