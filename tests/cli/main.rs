//! The binary, run on real git repositories.

#![expect(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking, in its helpers too")]

mod forge;
mod sandbox;

mod compare;
mod manual;
mod score;
mod usage;
