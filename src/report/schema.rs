//! The JSON Schemas (2020-12) of what skf-audit writes and reads, generated from its types.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use super::json::Versioned;
use crate::audit::Report;
use crate::config::file::Config;
use crate::grade::verdict::Verdict;

/// The schema of `--format json`.
pub fn report() -> String {
    of::<Versioned<'_, Report>>("skf-audit report", SchemaSettings::draft2020_12().for_serialize())
}

/// The schema of one line of `--format verdict`.
pub fn verdict() -> String {
    of::<Verdict>("skf-audit verdict", SchemaSettings::draft2020_12().for_serialize())
}

/// The schema of `skf-audit.toml`.
pub fn config() -> String {
    of::<Config>("skf-audit.toml", SchemaSettings::draft2020_12())
}

fn of<T: JsonSchema>(title: &str, settings: SchemaSettings) -> String {
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.insert("title".into(), title.into());
    format!("{:#}\n", schema.as_value())
}
