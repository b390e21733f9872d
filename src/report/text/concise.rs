//! A line for each finding, as editors and `grep` take them.

use super::Text;
use crate::audit::{Report, SkillReport};
use crate::report::{facts, printable, review};
use crate::rules::finding::Finding;

impl Text {
    /// `file:line:column: severity[rule] message` for each finding that [`Self::report`] would show.
    pub fn concise(&self, report: &Report) -> String {
        let line = |(skill, finding): (&SkillReport, &Finding)| {
            let place = self.place(skill, &finding.location);
            // A CI runner takes a line that starts with two colons for a command.
            let lead = if place.trim_start().starts_with("::") { "./" } else { "" };
            let excuse = finding.excuse.as_ref().map(|excuse| format!(" ({})", review::excuse(excuse)));
            let message = facts::headline(finding) + &excuse.unwrap_or_default();
            let severity = finding.severity.name().to_lowercase();
            format!("{lead}{place}: {severity}[{}] {}\n", finding.rule, printable(&message))
        };
        let all = report.skills.iter().flat_map(|skill| skill.findings.iter().map(move |finding| (skill, finding)));
        all.filter(|(skill, finding)| self.shows(skill, finding)).map(line).collect()
    }
}
