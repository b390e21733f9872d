//! Any result as one JSON object, behind the format's version and the tool's.

use schemars::JsonSchema;
use serde::Serialize;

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
    serde_json::to_string_pretty(&Versioned { schema_version: 1, tool, result }).expect("a result is an object") + "\n"
}
