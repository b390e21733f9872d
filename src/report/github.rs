//! Workflow commands, which GitHub Actions shows as annotations on a pull request.

use std::path::Path;

use super::{facts, printable, review};
use crate::audit::{Report, SkillReport};
use crate::base::outcome::Outcome;
use crate::base::severity::Severity;
use crate::rules::finding::Finding;

/// An annotation for each skill's verdict and each finding. Paths start at `root`, the repository's canonical top.
pub fn github(report: &Report, root: &Path) -> String {
    // GitHub shows only the first ten of each level, so the order is that of importance.
    let findings = facts::findings(report).into_iter().map(|(skill, finding)| annotation(root, skill, finding));
    let (halted, ran): (Vec<_>, Vec<_>) = report.skills.iter().partition(|skill| skill.error.is_some());
    let (counted, remarks): (Vec<_>, Vec<_>) = findings.partition(|line| !line.starts_with("::notice"));
    let waivers = review::idle_waivers(report).map(|line| command("warning", &[("title", facts::TOOL)], &line));
    let exclusions = facts::exclusions(report).map(|line| command("notice", &[("title", "Left out")], &line));
    (halted.into_iter().map(|skill| verdict(root, skill)))
        .chain(counted)
        .chain(waivers)
        .chain(ran.into_iter().map(|skill| verdict(root, skill)))
        .chain(exclusions)
        .chain(remarks)
        .collect()
}

fn verdict(root: &Path, skill: &SkillReport) -> String {
    let level = match skill.result {
        Outcome::Halted => "error",
        Outcome::Inconclusive => "warning",
        Outcome::Pass | Outcome::PassWithDrift | Outcome::Fail => "notice",
    };
    let figure = review::figure(skill).map(|figure| format!("; {figure}")).unwrap_or_default();
    let detail = facts::halt(root, skill)
        .unwrap_or_else(|| format!("findings: {}{figure}; read {}", facts::severities(skill), facts::read(skill)));
    let message = format!("{}: {} ({}); {detail}", facts::title(skill), skill.recommendation, skill.result.name());
    command(level, &[("title", facts::TOOL)], &message)
}

fn annotation(root: &Path, skill: &SkillReport, finding: &Finding) -> String {
    let level = match finding.severity {
        _ if finding.excuse.is_some() => "notice",
        Severity::Critical | Severity::High => "error",
        Severity::Medium | Severity::Low => "warning",
        Severity::Info => "notice",
    };
    let file = facts::file(root, skill, &finding.location.file);
    let (line, column) = (finding.location.line.to_string(), finding.location.column.to_string());
    let title = format!("{} ({})", finding.rule, finding.severity);
    let excuse = finding.excuse.as_ref().map(|excuse| format!(" ({})", review::excuse(excuse))).unwrap_or_default();
    let message = format!("{}{excuse}. {}", facts::headline(finding), finding.advice());
    command(level, &[("file", &file), ("line", &line), ("col", &column), ("title", &title)], &message)
}

fn command(level: &str, properties: &[(&str, &str)], message: &str) -> String {
    let data = |text: &str| printable(text).replace('%', "%25");
    let property =
        |(key, value): &(&str, &str)| format!("{key}={}", data(value).replace(':', "%3A").replace(',', "%2C"));
    format!("::{level} {}::{}\n", properties.iter().map(property).collect::<Vec<_>>().join(","), data(message))
}
