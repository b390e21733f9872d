//! The library's front door: a workflow a file, each joining the parts below.

mod docs;
mod drift;
mod external;
mod grading;
mod idle;
mod list;
mod lock;
mod mend;
mod packages;
mod portfolio;
mod reach;
mod record;
mod relock;
mod results;
mod review;
mod save;
mod session;
mod stacks;
mod test;
mod test_options;
mod trace;
mod upgrade;
mod verdict;
mod verify;

pub use docs::{DocsOptions, DocsReport, docs};
pub use drift::{DriftOptions, drift};
pub use list::{ListedSkill, Listing, list};
pub use lock::{LockOptions, LockReport, LockedRelease, LockedSkill, lock};
pub use mend::Fix;
pub use record::Ledger;
pub use results::{
    DriftReport, Exclusion, FixReport, InstalledPackage, LedgerReport, ReleaseRange, Report, SkillReport,
};
pub use session::Selection;
pub use test::test;
pub use test_options::TestOptions;
pub use trace::{Mention, Pick, Trace, TraceOptions, TracedEntry, trace};
pub use verify::{VerifyOptions, verify};
