//! TypeScript and JavaScript: Node's packages, `tsconfig.json`, object types and components.

mod classes;
mod evolution;
mod files;
mod functions;
mod keys;
mod manifest;
mod modules;
mod object_type;
mod props;
mod readers;
mod signatures;
mod surface;
mod tsconfig;

use super::{Arguments, Asynchrony, Dialect, Inheritance, Semantics, Typing};
use crate::base::regex;
use crate::base::text::mentions;
use crate::semantic::examples::{Imported, Libraries};
use crate::semantic::model::{Answer, Body, Lookup, Model, Module, Reach, Reason, Shape, Symbol};
use crate::semantic::signature::{
    Callable, Key, ObjectType, Parameter, Props, Shifts, Signature, Site, Type, Usage, Versions,
};
use crate::semantic::surface::{Library, Surface};
use crate::source::{Ecosystem, SourceFile, path};
use crate::syntax::{Code, Definition, Kind, Language, Star};

pub(super) struct TypeScript;

static DIALECT: Dialect = Dialect {
    ecosystem: Ecosystem::Npm,
    arguments: Arguments::ByPosition,
    typing: Typing::Structural,
    inheritance: Inheritance::EveryBranch,
    asynchrony: Asynchrony::ResultType,
    builtin_types: "string number bigint boolean symbol null undefined=void Array=ReadonlyArray tuple Promise Map Set \
                    Date RegExp",
    scalar_types: "string number bigint boolean null undefined",
    builtin_packages: &[],
    nothing: Some("undefined"),
    folder_module: Some("index"),
    constructor: Some("constructor"),
    separator: ".",
    globals: "Array Blob Boolean Date Error Event File FormData Function Headers Map Number Object Promise Request \
              Response Set String Symbol URL WebSocket Worker alert describe expect fetch it require test",
    has_extensions: false,
    imports_see_scope: false,
    entry_methods: &[],
    spreads_over_files: false,
    enforces_privacy: true,
    instances_reach_statics: false,
    types_are_values: false,
    kinds_share_names: false,
    has_result_lists: false,
    has_option_objects: true,
};

impl Semantics for TypeScript {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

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
        lookup.in_scope((file, ""), name, Reach::Outside, counts)
    }

    /// Namespaces nest their scopes, and a class is none.
    fn name<'t>(
        &self,
        lookup: &mut Lookup<'t>,
        file: &'t SourceFile,
        owner: &str,
        first: &str,
        rest: &[&str],
    ) -> Answer<'t> {
        let binds = |scope: &&str| {
            Symbol::all_named(file, scope, first)
                .iter()
                .any(|member| member.definition.owner_kind == Some(Kind::Namespace))
        };
        let scope = std::iter::successors(Some(owner), |scope| Some(scope.rsplit_once('.')?.0)).find(binds);
        let is_local = |definition: &Definition| definition.kind != Kind::Reexport;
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

    fn may_make(&self, file: &SourceFile, owner: &str, _name: &str) -> Option<Reason> {
        let namespace = owner.rsplit('.').next().filter(|namespace| !namespace.is_empty())?;
        classes::is_patched(file, namespace).then(|| Reason::Open(namespace.to_owned()))
    }

    fn may_wrap_exports(&self, file: &SourceFile) -> bool {
        file.language == Some(Language::JavaScript)
    }

    fn body<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>) -> Body<'t> {
        classes::body(model, class)
    }

    fn may_supply<'t>(&self, _model: &'t Model<'t>, body: &Body<'t>, name: &str) -> Option<Reason> {
        classes::may_supply(body.class, name)
    }

    fn constructor<'t>(&self, model: &'t Model<'t>, shape: &Shape<'t>) -> Result<Vec<Callable<'t>>, Reason> {
        classes::constructor(model, shape)
    }

    fn written_bases<'t>(&self, class: Symbol<'t>) -> Vec<&'t str> {
        object_type::of(class).map_or_else(|| class.heritage().collect(), |object| object.bases)
    }

    fn object_type<'t>(&self, class: Symbol<'t>) -> Option<ObjectType<'t>> {
        object_type::of(class)
    }

    fn parameter<'a>(&self, written: Code<'a, '_>) -> Parameter<'a> {
        signatures::parameter(written, 0)
    }

    fn parse_type<'a>(&self, written: Code<'a, '_>, depth: usize) -> Option<Type<'a>> {
        signatures::parse_type(written, depth)
    }

    fn variable_signatures<'t>(&self, model: &'t Model<'t>, variable: Symbol<'t>) -> Vec<Callable<'t>> {
        functions::of_symbol(model, variable, 0)
    }

    fn takes_more(&self, callable: &Callable<'_>) -> bool {
        callable.symbol.language() == Language::JavaScript && mentions(callable.body(), "arguments")
    }

    /// `...items: T` is also written for `...items: T[]`.
    fn is_rest_type(&self, written: &str) -> bool {
        written.ends_with("[]")
    }

    fn props<'t>(&self, parameter: &Parameter<'t>, site: Site<'t>) -> Props<'t> {
        props::of(parameter, site)
    }

    fn implementers(&self, interface: &str) -> Option<&'static str> {
        (interface == "Record").then_some("Array tuple Map Set Date RegExp Promise")
    }

    fn unlabelled(&self, starts_item: bool, word: &str, after: &str) -> Option<&'static str> {
        let is_label = starts_item && regex!(r"^ *\?? *:").is_match(after) || after.starts_with(" is ");
        (is_label && word != "this").then_some("_")
    }

    fn note_shifts(&self, versions: Versions<'_>, shifts: &mut Shifts) {
        evolution::note_shifts(versions, shifts);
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

    fn import_for_reader<'t>(&self, libraries: &Libraries<'t>, module: &str) -> Imported<'t> {
        readers::import(libraries, module)
    }

    /// Classes and callable objects have what every function has.
    fn member_for_reader<'t>(&self, model: &'t Model<'t>, owner: &Answer<'t>, name: &str) -> Answer<'t> {
        let is_implicit = matches!(name, "apply" | "bind" | "call" | "default" | "length" | "name" | "prototype");
        model
            .member(owner, name)
            .or_else(|| if is_implicit { Answer::Unknown(Reason::Implicit) } else { Answer::Absent })
    }

    fn undeclared_in<'t>(
        &self,
        model: &'t Model<'t>,
        language: Language,
        owner: &Answer<'t>,
        name: &str,
    ) -> Option<&'t str> {
        owner.values().iter().find_map(|owner| {
            let words: Vec<_> = [name].into_iter().chain(owner.class_or_instance().map(|class| class.name())).collect();
            readers::code_that_spells(model, language, owner.file()?, &words)
        })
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

    /// A `package.json` without a name only says how the files around it are loaded.
    fn package_folder<'t>(&self, model: &'t Model<'t>, file: &'t SourceFile) -> &'t str {
        let is_package = |folder: &&str| {
            manifest::Manifest::read(model, model.tree_of(file), folder).is_some_and(|own| own.json["name"].is_string())
        };
        path::ancestors(&file.path).find(is_package).unwrap_or_default()
    }

    fn instance_signatures<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>) -> Vec<Callable<'t>> {
        let shape = model.shape(class);
        let calls = shape.bodies().filter_map(|body| object_type::of(body.class)).flat_map(|object| object.calls);
        calls.map(|call| Callable { doubt: shape.gap().cloned(), ..call }).collect()
    }

    fn keys<'t>(&self, types: &[(Site<'t>, &'t str)]) -> Option<Vec<Key<'t>>> {
        keys::of(types)
    }

    fn add_package<'t>(&self, surface: &mut Surface<'t>, library: &Library<'_, 't>) {
        surface::add_package(surface, library);
    }

    fn add_file<'t>(&self, surface: &mut Surface<'t>, file: &'t SourceFile) {
        surface::add_file(surface, file);
    }
}
