//! The one walk that finds a member of a value, or proves it absent.

use rustc_hash::FxHashSet;

use super::Model;
use super::answer::{Answer, Origin, Reason};
use super::lookup::{Lookup, Reach};
use super::shape::{Ancestor, Base, Body, Shape};
use super::value::{Instance, Module, Symbol, Value};
use crate::base::limits;
use crate::semantic::languages::Inheritance;
use crate::syntax::{Code, Kind};

/// What a member is asked of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    /// Docs put the type's name before the members of its instances too.
    Type,
    Instance,
}

impl Access {
    /// What `body` itself declares as `name`, and lets be reached in this way.
    fn members<'t>(self, body: &Body<'t>, name: &str) -> Vec<Symbol<'t>> {
        let reaches_statics = self == Self::Type || body.class.dialect().instances_reach_statics;
        let is_static =
            |member: &Symbol<'t>| member.definition.is_static || member.definition.owner_kind == Some(Kind::Namespace);
        body.named(name).iter().copied().filter(|member| reaches_statics || !is_static(member)).collect()
    }
}

impl<'t> Lookup<'t> {
    pub(in crate::semantic) fn member(&mut self, owner: &Answer<'t>, name: &str, reach: Reach) -> Answer<'t> {
        let members = Answer::of_suppliers(owner.values().iter().map(|value| self.member_of(value, name, reach)));
        let of_unknown = owner.doubt().map(|reason| match reason {
            Reason::Imported(origin) => {
                Answer::Unknown(Reason::Imported(Origin { name: Some(name.into()), ..origin.clone() }))
            }
            other => Answer::Unknown(other.clone()),
        });
        let of_subclass = owner.values().iter().find_map(|value| match value {
            Value::Instance(Instance::AtLeast(class)) => Some(Answer::Unknown(Reason::Subclass(class.name().into()))),
            _ => None,
        });
        [members].into_iter().chain(of_unknown).chain(of_subclass).collect()
    }

    fn member_of(&mut self, owner: &Value<'t>, name: &str, reach: Reach) -> Answer<'t> {
        match *owner {
            Value::Module(Module::File(file)) if reach == Reach::Outside => self.export(file, name),
            Value::Module(Module::File(file)) => self.in_scope((file, ""), name, reach, |_| true),
            Value::Module(Module::Inline(module)) => {
                self.in_scope((module.file, &module.definition.path()), name, reach, |_| true)
            }
            Value::Module(Module::Namespace { importer, ref prefix }) => {
                match self.model.import(importer, &format!("{prefix}{name}")) {
                    found @ Answer::Found(_) => found,
                    unread if unread.origin().is_some_and(|origin| origin.obstacle.is_some()) => unread,
                    _ => Answer::Unknown(Reason::Submodule(prefix.trim_end_matches('.').to_owned())),
                }
            }
            Value::Class(class) => self.class_member(class, name, Access::Type),
            Value::Function(function) => self.child(function, name),
            Value::Variable(variable) => self.variable_member(variable, name),
            Value::Instance(Instance::Exactly(class) | Instance::AtLeast(class)) => {
                self.class_member(class, name, Access::Instance)
            }
            Value::Unknown(_) => Answer::Absent,
        }
    }

    /// What is declared inside `owner` or assigned to it. Anything else may be put there at run time.
    fn child(&mut self, owner: Symbol<'t>, name: &str) -> Answer<'t> {
        self.follow_all(owner.children_named(name)).or_else(|| Answer::Unknown(Reason::Value(owner.name().to_owned())))
    }

    fn variable_member(&mut self, variable: Symbol<'t>, name: &str) -> Answer<'t> {
        let own = self.child(variable, name);
        if own.is_bound() || self.is_shallow() {
            return own;
        }
        let held = self.step(variable.file, variable.definition, |this| this.contents(variable, &Answer::Absent));
        let member = self.member(&held, name, Reach::Outside);
        if member.is_found() { member } else { own }
    }

    fn class_member(&mut self, class: Symbol<'t>, name: &str, access: Access) -> Answer<'t> {
        if self.is_shallow() {
            return self.child(class, name);
        }
        let (model, shape) = (self.model, self.model.shape(class));
        let inherited = match class.dialect().inheritance {
            Inheritance::Linearised | Inheritance::NearestFirst => self.first_in_lineage(&shape, name, access),
            Inheritance::EveryBranch => self.on_every_branch(class, name, access),
        };
        inherited.or_else(|| {
            let undeclared = shape.bodies().filter_map(|body| class.semantics().may_supply(model, body, name));
            // A supplier that is out of sight says more than a decorator or the language's own members.
            let reasons = shape.bodies().filter_map(|body| body.opening.clone()).chain(undeclared);
            reasons.min_by_key(|reason| !reason.is_supplier()).map_or(Answer::Absent, Answer::Unknown)
        })
    }

    /// Absent only if `body` has no such definition.
    fn declared_in(&mut self, body: &Body<'t>, name: &str, access: Access) -> Answer<'t> {
        let members = access.members(body, name);
        if members.is_empty() {
            return Answer::Absent;
        }
        self.follow_all(members).preferring_functions().or_else(|| Answer::Unknown(Reason::Value(name.to_owned())))
    }

    fn first_in_lineage(&mut self, shape: &Shape<'t>, name: &str, access: Access) -> Answer<'t> {
        let mut answers = shape.lineage.iter().map(|ancestor| match ancestor {
            Ancestor::Declared(body) => self.declared_in(body, name, access),
            Ancestor::Known(base, known) if known.has(name) => Answer::Unknown(Reason::Base(base.clone())),
            Ancestor::Known(..) => Answer::Absent,
            Ancestor::Unknown(reason) => Answer::Unknown(reason.clone()),
        });
        answers.find(|answer| !answer.is_absent()).unwrap_or(Answer::Absent)
    }

    /// A type overrides what it inherits. The parts of an intersection stand side by side, its own braces among them.
    fn on_every_branch(&mut self, class: Symbol<'t>, name: &str, access: Access) -> Answer<'t> {
        let (mut pending, mut seen) = (vec![Base::Declared(class)], FxHashSet::default());
        let (mut answers, mut unread_alias) = (Vec::new(), None);
        while let Some(base) = pending.pop() {
            match base {
                _ if seen.len() > limits::ANCESTORS => {
                    answers.push(Answer::Unknown(Reason::Limit));
                    break;
                }
                Base::Declared(class) if seen.insert(class.id()) => {
                    let body = self.model.body(class);
                    let (own, is_alias) =
                        (self.declared_in(&body, name, access), class.definition.kind == Kind::TypeAlias);
                    if own.is_absent() || is_alias {
                        pending.extend(body.bases.iter().rev().cloned());
                    }
                    if own.is_absent() && is_alias {
                        unread_alias = unread_alias.or_else(|| body.opening.clone());
                    }
                    answers.push(own);
                }
                Base::Known(base, known) if known.has(name) => answers.push(Answer::Unknown(Reason::Base(base))),
                Base::Unknown(reason) => answers.push(Answer::Unknown(reason)),
                Base::Declared(_) | Base::Known(..) => {}
            }
        }
        // A union or a mapped type among the parts may add overloads.
        let doubt = unread_alias.filter(|_| answers.iter().any(Answer::is_found)).map(Answer::Unknown);
        answers.into_iter().chain(doubt).collect()
    }
}

impl<'t> Model<'t> {
    /// Like [`Self::member`], for a variant. An enum's variants are its own, whatever it extends or derives.
    pub(crate) fn variant(&'t self, owner: &Answer<'t>, name: &str) -> Answer<'t> {
        let lacks = |class: Symbol<'t>| {
            let is_whole = class.file.outline().is_ok_and(|outline| !outline.damaged);
            let is_spelled = class.file.text().spells_in(name, class.definition.span.clone());
            is_whole && !is_spelled && self.is_enum(class)
        };
        match self.member(owner, name) {
            Answer::Unknown(_)
                if owner.is_found() && owner.values().iter().all(|value| value.class().is_some_and(lacks)) =>
            {
                Answer::Absent
            }
            answer => answer,
        }
    }

    pub(crate) fn is_variant(&'t self, member: Symbol<'t>) -> bool {
        let (outer, name) = member.definition.owner.rsplit_once('.').unwrap_or(("", &member.definition.owner));
        let is_its_enum = |owner: Symbol<'t>| {
            owner.definition.kind.is_type()
                && owner.definition.span.contains(&member.definition.span.start)
                && self.is_enum(owner)
        };
        member.definition.kind == Kind::Variable
            && Symbol::all_named(member.file, outer, name).into_iter().any(is_its_enum)
    }

    fn is_enum(&'t self, class: Symbol<'t>) -> bool {
        self.shape(class).bodies().any(|body| body.is_enum)
    }

    /// The types behind the aliases in `answer` that only give one another name. Any other value stays.
    pub(crate) fn unaliased(&'t self, answer: Answer<'t>) -> Answer<'t> {
        let target = |answer: &Answer<'t>| {
            let alias = answer.declaration().filter(|alias| alias.definition.kind == Kind::TypeAlias)?;
            let path = Code::read(alias.language(), alias.value()?, |code| {
                Some(code.applied("<").or_else(|| code.applied("["))?.0)
            })?;
            let named = self.name(alias.file, &alias.definition.owner, path).filter(|value| value.class().is_some());
            named.is_found().then_some(named)
        };
        std::iter::successors(Some(answer), target).take(limits::CHAIN).last().unwrap_or(Answer::Absent)
    }

    /// The types in the source that `class` takes members from, nearest first, and whether there may be others.
    pub(crate) fn ancestors(&'t self, class: Symbol<'t>) -> (Vec<Symbol<'t>>, bool) {
        let shape = self.shape(class);
        (shape.bodies().skip(1).map(|body| body.class).collect(), shape.gap().is_some())
    }

    /// The members that a type or namespace declares itself, in whichever file.
    pub(crate) fn own_members(&'t self, owner: &Answer<'t>) -> Vec<Symbol<'t>> {
        let of_value = |value: &Value<'t>| match *value {
            Value::Class(class) => self.body(class).members.clone(),
            Value::Module(Module::Inline(namespace)) => namespace.children().collect(),
            _ => Vec::new(),
        };
        owner.values().iter().flat_map(of_value).collect()
    }
}
