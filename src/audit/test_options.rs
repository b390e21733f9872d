//! The options of `test`, which each of its steps reads.

use crate::grade::Tier;
use crate::source::SourceOptions;

/// What [`test()`](crate::test()) does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TestOptions {
    /// Which source to read, and how.
    pub source: SourceOptions,
    /// The pass mark, from 0 to 100. Without one, the configuration's, or else 80.
    pub threshold: Option<f64>,
    /// Fail a score below the threshold even if it reaches 80.
    pub strict_threshold: bool,
    /// Without one, the tier in the skill's metadata, or else Forge.
    pub tier: Option<Tier>,
    /// Run the `skill-check` on `PATH`.
    pub skill_check: bool,
    /// A mark from another validator, from 0 to 100. With `skill_check`, the mean of both counts.
    pub external_score: Option<f64>,
    /// Write the ledger, the test report and the result record where SKF reads them.
    pub record: bool,
    /// List every claim in the report, and not only the unverifiable ones.
    pub all_checks: bool,
}
