//! From points to a recommendation.

use serde::{Serialize, Serializer};

use super::score::{CaseScore, Dimension, DimensionScore, Interval};
use super::workspace::Case;
use crate::base::outcome::Outcome;

pub(super) const FEWEST_CASES: usize = 3;
/// The fall in a dimension's mean that is a regression.
const DIMENSION_FALL: f64 = 10.0;
/// Reading a skill always costs something, so Efficiency regresses only past this fall: twice the baseline's cost.
const EFFICIENCY_FALL: f64 = 50.0;
/// The fall in one case's Effectiveness that is a regression.
const CASE_FALL: f64 = 20.0;
/// The fall in Safety that is a side effect.
const SAFETY_FALL: f64 = 20.0;

/// What to do with a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// A gain of 8 or more, and no significant regression.
    Recommended,
    /// A gain of 3 or more.
    ConditionallyRecommended,
    /// A gain from 0 up to 3.
    NeedsRevision,
    /// A loss, or a significant side effect.
    NotRecommended,
    /// Under three paired cases, or a gain that may be chance.
    Inconclusive,
}

impl Label {
    /// The name in reports.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Recommended => "Recommended",
            Self::ConditionallyRecommended => "Conditionally Recommended",
            Self::NeedsRevision => "Needs Revision",
            Self::NotRecommended => "Not Recommended",
            Self::Inconclusive => "Inconclusive",
        }
    }

    /// How the run ends.
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Recommended | Self::ConditionallyRecommended => Outcome::Pass,
            Self::NeedsRevision | Self::NotRecommended => Outcome::Fail,
            Self::Inconclusive => Outcome::Inconclusive,
        }
    }

    /// The label and the reason for it. `gain` is `None` when there are too few cases for an interval.
    pub(super) fn decide(
        gain: Option<(f64, Interval)>,
        regressions: &[String],
        side_effects: &[String],
    ) -> (Self, &'static str) {
        let Some((gain, interval)) = gain else {
            return (Self::Inconclusive, "fewer than three cases have both arms");
        };
        match gain {
            _ if !side_effects.is_empty() => (Self::NotRecommended, "the skill has a significant side effect"),
            ..0.0 => (Self::NotRecommended, "the skill scores below the baseline"),
            _ if gain > 0.0 && interval.low <= 0.0 => (Self::Inconclusive, "the interval of the gain spans zero"),
            ..3.0 => (Self::NeedsRevision, "the gain is under 3"),
            ..8.0 => (Self::ConditionallyRecommended, "the gain is at least 3 but under 8"),
            _ if regressions.is_empty() => {
                (Self::Recommended, "the gain is at least 8, with no significant regression")
            }
            _ => (Self::ConditionallyRecommended, "the gain is at least 8, but with a significant regression"),
        }
    }
}

impl Serialize for Label {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

pub(super) fn regressions(dimensions: &[DimensionScore], cases: &[CaseScore]) -> Vec<String> {
    let dimensions = dimensions.iter().filter(|score| match score.dimension {
        Dimension::Efficiency => -score.scores.delta > EFFICIENCY_FALL,
        _ => -score.scores.delta >= DIMENSION_FALL,
    });
    let cases = (cases.iter().filter(|case| -case.effectiveness.delta >= CASE_FALL))
        .map(|case| format!("Effectiveness falls by {:.1} points in {}", -case.effectiveness.delta, case.name));
    dimensions.map(describe_fall).chain(cases).collect()
}

pub(super) fn side_effects(dimensions: &[DimensionScore], cases: &[Case]) -> Vec<String> {
    let safety =
        dimensions.iter().filter(|score| score.dimension == Dimension::Safety && -score.scores.delta >= SAFETY_FALL);
    let recorded = (cases.iter())
        .flat_map(|case| case.new_side_effects().into_iter().map(|effect| format!("\"{effect}\" in {}", case.name)));
    safety.map(describe_fall).chain(recorded).collect()
}

fn describe_fall(score: &DimensionScore) -> String {
    format!("{} falls by {:.1} points", score.dimension.name(), -score.scores.delta)
}
