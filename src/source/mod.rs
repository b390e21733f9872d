//! Where the truth is: find the repository, guard it, and read a tree. Nothing here changes a source.

mod ancestry;
mod archive;
mod built;
mod delivery;
mod disk;
mod environment;
mod fetch;
mod git;
mod guard;
mod locate;
mod manifest;
mod mounts;
mod options;
mod packages;
pub(crate) mod path;
mod release;
mod remote;
mod repository;
mod revision;
mod roots;
mod tree;
mod unread;
mod version;

pub(crate) use ancestry::Since;
pub(crate) use ancestry::{Ancestry, CommitId};
pub(crate) use delivery::Delivery;
pub(crate) use environment::Environment;
pub(crate) use fetch::cache_root;
pub(crate) use guard::Source;
pub(crate) use guard::{Guard, ReadFrom, Reading};
pub(crate) use locate::{Anchor, FolderServes, Request};
pub(crate) use manifest::{Ecosystem, is_workspace, packages_in_toml};
pub use options::{Checkout, Locking, Progress, SourceOptions};
pub use packages::PackageSpec;
pub(crate) use packages::{
    Contents, Failure, Installed, Named, Nature, Pin, Pins, Provider, Role, Sought, Store, Supply, Wishes,
};
pub(crate) use revision::CommitRange;
pub(crate) use revision::ComparedSource;
pub use revision::Revision;

pub(crate) use tree::{Forest, Listing, SourceFile, Tree};
pub(crate) use unread::Unread;
pub(crate) use version::{Range, Version};
