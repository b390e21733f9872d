//! The packages that examples are checked against, other than a skill's own source. Nothing in them is imported or run.

mod cache;
mod clients;
mod installed;
mod seal;
mod spec;
mod store;
mod supply;

pub(crate) use installed::{Installed, Nature};
pub use spec::PackageSpec;
pub(crate) use store::Store;
pub(crate) use supply::{Provider, Supply, Wishes};
