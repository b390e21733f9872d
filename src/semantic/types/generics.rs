//! Solves type parameters from the types of arguments.

use crate::semantic::model::Solver;
use crate::semantic::reason::Reason;
use crate::semantic::ty::{Scope, Type, TypeKind};
use crate::syntax::ast::{Literal, Node};

/// How far the members of two structural types are matched against each other.
const STRUCTURAL_DEPTH: usize = 3;

/// Every type that was found for each parameter. It may be any of them.
#[derive(Clone, Default)]
pub(in crate::semantic) struct Solutions<'t> {
    found: Vec<(&'t str, Type<'t>)>,
    depth: usize,
}

impl<'t> Solutions<'t> {
    pub(in crate::semantic) fn add(&mut self, parameter: &'t str, ty: Type<'t>) {
        self.found.push((parameter, ty));
    }
}

impl<'t> Solver<'t> {
    pub(in crate::semantic) fn solution(&self, solutions: &Solutions<'t>, parameter: &str) -> Type<'t> {
        let found: Vec<_> = solutions.found.iter().filter(|(name, _)| *name == parameter).map(|(_, ty)| *ty).collect();
        if found.is_empty() { self.unsolved(parameter) } else { self.union(found) }
    }

    /// `scope`, where each open parameter is what `solutions` say.
    pub(in crate::semantic) fn solved(&self, scope: Scope<'t>, solutions: &Solutions<'t>) -> Scope<'t> {
        self.change(scope, |scope| {
            for (_, argument) in &mut scope.arguments {
                if let TypeKind::Parameter(open) = argument.0 {
                    *argument = self.solution(solutions, open.name);
                }
            }
            // Python's `TypeVar`s, which no list of type parameters declares.
            for (name, _) in &solutions.found {
                if scope.argument(name).is_none() {
                    scope.arguments.push((name, self.solution(solutions, name)));
                }
            }
            scope.is_solved = true;
        })
    }

    /// `scope`, where nothing is known of its open parameters.
    pub(in crate::semantic) fn closed(&self, scope: Scope<'t>) -> Scope<'t> {
        self.solved(scope, &Solutions::default())
    }

    /// The names of the open parameters that stand in `ty`.
    pub(in crate::semantic) fn open_parameters(&self, ty: Type<'t>) -> Vec<&'t str> {
        let (mut names, mut pending, mut seen) = (Vec::new(), vec![ty], rustc_hash::FxHashSet::default());
        while let Some(ty) = pending.pop() {
            let mut add_named = |tree: Node<'t>, scope: Scope<'t>| {
                if !scope.arguments.is_empty() && !scope.is_solved {
                    tree.walk(&mut |node| {
                        pending.extend(node.expr().and_then(|expr| scope.argument(expr.name()?)));
                        true
                    });
                }
            };
            match ty.0 {
                _ if !seen.insert(ty) => {}
                TypeKind::Parameter(parameter) => names.push(parameter.name),
                TypeKind::Deferred(tree, scope) => add_named(Node::Expr(tree.0), *scope),
                TypeKind::Function(overloads) => {
                    overloads
                        .iter()
                        .filter_map(|it| Some((it.node?, it.scope)))
                        .for_each(|(it, scope)| add_named(Node::Function(it.0), scope));
                }
                other => pending.extend(other.arguments()),
            }
        }
        names
    }

    /// Notes what the parameters in `pattern` stand for, if `actual` is given in its place.
    pub(in crate::semantic) fn infer_arguments(
        &self,
        pattern: Type<'t>,
        actual: Type<'t>,
        solutions: &mut Solutions<'t>,
    ) {
        let open = self.open_parameters(pattern);
        if open.is_empty() {
            return;
        }
        let matched = self.deeper(|| match (pattern.0, actual.0) {
            (TypeKind::Parameter(parameter), _) => {
                // A variable that starts as one string may later hold another.
                solutions.add(parameter.name, if parameter.bound.is_some() { actual } else { self.widened(actual) });
                Ok(())
            }
            (TypeKind::Alias(a, patterns), TypeKind::Alias(b, given)) if a == b => {
                self.infer_pairs(patterns, given, solutions)
            }
            _ => self.infer_from_each(&self.alternatives(pattern), actual, solutions),
        });
        // What could not be matched may have been anything.
        if let Err(reason) = matched.unwrap_or(Err(Reason::Limit)) {
            open.into_iter().for_each(|name| solutions.add(name, self.unknown(reason.clone())));
        }
    }

    fn widened(&self, ty: Type<'t>) -> Type<'t> {
        let TypeKind::Literal(literal, _) = ty.0 else { return ty };
        let names = match literal {
            Literal::Text(_) => ["str", "string"],
            Literal::Boolean(_) => ["bool", "boolean"],
            _ => ["float", "number"],
        };
        self.builtin(names[usize::from(self.dialect().is_structural())], [])
    }

    fn infer_pairs(
        &self,
        patterns: &[Type<'t>],
        given: &[Type<'t>],
        solutions: &mut Solutions<'t>,
    ) -> Result<(), Reason> {
        for (index, &pattern) in patterns.iter().enumerate() {
            let actual = given.get(index).copied().unwrap_or_else(|| self.unknown(Reason::Unsolved));
            self.infer_arguments(pattern, actual, solutions);
        }
        Ok(())
    }

    fn infer_from_each(
        &self,
        patterns: &[Type<'t>],
        actual: Type<'t>,
        solutions: &mut Solutions<'t>,
    ) -> Result<(), Reason> {
        let (bare, shaped): (Vec<Type<'t>>, Vec<_>) =
            patterns.iter().partition(|it| matches!(it.0, TypeKind::Parameter(_)));
        for one in self.present_alternatives(actual) {
            if let Some(reason) = one.reason() {
                return Err(reason.clone());
            }
            let fitting = shaped.iter().filter(|&&pattern| self.is_assignable(one, pattern) != Some(false));
            let matches = fitting.filter(|&&pattern| self.infer_from(pattern, one, solutions)).count();
            if matches == 0 && bare.is_empty() && one.builtin().is_none() && !matches!(one.0, TypeKind::Literal(..)) {
                return Err(Reason::Unsolved);
            } else if matches == 0 || !bare.is_empty() && one.builtin().is_none() {
                bare.iter().for_each(|&parameter| self.infer_arguments(parameter, one, solutions));
            }
        }
        Ok(())
    }

    /// Tells whether the two have one form.
    fn infer_from(&self, pattern: Type<'t>, actual: Type<'t>, solutions: &mut Solutions<'t>) -> bool {
        let given = match pattern.0 {
            TypeKind::Instance(wanted) | TypeKind::Class(wanted) => {
                actual.class_type().and_then(|class| self.arguments_for(class, wanted.class))
            }
            TypeKind::External(wanted) => self.external_arguments(&wanted.name, pattern, actual),
            TypeKind::Intersection(parts) => {
                return self.infer_pairs(parts, &vec![actual; parts.len()], solutions).is_ok();
            }
            _ => None,
        };
        match given {
            Some(given) => self.infer_pairs(pattern.arguments(), &given, solutions).is_ok(),
            None if self.dialect().is_structural()
                && solutions.depth < STRUCTURAL_DEPTH
                && pattern.builtin().is_none() =>
            {
                solutions.depth += 1;
                let is_matched = self.infer_from_members(pattern, actual, solutions);
                solutions.depth -= 1;
                is_matched
            }
            None => false,
        }
    }

    /// The arguments that `actual` has as the built-in type `name`.
    fn external_arguments(&self, name: &str, pattern: Type<'t>, actual: Type<'t>) -> Option<Vec<Type<'t>>> {
        let count = pattern.arguments().len();
        match name {
            _ if matches!(actual.0, TypeKind::External(same) if same.name == name) => Some(actual.arguments().to_vec()),
            "type" => self.is_class_object(actual).then(|| vec![self.loosened(self.instance_of(actual))]),
            "Callable" => Some(vec![self.unknown(Reason::Unsolved), self.any_result(actual)]),
            "Awaitable" | "PromiseLike" => self.promised(actual).map(|promised| vec![promised]),
            _ if count == 1 && self.is_collection(pattern) => Some(vec![self.iterated(actual)]),
            _ => None,
        }
    }

    fn infer_from_members(&self, pattern: Type<'t>, actual: Type<'t>, solutions: &mut Solutions<'t>) -> bool {
        let (wanted, given) = (self.object_of(pattern), self.object_of(actual));
        let mut is_matched = false;
        if !wanted.calls.is_empty() && !given.calls.is_empty() {
            for overload in &wanted.calls {
                let callable = self.callable_of(overload);
                let result = callable.and_then(|it| Some(self.resolve_annotation(it.signature.returns?, it.scope)));
                result.into_iter().for_each(|result| self.infer_arguments(result, self.any_result(actual), solutions));
            }
            is_matched = true;
        }
        // A class or an interface is matched by its name. Its members would only say the same, at length.
        let is_by_name = pattern.class_type().is_some() && actual.class_type().is_some();
        for property in wanted.properties().iter().filter(|_| !is_by_name) {
            if let Some(found) = given.property(property.name) {
                self.infer_arguments(self.property_type(property), self.property_type(found), solutions);
                is_matched = true;
            }
        }
        is_matched
    }
}
