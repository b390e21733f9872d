//! What iteration, a subscript, an operator, `await` and `with` give.

use super::attributes::Presence;
use crate::semantic::answer::Answer;
use crate::semantic::model::Solver;
use crate::semantic::reason::Reason;
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::{Type, TypeKind};
use crate::syntax::Kind;
use crate::syntax::ast::{Literal, Operator};

const AWAITABLES: [&str; 6] = ["Awaitable", "Coroutine", "Future", "Task", "Promise", "PromiseLike"];

impl<'t> Solver<'t> {
    /// What the first of these methods that `owner` has returns.
    fn by_method(&self, owner: Type<'t>, names: &[&str], arguments: &[Type<'t>]) -> Type<'t> {
        let is_there = |presence: &Presence, ty: Type<'t>| *presence != Presence::Undeclared && ty.reason().is_none();
        let mut methods = names.iter().map(|name| self.attribute(owner, name));
        match methods.find(|method| is_there(&method.presence, method.ty)) {
            Some(method) => self.call_with(method.ty, arguments),
            None if owner.builtin().is_some() && !owner.is_any() || matches!(owner.0, TypeKind::Literal(..)) => {
                self.made_from(owner)
            }
            None => self.unknown(
                owner.class_type().map_or_else(|| self.why_unseen(owner), |it| Reason::Value(it.class.name().into())),
            ),
        }
    }

    /// Whether it is a built-in type whose first argument is the type of its items.
    pub(super) fn is_collection(&self, ty: Type<'t>) -> bool {
        let name = ty.builtin().map_or("", |(name, _)| name);
        ["Iterable", "Iterator", "Generator", "Sequence", "Set", "Stream"].iter().any(|kind| name.ends_with(kind))
            || matches!(
                name,
                "Array" | "ArrayLike" | "list" | "set" | "frozenset" | "deque" | "Collection" | "Vec" | "[]"
            )
            || matches!(name, "dict" | "Mapping" | "MutableMapping" | "OrderedDict" | "defaultdict")
    }

    /// What a loop over `items` gives, with or without `async`.
    pub(in crate::semantic) fn iterated(&self, items: Type<'t>) -> Type<'t> {
        self.deeper_type(|| {
            self.map_alternatives(self.behind_references(items), |one| match one.0 {
                _ if let Some(item) = self.semantics().item_of(self, one) => item,
                _ if one.is_builtin(&["tuple"]) => self.item_at(one, None),
                _ if self.is_collection(one) => {
                    one.arguments().first().copied().unwrap_or_else(|| self.unknown(Reason::Unsolved))
                }
                _ if self.dialect().is_structural() => {
                    let iterator = self.by_method(one, &["[Symbol.asyncIterator]", "[Symbol.iterator]"], &[]);
                    self.map_alternatives(iterator, |it| {
                        if self.is_collection(it) { self.iterated(it) } else { self.unknown(Reason::Unsolved) }
                    })
                }
                _ => self.map_alternatives(self.by_method(one, &["__iter__", "__aiter__"], &[]), |iterator| {
                    match iterator.class_type() {
                        Some(_) => self
                            .map_alternatives(self.by_method(iterator, &["__next__", "__anext__"], &[]), |it| {
                                self.promised(it).unwrap_or(it)
                            }),
                        None => self.iterated(iterator),
                    }
                }),
            })
        })
    }

    /// The item at a place of a tuple or a list, or else any of its items.
    pub(in crate::semantic) fn item_at(&self, items: Type<'t>, place: Option<usize>) -> Type<'t> {
        self.map_alternatives(self.behind_references(items), |one| {
            if let Some(field) = place.and_then(|place| self.named_tuple_field(one, place)) {
                return self.attribute(one, field).ty;
            }
            let Some(("tuple", parts)) = one.0.builtin() else {
                return match self.object_of(one).indexed.clone() {
                    indexed if self.is_collection(one) || indexed.is_empty() => self.iterated(one),
                    indexed => self.union(indexed),
                };
            };
            let is_rest = |part: &Type<'t>| {
                part.is_builtin(&["..."]) || matches!(part.0, TypeKind::Literal(Literal::Ellipsis, _))
            };
            let unwrapped = |part: Type<'t>| match part.0.builtin() {
                Some(("...", &[rest])) => self.iterated(rest),
                Some(("?", &[optional])) => optional,
                _ => part,
            };
            let fixed = &parts[..parts.iter().position(is_rest).unwrap_or(parts.len())];
            match place.and_then(|place| fixed.get(place)) {
                Some(&part) => unwrapped(part),
                None if parts.is_empty() => self.unknown(Reason::Unsolved),
                None => self.union(
                    parts
                        .iter()
                        .filter(|it| !matches!(it.0, TypeKind::Literal(Literal::Ellipsis, _)))
                        .map(|&it| unwrapped(it)),
                ),
            }
        })
    }

    fn named_tuple_field(&self, tuple: Type<'t>, place: usize) -> Option<&'t str> {
        let class = tuple
            .class_type()
            .map(|own| own.class)
            .filter(|class| self.model.mro(*class).extends_known("NamedTuple"))?;
        let mut fields =
            class.children().filter(|own| own.definition.kind == Kind::Variable && own.definition.annotation.is_some());
        fields.nth(place).map(|field| field.name())
    }

    /// `owner[key]`, as an expression.
    pub(in crate::semantic) fn subscript(&self, owner: Type<'t>, key: Type<'t>) -> Type<'t> {
        let place = match key.0 {
            TypeKind::Literal(Literal::Number(number), _) => number.parse().ok(),
            _ => None,
        };
        let may_be_range = self.dialect().has_range_values && place.is_none() && !key.is_builtin(&["usize"]);
        self.map_alternatives(self.behind_references(owner), |one| match one.0 {
            _ if self.dialect().is_structural() && key.text().is_none() && self.is_collection(one) => {
                self.iterated(one)
            }
            _ if self.dialect().is_structural() => self.indexed(one, key),
            _ if one.is_builtin(&["tuple"]) && place.is_some() => self.item_at(one, place),
            _ if key.is_builtin(&["slice"]) && one.builtin().is_some() => one,
            _ if may_be_range && one.is_builtin(&["[]", "[;]", "Vec"]) => self.made_from(one),
            _ if let Some(
                ("[]" | "[;]" | "Vec" | "VecDeque", &[item, ..]) | ("map" | "HashMap" | "BTreeMap", &[_, item, ..]),
            ) = one.builtin() =>
            {
                item
            }
            // `Shelf[Pot]` is the class, with its arguments.
            TypeKind::Class(class)
                if !self.model.mro(class.class).is_enum() && !self.model.type_parameters(class.class).is_empty() =>
            {
                one
            }
            TypeKind::Class(class) => self.unknown(Reason::Value(class.class.name().to_owned())),
            TypeKind::Instance(class) if self.model.mro(class.class).extends_known("TypedDict") => match key.text() {
                Some(name) => self.attribute(one, name).ty,
                None => self.unknown(Reason::Unsolved),
            },
            _ => self.by_method(one, &["__getitem__"], &[key]),
        })
    }

    /// What an awaitable built-in type gives.
    pub(in crate::semantic) fn promised(&self, ty: Type<'t>) -> Option<Type<'t>> {
        let (_, arguments) = ty.0.builtin().filter(|(name, _)| AWAITABLES.contains(name))?;
        Some(arguments.last().copied().unwrap_or_else(|| self.unknown(Reason::Unsolved)))
    }

    pub(in crate::semantic) fn awaited(&self, ty: Type<'t>) -> Type<'t> {
        self.map_alternatives(ty, |one| match self.promised(one) {
            Some(inner) if self.dialect().is_structural() => self.deeper_type(|| self.awaited(inner)),
            Some(inner) => inner,
            // JavaScript awaits any value, and one that is no promise stays as it is.
            None if self.dialect().is_structural() && self.object_of(one).property("then").is_none() => {
                match self.object_of(one).opening.clone() {
                    Some(reason) if one.builtin().is_none() => self.or_unknown(one, reason),
                    _ => one,
                }
            }
            None => self.unknown(
                one.class_type().map_or_else(|| self.why_unseen(one), |it| Reason::Result(it.class.name().into())),
            ),
        })
    }

    /// What `with` gives its block, with or without `async`.
    pub(in crate::semantic) fn entered(&self, manager: Type<'t>) -> Type<'t> {
        self.map_alternatives(manager, |one| match one.0.builtin() {
            Some((name, &[given, ..])) if name.ends_with("ContextManager") => given,
            _ => self.map_alternatives(self.by_method(one, &["__enter__", "__aenter__"], &[]), |it| {
                self.promised(it).unwrap_or(it)
            }),
        })
    }

    /// The field of a variant or a tuple struct that has this number.
    pub(in crate::semantic) fn tuple_field(&self, owner: Symbol<'t>, index: usize) -> Type<'t> {
        match self.semantics().tuple_field(owner, index) {
            Some(written) => self.resolve_text(written, self.scope_of(owner)),
            None => self.unknown(Reason::Value(owner.name().to_owned())),
        }
    }

    /// What Rust's `?` gives.
    pub(in crate::semantic) fn unwrapped(&self, ty: Type<'t>) -> Type<'t> {
        self.map_alternatives(ty, |one| match (one.name(), one.arguments()) {
            (Some("Result" | "Option"), &[value, ..]) if matches!(one.0, TypeKind::External(_)) => value,
            _ => self.unknown(self.why_unseen(one)),
        })
    }

    /// What Rust's `*` gives.
    fn dereferenced(&self, pointer: Type<'t>) -> Type<'t> {
        match pointer.builtin() {
            Some((_, &[target])) if pointer.is_builtin(&["&", "&mut", "*mut", "*const"]) => target,
            Some(_) => self.by_method(pointer, &["deref"], &[]),
            // An example's `&` is not kept in its type, so this may be the value itself or its `Target`.
            None => self.or_unknown(pointer, Reason::Value(format!("*{}", self.describe(pointer)))),
        }
    }

    /// The operands of one operator, from left to right.
    pub(in crate::semantic) fn operated(&self, operator: Operator, operands: &[Type<'t>]) -> Type<'t> {
        // `pots[..]` has no operand.
        if operator == Operator::Overloadable("slice") {
            return self.builtin("slice", []);
        }
        let Some((&first, rest)) = operands.split_first() else { return self.unknown(Reason::Unsolved) };
        let name = match operator {
            Operator::And if self.dialect().is_structural() => return rest.last().copied().unwrap_or(first),
            Operator::And | Operator::Or => return self.union(operands.iter().copied()),
            Operator::Await => return self.awaited(first),
            Operator::Next => return self.iterated(first),
            Operator::Deref => return self.map_alternatives(first, |one| self.dereferenced(one)),
            Operator::Try => return self.unwrapped(first),
            Operator::Not | Operator::In | Operator::InstanceOf | Operator::TypeOf => {
                return self.unknown(Reason::Reader);
            }
            Operator::Spread | Operator::Yield | Operator::Macro | Operator::Cases => {
                return self.unknown(Reason::Unsolved);
            }
            Operator::Equal if self.dialect().is_structural() => return self.unknown(Reason::Reader),
            Operator::Equal => "eq",
            Operator::Add => "add",
            Operator::BitOr => "or",
            Operator::Overloadable(name) => name,
        };
        let method = format!("__{name}__");
        if rest.is_empty() {
            return self.map_alternatives(first, |one| self.by_method(one, &[&method], &[]));
        }
        rest.iter().fold(first, |left, &right| self.map_alternatives(left, |one| self.binary(one, &method, right)))
    }

    /// The right operand takes over where the left one is built in, and may wherever it is of another class.
    fn binary(&self, left: Type<'t>, method: &str, right: Type<'t>) -> Type<'t> {
        let reflected = format!("__r{}", &method[2..]);
        let of_right = |one: Type<'t>| match (one.class_type(), left.class_type()) {
            _ if one.builtin().is_some() && !one.is_any() || matches!(one.0, TypeKind::Literal(..)) => self.never(),
            (Some(a), Some(b)) if a.class == b.class => self.never(),
            _ => self.by_method(one, &[&reflected], &[left]),
        };
        let own = left.class_type().map(|_| self.by_method(left, &[method], &[right]));
        let other = self.map_alternatives(right, of_right);
        // An operand that is the reader's own is nearly always a number, or of the same class.
        let other =
            Some(other).filter(|it| *it != self.never() && (own.is_none() || it.reason() != Some(&Reason::Reader)));
        match (own, other) {
            (None, None) => self.unknown(if left.builtin().is_some() || left.name().is_none() {
                Reason::Reader
            } else {
                self.why_unseen(left)
            }),
            _ => self.union(own.into_iter().chain(other)),
        }
    }

    /// A built-in function whose result the prelude declares, such as `next`.
    pub(in crate::semantic) fn builtin_function(&self, name: &str, owner: &str) -> Option<Type<'t>> {
        let functions = self.prelude_symbols(name, owner).into_iter().filter(|it| it.definition.kind == Kind::Function);
        Some(functions.collect::<Answer<'t>>()).filter(|found| found.is_found()).map(|found| self.type_of(&found))
    }
}
