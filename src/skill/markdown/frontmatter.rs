//! The YAML between two `---` at the top of a page.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::base::error::Result;
use crate::base::text::{Document, Text};
use crate::base::yaml::Loose;

/// The line of the second `---`, if the page opens with one.
pub(super) fn closing_line(text: &Text) -> Option<u32> {
    let is_rule = |line: &str| line.trim_end() == "---";
    let closing = is_rule(text.line(1)).then(|| text.lines().skip(1).find(|(_, line)| is_rule(line)))??;
    Some(closing.0)
}

pub(super) fn fields(document: &Document, closing: u32) -> Result<Map<String, Value>> {
    let yaml = document.text.line_span(2).start..document.text.line_span(closing).start;
    let fields = document.parse_yaml_in::<Option<BTreeMap<String, Loose>>>(&yaml)?;
    Ok(fields.into_iter().flatten().map(|(key, Loose(value))| (key, value)).collect())
}
