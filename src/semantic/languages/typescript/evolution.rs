//! What breaks the users of a TypeScript declaration, besides its parameters, its result and its members.

use rustc_hash::FxHashSet;

use super::object_type;
use crate::base::regex;
use crate::base::text::{Span, is_identifier, listed, mentions};
use crate::semantic::changes::versions::{Shift, Shifts, Usage, Versions};
use crate::semantic::model::Model;
use crate::semantic::site::Site;
use crate::semantic::symbol::Symbol;
use crate::syntax::ast::{Entry, Expr, ExprKind};
use crate::syntax::{Definition, Kind};

pub(super) fn note_shifts(versions: Versions<'_>, shifts: &mut Shifts) {
    if [versions.old, versions.new].iter().all(|own| object_type::spells_members(*own)) {
        let [before, mut after] = versions.both(required_members);
        // A member that was there at all is compared as a member, and one from a base out of sight may have been.
        let old = versions.old.into();
        after.retain(|name| !before.contains(name) && versions.models[0].member(&old, name).is_absent());
        let shift = if is_only_handed_out(versions.old) { Shift::Harmless } else { Shift::Interface };
        shifts.note_if(!after.is_empty(), shift, format!("a value of it must now have {}", listed(&after)));
    } else if [versions.old, versions.new].iter().all(|class| class.definition.kind == Kind::Class) {
        let is_abstract = versions.both(|_, class| is_abstract(class));
        shifts.note_if(is_abstract == [false, true], Shift::Shape, "it is now abstract");
        if is_abstract == [true, true] {
            versions.note_demands(shifts, "extend", versions.both(abstract_members).map(Some));
        }
    }
}

/// Of a constant that is written out as an object. A type that it is declared with is compared as a type.
pub(super) fn lost_keys<'t>(versions: Versions<'t>) -> Vec<&'t str> {
    let keys = versions.both(|_, constant| {
        let entries = entries_of(constant, constant.initialiser().filter(|_| constant.annotation().is_none())?)?;
        let ends = [constant.definition.span.start].into_iter().chain(entries.iter().map(|entry| entry.value.span.end));
        let key = |(entry, before): (&'t Entry, usize)| {
            // A spread or a computed key may give any.
            let key = entry.key.as_ref()?;
            Some((
                key.text()?,
                constant.source().get(before..key.span.start).is_some_and(|it| it.contains("@internal")),
            ))
        };
        entries.iter().zip(ends).map(key).collect::<Option<Vec<_>>>()
    });
    let [Some(before), Some(after)] = keys else { return Vec::new() };
    let public = before.into_iter().filter(|(key, is_internal)| !key.starts_with('_') && !is_internal);
    public.map(|(key, _)| key).filter(|key| after.iter().all(|(kept, _)| kept != key)).collect()
}

fn entries_of<'t>(constant: Symbol<'t>, value: &'t Expr) -> Option<&'t [Entry]> {
    match &value.kind {
        ExprKind::Object(entries) => Some(entries),
        ExprKind::Cast(parts) if constant.text(Some(&parts[1].span)) == Some("const") => {
            entries_of(constant, &parts[0])
        }
        ExprKind::Call(call) if call.callee.path()? == ["Object", "freeze"] => {
            entries_of(constant, call.positional().next()?)
        }
        _ => None,
    }
}

fn nearest_members<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Vec<Symbol<'t>> {
    let (mro, mut seen) = (model.mro(class), FxHashSet::default());
    mro.bodies().flat_map(|body| &body.members).filter(|member| seen.insert(member.name())).copied().collect()
}

fn required_members<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Vec<&'t str> {
    let is_required = |member: &&Symbol<'t>| !member.definition.is_optional && !member.definition.is_static;
    nearest_members(model, class).iter().filter(is_required).map(Symbol::name).collect()
}

pub(super) fn abstract_members<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Vec<&'t str> {
    nearest_members(model, class).iter().filter(|member| is_abstract(**member)).map(Symbol::name).collect()
}

fn is_abstract(symbol: Symbol<'_>) -> bool {
    regex!(r"^((export|default|declare|public|protected)\s+)*abstract\s").is_match(symbol.code())
}

/// A property that holds a function may be a callback.
pub(super) fn usage(function: Symbol<'_>) -> Usage {
    let owner = function.owner().filter(|owner| object_type::spells_members(*owner) && !is_only_handed_out(*owner));
    match owner {
        Some(_) if function.definition.is_optional || regex!("^on[A-Z]").is_match(function.name()) => Usage::Written,
        Some(_) if function.definition.kind == Kind::Variable => Usage::Both,
        _ => Usage::Called,
    }
}

/// One that has no methods, and that no function of its file gives out.
pub(super) fn is_options_type(site: Site<'_>, written: &str) -> bool {
    let named = is_identifier(written).then(|| site.name(written).declaration()).flatten();
    named
        .filter(|own| object_type::spells_members(*own))
        .is_some_and(|own| !is_a_result(own) && own.children().all(|member| member.definition.kind == Kind::Variable))
}

fn is_a_result(class: Symbol<'_>) -> bool {
    let others = class.file.outline().into_iter().flat_map(|outline| &outline.definitions);
    let mut functions =
        others.filter(|other| other.kind == Kind::Function && !class.definition.span.contains(&other.span.start));
    regex!("(Result|Response|Return|State|Event|Output|Instance)$").is_match(class.name())
        || functions.any(|function| names(class, function.annotation.as_ref()))
}

fn names(class: Symbol<'_>, span: Option<&Span>) -> bool {
    class.text(span).is_some_and(|written| mentions(written, class.name()))
}

/// Whether its file gives values of it to users, and takes none from them.
fn is_only_handed_out(class: Symbol<'_>) -> bool {
    let mut others = class.file.outline().into_iter().flat_map(|outline| &outline.definitions);
    let takes_it = |other: &Definition| {
        !class.definition.span.contains(&other.span.start) && names(class, other.parameters.as_ref())
    };
    is_a_result(class) && !others.any(takes_it)
}
