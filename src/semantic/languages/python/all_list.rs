//! The value of `__all__`.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::constants::Constants;
use crate::base::text::is_identifier;
use crate::semantic::model::Model;
use crate::semantic::symbol::Symbol;
use crate::source::SourceFile;

pub(super) struct AllList {
    /// Each with the line that adds it.
    pub(super) names: Vec<(String, u32)>,
    pub(super) is_complete: bool,
    set: FxHashSet<String>,
}

impl AllList {
    /// `None` if `file` has no `__all__`.
    pub(super) fn of<'t>(model: &'t Model<'t>, file: &'t SourceFile) -> Arc<Option<Self>> {
        model.note(file, || {
            let Some(table) = Constants::new(model).module_table(file, "__all__") else {
                let is_unread = !Symbol::all_named(file, "", "__all__").is_empty();
                return is_unread.then(|| Self { names: Vec::new(), is_complete: false, set: FxHashSet::default() });
            };
            let is_complete = !table.is_open && table.rows.iter().all(|row| is_identifier(&row.key));
            let names: Vec<_> =
                table.rows.into_iter().filter(|row| is_identifier(&row.key)).map(|row| (row.key, row.line)).collect();
            Some(Self { set: names.iter().map(|(name, _)| name.clone()).collect(), names, is_complete })
        })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.set.contains(name)
    }
}
