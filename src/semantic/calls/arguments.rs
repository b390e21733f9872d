//! The arguments of a call, wherever it is written, and the ways in which they can miss its parameters.

use crate::base::text::{Span, listed};
use crate::semantic::reason::Reason;
use crate::semantic::ty::Type;
use crate::syntax::ast::{self, ArgumentKind, Call, CallForm, Expr, Literal};
use crate::syntax::example::Listing;

pub(in crate::semantic) struct Arguments<'a, 't> {
    pub(in crate::semantic) list: Vec<Argument<'a, 't>>,
    pub(in crate::semantic) listing: Listing,
    pub(in crate::semantic) form: CallForm,
    pub(in crate::semantic) type_arguments: Vec<Type<'t>>,
}

pub(in crate::semantic) struct Argument<'a, 't> {
    /// Where it is written, or its keyword.
    pub(in crate::semantic) place: Span,
    pub(in crate::semantic) passing: Passing<'a>,
    /// `None` until it is evaluated.
    pub(in crate::semantic) ty: Option<Type<'t>>,
    pub(in crate::semantic) value: Written<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::semantic) enum Passing<'a> {
    Position,
    Keyword(&'a str),
    /// Any number of arguments, as for a spread or `...`.
    Many,
}

/// As much of a value as can be checked.
#[derive(Default)]
pub(in crate::semantic) enum Written<'a> {
    Text(&'a str, Span),
    List(Vec<Written<'a>>),
    Object(WrittenObject<'a>),
    #[default]
    Other,
}

pub(in crate::semantic) struct WrittenObject<'a> {
    pub(in crate::semantic) place: Span,
    /// Those of its keys that are plain names.
    pub(in crate::semantic) entries: Vec<(&'a str, Span, Written<'a>)>,
    /// It is meant to have all the keys that it needs.
    pub(in crate::semantic) is_whole: bool,
}

impl<'a, 't> Arguments<'a, 't> {
    pub(in crate::semantic) fn new(list: Vec<Argument<'a, 't>>, form: CallForm) -> Self {
        Self { list, listing: Listing::Whole, form, type_arguments: Vec::new() }
    }

    pub(in crate::semantic) fn of_types(types: &[Type<'t>]) -> Self {
        let argument = |&ty| Argument { place: 0..0, passing: Passing::Position, ty: Some(ty), value: Written::Other };
        Self::new(types.iter().map(argument).collect(), CallForm::Plain)
    }

    /// Those of a call in a tree, before their values are looked at.
    pub(in crate::semantic) fn unevaluated(call: &'a Call) -> Self {
        let argument = |argument: &'a ast::Argument| {
            let (place, passing) = match &argument.kind {
                ArgumentKind::Keyword(keyword) => (keyword.span.clone(), Passing::Keyword(keyword)),
                ArgumentKind::Positional if argument.value.literal() != Some(&Literal::Ellipsis) => {
                    (argument.span.clone(), Passing::Position)
                }
                _ => (argument.span.clone(), Passing::Many),
            };
            Argument { place, passing, ty: None, value: Written::Other }
        };
        Self::new(call.arguments.iter().map(argument).collect(), call.form)
    }

    pub(in crate::semantic) fn of_call(
        call: &'a Call,
        type_arguments: Vec<Type<'t>>,
        type_of: impl Fn(&'a Expr) -> Type<'t>,
    ) -> Self {
        let mut arguments = Self { type_arguments, ..Self::unevaluated(call) };
        arguments
            .list
            .iter_mut()
            .zip(&call.arguments)
            .for_each(|(own, written)| own.ty = Some(type_of(&written.value)));
        arguments
    }
}

/// How the arguments of a call stand to one signature.
#[derive(Default)]
pub(in crate::semantic) struct Binding<'a, 't> {
    /// For each argument, the parameter that takes it, and its place among those that a variadic one takes.
    pub(in crate::semantic) slots: Vec<Option<(usize, usize)>>,
    pub(in crate::semantic) mismatches: Vec<Mismatch<'a, 't>>,
    /// What can be neither proved nor refuted, each with its place. That is `None` for the call as a whole.
    pub(in crate::semantic) doubts: Vec<(Option<Span>, Reason)>,
}

pub(in crate::semantic) struct Mismatch<'a, 't> {
    /// `None` for something that is missing.
    pub(in crate::semantic) place: Option<Span>,
    pub(in crate::semantic) kind: MismatchKind<'a>,
    /// What the callee does, without its name.
    pub(in crate::semantic) explanation: String,
    /// The names or values that would have been taken there.
    pub(in crate::semantic) accepted: Vec<&'t str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::semantic) enum MismatchKind<'a> {
    /// A keyword or a key that is not taken.
    Name(&'a str),
    /// The same, of an interface, which other packages can add to.
    InterfaceKey(&'a str),
    Count,
    MissingKey,
    /// A string that is none of those which its place takes.
    Value(&'a str),
}

impl<'a> MismatchKind<'a> {
    /// The word at fault.
    pub(in crate::semantic) fn word(self) -> Option<&'a str> {
        if let Self::Name(word) | Self::InterfaceKey(word) | Self::Value(word) = self { Some(word) } else { None }
    }
}

impl Mismatch<'_, '_> {
    /// Another overload may take other strings in the same place.
    pub(in crate::semantic) fn add_values_of(&mut self, other: &Self) {
        if matches!(self.kind, MismatchKind::Value(_)) && other.kind == self.kind && other.place == self.place {
            let more: Vec<_> = other.accepted.iter().filter(|value| !self.accepted.contains(value)).collect();
            self.accepted.extend(more);
        }
    }

    pub(in crate::semantic) fn describe(&self) -> String {
        let MismatchKind::Value(_) = self.kind else { return self.explanation.clone() };
        format!("{}, but {}", self.explanation, listed(&self.accepted))
    }
}
