//! What the scorer is told about a run.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::Serialize;

use super::output::Measure;
use crate::base::confidence::Confidence;
use crate::base::error::Error;
use crate::rules::coverage::State2Counts;

/// The pass mark when none is given, and the floor that a higher one falls back to.
pub(crate) const DEFAULT_THRESHOLD: f64 = 80.0;

/// Which table of weights applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    /// A single skill. Coherence is not scored.
    Naive,
    /// A stack.
    Contextual,
}

/// The tools that a skill was forged with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub enum Tier {
    /// No parser, so signatures and types are not scored.
    Quick,
    /// With ast-grep.
    Forge,
    /// With ast-grep and semantic search.
    #[serde(rename = "Forge+")]
    ForgePlus,
    /// With every tool.
    Deep,
}

/// Percentages, where they were measured.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scores {
    pub(crate) export_coverage: f64,
    pub(crate) signature_accuracy: Option<f64>,
    pub(crate) type_coverage: Option<f64>,
    pub(crate) coherence: Option<f64>,
    pub(crate) external_validation: Option<f64>,
}

/// As in SKF, `confidence` sets neither `docs_only` nor `state2`.
#[derive(Clone, Debug)]
pub(crate) struct ScoreInput {
    pub(crate) mode: Mode,
    pub(crate) tier: Tier,
    pub(crate) scores: Scores,
    pub(crate) threshold: f64,
    /// A total below the threshold fails even if it reaches 80.
    pub(crate) strict_threshold: bool,
    pub(crate) docs_only: bool,
    /// The provenance map stood in for the source.
    pub(crate) state2: bool,
    pub(crate) state2_counts: Option<State2Counts>,
    pub(crate) stack_skill: bool,
    pub(crate) reference_app: bool,
    pub(crate) confidence: Confidence,
    /// Anything but `ok` fails the run.
    pub(crate) tooling_status: String,
}

impl ScoreInput {
    /// A healthy run on the full source, at the default threshold.
    pub(crate) fn new(mode: Mode, tier: Tier, scores: Scores) -> Self {
        Self {
            mode,
            tier,
            scores,
            threshold: DEFAULT_THRESHOLD,
            strict_threshold: false,
            docs_only: false,
            state2: false,
            state2_counts: None,
            stack_skill: false,
            reference_app: false,
            confidence: Confidence::Full,
            tooling_status: "ok".into(),
        }
    }
}

impl Scores {
    pub(super) fn get(&self, measure: Measure) -> Option<f64> {
        match measure {
            Measure::ExportCoverage => Some(self.export_coverage),
            Measure::SignatureAccuracy => self.signature_accuracy,
            Measure::TypeCoverage => self.type_coverage,
            Measure::Coherence => self.coherence,
            Measure::ExternalValidation => self.external_validation,
        }
    }
}

impl Mode {
    pub(super) const ALL: [Self; 2] = [Self::Naive, Self::Contextual];

    /// The name as SKF spells it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Naive => "naive",
            Self::Contextual => "contextual",
        }
    }
}

impl Tier {
    pub(super) const ALL: [Self; 4] = [Self::Quick, Self::Forge, Self::ForgePlus, Self::Deep];

    /// The name as SKF spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Quick => "Quick",
            Self::Forge => "Forge",
            Self::ForgePlus => "Forge+",
            Self::Deep => "Deep",
        }
    }
}

impl FromStr for Tier {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        (Self::ALL.into_iter().find(|tier| tier.name().eq_ignore_ascii_case(text.trim())))
            .ok_or_else(|| Error::invalid("not one of Quick, Forge, Forge+ and Deep", "name one of the four tiers"))
    }
}
