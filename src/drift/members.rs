//! What became of a type's public members, wherever they are declared.

use rustc_hash::FxHashSet;

use super::declarations::Declarations;
use crate::base::text::listed;
use crate::semantic::changes::{Shift, Shifts};
use crate::semantic::{Answer, Model, Symbol, SymbolId};

/// What a skill says of members.
pub(super) struct Mapped<'t> {
    /// Those with entries of their own.
    pub(super) entries: FxHashSet<SymbolId>,
    /// It has no map, so a type stands only for the members that its pages name.
    pub(super) is_implied: bool,
    /// Every word of its pages.
    pub(super) words: FxHashSet<&'t str>,
}

/// What `owner` now has in the place of `old`, which was its member.
pub(super) fn member_now<'t>(models: [&'t Model<'t>; 2], old: Symbol<'t>, owner: &Answer<'t>) -> Answer<'t> {
    if models[0].is_variant(old) { models[1].variant(owner, old.name()) } else { models[1].member(owner, old.name()) }
}

/// The items of a trait's `impl` are left out, since the trait says what they are.
fn is_public(member: &Symbol<'_>) -> bool {
    let is_constructor = Some(member.name()) == member.dialect().constructor;
    let is_open = member.definition.exported && !member.name().starts_with(['_', '#']);
    let is_shown = (is_open || member.semantics().is_protocol_member(member.name())) && !member.definition.is_hidden;
    is_shown && !is_constructor && member.implemented_trait().is_none()
}

/// A trait gives a type no members of its own: whether it is still implemented is all that counts.
fn inherited<'t>(model: &'t Model<'t>, owner: &Answer<'t>) -> Vec<Symbol<'t>> {
    let classes =
        owner.declarations().filter(|class| class.definition.kind.is_type() && !class.dialect().has_extensions);
    model.own_members(&classes.flat_map(|class| model.ancestors(class).0).collect())
}

fn plural<'w>(names: &[&str], one: &'w str, several: &'w str) -> &'w str {
    if names.len() == 1 { one } else { several }
}

impl<'t> Declarations<'t> {
    /// A member with an entry of its own is reported there.
    pub(super) fn note_members(&self, mapped: &Mapped<'_>, shifts: &mut Shifts) {
        let [before, after] = [self.models[0].own_members(&self.old), self.models[1].own_members(&self.new)];
        let own: FxHashSet<_> = before.iter().map(Symbol::id).collect();
        let (mut seen, mut gone, mut gained) = (FxHashSet::default(), Vec::new(), Vec::new());
        let is_taught = |member: &Symbol<'t>| !mapped.is_implied || mapped.words.contains(member.name());
        let all = before.into_iter().chain(inherited(self.models[0], &self.old)).chain(after);
        for member in all.filter(is_public).filter(is_taught).filter(|member| seen.insert(member.name())) {
            let (name, old) = (member.name(), self.models[0].member(&self.old, member.name()));
            let Some(first) = old.declarations().find(|declared| is_public(declared) || declared.name() != name) else {
                gained.extend(self.models[1].member(&self.new, name).holds(&member).then_some(name));
                continue;
            };
            let is_own = own.contains(&first.id());
            let new = match first.name() == name {
                true => member_now(self.models, first, &self.new),
                false => self.models[1].member(&self.new, name),
            };
            // An inherited member may be lost to this type alone.
            let is_reported = mapped.entries.contains(&first.id()) && (is_own || new.is_found());
            match new.doubt() {
                _ if is_reported => {}
                // No user writes the names of its parameters.
                _ if new.is_found() && member.semantics().is_protocol_member(name) => {}
                _ if new.is_found() => Self { old, new, ..*self }.note_member(name, is_own, mapped, shifts),
                Some(reason) if reason.is_supplier() || self.may_make(first, &new) => {
                    shifts.note(Shift::Unproved, format!("it no longer declares `{name}`, but {reason}"));
                }
                _ => gone.push(name),
            }
        }
        let what =
            format!("its {} {} {} gone", plural(&gone, "member", "members"), listed(&gone), plural(&gone, "is", "are"));
        shifts.note_if(!gone.is_empty(), Shift::Interface, what);
        let what = format!("it gains the {} {}", plural(&gained, "member", "members"), listed(&gained));
        shifts.note_if(!gained.is_empty(), Shift::Harmless, what);
    }

    /// What makes names did not make this one at the pin, and has no cause to unless it is new or told the name.
    fn may_make(&self, lost: Symbol<'t>, now: &Answer<'t>) -> bool {
        // Why the old type could not be shown to lack any name at all.
        let old_opening = self.models[0].member(&self.old, "");
        let was_as_open = old_opening.doubt() == now.doubt() || lost.semantics().is_protocol_member(lost.name());
        let is_spelled = |class: Symbol<'t>| {
            let outline = class.file.outline().into_iter();
            let mut places = outline.flat_map(|outline| &outline.macro_code).chain([&class.definition.span]);
            places.any(|span| class.file.text().spells_in(lost.name(), span.clone()))
        };
        !was_as_open || self.new.declarations().any(is_spelled)
    }

    /// `self` is the member.
    fn note_member(&self, name: &str, is_own: bool, mapped: &Mapped<'_>, shifts: &mut Shifts) {
        let is_private = |symbol: Symbol<'t>| !symbol.definition.exported && symbol.dialect().enforces_privacy;
        if self.new.declarations().all(is_private) {
            return shifts.note(Shift::Interface, format!("its member `{name}` is no longer public"));
        }
        let is_untouched = |old: Symbol<'t>| {
            self.new
                .declarations()
                .any(|new| std::ptr::eq(old.definition, new.definition) && old.file.path == new.file.path)
        };
        if !is_own && self.old.declarations().all(is_untouched) {
            return;
        }
        let mut inner = self.contract(name).unwrap_or_default().shifts;
        // A base's notice is the base's to report.
        if is_own {
            self.note_notices(&mut inner);
        }
        for (shift, detail) in inner.0 {
            // A member that leaves the docs still works, so it matters only to a skill that teaches it.
            let is_untaught = shift == Shift::Hidden && !mapped.words.contains(name);
            shifts.note(if is_untaught { Shift::Harmless } else { shift }, format!("in `{name}`, {detail}"));
        }
    }
}
