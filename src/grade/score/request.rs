//! The protocol of SKF's `compute-score.py`: JSON and score files in, JSON and an exit status out.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::output::{Measure, Score};
use super::{parse, score};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::text::{Document, Text};
use crate::grade::gate::Gate;
use crate::grade::wire;

/// What to score. A value in a file wins over the same value in [`Self::input`].
///
/// ```
/// use skf_audit::grade::{Answer, ScoreRequest};
///
/// let mut request = ScoreRequest::default();
/// let input = r#"{"mode": "naive", "tier": "Quick", "scores": {"exportCoverage": 90, "externalValidation": 70}}"#;
/// request.input = Some(input.into());
/// assert!(matches!(request.answer()?, Answer::Scored(_)));
/// # Ok::<(), skf_audit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ScoreRequest {
    /// One JSON object, with `mode`, `tier` and `scores`.
    pub input: Option<Vec<u8>>,
    /// A file with `exportCoverage`.
    pub coverage: Option<PathBuf>,
    /// A file with `signatureAccuracy` and `typeCoverage`.
    pub signatures: Option<PathBuf>,
    /// A file with `combinedCoherence`.
    pub coherence: Option<PathBuf>,
    /// A file with `externalScore`.
    pub external: Option<PathBuf>,
    /// A file with the `state2` counts.
    pub surface: Option<PathBuf>,
    /// A gap ledger, which must pass the hard gate before anything is scored.
    pub ledger: Option<PathBuf>,
}

/// What the scorer says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Answer {
    /// A score, whatever its verdict.
    Scored(Box<Score>),
    /// The hard gate blocked, or only the gate was asked.
    Gated(Gate),
    /// The input is not JSON.
    Malformed(Error),
    /// The input or a score file breaks a rule.
    Refused(Error),
}

impl ScoreRequest {
    /// Applies the gate, then the scorer.
    ///
    /// # Errors
    ///
    /// If the ledger cannot be used, or there is no input.
    pub fn answer(&self) -> Result<Answer> {
        if let Some(gate) = self.ledger.as_deref().map(Gate::of_ledger).transpose()? {
            let files = [&self.coverage, &self.signatures, &self.coherence, &self.external, &self.surface];
            if gate.is_blocked() || (self.input.is_none() && files.iter().all(|file| file.is_none())) {
                return Ok(Answer::Gated(gate));
            }
        }
        let document = Document { path: "input".into(), text: Text::decode(self.input.as_deref().unwrap_or_default()) };
        if document.text.as_str().trim().is_empty() {
            let problem = "no input provided (positional arg, --json-input, or --stdin)";
            return Err(Error::new(ErrorKind::InputMissing, problem, "give a JSON object with mode, tier and scores"));
        }
        Ok(match document.parse_json().map(|json| self.score(json)) {
            Ok(Ok(score)) => Answer::Scored(Box::new(score)),
            Ok(Err(error)) => Answer::Refused(error),
            Err(error) => Answer::Malformed(error),
        })
    }

    fn score(&self, mut json: Value) -> Result<Score> {
        if json.is_object() {
            self.merge_files(&mut json)?;
        }
        score(&parse::score_input(&json)?)
    }

    fn merge_files(&self, json: &mut Value) -> Result<()> {
        let signatures = [("signatureAccuracy", Measure::SignatureAccuracy), ("typeCoverage", Measure::TypeCoverage)];
        let files: [(_, _, &[_]); 4] = [
            ("--coverage", &self.coverage, &[("exportCoverage", Measure::ExportCoverage)]),
            ("--signatures", &self.signatures, &signatures),
            ("--coherence", &self.coherence, &[("combinedCoherence", Measure::Coherence)]),
            ("--external", &self.external, &[("externalScore", Measure::ExternalValidation)]),
        ];
        for (flag, path, fields) in files {
            let Some(path) = path else { continue };
            let file = ScoreFile::read(flag, path)?;
            if json.get("scores").is_some_and(|scores| !scores.is_object()) {
                return Err(Error::invalid("scores must be an object", "make it one, or leave it out"));
            }
            for &(field, measure) in fields {
                let value = file.json.get(field).ok_or_else(|| file.refuse(&format!("has no `{field}`")))?;
                json["scores"][measure.key()] = value.clone();
            }
            if let Some(source) = file.json["denominatorSource"].as_str() {
                file.agrees("docsOnly", source == "docsOnly", json)?;
            }
        }
        if let Some(path) = &self.surface {
            let file = ScoreFile::read("--surface", path)?;
            let counts = &file.json["state2"];
            if counts.is_object() {
                file.agrees("state2", true, json)?;
                json["state2Counts"] = json!({
                    "provenance": counts["provenanceCount"],
                    "metadata": counts["metadataCount"],
                    "union": counts["unionCount"],
                });
            }
        }
        Ok(())
    }
}

/// The output of one of SKF's measuring scripts.
struct ScoreFile<'a> {
    flag: &'a str,
    path: &'a Path,
    json: Value,
}

impl<'a> ScoreFile<'a> {
    fn read(flag: &'a str, path: &'a Path) -> Result<Self> {
        let file = Self { flag, path, json: Document::read(path)?.parse_json()? };
        if !file.json.is_object() {
            Err(file.refuse("is not a JSON object"))
        } else if file.json.get("error").is_some() || file.json["valid"] == false {
            Err(file.refuse("holds a refused result, not a score"))
        } else {
            Ok(file)
        }
    }

    fn refuse(&self, problem: &str) -> Error {
        let cure = "name the output of the script that measures this, after a run that succeeded";
        Error::invalid(format!("{} {} {problem}", self.flag, self.path.display()), cure)
    }

    /// Refuses an input whose `switch` is at odds with how this file was measured.
    fn agrees(&self, switch: &str, measured: bool, input: &Value) -> Result<()> {
        if (input[switch] == true) == measured {
            return Ok(());
        }
        let problem = format!("{} {} was measured with `{switch}` {measured}", self.flag, self.path.display());
        Err(Error::invalid(problem, format!("set {switch} to {measured}, or measure again")))
    }
}

impl Answer {
    /// The JSON for standard output, with a final newline.
    pub fn to_json(&self) -> String {
        let refusal = |message: String| wire::pretty(&json!({"error": message, "code": "INVALID_INPUT"}));
        wire::inert(&match self {
            Self::Scored(score) => wire::pretty(score),
            Self::Gated(gate) => wire::pretty(&gate.to_json()),
            Self::Malformed(error) => refusal(format!("Invalid JSON: {error}")),
            Self::Refused(error) => refusal(error.to_string()),
        })
    }

    /// The scorer's exit status. It is 0 for every score, a failing one too.
    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Gated(gate) if gate.is_blocked() => 2,
            Self::Scored(_) | Self::Gated(_) => 0,
            Self::Malformed(_) => 1,
            Self::Refused(_) => 2,
        }
    }
}
