//! The three answers of a lookup.

use rustc_hash::FxHashSet;

use super::reason::{Origin, Reason};
use super::symbol::Symbol;
use super::value::{Module, Value};
use crate::source::Unread;
use crate::syntax::Kind;

#[derive(Clone)]
pub(crate) enum Answer<'t> {
    /// A value for each overload, merged declaration or branch that defines it. At least one is known.
    Found(Vec<Value<'t>>),
    /// It provably does not exist.
    Absent,
    Unknown(Reason),
}

impl<'t> From<Value<'t>> for Answer<'t> {
    fn from(value: Value<'t>) -> Self {
        match value {
            Value::Unknown(reason) => Self::Unknown(reason),
            known => Self::Found(vec![known]),
        }
    }
}

impl<'t> From<Symbol<'t>> for Answer<'t> {
    fn from(symbol: Symbol<'t>) -> Self {
        Value::of(symbol).into()
    }
}

impl<'t> From<Module<'t>> for Answer<'t> {
    fn from(module: Module<'t>) -> Self {
        Value::Module(module).into()
    }
}

/// Alternatives, of which any may be the one that counts. With none, the answer is absent.
impl<'t, A: Into<Answer<'t>>> FromIterator<A> for Answer<'t> {
    fn from_iter<I: IntoIterator<Item = A>>(alternatives: I) -> Self {
        let mut values = Vec::new();
        for alternative in alternatives {
            match alternative.into() {
                Self::Found(found) if values.is_empty() => values = found,
                Self::Found(found) => values.extend(found),
                Self::Unknown(reason) => values.push(Value::Unknown(reason)),
                Self::Absent => {}
            }
        }
        if values.len() > 1 {
            let mut seen = FxHashSet::default();
            values.retain(|value| value.declaration().is_none_or(|symbol| seen.insert(symbol.id())));
        }
        if values.iter().any(|value| value.reason().is_none()) {
            return Self::Found(values);
        }
        // An import binds the name for sure, which says more than any other reason.
        let reasons = values.iter().filter_map(Value::reason);
        let reason = reasons.min_by_key(|reason| !matches!(reason, Reason::Imported(_)));
        reason.cloned().map_or(Self::Absent, Self::Unknown)
    }
}

impl<'t> Answer<'t> {
    pub(crate) fn imported(module: &str, name: Option<&str>) -> Self {
        Self::Unknown(Reason::Imported(Origin {
            module: module.to_owned(),
            name: name.map(str::to_owned),
            obstacle: None,
        }))
    }

    /// A module whose file is there, and cannot be read.
    pub(crate) fn unread(module: &str, why: Unread) -> Self {
        Self::Unknown(Reason::Imported(Origin { module: module.to_owned(), name: None, obstacle: Some(why) }))
    }

    pub(crate) fn is_found(&self) -> bool {
        matches!(self, Self::Found(_))
    }

    pub(crate) fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    /// Whether the name is there, if only by an import that cannot be followed.
    pub(crate) fn is_bound(&self) -> bool {
        matches!(self, Self::Found(_) | Self::Unknown(Reason::Imported(_)))
    }

    pub(crate) fn values(&self) -> &[Value<'t>] {
        match self {
            Self::Found(values) => values,
            Self::Absent | Self::Unknown(_) => &[],
        }
    }

    pub(crate) fn declarations(&self) -> impl Iterator<Item = Symbol<'t>> + Clone {
        self.values().iter().filter_map(Value::declaration)
    }

    pub(crate) fn declaration(&self) -> Option<Symbol<'t>> {
        self.declarations().next()
    }

    pub(crate) fn holds(&self, symbol: &Symbol<'t>) -> bool {
        self.declarations().any(|declared| declared == *symbol)
    }

    pub(crate) fn module(&self) -> Option<&Module<'t>> {
        self.values().iter().find_map(|value| if let Value::Module(module) = value { Some(module) } else { None })
    }

    /// Why it, or one of its values, is unknown.
    pub(crate) fn doubt(&self) -> Option<&Reason> {
        match self {
            Self::Unknown(reason) => Some(reason),
            Self::Found(_) | Self::Absent => self.values().iter().find_map(Value::reason),
        }
    }

    /// The import that it, or one of its values, cannot be followed through.
    pub(crate) fn origin(&self) -> Option<&Origin> {
        if let Some(Reason::Imported(origin)) = self.doubt() { Some(origin) } else { None }
    }

    /// This answer, unless it is absent.
    pub(crate) fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_absent() { other() } else { self }
    }

    /// Only the values that `keep` takes.
    pub(crate) fn filter(self, keep: impl Fn(&Value<'t>) -> bool) -> Self {
        match self {
            Self::Found(values) => values.into_iter().filter(keep).collect(),
            Self::Absent | Self::Unknown(_) => self,
        }
    }

    /// Places that may each supply a name. Once one is seen to, those that merely might are left out.
    pub(in crate::semantic) fn of_suppliers(suppliers: impl IntoIterator<Item = Self>) -> Self {
        let (sure, guesses): (Vec<_>, Vec<_>) = suppliers.into_iter().partition(Self::is_bound);
        if sure.is_empty() { guesses } else { sure }.into_iter().collect()
    }

    /// Whether it is found, and leaves its name free for anything but a macro.
    pub(crate) fn has_only_macros(&self) -> bool {
        self.is_found() && self.values().iter().all(|value| value.is_macro() != Some(false))
    }

    /// Only the values that may be in a namespace with one of `other`'s. A trait and its derive share a name.
    pub(crate) fn in_namespace_of(self, other: &Answer<'_>) -> Self {
        let is_shared = |is_macro| other.values().iter().any(|value| value.is_macro() == Some(is_macro));
        if other.is_found() { self.filter(|value| value.is_macro().is_none_or(is_shared)) } else { self }
    }

    /// A function may share its name with a field or a macro, and it is what a signature is written for.
    pub(in crate::semantic) fn preferring_functions(self) -> Self {
        let is_function = |symbol: Symbol<'_>| symbol.definition.kind == Kind::Function;
        if !self.declarations().any(|symbol| is_function(symbol) && symbol.dialect().kinds_share_names) {
            return self;
        }
        self.filter(|value| value.declaration().is_none_or(is_function))
    }
}
