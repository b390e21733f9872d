//! Proves or refutes what an agent skill says about its library, at the commit it pins or the version it names.
//!
//! Every claim ends as verified, refuted, or unverifiable with the reason. The functions here return typed values
//! and never print; [`report`] renders them.
//!
//! ```
//! use skf_audit::{Outcome, Rule, Selection, VerifyOptions, verify};
//!
//! let report = verify(&Selection::new(["fixtures/example"]), &VerifyOptions::default());
//! assert_eq!(report.result, Outcome::Fail);
//! assert_eq!(report.skills[0].findings[0].rule, Rule::SignatureMismatch);
//! ```

mod api;
mod audit;
mod base;
pub mod compare;
mod config;
mod drift;
mod fix;
#[cfg(fuzzing)]
pub mod fuzz;
pub mod grade;
pub mod report;
mod rules;
mod skill;
mod source;
mod syntax;

pub use audit::*;
pub use base::category::Category;
pub use base::confidence::Confidence;
pub use base::error::{Error, ErrorKind, Result};
pub use base::outcome::Outcome;
pub use base::severity::Severity;
pub use base::text::Position;
pub use config::baseline::Baseline;
pub use config::policy::Configuration;
pub use config::waiver::{Waiver, WaiverStatus, WaiverUse};
pub use drift::docs::{DocsCode, DocsFinding};
pub use drift::{Change, ChangeCategory, ChangeType, DriftScore, Obstacle, Place, SkillLine};
pub use grade::recommendation::Recommendation;
pub use rules::check::{Check, ClaimKind, Claims, Tally, Truth};
pub use rules::conventions::{Adoption, Convention};
pub use rules::coverage::{Coverage, Share};
pub use rules::finding::{Edit, Excuse, Finding, Location, Signatures, SourceLine};
pub use rules::registry::{Rule, RuleGate};
pub use source::{
    Checkout, CommitRange, Guard, Locking, PackageSpec, Progress, ReadFrom, Reading, Revision, Since, SourceOptions,
};
