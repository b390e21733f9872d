//! Type expressions of every language, as one small tree.

use super::parse::Code;
use crate::syntax::Language;
use crate::syntax::tokens::TokenKind;

/// Deeper types are compared by their spelling alone.
const DEPTH: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Type<'a> {
    /// A name with its arguments. Built-in forms have names too: `Array`, `tuple`, `&`, `*`, `[]`, `map`.
    Named(&'a str, Vec<Type<'a>>),
    Union(Vec<Type<'a>>),
    Literal(&'a str),
    /// A function or object type, with its spelling.
    Shape(String),
    /// Anything else, prose too, with its spelling.
    Opaque(String),
}

pub(super) fn parse(language: Language, text: &str) -> Type<'_> {
    Code::read(language, text, |code| expression(code, 0))
}

/// The tokens without layout, trailing separators or the choice of quotes.
pub(crate) fn spelling(language: Language, text: &str) -> String {
    Code::read(language, text, spelled)
}

fn spelled(code: Code<'_, '_>) -> String {
    let counts = |index: &usize| match code.word(*index) {
        ";" | "," => false,
        "|" => !matches!(code.word(index.wrapping_sub(1)), "" | ":" | "(" | "<" | "=>" | "," | "?"),
        _ => true,
    };
    (0..code.len()).filter(counts).map(|index| code.word(index).replace('\'', "\"")).collect::<Vec<_>>().join(" ")
}

fn expression<'a>(code: Code<'a, '_>, depth: usize) -> Type<'a> {
    let says_nothing = matches!(code.text(), Some("void" | "()" | "None" | "none" | "nothing" | "unit"));
    let parsed = || match code.language {
        Language::Rust | Language::Go if says_nothing => Some(Type::Named("()", Vec::new())),
        Language::Python => python(code, depth + 1),
        Language::Rust => rust(code, depth + 1),
        Language::Go => go(code, depth + 1),
        _ => typescript(code, depth + 1),
    };
    (depth < DEPTH).then(parsed).flatten().unwrap_or_else(|| Type::Opaque(spelled(code)))
}

fn list<'a>(code: Code<'a, '_>, separator: &str, depth: usize) -> Vec<Type<'a>> {
    code.split(separator).into_iter().map(|item| expression(item, depth)).collect()
}

fn wrapped<'a>(name: &'a str, inner: Code<'a, '_>, depth: usize) -> Option<Type<'a>> {
    Some(Type::Named(name, vec![expression(inner, depth)]))
}

/// A possibly qualified name, and what is inside the `open` bracket that ends the code.
fn applied<'a, 't>(code: Code<'a, 't>, open: &str) -> Option<(&'a str, Code<'a, 't>)> {
    let end = (1..).step_by(2).find(|&index| !matches!(code.word(index), "." | "::") || !code.is_word(index + 1))?;
    let arguments = if end == code.len() { code.after(end) } else { code.after(end).inside(open)? };
    Some((code.part(0, end).text().filter(|_| code.is_word(0))?, arguments))
}

fn python<'a>(code: Code<'a, '_>, depth: usize) -> Option<Type<'a>> {
    if code.find("|").is_some() {
        return Some(Type::Union(list(code, "|", depth)));
    } else if let Some(inner) = code.inside("(") {
        return Some(expression(inner, depth));
    } else if let Some(inner) = code.inside("[") {
        return Some(Type::Named("[]", list(inner, ",", depth)));
    } else if code.len() == 1 && code.tokens[0].unquoted().is_some() {
        let quoted = code.word(0);
        return Some(Code::read(code.language, &quoted[1..quoted.len() - 1], |code| expression(code, depth)));
    }
    let (name, arguments) = applied(code, "[")?;
    Some(match name.rsplit('.').next()? {
        _ if arguments.len() == 0 => Type::Named(name, Vec::new()),
        "Union" => Type::Union(list(arguments, ",", depth)),
        "Optional" => Type::Union(vec![expression(arguments, depth), Type::Named("None", Vec::new())]),
        "Annotated" | "Final" => expression(*arguments.split(",").first()?, depth),
        "Literal" => {
            let member = |it: Code<'a, '_>| {
                it.text().map(|text| if text == "None" { Type::Named(text, Vec::new()) } else { Type::Literal(text) })
            };
            Type::Union(arguments.split(",").into_iter().filter_map(member).collect())
        }
        _ => Type::Named(name, list(arguments, ",", depth)),
    })
}

fn typescript<'a>(code: Code<'a, '_>, depth: usize) -> Option<Type<'a>> {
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
        applied(code, "<").map(|(name, arguments)| Type::Named(name, list(arguments, ",", depth)))
    }
}

fn rust<'a>(code: Code<'a, '_>, depth: usize) -> Option<Type<'a>> {
    if code.word(0) == "&" {
        let lifetime = usize::from(code.word(1).starts_with('\''));
        let mutable = code.word(1 + lifetime) == "mut";
        return wrapped(if mutable { "&mut" } else { "&" }, code.after(1 + lifetime + usize::from(mutable)), depth);
    } else if let Some(inner) = code.inside("(") {
        return Some(Type::Named(if inner.len() == 0 { "()" } else { "tuple" }, list(inner, ",", depth)));
    } else if let Some(inner) = code.inside("[") {
        return if inner.find(";").is_some() { Some(Type::Shape(spelled(code))) } else { wrapped("[]", inner, depth) };
    }
    let (name, arguments) = applied(code, "<")?;
    let types = arguments.split(",").into_iter().filter(|it| !it.word(0).starts_with('\''));
    Some(Type::Named(name, types.map(|it| expression(it, depth)).collect()))
}

fn go<'a>(code: Code<'a, '_>, depth: usize) -> Option<Type<'a>> {
    // Results are also written without their brackets.
    if let Some(results) = code.inside("(").or(code.find(",").map(|_| code)) {
        let type_of = |it: &super::Parameter<'a>| {
            Code::read(code.language, it.annotation.unwrap_or(it.text), |code| expression(code, depth))
        };
        let mut types: Vec<_> = super::parse::parameters(code.language, results.text()?).iter().map(type_of).collect();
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
        _ => applied(code, "[").map(|(name, arguments)| Type::Named(name, list(arguments, ",", depth))),
    }
}
