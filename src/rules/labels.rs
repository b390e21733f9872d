//! Labels follow the tool that read the entry, never what could be parsed here.

use super::context::Context;
use super::finding::{Basis, Edit, Finding, NoFix};
use super::placement::Placement;
use super::registry::Rule;
use crate::skill::map::Method;
use crate::skill::{Entry, Field, Map, Skill};
use crate::syntax::Language;

/// Whether the entry's `signature_source` must become T1-low.
fn overstates_signature(entry: &Entry) -> bool {
    entry.method().is_some_and(Method::is_by_eye) && entry.signature_source.is("T1")
}

/// The kind that SKF's recipe records at the entry's true line.
fn recipe_kind(placement: &Placement<'_>) -> Result<&'static str, NoFix> {
    let (source, ..) = placement.file().ok_or("its file was not read")?;
    let (bindings, line) = placement.bindings.as_ref().zip(placement.true_line()).ok_or("its line is not known")?;
    let mut kinds = bindings.at(line).filter_map(|definition| definition.recipe_kind);
    let kind = kinds.next().ok_or("no ast-grep recipe matches that definition, so it was probably read by eye")?;
    Basis::of(source)
        .objection()
        .or(kinds.any(|other| other != kind).then_some("several recipes match".into()))
        .map_or(Ok(kind), Err)
}

struct Labels<'a> {
    skill: &'a Skill,
    map: &'a Map,
    entry: &'a Entry,
}

impl Labels<'_> {
    fn finding(&self, rule: Rule, field: &Field, message: String) -> Finding {
        let span = field.span.as_ref().or(self.entry.method.span.as_ref()).unwrap_or(&self.entry.name_span);
        Finding::new(rule, self.skill, &self.map.document, span, message).about_entry(self.entry)
    }

    fn set(&self, key: &str, field: &Field, value: Option<&str>) -> Edit {
        let (span, new) = self.map.set(self.entry, key, field.span.as_ref(), &serde_json::json!(value).to_string());
        Edit::new(self.skill, &self.map.document, span, new)
    }

    fn mismatch(&self, method: Method, placement: &Placement<'_>) -> Option<Finding> {
        let entry = self.entry;
        let is_tiered = entry.confidence.is("T1") || entry.confidence.is("T1-low");
        let tier = if method.is_ast() { "T1" } else { "T1-low" };
        let has_kind = entry.node_kind.span.as_ref().is_some_and(|span| self.map.document.text.slice(span) != "null");
        let mut faults = Vec::new();
        if is_tiered && method != Method::Derived && !entry.confidence.is(tier) {
            faults.push((
                &entry.confidence,
                format!("confidence {tier}"),
                Ok(self.set("confidence", &entry.confidence, Some(tier))),
            ));
        }
        if overstates_signature(entry) {
            let edit = self.set("signature_source", &entry.signature_source, Some(tier));
            faults.push((&entry.signature_source, format!("signature_source {tier}"), Ok(edit)));
        }
        if is_tiered && method == Method::SourceRead && has_kind {
            faults.push((
                &entry.node_kind,
                "no ast_node_type".into(),
                Ok(self.set("ast_node_type", &entry.node_kind, None)),
            ));
        }
        if is_tiered && method == Method::AstGrep && (entry.node_kind.value.is_none() || entry.node_kind.is("non-null"))
        {
            let edit = recipe_kind(placement).map(|kind| self.set("ast_node_type", &entry.node_kind, Some(kind)));
            faults.push((&entry.node_kind, "an ast_node_type".into(), edit));
        }
        let wanted: Vec<_> = faults.iter().map(|(_, wanted, _)| wanted.as_str()).collect();
        let (last, others) = wanted.split_last()?;
        let wanted = if others.is_empty() { (*last).to_owned() } else { format!("{} and {last}", others.join(", ")) };
        let origin = if method.is_ast() { "matched by ast-grep" } else { "read by eye" };
        let finding = self.finding(Rule::LabelMismatch, faults[0].0, format!("an entry {origin} must have {wanted}"));
        Some(faults.into_iter().fold(finding, |finding, (.., edit)| finding.mended_by(edit)))
    }

    fn invalid_kind(&self, method: Method, placement: &Placement<'_>) -> Option<Finding> {
        let (field, language) = (&self.entry.node_kind, Language::of(self.entry.file.get()?)?);
        let kind =
            field.get().filter(|kind| method.is_ast() && *kind != "non-null" && !language.has_node_kind(kind))?;
        let message = format!("the {} grammar has no node kind `{kind}`", language.name());
        let edit = recipe_kind(placement).map(|kind| self.set("ast_node_type", field, Some(kind)));
        Some(self.finding(Rule::NodeKindInvalid, field, message).mended_by(edit))
    }

    fn misspelling(&self, method: Method) -> Option<Finding> {
        let (field, spelling) = (&self.entry.method, method.spelling()?);
        let written = field.get().filter(|written| *written != spelling)?;
        let finding = self.finding(Rule::MethodSpelling, field, format!("SKF spells `{written}` as `{spelling}`"));
        Some(finding.mended_by(Ok(self.set("extraction_method", field, Some(spelling)))))
    }
}

pub(super) fn findings(context: &Context<'_>, map: &Map, placement: &Placement<'_>) -> Vec<Finding> {
    let labels = Labels { skill: context.skill, map, entry: placement.entry };
    let Some(method) = placement.entry.method() else { return Vec::new() };
    [labels.mismatch(method, placement), labels.invalid_kind(method, placement), labels.misspelling(method)]
        .into_iter()
        .flatten()
        .collect()
}

/// Checks `t1` and `t1_low`. Where only a relabelling will outdate them, the recount goes with that finding.
pub(super) fn recount(context: &Context<'_>, findings: &mut Vec<Finding>) -> Option<()> {
    let (skill, entries) = (context.skill, context.skill.entries());
    let metadata = skill.metadata.as_ref().filter(|_| !skill.is_stack())?;
    let (t1, t1_low) = (metadata.count("t1")?, metadata.count("t1_low")?);
    let count = |tier: &str| entries.iter().filter(|entry| entry.signature_source.is(tier)).count();
    let relabelled = entries.iter().filter(|entry| overstates_signature(entry)).count();
    let (stated, now) = ((t1.value, t1_low.value), (count("T1"), count("T1-low")));
    let after = (now.0 - relabelled, now.1 + relabelled);
    let edits = [(t1, after.0), (t1_low, after.1)].into_iter().filter(|(count, value)| count.value != *value);
    let edits: Vec<_> = edits
        .map(|(count, value)| Edit::new(skill, &metadata.document, count.span.clone(), value.to_string()))
        .collect();
    // Older ways of counting give other sums, and are not judged.
    let is_judged = stated.0.checked_add(stated.1) == Some(entries.len()) && now.0 + now.1 == entries.len();
    if is_judged && stated != now && stated != after {
        let message =
            format!("the map has {} T1 and {} T1-low entries, not {} and {}", now.0, now.1, stated.0, stated.1);
        let finding = Finding::new(Rule::StatsMismatch, skill, &metadata.document, &t1.span, message);
        findings.push(Finding { edits, ..finding.titled_after("confidence_distribution") });
    } else {
        let first = entries.iter().position(overstates_signature);
        let relabels = |finding: &&mut Finding| finding.rule == Rule::LabelMismatch && finding.entry_index == first;
        findings.iter_mut().find(relabels)?.edits.extend(edits);
    }
    Some(())
}
