//! What a call takes.

use super::Model;
use super::answer::{Answer, Reason};
use super::value::Symbol;
use crate::semantic::signature::Callable;
use crate::syntax::Kind;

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
