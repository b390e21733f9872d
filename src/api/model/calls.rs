//! What a call takes, and what it returns.

use super::Model;
use super::answer::{Answer, Reason};
use super::lookup::Lookup;
use super::value::{Instance, Symbol, Value};
use crate::api::signature::{Callable, Type};
use crate::syntax::{Code, Kind};

impl<'t> Model<'t> {
    /// Every overload that `callee` can be called with. A class is called as its constructor.
    pub(crate) fn call(&'t self, callee: &Answer<'t>) -> Result<Vec<Callable<'t>>, Reason> {
        let (mut overloads, mut doubt) = (self.signatures(callee), None);
        for class in callee.declarations().filter(|symbol| symbol.definition.kind == Kind::Class) {
            match self.shape(class).constructor(self) {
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

    /// Like [`Self::call`], where a class is not meant as its constructor.
    pub(crate) fn signatures(&'t self, callee: &Answer<'t>) -> Vec<Callable<'t>> {
        let twins = callee.declarations().flat_map(|symbol| symbol.semantics().twins(self, symbol));
        let declarations: Answer<'t> = callee.declarations().chain(twins).collect();
        let of_symbol = |symbol: Symbol<'t>| match symbol.definition.kind {
            Kind::Variable => symbol.semantics().variable_signatures(self, symbol),
            _ => Vec::from_iter(Callable::declared_by(symbol)),
        };
        let mut overloads: Vec<_> = declarations.declarations().flat_map(of_symbol).collect();
        let has_stubs = overloads.iter().any(|overload| overload.symbol.definition.is_stub);
        for overload in &mut overloads {
            overload.is_hidden |= has_stubs && !overload.symbol.definition.is_stub;
        }
        overloads
    }
}

impl<'t> Lookup<'t> {
    /// What a variable holds: what its initialiser returns, or else what its type says.
    pub(super) fn contents(&mut self, variable: Symbol<'t>) -> Answer<'t> {
        if let Some(annotation) = variable.annotation() {
            return self.instance_of(variable, annotation);
        }
        match variable.value().and_then(|value| Code::read(variable.language(), value, callee_of)) {
            Some(callee) => {
                let callee = self.name(variable.file, &variable.definition.owner, callee);
                self.result(&callee)
            }
            None => Answer::Unknown(Reason::Value(variable.name().to_owned())),
        }
    }

    /// What a call of `callee` returns.
    fn result(&mut self, callee: &Answer<'t>) -> Answer<'t> {
        let of_value = |value: &Value<'t>| match *value {
            Value::Class(class) if class.semantics().makes_its_own_instances(&self.model.shape(class)) => {
                Value::Instance(Instance::Exactly(class)).into()
            }
            Value::Function(function) => match function.annotation() {
                Some(result) if !function.definition.is_async && function.definition.decorators.is_empty() => {
                    self.instance_of(function, result)
                }
                _ => Answer::Unknown(Reason::Value(function.name().to_owned())),
            },
            Value::Unknown(ref reason) => Answer::Unknown(reason.clone()),
            _ => Answer::Unknown(Reason::Value(value.declaration().map_or("", |symbol| symbol.name()).to_owned())),
        };
        callee.values().iter().map(of_value).collect()
    }

    /// An instance of a type, as it is written on `symbol`.
    fn instance_of(&mut self, symbol: Symbol<'t>, written: &str) -> Answer<'t> {
        let unknown = || Value::Unknown(Reason::Value(symbol.name().to_owned()));
        let Type::Named(path, _) = Type::parse(symbol.language(), written) else { return unknown().into() };
        let classes = self.name(symbol.file, &symbol.definition.owner, path);
        let instance =
            |value: &Value<'t>| value.class().map_or_else(unknown, |class| Value::Instance(Instance::AtLeast(class)));
        classes.values().iter().map(instance).collect::<Answer<'t>>().or_else(|| unknown().into())
    }
}

/// `Kiln` in `Kiln(3)` and in `new Kiln<Pot>(3)`.
fn callee_of<'a>(call: Code<'a, '_>) -> Option<&'a str> {
    let call = call.after(usize::from(call.word(0) == "new" && call.is_word(1)));
    let arguments = call.outer().last().filter(|&last| call.word(last) == "(")?;
    call.part(0, arguments).applied("<").map(|(name, _)| name)
}
