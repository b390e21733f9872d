//! Where the truth is: find the repository, guard it, and read a tree. Nothing here changes a source.

mod fetch;
mod git;
mod guard;
mod later;
mod locate;
mod options;
pub(crate) mod path;
mod release;
mod remote;
mod repository;
mod tree;

pub(crate) use guard::Source;
pub use guard::{Guard, ReadFrom, Reading};
pub(crate) use later::Later;
pub use later::{CommitRange, Revision};
pub(crate) use locate::{Anchor, Company, Request};
pub use options::{Checkout, Progress, SourceOptions};

pub(crate) use tree::{Forest, Listing, SourceFile, StarIndex, Tree, Unread};
