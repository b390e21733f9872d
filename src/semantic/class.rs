//! What a class is made of: its own body, and its ancestors in order.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::answer::Answer;
use super::reason::Reason;
use super::symbol::Symbol;
use super::value::Value;
use crate::base::text::collapse;
use crate::syntax::Kind;

/// A class of the language or of a common library, whose members are known without its source.
pub(crate) struct KnownClass {
    /// Names with spaces between them. One that ends in `*` stands for all that start like it.
    pub(in crate::semantic) members: &'static str,
    /// Neither a built-in type nor any other that merely has its members can stand for one of its subclasses.
    pub(in crate::semantic) is_nominal: bool,
    pub(in crate::semantic) is_enum: bool,
}

impl KnownClass {
    pub(super) fn has(&self, name: &str) -> bool {
        let fits = |member: &str| member.strip_suffix('*').map_or(member == name, |prefix| name.starts_with(prefix));
        self.members.split_whitespace().any(fits)
    }
}

/// A type that another takes members from. `C` is how one in the source is given.
#[derive(Clone)]
pub(crate) enum Parent<C> {
    Declared(C),
    /// With its name in its own module.
    Known(String, &'static KnownClass),
    Unknown(Reason),
}

pub(crate) type Base<'t> = Parent<Symbol<'t>>;
pub(crate) type Ancestor<'t> = Parent<Arc<ClassBody<'t>>>;

impl<'t> Base<'t> {
    /// The bases that a written name stands for: each type that it is declared as.
    pub(in crate::semantic) fn all_of(answer: &Answer<'t>, written: &str) -> Vec<Self> {
        let mut bases: Vec<_> = answer.values().iter().filter_map(Value::class).map(Self::Declared).collect();
        if bases.is_empty() || answer.doubt().is_some() {
            bases.push(Self::unknown(written));
        }
        bases
    }

    pub(in crate::semantic) fn unknown(written: &str) -> Self {
        Self::Unknown(Reason::Base(collapse(written)))
    }
}

/// What one type says itself, without what it inherits.
pub(crate) struct ClassBody<'t> {
    pub(in crate::semantic) class: Symbol<'t>,
    /// In the order written.
    pub(in crate::semantic) bases: Vec<Base<'t>>,
    /// In source order, from every file that adds to the type.
    pub(in crate::semantic) members: Vec<Symbol<'t>>,
    /// Why it may have any other member too.
    pub(in crate::semantic) opening: Option<Reason>,
    by_name: FxHashMap<&'t str, Vec<Symbol<'t>>>,
}

impl<'t> ClassBody<'t> {
    /// Whether the class itself lists this well-known base.
    pub(in crate::semantic) fn has_known_base(&self, wanted: &str) -> bool {
        self.bases.iter().any(|base| matches!(base, Base::Known(name, _) if name == wanted))
    }

    pub(in crate::semantic) fn new(
        class: Symbol<'t>,
        bases: Vec<Base<'t>>,
        members: Vec<Symbol<'t>>,
        opening: Option<Reason>,
    ) -> Self {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for member in &members {
            by_name.entry(member.name()).or_default().push(*member);
        }
        Self { class, bases, members, opening, by_name }
    }

    pub(in crate::semantic) fn named(&self, name: &str) -> &[Symbol<'t>] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }
}

/// The method resolution order of a type.
pub(crate) struct Mro<'t> {
    pub(in crate::semantic) class: Symbol<'t>,
    /// The type itself and then its ancestors, in the order in which its language looks a member up.
    pub(in crate::semantic) ancestors: Vec<Ancestor<'t>>,
}

impl<'t> Mro<'t> {
    /// The part of it that is in the source.
    pub(in crate::semantic) fn bodies(&self) -> impl DoubleEndedIterator<Item = &ClassBody<'t>> + Clone {
        self.ancestors
            .iter()
            .filter_map(|ancestor| if let Parent::Declared(body) = ancestor { Some(&**body) } else { None })
    }

    /// Why some of its ancestors cannot be told.
    pub(in crate::semantic) fn gap(&self) -> Option<&Reason> {
        self.ancestors
            .iter()
            .find_map(|ancestor| if let Parent::Unknown(reason) = ancestor { Some(reason) } else { None })
    }

    pub(in crate::semantic) fn includes(&self, class: Symbol<'t>) -> bool {
        self.bodies().any(|body| body.class == class)
    }

    /// Whether it has the known class of this name among its ancestors.
    pub(in crate::semantic) fn extends_known(&self, name: &str) -> bool {
        self.ancestors.iter().any(|ancestor| matches!(ancestor, Parent::Known(known, _) if known == name))
    }

    pub(in crate::semantic) fn is_enum(&self) -> bool {
        self.class.definition.kind == Kind::Enum
            || self.ancestors.iter().any(|ancestor| matches!(ancestor, Parent::Known(_, known) if known.is_enum))
    }
}
