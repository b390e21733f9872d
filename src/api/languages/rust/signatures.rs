//! Rust's parameters and types.

use crate::api::signature::parse::Parts;
use crate::api::signature::type_parse::{expression, list, spelled, wrapped};
use crate::api::signature::{Parameter, Role, Type};
use crate::base::text::{collapse, mentions};
use crate::syntax::Code;

pub(super) fn parameter<'a>(written: Code<'a, '_>) -> Parameter<'a> {
    let parts = Parts::of(written, without_modifiers(written));
    match parts.last_word() {
        "self" => Parameter { role: Role::Receiver, ..parts.unnamed },
        _ => parts.named().or_else(|| parts.pattern()).unwrap_or_else(|| parts.unreadable()),
    }
}

fn without_modifiers<'a, 't>(mut code: Code<'a, 't>) -> Code<'a, 't> {
    loop {
        code = match (code.word(0), code.word(1)) {
            ("mut" | "ref", _) => code.after(1),
            ("#", "[") => code.after(code.closing(1).map_or(1, |close| close + 1)),
            _ => return code,
        };
    }
}

/// A bare `self` is also written for any receiver, so only a borrow can contradict.
pub(super) fn contradicts_receiver(written: &str, declared: Option<&str>) -> Option<String> {
    let borrow = |receiver: &str| receiver.starts_with('&').then(|| mentions(receiver, "mut"));
    let Some(declared) = declared else { return Some("it takes no `self`".into()) };
    let differs = !declared.contains(':') && borrow(written).is_some() && borrow(written) != borrow(declared);
    differs.then(|| format!("it takes `{}`, not `{}`", collapse(declared), collapse(written)))
}

pub(super) fn parse_type<'a>(code: Code<'a, '_>, depth: usize) -> Option<Type<'a>> {
    if code.word(0) == "&" {
        let lifetime = usize::from(code.word(1).starts_with('\''));
        let mutable = code.word(1 + lifetime) == "mut";
        return wrapped(if mutable { "&mut" } else { "&" }, code.after(1 + lifetime + usize::from(mutable)), depth);
    } else if let Some(inner) = code.inside("(") {
        return Some(Type::Named(if inner.len() == 0 { "()" } else { "tuple" }, list(inner, ",", depth)));
    } else if let Some(inner) = code.inside("[") {
        return if inner.find(";").is_some() { Some(Type::Shape(spelled(code))) } else { wrapped("[]", inner, depth) };
    }
    let (name, arguments) = code.applied("<")?;
    let types = arguments.split(",").into_iter().filter(|argument| !argument.word(0).starts_with('\''));
    Some(Type::Named(name, types.map(|argument| expression(argument, depth)).collect()))
}
