//! Signatures. What a skill writes and what the source declares are parsed by the same code into the same form.

mod awaiting;
mod callable;
mod compare;
mod contradiction;
mod defaults;
mod evolution;
mod kinship;
mod literal;
mod object_type;
mod parameters;
pub(in crate::api) mod parse;
mod renaming;
mod site;
mod type_match;
pub(in crate::api) mod type_parse;

pub(crate) use awaiting::{awaited, is_awaitable};
pub(crate) use callable::{Callable, Effect, Wrapper};
pub(crate) use compare::{Claim, Difference, Form, compare};
pub(crate) use contradiction::contradiction;
pub(crate) use evolution::{Shift, evolution, is_same_type, without_twins};
pub(crate) use object_type::{Key, ObjectType, Props};
pub(crate) use parse::{Parameter, Role, Signature};
pub(crate) use site::Site;
pub(crate) use type_parse::Type;
