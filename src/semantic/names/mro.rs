//! The order in which a member is looked for among a type's ancestors.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::limits;
use crate::base::memo::address;
use crate::semantic::class::{Ancestor, Base, ClassBody, Mro};
use crate::semantic::languages::dialect::Inheritance;
use crate::semantic::model::Model;
use crate::semantic::reason::Reason;
use crate::semantic::symbol::{Symbol, SymbolId};

impl<'t> Model<'t> {
    pub(in crate::semantic) fn body(&'t self, class: Symbol<'t>) -> Arc<ClassBody<'t>> {
        self.memos.bodies.get_or(class, || Arc::new(self.language_of(class).body(self, class)))
    }

    /// All the declarations that make one type with `class`, in order.
    pub(in crate::semantic) fn merged(&'t self, class: Symbol<'t>) -> Arc<[Symbol<'t>]> {
        self.memos.merged.get_or(class, || self.language_of(class).merged(self, class).into())
    }

    pub(in crate::semantic) fn mro(&'t self, class: Symbol<'t>) -> Arc<Mro<'t>> {
        self.memos.mros.get_or(class, || Arc::new(Mro { class, ancestors: ancestors(self, class) }))
    }
}

fn ancestors<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Vec<Ancestor<'t>> {
    let order = match class.dialect().inheritance {
        Inheritance::Linearised => {
            let mut linearisation = Linearisation { model, path: Vec::new(), known: FxHashMap::default() };
            linearisation.of(class).unwrap_or_else(|reason| vec![Base::Declared(class), Base::Unknown(reason)])
        }
        Inheritance::NearestFirst => nearest_first(model, class),
    };
    let ancestor = |base| match base {
        Base::Declared(class) => Ancestor::Declared(model.body(class)),
        Base::Known(name, known) => Ancestor::Known(name, known),
        Base::Unknown(reason) => Ancestor::Unknown(reason),
    };
    order.into_iter().map(ancestor).collect()
}

/// Generation by generation. What is out of sight goes last in its own: it can hide a member of a later generation, but
/// cannot take the place of one beside it unnoticed.
fn nearest_first<'t>(model: &'t Model<'t>, class: Symbol<'t>) -> Vec<Base<'t>> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    let mut generation = vec![Base::Declared(class)];
    while !generation.is_empty() {
        generation.sort_by_key(|base| matches!(base, Base::Unknown(_)));
        for base in std::mem::take(&mut generation) {
            match base {
                _ if order.len() > limits::ANCESTORS => {
                    order.push(Base::Unknown(Reason::Limit));
                    return order;
                }
                Base::Declared(class) if !seen.insert(class.id()) => continue,
                Base::Declared(class) => generation.extend(model.body(class).bases.iter().cloned()),
                Base::Known(..) | Base::Unknown(_) => {}
            }
            order.push(base);
        }
    }
    order
}

/// The C3 linearisation: each class before its bases, and bases in the order that every subclass writes them.
struct Linearisation<'t> {
    model: &'t Model<'t>,
    /// The classes whose order is being worked out.
    path: Vec<SymbolId>,
    known: FxHashMap<SymbolId, Vec<Base<'t>>>,
}

impl<'t> Linearisation<'t> {
    fn of(&mut self, class: Symbol<'t>) -> Result<Vec<Base<'t>>, Reason> {
        let (body, inconsistent) = (self.model.body(class), || Reason::Hierarchy(class.name().to_owned()));
        if let Some(order) = self.known.get(&class.id()) {
            return Ok(order.clone());
        } else if self.path.contains(&class.id()) {
            return Err(inconsistent());
        } else if self.path.len() >= limits::CHAIN || self.known.len() + body.bases.len() > limits::ANCESTORS {
            return Err(Reason::Limit);
        }
        self.path.push(class.id());
        let mut lists = Vec::new();
        for base in &body.bases {
            lists.push(if let Base::Declared(base) = base { self.of(*base)? } else { vec![base.clone()] });
        }
        self.path.pop();
        lists.push(body.bases.clone());
        if lists.iter().any(|list| list.len() > limits::ANCESTORS) {
            return Err(Reason::Limit);
        }
        let mut order = vec![Base::Declared(class)];
        order.extend(merge(&lists).ok_or_else(inconsistent)?);
        self.known.insert(class.id(), order.clone());
        Ok(order)
    }
}

/// Takes, again and again, the first head that is in no list's tail.
fn merge<'t>(lists: &[Vec<Base<'t>>]) -> Option<Vec<Base<'t>>> {
    let mut in_tails = FxHashMap::<_, usize>::default();
    for base in lists.iter().flat_map(|list| list.iter().skip(1)) {
        *in_tails.entry(Identity::of(base)).or_default() += 1;
    }
    let (mut rests, mut merged): (Vec<_>, _) = (lists.iter().map(Vec::as_slice).collect(), Vec::new());
    while rests.iter().any(|rest| !rest.is_empty()) {
        let is_free = |head: &&Base<'t>| in_tails.get(&Identity::of(head)).is_none_or(|&count| count == 0);
        let next = rests.iter().filter_map(|rest| rest.first()).find(is_free)?;
        for rest in rests.iter_mut().filter(|rest| rest.first().map(Identity::of) == Some(Identity::of(next))) {
            *rest = &rest[1..];
            if let Some(count) = rest.first().and_then(|head| in_tails.get_mut(&Identity::of(head))) {
                *count -= 1;
            }
        }
        merged.push(next.clone());
    }
    Some(merged)
}

/// What tells one base from another. Those that are out of sight go by their spelling.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'b> {
    Declared(SymbolId),
    Known(&'b str, usize),
    Reason(&'b Reason),
}

impl<'b> Identity<'b> {
    fn of(base: &'b Base<'_>) -> Self {
        match base {
            Base::Declared(class) => Self::Declared(class.id()),
            Base::Known(name, known) => Self::Known(name, address(*known)),
            Base::Unknown(reason) => Self::Reason(reason),
        }
    }
}
