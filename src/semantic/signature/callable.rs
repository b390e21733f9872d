//! One signature that a declaration can be called with.

use super::parse::{self, Parameter, Role, Signature};
use super::site::Site;
use crate::semantic::model::{Model, Reason, Symbol};
use crate::syntax::Kind;
use crate::syntax::tokens::one_line;

#[derive(Clone)]
pub(crate) struct Callable<'t> {
    pub(crate) symbol: Symbol<'t>,
    /// Without its receiver.
    pub(crate) signature: Signature<'t>,
    /// Its name, or all of a `&mut self`.
    pub(crate) receiver: Option<&'t str>,
    /// An implementation behind overloads or a declared type. It can prove a claim but never refute one.
    pub(crate) is_hidden: bool,
    /// The class that it makes an instance of.
    pub(crate) constructs: Option<Symbol<'t>>,
    /// Why a call that does not fit it may work all the same.
    pub(crate) doubt: Option<Reason>,
}

/// A decorator that may make a function take other arguments than it declares.
pub(crate) struct Wrapper<'t> {
    /// As it is applied, with its arguments.
    pub(in crate::semantic) text: &'t str,
    pub(in crate::semantic) effect: Effect<'t>,
}

pub(crate) enum Effect<'t> {
    /// It is typed to keep the signature, but may take a keyword that this code of its definition spells.
    Keywords(Vec<&'t str>),
    /// It may supply or drop arguments, and take a keyword that this code of its definition spells.
    Seen(Vec<&'t str>),
    Unseen,
    /// It lets other functions, with any signature, be registered under this name.
    Dispatch,
}

impl Wrapper<'_> {
    pub(in crate::semantic) fn may_change_count(&self) -> bool {
        !matches!(self.effect, Effect::Keywords(_))
    }

    pub(in crate::semantic) fn reason(&self) -> Reason {
        Reason::Decorator(self.text.split('(').next().unwrap_or_default().to_owned())
    }
}

impl<'t> Callable<'t> {
    pub(in crate::semantic) fn new(symbol: Symbol<'t>, mut signature: Signature<'t>) -> Self {
        let is_receiver = |first: &Parameter<'_>| {
            first.role == Role::Receiver || symbol.definition.takes_receiver && first.role == Role::Plain
        };
        let receiver = signature.parameters.first().is_some_and(is_receiver).then(|| signature.parameters.remove(0));
        let receiver = receiver
            .or_else(|| parse::parameters(symbol.language(), symbol.text(symbol.definition.receiver.as_ref())?).pop());
        let receiver = receiver.map(|receiver| receiver.name.unwrap_or(receiver.text));
        // A macro may rewrite the function that it is given.
        let macro_code = symbol.file.outline().map_or(&[][..], |outline| &outline.macro_code);
        let is_hidden = macro_code.iter().any(|code| code.contains(&symbol.definition.span.start));
        Self { symbol, signature, receiver, is_hidden, constructs: None, doubt: None }
    }

    /// `None` unless `symbol` declares a function.
    pub(in crate::semantic) fn declared_by(symbol: Symbol<'t>) -> Option<Self> {
        let definition = Some(symbol.definition).filter(|definition| definition.kind == Kind::Function)?;
        let signature = Signature {
            generics: symbol.text(definition.generics.as_ref()),
            parameters: parse::parameters(symbol.language(), symbol.text(definition.parameters.as_ref())?),
            returns: symbol.annotation(),
            is_async: definition.is_async,
        };
        Some(Self::new(symbol, signature))
    }

    /// The constructor of a class that neither declares nor inherits one. Docs write a class's bases in the same
    /// brackets, so it refutes nothing.
    pub(in crate::semantic) fn implicit_constructor(class: Symbol<'t>) -> Self {
        Self { doubt: Some(Reason::NoConstructor), ..Self::new(class, Signature::default()).constructing(class) }
    }

    /// As it is called where something else supplies its first parameter.
    pub(in crate::semantic) fn bound(mut self) -> Self {
        if self.receiver.is_none() && self.signature.parameters.first().is_some_and(|first| first.role == Role::Plain) {
            self.receiver = self.signature.parameters.remove(0).name;
        }
        self
    }

    pub(in crate::semantic) fn constructing(self, class: Symbol<'t>) -> Self {
        Self { constructs: Some(class), signature: Signature { returns: None, ..self.signature }, ..self }
    }

    pub(in crate::semantic) fn site(&self, model: &'t Model<'t>) -> Site<'t> {
        let site = Site::of(model, self.symbol);
        // The fields of a class are written inside it, where its own type parameters count.
        Site { generics: self.signature.generics.or(site.generics.filter(|_| self.constructs.is_some())), ..site }
    }

    /// Whether its decorators surely leave its result as declared.
    pub(crate) fn keeps_result(&self) -> bool {
        self.symbol.decorators().all(|decorator| self.symbol.semantics().keeps_result(decorator))
    }

    /// The code that runs when it is called.
    pub(in crate::semantic) fn body(&self) -> &'t str {
        self.symbol.text(self.symbol.definition.body.as_ref()).or(self.symbol.value()).unwrap_or_default()
    }

    /// The signature on one line, for people.
    pub(crate) fn display(&self, name: &str) -> String {
        let (tidy, declared) = (|code| one_line(self.symbol.language(), code), &self.signature.parameters);
        let mut parameters: Vec<_> = declared.iter().map(|parameter| tidy(parameter.text)).collect();
        let first_keyword =
            declared.iter().position(|parameter| parameter.keyword_only || parameter.role == Role::Rest);
        if let Some(index) = first_keyword.filter(|&index| declared[index].keyword_only) {
            parameters.insert(index, "*".into());
        }
        let returns = self.signature.returns.map(|result| format!(" -> {}", tidy(result))).unwrap_or_default();
        format!("{}{name}({}){returns}", if self.signature.is_async { "async " } else { "" }, parameters.join(", "))
    }
}
