//! A line of JSON for each skill, as review pipelines take a judge's verdict.

use serde_json::json;

use super::json::inert;
use crate::audit::Report;

/// Each skill's verdict on a line of its own.
pub fn verdicts(report: &Report) -> String {
    inert(report.skills.iter().map(|skill| format!("{}\n", json!(skill.verdict()))).collect())
}
