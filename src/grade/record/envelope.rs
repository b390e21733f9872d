//! A verdict as pipelines read it: the result line of a headless run, and the result record.

use std::fmt;

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Recorded, TestRun};
use crate::base::error::Error;
use crate::base::outcome::Outcome;
use crate::base::text::collapse;
use crate::grade::gate::{self, Gate};
use crate::grade::score::output::{Measure, Points, Score};
use crate::grade::{run, wire};

/// The `SKF_TEST_RESULT_JSON: ` line, which [`fmt::Display`] gives without a newline.
#[derive(Clone, Debug, Serialize)]
pub struct Envelope {
    #[serde(flatten)]
    head: Head,
    run_id: Option<String>,
    result_path: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Halt>,
}

/// What the line and the record share.
#[derive(Clone, Debug, Serialize)]
struct Head {
    status: &'static str,
    skill_name: Option<String>,
    verdict: Option<&'static str>,
    score: Option<Points>,
    threshold: Option<Points>,
    report_path: Option<String>,
    next_workflow: Option<&'static str>,
    exit_code: u8,
    halt_reason: Option<&'static str>,
    #[serde(flatten)]
    fallback: Option<Fallback>,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct Fallback {
    threshold_fallback: bool,
    original_threshold: Points,
}

#[derive(Clone, Debug, Serialize)]
struct Halt {
    phase: &'static str,
    reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
}

#[derive(Serialize)]
struct ResultRecord<'a> {
    skill: &'static str,
    #[serde(flatten)]
    head: &'a Head,
    outputs: Value,
    summary: Summary<'a>,
    #[serde(rename = "runId")]
    camel_run_id: &'a str,
    #[serde(rename = "healthCheckDispatched")]
    health_check_dispatched: bool,
    timestamp: String,
    run_id: &'a str,
    headless_decisions: [(); 0],
    warnings: &'a [String],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary<'a> {
    score: Option<Points>,
    threshold: Option<Points>,
    result: String,
    test_mode: &'static str,
    active_categories: &'a [Measure],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    inconclusive_reasons: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    cap_reason: Option<&'a str>,
    #[serde(flatten)]
    fallback: Option<Fallback>,
    gap_counts: Value,
    hard_gate: &'static str,
}

impl Envelope {
    /// The line for a run that `error` stopped before it had a verdict.
    pub(crate) fn halted(skill: Option<&str>, error: &Error) -> Self {
        let halt = Halt {
            phase: "skf-audit:test",
            reason: collapse(&format!("{error}; {}", error.cure())),
            path: error.file().map(|file| file.display().to_string()),
        };
        let head = Head::new(skill.unwrap_or_default(), Outcome::Halted, Some(error.kind().halt_reason()));
        Self { head, run_id: None, result_path: None, warnings: Vec::new(), error: Some(halt) }
    }

    /// Whether the run was blocked or halted. SKF prints such a line on standard error.
    pub fn is_error(&self) -> bool {
        self.head.halt_reason.is_some()
    }
}

impl fmt::Display for Envelope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SKF_TEST_RESULT_JSON: {}", wire::inert(&json!(self).to_string()))
    }
}

impl Head {
    fn new(skill: &str, outcome: Outcome, halt_reason: Option<&'static str>) -> Self {
        Self {
            status: if halt_reason.is_some() { "error" } else { "success" },
            skill_name: (!skill.is_empty()).then(|| skill.into()),
            verdict: verdict(outcome),
            score: None,
            threshold: None,
            report_path: None,
            next_workflow: None,
            exit_code: outcome.exit_code(),
            halt_reason,
            fallback: None,
        }
    }
}

impl TestRun {
    /// Without `recorded`, the run id and the paths are null.
    pub(crate) fn envelope(&self, recorded: Option<&Recorded>) -> Envelope {
        let score = self.standing_score();
        let fallback = |original_threshold| Fallback { threshold_fallback: true, original_threshold };
        Envelope {
            head: Head {
                score: score.map(|score| score.total_score),
                threshold: score.map(Score::effective_threshold),
                report_path: recorded.map(|recorded| self.relative(&recorded.report)),
                next_workflow: self.next_workflow(),
                fallback: score.and_then(Score::fell_back_from).map(fallback),
                ..Head::new(&self.skill, self.outcome(), self.is_blocked().then_some(gate::BLOCKED))
            },
            run_id: recorded.map(|recorded| recorded.run_id.clone()),
            result_path: recorded.map(|recorded| self.relative(&recorded.result)),
            warnings: recorded.map(|recorded| recorded.warnings.clone()).unwrap_or_default(),
            error: None,
        }
    }

    pub(super) fn next_workflow(&self) -> Option<&'static str> {
        match self.outcome() {
            Outcome::Pass if self.is_exportable => Some("export-skill"),
            Outcome::Pass | Outcome::PassWithDrift | Outcome::Fail => Some("update-skill"),
            Outcome::Inconclusive | Outcome::Halted => None,
        }
    }

    pub(super) fn result_record(&self, recorded: &Recorded, gate: &Gate, now: Timestamp) -> String {
        let (head, score) = (&self.envelope(Some(recorded)).head, self.standing_score());
        wire::pretty(&ResultRecord {
            skill: "skf-test-skill",
            head,
            outputs: json!([{"type": "report", "path": head.report_path}]),
            summary: Summary {
                score: head.score,
                threshold: head.threshold,
                result: summary_result(self.outcome()),
                test_mode: self.mode.name(),
                active_categories: score.map_or(&[], |score| &score.active_categories),
                inconclusive_reasons: score.map_or(&[], |score| &score.inconclusive_reasons),
                cap_reason: score.and_then(Score::cap_reason),
                fallback: head.fallback,
                gap_counts: gate.counts(),
                hard_gate: gate.decision(),
            },
            camel_run_id: &recorded.run_id,
            health_check_dispatched: false,
            timestamp: run::iso(now),
            run_id: &recorded.run_id,
            headless_decisions: [],
            warnings: &recorded.warnings,
        })
    }
}

fn verdict(outcome: Outcome) -> Option<&'static str> {
    match outcome {
        Outcome::Pass => Some("PASS"),
        Outcome::PassWithDrift => Some("pass-with-drift"),
        Outcome::Inconclusive => Some("INCONCLUSIVE"),
        Outcome::Fail => Some("FAIL"),
        Outcome::Halted => None,
    }
}

pub(super) fn summary_result(outcome: Outcome) -> String {
    outcome.name().to_uppercase().replace('-', "_")
}
