//! Whether a type of the reader's has what a library's base or trait asks of it. It counts where commits are compared.

use super::evaluation::Evaluation;
use super::uses::{Ending, FaultKind};
use super::values::Trail;
use super::variables::bound_in;
use crate::base::text::{counted, listed};
use crate::semantic::symbol::Symbol;
use crate::syntax::Kind;
use crate::syntax::ast::{Class, Expr, Function, MemberKey, Node, StmtKind};

/// The names of the members that `class` writes itself.
pub(super) fn written_members(class: &Class) -> impl Iterator<Item = &str> {
    let named =
        class.members.iter().filter_map(|it| if let MemberKey::Named(name) = &it.key { Some(&**name) } else { None });
    bound_in(&class.body, Node::bound_names).into_iter().chain(named)
}

/// Another base may supply what one of several asks for.
fn only_base(class: &Class) -> Option<&Expr> {
    match &class.bases[..] {
        [only] if only.keyword().is_none() => Some(only.value.applied().0),
        _ => class.implements.as_ref(),
    }
}

impl<'e, 't> Evaluation<'_, 'e, 't> {
    pub(super) fn check_implementation(&mut self, class: &'e Class) {
        let Some(written) = only_base(class).filter(|base| self.is_paired() && base.path().is_some()) else { return };
        let Some(trail) = self.unrecorded(|this| this.value(written)).trail else { return };
        let Some(base) = trail.declarations.declaration().filter(|it| it.definition.kind.is_type()) else { return };
        let mut missing = self.semantics().demands(self.model(), base);
        missing.retain(|name| written_members(class).all(|own| own != *name));
        if !missing.is_empty() {
            let explanation = format!("`{}` also requires {}", trail.label, listed(&missing));
            self.record_call(
                &written.span,
                &trail,
                Some(base),
                Ending::failure(FaultKind::Arguments(None), explanation),
            );
        }
        for statement in class.body.iter().filter(|_| class.implements.is_some()) {
            if let StmtKind::Function(method) = &statement.kind {
                self.check_trait_method(method, base, &trail);
            }
        }
    }

    /// An `impl` may have only the functions of its trait, each with as many parameters.
    fn check_trait_method(&mut self, method: &Function, declared: Symbol<'t>, trail: &Trail<'t>) {
        let Some(name) = &method.name else { return };
        let label = format!("{}::{}", declared.name(), &**name);
        let own = declared.children_named(name).into_iter().find(|it| it.definition.kind == Kind::Function);
        let ending = match own.and_then(|own| self.solver().declared_callable(own)) {
            None if self.model().may_have_member(declared, name) => return,
            None => Ending::failure(FaultKind::Member, format!("there is no `{label}`")),
            Some(callable) => match callable.signature.parameters.len() + usize::from(callable.receiver.is_some()) {
                count if count == method.parameters.len() => Ending::Holds,
                count => Ending::failure(
                    FaultKind::Arguments(None),
                    format!("`{label}` has {}", counted(count, "parameter")),
                ),
            },
        };
        self.record(&name.span, &trail.leading_to(&label, own.into_iter().collect()), own.or(Some(declared)), ending);
    }
}
