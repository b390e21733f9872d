//! One traced entry.

use annotate_snippets::renderer::AnsiColor;

use super::{Text, row, rows};
use crate::audit::{SkillReport, TracedEntry};
use crate::report::printable;
use crate::rules::check::{Check, ClaimKind, Verdict};

impl Text {
    pub(super) fn traced(&self, skill: &SkillReport, entry: &TracedEntry) -> String {
        let mut out = format!("Entry {}: {}\n", self.bold(printable(&entry.export)), self.truth(entry.verdict));
        let pins = skill.sources.iter().map(|source| {
            let repository = source.repository.as_deref().unwrap_or("no repository");
            format!("{} at {}", printable(repository), source.pinned_commit.as_deref().unwrap_or("no commit"))
        });
        out += &rows("pin", pins);
        out += &row(
            if entry.labels.is_empty() && entry.location.file.ends_with(".md") { "named" } else { "map" },
            self.place(skill, &entry.location),
        );
        let labels: Vec<_> = entry.labels.iter().map(|(key, value)| format!("{key} {}", printable(value))).collect();
        out += &rows("labels", (!labels.is_empty()).then(|| labels.join(", ")));

        let of_kind = |kind: ClaimKind| entry.checks.iter().filter(move |check| check.kind == kind);
        let line = entry.line.map(|line| format!(":{line}")).unwrap_or_default();
        let recorded = format!("{}{line}", printable(entry.file.as_deref().unwrap_or("no file")));
        out += &rows("line", of_kind(ClaimKind::Line).map(|check| format!("{recorded}: {}", self.verdict(check))));
        let citation = |check: &Check| {
            format!("{} {}: {}", self.place(skill, &check.location), printable(&check.subject), self.verdict(check))
        };
        out += &rows("cited at", of_kind(ClaimKind::Citation).map(citation));
        let signature = entry.recorded_signature.iter().zip(of_kind(ClaimKind::Signature));
        out +=
            &rows("recorded", signature.map(|(text, check)| format!("{}: {}", printable(text), self.verdict(check))));
        let documented = entry.documented_signatures.iter();
        out += &rows(
            "documented",
            documented
                .map(|mention| format!("{} at {}", printable(&mention.text), self.place(skill, &mention.location))),
        );
        out += &rows("declared", entry.source_signature.iter().map(|text| printable(text)));
        let findings = skill.findings.iter().filter(|finding| finding.entry_index == Some(entry.entry_index));
        let mut findings: Vec<_> = findings
            .map(|finding| format!("{} {}: {}", finding.severity, finding.rule, printable(&finding.message)))
            .collect();
        findings.dedup();
        out += &rows("findings", findings);
        out += &rows("link", &entry.permalink);
        for line in &entry.excerpt {
            let marker = match Some(line.line) {
                at if at == entry.definition_line => ">",
                at if at.map(i64::from) == entry.line => "x",
                _ => " ",
            };
            out += format!("  {marker} {:>7} | {}", line.line, printable(&line.text)).trim_end();
            out += "\n";
        }
        out + "\n"
    }

    fn truth(&self, truth: Verdict) -> String {
        let color = match truth {
            Verdict::Verified => AnsiColor::Green,
            Verdict::Unverifiable => AnsiColor::Yellow,
            Verdict::Refuted => AnsiColor::Red,
        };
        self.paint(color, truth.name())
    }

    fn verdict(&self, check: &Check) -> String {
        self.truth(check.verdict)
            + &check.reason.as_deref().map(|why| format!(" ({})", printable(why))).unwrap_or_default()
    }
}
