//! The findings about an entry's file and line.

use super::check::{CheckRef, ClaimKind};
use super::context::{CitedFile, Context};
use super::finding::{Basis, Edit, Finding, NoFix};
use super::placement::{EntryStatus, Placement};
use super::registry::Rule;
use crate::base::text::counted;
use crate::skill::Map;

pub(super) fn check<'a>(map: &'a Map, placement: &Placement<'a>) -> CheckRef<'a> {
    let entry = placement.entry;
    let line = placement.true_line().or(entry.line_number());
    CheckRef {
        kind: ClaimKind::Line,
        verdict: placement.status.truth(),
        reason: placement.status.reason(),
        subject: &entry.name,
        entry: Some(entry.index),
        place: (&map.document, entry.line_span.clone().unwrap_or_else(|| entry.name_span.clone())),
        source: placement.file().zip(line).map(|((source, _, file), line)| (source, file, line)),
    }
}

/// The line that `--fix` moves the entry to, or why it stays.
pub(super) fn destination(placement: &Placement<'_>) -> Result<u32, NoFix> {
    let (Some((source, _, file)), Some(name), Some(_)) = (placement.file(), &placement.name, &placement.bindings)
    else {
        return Err("no line of the file defines it".into());
    };
    let entry = placement.entry;
    let mut namesakes = file.outline().into_iter().flat_map(|outline| outline.named(name.last));
    let cites_member =
        name.qualifier.is_empty() && namesakes.any(|namesake| Some(namesake.line) == entry.line_number());
    let is_garbled = entry.line.is_none() && !entry.has_null_line;
    match (placement.true_line(), Basis::of(source).objection()) {
        _ if is_garbled => Err("its line is not a number".into()),
        (Some(_), _) if cites_member => Err("the recorded line defines a member of the same name".into()),
        (None, _) => Err("several lines define it".into()),
        (_, Some(objection)) => Err(objection),
        (Some(line), None) => Ok(line),
    }
}

pub(super) fn finding(context: &Context<'_>, map: &Map, placement: &Placement<'_>) -> Option<Finding> {
    let (entry, name) = (placement.entry, &placement.entry.name);
    let (file, line) = (entry.file.get().unwrap_or_default(), entry.line.unwrap_or_default());
    let lines = placement.bindings.as_ref().map(|bindings| bindings.lines()).unwrap_or_default();
    let listed = lines.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
    let defined = format!("{name} is defined on {} {listed}", if lines.len() == 1 { "line" } else { "lines" });
    let (at_name, at_file, at_line) = (Some(&entry.name_span), entry.file.span.as_ref(), entry.line_span.as_ref());
    let (rule, span, message) = match &placement.status {
        EntryStatus::Verified | EntryStatus::Unchecked(_) => return None,
        EntryStatus::Malformed => (
            Rule::EntryMalformed,
            at_name,
            format!("entry {}: {}", entry.index, entry.fault.as_deref().unwrap_or_default()),
        ),
        EntryStatus::Unverified(_) if !lines.is_empty() => {
            (Rule::LineUnverified, at_line, format!("{defined}, but no line number is recorded"))
        }
        EntryStatus::Unverified(reason) => (Rule::LineUnverified, at_line, format!("{name} is unverified: {reason}")),
        EntryStatus::Escapes => (Rule::PathEscape, at_file, format!("{file} leads outside the source")),
        EntryStatus::FileMissing => (Rule::FileMissing, at_file, format!("{name} cites {file}, which does not exist")),
        EntryStatus::FileWrong => (Rule::FileWrong, at_file, format!("{name} is not in {file}")),
        EntryStatus::Fabricated => {
            (Rule::ExportFabricated, at_name, format!("{name} is not in {file}, nor anywhere else in the source"))
        }
        EntryStatus::WrongLine => (Rule::LineNotDefinition, at_line, format!("{defined}, not {line}")),
        EntryStatus::OutOfBounds => {
            let length = counted(placement.file().map_or(0, |(.., file)| file.text().line_count() as usize), "line");
            let truth = if lines.is_empty() { String::new() } else { format!("; {defined}") };
            (Rule::LineOutOfBounds, at_line, format!("{name} cites line {line} of {file}, which has {length}{truth}"))
        }
    };
    let mut finding =
        Finding::new(rule, context.skill, &map.document, span.unwrap_or(&entry.name_span), message).about_entry(entry);
    if !file.is_empty() {
        finding = finding.recorded_at(entry.line.map_or(file.to_owned(), |line| format!("{file}:{line}")));
    }
    let shown = placement.true_line().or(lines.first().copied()).or(entry.line_number());
    finding = match (&placement.target, shown) {
        (CitedFile::File(source, file), Some(line)) if line <= file.text().line_count() => {
            finding.showing(source, file, line)
        }
        (CitedFile::File(source, _) | CitedFile::Unread(source, _), _) => finding.resting_on(source),
        _ => finding,
    };
    if rule.fix().is_some() && (rule != Rule::LineUnverified || !lines.is_empty()) {
        finding = finding.mended_by(destination(placement).map(|line| {
            // A line that is written as a string stays one.
            let quote =
                if at_line.is_some_and(|span| map.document.text.slice(span).starts_with('"')) { "\"" } else { "" };
            let (span, new) = map.set(entry, "source_line", at_line, &format!("{quote}{line}{quote}"));
            Edit::new(context.skill, &map.document, span, new)
        }));
    }
    Some(Finding { definition_lines: lines, candidates: placement.candidates.clone(), ..finding })
}
