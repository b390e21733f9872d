//! Whether a claimed type is the declared one. Two types differ only if no alias or base class could explain it.

use std::cell::Cell;

use super::builtins::{builtin, implementers};
use super::lineage::{ancestors, are_unrelated};
use super::literal::Literal;
use super::nominal;
use super::type_parse::{self, Type};
use crate::api::resolve::{Resolver, Symbol};
use crate::base::text::mentions;
use crate::source::{SourceFile, Tree};
use crate::syntax::{Definition, Kind, Language, Target};

/// The aliases and arguments that one comparison may open. Aliases can refer to themselves.
const FUEL: usize = 2000;
const DEPTH: usize = 32;

/// Ordered so that `max` joins the parts of one type and `min` picks among alternatives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    Same,
    Unknown,
    Different,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Position {
    /// The claim may name fewer members of a union than the source accepts.
    Parameter,
    /// The same, where the source also takes `None` or `undefined`.
    OptionalParameter,
    Return,
}

/// Where a type is written.
#[derive(Clone, Copy)]
pub(crate) struct Site<'t> {
    pub(crate) tree: &'t Tree,
    pub(crate) file: &'t SourceFile,
    pub(crate) owner: &'t str,
    pub(crate) generics: Option<&'t str>,
}

impl<'t> Site<'t> {
    pub(crate) fn of(tree: &'t Tree, symbol: Symbol<'t>) -> Self {
        Self {
            tree,
            file: symbol.file,
            owner: &symbol.definition.owner,
            generics: symbol.text(symbol.definition.generics.as_ref()),
        }
    }

    pub(super) fn language(&self) -> Language {
        self.file.language.unwrap_or(Language::TypeScript)
    }

    /// The type that Rust's `Self` stands for here; `None` in a trait.
    fn own_type(&self) -> Option<&'t str> {
        let block = self.file.outline().ok()?.implementations.iter().find(|it| it.owner == self.owner)?;
        Some(self.file.slice(&block.subject))
    }

    pub(super) fn has_type_parameter(&self, name: &str) -> bool {
        let blocks = self.file.outline().into_iter().flat_map(|it| &it.implementations);
        let of_blocks =
            blocks.filter(|it| it.owner == self.owner).filter_map(|it| Some(self.file.slice(it.generics.as_ref()?)));
        let owners =
            self.file.outline().into_iter().flat_map(|it| it.named(self.owner.rsplit('.').next().unwrap_or_default()));
        let mut lists =
            self.generics.into_iter().chain(owners.filter_map(|it| Some(self.file.slice(it.generics.as_ref()?))));
        if self.language().is_compiled() {
            return lists.chain(of_blocks).any(|list| nominal::declares_parameter(self.language(), list, name));
        }
        lists.any(|list| {
            list.split(['<', '[', ',']).any(|it| {
                it.split([':', '=', '>', ']'])
                    .next()
                    .is_some_and(|it| mentions(it.split(" extends").next().unwrap_or(it), name))
            })
        })
    }
}

/// One member of a union, with aliases opened.
struct Atom<'a, 't> {
    name: &'a str,
    what: What<'a, 't>,
    arguments: Vec<Type<'a>>,
    site: Site<'t>,
}

pub(super) enum What<'a, 't> {
    Builtin(&'static str),
    /// A standard interface such as `Mapping`, with the built-in types that may be one.
    Abstract(&'static str),
    Declared(Symbol<'t>),
    /// Another type of the standard library of Rust or Go. It is no primitive.
    Standard,
    Literal(&'a str),
    Shape(String),
    Variable,
    /// With its spelling, if it has no name.
    Unknown(String),
}

pub(crate) fn compare_types<'a, 't: 'a>(
    claimed: &'a str,
    declared: &'a str,
    site: Site<'t>,
    position: Position,
) -> Likeness {
    let language = site.language();
    if claimed == declared || type_parse::spelling(language, claimed) == type_parse::spelling(language, declared) {
        return Likeness::Same;
    }
    let (claimed, mut declared) = (type_parse::parse(language, claimed), type_parse::parse(language, declared));
    if position == Position::OptionalParameter {
        let nothing = if language == Language::Python { "None" } else { "undefined" };
        declared = Type::Union(vec![declared, Type::Named(nothing, Vec::new())]);
    }
    Matcher { fuel: Cell::new(FUEL), narrows: position != Position::Return }.types(
        (&claimed, site),
        (&declared, site),
        0,
    )
}

struct Matcher {
    fuel: Cell<usize>,
    narrows: bool,
}

impl Matcher {
    fn spend(&self, depth: usize) -> bool {
        self.fuel.set(self.fuel.get().saturating_sub(1));
        self.fuel.get() > 0 && depth < DEPTH
    }

    fn types<'a, 't: 'a>(
        &self,
        claimed: (&Type<'a>, Site<'t>),
        declared: (&Type<'a>, Site<'t>),
        depth: usize,
    ) -> Likeness {
        if claimed.0 == declared.0 {
            return Likeness::Same;
        }
        let (claimed, declared) = (self.atoms(claimed.0, claimed.1, depth), self.atoms(declared.0, declared.1, depth));
        if !self.spend(depth)
            || claimed.is_empty()
            || declared.is_empty()
            || claimed.len() * declared.len() > 100 * FUEL
        {
            return Likeness::Unknown;
        }
        let table: Vec<Vec<_>> =
            claimed.iter().map(|a| declared.iter().map(|b| self.pair(a, b, depth)).collect()).collect();
        let rows: Vec<_> = table.iter().map(|row| row.iter().copied().min().unwrap_or(Likeness::Unknown)).collect();
        let columns: Vec<_> =
            (0..declared.len()).map(|column| table.iter().any(|row| row[column] == Likeness::Same)).collect();
        // A name that stands on both sides is accounted for, so it cannot also be an alias of what is left over.
        let is_spent = |atom: &Atom<'_, '_>, matched: bool| {
            matched
                && matches!(atom.what, What::Unknown(_) | What::Variable | What::Abstract(_))
                && !matches!(atom.name, "Any" | "any" | "unknown" | "object")
        };
        let is_ground = |atom: &Atom<'_, '_>| matches!(atom.what, What::Builtin(_) | What::Literal(_));
        let missing = (0..declared.len()).filter(|&column| !self.narrows && !columns[column]).map(|column| {
            let open = (0..claimed.len())
                .filter(|&row| !is_ground(&declared[column]) || !is_spent(&claimed[row], rows[row] == Likeness::Same));
            open.map(|row| table[row][column]).min().unwrap_or(Likeness::Different)
        });
        rows.iter().copied().chain(missing).max().unwrap_or(Likeness::Unknown)
    }

    fn atoms<'a, 't: 'a>(&self, written: &Type<'a>, site: Site<'t>, depth: usize) -> Vec<Atom<'a, 't>> {
        let atom = |name, what, arguments: &[Type<'a>]| vec![Atom { name, what, arguments: arguments.to_vec(), site }];
        let (path, arguments) = match written {
            Type::Union(members) => return members.iter().flat_map(|it| self.atoms(it, site, depth)).collect(),
            Type::Literal(text) => return atom("", What::Literal(text), &[]),
            Type::Shape(spelling) => return atom("", What::Shape(spelling.clone()), &[]),
            Type::Opaque(spelling) => return atom("", What::Unknown(spelling.clone()), &[]),
            Type::Named("Self", _) if site.language() == Language::Rust => (site.own_type().unwrap_or("Self"), &[][..]),
            Type::Named(path, arguments) => (*path, arguments.as_slice()),
        };
        let (language, name) = (site.language(), path.rsplit(['.', ':']).next().unwrap_or(path));
        let unknown = || atom(name, What::Unknown(String::new()), arguments);
        if site.has_type_parameter(path) {
            return atom(name, What::Variable, arguments);
        } else if !self.spend(depth) {
            return unknown();
        }
        let mut meaning = Resolver::new(site.tree).name(site.file, site.owner, path);
        let is_python = language == Language::Python;
        meaning.symbols.retain(|it| it.definition.kind.is_type() || is_python && it.definition.kind == Kind::Variable);
        let is_standard = |module: &str| {
            let root = module.split(['.', ':']).next().unwrap_or(module);
            matches!(
                root,
                "typing"
                    | "typing_extensions"
                    | "builtins"
                    | "collections"
                    | "uuid"
                    | "decimal"
                    | "pathlib"
                    | "datetime"
                    | "std"
                    | "core"
                    | "alloc"
            )
        };
        let is_renamed =
            |it: &Definition| matches!(&it.target, Some(Target::Item { name: original, .. }) if original != name);
        if meaning.symbols.is_empty() && site.file.outline().is_ok_and(|it| it.named(path).any(is_renamed)) {
            return unknown();
        }
        match (meaning.symbols.as_slice(), meaning.external) {
            ([], Some(module)) if builtin(language, name).is_none() && nominal::is_standard(language, module, name) => {
                atom(name, What::Standard, arguments)
            }
            ([], external) if external.map_or(path == name || is_standard(path), is_standard) => {
                let concrete = builtin(language, name).map(|it| atom(it, What::Builtin(it), arguments));
                concrete
                    .or_else(|| implementers(language, name).map(|it| atom(name, What::Abstract(it), arguments)))
                    .unwrap_or_else(unknown)
            }
            (&[symbol], None) if !meaning.uncertain => match symbol.text(symbol.definition.value.as_ref()) {
                _ if matches!(symbol.definition.kind, Kind::Class | Kind::Interface | Kind::Enum) => {
                    atom(name, What::Declared(symbol), arguments)
                }
                Some(value) if mentions(value, "TypeVar") => atom(name, What::Variable, arguments),
                Some(value) if arguments.is_empty() && symbol.definition.generics.is_none() => {
                    self.atoms(&type_parse::parse(language, value), Site::of(site.tree, symbol), depth + 1)
                }
                // Whatever its arguments, `type Fallible<T> = Result<T, E>` is a `Result`.
                Some(value) if language == Language::Rust => {
                    let opened =
                        self.atoms(&type_parse::parse(language, value), Site::of(site.tree, symbol), depth + 1);
                    match opened.as_slice() {
                        [Atom { what: What::Builtin(base), .. }] => atom(name, What::Builtin(base), arguments),
                        _ => unknown(),
                    }
                }
                _ => unknown(),
            },
            _ => unknown(),
        }
    }

    fn pair<'a, 't: 'a>(&self, claimed: &Atom<'a, 't>, declared: &Atom<'a, 't>, depth: usize) -> Likeness {
        let language = declared.site.language();
        let different_if = |provable: bool| if provable { Likeness::Different } else { Likeness::Unknown };
        let is_scalar = |name: &str| {
            matches!(name, "string" | "number" | "bigint" | "boolean" | "bool" | "int" | "null" | "undefined")
        };
        match (&claimed.what, &declared.what) {
            (What::Declared(a), What::Declared(b)) if a.is(b) => self.arguments(claimed, declared, depth),
            _ if claimed.name == declared.name && !claimed.name.is_empty() => self.arguments(claimed, declared, depth),
            (What::Shape(a), What::Shape(b)) | (What::Unknown(a), What::Unknown(b)) if a == b && !a.is_empty() => {
                Likeness::Same
            }
            // A renamed type variable.
            (What::Unknown(_) | What::Variable, What::Variable) if (1..=2).contains(&claimed.name.len()) => {
                Likeness::Same
            }
            // No name stands for several of Go's results, or for none.
            (What::Builtin("()" | "tuple"), _) | (_, What::Builtin("()" | "tuple")) if language == Language::Go => {
                different_if(!claimed.name.is_empty())
            }
            (What::Unknown(_) | What::Variable, _) | (_, What::Unknown(_) | What::Variable) => Likeness::Unknown,
            (What::Literal(a), What::Literal(b)) => {
                match Literal::parse(language, a).zip(Literal::parse(language, b)) {
                    _ if a == b => Likeness::Same,
                    Some((a, b)) if a == b => Likeness::Same,
                    both => different_if(both.is_some()),
                }
            }
            (What::Literal(text), What::Builtin(base)) | (What::Builtin(base), What::Literal(text)) => {
                let bases: &[&str] = match Literal::parse(language, text) {
                    Some(Literal::Text(_)) => &["str", "string"],
                    Some(Literal::Number(_)) => &["int", "float", "number"],
                    Some(Literal::Boolean(_)) => &["bool", "boolean"],
                    _ => return Likeness::Unknown,
                };
                let narrows = self.narrows && claimed.name.is_empty() && bases.contains(base);
                if narrows { Likeness::Same } else { different_if(!bases.contains(base)) }
            }
            (What::Builtin("&" | "&mut" | "*"), _) | (_, What::Builtin("&" | "&mut" | "*")) => {
                self.without_reference(claimed, declared, depth)
            }
            _ if language.is_compiled() => different_if(nominal::are_distinct(&claimed.what, &declared.what)),
            // Any `int` is a good `float`, and any tuple a good array.
            (What::Builtin("int"), What::Builtin("float" | "complex")) if self.narrows => Likeness::Unknown,
            (What::Builtin("tuple"), What::Builtin("Array")) | (What::Builtin("Array"), What::Builtin("tuple")) => {
                Likeness::Unknown
            }
            (What::Builtin(name), What::Abstract(fitting)) | (What::Abstract(fitting), What::Builtin(name)) => {
                different_if(!mentions(fitting, name))
            }
            (What::Builtin(_), What::Builtin(_)) => Likeness::Different,
            (What::Builtin(name), What::Shape(_)) | (What::Shape(_), What::Builtin(name)) => {
                different_if(is_scalar(name))
            }
            (What::Builtin(name), What::Declared(symbol)) | (What::Declared(symbol), What::Builtin(name)) => {
                let is_nothing = matches!(*name, "None" | "null" | "undefined");
                let is_structural =
                    symbol.definition.kind == Kind::Interface && !(language.is_ecma() && is_scalar(name));
                let is_value = symbol.definition.kind == Kind::Enum && language.is_ecma();
                different_if(
                    is_nothing
                        || !is_structural
                            && !is_value
                            && *name != "error"
                            && ancestors(declared.site.tree, *symbol).is_some(),
                )
            }
            (What::Declared(a), What::Declared(b)) => different_if(are_unrelated(declared.site.tree, *a, *b)),
            _ => Likeness::Unknown,
        }
    }

    /// Docs often leave a `&` or `*` out, so only what is behind it can contradict.
    fn without_reference<'a, 't: 'a>(&self, claimed: &Atom<'a, 't>, declared: &Atom<'a, 't>, depth: usize) -> Likeness {
        let inner = |atom: &Atom<'a, 't>| match (atom.name, atom.arguments.first()) {
            ("&" | "&mut" | "*", Some(inner)) => inner.clone(),
            _ => Type::Named(atom.name, atom.arguments.clone()),
        };
        self.types((&inner(claimed), claimed.site), (&inner(declared), declared.site), depth + 1).max(Likeness::Unknown)
    }

    /// Arguments that the claim leaves out claim nothing.
    fn arguments<'a, 't: 'a>(&self, claimed: &Atom<'a, 't>, declared: &Atom<'a, 't>, depth: usize) -> Likeness {
        let (a, b) = (&claimed.arguments, &declared.arguments);
        let pairs = a.iter().zip(b).map(|(a, b)| self.types((a, claimed.site), (b, declared.site), depth + 1));
        let likeness = pairs.max().unwrap_or(Likeness::Same);
        let is_tuple = declared.name == "tuple" && declared.site.language().is_compiled();
        if is_tuple && a.len() != b.len() && a.iter().all(|it| !matches!(it, Type::Opaque(_))) {
            return Likeness::Different;
        }
        // With some left out, the rest may not line up.
        if a.len() == b.len() || a.is_empty() || b.is_empty() { likeness } else { likeness.min(Likeness::Unknown) }
    }
}
