//! The calls that lead into no library. A built-in function, such as `next`, may hand a library's value on.

use super::evaluation::Evaluation;
use super::protocols::Protocol;
use super::values::Evaluated;
use crate::base::text::is_among;
use crate::semantic::model::{Inference, Solver};
use crate::semantic::reason::Reason;
use crate::semantic::ty::Type;
use crate::syntax::ast::{Argument, Call, Expr, ExprKind, Operator};

/// The functions of Python that loop over their one argument.
const ITERATING: &str = "enumerate iter list set sorted tuple";

fn is_spread(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Operation(Operator::Spread, _))
}

impl<'e, 't> Evaluation<'_, 'e, 't> {
    pub(super) fn readers_call(&mut self, call: &'e Call) -> Option<Evaluated<'t>> {
        let path = call.callee.path().filter(|path| self.is_standard(path[0])).unwrap_or_default();
        let function = match (&path[..], call.positional().next().map(|first| &first.kind)) {
            (["Promise", "all"], Some(ExprKind::Sequence(_, all))) if !all.iter().any(is_spread) => {
                return Some(self.all_awaited(all.iter()));
            }
            (["asyncio", "gather"], _) if call.positional().count() == call.arguments.len() => {
                return Some(self.all_awaited(call.positional()));
            }
            ([name], Some(_)) if is_among(self.dialect().allocators, name) => {
                call.arguments.iter().skip(1).for_each(|size| self.discard(&size.value));
                return call.positional().next().map(|made| self.declared(made));
            }
            ([name], _) if self.dialect().is_global(name) || self.variables.get(name).is_some() => {
                self.solver().builtin_function(name, "")
            }
            ([package, name], _) if self.dialect().builtin_packages.contains(package) => {
                self.solver().builtin_function(name, "")
            }
            ([owner, name], _) => self.solver().builtin_function(name, owner),
            ([package, .., owner, name], _) if self.dialect().builtin_packages.contains(package) => {
                self.solver().builtin_function(name, owner)
            }
            _ => None,
        };
        match function {
            Some(function) => Some(self.builtin_call(function, call)),
            None => {
                call.arguments.iter().for_each(|argument| self.discard(&argument.value));
                None
            }
        }
    }

    /// Whether `name` is the language's own, or was imported from its standard library.
    pub(super) fn is_standard(&self, name: &str) -> bool {
        let is_from_there = |import: String| {
            let mut path = import.split(' ');
            path.next().is_some_and(|package| self.dialect().builtin_packages.contains(&package))
                && path.next_back().is_none_or(|last| last == name)
        };
        match self.variables.get(name) {
            Some(local) => local.import.is_some_and(is_from_there),
            None => !self.surroundings.assigned.contains(name),
        }
    }

    /// A function among the arguments, such as the `key` of `sorted`, is given the items of the one other.
    fn builtin_call(&mut self, function: Type<'t>, call: &'e Call) -> Evaluated<'t> {
        let is_function = |expr: &Expr| matches!(expr.kind, ExprKind::Function(_));
        let given: Vec<_> =
            call.positional().map(|it| if is_function(it) { self.own() } else { self.value(it) }).collect();
        let source = given.iter().find(|value| value.trail.is_some()).cloned().unwrap_or_else(|| self.own());
        let only = match Vec::from_iter(call.positional().filter(|it| !is_function(it)))[..] {
            [only] => Some(only),
            _ => None,
        };
        for (index, argument) in call.arguments.iter().enumerate() {
            if let ExprKind::Function(callback) = &argument.value.kind {
                let item = only.map(|_| self.derived(&source, Solver::iterated));
                self.reading(Inference::Bodies, |this| this.function(callback, Vec::from_iter(item)));
            } else if index >= given.len() {
                self.discard(&argument.value);
            }
        }
        if let Some(items) = only.filter(|_| call.callee.name().is_some_and(|name| is_among(ITERATING, name))) {
            self.check_protocol(&source, &items.span, Protocol::Iteration);
        }
        let types: Vec<_> = given.iter().map(|value| value.ty).collect();
        let may_be_default = |argument: &Argument| argument.keyword().is_none_or(|name| **name == *"default");
        let may_give_another = call.arguments[given.len()..].iter().any(may_be_default);
        self.derived(&source, |solver, _| match solver.call_with(function, &types) {
            result if may_give_another => solver.or_unknown(result, Reason::Reader),
            result => result,
        })
    }

    /// Each result keeps the place of what was awaited for it.
    fn all_awaited(&mut self, all: impl Iterator<Item = &'e Expr>) -> Evaluated<'t> {
        let all: Vec<_> = all.map(|one| self.value(one)).collect();
        let solver = self.solver();
        let results = solver.builtin("tuple", all.iter().map(|one| solver.awaited(one.ty)));
        self.either(&all).giving(solver.builtin(self.dialect().awaitable, [results]), "")
    }
}
