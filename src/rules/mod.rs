//! The rules: claims and truth in, findings with edits out. `kinds/` has those of `verify`, and `registry.rs` lists all.

pub(crate) mod check;
mod citation_subject;
mod citations;
pub(crate) mod context;
pub(crate) mod conventions;
pub(crate) mod coverage;
pub(crate) mod export_gate;
pub(crate) mod finding;
mod frontmatter;
pub(crate) mod implied;
pub(crate) mod kinds;
mod labels;
mod landing;
mod lines;
mod links;
pub(crate) mod manual;
pub(crate) mod placement;
pub(crate) mod plain;
mod records;
pub(crate) mod references;
pub(crate) mod registry;
pub(crate) mod signatures;
pub(crate) mod structure;
pub(crate) mod ties;
mod workspace;

pub(crate) use finding::sort;
pub(crate) use kinds::{examine, examine_calls, examine_paired_uses, examine_uses};
