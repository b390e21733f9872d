//! TypeScript and JavaScript: Node's packages, `tsconfig.json`, object types and components.

mod augmentations;
mod classes;
mod commander;
mod evolution;
mod factories;
mod files;
mod functions;
mod manifest;
mod modules;
mod object_type;
mod oclif;
mod readers;
mod specifier;
mod surface;
mod tsconfig;

use std::sync::LazyLock;

use crate::base::memo::address;
use crate::base::regex;
use crate::base::text::is_among;
use crate::semantic::answer::Answer;
use crate::semantic::callable::Callable;
use crate::semantic::changes::versions::{Changes, Shifts, UnnamedMembers, Usage, Versions};
use crate::semantic::class::{ClassBody, Mro};
use crate::semantic::examples::libraries::{Home, Imported, Libraries, Readers};
use crate::semantic::model::{Calls, Lookup, Members, Model, Modules, Reach, Solver, TypeForms};
use crate::semantic::name::Citations;
use crate::semantic::programs::parser::{CommandId, Parser, Programs, Start};
use crate::semantic::reason::Reason;
use crate::semantic::site::Site;
use crate::semantic::surface::exports::{Exports, Library, Surface};
use crate::semantic::symbol::Symbol;
use crate::semantic::types::flow::Flow;
use crate::semantic::value::Module;
use crate::source::{SourceFile, path};
use crate::syntax::signature::Signature;
use crate::syntax::{Definition, Kind, Language, Star};

pub(super) struct TypeScript;

static PRELUDE: LazyLock<SourceFile> = LazyLock::new(|| SourceFile::detached("lib.d.ts", include_str!("lib.d.ts")));

impl Modules for TypeScript {
    fn find_module<'t>(&self, model: &'t Model<'t>, importer: &'t SourceFile, module: &str) -> Answer<'t> {
        let obstacle = || {
            let relative = module.starts_with('.').then_some(module)?;
            files::obstacle_at(model.tree_of(importer), path::parent(&importer.path), relative)
        };
        match modules::find(model, importer, module) {
            Some(file) => Module::File(file).into(),
            None => obstacle().map_or(Answer::Absent, |(_, why)| Answer::unread(module, why)),
        }
    }

    fn export<'t>(&self, lookup: &mut Lookup<'t>, file: &'t SourceFile, name: &str) -> Answer<'t> {
        let model = lookup.model;
        let counts = |definition: &Definition| {
            definition.exported || definition.kind != Kind::Import && modules::exports_everything(model, file)
        };
        let own = |lookup: &mut Lookup<'t>| lookup.in_scope((file, ""), name, Reach::Outside, counts);
        // After `export = kiln`, the module is that value, and its exports are the members.
        let Some(assigned) = file.outline().ok().and_then(|outline| outline.export_assignment.as_ref()) else {
            return own(lookup);
        };
        lookup.step(file, assigned, |lookup| {
            let whole = lookup.name(file, "", assigned).or_else(|| Answer::Unknown(Reason::Value(assigned.clone())));
            if name == "default" {
                whole
            } else {
                Answer::of_suppliers([lookup.assigned_member(&whole, name), own(lookup)])
            }
        })
    }

    /// Namespaces nest their scopes, and a class is none.
    fn name<'t>(
        &self,
        lookup: &mut Lookup<'t>,
        file: &'t SourceFile,
        owner: &str,
        (first, rest): (&str, &[&str]),
    ) -> Answer<'t> {
        let is_local = |definition: &Definition| definition.kind != Kind::Reexport;
        let binds = |scope: &&str| {
            Symbol::all_named(file, scope, first)
                .iter()
                .any(|member| member.definition.owner_kind == Some(Kind::Namespace) && is_local(member.definition))
        };
        let scope = std::iter::successors(Some(owner), |scope| Some(scope.rsplit_once('.')?.0)).find(binds);
        let head = lookup.in_scope((file, scope.unwrap_or_default()), first, Reach::Inside, is_local);
        lookup.descend(head, rest)
    }

    fn through_star<'t>(
        &self,
        lookup: &mut Lookup<'t>,
        file: &'t SourceFile,
        star: &'t Star,
        name: &str,
    ) -> Answer<'t> {
        match name {
            "default" => Answer::Absent,
            _ => lookup.starred(&lookup.model.import(file, &star.module), star, name, Reach::Outside),
        }
    }

    fn sole_source<'t>(&self, model: &'t Model<'t>, file: &'t SourceFile, star: &Star) -> Option<&'t SourceFile> {
        model.import(file, &star.module).module()?.file()
    }

    fn undeclared<'t>(
        &self,
        lookup: &mut Lookup<'t>,
        (file, owner): (&'t SourceFile, &str),
        name: &str,
        _: Reach,
    ) -> Answer<'t> {
        let namespace = owner
            .rsplit('.')
            .next()
            .filter(|it| !it.is_empty() && !files::is_declaration(file) && classes::is_patched(file, it));
        let added = lookup.follow_all(augmentations::added(lookup.model, (file, owner), name));
        added.or_else(|| namespace.map_or(Answer::Absent, |it| Answer::Unknown(Reason::Open(it.to_owned()))))
    }

    fn package_folder<'t>(&self, model: &'t Model<'t>, file: &'t SourceFile) -> &'t str {
        modules::package_folder(model, file)
    }
}

impl Members for TypeScript {
    fn body<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>) -> ClassBody<'t> {
        classes::body(model, class)
    }

    fn may_supply<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>, name: &str) -> Option<Reason> {
        classes::may_supply(model, class, name)
    }

    fn merged<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>) -> Vec<Symbol<'t>> {
        classes::merged(model, class)
    }
}

impl TypeForms for TypeScript {
    fn prelude(&self) -> Option<&'static SourceFile> {
        Some(&PRELUDE)
    }

    fn is_stub(&self, file: &SourceFile) -> bool {
        files::is_declaration(file)
    }

    fn passes_through(&self, callee: &str) -> bool {
        functions::is_component_wrapper(callee)
    }
}

impl Calls for TypeScript {
    fn constructor<'t>(&self, model: &'t Model<'t>, mro: &Mro<'t>) -> Result<Vec<Callable<'t>>, Reason> {
        classes::constructor(model, mro)
    }

    fn takes_more(&self, callable: &Callable<'_>) -> bool {
        let body = callable.function().and_then(|function| function.body.as_deref()).unwrap_or_default();
        Flow::of(body, &()).expressions().any(|expr| expr.name() == Some("arguments"))
            || functions::is_rebound(callable.symbol)
    }

    fn complete_variable<'t>(&self, solver: &Solver<'t>, variable: Symbol<'t>, signatures: &mut Vec<Callable<'t>>) {
        functions::complete(solver, variable, signatures);
    }
}

impl Changes for TypeScript {
    fn note_shifts(&self, versions: Versions<'_>, shifts: &mut Shifts) {
        evolution::note_shifts(versions, shifts);
    }

    fn demands<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>) -> Vec<&'t str> {
        evolution::abstract_members(model, class)
    }

    fn usage<'t>(&self, _model: &'t Model<'t>, function: Symbol<'t>) -> Usage {
        evolution::usage(function)
    }

    fn is_options_type(&self, site: Site<'_>, written: &str) -> bool {
        evolution::is_options_type(site, written)
    }

    /// React supplies the second parameter of what `forwardRef` is given.
    fn as_called<'t>(&self, callable: &Callable<'t>) -> Signature<'t> {
        let mut signature = callable.signature.clone();
        if callable.symbol.value().is_some_and(|value| regex!(r"^[\w.(]*\bforwardRef\b").is_match(value)) {
            signature.parameters.truncate(1);
        }
        signature
    }

    fn lost_attributes<'t>(&self, versions: Versions<'t>) -> Vec<&'t str> {
        evolution::lost_keys(versions)
    }

    fn written_bases<'t>(&self, class: Symbol<'t>) -> Vec<&'t str> {
        object_type::written_bases(class)
    }

    fn unnamed_members<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>) -> Option<UnnamedMembers<'t>> {
        object_type::unnamed_members(model, class)
    }
}

impl Readers for TypeScript {
    fn may_extend<'t>(
        &self,
        model: &'t Model<'t>,
        module: &'t SourceFile,
        class: Symbol<'t>,
        name: &str,
    ) -> Option<Reason> {
        // The blocks of its own package have been read.
        let package_of = |file| (address(model.tree_of(file)), modules::package_folder(model, file));
        (package_of(module) != package_of(class.file)).then(|| augmentations::brought_by(model, module, name))?
    }

    fn import_for_reader<'t>(&self, libraries: &Libraries<'t>, module: &str) -> Imported<'t> {
        readers::import(libraries, module)
    }

    /// Classes and callable objects have what every function has.
    fn is_implicit(&self, name: &str) -> bool {
        matches!(name, "apply" | "bind" | "call" | "default" | "length" | "name" | "prototype")
    }

    fn is_type_checked(&self, language: Language) -> bool {
        language != Language::JavaScript
    }

    fn homes<'t>(&self, libraries: &Libraries<'t>, module: &str, name: &str) -> Vec<Home<'t>> {
        readers::homes(libraries, module, name)
    }

    fn modules_beside(&self, libraries: &Libraries<'_>, module: &str) -> Vec<String> {
        readers::entry_points(libraries, module)
    }

    fn import_statement(&self, module: &str, name: &str) -> String {
        format!("import {{ {name} }} from \"{module}\"")
    }

    fn is_standard_module(&self, module: &str) -> bool {
        module.starts_with("node:") || is_among(readers::STANDARD, module)
    }

    fn builds_member(&self, module: &SourceFile, name: &str) -> Option<bool> {
        factories::has_member(module, name)
    }

    fn is_only_esm<'t>(&self, model: &'t Model<'t>, module: &'t SourceFile) -> bool {
        readers::is_only_esm(model, module)
    }

    fn lacks_default<'t>(&self, model: &'t Model<'t>, module: &'t SourceFile) -> bool {
        readers::lacks_default(model, module)
    }

    fn undeclared_in<'t>(
        &self,
        model: &'t Model<'t>,
        language: Language,
        (file, class): (&'t SourceFile, Option<&str>),
        name: &str,
    ) -> Option<&'t str> {
        readers::code_that_spells(model, language, file, &Vec::from_iter([name].into_iter().chain(class)))
            .or_else(|| readers::code_that_patches(model, (file, class), name))
    }

    fn may_take_undeclared<'t>(
        &self,
        model: &'t Model<'t>,
        language: Language,
        callee: Symbol<'t>,
        key: &str,
    ) -> Option<&'t str> {
        readers::code_that_spells(model, language, callee.file, &[key])
    }
}

impl Exports for TypeScript {
    fn add_package<'t>(&self, surface: &mut Surface<'t>, library: &Library<'_, 't>) {
        surface::add_package(surface, library);
    }

    fn add_file<'t>(&self, surface: &mut Surface<'t>, file: &'t SourceFile) {
        surface::add_file(surface, file);
    }
}

impl Citations for TypeScript {
    fn may_wrap_exports(&self, file: &SourceFile) -> bool {
        file.language == Some(Language::JavaScript)
    }
}

impl Programs for TypeScript {
    fn parser<'t>(&self, model: &'t Model<'t>, start: Start<'_, 't>) -> Option<(Parser, CommandId)> {
        let (package, entry) = match start {
            Start::Entry(package, entry) => (package, entry),
            Start::Module(package, file) => return commander::parser(model, Some(package), file),
            Start::Script(file) => return commander::parser(model, None, file),
        };
        oclif::parser(package).or_else(|| {
            let built = package.tree.file_in(&package.folder, entry).filter(|file| file.language.is_some());
            let source =
                || manifest::Manifest::read(model, package.tree, &package.folder)?.source_among(&[entry.to_owned()]);
            let start = built.or_else(source)?;
            // A bundle that holds its own copy of the library is not followed.
            let imports_it =
                regex!(r#"(from |require\()["'](commander|@commander-js/)"#).is_match(start.text().as_str());
            let has_it = imports_it || package.dependencies.iter().any(|name| name == "commander");
            has_it.then(|| commander::parser(model, Some(package), start))?
        })
    }
}
