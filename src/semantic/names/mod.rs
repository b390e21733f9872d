//! What a name stands for: through imports, re-exports, stars and ancestors, to its declarations.

mod lookup;
pub(super) mod members;
mod mro;
mod stars;
mod subclasses;
