//! Whether a type extends something else than it did.

use crate::base::text::{is_identifier, listed};
use crate::semantic::Site;
use crate::semantic::changes::{Shift, Shifts, Versions, is_same_type};
use crate::semantic::{Answer, Model, Symbol};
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

/// A base that is added breaks no user. One that is lost breaks those who count on the type being one of its kind.
pub(super) fn note<'t>(versions: Versions<'t>, shifts: &mut Shifts) {
    let Versions { models, old, new } = versions;
    let is_comparable = match versions.both(|model, class| class.semantics().unnamed_members(model, class).is_some()) {
        [false, false] => old.definition.kind == new.definition.kind && old.value().is_none() && new.value().is_none(),
        [was_object, is_object] => was_object && is_object,
    };
    let [before, after] = versions.both(|_, class| class.semantics().written_bases(class));
    if !is_comparable || !old.definition.kind.is_type() || before.is_empty() && after.is_empty() {
        return;
    }
    let is_same = |base: &str, heir: Symbol<'t>, other: &str| {
        let sites = [Site::of(models[0], old), Site::of(models[1], heir)];
        let [base, other] = [base, other].map(|written| written.strip_prefix("metaclass=").unwrap_or(written));
        is_same_type(base, other, sites)
            || is_same_type(&unaliased(models[0], old, base), &unaliased(models[1], heir, other), sites)
    };
    let (ancestors, _) = models[1].ancestors(new);
    let is_kept = |base: &&str| {
        let mut heirs = [new].into_iter().chain(ancestors.iter().copied());
        heirs.any(|heir| heir.semantics().written_bases(heir).iter().any(|other| is_same(base, heir, other)))
    };
    let gained: Vec<_> =
        after.iter().copied().filter(|now| !before.iter().any(|base| is_same(base, new, now))).collect();
    let is_foreign = |model, class: Symbol<'t>, base: &str| named(model, class, base).origin().is_some();
    let may_extend_it = gained.iter().any(|base| is_foreign(models[1], new, base));
    for base in before.into_iter().filter(|base| !is_kept(base)) {
        let declared = named(models[0], old, base).declaration();
        let has_other_arguments = gained.iter().any(|other| head(other) == head(base));
        let is_nominal =
            old.definition.kind == Kind::Class && !old.dialect().is_fully_typed() || old.dialect().has_extensions;
        let is_private = head(base).rsplit('.').next().is_some_and(|name| name.starts_with('_'))
            || declared.is_some_and(|class| !class.definition.exported || head(base).ends_with("Sealed"));
        let shift = match declared {
            _ if has_other_arguments && !old.dialect().is_fully_typed() => Shift::Unproved,
            // Its members are compared one by one.
            Some(_) if !is_nominal || is_private => Shift::Harmless,
            Some(class) if class.semantics().is_unlisted(models[0], class) => Shift::Unproved,
            _ if is_private || may_extend_it || !is_nominal && old.dialect().is_fully_typed() => Shift::Unproved,
            _ if old.semantics().plain_base(head(base)).is_some() || head(base) == "ABC" => Shift::Harmless,
            _ => Shift::Inheritance,
        };
        shifts.note(shift, format!("it no longer extends `{base}`"));
    }
    shifts.note_if(!gained.is_empty(), Shift::Harmless, format!("it now extends {}", listed(&gained)));
}

/// A base without its arguments.
fn head(base: &str) -> &str {
    base.split(['[', '<', '(']).next().unwrap_or(base).trim()
}

fn named<'t>(model: &'t Model<'t>, class: Symbol<'t>, base: &str) -> Answer<'t> {
    model.name(class.file, &class.definition.owner, head(base))
}
