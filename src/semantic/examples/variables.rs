//! What the names in an example stand for. Imports carry to later fences, and variables do not.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Held;
use crate::syntax::example::Node;

#[derive(Clone)]
pub(super) struct Variable<'t> {
    /// `None` for all that is not a library's.
    pub(super) held: Option<Held<'t>>,
    /// The module and names that it was imported by.
    pub(super) import: Option<String>,
}

impl Variable<'_> {
    pub(super) const UNKNOWN: Self = Self { held: None, import: None };
}

/// What the fences so far have imported in one language.
#[derive(Default)]
pub(crate) struct Imports<'a, 't> {
    names: FxHashMap<&'a str, Variable<'t>>,
    /// The modules whose every name is imported.
    stars: Vec<(String, Held<'t>)>,
    /// Those of the skill's first page.
    inherited: Option<Arc<Self>>,
    /// The names that have stood for different things, and so mean nothing on another page.
    reused: Vec<&'a str>,
}

impl<'a, 't> Imports<'a, 't> {
    /// Its names, as another page may take them up.
    pub(crate) fn shared(mut self) -> Arc<Self> {
        self.names.extend(self.reused.drain(..).map(|name| (name, Variable::UNKNOWN)));
        self.stars.clear();
        Arc::new(self)
    }

    pub(crate) fn after(first_page: Arc<Self>) -> Self {
        Self { inherited: Some(first_page), ..Self::default() }
    }

    fn get(&self, name: &str) -> Option<&Variable<'t>> {
        self.names.get(name).or_else(|| self.inherited.as_ref()?.get(name))
    }
}

/// The scopes of one fence.
pub(super) struct Variables<'i, 'a, 't> {
    carried: &'i mut Imports<'a, 't>,
    /// An import of all names from out of sight may have replaced any that was carried.
    is_eclipsed: bool,
    /// The fence's own first.
    scopes: Vec<Scope<'a, 't>>,
    /// The variables that other scopes assign too.
    shared: FxHashSet<&'a str>,
}

struct Scope<'a, 't> {
    names: FxHashMap<&'a str, Variable<'t>>,
    /// How often its code binds each name, other than by an import.
    assignments: FxHashMap<&'a str, usize>,
}

impl<'a> Scope<'a, '_> {
    fn of(parts: &[Node<'a>]) -> Self {
        let mut assignments = FxHashMap::default();
        assigned_in(parts).into_iter().for_each(|name| *assignments.entry(name).or_default() += 1);
        Self { names: FxHashMap::default(), assignments }
    }
}

/// The names that `parts` bind in their own scope, other than by an import.
pub(super) fn assigned_in<'a>(parts: &[Node<'a>]) -> Vec<&'a str> {
    let mut names = Vec::new();
    let mut note = |node: &Node<'a>| {
        if !matches!(node, Node::Import(_)) {
            names.extend(node.bindings());
        }
        !matches!(node, Node::Scope(_))
    };
    parts.iter().for_each(|part| part.walk(&mut note));
    names
}

impl<'i, 'a, 't> Variables<'i, 'a, 't> {
    pub(super) fn new(carried: &'i mut Imports<'a, 't>, fence: &Node<'a>) -> Self {
        let (mut scope, mut shared) = (Scope::of(std::slice::from_ref(fence)), FxHashSet::default());
        fence.walk(&mut |node| {
            match node {
                Node::Shares(name) => shared.extend([*name]),
                // A declaration counts above its place too.
                Node::Bind(name, value)
                    if matches!(**value, Node::Scope(_)) && scope.assignments.contains_key(name) =>
                {
                    scope.names.insert(name, Variable::UNKNOWN);
                }
                _ => {}
            }
            true
        });
        Self { carried, is_eclipsed: false, scopes: vec![scope], shared }
    }

    /// `None` if nothing binds `name`.
    pub(super) fn get(&self, name: &str) -> Option<Variable<'t>> {
        for (distance, scope) in self.scopes.iter().rev().enumerate() {
            let own = scope.names.get(name);
            // A function may run after any later assignment.
            let done = usize::from(own.is_some_and(|variable| variable.import.is_none()));
            let may_change = distance > 0 && scope.assignments.get(name).is_some_and(|&count| count > done);
            if may_change || done > 0 && self.shared.contains(name) {
                return Some(Variable::UNKNOWN);
            } else if own.is_some() {
                return own.cloned();
            }
        }
        if self.is_eclipsed { Some(Variable::UNKNOWN) } else { self.carried.get(name).cloned() }
    }

    pub(super) fn set(&mut self, name: &'a str, variable: Variable<'t>) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.names.insert(name, variable);
        }
    }

    /// The names that `parts` import, and that the present scope has already bound.
    pub(super) fn imported_again_in(&self, parts: &[Node<'a>]) -> Vec<&'a str> {
        let mut names = Vec::new();
        let mut note = |node: &Node<'a>| {
            if let Node::Import(import) = node {
                names.extend(import.binding.name());
            }
            !matches!(node, Node::Scope(_) | Node::Guarded(_))
        };
        parts.iter().for_each(|part| part.walk(&mut note));
        names.retain(|name| self.scopes.last().is_some_and(|scope| scope.names.contains_key(name)));
        names
    }

    pub(super) fn eclipse(&mut self) {
        self.is_eclipsed = true;
    }

    pub(super) fn forget(&mut self, names: &[&'a str]) {
        names.iter().for_each(|name| self.set(name, Variable::UNKNOWN));
    }

    pub(super) fn add_star(&mut self, import: String, module: Held<'t>) {
        self.carried.stars.retain(|(earlier, _)| *earlier != import);
        self.carried.stars.push((import, module));
    }

    /// The latest first.
    pub(super) fn stars(&self) -> impl Iterator<Item = &Held<'t>> {
        self.carried.stars.iter().rev().map(|(_, module)| module)
    }

    pub(super) fn enter(&mut self, parts: &[Node<'a>]) {
        let mut scope = Scope::of(parts);
        scope.names.extend(scope.assignments.keys().map(|name| (*name, Variable::UNKNOWN)));
        self.scopes.push(scope);
    }

    pub(super) fn leave(&mut self) {
        self.scopes.pop();
    }

    /// Hands the fence's imports on. A variable or definition of the same name hides one from here on, and so does
    /// whatever else a later fence `may_mean` by it.
    pub(super) fn finish(mut self, may_mean: impl Fn(&str) -> bool) {
        for (name, variable) in self.scopes.swap_remove(0).names {
            let variable = if variable.import.is_some() && !may_mean(name) { variable } else { Variable::UNKNOWN };
            if self.carried.get(name).is_some_and(|earlier| earlier.import != variable.import) {
                self.carried.reused.push(name);
            }
            self.carried.names.insert(name, variable);
        }
    }
}
