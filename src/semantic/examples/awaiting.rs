//! What an example does with the result of each call, and whether that has to be awaited.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::memo::address;
use crate::base::text::is_among;
use crate::semantic::callable::Callable;
use crate::semantic::model::Solver;
use crate::syntax::ast::{Call, Expr, ExprKind, Node, Operator, Stmt, StmtKind, walk};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Handling {
    Awaited,
    /// A member is read from it, as if it were the finished value.
    Read,
    /// Thrown away, or only printed.
    NotAwaited,
    /// Passed on, returned, chained or only listed.
    HandedOn,
}

/// A call of a function that is provably async, or provably not.
#[derive(Clone, Copy)]
pub(crate) struct Awaiting {
    pub(crate) is_async: bool,
    pub(crate) handling: Handling,
}

/// The handling of each call in one fence. It is worked out on demand, as calls into installed packages need none.
pub(super) struct Handlings<'e> {
    fence: &'e [Stmt],
    by_address: OnceCell<FxHashMap<usize, Handling>>,
}

impl<'e> Handlings<'e> {
    pub(super) fn of(fence: &'e [Stmt]) -> Self {
        Self { fence, by_address: OnceCell::new() }
    }

    /// `None` unless all `overloads` agree on whether they are async.
    pub(super) fn awaiting<'t>(
        &self,
        solver: &Solver<'t>,
        call: &Call,
        overloads: &[Callable<'t>],
    ) -> Option<Awaiting> {
        let is_async = must_await(solver, overloads.first()?)?;
        let by_address = self.by_address.get_or_init(|| handlings_in(self.fence));
        let handling = by_address.get(&address(call)).copied().unwrap_or(Handling::HandedOn);
        let agrees =
            |overload: &Callable<'t>| overload.doubt.is_none() && must_await(solver, overload) == Some(is_async);
        overloads.iter().all(agrees).then_some(Awaiting { is_async, handling })
    }
}

fn handlings_in(fence: &[Stmt]) -> FxHashMap<usize, Handling> {
    let (handed_on, mut is_program, mut handlings) = (handed_on(fence), false, FxHashMap::default());
    let read = read_variables(fence);
    walk(fence, &mut |node| {
        let awaits = matches!(node.expr().map(|expr| &expr.kind), Some(ExprKind::Operation(Operator::Await, _)));
        is_program |= awaits
            || !node.bound_names().is_empty()
            || matches!(node, Node::Stmt(Stmt { kind: StmtKind::Import(_), .. }));
        !is_program
    });
    walk(fence, &mut |node| {
        let (values, handling) = match node {
            Node::Expr(Expr { kind: ExprKind::Operation(Operator::Await, inner), .. }) => {
                (inner.iter().collect(), Handling::Awaited)
            }
            Node::Expr(Expr { kind: ExprKind::Call(call), .. }) if let Some(handling) = handling_of_arguments(call) => {
                (call.arguments.iter().map(|argument| &argument.value).collect(), handling)
            }
            Node::Stmt(Stmt { kind: StmtKind::Expr(expr), .. })
                if is_program || !expr.call().is_some_and(looks_listed) =>
            {
                (vec![expr], Handling::NotAwaited)
            }
            Node::Stmt(Stmt { kind: StmtKind::Variable(it), .. })
                if it.targets.iter().all(|own| own.name().is_some_and(|name| !handed_on.contains(name))) =>
            {
                let is_read = it.targets.iter().filter_map(Expr::name).any(|name| read.contains(name));
                (it.value.iter().collect(), if is_read { Handling::Read } else { Handling::NotAwaited })
            }
            Node::Expr(expr) if let Some(owner) = read_by(expr) => (vec![owner], Handling::Read),
            _ => return true,
        };
        values
            .into_iter()
            .filter_map(Expr::call)
            .for_each(|call| _ = handlings.entry(address(call)).or_insert(handling));
        true
    });
    handlings
}

/// The value whose member `expr` reads, unless a promise or a coroutine has that member itself.
fn read_by(expr: &Expr) -> Option<&Expr> {
    let (owner, member) = expr.attribute()?;
    let is_its_own = is_among("then catch finally constructor toString valueOf send throw close await", member)
        || ["__", "cr_"].iter().any(|prefix| member.starts_with(prefix));
    (!is_its_own).then_some(owner)
}

/// The variables that are bound once, and have such a member read.
fn read_variables(fence: &[Stmt]) -> FxHashSet<&str> {
    let (mut read, mut bindings, mut written) =
        (FxHashSet::default(), FxHashMap::<_, usize>::default(), FxHashSet::default());
    walk(fence, &mut |node| {
        written.extend(node.targets().into_iter().map(address));
        read.extend(
            node.expr().filter(|expr| !written.contains(&address(*expr))).and_then(read_by).and_then(Expr::name),
        );
        let function = match node {
            Node::Expr(Expr { kind: ExprKind::Function(it), .. })
            | Node::Stmt(Stmt { kind: StmtKind::Function(it), .. }) => Some(it),
            _ => None,
        };
        let parameters = function.into_iter().flat_map(|it| &it.parameters).filter_map(|it| it.pattern.name());
        node.bound_names().into_iter().chain(parameters).for_each(|name| *bindings.entry(name).or_default() += 1);
        true
    });
    read.retain(|name| bindings.get(name) == Some(&1));
    read
}

/// `fire(pot)` on its own may only show what there is.
fn looks_listed(call: &Call) -> bool {
    let is_value = |first: &Expr| {
        matches!(
            first.kind,
            ExprKind::Literal(_) | ExprKind::Sequence(..) | ExprKind::Object(_) | ExprKind::Template(_)
        )
    };
    call.callee.name().is_some() && !call.positional().next().is_some_and(is_value)
}

fn handling_of_arguments(call: &Call) -> Option<Handling> {
    match call.callee.path()?[..] {
        ["asyncio", "run" | "gather"] => Some(Handling::Awaited),
        ["print" | "len"] => Some(Handling::NotAwaited),
        _ => None,
    }
}

/// The variables that are used for more than printing them or reading their members.
fn handed_on(fence: &[Stmt]) -> FxHashSet<&str> {
    let (mut names, mut read) = (FxHashSet::default(), FxHashSet::default());
    walk(fence, &mut |node| {
        read.extend(node.targets().into_iter().map(address));
        match node.expr().map(|expr| (expr, &expr.kind)) {
            Some((_, ExprKind::Attribute(owner, member))) if !is_among("then catch finally", member) => {
                read.extend([address(&**owner)])
            }
            Some((_, ExprKind::Call(call))) if matches!(call.callee.last_name(), Some("print" | "len" | "log")) => {
                read.extend(call.arguments.iter().map(|argument| address(&argument.value)));
            }
            Some((expr, ExprKind::Name(name))) if !read.contains(&address(expr)) => names.extend([name.as_str()]),
            _ => {}
        }
        true
    });
    names
}

/// Whether a caller has to await it. A decorator may run a coroutine itself, and an instance may be awaitable.
fn must_await<'t>(solver: &Solver<'t>, callable: &Callable<'t>) -> Option<bool> {
    let is_declared =
        |&is_async: &bool| is_async == callable.signature.is_async && (solver.keeps_result(callable) || !is_async);
    callable.constructs.is_none().then(|| solver.is_awaitable(callable))?.filter(is_declared)
}
