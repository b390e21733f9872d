//! Which star imports of a file are worth following for a name. A barrel can have thousands.

use crate::api::modules;
use crate::source::{SourceFile, StarIndex, Tree};
use crate::syntax::{Language, Outline, Star};

/// With no more stars than this, following each is cheaper than an index.
const FEW: usize = 16;

/// The stars of `file` that may supply `name`, in source order.
pub(in crate::api) fn stars_for<'t>(tree: &Tree, file: &SourceFile, outline: &'t Outline, name: &str) -> Vec<&'t Star> {
    if outline.stars.len() <= FEW || file.language.is_some_and(Language::is_compiled) {
        return outline.stars.iter().collect();
    }
    let index = file.star_index.get_or_init(|| index(tree, file, outline));
    let mut numbers: Vec<_> = index.by_name.get(name).into_iter().flatten().chain(&index.open).copied().collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers.into_iter().map(|number| &outline.stars[number]).collect()
}

fn index(tree: &Tree, file: &SourceFile, outline: &Outline) -> StarIndex {
    let mut index = StarIndex::default();
    for (number, star) in outline.stars.iter().enumerate() {
        let Some(module) = modules::find(tree, file, &star.module).and_then(closed_outline) else {
            index.open.push(number);
            continue;
        };
        for definition in module.members("") {
            index.by_name.entry(definition.name.clone()).or_default().push(number);
        }
    }
    index
}

/// The outline of a module that can supply no name but those it binds.
fn closed_outline(module: &SourceFile) -> Option<&Outline> {
    let is_closed = |it: &&Outline| it.stars.is_empty() && !it.dynamic && !it.damaged;
    module.outline().ok().filter(is_closed).filter(|_| !modules::python::is_package(module))
}
