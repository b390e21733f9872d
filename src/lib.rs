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
mod semantic;
mod skill;
mod source;
mod syntax;

pub use audit::*;
pub use base::error::{Error, ErrorKind, Result};
pub use base::outcome::Outcome;
pub use base::severity::Severity;
pub use base::text::Position;
pub use config::baseline::Baseline;
pub use config::policy::Configuration;
pub use rules::check::{Check, ClaimKind, Verdict};
pub use rules::finding::{Deferral, Finding, Location};
pub use rules::registry::Rule;
pub use source::{Checkout, Locking, PackageSpec, Progress, Revision, SourceOptions};
