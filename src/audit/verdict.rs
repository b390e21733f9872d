//! A skill's audit as a judge's verdict.

use super::results::SkillReport;
use crate::base::outcome::Outcome;
use crate::grade::verdict::{UnitScore, Verdict};
use crate::rules::check::Tally;

impl SkillReport {
    /// The audit in the form that review pipelines take. A run that verified nothing scores 0.
    pub fn verdict(&self) -> Verdict {
        let claims = self.claims;
        let kinds = [("lines", claims.lines), ("signatures", claims.signatures), ("citations", claims.citations)];
        let evaluated = kinds.into_iter().filter(|(_, tally)| tally.total() > 0);
        let criteria: Vec<_> = evaluated.map(|(name, tally)| (name, accuracy(tally))).collect();
        let score = accuracy(claims.together()).filter(|_| self.has_evidence());
        let passed = matches!(self.result, Outcome::Pass | Outcome::PassWithDrift);
        Verdict::new(self.name.clone(), score.unwrap_or_default(), passed, &criteria)
    }
}

/// The true share of the claims that could be decided.
fn accuracy(tally: Tally) -> Option<UnitScore> {
    UnitScore::share(tally.verified as f64, (tally.verified + tally.refuted) as f64)
}
