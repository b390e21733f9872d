//! The members of a value: whether it has one of a name, and of what type.

use crate::semantic::answer::Answer;
use crate::semantic::class::Ancestor;
use crate::semantic::model::{Reach, Solver};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{ClassType, Precision, Type, TypeKind};
use crate::semantic::value::Module;
use crate::syntax::Kind;

pub(in crate::semantic) struct Attribute<'t> {
    pub(in crate::semantic) presence: Presence,
    pub(in crate::semantic) ty: Type<'t>,
    pub(in crate::semantic) declarations: Answer<'t>,
}

#[derive(Clone, PartialEq, Eq)]
pub(in crate::semantic) enum Presence {
    /// Nothing declares it. [`Solver::why_open`] says whether that is a proof.
    Undeclared,
    /// Its owner is built in or the reader's own, so no library answers for it.
    Foreign(Reason),
    Unknown(Reason),
    Declared,
}

impl Presence {
    pub(in crate::semantic) fn is_undeclared(&self) -> bool {
        *self == Self::Undeclared
    }

    fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Declared, _) | (_, Self::Declared) => Self::Declared,
            (Self::Unknown(reason), _) | (_, Self::Unknown(reason)) => Self::Unknown(reason),
            (Self::Foreign(reason), Self::Undeclared) | (Self::Undeclared, Self::Foreign(reason)) => {
                Self::Unknown(reason)
            }
            (same, _) => same,
        }
    }
}

impl<'t> Solver<'t> {
    /// A value has the members of any of its alternatives.
    pub(in crate::semantic) fn attribute(&self, owner: Type<'t>, name: &str) -> Attribute<'t> {
        self.joined(self.receivers(owner).into_iter().map(|one| self.attribute_of(one, one, name)).collect(), name)
    }

    fn joined(&self, all: Vec<Attribute<'t>>, name: &str) -> Attribute<'t> {
        let presence = all.iter().map(|one| one.presence.clone()).reduce(Presence::join);
        let present: Vec<_> = all.into_iter().filter(|one| one.presence != Presence::Undeclared).collect();
        let unknown = || self.unknown(Reason::Value(name.to_owned()));
        Attribute {
            presence: presence.unwrap_or_else(|| Presence::Unknown(Reason::Builtin("None".into()))),
            ty: if present.is_empty() { unknown() } else { self.union(present.iter().map(|one| one.ty)) },
            declarations: present.into_iter().map(|one| one.declarations).collect(),
        }
    }

    /// The alternatives of `owner`, each behind its references.
    pub(in crate::semantic) fn receivers(&self, owner: Type<'t>) -> Vec<Type<'t>> {
        let behind = |one: Type<'t>| match one.0.builtin() {
            Some(("&" | "&mut" | "*", &[inner])) => self.deeper(|| self.receivers(inner)).unwrap_or_else(|| vec![one]),
            _ => vec![one],
        };
        self.present_alternatives(owner).into_iter().flat_map(behind).collect()
    }

    pub(super) fn behind_references(&self, ty: Type<'t>) -> Type<'t> {
        if self.dialect().is_fully_typed() { self.union(self.receivers(ty)) } else { ty }
    }

    /// What a dot reaches where pointers hand it on: the first that has `name`, of `owner` and what it points to.
    pub(in crate::semantic) fn autoderef(&self, owner: Type<'t>, name: &str) -> Type<'t> {
        let member = |ty, name| self.prelude_attribute(&self.prelude_class(ty)?, ty, name);
        let step = |one: Type<'t>| match (one.builtin(), member(one, "deref")) {
            (Some(("impl", traits)), _) if traits.iter().any(|it| it.class_type().is_some()) => self
                .union(traits.iter().copied().filter(|it| it.class_type().is_some() || self.holds_library_type(*it))),
            (Some(("impl", &[first, ..])), _) => first,
            (_, Some(deref)) if member(one, name).is_none() && !self.semantics().is_of_any_type(name) => {
                self.deeper_type(|| self.autoderef(self.call_with(deref, &[]), name))
            }
            _ => one,
        };
        self.map_alternatives(self.behind_references(owner), step)
    }

    /// What a built-in type gives in a way that its prelude does not describe. That may be any value which it holds.
    pub(in crate::semantic) fn made_from(&self, builtin: Type<'t>) -> Type<'t> {
        self.unknown(if self.holds_library_type(builtin) { self.why_unseen(builtin) } else { Reason::Reader })
    }

    /// Whether some type in `ty` is neither built in nor the reader's own.
    pub(in crate::semantic) fn holds_library_type(&self, ty: Type<'t>) -> bool {
        let is_of_library = |one: Type<'t>| match one.0 {
            TypeKind::Unknown(reason) => *reason != Reason::Reader,
            TypeKind::Literal(..) => false,
            TypeKind::External(own) => own.arguments.iter().any(|&inner| self.holds_library_type(inner)),
            _ => true,
        };
        self.deeper(|| self.present_alternatives(ty).into_iter().any(is_of_library)).unwrap_or(true)
    }

    fn lacking(&self, presence: Presence) -> Attribute<'t> {
        let reason = match &presence {
            Presence::Foreign(reason) | Presence::Unknown(reason) => reason.clone(),
            Presence::Undeclared | Presence::Declared => Reason::Unsolved,
        };
        Attribute { presence, ty: self.unknown(reason), declarations: Answer::Absent }
    }

    pub(in crate::semantic) fn declared(
        &self,
        declarations: Answer<'t>,
        ty: impl FnOnce(&Answer<'t>) -> Type<'t>,
    ) -> Attribute<'t> {
        match &declarations {
            Answer::Found(_) => Attribute { presence: Presence::Declared, ty: ty(&declarations), declarations },
            Answer::Unknown(reason) => {
                Attribute { declarations: declarations.clone(), ..self.lacking(Presence::Unknown(reason.clone())) }
            }
            Answer::Absent => self.lacking(Presence::Undeclared),
        }
    }

    /// Only a question from the top may ask for more types, with limits of their own.
    fn module_member(&self, module: &Module<'t>, name: &str) -> Answer<'t> {
        let mut lookup = if self.depth.get() == 0 { self.model.typed_lookup() } else { self.model.lookup() };
        lookup.member(&module.clone().into(), name, Reach::Outside)
    }

    fn attribute_of(&self, owner: Type<'t>, receiver: Type<'t>, name: &str) -> Attribute<'t> {
        match owner.0 {
            TypeKind::Unknown(Reason::Reader) => self.lacking(Presence::Foreign(Reason::Reader)),
            TypeKind::Module(module) => self.declared(self.module_member(module, name), |found| self.type_of(found)),
            TypeKind::Class(class) | TypeKind::Instance(class) if !class.class.dialect().is_structural() => {
                self.nominal_attribute(&self.model.mro(class.class).ancestors, receiver, name)
            }
            TypeKind::Subclass(subclass) if subclass.own.iter().any(|own| own == name) => {
                self.lacking(Presence::Foreign(Reason::Reader))
            }
            TypeKind::Subclass(subclass)
                if subclass.base.class_type().is_some_and(|it| !it.class.dialect().is_structural()) =>
            {
                self.attribute_of(subclass.base, receiver, name)
            }
            TypeKind::Function(overloads) => {
                let assigned = overloads.iter().flat_map(|overload| overload.scope.symbol.children_named(name));
                self.declared(self.model.follow(assigned), |found| self.type_of(found))
            }
            TypeKind::Record(record) if record.opening == Reason::Reader => {
                let own = self.object_of(owner).property(name).map(|property| self.property_type(property));
                Attribute {
                    ty: own.unwrap_or_else(|| self.unknown(Reason::Reader)),
                    ..self.lacking(Presence::Foreign(Reason::Reader))
                }
            }
            TypeKind::Class(_) | TypeKind::Instance(_) | TypeKind::Subclass(_) => self.property(owner, name),
            TypeKind::Deferred(..) | TypeKind::Intersection(_) | TypeKind::Record(_) => self.property(owner, name),
            _ if owner.is_any() || owner.builtin().is_none() && !matches!(owner.0, TypeKind::Literal(..)) => {
                self.lacking(Presence::Unknown(self.why_unseen(owner)))
            }
            _ => {
                let foreign = self.lacking(Presence::Foreign(self.why_unseen(owner)));
                let ty = self.prelude_class(owner).and_then(|class| self.prelude_attribute(&class, owner, name));
                Attribute { ty: ty.unwrap_or_else(|| self.made_from(owner)), ..foreign }
            }
        }
    }

    /// Why the members of a type that is not in the source cannot be told.
    pub(in crate::semantic) fn why_unseen(&self, ty: Type<'t>) -> Reason {
        match ty.0 {
            TypeKind::Unknown(reason) => reason.clone(),
            TypeKind::External(external) => match &external.unseen {
                Some(reason) if !external.is_builtin => reason.clone(),
                _ => Reason::Builtin(external.name.to_string()),
            },
            TypeKind::Parameter(parameter) => Reason::TypeArgument(parameter.name.to_owned()),
            TypeKind::Literal(..) => Reason::Builtin("a literal".into()),
            _ => Reason::UnnamedType,
        }
    }

    fn property(&self, owner: Type<'t>, name: &str) -> Attribute<'t> {
        let object = self.object_of(owner);
        if let Some(property) = object.property(name) {
            let declarations = self.declarations_of_property(owner, name);
            let declarations = if declarations.is_found() { declarations } else { Answer::Absent };
            let ty = self.property_type(property);
            let more = object.unseen_part.clone().filter(|_| matches!(ty.0, TypeKind::Function(_)));
            return Attribute {
                presence: Presence::Declared,
                ty: more.map_or(ty, |reason| self.or_unknown(ty, reason)),
                declarations,
            };
        }
        // A namespace of the same name, or an assignment, adds to a class.
        let is_class = matches!(owner.0, TypeKind::Class(_));
        let added = object.classes.iter().flat_map(|class| class.children_named(name));
        let added =
            added.filter(|member| member.definition.owner_kind.is_none_or(|kind| is_class && kind == Kind::Namespace));
        match (self.model.follow(added), &object.opening) {
            (Answer::Absent, Some(reason)) if !object.indexed.is_empty() => Attribute {
                ty: self.union(object.indexed.iter().copied()),
                ..self.lacking(Presence::Unknown(reason.clone()))
            },
            (found, _) => self.declared(found, |found| self.type_of(found)),
        }
    }

    /// The member that the first of `ancestors` declares, or that their methods assign.
    pub(in crate::semantic) fn nominal_attribute(
        &self,
        ancestors: &[Ancestor<'t>],
        receiver: Type<'t>,
        name: &str,
    ) -> Attribute<'t> {
        let declared =
            self.declared(self.model.lookup().inherited(ancestors, name), |found| self.type_on(found, receiver));
        let is_settled = |symbol: Symbol<'t>| {
            symbol.definition.is_property
                || symbol.definition.kind == Kind::Variable && symbol.definition.annotation.is_some()
        };
        if self.is_class_object(receiver) || declared.declarations.declarations().any(is_settled) {
            return declared;
        }
        let classes =
            ancestors.iter().filter_map(|it| if let Ancestor::Declared(body) = it { Some(body.class) } else { None });
        let assigned = classes.filter_map(|class| self.model.language_of(class).assigned(self, class, receiver, name));
        let assigned = assigned.map(|ty| Attribute { presence: Presence::Declared, ty, declarations: Answer::Absent });
        self.joined([declared].into_iter().chain(assigned).collect(), name)
    }

    pub(in crate::semantic) fn is_class_object(&self, ty: Type<'t>) -> bool {
        match ty.0 {
            TypeKind::Subclass(subclass) => self.is_class_object(subclass.base),
            other => matches!(other, TypeKind::Class(_)),
        }
    }

    /// Why a value may have a member that none of its alternatives declares.
    pub(in crate::semantic) fn why_open(&self, owner: Type<'t>, name: &str) -> Option<Reason> {
        self.receivers(owner).into_iter().find_map(|one| match one.0 {
            TypeKind::Module(_) => None,
            TypeKind::Subclass(_) => Some(Reason::Reader),
            TypeKind::Function(overloads) => overloads.iter().find_map(|overload| {
                let (symbol, language) = (overload.scope.symbol, self.model.language_of(overload.scope.symbol));
                let is_closed = symbol.dialect().is_structural() && language.is_stub(symbol.file);
                if is_closed {
                    language.may_supply(self.model, symbol, name)
                } else {
                    Some(Reason::Value(symbol.name().into()))
                }
            }),
            TypeKind::Class(class) | TypeKind::Instance(class) if !class.class.dialect().is_structural() => {
                let (mro, language) = (self.model.mro(class.class), self.model.language_of(class.class));
                let stands_for_others = !class.is_exact() && !language.describes_instances(&mro);
                let suffices = |reason: &Reason| reason.is_supplier() || matches!(reason, Reason::Spelled(_));
                let unknown = || self.model.why_undeclared(class.class, name, suffices).doubt().cloned();
                stands_for_others.then(|| Reason::Value(class.class.name().to_owned())).or_else(unknown)
            }
            _ => self.why_object_is_open(one, name),
        })
    }

    pub(in crate::semantic) fn why_object_is_open(&self, ty: Type<'t>, name: &str) -> Option<Reason> {
        let object = self.object_of(ty);
        let is_empty = object.is_empty() && !matches!(ty.0, TypeKind::Class(_));
        let is_computed = || {
            let names = object.computed.iter().flat_map(|&(key, scope)| self.alternatives(self.infer_in(key, scope)));
            names.into_iter().any(|key| key.text() == Some(name))
        };
        let supplied = |class: &Symbol<'t>| self.model.language_of(*class).may_supply(self.model, *class, name);
        (object.opening.clone())
            .or_else(|| (is_empty || is_computed()).then_some(Reason::UnnamedType))
            .or_else(|| object.classes.iter().find_map(supplied))
    }

    /// Why a subclass that stands in the place of a declared class may have the member.
    pub(in crate::semantic) fn subclass_with(&self, owner: Type<'t>, name: &str) -> Option<Reason> {
        let of_declared = |one: Type<'t>| {
            let declared =
                one.0.class_type().filter(|class| !class.is_exact() && !class.class.dialect().is_fully_typed())?;
            let has_it = |subclass: &Type<'t>| {
                // If a stub meant a subclass with `__getattr__`, such as a record array, it would have named it.
                let may_serve = || match self.why_open(*subclass, name) {
                    // The declared class has the same `__getattr__`, which the caller has dealt with.
                    Some(Reason::Item(_)) if matches!(self.why_open(one, name), Some(Reason::Item(_))) => false,
                    Some(Reason::Open(_) | Reason::Item(_)) => declared.precision != Precision::Stubbed,
                    other => other.is_some(),
                };
                self.fresh().attribute(*subclass, name).presence != Presence::Undeclared || may_serve()
            };
            let may_have_it = self.subclasses(one).is_none_or(|all| all.iter().any(has_it));
            may_have_it.then(|| Reason::Subclass(declared.class.name().to_owned()))
        };
        self.receivers(owner).into_iter().find_map(of_declared)
    }

    /// Each class that may stand in the place of a declared one, or its instance; `None` if they cannot be listed.
    pub(in crate::semantic) fn subclasses(&self, declared: Type<'t>) -> Option<Vec<Type<'t>>> {
        let same_side = |class: Symbol<'t>| {
            let class = ClassType { arguments: self.all_unsolved(class).into(), ..ClassType::exactly(class) };
            self.intern(if self.is_class_object(declared) { TypeKind::Class(class) } else { TypeKind::Instance(class) })
        };
        Some(self.model.subclasses(declared.class_type()?.class)?.into_iter().map(same_side).collect())
    }
}
