//! Command-line programs: what their parsers take, and whether a command line fits. No program is ever run.

pub(super) mod interpreter;
mod invocation;
pub(super) mod parser;
mod program;
mod spelling;

pub(crate) use invocation::{Ending, Fault, Hint, Step};
pub(crate) use program::Program;
pub(crate) use spelling::Spelling;
