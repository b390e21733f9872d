//! What a name stands for in a sentence, a heading or a table, which import nothing.

use std::sync::Arc;

use super::evaluation::Evaluation;
use super::libraries::{Imported, Libraries, Release};
use super::surroundings::Surroundings;
use super::values::{Evaluated, Trail};
use super::variables::Local;
use crate::semantic::answer::Answer;
use crate::semantic::languages::dialect::dialect;
use crate::semantic::languages::semantics;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::TypeKind;
use crate::syntax::ast::Import;
use crate::syntax::{Kind, Language};

/// One thing that a name may stand for.
pub(crate) struct Meaning<'e, 't> {
    pub(crate) language: Language,
    name: &'e str,
    origin: Origin<'e, 't>,
}

enum Origin<'e, 't> {
    /// Some example imports it so.
    Import(&'e Import),
    /// The skill's library has it, or a module that some example imports.
    Declared(Arc<Release>, Answer<'t>),
    Module(Arc<Release>, Answer<'t>),
}

impl<'e, 't> Meaning<'e, 't> {
    /// `declared` is an export of the skill's own library.
    pub(crate) fn declared(libraries: &Libraries<'t>, name: &'e str, declared: Answer<'t>) -> Option<Self> {
        let language = declared.declaration()?.language().family();
        Some(Self { language, name, origin: Origin::Declared(libraries.own_release(), declared) })
    }

    /// Whether it is known to be an interface or an alias, which no running code can name.
    pub(crate) fn is_only_a_type(&self) -> bool {
        let is_erased = |symbol: Symbol<'t>| matches!(symbol.definition.kind, Kind::Interface | Kind::TypeAlias);
        matches!(&self.origin, Origin::Declared(_, found) if found.declarations().all(is_erased))
    }
}

impl<'e> Surroundings<'e> {
    /// Whether some example defines or assigns `name`, so that a sentence may mean the reader's own.
    pub(crate) fn binds(&self, name: &str) -> bool {
        self.assigned.contains(name)
    }

    pub(crate) fn calls_method(&self, name: &str) -> bool {
        self.methods.contains(name)
    }

    pub(crate) fn imported_meanings<'t>(&self, name: &'e str) -> Vec<Meaning<'e, 't>> {
        let meaning =
            |&(language, import): &(Language, &'e Import)| Meaning { language, name, origin: Origin::Import(import) };
        self.imports.get(name).into_iter().flatten().map(meaning).collect()
    }

    /// Of a name that no example imports: a package's, or a type's in a module that is imported.
    pub(crate) fn unimported_meanings<'t>(&self, libraries: &Libraries<'t>, name: &'e str) -> Vec<Meaning<'e, 't>> {
        let is_spoken = |language: &Language| self.languages.is_empty() || self.languages.contains(language);
        let languages = Language::FAMILIES.into_iter().filter(is_spoken).filter(|it| !dialect(*it).is_global(name));
        let meaning = |language| {
            let origin =
                self.package(libraries, language, name).or_else(|| self.exported_type(libraries, language, name));
            Some(Meaning { language, name, origin: origin? })
        };
        languages.filter_map(meaning).collect()
    }

    fn package<'t>(&self, libraries: &Libraries<'t>, language: Language, name: &str) -> Option<Origin<'e, 't>> {
        let is_imported =
            || self.modules_by_language.iter().any(|it| it.0 == language && it.1.split('.').next() == Some(name));
        // Where packages are imported by a string, code never has their names.
        let is_meant = || {
            dialect(language).types_are_values
                && (is_imported() || libraries.is_named(dialect(language).ecosystem, name))
        };
        let module = semantics(language)
            .implied_import(libraries, name)
            .filter(|module| module == name)
            .or_else(|| is_meant().then(|| name.to_owned()))?;
        match libraries.import(language, &module) {
            Imported::Library(release, module) if module.is_found() => Some(Origin::Module(release, module)),
            _ => None,
        }
    }

    fn exported_type<'t>(&self, libraries: &Libraries<'t>, language: Language, name: &str) -> Option<Origin<'e, 't>> {
        let modules =
            self.modules_by_language.iter().filter(|it| it.0 == language && name.starts_with(char::is_uppercase));
        let mut found = modules.filter_map(|(_, module)| {
            let Imported::Library(release, module) = libraries.import(language, module) else { return None };
            let member = Some(libraries.model.member(&module, name)).filter(Answer::is_found)?;
            Some((member.declaration(), release, member))
        });
        let (first, release, member) = found.next()?;
        let is_type = first.is_some_and(|it| it.definition.kind.is_type());
        (is_type && found.all(|(other, ..)| other == first)).then_some(Origin::Declared(release, member))
    }
}

impl<'e, 't> Evaluation<'_, 'e, 't> {
    /// Binds the name. `None` if it leads to no library at hand.
    pub(super) fn assume(&mut self, Meaning { name, origin, .. }: &Meaning<'e, 't>) -> Option<Evaluated<'t>> {
        let mut value = match origin {
            Origin::Import(import) => {
                self.unrecorded(|this| {
                    let imported = this.import(import);
                    this.bind(import, imported);
                });
                self.variables.get(name)?.value.filter(|value| value.trail.is_some())?
            }
            Origin::Module(release, module) => self.read(Trail::module(name, module.clone(), release)),
            Origin::Declared(release, found) => self.read(Trail::named(name, found.clone(), release)),
        };
        // Many libraries have a class or a function of the same name.
        if !matches!(value.ty.0, TypeKind::Module(_)) {
            value = value.with(|trail| trail.premises.add(name, u32::MAX));
        }
        self.variables.set(name, Local::of(value.clone()));
        Some(value)
    }
}
