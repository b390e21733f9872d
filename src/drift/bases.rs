//! Whether a type extends something else than it did.

use super::change::{ChangeCategory, Difference};
use crate::api::signature::{Site, is_same_type};
use crate::api::{Model, Symbol};
use crate::base::text::collapse;
use crate::syntax::{Definition, Kind, Target};

/// A base under the name that its own module gives it.
fn unaliased(symbol: Symbol<'_>, base: &str) -> String {
    let (name, arguments) = base.split_at(base.find(['[', '<', '(']).unwrap_or(base.len()));
    let original = |import: &Definition| match &import.target {
        Some(Target::Item { name, .. }) if import.kind == Kind::Import && name != "default" => Some(name.clone()),
        _ => None,
    };
    let imported = symbol.file.outline().ok().and_then(|outline| outline.named(name.trim()).find_map(original));
    let name = imported.unwrap_or_else(|| name.to_owned());
    symbol.semantics().plain_base(&name).map_or(name + arguments, str::to_owned)
}

pub(super) fn difference<'t>(models: [&'t Model<'t>; 2], [old, new]: [Symbol<'t>; 2]) -> Option<Difference> {
    let is_comparable = match [old, new].map(|class| class.semantics().object_type(class).is_some()) {
        [false, false] => old.definition.kind == new.definition.kind,
        [was_object, is_object] => was_object && is_object,
    };
    let [before, after] = [old, new].map(|class| class.semantics().written_bases(class));
    let sites = [Site::of(models[0], old), Site::of(models[1], new)];
    let is_same =
        |a: &str, b: &str| is_same_type(a, b, sites) || is_same_type(&unaliased(old, a), &unaliased(new, b), sites);
    // Only a class looks its members up in the order of its bases.
    let keeps_all = match new.definition.kind {
        Kind::Class => before.iter().zip(&after).all(|(a, b)| is_same(a, b)),
        _ => before.iter().all(|a| after.iter().any(|b| is_same(a, b))),
    };
    let is_unchanged = keeps_all && before.len() == after.len();
    let [from, to] = [&before, &after]
        .map(|all| if all.is_empty() { "nothing".into() } else { collapse(&format!("`{}`", all.join(", "))) });
    (is_comparable && !is_unchanged)
        .then(|| Difference::changed(ChangeCategory::Inheritance, format!("it extends {to}, not {from}")))
}
