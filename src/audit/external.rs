//! The marks and findings of validators other than this one.

use super::test_options::TestOptions;
use crate::base::error::Result;
use crate::grade::skill_check::{self, Diagnostic};
use crate::rules::finding::{Finding, GapLabel};
use crate::rules::registry::Rule;
use crate::skill::Skill;

#[derive(Default)]
pub(super) struct External {
    /// Each with the name of who gave it.
    pub(super) marks: Vec<(&'static str, f64)>,
    pub(super) findings: Vec<Finding>,
}

pub(super) fn validate(skill: &Skill, options: &TestOptions) -> Result<External> {
    let mut external = External::default();
    if options.skill_check {
        let validation = skill_check::validate(&skill.layout.package)?;
        external.marks.push(("skill-check", validation.score));
        external.findings.extend(validation.diagnostics.iter().map(|diagnostic| finding(skill, diagnostic)));
    }
    external.marks.extend(options.external_score.map(|score| ("--external-score", score)));
    Ok(external)
}

fn finding(skill: &Skill, diagnostic: &Diagnostic) -> Finding {
    let named = skill.pages.iter().find(|page| page.name == diagnostic.file);
    let page = named.unwrap_or(&skill.pages[0]);
    let line = diagnostic.line.filter(|line| named.is_some() && (1..=page.text().line_count()).contains(line));
    let span = line.map_or(0..0, |line| page.text().line_span(line));
    let message = format!("{}: {}", diagnostic.rule_id, diagnostic.message.as_deref().unwrap_or("the rule is broken"));
    let gap = diagnostic.gap();
    let finding = Finding::new(Rule::ExternalValidator, skill, &page.document, &span, message);
    Finding { gap: GapLabel { title: gap.title, source: gap.source }, remedy: Some(gap.remediation), ..finding }
}
