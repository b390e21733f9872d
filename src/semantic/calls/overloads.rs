//! The signatures that something can be called with.

use std::sync::Arc;

use crate::semantic::answer::Answer;
use crate::semantic::callable::{Callable, Wrapper};
use crate::semantic::model::{Model, Solver};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{ClassType, Overload, ParameterPlace, Scope, Type, TypeKind, TypeVariable};
use crate::semantic::types::attributes::Presence;
use crate::syntax::Kind;
use crate::syntax::ast::{CallForm, Declaration};
use crate::syntax::signature::{Signature, TypeParameter, declared_parameters};

/// What a value gives who calls it.
#[derive(Default)]
pub(in crate::semantic) struct Callables<'t> {
    pub(in crate::semantic) overloads: Vec<Callable<'t>>,
    /// Why it may take other arguments too.
    pub(in crate::semantic) doubt: Option<Reason>,
}

impl<'t> Model<'t> {
    /// Every overload that `callee` can be called with. A class is called as its constructor.
    pub(crate) fn call(&'t self, callee: &Answer<'t>) -> Result<Vec<Callable<'t>>, Reason> {
        let (mut overloads, mut doubt) = (self.signatures(callee), None);
        for class in callee.declarations().filter(|symbol| symbol.definition.kind == Kind::Class) {
            match self.solver(class.language()).constructors(&ClassType::exactly(class)) {
                Ok(constructors) => overloads.extend(constructors),
                Err(reason) => doubt = Some(reason),
            }
        }
        match doubt {
            Some(reason) if overloads.is_empty() => return Err(reason),
            Some(reason) => overloads.iter_mut().for_each(|overload| overload.doubt = Some(reason.clone())),
            None => {}
        }
        Ok(overloads)
    }

    /// The overloads of the value that a property gives. `None` unless it is a property, and that value can be called.
    pub(crate) fn call_property(&'t self, property: &Answer<'t>) -> Option<Vec<Callable<'t>>> {
        let getter = property.declarations().find(|own| own.definition.is_property)?;
        let solver = self.solver(getter.language());
        Some(solver.callables(solver.type_of(property), CallForm::Plain).overloads).filter(|all| !all.is_empty())
    }

    /// Like [`Self::call`], where a class is not meant as its constructor.
    pub(crate) fn signatures(&'t self, callee: &Answer<'t>) -> Vec<Callable<'t>> {
        let Some(first) = callee.declaration() else { return Vec::new() };
        let solver = self.solver(first.language());
        let of_kind = |kind: Kind| callee.declarations().filter(move |symbol| symbol.definition.kind == kind);
        let declared =
            of_kind(Kind::Function).map(|it| Overload { node: None, scope: solver.scope_of(it), is_unbound: false });
        let mut overloads = solver.callables_of(&declared.collect::<Vec<_>>());
        overloads.extend(of_kind(Kind::Variable).flat_map(|variable| solver.signatures_of_variable(variable)));
        overloads
    }

    pub(in crate::semantic) fn wrappers_of(&'t self, symbol: Symbol<'t>) -> Arc<[Wrapper<'t>]> {
        if symbol.definition.decorators.is_empty() {
            return Arc::default();
        }
        self.memos.wrappers.get_or(symbol, || self.language_of(symbol).wrappers(self, symbol).into())
    }

    /// Those of a function, and of the class that it makes an instance of.
    pub(in crate::semantic) fn wrappers(&'t self, callable: &Callable<'t>) -> Vec<Wrapper<'t>> {
        let own = callable.scope.symbol;
        let class = callable.constructed_class().filter(|class| *class != own);
        [own].into_iter().chain(class).flat_map(|symbol| self.wrappers_of(symbol).to_vec()).collect()
    }
}

impl<'t> Solver<'t> {
    pub(in crate::semantic) fn callable_of(&self, overload: &Overload<'t>) -> Option<Callable<'t>> {
        let (scope, symbol) = (overload.scope, overload.scope.symbol);
        let signature = match overload.node {
            Some(function) => Signature::of(function.0, scope.source.0),
            None => declared_signature(self.model, symbol)?,
        };
        let is_listed =
            signature.type_parameters.iter().all(|own| own.is_lifetime() || scope.argument(own.name).is_some());
        let scope = match is_listed && (overload.node.is_none() || signature.type_parameters.is_empty()) {
            true => scope,
            false => self.with_parameters(scope, &signature.type_parameters, ParameterPlace::Own),
        };
        let scope = if scope.is_solved { self.change(scope, |scope| scope.is_solved = false) } else { scope };
        let mut callable = Callable::new(scope, signature);
        // A function that a class holds is a method.
        let is_held = self.dialect().types_are_values && scope.receiver.is_some() && symbol.definition.owner.is_empty();
        if symbol.definition.takes_receiver || is_held {
            callable = callable.bound();
        } else if let Some(receiver) = symbol.text(symbol.definition.receiver.as_ref()) {
            callable.receiver = declared_parameters(symbol.language(), receiver).pop();
        }
        // A macro may rewrite the function that it is given.
        let macro_code = symbol.file.outline().map_or(&[][..], |outline| &outline.macro_code);
        let is_hidden = macro_code.iter().any(|code| code.contains(&symbol.definition.span.start));
        let is_unbound = overload.is_unbound && !self.dialect().is_structural() && symbol.name() != "__new__";
        Some(Callable { node: overload.node.map(|node| node.0), is_hidden, is_unbound, ..callable })
    }

    /// The signature of a function, as it is declared.
    pub(in crate::semantic) fn declared_callable(&self, function: Symbol<'t>) -> Option<Callable<'t>> {
        self.callable_of(&Overload { node: None, scope: self.scope_of(function), is_unbound: false })
    }

    /// With what stubs declare of the same functions. An implementation behind overloads is hidden.
    fn callables_of(&self, overloads: &[Overload<'t>]) -> Vec<Callable<'t>> {
        let mut all = overloads.to_vec();
        for own in overloads.iter().filter(|own| own.node.is_none() && !own.scope.symbol.file.is_detached()) {
            for twin in self.semantics().twins(self.model, own.scope.symbol) {
                let scope = own.scope.receiver.map_or_else(|| self.scope_of(twin), |it| self.member_scope(twin, it));
                if all.iter().all(|known| known.scope.symbol != twin) {
                    all.push(Overload { scope, ..*own });
                }
            }
        }
        let mut callables: Vec<_> = all.iter().filter_map(|overload| self.callable_of(overload)).collect();
        let is_stub =
            |it: &Callable<'t>| it.node.map_or(it.symbol.definition.is_stub, |function| function.body.is_none());
        let has_stubs = callables.iter().any(is_stub);
        callables.iter_mut().for_each(|callable| callable.is_hidden |= has_stubs && !is_stub(callable));
        callables
    }

    fn signatures_of_variable(&self, variable: Symbol<'t>) -> Vec<Callable<'t>> {
        let receiver =
            variable.owner().filter(|_| variable.definition.takes_receiver).map(|it| self.instance_of_symbol(it));
        let ty = receiver.map_or_else(|| self.type_of(&variable.into()), |it| self.attribute(it, variable.name()).ty);
        let is_function =
            |one: &Type<'t>| matches!(one.0, TypeKind::Function(_) | TypeKind::Deferred(..) | TypeKind::Unknown(_));
        // The parameters that a skill gives for any other value may be its fields, or those of its class.
        let functions = self.union(self.present_alternatives(ty).into_iter().filter(is_function));
        let Callables { mut overloads, doubt } = self.callables(functions, CallForm::Plain);
        for overload in &mut overloads {
            overload.doubt = overload.doubt.take().or(doubt.clone());
            if overload.node.is_some() {
                overload.symbol = variable;
            }
        }
        self.semantics().complete_variable(self, variable, &mut overloads);
        overloads
    }

    pub(in crate::semantic) fn callables(&self, callee: Type<'t>, form: CallForm) -> Callables<'t> {
        let mut all = Callables::default();
        for one in self.present_alternatives(callee) {
            match self.deeper(|| self.callables_of_one(one, form)).unwrap_or(Err(Reason::Limit)) {
                Ok(Callables { overloads, doubt }) => {
                    all.overloads.extend(overloads);
                    all.doubt = all.doubt.or(doubt);
                }
                Err(reason) => all.doubt = all.doubt.or(Some(reason)),
            }
        }
        all
    }

    fn callables_of_one(&self, callee: Type<'t>, form: CallForm) -> Result<Callables<'t>, Reason> {
        let sure = |overloads| Ok(Callables { overloads, doubt: None });
        match callee.0 {
            // A namespace of the same name only adds members.
            TypeKind::Module(_) if self.dialect().is_structural() => sure(Vec::new()),
            TypeKind::Function(overloads) => sure(self.callables_of(overloads)),
            TypeKind::Class(class) => {
                let doubt = (!class.is_exact()).then(|| Reason::Subclass(class.class.name().to_owned()));
                Ok(Callables { overloads: self.constructors(class)?, doubt })
            }
            TypeKind::Subclass(own) if self.is_class_object(callee) => {
                let has_own = self
                    .dialect()
                    .constructor
                    .into_iter()
                    .chain(["__new__"])
                    .any(|it| own.own.iter().any(|name| name == it));
                let inherited = self.callables(own.base, form);
                // A constructor that is made from fields takes the reader's too.
                let is_written = inherited.overloads.iter().all(|it| it.symbol.definition.kind == Kind::Function);
                if has_own || !is_written { Err(Reason::Reader) } else { Ok(inherited) }
            }
            TypeKind::Instance(_) | TypeKind::Subclass(_) if !self.dialect().is_structural() => {
                match self.attribute(callee, "__call__") {
                    call if call.presence == Presence::Undeclared => {
                        self.why_open(callee, "__call__").map_or(sure(Vec::new()), Err)
                    }
                    call => Ok(self.callables(call.ty, form)),
                }
            }
            TypeKind::Instance(_) | TypeKind::Deferred(..) | TypeKind::Intersection(_) => {
                let object = self.object_of(callee);
                let constructs = form == CallForm::New || form == CallForm::Element && object.calls.is_empty();
                let overloads = self.callables_of(if constructs { &object.constructs } else { &object.calls });
                let doubt =
                    object.opening.clone().filter(|reason| overloads.is_empty() || !matches!(reason, Reason::Open(_)));
                let has_other_form = overloads.is_empty()
                    && (object.is_empty() || !object.constructs.is_empty() || !object.calls.is_empty());
                Ok(Callables { overloads, doubt: doubt.or_else(|| has_other_form.then_some(Reason::UnnamedType)) })
            }
            _ if callee.is_builtin(&[
                "str", "int", "float", "bool", "list", "dict", "tuple", "string", "number", "boolean", "Array",
            ]) =>
            {
                sure(Vec::new())
            }
            _ => Err(self.why_unseen(callee)),
        }
    }

    /// Each makes an instance whose type arguments are still open, unless `class` has them.
    pub(in crate::semantic) fn constructors(&self, class: &ClassType<'t>) -> Result<Vec<Callable<'t>>, Reason> {
        let (model, symbol) = (self.model, class.class);
        let declared =
            model.memos.constructors.get_or(symbol, || self.semantics().constructor(model, &model.mro(symbol)));
        let open = |(index, own): (usize, &TypeParameter<'t>)| {
            let bound = own
                .bound
                .and_then(|it| it.tree)
                .map(|tree| self.deferred(tree, self.specialised(symbol, &self.all_unsolved(symbol))));
            let parameter = TypeVariable { name: own.name, place: Some(ParameterPlace::OfOwner(index)), bound };
            class.arguments.get(index).copied().unwrap_or_else(|| self.intern(TypeKind::Parameter(parameter)))
        };
        let arguments = model.type_parameters(symbol).iter().enumerate().map(open).collect();
        let instance = self.intern(TypeKind::Instance(ClassType { arguments, ..class.clone() }));
        let finish = |callable: Callable<'t>| Callable {
            signature: Signature { returns: None, ..callable.signature },
            constructs: Some(instance),
            ..callable
        };
        let in_scope =
            |callable: Callable<'t>| Callable { scope: self.constructor_scope(&callable, instance), ..callable };
        let overloads = match declared {
            Ok(declared) => declared.into_iter().map(in_scope).collect(),
            Err(reason) => self.constructors_of_mixin(symbol).ok_or(reason)?,
        };
        Ok(overloads.into_iter().map(finish).collect())
    }

    /// A declaration file writes `extends mix(A)` as a constant whose type has the constructors.
    fn constructors_of_mixin(&self, class: Symbol<'t>) -> Option<Vec<Callable<'t>>> {
        let [base] = &class.class_head().filter(|_| self.dialect().is_structural())?.bases[..] else { return None };
        let [constant] = Symbol::all_named(class.file, &class.definition.owner, base.value.name()?)[..] else {
            return None;
        };
        let is_declared = constant.definition.kind == Kind::Variable && constant.annotation().is_some();
        let ty = is_declared.then(|| self.type_of(&constant.into()))?;
        let Callables { overloads, doubt } = self.callables(ty, CallForm::New);
        (doubt.is_none() && !overloads.is_empty() && class.definition.decorators.is_empty()).then_some(overloads)
    }

    fn constructor_scope(&self, callable: &Callable<'t>, instance: Type<'t>) -> Scope<'t> {
        match callable.symbol.definition.kind {
            Kind::Function | Kind::Variable => self.member_scope(callable.scope.symbol, instance),
            _ => self.change(self.specialised(callable.symbol, instance.arguments()), |scope| {
                scope.receiver = Some(instance)
            }),
        }
    }

    /// The constructor of a class that neither declares nor inherits one. Docs write a class's bases in the same
    /// brackets, so it refutes nothing.
    pub(in crate::semantic) fn implicit_constructor(&self, class: Symbol<'t>) -> Callable<'t> {
        Callable { doubt: Some(Reason::NoConstructor), ..Callable::new(self.scope_of(class), Signature::default()) }
    }
}

/// From its tree, or from its tokens where it has none.
fn declared_signature<'t>(model: &'t Model<'t>, function: Symbol<'t>) -> Option<Signature<'t>> {
    let definition = Some(function.definition).filter(|definition| definition.kind == Kind::Function)?;
    if let Some(tree) = function.head().and_then(Declaration::function) {
        return Some(Signature::of(tree, function.source()));
    }
    Some(Signature {
        type_parameters: model.type_parameters(function).to_vec(),
        parameters: declared_parameters(function.language(), function.text(definition.parameters.as_ref())?),
        returns: function.annotation(),
        is_async: definition.is_async,
    })
}
