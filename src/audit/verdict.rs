//! A skill's audit as a judge's verdict.

use super::results::{DriftReport, SkillReport};
use crate::base::severity::Severity;
use crate::grade::verdict::{ReviewRecord, UnitScore};
use crate::rules::check::Tally;

impl SkillReport {
    /// The audit in the form that review pipelines take. After `test` its score is the completeness score. A run that
    /// verified nothing, or that the hard gate blocked, scores 0.
    pub(crate) fn verdict(&self) -> ReviewRecord {
        let (score, criteria) = match (&self.drift, &self.coverage) {
            _ if self.error.is_some() => (None, Vec::new()),
            (Some(drift), _) => {
                let score = steadiness(drift, self.claims.together());
                (score, vec![("drift", score)])
            }
            (None, Some(coverage)) => {
                let documented = ("coverage", UnitScore::share(coverage.documented as f64, coverage.total as f64));
                let score = self.score.as_ref().and_then(|score| UnitScore::share(score.total_score.0, 100.0));
                (score, self.claim_criteria().chain([documented]).collect())
            }
            (None, None) => (accuracy(self.claims.together()), self.claim_criteria().collect()),
        };
        let passed = self.result.passes();
        ReviewRecord::new(
            self.name.clone(),
            score.filter(|_| self.has_evidence()).unwrap_or_default(),
            passed,
            &criteria,
        )
    }

    fn claim_criteria(&self) -> impl Iterator<Item = (&'static str, Option<UnitScore>)> {
        self.claims.by_kind().map(|(name, tally)| (name, accuracy(tally)))
    }
}

/// The true share of the claims that could be decided.
fn accuracy(tally: Tally) -> Option<UnitScore> {
    UnitScore::share(tally.verified as f64, (tally.verified + tally.refuted) as f64)
}

/// The share of what was compared that has no change above Low. An added export or a changed file counts as one more.
fn steadiness(drift: &DriftReport, entries: Tally) -> Option<UnitScore> {
    drift.drift_score?;
    let changed = || drift.changes.iter().filter(|change| change.severity > Severity::Low);
    let unmapped = changed().filter(|change| change.entry_index.is_none()).count();
    let compared = (entries.verified + entries.refuted + unmapped).max(1);
    UnitScore::share(compared.saturating_sub(changed().count()) as f64, compared as f64)
}
