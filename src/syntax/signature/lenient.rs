//! Parameter lists, from text that need not be valid code.

use super::view::{Annotation, Parameter, TypeParameter};
use crate::syntax::ast::ParameterKind;
use crate::syntax::go::is_predeclared;
use crate::syntax::{Code, Language};

/// One list that a skill wrote in pieces, as a map's `params` are.
pub(crate) fn written_parameters<'a>(language: Language, pieces: &[&'a str]) -> Vec<Parameter<'a>> {
    let (mut list, mut follows_star) = (Vec::<Parameter<'a>>::new(), false);
    for piece in pieces {
        Code::read(language, piece, |code| {
            for item in code.inside("(").unwrap_or(code).split(",") {
                match item.text() {
                    Some("*") => {}
                    Some("/") => {
                        let unmarked = list.iter_mut().rev().take_while(|it| it.kind != ParameterKind::PositionalOnly);
                        unmarked.filter(|it| it.is_single()).for_each(|it| it.kind = ParameterKind::PositionalOnly);
                    }
                    _ => list.push(match parameter(item, 0) {
                        named if named.is_single() && follows_star => {
                            Parameter { kind: ParameterKind::KeywordOnly, ..named }
                        }
                        other => other,
                    }),
                }
                follows_star |= item.word(0) == "*" && language == Language::Python;
            }
        });
    }
    if language == Language::Go {
        share_types(&mut list);
    }
    list
}

/// The parameters that a library declares in `text`, with or without the parentheses around them.
pub(crate) fn declared_parameters(language: Language, text: &str) -> Vec<Parameter<'_>> {
    let mut list = written_parameters(language, &[text]);
    // Go names all of them or none, so without a name every lone word is a type.
    if language == Language::Go && !has_typed_names(&list) {
        for parameter in list.iter_mut().filter(|parameter| parameter.annotation.is_none()) {
            parameter.annotation = parameter.name.take().map(Annotation::from);
        }
    }
    list
}

/// The items of a list of type parameters, which is written with its brackets.
pub(crate) fn type_parameters<'a>(language: Language, written: &'a str) -> Vec<TypeParameter<'a>> {
    let read = |item: Code<'a, '_>| {
        let start = (0..item.len()).find(|&index| !matches!(item.word(index), "const" | "in" | "out" | "*" | "**"))?;
        let equals = item.find("=").unwrap_or(item.len());
        Some(TypeParameter {
            name: item.word(start),
            bound: item.part(start + 1 + usize::from(item.word(start + 1) == ":"), equals).text().map(Annotation::from),
            default: item.after(equals + 1).text().map(Annotation::from),
            is_constant: item.word(0) == "const" && item.find(":").is_some(),
        })
    };
    Code::read(language, written, |code| {
        code.part(1, code.len().saturating_sub(1)).split(",").into_iter().filter_map(read).collect()
    })
}

/// One in the form that docs use in every language, `*name?: type = default`. `depth` counts the patterns around it.
fn parameter<'a>(whole: Code<'a, '_>, depth: usize) -> Parameter<'a> {
    let (language, code) = (whole.language, without_modifiers(whole));
    let (kind, code) = match code.word(0) {
        // Without a colon, a star or dots start a type.
        _ if language == Language::Go && code.find(":").is_none() => (ParameterKind::Plain, code),
        "*" | "..." => (ParameterKind::Variadic, code.after(1)),
        "**" => (ParameterKind::KeywordVariadic, code.after(1)),
        _ => (ParameterKind::Plain, code),
    };
    let equals = code.find("=").unwrap_or(code.len());
    let colon = code.part(0, equals).find(":").unwrap_or(equals);
    let is_marked = code.word(colon.wrapping_sub(1)) == "?";
    let (annotation, default) =
        (code.part(colon + 1, equals).text().map(Annotation::from), code.after(equals + 1).text());
    let (text, optional) = (whole.text().unwrap_or_default(), is_marked || default.is_some());
    let unnamed = Parameter { text, kind, annotation, default, optional, ..Parameter::default() };
    let binding = code.part(0, colon - usize::from(is_marked));
    match (language.family(), binding.word(binding.len().wrapping_sub(1))) {
        (Language::Rust, "self") | (Language::TypeScript, "this") => {
            Parameter { kind: ParameterKind::Receiver, ..unnamed }
        }
        (Language::TypeScript, _) if let Some(pattern) = binding.inside("{").filter(|_| depth < 2) => {
            // What follows the colon of a key is a new name, not a type.
            let key = |key| Parameter { annotation: None, ..parameter(key, depth + 1) };
            Parameter { fields: Some(pattern.split(",").into_iter().map(key).collect()), ..unnamed }
        }
        (Language::TypeScript, _) if binding.inside("[").is_some() => unnamed,
        (_, name) if binding.len() == 1 && binding.is_word(0) && name != "…" => {
            Parameter { name: Some(name), ..unnamed }
        }
        (Language::Go, _) if binding.len() > 1 => name_and_type(binding, unnamed),
        (Language::Rust | Language::TypeScript, _) if annotation.is_some() && binding.len() > 1 => unnamed,
        _ => Parameter { text, kind: ParameterKind::Unreadable, ..Parameter::default() },
    }
}

/// Skips attributes, decorators and modifiers.
fn without_modifiers<'a, 't>(mut code: Code<'a, 't>) -> Code<'a, 't> {
    loop {
        let starts_binding = code.is_word(1) || matches!(code.word(1), "{" | "[");
        let skipped = match (code.language.family(), code.word(0)) {
            (Language::Rust, "mut" | "ref") => 1,
            (Language::Rust, "#") if code.word(1) == "[" => code.closing(1).map_or(1, |close| close + 1),
            (Language::TypeScript, "public" | "private" | "protected" | "readonly" | "override") if starts_binding => 1,
            (Language::TypeScript, "@") => {
                let name_end = (2..).step_by(2).find(|&index| code.word(index) != ".").unwrap_or(2);
                if code.word(name_end) == "(" { code.closing(name_end).unwrap_or(name_end) + 1 } else { name_end }
            }
            _ => return code,
        };
        code = code.after(skipped);
    }
}

/// The name, if any, and the type in Go's `n int`, `rest ...T`, `map[K]V` or `List[T]`.
fn name_and_type<'a>(code: Code<'a, '_>, read: Parameter<'a>) -> Parameter<'a> {
    let starts_type = matches!(code.word(0), "chan" | "func" | "interface" | "map" | "struct")
        || code.word(1) == "."
        || code.after(1).inside("[").is_some();
    let is_named = code.is_word(0) && !starts_type;
    let written = code.after(usize::from(is_named));
    let is_rest = written.word(0) == "...";
    Parameter {
        name: is_named.then(|| code.word(0)),
        annotation: written.after(usize::from(is_rest)).text().map(Annotation::from),
        kind: if is_rest { ParameterKind::Variadic } else { read.kind },
        ..read
    }
}

fn has_typed_names(list: &[Parameter<'_>]) -> bool {
    list.iter().any(|parameter| parameter.name.is_some() && parameter.annotation.is_some())
}

/// In Go's `from, to int` both are `int`. A lone `string` is a type.
fn share_types(list: &mut [Parameter<'_>]) {
    let (mut shared, has_names) = (None, has_typed_names(list));
    for parameter in list.iter_mut().rev().filter(|parameter| parameter.kind != ParameterKind::Unreadable) {
        // As a map writes it: `rest: ...T`.
        if let Some(element) = parameter.written_type().and_then(|written| written.strip_prefix("...")) {
            (parameter.kind, parameter.annotation) = (ParameterKind::Variadic, Some(element.into()));
        }
        if parameter.annotation.is_none() && !has_names && parameter.name.is_some_and(is_predeclared) {
            parameter.annotation = parameter.name.take().map(Annotation::from);
        }
        parameter.annotation = parameter.annotation.or(shared);
        shared = parameter.annotation.filter(|_| parameter.is_single() && parameter.name.is_some());
    }
}
