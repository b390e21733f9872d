//! A ledger file: checked as SKF checks it, and written back with all that it held.

use std::borrow::Cow;
use std::path::Path;

use rustc_hash::FxHashSet;
use serde::ser::{Error as _, SerializeMap};
use serde::{Serialize, Serializer};
use serde_json::json;
use serde_json::value::RawValue;

use super::{Added, Gap, Record};
use crate::base::error::{Error, Result};
use crate::base::json::{Json, Object};
use crate::base::regex;
use crate::base::text::{Document, Text, read_bytes};
use crate::grade::wire;

pub(super) struct Stored<'a> {
    root: Object<'a>,
    stages: Vec<Cow<'a, str>>,
    entries: Vec<Json<'a>>,
    pub(super) records: Vec<Record>,
}

/// Unlike other documents, a ledger is written back, so a byte that cannot be decoded would be lost.
pub(super) fn read(path: &Path) -> Result<Document> {
    let bytes = read_bytes(path)?;
    let (content, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    let document = Document { path: path.to_owned(), text: Text::new(content.into_owned()) };
    match document.text.as_str().find(char::REPLACEMENT_CHARACTER) {
        Some(offset) if malformed => Err(document.invalid(offset, "is not UTF-8", "save it as UTF-8")),
        _ => Ok(document),
    }
}

pub(super) fn blank(path: &Path) -> Document {
    let run_id = path.file_name().and_then(|name| name.to_str()?.strip_prefix("test-findings-")?.strip_suffix(".json"));
    let ledger = json!({"schema_version": 1, "run_id": run_id, "stages": [], "records": []});
    Document { path: path.to_owned(), text: Text::new(ledger.to_string()) }
}

impl<'a> Stored<'a> {
    pub(super) fn parse(document: &'a Document) -> Result<Self> {
        let root = document.json_object()?;
        let member = |key: &str| {
            let cure = "name a gap ledger, or a file that does not exist yet";
            root.slot(key).ok_or_else(|| document.invalid(0, format!("is not a gap ledger: it has no `{key}`"), cure))
        };
        let list = |key: &str| {
            let value = member(key)?;
            value.items().ok_or_else(|| document.wrong_type(&format!("`{key}`"), value, "a list"))
        };

        let version = member("schema_version")?;
        if version.raw().parse() != Ok(1.0) {
            return Err(refuse(document, version, "`schema_version` is not 1", "name a ledger of schema version 1"));
        }
        let stages = (list("stages")?.into_iter())
            .map(|stage| stage.string().ok_or_else(|| document.wrong_type("a stage", stage, "a string")))
            .collect::<Result<_>>()?;
        let entries = list("records")?;
        let records = entries.iter().map(|&entry| record(document, entry)).collect::<Result<Vec<_>>>()?;

        let mut ids = FxHashSet::default();
        if let Some((record, &entry)) = records.iter().zip(&entries).find(|(record, _)| !ids.insert(&record.id)) {
            return Err(refuse(document, entry, format!("{} is used twice", record.id), "give this record a new id"));
        }
        Ok(Self { root, stages, entries, records })
    }

    pub(super) fn join(&mut self, stage: &'static str) {
        if !self.stages.iter().any(|known| known == stage) {
            self.stages.push(stage.into());
        }
    }

    pub(super) fn text_with<'b>(&'b self, added: impl Iterator<Item = Added<'b>>) -> String {
        let entries = self.entries.iter().map(|&entry| Entry::Kept(Kept(entry))).chain(added.map(Entry::Added));
        wire::pretty(&Rewritten { ledger: self, entries: entries.collect() })
    }
}

fn record(document: &Document, entry: Json<'_>) -> Result<Record> {
    let fields = entry.object().ok_or_else(|| document.wrong_type("a record", entry, "an object"))?;
    let string = |key: &str, value: Json<'_>| {
        value.string().map(Cow::into_owned).ok_or_else(|| document.wrong_type(&format!("`{key}`"), value, "a string"))
    };
    let field = |key: &str| {
        let cure = "fill it in, or remove the record";
        (fields.get(key).filter(|value| value.raw() != r#""""#))
            .ok_or_else(|| refuse(document, entry, format!("the record has no `{key}`"), cure))
    };
    let required = |key| string(key, field(key)?);
    let optional = |key| fields.get(key).map(|value| string(key, value)).transpose();

    let id = required("id")?;
    let digits = regex!("^GAP-0*([0-9]{3,18})$").captures(&id);
    let Some(number) = digits.and_then(|digits| digits[1].parse().ok()) else {
        return Err(refuse(
            document,
            field("id")?,
            "`id` is not of the form GAP-001",
            "give it an unused id like that",
        ));
    };
    let (severity, category) = (field("severity")?, field("category")?);
    let gap = Gap {
        severity: serde_json::from_str(severity.raw()).map_err(|_| {
            refuse(document, severity, "SKF knows no such severity", "write Critical, High, Medium, Low or Info")
        })?,
        category: serde_json::from_str(category.raw()).map_err(|_| {
            refuse(document, category, "SKF knows no such category", "write one of SKF's, such as observation")
        })?,
        title: required("title")?,
        source: required("source")?,
        remediation: required("remediation")?,
        issue: optional("issue")?,
        export: optional("export")?,
    };
    Ok(Record { id, number, gap })
}

fn refuse(document: &Document, value: Json<'_>, problem: impl Into<String>, cure: &str) -> Error {
    document.invalid(document.text.span_of(value.raw()).start, problem, cure)
}

struct Rewritten<'a> {
    ledger: &'a Stored<'a>,
    entries: Vec<Entry<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Entry<'a> {
    Kept(Kept<'a>),
    Added(Added<'a>),
}

/// A value that is indented anew and otherwise keeps its spelling, so that no number is rounded.
struct Kept<'a>(Json<'a>);

impl Serialize for Rewritten<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        let (mut stages, mut entries) = (Some(&self.ledger.stages), Some(&self.entries));
        for (key, value) in self.ledger.root.members() {
            match key {
                "stages" => stages.take().map_or(Ok(()), |stages| map.serialize_entry(key, stages))?,
                "records" => entries.take().map_or(Ok(()), |entries| map.serialize_entry(key, entries))?,
                _ => map.serialize_entry(key, &Kept(value))?,
            }
        }
        map.end()
    }
}

impl Serialize for Kept<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(object) = self.0.object() {
            serializer.collect_map(object.members().map(|(key, value)| (key, Kept(value))))
        } else if let Some(items) = self.0.items() {
            serializer.collect_seq(items.into_iter().map(Kept))
        } else {
            serde_json::from_str::<&RawValue>(self.0.raw()).map_err(S::Error::custom)?.serialize(serializer)
        }
    }
}
