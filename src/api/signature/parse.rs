//! Parameter lists, function heads and type members, from text.

use super::go;
use crate::base::limits;
use crate::syntax::Language;
use crate::syntax::tokens::{Token, TokenKind, closing, tokenize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Plain,
    /// `*args`, `...rest`.
    Rest,
    /// `**kwargs`.
    RestKeywords,
    /// `self` in Rust, `this` in TypeScript.
    Receiver,
    /// `...`, or anything else that is no parameter, such as a value or prose.
    Unreadable,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Parameter<'a> {
    pub(crate) text: &'a str,
    pub(crate) role: Role,
    /// `None` for a pattern, and for a bare type in Go.
    pub(crate) name: Option<&'a str>,
    /// The keys of an object pattern.
    pub(crate) fields: Option<Vec<Parameter<'a>>>,
    pub(crate) annotation: Option<&'a str>,
    pub(crate) default: Option<&'a str>,
    /// It has a `?` or a default.
    pub(crate) optional: bool,
    pub(crate) keyword_only: bool,
    pub(crate) positional_only: bool,
}

impl Parameter<'_> {
    pub(crate) fn label(&self) -> &str {
        self.name.unwrap_or(self.text)
    }

    pub(crate) fn is_required(&self) -> bool {
        self.role == Role::Plain && !self.optional
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Signature<'a> {
    pub(crate) generics: Option<&'a str>,
    pub(crate) parameters: Vec<Parameter<'a>>,
    pub(crate) returns: Option<&'a str>,
    pub(crate) is_async: bool,
}

/// Some tokens, and the text that they come from.
#[derive(Clone, Copy)]
pub(super) struct Code<'a, 't> {
    pub(super) language: Language,
    pub(super) source: &'a str,
    pub(super) tokens: &'t [Token<'a>],
}

impl<'a, 't> Code<'a, 't> {
    /// Tokenises `source` and lets `read` look at it.
    pub(super) fn read<T>(language: Language, source: &'a str, read: impl FnOnce(Code<'a, '_>) -> T) -> T {
        let mut tokens = tokenize(language, source);
        if nests_too_deep(&tokens) {
            // One token that means nothing can neither prove nor refute.
            tokens = vec![Token { kind: TokenKind::Punctuation, text: source, start: 0, starts_line: false }];
        }
        read(Code { language, source, tokens: &tokens })
    }

    pub(super) fn len(&self) -> usize {
        self.tokens.len()
    }

    pub(super) fn word(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    pub(super) fn is_word(&self, index: usize) -> bool {
        self.tokens.get(index).is_some_and(|token| token.kind == TokenKind::Word)
    }

    pub(super) fn part(&self, from: usize, to: usize) -> Self {
        Self { tokens: self.tokens.get(from..to).unwrap_or_default(), ..*self }
    }

    pub(super) fn after(&self, count: usize) -> Self {
        self.part(count, self.len())
    }

    pub(super) fn text(&self) -> Option<&'a str> {
        Some(&self.source[self.tokens.first()?.start..self.tokens.last()?.end()])
    }

    /// The index of the token that closes the bracket, or the `<` of type arguments, at `open`.
    pub(super) fn closing(&self, open: usize) -> Option<usize> {
        if self.word(open) != "<" || matches!(self.language, Language::Python | Language::Go) {
            return closing(self.tokens, open);
        }
        let (mut depth, mut index) = (0_usize, open);
        while index < self.len() && self.tokens[index].kind != TokenKind::Close && depth < limits::NESTING {
            depth = depth + usize::from(self.word(index) == "<") - usize::from(self.word(index) == ">");
            if depth == 0 {
                return Some(index);
            }
            index = closing(self.tokens, index).unwrap_or(index) + 1;
        }
        None
    }

    /// What is inside, if the code is one pair of these brackets.
    pub(super) fn inside(&self, open: &str) -> Option<Self> {
        (self.word(0) == open && self.closing(0)? + 1 == self.len()).then(|| self.part(1, self.len() - 1))
    }

    /// The indexes of the tokens outside all brackets; of a bracketed part, only its opener.
    pub(super) fn outer(self) -> impl Iterator<Item = usize> + use<'a, 't> {
        let skip = move |index: usize| match self.word(index) {
            // `a < b` compares.
            "<" if self
                .tokens
                .get(index + 1)
                .is_some_and(|next| !next.starts_line && next.start > self.tokens[index].end())
                && self.is_word(index.wrapping_sub(1))
                && self.tokens[index - 1].end() < self.tokens[index].start =>
            {
                index
            }
            "lambda" if self.language == Language::Python => {
                (index..self.len()).find(|&it| self.word(it) == ":").unwrap_or(self.len())
            }
            _ => self.closing(index).unwrap_or(index),
        };
        std::iter::successors(Some(0), move |&index| Some(skip(index) + 1)).take_while(move |&index| index < self.len())
    }

    pub(super) fn find(&self, word: &str) -> Option<usize> {
        self.outer().find(|&index| self.word(index) == word)
    }

    /// The non-empty parts between the outer `separator`s.
    pub(super) fn split(&self, separator: &str) -> Vec<Self> {
        let mut from = 0;
        let ends = self.outer().filter(|&index| self.word(index) == separator).chain([self.len()]);
        ends.map(|end| self.part(std::mem::replace(&mut from, end + 1), end)).filter(|part| part.len() > 0).collect()
    }
}

fn nests_too_deep(tokens: &[Token<'_>]) -> bool {
    let mut depth = 0_usize;
    tokens.iter().any(|token| {
        match token.kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > limits::NESTING
    })
}

/// The parameters that `text` declares, with or without the parentheses around them.
pub(crate) fn parameters(language: Language, text: &str) -> Vec<Parameter<'_>> {
    let mut list = parameters_in(language, &[text]);
    if language == Language::Go {
        go::settle_declared(&mut list);
    }
    list
}

/// One list that was written in pieces, as a map's `params` are.
pub(crate) fn parameters_in<'a>(language: Language, pieces: &[&'a str]) -> Vec<Parameter<'a>> {
    let (mut list, mut keyword_only) = (Vec::<Parameter<'a>>::new(), false);
    for piece in pieces {
        Code::read(language, piece, |code| {
            for item in code.inside("(").unwrap_or(code).split(",") {
                if !matches!(item.text(), Some("*" | "/")) {
                    list.push(Parameter { keyword_only, ..parameter(item, 0) });
                }
                if item.text() == Some("/") {
                    list.iter_mut().rev().take_while(|it| !it.positional_only).for_each(|it| it.positional_only = true);
                }
                keyword_only |= item.word(0) == "*" && language == Language::Python;
            }
        });
    }
    if language == Language::Go {
        go::share_types(&mut list);
    }
    list
}

/// Skips decorators, attributes and modifiers.
fn without_modifiers<'a, 't>(mut code: Code<'a, 't>) -> Code<'a, 't> {
    loop {
        let starts_binding = code.is_word(1) || matches!(code.word(1), "{" | "[");
        let skipped = match code.word(0) {
            "public" | "private" | "protected" | "readonly" | "override"
                if code.language.is_ecma() && starts_binding =>
            {
                1
            }
            "mut" | "ref" if code.language == Language::Rust => 1,
            "#" if code.word(1) == "[" => code.closing(1).map_or(1, |close| close + 1),
            "@" => {
                let name_end = (2..).step_by(2).find(|&index| code.word(index) != ".").unwrap_or(2);
                if code.word(name_end) == "(" { code.closing(name_end).unwrap_or(name_end) + 1 } else { name_end }
            }
            _ => return code,
        };
        code = code.after(skipped);
    }
}

fn parameter<'a>(whole: Code<'a, '_>, depth: usize) -> Parameter<'a> {
    let unreadable =
        Parameter { text: whole.text().unwrap_or_default(), role: Role::Unreadable, ..Parameter::default() };
    let (code, language) = (without_modifiers(whole), whole.language);
    let (role, code) = match code.word(0) {
        "*" | "**" | "..." if language == Language::Go && code.find(":").is_none() => (Role::Plain, code),
        "*" | "..." => (Role::Rest, code.after(1)),
        "**" => (Role::RestKeywords, code.after(1)),
        _ => (Role::Plain, code),
    };
    let equals = code.find("=").unwrap_or(code.len());
    let colon = code.part(0, equals).find(":").unwrap_or(equals);
    let marked = code.word(colon.wrapping_sub(1)) == "?";
    let binding = code.part(0, colon - usize::from(marked));
    let (annotation, default) = (code.part(colon + 1, equals).text(), code.after(equals + 1).text());
    let read = Parameter { role, annotation, default, optional: marked || default.is_some(), ..unreadable.clone() };
    match binding.word(binding.len().wrapping_sub(1)) {
        "self" if language == Language::Rust => Parameter { role: Role::Receiver, ..read },
        "this" if language.is_ecma() => Parameter { role: Role::Receiver, ..read },
        name if binding.len() == 1 && binding.is_word(0) && name != "…" => Parameter { name: Some(name), ..read },
        _ if language == Language::Go && binding.len() > 1 => go::parameter(binding, read),
        "}" if language.is_ecma() && depth < 2 => match binding.inside("{") {
            Some(pattern) => {
                Parameter { fields: Some(pattern.split(",").into_iter().map(|it| field(it, depth)).collect()), ..read }
            }
            None => unreadable,
        },
        _ if annotation.is_some() && language != Language::Python && binding.len() > 1 => read,
        "]" if language.is_ecma() && binding.inside("[").is_some() => read,
        _ => unreadable,
    }
}

/// One key of an object pattern. What follows its colon is a new name, not a type.
fn field<'a>(code: Code<'a, '_>, depth: usize) -> Parameter<'a> {
    Parameter { annotation: None, ..parameter(code, depth + 1) }
}

/// `async <T>(a: T): R` and what follows it, in a declaration, an arrow function or a function type.
pub(super) fn function<'a>(code: Code<'a, '_>) -> Option<Signature<'a>> {
    let is_async = code.word(0) == "async" && code.word(1) != "=>";
    let mut code = code.after(usize::from(is_async));
    if code.word(0) == "lambda" && code.language == Language::Python {
        let colon = (0..code.len()).find(|&index| code.word(index) == ":")?;
        let parameters = parameters(code.language, code.part(1, colon).text().unwrap_or_default());
        return Some(Signature { parameters, ..Signature::default() });
    } else if code.is_word(0) && code.word(1) == "=>" {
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
