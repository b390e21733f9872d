//! The parts of a signature, each with the text that it is written as.

use crate::syntax::ast::{self, Expr, ExprKind, ParameterKind};

/// A type as it is written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Annotation<'a> {
    pub(crate) text: &'a str,
    /// `None` until it is parsed. Its spans are for the source around `text`.
    pub(crate) tree: Option<&'a Expr>,
}

impl<'a> Annotation<'a> {
    pub(crate) fn of(tree: &'a Expr, source: &'a str) -> Self {
        Self { text: source.get(tree.span.clone()).unwrap_or_default(), tree: Some(tree) }
    }
}

impl<'a> From<&'a str> for Annotation<'a> {
    fn from(text: &'a str) -> Self {
        Self { text, tree: None }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Parameter<'a> {
    pub(crate) text: &'a str,
    pub(crate) kind: ParameterKind,
    /// `None` for a pattern, and for a bare type in Go.
    pub(crate) name: Option<&'a str>,
    /// The keys of an object pattern.
    pub(crate) fields: Option<Vec<Parameter<'a>>>,
    pub(crate) annotation: Option<Annotation<'a>>,
    pub(crate) default: Option<&'a str>,
    /// It has a `?` or a default.
    pub(crate) optional: bool,
}

impl<'a> Parameter<'a> {
    fn of(parameter: &'a ast::Parameter, source: &'a str) -> Self {
        let slice = |span: &std::ops::Range<usize>| source.get(span.clone()).unwrap_or_default();
        let field = |entry: &'a ast::Entry| {
            let default =
                if let ExprKind::Assign(parts) = &entry.value.kind { Some(slice(&parts[1].span)) } else { None };
            let kind = if entry.key.is_some() { ParameterKind::Plain } else { ParameterKind::Variadic };
            let text = slice(&(entry.key.as_ref().unwrap_or(&entry.value).span.start..entry.value.span.end));
            Self { text, kind, name: entry.name(), default, optional: default.is_some(), ..Self::default() }
        };
        let fields = if let ExprKind::Object(entries) = &parameter.pattern.kind { Some(entries) } else { None };
        Self {
            text: slice(&parameter.span),
            kind: parameter.kind,
            name: parameter.pattern.name(),
            fields: fields.map(|entries| entries.iter().map(field).collect()),
            annotation: parameter.annotation.as_ref().map(|tree| Annotation::of(tree, source)),
            default: parameter.default.as_ref().map(|default| slice(&default.span)),
            optional: parameter.is_optional || parameter.default.is_some(),
        }
    }

    pub(crate) fn label(&self) -> &'a str {
        self.name.unwrap_or(self.text)
    }

    /// Whether it takes one argument.
    pub(crate) fn is_single(&self) -> bool {
        self.is_positional() || self.kind == ParameterKind::KeywordOnly
    }

    pub(crate) fn is_positional(&self) -> bool {
        matches!(self.kind, ParameterKind::PositionalOnly | ParameterKind::Plain)
    }

    pub(crate) fn is_variadic(&self) -> bool {
        matches!(self.kind, ParameterKind::Variadic | ParameterKind::KeywordVariadic)
    }

    pub(crate) fn is_required(&self) -> bool {
        self.is_single() && !self.optional
    }

    /// Whether both take one argument, or both the same rest.
    pub(crate) fn has_role_of(&self, other: &Parameter<'_>) -> bool {
        self.kind == other.kind || self.is_single() && other.is_single()
    }

    pub(crate) fn written_type(&self) -> Option<&'a str> {
        self.annotation.map(|annotation| annotation.text)
    }
}

/// One item of `<'a, T: Into<U> = U>`, `<const N: usize>`, `<in out T>`, `[*T]` or `[T ~int]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TypeParameter<'a> {
    pub(crate) name: &'a str,
    pub(crate) bound: Option<Annotation<'a>>,
    pub(crate) default: Option<Annotation<'a>>,
    pub(crate) is_constant: bool,
}

impl<'a> TypeParameter<'a> {
    pub(crate) fn all_of(list: &'a [ast::TypeParameter], source: &'a str) -> Vec<Self> {
        let view = |parameter: &'a ast::TypeParameter| {
            let [bound, default] = [&parameter.bound, &parameter.default]
                .map(|tree| tree.as_ref().map(|tree| Annotation::of(tree, source)));
            Self { name: &parameter.name, bound, default, is_constant: false }
        };
        list.iter().map(view).collect()
    }

    pub(crate) fn is_lifetime(&self) -> bool {
        self.name.starts_with('\'')
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Signature<'a> {
    pub(crate) type_parameters: Vec<TypeParameter<'a>>,
    pub(crate) parameters: Vec<Parameter<'a>>,
    pub(crate) returns: Option<Annotation<'a>>,
    pub(crate) is_async: bool,
}

impl<'a> Signature<'a> {
    /// Of a function that was parsed from `source`.
    pub(crate) fn of(function: &'a ast::Function, source: &'a str) -> Self {
        Self {
            type_parameters: TypeParameter::all_of(&function.type_parameters, source),
            parameters: function.parameters.iter().map(|parameter| Parameter::of(parameter, source)).collect(),
            returns: function.returns.as_ref().map(|tree| Annotation::of(tree, source)),
            is_async: function.is_async,
        }
    }

    pub(crate) fn has(&self, kind: ParameterKind) -> bool {
        self.parameters.iter().any(|parameter| parameter.kind == kind)
    }

    pub(crate) fn written_result(&self) -> Option<&'a str> {
        self.returns.map(|returns| returns.text)
    }
}
