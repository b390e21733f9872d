//! What a team's gate makes of a report: the findings that count, the recommendation, waivers and baselines.

use std::path::Path;

use super::results::{Exclusion, Report, SkillReport};
use crate::base::error::{Error, Result};
use crate::base::files::Turn;
use crate::base::outcome::Outcome;
use crate::base::severity::Severity;
use crate::base::text::counted;
use crate::config::baseline::{Known, Records};
use crate::config::waiver::{Waiver, WaiverStatus, WaiverUse};
use crate::grade::recommendation::{DECIDED_PERCENT, Recommendation, Reservation};
use crate::rules::finding::{Deferral, Excuse, Finding};
use crate::rules::registry::{Rule, Workflow};
use crate::source::Guard;

const IGNORED: &str = "skf-audit.toml ignores that rule";

impl SkillReport {
    /// Sets the result from the findings that neither a waiver nor the baseline excuses.
    pub(super) fn judge(&mut self, fail_on: Severity) {
        self.result = if self.fails_at(fail_on) {
            Outcome::Fail
        } else if !self.has_evidence() || self.lacks_a_later_release || self.has_undecided_break {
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
        self.fail_on = severity;
        self.set_ignored_aside();
        let key = self.baseline_key().to_owned();
        self.policy.excuse(&self.name, &key, self.path.as_deref().unwrap_or_default(), &mut self.findings);
        self.findings.iter().any(|finding| self.is_failed_by(finding))
    }

    pub(crate) fn is_failed_by(&self, finding: &Finding) -> bool {
        finding.severity >= self.fail_on && finding.excuse.is_none()
    }

    fn set_ignored_aside(&mut self) {
        let policy = &self.policy;
        self.ignored = self.findings.extract_if(.., |it| policy.ignores(it.rule, it.severity)).collect();
        self.drift.iter_mut().for_each(|drift| drift.changes.retain(|it| !policy.ignores(it.rule, it.severity)));
        // A skill is audited again after a fix.
        self.excluded.retain(|exclusion| exclusion.reason != IGNORED);
        for group in self.ignored.chunk_by(|one, other| one.rule == other.rule) {
            let what = format!("{} of {}", counted(group.len(), "finding"), group[0].rule);
            self.excluded.push(Exclusion::new(what, IGNORED));
        }
    }

    /// With those that are ignored, since no setting changes what SKF is told.
    pub(super) fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().chain(&self.ignored)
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
        // A change that was accepted is no fault of the skill any more, but its sentences are still to be read.
        let weight = |it: &Finding| {
            if it.excuse == Some(Excuse::Accepted) { it.severity.min(Severity::Medium) } else { it.severity }
        };
        self.findings.iter().map(weight).max()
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

    /// The findings that the baseline excuses. A waived one stays out, or it would outlive its waiver.
    fn baselined(&self) -> impl Iterator<Item = (&Finding, Option<&Deferral>)> {
        self.findings.iter().filter_map(|finding| match &finding.excuse {
            Some(Excuse::Baselined { deferral }) => Some((finding, deferral.as_ref())),
            _ => None,
        })
    }

    fn records(&self) -> Records {
        let mut records = Records::default();
        for (finding, deferral) in self.baselined() {
            let identities = finding.identities(self.path.as_deref().unwrap_or_default());
            identities.for_each(|identity| records.add(identity, deferral));
        }
        records
    }
}

/// What went into a baseline.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct BaselineReport {
    /// The findings that it holds of this run.
    pub recorded: usize,
    /// The Critical findings that stay out for want of a [`Deferral`].
    pub left_out: usize,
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

    /// Whether `skill` keeps the run from passing.
    pub(crate) fn is_held_up_by(&self, skill: &SkillReport) -> bool {
        !skill.result.passes() && (!skill.stands_aside() || self.result == Outcome::Inconclusive)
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

    /// Records the findings of a run with [`Baseline::Rewritten`](crate::Baseline::Rewritten) in `file`, so that a
    /// later run fails only on new ones.
    ///
    /// What the file holds on other skills is kept, and so is what it holds on findings that this run could not see:
    /// those of another command's rules, or of a skill that verified nothing.
    pub fn write_baseline(&self, file: &Path) -> Result<BaselineReport> {
        let mut written = BaselineReport::default();
        let ran = || self.skills.iter().filter(|skill| skill.error.is_none());
        if ran().next().is_none() {
            return Ok(written);
        }
        let turn = Turn::at(file)?;
        let mut known = Known::read_or_empty(file)?;
        ran().for_each(|skill| known.forget(skill.baseline_key(), |rule| skill.was_checked_for(rule)));
        for skill in ran() {
            written.recorded += skill.baselined().count();
            written.left_out += skill.findings.iter().filter(|finding| finding.excuse.is_none()).count();
            known.add(skill.baseline_key(), skill.records());
        }
        known.write(file, turn)?;
        Ok(written)
    }
}

/// What each waiver did. One is unused only if the run could have used it.
fn waivers(skills: &[SkillReport]) -> Vec<WaiverUse> {
    let Some(policy) = skills.first().map(|skill| &skill.policy) else { return Vec::new() };
    let usage = |waiver: &Waiver| {
        let meant: Vec<_> = skills.iter().filter(|skill| waiver.is_for(&skill.name)).collect();
        let described = |skill: &&SkillReport| {
            let is_described = |it: &&Finding| it.occurrences().any(|place| waiver.describes(it, &place));
            skill.all_findings().filter(is_described).count()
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
