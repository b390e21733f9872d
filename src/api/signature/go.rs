//! Go's parameters, which may go without a name or share a type.

use super::parse::{Code, Parameter, Role};
use crate::syntax::go::is_predeclared;

/// The name, if any, and the type in `n int`, `rest ...T`, `map[K]V` or `List[T]`.
pub(super) fn parameter<'a>(code: Code<'a, '_>, read: Parameter<'a>) -> Parameter<'a> {
    let starts_type = matches!(code.word(0), "chan" | "func" | "interface" | "map" | "struct")
        || code.word(1) == "."
        || code.after(1).inside("[").is_some();
    let is_named = code.is_word(0) && !starts_type;
    let written = code.after(usize::from(is_named));
    let is_rest = written.word(0) == "...";
    Parameter {
        name: is_named.then(|| code.word(0)),
        annotation: written.after(usize::from(is_rest)).text(),
        role: if is_rest { Role::Rest } else { read.role },
        ..read
    }
}

fn has_names(list: &[Parameter<'_>]) -> bool {
    list.iter().any(|it| it.name.is_some() && it.annotation.is_some())
}

/// In `from, to int` both are `int`. A lone `string` is a type.
pub(super) fn share_types(list: &mut [Parameter<'_>]) {
    let (mut shared, has_names) = (None, has_names(list));
    for parameter in list.iter_mut().rev().filter(|it| it.role != Role::Unreadable) {
        // As a map writes it: `rest: ...T`.
        if let Some(element) = parameter.annotation.and_then(|it| it.strip_prefix("...")) {
            (parameter.role, parameter.annotation) = (Role::Rest, Some(element));
        }
        if parameter.annotation.is_none() && !has_names && parameter.name.is_some_and(is_predeclared) {
            parameter.annotation = parameter.name.take();
        }
        parameter.annotation = parameter.annotation.or(shared);
        shared = parameter.annotation.filter(|_| parameter.role == Role::Plain && parameter.name.is_some());
    }
}

/// A declaration names all its parameters or none, so without a name every lone word is a type.
pub(super) fn settle_declared(list: &mut [Parameter<'_>]) {
    if !has_names(list) {
        for parameter in list.iter_mut().filter(|it| it.annotation.is_none()) {
            parameter.annotation = parameter.name.take();
        }
    }
}
