//! Renderers, a file per output format. They decide nothing and print nothing.

pub mod comparison;
mod escape;
mod plain;

pub use plain::printable;
