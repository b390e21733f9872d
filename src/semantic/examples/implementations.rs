//! Whether a type of the reader's has what a library's base or trait asks of it. It counts where commits are compared.

use super::evaluation::Evaluation;
use super::uses::{Ending, FaultKind};
use super::values::Trail;
use super::variables::bound_in;
use crate::base::regex;
use crate::base::text::{counted, listed};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::syntax::ast::{Class, Expr, ExprKind, Function, MemberKey, Node, Operator, StmtKind, walk};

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
        if !missing.is_empty() && self.shows_all_of(class) {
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

    /// Whether `class` has no members but those that it writes, and is not left for another to complete.
    fn shows_all_of(&self, class: &Class) -> bool {
        let mut is_extended = false;
        walk(&self.example.ast.body, &mut |node| {
            is_extended |= matches!(node, Node::Class(other) if other.bases.iter().any(|it| it.value.name() == class.name.as_deref()));
            true
        });
        let has_macro = class.body.iter().any(|statement| {
            let mut is_found = false;
            Node::Stmt(statement).walk(&mut |node| {
                is_found |= matches!(node.expr(), Some(Expr { kind: ExprKind::Operation(Operator::Macro, _), .. }));
                !node.is_scope()
            });
            is_found
        });
        // No compiler holds JavaScript to an abstract class.
        let is_enforced = !(self.dialect().is_structural() && self.allows_subclasses());
        let may_be_abstract = regex!(r"\babstract|\bABC").is_match(self.example.code.as_ref());
        is_enforced && !(is_extended || has_macro || may_be_abstract || self.example.leaves_code_out())
    }

    /// An `impl` may have only the functions of its trait, each with as many parameters.
    fn check_trait_method(&mut self, method: &Function, declared: Symbol<'t>, trail: &Trail<'t>) {
        let Some(name) = &method.name else { return };
        let (label, own) = (format!("{}::{}", declared.name(), &**name), declared.children_named(name));
        // Features may choose among several.
        let callables = own.iter().filter_map(|own| self.solver().declared_callable(*own));
        let counts =
            Vec::from_iter(callables.map(|it| it.signature.parameters.len() + usize::from(it.receiver.is_some())));
        let ending = match counts.first() {
            _ if counts.contains(&method.parameters.len()) => Ending::Holds,
            Some(&count) => {
                Ending::failure(FaultKind::Arguments(None), format!("`{label}` has {}", counted(count, "parameter")))
            }
            None if self.model().may_have_member(declared, name) => Reason::Computed(declared.file.path.clone()).into(),
            None => Ending::failure(FaultKind::Member, format!("there is no `{label}`")),
        };
        let declaration = own.first().copied().unwrap_or(declared);
        self.record(&name.span, &trail.leading_to(&label, own.into_iter().collect()), Some(declaration), ending);
    }
}
