//! The public surface of a package: the names that its users can import.

mod entry_points;
pub(super) mod exports;
pub(super) mod routes;

pub(crate) use exports::{Export, Library, Surface};
