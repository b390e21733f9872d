//! Work in parallel from inside a lock or a cell that is being filled.

use std::panic::resume_unwind;

/// `work` on each item, in their order, on threads of its own.
///
/// rayon cannot be used there: while one of its threads waits it takes other work, which may need the same cell.
pub(crate) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut shares = items.chunks(items.len().div_ceil(rayon::current_num_threads()).max(1));
    let work_through = |share: &[T]| Vec::from_iter(share.iter().map(&work));
    std::thread::scope(|scope| {
        let first = shares.next().unwrap_or_default();
        let others: Vec<_> = shares.map(|share| scope.spawn(|| work_through(share))).collect();
        let mut results = work_through(first);
        results.extend(others.into_iter().flat_map(|other| other.join().unwrap_or_else(|panic| resume_unwind(panic))));
        results
    })
}
