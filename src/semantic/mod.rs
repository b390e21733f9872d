//! Outlines to meaning: what a name stands for, where else it is defined, and whether a signature is its own.

mod bindings;
pub(crate) mod examples;
mod export_type;
mod languages;
mod model;
mod name;
mod routes;
mod search;
pub(crate) mod signature;
pub(crate) mod surface;

pub(crate) use bindings::Bindings;
pub(crate) use export_type::ExportType;
pub(crate) use languages::semantics;
pub(crate) use model::{Answer, Model, Symbol, SymbolId};
pub(crate) use name::Name;
pub(crate) use routes::Route;
pub(crate) use search::{Sightings, looks_like_binding, search, search_among};
