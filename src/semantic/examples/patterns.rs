//! The patterns that take a library's value apart, and the strings and variants that an example tells it by.

use std::sync::Arc;

use super::evaluation::Evaluation;
use super::uses::{Ending, FaultKind};
use super::values::{Evaluated, Trail};
use crate::base::text::{Span, listed};
use crate::semantic::model::Solver;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{Spelling, Type, TypeKind};
use crate::syntax::ast::{Call, Expr, Literal};

impl<'e, 't> Evaluation<'_, 'e, 't> {
    /// Records whether a value whose type lists some strings can be the one that it is compared with.
    pub(super) fn check_comparison(&mut self, value: &Evaluated<'t>, compared: &Expr) {
        let is_checked = self.is_paired() && self.dialect().is_structural();
        let Some((trail, text)) = value.trail.as_deref().zip(compared.text()).filter(|_| is_checked) else { return };
        let listed_text = |one: Type<'t>| match one.0 {
            TypeKind::Literal(Literal::Text(text), Spelling::Declared) => Some(text.as_str()),
            _ => None,
        };
        let alternatives = self.solver().present_alternatives(value.ty);
        let all: Vec<_> = alternatives.iter().copied().filter_map(listed_text).collect();
        let ending = if all.contains(&text) || alternatives.iter().any(|one| one.is_builtin(&["string"])) {
            Ending::Holds
        } else if all.is_empty() || all.len() < alternatives.len() {
            return;
        } else {
            let explanation = format!("`{}` is never `{text}`, but one of {}", trail.label, listed(&all));
            Ending::failure(FaultKind::Value, explanation)
        };
        self.record(&compared.span, trail, trail.declarations.declaration(), ending);
    }

    /// Records whether a `match` that has only arms for these `variants` covers their enum.
    pub(super) fn check_coverage(&mut self, keyword: &Span, variants: &'e [Expr]) {
        let named = self.unrecorded(|this| Vec::from_iter(variants.iter().map(|path| this.value(path).trail)));
        let variant = |trail: &Option<Arc<Trail<'t>>>| trail.as_ref()?.declarations.declaration();
        let covered: Option<Vec<_>> = named.iter().map(variant).collect();
        let (Some(covered), Some(Some(trail))) = (covered, named.first()) else { return };
        let is_its_own = |owner: &Symbol<'t>| {
            covered.iter().all(|variant| self.model().is_variant(*variant) && variant.owner() == Some(*owner))
        };
        let Some(owner) = covered[0].owner().filter(is_its_own) else { return };
        let lacks = match self.semantics().variants_to_match(owner) {
            Some(mut all) => {
                all.retain(|name| covered.iter().all(|variant| variant.name() != *name));
                all
            }
            None => vec!["_"],
        };
        let explanation = format!("the `match` on `{}` has no arm for {}", owner.name(), listed(&lacks));
        let ending = if lacks.is_empty() || self.example.leaves_code_out() {
            Ending::Holds
        } else {
            Ending::failure(FaultKind::Arguments(None), explanation)
        };
        self.record(keyword, &trail.leading_to(owner.name(), owner.into()), Some(owner), ending);
    }

    /// Binds the fields of a variant or a struct. A library's own declares their types, and the standard variants open
    /// what is matched.
    pub(super) fn destructure(&mut self, pattern: &'e Call, matched: &Evaluated<'t>) {
        let owner = self.value(&pattern.callee);
        let declaration = owner.trail.as_ref().and_then(|trail| trail.declarations.declaration());
        declaration
            .filter(|_| pattern.positional().count() == pattern.arguments.len())
            .into_iter()
            .for_each(|own| self.check_tuple_pattern(pattern, own));
        owner.trail.iter().for_each(|trail| self.fields(trail, &pattern.arguments));
        for (index, field) in pattern.arguments.iter().enumerate() {
            let value = match (field.keyword(), declaration, pattern.callee.name()) {
                (Some(name), ..) => {
                    self.derived(&owner, |solver, ty| solver.attribute(solver.instance_of(ty), name).ty)
                }
                (None, Some(own), _) => self.derived(&owner, |solver, _| solver.tuple_field(own, index)),
                (None, None, Some("Ok" | "Some")) => self.derived(matched, Solver::unwrapped),
                (None, None, _) => self.derived(matched, Solver::made_from),
            };
            self.assign(&field.value, value);
        }
    }

    /// Fails a pattern with parentheses, if its variant has none.
    fn check_tuple_pattern(&mut self, pattern: &Call, variant: Symbol<'t>) {
        if self.is_paired() && self.model().is_variant(variant) && !self.semantics().is_tuple(variant) {
            self.reject(&pattern.callee, "is not a tuple variant");
        }
    }
}
