//! The calls of an example: what is called, whether some overload takes the arguments, and what comes back.

use super::arguments::{Fit, Misfit, fit};
use super::evaluation::Evaluation;
use super::{Ending, Fault, FaultKind, Held};
use crate::semantic::model::{Answer, Instance, Reason, Returned, Symbol, Value};
use crate::semantic::signature::Callable;
use crate::syntax::example::{Call, Listing, Node};

/// The class that a method's receiver is only declared as, so that a subclass may stand in its place.
fn declared_receiver<'t>(method: &Held<'t>) -> Option<Symbol<'t>> {
    method.owner.values().iter().find_map(|value| match value {
        Value::Instance(Instance::AtLeast(class)) => Some(*class),
        _ => None,
    })
}

impl<'a, 't> Evaluation<'_, 'a, 't> {
    pub(super) fn call(&mut self, call: &Call<'a>) -> Option<Held<'t>> {
        let callee = self.value(&call.callee);
        call.arguments.iter().for_each(|argument| drop(self.value(&argument.value)));
        let callee = callee.filter(|callee| !callee.is_pending && callee.values.is_found())?;
        let at = match call.callee {
            Node::Name(name) | Node::Member(_, name) => name,
            _ => call.text,
        };
        let is_class = callee.values.values().iter().any(|value| value.class().is_some());
        let made = || callee.giving(self.model().instances(&callee.values));
        let instance = is_class.then(made).filter(|_| !self.semantics().dialect().is_fully_typed());
        let (receiver, overloads) = match self.overloads(&callee) {
            Ok(found) => found,
            Err(reason) => {
                self.record_call(at, &callee, None, Ending::Unverifiable(reason.to_string()));
                return instance;
            }
        };
        let fits = self.fits(call, &callee, &overloads);
        let (before, excuse) = (self.uses.len(), self.excuse(call.text, &[at], &callee));
        // A subclass may make a method async.
        let is_settled = excuse.is_none() && declared_receiver(&callee).is_none() && !callee.release.is_installed();
        if call.listing == Listing::Unreadable {
            self.record_call(
                at,
                &callee,
                None,
                Ending::Unverifiable(excuse.unwrap_or("its arguments do not parse".into())),
            );
        } else {
            self.judge(call, at, &Held { excuse, ..callee.clone() }, &overloads, &fits);
            if let Some(used) = self.uses.get_mut(before).filter(|_| is_settled) {
                used.awaiting = self.handlings.awaiting(call, &overloads);
            }
        }
        let taken = overloads.iter().zip(&fits).filter(|(_, fit)| !matches!(fit, Fit::Misfits(_)));
        let mut chosen: Vec<_> = taken.map(|(overload, _)| overload).filter(|overload| !overload.is_hidden).collect();
        if chosen.is_empty() {
            chosen = overloads.iter().collect();
        }
        if is_class { instance } else { self.returned(&callee, &chosen, &receiver) }
    }

    /// What `callee` is called on, and all that it can be called with.
    fn overloads(&self, callee: &Held<'t>) -> Result<(Answer<'t>, Vec<Callable<'t>>), Reason> {
        let model = self.model();
        let is_property = callee.values.declarations().any(|symbol| symbol.definition.is_property);
        let mut receiver = callee.owner.clone();
        let mut overloads = if is_property { Vec::new() } else { model.call(&callee.values)? };
        let mut doubt = callee.values.doubt().cloned();
        // One alternative of a union may be a function and another a field.
        let is_read = |symbol| overloads.iter().any(|overload| overload.symbol.is(&symbol));
        let unread = callee.values.values().iter().find_map(|value| match value {
            Value::Variable(variable) if !is_read(*variable) => Some(Reason::Value(variable.name().to_owned())),
            _ => None,
        });
        if overloads.is_empty() {
            receiver = self.contents(callee);
            doubt = receiver.doubt().cloned();
            for value in receiver.values() {
                if let Value::Instance(Instance::Exactly(class) | Instance::AtLeast(class)) = *value {
                    overloads.extend(class.semantics().instance_signatures(model, class));
                }
            }
        } else {
            doubt = doubt.or(unread);
        }
        if overloads.is_empty() {
            return Err(Reason::Arguments(callee.label.clone()));
        }
        overloads.iter_mut().for_each(|overload| overload.doubt = overload.doubt.take().or(doubt.clone()));
        Ok((receiver, overloads))
    }

    fn fits(&self, call: &Call<'a>, callee: &Held<'t>, overloads: &[Callable<'t>]) -> Vec<Fit<'a, 't>> {
        let is_on_class = callee.owner.values().iter().any(|value| value.class().is_some());
        overloads.iter().map(|overload| fit(self.model(), overload, call, is_on_class)).collect()
    }

    fn judge(
        &mut self,
        call: &Call<'a>,
        at: &'a str,
        callee: &Held<'t>,
        overloads: &[Callable<'t>],
        fits: &[Fit<'a, 't>],
    ) {
        let shown = overloads.iter().zip(fits).filter(|(overload, _)| !overload.is_hidden);
        let misfits = shown.filter_map(|(overload, fit)| Some((overload, fit.misfits()?)));
        // An overload that has the keywords is nearer to what was meant than one that only has their number.
        let nearest = misfits
            .min_by_key(|(_, misfits)| (misfits.iter().filter(|misfit| misfit.key.is_some()).count(), misfits.len()));
        let doubt = fits.iter().find_map(Fit::doubt).cloned();
        let ending = match (nearest, doubt) {
            _ if fits.iter().any(|fit| matches!(fit, Fit::Fits)) => Ending::Holds,
            (Some((overload, misfits)), None) => match self.doubt_of_misfits(call, at, callee, misfits) {
                Some(reason) => Ending::Unverifiable(reason.to_string()),
                None => return self.refute(at, callee, overload, misfits),
            },
            (_, doubt) => Ending::Unverifiable(doubt.unwrap_or(Reason::Arguments(callee.label.clone())).to_string()),
        };
        self.record_call(at, callee, overloads.first().map(|overload| overload.symbol), ending);
    }

    /// Why a call that fits no overload may work all the same.
    fn doubt_of_misfits(
        &self,
        call: &Call<'a>,
        name: &str,
        callee: &Held<'t>,
        misfits: &[Misfit<'a, 't>],
    ) -> Option<Reason> {
        let model = self.model();
        let has_options = self.semantics().dialect().has_option_objects;
        for key in misfits.iter().filter_map(|misfit| misfit.key).filter(|_| has_options) {
            if let Some(plugin) = self.surroundings.plugin_of(&callee.release.name, key) {
                return Some(Reason::Plugin(plugin.to_owned()));
            } else if self.surroundings.supplied.contains(key) {
                return Some(Reason::Spelled("an example".into()));
            }
        }
        // A `TypedDict` makes a plain dictionary, which may have the keys of any subclass.
        let is_structural = |class: &Symbol<'t>| !self.semantics().describes_instances(&model.shape(*class));
        if let Some(class) = callee.values.values().iter().find_map(Value::class).filter(is_structural) {
            let family = model.with_subclasses(&Value::Instance(Instance::AtLeast(class)).into());
            if misfits.iter().filter_map(|misfit| misfit.key).any(|key| !model.member(&family, key).is_absent()) {
                return Some(Reason::Subclass(class.name().to_owned()));
            }
        }
        // A decorator may put an instance in the place of its class, whose methods then take no receiver.
        let classes = callee.owner.values().iter().filter_map(Value::class);
        let mut wrappers =
            classes.flat_map(|class| class.semantics().wrappers(model, &Callable::implicit_constructor(class)));
        let is_count = misfits.iter().any(|misfit| misfit.key.is_none());
        if let Some(wrapper) = wrappers.find(|wrapper| is_count && wrapper.may_change_count()) {
            return Some(wrapper.reason());
        }
        let declared = Reason::Subclass(declared_receiver(callee)?.name().to_owned());
        let name = callee.label.rsplit(['.', ':']).next().unwrap_or(name);
        let of_any = Held { values: model.member(&model.with_subclasses(&callee.owner), name), ..callee.clone() };
        let refuse = |(_, overloads): (_, Vec<_>)| {
            self.fits(call, &of_any, &overloads).iter().all(|fit| fit.misfits().is_some())
        };
        (!self.overloads(&of_any).is_ok_and(refuse)).then_some(declared)
    }

    fn refute(&mut self, at: &'a str, callee: &Held<'t>, overload: &Callable<'t>, misfits: &[Misfit<'a, 't>]) {
        let name = overload.constructs.unwrap_or(overload.symbol).name();
        for misfit in misfits {
            let taken_in =
                |key| self.semantics().may_take_undeclared(self.model(), self.language, overload.symbol, key);
            if let Some(file) = misfit.key.and_then(taken_in) {
                let ending = Ending::Unverifiable(Reason::Spelled(file.to_owned()).to_string());
                self.record_call(misfit.at.unwrap_or(at), callee, Some(overload.symbol), ending);
                continue;
            }
            let fault = Fault {
                kind: FaultKind::Arguments(Some(overload.display(name))),
                explanation: format!("`{}` {}", callee.label, misfit.explanation),
                sought: misfit.sought.clone(),
            };
            self.record_call(misfit.at.unwrap_or(at), callee, Some(overload.symbol), Ending::Fails(fault));
        }
    }

    fn returned(&self, callee: &Held<'t>, overloads: &[&Callable<'t>], receiver: &Answer<'t>) -> Option<Held<'t>> {
        let (mut now, mut later) = (Vec::new(), Vec::new());
        for overload in overloads {
            match self.model().result(overload, receiver) {
                Returned::Now(result) => now.push(result),
                Returned::WhenAwaited(result) => later.push(result),
            }
        }
        let is_pending = now.is_empty();
        let is_followed = now.is_empty() != later.is_empty() && !self.semantics().dialect().is_fully_typed();
        let doubt = callee.values.doubt().cloned().map(Answer::Unknown);
        let values = now.into_iter().chain(later).chain(doubt).collect();
        is_followed.then(|| Held { is_pending, label: format!("{}()", callee.label), ..callee.giving(values) })
    }

    /// What `with` gives for `manager`.
    pub(super) fn entered(&self, manager: &Held<'t>) -> Option<Held<'t>> {
        let (model, receiver) = (self.model(), self.contents(manager));
        let methods = self.semantics().dialect().entry_methods.iter();
        let found = methods.map(|method| model.member(&model.without_subclasses(&receiver), method));
        let overloads: Vec<_> = found.flat_map(|method| model.signatures(&method)).collect();
        let result = |overload| match model.result(overload, &receiver) {
            Returned::Now(result) | Returned::WhenAwaited(result) => result,
        };
        let values = overloads.iter().map(result).chain(receiver.doubt().cloned().map(Answer::Unknown)).collect();
        (!manager.is_pending).then(|| manager.giving(values))
    }
}
