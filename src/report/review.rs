//! The sentences about waivers, baselines and conventions that several formats share. None is escaped yet.

use crate::audit::{Report, SkillReport};
use crate::base::text::counted;
use crate::config::waiver::{WaiverStatus, WaiverUse};
use crate::grade::recommendation::Recommendation;
use crate::rules::conventions::{Adoption, Convention};
use crate::rules::coverage::Coverage;
use crate::rules::finding::{Deferral, Excuse, Finding};

pub(super) fn excuse(excuse: &Excuse) -> String {
    match excuse {
        Excuse::Waived { reason, expires } => format!("waived until {expires}: {reason}"),
        Excuse::Baselined { deferral: None } => "in the baseline".into(),
        Excuse::Baselined { deferral: Some(Deferral { reason, expires }) } => {
            format!("in the baseline until {expires}: {reason}")
        }
        Excuse::Accepted => "accepted".into(),
    }
}

/// How many of these findings fail no run, if any. The Critical ones of a baseline are always counted.
pub(super) fn excused<'f>(findings: impl IntoIterator<Item = &'f Finding>) -> Option<String> {
    let (mut waived, mut old, mut accepted, mut last_days) = (0, 0, 0, Vec::new());
    for excuse in findings.into_iter().flat_map(|finding| &finding.excuse) {
        match excuse {
            Excuse::Waived { .. } => waived += 1,
            Excuse::Baselined { deferral } => {
                old += 1;
                last_days.extend(deferral.as_ref().map(|deferral| deferral.expires));
            }
            Excuse::Accepted => accepted += 1,
        }
    }
    let critical = last_days.iter().min().map(|day| format!(" ({} Critical, until {day})", last_days.len()));
    let in_baseline = format!("in the baseline{}", critical.unwrap_or_default());
    let counts = [(waived, "waived"), (old, &in_baseline), (accepted, "accepted")];
    let counts: Vec<_> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, how)| format!("{count} {how}")).collect();
    (!counts.is_empty()).then(|| counts.join(", "))
}

/// The recommendation, with its reason where no finding shows that.
pub(super) fn recommendation(skill: &SkillReport) -> String {
    match skill.reservation().filter(|_| skill.recommendation == Recommendation::ApproveWithComments) {
        Some(reservation) => format!("{} ({reservation})", skill.recommendation),
        None => skill.recommendation.to_string(),
    }
}

/// The figure that sums up a run of `test` or `drift`.
pub(super) fn figure(skill: &SkillReport) -> Option<String> {
    let drift = skill.drift.as_ref().and_then(|drift| drift.drift_score).map(|score| format!("drift {}", score.name()));
    drift.or_else(|| completeness(skill))
}

fn completeness(skill: &SkillReport) -> Option<String> {
    let Coverage { documented, total, basis, .. } = skill.coverage.as_ref()?;
    let score =
        skill.score.as_ref().map_or("blocked at the hard gate".into(), |score| format!("score {}%", score.total_score));
    let caveat = if skill.has_evidence() { "" } else { "; nothing was verified against the source" };
    Some(format!("{score}; {documented} of {total} documented; denominator: {basis}{caveat}"))
}

/// A line for each convention. A skill that has no neighbours gets none, unless `always`.
pub(super) fn conventions(skill: &SkillReport, always: bool) -> Vec<String> {
    let line = |&Convention { rule, status, sampled, adopted }: &Convention| {
        let effect = if status == Adoption::Absent { ", so not applicable" } else { "" };
        format!("{rule} is {}{effect}: {adopted} of {sampled} other skills keep it", status.name())
    };
    match skill.conventions.first() {
        Some(first) if first.sampled == 0 && !always => Vec::new(),
        Some(first) if first.status == Adoption::Unknown => {
            vec![format!("unknown, so not applicable: {} to compare with", counted(first.sampled, "other skill"))]
        }
        _ => skill.conventions.iter().map(line).collect(),
    }
}

/// A line for each waiver that has expired or is unused.
pub(super) fn idle_waivers(report: &Report) -> impl Iterator<Item = String> {
    report.waivers.iter().filter_map(|WaiverUse { waiver, status, findings }| {
        let scope = [&waiver.skill, &waiver.export, &waiver.fault, &waiver.file].into_iter().flatten();
        let name = scope.fold(waiver.rule.to_string(), |name, part| format!("{name}, {part}"));
        match status {
            WaiverStatus::Applied => None,
            WaiverStatus::Unused => Some(format!("Unused waiver ({name}): it describes no finding of this run")),
            WaiverStatus::Expired => Some(format!(
                "Expired waiver ({name}): its last day was {}, and it describes {}",
                waiver.expires(),
                counted(*findings, "finding")
            )),
        }
    })
}
