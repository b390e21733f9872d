//! The plain type errors that are looked for where two commits are compared.

use super::evaluation::{Evaluation, TypeChecking};
use super::uses::{Ending, Fault, FaultKind};
use super::values::Evaluated;
use crate::base::text::is_among;
use crate::semantic::ty::{Type, TypeKind};
use crate::semantic::types::attributes::Presence;
use crate::syntax::ast::{Expr, ExprKind};

/// The methods of Rust's `Result` and `Option` whose names a library's own type may have too.
const OF_WRAPPERS: &str = "and and_then as_deref as_mut as_ref as_slice clone cloned cmp context copied eq err expect filter \
                           flatten fmt get_or_insert hash insert inspect into into_iter is_err is_none is_ok is_some iter \
                           iter_mut map map_err map_or ok ok_or or or_else replace take to_owned transpose try_into unwrap \
                           unwrap_or with_context xor zip";

impl<'t> Evaluation<'_, '_, 't> {
    pub(super) fn checks_types(&self) -> bool {
        self.setting.type_checking == TypeChecking::On
    }

    /// Records the use of the type at `generic` with `count` arguments, and whether it takes as many.
    pub(super) fn count_type_arguments(&mut self, generic: &Expr, named: &Evaluated<'t>, count: usize) {
        // Python's generics take any number when the code runs.
        let is_counted = count > 0 && self.checks_types() && !self.dialect().types_are_values;
        let Some(trail) = named.trail.as_deref().filter(|trail| is_counted && trail.excuse.is_none()) else { return };
        let Some(declared) = trail.declarations.declarations().find(|it| it.definition.kind.is_type()) else { return };
        let parameters = self.model().type_parameters(declared);
        let parameters = || parameters.iter().filter(|own| !own.is_lifetime());
        let taken = parameters().filter(|own| own.default.is_none()).count()..=parameters().count();
        let at = if let ExprKind::Attribute(_, name) = &generic.kind { &name.span } else { &generic.span };
        self.record(at, trail, Some(declared), Ending::Holds);
        let recorded = self.uses.iter_mut().rev().find(|used| used.at == *at);
        recorded.into_iter().for_each(|used| used.is_ill_typed = !taken.contains(&count));
    }

    /// The fault of asking a `Result` or an `Option` for a member that only its value has.
    pub(super) fn missing_unwrap(&self, owner: Type<'t>, name: &str) -> Option<Fault<'t>> {
        let receivers =
            (self.checks_types() && self.dialect().has_extensions).then(|| self.solver().receivers(owner))?;
        let [owner] = receivers[..] else { return None };
        let is_standard = matches!(owner.0, TypeKind::External(_));
        let wrapper = owner.name().filter(|own| is_standard && matches!(*own, "Result" | "Option"))?;
        let member = self.look_up(self.solver().unwrapped(owner), name);
        let is_inherent = member.presence == Presence::Declared
            && member.declarations.declarations().all(|it| it.implemented_trait().is_none());
        let explanation = format!("the `{wrapper}` must be unwrapped before `{name}` is used");
        (is_inherent && !is_among(OF_WRAPPERS, name)).then(|| Fault::new(FaultKind::Member, explanation, None))
    }
}
