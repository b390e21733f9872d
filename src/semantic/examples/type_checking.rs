//! The plain type errors that are looked for where two commits are compared.

use super::evaluation::{Evaluation, TypeChecking};
use super::uses::{Ending, Fault, FaultKind};
use super::values::{Evaluated, Trail};
use crate::base::regex;
use crate::base::text::{counted, is_among};
use crate::semantic::callable::Callable;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{Type, TypeKind};
use crate::semantic::types::attributes::Presence;
use crate::source::SourceFile;
use crate::syntax::Language;
use crate::syntax::ast::{Call, Expr, ExprKind, Variable};
use crate::syntax::signature::TypeParameter;

/// The first words of the methods of Rust's `Result` and `Option`, such as `unwrap` of `unwrap_or`.
const OF_WRAPPERS: &str = "and as borrow clone cloned cmp context copied eq err expect filter flatten fmt ge get gt hash \
                           insert inspect into is iter le lt map max min ne ok or partial replace take to transpose try \
                           unwrap unzip with xor zip";

/// Whether `count` type arguments fit these parameters, which may have defaults. Lifetimes are not counted.
fn takes(parameters: &[TypeParameter<'_>], count: usize) -> bool {
    let types = || parameters.iter().filter(|own| !own.is_lifetime());
    (types().filter(|own| own.default.is_none()).count()..=types().count()).contains(&count)
}

impl<'t> Evaluation<'_, '_, 't> {
    pub(super) fn checks_types(&self) -> bool {
        self.setting.type_checking == TypeChecking::On
    }

    /// Records each use of a name that is imported, so that it has a row of its own once the import fails.
    pub(super) fn note_imported_name(&mut self, expr: &Expr, value: &Evaluated<'t>) {
        let Some((name, trail)) = expr.name().zip(value.trail.as_deref()).filter(|_| self.checks_types()) else {
            return;
        };
        let is_imported = self.variables.get(name).is_none_or(|local| local.import.is_some());
        let declared = trail.declarations.declaration().filter(|_| is_imported);
        if declared.is_some() && self.excuse(&expr.span, &[name], trail).is_none() {
            self.record(&expr.span, trail, declared, Ending::Holds);
        }
    }

    /// Records the use of a type that is `written` with arguments or lifetimes, and whether it takes as many.
    pub(super) fn count_type_arguments(&mut self, written: &Expr, named: &Evaluated<'t>) {
        let ((generic, arguments), lifetimes) = (written.applied(), written.lifetimes());
        // Python's generics take any number when the code runs.
        let is_counted = arguments.len() + lifetimes > 0 && self.checks_types() && !self.dialect().types_are_values;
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
        recorded.into_iter().for_each(|used| used.is_ill_typed = !fits);
    }

    /// Whether `call` spells out more or fewer type arguments than the function takes.
    pub(super) fn has_other_type_arguments(&self, call: &Call, callable: &Callable<'t>) -> bool {
        let (given, declared) = (call.type_arguments.len(), &callable.signature.type_parameters);
        given > 0 && self.dialect().is_structural() && callable.constructs.is_none() && !takes(declared, given)
    }

    /// Notes that the call at `index` of the uses has an argument of the wrong type.
    pub(super) fn reject_arguments(&mut self, index: usize, callee: &Trail<'t>) {
        let is_compiled = self.dialect().is_fully_typed();
        let Some(used) = self.uses.get_mut(index) else { return };
        // Elsewhere the call may still run, so it only counts beside a change of that parameter.
        used.is_ill_typed = true;
        if is_compiled && matches!(used.ending, Ending::Holds) {
            let explanation = format!("`{}` is given an argument of another type than it takes", callee.label);
            used.ending = Ending::Fails(Fault::new(FaultKind::Arguments(None), explanation, None));
        }
    }

    /// Fails the call whose results `variable` takes, if it has another number of them.
    pub(super) fn count_results(&mut self, variable: &Variable, given: &Evaluated<'t>) {
        let is_counted = self.checks_types() && self.dialect().has_result_lists && given.ty.reason().is_none();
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
            self.reject(call, &format!("has {}, not {wanted}", counted(results, "result")));
        }
    }

    /// Fails a pattern with parentheses, if its variant has none.
    pub(super) fn check_tuple_pattern(&mut self, pattern: &Call, variant: Symbol<'t>) {
        if self.checks_types() && self.model().is_variant(variant) && !self.semantics().is_tuple(variant) {
            self.reject(pattern, "is not a tuple variant");
        }
    }

    /// Fails the last use that names the callee of `call`, if it held.
    fn reject(&mut self, call: &Call, predicate: &str) {
        let last = self.uses.iter_mut().rev().find(|used| used.at.end == call.callee.span.end);
        if let Some(used) = last.filter(|used| matches!(used.ending, Ending::Holds)) {
            let explanation = format!("`{}` {predicate}", used.export);
            used.ending = Ending::Fails(Fault::new(FaultKind::Arguments(None), explanation, None));
        }
    }

    /// The fault of asking a `Result` or an `Option` for a member that only its value has.
    pub(super) fn missing_unwrap(&self, owner: Type<'t>, name: &str) -> Option<Fault<'t>> {
        let receivers = (self.checks_types() && self.dialect().has_wrappers).then(|| self.solver().receivers(owner))?;
        let [owner] = receivers[..] else { return None };
        let is_standard = matches!(owner.0, TypeKind::External(_));
        let wrapper = owner.name().filter(|own| is_standard && matches!(*own, "Result" | "Option"))?;
        let member = self.look_up(self.solver().unwrapped(owner), name);
        let is_inherent = member.presence == Presence::Declared
            && member.declarations.declarations().all(|it| it.implemented_trait().is_none());
        let explanation = format!("the `{wrapper}` must be unwrapped before `{name}` is used");
        let may_be_standard = is_among(OF_WRAPPERS, name.split('_').next()?);
        (is_inherent && !may_be_standard && !self.may_extend_wrappers(member.declarations.declaration()?.file, name))
            .then(|| Fault::new(FaultKind::Member, explanation, None))
    }

    /// Whether some file in the tree of `beside` implements a trait for a `Result` or an `Option`, and spells `name`.
    fn may_extend_wrappers(&self, beside: &'t SourceFile, name: &str) -> bool {
        let extends = |file: &SourceFile| regex!(r"for +(\w+::)*(Result|Option)<").is_match(file.text().as_str());
        let tree = self.model().tree_of(beside);
        let mut files = tree.listing().paths.into_iter().filter(|path| Language::of(path) == beside.language);
        files.any(|path| tree.file(path).is_ok_and(|file| file.text().spells(name) && extends(file)))
    }
}
