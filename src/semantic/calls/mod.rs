//! What a call takes and gives: its overloads, the one binder of arguments, and its result.

pub(super) mod arguments;
mod awaiting;
pub(super) mod binder;
pub(super) mod overloads;
pub(super) mod results;
mod values;
