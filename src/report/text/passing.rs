//! One summary for all the skills of a run that give its user nothing to do.

use std::collections::BTreeSet;

use super::{NAMES, Text, row, rows, some_of};
use crate::audit::{Report, SkillReport};
use crate::base::severity::Severity;
use crate::base::text::counted;
use crate::report::{printable, review};
use crate::rules::check::Tally;

/// The things that were left out, and are listed.
const LEFT_OUT: usize = 5;

/// Whether a skill is one of several, passes, and has no finding, change, score or record to show.
pub(super) fn has_no_news(report: &Report, skill: &SkillReport) -> bool {
    let is_open = |severity: Severity| severity > Severity::Info || skill.drift.is_some();
    report.skills.len() > 1
        && !report.is_held_up_by(skill)
        && !skill.findings.iter().any(|finding| finding.excuse.is_none() && is_open(finding.severity))
        && skill.fix.as_ref().is_none_or(|fix| fix.files.is_empty())
        && skill.drift.as_ref().is_none_or(|drift| drift.compared.is_empty())
        && skill.coverage.is_none()
        && skill.ledger.is_none()
}

impl Text {
    pub(super) fn passing(&self, skills: &[&SkillReport]) -> String {
        let (aside, passed): (Vec<&SkillReport>, Vec<_>) = skills.iter().partition(|skill| skill.stands_aside());
        let names = |skills: &[&SkillReport]| some_of(&Vec::from_iter(skills.iter().map(|it| &it.name)), NAMES);
        let title = |skills: &[&SkillReport]| {
            format!("{} {}", if skills.len() == 1 { "Skill" } else { "Skills" }, self.bold(names(skills)))
        };
        let mut out = String::new();
        if let Some(result) = passed.iter().map(|skill| skill.result).max() {
            out += &format!("{}: {}\n", title(&passed), self.outcome(result));
        }
        if !aside.is_empty() {
            out += &format!("{}: nothing to verify\n", title(&aside));
        }
        let findings = || skills.iter().flat_map(|skill| &skill.findings);
        let remarks = findings().filter(|finding| finding.excuse.is_none()).count();
        out += &rows("findings", (remarks > 0).then(|| format!("{remarks} Info")));
        out += &rows("excused", review::excused(findings()));
        if !passed.is_empty() {
            let sum = |count: fn(Tally) -> usize| passed.iter().map(|it| count(it.claims.together())).sum::<usize>();
            let [verified, refuted] = [sum(|it| it.verified), sum(|it| it.refuted)];
            let unverifiable = sum(|it| it.unverifiable);
            out += &row("claims", format!("{verified} verified, {refuted} refuted, {unverifiable} unverifiable"));
        }
        let doubtful: Vec<_> = passed.iter().copied().filter(|skill| skill.reservation().is_some()).collect();
        out += &rows("caveat", (!doubtful.is_empty()).then(|| format!("much is unchecked in {}", names(&doubtful))));
        let releases = BTreeSet::from_iter(passed.iter().flat_map(|skill| &skill.packages).map(super::facts::release));
        out += &rows("read", (!releases.is_empty()).then(|| some_of(&Vec::from_iter(releases), NAMES)));
        out += &rows("left out", left_out(skills));
        if out.is_empty() { out } else { out + "\n" }
    }
}

fn left_out(skills: &[&SkillReport]) -> Vec<String> {
    let all = skills.iter().flat_map(|skill| skill.excluded.iter().map(move |exclusion| (skill, exclusion)));
    let more = all.clone().count().checked_sub(LEFT_OUT).filter(|more| *more > 0);
    let shown = all.take(LEFT_OUT).map(|(skill, it)| format!("{}: {}: {}", skill.name, it.what, it.reason));
    let more = more.map(|more| format!("and {} (--verbose shows all)", counted(more, "other")));
    shown.map(|line| printable(&line).into_owned()).chain(more).collect()
}
