//! Go's types, and its parameters, which may go without a name or share a type.

use crate::semantic::signature::parse::{Parts, parameters};
use crate::semantic::signature::type_parse::{expression, list, spelled, wrapped};
use crate::semantic::signature::{Parameter, Role, Type};
use crate::syntax::Code;
use crate::syntax::go::is_predeclared;

pub(super) fn parameter<'a>(written: Code<'a, '_>) -> Parameter<'a> {
    // Without a colon, a star or dots start a type.
    let parts = match written.find(":") {
        Some(_) => Parts::of(written, written),
        None => Parts::in_role(written, written, Role::Plain),
    };
    match parts.named() {
        Some(named) => named,
        None if parts.binding.len() > 1 => name_and_type(parts.binding, parts.unnamed),
        None => parts.unreadable(),
    }
}

/// The name, if any, and the type in `n int`, `rest ...T`, `map[K]V` or `List[T]`.
fn name_and_type<'a>(code: Code<'a, '_>, read: Parameter<'a>) -> Parameter<'a> {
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
    list.iter().any(|parameter| parameter.name.is_some() && parameter.annotation.is_some())
}

/// In `from, to int` both are `int`. A lone `string` is a type.
pub(super) fn share_types(list: &mut [Parameter<'_>]) {
    let (mut shared, has_names) = (None, has_names(list));
    for parameter in list.iter_mut().rev().filter(|parameter| parameter.role != Role::Unreadable) {
        // As a map writes it: `rest: ...T`.
        if let Some(element) = parameter.annotation.and_then(|written| written.strip_prefix("...")) {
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
        for parameter in list.iter_mut().filter(|parameter| parameter.annotation.is_none()) {
            parameter.annotation = parameter.name.take();
        }
    }
}

pub(super) fn parse_type<'a>(code: Code<'a, '_>, depth: usize) -> Option<Type<'a>> {
    // Results are also written without their brackets.
    if let Some(results) = code.inside("(").or(code.find(",").map(|_| code)) {
        let type_of = |result: &Parameter<'a>| {
            Code::read(code.language, result.annotation.unwrap_or(result.text), |code| expression(code, depth))
        };
        let mut types: Vec<_> = parameters(code.language, results.text()?).iter().map(type_of).collect();
        return if types.len() == 1 { types.pop() } else { Some(Type::Named("tuple", types)) };
    }
    match (code.word(0), code.word(1)) {
        ("*", _) => wrapped("*", code.after(1), depth),
        ("[", "]") => wrapped("[]", code.after(2), depth),
        ("map", "[") => {
            let close = code.closing(1)?;
            Some(Type::Named(
                "map",
                vec![expression(code.part(2, close), depth), expression(code.after(close + 1), depth)],
            ))
        }
        ("interface", "{") if code.len() == 3 => Some(Type::Named("any", Vec::new())),
        ("func" | "struct", "(" | "{") | ("[" | "chan", _) | ("<", "-") => Some(Type::Shape(spelled(code))),
        _ => code.applied("[").map(|(name, arguments)| Type::Named(name, list(arguments, ",", depth))),
    }
}
