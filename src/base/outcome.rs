//! How a run ended, and the exit status that says so.

use schemars::JsonSchema;
use serde::Serialize;

/// The result of a run. The worse compares greater, so `max` joins several skills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// Something was verified and nothing fails.
    Pass,
    /// A pass, but on another commit than the pin.
    PassWithDrift,
    /// Nothing fails, but nothing was verified against source, or there is too little to score.
    Inconclusive,
    /// A finding reaches the failing severity, or the score is too low.
    Fail,
    /// The run could not be made.
    Halted,
}

impl Outcome {
    pub(crate) fn passes(self) -> bool {
        matches!(self, Self::Pass | Self::PassWithDrift)
    }

    /// The exit status, the same as the `exit_code` of SKF's Test Skill.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Pass => 0,
            Self::Halted => 1,
            Self::Fail => 2,
            Self::Inconclusive => 3,
            Self::PassWithDrift => 4,
        }
    }

    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::PassWithDrift => "pass-with-drift",
            Self::Inconclusive => "inconclusive",
            Self::Fail => "fail",
            Self::Halted => "halted",
        }
    }
}
