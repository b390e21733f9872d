//! The attributes that an example reads, the names that it imports, and the fields of its literals.

use super::evaluation::Evaluation;
use super::{Ending, Fault, FaultKind, Held};
use crate::api::model::{Answer, Instance, Module, Reason, Symbol, Value};
use crate::base::text::near_names;
use crate::syntax::Kind;
use crate::syntax::example::Argument;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Import,
    Attribute,
}

fn class_of<'t>(value: &Value<'t>) -> Option<Symbol<'t>> {
    match *value {
        Value::Class(class) | Value::Instance(Instance::Exactly(class) | Instance::AtLeast(class)) => Some(class),
        _ => None,
    }
}

impl<'a, 't> Evaluation<'_, 'a, 't> {
    /// What an expression gives when it is run. A type of the same name is not meant then.
    pub(super) fn contents(&self, held: &Held<'t>) -> Answer<'t> {
        let is_only_type = |value: &Value<'t>| {
            value.class().is_some_and(|class| matches!(class.definition.kind, Kind::Interface | Kind::TypeAlias))
        };
        let has_value = !held.values.values().iter().all(is_only_type);
        self.model().read(&held.values.clone().filter(|value| !has_value || !is_only_type(value)), &held.owner)
    }

    pub(super) fn member(&mut self, held: &Held<'t>, name: &'a str, access: Access) -> Option<Held<'t>> {
        let owner = self.contents(held);
        // What is pending, built in or from another package is not the library's to answer for.
        if held.is_pending || owner.is_absent() || !owner.is_found() && owner.origin().is_some() {
            return None;
        }
        let values = self.look_up(&owner, name, held);
        let instance = owner.values().iter().find(|value| matches!(value, Value::Instance(_))).and_then(class_of);
        let owner_label = instance.map_or(held.label.as_str(), |class| class.name());
        let label = if access == Access::Import { name.to_owned() } else { format!("{owner_label}.{name}") };
        let ending = match &values {
            Answer::Found(_) if is_deprecated(&values) => Ending::Deprecated,
            Answer::Found(_) => Ending::Holds,
            Answer::Unknown(reason) => Ending::Unverifiable(reason.to_string()),
            Answer::Absent => {
                let (kind, verb) = match access {
                    Access::Import => (FaultKind::Import, "exports no"),
                    Access::Attribute => (FaultKind::Member, "has no member"),
                };
                let explanation = format!("`{owner_label}` {verb} `{name}`");
                Ending::Fails(Fault { kind, subject: label.clone(), explanation, candidates: self.near(&owner, name) })
            }
        };
        if access == Access::Attribute || self.is_new(name) {
            let declaration = values.declaration().or_else(|| owner.values().iter().find_map(class_of));
            self.record(name, held, declaration, ending);
        }
        values.is_found().then(|| Held { owner, label, ..held.giving(values) })
    }

    fn look_up(&self, owner: &Answer<'t>, name: &str, held: &Held<'t>) -> Answer<'t> {
        let model = self.model();
        let declared = self.semantics().member_for_reader(model, &model.without_subclasses(owner), name);
        if !declared.is_absent() {
            return declared;
        } else if self.surroundings.supplied.contains(name) {
            return Answer::Unknown(Reason::Spelled("an example".into()));
        }
        let is_interface = |class: Symbol<'t>| class.definition.kind == Kind::Interface;
        if owner.values().iter().filter_map(class_of).any(is_interface)
            && let Some(plugin) = self.surroundings.plugin_of(&held.release.name, name)
        {
            return Answer::Unknown(Reason::Plugin(plugin.to_owned()));
        }
        let is_declared = |value: &&Value<'t>| matches!(value, Value::Instance(Instance::AtLeast(_)));
        match owner.values().iter().find(is_declared).and_then(class_of) {
            Some(class) if !model.member(&model.with_subclasses(owner), name).is_absent() => {
                Answer::Unknown(Reason::Subclass(class.name().to_owned()))
            }
            _ => Answer::Absent,
        }
    }

    /// The public members of `owner` that look like `name`.
    fn near(&self, owner: &Answer<'t>, name: &str) -> Vec<String> {
        let names_of = |value: &Value<'t>| -> Vec<&'t str> {
            match (value, class_of(value)) {
                (_, Some(class)) => {
                    self.model().shape(class).bodies().flat_map(|body| body.members.iter().map(Symbol::name)).collect()
                }
                (Value::Module(Module::File(file)), _) => {
                    let definitions = file.outline().into_iter().flat_map(|outline| outline.members(""));
                    definitions.filter(|definition| definition.exported).map(|definition| &*definition.name).collect()
                }
                _ => Vec::new(),
            }
        };
        let names = owner.values().iter().flat_map(names_of).filter(|other| !other.starts_with('_') && *other != name);
        near_names(name, names).into_iter().take(3).map(str::to_owned).collect()
    }

    /// Checks the keys of a struct literal.
    pub(super) fn fields(&mut self, literal: &Held<'t>, fields: &[Argument<'a>]) {
        let is_struct = |class: Symbol<'t>| class.definition.kind == Kind::Class && class.children().next().is_some();
        let Some(class) = literal.values.declaration() else { return };
        if !literal.values.values().iter().all(|value| value.class().is_some_and(is_struct)) {
            return;
        }
        for name in fields.iter().filter_map(|field| field.name) {
            // Only the struct's own text can give it a field.
            let is_spelled = |class: Symbol<'t>| class.file.text().spells_in(name, class.definition.span.clone());
            let ending = if literal.values.declarations().any(is_spelled) {
                Ending::Holds
            } else {
                let (subject, candidates) = (literal.label.clone(), self.near(&literal.values, name));
                let explanation = format!("`{subject}` has no field `{name}`");
                Ending::Fails(Fault { kind: FaultKind::Arguments(None), subject, explanation, candidates })
            };
            self.record(name, literal, Some(class), ending);
        }
    }
}

/// Whether every way to use it is marked.
fn is_deprecated(values: &Answer<'_>) -> bool {
    values.values().iter().all(|value| value.declaration().is_some_and(|symbol| symbol.definition.is_deprecated))
}
