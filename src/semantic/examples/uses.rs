//! What an example does with a library, and whether that holds.

use std::sync::Arc;

use super::awaiting::Awaiting;
use super::libraries::Release;
use super::values::Premises;
use crate::base::text::Span;
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::Type;

/// An import, an attribute or a call that leads into a library at hand.
pub(crate) struct Use<'t> {
    /// The word that it stands at.
    pub(crate) at: Span,
    /// Its name in the library, without the module that was imported.
    pub(crate) export: String,
    /// The names that lead to it from its package, unless a call or a subscript is on the way.
    pub(crate) path: Option<Arc<str>>,
    pub(crate) is_call: bool,
    pub(crate) evidence: Evidence,
    /// The export whose call gave the value that it is made on. Only where two commits are compared.
    pub(crate) giver: Option<Arc<str>>,
    /// For a call or one of its arguments: where its callee is named.
    pub(crate) callee: Option<Span>,
    /// Only for a call into the skill's own source.
    pub(crate) awaiting: Option<Awaiting>,
    pub(crate) release: Arc<Release>,
    /// What it was checked against.
    pub(crate) declaration: Option<Symbol<'t>>,
    pub(crate) ending: Ending<'t>,
    pub(super) premises: Premises,
}

/// What a comparison of two commits may draw on, beyond a use's [`Ending`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Evidence {
    None,
    /// Nothing in sight declares it, but its module imports it or has it as a string.
    Spelled,
    /// The text of a module that builds its exports tells whether it has it. That counts only if it does at both commits.
    Built,
    /// A statement or an operator makes it, and it names no method. It counts only if it is decided at both commits.
    Implicit,
    /// It follows a member that is missing, and so is no claim of its own.
    AfterFault,
    /// It is a call whose arguments all have types of their own: none is `nil` or a constant.
    TypedCall,
    /// An argument has the wrong type, or its type arguments have the wrong number.
    IllTyped,
}

pub(crate) enum Ending<'t> {
    Holds,
    /// It holds, but what it uses is marked as deprecated.
    Deprecated,
    Unverifiable(String),
    Fails(Fault<'t>),
}

pub(crate) struct Fault<'t> {
    pub(crate) kind: FaultKind,
    pub(crate) explanation: String,
    /// Where its name was looked for, if a name is at fault.
    pub(crate) sought: Option<Sought<'t>>,
    /// For an import: the other places where the package has what it asks for.
    pub(crate) elsewhere: Option<Elsewhere>,
}

impl<'t> Fault<'t> {
    pub(super) fn new(kind: FaultKind, explanation: String, sought: Option<Sought<'t>>) -> Self {
        Self { kind, explanation, sought, elsewhere: None }
    }
}

/// Where a word was looked for in vain.
#[derive(Clone)]
pub(crate) enum Sought<'t> {
    /// Among the modules of its package.
    Module,
    Member(Type<'t>),
    /// Among these parameters, keys, fields or values.
    Name(Vec<&'t str>),
}

pub(crate) struct Elsewhere {
    /// Each a statement that would import it, the likeliest first.
    pub(crate) imports: Vec<String>,
    /// The one module that can be meant.
    pub(crate) home: Option<String>,
    pub(crate) statement: Arc<ImportStatement>,
}

/// One that names one module, and takes some names from it.
pub(crate) struct ImportStatement {
    pub(crate) span: Span,
    /// What names the module; `None` if the names are taken from several.
    pub(crate) path: Option<Span>,
    /// Each name with what it is bound to, and its one home if that is another module.
    pub(crate) items: Vec<(Span, Option<String>)>,
}

pub(crate) enum FaultKind {
    Import,
    Member,
    /// With the signature that the library declares.
    Arguments(Option<String>),
    Value,
}

impl Ending<'_> {
    /// For a fault with no name to look for.
    pub(super) fn failure(kind: FaultKind, explanation: String) -> Self {
        Self::Fails(Fault::new(kind, explanation, None))
    }
}

impl From<Reason> for Ending<'_> {
    fn from(reason: Reason) -> Self {
        Self::Unverifiable(reason.to_string())
    }
}

impl Use<'_> {
    /// Whether it gives a finding.
    pub(crate) fn is_at_fault(&self) -> bool {
        matches!(self.ending, Ending::Fails(_) | Ending::Deprecated)
    }

    /// Its path without its own name.
    pub(crate) fn parent(&self) -> Option<&str> {
        let path = self.path.as_deref()?;
        Some(path[..path.rfind(['.', '/', ':'])?].trim_end_matches(':'))
    }

    pub(crate) fn fails(&self) -> bool {
        matches!(self.ending, Ending::Fails(_))
    }
}
