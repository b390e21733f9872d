//! A type without a name as its form and its parts, so that two can be compared; and a type in words.

use super::expansion::inferred_in;
use crate::base::limits;
use crate::semantic::model::Solver;
use crate::semantic::ty::{Overload, ParameterPlace, Scope, Type, TypeKind};
use crate::syntax::ast::{Expr, ExprKind, Literal, Member, MemberKey, TypeForm};
use crate::syntax::signature::TypeParameter;
use crate::syntax::tokens::one_line;

/// Two types are the same if their forms are equal and their parts are the same, place by place.
pub(in crate::semantic) struct Structure<'t> {
    pub(in crate::semantic) form: Vec<String>,
    pub(in crate::semantic) parts: Vec<Type<'t>>,
}

impl<'t> Solver<'t> {
    /// `None` for a type that has a name, and for a union or a literal.
    pub(in crate::semantic) fn structure(&self, ty: Type<'t>) -> Option<Structure<'t>> {
        let mut whole = Structure { form: Vec::new(), parts: Vec::new() };
        match ty.0 {
            TypeKind::Intersection(parts) => whole = Structure { form: vec!["&".into()], parts: parts.to_vec() },
            TypeKind::Function(overloads) => {
                overloads.iter().for_each(|overload| self.add_signature(overload, &mut whole))
            }
            TypeKind::Deferred(tree, scope) => self.add_tree(tree.0, *scope, &mut whole),
            _ => return None,
        }
        Some(whole)
    }

    /// The names of its parameters mean nothing to users.
    fn add_signature(&self, overload: &Overload<'t>, whole: &mut Structure<'t>) {
        let Some(callable) = self.callable_of(overload) else { return };
        let parameters = callable.receiver.iter().chain(&callable.signature.parameters);
        whole
            .form
            .extend(parameters.clone().map(|own| format!("{:?} {}", own.kind, own.optional)).chain(["=>".into()]));
        let types = parameters.map(|own| own.annotation).chain([callable.signature.returns]);
        whole
            .parts
            .extend(types.map(|it| {
                it.map_or_else(|| self.builtin("any", []), |it| self.resolve_annotation(it, callable.scope))
            }));
    }

    fn add_member(&self, member: &'t Member, scope: Scope<'t>, whole: &mut Structure<'t>) {
        let key = match &member.key {
            MemberKey::Named(name) => name.to_string(),
            MemberKey::Computed(key) | MemberKey::Index(key) => format!("[{}]", self.spelling(key, scope)),
            MemberKey::Call => "()".into(),
            MemberKey::Construct => "new".into(),
            MemberKey::StaticBlock => "static".into(),
        };
        whole.form.push(if member.is_optional { key + "?" } else { key });
        whole.parts.push(self.member_type(member, scope));
    }

    fn add_tree(&self, tree: &'t Expr, scope: Scope<'t>, whole: &mut Structure<'t>) {
        let mut add = |form: String, parts: Vec<&'t Expr>, scope: Scope<'t>| {
            whole.form.push(form);
            whole.parts.extend(parts.into_iter().map(|part| self.resolve(part, scope)));
        };
        match &tree.kind {
            ExprKind::Subscript(owner, key) => add("[]".into(), vec![owner, key], scope),
            ExprKind::Type(form) if let TypeForm::KeyOf(inner) = &**form => add("keyof".into(), vec![inner], scope),
            ExprKind::Type(form) if let TypeForm::Conditional(parts) = &**form => {
                let scope = self.with_parameters(scope, &inferred_in(&parts[1]), ParameterPlace::Own);
                add("extends".into(), parts.iter().collect(), scope);
            }
            ExprKind::Type(form) if let TypeForm::Mapped(mapped) = &**form => {
                let key = TypeParameter { name: &mapped.key, bound: None, default: None, is_constant: false };
                let parts = [&mapped.keys].into_iter().chain(&mapped.rename).chain(&mapped.value).collect();
                add(
                    format!("in {:?}", mapped.is_optional),
                    parts,
                    self.with_parameters(scope, &[key], ParameterPlace::Own),
                );
            }
            ExprKind::Type(form) if let TypeForm::Object(members) = &**form => {
                whole.form.push("{}".into());
                members.iter().for_each(|member| self.add_member(member, scope, whole));
            }
            _ => add(self.spelling(tree, scope), Vec::new(), scope),
        }
    }

    fn spelling(&self, tree: &Expr, scope: Scope<'t>) -> String {
        one_line(self.language, scope.source.get(tree.span.clone()).unwrap_or_default()).replace('\'', "\"")
    }

    /// Whether an alias has no parameters, and spells out no members. Any other is compared as a type of its own.
    pub(in crate::semantic) fn is_plain_alias(&self, alias: Type<'t>) -> bool {
        let (mut pending, mut seen) = (Vec::from_iter(self.opened(alias)), 0);
        while let Some(ty) = pending.pop() {
            seen += 1;
            if ty == alias
                || seen > limits::TYPE_STEPS
                || !matches!(ty.0, TypeKind::Literal(..) | TypeKind::Union(_)) && ty.name().is_none()
            {
                return false;
            }
            pending.extend(ty.arguments());
        }
        alias.arguments().is_empty()
    }

    /// For people, with its plain aliases opened.
    pub(in crate::semantic) fn describe(&self, ty: Type<'t>) -> String {
        let list = |types: &[Type<'t>], separator| {
            Vec::from_iter(types.iter().map(|&part| self.describe(part))).join(separator)
        };
        let described = self.deeper(|| match (ty.0, ty.arguments()) {
            (TypeKind::Alias(..), _) if self.dialect().is_fully_typed() || self.is_plain_alias(ty) => {
                self.opened(ty).map(|inner| self.describe(inner)).unwrap_or_default()
            }
            (TypeKind::Literal(Literal::Text(text), _), _) => format!("{text:?}"),
            (TypeKind::Literal(Literal::Number(number), _), _) => number.to_string(),
            (TypeKind::Literal(Literal::Boolean(value), _), _) => value.to_string(),
            (TypeKind::Union(_), []) => "never".to_owned(),
            (TypeKind::Union(_), parts) => list(parts, " | "),
            (TypeKind::Intersection(_), parts) => list(parts, " & "),
            (TypeKind::Deferred(tree, scope), _) => self.spelling(tree, *scope),
            (_, []) => ty.name().unwrap_or("...").to_owned(),
            (_, &[only]) if ty.is_builtin(&["&", "*", "[]", "~"]) => {
                format!("{}{}", ty.name().unwrap_or_default(), self.describe(only))
            }
            (_, parts) => {
                let (open, close) = if self.language.has_angle_brackets() { ('<', '>') } else { ('[', ']') };
                format!("{}{open}{}{close}", ty.name().unwrap_or_default(), list(parts, ", "))
            }
        });
        described.unwrap_or_else(|| "...".into())
    }
}
