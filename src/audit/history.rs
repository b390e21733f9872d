//! `--history`: in which earlier release each refuted use last held.
//!
//! A use may be too new for the oldest releases as well, so a plain bisection could miss where it holds. The search
//! goes back in steps that double, and bisects only once it has met a release that has the use.

use std::collections::{BTreeMap, BTreeSet};

use super::results::{Exclusion, FittingRelease, SkillReport};
use super::session::{Opened, Session};
use crate::base::severity::Severity;
use crate::base::text::counted;
use crate::rules::check::Verdict;
use crate::rules::context::Context;
use crate::rules::examine_uses;
use crate::rules::finding::{Finding, History, Location};
use crate::skill::Skill;
use crate::source::{PackageSpec, Progress, Supply};

/// What one release makes of a skill.
#[derive(Default)]
struct Probe {
    /// The worst at each place.
    verdicts: BTreeMap<Location, Verdict>,
    /// The callees whose arguments were found wanting, and so were all looked at.
    judged: BTreeSet<Location>,
    /// The files in which it refutes something.
    refuting: BTreeSet<String>,
}

/// The earlier releases of one package, the newest first, and those that have been read.
struct Bisection<'a> {
    session: &'a Session<'a>,
    opened: &'a Opened,
    skill: &'a Skill,
    current: &'a PackageSpec,
    versions: Vec<String>,
    /// By the index of the version.
    probes: BTreeMap<usize, Result<Probe, String>>,
}

/// Gives each finding of `report` that a release refutes its history. `skill` is what the findings stand in.
pub(super) fn trace(session: &Session<'_>, opened: &Opened, skill: &Skill, report: &mut SkillReport) {
    let is_refutation = |finding: &Finding| finding.severity > Severity::Info && finding.fault.is_some();
    let mut releases: Vec<_> =
        report.findings.iter().filter(|it| is_refutation(it)).filter_map(|it| it.release.clone()).collect();
    releases.sort_by_cached_key(ToString::to_string);
    releases.dedup();
    for current in &releases {
        let what = format!("the history of {}", current.name);
        let versions = match session.store.versions_before(current) {
            Ok(versions) => versions,
            Err(cause) => {
                report.excluded.push(Exclusion::new(what, cause.to_string()));
                continue;
            }
        };
        let mut bisection = Bisection { session, opened, skill, current, versions, probes: BTreeMap::new() };
        let is_own = |finding: &&mut Finding| is_refutation(finding) && finding.release.as_ref() == Some(current);
        let mut findings: Vec<_> = report.findings.iter_mut().filter(is_own).collect();
        findings.iter().for_each(|finding| bisection.search(finding));
        // A release that was read for one finding may narrow the range of another.
        findings.iter().for_each(|finding| bisection.search(finding));
        findings.iter_mut().for_each(|finding| finding.history = Some(bisection.history(finding)));
        let version = bisection.fitting(&findings).map(str::to_owned);
        report.fitting_releases.push(FittingRelease { package: current.name.clone(), version });
        let failures = bisection.probes.into_values().filter_map(Result::err);
        report.excluded.extend(failures.map(|reason| Exclusion::new(format!("part of {what}"), reason)));
    }
    let untraced =
        report.findings.iter().filter(|it| it.severity == Severity::Critical && it.release.is_none()).count();
    if untraced > 0 {
        let reason = "only a release from PyPI, npm or crates.io has one; `drift` follows a repository";
        report.excluded.push(Exclusion::new(format!("the history of {}", counted(untraced, "finding")), reason));
    }
}

impl Bisection<'_> {
    /// Reads releases until the newest that has the use stands right beside one that was read and lacks it.
    fn search(&mut self, finding: &Finding) {
        let Some(oldest) = self.versions.len().checked_sub(1) else { return };
        let mut steps = (0..).map(|power| (1_usize << power) - 1).take_while(|index| *index < oldest).chain([oldest]);
        loop {
            let next = match self.last_true(finding) {
                Some(holds) => {
                    let unread = self.probes.range(..holds).next_back().map_or(0, |(newer, _)| newer + 1);
                    (unread < holds).then(|| unread.midpoint(holds))
                }
                None => steps.next(),
            };
            match next {
                Some(index) => self.read(index),
                None => return,
            }
        }
    }

    fn read(&mut self, index: usize) {
        if !self.probes.contains_key(&index) {
            let probe = self.probe(&self.versions[index]);
            self.probes.insert(index, probe);
        }
    }

    fn probe(&self, version: &str) -> Result<Probe, String> {
        let (session, current, skill) = (self.session, self.current, self.skill);
        let wishes = self.opened.supply.wishes().with_release(current, version);
        let wishes = wishes.ok_or_else(|| format!("`{version}` is no version"))?;
        let (read, earlier) = (self.probes.len() + 1, self.versions.len());
        session.options.report(Progress::Bisecting { release: &wishes.requested[0], read, earlier });
        let supply = Supply::new(&session.store, wishes);
        if let Some(failure) = supply.failure_of(current.ecosystem, &current.name) {
            return Err(failure.to_string());
        }
        let context = Context::new(skill, &self.opened.sources, session.options).with(&supply);
        let (found, mut probe) = (examine_uses(&context), Probe::default());
        for check in &found.checks {
            let worst = probe.verdicts.entry(Location::of(skill, check.place.0, check.place.1.start));
            worst.and_modify(|worst| *worst = check.verdict.max(*worst)).or_insert(check.verdict);
        }
        for finding in found.findings.iter().filter(|finding| finding.severity > Severity::Info) {
            probe.judged.extend(finding.occurrences().filter_map(|place| place.callee));
            if finding.release.as_ref().is_some_and(|own| own.is_named(current.ecosystem, &current.name)) {
                probe.refuting.extend(finding.occurrences().map(|place| place.location.file));
            }
        }
        Ok(probe)
    }

    /// Each release that was read, the newest first, with its verdict on the use.
    fn verdicts(&self, finding: &Finding) -> impl DoubleEndedIterator<Item = (usize, Verdict)> {
        self.probes.iter().filter_map(|(index, probe)| Some((*index, probe.as_ref().ok()?.verdict_on(finding))))
    }

    fn last_true(&self, finding: &Finding) -> Option<usize> {
        self.verdicts(finding).find(|(_, verdict)| *verdict == Verdict::Verified).map(|(index, _)| index)
    }

    fn history(&self, finding: &Finding) -> History {
        let last_true = self.last_true(finding);
        let mut newer = self.verdicts(finding).filter(|(index, _)| last_true.is_none_or(|holds| *index < holds));
        let first_false =
            newer.rfind(|(_, verdict)| *verdict == Verdict::Refuted).map(|(index, _)| &*self.versions[index]);
        History {
            last_true: last_true.map(|index| self.versions[index].clone()),
            first_false: first_false.or(self.current.range()).unwrap_or_default().to_owned(),
            releases_read: 1 + self.verdicts(finding).count(),
        }
    }

    fn fitting(&self, findings: &[&mut Finding]) -> Option<&str> {
        let fits = |probe: &Probe| {
            probe.refuting.is_empty() && findings.iter().all(|finding| probe.verdict_on(finding) == Verdict::Verified)
        };
        let (index, _) = self.probes.iter().find(|(_, probe)| probe.as_ref().is_ok_and(fits))?;
        Some(&self.versions[*index])
    }
}

impl Probe {
    fn verdict_on(&self, finding: &Finding) -> Verdict {
        // An argument that fits is no claim of its own, so the verdict of its call is taken.
        let of_call = finding.callee.as_ref().and_then(|callee| match self.verdicts.get(callee) {
            None | Some(Verdict::Verified) if self.judged.contains(callee) => Some(Verdict::Verified),
            verdict => verdict.copied(),
        });
        // What leads to it may be missing too.
        let unreached =
            if self.refuting.contains(&finding.location.file) { Verdict::Refuted } else { Verdict::Unverifiable };
        self.verdicts.get(&finding.location).copied().or(of_call).unwrap_or(unreached)
    }
}
