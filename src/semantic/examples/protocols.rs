//! The methods that Python calls for a loop, a subscript or a store. They count only where commits are compared.

use super::evaluation::Evaluation;
use super::uses::{Ending, Evidence, FaultKind};
use super::values::{Evaluated, Trail};
use crate::base::text::Span;
use crate::semantic::answer::Answer;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{Type, TypeKind};
use crate::semantic::types::attributes::Presence;

#[derive(Clone, Copy)]
pub(super) enum Protocol<'a> {
    Iteration,
    Subscript,
    /// A store to a subscript.
    StoreItem,
    Context,
    /// A store to this attribute.
    Store(&'a str),
}

impl<'t> Evaluation<'_, '_, 't> {
    /// Records whether an instance of a library's class can be used so, where that is sure.
    pub(super) fn check_protocol(&mut self, value: &Evaluated<'t>, at: &Span, protocol: Protocol<'_>) {
        let is_checked = self.is_paired() && self.dialect().types_are_values;
        let Some(trail) = value.trail.as_deref().filter(|_| is_checked) else { return };
        let [owner] = self.solver().receivers(value.ty)[..] else { return };
        let TypeKind::Instance(instance) = owner.0 else { return };
        let (name, holds, failure) = match protocol {
            Protocol::Iteration => {
                ("__iter__", self.has_any(owner, &["__iter__", "__aiter__", "__getitem__"]), "be iterated over".into())
            }
            Protocol::Subscript => ("__getitem__", self.has_any(owner, &["__getitem__"]), "be subscripted".into()),
            Protocol::StoreItem => ("__setitem__", self.has_any(owner, &["__setitem__"]), "be given an item".into()),
            Protocol::Context => {
                ("__enter__", self.has_any(owner, &["__enter__", "__aenter__"]), "stand in a `with`".into())
            }
            Protocol::Store(name) => (name, self.is_settable(owner, name), format!("be given a value for `{name}`")),
        };
        let class = instance.class.name();
        let ending = match holds {
            Some(true) => Ending::Holds,
            Some(false) => Ending::failure(FaultKind::Member, format!("`{class}` cannot {failure}")),
            None => return,
        };
        let trail: Trail<'t> = trail.leading_to(&format!("{class}.{name}"), Answer::Absent);
        self.record_call(at, &trail, None, ending);
        self.uses.last_mut().into_iter().for_each(|used| used.evidence = Evidence::Implicit);
    }

    fn has_any(&self, owner: Type<'t>, methods: &[&str]) -> Option<bool> {
        let solver = self.solver();
        let has = |name: &&str| match solver.attribute(owner, name).presence {
            Presence::Declared => Some(true),
            Presence::Undeclared => {
                solver.why_open(owner, name).or_else(|| solver.subclass_with(owner, name)).is_none().then_some(false)
            }
            Presence::Foreign(_) | Presence::Unknown(_) => None,
        };
        let all: Vec<_> = methods.iter().map(has).collect();
        all.contains(&Some(true)).then_some(true).or_else(|| all.iter().all(Option::is_some).then_some(false))
    }

    /// Only a plain property without a setter refuses a value.
    fn is_settable(&self, owner: Type<'t>, name: &str) -> Option<bool> {
        let attribute = self.solver().attribute(owner, name);
        let is_getter = |own: Symbol<'t>| {
            own.decorators().map(|it| it.trim_start_matches('@')).eq(["property"])
                && Symbol::all_named(own.file, "", "property").is_empty()
        };
        let is_read_only = attribute.declarations.is_found() && attribute.declarations.declarations().all(is_getter);
        if !is_read_only {
            return (attribute.presence == Presence::Declared).then_some(true);
        }
        let class = owner.class_type()?;
        let has_hook = self.solver().attribute(owner, "__setattr__").presence == Presence::Declared
            || self.solver().may_be_rebuilt(class.class)
            || !self.model().wrappers_of(class.class).is_empty();
        let has_subclass = || self.solver().subclasses(owner).is_none_or(|all| !all.is_empty());
        (!has_hook && (class.is_exact() || !has_subclass())).then_some(false)
    }
}
