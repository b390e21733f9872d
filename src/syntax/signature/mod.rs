//! A signature, as a view of a tree or of a text.
//!
//! A skill's signatures are often no valid code, so their lists are read leniently, from tokens. So are those of the
//! languages that have no real parser here. The types in them go through each language's parser.

mod lenient;
mod view;

pub(crate) use lenient::{declared_parameters, type_parameters, written_parameters};
pub(crate) use view::{Annotation, Parameter, Signature, TypeParameter};
