//! A signature that a skill writes out, against the declared one.

pub(super) mod compare;
pub(super) mod comparison;
pub(super) mod constant;
mod contradiction;
mod defaults;
mod kinship;
mod parameters;
pub(super) mod props;
pub(super) mod type_match;
mod written_call;

pub(crate) use compare::compare;
pub(crate) use comparison::{Claim, Difference, Form};
pub(crate) use contradiction::contradiction;
