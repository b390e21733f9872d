//! `provenance-map.json`.

use std::path::PathBuf;

use rayon::prelude::*;

use super::{Field, Origin};
use crate::base::error::Result;
use crate::base::json::{Json, Object};
use crate::base::limits;
use crate::base::text::{Document, Span, Text};
use crate::semantic::ExportType;

#[derive(Debug)]
pub(crate) struct Map {
    pub(crate) document: Document,
    pub(crate) origin: Origin,
    pub(crate) is_stack: bool,
    /// The skill has none, and this stands for what its pages declare, cite and use.
    pub(crate) is_implied: bool,
    pub(crate) entries: Vec<Entry>,
    /// `reexport_map`: internal names, and the public names they go by.
    pub(crate) renames: Vec<(String, String)>,
    pub(crate) files: Vec<FileEntry>,
    pub(crate) constituents: Vec<Constituent>,
}

/// One export's claims. A malformed entry keeps its index.
#[derive(Debug, Default)]
pub(crate) struct Entry {
    pub(crate) index: usize,
    pub(crate) span: Span,
    /// What makes the entry unusable.
    pub(crate) fault: Option<String>,
    pub(crate) name: String,
    pub(crate) name_span: Span,
    /// For an implied entry, the page that `name_span` is in.
    pub(crate) page: Option<usize>,
    pub(crate) export_type: Field,
    /// What `export_type` says.
    pub(crate) kind: ExportType,
    pub(crate) library: Option<String>,
    /// `None` if they are not all strings.
    pub(crate) params: Option<Vec<String>>,
    pub(crate) params_span: Option<Span>,
    pub(crate) return_type: Field,
    pub(crate) file: Field,
    /// `None` if it is absent, null or no whole number.
    pub(crate) line: Option<i64>,
    pub(crate) line_span: Option<Span>,
    /// `source_line` is null or blank, rather than something like `"12-14"`.
    pub(crate) has_null_line: bool,
    pub(crate) confidence: Field,
    pub(crate) signature_source: Field,
    pub(crate) method: Field,
    pub(crate) node_kind: Field,
    pub(crate) reexported_as: Option<String>,
}

impl Entry {
    /// Whether it stands for something that a page documents, and no map lists.
    pub(crate) fn is_implied(&self) -> bool {
        self.page.is_some()
    }
}

/// A script, asset or document that was copied from the source.
#[derive(Debug)]
pub(crate) struct FileEntry {
    pub(crate) name: Field,
    pub(crate) is_packaged: bool,
    pub(crate) source_file: Field,
    pub(crate) hash: Field,
}

#[derive(Debug)]
pub(crate) struct Constituent {
    pub(crate) name: String,
    pub(crate) path: Option<String>,
    pub(crate) version: Option<String>,
    pub(crate) metadata_hash: Field,
}

/// The family of an `extraction_method`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    AstGrep,
    /// Read by eye.
    SourceRead,
    /// The stack spellings of those two, which record no node kind.
    AstBridge,
    SourceReading,
    /// Known, and tied to no label.
    Derived,
}

impl Method {
    pub(crate) fn is_ast(self) -> bool {
        matches!(self, Self::AstGrep | Self::AstBridge)
    }

    pub(crate) fn is_by_eye(self) -> bool {
        matches!(self, Self::SourceRead | Self::SourceReading)
    }

    /// The one spelling that SKF knows.
    pub(crate) fn spelling(self) -> Option<&'static str> {
        match self {
            Self::AstGrep => Some("ast-grep"),
            Self::SourceRead => Some("source-read"),
            Self::AstBridge => Some("ast_bridge"),
            Self::SourceReading => Some("source_reading"),
            Self::Derived => None,
        }
    }
}

/// The digits of a SHA-256 hash, with or without its `sha256:`. Anything else, such as `manual`, claims nothing.
pub(crate) fn sha256_in(field: &Field) -> Option<String> {
    let digits = field.get()?.rsplit(':').next()?;
    (digits.len() == 64 && digits.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| digits.to_lowercase())
}

impl Map {
    pub(crate) fn parse(document: Document) -> Result<Self> {
        let root = document.json_object()?;
        let list = |key: &str| match root.get(key) {
            Some(value) => value.items().ok_or_else(|| document.wrong_type(key, value, "a list")),
            None => Ok(Vec::new()),
        };
        let objects = |key: &str| list(key).map(|items| items.into_iter().filter_map(Json::object));
        if ["entries", "constituents", "file_entries", "integrations"].iter().all(|key| root.slot(key).is_none()) {
            return Err(document.invalid(0, "has no `entries`, so it is no provenance map", "add the list of entries"));
        }
        let entries = list("entries")?;
        if let Some(first_extra) = entries.get(limits::ENTRIES) {
            let problem = format!("has more than the limit of {} entries", limits::ENTRIES);
            return Err(document.invalid(document.text.span_of(first_extra.raw()).start, problem, "split the skill"));
        }
        let field = |object: &Object<'_>, key: &str| Field::read(&document, object, key);
        let files = objects("file_entries")?.map(|object| FileEntry {
            name: field(&object, "file_name"),
            is_packaged: !field(&object, "file_type").is("doc"),
            source_file: field(&object, "source_file"),
            hash: field(&object, "content_hash"),
        });
        let constituents = objects("constituents")?.filter_map(|object| {
            let (path, version) = (object.text("skill_path"), object.text("version"));
            Some(Constituent {
                name: object.text("skill_name")?,
                path,
                version,
                metadata_hash: field(&object, "metadata_hash"),
            })
        });
        let renames = root.get("reexport_map").and_then(Json::object).unwrap_or_default();
        Ok(Self {
            origin: Origin::read(&document, &root)?,
            is_implied: false,
            is_stack: field(&root, "skill_type").is("stack") || root.get("libraries").is_some(),
            entries: entries
                .into_par_iter()
                .enumerate()
                .map(|(index, value)| Entry::read(&document, index, value))
                .collect(),
            renames: renames.members().filter_map(|(from, to)| Some((from.to_owned(), to.trimmed()?))).collect(),
            files: files.collect(),
            constituents: constituents.collect(),
            document,
        })
    }

    /// `path` is where a map would be.
    pub(crate) fn implied(path: PathBuf, entries: Vec<Entry>) -> Self {
        let (document, (origin, renames, files, constituents)) =
            (Document { path, text: Text::new(String::new()) }, Default::default());
        Self { document, origin, is_stack: false, is_implied: true, entries, renames, files, constituents }
    }

    /// The edit that gives `key` of `entry` the JSON value `value`; `slot` is the place of its present value.
    pub(crate) fn set(&self, entry: &Entry, key: &str, slot: Option<&Span>, value: &str) -> (Span, String) {
        if let Some(slot) = slot {
            return (slot.clone(), value.to_owned());
        }
        // A new key goes last, laid out like the first.
        let members = self.document.text.slice(&entry.span).trim_start_matches('{').trim_end_matches('}');
        let lead = &members[..members.len() - members.trim_start().len()];
        let end = self.document.text.span_of(members.trim_end()).end;
        (end..end, format!(",{}\"{key}\": {value}", if lead.is_empty() { " " } else { lead }))
    }
}

impl Entry {
    fn read(document: &Document, index: usize, json: Json<'_>) -> Self {
        let span = document.text.span_of(json.raw());
        let Some(object) = json.object() else {
            let fault = Some(format!("the entry is {}, not an object", json.kind()));
            return Self { index, name_span: span.clone(), span, fault, ..Self::default() };
        };
        let field = |key: &str| Field::read(document, &object, key);
        let span_at = |key: &str| object.slot(key).map(|value| document.text.span_of(value.raw()));
        let name = field("export_name");
        let no_string = |key: &&str| object.get(key).is_some_and(|value| value.string().is_none());
        let fault =
            ["export_name", "source_file"].into_iter().find(no_string).map(|key| format!("its {key} is not a string"));
        let export_type = field("export_type");
        let params = match object.get("params") {
            Some(params) => params.items().unwrap_or_else(|| vec![params]),
            None => Vec::new(),
        };
        Self {
            index,
            fault: fault.or_else(|| name.value.is_none().then(|| "it has no export_name".to_owned())),
            name: name.value.unwrap_or_default(),
            page: None,
            name_span: name.span.unwrap_or_else(|| span.clone()),
            span,
            kind: export_type.get().map(ExportType::parse).unwrap_or_default(),
            export_type,
            library: object.text("source_library"),
            params: params.into_iter().map(|value| Some(value.string()?.into_owned())).collect(),
            params_span: span_at("params"),
            return_type: field("return_type"),
            file: field("source_file"),
            line: object.get("source_line").and_then(Json::integer),
            line_span: span_at("source_line"),
            has_null_line: object
                .get("source_line")
                .is_none_or(|value| value.string().is_some_and(|text| text.trim().is_empty())),
            confidence: field("confidence"),
            signature_source: field("signature_source"),
            method: field("extraction_method"),
            node_kind: field("ast_node_type"),
            reexported_as: object.text("reexported_as"),
        }
    }

    pub(crate) fn method(&self) -> Option<Method> {
        let method = self.method.get()?.to_ascii_lowercase();
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| method.starts_with(prefix));
        match method.as_str() {
            "ast_bridge" => Some(Method::AstBridge),
            "source_reading" => Some(Method::SourceReading),
            "qmd_bridge" | "compose-from-skill" => Some(Method::Derived),
            _ if starts(&["ast-grep", "ast_grep"]) => Some(Method::AstGrep),
            _ if method.contains("ast-grep") => None,
            _ if starts(&["source-read", "source_read", "direct-read", "mcp-", "gh-api"]) => Some(Method::SourceRead),
            _ => None,
        }
    }

    pub(crate) fn is_module(&self) -> bool {
        self.kind == ExportType::Module || self.name.ends_with("(package)") || self.name.ends_with("(module)")
    }

    /// The recorded line, if a file can have such a line.
    pub(crate) fn line_number(&self) -> Option<u32> {
        self.line?.try_into().ok().filter(|&line| line > 0)
    }
}
