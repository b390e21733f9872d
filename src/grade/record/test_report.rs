//! The test report, with the frontmatter and the headings that SKF looks for.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::envelope::summary_result;
use super::markdown::{inline, quoted};
use super::{TestRun, WorkspaceDrift};
use crate::base::category::Category;
use crate::base::confidence::Confidence;
use crate::base::severity::Severity;
use crate::grade::gate::Gate;
use crate::grade::ledger::{Record, Stage};
use crate::grade::run::iso;
use crate::grade::score::output::{Measure, Points, Score};

pub(super) fn render(run: &TestRun, run_id: &str, gate: &Gate, now: Timestamp) -> String {
    let sections = [
        ("Test Summary", summary(run, gate)),
        ("Coverage Analysis", list(&run.coverage.lines)),
        ("Coherence Analysis", list(&run.coherence.lines)),
        ("External Validation", list(&run.external.lines)),
        ("Completeness Score", completeness(run)),
        ("Gap Report", gap_report(gate)),
    ];
    let body = sections.map(|(heading, text)| format!("## {heading}\n\n{text}\n")).join("\n");
    format!("---\n{}---\n\n# Test Report: {}\n\n{body}", frontmatter(run, run_id, gate, now), run.skill)
}

/// The evidence report of a pass below the pass mark.
pub(super) fn shortfall(run: &TestRun, run_id: &str, gate: &Gate, now: Timestamp) -> String {
    let facts = fields(&[("Run", Some(run_id)), ("Date", Some(&iso(now)))]);
    format!(
        "# Evidence Report: {} passes below its threshold\n\n{facts}\n\n## Completeness Score\n\n{}\n\n\
         ## Findings Preventing Higher Threshold\n\n{}\n",
        run.skill,
        completeness(run),
        gap_report(gate)
    )
}

fn frontmatter(run: &TestRun, run_id: &str, gate: &Gate, now: Timestamp) -> String {
    let score = run.standing_score();
    let percent = |points: Option<Points>| quoted(&points.map(|points| format!("{points}%")).unwrap_or_default());
    let steps = (["init", "detect-mode"].into_iter())
        .chain([Stage::Coverage, Stage::Coherence, Stage::External].map(Stage::name))
        .chain(["hard-gate"])
        .chain(score.map(|_| "score"))
        .chain(["report"]);
    let drift = match run.drift {
        WorkspaceDrift::Ok => "ok",
        WorkspaceDrift::Overridden => "overridden",
        WorkspaceDrift::NotChecked => "not-checked",
    };
    let mut keys = vec![
        ("workflowType", quoted("test-skill")),
        ("skillName", quoted(&run.skill)),
        ("skillDir", quoted(&run.relative(&run.package))),
        ("runId", quoted(run_id)),
        ("testMode", quoted(run.mode.name())),
        ("forgeTier", quoted(run.tier.name())),
        ("hardGate", quoted(gate.decision())),
        ("testResult", quoted(run.outcome().name())),
        ("score", percent(score.map(|score| score.total_score))),
        ("threshold", percent(Some(score.map_or(Points(run.threshold), Score::effective_threshold)))),
        ("thresholdSource", quoted(&run.threshold_source)),
        ("analysisConfidence", quoted(run.confidence.name())),
        ("toolingStatus", quoted(&run.tooling_status)),
        ("workspaceDrift", quoted(drift)),
        ("health_check_dispatched", false.to_string()),
        ("testDate", quoted(&iso(now))),
        ("stepsCompleted", format!("[{}]", steps.map(quoted).collect::<Vec<_>>().join(", "))),
        ("nextWorkflow", quoted(run.next_workflow().unwrap_or("manual-review"))),
    ];
    if let Some(original) = score.and_then(Score::fell_back_from) {
        keys.extend([("thresholdFallback", true.to_string()), ("originalThreshold", percent(Some(original)))]);
    }
    keys.extend(run.shortfall_file().map(|file| ("evidenceReportPath", quoted(&run.relative(&file)))));
    keys.push(("docsOnly", (run.confidence == Confidence::DocsOnly).to_string()));
    keys.iter().map(|(key, value)| format!("{key}: {value}\n")).collect()
}

/// Adjacent `**Label:** value` lines, for the values that are there.
fn fields(fields: &[(&str, Option<&str>)]) -> String {
    let lines = fields.iter().filter_map(|(label, value)| Some(format!("**{label}:** {}", inline((*value)?))));
    lines.collect::<Vec<_>>().join("\n")
}

fn list(lines: &[String]) -> String {
    if lines.is_empty() {
        return "Nothing to report.".into();
    }
    lines.iter().map(|line| format!("- {}", inline(line))).collect::<Vec<_>>().join("\n")
}

fn summary(run: &TestRun, gate: &Gate) -> String {
    let facts = fields(&[
        ("Result", Some(&summary_result(run.outcome()))),
        ("Hard Gate", Some(gate.decision())),
        ("Test Mode", Some(run.mode.name())),
        ("Forge Tier", Some(run.tier.name())),
        ("Analysis Confidence", Some(run.confidence.name())),
    ]);
    format!("{facts}\n\nWritten by `skf-audit test`, without a model.")
}

fn completeness(run: &TestRun) -> String {
    let Some(score) = run.standing_score() else {
        let why =
            if run.is_blocked() { "a Critical or High gap blocks at the hard gate" } else { "nothing was measured" };
        return format!("Not scored: {why}.");
    };
    let rows = Measure::ALL.map(|measure| {
        let measured = match (&score.state2_deduction, measure) {
            (Some(deduction), Measure::ExportCoverage) => Some(deduction.export_coverage),
            _ => score.input.scores[&measure].filter(|_| score.active_categories.contains(&measure)),
        };
        let why_not = score.skip_reasons.get(&measure).map_or("naive mode", String::as_str);
        let measured = measured.map_or_else(|| format!("not scored: {why_not}"), |points| format!("{points}%"));
        let (weight, weighted) = (score.weights[&measure], score.weighted_scores[&measure]);
        format!("| {} | {measured} | {weight}% | {weighted}% |\n", measure.title())
    });
    let total = score.total_score;
    let table = format!(
        "| Category | Score | Weight | Weighted |\n|---|---|---|---|\n{}| **Total** | | **{}%** | **{total}%** |",
        rows.concat(),
        score.weight_sum
    );

    let fallback = score.fell_back_from().map(|target| format!("short of {target}%, and accepted at the 80% floor"));
    let drift = (run.drift == WorkspaceDrift::Overridden)
        .then_some("the source was not at the pinned commit; test again there before export");
    let joined = |lines: &[String]| (!lines.is_empty()).then(|| lines.join("; "));
    let verdict = fields(&[
        ("Score", Some(&format!("{total}%"))),
        ("Threshold", Some(&format!("{}%", score.effective_threshold()))),
        ("Threshold Source", Some(&run.threshold_source)),
        ("Threshold Fallback", fallback.as_deref()),
        ("Cap", score.cap_reason()),
        ("Inconclusive Reasons", joined(&score.inconclusive_reasons).as_deref()),
        ("Scoring Notes", joined(&score.scoring_notes).as_deref()),
        ("Workspace Drift", drift),
    ]);
    format!("{table}\n\n{verdict}")
}

fn gap_report(gate: &Gate) -> String {
    let (total, blocking) = (gate.records.len(), gate.blocking().count());
    let counts = fields(&[
        ("Total Gaps", Some(&total.to_string())),
        ("Blocking (Critical + High)", Some(&blocking.to_string())),
        ("Non-blocking (Medium + Low + Info)", Some(&(total - blocking).to_string())),
    ]);
    if total == 0 {
        return format!("{counts}\n\nNo gaps found.");
    }
    let rows = Severity::ALL
        .map(|severity| format!("| {severity} | {} | {} |\n", gate.count(severity), effort(gate, severity)));
    let table =
        format!("| Severity | Count | Estimated Effort |\n|---|---|---|\n{}| **Total** | {total} | |", rows.concat());
    let gaps: Vec<_> = gate.records.iter().map(entry).collect();
    format!("{counts}\n\n### Remediation Summary\n\n{table}\n\n{}", gaps.join("\n\n"))
}

fn effort(gate: &Gate, severity: Severity) -> String {
    let mut by_category = BTreeMap::new();
    for Record { gap, .. } in gate.records.iter().filter(|record| record.gap.severity == severity) {
        by_category.entry(gap.category.slug()).or_insert((0, advice(gap.category))).0 += 1;
    }
    let cells: Vec<_> =
        by_category.iter().map(|(slug, (count, advice))| format!("{slug} ({count}): {advice}")).collect();
    if cells.is_empty() { "None".into() } else { cells.join("; ") }
}

fn advice(category: Category) -> &'static str {
    use Category::*;
    match category {
        MissingExport | MissingType => "document each from its definition",
        SignatureMismatch | SplitBodyMismatch => "copy each signature from the source",
        FabricatedSignature | StaleDocumentation => "remove or replace what the source does not export",
        ProvenanceCompleteness | ProvenanceLine | ScriptsAssetsProvenance => "correct the provenance map",
        MetadataDrift | NumeratorInflation | Metadata => "correct the recorded data",
        DenominatorInflation | BriefScopeStale => "revise the scope in the brief",
        BrokenReference | InaccurateReference | ReferenceEscape => "point each reference at its target",
        MigrationSection | IntegrationPattern | ScriptsAssets | Structural => "edit the skill's Markdown",
        Discovery | Description => "reword the description",
        ProvenanceUnverified | MultiDenominator | Observation | ExternalValidator => "read each and decide",
    }
}

fn entry(Record { id, gap, .. }: &Record) -> String {
    let facts = fields(&[
        ("Severity", Some(gap.severity.name())),
        ("Category", Some(&format!("{} ({})", gap.category.group().name(), gap.category.slug()))),
        ("Source", Some(&gap.source)),
        ("Export", gap.export.as_deref()),
    ]);
    let issue = gap.issue.as_deref().map(|issue| format!("**Issue:** {}\n\n", inline(issue))).unwrap_or_default();
    format!("### {id}: {}\n\n{facts}\n\n{issue}**Remediation:** {}", inline(&gap.title), inline(&gap.remediation))
}
