//! The JSON Schemas (2020-12) of what skf-audit writes and reads, generated from its types.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::json::Versioned;
use crate::audit::Report;
use crate::config::file::Config;
use crate::config::lock::Stored;
use crate::grade::verdict::ReviewRecord;
use crate::rules::check::Claims;

/// Types of the report, with the fields that are always written now and that a stored report of version 1 may lack.
const ADDED_FIELDS: [(&str, &[&str]); 5] = [
    ("Waiver", &["fault"]),
    ("Finding", &["fault", "help"]),
    ("SkillReport", &["packages", "nothing_to_verify", "fitting_releases"]),
    ("Claims", Claims::NAMES.split_at(3).1),
    ("Change", &["broken_examples", "since"]),
];

/// The schema of `--format json`.
pub fn report() -> String {
    let mut schema = of::<Versioned<'_, Report>>("skf-audit report", SchemaSettings::draft2020_12().for_serialize());
    for (name, added) in ADDED_FIELDS {
        if let Some(Value::Array(required)) = schema.pointer_mut(&format!("/$defs/{name}/required")) {
            required.retain(|field| added.iter().all(|added| field != added));
        }
    }
    format!("{schema:#}\n")
}

/// The schema of one line of `--format verdict`.
pub fn verdict() -> String {
    format!("{:#}\n", of::<ReviewRecord>("skf-audit verdict", SchemaSettings::draft2020_12().for_serialize()))
}

/// The schema of `skf-audit.toml`.
pub fn config() -> String {
    format!("{:#}\n", of::<Config>("skf-audit.toml", SchemaSettings::draft2020_12()))
}

/// The schema of `skf-audit.lock`.
pub fn lock() -> String {
    format!("{:#}\n", of::<Stored>("skf-audit.lock", SchemaSettings::draft2020_12()))
}

fn of<T: JsonSchema>(title: &str, settings: SchemaSettings) -> Value {
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.insert("title".into(), title.into());
    schema.to_value()
}
