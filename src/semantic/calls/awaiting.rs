//! Whether a call gives something to await.

use crate::semantic::callable::{Callable, WrappedResult};
use crate::semantic::model::Solver;
use crate::semantic::ty::{Type, TypeKind};
use crate::semantic::types::attributes::Presence;
use crate::semantic::types::flow::Flow;
use crate::syntax::Kind;
use crate::syntax::ast::{Expr, ExprKind, Operator};

impl<'t> Solver<'t> {
    /// Whether its decorators surely leave its result as declared.
    pub(in crate::semantic) fn keeps_result(&self, callable: &Callable<'t>) -> bool {
        self.model.wrappers(callable).iter().all(|wrapper| wrapper.result == WrappedResult::Kept)
    }

    /// `None` where a decorator or an unknown result leaves it open.
    pub(in crate::semantic) fn is_awaitable(&self, callable: &Callable<'t>) -> Option<bool> {
        let result = callable.signature.returns.map(|written| self.resolve_annotation(written, callable.scope));
        if callable.signature.is_async && may_be_generator(callable, result) {
            return None;
        } else if callable.signature.is_async || result.is_some_and(|ty| self.promised(ty).is_some()) {
            return Some(true);
        }
        let is_sync = match result {
            Some(ty) => self.alternatives(ty).into_iter().all(|one| self.is_never_awaited(one)),
            // Any result would be written in the signature.
            None => self.dialect().is_fully_typed() || returns_only_values(callable),
        };
        (is_sync && self.keeps_result(callable)).then_some(false)
    }

    /// A plain built-in type, or a class without ancestors that nothing makes awaitable.
    fn is_never_awaited(&self, ty: Type<'t>) -> bool {
        match ty.0 {
            TypeKind::Literal(..) => true,
            TypeKind::Instance(class) => {
                let lacks = |hook| self.attribute(ty, hook).presence == Presence::Undeclared;
                let is_class = class.class.definition.kind == Kind::Class && class.class.bases().next().is_none();
                is_class && ["__await__", "then", "poll", "into_future"].into_iter().all(lacks)
            }
            _ => {
                let is_plain = ty.builtin().is_some_and(|(name, _)| self.dialect().builtin(name).is_some());
                is_plain && !ty.is_builtin(&["Promise", "Pin", "Box", "any"])
            }
        }
    }
}

/// An async generator is iterated, and never awaited.
fn may_be_generator<'t>(callable: &Callable<'t>, result: Option<Type<'t>>) -> bool {
    callable.yields() || result.and_then(|ty| ty.0.name()).is_some_and(|name| name.starts_with("Async"))
}

/// Whether every `return` gives a literal or arithmetic. Any call or name could be a promise.
fn returns_only_values(callable: &Callable<'_>) -> bool {
    let is_value = |value: &Expr| match &value.kind {
        ExprKind::Literal(_) | ExprKind::Template(_) | ExprKind::Sequence(..) | ExprKind::Object(_) => true,
        ExprKind::Operation(operator, _) => {
            !matches!(operator, Operator::And | Operator::Or | Operator::Await | Operator::Yield)
        }
        // Arithmetic in JavaScript.
        ExprKind::Other(parts) => parts.len() == 2 && parts.iter().all(|part| part.call().is_none()),
        _ => false,
    };
    let body = callable
        .function()
        .and_then(|function| function.body.as_deref())
        .filter(|_| !callable.symbol.definition.is_stub);
    body.is_some_and(|body| Flow::of(body, &()).returns().flatten().all(is_value))
}
