//! Whether a claimed type is the declared one. Two types differ only if no alias or base class could explain it.

use std::cell::Cell;

use super::kinship::{are_unrelated, has_plain_lineage};
use super::literal::Literal;
use super::site::Site;
use super::type_parse::{self, Type};
use crate::base::text::mentions;
use crate::semantic::languages::{Dialect, Typing};
use crate::semantic::model::Symbol;
use crate::syntax::{Definition, Kind, Target};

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
    /// Any subtype of what the source declares will do.
    Subtype,
    Return,
}

/// One member of a union, with aliases opened.
struct Atom<'a, 't> {
    name: &'a str,
    kind: TypeKind<'a, 't>,
    arguments: Vec<Type<'a>>,
    site: Site<'t>,
}

enum TypeKind<'a, 't> {
    Builtin(&'static str),
    /// A standard interface such as `Mapping`, with the built-in types that may be one.
    Abstract(&'static str),
    Declared(Symbol<'t>),
    /// Another type of the standard library. It is no primitive.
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
    let language = site.language;
    if claimed == declared || type_parse::spelling(language, claimed) == type_parse::spelling(language, declared) {
        return Likeness::Same;
    }
    let (claimed, mut declared) = (Type::parse(language, claimed), Type::parse(language, declared));
    if let (Position::OptionalParameter, Some(nothing)) = (position, site.dialect().nothing) {
        declared = Type::Union(vec![declared, Type::Named(nothing, Vec::new())]);
    }
    let (narrows, takes_subtypes) = (position != Position::Return, position == Position::Subtype);
    Matcher { fuel: Cell::new(FUEL), narrows, takes_subtypes }.types((&claimed, site), (&declared, site), 0)
}

struct Matcher {
    fuel: Cell<usize>,
    narrows: bool,
    takes_subtypes: bool,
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
                && matches!(atom.kind, TypeKind::Unknown(_) | TypeKind::Variable | TypeKind::Abstract(_))
                && !matches!(atom.name, "Any" | "any" | "unknown" | "object")
        };
        let is_ground = |atom: &Atom<'_, '_>| matches!(atom.kind, TypeKind::Builtin(_) | TypeKind::Literal(_));
        let missing = (0..declared.len()).filter(|&column| !self.narrows && !columns[column]).map(|column| {
            let open = (0..claimed.len())
                .filter(|&row| !is_ground(&declared[column]) || !is_spent(&claimed[row], rows[row] == Likeness::Same));
            open.map(|row| table[row][column]).min().unwrap_or(Likeness::Different)
        });
        rows.iter().copied().chain(missing).max().unwrap_or(Likeness::Unknown)
    }

    fn atoms<'a, 't: 'a>(&self, written: &Type<'a>, site: Site<'t>, depth: usize) -> Vec<Atom<'a, 't>> {
        let atom = |name, kind, arguments: &[Type<'a>]| vec![Atom { name, kind, arguments: arguments.to_vec(), site }];
        let (path, arguments) = match written {
            Type::Union(members) => return members.iter().flat_map(|member| self.atoms(member, site, depth)).collect(),
            Type::Literal(text) => return atom("", TypeKind::Literal(text), &[]),
            Type::Shape(spelling) => return atom("", TypeKind::Shape(spelling.clone()), &[]),
            Type::Opaque(spelling) => return atom("", TypeKind::Unknown(spelling.clone()), &[]),
            Type::Named("Self", _) => (site.own_type().unwrap_or("Self"), &[][..]),
            Type::Named(path, arguments) => (*path, arguments.as_slice()),
        };
        let (dialect, name) = (site.dialect(), path.rsplit(['.', ':']).next().unwrap_or(path));
        let unknown = || atom(name, TypeKind::Unknown(String::new()), arguments);
        if site.has_type_parameter(path) {
            return atom(name, TypeKind::Variable, arguments);
        } else if !self.spend(depth) {
            return unknown();
        }
        let answer = site.name(path);
        let may_be_type = |kind: Kind| kind.is_type() || dialect.types_are_values && kind == Kind::Variable;
        let types: Vec<_> = answer.declarations().filter(|symbol| may_be_type(symbol.definition.kind)).collect();
        let is_renamed = |import: &Definition| matches!(&import.target, Some(Target::Item { name: original, .. }) if original != name);
        let is_builtin_package = |package: &str| dialect.builtin_packages.contains(&package);
        let may_be_builtin = match answer.origin() {
            Some(origin) => is_builtin_package(origin.package()),
            None => path == name || path.split(['.', ':']).next().is_some_and(is_builtin_package),
        };
        let is_standard = answer.origin().is_some_and(|origin| site.semantics().is_standard_type(&origin.module, name));
        match (types.as_slice(), dialect.builtin(name)) {
            ([], _) if site.file.outline().is_ok_and(|outline| outline.named(path).any(is_renamed)) => unknown(),
            ([], None) if is_standard => atom(name, TypeKind::Standard, arguments),
            ([], Some(builtin)) if may_be_builtin => atom(builtin, TypeKind::Builtin(builtin), arguments),
            ([], None) if may_be_builtin => match site.semantics().implementers(name) {
                Some(implementers) => atom(name, TypeKind::Abstract(implementers), arguments),
                None => unknown(),
            },
            (&[symbol], _) if answer.doubt().is_none() => {
                let opened =
                    |value| self.atoms(&Type::parse(symbol.language(), value), Site::of(site.model, symbol), depth + 1);
                match symbol.value() {
                    _ if matches!(symbol.definition.kind, Kind::Class | Kind::Interface | Kind::Enum) => {
                        atom(name, TypeKind::Declared(symbol), arguments)
                    }
                    _ if symbol.semantics().is_type_variable(symbol) => atom(name, TypeKind::Variable, arguments),
                    Some(value) if arguments.is_empty() && symbol.definition.generics.is_none() => opened(value),
                    // Whatever its arguments, `type Fallible<T> = Result<T, E>` is a `Result`.
                    Some(value) if dialect.is_fully_typed() => match opened(value).as_slice() {
                        [Atom { kind: TypeKind::Builtin(base), .. }] => atom(name, TypeKind::Builtin(base), arguments),
                        _ => unknown(),
                    },
                    _ => unknown(),
                }
            }
            _ => unknown(),
        }
    }

    fn pair<'a, 't: 'a>(&self, claimed: &Atom<'a, 't>, declared: &Atom<'a, 't>, depth: usize) -> Likeness {
        let (language, dialect) = (declared.site.language, declared.site.dialect());
        let different_if = |provable: bool| if provable { Likeness::Different } else { Likeness::Unknown };
        match (&claimed.kind, &declared.kind) {
            (TypeKind::Declared(a), TypeKind::Declared(b)) if a.is(b) => self.arguments(claimed, declared, depth),
            _ if claimed.name == declared.name && !claimed.name.is_empty() => self.arguments(claimed, declared, depth),
            _ if self.takes_subtypes && is_subtype(claimed, declared) => self.arguments(claimed, declared, depth),
            (TypeKind::Shape(a), TypeKind::Shape(b)) | (TypeKind::Unknown(a), TypeKind::Unknown(b))
                if a == b && !a.is_empty() =>
            {
                Likeness::Same
            }
            // A renamed type variable.
            (TypeKind::Unknown(_) | TypeKind::Variable, TypeKind::Variable)
                if (1..=2).contains(&claimed.name.len()) =>
            {
                Likeness::Same
            }
            // No name stands for several results, or for none.
            (TypeKind::Builtin("()" | "tuple"), _) | (_, TypeKind::Builtin("()" | "tuple"))
                if dialect.has_result_lists =>
            {
                different_if(!claimed.name.is_empty())
            }
            (TypeKind::Unknown(_) | TypeKind::Variable, _) | (_, TypeKind::Unknown(_) | TypeKind::Variable) => {
                Likeness::Unknown
            }
            (TypeKind::Literal(a), TypeKind::Literal(b)) => {
                match Literal::parse(language, a).zip(Literal::parse(language, b)) {
                    _ if a == b => Likeness::Same,
                    Some((a, b)) if a == b => Likeness::Same,
                    both => different_if(both.is_some()),
                }
            }
            (TypeKind::Literal(text), TypeKind::Builtin(base)) | (TypeKind::Builtin(base), TypeKind::Literal(text)) => {
                let bases: &[&str] = match Literal::parse(language, text) {
                    Some(Literal::Text(_)) => &["str", "string"],
                    Some(Literal::Number(_)) => &["int", "float", "number"],
                    Some(Literal::Boolean(_)) => &["bool", "boolean"],
                    _ => return Likeness::Unknown,
                };
                let narrows = self.narrows && claimed.name.is_empty() && bases.contains(base);
                if narrows { Likeness::Same } else { different_if(!bases.contains(base)) }
            }
            (TypeKind::Builtin("&" | "&mut" | "*"), _) | (_, TypeKind::Builtin("&" | "&mut" | "*")) => {
                self.without_reference(claimed, declared, depth)
            }
            _ if dialect.is_fully_typed() => different_if(are_distinct(dialect, &claimed.kind, &declared.kind)),
            // Any `int` is a good `float`, and any tuple a good array.
            (TypeKind::Builtin("int"), TypeKind::Builtin("float" | "complex")) if self.narrows => Likeness::Unknown,
            (TypeKind::Builtin("tuple"), TypeKind::Builtin("Array"))
            | (TypeKind::Builtin("Array"), TypeKind::Builtin("tuple")) => Likeness::Unknown,
            (TypeKind::Builtin(name), TypeKind::Abstract(fitting))
            | (TypeKind::Abstract(fitting), TypeKind::Builtin(name)) => different_if(!mentions(fitting, name)),
            (TypeKind::Builtin(_), TypeKind::Builtin(_)) => Likeness::Different,
            (TypeKind::Builtin(name), TypeKind::Shape(_)) | (TypeKind::Shape(_), TypeKind::Builtin(name)) => {
                different_if(dialect.is_scalar(name))
            }
            (TypeKind::Builtin(name), TypeKind::Declared(symbol))
            | (TypeKind::Declared(symbol), TypeKind::Builtin(name)) => {
                let is_nothing = matches!(*name, "None" | "null" | "undefined");
                let is_structural = symbol.definition.kind == Kind::Interface && !dialect.is_scalar(name);
                let is_value = symbol.definition.kind == Kind::Enum && dialect.typing == Typing::Structural;
                different_if(
                    is_nothing || !is_structural && !is_value && has_plain_lineage(&declared.site.model.shape(*symbol)),
                )
            }
            (TypeKind::Declared(a), TypeKind::Declared(b)) => different_if(are_unrelated(declared.site.model, *a, *b)),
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
        let is_tuple = declared.name == "tuple" && declared.site.dialect().is_fully_typed();
        if is_tuple && a.len() != b.len() && a.iter().all(|argument| !matches!(argument, Type::Opaque(_))) {
            return Likeness::Different;
        }
        // With some left out, the rest may not line up.
        if a.len() == b.len() || a.is_empty() || b.is_empty() { likeness } else { likeness.min(Likeness::Unknown) }
    }
}

fn is_subtype<'t>(narrow: &Atom<'_, 't>, wide: &Atom<'_, 't>) -> bool {
    match (&narrow.kind, &wide.kind) {
        _ if matches!(wide.name, "Any" | "any" | "unknown") => true,
        _ if wide.name == "object" => wide.site.dialect().typing == Typing::Subclasses,
        (TypeKind::Builtin("int"), TypeKind::Builtin("float" | "complex")) => true,
        (TypeKind::Builtin(name), TypeKind::Abstract(fitting)) => mentions(fitting, name),
        (TypeKind::Abstract(_), TypeKind::Abstract(_)) if narrow.name.strip_prefix("Mutable") == Some(wide.name) => {
            true
        }
        (TypeKind::Abstract(few), TypeKind::Abstract(many)) => {
            !few.is_empty() && few.len() < many.len() && few.split(' ').all(|name| mentions(many, name))
        }
        (TypeKind::Declared(class), TypeKind::Declared(base)) => {
            wide.site.model.shape(*class).bodies().any(|body| body.class.is(base))
        }
        _ => false,
    }
}

/// Where a type is its name, whether two of different names cannot be one. Docs do write what a type is defined as,
/// so that contradicts nothing.
fn are_distinct(dialect: &Dialect, a: &TypeKind<'_, '_>, b: &TypeKind<'_, '_>) -> bool {
    match (a, b) {
        (TypeKind::Builtin(a), TypeKind::Builtin(b)) => a != b,
        (TypeKind::Declared(a), TypeKind::Declared(b)) => a.name() != b.name(),
        (TypeKind::Builtin(name), TypeKind::Declared(symbol))
        | (TypeKind::Declared(symbol), TypeKind::Builtin(name)) => {
            !symbol.value().is_some_and(|value| value.starts_with(name) || dialect.builtin(value) == Some(name))
        }
        (TypeKind::Builtin(name), TypeKind::Shape(_)) | (TypeKind::Shape(_), TypeKind::Builtin(name)) => *name != "[]",
        (TypeKind::Builtin(name), TypeKind::Standard) | (TypeKind::Standard, TypeKind::Builtin(name)) => {
            dialect.is_scalar(name)
        }
        _ => false,
    }
}
