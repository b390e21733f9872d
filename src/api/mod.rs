//! Outlines to meaning: what a name stands for, where else it is defined, and whether a signature is its own.

mod bindings;
mod modules;
mod resolve;
mod search;
pub(crate) mod signature;
pub(crate) mod surface;

pub(crate) use bindings::{Bindings, Name};
pub(crate) use resolve::{Meaning, Resolver, Symbol};
pub(crate) use search::{Sightings, looks_like_binding, search, search_among};
