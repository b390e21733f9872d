//! Values that are kept once, so that a reference to one is a small `Copy` key for it.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};

use elsa::sync::FrozenVec;
use rustc_hash::FxHashSet;

/// A reference that is compared by its address.
pub(crate) struct ById<'t, T: ?Sized>(pub(crate) &'t T);

impl<T: ?Sized> Clone for ById<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for ById<'_, T> {}

impl<T: ?Sized> PartialEq for ById<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl<T: ?Sized> Eq for ById<'_, T> {}

impl<T: ?Sized> Hash for ById<'_, T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::from_ref(self.0).addr().hash(state);
    }
}

impl<T: ?Sized> Deref for ById<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

pub(crate) struct Interner<'t, T> {
    known: Mutex<FxHashSet<&'t T>>,
    store: FrozenVec<Box<T>>,
}

impl<T> Default for Interner<'_, T> {
    fn default() -> Self {
        Self { known: Mutex::default(), store: FrozenVec::new() }
    }
}

impl<'t, T: Eq + Hash> Interner<'t, T> {
    pub(crate) fn intern(&'t self, value: T) -> ById<'t, T> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(kept) = known.get(&value) {
            return ById(kept);
        }
        let kept = self.store.push_get(Box::new(value));
        known.insert(kept);
        ById(kept)
    }
}
