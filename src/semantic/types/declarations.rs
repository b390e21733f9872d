//! The type of a declaration when it is read, and the built-in types that a prelude declares.

use crate::semantic::answer::Answer;
use crate::semantic::callable::WrappedResult;
use crate::semantic::model::{Query, Solver};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{ClassType, Overload, Precision, Scope, Subclass, Type, TypeKind};
use crate::semantic::value::Value;
use crate::syntax::Kind;

impl<'t> Solver<'t> {
    /// What one gets who reads a name. A type of the same name is not meant then.
    pub(in crate::semantic) fn type_of(&self, answer: &Answer<'t>) -> Type<'t> {
        self.read(answer, None)
    }

    /// The same, for a member of `receiver`.
    pub(in crate::semantic) fn type_on(&self, answer: &Answer<'t>, receiver: Type<'t>) -> Type<'t> {
        self.read(answer, Some(receiver))
    }

    fn read(&self, answer: &Answer<'t>, receiver: Option<Type<'t>>) -> Type<'t> {
        let scope_of = |symbol| receiver.map_or_else(|| self.scope_of(symbol), |it| self.member_scope(symbol, it));
        let is_on_class = receiver.is_some_and(|receiver| self.is_class_object(receiver));
        let (mut overloads, mut types) = (Vec::new(), Vec::new());
        for value in answer.values() {
            match *value {
                Value::Module(ref module) => types.push(self.intern(TypeKind::Module(module.clone()))),
                Value::Unknown(ref reason) => types.push(self.unknown(reason.clone())),
                Value::Class(class) if is_only_type(class) => {}
                Value::Class(class) => types.push(self.intern(TypeKind::Class(ClassType::exactly(class)))),
                Value::Variable(variable) => types.push(self.variable_type(scope_of(variable), is_on_class)),
                Value::Function(function) if function.definition.is_property => {
                    types.push(if is_on_class { unknown_value(self, function) } else { self.got(scope_of(function)) });
                }
                // The setter of a property has its name.
                Value::Function(_) if answer.declarations().any(|other| other.definition.is_property) => {}
                Value::Function(function) => {
                    let is_unbound = is_on_class && !function.definition.is_static;
                    overloads.push(Overload { node: None, scope: scope_of(function), is_unbound });
                }
            }
        }
        types.extend((!overloads.is_empty()).then(|| self.intern(TypeKind::Function(overloads.into()))));
        match answer {
            Answer::Unknown(reason) => self.unknown(reason.clone()),
            _ if types.is_empty() => self.unknown(Reason::UnnamedType),
            _ => self.union(types),
        }
    }

    /// What a property gives.
    fn got(&self, scope: Scope<'t>) -> Type<'t> {
        let is_kept = self.model.wrappers_of(scope.symbol).iter().all(|wrapper| wrapper.result == WrappedResult::Kept);
        let getter = self.intern(TypeKind::Function([Overload { node: None, scope, is_unbound: false }].into()));
        if is_kept { self.call_with(getter, &[]) } else { unknown_value(self, scope.symbol) }
    }

    fn variable_type(&self, scope: Scope<'t>, is_on_class: bool) -> Type<'t> {
        let variable = scope.symbol;
        if self.model.is_variant(variable) && !variable.name().starts_with('_') {
            let variants = variable.owner().map(ClassType::exactly).filter(|_| variable.dialect().types_are_values);
            return variants.map_or_else(|| unknown_value(self, variable), |it| self.intern(TypeKind::Instance(it)));
        }
        let held = self.remembered(Query::Value(scope), |solver| solver.held_by(scope));
        match scope.receiver.filter(|_| variable.definition.takes_receiver) {
            // A class may hand out anything for a field of its instances.
            Some(_) if is_on_class && variable.definition.annotation.is_some() => unknown_value(self, variable),
            Some(receiver) => self.map_alternatives(held, |one| self.as_member(one, variable, receiver)),
            None => held,
        }
    }

    fn held_by(&self, scope: Scope<'t>) -> Type<'t> {
        let (variable, solved) = (scope.symbol, self.closed(scope));
        let declared = variable.annotation().map(|written| self.resolve_annotation(written, solved));
        let inferred = || {
            let held = self.infer_in(variable.initialiser()?, self.change(solved, |scope| scope.receiver = None));
            // Other code may put a subclass there, or anything at all where it says `global`.
            Some(if self.is_rebound(variable) { self.or_unknown(held, Reason::Changed) } else { self.loosened(held) })
        };
        declared
            .filter(|ty| !ty.is_builtin(&["Final", "ClassVar", "TypeAlias"]))
            .or_else(inferred)
            .unwrap_or_else(|| unknown_value(self, variable))
    }

    /// What a class makes of a value that it holds: a function becomes a method, and a descriptor gives its own result.
    fn as_member(&self, held: Type<'t>, variable: Symbol<'t>, receiver: Type<'t>) -> Type<'t> {
        match held.0 {
            TypeKind::Function(overloads) => {
                let method = |overload: &Overload<'t>| Overload {
                    scope: self.change(overload.scope, |scope| scope.receiver = Some(receiver)),
                    is_unbound: self.is_class_object(receiver) && !overload.scope.symbol.definition.is_static,
                    ..*overload
                };
                let is_plain =
                    variable.definition.annotation.is_none() && overloads.iter().all(|it| it.scope.receiver.is_none());
                if is_plain {
                    self.intern(TypeKind::Function(overloads.iter().map(method).collect()))
                } else {
                    unknown_value(self, variable)
                }
            }
            TypeKind::Instance(class)
                if self.model.lookup().inherited(&self.model.mro(class.class).ancestors, "__get__").is_found() =>
            {
                let instance = if self.is_class_object(receiver) { self.builtin("None", []) } else { receiver };
                self.call_with(self.attribute(held, "__get__").ty, &[instance, self.class_of(receiver)])
            }
            // A metaclass or a factory of classes may put something else in the place of such a marker.
            TypeKind::Instance(_)
                if variable.definition.annotation.is_none()
                    || variable.owner().is_some_and(|owner| self.may_be_rebuilt(owner)) =>
            {
                self.or_unknown(held, Reason::Value(variable.name().to_owned()))
            }
            _ => held,
        }
    }

    pub(in crate::semantic) fn may_be_rebuilt(&self, class: Symbol<'t>) -> bool {
        let mro = self.model.mro(class);
        mro.gap().is_some() || mro.bodies().any(|body| body.opening.is_some())
    }

    /// `ty`, where a subclass may stand in the place of each class.
    pub(in crate::semantic) fn loosened(&self, ty: Type<'t>) -> Type<'t> {
        let loosen = |one: Type<'t>| match one.0 {
            TypeKind::Instance(class) if class.is_exact() => {
                self.intern(TypeKind::Instance(ClassType { precision: Precision::Declared, ..class.clone() }))
            }
            _ => one,
        };
        self.union(self.alternatives(ty).into_iter().map(loosen))
    }

    /// An instance of a class. Anything else stays as it is.
    pub(in crate::semantic) fn instance_of(&self, ty: Type<'t>) -> Type<'t> {
        self.map_alternatives(ty, |one| self.on_side(one, TypeKind::Instance).unwrap_or(one))
    }

    /// The class of an instance. A class stays as it is.
    pub(in crate::semantic) fn class_of(&self, ty: Type<'t>) -> Type<'t> {
        self.map_alternatives(ty, |one| {
            self.on_side(one, TypeKind::Class).unwrap_or_else(|| self.unknown(self.why_unseen(one)))
        })
    }

    fn on_side(&self, ty: Type<'t>, side: fn(ClassType<'t>) -> TypeKind<'t>) -> Option<Type<'t>> {
        Some(self.intern(match ty.0 {
            TypeKind::Class(class) | TypeKind::Instance(class) => side(class.clone()),
            TypeKind::Subclass(own) => {
                TypeKind::Subclass(Subclass { base: self.on_side(own.base, side)?, ..own.clone() })
            }
            _ => return None,
        }))
    }

    /// The definition of this kind that a prelude has for a type that is not in the source.
    pub(super) fn in_prelude(&self, ty: Type<'t>, kind: Kind) -> Option<Symbol<'t>> {
        let TypeKind::External(external) = ty.0 else { return None };
        let name = if matches!(&*external.name, "[]" | "[;]") { "Slice" } else { &external.name };
        self.prelude_symbols(name, external.home()?).into_iter().find(|it| it.definition.kind == kind)
    }

    /// What the prelude declares as `name`, at its top or for a package.
    pub(in crate::semantic) fn prelude_symbols(&self, name: &str, package: &str) -> Vec<Symbol<'t>> {
        self.semantics().prelude().map(|file| Symbol::all_named(file, package, name)).unwrap_or_default()
    }

    pub(super) fn prelude_class(&self, ty: Type<'t>) -> Option<ClassType<'t>> {
        let class = self.in_prelude(ty, Kind::Class).or_else(|| self.in_prelude(ty, Kind::Interface))?;
        let arguments = match ty.builtin() {
            Some(("tuple", _)) => [self.item_at(ty, None)].into(),
            Some(("Iterator", _)) => [self.iterated(ty)].into(),
            _ => ty.arguments().into(),
        };
        Some(ClassType { class, arguments, precision: Precision::Declared })
    }

    pub(super) fn prelude_attribute(&self, class: &ClassType<'t>, receiver: Type<'t>, name: &str) -> Option<Type<'t>> {
        if class.class.dialect().is_structural() {
            return Some(self.property_type(self.object_of(receiver).property(name)?));
        }
        let inherited = self.specialised(class.class, &class.arguments);
        let overload = |method: Symbol<'t>| {
            let scope = self.change(inherited, |scope| (scope.symbol, scope.receiver) = (method, Some(receiver)));
            Overload { node: None, scope, is_unbound: false }
        };
        let overloads: Box<[_]> = class.class.children_named(name).into_iter().map(overload).collect();
        if !overloads.is_empty() {
            return Some(self.intern(TypeKind::Function(overloads)));
        }
        self.bases(class)
            .into_iter()
            .find_map(|base| self.prelude_attribute(&self.prelude_class(base)?, receiver, name))
    }
}

fn is_only_type(class: Symbol<'_>) -> bool {
    matches!(class.definition.kind, Kind::Interface | Kind::TypeAlias) && !class.dialect().is_fully_typed()
}

fn unknown_value<'t>(solver: &Solver<'t>, symbol: Symbol<'t>) -> Type<'t> {
    solver.unknown(Reason::Value(symbol.name().to_owned()))
}
