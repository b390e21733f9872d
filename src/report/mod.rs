//! Renderers, a file per output format. They decide nothing and print nothing.

mod plain;

pub use plain::printable;
