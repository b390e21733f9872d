//! From a module's name in an import to its file, a module per language.

pub(super) mod go;
pub(super) mod python;
pub(super) mod rust;
pub(super) mod typescript;

use crate::source::{SourceFile, Tree};
use crate::syntax::Language;

/// The file that `importer` means by `module`; `None` if that is not in the tree.
pub(super) fn find<'t>(tree: &'t Tree, importer: &SourceFile, module: &str) -> Option<&'t SourceFile> {
    match importer.language? {
        Language::Python => python::find(tree, &importer.path, module),
        Language::TypeScript | Language::Tsx | Language::JavaScript => typescript::find(tree, &importer.path, module),
        Language::Go => go::find(tree, &importer.path, module),
        // A Rust path goes through names in scope, so the resolver follows it.
        Language::Rust => None,
    }
}
