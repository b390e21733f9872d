//! The code of a fence as a tree, with what is left out of it and what does not parse.

mod framing;
mod parse;
mod recovery;
mod repair;

pub(crate) use framing::Framing;
pub(crate) use parse::{Example, Listing};
