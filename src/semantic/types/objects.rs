//! Gathers the members of a structural type.

use std::sync::Arc;

use crate::base::interner::ById;
use crate::semantic::answer::Answer;
use crate::semantic::model::Solver;
use crate::semantic::object::{ObjectType, Property};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{ClassType, Overload, Scope, Type, TypeKind};
use crate::syntax::Kind;
use crate::syntax::ast::{Expr, ExprKind, Mapped, Member, MemberKey, MemberValue, Node, TypeForm};

/// The properties that are copied for the cost of one step.
const PROPERTIES_A_STEP: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Instance,
    Static,
}

impl<'t> Solver<'t> {
    /// Of a union, it has what any alternative has, and requires what all require.
    pub(in crate::semantic) fn object_of(&self, ty: Type<'t>) -> Arc<ObjectType<'t>> {
        let locally = |solver: &Self| {
            if let Some(known) = solver.objects.borrow().get(&ty) {
                return Arc::clone(known);
            }
            let cut = Arc::new(ObjectType::open(Reason::Limit));
            solver.objects.borrow_mut().insert(ty, Arc::clone(&cut));
            let object = solver.deeper(|| solver.gather(ty, ty)).map_or(cut, Arc::new);
            solver.objects.borrow_mut().insert(ty, Arc::clone(&object));
            object
        };
        match self.depth.get() {
            0 => self.model.memos.objects.get_or(ty, || locally(&self.fresh())),
            _ => locally(self),
        }
    }

    /// `receiver` is what `this` stands for in the members.
    fn gather(&self, ty: Type<'t>, receiver: Type<'t>) -> ObjectType<'t> {
        let alternatives = self.present_alternatives(ty);
        let object = match alternatives[..] {
            [only] => self.gather_one(only, if receiver == ty { only } else { receiver }),
            _ => {
                let objects: Vec<_> = alternatives.iter().map(|&part| self.object_of(part)).collect();
                let mut all = ObjectType::default();
                objects.iter().for_each(|object| all.absorb(object, |_| false));
                all.require_only(|name| objects.iter().all(|it| it.property(name).is_some_and(|it| it.is_required)));
                all
            }
        };
        if self.spend(object.properties().len() / PROPERTIES_A_STEP) { object } else { ObjectType::open(Reason::Limit) }
    }

    fn gather_part(&self, part: Type<'t>, receiver: Type<'t>) -> ObjectType<'t> {
        self.deeper(|| self.gather(part, receiver)).unwrap_or_else(|| ObjectType::open(Reason::Limit))
    }

    fn gather_one(&self, ty: Type<'t>, receiver: Type<'t>) -> ObjectType<'t> {
        let mut object = ObjectType::default();
        match ty.0 {
            TypeKind::Instance(class) => return self.gather_class(class, Side::Instance, receiver),
            TypeKind::Class(class) => return self.gather_class(class, Side::Static, receiver),
            TypeKind::Function(overloads) => object.calls.extend(overloads),
            TypeKind::Intersection(parts) => {
                // `unknown` adds nothing to the other parts.
                for &part in
                    parts.iter().filter(|part| !self.alternatives(**part).iter().all(|it| it.is_builtin(&["unknown"])))
                {
                    let own = self.gather_part(part, receiver);
                    object.absorb(&own, |_| false);
                    object.unseen_part =
                        object.unseen_part.or(own.opening.filter(|reason| !matches!(reason, Reason::Open(_))));
                }
            }
            TypeKind::Deferred(tree, scope) => match &tree.0.kind {
                ExprKind::Type(form) if let TypeForm::Mapped(mapped) = &**form => {
                    return self.gather_mapped(mapped, *scope);
                }
                ExprKind::Type(form) if let TypeForm::Object(members) = &**form => {
                    self.add_members(&mut object, members, Side::Instance, *scope);
                }
                _ => object.opening = Some(Reason::Unsolved),
            },
            TypeKind::Record(record) => {
                for (name, ty) in &record.entries {
                    object.add(Property { name, is_required: false, declarations: Vec::new(), types: vec![*ty] });
                }
                object.opening = Some(record.opening.clone());
            }
            TypeKind::Subclass(subclass) => {
                object.absorb(&self.gather_part(subclass.base, receiver), |name| {
                    subclass.own.iter().any(|own| own == name)
                });
                object.opening = Some(Reason::Reader);
            }
            TypeKind::Parameter(parameter) => {
                object = parameter.bound.map(|bound| self.gather_part(bound, receiver)).unwrap_or_default();
                object.opening = Some(Reason::TypeArgument(parameter.name.to_owned()));
            }
            _ if let Some(class) = self.prelude_class(ty) => {
                return self.gather_class(&class, Side::Instance, receiver);
            }
            _ => object.opening = Some(self.why_unseen(ty)),
        }
        object
    }

    fn gather_class(&self, class: &ClassType<'t>, side: Side, receiver: Type<'t>) -> ObjectType<'t> {
        let mut object = ObjectType::default();
        for &symbol in self.model.merged(class.class).iter() {
            let scope =
                self.change(self.specialised(symbol, &class.arguments), |scope| scope.receiver = Some(receiver));
            match symbol.class_head() {
                Some(head) => self.add_members(&mut object, &head.members, side, scope),
                None => object.opening = Some(Reason::Unreadable(symbol.file.path.clone())),
            }
            if !symbol.file.is_detached() {
                object.opening = object.opening.or_else(|| self.model.body(symbol).opening.clone());
                object.classes.push(symbol);
            }
        }
        let own: rustc_hash::FxHashSet<_> = object.properties().iter().map(|property| property.name).collect();
        for base in self.bases(class) {
            let inherited = match (base.class_type(), side) {
                // A class extends a value, which an interface of the same name need not describe.
                _ if class.class.definition.kind == Kind::Class && !self.is_class(base) => {
                    ObjectType::open(Reason::Base(base.name().unwrap_or("?").to_owned()))
                }
                (_, Side::Instance) => self.gather_part(base, receiver),
                (Some(base), Side::Static) => self.gather_part(self.intern(TypeKind::Class(base.clone())), receiver),
                (None, Side::Static) => self.gather_part(base, receiver),
            };
            object.absorb(&inherited, |name| own.contains(name));
        }
        if class.class.definition.kind == Kind::Enum && side == Side::Instance {
            object.opening = Some(Reason::Builtin("string".into()));
        }
        object
    }

    fn is_class(&self, ty: Type<'t>) -> bool {
        let is_declared = |class: &ClassType<'t>| {
            let all = self.model.merged(class.class);
            all.iter().any(|symbol| symbol.definition.kind == Kind::Class)
        };
        ty.class_type().map_or(matches!(ty.0, TypeKind::External(_)), is_declared)
    }

    fn add_members(&self, object: &mut ObjectType<'t>, members: &'t [Member], side: Side, scope: Scope<'t>) {
        for member in members.iter().filter(|member| member.is_static == (side == Side::Static)) {
            match (&member.key, &member.value) {
                (MemberKey::StaticBlock, _) => {}
                (MemberKey::Named(name), _) if name.text == "constructor" => {}
                (MemberKey::Named(name), _) => {
                    let declarations = vec![(member, scope)];
                    object.add(Property { name, is_required: !member.is_optional, declarations, types: Vec::new() });
                }
                (MemberKey::Computed(key), _) => object.computed.push((key, scope)),
                (MemberKey::Index(key), _) => {
                    object.indexed.push(self.member_type(member, scope));
                    if !self.resolve(key, scope).is_builtin(&["number", "symbol"]) {
                        object.opening = Some(Reason::Open(scope.symbol.name().to_owned()));
                    }
                }
                (key, MemberValue::Method(function)) => {
                    let list = if matches!(key, MemberKey::Call) { &mut object.calls } else { &mut object.constructs };
                    list.push(Overload { node: Some(ById(function)), scope, is_unbound: false });
                }
                _ => {}
            }
        }
    }

    fn gather_mapped(&self, mapped: &'t Mapped, scope: Scope<'t>) -> ObjectType<'t> {
        let mut object = ObjectType::default();
        let source = self.mapped_source(mapped, scope).map(|source| self.object_of(source));
        for key in self.alternatives(self.resolve(&mapped.keys, scope)) {
            let scope = self.with_arguments(scope, [(&*mapped.key, key)]);
            let ty = mapped
                .value
                .as_ref()
                .map_or_else(|| self.unknown(Reason::Unsolved), |value| self.deferred(value, scope));
            let original = source.as_ref().zip(key.text()).and_then(|(source, name)| source.property(name));
            let was_required = original.map_or(source.is_none(), |original| original.is_required);
            let names =
                mapped.rename.as_ref().map_or_else(|| vec![key], |name| self.alternatives(self.resolve(name, scope)));
            for name in names {
                let Some(name) = name.0.text() else {
                    object.indexed.push(ty);
                    let open = || Reason::Open(scope.symbol.name().to_owned());
                    object.opening = Some(name.reason().cloned().unwrap_or_else(open));
                    continue;
                };
                let declarations = original.map(|original| original.declarations.clone()).unwrap_or_default();
                let is_required = mapped.is_optional.map_or(was_required, |is_optional| !is_optional);
                object.add(Property { name, is_required, declarations, types: vec![ty] });
            }
        }
        // Where the keys are not all known, those that are may be among the ones that are left out.
        if object.opening.is_some() {
            object.require_only(|_| false);
        }
        object.classes.extend(source.iter().flat_map(|source| &source.classes));
        object
    }

    /// The type whose members a mapped type takes: `T` in `[K in keyof T]`, and in `[P in K]` where `K extends keyof T`.
    fn mapped_source(&self, mapped: &'t Mapped, scope: Scope<'t>) -> Option<Type<'t>> {
        let declared = self.model.type_parameters(scope.symbol);
        let bound = declared.iter().find(|own| Some(own.name) == mapped.keys.name()).and_then(|own| own.bound?.tree);
        let mut found = None;
        Node::Expr(bound.unwrap_or(&mapped.keys)).walk(&mut |node| {
            if let Some(ExprKind::Type(form)) = node.expr().map(|expr| &expr.kind)
                && let TypeForm::KeyOf(source) = &**form
            {
                found = found.or(Some(source));
            }
            found.is_none()
        });
        found.map(|source: &'t Expr| self.resolve(source, scope)).filter(|source| !source.is_any())
    }

    pub(in crate::semantic) fn property_type(&self, property: &Property<'t>) -> Type<'t> {
        let (mut methods, mut types) = (Vec::new(), property.types.clone());
        for &(member, scope) in property.declarations.iter().filter(|_| property.types.is_empty()) {
            let ty = self.member_type(member, scope);
            match (&member.value, ty.0) {
                (MemberValue::Method(_), TypeKind::Function(overloads)) => methods.extend(overloads),
                (MemberValue::Setter(_), _) if property.declarations.len() > 1 => {}
                _ => types.push(ty),
            }
        }
        let function = (!methods.is_empty()).then(|| self.intern(TypeKind::Function(methods.into())));
        self.union(function.into_iter().chain(types))
    }

    pub(in crate::semantic) fn member_type(&self, member: &'t Member, scope: Scope<'t>) -> Type<'t> {
        let own = symbol_of(member, scope);
        let scope = own.map_or(scope, |own| self.change(scope, |scope| scope.symbol = own));
        let unknown = || self.unknown(Reason::Value(scope.symbol.name().to_owned()));
        match &member.value {
            MemberValue::Field(field) => match (&field.annotation, &field.value) {
                (Some(annotation), _) => self.resolve(annotation, scope),
                (None, Some(value)) => self.deeper_type(|| self.infer_in(value, scope)),
                (None, None) => unknown(),
            },
            MemberValue::Getter(getter) => getter.returns.as_ref().map_or_else(unknown, |ty| self.resolve(ty, scope)),
            MemberValue::Setter(_) => unknown(),
            MemberValue::Method(function) => {
                let overload = Overload { node: Some(ById(function)), scope, is_unbound: false };
                self.intern(TypeKind::Function([overload].into()))
            }
        }
    }

    /// The definitions behind a property of `ty`; absent if it has no such property.
    pub(in crate::semantic) fn declarations_of_property(&self, ty: Type<'t>, name: &str) -> Answer<'t> {
        let object = self.object_of(ty);
        let Some(property) = object.property(name) else { return Answer::Absent };
        let own = property.declarations.iter().filter(|(_, scope)| !scope.symbol.file.is_detached());
        let symbols: Answer<'t> = own.filter_map(|&(member, scope)| symbol_of(member, scope)).collect();
        let is_function = symbols.declarations().any(|symbol| symbol.definition.kind == Kind::Function);
        let more = object.unseen_part.clone().filter(|_| is_function).map(Answer::Unknown);
        [symbols.or_else(|| Answer::Unknown(Reason::UnnamedType))].into_iter().chain(more).collect()
    }
}

/// Members of types without a name are in no outline.
fn symbol_of<'t>(member: &Member, scope: Scope<'t>) -> Option<Symbol<'t>> {
    let MemberKey::Named(name) = &member.key else { return None };
    let is_in_file = scope.source == ById(scope.symbol.source());
    is_in_file.then(|| Symbol::at(scope.symbol.file, name.span.start))?
}
