//! The names that an example imports from a module which lacks them, or does not exist.

use std::sync::Arc;

use super::evaluation::Evaluation;
use super::homes::sole_home;
use super::libraries::Home;
use super::uses::{Elsewhere, Ending, Fault, ImportStatement, Sought};
use crate::base::limits;
use crate::base::text::{Span, is_restyled};
use crate::syntax::ast::{Import, Stmt};

pub(super) struct Stray<'e, 't> {
    import: &'e Import,
    pub(super) name: &'e str,
    /// The index of the use at which its import fails.
    fault: usize,
    homes: Arc<[Home<'t>]>,
    /// The one that can be meant.
    pub(super) home: Option<Home<'t>>,
}

impl<'e, 't> Evaluation<'_, 'e, 't> {
    /// `None` unless `import` has just failed. The uses of its statement start at `first_use`.
    pub(super) fn stray(&self, import: &'e Import, first_use: usize) -> Option<Stray<'e, 't>> {
        let name = import.names.last().filter(|_| self.uses.len() - first_use < limits::SUGGESTIONS)?;
        let is_on_its_path = |at: &Span| import.names.iter().chain([&import.module]).any(|part| part.span == *at);
        let fault =
            (first_use..self.uses.len()).find(|&it| self.uses[it].fails() && is_on_its_path(&self.uses[it].at))?;
        let (used, language) = (&self.uses[fault], self.example.language);
        let homes = self.libraries.homes(language, &import.module, name);
        // The same name in another style, right where it is looked for, is a second answer.
        let is_module = |own: &str| {
            matches!(&used.ending, Ending::Fails(Fault { sought: Some(Sought::Member(owner)), .. })
                if self.look_up(*owner, own).declarations.module().is_some())
        };
        let is_twin = |own: &String| is_restyled(own, name) && !is_module(own);
        let has_twin = || used.names_beside(self.libraries, language, name).iter().any(is_twin);
        let home = sole_home(&homes).filter(|_| used.at != name.span || !has_twin()).cloned();
        Some(Stray { import, name, fault, homes, home })
    }

    /// Tells the faults of one statement where its names are.
    pub(super) fn note_strays(&mut self, statement: &Stmt, imports: &[Import], strays: &[Stray<'e, 't>]) {
        let Some(first) = strays.first() else { return };
        let item = |import: &Import| {
            let parts = || import.names.last().into_iter().chain(import.bound_name()).map(|part| &part.span);
            let span = parts().map(|part| part.start).min()?..parts().map(|part| part.end).max()?;
            let stray = strays.iter().find(|stray| std::ptr::eq(stray.import, import));
            Some((span, stray.and_then(|stray| Some(stray.home.as_ref()?.module.clone()))))
        };
        let path = Some(path_of(first.import)).filter(|path| imports.iter().all(|import| path_of(import) == *path));
        let items = imports.iter().filter_map(item).collect();
        let statement = Arc::new(ImportStatement { span: statement.span.clone(), path, items });
        let semantics = self.semantics();
        for Stray { name, fault, homes, home, .. } in strays.iter().filter(|stray| !stray.homes.is_empty()) {
            let Ending::Fails(fault) = &mut self.uses[*fault].ending else { continue };
            let home = home.as_ref().map(|home| home.module.clone());
            // All the names of a missing module share its fault.
            let elsewhere = fault.elsewhere.get_or_insert_with(|| Elsewhere {
                imports: Vec::new(),
                home: home.clone(),
                statement: Arc::clone(&statement),
            });
            elsewhere.home = elsewhere.home.take().filter(|shared| home.as_ref() == Some(shared));
            elsewhere.imports.extend(homes.iter().map(|home| semantics.import_statement(&home.module, name)));
        }
    }
}

/// All that an import writes before its last name.
fn path_of(import: &Import) -> Span {
    let last = import.names.iter().rev().nth(1).unwrap_or(&import.module);
    import.module.span.start..last.span.end
}
