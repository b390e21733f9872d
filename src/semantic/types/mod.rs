//! What type something has. It checks names, counts and literal values, and never accuses by assignability.

mod annotations;
pub(super) mod attributes;
mod builders;
mod declarations;
mod expansion;
pub(super) mod flow;
pub(super) mod generics;
pub(super) mod inference;
mod objects;
mod operators;
pub(super) mod relation;
mod scopes;
mod structure;
