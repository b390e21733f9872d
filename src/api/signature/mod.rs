//! Signatures. What a skill writes and what the source declares are parsed by the same code into the same model.

mod awaiting;
mod builtins;
mod callable;
mod compare;
mod contradiction;
mod evolution;
mod go;
mod lineage;
mod literal;
mod nominal;
mod object_type;
mod parameters;
mod parse;
mod props;
mod renaming;
mod type_match;
mod type_parse;

pub(crate) use awaiting::is_awaitable;
pub(crate) use callable::{Callable, callables};
pub(crate) use compare::{Claim, Difference, Form, compare};
pub(crate) use contradiction::contradiction;
pub(crate) use evolution::{Shift, evolution, is_same_type};
pub(crate) use object_type::ObjectType;
pub(crate) use parse::Parameter;
pub(crate) use type_match::Site;
