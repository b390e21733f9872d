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
pub(in crate::semantic) mod parse;
mod renaming;
mod resolved;
mod site;
mod type_change;
mod type_match;
pub(in crate::semantic) mod type_parse;
mod versions;

pub(crate) use awaiting::{awaited, is_awaitable};
pub(crate) use callable::{Callable, Effect, Wrapper};
pub(crate) use compare::{Claim, Difference, Form, compare};
pub(crate) use contradiction::contradiction;
pub(crate) use evolution::{Usage, evolution, without_twins};
pub(in crate::semantic) use literal::is_plain_literal;
pub(crate) use object_type::{Key, ObjectType, Props};
pub(crate) use parse::{Parameter, Role, Signature};
pub(crate) use site::Site;
pub(in crate::semantic) use site::TypeParameter;
pub(crate) use type_change::{Flow, TypeChange, is_same_type, type_change};
pub(in crate::semantic) use type_match::Likeness;
pub(crate) use type_parse::Type;
pub(crate) use versions::{Shift, Shifts, Versions};
