//! Matches arguments to parameters, for a call on a page, in a fence and in a library's own code alike.

use super::arguments::{Arguments, Binding, Mismatch, MismatchKind, Passing};
use crate::base::text::{Span, counted};
use crate::semantic::callable::{Callable, Fate, Keywords};
use crate::semantic::languages::dialect::ArgumentStyle;
use crate::semantic::model::Solver;
use crate::semantic::reason::Reason;
use crate::semantic::ty::{Scope, Type, TypeKind};
use crate::syntax::ast::{CallForm, ParameterKind};
use crate::syntax::example::Listing;
use crate::syntax::signature::Parameter;

impl<'t> Solver<'t> {
    /// By the declared parameters alone: no decorator and no body is read.
    pub(in crate::semantic) fn match_arguments<'a>(
        &self,
        callable: &Callable<'t>,
        arguments: &Arguments<'a, 't>,
    ) -> Binding<'a, 't> {
        let (parameters, mut binding) = (&callable.signature.parameters, Binding::default());
        let rest = parameters.iter().position(|own| own.kind == ParameterKind::Variadic);
        let places = parameters.iter().take_while(|own| own.is_positional()).count();
        let (mut given, mut is_taken) = (0, vec![false; parameters.len()]);
        let (mut needs_receiver, mut is_aligned, mut surplus) =
            (callable.is_unbound && callable.receiver.is_some(), true, None);
        for argument in &arguments.list {
            let slot = match argument.passing {
                Passing::Many => {
                    is_aligned = false;
                    None
                }
                Passing::Position if !is_aligned || std::mem::take(&mut needs_receiver) => None,
                Passing::Position => {
                    given += 1;
                    let slot = if given <= places {
                        Some((given - 1, 0))
                    } else {
                        rest.map(|rest| (rest, given - 1 - places))
                    };
                    surplus = surplus.or(slot.is_none().then(|| argument.place.clone()));
                    slot
                }
                Passing::Keyword(keyword) => {
                    match_keyword(callable, (keyword, &argument.place), &is_taken, &mut binding).map(|index| (index, 0))
                }
            };
            slot.into_iter().for_each(|(index, _)| is_taken[index] = true);
            binding.slots.push(slot);
        }
        let is_left_out =
            |(own, is_taken): (&Parameter<'t>, &bool)| !is_taken && own.is_required() && own.annotation.is_some();
        let is_missing = |(own, is_taken): &(&Parameter<'t>, &bool)| {
            !**is_taken && self.is_required(own, self.with_explicit(callable, &arguments.type_arguments))
        };
        let (place, explanation) = match surplus {
            // A component is given its props, whether or not it takes them.
            _ if arguments.listing != Listing::Whole || arguments.form == CallForm::Element => return binding,
            None if !is_aligned => return binding,
            _ if needs_receiver || callable.signature.has(ParameterKind::Unreadable) => {
                return Binding {
                    slots: binding.slots,
                    mismatches: Vec::new(),
                    doubts: vec![(None, Reason::Arguments(callable.name().into()))],
                };
            }
            Some(place) => (Some(place), format!("takes {}, but is given {given}", self.at_most(places))),
            None => {
                match Vec::from_iter(parameters.iter().zip(&is_taken).filter(is_missing).map(|(own, _)| own.label())) {
                    missing if missing.is_empty() => {
                        // It runs, but only the compiler knows whether the type lets it be left out.
                        let left_out = parameters.iter().zip(&is_taken).find(|&pair| is_left_out(pair));
                        binding.doubts.extend(left_out.map(|(own, _)| (None, Reason::Elided(own.label().to_owned()))));
                        return binding;
                    }
                    missing => (None, format!("also requires `{}`", missing.join("`, `"))),
                }
            }
        };
        binding.mismatches.push(Mismatch { place, kind: MismatchKind::Count, explanation, accepted: Vec::new() });
        binding
    }

    fn at_most(&self, places: usize) -> String {
        let noun = if self.dialect().arguments == ArgumentStyle::ByName { "positional argument" } else { "argument" };
        if places == 0 { format!("no {noun}") } else { format!("at most {}", counted(places, noun)) }
    }

    /// Where types are structural, only a type shows that an argument is needed, and one that may be `void` is not.
    pub(in crate::semantic) fn is_required(&self, parameter: &Parameter<'t>, scope: Scope<'t>) -> bool {
        if !parameter.is_required() || !self.dialect().is_structural() {
            return parameter.is_required();
        }
        let may_be_void = |one: &Type<'t>| {
            one.is_builtin(&["undefined"]) || one.reason().is_some_and(|it| !it.is_supplier() || *it == Reason::Limit)
        };
        parameter
            .annotation
            .is_some_and(|it| !self.alternatives(self.resolve_annotation(it, scope)).iter().any(may_be_void))
    }

    /// Whether a call works, as far as names, counts and literal values show.
    pub(in crate::semantic) fn bind<'a>(
        &self,
        callable: &Callable<'t>,
        arguments: &Arguments<'a, 't>,
    ) -> Binding<'a, 't> {
        let mut binding = self.match_arguments(callable, arguments);
        for mut mismatch in std::mem::take(&mut binding.mismatches) {
            let is_explained = !binding.mismatches.is_empty() || !binding.doubts.is_empty();
            let fate = match mismatch.kind {
                MismatchKind::Name(keyword) => self.undeclared_keyword(callable, keyword),
                // An unknown keyword is most often the missing one, by another name.
                _ if mismatch.place.is_none()
                    && is_explained
                    && !callable.signature.has(ParameterKind::KeywordVariadic) =>
                {
                    Fate::Taken
                }
                _ if mismatch.place.is_some() && self.semantics().takes_more(callable) => Fate::Taken,
                _ => self.doubt_of_count(callable).map_or(Fate::Refused(None), Fate::Unknown),
            };
            match fate {
                Fate::Taken => {}
                Fate::Unknown(reason) => binding.doubts.push((mismatch.place, reason)),
                Fate::Refused(by) => {
                    mismatch
                        .explanation
                        .extend(by.map(|callee| format!(" (nor does `{callee}`, which it hands the rest to)")));
                    binding.mismatches.push(mismatch);
                }
            }
        }
        if arguments.listing == Listing::Whole || arguments.list.len() == 1 || !self.dialect().has_option_objects {
            self.check_values(callable, arguments, &mut binding);
        }
        binding.doubts.extend(self.doubt_of_rest(callable).map(|reason| (None, reason)));
        let doubt = || callable.doubt.clone().or_else(|| self.semantics().may_be_replaced(self.model, callable));
        if let Some(reason) = (!binding.mismatches.is_empty()).then(doubt).flatten() {
            binding.doubts.extend(binding.mismatches.drain(..).map(|mismatch| (mismatch.place, reason.clone())));
        }
        binding
    }

    pub(in crate::semantic) fn undeclared_keyword(&self, callable: &Callable<'t>, keyword: &str) -> Fate {
        let is_declared = callable.signature.parameters.iter().any(|own| own.name == Some(keyword) && own.is_single());
        let refused_by = match callable.signature.has(ParameterKind::KeywordVariadic) {
            true => match self.deeper(|| self.semantics().collected_keyword(self, callable, keyword)) {
                Some(Fate::Taken) => return Fate::Taken,
                Some(Fate::Refused(by)) => by.filter(|_| !is_declared),
                Some(Fate::Unknown(reason)) => return Fate::Unknown(reason),
                None => return Fate::Unknown(Reason::Limit),
            },
            false => None,
        };
        let wrapper = self.model.wrappers(callable).into_iter().find(|wrapper| wrapper.may_take(keyword));
        wrapper.map_or(Fate::Refused(refused_by), |wrapper| Fate::Unknown(wrapper.reason))
    }

    /// Why too few or too many arguments may work all the same.
    pub(in crate::semantic) fn doubt_of_count(&self, callable: &Callable<'t>) -> Option<Reason> {
        let mut wrappers = self.model.wrappers(callable).into_iter();
        wrappers
            .find(|it| it.changes_count || matches!(it.keywords, Keywords::Dispatched))
            .map(|wrapper| wrapper.reason)
    }

    /// A function that takes anything only hands it on, and a rest parameter may be a tuple of some length.
    fn doubt_of_rest(&self, callable: &Callable<'t>) -> Option<Reason> {
        let parameters = &callable.signature.parameters;
        let rest = parameters.iter().find(|own| own.kind == ParameterKind::Variadic)?;
        let is_list =
            |one: &Type<'t>| one.is_builtin(&["Array"]) || one.is_any() || matches!(one.0, TypeKind::Parameter(_));
        let is_open = match rest.annotation {
            Some(written) if self.dialect().is_structural() => {
                !self.alternatives(self.resolve_annotation(written, callable.scope)).iter().all(is_list)
            }
            _ => {
                parameters.len() == 2
                    && parameters[1].kind == ParameterKind::KeywordVariadic
                    && rest.name == Some("args")
            }
        };
        is_open.then(|| Reason::Arguments(callable.name().to_owned()))
    }
}

/// The parameter of that name, if it is free.
fn match_keyword<'a, 't>(
    callable: &Callable<'t>,
    (keyword, place): (&'a str, &Span),
    is_taken: &[bool],
    binding: &mut Binding<'a, 't>,
) -> Option<usize> {
    let parameters = &callable.signature.parameters;
    let named = parameters.iter().position(|own| own.is_single() && own.name == Some(keyword));
    let (kind, explanation, accepted) = match named.map(|index| (parameters[index].kind, is_taken[index])) {
        Some((ParameterKind::PositionalOnly, _)) => {
            (MismatchKind::Name(keyword), format!("takes `{keyword}` only by position"), Vec::new())
        }
        Some((_, true)) => (MismatchKind::Count, format!("is given `{keyword}` twice"), Vec::new()),
        Some(_) => return named,
        None => {
            let names = parameters.iter().filter(|own| own.is_single()).filter_map(|own| own.name).collect();
            (MismatchKind::Name(keyword), format!("takes no argument `{keyword}`"), names)
        }
    };
    binding.mismatches.push(Mismatch { place: Some(place.clone()), kind, explanation, accepted });
    None
}
