//! The semantic model: what a name stands for, what type it has, and what a call of it takes.

mod answer;
mod bindings;
mod callable;
mod calls;
pub(crate) mod changes;
pub(crate) mod claims;
mod class;
pub(crate) mod examples;
mod export_type;
mod languages;
mod model;
mod name;
mod names;
mod object;
pub(crate) mod programs;
mod reason;
mod search;
mod site;
pub(crate) mod surface;
mod symbol;
#[cfg(test)]
mod tests;
mod ty;
mod types;
mod value;

pub(crate) use answer::Answer;
pub(crate) use bindings::Bindings;
pub(crate) use callable::Callable;
pub(crate) use export_type::ExportType;
pub(crate) use languages::dialect::dialect;
pub(crate) use languages::semantics;
pub(crate) use model::Model;
pub(crate) use name::Name;
pub(crate) use reason::Reason;
pub(crate) use search::{Sightings, looks_like_binding, search, search_among};
pub(crate) use site::Site;
pub(crate) use surface::routes::Route;
pub(crate) use symbol::{Symbol, SymbolId};
