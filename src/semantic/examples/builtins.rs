//! The calls that lead into no library. A built-in function, such as `next`, may hand a library's value on.

use super::evaluation::Evaluation;
use super::protocols::Protocol;
use super::values::Evaluated;
use crate::semantic::model::{Inference, Solver};
use crate::semantic::ty::Type;
use crate::syntax::ast::{Argument, ArgumentKind, Call, Expr, ExprKind, Operator};

fn is_spread(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Operation(Operator::Spread, _))
}

impl<'e, 't> Evaluation<'_, 'e, 't> {
    pub(super) fn readers_call(&mut self, call: &'e Call) -> Option<Evaluated<'t>> {
        let path = call.callee.path().filter(|path| self.is_standard(path[0])).unwrap_or_default();
        let is_plain =
            call.arguments.iter().all(|it| matches!(it.kind, ArgumentKind::Positional | ArgumentKind::Keyword(_)));
        let function = match (&path[..], call.positional().next().map(|first| &first.kind)) {
            (["Promise", "all"], Some(ExprKind::Sequence(_, all))) if !all.iter().any(is_spread) => {
                return Some(self.all_awaited(all.iter()));
            }
            (["asyncio", "gather"], _) if call.positional().count() == call.arguments.len() => {
                return Some(self.all_awaited(call.positional()));
            }
            ([name], _) if self.dialect().is_global(name) || self.variables.get(name).is_some() => {
                self.solver().builtin_function(name, "")
            }
            ([package, name], _) if self.dialect().builtin_packages.contains(package) => {
                self.solver().builtin_function(name, "")
            }
            ([owner, name], _) => self.solver().builtin_function(name, owner),
            _ => None,
        };
        match function.filter(|_| is_plain) {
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
        let is_function = |argument: &&Argument| matches!(argument.value.kind, ExprKind::Function(_));
        let mut given = Vec::new();
        for argument in call.arguments.iter().filter(|it| it.keyword().is_none()) {
            given.push(if is_function(&argument) { self.own() } else { self.value(&argument.value) });
        }
        let data = call.arguments.iter().filter(|it| it.keyword().is_none() && !is_function(it)).count();
        let source = given.iter().find(|value| value.trail.is_some()).cloned().unwrap_or_else(|| self.own());
        for argument in &call.arguments {
            match &argument.value.kind {
                ExprKind::Function(callback) => {
                    let item = (data == 1).then(|| self.derived(&source, Solver::iterated));
                    self.reading(Inference::Bodies, |this| this.function(callback, Vec::from_iter(item)));
                }
                _ if argument.keyword().is_some() => self.discard(&argument.value),
                _ => {}
            }
        }
        if let (Some("enumerate" | "iter" | "list" | "sorted"), Some(first)) =
            (call.callee.name(), call.positional().next())
        {
            self.check_protocol(&given[0], &first.span, Protocol::Iteration);
        }
        let types: Vec<_> = given.iter().map(|value| value.ty).collect();
        self.derived(&source, |solver, _| solver.call_with(function, &types))
    }

    /// Each result keeps the place of what was awaited for it.
    fn all_awaited(&mut self, all: impl Iterator<Item = &'e Expr>) -> Evaluated<'t> {
        let all: Vec<_> = all.map(|one| self.value(one)).collect();
        let solver = self.solver();
        let results = solver.builtin("tuple", all.iter().map(|one| solver.awaited(one.ty)));
        self.either(&all).giving(solver.builtin(self.dialect().awaitable, [results]), "")
    }
}
