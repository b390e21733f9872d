//! Whether a value of one type may be given for another. It picks overloads and the branches of a conditional type,
//! and finds the calls that a changed type breaks. It decides only the plain cases, and `verify` accuses nothing by it.

use crate::semantic::class::Ancestor;
use crate::semantic::model::Solver;
use crate::semantic::object::Property;
use crate::semantic::ty::{ClassType, Type, TypeKind};
use crate::syntax::Kind;
use crate::syntax::ast::Literal;

/// `Some` where all agree.
fn unanimous(verdicts: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    verdicts.into_iter().reduce(|a, b| a.filter(|_| a == b)).unwrap_or(Some(true))
}

/// True if one is, and false if all are.
fn any(verdicts: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(false);
    for verdict in verdicts {
        match verdict {
            Some(true) => return verdict,
            Some(false) => {}
            None => result = None,
        }
    }
    result
}

fn all(verdicts: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    any(verdicts.into_iter().map(|verdict| verdict.map(|holds| !holds))).map(|fails| !fails)
}

/// The built-in types that a literal is a value of.
pub(in crate::semantic) fn bases_of(literal: &Literal) -> &'static [&'static str] {
    match literal {
        Literal::Text(_) => &["str", "string"],
        Literal::Number(_) => &["int", "float", "complex", "number"],
        Literal::Boolean(_) => &["bool", "boolean", "int"],
        Literal::Null | Literal::Ellipsis => &[],
    }
}

impl<'t> Solver<'t> {
    pub(in crate::semantic) fn is_assignable(&self, source: Type<'t>, target: Type<'t>) -> Option<bool> {
        if source.reason().is_some() {
            return target.is_any().then_some(true);
        }
        self.deeper(|| {
            let targets = self.alternatives(target);
            let fits = |one: Type<'t>| any(targets.iter().map(|&target| self.fits(one, target)));
            unanimous(self.alternatives(source).into_iter().map(fits))
        })?
    }

    /// A type that nothing else can pass for.
    fn is_concrete(&self, ty: Type<'t>) -> bool {
        matches!(ty.0, TypeKind::Literal(..))
            || ty.builtin().is_some_and(|(name, _)| self.dialect().builtin(name).is_some())
    }

    fn fits(&self, source: Type<'t>, target: Type<'t>) -> Option<bool> {
        match (source.0, target.0) {
            _ if target.is_any() => Some(true),
            (TypeKind::Unknown(_) | TypeKind::Parameter(_), _) | (_, TypeKind::Unknown(_)) => None,
            _ if source.is_any() => None,
            _ if self.dialect().is_fully_typed() => self.fits_nominally(source, target),
            (_, TypeKind::Parameter(parameter)) => {
                parameter.bound.map_or(Some(true), |bound| self.is_assignable(source, bound))
            }
            (TypeKind::Literal(Literal::Ellipsis, _), _) => None,
            // `0x10` and `1_6` are 16 too.
            (TypeKind::Literal(Literal::Number(a), _), TypeKind::Literal(Literal::Number(b), _)) if a != b => {
                [a, b].iter().all(|it| it.bytes().all(|byte| byte.is_ascii_digit())).then_some(false)
            }
            (TypeKind::Literal(a, _), TypeKind::Literal(b, _)) => Some(a == b),
            (TypeKind::Literal(literal, _), _) if self.is_concrete(target) => {
                Some(target.is_builtin(bases_of(literal)))
            }
            (_, TypeKind::Literal(literal, _)) => {
                (!source.is_builtin(bases_of(literal)) && self.is_solid(source)).then_some(false)
            }
            (TypeKind::External(a), TypeKind::External(b)) if a.name == b.name => {
                let has_other_length = a.name == "tuple" && a.arguments.len() != b.arguments.len();
                self.arguments_fit(&a.arguments, &b.arguments).filter(|_| !has_other_length)
            }
            _ if self.is_concrete(source) && self.is_concrete(target) => {
                let are_close = |names: &[&str]| source.is_builtin(names) && target.is_builtin(names);
                (!are_close(&["bool", "int", "float", "complex"]) && !are_close(&["tuple", "Array"])).then_some(false)
            }
            _ if source.is_nothing() => self.is_solid(target).then_some(false),
            (_, TypeKind::Intersection(parts)) => all(parts.iter().map(|&part| self.is_assignable(source, part))),
            (_, TypeKind::Instance(wanted)) if let Some(given) = self.as_ancestor(source, wanted) => {
                self.arguments_fit(&given, &wanted.arguments)
            }
            _ if self.dialect().is_structural() => self.fits_structurally(source, target),
            (_, TypeKind::Instance(wanted)) => {
                let is_other =
                    self.is_concrete(source) || source.class_type().is_some_and(|it| self.has_plain_ancestors(it));
                // A base that is out of sight may be `Protocol` or `TypedDict`.
                let mro = self.model.mro(wanted.class);
                let is_in_sight = !mro.ancestors.iter().any(|it| matches!(it, Ancestor::Unknown(_)));
                (is_other && is_in_sight && self.semantics().describes_instances(&mro)).then_some(false)
            }
            (TypeKind::Instance(given), _) => {
                (self.is_concrete(target) && self.has_plain_ancestors(given)).then_some(false)
            }
            _ => None,
        }
    }

    /// References coerce, and anything may implement a trait, so only a scalar or a wrapper is ever ruled out.
    fn fits_nominally(&self, source: Type<'t>, target: Type<'t>) -> Option<bool> {
        let dialect = self.dialect();
        let is_named = match target.0 {
            _ if source == target => return Some(true),
            TypeKind::Parameter(parameter) => return parameter.bound.is_none().then_some(true),
            TypeKind::Instance(wanted) => matches!(wanted.class.definition.kind, Kind::Class | Kind::Enum),
            _ => false,
        };
        let is_scalar = |ty: Type<'t>| ty.builtin().is_some_and(|(name, _)| dialect.is_scalar(name));
        let is_other = match source.0 {
            TypeKind::Literal(Literal::Number(_), _) => {
                target.is_builtin(&["bool", "char", "str", "string", "String"])
                    || !dialect.has_untyped_constants && (is_named || target.name() == Some("Duration"))
            }
            _ if is_scalar(source) && is_scalar(target) => {
                source.name() != target.name() && !dialect.has_untyped_constants
            }
            TypeKind::External(_) => is_named && matches!(source.name(), Some("Result" | "Option")),
            _ => false,
        };
        is_other.then_some(false)
    }

    /// Whether it is surely neither `None` nor a string, a number or a truth value.
    fn is_solid(&self, ty: Type<'t>) -> bool {
        match ty.0 {
            TypeKind::Instance(class) if !self.dialect().is_structural() => {
                self.semantics().describes_instances(&self.model.mro(class.class))
                    && !self.model.mro(class.class).is_enum()
            }
            TypeKind::Instance(_) | TypeKind::Deferred(..) => {
                self.object_of(ty).properties().iter().any(|it| it.is_required)
            }
            TypeKind::Function(_) | TypeKind::Record(_) | TypeKind::Class(_) => true,
            _ => self.is_concrete(ty),
        }
    }

    fn has_plain_ancestors(&self, class: &ClassType<'t>) -> bool {
        let mro = self.model.mro(class.class);
        class.is_exact() && mro.bodies().count() == mro.ancestors.len()
    }

    fn as_ancestor(&self, source: Type<'t>, ancestor: &ClassType<'t>) -> Option<Vec<Type<'t>>> {
        self.arguments_for(source.class_type().filter(|_| !self.is_class_object(source))?, ancestor.class)
    }

    /// Variance is not known, so arguments never rule a type out.
    fn arguments_fit(&self, given: &[Type<'t>], wanted: &[Type<'t>]) -> Option<bool> {
        let fits = |(index, wanted): (usize, &Type<'t>)| {
            let is_free = matches!(wanted.0, TypeKind::Parameter(parameter) if parameter.bound.is_none());
            wanted.is_any() || is_free || given.get(index) == Some(wanted) && wanted.reason().is_none()
        };
        wanted.iter().enumerate().all(fits).then_some(true)
    }

    fn fits_structurally(&self, source: Type<'t>, target: Type<'t>) -> Option<bool> {
        if self.is_concrete(target) {
            let is_scalar = target.builtin().is_some_and(|(name, _)| self.dialect().is_scalar(name));
            let is_plain = matches!(source.0, TypeKind::Function(_) | TypeKind::Record(_));
            return (is_plain || is_scalar && self.is_solid(source)).then_some(false);
        } else if matches!(target.0, TypeKind::External(_)) {
            return None;
        }
        let (given, wanted) = (self.object_of(source), self.object_of(target));
        let is_known = given.opening.is_none() || matches!(source.0, TypeKind::Record(_)) || self.is_concrete(source);
        if !wanted.calls.is_empty() && given.calls.is_empty() {
            return is_known.then_some(false);
        }
        let property_fits = |property: &Property<'t>| match given.property(property.name) {
            None if !property.is_required => Some(true),
            None => (given.opening.is_none() && given.calls.is_empty() && given.computed.is_empty()).then_some(false),
            // Only a tag is compared, which tells the members of a union apart.
            Some(found) => match self.property_type(property) {
                tag if matches!(tag.0, TypeKind::Literal(..) | TypeKind::Parameter(_)) || tag.is_any() => {
                    self.is_assignable(self.property_type(found), tag)
                }
                // A key of an object literal may rule the literal out, and never proves that it fits.
                wanted if matches!(source.0, TypeKind::Record(_)) && !self.property_type(found).is_nothing() => {
                    self.is_assignable(self.property_type(found), wanted).filter(|fits| !fits)
                }
                _ => None,
            },
        };
        let is_simple = wanted.opening.is_none()
            && wanted.calls.is_empty()
            && wanted.constructs.is_empty()
            && wanted.computed.is_empty();
        all(wanted.properties().iter().map(property_fits)).filter(|&holds| !holds || is_simple)
    }
}
