//! The registry, for a terminal, for programs and as the manual's page.

use serde_json::{Map, Value, json};
use similar::TextDiff;

use crate::rules::manual::{self, RulePage, Sample};
use crate::rules::registry::{Rule, RuleGate};

/// A line for each rule.
pub fn table(rules: &[Rule]) -> String {
    let width = rules.iter().map(|rule| rule.id().len()).max().unwrap_or_default();
    let row = |rule: &Rule| {
        let fixable = if rule.fix().is_some() { "--fix" } else { "" };
        format!("{rule:width$}  {:8}  {fixable:5}  {}\n", rule.severity(), rule.category().slug())
    };
    let head = format!("{:width$}  SEVERITY  FIX    LEDGER CATEGORY\n", "RULE");
    head + &rules.iter().map(row).collect::<String>() + "\n`skf-audit rules RULE` explains one.\n"
}

/// What the reader of an example must know.
const SAMPLE: &str =
    "The library `kiln` has `fire(pot, cone=6)` on line 1 of `kiln/__init__.py`, and `cool()` on line 5.";

/// All that is known of one rule.
pub fn explanation(rule: Rule) -> String {
    let pages = manual::pages().iter().filter(|page| page.id == rule);
    pages.map(|page| format!("## {rule}\n\n{}\n{SAMPLE}\n", section(page))).collect()
}

fn section(page: &RulePage) -> String {
    let rule = page.id;
    let plain = rule.plain_severity().filter(|&plain| plain != rule.severity());
    let plain = plain.map(|plain| format!(", or {plain} where SKF did not write the skill")).unwrap_or_default();
    let facts = format!("{}{plain}; ledger category `{}`.{}", rule.severity(), rule.category().slug(), applies(rule));
    let spared: String = page.spared.iter().map(|case| format!("\n- {case}")).collect();
    let paragraphs = [
        Some(rule.description().to_owned()),
        page.given.as_ref().map(|given| format!("For example: {given}")),
        example(page),
        Some(format!("**Cure:** {}", rule.cure())),
        rule.fix().map(|fix| format!("**With `--fix`:** {fix}")),
        (!spared.is_empty()).then(|| format!("**Not accused:**\n{spared}")),
        Some(facts),
    ];
    Vec::from_iter(paragraphs.into_iter().flatten()).join("\n\n") + "\n"
}

fn applies(rule: Rule) -> String {
    match rule.gate() {
        RuleGate::Absolute => String::new(),
        RuleGate::Applicability(thing) => format!(" Applies only when the skill has {thing}."),
        RuleGate::Convention => " A convention: judged against the project's other skills.".into(),
    }
}

/// The fault and its cure as one diff. For `drift`, it is what changed upstream.
fn example(page: &RulePage) -> Option<String> {
    let [wrong, right] = [&page.wrong, page.right.as_ref().unwrap_or(&page.wrong)].map(files_of);
    let text_in = |files: &[(String, String)], name: &str| {
        files.iter().find(|(own, _)| own == name).map(|(_, text)| text.clone()).unwrap_or_default()
    };
    let mut names: Vec<_> = wrong.iter().map(|(name, _)| name).collect();
    names.extend(right.iter().map(|(name, _)| name).filter(|name| text_in(&wrong, name).is_empty()));
    let same = files_of(&page.both).into_iter().map(|(name, text)| hunk(&name, &text, &text));
    let cured = names.into_iter().map(|name| hunk(name, &text_in(&wrong, name), &text_in(&right, name)));
    let upstream = page.later.iter().filter(|[old, new]| old != new);
    let hunks: String =
        same.chain(cured).chain(upstream.map(|[old, new]| hunk("upstream, since the pin", old, new))).collect();
    (!hunks.is_empty()).then(|| format!("````diff\n{hunks}````"))
}

/// Each place that `sample` adds to, with the text that it adds.
fn files_of(sample: &Sample) -> Vec<(String, String)> {
    let members = |keys: &Map<String, Value>| keys.iter().map(|(key, value)| format!("\"{key}\": {value}\n")).collect();
    let mut files = vec![("the library: kiln/__init__.py".to_owned(), sample.source.clone())];
    files.extend(sample.library.iter().map(|(name, text)| (format!("the library: {name}"), text.clone())));
    files.extend(sample.package.clone());
    let others = [
        ("SKILL.md", sample.page.clone()),
        ("provenance-map.json: the entry of `fire`", members(&sample.entry)),
        ("provenance-map.json", members(&sample.map)),
        ("metadata.json", members(&sample.metadata)),
        ("skill-brief.yaml", sample.brief.clone()),
    ];
    files.extend(others.map(|(name, text)| (name.to_owned(), text)));
    files.retain(|(_, text)| !text.is_empty());
    files
}

fn hunk(name: &str, old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.trim_matches('\n').lines()));
    let diff = TextDiff::from_slices(&old, &new);
    let lines =
        diff.iter_all_changes().map(|line| format!("{}{}", line.tag(), line.value()).trim_end().to_owned() + "\n");
    format!("# {name}\n{}", String::from_iter(lines))
}

/// The manual's page on these rules.
pub fn markdown(rules: &[Rule]) -> String {
    let (mut index, mut sections) = (String::new(), String::new());
    for page in manual::pages().iter().filter(|page| rules.contains(&page.id)) {
        match &page.chapter {
            Some(chapter) => {
                index += &format!("\n- **{chapter}:** ");
                sections += &format!("\n## {chapter}\n");
            }
            None => index += ", ",
        }
        index += &format!("[{0}](#{0})", page.id);
        sections += &format!("\n### {}\n\n{}", page.id, section(page));
    }
    format!(
        "# Rules\n\n<!-- Generated by `skf-audit rules --format markdown`. -->\n{index}\n\n\
         In each example, `-` marks the fault and `+` its cure. {SAMPLE}\n\
         No rule accuses [code that is wrong on purpose](verify.md#code-that-is-wrong-on-purpose).\n{sections}"
    )
}

/// The rules as one JSON object.
pub fn json(rules: &[Rule]) -> String {
    let describe = |rule: &Rule| {
        json!({
            "id": rule, "severity": rule.severity(), "category": rule.category(), "gate": rule.gate(),
            "description": rule.description(), "cure": rule.cure(), "fix": rule.fix(),
        })
    };
    super::json(&json!({ "rules": rules.iter().map(describe).collect::<Vec<_>>() }))
}
