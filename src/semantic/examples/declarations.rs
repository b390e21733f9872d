//! The functions, the classes and the annotations that an example declares.

use compact_str::CompactString;

use super::evaluation::Evaluation;
use super::implementations::written_members;
use super::values::Evaluated;
use super::variables::{Bound, Local};
use crate::base::text::is_among;
use crate::semantic::answer::Answer;
use crate::semantic::model::Solver;
use crate::semantic::reason::Reason;
use crate::semantic::ty::{Subclass, TypeKind};
use crate::syntax::ast::{
    Class, Expr, ExprKind, Function, MemberValue, Node, Operator, Parameter, ParameterKind, StmtKind, TypeForm,
};

/// The standard types that only hold another, and that no other package means by these names.
const CONTAINERS: &str = "Array AsyncIterable AsyncIterator Iterable Iterator List Promise ReadonlyArray Sequence list";

impl<'e, 't> Evaluation<'_, 'e, 't> {
    /// Some value of the type that is written.
    pub(super) fn declared(&mut self, written: &'e Expr) -> Evaluated<'t> {
        self.guarded(false, |this| this.declared_type(written)).unwrap_or_else(|| self.own())
    }

    fn all_declared(&mut self, types: &'e [Expr]) -> Vec<Evaluated<'t>> {
        types.iter().map(|written| self.declared(written)).collect()
    }

    fn declared_type(&mut self, written: &'e Expr) -> Option<Evaluated<'t>> {
        let (generic, arguments) = written.applied();
        let (name, parts) = match &generic.kind {
            ExprKind::Operation(Operator::BitOr, parts) => ("Union", self.all_declared(parts)),
            ExprKind::Type(form) if let TypeForm::Union(parts) = &**form => ("Union", self.all_declared(parts)),
            ExprKind::Type(form) if let TypeForm::TypeOf(value) = &**form => return Some(self.value(value)),
            ExprKind::Type(form) if let TypeForm::Builtin(name, parts) = &**form => {
                let (parts, solver) = (self.all_declared(parts), self.solver());
                let ty = solver.builtin(self.dialect().builtin(name).unwrap_or(name), parts.iter().map(|part| part.ty));
                return Some(self.either(&parts).giving(ty, "")).filter(|it| !it.ty.is_any());
            }
            ExprKind::Name(_) | ExprKind::Attribute(..)
                if self.dialect().types_are_values || !matches!(written.kind, ExprKind::Subscript(..)) =>
            {
                let (named, arguments) = (self.value(generic), self.all_declared(arguments));
                self.count_type_arguments(written, &named);
                if let Some(trail) = &named.trail {
                    let (solver, arguments) =
                        (self.solver(), Vec::from_iter(arguments.iter().map(|argument| argument.ty)));
                    let ty = solver
                        .declared_as(&trail.declarations, &arguments, None)
                        .filter(|_| named.ty.reason() != Some(&Reason::Changed));
                    return Some(Evaluated { ty: ty.unwrap_or_else(|| solver.instance_of(named.ty)), ..named });
                }
                (generic.last_name()?, arguments)
            }
            ExprKind::Literal(_) | ExprKind::Call(_) => {
                return Some(self.value(written)).filter(|it| it.ty.text().is_none() || self.dialect().is_structural());
            }
            _ => {
                Node::Expr(written).walk(&mut |node| {
                    node.expr().filter(|it| it.path().is_some()).map(|path| self.discard(path)).is_none()
                });
                return None;
            }
        };
        match name {
            "Union" | "Optional" if !parts.is_empty() => Some(self.either(&parts)),
            "Annotated" => parts.into_iter().next(),
            _ => {
                let builtin = self.dialect().builtin(name);
                let is_standard = builtin.is_some() && generic.root_name().is_some_and(|root| self.is_standard(root));
                let name = (is_standard || is_among(CONTAINERS, name)).then(|| builtin.unwrap_or(name))?;
                let ty = self.solver().builtin(name, parts.iter().map(|part| part.ty));
                Some(self.either(&parts).giving(ty, "")).filter(|held| held.trail.is_some())
            }
        }
    }

    /// What a callback is given, by the type that a library asks for in its place.
    pub(super) fn parameters_expected(&self, function: &Function, expected: &Evaluated<'t>) -> Vec<Evaluated<'t>> {
        let (Some(trail), solver) =
            (expected.trail.as_ref().filter(|_| !function.parameters.is_empty()), self.solver())
        else {
            return Vec::new();
        };
        let own = function.parameters.iter().filter(|own| own.kind != ParameterKind::Receiver);
        let types = solver.callback_parameters(expected.ty, own.clone().count());
        own.zip(types)
            .map(|(own, ty)| trail.leading_to(own.pattern.name().unwrap_or("its argument"), Answer::Absent).to(ty))
            .collect()
    }

    /// `given` is what its first parameters take, where they do not say so themselves.
    pub(super) fn function(&mut self, function: &'e Function, given: Vec<Evaluated<'t>>) {
        let (mut given, body) = (given.into_iter(), function.body.as_deref().unwrap_or_default());
        // The head of a function sees its type parameters, and not its variables.
        let variables = &mut self.variables;
        let hidden: Vec<_> = function
            .type_parameters
            .iter()
            .map(|own| (&*own.name, variables.replace(&own.name, Some(Local::UNKNOWN))))
            .collect();
        let mut values = Vec::new();
        for own in &function.parameters {
            let expected = (own.kind != ParameterKind::Receiver).then(|| given.next()).flatten();
            let declared = own.annotation.as_ref().map(|written| self.declared(written));
            own.default.iter().for_each(|default| self.discard(default));
            let is_single = !matches!(own.kind, ParameterKind::Variadic | ParameterKind::KeywordVariadic);
            values.push(declared.or(expected).filter(|_| is_single).unwrap_or_else(|| self.own()));
        }
        function.returns.iter().for_each(|written| drop(self.declared(written)));
        hidden.into_iter().for_each(|(name, before)| drop(self.variables.replace(name, before)));
        self.variables.enter(Node::Function(function), body);
        function
            .name
            .as_ref()
            .filter(|_| self.dialect().is_structural())
            .into_iter()
            .for_each(|own| self.variables.set(own, Local::UNKNOWN));
        // A plain parameter is unknown already, and says nothing of the page's variable of that name.
        let tells = |(own, value): &(&Parameter, Evaluated<'t>)| value.trail.is_some() || own.pattern.name().is_none();
        function.parameters.iter().zip(values).filter(tells).for_each(|(own, value)| self.assign(&own.pattern, value));
        self.block(body);
        self.variables.leave();
    }

    /// The class itself, if it extends one of a library.
    pub(super) fn class(&mut self, class: &'e Class) -> Option<Evaluated<'t>> {
        class.decorators.iter().for_each(|decorator| self.decorator(decorator));
        let mut bases = Vec::new();
        for base in &class.bases {
            let (named, arguments) = base.value.applied();
            bases.extend(Some(self.value(named)).filter(|_| base.keyword().is_none()));
            self.all_declared(arguments);
        }
        self.check_implementation(class);
        let subclass = bases.first().and_then(|base| self.subclass(class, base, bases.len()));
        // A later fence may show more of the same class.
        class.name.iter().for_each(|name| self.variables.note(name, Bound::Differently));
        class.name.iter().for_each(|name| self.variables.set(name, subclass.clone().map_or(Local::UNKNOWN, Local::of)));
        let base = bases
            .first()
            .filter(|_| subclass.is_some() && bases.len() == 1)
            .map(|base| self.derived(base, Solver::instance_of));
        let outer = std::mem::replace(&mut self.base, base);
        self.members(class, subclass.as_ref());
        self.base = outer;
        subclass
    }

    fn subclass(&self, class: &'e Class, base: &Evaluated<'t>, bases: usize) -> Option<Evaluated<'t>> {
        let (ty, mut own) = match base.ty.0 {
            TypeKind::Class(_) => (base.ty, Vec::new()),
            TypeKind::Subclass(inner) => (inner.base, inner.own.to_vec()),
            _ => return None,
        };
        own.extend(written_members(class).map(CompactString::from));
        Node::Class(class).walk(&mut |node| {
            let attributes = node.targets().into_iter().filter_map(Expr::attribute);
            own.extend(
                attributes
                    .filter(|(owner, _)| matches!(owner.name(), Some("self" | "this" | "cls")))
                    .map(|(_, name)| name.into()),
            );
            true
        });
        // Its fields, a decorator or another base may give it another constructor.
        let has_fields = class.body.iter().any(|statement| matches!(statement.kind, StmtKind::Variable(_)));
        own.extend(
            self.dialect()
                .constructor
                .filter(|_| has_fields || bases > 1 || !class.decorators.is_empty())
                .map(CompactString::from),
        );
        let ty = self.solver().intern(TypeKind::Subclass(Subclass { base: ty, own: own.into() }));
        // Where it is cut short, it may override anything.
        let is_whole = self.example.ast.is_whole()
            && !class.body.iter().any(|it| matches!(&it.kind, StmtKind::Expr(expr) if expr.literal().is_some()));
        let ty = if is_whole { ty } else { self.solver().or_unknown(ty, Reason::Reader) };
        Some(base.trail.as_ref()?.leading_to(class.name.as_deref().unwrap_or("class"), Answer::Absent).to(ty))
    }

    fn members(&mut self, class: &'e Class, subclass: Option<&Evaluated<'t>>) {
        let instance = subclass.map_or(self.own(), |subclass| self.derived(subclass, Solver::instance_of));
        self.variables.enter(Node::Class(class), &class.body);
        let mut methods = Vec::new();
        for statement in &class.body {
            match &statement.kind {
                StmtKind::Function(method) if self.dialect().types_are_values => {
                    method.decorators.iter().for_each(|decorator| self.decorator(decorator));
                    methods.push(method);
                }
                _ => self.block(std::slice::from_ref(statement)),
            }
        }
        for member in &class.members {
            self.variables.set("this", if member.is_static { Local::UNKNOWN } else { Local::of(instance.clone()) });
            match &member.value {
                MemberValue::Field(field) => self.variable(field),
                MemberValue::Method(own) | MemberValue::Getter(own) | MemberValue::Setter(own) => {
                    own.decorators.iter().for_each(|decorator| self.decorator(decorator));
                    self.function(own, Vec::new());
                }
            }
        }
        // The methods of a class do not see its variables.
        self.variables.leave();
        for method in methods {
            let takes_instance = method.parameters.first().is_some_and(|first| first.pattern.name() == Some("self"));
            let base = self.base.clone();
            self.base.take_if(|_| !takes_instance);
            self.function(method, Vec::from_iter(takes_instance.then(|| instance.clone())));
            self.base = base;
        }
    }
}
