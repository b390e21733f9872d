//! The scorer's JSON input. Refusals keep the words that SKF's scorer gives them, Python's type names included.

use serde_json::Value;

use super::input::{DEFAULT_THRESHOLD, Mode, ScoreInput, Scores, Tier};
use super::output::Measure;
use crate::base::confidence::Confidence;
use crate::base::error::{Error, Result};
use crate::rules::coverage::State2Counts;

pub(super) fn score_input(json: &Value) -> Result<ScoreInput> {
    if !json.is_object() {
        return Err(Error::invalid("Input must be a JSON object", "give an object with mode, tier and scores"));
    }
    let mode = Mode::ALL.into_iter().find(|mode| json["mode"] == mode.name()).ok_or_else(|| {
        let problem = r#"Missing or invalid required field: mode (must be "contextual" or "naive")"#;
        Error::invalid(problem, "set it to naive for a single skill, or contextual for a stack")
    })?;
    let tier = Tier::ALL.into_iter().find(|tier| json["tier"] == tier.name()).ok_or_else(|| {
        let problem = "Missing or invalid required field: tier (must be one of: Quick, Forge, Forge+, Deep)";
        Error::invalid(problem, "set it to the tier that the skill was forged at")
    })?;
    Ok(ScoreInput {
        docs_only: switch(json, "docsOnly")?,
        state2: switch(json, "state2")?,
        stack_skill: switch(json, "stackSkill")?,
        reference_app: json["referenceApp"] == true,
        mode,
        tier,
        scores: scores(&json["scores"])?,
        threshold: match &json["threshold"] {
            Value::Null => DEFAULT_THRESHOLD,
            given => given.as_f64().ok_or_else(super::bad_threshold)?,
        },
        strict_threshold: false,
        confidence: text(json, "analysisConfidence")?.map_or(Ok(Confidence::Full), confidence)?,
        tooling_status: text(json, "toolingStatus")?.unwrap_or("ok").into(),
        state2_counts: state2_counts(&json["state2Counts"])?,
    })
}

fn switch(json: &Value, key: &str) -> Result<bool> {
    let given = &json[key];
    let shown = match given {
        Value::Null | Value::Bool(_) => return Ok(*given == true),
        Value::String(text) => format!("'{text}'"),
        _ => given.to_string(),
    };
    let problem = format!(
        "Field `{key}` must be a bare boolean (true/false). Got {}: {shown}. String 'true'/'false' or 0/1 is not \
         accepted — this typically indicates a YAML/JSON quoting mistake.",
        type_name(given)
    );
    Err(Error::invalid(problem, "write true or false, without quotes"))
}

fn text<'a>(json: &'a Value, key: &str) -> Result<Option<&'a str>> {
    match &json[key] {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text)),
        given => {
            let problem = format!("{key} must be a string or null, got: {}", type_name(given));
            Err(Error::invalid(problem, "put it in quotes, or leave it out"))
        }
    }
}

fn scores(json: &Value) -> Result<Scores> {
    if !json.is_object() {
        return Err(Error::invalid("Missing required field: scores", "add it as an object, or name the score files"));
    }
    let number = |measure: Measure| match &json[measure.key()] {
        given if given.is_null() || given.is_number() => Ok(given.as_f64()),
        given => {
            let problem = format!("scores.{} must be a number or null, got: {}", measure.key(), type_name(given));
            Err(Error::invalid(problem, "write a bare number, or null for what was not measured"))
        }
    };
    Ok(Scores {
        export_coverage: number(Measure::ExportCoverage)?.ok_or_else(|| {
            Error::invalid("scores.exportCoverage is required and cannot be null", "set it, or pass --coverage")
        })?,
        signature_accuracy: number(Measure::SignatureAccuracy)?,
        type_coverage: number(Measure::TypeCoverage)?,
        coherence: number(Measure::Coherence)?,
        external_validation: number(Measure::ExternalValidation)?,
    })
}

fn confidence(name: &str) -> Result<Confidence> {
    Confidence::ALL.into_iter().find(|confidence| confidence.name() == name).ok_or_else(|| {
        let problem = if name == "degraded" {
            "analysisConfidence no longer takes 'degraded': it names the source access only. \
             Pass the tooling problem as toolingStatus (for example 'frontmatter-validator-timeout')."
                .into()
        } else {
            format!("analysisConfidence must be one of: {}", Confidence::ALL.map(Confidence::name).join(", "))
        };
        Error::invalid(problem, "name how much of the source was read, or leave it out")
    })
}

fn state2_counts(json: &Value) -> Result<Option<State2Counts>> {
    let count = |key: &str| {
        json[key].as_u64().and_then(|count| count.try_into().ok()).ok_or_else(|| {
            Error::invalid(format!("state2Counts.{key} must be an integer >= 0"), "give the number of exports")
        })
    };
    match json {
        Value::Null => Ok(None),
        Value::Object(_) => Ok(Some(State2Counts {
            provenance: count("provenance")?,
            metadata: count("metadata")?,
            union: count("union")?,
        })),
        _ => {
            Err(Error::invalid("state2Counts must be an object {provenance, metadata, union}", "give all three counts"))
        }
    }
}

fn type_name(json: &Value) -> &'static str {
    match json {
        Value::Null => "NoneType",
        Value::Bool(_) => "bool",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "int",
        Value::String(_) => "str",
        Value::Array(_) => "list",
        Value::Object(_) => "dict",
    }
}
