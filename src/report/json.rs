//! Any result as one JSON object, behind the format's version and the tool's.

use schemars::JsonSchema;
use serde::Serialize;

use super::plain::steers;

/// A result of skf-audit.
#[derive(Serialize, JsonSchema)]
pub(super) struct Versioned<'a, T> {
    /// The version of this format. Fields are added without changing it.
    schema_version: u32,
    /// What wrote it.
    tool: Tool,
    #[serde(flatten)]
    result: &'a T,
}

/// A program and its version.
#[derive(Serialize, JsonSchema)]
struct Tool {
    name: &'static str,
    version: &'static str,
}

/// `result`, such as a [`Report`](crate::Report), as one JSON object and a newline.
///
/// # Panics
///
/// If `result` does not serialise as an object. Every result of this crate does.
pub fn json<T: Serialize>(result: &T) -> String {
    let tool = Tool { name: env!("CARGO_PKG_NAME"), version: env!("CARGO_PKG_VERSION") };
    pretty(&Versioned { schema_version: 1, tool, result })
}

/// `object` as indented JSON and a newline.
pub(super) fn pretty(object: &impl Serialize) -> String {
    inert(serde_json::to_string_pretty(object).expect("a result is an object") + "\n")
}

/// The same JSON, with whatever could steer a terminal or a CI runner spelled as an escape.
pub(super) fn inert(mut json: String) -> String {
    // serde_json has escaped what lies below a space.
    let is_raw = |c: char| c > '~' && steers(c);
    if json.contains(is_raw) {
        json = json.chars().map(|c| if is_raw(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() }).collect();
    }
    if json.contains("##[") { json.replace("##[", r"##\u005b") } else { json }
}
