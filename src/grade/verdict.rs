//! A judge's verdict on one task, as review pipelines exchange it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::error::Error;

/// A judge's verdict on one task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
// The schema describes what is written. Reading passes over the fields that other judges add.
#[schemars(deny_unknown_fields)]
#[non_exhaustive]
pub(crate) struct ReviewRecord {
    /// What was judged.
    pub task_id: String,
    /// The overall score.
    pub score: UnitScore,
    /// Whether the task passes.
    pub passed: bool,
    /// The kind of judge. skf-audit writes `standard`.
    pub judge_type: String,
    /// Every criterion that was evaluated, scored or not.
    #[serde(default)]
    pub criteria_evaluated: Vec<String>,
    /// The score of each criterion that has one. Its keys need not agree with `criteria_evaluated`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub criterion_scores: Option<BTreeMap<String, UnitScore>>,
}

impl ReviewRecord {
    /// A standard verdict. A criterion without a score is listed and stays out of the map.
    pub(crate) fn new(task_id: String, score: UnitScore, passed: bool, criteria: &[(&str, Option<UnitScore>)]) -> Self {
        let scores: BTreeMap<_, _> =
            criteria.iter().filter_map(|&(name, score)| Some((name.to_owned(), score?))).collect();
        Self {
            task_id,
            score,
            passed,
            judge_type: "standard".into(),
            criteria_evaluated: criteria.iter().map(|&(name, _)| name.to_owned()).collect(),
            criterion_scores: (!scores.is_empty()).then_some(scores),
        }
    }

    /// The score of the criterion `name`, in any letter case.
    pub(crate) fn criterion(&self, name: &str) -> Option<UnitScore> {
        let mut scores = self.criterion_scores.iter().flatten();
        scores.find(|(key, _)| key.trim().eq_ignore_ascii_case(name)).map(|(_, score)| *score)
    }
}

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
#[schemars(inline, extend("minimum" = 0, "maximum" = 1))]
pub(crate) struct UnitScore(f64);

impl UnitScore {
    /// `part` of `whole`, to four places and at most 1; `None` of nothing.
    pub(crate) fn share(part: f64, whole: f64) -> Option<Self> {
        // Rounded down, so that only a flawless run scores 1.
        (whole > 0.0).then(|| Self(((part * 1e4 / whole + 1e-9).floor() / 1e4).clamp(0.0, 1.0)))
    }

    /// The number.
    pub(crate) fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for UnitScore {
    type Error = Error;

    fn try_from(score: f64) -> Result<Self, Error> {
        if (0.0..=1.0).contains(&score) {
            Ok(Self(score))
        } else {
            Err(Error::invalid(format!("the score {score} is outside 0 to 1"), "scale it to a number from 0 to 1"))
        }
    }
}

#[cfg(test)]
mod tests {
    use schemars::generate::SchemaSettings;

    use super::*;

    #[test]
    fn an_unscored_criterion_is_listed_and_not_mapped() {
        let half = UnitScore(0.5);
        let verdict = ReviewRecord::new("kiln".into(), half, true, &[("lines", Some(half)), ("coverage", None)]);
        let line = serde_json::to_string(&verdict).unwrap();
        let expected = concat!(
            r#"{"task_id":"kiln","score":0.5,"passed":true,"judge_type":"standard","#,
            r#""criteria_evaluated":["lines","coverage"],"criterion_scores":{"lines":0.5}}"#
        );
        assert_eq!(line, expected);
        assert_eq!(serde_json::from_str::<ReviewRecord>(&line).unwrap(), verdict);
        assert_eq!(ReviewRecord::new("kiln".into(), half, true, &[("coverage", None)]).criterion_scores, None);
    }

    #[test]
    fn the_schema_bounds_every_score_and_closes_the_object() {
        for settings in [SchemaSettings::draft2020_12(), SchemaSettings::draft2020_12().for_serialize()] {
            let schema = settings.into_generator().into_root_schema_for::<ReviewRecord>().to_value();
            let fields = &schema["properties"];
            for score in [&fields["score"], &fields["criterion_scores"]["additionalProperties"]] {
                assert_eq!((score["minimum"].as_i64(), score["maximum"].as_i64()), (Some(0), Some(1)), "{schema}");
            }
            assert_eq!(schema["additionalProperties"], false);
        }
    }
}
