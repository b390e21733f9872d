//! A finding or a claim: what the skill says, beside what the source has.

use std::path::Path;

use crate::audit::SkillReport;
use crate::base::regex;
use crate::report::escape::html as text;
use crate::report::{facts, review};
use crate::rules::check::Check;
use crate::rules::finding::{Excerpt, Finding, Location, SourceLine};
use crate::source::path;

pub(super) fn finding(root: &Path, skill: &SkillReport, finding: &Finding) -> String {
    let class = finding.severity.name().to_lowercase() + if finding.excuse.is_some() { " excused" } else { "" };
    let (written, declared) = match &finding.signatures {
        Some(signatures) => (text(&signatures.written), Some(signatures.declared.as_str())),
        None => (marked(&finding.excerpt), None),
    };
    // Drift compares the source with itself.
    let (ours, theirs) = match &finding.signatures {
        Some(change) if skill.drift.is_some() => {
            (figure("at the pin", &written), figure("now", &text(&change.declared)))
        }
        _ => (
            in_skill(root, skill, &finding.location, &written),
            finding.source.as_ref().map(|source| in_source(source, declared)).unwrap_or_default(),
        ),
    };
    let repeats: String = finding.repeats.chunk_by(|a, b| a.file == b.file).map(also_at).collect();
    let advice = finding.excuse.as_ref().map_or_else(|| finding.advice().to_owned(), review::excuse);
    format!(
        "<article class=\"{class}\"><p><b>{}</b> <code>{}</code> {}</p>{ours}{theirs}<p class=\"muted\">{}{repeats}</p></article>\n",
        finding.severity,
        finding.rule,
        prose(&facts::headline(finding)),
        prose(&advice),
    )
}

pub(super) fn claim(root: &Path, skill: &SkillReport, check: &Check) -> String {
    let kind = check.kind.name();
    format!(
        "<article class=\"{verdict} {kind}\"><p><b>{verdict}</b> {kind} <code>{}</code> {}</p>{}{}</article>\n",
        text(&check.subject),
        prose(check.reason.as_deref().unwrap_or_default()),
        in_skill(root, skill, &check.location, &marked(&check.excerpt)),
        check.source.as_ref().map(|source| in_source(source, None)).unwrap_or_default(),
        verdict = check.verdict.name(),
    )
}

/// Some lines of one file.
fn also_at(places: &[Location]) -> String {
    let lines: Vec<_> = places.iter().map(|place| place.line.to_string()).collect();
    format!("<br>Also in {}: {}", text(path::file_name(&places[0].file)), lines.join(", "))
}

/// A sentence, with what stands between backticks set as code.
fn prose(sentence: &str) -> String {
    regex!("`([^`]+)`").replace_all(&text(sentence), "<code>$1</code>").into_owned()
}

fn marked(Excerpt { text: line, highlight, .. }: &Excerpt) -> String {
    let [before, claim, after] =
        [line[..highlight.start].trim_start(), &line[highlight.clone()], &line[highlight.end..]].map(text);
    format!("{before}<mark>{claim}</mark>{after}")
}

fn in_skill(root: &Path, skill: &SkillReport, location: &Location, markup: &str) -> String {
    figure(&format!("skill: {}:{}", facts::file(root, skill, &location.file), location.line), markup)
}

fn in_source(source: &SourceLine, declared: Option<&str>) -> String {
    figure(&format!("source: {}:{}", source.file, source.line), &text(declared.unwrap_or(source.text.trim())))
}

fn figure(caption: &str, markup: &str) -> String {
    format!("<figure><figcaption>{}</figcaption><pre>{markup}</pre></figure>", text(caption))
}
