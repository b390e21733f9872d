//! The one type, for maps, pages, examples and drift.
//!
//! A type is interned, so it is `Copy` and compares by address. It is lazy: an alias, an object type or a type
//! operator keeps its tree and its [`Scope`], and is worked out only when a question reaches it.

use compact_str::CompactString;

use super::reason::Reason;
use super::symbol::Symbol;
use super::value::Module;
use crate::base::interner::ById;
use crate::syntax::Language;
use crate::syntax::ast::{Expr, Function, Literal};

pub(crate) type Type<'t> = ById<'t, TypeKind<'t>>;
pub(crate) type Types<'t> = Box<[Type<'t>]>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum TypeKind<'t> {
    Unknown(Reason),
    Module(Module<'t>),
    /// A class itself, as a value.
    Class(ClassType<'t>),
    Instance(ClassType<'t>),
    /// A named type that is not in the source.
    External(External<'t>),
    Literal(Literal, Spelling),
    /// A function, with its overloads.
    Function(Box<[Overload<'t>]>),
    /// An alias with its arguments.
    Alias(Symbol<'t>, Types<'t>),
    /// An object type, or a type operator.
    Deferred(ById<'t, Expr>, Scope<'t>),
    /// Without alternatives, it is `never`.
    Union(Types<'t>),
    Intersection(Types<'t>),
    Parameter(TypeVariable<'t>),
    Record(Record<'t>),
    Subclass(Subclass<'t>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct ClassType<'t> {
    pub(in crate::semantic) class: Symbol<'t>,
    pub(in crate::semantic) arguments: Types<'t>,
    pub(in crate::semantic) precision: Precision,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Precision {
    /// It is this very class, or was made by it.
    Exact,
    /// A declaration says so, and a subclass may stand in its place.
    Declared,
    /// The same, by a stub. Its authors have made it fit what type checkers are shown.
    Stubbed,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct External<'t> {
    /// Built-in forms have names too: `Array`, `tuple`, `&`, `*`, `[]`, `map`.
    pub(in crate::semantic) name: CompactString,
    pub(in crate::semantic) arguments: Types<'t>,
    /// Why it cannot be read; `None` if nothing binds its name.
    pub(in crate::semantic) unseen: Option<Reason>,
    /// It is the language's own, as far as can be told.
    pub(in crate::semantic) is_builtin: bool,
    /// The family of languages that it is written in.
    pub(in crate::semantic) language: Language,
}

impl External<'_> {
    /// The package that it comes from, or nothing for the language itself; `None` if that is not known.
    pub(in crate::semantic) fn home(&self) -> Option<&str> {
        match &self.unseen {
            _ if self.is_builtin => Some(""),
            Some(Reason::Imported(origin)) => Some(origin.package()),
            _ => None,
        }
    }
}

/// Where a literal type comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Spelling {
    /// A library writes it as a type, so its place takes only the values that are listed there.
    Declared,
    /// It is that of one value or key, and the place that it reaches may take others too.
    Inferred,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Overload<'t> {
    /// `None` for the function that the symbol of its scope declares.
    pub(in crate::semantic) node: Option<ById<'t, Function>>,
    pub(in crate::semantic) scope: Scope<'t>,
    /// A method that is reached through its class, and so is given its receiver as an argument.
    pub(in crate::semantic) is_unbound: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct TypeVariable<'t> {
    pub(in crate::semantic) name: &'t str,
    /// Where it is listed, which is all that users see of it. Python's older type variables are in no list.
    pub(in crate::semantic) place: Option<ParameterPlace>,
    pub(in crate::semantic) bound: Option<Type<'t>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ParameterPlace {
    Own(usize),
    OfOwner(usize),
}

/// An object that some code builds.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Record<'t> {
    /// Those of its keys that are spelled.
    pub(in crate::semantic) entries: Box<[(CompactString, Type<'t>)]>,
    /// Why it may have others.
    pub(in crate::semantic) opening: Reason,
}

/// A class of the reader's that extends one of a library, or an instance of it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Subclass<'t> {
    /// A class, or an instance.
    pub(in crate::semantic) base: Type<'t>,
    /// The members that it declares itself.
    pub(in crate::semantic) own: Box<[CompactString]>,
}

/// Where a type is written, which decides what its names mean.
pub(crate) type Scope<'t> = ById<'t, ScopeData<'t>>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct ScopeData<'t> {
    /// The declaration that it is written in.
    pub(in crate::semantic) symbol: Symbol<'t>,
    /// The text that its tree was parsed from.
    pub(in crate::semantic) source: ById<'t, str>,
    /// What type parameters stand for. A later one hides an earlier one.
    pub(in crate::semantic) arguments: Vec<(&'t str, Type<'t>)>,
    /// What `Self` and `this` stand for.
    pub(in crate::semantic) receiver: Option<Type<'t>>,
    /// A call has been solved, so a type variable that it has left open is unknown.
    pub(in crate::semantic) is_solved: bool,
}

impl<'t> ScopeData<'t> {
    pub(in crate::semantic) fn argument(&self, name: &str) -> Option<Type<'t>> {
        self.arguments.iter().rfind(|(parameter, _)| *parameter == name).map(|(_, argument)| *argument)
    }
}

impl<'t> ClassType<'t> {
    pub(in crate::semantic) fn exactly(class: Symbol<'t>) -> Self {
        Self { class, arguments: Types::default(), precision: Precision::Exact }
    }

    pub(in crate::semantic) fn is_exact(&self) -> bool {
        self.precision == Precision::Exact
    }
}

impl<'t> TypeKind<'t> {
    pub(in crate::semantic) fn reason(&self) -> Option<&Reason> {
        if let Self::Unknown(reason) = self { Some(reason) } else { None }
    }

    /// The class that it is, or is an instance of.
    pub(in crate::semantic) fn class_type(&self) -> Option<&ClassType<'t>> {
        match self {
            Self::Class(class) | Self::Instance(class) => Some(class),
            Self::Subclass(subclass) => subclass.base.0.class_type(),
            _ => None,
        }
    }

    /// The name and the arguments of a built-in type.
    pub(in crate::semantic) fn builtin(&self) -> Option<(&str, &[Type<'t>])> {
        match self {
            Self::External(external) if external.is_builtin => Some((&external.name, &external.arguments)),
            _ => None,
        }
    }

    pub(in crate::semantic) fn is_builtin(&self, names: &[&str]) -> bool {
        self.builtin().is_some_and(|(name, _)| names.contains(&name))
    }

    /// `None`, `null`, `undefined` or `void`, which have no members to use.
    pub(in crate::semantic) fn is_nothing(&self) -> bool {
        self.is_builtin(&["None", "null", "undefined", "()"])
    }

    /// Whether any value is of this type.
    pub(in crate::semantic) fn is_any(&self) -> bool {
        self.is_builtin(&["Any", "any", "unknown"])
    }

    pub(in crate::semantic) fn text(&self) -> Option<&str> {
        if let Self::Literal(Literal::Text(text), _) = self { Some(text) } else { None }
    }

    /// The name that it is written with.
    pub(in crate::semantic) fn name(&self) -> Option<&str> {
        match self {
            Self::Instance(ClassType { class: symbol, .. }) | Self::Alias(symbol, _) => Some(symbol.name()),
            Self::External(external) => Some(&external.name),
            Self::Parameter(parameter) => Some(parameter.name),
            _ => None,
        }
    }

    /// The types right inside it.
    pub(in crate::semantic) fn arguments(&self) -> &[Type<'t>] {
        match self {
            Self::Class(class) | Self::Instance(class) => &class.arguments,
            Self::External(external) => &external.arguments,
            Self::Alias(_, types) | Self::Union(types) | Self::Intersection(types) => types,
            _ => &[],
        }
    }
}
