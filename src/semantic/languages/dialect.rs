//! The plain facts in which languages differ. None has a default, so a new language must state each.

use crate::base::text::is_among;
use crate::source::Ecosystem;

/// How a caller says which parameter an argument is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arguments {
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
    /// Every branch of the bases gives what the nearest type on it declares.
    EveryBranch,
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
    pub(crate) arguments: Arguments,
    pub(crate) typing: Typing,
    pub(crate) inheritance: Inheritance,
    pub(crate) asynchrony: Asynchrony,
    /// The built-in types that nothing else can be an alias of, with spaces between them. `a=b` makes `b` mean `a`.
    pub(crate) builtin_types: &'static str,
    /// Those of them that have no members to be compared by.
    pub(crate) scalar_types: &'static str,
    /// The packages whose names of built-in types mean those types.
    pub(crate) builtin_packages: &'static [&'static str],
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
    /// An import may start at a name in scope, which then hides a package of that name.
    pub(crate) imports_see_scope: bool,
    /// The methods that give a `with` block its value.
    pub(crate) entry_methods: &'static [&'static str],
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
        let mut groups = self.builtin_types.split_whitespace();
        groups.find(|names| names.split('=').any(|known| known == name))?.split('=').next()
    }

    pub(crate) fn is_global(&self, name: &str) -> bool {
        is_among(self.globals, name)
    }

    pub(crate) fn is_scalar(&self, name: &str) -> bool {
        is_among(self.scalar_types, name)
    }
}
