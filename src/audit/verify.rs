//! `verify`: the guard, then every provenance rule.

use super::mend::{Fix, Mender};
use super::record::{self, Ledger};
use super::results::{Report, SkillReport};
use super::session::{Selection, Session};
use crate::base::error::Result;
use crate::base::outcome::Outcome;
use crate::base::severity::Severity;
use crate::rules::check::{Claims, Ruling, Truth};
use crate::rules::context::Context;
use crate::rules::examine;
use crate::rules::finding::Finding;
use crate::skill::{Layout, Skill};
use crate::source::{Guard, SourceOptions};

/// What [`verify`] does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// Which source to read, and how.
    pub source: SourceOptions,
    /// The mildest severity that fails a skill.
    pub fail_on: Severity,
    /// Mend what has one answer.
    pub fix: Option<Fix>,
    /// Append the findings to a gap ledger.
    pub ledger: Option<Ledger>,
    /// List every claim in the report, and not only the unverifiable ones.
    pub all_checks: bool,
}

impl Default for VerifyOptions {
    fn default() -> Self {
        Self { source: SourceOptions::default(), fail_on: Severity::Low, fix: None, ledger: None, all_checks: false }
    }
}

/// Checks each skill's lines, signatures, labels and citations against its source.
///
/// It never fails as a whole: a skill that cannot be audited is [`Outcome::Halted`], with its error.
pub fn verify(selection: &Selection, options: &VerifyOptions) -> Report {
    let mut session = Session::new(selection, &options.source);
    let mut stacks = Vec::new();
    let mut report = session.each(|layout, report| {
        let constituents = verify_one(&session, selection, layout, options, report)?;
        stacks.push((report.path.clone(), constituents));
        Ok(())
    });

    // A composed stack is checked through its constituents, which are audited but never changed unasked.
    let mut audited: Vec<_> = session.skills.iter().flatten().map(|it| it.package.clone()).collect();
    session.skills.clear();
    for part in stacks.iter().flat_map(|(_, parts)| parts) {
        if !audited.contains(&part.package) {
            audited.push(part.package.clone());
            session.skills.push(Ok(part.clone()));
        }
    }
    let read_only = VerifyOptions { fix: None, ledger: None, ..options.clone() };
    report.skills.extend(
        session.each(|layout, report| verify_one(&session, selection, layout, &read_only, report).map(drop)).skills,
    );
    for (stack, parts) in stacks.iter().filter(|(_, parts)| !parts.is_empty()) {
        let is_part = |skill: &&SkillReport| {
            parts.iter().any(|it| skill.path.as_ref().is_some_and(|path| skill.project.join(path) == it.package))
        };
        let results = report
            .skills
            .iter()
            .filter(is_part)
            .filter(|it| !it.sources.is_empty() && it.claims != Claims::default() || it.error.is_some());
        let worst = results.map(|it| it.result).max().unwrap_or(Outcome::Inconclusive).min(Outcome::Fail);
        if let Some(stack) = report.skills.iter_mut().find(|it| it.path == *stack) {
            let has_gap = stack.excluded.iter().any(|it| it.what.starts_with("the constituent"));
            let own = if stack.result == Outcome::Inconclusive && !has_gap { Outcome::Pass } else { stack.result };
            stack.result = own.max(worst);
        }
    }
    Report::new(report.skills, report.excluded)
}

/// Returns the skill's constituents.
fn verify_one(
    session: &Session<'_>,
    selection: &Selection,
    layout: &Layout,
    options: &VerifyOptions,
    report: &mut SkillReport,
) -> Result<Vec<Layout>> {
    let mender = options.fix.map(|fix| Mender::start(fix, layout)).transpose()?;
    let opened = session.open(Skill::load(layout)?, report)?;
    let audit = |skill: &Skill, report: &mut SkillReport| {
        let context = Context::new(skill, &opened.sources, &options.source);
        let examination = examine(&context);
        report.conclude(skill, &examination.rulings, examination.findings, options.all_checks);
        report.judge(options.fail_on);
    };
    audit(&opened.skill, report);
    if let Some(mender) = mender {
        mender.mend(&opened.skill, &selection.folder, report, audit)?;
    }
    if let Some(ledger) = &options.ledger {
        report.ledger = Some(record::append(ledger, layout, &report.findings)?);
    }
    Ok(opened.constituents)
}

impl SkillReport {
    pub(super) fn conclude(&mut self, skill: &Skill, rulings: &[Ruling<'_>], findings: Vec<Finding>, all_checks: bool) {
        let listed = rulings.iter().filter(|it| all_checks || it.verdict == Truth::Unverifiable);
        self.checks = listed.map(|it| it.to_check(skill)).collect();
        (self.claims, self.findings) = (Claims::count(rulings), findings);
    }

    pub(super) fn judge(&mut self, fail_on: Severity) {
        self.result = if self.findings.iter().any(|finding| finding.severity >= fail_on) {
            Outcome::Fail
        } else if !self.claims.any_verified() {
            Outcome::Inconclusive
        } else if self.sources.iter().any(|source| source.guard == Guard::Overridden) {
            Outcome::PassWithDrift
        } else {
            Outcome::Pass
        };
    }
}
