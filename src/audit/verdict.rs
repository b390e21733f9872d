//! A skill's audit as a judge's verdict.

use super::results::SkillReport;
use crate::base::outcome::Outcome;
use crate::grade::verdict::{UnitScore, Verdict};
use crate::rules::check::Tally;

impl SkillReport {
    /// The audit in the form that review pipelines take. After `test` its score is the completeness
    /// score. A run that verified nothing, or that the hard gate blocked, scores 0.
    pub fn verdict(&self) -> Verdict {
        let claims = self.claims;
        let kinds = [("lines", claims.lines), ("signatures", claims.signatures), ("citations", claims.citations)];
        let evaluated = kinds.into_iter().filter(|(_, tally)| tally.total() > 0);
        let mut criteria: Vec<_> = evaluated.map(|(name, tally)| (name, accuracy(tally))).collect();
        let score = match &self.coverage {
            Some(coverage) => {
                criteria.push(("coverage", UnitScore::share(coverage.documented as f64, coverage.total as f64)));
                self.score.as_ref().and_then(|score| UnitScore::share(score.total_score.0, 100.0))
            }
            None => accuracy(claims.together()),
        };
        let score = score.filter(|_| self.has_evidence());
        let passed = matches!(self.result, Outcome::Pass | Outcome::PassWithDrift);
        Verdict::new(self.name.clone(), score.unwrap_or_default(), passed, &criteria)
    }
}

/// The true share of the claims that could be decided.
fn accuracy(tally: Tally) -> Option<UnitScore> {
    UnitScore::share(tally.verified as f64, (tally.verified + tally.refuted) as f64)
}
