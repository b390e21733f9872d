//! What SKF reads: the gap ledger, the hard gate, the score and the records of a run.
