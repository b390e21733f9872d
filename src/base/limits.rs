//! Past these, input is refused. `docs/limits.md` lists them for users.

use std::time::Duration;

pub(crate) const DOCUMENT_BYTES: u64 = 64 << 20;
pub(crate) const NESTING: usize = 128;
pub(crate) const ENTRIES: usize = 1_000_000;
pub(crate) const CITATIONS: usize = 1_000_000;
pub(crate) const SOURCE_BYTES: u64 = 16 << 20;
pub(crate) const PARSE_TIME: Duration = Duration::from_secs(10);
/// Re-exports, aliases, links and constituents.
pub(crate) const CHAIN: usize = 64;
