//! The call or the member that a code span names.

use super::evaluation::Evaluation;
use super::meanings::Meaning;
use super::members::Access;
use super::uses::{Ending, Use};
use super::values::Evaluated;
use crate::base::text::{Span, mentions};
use crate::semantic::ty::{Type, TypeKind};
use crate::semantic::types::attributes::Presence;
use crate::syntax::Kind;
use crate::syntax::ast::{Expr, ExprKind, Node, walk};

impl<'e, 't> Evaluation<'_, 'e, 't> {
    /// The uses in a span, if its first name has this meaning. `None` if that leads to no library at hand.
    pub(crate) fn run_span(mut self, meaning: &Meaning<'e, 't>, is_call: bool) -> Option<Vec<Use<'t>>> {
        let (root, body) = (self.assume(meaning)?, &self.example.ast.body);
        let mut whole = None;
        walk(body, &mut |node: Node<'e>| {
            whole = whole.or(node.expr());
            whole.is_none()
        });
        // Without a call, `kiln.timeout` may be a setting, a file or an event.
        if is_call || whole.is_some_and(|whole| self.names_member_of_type(whole)) {
            self.block(body);
        }
        self.weigh_premises();
        self.allow_for_instance(&root);
        // A sentence often names what is deprecated, to say so.
        let deprecated = self.uses.iter_mut().filter(|used| matches!(used.ending, Ending::Deprecated));
        deprecated.for_each(|used| used.ending = Ending::Holds);
        Some(self.uses)
    }

    fn names_member_of_type(&mut self, whole: &'e Expr) -> bool {
        let ExprKind::Attribute(owner, _) = &whole.kind else { return false };
        let owner = self.unrecorded(|this| this.value(owner));
        self.instance_of_type(&owner).is_some()
    }

    /// `None` unless `named` is only a class, an enum, an interface or an alias.
    pub(super) fn instance_of_type(&self, named: &Evaluated<'t>) -> Option<Type<'t>> {
        let declarations = &named.trail.as_ref()?.declarations;
        let is_type = declarations.is_found() && declarations.values().iter().all(|value| value.class().is_some());
        self.solver().declared_as(declarations, &[], None).filter(|_| is_type)
    }

    /// A sentence or a table does not tell the members of a class from those of its instances.
    pub(super) fn member_in_prose(
        &mut self,
        owner: &Evaluated<'t>,
        name: (&str, &Span),
        access: Access,
    ) -> Evaluated<'t> {
        let solver = self.solver();
        let is_on_class =
            || solver.is_class_object(owner.ty) && !self.look_up(owner.ty, name.0).presence.is_undeclared();
        let is_enum = owner
            .trail
            .as_ref()
            .and_then(|it| it.declarations.declaration())
            .is_some_and(|it| it.definition.kind == Kind::Enum);
        let is_meant = |instance: &Type<'t>| {
            self.look_up(*instance, name.0).presence == Presence::Declared || !is_enum && !is_on_class()
        };
        let ty = self.instance_of_type(owner).filter(is_meant).unwrap_or(owner.ty);
        self.member(&Evaluated { ty, ..owner.clone() }, name, access)
    }

    /// Authors name a client after its package, as in `redis.get(key)`.
    fn allow_for_instance(&mut self, root: &Evaluated<'t>) {
        let (TypeKind::Module(_), Some(trail)) = (root.ty.0, &root.trail) else { return };
        let Some(index) = self.uses.iter().take(1).position(Use::fails) else { return };
        let (solver, name) = (self.solver(), self.example.slice(&self.uses[index].at));
        let is_client =
            |class: &&str| class.eq_ignore_ascii_case(&trail.label) || mentions("Client AsyncClient", class);
        let has_it = |class: &&str| {
            let instance = solver.instance_of(solver.attribute(root.ty, class).ty);
            class.starts_with(char::is_uppercase) && !solver.attribute(instance, name).presence.is_undeclared()
        };
        let members = super::suggestions::public_members(&solver, root.ty);
        if let Some(class) = members.iter().map(String::as_str).filter(is_client).find(has_it) {
            self.uses[index].ending = Ending::Unverifiable(format!("it may be meant of an instance of `{class}`"));
        }
    }
}
