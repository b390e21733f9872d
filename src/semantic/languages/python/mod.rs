//! Python: packages and stubs, the method resolution order, generated constructors and decorators.

mod all_list;
mod classes;
mod constructors;
mod decorators;
mod evolution;
mod fields;
mod forwarding;
mod instances;
mod known;
mod modules;
mod openness;
mod patches;
mod readers;
mod run_time;
mod signatures;
mod surface;

use self::all_list::AllList;
use super::{Arguments, Asynchrony, Dialect, Inheritance, Semantics, Typing};
use crate::base::regex;
use crate::semantic::examples::{Imported, Libraries};
use crate::semantic::model::{Answer, Body, Lookup, Model, Module, Reach, Reason, Shape, Symbol, Value};
use crate::semantic::signature::{Callable, Parameter, Shifts, Signature, Type, Versions, Wrapper};
use crate::semantic::surface::{Library, Surface};
use crate::source::{Ecosystem, SourceFile, path};
use crate::syntax::{Code, Kind, Language, Star};

pub(super) struct Python;

static DIALECT: Dialect = Dialect {
    ecosystem: Ecosystem::Pypi,
    arguments: Arguments::ByName,
    typing: Typing::Subclasses,
    inheritance: Inheritance::Linearised,
    asynchrony: Asynchrony::Keyword,
    builtin_types: "None=NoneType int float complex bool str=Text bytes list=List dict=Dict set=Set frozenset=FrozenSet \
                    tuple=Tuple UUID Decimal Path datetime timedelta",
    scalar_types: "",
    builtin_packages: &[
        "typing",
        "typing_extensions",
        "builtins",
        "collections",
        "uuid",
        "decimal",
        "pathlib",
        "datetime",
    ],
    nothing: Some("None"),
    folder_module: Some("__init__"),
    constructor: Some("__init__"),
    separator: ".",
    globals: "abs all any bool bytes compile dict dir enumerate eval filter float format hash help id input int iter len list \
              map max min next object open pow print range round set slice sorted str sum tuple type zip",
    has_extensions: false,
    imports_see_scope: false,
    entry_methods: &["__enter__", "__aenter__"],
    spreads_over_files: false,
    enforces_privacy: false,
    instances_reach_statics: true,
    types_are_values: true,
    kinds_share_names: false,
    has_result_lists: false,
    has_option_objects: false,
};

impl Semantics for Python {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    fn find_module<'t>(&self, model: &'t Model<'t>, importer: &'t SourceFile, module: &str) -> Answer<'t> {
        modules::find(model, importer, module)
    }

    /// Where there is both source and a stub, a name is absent only if both lack it.
    fn export<'t>(&self, lookup: &mut Lookup<'t>, file: &'t SourceFile, name: &str) -> Answer<'t> {
        let mut own = lookup.in_scope((file, ""), name, Reach::Outside, |_| true);
        own = if own.is_bound() {
            [own].into_iter().chain(modules::replacements(lookup, file, name)).collect()
        } else {
            Answer::of_suppliers([modules::submodule(lookup.model, file, name), own])
        };
        if own.is_absent() && !lookup.is_shallow() {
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
        first: &str,
        rest: &[&str],
    ) -> Answer<'t> {
        let is_alias = |member: &Symbol<'_>| {
            member.definition.kind.is_type() || member.value().is_some() && member.annotation().is_none()
        };
        let is_in_class = !owner.is_empty() && Symbol::all_named(file, owner, first).iter().any(is_alias);
        let head = lookup.in_scope((file, if is_in_class { owner } else { "" }), first, Reach::Inside, |_| true);
        lookup.descend(head, rest)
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
        if !lookup.is_shallow() && source.module().and_then(Module::file).is_some_and(leaves_out) {
            return Answer::Absent;
        }
        lookup.starred(&source, star, name, Reach::Outside)
    }

    fn sole_source<'t>(&self, model: &'t Model<'t>, file: &'t SourceFile, star: &Star) -> Option<&'t SourceFile> {
        let source = model.import(file, &star.module).module()?.file()?;
        let is_sole = !modules::is_package(source) && modules::twin(model, source).is_none();
        (is_sole && !run_time::makes_names(source)).then_some(source)
    }

    fn may_make(&self, file: &SourceFile, owner: &str, name: &str) -> Option<Reason> {
        owner.is_empty().then(|| run_time::may_make(file, name))?
    }

    fn twins<'t>(&self, model: &'t Model<'t>, symbol: Symbol<'t>) -> Vec<Symbol<'t>> {
        let mut twins = modules::twins_of(model, symbol);
        twins.retain(|twin| twin.definition.kind == Kind::Function);
        twins
    }

    fn body<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>) -> Body<'t> {
        classes::body(model, class)
    }

    fn may_supply<'t>(&self, model: &'t Model<'t>, body: &Body<'t>, name: &str) -> Option<Reason> {
        classes::may_supply(model, body.class, name)
    }

    fn constructor<'t>(&self, model: &'t Model<'t>, shape: &Shape<'t>) -> Result<Vec<Callable<'t>>, Reason> {
        constructors::constructor(model, shape)
    }

    fn makes_its_own_instances(&self, shape: &Shape<'_>) -> bool {
        constructors::makes_its_own_instances(shape)
    }

    fn written_bases<'t>(&self, class: Symbol<'t>) -> Vec<&'t str> {
        class.heritage().filter(|base| !matches!(classes::last_name(base), "object" | "Generic")).collect()
    }

    fn plain_base(&self, name: &str) -> Option<&'static str> {
        match classes::last_name(name) {
            "Protocol" => Some("Protocol"),
            last => last.ends_with("ABCMeta").then_some("ABC"),
        }
    }

    fn parameter<'a>(&self, written: Code<'a, '_>) -> Parameter<'a> {
        signatures::parameter(written)
    }

    fn parse_type<'a>(&self, written: Code<'a, '_>, depth: usize) -> Option<Type<'a>> {
        signatures::parse_type(written, depth)
    }

    fn variable_signatures<'t>(&self, model: &'t Model<'t>, variable: Symbol<'t>) -> Vec<Callable<'t>> {
        signatures::lambda(variable).map_or_else(|| signatures::method_alias(model, variable), |lambda| vec![lambda])
    }

    fn wrappers<'t>(&self, model: &'t Model<'t>, callable: &Callable<'t>) -> Vec<Wrapper<'t>> {
        let class = callable.constructs.filter(|class| !class.is(&callable.symbol));
        [callable.symbol].into_iter().chain(class).flat_map(|symbol| decorators::wrappers(model, symbol)).collect()
    }

    fn keeps_result(&self, decorator: &str) -> bool {
        let plain = regex!(
            r"^@([a-z_]+\.)*(staticmethod|classmethod|abstractmethod|overload|deprecated|override|final|cache|lru_cache)(\(|$)"
        );
        plain.is_match(decorator)
    }

    fn implementers(&self, interface: &str) -> Option<&'static str> {
        match interface {
            "Callable" | "Iterator" | "Generator" | "AsyncIterator" | "AsyncIterable" | "AsyncGenerator" => Some(""),
            "Mapping" | "MutableMapping" => Some("dict"),
            "Sequence" => Some("list tuple str bytes"),
            "Iterable" | "Collection" => Some("list tuple str bytes dict set frozenset"),
            _ => None,
        }
    }

    fn is_type_variable(&self, symbol: Symbol<'_>) -> bool {
        symbol.value().is_some_and(|value| regex!(r"^(\w+\.)?(TypeVar|ParamSpec|TypeVarTuple)\(").is_match(value))
    }

    fn note_shifts(&self, versions: Versions<'_>, shifts: &mut Shifts) {
        evolution::note_shifts(versions, shifts);
    }

    /// Only those that nothing else stands in for.
    fn is_protocol_member(&self, name: &str) -> bool {
        regex!("^__(a?enter|a?iter|await|call|[gs]etitem|len)__$").is_match(name)
    }

    fn as_called<'t>(&self, callable: &Callable<'t>) -> Signature<'t> {
        evolution::as_called(callable.signature.clone())
    }

    fn import_for_reader<'t>(&self, libraries: &Libraries<'t>, module: &str) -> Imported<'t> {
        readers::import(libraries, module)
    }

    fn member_for_reader<'t>(&self, model: &'t Model<'t>, owner: &Answer<'t>, name: &str) -> Answer<'t> {
        readers::member(model, owner, name)
    }

    fn undeclared_in<'t>(&self, model: &'t Model<'t>, _: Language, owner: &Answer<'t>, name: &str) -> Option<&'t str> {
        let files = owner.values().iter().filter_map(Value::file);
        let mut sources = files.flat_map(|file| modules::cython_sources(model, file));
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
        let is_foreign = self.package_folder(model, module) != self.package_folder(model, class.file);
        is_foreign.then(|| patches::may_extend(model, module, class.name(), name))?
    }

    /// A skill about one library often leaves out its import. Among all that is installed, any variable may be named
    /// like a package.
    fn needs_no_import(&self, libraries: &Libraries<'_>, package: &str) -> bool {
        readers::is_own(libraries, package)
    }

    fn is_given_by_star<'t>(&self, model: &'t Model<'t>, module: &Answer<'t>, name: &str) -> bool {
        let lists_it = |file: &'t SourceFile| match &*AllList::of(model, file) {
            Some(all) => all.has(name),
            None => !name.starts_with('_') && !Symbol::all_named(file, "", name).is_empty(),
        };
        module.module().and_then(Module::file).is_some_and(lists_it)
    }

    fn package_folder<'t>(&self, model: &'t Model<'t>, file: &'t SourceFile) -> &'t str {
        let packages =
            path::ancestors(&file.path).filter(|folder| modules::package_at(model.tree_of(file), folder).is_some());
        packages.last().unwrap_or(&file.path)
    }

    fn describes_instances(&self, shape: &Shape<'_>) -> bool {
        instances::describes_instances(shape)
    }

    fn declares_result<'t>(&self, model: &'t Model<'t>, callable: &Callable<'t>) -> bool {
        instances::declares_result(model, callable)
    }

    fn returns_its_receiver(&self, callable: &Callable<'_>) -> bool {
        instances::returns_its_receiver(callable)
    }

    fn instance_signatures<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>) -> Vec<Callable<'t>> {
        model.signatures(&model.member(&class.into(), "__call__"))
    }

    fn add_package<'t>(&self, surface: &mut Surface<'t>, library: &Library<'_, 't>) {
        surface::add_package(surface, library);
    }

    fn add_file<'t>(&self, surface: &mut Surface<'t>, file: &'t SourceFile) {
        surface::add_file(surface, file);
    }
}
