//! What SKF reads: the gap ledger, the hard gate, the score and the records of a run.

pub(crate) mod gate;
pub(crate) mod ledger;
pub(crate) mod recommendation;
pub(crate) mod record;
pub(crate) mod run;
pub(crate) mod score;
pub(crate) mod skill_check;
pub mod verdict;
mod wire;

pub use gate::Gate;
pub use record::Recorded;
pub use record::envelope::Envelope;
pub use score::input::{Mode, Tier};
pub use score::output::{Echo, Grade, Measure, Override, Points, Score, State2Deduction};
pub use score::request::{Answer, ScoreRequest};
