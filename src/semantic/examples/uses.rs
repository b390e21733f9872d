//! What an example does with a library, and whether that holds.

use std::sync::Arc;

use super::awaiting::Awaiting;
use super::libraries::Release;
use super::suggestions::Sought;
use super::values::Premises;
use crate::base::text::Span;
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;

/// An import, an attribute or a call that leads into a library at hand.
pub(crate) struct Use<'t> {
    /// The word that it stands at.
    pub(crate) at: Span,
    /// Its name in the library, without the module that was imported.
    pub(crate) export: String,
    pub(crate) is_call: bool,
    /// Only for a call into the skill's own source.
    pub(crate) awaiting: Option<Awaiting>,
    pub(crate) release: Arc<Release>,
    /// What it was checked against.
    pub(crate) declaration: Option<Symbol<'t>>,
    pub(crate) ending: Ending<'t>,
    pub(super) premises: Premises,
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
}

pub(crate) enum FaultKind {
    Import,
    Member,
    /// With the signature that the library declares.
    Arguments(Option<String>),
    Value,
}

impl From<Reason> for Ending<'_> {
    fn from(reason: Reason) -> Self {
        Self::Unverifiable(reason.to_string())
    }
}

impl Use<'_> {
    pub(crate) fn fails(&self) -> bool {
        matches!(self.ending, Ending::Fails(_))
    }
}
