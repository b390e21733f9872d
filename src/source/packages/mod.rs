//! The packages that examples are checked against, other than a skill's own source. Nothing in them is imported or run.

mod cache;
mod clients;
mod contents;
mod downloads;
mod installed;
mod listing;
mod metadata;
mod pins;
mod resolve;
mod seal;
mod spec;
mod store;
mod supply;
mod wishes;

pub(crate) use clients::Failure;
pub(crate) use contents::{Contents, Sought};
pub(crate) use installed::{Installed, Nature};
pub(crate) use pins::{Pin, Pins, Role};
pub use spec::PackageSpec;
pub(crate) use store::Store;
pub(crate) use supply::{Provider, Supply};
pub(crate) use wishes::{Named, Wishes};
