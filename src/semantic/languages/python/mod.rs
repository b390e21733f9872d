//! Python: packages and stubs, the method resolution order, generated constructors and decorators.

mod all_list;
mod attributes;
mod blocks;
mod classes;
mod constants;
mod constructors;
mod decorators;
mod evolution;
mod fields;
mod forms;
mod forwarding;
mod homes;
mod hooks;
mod keywords;
mod known;
mod lazy_tables;
mod modules;
mod namespace;
mod openness;
mod patches;
mod programs;
mod readers;
mod resolution;
mod surface;

use self::all_list::AllList;
use crate::base::regex;
use crate::base::text::is_among;
use crate::semantic::answer::Answer;
use crate::semantic::callable::{Callable, Fate, Wrapper};
use crate::semantic::changes::versions::{Changes, Shifts, Versions};
use crate::semantic::class::{ClassBody, Mro};
use crate::semantic::examples::libraries::{Home, Imported, Libraries, Readers};
use crate::semantic::model::{Calls, Effort, Lookup, Members, Model, Modules, Reach, Solver, TypeForms};
use crate::semantic::name::Citations;
use crate::semantic::programs::parser::{CommandId, Parser, Programs, Start};
use crate::semantic::reason::Reason;
use crate::semantic::surface::exports::{Exports, Library, Surface};
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{ClassType, Scope, Type};
use crate::semantic::value::Module;
use crate::source::{SourceFile, path};
use crate::syntax::ast::Expr;
use crate::syntax::signature::{Signature, TypeParameter};
use crate::syntax::{Kind, Language, Star};

pub(super) struct Python;

impl Modules for Python {
    fn find_module<'t>(&self, model: &'t Model<'t>, importer: &'t SourceFile, module: &str) -> Answer<'t> {
        modules::find(model, importer, module)
    }

    /// Where there is both source and a stub, a name is absent only if both lack it.
    fn export<'t>(&self, lookup: &mut Lookup<'t>, file: &'t SourceFile, name: &str) -> Answer<'t> {
        // Patches are dear to look for, and matter only for a name that nothing declares.
        let heeds_patches = lookup.effort == Effort::Types;
        if let Some(declared) = heeds_patches.then(|| lookup.model.lookup().export(file, name)).filter(Answer::is_bound)
        {
            return declared;
        }
        let mut own = lookup.in_scope((file, ""), name, Reach::Outside, |_| true);
        own = if own.is_bound() {
            let at_run_time = namespace::served_instead(lookup, file, name, &own);
            [own, at_run_time].into_iter().chain(modules::replacements(lookup, file, name)).collect()
        } else {
            Answer::of_suppliers([modules::submodule(lookup.model, file, name), own])
        };
        if own.is_absent() && heeds_patches {
            let module = if modules::is_package(file) { path::parent(&file.path) } else { &file.path };
            let module = patches::Patched::Module(path::stem(module));
            own = patches::may_assign(lookup.model, file, module, name).map_or(own, Answer::Unknown);
        }
        let Some(twin) = (!own.is_found()).then(|| modules::twin(lookup.model, file)).flatten() else { return own };
        match lookup.in_scope((twin, ""), name, Reach::Outside, |_| true) {
            Answer::Absent => own,
            _ if own.is_absent() && modules::is_stub(twin) => Answer::Unknown(Reason::Stub(twin.path.clone())),
            declared if declared.is_found() || own.is_absent() => declared,
            _ => own,
        }
    }

    /// A class is a scope only for what stands right in it.
    fn name<'t>(
        &self,
        lookup: &mut Lookup<'t>,
        file: &'t SourceFile,
        owner: &str,
        (first, rest): (&str, &[&str]),
    ) -> Answer<'t> {
        let is_alias = |member: &Symbol<'_>| {
            member.definition.kind.is_type() || member.value().is_some() && member.annotation().is_none()
        };
        let is_in_class = !owner.is_empty() && Symbol::all_named(file, owner, first).iter().any(is_alias);
        let head = lookup.in_scope((file, if is_in_class { owner } else { "" }), first, Reach::Inside, |_| true);
        lookup.descend(head, rest)
    }

    /// `import kiln.fire as fire` binds what the package has under that name, which need not be the module.
    fn follow_import<'t>(
        &self,
        lookup: &mut Lookup<'t>,
        import: Symbol<'t>,
        module: &str,
        name: Option<&str>,
    ) -> Answer<'t> {
        let in_package = module.rsplit_once('.').filter(|_| name.is_none());
        let rebound = in_package.map(|(package, last)| lookup.imported(import.file, package, Some(last)));
        rebound.filter(|it| it.declaration().is_some()).unwrap_or_else(|| lookup.imported(import.file, module, name))
    }

    /// A star brings the names in `__all__`, or else those without an underscore.
    fn through_star<'t>(
        &self,
        lookup: &mut Lookup<'t>,
        file: &'t SourceFile,
        star: &'t Star,
        name: &str,
    ) -> Answer<'t> {
        let source = lookup.model.import(file, &star.module);
        let leaves_out = |module: &'t SourceFile| match &*AllList::of(lookup.model, module) {
            Some(all) => all.is_complete && !all.has(name),
            None => name.starts_with('_'),
        };
        if lookup.effort > Effort::Shallow && source.module().and_then(Module::file).is_some_and(leaves_out) {
            return Answer::Absent;
        }
        lookup.starred(&source, star, name, Reach::Outside)
    }

    fn sole_source<'t>(&self, model: &'t Model<'t>, file: &'t SourceFile, star: &Star) -> Option<&'t SourceFile> {
        let source = model.import(file, &star.module).module()?.file()?;
        if modules::is_package(source) {
            modules::read_ahead(model, source);
            return None;
        }
        let is_sole = modules::twin(model, source).is_none();
        (is_sole && !namespace::may_make_names(source)).then_some(source)
    }

    fn makes_names<'t>(&self, model: &'t Model<'t>, file: &'t SourceFile) -> bool {
        namespace::makes_names(model, file)
    }

    fn undeclared<'t>(
        &self,
        lookup: &mut Lookup<'t>,
        (file, owner): (&'t SourceFile, &str),
        name: &str,
        reach: Reach,
    ) -> Answer<'t> {
        if owner.is_empty() && reach == Reach::Outside {
            namespace::undeclared(lookup, file, name)
        } else {
            Answer::Absent
        }
    }

    fn package_folder<'t>(&self, model: &'t Model<'t>, file: &'t SourceFile) -> &'t str {
        let packages =
            path::ancestors(&file.path).filter(|folder| modules::package_at(model.tree_of(file), folder).is_some());
        packages.last().unwrap_or(&file.path)
    }
}

impl Members for Python {
    fn body<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>) -> ClassBody<'t> {
        classes::body(model, class)
    }

    fn may_supply<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>, name: &str) -> Option<Reason> {
        classes::may_supply(model, class, name)
    }

    fn assigned<'t>(&self, solver: &Solver<'t>, class: Symbol<'t>, receiver: Type<'t>, name: &str) -> Option<Type<'t>> {
        attributes::assigned(solver, class, receiver, name)
    }

    fn describes_instances(&self, mro: &Mro<'_>) -> bool {
        classes::describes_instances(mro)
    }
}

impl TypeForms for Python {
    fn prelude(&self) -> Option<&'static SourceFile> {
        Some(&forms::PRELUDE)
    }

    fn special_form<'t>(
        &self,
        solver: &Solver<'t>,
        name: &str,
        arguments: &'t [Expr],
        scope: Scope<'t>,
    ) -> Option<Type<'t>> {
        forms::special_form(solver, name, arguments, scope)
    }

    fn type_variable<'t>(&self, model: &'t Model<'t>, variable: Symbol<'t>) -> Option<TypeParameter<'t>> {
        forms::type_variable(model, variable)
    }

    fn implicit_type_parameters<'t>(&self, model: &'t Model<'t>, generic: Symbol<'t>) -> Vec<TypeParameter<'t>> {
        forms::implicit_type_parameters(model, generic)
    }

    fn is_stub(&self, file: &SourceFile) -> bool {
        modules::is_stub(file)
    }
}

impl Calls for Python {
    fn constructor<'t>(&self, model: &'t Model<'t>, mro: &Mro<'t>) -> Result<Vec<Callable<'t>>, Reason> {
        constructors::constructor(model, mro)
    }

    fn commented_result<'t>(&self, function: Symbol<'t>) -> Option<&'t str> {
        let rest = function.source().get(function.definition.parameters.as_ref()?.end..)?;
        Some(regex!(r"^\s*:\s*# *type: *\(.*\) *->([^#\n]+)").captures(rest)?.get(1)?.as_str().trim())
    }

    fn twins<'t>(&self, model: &'t Model<'t>, symbol: Symbol<'t>) -> Vec<Symbol<'t>> {
        let mut twins = modules::twins_of(model, symbol);
        twins.retain(|twin| twin.definition.kind == Kind::Function);
        twins
    }

    fn made_by<'t>(&self, solver: &Solver<'t>, class: &ClassType<'t>, instance: Type<'t>) -> Type<'t> {
        constructors::made_by(solver, class, instance)
    }

    fn wrappers<'t>(&self, model: &'t Model<'t>, symbol: Symbol<'t>) -> Vec<Wrapper<'t>> {
        decorators::wrappers(model, symbol)
    }

    fn collected_keyword<'t>(&self, solver: &Solver<'t>, callable: &Callable<'t>, keyword: &str) -> Fate {
        keywords::fate(solver, callable, keyword)
    }

    fn may_be_replaced<'t>(&self, _model: &'t Model<'t>, callable: &Callable<'t>) -> Option<Reason> {
        keywords::may_be_replaced(callable.symbol)
    }
}

impl Changes for Python {
    fn note_shifts(&self, versions: Versions<'_>, shifts: &mut Shifts) {
        evolution::note_shifts(versions, shifts);
    }

    fn demands<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>) -> Vec<&'t str> {
        evolution::abstract_methods(model, class)
    }

    /// Only those that nothing else stands in for.
    fn is_protocol_member(&self, name: &str) -> bool {
        regex!("^__(a?enter|a?iter|await|call|[gs]etitem|len)__$").is_match(name)
    }

    fn as_called<'t>(&self, callable: &Callable<'t>) -> Signature<'t> {
        evolution::as_called(callable)
    }

    fn written_bases<'t>(&self, class: Symbol<'t>) -> Vec<&'t str> {
        evolution::written_bases(class)
    }

    fn lost_attributes<'t>(&self, versions: Versions<'t>) -> Vec<&'t str> {
        evolution::lost_attributes(versions)
    }

    fn is_unlisted<'t>(&self, model: &'t Model<'t>, symbol: Symbol<'t>) -> bool {
        let lacks_it = |file| AllList::of(model, file).as_ref().as_ref().is_some_and(|all| !all.has(symbol.name()));
        let mut packages = path::ancestors(&symbol.file.path)
            .filter_map(|folder| modules::package_at(model.tree_of(symbol.file), folder));
        lacks_it(symbol.file)
            && !packages.any(|package| !lacks_it(package) && model.export(package, symbol.name()).holds(&symbol))
    }

    fn plain_base(&self, name: &str) -> Option<&'static str> {
        match evolution::last_name(name) {
            "Protocol" => Some("Protocol"),
            last => last.ends_with("ABCMeta").then_some("ABC"),
        }
    }
}

impl Readers for Python {
    fn import_for_reader<'t>(&self, libraries: &Libraries<'t>, module: &str) -> Imported<'t> {
        readers::import(libraries, module)
    }

    /// Every module has `__name__` and its like.
    fn is_implicit(&self, name: &str) -> bool {
        name.starts_with("__") && name != "__version__"
    }

    fn is_type_checked(&self, _language: Language) -> bool {
        false
    }

    fn homes<'t>(&self, libraries: &Libraries<'t>, module: &str, name: &str) -> Vec<Home<'t>> {
        homes::homes(libraries, module, name)
    }

    fn modules_beside(&self, libraries: &Libraries<'_>, module: &str) -> Vec<String> {
        homes::modules_beside(libraries, module)
    }

    fn import_statement(&self, module: &str, name: &str) -> String {
        format!("from {module} import {name}")
    }

    fn assigned_names<'t>(&self, class: Symbol<'t>) -> Vec<&'t str> {
        attributes::assigned_names(class)
    }

    fn is_standard_module(&self, module: &str) -> bool {
        is_among(readers::STANDARD, module.split('.').next().unwrap_or_default())
    }

    fn undeclared_in<'t>(
        &self,
        model: &'t Model<'t>,
        _: Language,
        (file, _): (&'t SourceFile, Option<&str>),
        name: &str,
    ) -> Option<&'t str> {
        let mut sources = modules::cython_sources(model, file);
        sources.find(|source| source.text().spells(name)).map(|source| &*source.path)
    }

    fn may_take_undeclared<'t>(
        &self,
        model: &'t Model<'t>,
        _: Language,
        callee: Symbol<'t>,
        key: &str,
    ) -> Option<&'t str> {
        modules::cython_sources(model, callee.file).find(|source| source.text().spells(key)).map(|source| &*source.path)
    }

    fn may_extend<'t>(
        &self,
        model: &'t Model<'t>,
        module: &'t SourceFile,
        class: Symbol<'t>,
        name: &str,
    ) -> Option<Reason> {
        let package = self.package_folder(model, class.file);
        (self.package_folder(model, module) != package)
            .then(|| patches::may_extend(model, module, (path::stem(package), class.name()), name))?
    }

    /// A skill about one library often leaves out its import. Among all that is installed, any variable may be named
    /// like a package.
    fn implied_import(&self, libraries: &Libraries<'_>, name: &str) -> Option<String> {
        readers::is_own(libraries, name).then(|| name.to_owned())
    }

    fn is_given_by_star<'t>(&self, model: &'t Model<'t>, module: &Answer<'t>, name: &str) -> bool {
        let lists_it = |file: &'t SourceFile| match &*AllList::of(model, file) {
            Some(all) => all.has(name),
            None if name.starts_with('_') => false,
            None => !Symbol::all_named(file, "", name).is_empty() || model.export(file, name).declaration().is_some(),
        };
        module.module().and_then(Module::file).is_some_and(lists_it)
    }
}

impl Exports for Python {
    fn add_package<'t>(&self, surface: &mut Surface<'t>, library: &Library<'_, 't>) {
        surface::add_package(surface, library);
    }

    fn add_file<'t>(&self, surface: &mut Surface<'t>, file: &'t SourceFile) {
        surface::add_file(surface, file);
    }
}

impl Citations for Python {}

impl Programs for Python {
    fn parser<'t>(&self, model: &'t Model<'t>, start: Start<'_, 't>) -> Option<(Parser, CommandId)> {
        programs::parser(model, start)
    }
}
