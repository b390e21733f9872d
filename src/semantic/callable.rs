//! One signature that something can be called with.

use super::reason::Reason;
use super::symbol::Symbol;
use super::ty::{Scope, Type};
use crate::syntax::ast::{ExprKind, Function, Operator, ParameterKind, walk};
use crate::syntax::signature::{Parameter, Signature};
use crate::syntax::tokens::one_line;

#[derive(Clone)]
pub(crate) struct Callable<'t> {
    /// The declaration that it is, or is written in.
    pub(crate) symbol: Symbol<'t>,
    /// Without its receiver.
    pub(crate) signature: Signature<'t>,
    pub(in crate::semantic) scope: Scope<'t>,
    pub(in crate::semantic) receiver: Option<Parameter<'t>>,
    /// It is given its receiver as its first argument.
    pub(in crate::semantic) is_unbound: bool,
    /// The function behind it, where `symbol` does not declare that.
    pub(in crate::semantic) node: Option<&'t Function>,
    /// An implementation behind overloads or a declared type. It can prove a claim but never refute one.
    pub(crate) is_hidden: bool,
    /// The class that it makes an instance of.
    pub(in crate::semantic) constructs: Option<Type<'t>>,
    /// The fields that its parameters are made from, which other files may declare.
    pub(in crate::semantic) fields: Vec<Symbol<'t>>,
    /// Why a call that does not fit it may work all the same.
    pub(crate) doubt: Option<Reason>,
}

/// What a decorator may change of the function below it.
#[derive(Clone)]
pub(crate) struct Wrapper<'t> {
    pub(in crate::semantic) reason: Reason,
    pub(in crate::semantic) keywords: Keywords<'t>,
    /// It may supply or drop arguments.
    pub(in crate::semantic) changes_count: bool,
    pub(in crate::semantic) result: WrappedResult,
}

/// Which keywords a decorator may take besides those of its function.
#[derive(Clone)]
pub(crate) enum Keywords<'t> {
    /// Those that its call or its code spells.
    Spelled(Vec<&'t str>),
    /// Any, since its code is out of sight. These are the ones that its call spells.
    Any(Vec<&'t str>),
    /// It lets other functions, with any signature, be registered under this name.
    Dispatched,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WrappedResult {
    Kept,
    /// A context manager that gives what the function yields.
    Manager,
    Unknown,
}

/// What becomes of a keyword that no parameter has the name of.
pub(crate) enum Fate {
    /// The body, or a function that it hands the keyword to, names it.
    Taken,
    /// With the function that it is handed to, if it is not refused at once.
    Refused(Option<String>),
    Unknown(Reason),
}

impl Wrapper<'_> {
    /// A decorator, as it is written, that leaves the parameters alone.
    pub(in crate::semantic) fn of_result(decorator: &str) -> Self {
        let reason = Reason::Decorator(decorator.split('(').next().unwrap_or_default().to_owned());
        Self { reason, keywords: Keywords::Spelled(Vec::new()), changes_count: false, result: WrappedResult::Unknown }
    }

    pub(in crate::semantic) fn spells(&self, keyword: &str) -> bool {
        matches!(&self.keywords, Keywords::Spelled(words) | Keywords::Any(words) if words.contains(&keyword))
    }

    pub(in crate::semantic) fn may_take(&self, keyword: &str) -> bool {
        self.spells(keyword) || !matches!(self.keywords, Keywords::Spelled(_))
    }
}

impl<'t> Callable<'t> {
    pub(in crate::semantic) fn new(scope: Scope<'t>, mut signature: Signature<'t>) -> Self {
        let has_receiver = signature.parameters.first().is_some_and(|first| first.kind == ParameterKind::Receiver);
        let receiver = has_receiver.then(|| signature.parameters.remove(0));
        Self {
            symbol: scope.symbol,
            signature,
            scope,
            receiver,
            is_unbound: false,
            node: None,
            is_hidden: false,
            constructs: None,
            fields: Vec::new(),
            doubt: None,
        }
    }

    /// As it is called where something else supplies its first parameter.
    pub(in crate::semantic) fn bound(mut self) -> Self {
        if self.receiver.is_none() && self.signature.parameters.first().is_some_and(Parameter::is_positional) {
            self.receiver = Some(self.signature.parameters.remove(0));
        }
        self
    }

    /// The name of its receiver, or all of a `&mut self`.
    pub(in crate::semantic) fn receiver_text(&self) -> Option<&'t str> {
        self.receiver.as_ref().map(Parameter::label)
    }

    /// Its function with the body, if the source has that.
    pub(in crate::semantic) fn function(&self) -> Option<&'t Function> {
        self.node.or_else(|| self.symbol.function())
    }

    /// Whether its own body has a `yield`, reached or not.
    pub(in crate::semantic) fn yields(&self) -> bool {
        let mut yields = false;
        // The word is looked for first, which spares most bodies a parse.
        let may_yield = self.node.is_some() || self.symbol.file.slice(&self.symbol.definition.span).contains("yield");
        let body = may_yield.then(|| self.function()?.body.as_deref()).flatten();
        walk(body.unwrap_or_default(), &mut |node| {
            yields |= matches!(node.expr().map(|expr| &expr.kind), Some(ExprKind::Operation(Operator::Yield, _)));
            !yields && !node.is_scope()
        });
        yields
    }

    pub(in crate::semantic) fn constructed_class(&self) -> Option<Symbol<'t>> {
        Some(self.constructs?.class_type()?.class)
    }

    /// What users call it.
    pub(in crate::semantic) fn name(&self) -> &'t str {
        self.constructed_class().unwrap_or(self.symbol).name()
    }

    /// The signature on one line, for people.
    pub(crate) fn display(&self, name: &str) -> String {
        let (tidy, declared) = (|code| one_line(self.symbol.language(), code), &self.signature.parameters);
        let mut parameters: Vec<_> = declared.iter().map(|parameter| tidy(parameter.text)).collect();
        let first_keyword = declared.iter().position(|parameter| !parameter.is_positional());
        if let Some(index) = first_keyword.filter(|&index| declared[index].kind == ParameterKind::KeywordOnly) {
            parameters.insert(index, "*".into());
        }
        let returns = self.signature.written_result().map(|result| format!(" -> {}", tidy(result))).unwrap_or_default();
        format!("{}{name}({}){returns}", if self.signature.is_async { "async " } else { "" }, parameters.join(", "))
    }
}
