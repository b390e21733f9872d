//! Proves or refutes what a Skill Forge skill says about its library, at the commit it pins.

mod base;
mod skill;
mod source;
mod syntax;

pub mod grade;

pub mod compare;

pub mod report;

pub use base::category::Category;
pub use base::error::{Error, ErrorKind, Result};
pub use base::outcome::Outcome;
pub use base::severity::Severity;
pub use base::text::Position;
