//! One self-contained page. It has no script: the filters are check boxes that its style sheet reads.

mod rows;

use std::path::Path;

use super::escape::html as text;
use super::{facts, review};
use crate::audit::{Report, SkillReport};
use crate::base::severity::Severity;
use crate::grade::recommendation::Recommendation;
use crate::rules::check::Verdict;
use crate::rules::finding::Finding;

const STYLE: &str = include_str!("page.css");

/// More mild findings of one rule than this start folded.
const OPEN_UP_TO: usize = 5;

/// Each group of filters, and the classes that it can hide.
const FILTERS: [(&str, &[&str]); 3] = [
    ("Findings", &["critical", "high", "medium", "low", "info", "excused"]),
    ("Claims", &["refuted", "unverifiable", "verified"]),
    ("About", &["line", "signature", "citation"]),
];

/// The report as a page. It lists every claim if the audit was asked for all checks. Paths start at `root`.
pub fn html(report: &Report, root: &Path) -> String {
    let sections: String = report.skills.iter().enumerate().map(|(index, skill)| section(root, index, skill)).collect();
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{tool}: {recommendation}</title>
<style>
{STYLE}{hiding}</style>
</head>
<body>
<header>
<h1>{tool} {badge}</h1>
<p class="muted">Result: {result}. Version {version}.</p>
</header>
<div class="card overview">
{overview}</div>
{waivers}{exclusions}<form class="filters">
{filters}</form>
<main>
{sections}</main>
</body>
</html>
"#,
        tool = facts::TOOL,
        version = facts::VERSION,
        recommendation = report.recommendation,
        badge = badge(report.recommendation),
        result = report.result.name(),
        hiding = FILTERS.iter().flat_map(|(_, classes)| *classes).map(|class| hiding_rule(class)).collect::<String>(),
        overview = report.skills.iter().enumerate().map(|(index, skill)| overview(index, skill)).collect::<String>(),
        waivers = list("Waivers to look at", review::idle_waivers(report)),
        exclusions = list("Left out", facts::exclusions(report)),
        filters = FILTERS.map(|(name, classes)| filter_group(name, classes)).concat(),
    )
}

fn hiding_rule(class: &str) -> String {
    format!("body:has(#show-{class}:not(:checked)) article.{class} {{ display: none; }}\n")
}

fn filter_group(name: &str, classes: &[&str]) -> String {
    let choice = |class: &&str| format!(r#"<label><input type="checkbox" id="show-{class}" checked>{class}</label>"#);
    format!("<fieldset><legend>{name}</legend>{}</fieldset>\n", classes.iter().map(choice).collect::<String>())
}

fn badge(recommendation: Recommendation) -> String {
    let tone = match recommendation {
        Recommendation::Approve => "good",
        Recommendation::ApproveWithComments => "doubtful",
        Recommendation::RequestChanges | Recommendation::Block => "bad",
    };
    format!(r#"<span class="badge {tone}">{recommendation}</span>"#)
}

fn overview(index: usize, skill: &SkillReport) -> String {
    let claims = skill.claims.together();
    let parts = [
        (Verdict::Verified, claims.verified),
        (Verdict::Refuted, claims.refuted),
        (Verdict::Unverifiable, claims.unverifiable),
    ];
    let segment =
        |(truth, count): &(Verdict, usize)| format!(r#"<i class="{}" style="flex-grow:{count}"></i>"#, truth.name());
    let figure = |(truth, count): (Verdict, usize)| format!(r#"<span class="{0}">{count} {0}</span>"#, truth.name());
    format!(
        r##"<a href="#skill-{index}">{}</a><div>{}</div><div><div class="bar">{}</div><div class="legend">{}</div></div>"##,
        text(&facts::title(skill)),
        badge(skill.recommendation),
        parts.iter().filter(|(_, count)| *count > 0).map(segment).collect::<String>(),
        parts.map(figure).join(" "),
    ) + "\n"
}

fn list(heading: &str, items: impl Iterator<Item = String>) -> String {
    match items.map(|item| format!("<li>{}</li>\n", text(&item))).collect::<String>() {
        none if none.is_empty() => none,
        items => format!("<details open><summary>{heading}</summary><ul>\n{items}</ul></details>\n"),
    }
}

fn section(root: &Path, index: usize, skill: &SkillReport) -> String {
    let outcome = [Some(format!("Result: {}", skill.result.name())), review::figure(skill)];
    let findings = [Some(format!("findings: {}", facts::severities(skill))), review::excused(&skill.findings)];
    let summary: Vec<_> = outcome.into_iter().chain(findings).flatten().collect();
    let of_one_rule = |findings: &[Finding]| {
        let is_open = findings.len() <= OPEN_UP_TO || findings[0].severity >= Severity::High;
        card(findings[0].rule.id(), is_open, findings.iter().map(|finding| rows::finding(root, skill, finding)))
    };
    let mut checks: Vec<_> = skill.checks.iter().collect();
    checks.sort_by_key(|check| std::cmp::Reverse(check.verdict));
    format!(
        "<section id=\"skill-{index}\">\n<h2>{} {}</h2>\n<p class=\"muted\">{}. Read {}.</p>\n{}{}{}{}</section>\n",
        text(&facts::title(skill)),
        badge(skill.recommendation),
        text(&summary.join("; ")),
        text(&facts::read(skill)),
        list("Could not run", facts::halt(root, skill).into_iter()),
        list("Conventions", review::conventions(skill, false).into_iter()),
        skill.findings.chunk_by(|a, b| a.rule == b.rule).map(of_one_rule).collect::<String>(),
        card("Claims", true, checks.into_iter().map(|check| rows::claim(root, skill, check))),
    )
}

fn card(heading: &str, is_open: bool, rows: impl ExactSizeIterator<Item = String>) -> String {
    match rows.len() {
        0 => String::new(),
        count => format!(
            "<details{}><summary>{heading} ({count})</summary><div class=\"card\">\n{}</div></details>\n",
            if is_open { " open" } else { "" },
            rows.collect::<String>()
        ),
    }
}
