//! The types of Rust and Go, where a type is its name and not its members.

use super::builtins::builtin;
use super::parse::Code;
use super::type_match::What;
use crate::base::regex;
use crate::syntax::Language;

/// Whether two types of different names cannot be one. Docs do write what a Go type is defined as, so that contradicts nothing.
pub(super) fn are_distinct(a: &What<'_, '_>, b: &What<'_, '_>) -> bool {
    match (a, b) {
        (What::Builtin(a), What::Builtin(b)) => a != b,
        (What::Declared(a), What::Declared(b)) => a.definition.name != b.definition.name,
        (What::Builtin(name), What::Declared(symbol)) | (What::Declared(symbol), What::Builtin(name)) => !symbol
            .text(symbol.definition.value.as_ref())
            .is_some_and(|it| it.starts_with(name) || builtin(Language::Go, it) == Some(name)),
        (What::Builtin(name), What::Shape(_)) | (What::Shape(_), What::Builtin(name)) => *name != "[]",
        (What::Builtin(name), What::Standard) | (What::Standard, What::Builtin(name)) => {
            regex!("^(bool|char|str|string|[iuf][0-9]+|[iu]size|u?int.*|float.*|complex.*)$").is_match(name)
        }
        _ => false,
    }
}

/// Whether `name` is the `T` of `<T: Into<U>>`, `<const T: usize>` or `[T ~int]`.
pub(super) fn declares_parameter(language: Language, list: &str, name: &str) -> bool {
    Code::read(language, list, |code| {
        let parameters = code.part(1, code.len().saturating_sub(1)).split(",");
        parameters.iter().any(|it| it.word(usize::from(it.word(0) == "const")) == name)
    })
}

/// Whether `name` is a type of the standard library, and no alias of a primitive such as `c_int` or `RawFd`.
pub(super) fn is_standard(language: Language, module: &str, name: &str) -> bool {
    let roots = match language {
        Language::Rust => regex!("^(std|core|alloc)(::|$)"),
        Language::Go => regex!("^(bufio|bytes|context|io|log|net|os|reflect|regexp|strings|sync|testing|time)(/|$)"),
        _ => return false,
    };
    roots.is_match(module) && name.starts_with(char::is_uppercase) && !name.starts_with("Raw")
}
