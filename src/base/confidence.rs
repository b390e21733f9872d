//! How much of its source a test could read.

use schemars::JsonSchema;
use serde::Serialize;

/// What a skill was compared with: SKF's `analysisConfidence`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub(crate) enum Confidence {
    /// The source.
    Full,
    /// Its provenance map.
    ProvenanceMap,
    /// The `exports` of its `metadata.json`.
    MetadataOnly,
    /// A source that was read over the network. Only the scorer takes it: a fetched source is `Full`.
    RemoteOnly,
    /// Nothing but itself.
    DocsOnly,
}

impl Confidence {
    pub(crate) const ALL: [Self; 5] =
        [Self::Full, Self::ProvenanceMap, Self::MetadataOnly, Self::RemoteOnly, Self::DocsOnly];

    /// The name as SKF spells it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::ProvenanceMap => "provenance-map",
            Self::MetadataOnly => "metadata-only",
            Self::RemoteOnly => "remote-only",
            Self::DocsOnly => "docs-only",
        }
    }
}
