//! What breaks the users of a Python declaration, besides its parameters, its result and its members.

use rustc_hash::FxHashSet;

use super::classes::last_name;
use crate::base::regex;
use crate::semantic::model::{Model, Symbol};
use crate::semantic::signature::{Role, Shifts, Signature, Versions};
use crate::syntax::Kind;

pub(super) fn note_shifts(versions: Versions<'_>, shifts: &mut Shifts) {
    if [versions.old, versions.new].iter().all(|class| class.definition.kind == Kind::Class) {
        versions.note_demands(shifts, "implement", versions.both(demands).map(Some));
    }
}

/// The abstract methods that are left to a subclass, or the methods of a protocol.
fn demands<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Vec<&'t str> {
    let extends = |own: Symbol<'t>, wanted: &[&str]| {
        own.heritage().any(|base| wanted.iter().any(|name| last_name(base).ends_with(name)))
    };
    let shape = model.shape(class);
    // Without its metaclass the decorator is not enforced, and a base out of sight may hold the method.
    let is_enforced =
        shape.gap().is_none() && shape.bodies().any(|body| extends(body.class, &["ABC", "ABCMeta", "Protocol"]));
    let is_protocol = extends(class, &["Protocol"]);
    let is_demanded = |member: &Symbol<'t>| {
        let is_abstract = member.decorators().any(|decorator| decorator.ends_with("abstractmethod"));
        is_abstract && is_enforced || is_protocol && member.definition.kind == Kind::Function
    };
    let mut seen = FxHashSet::default();
    let nearest = shape.bodies().flat_map(|body| &body.members).filter(|member| seen.insert(member.name()));
    nearest.filter(|member| is_demanded(member)).map(Symbol::name).collect()
}

/// Two underscores are the old way to write a `/`, and a declared coroutine is a way to write `async`.
pub(super) fn as_called(mut signature: Signature<'_>) -> Signature<'_> {
    for parameter in signature.parameters.iter_mut().filter(|own| own.role == Role::Plain && !own.keyword_only) {
        parameter.positional_only |= parameter.name.is_some_and(|name| name.starts_with("__") && !name.ends_with("__"));
    }
    let awaitable = regex!(r"(?s)^(?:\w+\.)*(?:Awaitable|Coroutine)(?:\[(?:[^,\[]*,[^,\[]*,\s*)?(.*)\])?$");
    match signature.returns.filter(|_| !signature.is_async).and_then(|result| awaitable.captures(result)) {
        Some(found) => Signature { is_async: true, returns: found.get(1).map(|output| output.as_str()), ..signature },
        None => signature,
    }
}
