//! What a team's gate makes of a report: the findings that count, the recommendation, waivers and baselines.

use std::path::Path;

use super::results::{Exclusion, Report, SkillReport};
use crate::base::error::{Error, Result};
use crate::base::files::Turn;
use crate::base::outcome::Outcome;
use crate::base::severity::Severity;
use crate::config::baseline::{Counts, Known};
use crate::config::waiver::{Waiver, WaiverStatus, WaiverUse};
use crate::grade::recommendation::{DECIDED_PERCENT, Recommendation, Reservation};
use crate::rules::finding::{Excuse, Finding};
use crate::rules::registry::{Rule, Workflow};
use crate::source::Guard;

impl SkillReport {
    /// Sets the result from the findings that neither a waiver nor the baseline excuses.
    pub(super) fn judge(&mut self, fail_on: Severity) {
        self.result = if self.fails_at(fail_on) {
            Outcome::Fail
        } else if !self.has_evidence() || self.lacks_a_later_release {
            Outcome::Inconclusive
        } else if self.sources.iter().any(|source| source.guard == Guard::Overridden) {
            Outcome::PassWithDrift
        } else {
            Outcome::Pass
        };
    }

    /// The user has reviewed the changes, so none fails the run.
    pub(super) fn accept_findings(&mut self) {
        self.findings.iter_mut().for_each(|finding| _ = finding.excuse.get_or_insert(Excuse::Accepted));
        self.result = Outcome::Pass;
    }

    /// Marks the excused findings, and tells whether any other reaches `severity`.
    pub(super) fn fails_at(&mut self, severity: Severity) -> bool {
        let key = self.baseline_key().to_owned();
        self.policy.excuse(&self.name, &key, self.path.as_deref().unwrap_or_default(), &mut self.findings);
        self.findings.iter().any(|finding| finding.severity >= severity && finding.excuse.is_none())
    }

    /// Plain skills in several folders of a project may have one name.
    fn baseline_key(&self) -> &str {
        self.path.as_deref().filter(|path| self.is_plain && !path.is_empty()).unwrap_or(&self.name)
    }

    pub(crate) fn has_evidence(&self) -> bool {
        let was_compared = self.drift.as_ref().is_some_and(|drift| drift.drift_score.is_some());
        self.error.is_none() && (was_compared || self.is_borne_out || self.claims.any_verified())
    }

    /// Whether it is inconclusive only because there was nothing to verify.
    pub(crate) fn stands_aside(&self) -> bool {
        self.nothing_to_verify && self.result == Outcome::Inconclusive
    }

    fn was_checked_for(&self, rule: Rule) -> bool {
        let is_of_this_command = match rule.workflow() {
            Workflow::Verify => self.drift.is_none(),
            Workflow::Test if self.is_plain => rule.plain_severity().is_some() && self.drift.is_none(),
            Workflow::Test => self.coverage.is_some(),
            Workflow::Drift => self.drift.is_some(),
        };
        is_of_this_command && self.has_evidence()
    }

    pub(super) fn gravest(&self) -> Option<Severity> {
        self.findings.iter().map(|finding| finding.severity).max()
    }

    /// Why too much of it is unchecked for a plain approval.
    pub(crate) fn reservation(&self) -> Option<Reservation<'_>> {
        let claims = self.claims.together();
        let decided = (100 * (claims.verified + claims.refuted)).checked_div(claims.total()).unwrap_or(100);
        if !self.lacking_packages.is_empty() {
            Some(Reservation::LackingPackages(&self.lacking_packages))
        } else if self.has_unread_pages {
            Some(Reservation::UnreadPages)
        } else {
            (decided < DECIDED_PERCENT).then_some(Reservation::Undecided { decided })
        }
    }

    pub(super) fn recommend(&mut self) {
        let score = self.score.as_ref().map(|score| score.total_score.0);
        self.recommendation = Recommendation::derive(self.gravest(), score, self.has_evidence());
        if self.reservation().is_some() {
            self.recommendation = self.recommendation.max(Recommendation::ApproveWithComments);
        }
        if self.drift.as_ref().is_some_and(|drift| !drift.obstacles.is_empty()) {
            self.recommendation = self.recommendation.max(Recommendation::RequestChanges);
        }
    }

    /// A waived finding stays out, or it would outlive its waiver.
    fn baseline(&self) -> Counts {
        let is_waived = |finding: &Finding| matches!(finding.excuse, Some(Excuse::Waived { .. }));
        let mut counts = Counts::new();
        for finding in
            self.findings.iter().filter(|finding| finding.severity < Severity::Critical && !is_waived(finding))
        {
            *counts.entry(finding.identity(self.path.as_deref().unwrap_or_default())).or_default() += 1;
        }
        counts
    }
}

impl Report {
    pub(crate) fn new(skills: Vec<SkillReport>, excluded: Vec<Exclusion>) -> Self {
        let is_any_verified = skills.iter().any(SkillReport::has_evidence);
        let deciding = || skills.iter().filter(|skill| !(is_any_verified && skill.stands_aside()));
        Self {
            result: deciding().map(|skill| skill.result).max().unwrap_or(Outcome::Inconclusive),
            recommendation: deciding()
                .map(|skill| skill.recommendation)
                .max()
                .unwrap_or(Recommendation::RequestChanges),
            waivers: waivers(&skills),
            skills,
            excluded,
        }
    }

    /// The skills that may lack findings which another run of the same command gives. Where other skills were
    /// verified, a library that is not at hand is taken to be so in every run.
    pub(crate) fn incomplete_skills(&self) -> impl Iterator<Item = &SkillReport> {
        let is_any_verified = self.skills.iter().any(SkillReport::has_evidence);
        self.skills.iter().filter(move |skill| {
            let is_unread = !is_any_verified && skill.result == Outcome::Inconclusive && !skill.nothing_to_verify;
            skill.result == Outcome::Halted || skill.has_failed_download || is_unread
        })
    }

    /// This report, for a run that `error` stopped after its audits, as when its baseline cannot be written.
    pub fn halted_by(&self, error: &Error) -> Self {
        let mut skills = self.skills.clone();
        for skill in skills.iter_mut().filter(|skill| skill.error.is_none()) {
            skill.halt(error.clone());
            skill.recommend();
        }
        Self::new(skills, self.excluded.clone())
    }

    /// Records the findings in `file`, so that a later run fails only on new ones, and gives their number.
    ///
    /// Critical and waived findings stay out. What the file holds on other skills is kept, and so is what it holds on
    /// findings that this run could not see: those of another command's rules, or of a skill that verified nothing.
    pub fn write_baseline(&self, file: &Path) -> Result<usize> {
        let turn = Turn::at(file)?;
        let (mut known, mut total) = (Known::read_or_empty(file)?, 0);
        let ran = || self.skills.iter().filter(|skill| skill.error.is_none());
        ran().for_each(|skill| known.forget(skill.baseline_key(), |rule| skill.was_checked_for(rule)));
        for skill in ran() {
            let counts = skill.baseline();
            total += counts.values().sum::<usize>();
            known.add(skill.baseline_key(), counts);
        }
        if ran().next().is_some() {
            known.write(file, turn)?;
        }
        Ok(total)
    }
}

/// What each waiver did. One is unused only if the run could have used it.
fn waivers(skills: &[SkillReport]) -> Vec<WaiverUse> {
    let Some(policy) = skills.first().map(|skill| &skill.policy) else { return Vec::new() };
    let usage = |waiver: &Waiver| {
        let meant: Vec<_> = skills.iter().filter(|skill| waiver.is_for(&skill.name)).collect();
        let described = |skill: &&SkillReport| {
            skill.findings.iter().filter(|finding| waiver.describes(&skill.name, finding)).count()
        };
        let findings = meant.iter().map(described).sum();
        let saw_all = policy.is_whole_project || waiver.skill.is_some() && !meant.is_empty();
        let status = match findings {
            _ if !waiver.holds_on(policy.today) => WaiverStatus::Expired,
            1.. => WaiverStatus::Applied,
            0 if saw_all && meant.iter().all(|skill| skill.was_checked_for(waiver.rule)) => WaiverStatus::Unused,
            0 => return None,
        };
        Some(WaiverUse { waiver: waiver.clone(), status, findings })
    };
    policy.config.waivers.iter().filter_map(usage).collect()
}
