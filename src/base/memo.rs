//! Values that are worked out once and shared between threads.

use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

pub(crate) struct Memo<K, V>(Mutex<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// `work` runs without the lock, so it may ask for other keys. Two threads may both run it, so its result must
    /// depend on the key alone.
    pub(crate) fn get_or(&self, key: K, work: impl FnOnce() -> V) -> V {
        let values = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = values().get(&key).cloned();
        known.unwrap_or_else(|| {
            let value = work();
            values().entry(key).or_insert(value).clone()
        })
    }
}

/// A key for a value that stays in one place for the whole run.
pub(crate) fn address<T>(value: &T) -> usize {
    std::ptr::from_ref(value).addr()
}
