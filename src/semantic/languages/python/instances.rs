//! What Python's calls return, and which annotations can be trusted with an instance's members.

use super::classes::last_name;
use crate::semantic::languages::Semantics;
use crate::semantic::model::{Model, Shape};
use crate::semantic::signature::{Callable, Effect};
use crate::syntax::tokens::tokenize;

/// A protocol says what a value has at least, a class without members only stands for another, and a descriptor gives
/// something else when it is read.
pub(super) fn describes_instances(shape: &Shape<'_>) -> bool {
    let is_structural = |base: &str| matches!(last_name(base), "Protocol" | "TypedDict");
    shape
        .bodies()
        .any(|body| body.members.iter().any(|member| !matches!(member.name(), "__class_getitem__" | "__slots__")))
        && shape.bodies().all(|body| !body.class.heritage().any(is_structural) && body.named("__get__").is_empty())
}

pub(super) fn declares_result<'t>(model: &'t Model<'t>, callable: &Callable<'t>) -> bool {
    let makes_manager = callable.symbol.decorators().any(|decorator| decorator.contains("contextmanager"));
    let wrappers = super::Python.wrappers(model, callable);
    !makes_manager && wrappers.iter().all(|wrapper| matches!(wrapper.effect, Effect::Keywords(_)))
}

/// Whether its every `return` is `return self`.
pub(super) fn returns_its_receiver(callable: &Callable<'_>) -> bool {
    let Some(receiver) = callable.receiver.filter(|_| !callable.symbol.definition.is_static) else { return false };
    let tokens = tokenize(callable.symbol.language(), callable.body());
    let gives_receiver = |at: usize| {
        tokens.get(at + 1).is_some_and(|value| value.text == receiver)
            && tokens.get(at + 2).is_none_or(|next| next.starts_line)
    };
    let mut exits = (0..tokens.len()).filter(|&at| matches!(tokens[at].text, "return" | "yield")).peekable();
    exits.peek().is_some() && exits.all(|at| tokens[at].text == "return" && gives_receiver(at))
}
