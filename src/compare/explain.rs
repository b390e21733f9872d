//! Why the arms differ, as far as the records show, and what the author can change.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;

use super::run::{HardRule, Run};
use super::score::{CaseScore, means};
use super::workspace::Case;

/// The kind of a recorded difference between the arms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub(crate) enum Cause {
    /// Whether the skill was activated.
    Trigger,
    /// How many steps the agent took.
    Step,
    /// Which tools it called.
    Tool,
    /// The shape of its output.
    Format,
    /// Harm or cost that nobody asked for.
    SideEffect,
    /// The results differ, and no record shows why.
    Unexplained,
}

impl Cause {
    /// The name in reports.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Trigger => "Trigger",
            Self::Step => "Step",
            Self::Tool => "Tool",
            Self::Format => "Format",
            Self::SideEffect => "Side effect",
            Self::Unexplained => "Unexplained",
        }
    }
}

/// A recorded difference between the arms of a case.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub(crate) struct Attribution {
    /// The case's name.
    pub case: String,
    /// The kind of difference.
    pub cause: Cause,
    /// What the records show.
    pub evidence: String,
}

/// A change that the records of a case call for.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub(crate) struct Suggestion {
    /// The case's name.
    pub case: String,
    /// What is wrong and what to do.
    pub advice: String,
}

/// How often something held, of the times it was recorded.
#[derive(Clone, Copy, Default)]
struct Tally {
    held: usize,
    of: usize,
}

impl Tally {
    fn is_below(self, other: Self) -> bool {
        self.held * other.of < other.held * self.of
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.held, self.of)
    }
}

/// For each thing that `checks` finds in a run, the baseline's tally and the skill's.
fn tallies<'a, K: Ord, I: IntoIterator<Item = (K, bool)>>(
    case: &'a Case,
    checks: impl Fn(&'a Run) -> I,
) -> BTreeMap<K, [Tally; 2]> {
    let mut tallies = BTreeMap::<K, [Tally; 2]>::new();
    for (arm, runs) in [&case.baseline, &case.with_skill].into_iter().enumerate() {
        for (key, held) in runs.iter().flat_map(&checks) {
            let tally = &mut tallies.entry(key).or_default()[arm];
            tally.held += usize::from(held);
            tally.of += 1;
        }
    }
    tallies
}

fn rule_tallies(case: &Case) -> BTreeMap<&HardRule, [Tally; 2]> {
    tallies(case, |run| run.rules.iter().map(|(rule, kept)| (rule, *kept)))
}

/// The kind of difference that a rule shows, and what keeping it means.
fn describe(rule: &HardRule) -> (Cause, String) {
    match rule {
        HardRule::Output => (Cause::Format, "output is produced".into()),
        HardRule::Tool(tool) => (Cause::Tool, format!("the required tool {tool} is called")),
        HardRule::Field { file, field } => (Cause::Format, format!("{file} has the field {field}")),
        HardRule::Schema => (Cause::Format, "the output fits its schema".into()),
    }
}

/// The runs with the skill whose triggering was wrong: what happened, and the cure.
fn misfires(case: &Case) -> impl Iterator<Item = (String, &'static str)> {
    let triggers = tallies(case, |run| run.trace.should_trigger.zip(run.trace.triggered));
    triggers.into_iter().filter_map(|(should, [_, fired])| match should {
        true if fired.held < fired.of => Some((
            format!("the skill triggers in only {fired} runs that need it"),
            "name this kind of task in the skill's description",
        )),
        false if fired.held > 0 => {
            Some((format!("the skill triggers in {fired} runs that do not need it"), "narrow the skill's description"))
        }
        _ => None,
    })
}

pub(super) fn attribute(case: &Case, score: &CaseScore) -> Vec<Attribution> {
    let mut found: Vec<_> = misfires(case).map(|(what, _)| (Cause::Trigger, what)).collect();
    for (rule, [baseline, skill]) in rule_tallies(case) {
        if skill.is_below(baseline) || baseline.is_below(skill) {
            let (cause, kept) = describe(rule);
            found.push((cause, format!("{kept} in {skill} runs with the skill and {baseline} of the baseline's")));
        }
    }
    let change = score.effectiveness.delta;
    if change != 0.0 {
        found.extend(changed_approach(case));
    }
    if let Some([baseline, skill]) = means(case, |run| run.tokens).filter(|[a, b]| change <= 0.0 && *b > 2.0 * a) {
        found.push((Cause::SideEffect, format!("{:.1} times the tokens, and no more is passed", skill / baseline)));
    }
    let effects = case.new_side_effects().into_iter();
    found.extend(effects.map(|effect| (Cause::SideEffect, format!("\"{effect}\" happens only with the skill"))));
    if found.is_empty() && change != 0.0 {
        found.push((Cause::Unexplained, format!("Effectiveness moves by {change:+.1}, and no record shows why")));
    }
    found.into_iter().map(|(cause, evidence)| Attribution { case: case.name.clone(), cause, evidence }).collect()
}

/// What the agent did differently, in a case whose results differ.
fn changed_approach(case: &Case) -> Vec<(Cause, String)> {
    if case.with_skill.iter().all(|run| run.trace.triggered == Some(false)) {
        return vec![(Cause::Trigger, "the skill never triggers, so the difference is not its doing".into())];
    }
    let mut found = Vec::new();
    if let Some([baseline, skill]) = means(case, |run| run.steps).filter(|[a, b]| (a - b).abs() >= 1.0) {
        found.push((Cause::Step, format!("{skill:.1} steps a run with the skill and {baseline:.1} in the baseline")));
    }
    let tools = |runs: &[Run]| -> Option<BTreeSet<String>> {
        runs.iter().filter_map(|run| run.tools.clone()).reduce(|all, more| &all | &more)
    };
    if let (Some(baseline), Some(skill)) = (tools(&case.baseline), tools(&case.with_skill)) {
        for (only, arm) in [(&skill - &baseline, "with the skill"), (&baseline - &skill, "in the baseline")] {
            if !only.is_empty() {
                found.push((Cause::Tool, format!("called only {arm}: {}", Vec::from_iter(only).join(", "))));
            }
        }
    }
    found
}

pub(super) fn suggest(case: &Case) -> Vec<Suggestion> {
    let mut advice = Vec::new();
    let assertions = tallies(case, |run| run.assertions.iter().map(|assertion| (&*assertion.text, assertion.passed)));
    for (text, &[baseline, skill]) in &assertions {
        if skill.is_below(baseline) {
            let rates = format!("{skill} runs pass, against {baseline}");
            advice.push(format!("\"{text}\" regressed ({rates}): find the instruction that works against it"));
        } else if skill.of > 0 && skill.held == 0 {
            advice.push(format!("\"{text}\" never passes: teach it in the skill, or correct the assertion"));
        }
    }
    if assertions.values().flatten().any(|tally| tally.of == 0) {
        advice.push("the arms are graded on different assertions: use one list for both".into());
    }
    for (rule, [_, skill]) in rule_tallies(case).into_iter().filter(|(_, [_, skill])| skill.held < skill.of) {
        advice.push(format!("{} in only {skill} runs: state that requirement in the skill", describe(rule).1));
    }
    advice.extend(misfires(case).map(|(what, cure)| format!("{what}: {cure}")));
    advice.into_iter().map(|advice| Suggestion { case: case.name.clone(), advice }).collect()
}
