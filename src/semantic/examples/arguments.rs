//! The arguments of an example's call, as the binder takes them.

use super::evaluation::Evaluation;
use crate::base::memo::address;
use crate::base::text::Span;
use crate::semantic::callable::Callable;
use crate::semantic::calls::arguments::{Arguments, Passing, Written, WrittenObject};
use crate::semantic::calls::overloads::Callables;
use crate::semantic::ty::{Type, TypeKind};
use crate::syntax::ast::{Call, CallForm, Collection, Expr, ExprKind, Literal, Operator, ParameterKind};
use crate::syntax::example::Listing;

/// Whether `expr` is a function, or holds one that takes its types from what is expected of `expr`.
pub(super) fn has_function(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Function(function) => !function.parameters.is_empty(),
        ExprKind::Object(entries) => entries.iter().any(|entry| has_function(&entry.value)),
        ExprKind::Sequence(_, items) => items.iter().any(has_function),
        _ => false,
    }
}

impl<'e, 't> Evaluation<'_, 'e, 't> {
    /// As they are written, without their types.
    pub(super) fn arguments(&self, whole: &Expr, call: &'e Call, callables: &Callables<'t>) -> Arguments<'e, 't> {
        let mut arguments = Arguments::unevaluated(call);
        let spans = call.arguments.iter().map(|argument| &argument.span);
        let listing = match call.form {
            CallForm::Element if self.example.has_error_in(&call.arguments[0].span) => Listing::Unreadable,
            CallForm::Element => Listing::Whole,
            _ => self.example.listing(&(call.callee.span.end..whole.span.end), spans),
        };
        arguments.listing = listing;
        for (own, argument) in arguments.list.iter_mut().zip(&call.arguments) {
            own.value = self.written(&argument.value);
        }
        // In Go, the results of one call may be all the arguments of another.
        let takes_several = |overload: &Callable<'t>| {
            overload.is_unbound
                || overload.signature.parameters.len() > 1
                || overload.signature.has(ParameterKind::Variadic)
        };
        if let ([only], [written]) = (&mut arguments.list[..], &call.arguments[..])
            && self.dialect().has_result_lists
            && written.value.call().is_some()
            && callables.overloads.iter().any(takes_several)
        {
            only.passing = Passing::Many;
        }
        arguments
    }

    /// Whether `call` may only show that there is such a function or option. In a pair, it fails at both commits.
    pub(super) fn is_sample(&self, call: &Call) -> bool {
        !self.is_paired() && self.bare_calls.contains(&address(call))
    }

    /// A bare call or element may only show one option, and a class may have defaults for its props.
    pub(super) fn excuse_samples(&self, call: &Call, callee: Type<'t>, arguments: &mut Arguments<'e, 't>) {
        let (is_bare, is_element) = (self.is_sample(call), call.form == CallForm::Element);
        let is_class =
            || self.solver().present_alternatives(callee).iter().any(|one| matches!(one.0, TypeKind::Class(_)));
        for argument in &mut arguments.list {
            let Written::Object(object) = &mut argument.value else { continue };
            let shown = object.entries.iter().filter(|(_, place, _)| !place.is_empty()).count();
            object.is_whole &= !(is_bare && shown <= 1 || is_element && (shown == 0 || is_class()));
            excuse_only_option(object);
        }
    }

    pub(super) fn written(&self, value: &'e Expr) -> Written<'e> {
        match &value.kind {
            ExprKind::Literal(Literal::Text(text)) => Written::Text(text, value.span.clone()),
            ExprKind::Sequence(Collection::List, items) => {
                let before_spread =
                    items.iter().take_while(|item| !matches!(item.kind, ExprKind::Operation(Operator::Spread, _)));
                Written::List(before_spread.map(|item| self.written(item)).collect())
            }
            ExprKind::Object(entries) if self.dialect().has_option_objects => {
                let named = entries.iter().filter_map(|entry| {
                    Some((entry.name()?, entry.key.as_ref()?.span.clone(), self.written(&entry.value)))
                });
                let spans =
                    entries.iter().flat_map(|entry| entry.key.iter().chain([&*entry.value])).map(|part| &part.span);
                let listing = self.example.listing(
                    &value.span,
                    spans.filter(|span| value.span.start < span.start && span.end <= value.span.end),
                );
                let is_whole = listing == Listing::Whole && entries.iter().all(|entry| entry.name().is_some());
                Written::Object(WrittenObject { place: value.span.clone(), entries: named.collect(), is_whole })
            }
            _ => Written::Other,
        }
    }
}

/// `{ vent: { fan: true } }` shows where one option stands, and no more.
fn excuse_only_option(object: &mut WrittenObject<'_>) {
    if let [(_, _, Written::Object(inner))] = &mut object.entries[..] {
        inner.is_whole &= inner.entries.len() != 1;
        excuse_only_option(inner);
    }
}

/// Where the keywords and the keys of a call are written.
pub(super) fn named_places(arguments: &Arguments<'_, '_>) -> Vec<Span> {
    let keywords = arguments.list.iter().filter(|argument| matches!(argument.passing, Passing::Keyword(_)));
    let objects = arguments
        .list
        .iter()
        .filter_map(|it| if let Written::Object(object) = &it.value { Some(object) } else { None });
    let keys = objects.flat_map(|object| &object.entries).map(|(_, place, _)| place.clone());
    keywords.map(|argument| argument.place.clone()).chain(keys).filter(|place| !place.is_empty()).collect()
}
