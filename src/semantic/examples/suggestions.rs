//! What a fault may have meant. Looking costs as much as the library has names, so it is done only on request.

use super::homes::sole_home;
use super::libraries::{Imported, Libraries};
use super::uses::{Ending, Fault, Sought, Use};
use crate::semantic::changes::drop_in::is_drop_in;
use crate::semantic::languages::semantics;
use crate::semantic::model::Solver;
use crate::semantic::surface::exports::Surface;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{Type, TypeKind};
use crate::semantic::value::Module;
use crate::syntax::{Kind, Language};

impl<'t> Use<'t> {
    /// All that there is in the place where its `word` was looked for in vain.
    pub(crate) fn names_beside(&self, libraries: &Libraries<'t>, language: Language, word: &str) -> Vec<String> {
        let Ending::Fails(Fault { sought: Some(sought), .. }) = &self.ending else { return Vec::new() };
        match sought {
            Sought::Module => semantics(language).modules_beside(libraries, word),
            Sought::Member(owner) => public_members(&libraries.model.solver(language), *owner),
            Sought::Name(names) => names.iter().map(|name| (*name).to_owned()).collect(),
        }
    }

    /// The name under which `show` describes what it calls, or else the place that lacks its name.
    pub(crate) fn name_to_show(&self, libraries: &Libraries<'t>, language: Language) -> Option<String> {
        let (Ending::Fails(fault), Some(package)) = (&self.ending, &self.release.module) else { return None };
        let declared = |symbol: Symbol<'t>| {
            let is_constructor = symbol.name() == "__new__" || Some(symbol.name()) == symbol.dialect().constructor;
            let name =
                if is_constructor { symbol.definition.owner.to_string() } else { symbol.definition.path().to_string() };
            format!("{package}:{name}")
        };
        let by_path = match fault.sought {
            Some(Sought::Module) => {
                let exists = |module: &&str| matches!(libraries.import(language, module), Imported::Library(_, found) if found.is_found());
                let path = self.path.as_deref()?;
                return path.rmatch_indices(['.', '/']).map(|(end, _)| &path[..end]).find(exists).map(str::to_owned);
            }
            Some(Sought::Member(_)) => self.parent(),
            _ => self.path.as_deref(),
        };
        by_path.map(str::to_owned).or_else(|| self.declaration.map(declared))
    }

    /// The one name that its deprecation gives for its replacement, where that is meant to stand beside it.
    pub(crate) fn replacement(&self) -> Option<String> {
        let deprecated = self.declaration.filter(|_| matches!(self.ending, Ending::Deprecated))?;
        let written = deprecated.replacement()?;
        let (path, name) = written.rsplit_once('.').unwrap_or(("", &written));
        let owner = deprecated.definition.owner.rsplit('.').next().unwrap_or_default();
        let is_beside = match path.rsplit('.').next() {
            Some("") => true,
            Some(last) if !owner.is_empty() => [owner, "self", "Self", "this"].contains(&last),
            _ => self.parent() == Some(path),
        };
        is_beside.then(|| name.to_owned())
    }

    /// Whether what `other` uses does the same for its user as what this does.
    pub(crate) fn may_become(&self, other: &Self, libraries: &Libraries<'t>) -> bool {
        self.declaration.zip(other.declaration).is_some_and(|(old, new)| is_drop_in(libraries.model, old, new))
    }

    /// The one other module of its package that has the name which its own module lacks.
    pub(crate) fn other_home(&self, libraries: &Libraries<'t>, language: Language, word: &str) -> Option<String> {
        let Ending::Fails(Fault { sought: Some(Sought::Member(owner)), .. }) = &self.ending else { return None };
        let module = self.parent().filter(|_| matches!(owner.0, TypeKind::Module(_)))?;
        Some(sole_home(&libraries.homes(language, module, word))?.module.clone())
    }
}

/// The names that a reader may use of a value, in their order.
pub(super) fn public_members<'t>(solver: &Solver<'t>, owner: Type<'t>) -> Vec<String> {
    let names_of = |one: Type<'t>| -> Vec<&'t str> {
        match (one.0, one.0.class_type()) {
            (TypeKind::Module(Module::Inline(namespace)), _) => namespace.children().map(|it| it.name()).collect(),
            _ if solver.dialect().is_structural() => {
                solver.object_of(one).properties().iter().map(|property| property.name).collect()
            }
            (_, Some(class)) => {
                let is_reached = |it: &&Symbol<'t>| {
                    it.definition.kind != Kind::Import && (it.definition.exported || !it.dialect().enforces_privacy)
                };
                let mro = solver.model.mro(class.class);
                let declared = mro.bodies().flat_map(|body| body.members.iter().filter(is_reached).map(Symbol::name));
                declared
                    .chain(mro.bodies().flat_map(|body| body.class.semantics().assigned_names(body.class)))
                    .collect()
            }
            _ => Vec::new(),
        }
    };
    let mut all = Vec::new();
    for one in solver.receivers(owner) {
        match one.0 {
            TypeKind::Module(Module::File(file)) => {
                all.extend(Surface::of_files(solver.model, [*file]).exports().map(|export| export.name.clone()));
                let is_assigned = file.outline().is_ok_and(|outline| outline.export_assignment.is_some());
                let whole = is_assigned.then(|| solver.type_of(&solver.model.export(file, "default")));
                all.extend(whole.into_iter().flat_map(|it| solver.receivers(it)).flat_map(names_of).map(str::to_owned));
            }
            _ => all.extend(names_of(one).into_iter().map(str::to_owned)),
        }
    }
    all.retain(|name| !name.starts_with(['_', '#']));
    all.sort_unstable();
    all.dedup();
    all
}
