//! Interfaces, and aliases of object types and their intersections.

use crate::base::interner::ById;
use crate::semantic::changes::versions::UnnamedMembers;
use crate::semantic::model::Model;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::Overload;
use crate::syntax::Kind;
use crate::syntax::ast::{Expr, ExprKind, Mapped, Member, MemberKey, MemberValue, TypeForm};

/// What a type is made of, as it is written.
#[derive(Default)]
pub(super) struct Parts<'t> {
    /// What it extends, or is intersected with.
    pub(super) bases: Vec<&'t Expr>,
    /// The members in each pair of braces.
    lists: Vec<&'t [Member]>,
    mapped: Vec<&'t Mapped>,
}

impl<'t> Parts<'t> {
    pub(super) fn of(class: Symbol<'t>) -> Self {
        let mut parts = Self::default();
        match (class.class_head(), class.initialiser().filter(|_| class.definition.kind == Kind::TypeAlias)) {
            (Some(head), _) => {
                parts.bases.extend(head.bases.iter().map(|base| &base.value));
                parts.lists.extend((class.definition.kind == Kind::Interface).then_some(&head.members[..]));
            }
            (None, value) => value.into_iter().for_each(|value| parts.add(value)),
        }
        parts
    }

    fn add(&mut self, ty: &'t Expr) {
        match &ty.kind {
            ExprKind::Type(form) if let TypeForm::Intersection(parts) = &**form => {
                parts.iter().for_each(|part| self.add(part))
            }
            ExprKind::Type(form) if let TypeForm::Object(members) = &**form => self.lists.push(members),
            ExprKind::Type(form) if let TypeForm::Mapped(mapped) = &**form => self.mapped.push(mapped),
            _ => self.bases.push(ty),
        }
    }

    fn has_braces(&self) -> bool {
        !self.lists.is_empty() || !self.mapped.is_empty()
    }
}

pub(super) fn spells_members(class: Symbol<'_>) -> bool {
    Parts::of(class).has_braces()
}

pub(super) fn written_bases(class: Symbol<'_>) -> Vec<&str> {
    let parts = Parts::of(class);
    if parts.has_braces() {
        parts.bases.iter().map(|base| class.file.slice(&base.span)).collect()
    } else {
        class.bases().collect()
    }
}

pub(super) fn unnamed_members<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Option<UnnamedMembers<'t>> {
    let (parts, solver) = (Some(Parts::of(class)).filter(Parts::has_braces)?, model.solver(class.language()));
    let text = |ty: Option<&Expr>| ty.map_or("any", |ty| class.file.slice(&ty.span));
    let mut all = UnnamedMembers { bases: written_bases(class), ..UnnamedMembers::default() };
    all.indexes.extend(parts.mapped.iter().map(|mapped| [text(Some(&mapped.keys)), text(mapped.value.as_ref())]));
    for member in parts.lists.into_iter().flatten() {
        match (&member.key, &member.value) {
            (MemberKey::Index(key), MemberValue::Field(field)) => {
                all.indexes.push([text(Some(key)), text(field.annotation.as_ref())])
            }
            (MemberKey::Call, MemberValue::Method(function)) => {
                all.calls.extend(solver.callable_of(&Overload {
                    node: Some(ById(function)),
                    scope: solver.scope_of(class),
                    is_unbound: false,
                }));
            }
            _ => {}
        }
    }
    Some(all)
}
