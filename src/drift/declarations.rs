//! What differs between the declarations behind one name at two commits.

use super::bases;
use super::code::{has_same_code, headline};
use super::members::Mapped;
use crate::semantic::Callable;
use crate::semantic::changes::{
    Breaks, Direction, Note, OldMember, Shift, Shifts, Subject, Versions, evolution, is_same_type, without_twins,
};
use crate::semantic::{Answer, Model, Symbol};
use crate::syntax::Kind;
use crate::syntax::ast::ExprKind;
use crate::syntax::fingerprint::is_same_code;
use crate::syntax::signature::{Annotation, Signature};

/// One name, old and new. Both have a declaration.
pub(super) struct Declarations<'t> {
    pub(super) models: [&'t Model<'t>; 2],
    pub(super) old: Answer<'t>,
    pub(super) new: Answer<'t>,
}

#[derive(Default)]
pub(super) struct Contrast<'t> {
    pub(super) shifts: Shifts,
    /// Old and new.
    pub(super) signatures: [Option<String>; 2],
    /// The new signature, where a call has changed.
    pub(super) changed: Option<Signature<'t>>,
    /// Why a change of the signature may or may not break callers.
    pub(super) doubt: Option<String>,
}

fn overloads<'t>(model: &'t Model<'t>, callee: &Answer<'t>) -> Vec<Callable<'t>> {
    without_twins(model, model.call(callee).unwrap_or_default())
}

fn is_alias(answer: &Answer<'_>) -> bool {
    answer.declarations().all(|symbol| symbol.definition.kind == Kind::TypeAlias)
}

fn is_only_type(symbol: Symbol<'_>) -> bool {
    matches!(symbol.definition.kind, Kind::Interface | Kind::TypeAlias)
}

/// Whether it is a variable whose value may be a class.
fn may_construct(symbol: Symbol<'_>) -> bool {
    symbol.definition.kind == Kind::Variable && !symbol.value().is_some_and(|value| value.starts_with('{'))
}

impl<'t> Declarations<'t> {
    /// An error says why the two cannot be compared.
    pub(super) fn contrast(self, name: &str, mapped: &Mapped<'_>) -> Result<Contrast<'t>, String> {
        let (old, new): (Vec<_>, Vec<_>) = (self.old.declarations().collect(), self.new.declarations().collect());
        let has_same_code = old.len() == new.len() && old.iter().zip(&new).all(|(a, b)| has_same_code(a, b));
        let (written, mut notices) = (self.counterparts()?, Shifts::default());
        self.note_notices(&mut notices);
        let meant = self.unaliased();
        let mut contrast = meant.contract(name, written)?;
        bases::note(meant.counterparts()?, &mut contrast.shifts);
        // That a class is now a function says all about its members.
        let is_function = |answer: &Answer<'t>| answer.declarations().all(|it| it.definition.kind == Kind::Function);
        if !is_function(&meant.new) || is_function(&meant.old) {
            meant.note_members(mapped, &mut contrast.shifts);
        }
        contrast.shifts.0.extend(notices.0);
        meant.mark_inherited(&mut contrast.shifts);
        // Pages that never name the type can write such a value only as an argument, and those are checked.
        let is_only_read = mapped.is_implied && written.old.owner().is_some_and(|it| !mapped.words.contains(it.name()));
        for note in contrast.shifts.0.iter_mut().filter(|it| is_only_read && it.subject.breaks == Breaks::OnlyLiterals)
        {
            note.shift = Shift::Unproved;
        }
        let is_harmless = |note: &Note| note.shift <= Shift::Unproved;
        if let Some(doubt) = contrast.doubt.take().filter(|_| contrast.shifts.0.iter().all(is_harmless)) {
            return Err(format!("its signature has changed, but {doubt}"));
        }
        if !has_same_code && contrast.shifts.0.is_empty() {
            contrast.shifts.note(Shift::Harmless, what_else(written));
        }
        Ok(contrast)
    }

    /// An alias on one side stands for its type, unless it takes the place of a value.
    fn unaliased(self) -> Self {
        let [was_alias, is_alias] = [&self.old, &self.new].map(is_alias);
        let (old, new) = (self.models[0].unaliased(self.old.clone()), self.models[1].unaliased(self.new.clone()));
        let is_nominal = self.old.declarations().all(|symbol| symbol.dialect().is_fully_typed());
        let are_types = old.declarations().chain(new.declarations()).all(is_only_type);
        if was_alias != is_alias && (is_nominal || are_types) { Self { old, new, ..self } } else { self }
    }

    pub(super) fn note_notices(&self, shifts: &mut Shifts) {
        let (old, new): (Vec<_>, Vec<_>) = (self.old.declarations().collect(), self.new.declarations().collect());
        let was_withdrawn =
            is_withdrawn(&old) || old.iter().filter_map(Symbol::owner).any(|owner| owner.is_within_deprecated());
        shifts.note_if(is_withdrawn(&new) && !was_withdrawn, Shift::Deprecated, "it is now deprecated");
        let is_hidden = |all: &[Symbol<'t>]| all.iter().all(|symbol| symbol.definition.is_hidden);
        shifts.note_if(is_hidden(&new) && !is_hidden(&old), Shift::Hidden, "it is now hidden from the docs");
    }

    /// The first declaration on each side, or the first two of one kind.
    pub(super) fn counterparts(&self) -> Result<Versions<'t>, String> {
        let partner = |old: Symbol<'t>| {
            Some([old, self.new.declarations().find(|new| old.definition.kind == new.definition.kind)?])
        };
        let firsts = || Some([self.old.declaration()?, self.new.declaration()?]);
        let [old, new] = self.old.declarations().find_map(partner).or_else(firsts).ok_or("it has no declaration")?;
        Ok(Versions { models: self.models, old, new })
    }

    /// What callers see: the kind of thing, and its signature or type. `written` may be the aliases that lead here.
    pub(super) fn contract(&self, name: &str, written: Versions<'t>) -> Result<Contrast<'t>, String> {
        let versions = self.counterparts()?;
        // Calls of a method go on working if it is now a property whose value can be called.
        let of_value =
            (!versions.old.definition.is_property).then(|| self.models[1].call_property(&self.new)).flatten();
        let is_called_as_before = of_value.is_some();
        let (before, after) = (self.old_overloads(), of_value.unwrap_or_else(|| overloads(self.models[1], &self.new)));
        let evolution = evolution(self.models, &before, &after);
        let mut contrast = Contrast {
            shifts: Shifts::default(),
            changed: evolution
                .as_ref()
                .filter(|changed| !changed.shifts.0.is_empty())
                .map(|changed| changed.new.signature.clone()),
            signatures: versions.both(|_, symbol| Some(headline(&symbol))),
            doubt: evolution.as_ref().and_then(|changed| changed.doubt).map(ToString::to_string),
        };
        let shifts = &mut contrast.shifts;
        note_modifiers(versions, self.old.declarations().all(|old| old.definition.is_optional), shifts);
        if is_called_as_before {
            shifts.note(Shift::Unproved, "it is now a property whose value can be called");
        } else if !self.note_unnamed_members(versions, shifts) {
            self.note_kind(versions, evolution.is_some(), shifts)?;
        }
        // Of several declarations, any may be the one that a use means.
        let is_single = self.old.declarations().count() == 1 && self.new.declarations().count() == 1;
        if is_single || versions.old.definition.kind != Kind::Function {
            versions.new.semantics().note_shifts(versions, shifts);
        }
        let has_own_variables = versions.old.definition.kind.is_type() || versions.old.definition.receiver.is_none();
        if is_single && has_own_variables && versions.old.definition.kind == versions.new.definition.kind {
            written.note_type_parameters(shifts);
        }
        let is_type = versions.old.definition.kind.is_type();
        if let Some(mut evolution) = evolution.filter(|changed| !changed.shifts.0.is_empty() || !is_type) {
            evolution.shifts.0.sort_by_key(|note| std::cmp::Reverse(note.shift));
            let constructor = Some(evolution.old.symbol).filter(|own| is_type && own.definition.kind == Kind::Function);
            for note in evolution.shifts.0.iter_mut().filter(|note| note.subject.members.is_empty()) {
                note.subject.members.extend(constructor.map(OldMember::from));
            }
            // What the short form leaves out may be what has changed.
            if shifts.0.is_empty() {
                contrast.signatures = [evolution.old, evolution.new].map(|overload| Some(overload.display(name)));
            }
            shifts.0.extend(evolution.shifts.0);
        }
        Ok(contrast)
    }

    fn note_kind(&self, versions: Versions<'t>, is_called: bool, shifts: &mut Shifts) -> Result<(), String> {
        let [old, new] = [versions.old.definition, versions.new.definition];
        let is_nominal = versions.new.dialect().is_fully_typed();
        let [was_value, is_value] = [&self.old, &self.new].map(|answer| !answer.declarations().all(is_only_type));
        let another_kind = format!("its kind is {}, not {}", new.kind.name(), old.kind.name());
        match (old.kind, new.kind) {
            _ if was_value && !is_value && !is_nominal && old.owner.is_empty() => {
                shifts.note(Shift::Shape, "it is now only a type, and no value");
            }
            (Kind::Function, Kind::Function) if old.is_property != new.is_property => {
                shifts.note(
                    Shift::Shape,
                    format!("it is {} a property", if new.is_property { "now" } else { "no longer" }),
                );
            }
            (Kind::Function, Kind::Function) => {}
            (Kind::Variable, Kind::Variable) | (Kind::TypeAlias, Kind::TypeAlias) if !is_called => {
                note_declared_type(versions, shifts);
            }
            (from, Kind::Variable) if from != Kind::Variable && !old.is_property && !is_called && !is_nominal => {
                return Err(format!("the {} is now a value whose signature cannot be read", from.name()));
            }
            (Kind::Variable, Kind::Function) if new.is_property => {}
            (Kind::Variable, Kind::Function | Kind::Class) if versions.old.holds_literal() => {
                shifts.note(Shift::Shape, another_kind);
            }
            (Kind::Function, Kind::Variable) | (Kind::Variable, Kind::Function) => {}
            (Kind::Variable, _) | (_, Kind::Variable) if !is_nominal => {}
            // Only a type that is not in sight is left as an alias here.
            (Kind::Class | Kind::Enum | Kind::Interface, Kind::TypeAlias) if is_nominal => {
                let is_same = versions.old.value().zip(versions.new.value());
                let is_same = is_same.is_some_and(|(before, after)| is_same_type(before, after, versions.sites()));
                let value = versions.new.value().unwrap_or_default();
                shifts.note(
                    if is_same { Shift::Harmless } else { Shift::Unproved },
                    format!("it now stands for `{value}`"),
                );
            }
            (Kind::Interface, Kind::TypeAlias) | (Kind::TypeAlias, Kind::Interface) if !is_nominal => {
                let is_scalar = versions.both(|_, own| own.value().is_some_and(|value| own.dialect().is_scalar(value)));
                shifts.note_if(is_scalar.contains(&true), Shift::Interface, "its type has changed");
            }
            // A value of the same name stands beside the type.
            (Kind::Class | Kind::Enum, Kind::Interface | Kind::TypeAlias)
                if !is_nominal && self.new.declarations().any(may_construct) =>
            {
                shifts.note(Shift::Unproved, another_kind);
            }
            (Kind::Interface | Kind::TypeAlias, Kind::Class | Kind::Enum) if !is_nominal => {
                shifts.note(Shift::Unproved, another_kind);
            }
            // A type that is defined as an interface is one.
            (Kind::Class, Kind::Interface) if versions.old.value().is_some() && !old.bases.is_empty() => {
                shifts.note(Shift::Unproved, another_kind);
            }
            (from, to) => {
                let are_macros = versions.old.definition.is_macro && versions.new.definition.is_macro;
                shifts.note_if(from != to && !are_macros, Shift::Shape, another_kind);
            }
        }
        Ok(())
    }

    /// A field that is gone is reported as a member, and not again as a keyword of the constructor that is made from it.
    fn old_overloads(&self) -> Vec<Callable<'t>> {
        let mut overloads = overloads(self.models[0], &self.old);
        for generated in overloads.iter_mut().filter(|overload| overload.symbol.definition.kind.is_type()) {
            let is_gone = |name: &str| {
                self.models[0].member(&self.old, name).is_found() && self.models[1].member(&self.new, name).is_absent()
            };
            generated.signature.parameters.retain(|field| field.is_positional() || !field.name.is_some_and(is_gone));
        }
        overloads
    }

    /// Compares what two object types have besides their named members, and tells whether they are such types.
    fn note_unnamed_members(&self, versions: Versions<'t>, shifts: &mut Shifts) -> bool {
        let [Some(before), Some(after)] = versions.both(|model, class| class.semantics().unnamed_members(model, class))
        else {
            return false;
        };
        shifts.0.extend(
            evolution(self.models, &before.calls, &after.calls).into_iter().flat_map(|changed| changed.shifts.0),
        );
        let is_same = |old: &[&str; 2], new: &[&str; 2]| {
            old.iter().zip(new).all(|(old, new)| is_same_type(old, new, versions.sites()))
        };
        let is_kept = |index| after.indexes.iter().any(|kept| is_same(index, kept));
        shifts.note_if(!before.indexes.iter().all(is_kept), Shift::Interface, "its index signature has changed");
        let has_lost_calls = !before.calls.is_empty() && after.calls.is_empty() && after.bases.is_empty();
        shifts.note_if(has_lost_calls, Shift::Interface, "it can no longer be called");
        true
    }
}

/// A member that is reached in another way, or that must now be given.
fn note_modifiers(Versions { old, new, .. }: Versions<'_>, was_optional: bool, shifts: &mut Shifts) {
    let (before, after, reaches_statics) = (old.definition, new.definition, new.dialect().instances_reach_statics);
    if ![before, after].iter().all(|member| member.owner_kind.is_some_and(Kind::is_type)) {
        return;
    }
    let needs_instance = !reaches_statics || after.kind == Kind::Function && after.decorators.is_empty();
    match (before.is_static, after.is_static) {
        (true, false) if needs_instance => shifts.note(Shift::Shape, "it is no longer static"),
        (false, true) if !reaches_statics => shifts.note(Shift::Shape, "it is now static"),
        _ if was_optional && !after.is_optional && after.owner_kind != Some(Kind::Class) => {
            let subject = Subject { breaks: Breaks::OnlyLiterals, ..Subject::default() };
            shifts.note_about(subject, Shift::Interface, "it is now required");
        }
        _ => {}
    }
}

/// A variable's annotation, or what an alias stands for.
fn note_declared_type(versions: Versions<'_>, shifts: &mut Shifts) {
    let is_alias = versions.old.definition.kind == Kind::TypeAlias;
    // A bare `Final` leaves the type to the value.
    let is_type =
        |annotation: &Annotation<'_>| !matches!(annotation.text.rsplit('.').next(), Some("Final" | "ClassVar"));
    let written = versions.both(|_, own| if is_alias { own.aliased() } else { own.annotation() }.filter(is_type));
    let [Some(old), Some(new)] = written else { return };
    // Users write the values of an alias, so one that loses some breaks them.
    let direction = if is_alias && !versions.new.dialect().is_fully_typed() { Direction::In } else { Direction::Both };
    // What it picks from its argument, as `T["value"]` does, is known only where it is used.
    let picks = |written: Annotation<'_>| written.tree.is_some_and(|it| matches!(it.kind, ExprKind::Subscript(..)));
    let is_computed = versions.old.definition.generics.is_some() && versions.new.dialect().is_structural();
    let (shift, lead) = match is_alias {
        true if is_computed && picks(old) && picks(new) => (Shift::Unproved, "it stands for"),
        true => (Shift::Interface, "it stands for"),
        false => (Shift::Shape, "it has the type"),
    };
    shifts.note_type(shift, lead, [old, new], versions.sites(), direction);
}

/// Says what has changed in code whose contract is the same.
fn what_else(versions: Versions<'_>) -> String {
    let language = versions.new.language();
    let differs = |parts: [Option<&str>; 2]| !is_same_code(language, parts[0].unwrap_or(""), parts[1].unwrap_or(""));
    let decorators = versions.both(|_, own| own.decorators().collect::<Vec<_>>().join("\n"));
    let values = versions.both(|_, own| own.value());
    match values {
        _ if versions.old.definition.kind != versions.new.definition.kind => {
            format!("it is now declared as `{}`", headline(&versions.new))
        }
        [Some(old), Some(new)] if differs(values) && old.len().max(new.len()) <= 60 => {
            format!("its value is `{new}`, not `{old}`")
        }
        _ if differs(values) => "its value has changed".into(),
        _ if differs(versions.both(|_, own| own.text(own.definition.body.as_ref()))) => {
            match versions.new.definition.kind {
                Kind::Function => "its body has changed".into(),
                _ => "its body has changed, but not its public members".into(),
            }
        }
        _ if differs([Some(&decorators[0]), Some(&decorators[1])]) => {
            "its decorators or attributes have changed".into()
        }
        _ => "its declaration is written in another way".into(),
    }
}

/// Whether every way to use the name is deprecated. Callers of overloads never see the implementation.
fn is_withdrawn(symbols: &[Symbol<'_>]) -> bool {
    let (stubs, bodies): (Vec<_>, Vec<_>) =
        symbols.iter().map(|symbol| symbol.definition).partition(|definition| definition.is_stub);
    [stubs, bodies].iter().any(|all| !all.is_empty() && all.iter().all(|definition| definition.is_deprecated))
}
