//! The calls of an example: what is called, whether some overload takes the arguments, and what comes back.

use super::arguments::{has_function, named_places};
use super::evaluation::Evaluation;
use super::idioms;
use super::members::Access;
use super::uses::{Ending, Fault, FaultKind, Sought};
use super::values::{Evaluated, Trail};
use crate::base::limits;
use crate::base::text::Span;
use crate::semantic::callable::Callable;
use crate::semantic::calls::arguments::{Argument, Arguments, Binding, Mismatch, MismatchKind, Passing, Written};
use crate::semantic::calls::overloads::Callables;
use crate::semantic::calls::results::Candidate;
use crate::semantic::model::{Inference, Solver};
use crate::semantic::reason::Reason;
use crate::semantic::ty::{ClassType, Type, TypeKind};
use crate::syntax::ast::{Call, CallForm, Expr, ExprKind};
use crate::syntax::example::{Framing, Listing};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Result,
    Nothing,
}

/// One call into a library.
pub(super) struct CallSite<'c, 'e, 't> {
    /// The name of its callee.
    at: Span,
    callee: Type<'t>,
    pub(super) trail: Trail<'t>,
    pub(super) arguments: &'c Arguments<'e, 't>,
    pub(super) callables: &'c Callables<'t>,
    /// It has no arguments, and may only list what there is.
    is_listed: bool,
}

impl<'e, 't> Evaluation<'_, 'e, 't> {
    pub(super) fn call(&mut self, whole: &'e Expr, call: &'e Call, need: Need) -> Option<Evaluated<'t>> {
        let result = self.guarded(idioms::may_fail(call), |this| match call.form {
            CallForm::Struct => this.struct_literal(call),
            _ => this.plain_call(whole, call, need),
        });
        idioms::narrowed_by(call).into_iter().for_each(|name| self.variables.doubt(name));
        result
    }

    fn struct_literal(&mut self, call: &'e Call) -> Option<Evaluated<'t>> {
        let made = self.declared(&call.callee);
        made.trail
            .iter()
            .filter(|_| call.callee.applied().0.path().is_some())
            .for_each(|trail| self.fields(trail, &call.arguments));
        call.arguments.iter().for_each(|argument| self.discard(&argument.value));
        Some(made.giving(made.ty, ""))
    }

    fn plain_call(&mut self, whole: &'e Expr, call: &'e Call, need: Need) -> Option<Evaluated<'t>> {
        let callee = match &call.callee.kind {
            ExprKind::Attribute(owner, name) => {
                self.reading(Inference::Bodies, |this| this.attribute(owner, name, Access::Method))
            }
            ExprKind::Name(name) if name == "super" => self
                .base
                .as_ref()
                .filter(|_| self.dialect().is_structural())
                .map(|it| self.derived(it, Solver::class_of)),
            _ => Some(self.reading(Inference::Bodies, |this| this.value(&call.callee))),
        };
        let given: Vec<_> = call.type_arguments.iter().map(|written| self.declared(written)).collect();
        let type_arguments = given.iter().map(|declared| declared.ty).collect();
        let Some((callee, trail)) = callee.and_then(|it| Some((it.clone(), it.trail?))) else {
            return self.readers_call(call);
        };
        let (solver, callables) = (self.solver(), self.solver().callables(callee.ty, call.form));
        let mut arguments = Arguments { type_arguments, ..self.arguments(whole, call, &callables) };
        self.excuse_samples(call, callee.ty, &mut arguments);
        for (own, argument) in arguments.list.iter_mut().zip(&call.arguments).filter(|(_, it)| !has_function(&it.value))
        {
            own.ty = Some(self.reading(Inference::Declarations, |this| this.value(&argument.value)).ty);
        }
        let matches: Vec<_> =
            callables.overloads.iter().map(|overload| solver.match_arguments(overload, &arguments)).collect();
        let chosen = self.solver().choose(callables.overloads.iter().zip(&matches).collect(), &arguments);
        for (index, argument) in call.arguments.iter().enumerate().filter(|(_, it)| has_function(&it.value)) {
            let expected = callee.giving(self.expected(&callables, &chosen, &arguments, index), "");
            arguments.list[index].ty = Some(self.expecting(&argument.value, &expected).ty);
        }
        if !trail.is_foreign {
            let at = match &call.callee.kind {
                ExprKind::Attribute(_, name) => name.span.clone(),
                ExprKind::Name(_) => call.callee.span.clone(),
                _ => whole.span.clone(),
            };
            // A type argument brings in what another package asks for, and so that package's excuse.
            let mut trails = [&trail].into_iter().chain(given.iter().filter_map(|declared| declared.trail.as_ref()));
            let excuse = trails.find_map(|trail| self.excuse(&whole.span, &[self.example.slice(&at)], trail));
            let is_listed = call.arguments.is_empty() && self.is_sample(call);
            let site = CallSite {
                at,
                is_listed,
                callee: callee.ty,
                trail: Trail { excuse, ..(*trail).clone() },
                arguments: &arguments,
                callables: &callables,
            };
            let before = self.uses.len();
            self.reading(Inference::Bodies, |this| this.judge(call, &site, &chosen));
            self.uses[before..].iter_mut().for_each(|used| used.callee = Some(site.at.clone()));
        }
        let result = || callee.giving(self.solver().result(callee.ty, &chosen, &arguments), "()");
        let giver = (self.is_paired() && !trail.is_foreign).then(|| trail.export().into());
        (need == Need::Result).then(|| result().with(|result| result.giver = giver))
    }

    /// The type that any of the `chosen` overloads asks of one argument, given the others.
    fn expected(
        &self,
        callables: &Callables<'t>,
        chosen: &[Candidate<'_, 'e, 't>],
        arguments: &Arguments<'e, 't>,
        index: usize,
    ) -> Type<'t> {
        let of_candidate = |&candidate @ (callable, binding): &Candidate<'_, 'e, 't>| {
            let solver = self.solver();
            let scope = solver.solved(callable.scope, &solver.solve(candidate, arguments));
            let declared = binding.slots[index].and_then(|slot| solver.parameter_type(callable, slot, scope));
            declared.unwrap_or_else(|| solver.unknown(Reason::Arguments(callable.name().to_owned())))
        };
        let solver = self.solver();
        solver
            .union(chosen.iter().map(of_candidate).chain(callables.doubt.clone().map(|reason| solver.unknown(reason))))
    }

    fn judge(&mut self, call: &'e Call, site: &CallSite<'_, 'e, 't>, chosen: &[Candidate<'_, 'e, 't>]) {
        let overloads = &site.callables.overloads;
        if site.arguments.listing == Listing::Unreadable {
            let why = site.trail.excuse.clone().unwrap_or("its arguments do not parse".into());
            return self.record_call(&site.at, &site.trail, None, Ending::Unverifiable(why));
        } else if overloads.is_empty() {
            return self.judge_without_signature(call, site);
        }
        let is_chosen = |overload: &&Callable<'t>| chosen.iter().any(|(own, _)| std::ptr::eq(*own, *overload));
        let (before, mut bound) = (self.uses.len(), Vec::new());
        // The function behind overloads takes a call when it runs, but no compiler sees it.
        let is_compiled = self.is_paired() && self.dialect().is_structural() && !self.allows_subclasses();
        let others = overloads.iter().filter(|it| !(is_chosen(it) || it.is_hidden && is_compiled));
        for overload in chosen.iter().map(|(own, _)| *own).chain(others) {
            let mut binding = self.solver().bind(overload, site.arguments);
            if self.example.framing == Framing::Span {
                // Only the words in a span are meant as they stand.
                binding.mismatches.retain(|mismatch| mismatch.kind.word().is_some());
                binding.doubts.retain(|(_, reason)| !matches!(reason, Reason::Elided(_)));
            }
            if binding.mismatches.is_empty() && binding.doubts.is_empty() {
                self.record_call(&site.at, &site.trail, Some(overloads[0].symbol), Ending::Holds);
                bound.clear();
                break;
            }
            // An overload that an argument's type rules out may still verify the call, but never supplies the fault.
            let counts = is_chosen(&overload) || overload.is_hidden || !self.dialect().is_structural();
            bound.extend(counts.then_some((overload, binding)));
        }
        if !bound.is_empty() {
            self.judge_misfit(site, bound);
        }
        if self.is_paired() && site.trail.excuse.is_none() {
            self.check_argument_types(call, site, chosen, before);
        }
        // A subclass may make a method async.
        let is_exact = site.trail.owner.is_none_or(|owner| owner.class_type().is_none_or(ClassType::is_exact));
        if site.trail.excuse.is_none()
            && is_exact
            && !site.trail.release.is_installed()
            && site.callables.doubt.is_none()
        {
            let awaiting = self.handlings.awaiting(&self.solver(), call, overloads);
            self.uses.get_mut(before).into_iter().for_each(|used| used.awaiting = awaiting);
        }
    }

    /// Of a call that no overload surely takes.
    fn judge_misfit(&mut self, site: &CallSite<'_, 'e, 't>, mut bound: Vec<(&Callable<'t>, Binding<'e, 't>)>) {
        // Report against the nearest overload: one that knows the keywords beats one that takes as many arguments.
        bound.sort_by_key(|(overload, it)| {
            let is_refusal = !it.mismatches.is_empty();
            (
                is_refusal,
                is_refusal && overload.is_hidden,
                it.mismatches.iter().filter(|it| it.kind.word().is_some()).count(),
                it.mismatches.len(),
                it.doubts.len(),
                // The one that lacks the fewest keys.
                it.mismatches
                    .iter()
                    .filter(|it| it.kind == MismatchKind::MissingKey)
                    .map(|it| it.explanation.len())
                    .max(),
            )
        });
        let (overload, binding) = bound.swap_remove(0);
        let symbol =
            Some(overload.symbol).filter(|own| !own.file.is_detached()).or(site.trail.declarations.declaration());
        for (place, reason) in binding.doubts {
            self.record_call(place.as_ref().unwrap_or(&site.at), &site.trail, symbol, reason.into());
        }
        let hidden = || overload.is_hidden.then(|| Reason::Arguments(site.trail.label.clone()));
        let listed = site.is_listed.then_some(Reason::Listed);
        let doubt = (!binding.mismatches.is_empty())
            .then(|| listed.or(site.callables.doubt.clone()).or_else(hidden).or_else(|| self.doubt_of_owner(site)))
            .flatten();
        for mut mismatch in binding.mismatches {
            bound.iter().flat_map(|(_, other)| &other.mismatches).for_each(|other| mismatch.add_values_of(other));
            let ending = match doubt.clone().or_else(|| self.doubt_of_mismatch(site, overload, mismatch.kind)) {
                Some(reason) => reason.into(),
                None => self.fault(site, Some(overload), &mismatch),
            };
            let place =
                mismatch.place.as_ref().filter(|place| !place.is_empty() && mismatch.kind != MismatchKind::MissingKey);
            self.record_call(place.unwrap_or(&site.at), &site.trail, symbol, ending);
        }
    }

    fn fault(
        &self,
        site: &CallSite<'_, 'e, 't>,
        overload: Option<&Callable<'t>>,
        mismatch: &Mismatch<'e, 't>,
    ) -> Ending<'t> {
        let name = site.trail.label.rsplit(['.', ':']).next().unwrap_or_default();
        let kind = match mismatch.kind {
            MismatchKind::Value(_) => FaultKind::Value,
            _ => FaultKind::Arguments(
                overload.map(|it| it.display(if it.constructs.is_some() { it.name() } else { name })),
            ),
        };
        let sought = mismatch.kind.word().map(|_| Sought::Name(mismatch.accepted.clone()));
        Ending::Fails(Fault::new(kind, format!("`{}` {}", site.trail.label, mismatch.describe()), sought))
    }

    /// It is lost, an enum, or something that cannot be called.
    fn judge_without_signature(&mut self, call: &'e Call, site: &CallSite<'_, 'e, 't>) {
        let (solver, declaration) = (self.solver(), site.trail.declarations.declaration());
        if let ([Argument { passing: Passing::Position, value: Written::Text(text, place), .. }], Some(values)) =
            (&site.arguments.list[..], solver.enum_values(site.callee))
        {
            let ending =
                solver.invalid_value((text, place), values).map_or(Ending::Holds, |it| self.fault(site, None, &it));
            return self.record_call(place, &site.trail, declaration, ending);
        }
        let alternatives = solver.present_alternatives(site.callee);
        let is_object = !alternatives.is_empty()
            && alternatives
                .iter()
                .all(|one| !matches!(one.0, TypeKind::Module(_) | TypeKind::Class(_) | TypeKind::Function(_)));
        let name = call.callee.last_name().unwrap_or_default();
        let doubt = (site.callables.doubt.clone())
            .or_else(|| {
                (!is_object || self.dialect().is_fully_typed() || call.form != CallForm::Plain)
                    .then(|| Reason::Arguments(site.trail.label.clone()))
            })
            .or_else(|| self.surroundings.supplied.contains(name).then(|| Reason::Spelled("an example".into())))
            .or_else(|| {
                (self.dialect().is_structural() && self.allows_subclasses()).then(|| Reason::Value(name.to_owned()))
            })
            .or_else(|| self.allows_subclasses().then(|| solver.subclass_with(site.callee, "__call__"))?)
            .or_else(|| self.doubt_of_owner(site));
        match doubt {
            Some(Reason::Reader) => {}
            // Whatever a loader gives, it cannot be called.
            Some(reason) if self.is_paired() && self.is_plain_module(site, &reason) => {
                let explanation = format!("there is no default export for `{}` to call", site.trail.label);
                self.record_call(&site.at, &site.trail, None, Ending::failure(FaultKind::Import, explanation));
            }
            Some(reason) => {
                let is_noted = self
                    .uses
                    .iter()
                    .rev()
                    .take(limits::CHAIN)
                    .any(|it| it.at == site.at && matches!(it.ending, Ending::Unverifiable(_)));
                for place in (!is_noted).then(|| site.at.clone()).into_iter().chain(named_places(site.arguments)) {
                    self.record_call(&place, &site.trail, None, reason.clone().into());
                }
            }
            None => {
                let explanation = format!(
                    "`{}` has the type `{}`, which cannot be called,",
                    site.trail.label,
                    solver.describe(site.callee)
                );
                self.record_call(
                    &site.at,
                    &site.trail,
                    declaration,
                    Ending::failure(FaultKind::Arguments(None), explanation),
                );
            }
        }
    }

    /// Whether the callee is a module that has names, and no value of its own.
    fn is_plain_module(&self, site: &CallSite<'_, 'e, 't>, doubt: &Reason) -> bool {
        let module = &site.trail.declarations;
        let is_required_whole = self.dialect().is_structural()
            && matches!(site.callee.0, TypeKind::Module(_))
            && self.model().member(module, "default").is_absent();
        module.module().is_some() && (*doubt == Reason::WholeModule || is_required_whole)
    }

    /// Why a subclass, which stands in the place of a declared class, may take a call that this does not.
    fn doubt_of_owner(&self, site: &CallSite<'_, 'e, 't>) -> Option<Reason> {
        let name = self.example.slice(&site.at);
        let may_take = |subclass: &Type<'t>| {
            let solver = self.solver();
            let method = solver.attribute(*subclass, name);
            let callables = solver.callables(method.ty, site.arguments.form);
            let takes = |overload| solver.bind(overload, site.arguments).mismatches.is_empty();
            // One that lacks it only extends another class of the same name.
            !method.presence.is_undeclared() && (callables.doubt.is_some() || callables.overloads.iter().any(takes))
        };
        self.solver().receivers(site.trail.owner.filter(|_| self.allows_subclasses())?).into_iter().find_map(|owner| {
            let declared = owner.class_type().filter(|class| !class.is_exact())?;
            let is_open = self.solver().subclasses(owner).is_none_or(|all| all.iter().any(may_take));
            (is_open || !self.semantics().describes_instances(&self.model().mro(declared.class)))
                .then(|| Reason::Subclass(declared.class.name().to_owned()))
        })
    }

    /// Why one argument may work, though the declaration does not take it.
    fn doubt_of_mismatch(
        &self,
        site: &CallSite<'_, 'e, 't>,
        overload: &Callable<'t>,
        kind: MismatchKind<'_>,
    ) -> Option<Reason> {
        let (model, solver) = (self.model(), self.solver());
        let Some(key) = kind.word() else {
            // A decorator may put an instance in the place of its class, whose methods then take no receiver.
            let class = site.trail.owner.filter(|owner| solver.is_class_object(*owner))?.class_type()?.class;
            return model
                .wrappers_of(class)
                .iter()
                .find(|wrapper| wrapper.changes_count)
                .map(|wrapper| wrapper.reason.clone());
        };
        let by_skill = || {
            let plugin = self
                .surroundings
                .plugin_of(&site.trail.release.name, key)
                .map(|plugin| Reason::Plugin(plugin.to_owned()));
            plugin.or_else(|| self.surroundings.supplied.contains(key).then(|| Reason::Spelled("an example".into())))
        };
        // A `TypedDict` makes a plain dictionary, which may have the keys of any subclass.
        let by_subclass = || {
            let class = overload.constructed_class().filter(|class| model.mro(*class).extends_known("TypedDict"))?;
            let has_it =
                model.subclasses(class).is_none_or(|all| all.iter().any(|own| !own.children_named(key).is_empty()));
            has_it.then(|| Reason::Subclass(class.name().to_owned()))
        };
        let declared =
            Some(overload.symbol).filter(|own| !own.file.is_detached()).or(site.trail.declarations.declaration());
        let by_code = || {
            self.semantics()
                .may_take_undeclared(model, self.example.language, declared?, key)
                .map(|file| Reason::Spelled(file.to_owned()))
        };
        let by_import = || by_skill().or_else(|| self.added_by_an_import(declared?, key));
        matches!(kind, MismatchKind::InterfaceKey(_)).then(by_import).flatten().or_else(by_subclass).or_else(by_code)
    }
}
