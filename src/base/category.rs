//! The categories of SKF's gap ledger.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The part of SKF's gap report that a category belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    Coverage,
    Coherence,
    Structural,
    Discovery,
    External,
}

impl Group {
    /// The name in a ledger.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Coverage => "Coverage",
            Self::Coherence => "Coherence",
            Self::Structural => "Structural",
            Self::Discovery => "Discovery",
            Self::External => "External",
        }
    }
}

macro_rules! categories {
    ($($variant:ident = $slug:literal in $group:ident,)*) => {
        /// A category of SKF's gap ledger. SKF refuses a whole ledger that holds any other.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
        #[non_exhaustive]
        pub enum Category {
            $(#[doc = concat!("`", $slug, "`")] #[serde(rename = $slug)] $variant,)*
        }

        impl Category {
            /// The name in a ledger.
            pub fn slug(self) -> &'static str {
                match self { $(Self::$variant => $slug,)* }
            }

            pub(crate) fn group(self) -> Group {
                match self { $(Self::$variant => Group::$group,)* }
            }
        }
    };
}

categories! {
    MissingExport = "missing-export" in Coverage,
    MissingType = "missing-type" in Coverage,
    SignatureMismatch = "signature-mismatch" in Coverage,
    FabricatedSignature = "fabricated-signature" in Coverage,
    StaleDocumentation = "stale-documentation" in Coverage,
    ProvenanceCompleteness = "provenance-completeness" in Coverage,
    ProvenanceLine = "provenance-line" in Coverage,
    ProvenanceUnverified = "provenance-unverified" in Coverage,
    MetadataDrift = "metadata-drift" in Coverage,
    DenominatorInflation = "denominator-inflation" in Coverage,
    BriefScopeStale = "brief-scope-stale" in Coverage,
    NumeratorInflation = "numerator-inflation" in Coverage,
    MultiDenominator = "multi-denominator" in Coverage,
    MigrationSection = "migration-section" in Coverage,
    BrokenReference = "broken-reference" in Coherence,
    InaccurateReference = "inaccurate-reference" in Coherence,
    ReferenceEscape = "reference-escape" in Coherence,
    IntegrationPattern = "integration-pattern" in Coherence,
    SplitBodyMismatch = "split-body-mismatch" in Coherence,
    ScriptsAssets = "scripts-assets" in Coherence,
    ScriptsAssetsProvenance = "scripts-assets-provenance" in Coherence,
    Structural = "structural" in Structural,
    Metadata = "metadata" in Structural,
    Observation = "observation" in Structural,
    Discovery = "discovery" in Discovery,
    Description = "description" in Discovery,
    ExternalValidator = "external-validator" in External,
}
