//! Makes types, and keeps the work on one question within its limits.

use crate::base::limits;
use crate::semantic::languages::dialect::{Dialect, dialect};
use crate::semantic::model::{Query, Semantics, Solver};
use crate::semantic::reason::Reason;
use crate::semantic::ty::{External, Spelling, Type, TypeKind};
use crate::syntax::ast::Literal;

impl<'t> Solver<'t> {
    /// One for another question.
    pub(in crate::semantic) fn fresh(&self) -> Self {
        self.model.solver(self.language)
    }

    pub(in crate::semantic) fn dialect(&self) -> &'static Dialect {
        dialect(self.language)
    }

    pub(in crate::semantic) fn semantics(&self) -> &'static dyn Semantics {
        self.model.language(self.language)
    }

    pub(in crate::semantic) fn intern(&self, kind: TypeKind<'t>) -> Type<'t> {
        self.model.types.intern(kind)
    }

    pub(in crate::semantic) fn unknown(&self, reason: Reason) -> Type<'t> {
        self.intern(TypeKind::Unknown(reason))
    }

    pub(in crate::semantic) fn never(&self) -> Type<'t> {
        self.union([])
    }

    pub(in crate::semantic) fn builtin(&self, name: &str, arguments: impl IntoIterator<Item = Type<'t>>) -> Type<'t> {
        let (name, arguments) = (name.into(), arguments.into_iter().collect());
        self.intern(TypeKind::External(External {
            name,
            arguments,
            unseen: None,
            is_builtin: true,
            language: self.language,
        }))
    }

    pub(in crate::semantic) fn literal(&self, literal: &Literal, spelling: Spelling) -> Type<'t> {
        match literal {
            Literal::Null => self.builtin(if self.dialect().is_structural() { "null" } else { "None" }, []),
            other => self.intern(TypeKind::Literal(other.clone(), spelling)),
        }
    }

    /// The type of a key or another string that is not written as a type.
    pub(in crate::semantic) fn text(&self, text: &str) -> Type<'t> {
        self.intern(TypeKind::Literal(Literal::Text(text.into()), Spelling::Inferred))
    }

    /// In the order given, without repeats. One unknown alternative stands for all.
    pub(in crate::semantic) fn union(&self, types: impl IntoIterator<Item = Type<'t>>) -> Type<'t> {
        let mut types = types.into_iter().peekable();
        let first = types.next();
        if let (Some(only), None) = (first, types.peek()) {
            return only;
        }
        let (mut all, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        let mut unknown: Option<usize> = None;
        for whole in first.into_iter().chain(types) {
            let parts = if let TypeKind::Union(parts) = whole.0 { parts } else { std::slice::from_ref(&whole) };
            for &part in parts.iter().filter(|part| seen.insert(**part)) {
                match (part.reason(), unknown) {
                    // Uses of the reader's own values are not counted, so any other unknown takes its place.
                    (Some(Reason::Reader), Some(_)) => {}
                    (Some(_), Some(index))
                        if all.get(index).and_then(|it: &Type<'t>| it.reason()) == Some(&Reason::Reader) =>
                    {
                        all[index] = part
                    }
                    (Some(_), Some(_)) => {}
                    (reason, _) => {
                        unknown = unknown.or(reason.map(|_| all.len()));
                        all.push(part);
                    }
                }
            }
        }
        // Each call in a chain may double a union that its result carries along.
        let is_counted = |part: &&Type<'t>| !matches!(part.0, TypeKind::Literal(..));
        if all.len() > limits::UNION && all.iter().filter(is_counted).count() > limits::UNION {
            return self.unknown(Reason::Limit);
        }
        if let [only] = all[..] { only } else { self.intern(TypeKind::Union(all.into())) }
    }

    /// `ty`, or something else for this reason.
    pub(in crate::semantic) fn or_unknown(&self, ty: Type<'t>, reason: Reason) -> Type<'t> {
        self.union([ty, self.unknown(reason)])
    }

    /// Takes one step down; `None` past a limit.
    pub(in crate::semantic) fn deeper<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        if self.depth.get() >= limits::TYPE_DEPTH || !self.spend(1) {
            return None;
        }
        self.depth.set(self.depth.get() + 1);
        let result = stacker::maybe_grow(256 << 10, 4 << 20, work);
        self.depth.set(self.depth.get() - 1);
        Some(result)
    }

    /// Counts some steps, and tells whether they are within the limit.
    pub(in crate::semantic) fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get() + steps);
        self.steps.get() <= limits::TYPE_STEPS
    }

    pub(in crate::semantic) fn deeper_type(&self, work: impl FnOnce() -> Type<'t>) -> Type<'t> {
        self.deeper(work).unwrap_or_else(|| self.unknown(Reason::Limit))
    }

    /// The answer to `query`. One that is asked from the top has all the limits to itself, and so can be shared.
    pub(in crate::semantic) fn remembered(&self, query: Query<'t>, work: impl Fn(&Self) -> Type<'t>) -> Type<'t> {
        let locally = |solver: &Self| {
            if let Some(&known) = solver.queries.borrow().get(&query) {
                return known;
            }
            // A cycle that comes back to this query gets unknown.
            solver.queries.borrow_mut().insert(query.clone(), solver.unknown(Reason::Limit));
            let answer = solver.deeper_type(|| work(solver));
            solver.queries.borrow_mut().insert(query.clone(), answer);
            answer
        };
        match self.depth.get() {
            0 => self.model.memos.queries.get_or(query.clone(), || locally(&self.fresh())),
            _ => locally(self),
        }
    }
}
