//! What breaks the users of a Python declaration, besides its parameters, its result and its members.

use rustc_hash::FxHashSet;

use super::attributes::assigned_names;
use crate::semantic::callable::Callable;
use crate::semantic::changes::versions::{Shifts, Versions};
use crate::semantic::model::{Inference, Model, Solver};
use crate::semantic::symbol::Symbol;
use crate::syntax::Kind;
use crate::syntax::ast::{Expr, ParameterKind};
use crate::syntax::signature::{Annotation, Signature};

pub(super) fn note_shifts(versions: Versions<'_>, shifts: &mut Shifts) {
    if [versions.old, versions.new].iter().all(|class| class.definition.kind == Kind::Class) {
        let [before, after] = versions.both(demands);
        // A base out of sight may have enforced them at the pin.
        let is_known = versions.models[0].mro(versions.old).gap().is_none();
        versions.note_demands(shifts, "implement", [is_known.then_some(before), Some(after)]);
    }
}

/// `Generic` in `typing.Generic[T]`.
pub(super) fn last_name(written: &str) -> &str {
    let path = written.split(['[', '(']).next().unwrap_or(written);
    path.rsplit('.').next().unwrap_or(path).trim()
}

/// `with_metaclass(Meta, Base)` is the old way to write `Base, metaclass=Meta`.
pub(super) fn written_bases(class: Symbol<'_>) -> Vec<&str> {
    let wrapped = class.class_head().and_then(|head| match &head.bases[..] {
        [only] => only.value.call().filter(|call| call.callee.last_name() == Some("with_metaclass")),
        _ => None,
    });
    let mut bases: Vec<_> = match wrapped {
        Some(call) => call.positional().skip(1).map(|base| class.file.slice(&base.span)).collect(),
        None => class.bases().collect(),
    };
    bases.retain(|base| !matches!(last_name(base), "object" | "Generic"));
    bases
}

/// Those that its methods set on `self`.
pub(super) fn lost_attributes(versions: Versions<'_>) -> Vec<&str> {
    if [versions.old, versions.new].iter().any(|class| class.definition.kind != Kind::Class) {
        return Vec::new();
    }
    let is_lost = |name: &&str| {
        let [had_it, may_have_it] = versions.both(|model, class| {
            let solver = Solver { inference: Inference::Declarations, ..model.solver(class.language()) };
            let instance = solver.instance_of_symbol(class);
            !solver.attribute(instance, name).presence.is_undeclared() || solver.why_open(instance, name).is_some()
        });
        had_it && !may_have_it
    };
    let is_undeclared = |name: &&str| !versions.models[0].member(&versions.old.into(), name).is_found();
    let [mut names, kept] = versions.both(|_, class| assigned_names(class));
    names.retain(|name| !name.starts_with('_') && !kept.contains(name));
    names.sort_unstable();
    names.into_iter().filter(is_undeclared).filter(is_lost).collect()
}

/// The methods of a protocol, or else the abstract ones.
fn demands<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Vec<&'t str> {
    if !extends(class, &["Protocol"]) {
        return abstract_methods(model, class);
    }
    nearest_members(model, class)
        .filter(|member| member.definition.kind == Kind::Function)
        .map(|it| it.name())
        .collect()
}

/// Those that are left to a subclass.
pub(super) fn abstract_methods<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Vec<&'t str> {
    let mro = model.mro(class);
    // Without its metaclass the decorator is not enforced, and a base out of sight may hold the method.
    let is_enforced =
        mro.gap().is_none() && mro.bodies().any(|body| extends(body.class, &["ABC", "ABCMeta", "Protocol"]));
    let is_abstract = |member: &Symbol<'t>| is_enforced && member.decorators().any(|it| it.ends_with("abstractmethod"));
    nearest_members(model, class).filter(is_abstract).map(|member| member.name()).collect()
}

fn extends(class: Symbol<'_>, wanted: &[&str]) -> bool {
    class.bases().any(|base| wanted.iter().any(|name| last_name(base).ends_with(name)))
}

fn nearest_members<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> impl Iterator<Item = Symbol<'t>> {
    let (all, mut seen) =
        (Vec::from_iter(model.mro(class).bodies().flat_map(|body| body.members.clone())), FxHashSet::default());
    all.into_iter().filter(move |member| seen.insert(member.name()))
}

/// Two underscores are the old way to write a `/`, and a declared coroutine is a way to write `async`.
pub(super) fn as_called<'t>(callable: &Callable<'t>) -> Signature<'t> {
    let mut signature = callable.signature.clone();
    let is_private = |name: &str| name.starts_with("__") && !name.ends_with("__");
    for parameter in
        signature.parameters.iter_mut().filter(|own| own.is_positional() && own.name.is_some_and(is_private))
    {
        parameter.kind = ParameterKind::PositionalOnly;
    }
    match signature.returns.and_then(|result| result.tree).filter(|_| !signature.is_async).map(Expr::applied) {
        Some((wrapper, arguments)) if matches!(wrapper.last_name(), Some("Awaitable" | "Coroutine")) => Signature {
            is_async: true,
            returns: arguments.last().map(|it| Annotation::of(it, callable.scope.source.0)),
            ..signature
        },
        _ => signature,
    }
}
