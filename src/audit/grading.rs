//! From what `test` measured to its verdict: the hard gate, the score, and the record that SKF reads.

use std::path::Path;

use super::record;
use super::results::{Exclusion, SkillReport};
use super::test_options::TestOptions;
use crate::base::category::{Category, Group};
use crate::base::confidence::Confidence;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::severity::Severity;
use crate::config::customization;
use crate::grade::ledger::Stage;
use crate::grade::record::{Section, TestRun, WorkspaceDrift};
use crate::grade::score::input::{DEFAULT_THRESHOLD, ScoreInput, Scores};
use crate::grade::score::{round2, score};
use crate::grade::{Mode, Tier, gate};
use crate::rules::coverage::{Coverage, Share, State2Counts};
use crate::rules::export_gate;
use crate::rules::finding::Finding;
use crate::rules::references::Coherence;
use crate::skill::{Layout, Skill};
use crate::source::Guard;

/// The weight of a stack's references in its coherence. The rest is that of its integration patterns.
const REFERENCES_WEIGHT: f64 = 0.6;
const PATTERNS_WEIGHT: f64 = 0.4;

/// What the score is computed from.
pub(super) struct Evidence {
    pub(super) coverage: Coverage,
    pub(super) state2: Option<State2Counts>,
    pub(super) coherence: Option<Coherence>,
    pub(super) external: Vec<(&'static str, f64)>,
    pub(super) is_reference_app: bool,
    /// Something that the skill says was found true of its source.
    pub(super) is_verified: bool,
}

/// `folder` is the one that the run started in.
pub(super) fn grade(
    skill: &Skill,
    evidence: &Evidence,
    (options, folder): (&TestOptions, &Path),
    report: &mut SkillReport,
) -> Result<()> {
    let is_blocked = report.fails_at(Severity::High);
    if !is_blocked && evidence.coverage.total == 0 {
        let problem =
            "there is nothing to score: no export was found in the source, the map, the metadata or the pages";
        let cure = "pass --source DIR, or name the library's entry points under scope.include in the brief";
        return Err(Error::new(ErrorKind::IndeterminateSurface, problem, cure).in_file(&skill.layout.package));
    }
    let (threshold, threshold_source) = threshold(&skill.layout, (options, folder), report)?;
    let input = ScoreInput { threshold, ..score_input(skill, evidence, options) };
    let layout = &skill.layout;
    let mut run = TestRun {
        skill: layout.name.clone(),
        project: layout.project.clone(),
        package: layout.package.clone(),
        version_folder: layout.version_folder.clone(),
        mode: input.mode,
        tier: input.tier,
        threshold,
        threshold_source,
        confidence: input.confidence,
        tooling_status: input.tooling_status.clone(),
        drift: drift(report),
        is_blocked: report.all_findings().any(|finding| gate::blocks(finding.severity)),
        is_verified: evidence.is_verified,
        is_exportable: !report.all_findings().any(export_gate::refuses),
        score: (!is_blocked).then(|| score(&input)).transpose()?,
        coverage: section(report, Stage::Coverage, coverage_lines(evidence)),
        coherence: section(report, Stage::Coherence, coherence_lines(evidence, report)),
        external: section(report, Stage::External, external_lines(evidence)),
    };
    if options.record {
        layout.writable_version_folder()?;
        report.recorded = Some(run.record(jiff::Timestamp::now())?);
    }
    // What SKF reads is written by now: a waiver or a baseline changes the exit code, and never the record.
    if !is_blocked {
        run.open_gate();
    }
    report.result = run.outcome();
    report.halt_reason = is_blocked.then_some(gate::BLOCKED);
    report.is_borne_out = evidence.is_verified;
    report.envelope = Some(run.envelope(report.recorded.as_ref()));
    report.score = run.score;
    Ok(())
}

/// The pass mark, and where it came from.
fn threshold(
    layout: &Layout,
    (options, folder): (&TestOptions, &Path),
    report: &mut SkillReport,
) -> Result<(f64, String)> {
    let (threshold, origin) = match (options.threshold, report.policy.thresholds().test) {
        (Some(given), _) => (given, "CLI override"),
        (None, Some(configured)) => (configured, "skf-audit.toml"),
        (None, None) => match teams_pass_mark(layout, folder, report)? {
            Some(mark) => (mark, customization::FILE),
            None => (DEFAULT_THRESHOLD, "default"),
        },
    };
    Ok((threshold, format!("{origin} ({threshold}%)")))
}

/// That of a project which is audited from elsewhere is its author's, who could pass their own audit with it.
fn teams_pass_mark(layout: &Layout, folder: &Path, report: &mut SkillReport) -> Result<Option<f64>> {
    if !report.policy.reads_projects || !customization::applies_in(&layout.project) {
        return Ok(None);
    } else if !folder.starts_with(&layout.project) {
        let reason = "that file is the author's, and not yours; pass --threshold";
        report.excluded.push(Exclusion::new(format!("the pass mark in {}", customization::FILE), reason));
        return Ok(None);
    }
    customization::pass_mark(&layout.project)
}

fn score_input(skill: &Skill, evidence: &Evidence, options: &TestOptions) -> ScoreInput {
    let coverage = &evidence.coverage;
    let confidence = coverage.analysis_confidence;
    let stated_tier = || skill.metadata.as_ref()?.tier.as_deref()?.parse().ok();
    let tier = options.tier.or_else(stated_tier).unwrap_or(Tier::Forge);
    let reads_signatures =
        confidence == Confidence::Full && tier != Tier::Quick && !skill.is_stack() && !evidence.is_reference_app;
    let marks = evidence.external.iter().map(|(_, mark)| mark);
    let scores = Scores {
        export_coverage: percent((coverage.documented, coverage.total)),
        signature_accuracy: reads_signatures.then(|| round2(coverage.signatures.percent())),
        type_coverage: reads_signatures.then(|| round2(coverage.types.percent())),
        coherence: evidence.coherence.map(coherence),
        external_validation: (marks.len() > 0).then(|| round2(marks.clone().sum::<f64>() / marks.len() as f64)),
    };
    ScoreInput {
        strict_threshold: options.strict_threshold,
        docs_only: confidence == Confidence::DocsOnly,
        state2: confidence == Confidence::ProvenanceMap,
        state2_counts: evidence.state2,
        stack_skill: skill.is_stack(),
        reference_app: evidence.is_reference_app,
        confidence,
        ..ScoreInput::new(if skill.is_stack() { Mode::Contextual } else { Mode::Naive }, tier, scores)
    }
}

fn percent((part, whole): (usize, usize)) -> f64 {
    round2(Share { part, whole }.percent())
}

fn coherence(Coherence { references, patterns }: Coherence) -> f64 {
    match patterns {
        (_, 0) => percent(references),
        _ => round2(REFERENCES_WEIGHT * percent(references) + PATTERNS_WEIGHT * percent(patterns)),
    }
}

fn drift(report: &SkillReport) -> WorkspaceDrift {
    let any_is = |guard: Guard| report.sources.iter().any(|source| source.guard == guard);
    match () {
        () if any_is(Guard::Overridden) => WorkspaceDrift::Overridden,
        () if any_is(Guard::Ok) => WorkspaceDrift::Ok,
        () => WorkspaceDrift::NotChecked,
    }
}

/// The step of Test Skill that would find it.
fn stage(finding: &Finding) -> Stage {
    match finding.rule.category() {
        Category::ExternalValidator => Stage::External,
        category if category == Category::Structural || category.group() == Group::Coherence => Stage::Coherence,
        _ => Stage::Coverage,
    }
}

fn section(report: &SkillReport, wanted: Stage, lines: Vec<String>) -> Section {
    let findings = report.all_findings().filter(|finding| stage(finding) == wanted);
    Section { gaps: findings.filter_map(record::gap).collect(), lines }
}

fn coverage_lines(evidence: &Evidence) -> Vec<String> {
    let Coverage { documented, total, basis, types, signatures, incomplete, notes, .. } = &evidence.coverage;
    let mut lines = vec![
        format!("Exports: {documented} of {total} documented"),
        format!("Denominator: {basis}"),
        format!("Types: {} of {} documented", types.part, types.whole),
        format!("Signatures: {} compared, {} with a mismatch", signatures.whole, signatures.whole - signatures.part),
    ];
    lines.extend(incomplete.iter().map(|why| format!("Incomplete surface: {why}")));
    lines.extend(notes.iter().map(|note| format!("Note: {note}")));
    lines.extend((!evidence.is_verified).then(|| "Nothing was verified against the source, so this is no pass".into()));
    lines
}

fn coherence_lines(evidence: &Evidence, report: &SkillReport) -> Vec<String> {
    let counts = evidence.coherence.into_iter().flat_map(|Coherence { references, patterns }| {
        [
            format!("References: {} of {} valid", references.0, references.1),
            format!("Integration patterns: {} of {} complete", patterns.0, patterns.1),
        ]
    });
    counts
        .chain(report.excluded.iter().map(|exclusion| format!("Left out: {}: {}", exclusion.what, exclusion.reason)))
        .collect()
}

fn external_lines(evidence: &Evidence) -> Vec<String> {
    let marks = evidence.external.iter().map(|(who, mark)| format!("`{who}`: {mark}%"));
    marks.chain(evidence.external.is_empty().then(|| "No validator was run".into())).collect()
}
