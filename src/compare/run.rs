//! The records of one run, and the hard rules that it keeps or breaks.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use walkdir::WalkDir;

use super::workspace::{Listing, Reader};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::text::{Document, collapse};
use crate::grade::verdict::ReviewRecord;

/// Far beyond any real count of tokens or milliseconds, and small enough that sums stay finite.
const LARGEST_COST: f64 = 1e15;

pub(super) struct Run {
    folder: PathBuf,
    pub(super) assertions: Vec<Assertion>,
    pub(super) tokens: Option<f64>,
    pub(super) seconds: Option<f64>,
    pub(super) tool_calls: Option<f64>,
    pub(super) tools: Option<BTreeSet<String>>,
    pub(super) steps: Option<f64>,
    pub(super) has_output: Option<bool>,
    pub(super) trace: Trace,
    pub(super) verdict: Option<ReviewRecord>,
    /// Each hard rule that the records could decide, and whether it was kept.
    pub(super) rules: BTreeMap<HardRule, bool>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum HardRule {
    Output,
    Tool(String),
    Field { file: String, field: String },
    Schema,
}

pub(super) struct Assertion {
    pub(super) text: String,
    pub(super) passed: bool,
}

#[derive(Deserialize)]
struct AssertionResult {
    text: Option<String>,
    passed: bool,
}

/// `grading.json`. A model writes skill-creator's extra sections, so they count only where they have the usual shape.
#[derive(Deserialize)]
struct Grading {
    assertion_results: Option<Vec<AssertionResult>>,
    expectations: Option<Vec<AssertionResult>>,
    #[serde(default)]
    execution_metrics: Value,
    #[serde(default)]
    timing: Value,
}

/// `trace.json`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Trace {
    pub(super) triggered: Option<bool>,
    pub(super) should_trigger: Option<bool>,
    pub(super) side_effects: Option<Vec<String>>,
    tools_called: Option<Vec<String>>,
    steps: Option<u32>,
    required_tools: Vec<String>,
    required_fields: BTreeMap<String, Vec<String>>,
    schema_valid: Option<bool>,
}

impl Run {
    /// `None` if the run has no usable grading.
    pub(super) fn read(reader: &mut Reader, folder: &Listing) -> Result<Option<Self>> {
        // A judge on another scale taints even those of its verdicts that happen to fit, so this one halts.
        let verdict = folder.get("verdict.json").and_then(|path| reader.usable(reader.open(path)));
        let verdict = verdict.map(|document| document.parse_json()).transpose()?;
        let grading = folder.require("grading.json").and_then(|path| read_grading(&reader.open(path)?));
        let Some((assertions, grading)) = reader.usable(grading) else { return Ok(None) };
        let timing = folder.require("timing.json").and_then(|path| read_timing(&reader.open(path)?));
        let (tokens, seconds) = reader.usable(timing).unwrap_or_default();
        let trace = folder.get("trace.json").map(|path| reader.open(path)?.parse_json::<Trace>());
        let trace = trace.and_then(|trace| reader.usable(trace)).unwrap_or_default();

        let outputs = folder.get("outputs");
        let metrics = match grading.execution_metrics {
            Value::Null => outputs.and_then(|outputs| read_json(reader, &outputs.join("metrics.json")).ok()),
            metrics => Some(metrics),
        };
        let metrics = metrics.unwrap_or_default();
        let counted_tools = metrics["tool_calls"].as_object().map(|counts| {
            counts.iter().filter(|(_, count)| count.as_u64() != Some(0)).map(|(tool, _)| tool.clone()).collect()
        });
        let called = trace.tools_called.as_ref();
        let mut run = Self {
            folder: folder.path.clone(),
            assertions,
            tokens,
            seconds: seconds.or_else(|| seconds_in(&grading.timing)),
            tool_calls: called.map(|calls| calls.len() as f64).or_else(|| amount(&metrics["total_tool_calls"])),
            tools: called.map(|calls| calls.iter().map(|tool| tool.trim().to_owned()).collect()).or(counted_tools),
            steps: trace.steps.map(f64::from).or_else(|| amount(&metrics["total_steps"])),
            has_output: outputs.and_then(|outputs| reader.usable(reader.confine(outputs).and_then(holds_content))),
            trace,
            verdict,
            rules: BTreeMap::new(),
        };
        run.check_requirements(reader, outputs);
        Ok(Some(run))
    }

    /// Decides the hard rules that the trace asks for.
    fn check_requirements(&mut self, reader: &mut Reader, outputs: Option<&Path>) {
        self.rules.extend(self.trace.schema_valid.map(|valid| (HardRule::Schema, valid)));
        for required in self.trace.required_tools.iter().map(|tool| tool.trim()) {
            let Some(tools) = &self.tools else {
                reader.exclude(&self.folder, "requires tools but records no calls", "add tools_called to trace.json");
                break;
            };
            let is_called = tools.iter().any(|tool| tool.eq_ignore_ascii_case(required));
            self.rules.insert(HardRule::Tool(required.to_owned()), is_called);
        }
        for (file, fields) in &self.trace.required_fields {
            let Some(outputs) = outputs else {
                reader.exclude(&self.folder, "requires fields but has no outputs folder", "keep the run's outputs");
                break;
            };
            // An output that is absent or not JSON is the run's failure. One that we cannot open is not.
            let content = match reader.confine(&outputs.join(file)).and_then(Document::read) {
                Err(error) if error.kind() == ErrorKind::InputMissing => Ok(Value::Null),
                document => document.map(|document| document.parse_json().unwrap_or_default()),
            };
            let Some(content) = reader.usable(content) else { continue };
            for field in fields {
                let value = if field.starts_with('/') { content.pointer(field) } else { content.get(field) };
                self.rules.insert(HardRule::Field { file: file.clone(), field: field.clone() }, value.is_some());
            }
        }
    }

    /// Holds the run to the output rule. A folder that is not there may just not have been committed.
    pub(super) fn require_output(&mut self, reader: &mut Reader) {
        self.rules.extend(self.has_output.map(|produced| (HardRule::Output, produced)));
        if self.has_output.is_none() {
            reader.exclude(&self.folder, "has no outputs to check, unlike other runs", "keep the run's outputs folder");
        }
    }

    /// The share of assertions passed, in points; none if a hard rule is broken.
    pub(super) fn effectiveness(&self) -> f64 {
        let passed = self.assertions.iter().filter(|assertion| assertion.passed).count();
        if self.rules.values().all(|kept| *kept) { 100.0 * passed as f64 / self.assertions.len() as f64 } else { 0.0 }
    }
}

fn read_grading(document: &Document) -> Result<(Vec<Assertion>, Grading)> {
    let mut grading: Grading = document.parse_json()?;
    let lists = [grading.assertion_results.take(), grading.expectations.take()];
    let Some(results) = lists.into_iter().flatten().find(|list| !list.is_empty()) else {
        let cure = "list the results under assertion_results or expectations";
        return Err(Error::invalid("grades no assertion", cure).in_file(&document.path));
    };
    let assertion = |(number, AssertionResult { text, passed }): (usize, _)| {
        let text = text.as_deref().map(collapse).filter(|text| !text.is_empty());
        Assertion { text: text.unwrap_or_else(|| format!("assertion {number}")), passed }
    };
    Ok(((1..).zip(results).map(assertion).collect(), grading))
}

/// Tokens and seconds.
fn read_timing(document: &Document) -> Result<(Option<f64>, Option<f64>)> {
    let (members, timing) = (document.json_object()?, document.parse_json::<Value>()?);
    for key in DURATIONS.iter().map(|(key, _)| *key).chain(["total_tokens"]) {
        if let Some(value) = members.get(key).filter(|_| amount(&timing[key]).is_none()) {
            let problem = format!("{key} is not a number from 0 to {LARGEST_COST:e}");
            return Err(document.invalid(document.text.span_of(value.raw()).start, problem, "correct it or remove it"));
        }
    }
    match (cost(&timing["total_tokens"]), seconds_in(&timing)) {
        (None, None) => {
            Err(Error::invalid("records no cost", "fill in total_tokens and duration_ms").in_file(&document.path))
        }
        costs => Ok(costs),
    }
}

/// The keys that may hold a run's duration, best first, and how many of each make a second.
const DURATIONS: [(&str, f64); 3] =
    [("duration_ms", 1000.0), ("executor_duration_seconds", 1.0), ("total_duration_seconds", 1.0)];

fn seconds_in(timing: &Value) -> Option<f64> {
    DURATIONS.iter().find_map(|(key, per_second)| Some(cost(&timing[key])? / per_second))
}

/// No run is free: harnesses write 0 for a cost that they did not capture.
fn cost(value: &Value) -> Option<f64> {
    amount(value).filter(|cost| *cost >= 1e-3)
}

fn amount(value: &Value) -> Option<f64> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    number.filter(|number| (0.0..=LARGEST_COST).contains(number))
}

fn read_json(reader: &Reader, path: &Path) -> Result<Value> {
    reader.open(path)?.parse_json()
}

/// Whether any file under `outputs` has content, which a `.gitkeep` does not.
fn holds_content(outputs: &Path) -> Result<bool> {
    for entry in WalkDir::new(outputs).min_depth(1) {
        let metadata =
            entry.and_then(|entry| entry.metadata()).map_err(|cause| Error::reading(outputs, &cause.into()))?;
        if !metadata.is_dir() && metadata.len() > 0 {
            return Ok(true);
        }
    }
    Ok(false)
}
