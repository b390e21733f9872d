//! Where a package has a name that an example imports from the wrong place.

use std::sync::Arc;

use super::libraries::{Home, Libraries};
use crate::base::regex;
use crate::base::text::words;
use crate::semantic::languages::semantics;
use crate::syntax::Language;

impl Home<'_> {
    /// Whether it is kept for old code, or is another edition of the library, which no example may be moved to unasked.
    pub(super) fn is_aside(&self) -> bool {
        let aside = regex!(r"^(v[0-9]+\w*|legacy|compat\w*|deprecated|old|internals?|testing|mocks?)$");
        let inside = self.module.strip_prefix(self.release.module.as_deref().unwrap_or_default());
        inside.is_some_and(|inside| words(inside).any(|word| aside.is_match(word)))
            || self.found.declarations().all(|symbol| symbol.definition.is_deprecated)
    }

    /// The lowest is the one that the library's own docs would name.
    fn rank(&self) -> (bool, usize, bool, usize) {
        let file = self.found.declaration().map_or("", |symbol| &symbol.file.path);
        let is_declared_there = words(&self.module).last().is_some_and(|last| words(file).any(|word| word == last));
        (self.is_aside(), words(&self.module).count(), !is_declared_there, self.module.len())
    }
}

impl<'t> Libraries<'t> {
    /// The best home of each thing that the package around `module` offers as `name`, the likeliest first.
    pub(super) fn homes(&self, language: Language, module: &str, name: &str) -> Arc<[Home<'t>]> {
        self.homes.get_or((language.family(), module.to_owned(), name.to_owned()), || {
            let mut all = semantics(language).homes(self, module, name);
            all.retain(|home| home.found.declaration().is_some());
            all.sort_by_cached_key(|home| (home.rank(), home.module.clone()));
            let mut best: Vec<Home<'t>> = Vec::new();
            for home in all {
                if !best.iter().any(|known| home.found.declarations().any(|symbol| known.found.holds(&symbol))) {
                    best.push(home);
                }
            }
            best.into()
        })
    }
}

/// The one of `homes` that an example can only mean.
pub(super) fn sole_home<'h, 't>(homes: &'h [Home<'t>]) -> Option<&'h Home<'t>> {
    let mut current = homes.iter().filter(|home| !home.is_aside());
    current.next().filter(|_| current.next().is_none())
}
