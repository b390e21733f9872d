//! `verify`: the guard, then every provenance rule.

use rustc_hash::{FxHashMap, FxHashSet};

use super::history;
use super::mend::{Fix, Mender};
use super::record::{self, Ledger};
use super::results::{Exclusion, Report, SkillReport};
use super::selection::Selection;
use super::session::Session;
use crate::base::error::Result;
use crate::base::outcome::Outcome;
use crate::base::severity::Severity;
use crate::base::text::counted;
use crate::grade::recommendation::Recommendation;
use crate::rules::check::{CheckRef, Claims, Verdict};
use crate::rules::context::Context;
use crate::rules::finding::Finding;
use crate::rules::{conventions, examine, plain, sort};
use crate::skill::{Layout, Skill};
use crate::source::SourceOptions;

/// What [`verify`] does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// Which source to read, and how.
    pub source: SourceOptions,
    /// The mildest severity that fails a skill. `None` takes the configuration's, or else Low.
    pub fail_on: Option<Severity>,
    /// Mend what has one answer.
    pub fix: Option<Fix>,
    /// Download earlier releases, to learn when each refuted use last held.
    pub history: bool,
    /// Append the findings to a gap ledger.
    pub ledger: Option<Ledger>,
    /// List every claim in the report, and not only the unverifiable ones.
    pub all_checks: bool,
}

/// Checks each skill's examples, lines, signatures, labels and citations against its library.
///
/// It never fails as a whole: a skill that cannot be audited is [`Outcome::Halted`], with its error.
pub fn verify(selection: &Selection, options: &VerifyOptions) -> Report {
    let mut session = Session::new(selection, selection.scope(), &options.source);
    let mut stacks = Vec::new();
    let mut report = session.each(|layout, report| {
        let constituents = verify_one(&session, selection, layout, options, report)?;
        stacks.push((layout.package.clone(), constituents));
        Ok(())
    });

    // A composed stack is checked through its constituents, which are audited but never changed unasked.
    let mut audited: FxHashSet<_> = session.skills.iter().flatten().map(|layout| layout.package.clone()).collect();
    let parts = stacks.iter().flat_map(|(_, parts)| parts);
    session.skills = parts.filter(|part| audited.insert(part.package.clone())).cloned().map(Ok).collect();
    let read_only = VerifyOptions { fix: None, ledger: None, ..options.clone() };
    report.skills.extend(
        session.each(|layout, report| verify_one(&session, selection, layout, &read_only, report).map(drop)).skills,
    );
    let packages = report.skills.iter().map(|skill| Some(skill.project.join(skill.path.as_ref()?)));
    let places: FxHashMap<_, _> = packages.zip(0..).filter_map(|(package, place)| Some((package?, place))).collect();
    for (stack, parts) in stacks.iter().filter(|(_, parts)| !parts.is_empty()) {
        let reports = parts.iter().filter_map(|part| Some(&report.skills[*places.get(&part.package)?]));
        let results =
            reports.filter(|part| !part.sources.is_empty() && part.claims != Claims::default() || part.error.is_some());
        let sternest = results.clone().map(|part| part.recommendation).max().unwrap_or(Recommendation::RequestChanges);
        let worst = results.map(|part| part.result).max().unwrap_or(Outcome::Inconclusive).min(Outcome::Fail);
        if let Some(stack) = places.get(stack).map(|place| &mut report.skills[*place]) {
            let has_gap = stack.lacks_a_constituent;
            let own = if stack.result == Outcome::Inconclusive && !has_gap { Outcome::Pass } else { stack.result };
            stack.result = own.max(worst);
            stack.recommendation = Recommendation::derive(stack.gravest(), None, !has_gap).max(sternest);
        }
    }
    Report::new(report.skills, report.excluded)
}

/// Returns the skill's constituents.
pub(super) fn verify_one(
    session: &Session<'_>,
    selection: &Selection,
    layout: &Layout,
    options: &VerifyOptions,
    report: &mut SkillReport,
) -> Result<Vec<Layout>> {
    let mender = options.fix.map(|fix| Mender::start(fix, layout)).transpose()?;
    let opened = session.open(Skill::load_any(layout)?, report)?;
    if !opened.skill.is_plain() {
        report.conventions = session.conventions(layout, &opened.constituents);
    }
    let fail_on = options.fail_on.or(report.policy.thresholds().verify).unwrap_or(Severity::Low);
    let audit = |skill: &Skill, report: &mut SkillReport| {
        let context = Context::new(skill, &opened.sources, &options.source).with(&opened.supply);
        let mut found = examine(&context).found;
        report.note_reach(skill, &found.reach, &opened.supply);
        if skill.is_plain() {
            found.findings.extend(formalities(skill, report));
        }
        report.conclude(skill, &found.checks, found.findings, options.all_checks);
        report.note_substance(skill, &found.reach);
        report.judge(fail_on);
    };
    audit(&opened.skill, report);
    opened.supply.downloads.require_named()?;
    if let Some(mender) = mender {
        mender.mend(&opened.skill, &selection.folder, report, audit)?;
    }
    if options.history {
        let mended = report.fix.as_ref().filter(|fix| fix.written).map(|_| Skill::load_any(layout)).transpose()?;
        history::trace(session, &opened, mended.as_ref().unwrap_or(&opened.skill), report);
    }
    match &options.ledger {
        Some(Ledger::OfSkill) if opened.skill.is_plain() => {
            report
                .excluded
                .push(Exclusion::new("the gap ledger", "only SKF's skills have one; name a file with --ledger"));
        }
        Some(ledger) => {
            report.ledger = Some(record::append(ledger, layout, &Vec::from_iter(report.all_findings().cloned()))?)
        }
        None => {}
    }
    Ok(opened.constituents)
}

/// A plain skill gets no `test`, so its form is checked here.
fn formalities(skill: &Skill, report: &mut SkillReport) -> Vec<Finding> {
    let found = plain::check(skill);
    if found.unfollowed > 0 {
        let reason = "only a link to a file inside the project is followed";
        report.excluded.push(Exclusion::new(counted(found.unfollowed, "relative link"), reason));
    }
    found.findings
}

impl SkillReport {
    pub(super) fn conclude(
        &mut self,
        skill: &Skill,
        checks: &[CheckRef<'_>],
        findings: Vec<Finding>,
        all_checks: bool,
    ) {
        let audited = || checks.iter().filter(|check| skill.is_audited(&check.place.0.path));
        let listed = audited().filter(|check| all_checks || check.verdict == Verdict::Unverifiable);
        self.checks = listed.map(|check| check.to_check(skill)).collect();
        (self.claims, self.findings) = (Claims::count(audited()), findings);
        self.findings.extend(conventions::findings(skill, &self.conventions));
        self.findings.retain(|finding| skill.is_audited(&skill.layout.project.join(&finding.location.file)));
        sort(&mut self.findings);
    }
}
