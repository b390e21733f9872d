//! The members of a structural type, with all that it extends, is intersected with or is mapped from.

use rustc_hash::FxHashMap;

use super::reason::Reason;
use super::symbol::Symbol;
use super::ty::{Overload, Scope, Type};
use crate::syntax::ast::{Expr, Member};

#[derive(Clone, Default)]
pub(crate) struct ObjectType<'t> {
    properties: Vec<Property<'t>>,
    by_name: FxHashMap<&'t str, usize>,
    pub(in crate::semantic) calls: Vec<Overload<'t>>,
    pub(in crate::semantic) constructs: Vec<Overload<'t>>,
    /// What its index signatures give.
    pub(in crate::semantic) indexed: Vec<Type<'t>>,
    /// The expressions that name other members. Nearly all are symbols.
    pub(in crate::semantic) computed: Vec<(&'t Expr, Scope<'t>)>,
    /// Why it may have any other member too.
    pub(in crate::semantic) opening: Option<Reason>,
    /// Why a part of an intersection, which may add overloads to any method, is out of sight.
    pub(in crate::semantic) unseen_part: Option<Reason>,
    /// The classes and interfaces that it takes members from.
    pub(in crate::semantic) classes: Vec<Symbol<'t>>,
}

#[derive(Clone)]
pub(crate) struct Property<'t> {
    pub(in crate::semantic) name: &'t str,
    pub(in crate::semantic) is_required: bool,
    /// Its overloads, or what several parts of a type declare under its name.
    pub(in crate::semantic) declarations: Vec<(&'t Member, Scope<'t>)>,
    /// Its type, where that is not the declared one.
    pub(in crate::semantic) types: Vec<Type<'t>>,
}

impl<'t> ObjectType<'t> {
    pub(in crate::semantic) fn open(reason: Reason) -> Self {
        Self { opening: Some(reason), ..Self::default() }
    }

    pub(in crate::semantic) fn properties(&self) -> &[Property<'t>] {
        &self.properties
    }

    pub(in crate::semantic) fn property(&self, name: &str) -> Option<&Property<'t>> {
        self.by_name.get(name).map(|&index| &self.properties[index])
    }

    /// `{}` takes any object, and an empty interface is there for others to add to.
    pub(in crate::semantic) fn is_empty(&self) -> bool {
        self.properties.is_empty() && self.calls.is_empty() && self.constructs.is_empty() && self.computed.is_empty()
    }

    /// Adds a property beside any of the same name.
    pub(in crate::semantic) fn add(&mut self, property: Property<'t>) {
        match self.by_name.get(property.name) {
            Some(&index) => {
                let known = &mut self.properties[index];
                known.is_required |= property.is_required;
                // A diamond of bases gives the same declaration twice.
                let is_new = |(new, scope): &(&Member, Scope<'t>)| {
                    !known.declarations.iter().any(|old| std::ptr::eq(old.0, *new) && old.1 == *scope)
                };
                let new: Vec<_> = property.declarations.into_iter().filter(is_new).collect();
                known.declarations.extend(new);
                known
                    .types
                    .extend(property.types.into_iter().filter(|ty| !known.types.contains(ty)).collect::<Vec<_>>());
            }
            None => {
                self.by_name.insert(property.name, self.properties.len());
                self.properties.push(property);
            }
        }
    }

    /// Takes on all of `other` but the properties that `is_hidden` names.
    pub(in crate::semantic) fn absorb(&mut self, other: &Self, is_hidden: impl Fn(&str) -> bool) {
        fn join<T: Copy + PartialEq>(own: &mut Vec<T>, more: &[T]) {
            let new: Vec<_> = more.iter().copied().filter(|item| !own.contains(item)).collect();
            own.extend(new);
        }
        other.properties.iter().filter(|it| !is_hidden(it.name)).for_each(|property| self.add(property.clone()));
        join(&mut self.calls, &other.calls);
        join(&mut self.constructs, &other.constructs);
        join(&mut self.indexed, &other.indexed);
        join(&mut self.classes, &other.classes);
        self.computed.extend(other.computed.iter().filter(|_| self.computed.len() < 256).collect::<Vec<_>>());
        self.unseen_part = self.unseen_part.take().or_else(|| other.unseen_part.clone());
        self.opening = self.opening.take().or_else(|| other.opening.clone());
    }

    /// Only the properties that `keep` takes stay required.
    pub(in crate::semantic) fn require_only(&mut self, keep: impl Fn(&str) -> bool) {
        self.properties.iter_mut().for_each(|property| property.is_required &= keep(property.name));
    }
}
