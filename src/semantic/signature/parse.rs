//! Parameter lists, from text.

use crate::semantic::languages::{Arguments, Dialect, semantics};
use crate::syntax::{Code, Language};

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

    /// Whether it takes `None` or `undefined` whatever its type says, as `a: str = None` and `a?: string` do.
    pub(super) fn takes_nothing(&self, dialect: &Dialect) -> bool {
        match dialect.arguments {
            Arguments::ByName => self.default.is_some() && self.default == dialect.nothing,
            Arguments::ByPosition => self.optional,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Signature<'a> {
    pub(crate) generics: Option<&'a str>,
    pub(crate) parameters: Vec<Parameter<'a>>,
    pub(crate) returns: Option<&'a str>,
    pub(crate) is_async: bool,
}

/// The parameters that `text` declares, with or without the parentheses around them.
pub(crate) fn parameters(language: Language, text: &str) -> Vec<Parameter<'_>> {
    let mut list = parameters_in(language, &[text]);
    semantics(language).complete_declared_list(&mut list);
    list
}

/// One list that was written in pieces, as a map's `params` are.
pub(crate) fn parameters_in<'a>(language: Language, pieces: &[&'a str]) -> Vec<Parameter<'a>> {
    let (mut list, mut keyword_only, semantics) = (Vec::<Parameter<'a>>::new(), false, semantics(language));
    for piece in pieces {
        Code::read(language, piece, |code| {
            for item in code.inside("(").unwrap_or(code).split(",") {
                match item.text() {
                    Some("*") => {}
                    Some("/") => {
                        let unmarked = list.iter_mut().rev().take_while(|earlier| !earlier.positional_only);
                        unmarked.for_each(|earlier| earlier.positional_only = true);
                    }
                    _ => list.push(Parameter { keyword_only, ..semantics.parameter(item) }),
                }
                keyword_only |= item.word(0) == "*" && semantics.dialect().arguments == Arguments::ByName;
            }
        });
    }
    semantics.complete_list(&mut list);
    list
}

/// A parameter in the form that docs use in every language: `*name?: type = default`.
pub(crate) struct Parts<'a, 't> {
    /// What stands for the name.
    pub(crate) binding: Code<'a, 't>,
    /// All but the name.
    pub(crate) unnamed: Parameter<'a>,
}

impl<'a, 't> Parts<'a, 't> {
    /// `code` is `whole` without its modifiers.
    pub(crate) fn of(whole: Code<'a, 't>, code: Code<'a, 't>) -> Self {
        match code.word(0) {
            "*" | "..." => Self::in_role(whole, code.after(1), Role::Rest),
            "**" => Self::in_role(whole, code.after(1), Role::RestKeywords),
            _ => Self::in_role(whole, code, Role::Plain),
        }
    }

    pub(crate) fn in_role(whole: Code<'a, 't>, code: Code<'a, 't>, role: Role) -> Self {
        let equals = code.find("=").unwrap_or(code.len());
        let colon = code.part(0, equals).find(":").unwrap_or(equals);
        let is_marked = code.word(colon.wrapping_sub(1)) == "?";
        let (annotation, default) = (code.part(colon + 1, equals).text(), code.after(equals + 1).text());
        let (text, optional) = (whole.text().unwrap_or_default(), is_marked || default.is_some());
        let unnamed = Parameter { text, role, annotation, default, optional, ..Parameter::default() };
        Self { binding: code.part(0, colon - usize::from(is_marked)), unnamed }
    }

    pub(crate) fn last_word(&self) -> &'a str {
        self.binding.word(self.binding.len().wrapping_sub(1))
    }

    /// The parameter, if its binding is one name.
    pub(crate) fn named(&self) -> Option<Parameter<'a>> {
        let is_name = self.binding.len() == 1 && self.binding.is_word(0) && self.last_word() != "…";
        is_name.then(|| Parameter { name: Some(self.last_word()), ..self.unnamed.clone() })
    }

    /// The parameter, if its binding is a pattern with a type.
    pub(crate) fn pattern(&self) -> Option<Parameter<'a>> {
        (self.unnamed.annotation.is_some() && self.binding.len() > 1).then(|| self.unnamed.clone())
    }

    pub(crate) fn unreadable(&self) -> Parameter<'a> {
        Parameter { text: self.unnamed.text, role: Role::Unreadable, ..Parameter::default() }
    }
}
