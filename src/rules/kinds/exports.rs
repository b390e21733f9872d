//! The exports that a table lists with a citation, and that the map lacks.

use super::case::Case;
use super::examined::{Cause, Examined};
use super::kind::Kind;
use crate::rules::check::{CheckRef, ClaimKind, Verdict};
use crate::rules::finding::Finding;
use crate::rules::placement::{EntryStatus, place};
use crate::rules::registry::Rule;
use crate::skill::Entry;

pub(super) struct CitedExports;

impl Kind for CitedExports {
    type Claim<'c, 'a: 'c> = &'a Entry;

    fn read<'c, 'a>(case: &'c Case<'c, 'a>) -> Vec<&'a Entry> {
        case.skill.cited_exports.iter().collect()
    }

    /// Where such an export stands is for its citation to say. Here only its absence counts.
    fn judge<'c, 'a>(case: &'c Case<'c, 'a>, _: Vec<&'a Entry>) -> Examined<'a> {
        let mut examined = Examined::default();
        let placements = place(case.context, &case.skill.cited_exports);
        for placement in placements.iter().filter(|placement| placement.status == EntryStatus::Fabricated) {
            let (entry, name) = (placement.entry, placement.entry.name.as_str());
            let (Some((source, ..)), Some(code)) = (placement.file(), entry.page.map(|it| &case.reading.pages[it]))
            else {
                continue;
            };
            let spans = &code.snippets.spans;
            let span = spans.get(spans.partition_point(|span| span.span_of(span.code).end <= entry.name_span.start));
            let reason = span.and_then(|span| case.excuse(span, span.code, &[name], (&case.skill.layout.name, None)));
            let (document, file) = (&code.page().document, entry.file.get().unwrap_or_default());
            if reason.is_none() {
                let message = format!("{name} is not in {file}, nor anywhere else in the source");
                let finding = Finding::new(Rule::ExportFabricated, case.skill, document, &entry.name_span, message);
                let cause = Cause::Message(finding.message.clone());
                examined.add_finding(finding.about(name).resting_on(source), cause);
            }
            let verdict = if reason.is_some() { Verdict::Unverifiable } else { Verdict::Refuted };
            let (kind, place) = (ClaimKind::Declaration, (document, entry.name_span.clone()));
            examined.checks.push(CheckRef { kind, verdict, reason, subject: name, entry: None, place, source: None });
        }
        examined
    }
}
