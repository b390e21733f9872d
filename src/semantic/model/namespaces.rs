//! Macros have names of their own, so a trait and its derive are two things under one name.

use super::answer::Answer;
use super::value::{Symbol, Value};

impl Symbol<'_> {
    pub(crate) fn is_macro(&self) -> bool {
        self.semantics().is_macro(*self)
    }
}

impl Value<'_> {
    /// `None` if it is unknown.
    pub(super) fn is_macro(&self) -> Option<bool> {
        self.reason().is_none().then(|| self.declaration().is_some_and(|symbol| symbol.is_macro()))
    }
}

impl Answer<'_> {
    /// Whether it is found, and leaves its name free for anything but a macro.
    pub(crate) fn has_only_macros(&self) -> bool {
        self.is_found() && self.values().iter().all(|value| value.is_macro() != Some(false))
    }

    /// Only the values that may be in a namespace with one of `other`'s.
    pub(crate) fn in_namespace_of(self, other: &Answer<'_>) -> Self {
        let is_shared = |is_macro| other.values().iter().any(|value| value.is_macro() == Some(is_macro));
        if other.is_found() { self.filter(|value| value.is_macro().is_none_or(is_shared)) } else { self }
    }
}
