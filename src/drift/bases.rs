//! Whether a type extends something else than it did.

use super::change::{ChangeCategory, Difference};
use crate::api::signature::{Site, is_same_type};
use crate::api::{Model, Symbol};
use crate::base::text::{collapse, is_identifier};
use crate::syntax::Kind;

/// A base under the name that its own module gives it. One that is written with its module keeps that.
fn unaliased<'t>(model: &'t Model<'t>, class: Symbol<'t>, base: &str) -> String {
    let (written, arguments) = base.split_at(base.find(['[', '<', '(']).unwrap_or(base.len()));
    let meant = is_identifier(written.trim()).then(|| model.name(class.file, &class.definition.owner, written));
    let original = meant.as_ref().and_then(|meant| match meant.declaration() {
        Some(declared) => Some(declared.name()),
        None => meant.origin()?.name.as_deref(),
    });
    let name = original.filter(|&name| name != "default").unwrap_or(written);
    class.semantics().plain_base(name).map_or_else(|| format!("{name}{arguments}"), str::to_owned)
}

pub(super) fn difference<'t>(models: [&'t Model<'t>; 2], [old, new]: [Symbol<'t>; 2]) -> Option<Difference> {
    let is_comparable = match [old, new].map(|class| class.semantics().object_type(class).is_some()) {
        [false, false] => old.definition.kind == new.definition.kind,
        [was_object, is_object] => was_object && is_object,
    };
    let [before, after] = [old, new].map(|class| class.semantics().written_bases(class));
    let sites = [Site::of(models[0], old), Site::of(models[1], new)];
    let is_same = |a: &str, b: &str| {
        is_same_type(a, b, sites) || is_same_type(&unaliased(models[0], old, a), &unaliased(models[1], new, b), sites)
    };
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
