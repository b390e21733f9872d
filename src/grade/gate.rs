//! The hard gate: a skill with a Critical or High gap is never scored.

use std::path::Path;

use serde_json::{Value, json};

use super::ledger::{self, Record};
use crate::base::error::Result;
use crate::base::severity::Severity;

pub(crate) const BLOCKED: &str = "hard-gate-blocked";

pub(crate) fn blocks(severity: Severity) -> bool {
    severity >= Severity::High
}

/// The hard gate's decision on a ledger.
#[derive(Clone, Debug)]
pub struct Gate {
    /// Gravest first.
    pub(super) records: Vec<Record>,
}

impl Gate {
    pub(super) fn of_ledger(path: &Path) -> Result<Self> {
        ledger::read(path).map(|records| Self { records })
    }

    /// Whether the ledger holds a Critical or High gap.
    pub(crate) fn is_blocked(&self) -> bool {
        self.blocking().next().is_some()
    }

    /// How many gaps have this severity.
    pub(crate) fn count(&self, severity: Severity) -> usize {
        self.records.iter().filter(|record| record.gap.severity == severity).count()
    }

    pub(super) fn blocking(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(|record| blocks(record.gap.severity))
    }

    pub(super) fn decision(&self) -> &'static str {
        if self.is_blocked() { "blocked" } else { "passed" }
    }

    pub(super) fn counts(&self) -> Value {
        Severity::ALL.into_iter().map(|severity| (severity.name(), self.count(severity))).collect()
    }

    /// With the keys of SKF's own gate, and the scorer's `result`.
    pub(super) fn to_json(&self) -> Value {
        let describe = |Record { id, gap, .. }: &Record| {
            json!({
                "id": id,
                "severity": gap.severity,
                "category": gap.category,
                "title": gap.title,
                "source": gap.source,
                "remediation": gap.remediation,
            })
        };
        let blocking: Vec<_> = self.blocking().map(describe).collect();
        json!({
            "gate": self.decision(),
            "result": self.is_blocked().then_some("FAIL"),
            "halt_reason": self.is_blocked().then_some(BLOCKED),
            "counts": self.counts(),
            "blocking_count": blocking.len(),
            "non_blocking_count": self.records.len() - blocking.len(),
            "blocking": blocking,
        })
    }
}
