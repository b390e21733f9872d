//! What `test` adds to a summary: the coverage, the score table and the verdict.

use super::{Text, row, rows};
use crate::audit::SkillReport;
use crate::base::confidence::Confidence;
use crate::base::text::counted;
use crate::grade::{Grade, Measure, Recorded, Score};
use crate::report::printable;
use crate::rules::coverage::Coverage;

impl Text {
    pub(super) fn grading(&self, skill: &SkillReport) -> String {
        let Some(coverage) = &skill.coverage else { return String::new() };
        let mut out = rows("coverage", covered(coverage).iter().map(|line| printable(line)));
        out += &match &skill.score {
            Some(score) => rows("score", table(score, coverage)) + &rows("verdict", verdict(score, skill)),
            None => row("verdict", "not scored: a Critical or High finding blocks at the hard gate"),
        };
        if !skill.has_evidence() {
            out += &row("", self.bold("nothing was verified against the source, so this cannot be a pass"));
        }
        out.extend(skill.recorded.iter().map(|recorded| self.recorded(recorded)));
        out
    }

    fn recorded(&self, recorded: &Recorded) -> String {
        let files = [&recorded.report, &recorded.ledger, &recorded.result].map(|file| self.path(file));
        rows(
            "recorded",
            files
                .into_iter()
                .chain(recorded.shortfall.iter().map(|file| self.path(file.as_ref())))
                .chain(recorded.warnings.iter().map(|warning| printable(warning).into_owned())),
        )
    }
}

fn covered(coverage: &Coverage) -> Vec<String> {
    let Coverage { documented, total, basis, analysis_confidence, incomplete, notes, .. } = coverage;
    let share = match analysis_confidence {
        Confidence::DocsOnly => format!("{documented} of {} described in full", counted(*total, "item")),
        _ => format!("{documented} of {} documented", counted(*total, "export")),
    };
    let mut lines =
        vec![format!("{share}; source access: {}", analysis_confidence.name()), format!("denominator: {basis}")];
    if let Some(why) = incomplete.first() {
        let more = if incomplete.len() > 1 { format!(" (and {} more)", incomplete.len() - 1) } else { String::new() };
        lines.push(format!("the surface is incomplete, so nothing is called stale: {why}{more}"));
    }
    lines.extend(notes.iter().cloned());
    lines
}

fn table(score: &Score, coverage: &Coverage) -> Vec<String> {
    let line = |title: &str, measured: &str, weight: &str, points: &str| {
        format!("{title:<20}{measured:>22}{weight:>9}{points:>9}")
    };
    let category = |measure: Measure| match score.skip_reasons.get(&measure) {
        Some(why) => Some(format!("{:<20}not scored: {why}", measure.title())),
        None if !score.active_categories.contains(&measure) => None,
        None => {
            let (weight, points) = (score.weights[&measure], score.weighted_scores[&measure]);
            Some(line(measure.title(), &measured(score, coverage, measure), &format!("{weight}%"), &points.to_string()))
        }
    };
    let mut lines = vec![line("Category", "Score", "Weight", "Points")];
    lines.extend(Measure::ALL.into_iter().filter_map(category));
    lines.push(line("Total", "", "", &score.total_score.to_string()));
    lines
}

/// The scorer gets 100 where there was nothing to measure, which is no percentage to show.
fn measured(score: &Score, coverage: &Coverage, measure: Measure) -> String {
    let deducted = score.state2_deduction.as_ref().filter(|_| measure == Measure::ExportCoverage);
    let percent = deducted.map(|scores| scores.export_coverage).or(score.input.scores[&measure]);
    let percent = percent.map(|percent| format!("{percent}%")).unwrap_or_default();
    match (measure, coverage.signatures.whole, coverage.types.whole) {
        (Measure::SignatureAccuracy, 0, _) => "0 compared".into(),
        (Measure::SignatureAccuracy, compared, _) => format!("{percent} of {compared} compared"),
        (Measure::TypeCoverage, _, 0) => "no types".into(),
        (Measure::TypeCoverage, _, types) => format!("{percent} of {types}"),
        _ => percent,
    }
}

fn verdict(score: &Score, skill: &SkillReport) -> Vec<String> {
    let (total, threshold) = (score.total_score, score.threshold);
    let headline = match (score.verdict(), score.cap_reason()) {
        (Grade::Inconclusive, _) => format!("too little to score: {}", score.inconclusive_reasons.join("; ")),
        (_, Some(cap)) => format!("fails whatever its total: {cap}"),
        _ if score.fell_back_from().is_some() => format!(
            "{total}% misses the threshold of {threshold}%, and falls back to the 80% floor (--strict-threshold fails it)"
        ),
        (Grade::Pass, _) if !skill.has_evidence() => format!("{total}% would reach the threshold of {threshold}%"),
        (Grade::Pass, _) => format!("{total}% reaches the threshold of {threshold}%"),
        (Grade::Fail, _) => format!("{total}% is below the threshold of {threshold}%"),
    };
    std::iter::once(headline).chain(score.scoring_notes.iter().cloned()).collect()
}
