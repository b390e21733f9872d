//! Follows the code that builds a program's parser, as far as its values can be computed without running it.
//!
//! Every branch whose test is not known is taken, so a parser has all the flags that any run gives it.

mod calls;
mod expressions;
mod modules;
pub(in crate::semantic) mod run;
mod statements;
pub(in crate::semantic) mod value;
