//! The last line of a run: its one verdict, and the skills that keep it from passing.

use super::{Text, Verbosity, some_of};
use crate::audit::Report;
use crate::base::outcome::Outcome;
use crate::base::text::counted;

const WORST_FIRST: [Outcome; 3] = [Outcome::Halted, Outcome::Fail, Outcome::Inconclusive];

impl Text {
    /// Empty where a single skill's summary has said it all.
    pub(super) fn result(&self, report: &Report) -> String {
        let is_said = report.skills.len() == 1 && report.result != Outcome::Fail;
        if is_said { String::new() } else { self.last_line(report) }
    }

    /// The result of the run, with the names of the skills that keep it from passing.
    pub fn last_line(&self, report: &Report) -> String {
        let all = counted(report.skills.len(), "skill");
        if report.result.passes() && self.verbosity == Verbosity::Quiet {
            return String::new();
        } else if report.result.passes() || report.skills.is_empty() {
            let aside = report.skills.iter().filter(|skill| skill.stands_aside()).count();
            let rest = if aside > 0 { format!(", of which {aside} had nothing to verify") } else { String::new() };
            return format!("{}: {all}{rest}\n", self.outcome(report.result));
        }
        let names = |result: Outcome| {
            let skills = report.skills.iter().filter(|skill| skill.result == result && report.is_held_up_by(skill));
            let names: Vec<_> = skills.map(|skill| &skill.name).collect();
            (!names.is_empty()).then(|| format!("{}: {}", self.outcome(result), some_of(&names, names.len())))
        };
        let count = report.skills.iter().filter(|skill| report.is_held_up_by(skill)).count();
        let share = if report.skills.len() > 1 { format!(" ({count} of {all})") } else { String::new() };
        format!("{}{share}\n", Vec::from_iter(WORST_FIRST.into_iter().filter_map(names)).join("; "))
    }
}
