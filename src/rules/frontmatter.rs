//! The frontmatter of `SKILL.md`, against the Agent Skills specification.

use serde_json::Value;

use super::finding::Finding;
use super::registry::Rule;
use crate::skill::Skill;
use crate::skill::markdown::Block;

const KEYS: [&str; 6] = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];
/// The most characters of each text.
const LONGEST: [(&str, usize); 3] = [("name", 64), ("description", 1024), ("compatibility", 500)];

const MISSING: &str = "is missing, or not a text";

/// The findings, and whether there is a description.
pub(super) fn check(skill: &Skill) -> (Vec<Finding>, bool) {
    let page = &skill.pages[0];
    let lines: Vec<_> =
        page.lines().take_while(|line| line.block == Block::Frontmatter).map(|line| line.text).collect();
    let finding = |rule, key: &str, message: String| {
        let line = lines.iter().take(256).find(|line| line.strip_prefix(key).is_some_and(|rest| rest.starts_with(':')));
        let span = line.map_or_else(|| page.text().line_span(1), |line| page.text().span_of(line));
        Finding::new(rule, skill, &page.document, &span, message).titled_after(key)
    };
    let Some(fields) = page.frontmatter() else {
        return (
            vec![finding(
                Rule::FrontmatterInvalid,
                "frontmatter",
                "SKILL.md does not open with frontmatter between `---` lines".into(),
            )],
            false,
        );
    };
    let fields = match fields {
        Ok(fields) => fields,
        Err(error) => {
            let span = page.text().line_span(error.position().map_or(1, |position| position.line));
            let finding = Finding::new(Rule::FrontmatterInvalid, skill, &page.document, &span, error.problem());
            return (vec![finding.titled_after("frontmatter")], true);
        }
    };
    let text = |key: &str| fields.get(key).and_then(Value::as_str).map(str::trim).filter(|value| !value.is_empty());
    let mut findings = Vec::new();
    for (key, longest) in LONGEST {
        let fault = match text(key) {
            None if key == "compatibility" => fields
                .get(key)
                .filter(|value| value.is_array() || value.is_object())
                .map(|_| "is not a text".to_owned()),
            None => Some(MISSING.to_owned()),
            Some(text) if text.chars().count() > longest => Some(format!("is longer than {longest} characters")),
            Some(name) if key == "name" => name_fault(name, skill),
            Some(_) => None,
        };
        let rule =
            if key == "description" && text(key).is_some() { Rule::DescriptionLong } else { Rule::FrontmatterInvalid };
        findings.extend(fault.map(|fault| finding(rule, key, fault_message(key, &fault))));
    }
    let extra = fields.keys().filter(|key| !KEYS.contains(&key.as_str()));
    findings
        .extend(extra.map(|key| finding(Rule::FrontmatterExtra, key, format!("the specification has no key `{key}`"))));
    (findings, text("description").is_some())
}

/// Claude Code takes the folder's name where there is no `name`, and `argument-hint: [a] [b]` as a text.
pub(super) fn is_allowed_by_claude_code(skill: &Skill, finding: &Finding) -> bool {
    let page = &skill.pages[0];
    let is_allowed = || match page.frontmatter() {
        Some(Ok(fields)) => !fields.contains_key("name") && finding.message == fault_message("name", MISSING),
        Some(Err(_)) => page.text().line(finding.location.line).starts_with("argument-hint:"),
        None => false,
    };
    finding.rule == Rule::FrontmatterInvalid && is_allowed()
}

fn fault_message(key: &str, fault: &str) -> String {
    format!("the frontmatter's `{key}` {fault}")
}

fn name_fault(name: &str, skill: &Skill) -> Option<String> {
    let folder = skill.layout.package.file_name()?.to_string_lossy();
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() && !c.is_uppercase());
    if !name.split('-').all(is_word) {
        return Some("must be lower-case words joined by single hyphens".into());
    }
    (name != folder).then(|| format!("is `{name}`, but its folder is `{folder}`"))
}
