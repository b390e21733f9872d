//! The declarations of a member, or the proof that there is none.

use crate::base::limits;
use crate::semantic::answer::Answer;
use crate::semantic::class::{Ancestor, ClassBody};
use crate::semantic::model::{Effort, Lookup, Model, Reach};
use crate::semantic::reason::{Origin, Reason};
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{ClassType, TypeKind};
use crate::semantic::value::{Module, Value};
use crate::syntax::Kind;

impl<'t> Lookup<'t> {
    pub(in crate::semantic) fn member(&mut self, owner: &Answer<'t>, name: &str, reach: Reach) -> Answer<'t> {
        let members = Answer::of_suppliers(owner.values().iter().map(|value| self.member_of(value, name, reach)));
        let of_unknown = owner.doubt().map(|reason| match reason {
            Reason::Imported(origin) => {
                Answer::Unknown(Reason::Imported(Origin { name: Some(name.into()), ..origin.clone() }))
            }
            other => Answer::Unknown(other.clone()),
        });
        [members].into_iter().chain(of_unknown).collect()
    }

    /// The member `name` of what a module is assigned. A function or a class has none that is not declared.
    pub(in crate::semantic) fn assigned_member(&mut self, whole: &Answer<'t>, name: &str) -> Answer<'t> {
        let named = whole.clone().filter(|value| matches!(value, Value::Module(_) | Value::Unknown(_)));
        let declared = self.member(&named, name, Reach::Outside);
        let rest = whole.clone().filter(|value| matches!(value, Value::Class(_) | Value::Variable(_)));
        let Some(first) = rest.declaration().filter(|_| !declared.is_bound()) else { return declared };
        // A type may be waiting for this very lookup.
        if self.effort < Effort::Types || self.chain.len() > 1 {
            return Answer::Unknown(Reason::Value(first.name().to_owned()));
        }
        let solver = self.model.solver(first.language());
        let (ty, unknown) = (solver.type_of(&rest), || Some(Reason::Value(first.name().to_owned())));
        let member = solver.attribute(ty, name);
        let doubt = || if member.presence.is_undeclared() { solver.why_open(ty, name) } else { unknown() };
        member.declarations.clone().or_else(|| doubt().map_or(declared, Answer::Unknown))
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
            Value::Class(class)
                if self.effort > if class.dialect().is_structural() { Effort::Names } else { Effort::Shallow } =>
            {
                self.class_member(class, name)
            }
            Value::Variable(variable) => self.variable_member(variable, name),
            Value::Class(owner) | Value::Function(owner) => self.child(owner, name),
            Value::Unknown(_) => Answer::Absent,
        }
    }

    /// What is declared inside `owner` or assigned to it. Anything else may be put there at run time.
    fn child(&mut self, owner: Symbol<'t>, name: &str) -> Answer<'t> {
        self.follow_all(owner.children_named(name)).or_else(|| Answer::Unknown(Reason::Value(owner.name().to_owned())))
    }

    /// Only for a name that a skill writes. A path in the library's own types has no variable in it.
    fn variable_member(&mut self, variable: Symbol<'t>, name: &str) -> Answer<'t> {
        let own = self.child(variable, name);
        if own.is_bound() || self.effort < Effort::Types || !self.chain.is_empty() {
            return own;
        }
        let solver = self.model.solver(variable.language());
        let member = solver.attribute(solver.type_of(&variable.into()), name).declarations;
        if member.is_found() { member } else { own }
    }

    /// Docs put the type's name before the members of its instances too.
    fn class_member(&mut self, class: Symbol<'t>, name: &str) -> Answer<'t> {
        let model = self.model;
        if !class.dialect().is_structural() {
            let mro = model.mro(class);
            return self.inherited(&mro.ancestors, name).or_else(|| model.undeclared_member(class, name));
        }
        let (solver, exactly) = (model.solver(class.language()), ClassType::exactly(class));
        let mut sides = vec![solver.instance_of_symbol(class)];
        if matches!(class.definition.kind, Kind::Class | Kind::Enum) {
            sides.push(solver.intern(TypeKind::Class(exactly)));
        }
        let whole = solver.union(sides);
        let declared = solver.declarations_of_property(whole, name);
        let found = declared.or_else(|| self.follow_all(class.children_named(name)));
        found.or_else(|| solver.why_open(whole, name).map_or(Answer::Absent, Answer::Unknown))
    }

    /// What the first of `ancestors` that has `name` declares. One that is out of sight may have any.
    pub(in crate::semantic) fn inherited(&mut self, ancestors: &[Ancestor<'t>], name: &str) -> Answer<'t> {
        let mut answers = ancestors.iter().map(|ancestor| match ancestor {
            Ancestor::Declared(body) if body.named(name).is_empty() => Answer::Absent,
            Ancestor::Declared(body) => {
                let declared = self.follow_all(body.named(name).iter().copied());
                declared.or_else(|| Answer::Unknown(Reason::Value(name.to_owned())))
            }
            Ancestor::Known(base, known) if known.has(name) => Answer::Unknown(Reason::Base(base.clone())),
            Ancestor::Known(..) => Answer::Absent,
            Ancestor::Unknown(reason) => Answer::Unknown(reason.clone()),
        });
        answers.find(|answer| !answer.is_absent()).unwrap_or(Answer::Absent).preferring_functions()
    }
}

impl<'t> Model<'t> {
    /// The member `name` of a module, a type or a variable, inherited too.
    pub(crate) fn member(&'t self, owner: &Answer<'t>, name: &str) -> Answer<'t> {
        self.typed_lookup().member(owner, name, Reach::Outside)
    }

    /// Why `class` may have a member that none of its ancestors declares; absent if it cannot.
    pub(in crate::semantic) fn undeclared_member(&'t self, class: Symbol<'t>, name: &str) -> Answer<'t> {
        // Code that is out of sight is the best reason: it may supply even a name that is spelled nowhere.
        self.why_undeclared(class, name, Reason::is_supplier)
    }

    /// The same, but the search ends at the first reason that `suffices`. Some take a reading of the whole package.
    pub(in crate::semantic) fn why_undeclared(
        &'t self,
        class: Symbol<'t>,
        name: &str,
        suffices: fn(&Reason) -> bool,
    ) -> Answer<'t> {
        let (mro, language) = (self.mro(class), self.language_of(class));
        let supplied = mro.bodies().filter_map(|body| language.may_supply(self, body.class, name));
        let mut others = Vec::new();
        for reason in mro.bodies().filter_map(|body| body.opening.clone()).chain(supplied) {
            if suffices(&reason) {
                return Answer::Unknown(reason);
            }
            others.push(reason);
        }
        others.into_iter().min_by_key(|it| matches!(it, Reason::Item(_))).map_or(Answer::Absent, Answer::Unknown)
    }

    /// Like [`Self::member`], but a macro is taken to make only the names that it spells.
    pub(in crate::semantic) fn may_have_member(&'t self, class: Symbol<'t>, name: &str) -> bool {
        let (mro, language) = (self.mro(class), self.language_of(class));
        let is_trait = |body: &ClassBody<'t>| body.class.definition.kind == Kind::Interface;
        let may_make = |body: &ClassBody<'t>| match (&body.opening, language.may_expand_to(self, body.class, name)) {
            (None | Some(Reason::Computed(_)), Some(may_expand)) => {
                may_expand && (body.opening.is_some() || is_trait(body))
            }
            (opening, _) => opening.is_some(),
        };
        self.member(&class.into(), name).is_found()
            || self.has_unseen_base(class)
            || mro.bodies().any(|body| may_make(body) || language.may_supply(self, body.class, name).is_some())
    }

    /// Whether something out of sight gives `class` members that code can use without an import of that.
    pub(crate) fn has_unseen_base(&'t self, class: Symbol<'t>) -> bool {
        let is_unseen = |ancestor: &Ancestor<'t>| matches!(ancestor, Ancestor::Unknown(why) if !matches!(why, Reason::ImportedTrait(_)));
        class.definition.kind.is_type() && self.mro(class).ancestors.iter().any(is_unseen)
    }

    /// Like [`Self::member`], for a variant. An enum's variants are its own, whatever it extends or derives.
    pub(crate) fn variant(&'t self, owner: &Answer<'t>, name: &str) -> Answer<'t> {
        let lacks = |class: Symbol<'t>| {
            let is_whole = class.file.outline().is_ok_and(|outline| !outline.damaged);
            let is_spelled = class.file.text().spells_in(name, class.definition.span.clone());
            is_whole && !is_spelled && self.mro(class).is_enum()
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
                && self.mro(owner).is_enum()
        };
        member.definition.kind == Kind::Variable
            && Symbol::all_named(member.file, outer, name).into_iter().any(is_its_enum)
    }

    /// The types behind the aliases in `answer` that only give one another name. Any other value stays.
    pub(crate) fn unaliased(&'t self, answer: Answer<'t>) -> Answer<'t> {
        let target = |answer: &Answer<'t>| {
            let alias = answer.declaration().filter(|alias| alias.definition.kind == Kind::TypeAlias)?;
            let (generic, _) = self.tree_of_type(alias.language(), alias.aliased()?)?.applied();
            let named = self.resolve_name(alias, generic).filter(|value| value.class().is_some());
            named.is_found().then_some(named)
        };
        std::iter::successors(Some(answer), target).take(limits::CHAIN).last().unwrap_or(Answer::Absent)
    }

    /// The types in the source that `class` takes members from, nearest first, and whether there may be others.
    pub(crate) fn ancestors(&'t self, class: Symbol<'t>) -> (Vec<Symbol<'t>>, bool) {
        let mro = self.mro(class);
        (mro.bodies().skip(1).map(|body| body.class).collect(), mro.gap().is_some())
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
