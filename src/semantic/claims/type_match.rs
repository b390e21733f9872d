//! Whether a claimed type is the declared one. Two types differ only if no alias or base class could explain it.

use super::kinship::{are_unrelated, extends, is_never};
use crate::base::text::is_among;
use crate::semantic::languages::dialect::{Dialect, Typing};
use crate::semantic::model::Solver;
use crate::semantic::reason::Reason;
use crate::semantic::site::Site;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{Type, TypeKind};
use crate::semantic::types::relation::bases_of;
use crate::syntax::ast::{ExprKind, Literal, TypeForm};
use crate::syntax::fingerprint::is_same_code;
use crate::syntax::signature::Annotation;

/// The members of strings and numbers that an object type is likely to ask for.
const OF_SCALARS: &str =
    "[Symbol.iterator] at concat includes indexOf length slice toFixed toLocaleString toString valueOf";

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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::semantic) enum Purpose {
    /// A skill wrote the first type, and may have written it loosely.
    Claim,
    /// The library wrote both, at two commits.
    Change,
}

/// One member of a union, with its aliases opened.
#[derive(Clone, Copy)]
struct Atom<'t> {
    ty: Type<'t>,
    sort: Sort<'t>,
    /// It comes from a generic alias, which docs often write as one of its alternatives.
    is_loose: bool,
}

#[derive(Clone, Copy)]
enum Sort<'t> {
    Builtin(&'static str),
    /// A standard interface such as `Mapping`, with the built-in types that may be one.
    Abstract(&'static str),
    Declared(Symbol<'t>),
    /// Another type of the standard library. It is no primitive.
    Standard,
    Literal(&'t Literal),
    /// A function, an object or another type without a name.
    Unnamed,
    Variable,
    Unknown,
}

impl<'t> Atom<'t> {
    fn name(&self) -> &'t str {
        self.ty.0.name().unwrap_or_default()
    }
}

pub(in crate::semantic) fn compare_types<'t>(
    claimed: &str,
    declared: Annotation<'t>,
    site: Site<'t>,
    position: Position,
) -> Likeness {
    if claimed == declared.text || is_same_code(site.language(), claimed, declared.text) {
        return Likeness::Same;
    }
    match_types([site.resolve_text(claimed), site.resolve(declared)], [site; 2], position, Purpose::Claim)
}

/// Each type is of the site at its place.
pub(in crate::semantic) fn match_types<'t>(
    [a, b]: [Type<'t>; 2],
    sites: [Site<'t>; 2],
    position: Position,
    purpose: Purpose,
) -> Likeness {
    let solvers = sites.map(|site| site.solver());
    let nothing = solvers[1].dialect().nothing.filter(|_| position == Position::OptionalParameter);
    let b = solvers[1].union([b].into_iter().chain(nothing.map(|name| solvers[1].builtin(name, []))));
    let variables = if purpose == Purpose::Change {
        [solvers[0].open_parameters(a), solvers[1].open_parameters(b)]
    } else {
        Default::default()
    };
    Matcher { solvers: &solvers, position, purpose, variables: &variables }.types(a, b)
}

#[derive(Clone, Copy)]
struct Matcher<'m, 't> {
    solvers: &'m [Solver<'t>; 2],
    position: Position,
    purpose: Purpose,
    /// The type variables in each of the two whole types.
    variables: &'m [Vec<&'t str>; 2],
}

impl<'t> Matcher<'_, 't> {
    fn dialect(self) -> &'static Dialect {
        self.solvers[1].dialect()
    }

    fn narrows(self) -> bool {
        self.position != Position::Return
    }

    fn types(self, claimed: Type<'t>, declared: Type<'t>) -> Likeness {
        if claimed == declared && claimed.reason().is_none() {
            return Likeness::Same;
        }
        let compare = || {
            let [claimed, declared] = [self.atoms(0, claimed, declared), self.atoms(1, declared, claimed)];
            let is_bounded = self.solvers[1].spend(claimed.len() * declared.len() / 32);
            (is_bounded && !claimed.is_empty() && !declared.is_empty()).then(|| self.unions(&claimed, &declared))
        };
        self.solvers[1].deeper(compare).flatten().unwrap_or(Likeness::Unknown)
    }

    fn unions(self, claimed: &[Atom<'t>], declared: &[Atom<'t>]) -> Likeness {
        let table: Vec<Vec<_>> = claimed.iter().map(|&a| declared.iter().map(|&b| self.pair(a, b)).collect()).collect();
        let rows: Vec<_> = table.iter().map(|row| row.iter().copied().min().unwrap_or(Likeness::Unknown)).collect();
        // A name that stands on both sides is accounted for, so it cannot also be an alias of what is left over.
        let is_spent = |row: usize| {
            rows[row] == Likeness::Same
                && matches!(claimed[row].sort, Sort::Unknown | Sort::Variable | Sort::Abstract(_))
                && !matches!(claimed[row].name(), "Any" | "any" | "unknown" | "object")
        };
        let is_left = |&column: &usize| !self.narrows() && table.iter().all(|row| row[column] != Likeness::Same);
        let missing = (0..declared.len()).filter(is_left).map(|column| {
            let is_ground = matches!(declared[column].sort, Sort::Builtin(_) | Sort::Literal(_));
            let open = (0..claimed.len()).filter(|&row| !is_ground || !is_spent(row));
            open.map(|row| table[row][column]).min().unwrap_or(Likeness::Different)
        });
        let likeness = rows.iter().copied().chain(missing).max().unwrap_or(Likeness::Unknown);
        if claimed.iter().chain(declared).any(|atom| atom.is_loose) {
            likeness.min(Likeness::Unknown)
        } else {
            likeness
        }
    }

    /// An alias that `other` names too is left closed, unless it is plain and may have changed.
    fn atoms(self, side: usize, ty: Type<'t>, other: Type<'t>) -> Vec<Atom<'t>> {
        let solver = &self.solvers[side];
        let inner = |inner: Type<'t>| solver.deeper(|| self.atoms(side, inner, other));
        let is_shared = || {
            std::iter::once(&other)
                .chain(other.arguments())
                .any(|part| matches!(part.0, TypeKind::Alias(..)) && part.name() == ty.name())
        };
        let opened = match ty.0 {
            TypeKind::Union(parts) => {
                parts.iter().map(|&part| inner(part)).collect::<Option<Vec<_>>>().map(|all| all.concat())
            }
            TypeKind::Alias(..) => {
                let value = solver
                    .opened(ty)
                    .filter(|_| !is_shared() || self.purpose == Purpose::Change && solver.is_plain_alias(ty));
                let is_generic = !ty.arguments().is_empty() && !self.dialect().is_fully_typed();
                value.and_then(inner).map(|all| {
                    all.into_iter().map(|atom| Atom { is_loose: atom.is_loose || is_generic, ..atom }).collect()
                })
            }
            _ => None,
        };
        opened.unwrap_or_else(|| vec![Atom { ty, sort: self.sort_of(ty), is_loose: false }])
    }

    fn sort_of(self, ty: Type<'t>) -> Sort<'t> {
        let dialect = self.dialect();
        match ty.0 {
            TypeKind::Instance(class) => Sort::Declared(class.class),
            TypeKind::Literal(Literal::Ellipsis, _) => Sort::Unknown,
            TypeKind::Literal(literal, _) => Sort::Literal(literal),
            TypeKind::Parameter(_) => Sort::Variable,
            TypeKind::Function(_) => Sort::Unnamed,
            TypeKind::Deferred(tree, _) if matches!(&tree.kind, ExprKind::Type(form) if matches!(**form, TypeForm::Object(_))) => {
                Sort::Unnamed
            }
            TypeKind::External(external) => {
                let name = if external.is_builtin { external.name.as_str() } else { "" };
                let interface = dialect.standard_interfaces.iter().find(|(names, _)| is_among(names, name));
                match (dialect.builtin(name), interface, &external.unseen) {
                    (Some(builtin), ..) => Sort::Builtin(builtin),
                    (_, Some((_, fitting)), _) => Sort::Abstract(fitting),
                    (.., Some(Reason::Imported(origin))) if dialect.is_standard_type(origin) => Sort::Standard,
                    _ if matches!(name, "[;]" | "func" | "struct" | "chan" | "<-chan" | "chan<-") => Sort::Unnamed,
                    _ => Sort::Unknown,
                }
            }
            _ => Sort::Unknown,
        }
    }

    fn pair(self, claimed: Atom<'t>, declared: Atom<'t>) -> Likeness {
        let (dialect, is_claim) = (self.dialect(), self.purpose == Purpose::Claim);
        let different_if = |provable: bool| if provable { Likeness::Different } else { Likeness::Unknown };
        match (claimed.sort, declared.sort) {
            (Sort::Unnamed, Sort::Unnamed)
                if is_claim && claimed.name() == declared.name() && !claimed.name().is_empty() =>
            {
                self.arguments(claimed, declared).min(Likeness::Unknown)
            }
            _ if claimed.name() == declared.name() && !claimed.name().is_empty() => self.arguments(claimed, declared),
            _ if self.position == Position::Subtype && self.is_subtype(claimed, declared) => {
                self.arguments(claimed, declared)
            }
            _ if let Some(likeness) = self.structures(claimed.ty, declared.ty) => likeness,
            (Sort::Unknown | Sort::Variable, Sort::Variable) if is_claim && (1..=2).contains(&claimed.name().len()) => {
                Likeness::Same
            }
            (Sort::Variable, Sort::Variable) if self.is_renamed(claimed.ty, declared.ty) => Likeness::Same,
            (Sort::Variable, Sort::Variable) if !is_claim && self.position == Position::Return => Likeness::Different,
            (old, _)
                if !is_claim
                    && (self.hides_nothing(0, claimed) || matches!(old, Sort::Variable))
                    && self.hides_nothing(1, declared) =>
            {
                Likeness::Different
            }
            // No name stands for several results, or for none.
            (Sort::Builtin("()" | "tuple"), _) | (_, Sort::Builtin("()" | "tuple")) if dialect.has_result_lists => {
                different_if(!claimed.name().is_empty())
            }
            (Sort::Unknown | Sort::Variable, _) | (_, Sort::Unknown | Sort::Variable) => Likeness::Unknown,
            (Sort::Literal(a), Sort::Literal(b)) if a == b => Likeness::Same,
            (Sort::Literal(Literal::Number(a)), Sort::Literal(Literal::Number(b))) => {
                different_if(a.parse::<f64>().ok().zip(b.parse::<f64>().ok()).is_some_and(|(a, b)| a != b))
            }
            (Sort::Literal(a), Sort::Literal(_)) => {
                different_if(!matches!(a, Literal::Text(text) if text.contains("...") || text.contains('…')))
            }
            (Sort::Literal(literal), Sort::Builtin(base)) if self.narrows() && bases_of(literal).contains(&base) => {
                Likeness::Same
            }
            (Sort::Literal(literal), Sort::Builtin(base)) | (Sort::Builtin(base), Sort::Literal(literal)) => {
                different_if(!bases_of(literal).contains(&base))
            }
            (Sort::Builtin("&" | "&mut" | "*"), _) | (_, Sort::Builtin("&" | "&mut" | "*")) => {
                // Docs often leave a `&` or `*` out, so only what is behind it can contradict.
                let [a, b] = [claimed, declared].map(|atom| match (atom.sort, atom.ty.arguments()) {
                    (Sort::Builtin("&" | "&mut" | "*"), &[inner]) => inner,
                    _ => atom.ty,
                });
                self.types(a, b).max(Likeness::Unknown)
            }
            _ if dialect.is_fully_typed() => different_if(are_distinct(dialect, claimed.sort, declared.sort)),
            // Any `int` is a good `float`, and any tuple a good array.
            (Sort::Builtin("int"), Sort::Builtin("float" | "complex")) if self.narrows() => Likeness::Unknown,
            (Sort::Builtin("tuple"), Sort::Builtin("Array")) | (Sort::Builtin("Array"), Sort::Builtin("tuple")) => {
                Likeness::Unknown
            }
            (Sort::Builtin(name), Sort::Abstract(fitting)) | (Sort::Abstract(fitting), Sort::Builtin(name)) => {
                different_if(!is_among(fitting, name))
            }
            (Sort::Builtin(_), Sort::Builtin(_)) => Likeness::Different,
            (Sort::Builtin(_), _) if self.fits_a_scalar(1, declared.ty) => Likeness::Unknown,
            (_, Sort::Builtin(_)) if self.fits_a_scalar(0, claimed.ty) => Likeness::Unknown,
            (Sort::Builtin(name), Sort::Unnamed) | (Sort::Unnamed, Sort::Builtin(name)) => {
                different_if(dialect.is_scalar(name))
            }
            (Sort::Builtin(name), Sort::Declared(class)) => {
                different_if(is_never(&self.solvers[1].model.mro(class), name))
            }
            (Sort::Declared(class), Sort::Builtin(name)) => {
                different_if(is_never(&self.solvers[0].model.mro(class), name))
            }
            (Sort::Declared(a), Sort::Declared(b)) => {
                different_if(are_unrelated(&self.solvers[0].model.mro(a), &self.solvers[1].model.mro(b)))
            }
            _ => Likeness::Unknown,
        }
    }

    /// Whether an object type asks only for members that a string or a number has.
    fn fits_a_scalar(self, side: usize, ty: Type<'t>) -> bool {
        let object = self.dialect().is_structural().then(|| self.solvers[side].object_of(ty));
        let mut required = object.iter().flat_map(|it| it.properties()).filter(|it| it.is_required).peekable();
        required.peek().is_some() && required.all(|property| is_among(OF_SCALARS, property.name))
    }

    /// Of two types without names that have one form. Which way their parts go is not known.
    fn structures(self, claimed: Type<'t>, declared: Type<'t>) -> Option<Likeness> {
        let (a, b) = self.solvers[0].structure(claimed).zip(self.solvers[1].structure(declared))?;
        let part = |(&a, &b): (&Type<'t>, &Type<'t>)| match (Self { position: Position::Return, ..self }).types(a, b) {
            Likeness::Different
                if self.purpose == Purpose::Change
                    && (Self { position: Position::Subtype, ..self }).types(a, b) != Likeness::Same =>
            {
                Likeness::Different
            }
            other => other.min(Likeness::Unknown),
        };
        (a.form == b.form && a.parts.len() == b.parts.len())
            .then(|| a.parts.iter().zip(&b.parts).map(part).max().unwrap_or(Likeness::Same))
    }

    /// A variable that both sides have was not renamed, unless it is listed in the same place.
    fn is_renamed(self, old: Type<'t>, new: Type<'t>) -> bool {
        let (TypeKind::Parameter(old), TypeKind::Parameter(new)) = (old.0, new.0) else { return false };
        let is_fresh = !self.variables[1].contains(&old.name) && !self.variables[0].contains(&new.name);
        self.purpose == Purpose::Change && (is_fresh || old.place.is_some() && old.place == new.place)
    }

    /// Whether its name can stand for no other type.
    fn hides_nothing(self, side: usize, atom: Atom<'t>) -> bool {
        match atom.ty.0 {
            TypeKind::Instance(own) => {
                let is_protocol = self.solvers[side].model.body(own.class).has_known_base("Protocol");
                self.dialect().typing == Typing::Subclasses && !is_protocol
            }
            TypeKind::External(own) => {
                let is_loose =
                    atom.ty.is_any() || matches!(atom.name(), "object" | "undefined" | "tuple" | "Self" | "this");
                own.unseen.is_none() && own.arguments.is_empty() && !is_loose && self.position == Position::Return
            }
            _ => false,
        }
    }

    /// Arguments that the claim leaves out claim nothing.
    fn arguments(self, claimed: Atom<'t>, declared: Atom<'t>) -> Likeness {
        let (a, b) = (claimed.ty.arguments(), declared.ty.arguments());
        let is_left_out = |ty: &Type<'t>| matches!(ty.reason(), Some(Reason::TypeArgument(_)));
        let pairs = a.iter().zip(b).filter(|(a, _)| !is_left_out(a)).map(|(&a, &b)| self.types(a, b));
        let likeness = pairs.max().unwrap_or(Likeness::Same);
        if declared.name() == "tuple"
            && self.dialect().is_fully_typed()
            && a.len() != b.len()
            && a.iter().all(|it| it.name().is_some())
        {
            return Likeness::Different;
        }
        // With some left out, the rest may not line up.
        if a.len() == b.len() || a.is_empty() || b.is_empty() { likeness } else { likeness.min(Likeness::Unknown) }
    }

    fn is_subtype(self, narrow: Atom<'t>, wide: Atom<'t>) -> bool {
        match (narrow.sort, wide.sort) {
            _ if wide.ty.is_any() => true,
            _ if wide.name() == "object" => self.dialect().typing == Typing::Subclasses,
            (Sort::Builtin("bool"), Sort::Builtin("int")) if self.dialect().typing == Typing::Subclasses => true,
            (Sort::Builtin("bool" | "int" | "float"), Sort::Builtin("float" | "complex")) => true,
            (Sort::Builtin("string" | "number" | "boolean"), _) if wide.name().eq_ignore_ascii_case(narrow.name()) => {
                self.dialect().is_structural()
            }
            (Sort::Builtin(name), Sort::Abstract(fitting)) => is_among(fitting, name),
            (Sort::Abstract(_), Sort::Abstract(_)) if narrow.name().strip_prefix("Mutable") == Some(wide.name()) => {
                true
            }
            (Sort::Abstract(few), Sort::Abstract(many)) => {
                !few.is_empty() && few.len() < many.len() && few.split(' ').all(|name| is_among(many, name))
            }
            (Sort::Declared(class), Sort::Declared(base)) => extends(&self.solvers[0].model.mro(class), base),
            _ => false,
        }
    }
}

/// Where a type is its name, whether two of different names cannot be one. Docs do write what a type is defined as,
/// so that contradicts nothing.
fn are_distinct(dialect: &Dialect, a: Sort<'_>, b: Sort<'_>) -> bool {
    match (a, b) {
        (Sort::Builtin(a), Sort::Builtin(b)) => a != b,
        (Sort::Declared(a), Sort::Declared(b)) => a.name() != b.name(),
        (Sort::Builtin(name), Sort::Declared(symbol)) | (Sort::Declared(symbol), Sort::Builtin(name)) => {
            !symbol.value().is_some_and(|value| value.starts_with(name) || dialect.builtin(value) == Some(name))
        }
        (Sort::Builtin(name), Sort::Unnamed) | (Sort::Unnamed, Sort::Builtin(name)) => name != "[]",
        (Sort::Builtin(name), Sort::Standard) | (Sort::Standard, Sort::Builtin(name)) => dialect.is_scalar(name),
        _ => false,
    }
}
