//! The scorer's answer, which serializes as SKF's own does.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::input::{DEFAULT_THRESHOLD, Mode, Tier};

/// A percentage or a weight. A whole one is written without a fraction.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, JsonSchema)]
pub(crate) struct Points(pub f64);

/// A category of the score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub(crate) enum Measure {
    /// The share of the public names that is documented.
    ExportCoverage,
    /// The share of the documented signatures that is right.
    SignatureAccuracy,
    /// The share of the public types that is documented.
    TypeCoverage,
    /// The references and integration patterns of a stack.
    Coherence,
    /// The mark of an outside validator.
    ExternalValidation,
}

/// What a score comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Grade {
    /// The total reaches the threshold.
    Pass,
    /// The total is too low, or a cap applies.
    Fail,
    /// Too little was measured to say.
    Inconclusive,
}

/// A completeness score and how it came about.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Score {
    /// What was scored.
    pub(crate) input: Echo,
    /// The categories that count.
    pub(crate) active_categories: Vec<Measure>,
    /// The categories that do not.
    pub(crate) skipped_categories: Vec<Measure>,
    /// Why each was skipped. Coherence in naive mode has no entry.
    pub(crate) skip_reasons: BTreeMap<Measure, String>,
    /// The weights, with those of skipped categories shared out.
    pub(crate) weights: BTreeMap<Measure, Points>,
    /// What each category adds to the total.
    pub(crate) weighted_scores: BTreeMap<Measure, Points>,
    /// The total. Rounding can take it a little past 100.
    pub(crate) total_score: Points,
    /// The threshold that was asked for.
    pub(crate) threshold: Points,
    /// The verdict before caps and the fallback.
    pub(crate) result: Grade,
    /// The sum of the rounded weights.
    pub(crate) weight_sum: Points,
    /// Present when a cap or the fallback applies.
    #[serde(flatten)]
    pub(crate) overridden: Option<Override>,
    /// Present when the provenance map stood in for the source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) state2_deduction: Option<State2Deduction>,
    /// Deductions, in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scoring_notes: Vec<String>,
    /// Scores that were given for skipped categories.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Why the result is inconclusive.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inconclusive_reasons: Vec<String>,
}

/// The input of a [`Score`], with defaults filled in.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub(crate) struct Echo {
    /// The table of weights.
    pub mode: Mode,
    /// The skill's tier.
    pub tier: Tier,
    /// The skill was made from documentation alone.
    pub docs_only: bool,
    /// The provenance map stood in for the source.
    pub state2: bool,
    /// The skill is a stack.
    pub stack_skill: bool,
    /// The pass mark.
    pub threshold: Points,
    /// The percentages, before any deduction.
    pub scores: BTreeMap<Measure, Option<Points>>,
}

/// A cap, or the fallback to the 80% floor.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub(crate) struct Override {
    /// The final verdict.
    pub effective_result: Grade,
    /// Why the run fails whatever its total.
    pub cap_reason: Option<String>,
    /// The run missed its threshold and passes at 80.
    pub threshold_fallback: bool,
    /// The threshold that it missed.
    pub original_threshold: Option<Points>,
}

/// The price of a map and metadata that disagree about the exports.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub(crate) struct State2Deduction {
    /// By how many percent their union exceeds the smaller.
    pub divergence_pct: Points,
    /// Whether that cost points.
    pub applied: bool,
    /// Export coverage as measured.
    pub raw_export_coverage: Points,
    /// Export coverage as scored.
    pub export_coverage: Points,
}

impl Score {
    /// The final verdict, after caps and the fallback.
    pub(crate) fn verdict(&self) -> Grade {
        self.overridden.as_ref().map_or(self.result, |overridden| overridden.effective_result)
    }

    /// Why the run fails whatever its total.
    pub(crate) fn cap_reason(&self) -> Option<&str> {
        self.overridden.as_ref()?.cap_reason.as_deref()
    }

    /// The threshold that was missed, if the run passes only at the 80% floor.
    pub(crate) fn fell_back_from(&self) -> Option<Points> {
        self.overridden.as_ref()?.original_threshold
    }

    /// The threshold that the verdict rests on.
    pub(crate) fn effective_threshold(&self) -> Points {
        self.fell_back_from().map_or(self.threshold, |_| Points(DEFAULT_THRESHOLD))
    }
}

impl Measure {
    /// Every category, in SKF's order.
    pub(crate) const ALL: [Self; 5] =
        [Self::ExportCoverage, Self::SignatureAccuracy, Self::TypeCoverage, Self::Coherence, Self::ExternalValidation];

    /// The name in a table.
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::ExportCoverage => "Export Coverage",
            Self::SignatureAccuracy => "Signature Accuracy",
            Self::TypeCoverage => "Type Coverage",
            Self::Coherence => "Coherence",
            Self::ExternalValidation => "External Validation",
        }
    }

    pub(super) fn key(self) -> &'static str {
        match self {
            Self::ExportCoverage => "exportCoverage",
            Self::SignatureAccuracy => "signatureAccuracy",
            Self::TypeCoverage => "typeCoverage",
            Self::Coherence => "coherence",
            Self::ExternalValidation => "externalValidation",
        }
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        if whole as f64 == self.0 { serializer.serialize_i64(whole) } else { serializer.serialize_f64(self.0) }
    }
}
