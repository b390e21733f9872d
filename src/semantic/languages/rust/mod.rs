//! Rust: paths through modules and crates, and the members that `impl` blocks anywhere in a crate give a type.

mod evolution;
mod members;
mod modules;
mod paths;
mod readers;
mod signatures;
mod surface;

use super::{Arguments, Asynchrony, Dialect, Inheritance, Semantics, Typing};
use crate::base::regex;
use crate::base::text::mentions;
use crate::semantic::examples::{Imported, Libraries};
use crate::semantic::model::{Answer, Body, Lookup, Model, Module, Reach, Reason, Shape, Symbol};
use crate::semantic::name::Name;
use crate::semantic::signature::{Callable, Likeness, Parameter, Shifts, Signature, Type, Usage, Versions};
use crate::semantic::surface::{Library, Surface};
use crate::source::{Ecosystem, SourceFile};
use crate::syntax::rust::is_inert;
use crate::syntax::{Code, Kind, Star};

pub(super) struct Rust;

static DIALECT: Dialect = Dialect {
    ecosystem: Ecosystem::Cargo,
    arguments: Arguments::ByPosition,
    typing: Typing::Exact,
    inheritance: Inheritance::NearestFirst,
    asynchrony: Asynchrony::Modifier,
    builtin_types: "bool char str String i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 Vec Option Result \
                    Box Arc Rc HashMap HashSet BTreeMap BTreeSet VecDeque Path PathBuf Cow Pin Poll Duration Instant \
                    () tuple [] & &mut",
    scalar_types: "bool char str i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64",
    builtin_packages: &["std", "core", "alloc"],
    nothing: None,
    folder_module: Some("mod"),
    constructor: None,
    separator: "::",
    globals: "Barrier Box Child Command Condvar Duration Err Error File Instant Mutex None Ok OpenOptions Option Receiver \
              Result RwLock Sender Some String TcpListener TcpStream UdpSocket Vec bytes channel drop env fmt fs http io \
              log mpsc net path process rand regex sleep spawn sync task thread time url uuid",
    has_extensions: true,
    imports_see_scope: true,
    entry_methods: &[],
    spreads_over_files: true,
    enforces_privacy: true,
    instances_reach_statics: false,
    types_are_values: false,
    kinds_share_names: true,
    has_result_lists: false,
    has_option_objects: false,
};

impl Semantics for Rust {
    fn dialect(&self) -> &'static Dialect {
        &DIALECT
    }

    /// The root of another crate. Any other path goes through the names in scope.
    fn find_module<'t>(&self, model: &'t Model<'t>, importer: &'t SourceFile, module: &str) -> Answer<'t> {
        if DIALECT.builtin_packages.contains(&module) {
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
        first: &str,
        rest: &[&str],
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

    fn may_make(&self, file: &SourceFile, owner: &str, name: &str) -> Option<Reason> {
        paths::deriving_attribute(file, owner, name).map(|attribute| Reason::Decorator(attribute.to_owned()))
    }

    fn is_macro(&self, symbol: Symbol<'_>) -> bool {
        let is_procedural = |attribute| regex!(r"^#\[\s*proc_macro(_derive|_attribute)?\s*[(\]]").is_match(attribute);
        symbol.definition.kind == Kind::Macro || symbol.decorators().any(is_procedural)
    }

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

    fn body<'t>(&self, model: &'t Model<'t>, class: Symbol<'t>) -> Body<'t> {
        members::body(model, class)
    }

    fn may_supply<'t>(&self, model: &'t Model<'t>, body: &Body<'t>, name: &str) -> Option<Reason> {
        members::may_supply(model, body.class, name)
    }

    fn constructor<'t>(&self, _model: &'t Model<'t>, _shape: &Shape<'t>) -> Result<Vec<Callable<'t>>, Reason> {
        Ok(Vec::new())
    }

    fn written_bases<'t>(&self, class: Symbol<'t>) -> Vec<&'t str> {
        evolution::supertraits(class)
    }

    fn parameter<'a>(&self, written: Code<'a, '_>) -> Parameter<'a> {
        signatures::parameter(written)
    }

    fn parse_type<'a>(&self, written: Code<'a, '_>, depth: usize) -> Option<Type<'a>> {
        signatures::parse_type(written, depth)
    }

    fn keeps_result(&self, decorator: &str) -> bool {
        is_inert(decorator)
    }

    fn contradicts_receiver(&self, written: &str, declared: Option<&str>) -> Option<String> {
        signatures::contradicts_receiver(written, declared)
    }

    /// `c_int` and `RawFd` are aliases of primitives.
    fn is_standard_type(&self, module: &str, name: &str) -> bool {
        regex!("^(std|core|alloc)(::|$)").is_match(module)
            && name.starts_with(char::is_uppercase)
            && !name.starts_with("Raw")
    }

    fn note_shifts(&self, versions: Versions<'_>, shifts: &mut Shifts) {
        evolution::note_shifts(versions, shifts);
    }

    fn usage<'t>(&self, model: &'t Model<'t>, function: Symbol<'t>) -> Usage {
        evolution::usage(model, function)
    }

    fn as_called<'t>(&self, callable: &Callable<'t>) -> Signature<'t> {
        signatures::as_called(callable.signature.clone())
    }

    fn accepts(&self, wide: &str, narrow: &str) -> Likeness {
        signatures::accepts(wide, narrow)
    }

    fn at_root<'t>(&self, model: &'t Model<'t>, file: &'t SourceFile, name: &str) -> Answer<'t> {
        modules::crate_root(model, file).map_or(Answer::Absent, |root| model.export(root, name))
    }

    fn derives(&self, class: Symbol<'_>, member: Symbol<'_>) -> bool {
        evolution::derives(class, member)
    }

    fn import_for_reader<'t>(&self, libraries: &Libraries<'t>, module: &str) -> Imported<'t> {
        readers::import(libraries, module)
    }

    fn member_for_reader<'t>(&self, model: &'t Model<'t>, owner: &Answer<'t>, name: &str) -> Answer<'t> {
        readers::member(model, owner, name)
    }

    /// Among all that is installed, a crate may be named like a module whose import the example leaves out.
    fn needs_no_import(&self, libraries: &Libraries<'_>, package: &str) -> bool {
        let own = libraries.model.environment.own_packages(Ecosystem::Cargo);
        libraries.is_named(Ecosystem::Cargo, package) || own.iter().any(|own| own.import_name() == Some(package))
    }

    fn add_package<'t>(&self, surface: &mut Surface<'t>, library: &Library<'_, 't>) {
        surface::add_package(surface, library);
    }

    fn add_file<'t>(&self, surface: &mut Surface<'t>, file: &'t SourceFile) {
        surface::add_file(surface, file);
    }
}
