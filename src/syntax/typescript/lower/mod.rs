//! From oxc's tree of TypeScript and JavaScript to ours.

mod expressions;
mod members;
mod parser;
mod state;
mod statements;
mod types;

pub(in crate::syntax) use parser::{Dialect, Failure, parse, parse_file, parse_type};
