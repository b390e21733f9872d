//! The library's front door: a workflow a file, each joining the parts below.

mod docs;
mod drift;
mod external;
mod grading;
mod list;
mod mend;
mod portfolio;
mod record;
mod results;
mod review;
mod session;
mod test;
mod trace;
mod verdict;
mod verify;

pub use docs::{DocsOptions, DocsReport, docs};
pub use drift::{DriftOptions, DriftReport, drift};
pub use list::{ListedSkill, Listing, list};
pub use mend::{Fix, FixReport};
pub use record::{Ledger, LedgerReport};
pub use results::{Exclusion, Report, SkillReport};
pub use session::Selection;
pub use test::{TestOptions, test};
pub use trace::{Mention, Pick, Trace, TraceOptions, TracedEntry, trace};
pub use verify::{VerifyOptions, verify};
