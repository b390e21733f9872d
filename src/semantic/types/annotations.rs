//! From a type as it is written to the type that it means.

use crate::base::interner::ById;
use crate::semantic::answer::Answer;
use crate::semantic::model::{Model, ParsedType, Solver};
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{
    ClassType, External, Overload, Precision, Scope, Spelling, Type, TypeKind, TypeVariable, Types,
};
use crate::semantic::value::Value;
use crate::syntax::ast::{Collection, Expr, ExprKind, Literal, Operator, TypeForm};
use crate::syntax::signature::Annotation;
use crate::syntax::{self, Kind, Language};

impl<'t> Model<'t> {
    fn parsed_type(&'t self, language: Language, text: &str) -> Option<&'t ParsedType> {
        let parse = || Some(self.parsed_types.push_get(Box::new(syntax::parse_type(language, text)?)));
        self.memos.parsed_types.get_or((language.family(), text.to_owned()), parse)
    }

    /// Its tree, which is parsed now if it has none.
    pub(in crate::semantic) fn tree_of_type(&'t self, language: Language, written: Annotation<'t>) -> Option<&'t Expr> {
        written.tree.or_else(|| Some(&self.parsed_type(language, written.text)?.1))
    }
}

impl<'t> Solver<'t> {
    pub(in crate::semantic) fn resolve_annotation(&self, written: Annotation<'t>, scope: Scope<'t>) -> Type<'t> {
        written.tree.map_or_else(|| self.resolve_text(written.text, scope), |tree| self.resolve(tree, scope))
    }

    /// A type that a skill writes, or that a library writes in a string.
    pub(in crate::semantic) fn resolve_text(&self, text: &str, scope: Scope<'t>) -> Type<'t> {
        let symbol = scope.symbol;
        match self.model.parsed_type(symbol.language(), text) {
            _ if symbol.dialect().is_fully_typed()
                && matches!(text, "void" | "()" | "None" | "none" | "nothing" | "unit") =>
            {
                self.builtin("()", [])
            }
            Some((source, tree)) => self.resolve(tree, self.change(scope, |scope| scope.source = ById(source))),
            None => self.unknown(Reason::Unsolved),
        }
    }

    pub(in crate::semantic) fn deferred(&self, tree: &'t Expr, scope: Scope<'t>) -> Type<'t> {
        self.intern(TypeKind::Deferred(ById(tree), scope))
    }

    pub(in crate::semantic) fn resolve_all(&self, trees: &'t [Expr], scope: Scope<'t>) -> Types<'t> {
        trees.iter().map(|tree| self.resolve(tree, scope)).collect()
    }

    pub(in crate::semantic) fn resolve(&self, tree: &'t Expr, scope: Scope<'t>) -> Type<'t> {
        let dialect = scope.symbol.dialect();
        match &tree.kind {
            ExprKind::Name(_) | ExprKind::Attribute(..) => self.named(tree, &[], scope),
            ExprKind::Subscript(..) if dialect.types_are_values => {
                self.named(tree.applied().0, tree.applied().1, scope)
            }
            ExprKind::Literal(Literal::Text(text)) if dialect.types_are_values => {
                self.deeper_type(|| self.resolve_text(text, scope))
            }
            ExprKind::Literal(literal) => self.literal(literal, Spelling::Declared),
            ExprKind::Operation(Operator::BitOr, parts) => self.union(self.resolve_all(parts, scope)),
            ExprKind::Operation(Operator::Spread, parts) => self.builtin("...", self.resolve_all(parts, scope)),
            ExprKind::Sequence(Collection::List, parts) => self.builtin("[]", self.resolve_all(parts, scope)),
            ExprKind::Function(function) => {
                let overload = Overload { node: Some(ById(function)), scope, is_unbound: false };
                self.intern(TypeKind::Function([overload].into()))
            }
            ExprKind::Type(form) => match &**form {
                TypeForm::WithLifetimes(ty, _) => self.resolve(ty, scope),
                TypeForm::Generic(generic, arguments) => self.named(generic, arguments, scope),
                TypeForm::Builtin("never", _) => self.never(),
                TypeForm::Builtin(name, parts) => {
                    self.builtin(dialect.builtin(name).unwrap_or(name), self.resolve_all(parts, scope))
                }
                TypeForm::Union(parts) => self.union(self.resolve_all(parts, scope)),
                TypeForm::Intersection(parts) => self.intern(TypeKind::Intersection(self.resolve_all(parts, scope))),
                TypeForm::Predicate(_) => self.builtin("boolean", []),
                TypeForm::Infer(name) => scope.argument(name).unwrap_or_else(|| self.unsolved(name)),
                _ => self.deferred(tree, scope),
            },
            _ => self.deferred(tree, scope),
        }
    }

    fn named(&self, path: &'t Expr, arguments: &'t [Expr], scope: Scope<'t>) -> Type<'t> {
        let (symbol, Some(name)) = (scope.symbol, path.last_name()) else { return self.unknown(Reason::Unsolved) };
        if let Some(argument) = path.name().and_then(|name| scope.argument(name)) {
            return argument;
        } else if let Some((owner, _)) = path.attribute().filter(|(owner, _)| is_associated(owner, scope)) {
            let owner = self.resolve(owner, scope);
            let arguments = [owner].into_iter().chain(self.resolve_all(arguments, scope)).collect();
            let unseen = Some(Reason::TypeArgument(name.to_owned()));
            return self.intern(TypeKind::External(External {
                name: name.into(),
                arguments,
                unseen,
                is_builtin: false,
                language: self.language,
            }));
        }
        let answer = self.model.resolve_name(symbol, path);
        let dialect = symbol.dialect();
        let is_standard = |package: &str| dialect.builtin_packages.contains(&package);
        let (original, is_builtin) = match answer.origin() {
            Some(origin) => (origin.name.as_deref().unwrap_or(name), is_standard(origin.package())),
            None => (name, !answer.is_found() && (path.name().is_some() || path.root_name().is_some_and(is_standard))),
        };
        // A skill may write `t.Optional` without saying what `t` is.
        if (is_builtin || answer.is_absent())
            && let Some(special) = self.special(original, arguments, scope)
        {
            return special;
        }
        let arguments = self.resolve_all(arguments, scope);
        match self.declared_as(&answer, &arguments, Some(scope)).filter(|_| !is_builtin) {
            Some(declared) => declared,
            None => {
                let name = dialect.builtin(original).filter(|_| is_builtin).unwrap_or(original).into();
                let unseen =
                    answer.doubt().cloned().or_else(|| answer.is_found().then(|| Reason::Value(original.into())));
                self.intern(TypeKind::External(External {
                    name,
                    arguments,
                    unseen,
                    is_builtin,
                    language: self.language,
                }))
            }
        }
    }

    fn special(&self, name: &str, arguments: &'t [Expr], scope: Scope<'t>) -> Option<Type<'t>> {
        let symbol = scope.symbol;
        match name {
            "Self" | "this" => scope.receiver.map(|receiver| self.instance_of(receiver)).or_else(|| {
                // The type of an `impl` block cannot name itself.
                self.deeper(|| Some(self.resolve_text(symbol.implemented_for()?, scope)))?
            }),
            _ => self.model.language_of(symbol).special_form(self, name, arguments, scope),
        }
    }

    /// Some value of the types in `answer`; `None` if it has none. `scope` is where the name is written.
    pub(in crate::semantic) fn declared_as(
        &self,
        answer: &Answer<'t>,
        arguments: &[Type<'t>],
        scope: Option<Scope<'t>>,
    ) -> Option<Type<'t>> {
        let is_stubbed = scope.is_some_and(|scope| self.model.language_of(scope.symbol).is_stub(scope.symbol.file));
        let precision = |class: Symbol<'t>| {
            if is_stubbed || self.semantics().is_stub(class.file) { Precision::Stubbed } else { Precision::Declared }
        };
        let of_value = |value: &Value<'t>| match *value {
            Value::Class(alias) if alias.definition.kind == Kind::TypeAlias => {
                Some(self.intern(TypeKind::Alias(alias, arguments.into())))
            }
            Value::Class(class) => {
                let first = self.model.merged(class).first().copied().unwrap_or(class);
                Some(self.intern(TypeKind::Instance(ClassType {
                    class: first,
                    arguments: arguments.into(),
                    precision: precision(first),
                })))
            }
            Value::Variable(variable) if !variable.dialect().is_structural() => {
                self.variable_as_type(variable, arguments, scope)
            }
            _ => None,
        };
        let types: Vec<_> = answer.values().iter().filter_map(of_value).collect();
        let doubt = answer.doubt().map(|reason| self.unknown(reason.clone()));
        (!types.is_empty()).then(|| self.union(types.into_iter().chain(doubt)))
    }

    /// A type variable, a variable that holds a type, or a constant in the type of an array.
    fn variable_as_type(
        &self,
        variable: Symbol<'t>,
        arguments: &[Type<'t>],
        scope: Option<Scope<'t>>,
    ) -> Option<Type<'t>> {
        let Some(own) = self.model.language_of(variable).type_variable(self.model, variable) else {
            let is_alias = variable.value().is_some() && !self.model.is_variant(variable);
            return is_alias.then(|| self.intern(TypeKind::Alias(variable, arguments.into())));
        };
        let bound = own.bound.and_then(|bound| bound.tree).map(|tree| self.deferred(tree, self.bare_scope(variable)));
        Some(match scope {
            Some(scope) if let Some(argument) = scope.argument(own.name) => argument,
            Some(scope) if !scope.is_solved => {
                self.intern(TypeKind::Parameter(TypeVariable { name: own.name, place: None, bound }))
            }
            _ => self.unsolved(own.name),
        })
    }

    /// Some value of the type that `class` declares, whatever its arguments.
    pub(in crate::semantic) fn instance_of_symbol(&self, class: Symbol<'t>) -> Type<'t> {
        let declared = self.declared_as(&class.into(), &self.all_unsolved(class), None);
        declared.unwrap_or_else(|| self.unknown(Reason::Value(class.name().to_owned())))
    }
}

/// Whether `owner::Name` is a type that an implementation of a trait chooses.
fn is_associated(owner: &Expr, scope: Scope<'_>) -> bool {
    scope.symbol.dialect().is_fully_typed()
        && owner.name().is_none_or(|name| name == "Self" || scope.argument(name).is_some())
        && (owner.name().is_some() || owner.path().is_none())
}
