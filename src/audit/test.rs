//! `test`: `verify`, then coverage and structure; then the hard gate and the score.

use rustc_hash::{FxHashMap, FxHashSet};

use super::external;
use super::grading::{self, Evidence};
use super::results::{Exclusion, Report, SkillReport};
use super::selection::Selection;
use super::session::{Opened, Session};
use super::test_options::TestOptions;
use super::verify::{VerifyOptions, verify_one};
use crate::base::error::{Error, Result};
use crate::base::severity::Severity;
use crate::rules::check::Claims;
use crate::rules::context::Context;
use crate::rules::coverage::{Share, Survey};
use crate::rules::finding::Basis;
use crate::rules::kinds::{Examination, documented};
use crate::rules::placement::{EntryStatus, Placement};
use crate::rules::{examine, structure};
use crate::skill::brief::Brief;
use crate::skill::{Layout, Skill, SkillKinds};
use crate::source::Guard;

/// Gives each skill the verdict of SKF's Test Skill, with no model.
///
/// It never fails as a whole: a skill that cannot be tested is [`Outcome::Halted`](crate::Outcome::Halted), with its error.
pub fn test(selection: &Selection, options: &TestOptions) -> Report {
    let session = Session::new(selection, SkillKinds::Forged, &options.source);
    let mut constituents = Vec::new();
    let mut report = session.each(|layout, report| {
        let opened = session.open(Skill::load(layout)?, report)?;
        refuse_unproven_record(&opened, options)?;
        report.conventions = session.conventions(layout, &opened.constituents);
        let parts = verify_constituents(&session, selection, &opened.constituents, options);
        let mut evidence = examine_all(&opened, options, report)?;
        if !parts.is_empty() {
            evidence.is_verified = !report.lacks_a_constituent && parts.iter().all(|part| part.result.passes());
        }
        constituents.extend(parts);
        grading::grade(&opened.skill, &evidence, (options, &session.folder), report)
    });
    let mut listed: FxHashSet<_> =
        report.skills.iter().map(|skill| (skill.project.clone(), skill.path.clone())).collect();
    report
        .skills
        .extend(constituents.into_iter().filter(|part| listed.insert((part.project.clone(), part.path.clone()))));
    Report::new(report.skills, report.excluded)
}

/// A record without the findings on the source could pass a skill that they block.
fn refuse_unproven_record(opened: &Opened, options: &TestOptions) -> Result<()> {
    let unproven =
        opened.sources.iter().find(|source| source.tree.is_some() && Basis::of(source) == Basis::UnprovenFolder);
    match unproven.filter(|_| options.record) {
        Some(source) => Err(Error::invalid(
            format!("the source of {} is a plain folder that may hold another version", source.anchor.name),
            "record from a clone at the pinned commit, or pass --assume-pinned if the folder is that version",
        )),
        None => Ok(()),
    }
}

/// A composed stack has no source but its constituents', so they must pass the hard gate on their provenance.
fn verify_constituents(
    session: &Session<'_>,
    selection: &Selection,
    parts: &[Layout],
    options: &TestOptions,
) -> Vec<SkillReport> {
    let options =
        VerifyOptions { source: options.source.clone(), fail_on: Some(Severity::High), ..VerifyOptions::default() };
    let verify =
        |layout: &Layout, report: &mut SkillReport| verify_one(session, selection, layout, &options, report).map(drop);
    // A stack among them has no claims of its own, and its parts are here too.
    let has_claims = |part: &SkillReport| part.error.is_some() || part.claims != Default::default();
    parts.iter().map(|part| session.one(&Ok(part.clone()), verify)).filter(has_claims).collect()
}

/// Runs every rule, and leaves the findings, claims and coverage in `report`.
fn examine_all(opened: &Opened, options: &TestOptions, report: &mut SkillReport) -> Result<Evidence> {
    let skill = &opened.skill;
    let brief = Brief::load(&skill.layout)?;
    let external = external::validate(skill, options)?;
    let context = Context::new(skill, &opened.sources, &options.source).with(&opened.supply);
    let Examination { placements, inventory, found: provenance } = examine(&context);
    opened.supply.downloads.require_named()?;
    report.note_reach(skill, &provenance.reach, &opened.supply);
    let survey = Survey::new(&context, brief.as_ref(), &inventory);
    let consistency = documented::consistency(&context, &placements, &inventory, &survey);
    let structure = structure::findings(&context, &inventory);
    let mut measured = survey.measure(&provenance.findings);
    measured.coverage.signatures = signature_accuracy(&provenance.compared);

    let findings = [
        provenance.findings,
        provenance.awaiting,
        consistency,
        measured.findings,
        structure.findings,
        external.findings,
    ];
    report.conclude(skill, &provenance.checks, findings.into_iter().flatten().collect(), options.all_checks);
    report.excluded.push(Exclusion::new(
        "discovery prompts, Tessl's review and the migration section's wording",
        "not checked, since only a model could judge them",
    ));
    let claims = without_shifts(report, &placements);
    let is_uprooted = is_mostly_refuted(&claims);
    measured
        .coverage
        .notes
        .extend(is_uprooted.then(|| "most lines that the skill cites are refuted, so no score is a pass".into()));
    report.coverage = Some(measured.coverage.clone());
    Ok(Evidence {
        coverage: measured.coverage,
        state2: measured.state2,
        coherence: structure.coherence,
        external: external.marks,
        is_reference_app: survey.is_reference_app,
        is_verified: !is_uprooted && (claims.any_verified() || measured.is_borne_out),
    })
}

/// At another commit than the pin, an export that is still in its file is no sign of another source, and the line of a
/// citation says nothing.
fn without_shifts(report: &SkillReport, placements: &[Placement<'_>]) -> Claims {
    let mut claims = report.claims;
    if report.sources.iter().any(|source| source.guard == Guard::Overridden) {
        let has_shifted = |placement: &&Placement<'_>| {
            placement.bindings.is_some()
                && matches!(placement.status, EntryStatus::WrongLine | EntryStatus::OutOfBounds)
        };
        let shifted = placements.iter().filter(has_shifted).count().min(claims.lines.refuted);
        claims.lines.refuted -= shifted;
        claims.lines.verified += shifted;
        claims.citations.unverifiable += std::mem::take(&mut claims.citations.refuted);
    }
    claims
}

/// Each wrong line is only a Low finding, but a skill whose map or citations are mostly wrong does not describe this
/// source.
fn is_mostly_refuted(Claims { lines, citations, .. }: &Claims) -> bool {
    let (refuted, verified) = (lines.refuted + citations.refuted, lines.verified + citations.verified);
    let has_nothing_true = verified == 0 && refuted > 0 && refuted >= lines.unverifiable + citations.unverifiable;
    has_nothing_true || [lines, citations].iter().any(|tally| 2 * tally.refuted > tally.total())
}

/// Of the names whose written signatures were compared, those without a mismatch.
fn signature_accuracy(compared: &[(String, bool)]) -> Share {
    let mut is_right = FxHashMap::default();
    for (name, is_mismatch) in compared {
        *is_right.entry(name).or_insert(true) &= !is_mismatch;
    }
    Share::of(is_right.into_values())
}
