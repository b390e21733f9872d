//! Runs a skill's examples over the model, and says of each use of a library whether it holds.

mod arguments;
mod awaiting;
mod calls;
mod declarations;
mod description;
mod evaluation;
mod expressions;
mod homes;
mod idioms;
mod imports;
pub(super) mod libraries;
mod listings;
mod meanings;
mod members;
mod methods;
mod pairing;
mod premises;
mod spans;
mod statements;
mod strays;
mod suggestions;
mod surroundings;
mod type_checking;
mod uses;
mod values;
mod variables;

pub(crate) use awaiting::{Awaiting, Handling};
pub(crate) use description::{Described, Description, Member};
pub(crate) use evaluation::{Evaluation, Setting};
pub(crate) use libraries::{Libraries, Release};
pub(crate) use listings::{Item, Listed};
pub(crate) use meanings::Meaning;
pub(crate) use pairing::Pairing;
pub(crate) use surroundings::Surroundings;
pub(crate) use uses::{Elsewhere, Ending, Fault, FaultKind, Fit, ImportStatement, Sought, Use};
pub(crate) use variables::Imports;
