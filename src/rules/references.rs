//! A stack's coherence: whether its references resolve, and whether each pair of libraries has its pattern.

use rustc_hash::FxHashSet;

use super::context::{CitedFile, Context};
use super::finding::Finding;
use super::registry::Rule;
use crate::base::regex;
use crate::skill::markdown::{Block, code_spans};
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
    let mut seen = FxHashSet::default();
    for (target, is_link) in references(page).filter(|(target, _)| seen.insert(*target)) {
        let fault = fault(context, target, is_link);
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

/// The local links and the mentions of the package's folders outside fences, and which are links.
fn references(page: &Page) -> impl Iterator<Item = (&str, bool)> {
    let pattern = regex!(
        r"\]\(<?([^)> \t]+)>?[ )]|(?:^|[ `(])((?:references|scripts|assets)/[A-Za-z0-9_./-]*[A-Za-z0-9_]\.[A-Za-z0-9]+)"
    );
    let prose =
        page.lines().filter(|line| matches!(line.block, Block::Prose | Block::HeaderRow | Block::Row | Block::Heading));
    prose.map(|line| line.content).flat_map(move |line| {
        let code: Vec<_> = code_spans(line).map(|(_, span)| span).collect();
        let is_code = move |at: usize| {
            code.get(code.partition_point(|span| span.end <= at)).is_some_and(|span| span.contains(&at))
        };
        pattern.captures_iter(line).filter_map(move |found| match (found.get(1), found.get(2)) {
            (Some(link), _) => {
                (!is_code(link.start()) && !link.as_str().contains([':', '{'])).then_some((link.as_str(), true))
            }
            (None, mention) => Some((mention?.as_str(), false)),
        })
    })
}

fn fault(context: &Context<'_>, target: &str, is_link: bool) -> Option<(Rule, &'static str)> {
    let (skill, layout) = (context.skill, &context.skill.layout);
    let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
    let escapes = Some((Rule::ReferenceEscape, "leads outside the project"));
    let Some(inside) = path::join(&path::relative_to(&layout.project, &layout.package), &file.replace("%20", " "))
    else {
        return escapes;
    };
    let target = if file.is_empty() { layout.page.clone() } else { layout.project.join(inside) };
    let Ok(real) = target.canonicalize() else {
        // `scripts/build.sh` may be a file of the source.
        let may_be_source = (is_link || !file.starts_with("references/"))
            && path::normalize(file).is_some_and(|normalized| {
                matches!(context.open(&normalized, None), CitedFile::File(..))
                    || !is_link && !layout.package.join(path::parent(&normalized)).exists()
            });
        return (!may_be_source).then_some((Rule::BrokenReference, "does not exist"));
    };
    if !real.starts_with(&layout.project) {
        return escapes;
    }
    // Renderers differ in how they make anchors, so only letters and digits count.
    let letters =
        |text: &str| text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>();
    let page = skill.pages.iter().find(|page| page.document.path == real).filter(|_| !anchor.contains('%'))?;
    let wanted = letters(anchor.trim_end_matches(|c: char| c.is_ascii_digit()));
    let html_anchors = page.lines().map(|line| line.text).filter(|line| line.contains("=\""));
    (!page.titles().chain(html_anchors).any(|place| letters(place).contains(&wanted)) && wanted.len() > 1)
        .then_some((Rule::InaccurateReference, "names a section that its file does not have"))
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
