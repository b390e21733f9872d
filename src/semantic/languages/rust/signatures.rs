//! Rust's parameters and types.

use crate::base::regex;
use crate::base::text::{collapse, mentions};
use crate::semantic::signature::parse::Parts;
use crate::semantic::signature::type_parse::{expression, list, spelled, wrapped};
use crate::semantic::signature::{Likeness, Parameter, Role, Signature, Type};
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

/// `async fn` is a way to write a result of `impl Future`.
pub(super) fn as_called(signature: Signature<'_>) -> Signature<'_> {
    let future = regex!(r"(?s)^impl\s+(?:[a-z]*::)*Future(?:\s*<\s*Output\s*=\s*(.*)>)?(?:\s*\+[^<>]*)?$");
    match signature.returns.and_then(|result| future.captures(result)) {
        Some(found) => Signature { is_async: true, returns: found.get(1).map(|output| output.as_str()), ..signature },
        None => signature,
    }
}

/// The coercions and conversions that a call makes by itself.
pub(super) fn accepts(wide: &str, narrow: &str) -> Likeness {
    let shared = narrow.replacen("& mut ", "& ", 1);
    let derefs = match shared.strip_prefix("& ") {
        Some("String") => wide == "& str",
        Some("PathBuf") => wide == "& Path",
        Some(owner) => {
            regex!("^Vec < (.*) >$").captures(owner).is_some_and(|item| wide == format!("& [ {} ]", &item[1]))
        }
        None => false,
    };
    let converts = wide == format!("impl Into < {narrow} >")
        || regex!(r"^& (str|Path|\[ u8 \])$")
            .captures(narrow)
            .is_some_and(|to| wide == format!("impl AsRef < {} >", &to[1]));
    let has_more_bounds =
        wide.starts_with("impl ") && narrow.strip_prefix(wide).is_some_and(|rest| rest.starts_with(" +"));
    if wide == shared && shared != narrow || derefs || converts || has_more_bounds {
        Likeness::Same
    } else if mentions(wide, "impl") && !mentions(narrow, "impl")
        || narrow.starts_with("impl ") && wide.starts_with("impl ")
    {
        Likeness::Unknown
    } else {
        Likeness::Different
    }
}
