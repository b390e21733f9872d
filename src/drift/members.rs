//! What became of a type's public members, wherever they are declared.

use rustc_hash::FxHashSet;

use super::declarations::Declarations;
use crate::base::text::listed;
use crate::semantic::changes::{Breaks, Note, OldMember, Shift, Shifts, Subject};
use crate::semantic::{Answer, Model, Reason, Symbol, SymbolId};
use crate::syntax::Kind;
use crate::syntax::ast::{ExprKind, TypeForm};

/// What a skill says of members.
pub(super) struct Mapped<'t> {
    /// Those with entries of their own.
    pub(super) entries: &'t FxHashSet<SymbolId>,
    /// No map lists the type, so it stands only for the members that its pages name.
    pub(super) is_implied: bool,
    /// Every word of its pages.
    pub(super) words: &'t FxHashSet<&'t str>,
    /// Those of them that it writes as code.
    pub(super) code: &'t FxHashSet<&'t str>,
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

fn are_gone(names: &[&str], noun: &str) -> String {
    format!("its {noun}{} {} {} gone", plural(names, "", "s"), listed(names), plural(names, "is", "are"))
}

fn about<'t>(members: impl IntoIterator<Item = Symbol<'t>>) -> Subject {
    Subject { members: members.into_iter().map(OldMember::from).collect(), ..Subject::default() }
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
            let is_reported = mapped.entries.contains(&first.id())
                && (is_own || new.is_found() || self.still_extends(&first.definition.owner));
            match new.doubt() {
                _ if is_reported => {}
                // No user writes the names of its parameters.
                _ if new.is_found() && member.semantics().is_protocol_member(name) => {}
                _ if new.is_found() => {
                    let start = shifts.0.len();
                    Self { old, new, ..*self }.note_member((name, first), is_own, mapped, shifts);
                    self.doubt_demands(&mut shifts.0[start..]);
                }
                Some(reason) if self.may_keep(first, || self.may_make(first, &new)) => {
                    let what = format!("it no longer declares `{name}`, but {reason}");
                    shifts.note_about(about([first]), Shift::Unproved, what);
                }
                _ => gone.push((name, first)),
            }
        }
        for same_owner in gone.chunk_by(|(_, one), (_, other)| one.definition.owner == other.definition.owner) {
            let (names, members): (Vec<_>, Vec<_>) = same_owner.iter().copied().unzip();
            shifts.note_about(about(members), Shift::Interface, are_gone(&names, "member"));
        }
        self.note_attributes(mapped, shifts);
        let what = format!("it gains the {} {}", plural(&gained, "member", "members"), listed(&gained));
        shifts.note_if(!gained.is_empty(), Shift::Harmless, what);
    }

    /// Once a type is a union, a literal need not have what only one of its alternatives requires.
    fn doubt_demands(&self, notes: &mut [Note]) {
        let is_union = |alias: Symbol<'t>| {
            let tree = alias.aliased().and_then(|written| written.tree).map(|tree| &tree.kind);
            matches!(tree, Some(ExprKind::Type(form)) if matches!(**form, TypeForm::Union(_)))
        };
        if self.new.declarations().any(is_union) && !self.old.declarations().any(is_union) {
            for note in notes.iter_mut().filter(|note| note.subject.breaks == Breaks::OnlyLiterals) {
                (note.shift, note.words) = (Shift::Unproved, format!("{} by an alternative", note.words));
            }
        }
    }

    /// Much that is set on an instance is there for the class itself, so it counts only if the skill names it.
    fn note_attributes(&self, mapped: &Mapped<'_>, shifts: &mut Shifts) {
        let Ok(versions) = self.counterparts() else { return };
        let is_class = versions.old.definition.kind.is_type();
        let mut lost = versions.new.semantics().lost_attributes(versions);
        lost.retain(|name| !is_class && !mapped.is_implied || mapped.code.contains(name));
        if !lost.is_empty() {
            let member = |name: &&str| OldMember { name: (*name).to_owned(), ..versions.old.into() };
            let subject = Subject { members: lost.iter().map(member).collect(), ..Subject::default() };
            shifts.note_about(subject, Shift::Interface, are_gone(&lost, if is_class { "attribute" } else { "key" }));
        }
    }

    fn still_extends(&self, base: &str) -> bool {
        let mut ancestors = self.new.declarations().flat_map(|class| self.models[1].ancestors(class).0);
        ancestors.any(|ancestor| ancestor.definition.path() == base)
    }

    pub(super) fn mark_inherited(&self, shifts: &mut Shifts) {
        let was_own = |member: &OldMember| self.old.declarations().any(|class| class.definition.path() == member.owner);
        // An heir that now has a member of its own has a change of its own.
        let overrides: FxHashSet<_> = self.models[1].own_members(&self.new).iter().map(Symbol::name).collect();
        let is_own = |member: &OldMember| was_own(member) || overrides.contains(member.name.as_str());
        for Subject { members, is_inherited, .. } in shifts.0.iter_mut().map(|note| &mut note.subject) {
            *is_inherited = members.first().is_some_and(|member| !is_own(member) && self.still_extends(&member.owner));
        }
    }

    /// Whether the type may still have `lost`, which it no longer declares. `may_be_made` answers for its hooks.
    pub(super) fn may_keep(&self, lost: Symbol<'t>, may_be_made: impl FnOnce() -> bool) -> bool {
        let (model, name) = (self.models[1], lost.name());
        // A name that is now only a variable may hold a class from elsewhere.
        let is_value = self.new.is_found() && self.new.declarations().all(|own| own.definition.kind == Kind::Variable);
        if is_value && lost.definition.owner_kind == Some(Kind::Class) {
            return !model.member(&self.new, name).is_absent();
        }
        let has_unseen_base =
            |side: usize, owner: &Answer<'t>| owner.declarations().any(|it| self.models[side].has_unseen_base(it));
        let is_trait = self.new.declarations().all(|own| own.definition.kind == Kind::Interface);
        let by_macro =
            || self.new.declarations().filter_map(|own| own.semantics().may_expand_to(model, own, name)).max();
        match member_now(self.models, lost, &self.new).doubt() {
            None => false,
            Some(reason) if reason.is_supplier() => true,
            // An extension trait serves only those who import it, and no `impl` of this one.
            Some(Reason::Trait(_)) if is_trait && !has_unseen_base(1, &self.new) => false,
            Some(_) if has_unseen_base(1, &self.new) && !has_unseen_base(0, &self.old) => true,
            Some(Reason::Computed(_) | Reason::ImportedTrait(_)) if let Some(may_expand) = by_macro() => may_expand,
            Some(_) => may_be_made(),
        }
    }

    /// A hook did not make this name at the pin. It may now only if it is new, or the code spells the name.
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
    fn note_member(&self, (name, old): (&str, Symbol<'t>), is_own: bool, mapped: &Mapped<'_>, shifts: &mut Shifts) {
        let is_private = |symbol: Symbol<'t>| !symbol.definition.exported && symbol.dialect().enforces_privacy;
        if self.new.declarations().all(is_private) {
            return shifts.note_about(
                about([old]),
                Shift::Interface,
                format!("its member `{name}` is no longer public"),
            );
        }
        let is_untouched = |old: Symbol<'t>| {
            self.new
                .declarations()
                .any(|new| std::ptr::eq(old.definition, new.definition) && old.file.path == new.file.path)
        };
        if !is_own && self.old.declarations().all(is_untouched) {
            return;
        }
        let mut inner = self.counterparts().and_then(|written| self.contract(name, written)).unwrap_or_default().shifts;
        // A deprecation of an inherited member is reported at the base.
        if is_own {
            self.note_notices(&mut inner);
        }
        for Note { shift, subject, words } in inner.0 {
            // A member that leaves the docs still works, so it matters only to a skill that teaches it.
            let is_untaught = shift == Shift::Hidden && !mapped.words.contains(name);
            let subject = Subject { members: vec![old.into()], is_inherited: false, ..subject };
            shifts.note_about(
                subject,
                if is_untaught { Shift::Harmless } else { shift },
                format!("in `{name}`, {words}"),
            );
        }
    }
}
