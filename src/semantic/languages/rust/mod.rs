//! Rust: paths through modules and crates, and the members that `impl` blocks anywhere in a crate give a type.

mod clap;
mod evolution;
mod fields;
mod items;
mod macros;
mod members;
mod modifiers;
mod modules;
mod paths;
mod readers;
mod surface;

use std::sync::LazyLock;

use super::dialect::dialect;
use crate::base::regex;
use crate::base::text::mentions;
use crate::semantic::answer::Answer;
use crate::semantic::callable::{Callable, Wrapper};
use crate::semantic::changes::versions::{Changes, Shifts, Usage, Versions};
use crate::semantic::class::ClassBody;
use crate::semantic::examples::libraries::{Home, Imported, Libraries, Readers};
use crate::semantic::model::{Calls, Lookup, Members, Model, Modules, Reach, Solver, TypeForms};
use crate::semantic::name::{Citations, Name};
use crate::semantic::programs::parser::{CommandId, Parser, Programs, Start};
use crate::semantic::reason::Reason;
use crate::semantic::surface::exports::{Exports, Library, Surface};
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::Type;
use crate::semantic::value::Module;
use crate::source::{Ecosystem, SourceFile};
use crate::syntax::rust::is_inert;
use crate::syntax::signature::Signature;
use crate::syntax::{Kind, Language, Star};

pub(super) struct Rust;

static PRELUDE: LazyLock<SourceFile> = LazyLock::new(|| SourceFile::detached("std.rs", include_str!("std.rs.in")));

impl Modules for Rust {
    /// The root of another crate. Any other path goes through the names in scope.
    fn find_module<'t>(&self, model: &'t Model<'t>, importer: &'t SourceFile, module: &str) -> Answer<'t> {
        if dialect(Language::Rust).builtin_packages.contains(&module) {
            return Answer::Absent;
        }
        let installed = || model.environment.installed_package(Ecosystem::Cargo, importer, module);
        let package = model.environment.package(Ecosystem::Cargo, importer, module).or_else(installed);
        let root = package.and_then(|package| modules::library(model, package.tree, &package.folder));
        root.map(Module::File).into_iter().collect()
    }

    fn export<'t>(&self, lookup: &mut Lookup<'t>, file: &'t SourceFile, name: &str) -> Answer<'t> {
        lookup.in_scope((file, ""), name, Reach::Outside, |_| true)
    }

    fn name<'t>(
        &self,
        lookup: &mut Lookup<'t>,
        file: &'t SourceFile,
        owner: &str,
        (first, rest): (&str, &[&str]),
    ) -> Answer<'t> {
        paths::path(lookup, file, owner, first, rest)
    }

    fn follow_import<'t>(
        &self,
        lookup: &mut Lookup<'t>,
        import: Symbol<'t>,
        module: &str,
        name: Option<&str>,
    ) -> Answer<'t> {
        match name {
            Some(name) => paths::used(lookup, import, module, name),
            None => modules::children(lookup.model, import).into_iter().map(Module::File).collect(),
        }
    }

    fn through_star<'t>(
        &self,
        lookup: &mut Lookup<'t>,
        file: &'t SourceFile,
        star: &'t Star,
        name: &str,
    ) -> Answer<'t> {
        paths::through_glob(lookup, file, star, name)
    }

    fn undeclared<'t>(
        &self,
        _: &mut Lookup<'t>,
        (file, owner): (&'t SourceFile, &str),
        name: &str,
        _: Reach,
    ) -> Answer<'t> {
        paths::deriving_attribute(file, owner, name)
            .map_or(Answer::Absent, |it| Answer::Unknown(Reason::Decorator(it.to_owned())))
    }

    fn may_compute(&self, file: &SourceFile, name: &str) -> bool {
        macros::may_declare(file, name)
    }

    fn at_root<'t>(&self, model: &'t Model<'t>, file: &'t SourceFile, name: &str) -> Answer<'t> {
        modules::crate_root(model, file).map_or(Answer::Absent, |root| model.export(root, name))
    }
}

impl Members for Rust {
    fn body<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>) -> ClassBody<'t> {
        members::body(model, class)
    }

    fn may_supply<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>, name: &str) -> Option<Reason> {
        members::may_supply(model, class, name)
    }

    fn is_of_any_type(&self, name: &str) -> bool {
        members::is_standard(name)
    }

    fn may_expand_to<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>, name: &str) -> Option<bool> {
        Some(members::may_expand_to(model, class, name))
    }
}

impl TypeForms for Rust {
    fn prelude(&self) -> Option<&'static SourceFile> {
        Some(&PRELUDE)
    }

    fn item_of<'t>(&self, solver: &Solver<'t>, items: Type<'t>) -> Option<Type<'t>> {
        items::item_of(solver, items)
    }

    fn tuple_field<'t>(&self, owner: Symbol<'t>, index: usize) -> Option<&'t str> {
        let fields = fields::Fields::of(owner);
        let is_in_place = fields.form == fields::Form::Tuple && !fields.list.iter().any(|field| field.is_conditional);
        fields.list.get(index).filter(|_| is_in_place).map(|field| field.written)
    }

    fn variants_to_match<'t>(&self, owner: Symbol<'t>) -> Option<Vec<&'t str>> {
        fields::variants_to_match(owner)
    }

    fn is_tuple(&self, variant: Symbol<'_>) -> bool {
        fields::Fields::of(variant).form == fields::Form::Tuple
    }
}

impl Calls for Rust {
    fn wrappers<'t>(&self, _model: &'t Model<'t>, symbol: Symbol<'t>) -> Vec<Wrapper<'t>> {
        symbol.decorators().filter(|attribute| !is_inert(attribute)).map(Wrapper::of_result).collect()
    }
}

impl Changes for Rust {
    fn note_shifts(&self, versions: Versions<'_>, shifts: &mut Shifts) {
        evolution::note_shifts(versions, shifts);
    }

    fn demands<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>) -> Vec<&'t str> {
        let is_conditional = |item: Symbol<'t>| item.decorators().any(|attribute| attribute.starts_with("#[cfg("));
        let mut names = evolution::demands(model, class).unwrap_or_default();
        names.retain(|name| !class.children_named(name).into_iter().any(is_conditional));
        names
    }

    fn usage<'t>(&self, model: &'t Model<'t>, function: Symbol<'t>) -> Usage {
        evolution::usage(model, function)
    }

    fn as_called<'t>(&self, callable: &Callable<'t>) -> Signature<'t> {
        // `async fn` is a way to write a result of `impl Future`.
        let future = regex!(r"(?s)^impl\s+(?:[a-z]*::)*Future(?:\s*<\s*Output\s*=\s*(.*)>)?(?:\s*\+[^<>]*)?$");
        let signature = callable.signature.clone();
        match signature.written_result().and_then(|result| future.captures(result)) {
            Some(found) => {
                Signature { is_async: true, returns: found.get(1).map(|output| output.as_str().into()), ..signature }
            }
            None => signature,
        }
    }

    fn derives(&self, class: Symbol<'_>, member: Symbol<'_>) -> bool {
        evolution::derives(class, member)
    }

    fn written_bases<'t>(&self, class: Symbol<'t>) -> Vec<&'t str> {
        evolution::supertraits(class)
    }
}

impl Readers for Rust {
    fn import_for_reader<'t>(&self, libraries: &Libraries<'t>, module: &str) -> Imported<'t> {
        readers::import(libraries, module)
    }

    /// Never a module, since a fragment's `style.bold()` may well be of a variable that it does not show.
    fn is_given_by_star<'t>(&self, model: &'t Model<'t>, module: &Answer<'t>, name: &str) -> bool {
        let found = readers::member(model, module, name);
        let is_given = |item: Symbol<'t>| match module.module() {
            Some(_) => item.definition.exported && item.definition.kind != Kind::Namespace,
            None => model.is_variant(item),
        };
        found.module().is_none() && found.declaration().is_some_and(is_given)
    }

    fn member_for_reader<'t>(&self, model: &'t Model<'t>, owner: &Answer<'t>, name: &str) -> Option<Answer<'t>> {
        Some(readers::member(model, owner, name))
    }

    fn homes<'t>(&self, libraries: &Libraries<'t>, module: &str, name: &str) -> Vec<Home<'t>> {
        readers::homes(libraries, module, name)
    }

    fn import_statement(&self, module: &str, name: &str) -> String {
        format!("use {module}::{name};")
    }

    fn is_standard_module(&self, module: &str) -> bool {
        dialect(Language::Rust).builtin_packages.contains(&module.split(':').next().unwrap_or_default())
    }

    /// Among all that is installed, a crate may be named like a module whose import the example leaves out.
    fn implied_import(&self, libraries: &Libraries<'_>, name: &str) -> Option<String> {
        let own = libraries.model.environment.own_packages(Ecosystem::Cargo);
        let is_crate =
            libraries.is_named(Ecosystem::Cargo, name) || own.iter().any(|own| own.import_name() == Some(name));
        is_crate.then(|| name.to_owned())
    }
}

impl Exports for Rust {
    fn add_package<'t>(&self, surface: &mut Surface<'t>, library: &Library<'_, 't>) {
        surface::add_package(surface, library);
    }

    fn add_file<'t>(&self, surface: &mut Surface<'t>, file: &'t SourceFile) {
        surface::add_file(surface, file);
    }
}

impl Citations for Rust {
    /// An item of a public inline module goes by its bare name, and a trait's method by the trait's.
    fn goes_by(&self, Symbol { file, definition }: Symbol<'_>, name: &Name<'_>) -> bool {
        let Ok(outline) = file.outline() else { return false };
        let implements = |wanted: &str| {
            let interface = outline.implementation_at(definition.span.start).and_then(|block| block.interface.as_ref());
            interface.is_some_and(|interface| mentions(file.slice(interface), wanted))
        };
        let is_overshadowed = || outline.member("", name.last).all(|namesake| namesake.target.is_some());
        definition.owner_kind == Some(Kind::Namespace) && definition.exported && name.fits_module(file)
            || name.qualifier.last().map_or_else(is_overshadowed, |owner| implements(owner))
    }
}

impl Programs for Rust {
    fn parser<'t>(&self, model: &'t Model<'t>, start: Start<'_, 't>) -> Option<(Parser, CommandId)> {
        let Start::Entry(package, entry) = start else { return None };
        clap::parser(model, package, entry)
    }
}
