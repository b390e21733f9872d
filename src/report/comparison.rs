//! A comparison as text, Markdown or JSON.

use serde_json::{Value, json};

use super::{escape, printable};
use crate::base::error::Error;
use crate::base::outcome::Outcome;
use crate::base::text::counted;
use crate::compare::{Comparison, Scores, VALUE_INDEX_UNIT};

/// The report for a terminal.
pub fn text(comparison: &Comparison) -> String {
    let mut out = format!("Skill evaluation: {}\n", printable(&comparison.skill));
    for Section { title, table, items } in sections(comparison) {
        out += &format!("\n{title}\n");
        let width = table.iter().map(|row| row[0].len()).max().unwrap_or(0);
        for [name, baseline, with_skill, delta] in &table {
            out += &format!("  {name:width$}  {baseline:>8}  {with_skill:>10}  {delta:>6}\n");
        }
        // The dash keeps a case's name from opening a line, where a CI runner would take it for a command.
        out.extend(items.iter().map(|item| format!("  - {}\n", printable(item))));
    }
    out
}

/// The report as a Markdown document.
pub fn markdown(comparison: &Comparison) -> String {
    let mut out = format!("# Skill Evaluation Report: {}\n", escape::markdown(&comparison.skill));
    for Section { title, table, items } in sections(comparison) {
        out += &format!("\n## {title}\n\n");
        let row = |cells: &Row| format!("| {} |\n", cells.join(" | "));
        if let Some((head, body)) = table.split_first() {
            out += &format!("{}|---|--:|--:|--:|\n{}\n", row(head), body.iter().map(row).collect::<String>());
        }
        out.extend(items.iter().map(|item| format!("- {}\n", escape::markdown(item))));
    }
    out
}

/// The report as one JSON object.
pub fn json(comparison: &Comparison) -> String {
    let more = json!({ "value_index_unit": VALUE_INDEX_UNIT, "excluded": comparison.excluded });
    joined([json!({ "result": comparison.recommendation.outcome(), "halt_reason": null }), json!(comparison), more])
}

/// The JSON object of a comparison that could not be made.
pub fn halted_json(error: &Error) -> String {
    let halt = json!({ "result": Outcome::Halted, "halt_reason": error.kind().halt_reason(), "error": error });
    joined([halt, json!({ "recommendation": null, "net_gain": null, "value_index": null })])
}

fn joined(parts: impl IntoIterator<Item = Value>) -> String {
    let members =
        parts.into_iter().filter_map(|part| if let Value::Object(members) = part { Some(members) } else { None });
    super::json(&members.flatten().collect::<Value>())
}

type Row = [String; 4];

/// What text and Markdown share. Only `items` may hold a stranger's text.
struct Section {
    title: &'static str,
    table: Vec<Row>,
    items: Vec<String>,
}

fn sections(comparison: &Comparison) -> Vec<Section> {
    let list = |title, items: Vec<String>, otherwise: &str| Section {
        title,
        table: Vec::new(),
        items: if items.is_empty() { vec![otherwise.to_owned()] } else { items },
    };
    let attribution = comparison
        .attribution
        .iter()
        .map(|found| format!("{} in {}: {}", found.cause.name(), found.case, found.evidence));
    let suggestions = comparison.suggestions.iter().map(|found| format!("{}: {}", found.case, found.advice));
    let excluded = comparison.excluded.iter().map(|error| format!("{error} ({})", error.cure()));
    vec![
        Section { title: "Summary", table: Vec::new(), items: summary(comparison) },
        score_comparison(comparison),
        list("Attribution", attribution.collect(), "The records show no difference to attribute."),
        list("Improvement Suggestions", suggestions.collect(), "No assertion regressed or always failed."),
        list("Excluded", excluded.collect(), "Nothing."),
    ]
}

fn summary(comparison: &Comparison) -> Vec<String> {
    let gain = match (comparison.net_gain, comparison.interval) {
        (Some(gain), Some(range)) => {
            format!("{gain:+.1} points (95% interval {:+.1} to {:+.1})", range.low, range.high)
        }
        (Some(gain), None) => format!("{gain:+.1} points"),
        (None, _) => "unknown".into(),
    };
    let value = match comparison.value_index.zip(comparison.extra_cost_percent) {
        Some((index, extra @ 1.0..)) => format!("{index:.2} {VALUE_INDEX_UNIT} (cost {extra:+.1}%)"),
        Some((index, extra)) => format!("{index:.2} {VALUE_INDEX_UNIT} (cost {extra:+.1}%, counted as 1%)"),
        None => "unknown, since no case records a cost in both arms".into(),
    };
    let mut items = vec![
        format!("Recommendation: {}", comparison.recommendation.name()),
        format!("Net Gain: {gain}"),
        format!("Value Index: {value}"),
        format!("Reason: {}", comparison.reason),
        format!("Read: {} in {}", counted(comparison.cases.len(), "paired case"), comparison.folder),
    ];
    if !comparison.excluded.is_empty() {
        items.push(format!("Warning: {} under Excluded", counted(comparison.excluded.len(), "problem")));
    }
    items.extend(comparison.regressions.iter().map(|regression| format!("Regression: {regression}")));
    items.extend(comparison.side_effects.iter().map(|effect| format!("Side effect: {effect}")));
    items
}

fn score_comparison(comparison: &Comparison) -> Section {
    let row = |name: &str, Scores { baseline, with_skill, delta }| {
        [name.to_owned(), format!("{baseline:.1}"), format!("{with_skill:.1}"), format!("{delta:+.1}")]
    };
    let (mut table, mut items) = (Vec::new(), Vec::new());
    if let Some(overall) = comparison.overall {
        table.push(["Dimension", "Baseline", "With Skill", "Delta"].map(String::from));
        table.extend(comparison.dimensions.iter().map(|score| row(score.dimension.name(), score.scores)));
        table.push(row("Overall", overall));
        let weights =
            comparison.dimensions.iter().map(|score| format!("{} {:.1}", score.dimension.name(), score.weight));
        items.push(format!("Weights: {}", Vec::from_iter(weights).join(", ")));
    }
    let paired = comparison.cases.len();
    let partial = comparison.dimensions.iter().filter(|score| score.cases < paired);
    items.extend(partial.map(|score| format!("{} rests on {} of {paired} cases", score.dimension.name(), score.cases)));
    if !comparison.dimensions_left_out.is_empty() {
        let names: Vec<_> = comparison.dimensions_left_out.iter().map(|dimension| dimension.name()).collect();
        items.push(format!("Left out, for lack of evidence in both arms: {}", names.join(", ")));
    }
    Section { title: "Score Comparison", table, items }
}
