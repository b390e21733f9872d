//! `manual.toml`: the example of each rule, and what it does not accuse.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::registry::Rule;

#[derive(Deserialize)]
struct Manual {
    rule: Vec<RulePage>,
}

/// The top of `manual.toml` describes each key.
#[derive(Deserialize)]
pub(crate) struct RulePage {
    pub(crate) id: Rule,
    /// The chapter that starts with it.
    pub(crate) chapter: Option<String>,
    pub(crate) given: Option<String>,
    #[serde(default)]
    pub(crate) both: Sample,
    #[serde(default)]
    pub(crate) wrong: Sample,
    pub(crate) right: Option<Sample>,
    pub(crate) later: Option<[String; 2]>,
    #[serde(default)]
    pub(crate) spared: Vec<String>,
}

/// What an example adds to the sample skill and its library.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Sample {
    pub(crate) source: String,
    pub(crate) library: BTreeMap<String, String>,
    pub(crate) page: String,
    pub(crate) package: BTreeMap<String, String>,
    pub(crate) entry: Map<String, Value>,
    pub(crate) map: Map<String, Value>,
    pub(crate) metadata: Map<String, Value>,
    pub(crate) brief: String,
}

/// In the order of the manual.
pub(crate) fn pages() -> &'static [RulePage] {
    static MANUAL: LazyLock<Manual> =
        LazyLock::new(|| toml::from_str(include_str!("manual.toml")).expect("manual.toml is tested"));
    &MANUAL.rule
}
