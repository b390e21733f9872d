//! Where the truth is: find the repository, guard it, and read a tree. Nothing here changes a source.

mod environment;
mod fetch;
mod git;
mod guard;
mod installed;
mod locate;
mod manifest;
mod options;
pub(crate) mod path;
mod release;
mod remote;
mod repository;
mod revision;
mod tree;

pub(crate) use environment::Environment;
pub(crate) use guard::Source;
pub use guard::{Guard, ReadFrom, Reading};
pub(crate) use installed::{Installed, distribution_of};
pub(crate) use locate::{Anchor, FolderServes, Request};
pub(crate) use manifest::{Ecosystem, is_workspace};
pub use options::{Checkout, Progress, SourceOptions};
pub(crate) use revision::ComparedSource;
pub use revision::{CommitRange, Revision};

pub(crate) use tree::{Forest, Listing, SourceFile, Tree, Unread};
