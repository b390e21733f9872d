//! How much evidence a fault needs.

/// Whether the same code is also run against another commit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pairing {
    /// Each fault must be proved by itself.
    Alone,
    /// Only a fault that is new counts, so a plain type error or a guess that held before is evidence enough.
    Paired,
}
