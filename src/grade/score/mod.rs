//! SKF's completeness score. The order of the arithmetic and the wording of every reason are part of the protocol.

pub(crate) mod input;
pub(crate) mod output;
mod parse;
pub(crate) mod request;

use std::collections::BTreeMap;

use crate::base::confidence::Confidence;
use crate::base::error::{Error, Result};
use input::{DEFAULT_THRESHOLD, Mode, ScoreInput, Scores, Tier};
use output::{Echo, Grade, Measure, Override, Points, Score, State2Deduction};

const TOLERATED_DIVERGENCE: f64 = 5.0;
const DEDUCTION: f64 = 10.0;

/// To two decimals, halves up.
pub(crate) fn round2(value: f64) -> f64 {
    (value * 100.0 + 0.5).floor() / 100.0
}

/// Fails if a number is not a percentage, or a category that counts has no score.
pub(crate) fn score(input: &ScoreInput) -> Result<Score> {
    let skip_reasons = skip_reasons(input);
    let (active, skipped): (Vec<_>, Vec<_>) = (Measure::ALL.into_iter())
        .partition(|measure| base_weight(input.mode, *measure) > 0.0 && !skip_reasons.contains_key(measure));
    check(input, &active)?;

    let deduction = state2_deduction(input);
    let export_coverage = deduction.as_ref().map_or(input.scores.export_coverage, |made| made.export_coverage.0);
    let scores = Scores { export_coverage, ..input.scores };

    let active_weight: f64 = active.iter().map(|&measure| base_weight(input.mode, measure)).sum();
    let weights = per_measure(|measure| {
        let base = if active.contains(&measure) { base_weight(input.mode, measure) } else { 0.0 };
        Points(round2(base / active_weight * 100.0))
    });
    let weighted_scores =
        per_measure(|measure| Points(round2(weights[&measure].0 / 100.0 * scores.get(measure).unwrap_or(0.0))));
    let total = sum(&weighted_scores);

    let thin_evidence = thin_evidence(input, &active);
    let result = match thin_evidence {
        Some(_) => Grade::Inconclusive,
        None if total.0 >= input.threshold => Grade::Pass,
        None => Grade::Fail,
    };
    let ignored = |measure: &Measure| {
        let given = input.scores.get(*measure)?;
        Some(format!("{} score provided ({given}) but category is skipped — score ignored", measure.key()))
    };
    Ok(Score {
        input: echo(input),
        active_categories: active,
        skipped_categories: skipped,
        warnings: skip_reasons.keys().filter_map(ignored).collect(),
        skip_reasons,
        weight_sum: sum(&weights),
        weights,
        weighted_scores,
        total_score: total,
        threshold: Points(input.threshold),
        result,
        overridden: overridden(input, result, total),
        scoring_notes: deduction.iter().filter(|made| made.applied).map(deduction_note).collect(),
        state2_deduction: deduction,
        inconclusive_reasons: thin_evidence.into_iter().collect(),
    })
}

fn base_weight(mode: Mode, measure: Measure) -> f64 {
    let (naive, contextual) = match measure {
        Measure::ExportCoverage => (45.0, 36.0),
        Measure::SignatureAccuracy => (25.0, 22.0),
        Measure::TypeCoverage => (20.0, 14.0),
        Measure::Coherence => (0.0, 18.0),
        Measure::ExternalValidation => (10.0, 10.0),
    };
    if mode == Mode::Naive { naive } else { contextual }
}

fn per_measure<T>(value: impl Fn(Measure) -> T) -> BTreeMap<Measure, T> {
    Measure::ALL.into_iter().map(|measure| (measure, value(measure))).collect()
}

fn sum(points: &BTreeMap<Measure, Points>) -> Points {
    Points(round2(points.values().map(|points| points.0).sum()))
}

/// The reasons that hold, joined; none if none holds.
fn joined(reasons: &[(bool, &str)], separator: &str) -> Option<String> {
    let holding: Vec<_> = reasons.iter().filter(|(holds, _)| *holds).map(|(_, reason)| *reason).collect();
    (!holding.is_empty()).then(|| holding.join(separator))
}

fn skip_reasons(input: &ScoreInput) -> BTreeMap<Measure, String> {
    let no_signatures = [
        (input.tier == Tier::Quick, "Quick tier"),
        (input.docs_only, "docs-only mode"),
        (input.state2, "State 2 (provenance-map)"),
        (input.stack_skill, "stack skill (external type surface)"),
        (input.reference_app, "reference-app (no library export signatures)"),
        (matches!(input.confidence, Confidence::MetadataOnly | Confidence::RemoteOnly), "no local source (State 3/4)"),
    ];
    let mut reasons = BTreeMap::new();
    if let Some(reason) = joined(&no_signatures, " + ") {
        reasons.extend([(Measure::SignatureAccuracy, reason.clone()), (Measure::TypeCoverage, reason)]);
    }
    if input.scores.external_validation.is_none() {
        reasons.insert(Measure::ExternalValidation, "No external validators available".into());
    }
    reasons
}

fn bad_threshold() -> Error {
    Error::invalid("threshold must be a number between 0 and 100", "give a percentage, or leave it out for 80")
}

fn check(input: &ScoreInput, active: &[Measure]) -> Result<()> {
    let is_percentage = |value: &f64| (0.0..=100.0).contains(value);
    if !is_percentage(&input.threshold) {
        return Err(bad_threshold());
    }
    for measure in Measure::ALL {
        if let Some(given) = input.scores.get(measure).filter(|given| !is_percentage(given)) {
            let problem = format!("scores.{} must be between 0 and 100, got: {given}", measure.key());
            return Err(Error::invalid(problem, "give a percentage"));
        }
    }
    let Some(key) = active.iter().find(|&&measure| input.scores.get(measure).is_none()).map(|measure| measure.key())
    else {
        return Ok(());
    };
    let problem = format!(
        "Category {key} is active but score is null. Provide a numeric score or set the appropriate skip condition."
    );
    Err(Error::invalid(problem, format!("set scores.{key}")))
}

fn state2_deduction(input: &ScoreInput) -> Option<State2Deduction> {
    let counts = input.state2_counts.filter(|_| input.state2 && !input.stack_skill)?;
    let divergence = match counts.provenance.min(counts.metadata) {
        0 => 0.0,
        fewer => round2((counts.union as f64 - fewer as f64) / fewer as f64 * 100.0),
    };
    let (raw, applied) = (input.scores.export_coverage, divergence > TOLERATED_DIVERGENCE);
    Some(State2Deduction {
        divergence_pct: Points(divergence),
        applied,
        raw_export_coverage: Points(raw),
        export_coverage: Points(if applied { (raw - DEDUCTION).max(0.0) } else { raw }),
    })
}

fn deduction_note(made: &State2Deduction) -> String {
    format!(
        "State 2 undercount risk acknowledged: {DEDUCTION}-point deduction applied to Export Coverage \
         (raw: {}%, adjusted: {}%; provenance and metadata diverge by {:?}%)",
        made.raw_export_coverage, made.export_coverage, made.divergence_pct.0
    )
}

fn thin_evidence(input: &ScoreInput, active: &[Measure]) -> Option<String> {
    let adds_nothing =
        |&measure: &Measure| measure == Measure::ExportCoverage || input.scores.get(measure) == Some(0.0);
    if active.len() < 2 {
        Some(format!("insufficient evidence: only {} active category", active.len()))
    } else if input.tier == Tier::Quick && active.iter().all(adds_nothing) {
        let reason = "Quick tier: Export Coverage is the sole scoring contributor \
                      (other active categories scored 0) — insufficient evidence";
        Some(reason.into())
    } else {
        None
    }
}

fn overridden(input: &ScoreInput, result: Grade, total: Points) -> Option<Override> {
    if result == Grade::Inconclusive {
        return None;
    }
    let status = &input.tooling_status;
    let degraded =
        format!("tooling degraded (toolingStatus: {status}): capped below threshold until the tooling is restored");
    let unvalidated = input.docs_only && input.scores.external_validation.is_none();
    let caps =
        [(status != "ok", &*degraded), (unvalidated, "docs-only without external validators — capped below threshold")];
    let cap_reason = joined(&caps, "; ");
    let falls_back =
        cap_reason.is_none() && result == Grade::Fail && total.0 >= DEFAULT_THRESHOLD && !input.strict_threshold;
    (cap_reason.is_some() || falls_back).then_some(Override {
        effective_result: if falls_back { Grade::Pass } else { Grade::Fail },
        cap_reason,
        threshold_fallback: falls_back,
        original_threshold: falls_back.then_some(Points(input.threshold)),
    })
}

fn echo(input: &ScoreInput) -> Echo {
    Echo {
        mode: input.mode,
        tier: input.tier,
        docs_only: input.docs_only,
        state2: input.state2,
        stack_skill: input.stack_skill,
        threshold: Points(input.threshold),
        scores: per_measure(|measure| input.scores.get(measure).map(Points)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strict_threshold_has_no_floor() {
        let scores = Scores { export_coverage: 85.0, external_validation: Some(85.0), ..Scores::default() };
        let lenient = ScoreInput { threshold: 90.0, ..ScoreInput::new(Mode::Naive, Tier::Quick, scores) };
        let strict = ScoreInput { strict_threshold: true, ..lenient.clone() };
        let settled = |input| score(&input).map(|score| (score.verdict(), score.effective_threshold().0)).unwrap();
        assert_eq!([lenient, strict].map(settled), [(Grade::Pass, 80.0), (Grade::Fail, 90.0)]);
    }
}
