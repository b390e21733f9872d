//! The shape of `SKILL.md`: its sections, fences and tables, and what its examples and its folders leave out.

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::export_gate;
use super::finding::Finding;
use super::frontmatter;
use super::references::{self, Coherence};
use super::registry::Rule;
use crate::base::text::{Span, collapse, is_word_char, mentions};
use crate::semantic::Name;
use crate::skill::Skill;
use crate::skill::inventory::Inventory;
use crate::skill::markdown::{Block, Ending, rendered_columns};
use crate::source::path;

const DESCRIPTION: [&str; 4] = ["description", "overview", "purpose", "summary"];
const USAGE: [&str; 9] = [
    "usage",
    "examples",
    "example",
    "how to use",
    "quickstart",
    "quick start",
    "getting started",
    "common workflows",
    "adoption steps",
];
const API: [&str; 6] = ["api", "exports", "interface", "reference", "pattern surface", "component catalog"];
/// Where a function counts as shown too, once the examples have moved to `references/`.
const SUMMARIES: [&str; 3] = ["key api summary", "pattern surface", "key exports"];

pub(crate) struct Structure {
    pub(crate) findings: Vec<Finding>,
    /// For a stack.
    pub(crate) coherence: Option<Coherence>,
}

pub(crate) fn findings(context: &Context<'_>, inventory: &Inventory<'_>) -> Structure {
    let skill = context.skill;
    let (mut findings, has_description) = frontmatter::check(skill);
    findings.extend(fences(skill));
    findings.extend(tables(skill));
    findings.extend(scripts_and_assets(skill));
    findings.extend(export_gate::findings(skill));
    if skill.is_stack() {
        let coherence = Some(references::check(context, &mut findings));
        return Structure { findings, coherence };
    }
    let families = [("description", &DESCRIPTION[..]), ("usage", &USAGE), ("api_surface", &API)];
    for (family, titles) in families.into_iter().skip(usize::from(has_description)) {
        if !skill.pages[0].titles().any(|title| is_one_of(title, titles)) {
            let message = format!(
                "no heading of SKILL.md names its {} section, such as `## {}`",
                family.replace('_', " "),
                titles[0]
            );
            findings.push(
                on_page(Rule::MissingSection, skill, &(0..0), message)
                    .titled_after(family)
                    .recorded_at("SKILL.md".into()),
            );
        }
    }
    findings.extend(unshown_functions(skill, inventory));
    Structure { findings, coherence: None }
}

fn on_page(rule: Rule, skill: &Skill, span: &Span, message: String) -> Finding {
    Finding::new(rule, skill, &skill.pages[0].document, span, message)
}

/// A longer title that holds one of these serves too, since a reader would take it for that section.
fn is_one_of(title: &str, titles: &[&str]) -> bool {
    let title = collapse(title).to_lowercase();
    titles.iter().any(|wanted| mentions(&title, wanted))
}

fn fences(skill: &Skill) -> Vec<Finding> {
    let (page, mut findings) = (&skill.pages[0], Vec::new());
    for fence in page.fences() {
        let finding = |rule, message: &str| on_page(rule, skill, &page.text().line_span(fence.opening), message.into());
        if fence.info.is_empty() {
            let untagged = finding(Rule::FenceLanguage, "the code fence names no language");
            findings.push(untagged.titled_after(&fence.opening.to_string()));
        }
        if fence.ending == Ending::Page {
            findings.push(finding(Rule::UnclosedFence, "a code fence is never closed").recorded_at("SKILL.md".into()));
        }
    }
    findings
}

fn tables(skill: &Skill) -> Vec<Finding> {
    let (page, mut findings, mut expected) = (&skill.pages[0], Vec::new(), 0);
    for row in page.lines().filter(|line| matches!(line.block, Block::HeaderRow | Block::Row)) {
        let found = rendered_columns(row.content);
        if row.block == Block::HeaderRow {
            expected = found;
        } else if found != expected {
            let message = format!("the row has {found} columns, and its header {expected}");
            let finding = on_page(Rule::TableColumns, skill, &page.text().span_of(row.text), message);
            findings.push(finding.titled_after(&format!("{} has {found} columns; header has {expected}", row.number)));
        }
    }
    findings
}

fn scripts_and_assets(skill: &Skill) -> Vec<Finding> {
    let files = skill.layout.bundled_files();
    let mut findings = Vec::new();
    if !files.is_empty() && !skill.pages[0].titles().any(|title| is_one_of(title, &["scripts", "assets"])) {
        let message = "the package has scripts or assets, but SKILL.md has no `Scripts & Assets` section".into();
        findings.push(on_page(Rule::ScriptsAssets, skill, &(0..0), message).recorded_at("SKILL.md".into()));
    }
    let Some(map) = &skill.map else { return findings };
    let recorded: FxHashSet<_> = map.files.iter().filter_map(|file| path::normalize(file.name.get()?)).collect();
    let is_recorded = |file: &&String| {
        recorded.contains(*file) || file.split_once('/').is_some_and(|(_, name)| recorded.contains(name))
    };
    findings.extend(files.iter().filter(|file| !is_recorded(file)).map(|file| {
        let message = format!("{file} is packaged, but not in the map's `file_entries`");
        Finding::new(Rule::ScriptsAssetsProvenance, skill, &map.document, &(0..0), message)
            .titled_after(file)
            .recorded_at(file.clone())
    }));
    findings
}

/// The documented functions that no example names.
fn unshown_functions(skill: &Skill, inventory: &Inventory<'_>) -> Vec<Finding> {
    let shows_usage = |title: &str| is_one_of(title, &USAGE) || skill.pages.len() > 1 && is_one_of(title, &SUMMARIES);
    let sections = skill.pages[0].sections().filter(|section| shows_usage(section.title));
    let mut usage: Vec<_> = sections.map(|section| section.text).collect();
    // With no usage section at all, that is the one finding.
    if usage.is_empty() {
        return Vec::new();
    }
    usage.extend(skill.pages[1..].iter().map(|page| page.text().as_str()));
    let mut seen: FxHashSet<_> = usage.into_iter().flat_map(|text| text.split(|c| !is_word_char(c))).collect();
    let functions = skill.entries().iter().filter_map(|entry| {
        Some((Name::parse(&entry.name)?.last, entry.export_type.get().filter(|_| entry.kind.is_function())?))
    });
    let functions: FxHashMap<_, _> = functions.collect();
    let unshown = inventory.names.iter().filter_map(|documented| {
        let (name, kind) =
            functions.get_key_value(Name::parse(documented.name)?.last).filter(|(name, _)| seen.insert(name))?;
        let finding = Finding::new(
            Rule::MissingExample,
            skill,
            &documented.page.document,
            &documented.span,
            "no example names it",
        );
        let kind = if *kind == "method" { kind } else { "function" };
        Some(finding.about(name).titled_after(&format!("{kind} `{name}`")).recorded_at("SKILL.md".into()))
    });
    unshown.collect()
}
