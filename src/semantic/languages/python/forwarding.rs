//! Whether the code of a decorator lets callers pass just what the decorated function declares, and get its result.

use super::blocks::{Block, Usage, only_reads};
use crate::semantic::model::Model;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{Type, TypeKind};
use crate::semantic::types::flow::Bound;
use crate::syntax::Kind;
use crate::syntax::ast::{self, ArgumentKind, Call, Expr, ExprKind, Function, Node, Operator, ParameterKind};

#[derive(Default)]
pub(super) struct Treatment<'t> {
    /// A wrapper looks at the keywords that it hands on, or has some of its own.
    pub(super) reads_keywords: bool,
    pub(super) changes_count: bool,
    pub(super) changes_result: bool,
    /// What it returns comes from these other functions or classes.
    pub(super) helpers: Vec<&'t Expr>,
    /// The names of its parameters, and the words in its strings.
    pub(super) words: Vec<&'t str>,
}

/// Whether it is declared to return what it takes: `(f: F) -> F`, or `-> Callable[[F], F]` where it takes options.
/// The function that it returns may say so in its place.
pub(super) fn is_typed_to_keep_signature<'t>(model: &'t Model<'t>, decorator: Symbol<'t>) -> bool {
    let (solver, scope) = (model.solver(decorator.language()), model.solver(decorator.language()).scope_of(decorator));
    let is_kept = |taken: Type<'t>, given: Type<'t>| {
        let is_loose = |ty: Type<'t>| ty.is_any() || ty.is_builtin(&["object"]) || ty.reason().is_some();
        let takes_any = taken.is_builtin(&["Callable", "type"])
            && taken.arguments().first().is_none_or(|it| matches!(it.0, TypeKind::Literal(..)));
        taken == given && !is_loose(taken) && !takes_any
    };
    let keeps = |function: &'t Function| {
        let Some(result) = function.returns.as_ref().map(|it| solver.resolve(it, scope)) else { return false };
        let taken =
            function.parameters.iter().find_map(|own| own.annotation.as_ref()).map(|it| solver.resolve(it, scope));
        let is_inner_kept = |one: &Type<'t>| matches!(one.builtin(), Some(("Callable", &[list, given])) if matches!(list.arguments(), &[taken] if is_kept(taken, given)));
        taken.is_some_and(|taken| is_kept(taken, result)) || solver.alternatives(result).iter().any(is_inner_kept)
    };
    let Some(blocks) = Block::all_of(decorator).filter(|_| decorator.definition.kind == Kind::Function) else {
        return false;
    };
    let is_returned = |function: &&Function| {
        blocks[0].flow.returns().flatten().any(|it| it.name().is_some() && it.name() == function.name.as_deref())
    };
    decorator
        .function()
        .into_iter()
        .chain(blocks.iter().filter_map(|it| it.context.function()).filter(is_returned))
        .any(keeps)
}

pub(super) fn words_in<'t>(node: Node<'t>, words: &mut Vec<&'t str>) {
    node.walk(&mut |node| {
        match node {
            Node::Function(function) => words.extend(function.parameters.iter().filter_map(|own| own.pattern.name())),
            Node::Expr(Expr { kind: ExprKind::Call(call), .. }) => {
                words.extend(call.arguments.iter().filter_map(|it| it.keyword().map(|it| &**it)))
            }
            _ => words.extend(node.expr().and_then(Expr::text).into_iter().flat_map(crate::base::text::words)),
        }
        true
    });
}

pub(super) fn treatment(decorator: Symbol<'_>) -> Option<Treatment<'_>> {
    let (blocks, tree, mut all) = (Block::all_of(decorator)?, decorator.whole()?, Treatment::default());
    if let Some(class) = tree.class() {
        words_in(Node::Class(class), &mut all.words);
        // One that says what it wraps, and hands its calls on, means to be called like that.
        let says_so = |block: &Block<'_>| {
            block.targets().any(|it| it.last_name() == Some("__wrapped__"))
                || block.calls().any(|it| it.callee.last_name() == Some("update_wrapper"))
        };
        let hands_on = |call: &Call| matches!(&call.arguments[..], [rest, more] if matches!((&rest.kind, &more.kind), (ArgumentKind::Spread, ArgumentKind::KeywordSpread)));
        let is_proxy = blocks.iter().any(says_so)
            && blocks.iter().flat_map(|it| it.flow.returns().flatten()).filter_map(Expr::call).any(hands_on);
        return Some(Treatment { reads_keywords: true, changes_count: !is_proxy, changes_result: !is_proxy, ..all });
    }
    words_in(Node::Function(tree.function()?), &mut all.words);
    let is_inner = |name: &str| {
        blocks.iter().skip(1).any(|it| it.context.function().is_some_and(|own| own.name.as_deref() == Some(name)))
    };
    all.changes_count = blocks[0].flow.returns().next().is_none();
    for block in &blocks {
        let Some((function, outer)) = block.context.functions.split_last() else { continue };
        let is_decorated = |name: &str| outer.iter().any(|it| first_given(it) == Some(name));
        let calls: Vec<_> = block.calls().filter(|call| call.callee.name().is_some_and(is_decorated)).collect();
        if !calls.is_empty() {
            all.add_wrapper(block, function, &calls);
            continue;
        }
        let is_given =
            |name: &str| is_decorated(name) || function.parameters.iter().any(|own| own.pattern.name() == Some(name));
        let takes_it = first_given(function).is_some();
        all.changes_count |= block.targets().any(|it| {
            it.name().is_some_and(|name| Some(name) == first_given(function)) || it.last_name() == Some("__init__")
        });
        // Any other function in it only helps.
        let is_handed_out = || {
            outer.is_empty()
                || blocks.iter().flat_map(|it| it.flow.returns().flatten()).map(without_copying).any(|it| {
                    function
                        .name
                        .as_deref()
                        .is_none_or(|own| it.call().map_or(it, |call| &call.callee).name() == Some(own))
                })
        };
        for value in block.flow.returns().flatten().map(without_copying).filter(|_| is_handed_out()) {
            match (value.name(), value.call()) {
                (Some(name), _) if is_given(name) && takes_it || is_inner(name) => {}
                (_, Some(call)) if call.callee.name().is_some_and(is_inner) && call.arguments.len() == 1 => {}
                _ if matches!(value.kind, ExprKind::Function(_)) => {}
                _ => all.helpers.push(maker_of(value, block)),
            }
        }
    }
    all.reads_keywords |= all.changes_count;
    all.changes_result |= all.changes_count;
    Some(all)
}

impl<'t> Treatment<'t> {
    /// `function` makes these calls of the decorated one.
    fn add_wrapper(&mut self, block: &Block<'t>, function: &'t Function, calls: &[&'t Call]) {
        let hands_on = |call: &&Call| {
            let is_same = |(own, given): (&ast::Parameter, &ast::Argument)| {
                own.pattern.name() == given.value.name() && own.default.is_none()
            };
            call.arguments.len() == function.parameters.len()
                && function.parameters.iter().zip(&call.arguments).all(is_same)
        };
        let rests = function
            .parameters
            .iter()
            .filter(|own| matches!(own.kind, ParameterKind::Variadic | ParameterKind::KeywordVariadic));
        let usages: Vec<_> =
            rests.clone().filter_map(|own| own.pattern.name()).flat_map(|rest| block.usages_of(rest)).collect();
        let is_spread = |usage: &Usage<'_>| matches!(usage, Usage::Passed(_, own) if matches!(own.kind, ArgumentKind::Spread | ArgumentKind::KeywordSpread));
        let only_looks = |usage: &Usage<'_>| {
            is_spread(usage)
                || matches!(
                    usage,
                    Usage::Read
                        | Usage::GetItem(_)
                        | Usage::Contains(_)
                        | Usage::Method("get" | "pop" | "items" | "keys" | "values", _)
                )
                || matches!(usage, Usage::Passed(call, _) if only_reads(call))
        };
        self.changes_count |= rests.count() < 2 || !calls.iter().all(hands_on) || !usages.iter().all(only_looks);
        self.reads_keywords |= !usages.iter().all(is_spread);
        let is_call = |value: &Expr| {
            let awaited =
                if let ExprKind::Operation(Operator::Await, inner) = &value.kind { inner.first() } else { None };
            awaited.is_some() == function.is_async
                && awaited.unwrap_or(value).call().is_some_and(|own| calls.iter().any(|call| std::ptr::eq(*call, own)))
        };
        let is_result = |value: &Expr| match value.name().map(|name| block.flow.bindings(name)) {
            Some(bindings) => {
                !bindings.is_empty() && bindings.iter().all(|it| matches!(it, Bound::Value(own) if is_call(own)))
            }
            None => is_call(value),
        };
        self.changes_result |= block.flow.returns().next().is_none() || !block.flow.returns().flatten().all(is_result);
    }
}

/// The parameter that may take the decorated function.
fn first_given(function: &Function) -> Option<&str> {
    let first = function.parameters.iter().find(|own| own.pattern.name() != Some("self"))?;
    first.pattern.name().filter(|_| matches!(first.kind, ParameterKind::Plain | ParameterKind::PositionalOnly))
}

/// `wrapper` in `wraps(f)(wrapper)`, `update_wrapper(wrapper, f)` and `cast(F, wrapper)`.
pub(super) fn without_copying(value: &Expr) -> &Expr {
    let inner = value.call().and_then(|call| match call.callee.last_name() {
        Some("update_wrapper") => call.positional().next(),
        Some("cast") => call.positional().nth(1),
        _ => call
            .positional()
            .next()
            .filter(|_| call.callee.call().is_some_and(|it| it.callee.last_name() == Some("wraps"))),
    });
    inner.map_or(value, without_copying)
}

/// What is called to make `value`, also where it is first put in a variable.
fn maker_of<'t>(value: &'t Expr, block: &Block<'t>) -> &'t Expr {
    let value =
        if let Some([Bound::Value(assigned), ..]) = value.name().map(|name| block.flow.bindings(name)).as_deref() {
            assigned
        } else {
            value
        };
    match value.call() {
        Some(call) if call.callee.last_name() == Some("partial") => call.positional().next().unwrap_or(value),
        Some(call) => call.callee.call().map_or(&call.callee, |inner| &inner.callee),
        None => value,
    }
}
