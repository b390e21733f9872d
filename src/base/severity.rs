//! How grave a finding is.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::error::Error;

/// SKF's five severities. The graver compares greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub enum Severity {
    /// An observation; it accuses nothing.
    Info,
    /// Wrong, and harmless to code written from the skill.
    Low,
    /// A gap that lowers the skill's worth.
    Medium,
    /// A gap that blocks at SKF's hard gate.
    High,
    /// A statement that makes an agent write broken code.
    Critical,
}

impl Severity {
    /// Every severity, gravest first.
    pub const ALL: [Self; 5] = [Self::Critical, Self::High, Self::Medium, Self::Low, Self::Info];

    /// The name as SKF's ledger spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Info => "Info",
            Self::Low => "Low",
            Self::Medium => "Medium",
            Self::High => "High",
            Self::Critical => "Critical",
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Severity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|severity| severity.name().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
            Error::invalid("not one of critical, high, medium, low and info", "name one of the five severities")
        })
    }
}
