//! What reading a variable gives, and what a call returns.

use super::Model;
use super::answer::{Answer, Reason};
use super::lookup::Lookup;
use super::value::{Instance, Symbol, Value};
use crate::base::limits;
use crate::semantic::signature::{Callable, Site, Type, awaited};
use crate::syntax::{Code, Kind};

/// What a call returns.
pub(in crate::semantic) enum Returned<'t> {
    Now(Answer<'t>),
    WhenAwaited(Answer<'t>),
}

fn unknown<'t>(symbol: Symbol<'_>) -> Answer<'t> {
    Answer::Unknown(Reason::Value(symbol.name().to_owned()))
}

impl<'t> Model<'t> {
    /// What one gets who reads `named`: each variable and property gives way to what it holds. `owner` is what it is a
    /// member of.
    pub(in crate::semantic) fn read(&'t self, named: &Answer<'t>, owner: &Answer<'t>) -> Answer<'t> {
        let is_of_class = owner.values().iter().any(|value| value.class().is_some());
        let of_value = |value: &Value<'t>| match *value {
            // A class may hand out anything for a field of its instances.
            Value::Variable(member) | Value::Function(member) if is_of_class && !member.definition.is_static => {
                unknown(member)
            }
            Value::Variable(variable) => Lookup::new(self).contents(variable, owner),
            Value::Function(getter) if getter.definition.is_property && !getter.definition.is_async => {
                let held = |written| Lookup::new(self).instance_of(getter, written, owner);
                getter.annotation().map_or_else(|| unknown(getter), held)
            }
            _ => value.clone().into(),
        };
        if named.is_found() { named.values().iter().map(of_value).collect() } else { named.clone() }
    }

    /// What `callable` returns when it is called on `receiver`.
    pub(in crate::semantic) fn result(&'t self, callable: &Callable<'t>, receiver: &Answer<'t>) -> Returned<'t> {
        Lookup::new(self).result(callable, receiver)
    }

    /// What a call of some classes makes. An interface of the same name adds to its class.
    pub(in crate::semantic) fn instances(&'t self, classes: &Answer<'t>) -> Answer<'t> {
        let of_value = |value: &Value<'t>| match *value {
            Value::Class(class) if class.semantics().makes_its_own_instances(&self.shape(class)) => {
                Value::Instance(Instance::Exactly(class)).into()
            }
            Value::Unknown(ref reason) => Answer::Unknown(reason.clone()),
            Value::Module(_) => Answer::Absent,
            _ => value.declaration().map_or(Answer::Absent, unknown),
        };
        classes.values().iter().map(of_value).collect()
    }

    /// Some value that is declared to be of one of these types.
    pub(in crate::semantic) fn declared_as(&'t self, types: &Answer<'t>) -> Answer<'t> {
        let of_value = |value: &Value<'t>| match *value {
            Value::Class(class) if class.semantics().describes_instances(&self.shape(class)) => {
                Value::Instance(Instance::AtLeast(class)).into()
            }
            Value::Unknown(ref reason) => Answer::Unknown(reason.clone()),
            Value::Class(class) => unknown(class),
            _ => value.declaration().filter(|other| other.dialect().types_are_values).map_or(Answer::Absent, unknown),
        };
        types.values().iter().map(of_value).collect()
    }
}

impl<'t> Lookup<'t> {
    /// What a variable holds: what its type says, or else what its initialiser returns.
    pub(super) fn contents(&mut self, variable: Symbol<'t>, owner: &Answer<'t>) -> Answer<'t> {
        if let Some(annotation) = variable.annotation() {
            return self.instance_of(variable, annotation, owner);
        }
        // An instance may put anything in the place of what its class holds.
        let initialiser = variable.value().filter(|_| variable.definition.owner_kind != Some(Kind::Class));
        let Some(callee) = initialiser.and_then(|value| Code::read(variable.language(), value, callee_of)) else {
            return unknown(variable);
        };
        let callee = self.name(variable.file, &variable.definition.owner, callee);
        let of_value = |value: &Value<'t>| match value.declaration().and_then(Callable::declared_by) {
            Some(function) => match self.result(&function, &Answer::Absent) {
                Returned::Now(result) => result,
                Returned::WhenAwaited(_) => unknown(variable),
            },
            None => self.model.instances(&value.clone().into()),
        };
        callee.values().iter().map(of_value).collect::<Answer<'t>>().or_else(|| unknown(variable))
    }

    fn result(&mut self, callable: &Callable<'t>, receiver: &Answer<'t>) -> Returned<'t> {
        let (function, semantics) = (callable.symbol, callable.symbol.semantics());
        if !semantics.declares_result(self.model, callable) {
            return Returned::Now(unknown(function));
        }
        let promised = callable.signature.returns.and_then(awaited);
        let site = Site { generics: callable.signature.generics, ..Site::of(self.model, function) };
        let result = match promised.or(callable.signature.returns) {
            Some(written) => self.of_type(site, &Type::parse(site.language, written), receiver, 0),
            None if semantics.returns_its_receiver(callable) => own_type(self.model, receiver),
            None => Answer::Absent,
        };
        let result = result.or_else(|| unknown(function));
        if promised.is_some() || callable.signature.is_async {
            Returned::WhenAwaited(result)
        } else {
            Returned::Now(result)
        }
    }

    /// An instance of a type, as it is written on `symbol`.
    fn instance_of(&mut self, symbol: Symbol<'t>, written: &str, owner: &Answer<'t>) -> Answer<'t> {
        let site = Site::of(self.model, symbol);
        self.of_type(site, &Type::parse(site.language, written), owner, 0).or_else(|| unknown(symbol))
    }

    /// Absent for a type that has no value with members.
    fn of_type(&mut self, site: Site<'t>, written: &Type<'_>, receiver: &Answer<'t>, depth: usize) -> Answer<'t> {
        let unknown = |spelling: &str| Answer::Unknown(Reason::Value(spelling.to_owned()));
        match written {
            Type::Named("None" | "null" | "undefined" | "void" | "never", _) => Answer::Absent,
            Type::Named("Self" | "this", _) => own_type(self.model, receiver).or_else(|| unknown("Self")),
            Type::Named(path, _) if site.has_type_parameter(path) || depth > limits::CHAIN => unknown(path),
            Type::Named(path, _) => match self.name(site.file, site.owner, path) {
                // A name that nothing binds is built in.
                Answer::Absent => Answer::imported(path, None),
                Answer::Unknown(reason) => Answer::Unknown(reason),
                types => self.model.declared_as(&types).or_else(|| unknown(path)),
            },
            Type::Union(parts) => parts.iter().map(|part| self.of_type(site, part, receiver, depth + 1)).collect(),
            Type::Literal(spelling) => Answer::imported(spelling, None),
            Type::Shape(_) | Type::Opaque(_) => Answer::Unknown(Reason::UnnamedType),
        }
    }
}

/// What `Self` stands for, in a member of `receiver`.
fn own_type<'t>(model: &'t Model<'t>, receiver: &Answer<'t>) -> Answer<'t> {
    let of_value = |value: &Value<'t>| match value {
        Value::Class(_) => model.declared_as(&value.clone().into()),
        Value::Instance(_) | Value::Unknown(_) => value.clone().into(),
        _ => Answer::Absent,
    };
    receiver.values().iter().map(of_value).collect()
}

/// `Kiln` in `Kiln(3)` and in `new Kiln<Pot>(3)`.
fn callee_of<'a>(call: Code<'a, '_>) -> Option<&'a str> {
    let call = call.after(usize::from(call.word(0) == "new" && call.is_word(1)));
    let arguments = call.outer().last().filter(|&last| call.word(last) == "(")?;
    call.part(0, arguments).applied("<").map(|(name, _)| name)
}
