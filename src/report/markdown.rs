//! A pull-request comment.

use std::cmp::Reverse;
use std::path::Path;

use super::{escape, facts, review};
use crate::audit::{Report, SkillReport};
use crate::rules::finding::Finding;

/// GitHub takes 65,536 characters. The rest is for headings, and for what a bot adds.
const BUDGET: usize = 60_000;
/// The bytes that the table of skills, and that each list, may take of the budget. Findings get what is left.
const TABLE: usize = 16_000;
const LIST: usize = 6_000;
/// The bytes of one text of a skill's that are shown.
const LONGEST: usize = 400;

/// The report as Markdown that fits a GitHub comment. Paths start at `root`, the repository's canonical top.
pub fn markdown(report: &Report, root: &Path) -> String {
    let mut skills: Vec<_> = report.skills.iter().collect();
    skills.sort_by_key(|skill| Reverse((skill.result, skill.recommendation)));
    let halts = skills.iter().filter_map(|skill| Some(format!("{}: {}", skill.name, facts::halt(root, skill)?)));
    let conventions = (skills.iter())
        .flat_map(|skill| review::conventions(skill, false).into_iter().map(|line| format!("{}: {line}", skill.name)));

    let head = format!(
        "## {tool}: {}\n\nResult: **{}**, by {tool} {}.\n\n\
         | Skill | Result | Recommendation | Verified | Refuted | Unverifiable | Findings | Read |\n\
         |---|---|---|--:|--:|--:|---|---|\n{}{}",
        report.recommendation,
        report.result.name(),
        facts::VERSION,
        within(TABLE, skills.iter().map(|skill| skill_row(skill))),
        list("Could not run", halts),
        tool = facts::TOOL,
    );
    let tail = list("Waivers to look at", review::idle_waivers(report))
        + &list("Left out", facts::exclusions(report))
        + &list("Conventions", conventions);
    let room = BUDGET.saturating_sub(head.len() + tail.len());
    head + &findings(report, root, room) + &tail
}

fn skill_row(skill: &SkillReport) -> String {
    let claims = skill.claims.together();
    let aside = |note: Option<String>| note.map(|note| format!(" ({note})")).unwrap_or_default();
    format!(
        "| {} | {}{} | {} | {} | {} | {} | {}{} | {} |\n",
        text(&facts::title(skill)),
        skill.result.name(),
        aside(review::figure(skill).map(|figure| text(&figure))),
        text(&review::recommendation(skill)),
        claims.verified,
        claims.refuted,
        claims.unverifiable,
        facts::severities(skill),
        aside(review::excused(&skill.findings)),
        text(&facts::read(skill)),
    )
}

fn findings(report: &Report, root: &Path, room: usize) -> String {
    let row = |(skill, finding): (&SkillReport, &Finding)| {
        let place = format!("{}:{}", facts::file(root, skill, &finding.location.file), finding.location.line);
        let excuse = finding.excuse.as_ref().map(|excuse| format!(" *({})*", text(&review::excuse(excuse))));
        let what = text(&facts::headline(finding)) + &excuse.unwrap_or_default();
        format!("| {} | `{}` | {what} | {} |\n", finding.severity, finding.rule, text(&place))
    };
    match within(room, facts::findings(report).into_iter().map(row)) {
        none if none.is_empty() => none,
        rows => format!("\n### Findings\n\n| Severity | Rule | Finding | Where |\n|---|---|---|---|\n{rows}"),
    }
}

fn list(heading: &str, items: impl Iterator<Item = String>) -> String {
    match within(LIST, items.map(|item| format!("- {}\n", text(&item)))) {
        none if none.is_empty() => none,
        items => format!("\n### {heading}\n\n{items}"),
    }
}

/// The first lines that fit in `room` bytes, and how many do not.
fn within(room: usize, mut lines: impl Iterator<Item = String>) -> String {
    let mut out = String::new();
    while let Some(line) = lines.next() {
        if out.len() + line.len() > room {
            return format!("{out}\n{} more do not fit in a comment; `--format html` shows all.\n", 1 + lines.count());
        }
        out += &line;
    }
    out
}

fn text(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(LONGEST)];
    escape::markdown(shown) + if shown.len() < text.len() { "…" } else { "" }
}
