//! TypeScript's parameters, function heads, members of object types, and types.

use crate::semantic::signature::parse::{Parts, parameters};
use crate::semantic::signature::type_parse::{expression, list, spelled, wrapped};
use crate::semantic::signature::{Parameter, Role, Signature, Type};
use crate::syntax::Code;
use crate::syntax::tokens::TokenKind;

/// `depth` counts the object patterns around it.
pub(super) fn parameter<'a>(written: Code<'a, '_>, depth: usize) -> Parameter<'a> {
    let parts = Parts::of(written, without_modifiers(written));
    // What follows the colon of a key is a new name, not a type.
    let key = |key| Parameter { annotation: None, ..parameter(key, depth + 1) };
    let read = match parts.last_word() {
        "this" => Some(Parameter { role: Role::Receiver, ..parts.unnamed.clone() }),
        "}" if depth < 2 => parts.binding.inside("{").map(|pattern| Parameter {
            fields: Some(pattern.split(",").into_iter().map(key).collect()),
            ..parts.unnamed.clone()
        }),
        "]" if parts.binding.inside("[").is_some() => Some(parts.unnamed.clone()),
        _ => parts.named().or_else(|| parts.pattern()),
    };
    read.unwrap_or_else(|| parts.unreadable())
}

/// Skips decorators and modifiers.
fn without_modifiers<'a, 't>(mut code: Code<'a, 't>) -> Code<'a, 't> {
    loop {
        let starts_binding = code.is_word(1) || matches!(code.word(1), "{" | "[");
        let skipped = match code.word(0) {
            "public" | "private" | "protected" | "readonly" | "override" if starts_binding => 1,
            "@" => {
                let name_end = (2..).step_by(2).find(|&index| code.word(index) != ".").unwrap_or(2);
                if code.word(name_end) == "(" { code.closing(name_end).unwrap_or(name_end) + 1 } else { name_end }
            }
            _ => return code,
        };
        code = code.after(skipped);
    }
}

/// `async <T>(a: T): R` and what follows it, in a declaration, an arrow function or a function type.
pub(super) fn function<'a>(code: Code<'a, '_>) -> Option<Signature<'a>> {
    let is_async = code.word(0) == "async" && code.word(1) != "=>";
    let mut code = code.after(usize::from(is_async));
    if code.is_word(0) && code.word(1) == "=>" {
        return Some(Signature {
            parameters: parameters(code.language, code.word(0)),
            is_async,
            ..Signature::default()
        });
    }
    let has_keyword = code.word(0) == "function";
    if has_keyword {
        code = code.after((1..code.len()).find(|&index| matches!(code.word(index), "(" | "<"))?);
    }
    let (signature, rest) = head(code)?;
    // `function () {}()` and `function () {} as T` are something else.
    if has_keyword && rest.outer().last().is_none_or(|last| rest.word(last) != "{") {
        return None;
    }
    let returns = match rest.word(0) {
        ":" if has_keyword => rest.part(1, rest.outer().filter(|&index| rest.word(index) == "{").last()?).text(),
        // In `(): (a: A) => B => …` the first arrow is the return type's.
        ":" => {
            rest.find("=>").filter(|&arrow| rest.word(arrow - 1) != ")").and_then(|arrow| rest.part(1, arrow).text())
        }
        "=>" => None,
        "{" if has_keyword => None,
        _ => return None,
    };
    Some(Signature { returns, is_async, ..signature })
}

/// `<T>(a: T) => R` or `<T>(a: T): R`, as a type or a call signature.
pub(super) fn function_type<'a>(code: Code<'a, '_>) -> Option<Signature<'a>> {
    let (signature, rest) = head(code)?;
    matches!(rest.word(0), "=>" | ":" | "").then(|| Signature { returns: rest.after(1).text(), ..signature })
}

/// The type parameters and parameters that `code` starts with, and the rest.
fn head<'a, 't>(code: Code<'a, 't>) -> Option<(Signature<'a>, Code<'a, 't>)> {
    let open = if code.word(0) == "<" { code.closing(0)? + 1 } else { 0 };
    let close = code.closing(open).filter(|_| code.word(open) == "(")?;
    let parameters = parameters(code.language, code.part(open, close + 1).text()?);
    Some((Signature { generics: code.part(0, open).text(), parameters, ..Signature::default() }, code.after(close + 1)))
}

/// The members between the braces of an interface or object type.
pub(super) fn members<'a, 't>(body: Code<'a, 't>) -> Vec<Code<'a, 't>> {
    let joins = |word: &str| matches!(word, "|" | "&" | "=>" | ":" | "?" | "." | "extends");
    let mut members = Vec::new();
    let mut from = 0;
    for index in body.outer().chain([body.len()]) {
        let is_separator = matches!(body.word(index), ";" | "," | "");
        if is_separator
            || body.tokens[index].starts_line && !joins(body.word(index)) && !joins(body.word(index.wrapping_sub(1)))
        {
            members.extend(Some(body.part(from, index)).filter(|member| member.len() > 0));
            from = index + usize::from(is_separator);
        }
    }
    members
}

/// A member as a named parameter; `None` for a call or index signature.
pub(super) fn property<'a>(member: Code<'a, '_>) -> Option<Parameter<'a>> {
    let member = without_modifiers(member);
    let first = member.tokens.first()?;
    let quoted = (first.kind == TokenKind::Literal).then(|| first.text.trim_matches(['"', '\'']));
    let name = quoted.or(member.is_word(0).then_some(first.text))?;
    let optional = member.word(1) == "?";
    let rest = member.after(1 + usize::from(optional));
    let annotation = rest.after(1).text().filter(|_| rest.word(0) == ":");
    Some(Parameter { text: member.text()?, name: Some(name), annotation, optional, ..Parameter::default() })
}

pub(super) fn parse_type<'a>(code: Code<'a, '_>, depth: usize) -> Option<Type<'a>> {
    let last = code.len().checked_sub(1)?;
    let is_literal =
        matches!(code.tokens[last].kind, TokenKind::Literal | TokenKind::Number) && !code.word(last).starts_with('`');
    if code.word(0) == "asserts" && code.is_word(1) {
        Some(Type::Named("void", Vec::new()))
    } else if code.is_word(0) && code.word(1) == "is" {
        Some(Type::Named("boolean", Vec::new()))
    } else if code.find("extends").is_some() {
        None
    } else if code.find("=>").is_some() {
        matches!(code.word(0), "(" | "<")
            .then(|| Type::Shape(spelled(code)))
            .filter(|_| code.find("|") > code.find("=>") || code.find("|").is_none())
    } else if code.find("|").is_some() {
        Some(Type::Union(list(code, "|", depth)))
    } else if code.find("&").is_some() || matches!(code.word(0), "keyof" | "typeof" | "unique" | "?") {
        None
    } else if code.word(0) == "readonly" {
        Some(expression(code.after(1), depth))
    } else if last > 1 && (code.word(last - 1), code.word(last)) == ("[", "]") {
        wrapped("Array", code.part(0, last - 1), depth)
    } else if let Some(inner) = code.inside("(") {
        Some(expression(inner, depth))
    } else if let Some(inner) = code.inside("[") {
        Some(Type::Named("tuple", list(inner, ",", depth)))
    } else if code.inside("{").is_some() {
        // `{}` admits nearly every value.
        (last > 1).then(|| Type::Shape(spelled(code)))
    } else if is_literal && (last == 0 || last == 1 && code.word(0) == "-")
        || matches!(code.text(), Some("true" | "false"))
    {
        code.text().map(Type::Literal)
    } else {
        code.applied("<").map(|(name, arguments)| Type::Named(name, list(arguments, ",", depth)))
    }
}
