//! What a class is made of, worked out once.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::answer::{Answer, Reason};
use super::value::{Symbol, Value};
use super::{Model, lineage};
use crate::base::text::collapse;
use crate::semantic::signature::Callable;
use crate::syntax::Kind;

/// A class of the language or of a common library, whose members are known without its source.
pub(crate) struct KnownClass {
    /// Names with spaces between them. One that ends in `*` stands for all that start like it.
    pub(in crate::semantic) members: &'static str,
    /// Neither a built-in type nor any other that merely has its members can stand for one of its subclasses.
    pub(in crate::semantic) is_nominal: bool,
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
pub(crate) type Ancestor<'t> = Parent<Arc<Body<'t>>>;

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
pub(crate) struct Body<'t> {
    pub(in crate::semantic) class: Symbol<'t>,
    /// In the order written.
    pub(in crate::semantic) bases: Vec<Base<'t>>,
    /// In source order, from every file that adds to the type.
    pub(in crate::semantic) members: Vec<Symbol<'t>>,
    /// Why it may have any other member too.
    pub(in crate::semantic) opening: Option<Reason>,
    pub(in crate::semantic) is_enum: bool,
    by_name: FxHashMap<&'t str, Vec<Symbol<'t>>>,
}

impl<'t> Body<'t> {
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
        let is_enum = class.definition.kind == Kind::Enum;
        Self { class, bases, members, opening, is_enum, by_name }
    }

    pub(in crate::semantic) fn named(&self, name: &str) -> &[Symbol<'t>] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }
}

/// A type with all that it inherits.
pub(crate) struct Shape<'t> {
    pub(in crate::semantic) class: Symbol<'t>,
    /// The type itself and then its ancestors, in the order in which its language looks a member up.
    pub(in crate::semantic) lineage: Vec<Ancestor<'t>>,
    constructor: OnceLock<Result<Vec<Callable<'t>>, Reason>>,
}

impl<'t> Shape<'t> {
    /// The part of its lineage that is in the source.
    pub(in crate::semantic) fn bodies(&self) -> impl DoubleEndedIterator<Item = &Body<'t>> + Clone {
        self.lineage
            .iter()
            .filter_map(|ancestor| if let Parent::Declared(body) = ancestor { Some(&**body) } else { None })
    }

    /// Why some of its ancestors cannot be told.
    pub(in crate::semantic) fn gap(&self) -> Option<&Reason> {
        self.lineage
            .iter()
            .find_map(|ancestor| if let Parent::Unknown(reason) = ancestor { Some(reason) } else { None })
    }

    /// Whether it may have members that nothing in its lineage declares.
    pub(in crate::semantic) fn is_open(&self) -> bool {
        self.gap().is_some() || self.bodies().any(|body| body.opening.is_some())
    }

    /// Whether its bodies declare all that it has.
    pub(in crate::semantic) fn lists_every_member(&self) -> bool {
        !self.is_open() && self.bodies().count() == self.lineage.len()
    }

    /// The overloads that make an instance.
    pub(super) fn constructor(&self, model: &'t Model<'t>) -> Result<Vec<Callable<'t>>, Reason> {
        self.constructor.get_or_init(|| self.class.semantics().constructor(model, self)).clone()
    }
}

impl<'t> Model<'t> {
    pub(in crate::semantic) fn body(&'t self, class: Symbol<'t>) -> Arc<Body<'t>> {
        self.bodies.get_or(class.id(), || Arc::new(class.semantics().body(self, class)))
    }

    pub(in crate::semantic) fn shape(&'t self, class: Symbol<'t>) -> Arc<Shape<'t>> {
        let work = || Arc::new(Shape { class, lineage: lineage::of(self, class), constructor: OnceLock::new() });
        self.shapes.get_or(class.id(), work)
    }
}
