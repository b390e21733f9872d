//! The imports of an example.

use super::evaluation::Evaluation;
use super::libraries::{Home, Imported, Libraries, Release};
use super::members::Access;
use super::uses::{Ending, Fault, FaultKind, Sought};
use super::values::{Evaluated, Trail};
use super::variables::Local;
use crate::semantic::answer::Answer;
use crate::semantic::languages::semantics;
use crate::semantic::reason::Reason;
use crate::semantic::value::{Module, Value};
use crate::syntax::Language;
use crate::syntax::ast::{Expr, Ident, Import, ImportBinding, Loader, Stmt};

impl<'t> Libraries<'t> {
    pub(in crate::semantic) fn import(&self, language: Language, module: &str) -> Imported<'t> {
        self.imports
            .get_or((language.family(), module.to_owned()), || semantics(language).import_for_reader(self, module))
    }
}

impl<'e, 't> Evaluation<'_, 'e, 't> {
    pub(super) fn imports(&mut self, statement: &Stmt, imports: &'e [Import]) {
        // One that does not parse, such as one with a placeholder, may run on into the next line.
        let line_end = self.example.code[statement.span.end.min(self.example.code.len())..].find('\n');
        let is_broken =
            self.example.has_error_in(&(statement.span.start..statement.span.end + line_end.unwrap_or_default()));
        let (first_use, mut strays) = (self.uses.len(), Vec::new());
        for import in imports {
            let is_spelled = |name: &Ident| self.example.slice(&name.span).trim_start_matches("r#") == name.text;
            if is_broken || !import.names.iter().all(is_spelled) {
                import.bound_name().into_iter().for_each(|name| self.variables.set(name, Local::UNKNOWN));
                continue;
            }
            let imported = self.import(import);
            let stray = self.stray(import, first_use);
            // What follows is judged as if the import had been mended.
            let mended = stray.as_ref().and_then(|stray| {
                let Home { found, release, .. } = stray.home.as_ref()?;
                Some(self.read(Trail::named(stray.name, found.clone(), release)))
            });
            self.bind(import, mended.or(imported));
            strays.extend(stray);
        }
        self.note_strays(statement, imports, &strays);
    }

    /// A package that is named without an import before `member`, where nothing else in the skill has that name.
    pub(super) fn unimported_package(&self, expr: &Expr, member: &Ident) -> Option<Evaluated<'t>> {
        let starts_path = self.dialect().imports_see_scope
            && self.example.slice(&(expr.span.end..member.span.start)) == self.dialect().separator;
        let is_free = |name: &&str| match starts_path {
            true => !self.is_namespace(name) && !self.surroundings.items.contains(name),
            false => self.variables.get(name).is_none() && !self.surroundings.assigned.contains(name),
        };
        let name = expr.name().filter(is_free)?;
        let module = self.semantics().implied_import(self.libraries, name)?;
        let Imported::Library(release, found) = self.libraries.import(self.example.language, &module) else {
            return None;
        };
        // Where a package is imported by a path, its name alone may be that of another package or of a variable.
        let excuse = (module != name).then(|| format!("no example before it imports `{name}`"));
        found.is_found().then(|| self.read(Trail { excuse, ..Trail::module(name, found, &release) }))
    }

    fn module(&mut self, name: &Ident) -> Option<Trail<'t>> {
        match self.libraries.import(self.example.language, name) {
            Imported::Library(release, found) => Some(Trail::module(name, found, &release)),
            Imported::Unavailable(reason) => {
                Some(Trail::module(name, Answer::Unknown(reason), &Release::new(name, None, None)))
            }
            Imported::NotAtHand(package) => {
                let is_excused =
                    (self.setting.stance)(self.example.slice(&name.span), &[name], (&package, None)).is_some();
                self.not_at_hand.extend((!is_excused).then_some(package));
                None
            }
            Imported::NoLibrary => None,
        }
    }

    /// Whether `name` may stand for a module or a type here. A variable, a function or a macro starts no path.
    fn is_namespace(&self, name: &str) -> bool {
        let Some(local) = self.variables.get(name) else { return false };
        let known = local.value.and_then(|value| value.trail).filter(|trail| trail.declarations.is_found());
        match known.filter(|_| local.import.is_some()) {
            Some(trail) => {
                trail.declarations.values().iter().any(|it| matches!(it, Value::Module(_) | Value::Class(_)))
            }
            None => {
                self.surroundings.items.contains(name)
                    || self.surroundings.is_imported_from_elsewhere(self.libraries, self.example.language, name)
            }
        }
    }

    /// Whether the example has given a package's name to its own module, or to one from another package.
    fn hides_package(&self, name: &str) -> bool {
        let is_other = |local: Local<'t>| local.import.is_none_or(|path| path.split(' ').next() != Some(name));
        self.dialect().imports_see_scope && self.variables.get(name).is_some_and(is_other) && self.is_namespace(name)
    }

    /// What an import leads to.
    pub(super) fn import(&mut self, import: &Import) -> Option<Evaluated<'t>> {
        let mut trail = (!self.hides_package(&import.module)).then(|| self.module(&import.module))??;
        if self.is_paired() && matches!(trail.declarations, Answer::Unknown(Reason::Unbuilt(_))) {
            trail.declarations = Answer::Absent;
        }
        let ending = match &trail.declarations {
            Answer::Found(_) => Ending::Holds,
            Answer::Unknown(reason) => reason.clone().into(),
            Answer::Absent => Ending::Fails(Fault::new(
                FaultKind::Import,
                format!("there is no module `{}`", &*import.module),
                Some(Sought::Module),
            )),
        };
        self.record(&import.module.span, &trail, None, ending);
        // What follows a missing module is no further fault.
        let module = Some(trail).filter(|it| !it.declarations.is_absent())?;
        let default = (import.loader == Loader::Require).then(|| self.model().member(&module.declarations, "default"));
        let file = module.declarations.module().and_then(Module::file);
        let is_assigned = file.and_then(|it| it.outline().ok()).is_some_and(|it| it.export_assignment.is_some());
        let is_only_esm = || self.is_paired() && file.is_some_and(|it| self.semantics().is_only_esm(self.model(), it));
        let module = match default.filter(Answer::is_bound) {
            Some(whole) if is_assigned => self.read(Trail { declarations: whole, ..module }),
            Some(_) if !is_only_esm() => self.in_doubt(module, Reason::DefaultExport),
            _ => self.read(module),
        };
        Some(import.names.iter().fold(module, |owner, name| self.member(&owner, (name, &name.span), Access::Import)))
    }

    /// What a package has put in the place of its module, so that `import kiln.fire as fire` binds that.
    fn in_its_place(&self, module: &str) -> Option<Evaluated<'t>> {
        let (package, last) = module.rsplit_once('.').filter(|_| self.dialect().types_are_values)?;
        let Imported::Library(release, package) = self.libraries.import(self.example.language, package) else {
            return None;
        };
        let found = self.model().member(&package, last);
        found.declaration().map(|_| self.read(Trail::named(last, found, &release)))
    }

    fn in_doubt(&self, module: Trail<'t>, reason: Reason) -> Evaluated<'t> {
        let module = self.read(module);
        Evaluated { ty: self.solver().or_unknown(module.ty, reason), ..module }
    }

    /// Without a default export, some loaders give the whole module.
    fn default_export(&mut self, module: &Trail<'t>, local: &Ident) -> Option<Evaluated<'t>> {
        let default = self.model().member(&module.declarations, "default");
        let lacks_it = |value: &Value<'t>| matches!(value, Value::Module(Module::File(file)) if self.semantics().lacks_default(self.model(), file));
        if default.is_found() {
            return Some(self.read(Trail::named(local, default, &module.release)));
        } else if !default.is_absent() || !module.declarations.values().iter().all(lacks_it) {
            let whole = Trail::module(local, module.declarations.clone(), &module.release);
            let reason = default.doubt().cloned().unwrap_or(Reason::WholeModule);
            return Some(self.in_doubt(Trail { path: module.path.clone(), ..whole }, reason));
        }
        let explanation = format!("`{}` has no default export", module.label);
        self.record(&local.span, module, None, Ending::failure(FaultKind::Import, explanation));
        None
    }

    pub(super) fn bind(&mut self, import: &'e Import, imported: Option<Evaluated<'t>>) {
        let mut path = Vec::from_iter([&import.module].into_iter().chain(&import.names).map(|name| &**name)).join(" ");
        let renamed = |value: Evaluated<'t>, name: &str| {
            value.with(|trail| (trail.label, trail.module_length) = (name.to_owned(), name.len()))
        };
        let bound = match &import.binding {
            ImportBinding::Package(package) => {
                path = package.to_string();
                self.module(package).filter(|trail| !trail.declarations.is_absent()).map(|trail| self.read(trail))
            }
            ImportBinding::Default(local) => {
                imported.and_then(|module| self.default_export(module.trail.as_deref()?, local))
            }
            ImportBinding::Own(name) => {
                let package_of = |module: &Evaluated<'t>| {
                    module.trail.as_ref()?.declarations.module()?.file()?.outline().ok()?.package.as_deref()
                };
                imported.filter(|module| package_of(module) == Some(name)).map(|module| renamed(module, name))
            }
            ImportBinding::As(local) if import.names.is_empty() => {
                imported.map(|module| renamed(self.in_its_place(&import.module).unwrap_or(module), local))
            }
            ImportBinding::As(_) | ImportBinding::All | ImportBinding::Nothing => imported,
        };
        // What is imported in case another import fails, or on purpose from the wrong place, names nothing for sure.
        let may_mislead =
            self.is_guarded() || import.bound_name().is_none_or(|name| self.surroundings.has_rival_imports(name));
        let excused =
            |trail: &mut Trail<'t>| trail.excuse = self.excuse(&import.module.span, &[], trail).filter(|_| may_mislead);
        let bound = bound.filter(|value| value.trail.is_some()).map(|value| value.with(excused));
        let sure = bound
            .as_ref()
            .and_then(|value| value.trail.as_deref())
            .filter(|it| it.excuse.is_none() && it.declarations.is_found())
            .cloned();
        match (&import.binding, import.bound_name(), sure) {
            (ImportBinding::All, _, Some(module)) => self.variables.add_star(path, module),
            (ImportBinding::All, _, None) => self.variables.eclipse(),
            (_, Some(name), sure) => {
                let is_repeated =
                    self.variables.get(name).is_some_and(|earlier| earlier.import.as_ref() == Some(&path));
                if sure.is_some() || !is_repeated {
                    self.variables.set(name, Local { value: bound, import: Some(path), is_changed: false });
                }
            }
            (_, None, _) => {}
        }
    }
}
