//! The plain type errors that are looked for where two commits are compared.

use super::calls::CallSite;
use super::evaluation::Evaluation;
use super::uses::{Ending, Evidence, FaultKind};
use super::values::Evaluated;
use crate::base::text::counted;
use crate::semantic::callable::Callable;
use crate::semantic::calls::arguments::{Arguments, Binding, Written};
use crate::semantic::calls::overloads::Callables;
use crate::semantic::calls::results::Candidate;
use crate::semantic::ty::TypeKind;
use crate::syntax::ast::{Argument, Call, CallForm, Expr, ExprKind, Variable};
use crate::syntax::signature::TypeParameter;

/// Whether `count` type arguments fit these parameters, which may have defaults. Lifetimes are not counted.
fn takes(parameters: &[TypeParameter<'_>], count: usize) -> bool {
    let types = || parameters.iter().filter(|own| !own.is_lifetime());
    (types().filter(|own| own.default.is_none()).count()..=types().count()).contains(&count)
}

impl<'e, 't> Evaluation<'_, 'e, 't> {
    /// Records each use of a name that is imported, so that it has a row of its own once the import fails.
    pub(super) fn note_imported_name(&mut self, expr: &Expr, value: &Evaluated<'t>) {
        let Some((name, trail)) = expr.name().zip(value.trail.as_deref()).filter(|_| self.is_paired()) else {
            return;
        };
        let is_imported = self.variables.get(name).is_none_or(|local| local.import.is_some());
        let declared = trail.declarations.declaration().filter(|_| is_imported && trail.premises.all().is_empty());
        if declared.is_some() && self.excuse(&expr.span, &[name], trail).is_none() {
            self.record(&expr.span, trail, declared, Ending::Holds);
        }
    }

    /// Records the use of a type that is `written` with arguments or lifetimes, and whether it takes as many.
    pub(super) fn count_type_arguments(&mut self, written: &Expr, named: &Evaluated<'t>) {
        let ((generic, arguments), lifetimes) = (written.applied(), written.lifetimes());
        // Python's generics take any number when the code runs.
        let is_counted = arguments.len() + lifetimes > 0 && self.is_paired() && !self.dialect().types_are_values;
        let Some(trail) = named.trail.as_deref().filter(|trail| is_counted && trail.excuse.is_none()) else { return };
        let Some(declared) = trail.declarations.declarations().find(|it| it.definition.kind.is_type()) else { return };
        let parameters = self.model().type_parameters(declared);
        let own_lifetimes = parameters.iter().filter(|own| own.is_lifetime()).count();
        // The lifetimes may all be left out, and so may the types in a path.
        let fits =
            (arguments.is_empty() || takes(&parameters, arguments.len())) && [0, own_lifetimes].contains(&lifetimes);
        let at = if let ExprKind::Attribute(_, name) = &generic.kind { &name.span } else { &generic.span };
        self.record(at, trail, Some(declared), Ending::Holds);
        let recorded = self.uses.iter_mut().rev().find(|used| used.at == *at);
        recorded.into_iter().filter(|_| !fits).for_each(|used| used.evidence = Evidence::IllTyped);
    }

    /// Gives the call at `index` of the uses its [`Evidence`].
    pub(super) fn check_argument_types(
        &mut self,
        call: &'e Call,
        site: &CallSite<'_, 'e, 't>,
        chosen: &[Candidate<'_, 'e, 't>],
        index: usize,
    ) {
        let has_other_types = |&candidate: &Candidate<'_, 'e, 't>| {
            // A macro may implement the same trait for another type.
            candidate.0.symbol.implemented_trait().is_none() && self.solver().is_ill_typed(candidate, site.arguments)
                || self.has_other_type_arguments(call, candidate.0)
        };
        let is_mistyped = site.callables.doubt.is_none() && chosen.iter().all(has_other_types);
        let has_own_type = |argument: &Argument| {
            matches!(argument.value.kind, ExprKind::Name(_) | ExprKind::Attribute(..) | ExprKind::Call(_))
        };
        let evidence = if is_mistyped {
            Evidence::IllTyped
        } else if call.arguments.iter().all(has_own_type) {
            Evidence::TypedCall
        } else {
            Evidence::None
        };
        // Without a compiler the call may still run, so it only counts beside a change of that parameter.
        let is_rejected = is_mistyped && self.semantics().is_type_checked(self.example.language);
        let Some(used) = self.uses.get_mut(index) else { return };
        used.evidence = evidence;
        if is_rejected && matches!(used.ending, Ending::Holds) {
            let explanation = format!("`{}` is given an argument of another type than it takes", site.trail.label);
            used.ending = Ending::failure(FaultKind::Arguments(None), explanation);
        }
    }

    /// Whether `call` spells out more or fewer type arguments than the function takes.
    fn has_other_type_arguments(&self, call: &Call, callable: &Callable<'t>) -> bool {
        let (given, declared) = (call.type_arguments.len(), &callable.signature.type_parameters);
        given > 0 && self.dialect().is_structural() && callable.constructs.is_none() && !takes(declared, given)
    }

    /// Meets the uses in a decorator. One without brackets is called with what it stands on.
    pub(super) fn decorator(&mut self, decorator: &'e Expr) {
        if !self.is_paired() || !self.dialect().types_are_values || decorator.path().is_none() {
            return self.discard(decorator);
        }
        let Evaluated { ty, trail: Some(trail) } = self.value(decorator) else { return };
        let (solver, arguments) = (self.solver(), Arguments::of_types(&[self.own().ty]));
        let Callables { overloads, doubt } = solver.callables(ty, CallForm::Plain);
        let mismatches: Option<Vec<_>> =
            overloads.iter().map(|it| solver.bind(it, &arguments).mismatches.pop()).collect();
        if let Some([first, ..]) = mismatches.as_deref().filter(|_| doubt.is_none() && trail.excuse.is_none()) {
            self.reject(decorator, &first.describe());
        }
    }

    /// Records the keys and strings of an object literal that the type of its variable does not take, or requires.
    pub(super) fn check_literal(&mut self, value: &'e Expr, declared: &Evaluated<'t>) {
        let Some(trail) = declared.trail.as_deref().filter(|_| self.is_paired()) else { return };
        let Written::Object(literal) = self.written(value) else { return };
        let Binding { mismatches, doubts, .. } = self.solver().check_literal(&literal, declared.ty);
        let failures = mismatches.iter().map(|it| {
            let explanation = format!("`{}` {}", trail.label, it.describe());
            (it.place.clone(), Ending::failure(FaultKind::Arguments(None), explanation))
        });
        for (place, ending) in failures.chain(doubts.into_iter().map(|(place, reason)| (place, reason.into()))) {
            self.record_call(place.as_ref().unwrap_or(&value.span), trail, None, ending);
        }
    }

    /// Fails the call whose results `variable` takes, if it has another number of them.
    pub(super) fn count_results(&mut self, variable: &Variable, given: &Evaluated<'t>) {
        let is_counted = self.is_paired() && self.dialect().has_result_lists && given.ty.reason().is_none();
        let (Some(call), [target], true) =
            (variable.value.as_ref().and_then(Expr::call), &variable.targets[..], is_counted)
        else {
            return;
        };
        let wanted = if let ExprKind::Sequence(_, targets) = &target.kind { targets.len() } else { 1 };
        let results = match given.ty.builtin() {
            Some(("tuple" | "()", results)) => results.len(),
            _ if matches!(given.ty.0, TypeKind::Union(_)) => return,
            _ => 1,
        };
        if results != wanted {
            self.reject(&call.callee, &format!("has {}, not {wanted}", counted(results, "result")));
        }
    }

    /// Fails the last use that names `callee`, if it held.
    pub(super) fn reject(&mut self, callee: &Expr, predicate: &str) {
        let last = self.uses.iter_mut().rev().find(|used| used.at.end == callee.span.end);
        if let Some(used) = last.filter(|used| matches!(used.ending, Ending::Holds)) {
            let explanation = format!("`{}` {predicate}", used.export);
            used.ending = Ending::failure(FaultKind::Arguments(None), explanation);
        }
    }
}
