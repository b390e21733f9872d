//! What an example does with the result of each call, and whether that has to be awaited.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::memo::address;
use crate::semantic::signature::{Callable, is_awaitable};
use crate::syntax::example::{Call, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Handling {
    Awaited,
    /// Thrown away, or used as if it were the finished value.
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
pub(super) struct Handlings<'e, 'a> {
    fence: &'e Node<'a>,
    by_address: OnceCell<FxHashMap<usize, Handling>>,
}

impl<'e, 'a> Handlings<'e, 'a> {
    pub(super) fn of(fence: &'e Node<'a>) -> Self {
        Self { fence, by_address: OnceCell::new() }
    }

    /// `None` unless all `overloads` agree on whether they are async.
    pub(super) fn awaiting(&self, call: &Call<'_>, overloads: &[Callable<'_>]) -> Option<Awaiting> {
        let is_async = must_await(overloads.first()?)?;
        let by_address = self.by_address.get_or_init(|| handlings_in(self.fence));
        let handling = by_address.get(&address(call)).copied().unwrap_or(Handling::HandedOn);
        let agrees = |overload: &Callable<'_>| overload.doubt.is_none() && must_await(overload) == Some(is_async);
        overloads.iter().all(agrees).then_some(Awaiting { is_async, handling })
    }
}

fn handlings_in(fence: &Node<'_>) -> FxHashMap<usize, Handling> {
    let (handed_on, mut is_program) = (handed_on(fence), false);
    fence.walk(&mut |node| {
        is_program |= matches!(node, Node::Import(_) | Node::Bind(..) | Node::Await(_));
        !is_program
    });
    let mut handlings = FxHashMap::default();
    let mut note = |node: &Node<'_>, handling| {
        if let Node::Call(call) = node {
            handlings.entry(address(&**call)).or_insert(handling);
        }
    };
    fence.walk(&mut |node| {
        match node {
            Node::Await(inner) => note(inner, Handling::Awaited),
            Node::Bind(name, value) if !handed_on.contains(name) => note(value, Handling::NotAwaited),
            Node::Call(call) => {
                if call.is_statement && (is_program || !looks_listed(call)) {
                    note(node, Handling::NotAwaited);
                }
                if let Some(handling) = handling_of_arguments(call) {
                    call.arguments.iter().for_each(|argument| note(&argument.value, handling));
                }
            }
            _ => {}
        }
        true
    });
    handlings
}

/// `fire(pot)` on its own may only show what there is.
fn looks_listed(call: &Call<'_>) -> bool {
    let passes_value = call.arguments.first().is_some_and(|first| !first.text.starts_with(char::is_alphabetic));
    matches!(call.callee, Node::Name(_)) && !passes_value
}

fn handling_of_arguments(call: &Call<'_>) -> Option<Handling> {
    match &call.callee {
        Node::Member(owner, "run" | "gather") if matches!(**owner, Node::Name("asyncio")) => Some(Handling::Awaited),
        Node::Name("print" | "len") => Some(Handling::NotAwaited),
        _ => None,
    }
}

/// The variables that are used for more than printing them or reading their members.
fn handed_on<'a>(fence: &Node<'a>) -> FxHashSet<&'a str> {
    let (mut names, mut read) = (FxHashSet::default(), FxHashSet::default());
    fence.walk(&mut |node| {
        match node {
            Node::Member(owner, member) if !matches!(*member, "then" | "catch" | "finally") => {
                read.insert(address(&**owner));
            }
            Node::Call(call) if matches!(call.callee, Node::Name("print" | "len") | Node::Member(_, "log")) => {
                read.extend(call.arguments.iter().map(|argument| address(&argument.value)));
            }
            Node::Name(name) if !read.contains(&address(node)) => names.extend([*name]),
            _ => {}
        }
        true
    });
    names
}

/// Whether a caller has to await it. A decorator may run a coroutine itself, and an instance may be awaitable.
fn must_await(callable: &Callable<'_>) -> Option<bool> {
    let is_declared =
        |&is_async: &bool| is_async == callable.signature.is_async && (callable.keeps_result() || !is_async);
    is_awaitable(callable).filter(is_declared).filter(|_| callable.constructs.is_none())
}
