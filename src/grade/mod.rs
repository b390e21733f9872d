//! What SKF reads: the gap ledger, the hard gate, the score and the records of a run.

pub(crate) mod gate;
pub(crate) mod ledger;
pub(crate) mod recommendation;
pub(crate) mod record;
pub(crate) mod run;
pub(crate) mod score;
pub(crate) mod skill_check;
pub(crate) mod verdict;
mod wire;

pub use gate::Gate;
pub(crate) use record::Recorded;
pub use record::envelope::Envelope;
pub(crate) use score::input::Mode;
pub use score::input::Tier;
pub use score::output::Score;
pub(crate) use score::output::{Grade, Measure};
pub use score::request::{Answer, ScoreRequest};
