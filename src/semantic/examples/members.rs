//! The attributes that an example reads, the names that it imports, and the fields of its literals.

use super::evaluation::Evaluation;
use super::{Ending, Fault, FaultKind, Held, Imported, Sought};
use crate::base::regex;
use crate::base::text::mentions;
use crate::semantic::model::{Answer, Instance, Reason, Symbol, Value};
use crate::syntax::Kind;
use crate::syntax::example::Argument;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Import,
    Attribute,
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
        let instance =
            owner.values().iter().find(|value| matches!(value, Value::Instance(_))).and_then(Value::class_or_instance);
        let owner_label = instance.map_or(held.label.as_str(), |class| class.name());
        let mut member = match access {
            Access::Import => held.leading_to(name, values),
            Access::Attribute => {
                let label = format!("{owner_label}{}{name}", self.semantics().dialect().separator);
                let module_length = if instance.is_some() { 0 } else { held.module_length };
                Held { module_length, ..held.leading_to(&label, values) }
            }
        };
        let values = &member.values;
        let ending = match values {
            Answer::Found(_) if is_deprecated(values) => Ending::Deprecated,
            Answer::Found(_) => Ending::Holds,
            Answer::Unknown(reason) => Ending::Unverifiable(reason.to_string()),
            Answer::Absent => {
                let (kind, explanation, sought) = match access {
                    Access::Import => (
                        FaultKind::Import,
                        format!("`{owner_label}` exports no `{name}`"),
                        Sought::Export(owner.clone()),
                    ),
                    Access::Attribute => {
                        (FaultKind::Member, format!("there is no `{}`", member.label), Sought::Member(owner.clone()))
                    }
                };
                Ending::Fails(Fault { kind, explanation, sought: Some(sought) })
            }
        };
        if access == Access::Attribute || self.is_new(name) {
            let declaration = values.declaration().or_else(|| owner.values().iter().find_map(Value::class_or_instance));
            self.record(name, &member, declaration, ending);
        }
        member.owner = owner;
        member.values.is_found().then_some(member)
    }

    fn look_up(&self, owner: &Answer<'t>, name: &str, held: &Held<'t>) -> Answer<'t> {
        let model = self.model();
        let declared = self.semantics().member_for_reader(model, &model.without_subclasses(owner), name);
        if !declared.is_absent() {
            return declared;
        } else if self.surroundings.supplied.contains(name) {
            return Answer::Unknown(Reason::Spelled("an example".into()));
        } else if let Some(file) = self.semantics().undeclared_in(model, self.language, owner, name) {
            return Answer::Unknown(Reason::Spelled(file.to_owned()));
        }
        if let Some(reason) = self.added_by_an_import(owner, name) {
            return Answer::Unknown(reason);
        }
        let is_interface = |class: Symbol<'t>| class.definition.kind == Kind::Interface;
        if owner.values().iter().filter_map(Value::class_or_instance).any(is_interface)
            && let Some(plugin) = self.surroundings.plugin_of(&held.release.name, name)
        {
            return Answer::Unknown(Reason::Plugin(plugin.to_owned()));
        }
        let is_declared = |value: &&Value<'t>| matches!(value, Value::Instance(Instance::AtLeast(_)));
        match owner.values().iter().find(is_declared).and_then(Value::class_or_instance) {
            Some(class) if !model.member(&model.with_subclasses(owner), name).is_absent() => {
                Answer::Unknown(Reason::Subclass(class.name().to_owned()))
            }
            _ => Answer::Absent,
        }
    }

    /// Why one of the packages that the skill imports may give `name` to the class of `owner`.
    fn added_by_an_import(&self, owner: &Answer<'t>, name: &str) -> Option<Reason> {
        let class = owner.values().iter().find_map(Value::class_or_instance)?;
        let may_be_extension = self.semantics().dialect().has_extensions && name.starts_with(char::is_lowercase);
        self.surroundings.modules.iter().find_map(|module| match self.libraries.import(self.language, module) {
            Imported::Library(_, module) => {
                self.semantics().may_extend(self.model(), module.module()?.file()?, class, name)
            }
            Imported::NotAtHand(package) => may_be_extension.then_some(Reason::Plugin(package)),
            Imported::Unavailable(_) => may_be_extension.then(|| Reason::Plugin((*module).to_owned())),
            Imported::NoLibrary => None,
        })
    }

    /// Checks the keys of a struct literal.
    pub(super) fn fields(&mut self, literal: &Held<'t>, fields: &[Argument<'a>]) {
        let is_struct = |class: Symbol<'t>| {
            let head = class.code().split_inclusive('{').next().unwrap_or_default();
            class.definition.kind == Kind::Class && regex!(r"(^|\s)struct[\s{]").is_match(head)
        };
        let Some(class) = literal.values.declaration() else { return };
        if !literal.values.values().iter().all(|value| value.class().is_some_and(is_struct)) {
            return;
        }
        for name in fields.iter().filter_map(|field| field.name).filter(|name| !name.starts_with(char::is_numeric)) {
            // Only the struct's own text can give it a field.
            let is_spelled = |class: Symbol<'t>| class.file.text().spells_in(name, class.definition.span.clone());
            let is_field = |class: Symbol<'t>| {
                !class.children_named(name).is_empty() || class.heritage().any(|embedded| mentions(embedded, name))
            };
            let ending = if literal.values.declarations().any(is_field) {
                Ending::Holds
            } else if literal.values.declarations().any(is_spelled) {
                Ending::Unverifiable(Reason::Spelled(class.file.path.clone()).to_string())
            } else {
                let sought = Some(Sought::Member(literal.values.clone()));
                let explanation = format!("`{}` has no field `{name}`", literal.label);
                Ending::Fails(Fault { kind: FaultKind::Arguments(None), explanation, sought })
            };
            self.record(name, literal, Some(class), ending);
        }
    }
}

/// Whether every way to use it is marked.
fn is_deprecated(values: &Answer<'_>) -> bool {
    values.values().iter().all(|value| value.declaration().is_some_and(|symbol| symbol.definition.is_deprecated))
}
