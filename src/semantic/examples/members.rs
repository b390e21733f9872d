//! The attributes that an example reads, the names that it imports, and the fields of its literals.

use std::sync::Arc;

use super::evaluation::Evaluation;
use super::libraries::{Imported, Release};
use super::uses::{Ending, Evidence, Fault, FaultKind, Sought};
use super::values::{Evaluated, Trail};
use crate::base::regex;
use crate::base::text::{Span, is_among, mentions};
use crate::semantic::answer::Answer;
use crate::semantic::languages::semantics;
use crate::semantic::model::Solver;
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{Type, TypeKind};
use crate::semantic::types::attributes::{Attribute, Presence};
use crate::semantic::value::Module;
use crate::syntax::Kind;
use crate::syntax::ast;

/// Packages that examples import beside a table of data, and that give it no methods.
const BYSTANDERS: &str = "boto3 duckdb fastapi flask httpx joblib matplotlib networkx numpy openpyxl pandas plotly \
                          polars pyarrow pydantic pytest requests scipy seaborn sklearn sqlalchemy statsmodels xarray yaml";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Import,
    Attribute,
    /// An attribute that is called.
    Method,
}

impl<'e, 't> Evaluation<'_, 'e, 't> {
    pub(super) fn member(&mut self, owner: &Evaluated<'t>, (name, at): (&str, &Span), access: Access) -> Evaluated<'t> {
        let Some(from) = &owner.trail else { return self.own() };
        let (solver, Attribute { presence, mut ty, declarations }) = (self.solver(), self.look_up(owner.ty, name));
        let instance = solver
            .receivers(owner.ty)
            .into_iter()
            .find(|one| one.class_type().is_some() && !solver.is_class_object(*one));
        let class = instance.and_then(|one| one.0.class_type()).map(|it| it.class);
        // No one member of a union speaks for it.
        let is_sole = |class: &Symbol<'t>| {
            solver
                .receivers(owner.ty)
                .iter()
                .filter_map(|one| one.class_type())
                .all(|it| it.class == *class || self.model().mro(it.class).includes(*class))
        };
        let owner_label = class
            .filter(|class| !self.dialect().is_structural() || is_sole(class))
            .map_or(from.label.as_str(), |class| class.name());
        let label = if access == Access::Import {
            name.to_owned()
        } else {
            format!("{owner_label}{}{name}", self.dialect().separator)
        };
        let module_length = if class.is_some() || access == Access::Import { 0 } else { from.module_length };
        let is_foreign = match &presence {
            Presence::Unknown(Reason::Imported(origin)) => {
                declarations.is_absent() && self.semantics().is_standard_module(&origin.module)
            }
            other => matches!(other, Presence::Foreign(_)),
        };
        let below = |outer: &Arc<str>| format!("{outer}{}{name}", self.dialect().separator).into();
        let path = from.path.as_ref().map(below);
        let trail = Trail {
            path,
            module_length,
            owner: Some(owner.ty),
            is_foreign,
            giver: from.giver.clone(),
            ..from.leading_to(&label, declarations)
        };
        let is_built = self.is_built_by_module(from, name).filter(|_| presence != Presence::Declared);
        let ending = match presence {
            _ if let Some(fault) = self.missing_method(owner.ty, name) => Ending::Fails(fault),
            Presence::Foreign(_) => return trail.to(ty),
            Presence::Unknown(_) if is_foreign => return self.own(),
            Presence::Declared if is_deprecated(&trail.declarations) => Ending::Deprecated,
            Presence::Declared => Ending::Holds,
            Presence::Unknown(_) if is_built == Some(false) => {
                let explanation = format!("its module's code has no `{name}` as a member");
                Ending::Fails(Fault::new(FaultKind::Member, explanation, None))
            }
            Presence::Unknown(reason) => reason.into(),
            Presence::Undeclared if let Some(reason) = self.why_not_absent(owner.ty, (name, access), from) => {
                ty = solver.unknown(reason.clone());
                reason.into()
            }
            Presence::Undeclared => {
                let (kind, explanation) = match access {
                    Access::Import => (FaultKind::Import, format!("`{owner_label}` exports no `{name}`")),
                    _ => (FaultKind::Member, format!("there is no `{label}`")),
                };
                Ending::Fails(Fault::new(kind, explanation, Some(Sought::Member(owner.ty))))
            }
        };
        let (is_missing, declaration) = (matches!(ending, Ending::Fails(_)), trail.declarations.declaration());
        self.record(
            at,
            &trail,
            declaration.or(class).or(from.declarations.declaration().filter(|it| it.definition.kind.is_type())),
            ending,
        );
        let is_passed_on = || trail.declarations.origin().is_some() && matches!(owner.ty.0, TypeKind::Module(_));
        if self.is_paired() && !trail.declarations.is_found() && !trail.follows_fault {
            let evidence = match is_built {
                _ if is_passed_on() => Evidence::Spelled,
                Some(_) => Evidence::Built,
                None if spells(owner.ty, name) => Evidence::Spelled,
                None => Evidence::None,
            };
            self.uses.last_mut().filter(|used| used.at == *at).into_iter().for_each(|used| used.evidence = evidence);
        }
        // What follows a missing member is no further fault. A pair must still know that it did not hold.
        match is_missing {
            true if self.is_paired() => Trail { follows_fault: true, ..trail }.to(solver.unknown(Reason::Value(label))),
            true => self.own(),
            false => trail.to(ty),
        }
    }

    /// For a member of a whole module, where two commits are compared: whether that module's code may build it.
    fn is_built_by_module(&self, owner: &Trail<'t>, name: &str) -> Option<bool> {
        let is_whole = self.is_paired() && owner.module_length == owner.label.len();
        let module = owner.declarations.module().and_then(Module::file);
        let file = module.or(owner.declarations.declaration().map(|it| it.file)).filter(|_| is_whole)?;
        let is_added = || {
            self.surroundings.supplied.contains(name)
                || self.surroundings.plugin_of(&owner.release.name, name).is_some()
        };
        self.semantics().builds_member(file, name).filter(|_| !is_added())
    }

    pub(super) fn look_up(&self, owner: Type<'t>, name: &str) -> Attribute<'t> {
        attribute_for_reader(&self.solver(), owner, name)
    }

    /// Whether a subclass may stand where a class is declared. A compiler would hold the example to the declaration.
    pub(super) fn allows_subclasses(&self) -> bool {
        !self.semantics().is_type_checked(self.example.language)
    }

    /// Why a value may have a member that nothing declares.
    fn why_not_absent(&self, owner: Type<'t>, (name, access): (&str, Access), from: &Trail<'t>) -> Option<Reason> {
        let (model, solver, language) = (self.model(), self.solver(), self.example.language);
        let receivers = solver.receivers(owner);
        let is_path = receivers.iter().all(|one| matches!(one.0, TypeKind::Module(_) | TypeKind::Class(_)));
        let by_type = || match solver.why_open(owner, name).filter(|_| !(is_path && self.dialect().has_extensions)) {
            Some(Reason::Item(_)) if access == Access::Method && self.imports_only_bystanders(&from.release) => {
                // pandas declares that indexing a `DataFrame` gives one, even where it gives a `Series`.
                let declared = receivers.iter().filter_map(|one| one.class_type()).filter(|class| !class.is_exact());
                let mut bases =
                    declared.filter_map(|class| model.mro(class.class).bodies().nth(1).map(|base| base.class));
                bases.find_map(|base| solver.subclass_with(solver.instance_of_symbol(base), name))
            }
            other => other,
        };
        let mut classes: Vec<_> = receivers.iter().filter_map(|one| Some(one.class_type()?.class)).collect();
        if self.dialect().is_structural() && !is_path {
            classes.extend(&solver.object_of(owner).classes);
        }
        let by_code = || {
            let modules = receivers.iter().filter_map(|one| {
                if let TypeKind::Module(module) = one.0 {
                    module.file().or(from.declarations.declaration().map(|it| it.file))
                } else {
                    None
                }
            });
            let others = from.declarations.declaration().filter(|_| classes.is_empty()).map(|it| it.file);
            let mut places = modules
                .chain(others)
                .map(|file| (file, None))
                .chain(classes.iter().take(1).map(|it| (it.file, Some(it.name()))));
            places
                .find_map(|place| self.semantics().undeclared_in(model, language, place, name))
                .map(|file| Reason::Spelled(file.to_owned()))
        };
        let by_plugin = || {
            let is_interface = classes.iter().any(|class| class.definition.kind == Kind::Interface);
            is_interface
                .then(|| self.surroundings.plugin_of(&from.release.name, name))?
                .map(|plugin| Reason::Plugin(plugin.to_owned()))
        };
        // The cheapest comes first: a proof by type may read a whole package.
        (self.surroundings.supplied.contains(name).then(|| Reason::Spelled("an example".into())))
            .or_else(by_type)
            .or_else(|| self.semantics().is_implicit(name).then_some(Reason::Implicit))
            .or_else(|| (!is_path && self.dialect().has_extensions).then_some(Reason::Extension))
            .or_else(by_code)
            .or_else(|| classes.iter().take(1).find_map(|class| self.added_by_an_import(*class, name)))
            .or_else(by_plugin)
            .or_else(|| self.allows_subclasses().then(|| solver.subclass_with(owner, name))?)
    }

    /// Many packages give a table of data more methods, in ways that cannot be followed.
    fn imports_only_bystanders(&self, release: &Release) -> bool {
        self.surroundings.modules.iter().all(|module| {
            let package = module.split('.').next().unwrap_or_default();
            package == release.name || is_among(BYSTANDERS, package) || self.semantics().is_standard_module(module)
        })
    }

    /// Why one of the packages that the skill imports may give `name` to the class of `owner`.
    pub(super) fn added_by_an_import(&self, class: Symbol<'t>, name: &str) -> Option<Reason> {
        let may_be_extension = self.dialect().has_extensions && name.starts_with(char::is_lowercase);
        self.surroundings.modules.iter().find_map(|module| match self.libraries.import(self.example.language, module) {
            Imported::Library(_, module) => {
                self.semantics().may_extend(self.model(), module.module()?.file()?, class, name)
            }
            Imported::NotAtHand(package) => may_be_extension.then_some(Reason::Plugin(package)),
            Imported::Unavailable(_) => may_be_extension.then(|| Reason::Plugin((*module).to_owned())),
            Imported::NoLibrary => None,
        })
    }

    /// Checks the keys of a struct literal.
    pub(super) fn fields(&mut self, literal: &Trail<'t>, fields: &[ast::Argument]) {
        let is_struct = |class: Symbol<'t>| {
            let head = class.code().split_inclusive('{').next().unwrap_or_default();
            class.definition.kind == Kind::Class && regex!(r"(^|\s)struct[\s{]").is_match(head)
        };
        let Some(class) = literal.declarations.declaration() else { return };
        if !literal.declarations.values().iter().all(|value| value.class().is_some_and(is_struct)) {
            return;
        }
        for name in fields.iter().filter_map(ast::Argument::keyword) {
            // Only the struct's own text can give it a field.
            let is_spelled = |class: Symbol<'t>| class.file.text().spells_in(name, class.definition.span.clone());
            let is_field = |class: Symbol<'t>| {
                !class.children_named(name).is_empty() || class.bases().any(|embedded| mentions(embedded, name))
            };
            let ending = if literal.declarations.declarations().any(is_field) {
                Ending::Holds
            } else if literal.declarations.declarations().any(is_spelled) {
                Reason::Spelled(class.file.path.clone()).into()
            } else {
                let sought = Some(Sought::Name(class.children().map(|field| field.name()).collect()));
                let explanation = format!("`{}` has no field `{}`", literal.label, &**name);
                Ending::Fails(Fault::new(FaultKind::Arguments(None), explanation, sought))
            };
            self.record(&name.span, literal, Some(class), ending);
        }
    }
}

/// The member that code outside a library reaches.
pub(super) fn attribute_for_reader<'t>(solver: &Solver<'t>, owner: Type<'t>, name: &str) -> Attribute<'t> {
    // Features may choose among several declarations.
    let alternatives = solver.present_alternatives(owner);
    let as_answer = |one: &Type<'t>| match one.0 {
        TypeKind::Module(module) => Some(Answer::from(module.clone())),
        TypeKind::Class(class) => Some(class.class.into()),
        _ => None,
    };
    let named = alternatives.iter().map(as_answer).collect::<Option<Answer<'t>>>().filter(Answer::is_found);
    let is_of_class = alternatives.iter().all(|one| solver.is_class_object(*one));
    match named.and_then(|named| semantics(solver.language).member_for_reader(solver.model, &named, name)) {
        Some(found) if is_of_class => solver.declared(found, |found| solver.type_on(found, owner)),
        Some(found) => solver.declared(found, |found| solver.type_of(found)),
        None => solver.attribute(owner, name),
    }
}

/// Whether `owner` is a module whose file has `name` as a string.
fn spells(owner: Type<'_>, name: &str) -> bool {
    let has_it = |text: &str| ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{name}{quote}")));
    matches!(owner.0, TypeKind::Module(module) if module.file().is_some_and(|file| has_it(file.text().as_str())))
}

/// Whether every way to use it is marked.
pub(super) fn is_deprecated(values: &Answer<'_>) -> bool {
    values.is_found()
        && values.values().iter().all(|value| value.declaration().is_some_and(|symbol| symbol.definition.is_deprecated))
}
