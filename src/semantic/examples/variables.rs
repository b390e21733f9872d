//! What the names in an example stand for. Imports carry to later fences and pages, and variables to later fences.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::pairing::Pairing;
use super::values::{Evaluated, Premise, Trail};
use crate::base::limits;
use crate::base::memo::address;
use crate::base::text::is_among;
use crate::semantic::languages::dialect::Dialect;
use crate::semantic::ty::Type;
use crate::syntax::ast::{Expr, ExprKind, Import, Node, Stmt, StmtKind, Store, walk};

#[derive(Clone)]
pub(super) struct Local<'t> {
    /// `None` where nothing is known of it.
    pub(super) value: Option<Evaluated<'t>>,
    /// The module and names that it was imported by.
    pub(super) import: Option<String>,
    /// It may hold something else by now.
    pub(super) is_changed: bool,
}

impl<'t> Local<'t> {
    pub(super) const UNKNOWN: Self = Self { value: None, import: None, is_changed: false };

    pub(super) fn of(value: Evaluated<'t>) -> Self {
        Self { value: Some(value), ..Self::UNKNOWN }
    }
}

/// What the fences of a page so far have imported and assigned, in one language.
#[derive(Clone, Default)]
pub(crate) struct Imports<'a, 't> {
    names: FxHashMap<&'a str, Local<'t>>,
    /// The modules whose every name is imported.
    stars: Vec<(String, Trail<'t>)>,
    /// Those of the skill's first page.
    inherited: Option<Arc<Self>>,
    /// The names that have stood for different things, and so mean nothing on another page.
    reused: Vec<&'a str>,
    /// The names that some fence of the page uses without binding them, each with all that the page binds it to.
    awaited: FxHashMap<&'a str, Bound<'t>>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Bound<'t> {
    /// Not yet, or to a library's value whose type is lost.
    Nothing,
    /// The alternatives of a type, without their type arguments.
    To(Vec<Type<'t>>),
    Differently,
}

/// Whether a later fence means the same by a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    Sure,
    /// Within the section.
    Likely,
    Open,
}

impl<'a, 't> Imports<'a, 't> {
    /// Its names, as another page may take them up. There a variable is a guess that needs support.
    pub(crate) fn shared(mut self, pairing: Pairing) -> Arc<Self> {
        for (name, local) in self.names.iter_mut().filter(|(_, local)| local.import.is_none()) {
            let is_guessed = pairing == Pairing::Paired && matches!(self.awaited.get(name), Some(Bound::To(_)));
            local.value = local
                .value
                .take()
                .filter(|_| is_guessed)
                .map(|it| it.with(|trail| trail.premises.add(name, Premise::OF_ANOTHER_PAGE)));
        }
        self.names.extend(self.reused.drain(..).map(|name| (name, Local::UNKNOWN)));
        self.stars.clear();
        Arc::new(self)
    }

    pub(crate) fn after(first_page: Arc<Self>) -> Self {
        Self { inherited: Some(first_page), ..Self::default() }
    }

    /// Announces a fence that comes later on the page.
    pub(crate) fn expect(&mut self, fence: &'a [Stmt]) {
        let bound = FxHashSet::from_iter(bound_in(fence, Node::bound_names));
        let mut wanted = looked_into(fence);
        // `pot = pot.glaze()` goes on with the variable too.
        wanted.retain(|name| !bound.contains(name) || is_read_first(fence, name));
        self.awaited.extend(wanted.into_iter().map(|name| (name, Bound::Nothing)));
    }

    pub(super) fn is_bound_differently(&self, name: &str) -> bool {
        self.awaited.get(name) == Some(&Bound::Differently)
    }

    fn note(&mut self, name: &str, bound: Bound<'t>) {
        if let Some(known) = self.awaited.get_mut(name).filter(|known| bound != Bound::Nothing && **known != bound) {
            *known = if *known == Bound::Nothing { bound } else { Bound::Differently };
        }
    }

    fn get(&self, name: &str) -> Option<&Local<'t>> {
        self.names.get(name).or_else(|| self.inherited.as_ref()?.get(name))
    }
}

/// The scopes of one fence.
pub(super) struct Variables<'i, 'a, 't> {
    carried: &'i mut Imports<'a, 't>,
    /// An import of all names from out of sight may have replaced any that was carried.
    is_eclipsed: bool,
    /// The fence's own first.
    scopes: Vec<LocalScope<'a, 't>>,
    /// The variables that other scopes assign too.
    shared: FxHashSet<&'a str>,
    hoists_variables: bool,
}

struct LocalScope<'a, 't> {
    names: FxHashMap<&'a str, Local<'t>>,
    /// How often its code binds each name, other than by an import.
    assignments: FxHashMap<&'a str, usize>,
}

impl<'a> LocalScope<'a, '_> {
    fn of(body: &'a [Stmt]) -> Self {
        let mut assignments = FxHashMap::default();
        bound_in(body, Node::bound_names).into_iter().for_each(|name| *assignments.entry(name).or_default() += 1);
        Self { names: FxHashMap::default(), assignments }
    }
}

pub(super) fn imports_of(node: Node<'_>) -> &[Import] {
    if let Node::Stmt(statement) = node { statement.imports() } else { &[] }
}

/// The names that a function, a class or a comprehension binds for itself.
pub(super) fn local_names(node: Node<'_>) -> Vec<&str> {
    let (patterns, types): (Vec<_>, &[_]) = match node {
        Node::Function(it) => (it.parameters.iter().map(|own| &own.pattern).collect(), &it.type_parameters),
        Node::Class(it) => (Vec::new(), &it.type_parameters),
        Node::Stmt(Stmt { kind: StmtKind::Alias(it), .. }) => (Vec::new(), &it.type_parameters),
        Node::Expr(Expr { kind: ExprKind::Comprehension(it), .. }) => {
            (it.clauses.iter().map(|own| &own.target).collect(), &[])
        }
        _ => return Vec::new(),
    };
    patterns
        .into_iter()
        .flat_map(Expr::targets)
        .filter_map(Expr::name)
        .chain(types.iter().map(|own| &*own.name))
        .collect()
}

/// The `names` of each node that runs in the scope of `body`.
pub(super) fn bound_in<'a>(body: &'a [Stmt], names: impl Fn(Node<'a>) -> Vec<&'a str>) -> Vec<&'a str> {
    let mut all = Vec::new();
    walk(body, &mut |node| {
        all.extend(names(node));
        !node.is_scope()
    });
    all
}

/// Whether the first statement that has `name` does more than bind it.
fn is_read_first(fence: &[Stmt], name: &str) -> bool {
    let binds = |statement: &Stmt| bound_in(std::slice::from_ref(statement), Node::bound_names).contains(&name);
    let end = fence.iter().take(limits::CHAIN).position(binds);
    end.is_some_and(|end| looked_into(&fence[..=end]).contains(name))
}

/// The variables that are read other than as a whole argument.
pub(super) fn looked_into(fence: &[Stmt]) -> FxHashSet<&str> {
    let (mut names, mut skipped) = (FxHashSet::default(), FxHashSet::default());
    walk(fence, &mut |node| {
        skipped.extend(node.targets().into_iter().map(address));
        match node {
            Node::Stmt(Stmt { kind: StmtKind::Expr(shown), .. }) => skipped.extend([address(shown)]),
            Node::Expr(expr) if let Some(call) = expr.call() => {
                // `next(pots)` hands on an item.
                let is_handed_on =
                    call.callee.name().is_some_and(|name| is_among("enumerate iter list next reversed sorted", name));
                skipped
                    .extend(call.arguments.iter().filter(|_| !is_handed_on).map(|argument| address(&argument.value)));
            }
            Node::Expr(expr) => names.extend(expr.name().filter(|_| !skipped.contains(&address(expr)))),
            _ => {}
        }
        true
    });
    names
}

impl<'i, 'a, 't> Variables<'i, 'a, 't> {
    pub(super) fn new(carried: &'i mut Imports<'a, 't>, fence: &'a [Stmt], dialect: &Dialect) -> Self {
        let (mut scope, mut shared) = (LocalScope::of(fence), FxHashSet::default());
        walk(fence, &mut |node| {
            match node {
                Node::Stmt(Stmt { kind: StmtKind::Global(names), .. }) => {
                    shared.extend(names.iter().map(|name| &**name))
                }
                Node::Stmt(Stmt { kind: StmtKind::Variable(it), .. }) if it.store == Store::Overwrite => {
                    shared.extend(node.bound_names())
                }
                Node::Expr(_) => shared.extend(node.bound_names()),
                _ => {}
            }
            true
        });
        // A declaration counts above its place too.
        let declared = fence
            .iter()
            .filter(|it| matches!(it.kind, StmtKind::Function(_) | StmtKind::Class(_) | StmtKind::Alias(_)));
        let declared = declared.filter(|it| !dialect.types_are_values || !matches!(it.kind, StmtKind::Class(_)));
        scope.names.extend(declared.flat_map(|it| Node::Stmt(it).bound_names()).map(|name| (name, Local::UNKNOWN)));
        Self { carried, is_eclipsed: false, scopes: vec![scope], shared, hoists_variables: dialect.hoists_variables }
    }

    /// `None` if nothing binds `name`.
    pub(super) fn get(&self, name: &str) -> Option<Local<'t>> {
        for (distance, scope) in self.scopes.iter().rev().enumerate() {
            let own = scope.names.get(name);
            // A function may run after any later assignment.
            let done = usize::from(own.is_some_and(|local| local.import.is_none()));
            let may_change = distance > 0 && scope.assignments.get(name).is_some_and(|&count| count > done);
            if may_change || done > 0 && self.shared.contains(name) {
                return Some(Local { is_changed: true, ..own.cloned().unwrap_or(Local::UNKNOWN) });
            } else if own.is_some() {
                return own.cloned();
            }
        }
        if self.is_eclipsed { Some(Local::UNKNOWN) } else { self.carried.get(name).cloned() }
    }

    pub(super) fn set(&mut self, name: &'a str, local: Local<'t>) {
        self.replace(name, Some(local));
    }

    /// In the present scope alone. It gives what was there.
    pub(super) fn replace(&mut self, name: &'a str, local: Option<Local<'t>>) -> Option<Local<'t>> {
        let names = &mut self.scopes.last_mut()?.names;
        match local {
            Some(local) => names.insert(name, local),
            None => names.remove(name),
        }
    }

    /// What the present scope itself has bound `name` to.
    pub(super) fn own(&self, name: &str) -> Option<Local<'t>> {
        self.scopes.last()?.names.get(name).cloned()
    }

    /// Notes that a variable may hold a value of another type from here on.
    pub(super) fn doubt(&mut self, name: &'a str) {
        if let Some(local) = self.get(name).filter(|local| local.import.is_none()) {
            self.set(name, Local { is_changed: true, ..local });
        }
    }

    /// Whether a later fence may go on with this variable.
    pub(super) fn is_awaited(&self, name: &str) -> bool {
        self.carried.awaited.contains_key(name)
    }

    pub(super) fn note(&mut self, name: &str, bound: Bound<'t>) {
        self.carried.note(name, bound);
    }

    pub(super) fn eclipse(&mut self) {
        self.is_eclipsed = true;
    }

    pub(super) fn add_star(&mut self, import: String, module: Trail<'t>) {
        self.carried.stars.retain(|(earlier, _)| *earlier != import);
        self.carried.stars.push((import, module));
    }

    /// The latest first.
    pub(super) fn stars(&self) -> impl Iterator<Item = &Trail<'t>> {
        self.carried.stars.iter().rev().map(|(_, module)| module)
    }

    /// The scope of `node`, whose code is `body`.
    pub(super) fn enter(&mut self, node: Node<'a>, body: &'a [Stmt]) {
        let mut scope = LocalScope::of(body);
        local_names(node).into_iter().for_each(|name| *scope.assignments.entry(name).or_default() += 1);
        // In Go's `kiln := kiln.New()`, the second name is still the package.
        let hoisted = |node: Node<'a>| match node {
            Node::Stmt(Stmt { kind: StmtKind::Variable(_), .. }) if !self.hoists_variables => Vec::new(),
            _ => node.bound_names(),
        };
        let names = bound_in(body, hoisted).into_iter().chain(local_names(node));
        scope.names.extend(names.map(|name| (name, Local::UNKNOWN)));
        self.scopes.push(scope);
    }

    pub(super) fn leave(&mut self) {
        self.scopes.pop();
    }

    /// Hands the fence's imports and variables on. Any other definition hides a name from here on, and so does
    /// whatever else a later fence may mean by it.
    pub(super) fn finish(mut self, section_end: u32, meaning: impl Fn(&str) -> Meaning, lost: Type<'t>) {
        self.carried.stars.retain(|_| !self.is_eclipsed);
        for (name, variable) in self.scopes.swap_remove(0).names {
            let meaning = meaning(name);
            let variable = match variable.value {
                Some(value) if variable.import.is_some() && meaning == Meaning::Likely => {
                    Local { value: Some(value.with(|trail| trail.premises.add(name, section_end))), ..variable }
                }
                // Its uses are still counted, as unverifiable.
                Some(value) if variable.import.is_some() && meaning == Meaning::Open => {
                    Local::of(value.giving(lost, ""))
                }
                _ if meaning == Meaning::Open => Local::UNKNOWN,
                None if meaning == Meaning::Likely => Local::UNKNOWN,
                _ if variable.import.is_some() => variable,
                Some(value) if self.carried.awaited.contains_key(name) && value.premises() < limits::PREMISES => {
                    Local { value: Some(value.with(|trail| trail.premises.add(name, section_end))), ..variable }
                }
                _ => Local::UNKNOWN,
            };
            if self.carried.get(name).is_some_and(|earlier| earlier.import != variable.import) {
                self.carried.reused.push(name);
            }
            self.carried.names.insert(name, variable);
        }
    }
}
