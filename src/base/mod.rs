//! The vocabulary that every other folder shares: errors, severities, limits and text files.

pub(crate) mod category;
pub(crate) mod confidence;
pub(crate) mod error;
pub(crate) mod excludes;
pub(crate) mod files;
pub(crate) mod interner;
pub(crate) mod json;
pub(crate) mod limits;
pub(crate) mod memo;
pub(crate) mod outcome;
pub(crate) mod real_path;
pub(crate) mod severity;
pub(crate) mod text;
pub(crate) mod threads;
pub(crate) mod yaml;

/// A regular expression from a literal, compiled on first use.
macro_rules! regex {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<::regex::Regex> =
            std::sync::LazyLock::new(|| ::regex::Regex::new($pattern).expect("a literal pattern compiles"));
        &*COMPILED
    }};
}
pub(crate) use regex;
