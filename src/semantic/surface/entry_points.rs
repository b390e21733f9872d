//! Finds the surface of a package, by the rules of its language.

use super::exports::{Library, Surface};
use crate::semantic::languages::semantics;
use crate::semantic::model::Model;
use crate::source::SourceFile;

impl<'t> Surface<'t> {
    /// What the entry points of `library` export. Without any, `entry_points` is empty.
    pub(crate) fn of_library(model: &'t Model<'t>, library: &Library<'_, 't>) -> Self {
        let mut surface = Self::new(model, |language| semantics(language));
        for language in library.languages() {
            semantics(language).add_package(&mut surface, library);
            if !surface.entry_points.is_empty() {
                break;
            }
        }
        surface
    }

    /// The union of what `files` export.
    pub(crate) fn of_files(model: &'t Model<'t>, files: impl IntoIterator<Item = &'t SourceFile>) -> Self {
        let mut surface = Self::new(model, |language| semantics(language));
        for file in files {
            surface.add_entry_point(file);
        }
        surface
    }
}
