//! What a reviewer should do, derived from the findings and the score alone.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::severity::Severity;
use crate::base::text::listed;

/// A completeness score under this asks for changes.
const LOWEST_SCORE: f64 = 70.0;

/// With a smaller share of its claims verified or refuted, a skill is not plainly approved.
pub(crate) const DECIDED_PERCENT: usize = 80;

/// What keeps a skill without findings from a plain approval.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Reservation<'a> {
    #[error("what it installs was not read: {}", listed(&Vec::from_iter(.0.iter().map(String::as_str))))]
    LackingPackages(&'a [String]),
    #[error("a link to its pages was not followed")]
    UnreadPages,
    #[error("only {decided}% of its claims are decided")]
    Undecided { decided: usize },
}

/// A review's verdict. No waiver or baseline changes it. The sterner compares greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub(crate) enum Recommendation {
    /// Something was verified, and no finding is above Info.
    Approve,
    /// There are Medium or Low findings, or much was not decided or not read.
    #[serde(rename = "Approve with Comments")]
    ApproveWithComments,
    /// There is a High finding or a score under 70, or nothing was verified.
    #[serde(rename = "Request Changes")]
    RequestChanges,
    /// There is a Critical finding.
    Block,
}

impl Recommendation {
    pub(crate) fn derive(gravest: Option<Severity>, score: Option<f64>, has_evidence: bool) -> Self {
        match gravest {
            Some(Severity::Critical) => Self::Block,
            Some(Severity::High) => Self::RequestChanges,
            _ if !has_evidence || score.is_some_and(|score| score < LOWEST_SCORE) => Self::RequestChanges,
            Some(Severity::Medium | Severity::Low) => Self::ApproveWithComments,
            Some(Severity::Info) | None => Self::Approve,
        }
    }

    /// The name in reports.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Approve => "Approve",
            Self::ApproveWithComments => "Approve with Comments",
            Self::RequestChanges => "Request Changes",
            Self::Block => "Block",
        }
    }
}

impl fmt::Display for Recommendation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::Recommendation::*;
    use super::Severity::*;
    use super::*;

    #[test]
    fn every_boundary() {
        for (gravest, at_70, under_70_or_unproved) in [
            (None, Approve, RequestChanges),
            (Some(Info), Approve, RequestChanges),
            (Some(Low), ApproveWithComments, RequestChanges),
            (Some(Medium), ApproveWithComments, RequestChanges),
            (Some(High), RequestChanges, RequestChanges),
            (Some(Critical), Block, Block),
        ] {
            assert_eq!(Recommendation::derive(gravest, None, true), at_70);
            assert_eq!(Recommendation::derive(gravest, Some(70.0), true), at_70);
            assert_eq!(Recommendation::derive(gravest, Some(69.99), true), under_70_or_unproved);
            assert_eq!(Recommendation::derive(gravest, Some(100.0), false), under_70_or_unproved);
        }
    }
}
