//! What a call returns, and what it expects of each argument.

use super::arguments::{Argument, Arguments, Binding, MismatchKind, Passing};
use super::overloads::Callables;
use crate::base::interner::ById;
use crate::semantic::callable::{Callable, WrappedResult};
use crate::semantic::model::{Inference, Query, Solver};
use crate::semantic::reason::Reason;
use crate::semantic::ty::{ClassType, Overload, Scope, Spelling, Subclass, Type, TypeKind};
use crate::semantic::types::generics::Solutions;
use crate::syntax::ast::{self, CallForm, ExprKind, Literal, ParameterKind};
use crate::syntax::signature::TypeParameter;

/// One overload that may take a call, with how it does.
pub(in crate::semantic) type Candidate<'c, 'a, 't> = (&'c Callable<'t>, &'c Binding<'a, 't>);

impl<'t> Solver<'t> {
    pub(in crate::semantic) fn call_with(&self, callee: Type<'t>, arguments: &[Type<'t>]) -> Type<'t> {
        self.call(callee, &Arguments::of_types(arguments))
    }

    /// What a call gives that nobody has to judge.
    pub(in crate::semantic) fn call(&self, callee: Type<'t>, arguments: &Arguments<'_, 't>) -> Type<'t> {
        let callables = self.callables(callee, arguments.form);
        let bindings: Vec<_> =
            callables.overloads.iter().map(|overload| self.match_arguments(overload, arguments)).collect();
        let chosen = self.choose(callables.overloads.iter().zip(&bindings).collect(), arguments);
        self.result(callee, &chosen, arguments)
    }

    /// What `callee` returns, whichever overload takes the call.
    pub(in crate::semantic) fn any_result(&self, callee: Type<'t>) -> Type<'t> {
        let mut arguments = Arguments::of_types(&[self.unknown(Reason::Unsolved)]);
        arguments.list[0].passing = Passing::Many;
        self.call(callee, &arguments)
    }

    /// The overloads that count, keywords and plain types do not rule out. Where that is none, it is all.
    pub(in crate::semantic) fn choose<'c, 'a>(
        &self,
        mut all: Vec<Candidate<'c, 'a, 't>>,
        arguments: &Arguments<'a, 't>,
    ) -> Vec<Candidate<'c, 'a, 't>> {
        let is_typed = |callable: &Callable<'t>| self.semantics().is_stub(callable.symbol.file);
        let narrow = |all: &mut Vec<Candidate<'c, 'a, 't>>, keep: &dyn Fn(&Candidate<'c, 'a, 't>) -> bool| {
            if all.len() > 1
                && let kept @ [_, ..] = &Vec::from_iter(all.iter().copied().filter(keep))[..]
            {
                *all = kept.to_vec();
            }
        };
        narrow(&mut all, &|(callable, _)| !callable.is_hidden);
        narrow(&mut all, &|(callable, _)| is_typed(callable) || callable.signature.returns.is_some());
        narrow(&mut all, &|(callable, binding)| {
            let is_collected = callable.signature.has(ParameterKind::KeywordVariadic);
            binding.mismatches.iter().all(|it| is_collected && matches!(it.kind, MismatchKind::Name(_)))
        });
        narrow(&mut all, &|&candidate| !self.is_ill_typed(candidate, arguments));
        all
    }

    /// Whether some argument is surely not assignable to its parameter.
    pub(in crate::semantic) fn is_ill_typed<'a>(
        &self,
        (callable, binding): Candidate<'_, 'a, 't>,
        arguments: &Arguments<'a, 't>,
    ) -> bool {
        let may_take = |(argument, slot): (&Argument<'a, 't>, &Option<(usize, usize)>)| {
            let given = argument.ty.filter(|ty| ty.reason().is_none())?;
            // `None` and `undefined` may stand for a default, whatever the type.
            let has_default = callable.signature.parameters.get((*slot)?.0)?.optional;
            if has_default && given.is_nothing() {
                return None;
            }
            self.is_assignable(given, self.parameter_type(callable, (*slot)?, callable.scope)?)
        };
        arguments.list.iter().zip(&binding.slots).any(|pair| may_take(pair) == Some(false))
    }

    /// The type of what goes to a parameter, or to one place of a variadic one.
    pub(in crate::semantic) fn parameter_type(
        &self,
        callable: &Callable<'t>,
        (index, place): (usize, usize),
        scope: Scope<'t>,
    ) -> Option<Type<'t>> {
        let parameter = callable.signature.parameters.get(index)?;
        let field = callable.fields.iter().find(|field| Some(field.name()) == parameter.name);
        let scope = field.zip(scope.receiver).map_or(scope, |(field, receiver)| self.member_scope(*field, receiver));
        let ty = self.resolve_annotation(parameter.annotation?, scope);
        let is_list = parameter.kind == ParameterKind::Variadic && self.dialect().is_structural();
        Some(if is_list && !ty.is_any() && !matches!(ty.0, TypeKind::Parameter(_)) {
            self.item_at(ty, Some(place))
        } else if is_list {
            self.builtin("any", [])
        } else {
            ty
        })
    }

    /// What the first `count` parameters of a callback are given, where a value of `expected` is asked for.
    pub(in crate::semantic) fn callback_parameters(&self, expected: Type<'t>, count: usize) -> Vec<Type<'t>> {
        let mut all = vec![Vec::new(); count];
        for one in self.present_alternatives(expected) {
            let Callables { overloads, doubt } = self.callables(one, CallForm::Plain);
            // In `Handler & H`, the callback itself is what `H` stands for.
            let doubt = doubt.filter(|reason| overloads.is_empty() || !matches!(reason, Reason::TypeArgument(_)));
            for (index, types) in all.iter_mut().enumerate() {
                let of_overload = |callable: &Callable<'t>| {
                    let rest = callable
                        .signature
                        .parameters
                        .iter()
                        .position(|own| own.kind == ParameterKind::Variadic)
                        .filter(|&rest| rest <= index);
                    self.parameter_type(
                        callable,
                        rest.map_or((index, 0), |rest| (rest, index - rest)),
                        self.closed(callable.scope),
                    )
                };
                match one.builtin() {
                    Some(("Callable" | "fn", &[list, _])) => types
                        .push(list.arguments().get(index).copied().unwrap_or_else(|| self.unknown(Reason::Unsolved))),
                    _ => types.extend(
                        overloads
                            .iter()
                            .filter_map(of_overload)
                            .chain(doubt.clone().map(|reason| self.unknown(reason))),
                    ),
                }
            }
        }
        all.into_iter()
            .map(|types| if types.is_empty() { self.unknown(Reason::Unsolved) } else { self.union(types) })
            .collect()
    }

    /// The names of the type parameters that a call may spell out.
    fn explicit_parameters(&self, callable: &Callable<'t>) -> Vec<&'t str> {
        let of_class = callable.constructed_class().map(|class| self.model.type_parameters(class));
        let own = of_class.as_deref().unwrap_or(&callable.signature.type_parameters);
        own.iter().filter(|own| !own.is_lifetime()).map(|own| own.name).collect()
    }

    /// The scope of `callable` with the type arguments that a call spells out. The others stay open.
    pub(in crate::semantic) fn with_explicit(&self, callable: &Callable<'t>, type_arguments: &[Type<'t>]) -> Scope<'t> {
        if type_arguments.is_empty() {
            return callable.scope;
        }
        let given: Vec<_> = self.explicit_parameters(callable).into_iter().zip(type_arguments).collect();
        self.change(callable.scope, |scope| {
            for (_, argument) in &mut scope.arguments {
                let explicit = given
                    .iter()
                    .find(|(name, _)| matches!(argument.0, TypeKind::Parameter(open) if open.name == *name));
                *argument = explicit.map_or(*argument, |(_, ty)| **ty);
            }
        })
    }

    /// What the type parameters of a call stand for, by the arguments that have been evaluated.
    pub(in crate::semantic) fn solve(
        &self,
        (callable, binding): Candidate<'_, '_, 't>,
        arguments: &Arguments<'_, 't>,
    ) -> Solutions<'t> {
        let (mut solutions, scope) = (Solutions::default(), self.with_explicit(callable, &arguments.type_arguments));
        for (name, &ty) in self.explicit_parameters(callable).into_iter().zip(&arguments.type_arguments) {
            solutions.add(name, ty);
        }
        if let Some((written, receiver)) = callable.receiver.as_ref().and_then(|own| own.annotation).zip(scope.receiver)
        {
            let takes_class = scope.symbol.definition.is_static && self.dialect().types_are_values;
            let receiver = if takes_class {
                self.class_of(receiver)
            } else if self.dialect().types_are_values {
                self.instance_of(receiver)
            } else {
                receiver
            };
            self.infer_arguments(self.resolve_annotation(written, scope), receiver, &mut solutions);
        }
        for (argument, slot) in arguments.list.iter().zip(&binding.slots) {
            if let Some((pattern, actual)) =
                slot.and_then(|slot| self.parameter_type(callable, slot, scope)).zip(argument.ty)
            {
                self.infer_arguments(pattern, actual, &mut solutions);
            }
        }
        // What is spread may go to any parameter.
        if arguments.list.iter().any(|argument| argument.passing == Passing::Many) {
            let types = (0..callable.signature.parameters.len())
                .filter_map(|index| self.parameter_type(callable, (index, 0), scope));
            types.for_each(|pattern| self.infer_arguments(pattern, self.unknown(Reason::Unsolved), &mut solutions));
        }
        solutions
    }

    /// What any of the `chosen` overloads of `callee` returns.
    pub(in crate::semantic) fn result(
        &self,
        callee: Type<'t>,
        chosen: &[Candidate<'_, '_, 't>],
        arguments: &Arguments<'_, 't>,
    ) -> Type<'t> {
        let mut results: Vec<_> =
            chosen.iter().filter(|(it, _)| it.constructs.is_none()).map(|&it| self.returned(it, arguments)).collect();
        for one in self.present_alternatives(callee) {
            match one.0 {
                TypeKind::Class(class) => results.push(self.constructed(class, chosen, arguments)),
                TypeKind::Subclass(own) if let TypeKind::Class(class) = own.base.0 => {
                    let base = self.intern(TypeKind::Instance(ClassType {
                        arguments: self.all_unsolved(class.class).into(),
                        ..class.clone()
                    }));
                    results.push(self.intern(TypeKind::Subclass(Subclass { base, ..own.clone() })));
                }
                _ if let Some(("Callable", &[_, result])) = one.builtin() => results.push(result),
                TypeKind::Function(_) | TypeKind::Module(_) => {}
                _ => results.extend(self.callables(one, arguments.form).doubt.map(|reason| self.unknown(reason))),
            }
        }
        if results.is_empty() || arguments.form == CallForm::Element {
            self.unknown(Reason::UnnamedType)
        } else {
            self.union(results)
        }
    }

    fn constructed(
        &self,
        class: &ClassType<'t>,
        chosen: &[Candidate<'_, '_, 't>],
        arguments: &Arguments<'_, 't>,
    ) -> Type<'t> {
        let own: Vec<_> = chosen.iter().filter(|(it, _)| it.constructed_class() == Some(class.class)).collect();
        let listed = self.model.type_parameters(class.class);
        let all: Vec<_> = own.iter().filter(|_| !listed.is_empty()).map(|&&it| self.solve(it, arguments)).collect();
        let argument = |(index, own): (usize, &TypeParameter<'t>)| match class.arguments.get(index) {
            Some(&given) => given,
            None if all.is_empty() => self.unsolved(own.name),
            None => self.union(all.iter().map(|solutions| self.solution(solutions, own.name))),
        };
        let instance = ClassType { arguments: listed.iter().enumerate().map(argument).collect(), ..class.clone() };
        self.semantics().made_by(self, class, self.intern(TypeKind::Instance(instance)))
    }

    fn returned(&self, candidate @ (callable, _): Candidate<'_, '_, 't>, arguments: &Arguments<'_, 't>) -> Type<'t> {
        let wrappers = self.model.wrappers(callable);
        if let Some(wrapper) = wrappers.iter().find(|wrapper| wrapper.result == WrappedResult::Unknown) {
            return self.unknown(wrapper.reason.clone());
        }
        let result = match callable.signature.returns {
            Some(written) => {
                let open = self.resolve_annotation(written, callable.scope);
                let solved =
                    || self.resolve_annotation(written, self.solved(callable.scope, &self.solve(candidate, arguments)));
                if self.is_misdeclared_generator(callable, open) {
                    self.builtin("Iterator", [self.unknown(Reason::Result(callable.name().to_owned()))])
                } else if self.open_parameters(open).is_empty() {
                    open
                } else {
                    solved()
                }
            }
            None if self.dialect().is_fully_typed() => self.builtin("()", []),
            None if self.inference == Inference::Declarations => {
                self.unknown(Reason::Result(callable.name().to_owned()))
            }
            None => self.or_commented(self.inferred(candidate, arguments), callable),
        };
        if wrappers.iter().any(|wrapper| wrapper.result == WrappedResult::Manager) {
            return self.builtin("ContextManager", [self.iterated(result)]);
        }
        let is_wrapped = self.dialect().is_structural() && callable.signature.returns.is_some();
        match (callable.signature.is_async && !is_wrapped, self.builtin(self.dialect().awaitable, [result])) {
            (false, _) => result,
            // Only its body shows whether it yields, or returns an iterator.
            (true, promise)
                if result.name().is_some_and(|name| {
                    name.ends_with("Iterator") || name.starts_with("AsyncG") || name == "AsyncIterable"
                }) =>
            {
                if self.semantics().is_stub(callable.symbol.file) || self.dialect().is_fully_typed() {
                    self.union([promise, result])
                } else {
                    result
                }
            }
            (true, promise) => promise,
        }
    }

    /// Python does not hold a generator to its annotation, which often names what it yields.
    fn is_misdeclared_generator(&self, callable: &Callable<'t>, declared: Type<'t>) -> bool {
        let names_a_class = || self.alternatives(declared).iter().any(|one| one.class_type().is_some());
        self.dialect().types_are_values && names_a_class() && callable.yields()
    }

    /// Nothing holds a comment to the code, so it counts only where the body does not tell.
    fn or_commented(&self, inferred: Type<'t>, callable: &Callable<'t>) -> Type<'t> {
        let is_known = |ty| self.alternatives(ty).iter().all(|one| one.reason().is_none() && !one.is_any());
        let written = self.semantics().commented_result(callable.symbol).filter(|_| !is_known(inferred));
        let commented = written.map(|text| self.resolve_text(text, callable.scope));
        commented.filter(|&ty| is_known(ty) && self.open_parameters(ty).is_empty()).unwrap_or(inferred)
    }

    /// From its body, where each parameter is what the call gives it.
    fn inferred(&self, (callable, binding): Candidate<'_, '_, 't>, arguments: &Arguments<'_, 't>) -> Type<'t> {
        let unknown = || self.unknown(Reason::Result(callable.name().to_owned()));
        let Some(function) = callable.function().filter(|it| it.body.is_some()) else { return unknown() };
        let has_many = arguments.list.iter().any(|argument| argument.passing == Passing::Many);
        let declared =
            &function.parameters[function.parameters.len().saturating_sub(callable.signature.parameters.len())..];
        let given = |(index, own): (usize, &'t ast::Parameter)| match binding
            .slots
            .iter()
            .position(|slot| slot.is_some_and(|(taker, _)| taker == index))
        {
            Some(argument) => arguments.list[argument].ty.map(|ty| self.without_number(ty)),
            None => own.default.as_ref().filter(|_| !has_many).and_then(|default| match &default.kind {
                ExprKind::Literal(literal) => Some(self.without_number(self.literal(literal, Spelling::Inferred))),
                ExprKind::Name(_) => {
                    Some(self.infer_in(default, self.change(callable.scope, |scope| scope.receiver = None)))
                }
                _ => None,
            }),
        };
        let given: Vec<_> = declared.iter().enumerate().map(given).collect();
        let overload = Overload { node: Some(ById(function)), scope: callable.scope, is_unbound: false };
        let result = self.remembered(Query::Result(overload, given.clone()), |solver| {
            solver.inferred_result(&solver.frame(function, callable.scope, &given))
        });
        // A subclass may override it with any other result. One that returns its receiver is taken to keep to that.
        match callable.scope.receiver.filter(|it| self.instance_of(*it) != result).and_then(|it| it.0.class_type()) {
            Some(class) if !class.is_exact() => {
                self.or_unknown(result, Reason::Subclass(class.class.name().to_owned()))
            }
            _ => result,
        }
    }

    /// No test is decided by a number, so calls that differ only in those can share their result.
    fn without_number(&self, ty: Type<'t>) -> Type<'t> {
        match ty.0 {
            TypeKind::Literal(Literal::Number(_), _) => self.literal(&Literal::Number("1".into()), Spelling::Inferred),
            _ => ty,
        }
    }
}
