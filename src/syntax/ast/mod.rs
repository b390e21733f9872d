//! One owned syntax tree for every language, for a library's code and a skill's examples alike.

mod nodes;
mod walk;

pub(crate) use nodes::*;
pub(crate) use walk::{Node, walk};
