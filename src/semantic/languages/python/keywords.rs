//! What becomes of a keyword that `**kwargs` collects.

use super::blocks::{Block, Context, Usage, body_of};
use super::constants::{Constants, fits};
use super::resolution::head_arguments;
use crate::semantic::callable::{Callable, Fate};
use crate::semantic::class::ClassBody;
use crate::semantic::model::Solver;
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{ClassType, Type};
use crate::semantic::types::attributes::Presence;
use crate::semantic::types::flow::{Facts, Flow, own_expressions};
use crate::semantic::types::inference::Frame;
use crate::syntax::ast::{
    ArgumentKind, Call, CallForm, Expr, ExprKind, Function, Operator, ParameterKind, Stmt, StmtKind, keyword_among,
};
use crate::syntax::signature::Parameter;

pub(super) fn fate<'t>(solver: &Solver<'t>, callable: &Callable<'t>, keyword: &str) -> Fate {
    let unknown = || Fate::Unknown(Reason::AnyKeyword(callable.name().to_owned()));
    let Some(rest) = callable.signature.parameters.iter().find(|own| own.kind == ParameterKind::KeywordVariadic) else {
        return unknown();
    };
    let by_body = callable
        .function()
        .zip(rest.name)
        .and_then(|(function, rest)| in_body(solver, callable, (function, rest), keyword));
    let declared = rest.annotation.map(|written| solver.resolve_annotation(written, callable.scope));
    match (by_body, declared.and_then(|ty| ty.0.builtin())) {
        (Some(Fate::Taken), _) => Fate::Taken,
        (_, Some(("Unpack", &[keys]))) => match solver.attribute(keys, keyword).presence {
            Presence::Declared => Fate::Taken,
            Presence::Undeclared if lists_all_keys(solver, keys) => Fate::Refused(None),
            _ => unknown(),
        },
        (by_body, _) => by_body.unwrap_or_else(unknown),
    }
}

fn lists_all_keys<'t>(solver: &Solver<'t>, keys: Type<'t>) -> bool {
    let is_closed = |body: &ClassBody<'t>| {
        body.opening.is_none() && keyword_among(head_arguments(body.class), "extra_items").is_none()
    };
    // `Unpack` of an empty `TypedDict` only makes type checkers warn. The body still takes keywords.
    let has_keys = |class: &ClassType<'t>| solver.model.mro(class.class).bodies().any(|body| !body.members.is_empty());
    solver.receivers(keys).iter().all(|one| {
        one.class_type().is_some_and(|it| solver.model.mro(it.class).bodies().all(is_closed) && has_keys(it))
    })
}

/// The statements that hand all the keywords on.
struct Forwards<'c, 't>(&'c [&'t Call]);

impl<'t> Facts<'t> for Forwards<'_, 't> {
    fn raises(&self, statement: &'t Stmt, _: &Flow<'t>) -> bool {
        let all = own_expressions(statement);
        let may_skip = |expr: &&Expr| {
            matches!(
                expr.kind,
                ExprKind::Conditional(_)
                    | ExprKind::Comprehension(_)
                    | ExprKind::Operation(Operator::And | Operator::Or, _)
            )
        };
        let forwards = |expr: &&Expr| expr.call().is_some_and(|call| self.0.iter().any(|own| std::ptr::eq(*own, call)));
        let is_sure =
            |at: usize| all[..at].iter().all(|outer| !may_skip(outer) || outer.span.end <= all[at].span.start);
        !matches!(statement.kind, StmtKind::If(_)) && all.iter().position(forwards).is_some_and(is_sure)
    }
}

fn in_body<'t>(
    solver: &Solver<'t>,
    callable: &Callable<'t>,
    (function, rest): (&'t Function, &str),
    keyword: &str,
) -> Option<Fate> {
    let blocks = Block::all_of_function(&Context::of(callable.symbol), function);
    let (mut forwards, mut is_followed) = (Vec::new(), true);
    for (depth, block) in blocks.iter().enumerate() {
        for usage in block.usages_of(rest) {
            let key = match usage {
                Usage::GetItem(key) | Usage::Contains(key) => Some(key),
                Usage::Method("get" | "pop" | "setdefault", call) => call.positional().next(),
                Usage::Passed(call, own) if depth == 0 && matches!(own.kind, ArgumentKind::KeywordSpread) => {
                    forwards.push(call);
                    continue;
                }
                Usage::SetItem(_) | Usage::Method("update", _) | Usage::Read => continue,
                _ => None,
            };
            match key.and_then(|key| Constants::new(solver.model).names(key, block.at())) {
                Some(names) if names.iter().any(|name| name == keyword) => return Some(Fate::Taken),
                names => is_followed &= names.is_some_and(|names| !names.iter().any(|name| fits(name, keyword))),
            }
        }
    }
    let frame = solver.frame(function, solver.closed(callable.scope), &[]);
    let fates: Vec<_> = forwards.iter().map(|call| handed_to(solver, (call, &frame), keyword)).collect();
    if fates.iter().any(|fate| matches!(fate, Some(Fate::Taken))) {
        return Some(Fate::Taken);
    }
    // On a path that hands them to nobody, any keyword is ignored.
    let escapes = Flow::of(body_of(function), &Forwards(&forwards));
    let is_refused = is_followed && !escapes.falls_through && escapes.returns().next().is_none();
    let refusals = fates.into_iter().map(|fate| fate.filter(|fate| matches!(fate, Fate::Refused(_))));
    refusals.collect::<Option<Vec<_>>>().filter(|_| is_refused)?.into_iter().next()
}

fn handed_to<'t>(solver: &Solver<'t>, (call, frame): (&'t Call, &Frame<'t>), keyword: &str) -> Option<Fate> {
    let callables = solver.callables(solver.infer(&call.callee, frame), CallForm::Plain);
    let of_overload = |callee: &Callable<'t>| {
        let takes = |own: &Parameter<'t>| {
            own.name == Some(keyword) && matches!(own.kind, ParameterKind::Plain | ParameterKind::KeywordOnly)
        };
        if callee.signature.parameters.iter().any(takes) {
            Fate::Taken
        } else {
            solver.undeclared_keyword(callee, keyword)
        }
    };
    let fates: Vec<_> = callables.overloads.iter().map(of_overload).collect();
    if fates.iter().any(|fate| matches!(fate, Fate::Taken)) {
        return Some(Fate::Taken);
    }
    let is_sure = |callee: &Callable<'t>| {
        callee.doubt.is_none() && solver.semantics().may_be_replaced(solver.model, callee).is_none()
    };
    // A subclass may stand in the place of any other object than the receiver, whose subclasses the caller tries.
    let is_settled = call.callee.attribute().is_none_or(|(owner, _)| {
        let is_receiver = matches!(owner.name(), Some("self" | "cls"))
            || owner.call().is_some_and(|it| it.callee.name() == Some("super"));
        is_receiver
            || solver
                .receivers(solver.infer(owner, frame))
                .iter()
                .all(|one| one.class_type().is_none_or(ClassType::is_exact))
    });
    let is_refused = callables.doubt.is_none()
        && is_settled
        && callables.overloads.iter().all(is_sure)
        && fates.iter().all(|fate| matches!(fate, Fate::Refused(_)));
    callables.overloads.first().filter(|_| is_refused).map(|callee| Fate::Refused(Some(callee.name().to_owned())))
}

/// Why a function may no longer have the signature that it is defined with.
pub(super) fn may_be_replaced(function: Symbol<'_>) -> Option<Reason> {
    let (text, name) = (function.file.text(), function.name());
    let hinted =
        text.find_word(name, 0..text.as_str().len()).filter(|&at| text.as_str()[at + name.len()..].starts_with(".__"));
    let changes = |target: &Expr| matches!(target.attribute(), Some((owner, "__defaults__" | "__kwdefaults__" | "__code__" | "__signature__")) if owner.last_name() == Some(name));
    let is_changed =
        Block::all_at(function.file, hinted).is_none_or(|all| all.iter().flat_map(Block::targets).any(changes));
    is_changed.then(|| Reason::Arguments(name.to_owned()))
}
