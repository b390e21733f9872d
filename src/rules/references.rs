//! A stack's coherence: whether its references resolve, and whether each pair of libraries has its pattern.

use rustc_hash::FxHashSet;

use super::context::{CitedFile, Context};
use super::finding::Finding;
use super::links::{self, Anchors, Reference, references};
use super::registry::Rule;
use crate::base::real_path::RealPath;
use crate::base::regex;
use crate::skill::{Page, Skill};
use crate::source::path;

/// What the coherence score is computed from, as (good, all).
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Coherence {
    pub(crate) references: (usize, usize),
    pub(crate) patterns: (usize, usize),
}

pub(super) fn check(context: &Context<'_>, findings: &mut Vec<Finding>) -> Coherence {
    let (skill, page, mut coherence) = (context.skill, &context.skill.pages[0], Coherence::default());
    let (mut seen, anchors) = (FxHashSet::default(), Anchors::of(skill));
    for (target, reference) in references(page).filter(|(target, _)| seen.insert(*target)) {
        let fault = fault(context, &anchors, target, reference);
        coherence.references = (coherence.references.0 + usize::from(fault.is_none()), coherence.references.1 + 1);
        findings.extend(fault.map(|(rule, why)| {
            Finding::new(rule, skill, &page.document, &page.text().span_of(target), format!("{target} {why}"))
                .titled_after(target)
        }));
    }
    let sections: Vec<_> = skill
        .pages
        .iter()
        .flat_map(Page::sections)
        .map(|section| (section.title.to_lowercase(), section.text))
        .collect();
    for (a, b) in skill.integration_pairs() {
        let fault = pattern_fault(skill, &sections, [&a, &b]);
        coherence.patterns = (coherence.patterns.0 + usize::from(fault.is_none()), coherence.patterns.1 + 1);
        findings.extend(fault.map(|why| {
            let pair = format!("{a} + {b}");
            Finding::new(Rule::IntegrationPattern, skill, &page.document, &(0..0), format!("{pair} {why}"))
                .titled_after(&pair)
        }));
    }
    coherence
}

fn fault(
    context: &Context<'_>,
    anchors: &Anchors<'_>,
    target: &str,
    reference: Reference,
) -> Option<(Rule, &'static str)> {
    let (layout, is_link) = (&context.skill.layout, reference == Reference::Link);
    let (file, anchor) = links::split(target);
    let escapes = Some((Rule::ReferenceEscape, "leads outside the project"));
    let Some(inside) = path::join(&path::relative_to(&layout.project, &layout.package), &file) else {
        return escapes;
    };
    let target = if file.is_empty() { layout.page.clone() } else { layout.project.join(inside) };
    let Ok(real) = target.real_path() else {
        // `scripts/build.sh` may be a file of the source.
        let may_be_source = (is_link || !file.starts_with("references/"))
            && path::normalize(&file).is_some_and(|normalized| {
                matches!(context.open(&normalized, None), CitedFile::File(..))
                    || !is_link && !layout.package.join(path::parent(&normalized)).exists()
            });
        return (!may_be_source).then_some((Rule::BrokenReference, "does not exist"));
    };
    if !real.starts_with(&layout.project) {
        return escapes;
    }
    anchors.lacks(&real, anchor).then_some((Rule::InaccurateReference, "names a section that its file does not have"))
}

/// `sections` are each title in lower case, with the text of its section.
fn pattern_fault(skill: &Skill, sections: &[(String, &str)], pair: [&str; 2]) -> Option<&'static str> {
    let lower = pair.map(str::to_lowercase);
    let texts: Vec<_> = sections
        .iter()
        .filter(|(title, _)| lower.iter().all(|library| title.contains(library)))
        .map(|(_, text)| *text)
        .collect();
    let has = |test: &dyn Fn(&str) -> bool| texts.iter().any(|text| test(text));
    if texts.is_empty() {
        Some("has no section whose heading names both")
    } else if skill.map.as_ref().is_some_and(|map| !map.constituents.is_empty()) {
        let is_cited = |library: &&str| has(&|text| text.contains(&format!("[from skill: {library}")));
        (!pair.iter().all(is_cited)).then_some("lacks a `[from skill: …]` for each library")
    } else if !has(&|text| regex!(r"\.[A-Za-z]+:L?[0-9]").is_match(text)) {
        Some("cites no file and line")
    } else {
        (!has(&|text| text.contains("Key files:"))).then_some("has no `**Key files:**` line")
    }
}
