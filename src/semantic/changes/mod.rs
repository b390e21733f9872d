//! How a declaration differs between two commits.

mod defaults;
pub(super) mod drop_in;
mod evolution;
mod identity;
mod parameters;
pub(super) mod type_change;
pub(super) mod versions;

pub(crate) use evolution::{evolution, without_twins};
pub(crate) use type_change::{Direction, is_same_type};
pub(crate) use versions::{Breaks, Note, OldMember, Shift, Shifts, Subject, Versions};
