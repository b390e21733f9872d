//! `metadata.json`.

use super::Origin;
use crate::base::error::Result;
use crate::base::text::{Document, Span};

/// A whole number and its place.
#[derive(Clone, Debug)]
pub(crate) struct Count {
    pub(crate) value: usize,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Metadata {
    pub(crate) document: Document,
    pub(crate) origin: Origin,
    pub(crate) version: Option<String>,
    pub(crate) is_stack: bool,
    /// `scope_type`, in lower case.
    pub(crate) scope: Option<String>,
    /// The forge tier, as written.
    pub(crate) tier: Option<String>,
    pub(crate) language: Option<String>,
    pub(crate) exports: Vec<(String, Span)>,
    /// `source_package`: the name that the library is published under.
    pub(crate) package: Option<String>,
    /// The libraries of a stack.
    pub(crate) libraries: Vec<String>,
    /// The numbers in `confidence_distribution` and `stats`, by key.
    counts: Vec<(String, Count)>,
}

impl Metadata {
    pub(super) fn parse(document: Document) -> Result<Self> {
        let root = document.json_object()?;
        let exports = match root.get("exports") {
            Some(exports) => {
                exports.items().ok_or_else(|| document.wrong_type("exports", exports, "a list of names"))?
            }
            None => Vec::new(),
        };
        let exports = exports.into_iter().filter_map(|item| {
            let named = || item.object().and_then(|object| object.text("name").or_else(|| object.text("export_name")));
            Some((item.trimmed().or_else(named)?, document.text.span_of(item.raw())))
        });
        let mut counts = Vec::new();
        for figures in ["confidence_distribution", "stats"].into_iter().filter_map(|key| root.get(key)?.object()) {
            counts.extend(figures.members().filter_map(|(key, figure)| {
                let span = document.text.span_of(figure.raw().trim_matches('"'));
                Some((key.to_lowercase(), Count { value: figure.integer()?.try_into().ok()?, span }))
            }));
        }
        let libraries = root.get("libraries").and_then(|list| list.items()).unwrap_or_default();
        let lower = |key: &str| root.text(key).map(|value| value.to_lowercase());
        Ok(Self {
            origin: Origin::read(&document, &root)?,
            version: root.text("version"),
            is_stack: lower("skill_type").as_deref() == Some("stack"),
            scope: lower("scope_type").or_else(|| lower("source_type").filter(|kind| kind == "docs-only")),
            tier: root.text("forge_tier").or_else(|| root.text("confidence_tier")),
            language: root.text("language"),
            exports: exports.collect(),
            package: root.text("source_package"),
            libraries: libraries
                .into_iter()
                .filter_map(|library| library.trimmed().or_else(|| library.object()?.text("name")))
                .collect(),
            counts,
            document,
        })
    }

    pub(crate) fn count(&self, key: &str) -> Option<&Count> {
        self.counts.iter().rev().find(|(name, _)| name == key).map(|(_, count)| count)
    }

    pub(crate) fn has_scope(&self, scope: &str) -> bool {
        self.scope.as_deref() == Some(scope)
    }
}
