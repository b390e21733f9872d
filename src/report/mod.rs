//! Renderers, a file per output format. They decide nothing and print nothing.

pub mod comparison;
mod escape;
mod facts;
mod github;
mod html;
mod json;
mod markdown;
mod plain;
mod review;
pub mod rules;
mod sarif;
pub mod schema;
pub mod text;
mod verdict;

pub use github::github;
pub use html::html;
pub use json::json;
pub use markdown::markdown;
pub use plain::printable;
pub use sarif::sarif;
pub use verdict::verdicts;
