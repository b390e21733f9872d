//! Which star imports of a file are worth following for a name. A barrel can have thousands.

use rustc_hash::FxHashMap;

use crate::base::threads;
use crate::semantic::model::Model;
use crate::source::SourceFile;
use crate::syntax::{Outline, Star};

/// With no more stars than this, following each is cheaper than an index.
const FEW: usize = 16;

/// A file's star imports, by their number in its outline.
#[derive(Default)]
struct StarIndex {
    by_name: FxHashMap<String, Vec<usize>>,
    /// Those that may supply any name.
    open: Vec<usize>,
}

impl<'t> Model<'t> {
    /// The stars of `file` that may supply `name`, in source order.
    pub(in crate::semantic) fn stars_for(
        &'t self,
        file: &'t SourceFile,
        outline: &'t Outline,
        name: &str,
    ) -> Vec<&'t Star> {
        if outline.stars.len() <= FEW {
            return outline.stars.iter().collect();
        }
        let index = self.note(file, || self.star_index(file, outline));
        let mut numbers: Vec<_> = index.by_name.get(name).into_iter().flatten().chain(&index.open).copied().collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers.into_iter().map(|number| &outline.stars[number]).collect()
    }

    fn star_index(&'t self, file: &'t SourceFile, outline: &Outline) -> StarIndex {
        let is_closed = |module: &&Outline| module.stars.is_empty() && !module.dynamic && !module.damaged;
        let mut index = StarIndex::default();
        let closed_module = |star: &Star| {
            let source = self.language(file.language?).sole_source(self, file, star)?;
            source.outline().ok().filter(is_closed)
        };
        for (number, module) in threads::map(&outline.stars, closed_module).into_iter().enumerate() {
            let Some(module) = module else {
                index.open.push(number);
                continue;
            };
            for definition in module.members("") {
                index.by_name.entry(definition.name.clone()).or_default().push(number);
            }
        }
        index
    }
}
