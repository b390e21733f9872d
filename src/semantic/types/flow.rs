//! Which statements of a body may run, given what is known, and which of them bind a variable.

use crate::base::text::Span;
use crate::syntax::ast::{Expr, ExprKind, Import, Node, Operator, Stmt, StmtKind, Store};

/// What is known of one run of a body.
pub(in crate::semantic) trait Facts<'t> {
    /// Whether a test holds, where it is no `and`, `or` or `not`.
    fn holds(&self, _test: &'t Expr, _before: &Flow<'t>) -> Option<bool> {
        None
    }

    /// Whether a statement surely raises, though it is no `raise`.
    fn raises(&self, _statement: &'t Stmt, _before: &Flow<'t>) -> bool {
        false
    }
}

/// Nothing is known.
impl Facts<'_> for () {}

#[derive(Default)]
pub(in crate::semantic) struct Flow<'t> {
    /// In source order, without those of the functions and classes in it.
    pub(in crate::semantic) statements: Vec<Reached<'t>>,
    /// Some path runs off the end.
    pub(in crate::semantic) falls_through: bool,
}

pub(in crate::semantic) struct Reached<'t> {
    pub(in crate::semantic) statement: &'t Stmt,
    /// The block that it stands in. If it runs, it has run before all that follows it there.
    block: Span,
    is_in_loop: bool,
    expressions: Vec<&'t Expr>,
    binds: Vec<(&'t str, Bound<'t>)>,
}

impl<'t> Reached<'t> {
    fn binding(&self, variable: &str) -> Option<Bound<'t>> {
        self.binds.iter().find(|(name, _)| *name == variable).map(|(_, bound)| *bound)
    }

    /// Whether it has surely run once the code at `offset` does.
    pub(in crate::semantic) fn has_run_before(&self, offset: usize) -> bool {
        self.statement.span.start < offset && self.block.contains(&offset)
    }
}

/// What one statement gives a variable.
#[derive(Clone, Copy)]
pub(in crate::semantic) enum Bound<'t> {
    Value(&'t Expr),
    /// An item of what a loop goes through.
    Item(&'t Expr),
    /// In any other way.
    By(&'t Stmt),
}

impl<'t> Flow<'t> {
    pub(in crate::semantic) fn of(body: &'t [Stmt], facts: &dyn Facts<'t>) -> Self {
        let mut flow = Self::default();
        flow.falls_through = flow.add(body, facts, false);
        flow
    }

    /// Tells whether its end may be reached.
    fn add(&mut self, body: &'t [Stmt], facts: &dyn Facts<'t>, is_in_loop: bool) -> bool {
        let block = body.first().zip(body.last()).map_or(0..0, |(first, last)| first.span.start..last.span.end);
        body.iter().all(|statement| {
            if facts.raises(statement, self) {
                return false;
            }
            let expressions = own_expressions(statement);
            let binds = bound_by(statement, &expressions);
            self.statements.push(Reached { statement, block: block.clone(), is_in_loop, expressions, binds });
            self.add_parts(statement, facts, is_in_loop)
        })
    }

    fn add_parts(&mut self, statement: &'t Stmt, facts: &dyn Facts<'t>, is_in_loop: bool) -> bool {
        match &statement.kind {
            StmtKind::Return(_) | StmtKind::Raise(_) | StmtKind::Jump => false,
            StmtKind::Block(body) | StmtKind::With(_, body) => self.add(body, facts, is_in_loop),
            StmtKind::Loop(repeated) => {
                self.add(&repeated.body, facts, true);
                true
            }
            StmtKind::Match(_, cases) => cases.iter().fold(true, |_, case| self.add(case, facts, is_in_loop) | true),
            StmtKind::Try(tried) => {
                let ends = self.add(&tried.body, facts, is_in_loop) && self.add(&tried.otherwise, facts, is_in_loop);
                let ends = tried.handlers.iter().fold(ends, |ends, it| self.add(&it.body, facts, is_in_loop) | ends);
                self.add(&tried.finally, facts, is_in_loop) && ends
            }
            StmtKind::If(branches) => {
                let mut ends = false;
                for branch in branches {
                    let holds = branch.test.as_ref().map_or(Some(true), |test| self.truth(test, facts));
                    ends |= holds != Some(false) && self.add(&branch.body, facts, is_in_loop);
                    if holds == Some(true) {
                        return ends;
                    }
                }
                true
            }
            _ => true,
        }
    }

    pub(in crate::semantic) fn truth(&self, test: &'t Expr, facts: &dyn Facts<'t>) -> Option<bool> {
        match &test.kind {
            ExprKind::Operation(Operator::Not, parts) => self.truth(parts.first()?, facts).map(|holds| !holds),
            ExprKind::Operation(operator @ (Operator::And | Operator::Or), parts) => {
                let (decisive, all) =
                    (*operator == Operator::Or, Vec::from_iter(parts.iter().map(|it| self.truth(it, facts))));
                if all.contains(&Some(decisive)) { Some(decisive) } else { (!all.contains(&None)).then_some(!decisive) }
            }
            _ => facts.holds(test, self),
        }
    }

    /// Whether the last statement so far stands in a loop, so that later ones may run before it.
    pub(in crate::semantic) fn is_in_loop(&self) -> bool {
        self.statements.last().is_some_and(|reached| reached.is_in_loop)
    }

    /// The value of each `return`; `None` for a bare one.
    pub(in crate::semantic) fn returns(&self) -> impl Iterator<Item = Option<&'t Expr>> {
        self.statements
            .iter()
            .filter_map(|it| if let StmtKind::Return(value) = &it.statement.kind { Some(value.as_ref()) } else { None })
    }

    /// Every expression in it, outside the functions and classes in it.
    pub(in crate::semantic) fn expressions(&self) -> impl Iterator<Item = &'t Expr> {
        self.statements.iter().flat_map(|reached| reached.expressions.iter().copied())
    }

    /// Every statement that binds `variable`.
    pub(in crate::semantic) fn bindings(&self, variable: &str) -> Vec<Bound<'t>> {
        self.statements.iter().filter_map(|reached| reached.binding(variable)).collect()
    }

    /// What `variable` may hold at `offset`, and whether it may also still be what it was at the start.
    pub(in crate::semantic) fn reaching(&self, variable: &str, offset: usize) -> (Vec<Bound<'t>>, bool) {
        let mut found = Vec::new();
        for reached in self.statements.iter().rev() {
            let Some(bound) = reached.binding(variable) else { continue };
            let span = &reached.statement.span;
            // The target of a loop or a `with` is bound inside its own statement.
            let is_before = if matches!(reached.statement.kind, StmtKind::Variable(_)) {
                span.end <= offset
            } else {
                span.start < offset
            };
            if is_before || reached.is_in_loop {
                found.push(if is_before { bound } else { Bound::By(reached.statement) });
            }
            if is_before && reached.block.contains(&offset) && matches!(reached.statement.kind, StmtKind::Variable(_)) {
                return (found, false);
            }
        }
        (found, true)
    }
}

/// The expressions of a statement at any depth, without those of the statements, functions and classes in it.
pub(in crate::semantic) fn own_expressions(statement: &Stmt) -> Vec<&Expr> {
    let mut found = Vec::with_capacity(16);
    Node::Stmt(statement).walk(&mut |node| match node {
        Node::Stmt(inner) => std::ptr::eq(inner, statement),
        Node::Expr(expr) => {
            found.push(expr);
            true
        }
        Node::Function(_) | Node::Class(_) => false,
    });
    found
}

fn bound_by<'t>(statement: &'t Stmt, expressions: &[&'t Expr]) -> Vec<(&'t str, Bound<'t>)> {
    let mut all: Vec<_> = match &statement.kind {
        StmtKind::Variable(it)
            if let Some(value) = it.value.as_ref().filter(|_| !matches!(it.store, Store::Update(_))) =>
        {
            it.targets.iter().filter_map(Expr::name).map(|name| (name, Bound::Value(value))).collect()
        }
        StmtKind::Loop(it) => {
            it.target.iter().filter_map(Expr::name).map(|name| (name, Bound::Item(&it.head))).collect()
        }
        StmtKind::Import(imports) => {
            imports.iter().filter_map(Import::bound_name).map(|name| (&**name, Bound::By(statement))).collect()
        }
        StmtKind::Global(names) => names.iter().map(|name| (&**name, Bound::By(statement))).collect(),
        _ => Vec::new(),
    };
    all.extend(Node::Stmt(statement).bound_names().into_iter().map(|name| (name, Bound::By(statement))));
    for expr in expressions {
        if let ExprKind::Assign(parts) = &expr.kind {
            all.extend(parts[0].name().map(|name| (name, Bound::Value(&parts[1]))));
        }
    }
    all
}
