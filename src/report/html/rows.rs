//! A finding or a claim: what the skill says, beside what the source has.

use std::path::Path;

use crate::audit::SkillReport;
use crate::base::regex;
use crate::report::escape::html as text;
use crate::report::{facts, review};
use crate::rules::check::{Check, ClaimKind};
use crate::rules::finding::{Excerpt, Finding, Location, SourceLine};

pub(super) fn finding(root: &Path, skill: &SkillReport, finding: &Finding) -> String {
    let class = finding.severity.name().to_lowercase() + if finding.excuse.is_some() { " excused" } else { "" };
    let (written, declared) = match &finding.signatures {
        Some(signatures) => (text(&signatures.written), Some(signatures.declared.as_str())),
        None => (marked(&finding.excerpt), None),
    };
    let advice = finding.excuse.as_ref().map_or_else(|| finding.rule.cure().to_owned(), review::excuse);
    format!(
        "<article class=\"{class}\"><p><b>{}</b> <code>{}</code> {}</p>{}{}<p class=\"muted\">{}</p></article>\n",
        finding.severity,
        finding.rule,
        prose(&facts::headline(finding)),
        in_skill(root, skill, &finding.location, &written),
        finding.source.as_ref().map(|source| in_source(source, declared)).unwrap_or_default(),
        prose(&advice),
    )
}

pub(super) fn claim(root: &Path, skill: &SkillReport, check: &Check) -> String {
    let kind = match check.kind {
        ClaimKind::Line => "line",
        ClaimKind::Signature => "signature",
        ClaimKind::Citation => "citation",
    };
    format!(
        "<article class=\"{verdict} {kind}\"><p><b>{verdict}</b> {kind} <code>{}</code> {}</p>{}{}</article>\n",
        text(&check.subject),
        prose(check.reason.as_deref().unwrap_or_default()),
        in_skill(root, skill, &check.location, &marked(&check.excerpt)),
        check.source.as_ref().map(|source| in_source(source, None)).unwrap_or_default(),
        verdict = check.verdict.name(),
    )
}

/// A sentence, with what stands between backticks set as code.
fn prose(sentence: &str) -> String {
    regex!("`([^`]+)`").replace_all(&text(sentence), "<code>$1</code>").into_owned()
}

fn marked(Excerpt { text: line, highlight }: &Excerpt) -> String {
    let [before, claim, after] =
        [line[..highlight.start].trim_start(), &line[highlight.clone()], &line[highlight.end..]].map(text);
    format!("{before}<mark>{claim}</mark>{after}")
}

fn in_skill(root: &Path, skill: &SkillReport, location: &Location, markup: &str) -> String {
    figure("skill", &facts::file(root, skill, &location.file), location.line, markup)
}

fn in_source(source: &SourceLine, declared: Option<&str>) -> String {
    figure("source", &source.file, source.line, &text(declared.unwrap_or(source.text.trim())))
}

fn figure(side: &str, file: &str, line: u32, markup: &str) -> String {
    format!("<figure><figcaption>{side}: {}:{line}</figcaption><pre>{markup}</pre></figure>", text(file))
}
