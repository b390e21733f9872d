//! Renderers, a file per output format. They decide nothing and print nothing.

pub mod comparison;
mod escape;
mod json;
mod plain;
mod review;
pub mod rules;
pub mod text;

pub use json::json;
pub use plain::printable;
