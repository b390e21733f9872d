//! Does an agent do better with a skill than without? Grades recorded runs, and calls no model.
//!
//! `README.md` beside this file gives every formula.

mod explain;
mod label;
mod run;
mod score;
mod workspace;

use std::path::Path;

use serde::Serialize;

pub(crate) use self::explain::{Attribution, Suggestion};
pub use self::label::Label;
use self::score::Table;
pub(crate) use self::score::{CaseScore, Dimension, DimensionScore, Interval, Scores};
use self::workspace::Workspace;
use crate::base::error::{Error, Result};

/// The unit of [`Comparison::value_index`].
pub(crate) const VALUE_INDEX_UNIT: &str = "points per 1% of extra cost";

/// How a comparison is made.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Seeds the resampling behind the confidence interval.
    pub seed: u64,
}

/// Runs with a skill against runs without it. Scores are points out of 100.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The skill's name.
    pub skill: String,
    /// The folder whose cases were read.
    pub folder: String,
    /// What to do with the skill.
    pub recommendation: Label,
    /// Which condition gave the label.
    pub reason: String,
    /// The score with the skill less the baseline's. `None` without a paired case.
    pub net_gain: Option<f64>,
    /// The confidence interval of the gain. `None` under three paired cases.
    pub(crate) interval: Option<Interval>,
    /// The points gained for each 1% of extra cost. `None` if no cost is recorded.
    pub value_index: Option<f64>,
    /// How much more the skill costs in tokens and time. Negative if it saves.
    pub extra_cost_percent: Option<f64>,
    /// The weighted scores.
    pub(crate) overall: Option<Scores>,
    /// The dimensions that have evidence in both arms.
    pub(crate) dimensions: Vec<DimensionScore>,
    /// The others, whose weight was shared out.
    pub(crate) dimensions_left_out: Vec<Dimension>,
    /// The paired cases.
    pub(crate) cases: Vec<CaseScore>,
    /// Significant regressions, which rule out [`Label::Recommended`].
    pub regressions: Vec<String>,
    /// Significant side effects, which give [`Label::NotRecommended`].
    pub side_effects: Vec<String>,
    /// What the records show about the differences.
    pub(crate) attribution: Vec<Attribution>,
    /// What the author can change.
    pub(crate) suggestions: Vec<Suggestion>,
    /// The arms, runs and files that were not scored, and why. Paths start at [`Self::folder`].
    #[serde(skip)]
    pub excluded: Vec<Error>,
}

/// Grades the evaluation workspace in `folder`.
///
/// # Errors
///
/// If `folder` holds no case, or a judge's verdict is refused. A missing or damaged record is no error: it is listed in
/// [`Comparison::excluded`].
pub fn compare(folder: &Path, options: &Options) -> Result<Comparison> {
    let Workspace { skill, folder, cases, excluded } = Workspace::read(folder)?;
    let table = Table::new(&cases);
    let (overall, dimensions, case_scores) = (table.overall(), table.dimensions(), table.cases());
    let net_gain = overall.map(|scores| scores.delta);
    let interval = (cases.len() >= label::FEWEST_CASES).then(|| table.interval(options.seed));
    let extra_cost_percent = score::extra_cost_percent(&cases);
    let regressions = label::regressions(&dimensions, &case_scores);
    let side_effects = label::side_effects(&dimensions, &cases);
    let (recommendation, reason) = Label::decide(net_gain.zip(interval), &regressions, &side_effects);
    let is_scored = |dimension: &Dimension| dimensions.iter().any(|scored| scored.dimension == *dimension);
    Ok(Comparison {
        skill,
        folder: folder.display().to_string(),
        recommendation,
        reason: reason.into(),
        net_gain,
        interval,
        value_index: net_gain.zip(extra_cost_percent).map(|(gain, extra)| score::value_index(gain, extra)),
        extra_cost_percent,
        overall,
        dimensions_left_out: Dimension::ALL.into_iter().filter(|dimension| !is_scored(dimension)).collect(),
        dimensions,
        regressions,
        side_effects,
        attribution: cases.iter().zip(&case_scores).flat_map(|(case, score)| explain::attribute(case, score)).collect(),
        suggestions: cases.iter().flat_map(explain::suggest).collect(),
        cases: case_scores,
        excluded,
    })
}
