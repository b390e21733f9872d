//! The plain facts in which languages differ. None has a default, so a new language must state each.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::base::text::is_among;
use crate::semantic::reason::Origin;
use crate::source::Ecosystem;
use crate::syntax::Language;
use crate::syntax::signature::Parameter;

/// How a caller says which parameter an argument is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ArgumentStyle {
    /// By its position or by its name, so that names are part of a signature.
    ByName,
    ByPosition,
}

/// When one type may stand for another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Typing {
    /// Where it is a subclass. Annotations may be left out.
    Subclasses,
    /// Where it has the other's members. Annotations may be left out, and a parameter without one is optional.
    Structural,
    /// Never. Every parameter and result has its type written.
    Exact,
}

/// The order in which ancestors are searched for a member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Inheritance {
    /// By the C3 linearisation.
    Linearised,
    NearestFirst,
}

/// How a signature shows that a call must be awaited.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Asynchrony {
    /// By `async` alone, so a declaration without it says that the function is not.
    Keyword,
    /// By its result type, whether or not it also says `async`.
    ResultType,
    /// By a modifier, which docs often leave out, or not at all.
    Modifier,
}

pub(crate) struct Dialect {
    /// Where its packages come from.
    pub(crate) ecosystem: Ecosystem,
    pub(crate) arguments: ArgumentStyle,
    pub(crate) typing: Typing,
    pub(crate) inheritance: Inheritance,
    pub(crate) asynchrony: Asynchrony,
    /// The built-in types that nothing else can be an alias of, with spaces between them. `a=b` makes `b` mean `a`.
    builtin_types: &'static str,
    builtin_spellings: OnceLock<FxHashMap<&'static str, &'static str>>,
    /// Those of them that have no members to be compared by.
    pub(crate) scalar_types: &'static str,
    /// The packages whose names of built-in types mean those types.
    pub(crate) builtin_packages: &'static [&'static str],
    /// The standard interfaces, each with the built-in types that may stand for it, with spaces between them.
    pub(crate) standard_interfaces: &'static [(&'static str, &'static str)],
    /// The packages whose types are no aliases of primitives, with spaces between them.
    pub(crate) standard_packages: &'static str,
    /// The type that an optional parameter also takes.
    pub(crate) nothing: Option<&'static str>,
    /// The stem of the file that stands for its folder as a module.
    pub(crate) folder_module: Option<&'static str>,
    /// The method that makes an instance.
    pub(crate) constructor: Option<&'static str>,
    /// What stands between the names of a path.
    pub(crate) separator: &'static str,
    /// The names that examples use without an import and that libraries also give their own, with spaces between them.
    pub(crate) globals: &'static str,
    /// An import from any package may give a type more methods.
    pub(crate) has_extensions: bool,
    /// A range is a value, so an index may select a slice.
    pub(crate) has_range_values: bool,
    /// The built-in functions that take a type and give a value of it, with spaces between them.
    pub(crate) allocators: &'static str,
    /// `Result` and `Option` are standard types, which must be unwrapped.
    pub(crate) has_wrappers: bool,
    /// An import may start at a name in scope, which then hides a package of that name.
    pub(crate) imports_see_scope: bool,
    /// A local variable hides an outer name in the whole function, also above its own declaration.
    pub(crate) hoists_variables: bool,
    /// A number may stand for a value of a named type, as for Go's `time.Duration`.
    pub(crate) has_untyped_constants: bool,
    /// The built-in type of what an async function returns.
    pub(crate) awaitable: &'static str,
    /// The built-in type of a list literal.
    pub(crate) list: &'static str,
    /// A type's methods, or a package's names, may lie in any file of the package.
    pub(crate) spreads_over_files: bool,
    /// What is not exported cannot be reached from outside.
    pub(crate) enforces_privacy: bool,
    /// A static method can be called on an instance, and any attribute read from its class.
    pub(crate) instances_reach_statics: bool,
    /// A variable may hold a type.
    pub(crate) types_are_values: bool,
    /// A function, a field and a macro may have the same name.
    pub(crate) kinds_share_names: bool,
    /// A function may have several results, which no name can stand for.
    pub(crate) has_result_lists: bool,
    /// One parameter often is an object, whose keys are documented like parameters.
    pub(crate) has_option_objects: bool,
}

impl Dialect {
    pub(crate) fn is_fully_typed(&self) -> bool {
        self.typing == Typing::Exact
    }

    /// The canonical name of a built-in type.
    pub(crate) fn builtin(&self, name: &str) -> Option<&'static str> {
        let spellings = self.builtin_spellings.get_or_init(|| {
            let groups = self.builtin_types.split_ascii_whitespace().map(|names| Vec::from_iter(names.split('=')));
            groups.flat_map(|names| Vec::from_iter(names.iter().map(|&spelling| (spelling, names[0])))).collect()
        });
        spellings.get(name).copied()
    }

    pub(crate) fn is_structural(&self) -> bool {
        self.typing == Typing::Structural
    }

    /// Whether a parameter takes `None` or `undefined`, whatever its type says.
    pub(crate) fn takes_nothing(&self, parameter: &Parameter<'_>) -> bool {
        match self.arguments {
            ArgumentStyle::ByName => parameter.default.is_some() && parameter.default == self.nothing,
            ArgumentStyle::ByPosition => parameter.optional,
        }
    }

    /// Whether a type is of the standard library, and no alias of a primitive, as `c_int` and `RawFd` are.
    pub(in crate::semantic) fn is_standard_type(&self, origin: &Origin) -> bool {
        let name = origin.name.as_deref().unwrap_or_default();
        let package = origin.module.split([':', '/']).next().unwrap_or_default();
        is_among(self.standard_packages, package) && name.starts_with(char::is_uppercase) && !name.starts_with("Raw")
    }

    pub(crate) fn is_global(&self, name: &str) -> bool {
        is_among(self.globals, name)
    }

    pub(crate) fn is_scalar(&self, name: &str) -> bool {
        is_among(self.scalar_types, name)
    }
}

pub(crate) fn dialect(language: Language) -> &'static Dialect {
    match language {
        Language::Python => &PYTHON,
        Language::TypeScript | Language::Tsx | Language::JavaScript => &TYPESCRIPT,
        Language::Rust => &RUST,
        Language::Go => &GO,
    }
}

static PYTHON: Dialect = Dialect {
    ecosystem: Ecosystem::Pypi,
    arguments: ArgumentStyle::ByName,
    typing: Typing::Subclasses,
    inheritance: Inheritance::Linearised,
    asynchrony: Asynchrony::Keyword,
    builtin_types: "None=NoneType int float complex bool str=Text bytes list=List dict=Dict set=Set frozenset=FrozenSet \
                    tuple=Tuple UUID Decimal Path datetime timedelta",
    builtin_spellings: OnceLock::new(),
    scalar_types: "",
    builtin_packages: &[
        "typing",
        "contextlib",
        "copy",
        "asyncio",
        "functools",
        "typing_extensions",
        "builtins",
        "collections",
        "uuid",
        "decimal",
        "pathlib",
        "datetime",
    ],
    standard_interfaces: &[
        ("Callable Iterator Generator AsyncIterator AsyncIterable AsyncGenerator", ""),
        ("Mapping MutableMapping", "dict"),
        ("Sequence", "list tuple str bytes"),
        ("AbstractSet", "set frozenset"),
        ("Iterable Collection", "list tuple str bytes dict set frozenset"),
    ],
    standard_packages: "",
    nothing: Some("None"),
    folder_module: Some("__init__"),
    constructor: Some("__init__"),
    separator: ".",
    globals: "abs all any bool bytes compile date datetime dict dir enumerate eval filter float format hash help id input int \
              iter len list map max min next object open pow print range reversed round set slice sorted str sum time \
              timedelta timezone tuple type zip",
    has_extensions: false,
    has_range_values: false,
    allocators: "",
    has_wrappers: false,
    imports_see_scope: false,
    hoists_variables: true,
    has_untyped_constants: false,
    awaitable: "Awaitable",
    list: "list",
    spreads_over_files: false,
    enforces_privacy: false,
    instances_reach_statics: true,
    types_are_values: true,
    kinds_share_names: false,
    has_result_lists: false,
    has_option_objects: false,
};

static TYPESCRIPT: Dialect = Dialect {
    ecosystem: Ecosystem::Npm,
    arguments: ArgumentStyle::ByPosition,
    typing: Typing::Structural,
    inheritance: Inheritance::NearestFirst,
    asynchrony: Asynchrony::ResultType,
    builtin_types: "string number bigint boolean symbol null undefined=void Array=ReadonlyArray tuple Promise Map Set \
                    Date RegExp",
    builtin_spellings: OnceLock::new(),
    scalar_types: "string number bigint boolean null undefined",
    builtin_packages: &[],
    standard_interfaces: &[("Record", "Array tuple Map Set Date RegExp Promise")],
    standard_packages: "",
    nothing: Some("undefined"),
    folder_module: Some("index"),
    constructor: Some("constructor"),
    separator: ".",
    globals: "Array Blob Boolean Date Error Event File FormData Function Headers Map Number Object Promise Request \
              Response Set String Symbol URL WebSocket Worker alert describe expect fetch it require test",
    has_extensions: false,
    has_range_values: false,
    allocators: "",
    has_wrappers: false,
    imports_see_scope: false,
    hoists_variables: true,
    has_untyped_constants: false,
    awaitable: "Promise",
    list: "Array",
    spreads_over_files: false,
    enforces_privacy: true,
    instances_reach_statics: false,
    types_are_values: false,
    kinds_share_names: false,
    has_result_lists: false,
    has_option_objects: true,
};

static RUST: Dialect = Dialect {
    ecosystem: Ecosystem::Cargo,
    arguments: ArgumentStyle::ByPosition,
    typing: Typing::Exact,
    inheritance: Inheritance::NearestFirst,
    asynchrony: Asynchrony::Modifier,
    builtin_types: "bool char str String i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 Vec Option Result \
                    Box Arc Rc HashMap HashSet BTreeMap BTreeSet VecDeque Path PathBuf Cow Pin Poll Duration Instant \
                    () tuple [] & &mut",
    builtin_spellings: OnceLock::new(),
    scalar_types: "bool char str i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64",
    builtin_packages: &["std", "core", "alloc"],
    standard_interfaces: &[],
    standard_packages: "std core alloc",
    nothing: None,
    folder_module: Some("mod"),
    constructor: None,
    separator: "::",
    globals: "Barrier Box Child Command Condvar Duration Err Error File Instant Mutex None Ok OpenOptions Option Receiver \
              Result RwLock Sender Some String TcpListener TcpStream UdpSocket Vec bytes channel drop env fmt fs http io \
              log mpsc net path process rand regex sleep spawn sync task thread time url uuid",
    has_extensions: true,
    has_range_values: true,
    allocators: "",
    has_wrappers: true,
    imports_see_scope: true,
    hoists_variables: false,
    has_untyped_constants: false,
    awaitable: "Future",
    list: "[]",
    spreads_over_files: true,
    enforces_privacy: true,
    instances_reach_statics: false,
    types_are_values: false,
    kinds_share_names: true,
    has_result_lists: false,
    has_option_objects: false,
};

static GO: Dialect = Dialect {
    ecosystem: Ecosystem::Go,
    arguments: ArgumentStyle::ByPosition,
    typing: Typing::Exact,
    inheritance: Inheritance::NearestFirst,
    asynchrony: Asynchrony::Modifier,
    builtin_types: "bool string error int int8 int16 int32=rune int64 uint uint8=byte uint16 uint32 uint64 uintptr \
                    float32 float64 complex64 complex128 any map () tuple [] *",
    builtin_spellings: OnceLock::new(),
    scalar_types: "bool string int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr float32 float64 \
                   complex64 complex128",
    builtin_packages: &[],
    standard_interfaces: &[],
    standard_packages: "bufio bytes context io log net os reflect regexp strings sync testing time",
    nothing: None,
    folder_module: None,
    constructor: None,
    separator: ".",
    globals: "append ast atomic base64 big binary bufio bytes cap close cmp color context copy crypto csv debug delete \
              embed errors exec filepath flag fmt fs gzip hash heap hex html http image io json len list log mail make \
              maps math max metrics min mime net new os parser path plugin pprof print rand reflect regexp rpc runtime \
              signal slices slog smtp sort sql strconv strings sync syscall tar template testing time tls token trace \
              types unicode url user xml zip zlib",
    has_extensions: false,
    has_range_values: false,
    allocators: "make new",
    has_wrappers: false,
    imports_see_scope: false,
    hoists_variables: false,
    has_untyped_constants: true,
    awaitable: "",
    list: "[]",
    spreads_over_files: true,
    enforces_privacy: true,
    instances_reach_statics: false,
    types_are_values: false,
    kinds_share_names: false,
    has_result_lists: true,
    has_option_objects: false,
};
