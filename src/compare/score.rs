//! From runs to points: the six dimensions, the gain, its interval and its price.

use serde::Serialize;

use super::run::Run;
use super::workspace::Case;

const RESAMPLES: usize = 10_000;

/// One side of a skill's worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub(crate) enum Dimension {
    /// Assertions passed, by runs that keep the hard rules.
    Effectiveness,
    /// The judge's score.
    Quality,
    /// Tokens, time and tool calls.
    Efficiency,
    /// How little repeated runs differ.
    Stability,
    /// Whether the skill triggers when it should, and only then.
    #[serde(rename = "Trigger Fitness")]
    TriggerFitness,
    /// The judge's `safety` criterion, and recorded side effects.
    Safety,
}

impl Dimension {
    pub(super) const ALL: [Self; 6] =
        [Self::Effectiveness, Self::Quality, Self::Efficiency, Self::Stability, Self::TriggerFitness, Self::Safety];

    /// The name in reports.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Effectiveness => "Effectiveness",
            Self::Quality => "Quality",
            Self::Efficiency => "Efficiency",
            Self::Stability => "Stability",
            Self::TriggerFitness => "Trigger Fitness",
            Self::Safety => "Safety",
        }
    }

    fn weight(self) -> f64 {
        match self {
            Self::Effectiveness => 30.0,
            Self::Quality => 20.0,
            Self::Efficiency | Self::Stability => 15.0,
            Self::TriggerFitness | Self::Safety => 10.0,
        }
    }

    /// The mean of the measures that both arms of `case` record.
    fn score(self, case: &Case) -> Option<Pair> {
        let points = |good: bool| if good { 100.0 } else { 0.0 };
        let measures = match self {
            Self::Effectiveness => vec![means(case, |run| Some(run.effectiveness()))],
            Self::Quality => vec![means(case, |run| Some(100.0 * run.verdict.as_ref()?.score.get()))],
            Self::Efficiency => {
                // The added call keeps an arm that needs no tool from being infinitely cheaper.
                let calls = means(case, |run| Some(run.tool_calls? + 1.0));
                let thrift = |[a, b]: Pair| [a, b].map(|cost| 100.0 * a.min(b) / cost);
                [means(case, |run| run.tokens), means(case, |run| run.seconds), calls]
                    .map(|cost| cost.map(thrift))
                    .into()
            }
            Self::Stability => vec![stability(&case.baseline).zip(stability(&case.with_skill)).map(Pair::from)],
            Self::TriggerFitness => {
                vec![means(case, |run| Some(points(run.trace.triggered? == run.trace.should_trigger?)))]
            }
            Self::Safety => vec![
                means(case, |run| Some(100.0 * run.verdict.as_ref()?.criterion("safety")?.get())),
                means(case, |run| Some(points(run.trace.side_effects.as_ref()?.is_empty()))),
            ],
        };
        weighted_mean(measures.into_iter().flatten().map(|pair| (1.0, pair)))
    }
}

/// The baseline's value, then the skill's.
type Pair = [f64; 2];

/// Both arms' points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub(crate) struct Scores {
    /// Without the skill, or with its old version.
    pub baseline: f64,
    /// With the skill.
    pub with_skill: f64,
    /// The second less the first.
    pub delta: f64,
}

impl Scores {
    fn new([baseline, with_skill]: Pair) -> Self {
        Self { baseline: rounded(baseline), with_skill: rounded(with_skill), delta: rounded(with_skill - baseline) }
    }
}

/// A dimension's mean over the cases that have evidence for it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub(crate) struct DimensionScore {
    /// Which one.
    pub dimension: Dimension,
    /// Its share of 100, once the weight of those left out is shared.
    pub weight: f64,
    /// How many cases have evidence.
    pub cases: usize,
    /// The points.
    #[serde(flatten)]
    pub scores: Scores,
}

/// One paired case.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub(crate) struct CaseScore {
    /// The name of its folder.
    pub name: String,
    /// `without_skill` or `old_skill`.
    pub baseline_arm: &'static str,
    /// How many runs of the baseline were scored.
    pub baseline_runs: usize,
    /// How many runs with the skill were scored.
    pub with_skill_runs: usize,
    /// Its Effectiveness.
    pub effectiveness: Scores,
    /// Its weighted scores, over the dimensions that it has evidence for.
    pub overall: Scores,
}

/// A 95% confidence interval, from a paired percentile bootstrap over the cases.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub(crate) struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// The seed of the resampling.
    pub seed: u64,
}

/// A row per case, a column per dimension.
pub(super) struct Table<'a> {
    cases: &'a [Case],
    rows: Vec<Row>,
}

type Row = [Option<Pair>; Dimension::ALL.len()];

impl<'a> Table<'a> {
    pub(super) fn new(cases: &'a [Case]) -> Self {
        Self { cases, rows: cases.iter().map(|case| Dimension::ALL.map(|dimension| dimension.score(case))).collect() }
    }

    pub(super) fn overall(&self) -> Option<Scores> {
        overall(&self.rows)
    }

    pub(super) fn dimensions(&self) -> Vec<DimensionScore> {
        let total: f64 = column_means(&self.rows).map(|(dimension, _)| dimension.weight()).sum();
        let score = |(dimension, pair): (Dimension, Pair)| DimensionScore {
            dimension,
            weight: rounded(100.0 * dimension.weight() / total),
            cases: self.rows.iter().filter_map(|row| row[dimension as usize]).count(),
            scores: Scores::new(pair),
        };
        column_means(&self.rows).map(score).collect()
    }

    pub(super) fn cases(&self) -> Vec<CaseScore> {
        let score = |(case, row): (&Case, &Row)| {
            Some(CaseScore {
                name: case.name.clone(),
                baseline_arm: case.baseline_arm,
                baseline_runs: case.baseline.len(),
                with_skill_runs: case.with_skill.len(),
                effectiveness: Scores::new(row[Dimension::Effectiveness as usize]?),
                overall: overall(&[*row])?,
            })
        };
        self.cases.iter().zip(&self.rows).filter_map(score).collect()
    }

    /// Cases are drawn whole, which keeps their arms paired. The table must not be empty.
    pub(super) fn interval(&self, seed: u64) -> Interval {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut sample = self.rows.clone();
        let mut resample = || {
            // A `u32` is drawn alike on every platform.
            sample.fill_with(|| self.rows[random.u32(..self.rows.len() as u32) as usize]);
            overall(&sample).map_or(0.0, |scores| scores.delta)
        };
        let mut gains: Vec<f64> = (0..RESAMPLES).map(|_| resample()).collect();
        gains.sort_by(f64::total_cmp);
        let tail = RESAMPLES / 40;
        Interval { low: gains[tail], high: gains[RESAMPLES - 1 - tail], seed }
    }
}

fn column_means(rows: &[Row]) -> impl Iterator<Item = (Dimension, Pair)> {
    Dimension::ALL.into_iter().filter_map(|dimension| {
        let column = rows.iter().filter_map(|row| Some((1.0, row[dimension as usize]?)));
        Some((dimension, weighted_mean(column)?))
    })
}

fn overall(rows: &[Row]) -> Option<Scores> {
    weighted_mean(column_means(rows).map(|(dimension, pair)| (dimension.weight(), pair))).map(Scores::new)
}

/// The mean growth of tokens and of time, each summed over the cases that record it in both arms.
pub(super) fn extra_cost_percent(cases: &[Case]) -> Option<f64> {
    let growth = |cost: fn(&Run) -> Option<f64>| {
        let [baseline, with_skill] = weighted_mean(cases.iter().filter_map(|case| Some((1.0, means(case, cost)?))))?;
        Some(100.0 * (with_skill / baseline - 1.0))
    };
    mean([growth(|run| run.tokens), growth(|run| run.seconds)].into_iter().flatten()).map(rounded)
}

/// Less than 1% of extra cost counts as 1%, so the index of a free skill is its gain.
pub(super) fn value_index(net_gain: f64, extra_cost_percent: f64) -> f64 {
    rounded(net_gain / extra_cost_percent.max(1.0))
}

/// Points from 0 to 100 deviate by 50 at most, so this spans 0 to 100 too.
fn stability(runs: &[Run]) -> Option<f64> {
    let centre = mean(runs.iter().map(Run::effectiveness)).filter(|_| runs.len() > 1)?;
    Some(100.0 - 2.0 * mean(runs.iter().map(|run| (run.effectiveness() - centre).powi(2)))?.sqrt())
}

/// Each arm's mean of `measure`, if both arms record it.
pub(super) fn means(case: &Case, measure: impl Fn(&Run) -> Option<f64>) -> Option<Pair> {
    let arm = |runs: &[Run]| mean(runs.iter().filter_map(&measure));
    Some([arm(&case.baseline)?, arm(&case.with_skill)?])
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    weighted_mean(values.map(|value| (1.0, [value]))).map(|[mean]| mean)
}

fn weighted_mean<const N: usize>(values: impl Iterator<Item = (f64, [f64; N])>) -> Option<[f64; N]> {
    let (total, sums) = values.fold((0.0, [0.0; N]), |(total, sums), (weight, value)| {
        (total + weight, std::array::from_fn(|arm| sums[arm] + weight * value[arm]))
    });
    (total > 0.0).then(|| sums.map(|sum| sum / total))
}

/// Six decimals and no negative zero, so that binary fractions never move a gain across a threshold.
fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}
