//! Opens aliases and works out type operators, as far as a question needs.

use super::generics::Solutions;
use crate::base::limits;
use crate::semantic::model::{Query, Solver};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{ParameterPlace, Scope, Type, TypeKind};
use crate::syntax::Kind;
use crate::syntax::ast::{Expr, ExprKind, Literal, Node, TypeForm};
use crate::syntax::signature::TypeParameter;

impl<'t> Solver<'t> {
    /// The types that a value of `ty` may have, none of them a union, an alias or an operator.
    pub(in crate::semantic) fn alternatives(&self, ty: Type<'t>) -> Vec<Type<'t>> {
        let expanded = self.expanded(ty);
        if let TypeKind::Union(parts) = expanded.0 { parts.to_vec() } else { vec![expanded] }
    }

    /// The same, without `None` and its like.
    pub(in crate::semantic) fn present_alternatives(&self, ty: Type<'t>) -> Vec<Type<'t>> {
        self.alternatives(ty).into_iter().filter(|alternative| !alternative.is_nothing()).collect()
    }

    /// What `convert` makes of each alternative that is a value.
    pub(in crate::semantic) fn map_alternatives(
        &self,
        ty: Type<'t>,
        convert: impl Fn(Type<'t>) -> Type<'t>,
    ) -> Type<'t> {
        let convert = |part: Type<'t>| if part.reason().is_some() { part } else { convert(part) };
        self.union(self.present_alternatives(ty).into_iter().map(convert))
    }

    fn expanded(&self, ty: Type<'t>) -> Type<'t> {
        let is_opened = match ty.0 {
            TypeKind::Union(parts) => return self.union(parts.iter().map(|&part| self.expanded(part))),
            TypeKind::Alias(..) => true,
            TypeKind::Deferred(tree, _) => !is_object(tree),
            TypeKind::External(external) => external.name == "type" || self.in_prelude(ty, Kind::TypeAlias).is_some(),
            _ => false,
        };
        if !is_opened {
            return ty;
        }
        self.remembered(Query::Expansion(ty), |solver| solver.opened(ty).map_or(ty, |inner| solver.expanded(inner)))
    }

    /// What an alias or an operator stands for, one level down.
    pub(in crate::semantic) fn opened(&self, ty: Type<'t>) -> Option<Type<'t>> {
        Some(match ty.0 {
            TypeKind::Alias(alias, arguments) => self.opened_alias(*alias, arguments),
            TypeKind::Deferred(tree, scope) => self.evaluate(tree.0, *scope),
            TypeKind::External(external) if external.name == "type" => {
                self.class_of(*external.arguments.first().filter(|it| !matches!(it.0, TypeKind::Parameter(_)))?)
            }
            TypeKind::External(external) => {
                self.opened_alias(self.in_prelude(ty, Kind::TypeAlias)?, &external.arguments)
            }
            _ => return None,
        })
    }

    fn opened_alias(&self, alias: Symbol<'t>, arguments: &[Type<'t>]) -> Type<'t> {
        match alias.aliased() {
            Some(written) => self.resolve_annotation(written, self.specialised(alias, arguments)),
            None => self.unknown(Reason::Value(alias.name().to_owned())),
        }
    }

    fn evaluate(&self, tree: &'t Expr, scope: Scope<'t>) -> Type<'t> {
        match &tree.kind {
            ExprKind::Subscript(owner, key) if !scope.symbol.dialect().types_are_values => {
                self.indexed(self.resolve(owner, scope), self.resolve(key, scope))
            }
            ExprKind::Template(_) => self.builtin("string", []),
            ExprKind::Type(form) if let TypeForm::KeyOf(inner) = &**form => self.keys_of(self.resolve(inner, scope)),
            ExprKind::Type(form) if let TypeForm::TypeOf(value) = &**form => self.infer_in(value, scope),
            ExprKind::Type(form) if let TypeForm::Conditional(parts) = &**form => self.conditional(parts, scope),
            _ => match self.resolve(tree, scope) {
                // It resolves to itself, as a call does, so it is no type.
                same if same == self.deferred(tree, scope) => self.unknown(Reason::Unsolved),
                resolved => resolved,
            },
        }
    }

    pub(super) fn keys_of(&self, ty: Type<'t>) -> Type<'t> {
        let object = self.object_of(ty);
        let names = object.properties().iter().map(|property| self.text(property.name));
        let others = object.opening.clone().or_else(|| object.is_empty().then_some(Reason::Unsolved));
        self.union(names.chain(others.map(|reason| self.unknown(reason))))
    }

    /// `Owner[Key]`, as a type or as an expression.
    pub(in crate::semantic) fn indexed(&self, owner: Type<'t>, keys: Type<'t>) -> Type<'t> {
        let of_key = |key: Type<'t>| match key.0 {
            TypeKind::Literal(Literal::Text(name), _) => self.attribute(owner, name).ty,
            TypeKind::Literal(Literal::Number(number), _) => self.item_at(owner, number.parse().ok()),
            _ if key.is_builtin(&["number"]) => self.item_at(owner, None),
            _ => {
                let object = self.object_of(owner);
                let only_indexed = object.properties().is_empty().then(|| self.union(object.indexed.iter().copied()));
                only_indexed.filter(|_| !object.indexed.is_empty()).unwrap_or_else(|| self.unknown(Reason::Unsolved))
            }
        };
        self.union(self.alternatives(keys).into_iter().map(of_key))
    }

    /// A test of a bare type parameter is made for each of its alternatives.
    fn conditional(&self, parts: &'t [Expr; 4], scope: Scope<'t>) -> Type<'t> {
        let checked = self.resolve(&parts[0], scope);
        match parts[0].name().filter(|name| scope.argument(name).is_some()) {
            Some(name) => {
                let branch = |one: Type<'t>| self.branch(parts, one, self.with_arguments(scope, [(name, one)]));
                self.union(self.alternatives(checked).into_iter().map(branch))
            }
            None => self.branch(parts, checked, scope),
        }
    }

    /// What cannot be decided may be either branch.
    fn branch(&self, [_, pattern, then, otherwise]: &'t [Expr; 4], checked: Type<'t>, scope: Scope<'t>) -> Type<'t> {
        if !self.spend(1) {
            return self.unknown(Reason::Limit);
        }
        let inferred = inferred_in(pattern);
        let pattern = self.resolve(pattern, self.with_parameters(scope, &inferred, ParameterPlace::Own));
        let holds = self.is_assignable(checked, pattern);
        if holds == Some(false) {
            return self.resolve(otherwise, scope);
        }
        let mut solutions = Solutions::default();
        if !inferred.is_empty() {
            self.infer_arguments(pattern, checked, &mut solutions);
        }
        let solved = inferred.iter().map(|own| (own.name, self.solution(&solutions, own.name)));
        let taken = self.resolve(then, self.with_arguments(scope, solved));
        if holds == Some(true) {
            return taken;
        }
        self.spend(limits::UNDECIDED_STEPS);
        let either = [taken, self.resolve(otherwise, scope)];
        // A key that may have been filtered out must not count as surely there.
        let is_filter = either.contains(&self.never()) && either.iter().any(|branch| branch.text().is_some());
        self.union(either.into_iter().chain(is_filter.then(|| self.unknown(Reason::Unsolved))))
    }
}

/// Whether a tree spells out members, and so needs no work to be a type.
pub(super) fn is_object(tree: &Expr) -> bool {
    match &tree.kind {
        ExprKind::Type(form) => matches!(**form, TypeForm::Object(_) | TypeForm::Mapped(_)),
        _ => false,
    }
}

/// Each `infer T` of a pattern.
pub(super) fn inferred_in(pattern: &Expr) -> Vec<TypeParameter<'_>> {
    let mut found = Vec::new();
    Node::Expr(pattern).walk(&mut |node| {
        if let Some(ExprKind::Type(form)) = node.expr().map(|expr| &expr.kind)
            && let TypeForm::Infer(name) = &**form
        {
            found.push(TypeParameter { name, bound: None, default: None, is_constant: false });
        }
        true
    });
    found
}
