//! The statements of an example, and what its variables hold after each.

use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluation::Evaluation;
use super::idioms;
use super::members::Access;
use super::protocols::Protocol;
use super::values::Evaluated;
use super::variables::{Local, bound_in, imports_of};
use crate::base::memo::address;
use crate::semantic::model::{Inference, Solver};
use crate::semantic::reason::Reason;
use crate::syntax::ast::{
    self, Branch, CallForm, Expr, ExprKind, Import, Loop, Node, Operator, Stmt, StmtKind, Store, Try,
};

/// What one way through some code leaves in the variables that it binds; `None` if it does not come back.
type Outcome<'e, 't> = Option<Vec<(&'e str, Local<'t>)>>;

fn bound_or_imported(node: Node<'_>) -> Vec<&str> {
    let imported = imports_of(node).iter().filter_map(Import::bound_name).map(|name| &**name);
    imported.chain(node.bound_names()).collect()
}

impl<'e, 't> Evaluation<'_, 'e, 't> {
    pub(super) fn block(&mut self, body: &'e [Stmt]) {
        body.iter().for_each(|statement| self.guarded(false, |this| this.statement(statement)));
    }

    fn statement(&mut self, statement: &'e Stmt) {
        match &statement.kind {
            StmtKind::Jump | StmtKind::Augmentation(_) => {}
            StmtKind::Delete(targets) => {
                let owners = targets.iter().filter_map(|target| match &target.kind {
                    ExprKind::Attribute(owner, _) | ExprKind::Subscript(owner, _) => Some(owner),
                    _ => None,
                });
                owners.for_each(|owner| self.discard(owner));
            }
            StmtKind::Global(names) => names.iter().for_each(|name| self.variables.set(name, Local::UNKNOWN)),
            StmtKind::Import(imports) => self.imports(statement, imports),
            StmtKind::Expr(expr) => self.expression_statement(expr),
            StmtKind::Variable(variable) => self.variable(variable),
            StmtKind::Return(value) => value.iter().for_each(|value| self.discard(value)),
            StmtKind::Tail(value) => self.tail(value),
            StmtKind::Raise(parts) => parts.iter().for_each(|part| self.discard(part)),
            StmtKind::Assert(parts) => parts.iter().for_each(|part| self.test(part)),
            StmtKind::Function(function) => {
                function.decorators.iter().for_each(|decorator| self.decorator(decorator));
                function.name.iter().for_each(|name| self.variables.set(name, Local::UNKNOWN));
                self.function(function, Vec::new());
            }
            StmtKind::Class(class) => drop(self.class(class)),
            StmtKind::Alias(alias) => {
                self.variables.set(&alias.name, Local::UNKNOWN);
                self.variables.enter(Node::Stmt(statement), &[]);
                self.declared(&alias.value);
                self.variables.leave();
            }
            StmtKind::Block(body) => self.optional_block(body),
            StmtKind::If(branches) => {
                let is_guard = branches.iter().flat_map(|branch| &branch.test).any(idioms::tests_release);
                self.guarded(is_guard, |this| this.branches(branches));
            }
            StmtKind::Match(subject, cases) => {
                self.match_subject(subject, cases);
                subject
                    .root_name()
                    .filter(|_| self.dialect().types_are_values)
                    .into_iter()
                    .for_each(|name| self.variables.doubt(name));
                let outcomes = cases.iter().map(|case| self.branch(case)).chain([Some(Vec::new())]).collect();
                self.join(outcomes);
            }
            StmtKind::Loop(repeated) => self.repeated(repeated),
            StmtKind::Try(tried) => self.guarded(idioms::is_guard(tried), |this| this.tried(tried)),
            StmtKind::With(items, body) => {
                self.guarded(items.iter().any(|(manager, _)| idioms::expects_failure(manager)), |this| {
                    for (manager, target) in items {
                        let (at, manager) = (&manager.span, this.value(manager));
                        this.check_protocol(&manager, at, Protocol::Context);
                        target.iter().for_each(|target| this.assign(target, this.derived(&manager, Solver::entered)));
                    }
                    this.block(body);
                })
            }
        }
    }

    /// A case starts with the value that the subject is compared with.
    fn match_subject(&mut self, subject: &'e Expr, cases: &'e [Vec<Stmt>]) {
        if !self.is_paired() {
            return self.discard(subject);
        }
        let value = self.value(subject);
        for first in cases.iter().filter_map(|case| case.first()) {
            if let StmtKind::Expr(compared) = &first.kind {
                self.check_comparison(&value, compared);
            }
        }
    }

    /// Calls without arguments there often only list what there is.
    fn expression_statement(&mut self, expr: &'e Expr) {
        let whole = if let ExprKind::Operation(Operator::Await, inner) = &expr.kind {
            inner.first().unwrap_or(expr)
        } else {
            expr
        };
        self.bare_calls.extend(whole.call().filter(|call| !call.arguments.is_empty()).map(address));
        let next = |link: &&'e Expr| match link.call() {
            Some(call) => call.arguments.is_empty().then_some(&call.callee),
            None => link.attribute().map(|(owner, _)| owner),
        };
        self.bare_calls.extend(
            std::iter::successors(Some(expr), next)
                .filter_map(Expr::call)
                .filter(|call| call.arguments.is_empty())
                .map(address),
        );
        self.discard(expr);
    }

    pub(super) fn variable(&mut self, variable: &'e ast::Variable) {
        let declared = variable.annotation.as_ref().map(|annotation| self.declared(annotation));
        let given = match (&variable.value, &declared) {
            (Some(value), Some(declared)) => {
                self.check_literal(value, declared);
                self.expecting(value, declared)
            }
            (Some(value), None) => {
                let is_used = |target: &Expr| {
                    target.name().is_some_and(|name| self.looked_into.contains(name) || self.variables.is_awaited(name))
                };
                let is_needed = variable.targets.iter().flat_map(Expr::targets).any(is_used);
                self.reading(if is_needed { Inference::Bodies } else { Inference::Declarations }, |this| {
                    this.value(value)
                })
            }
            (None, _) => self.own(),
        };
        self.count_results(variable, &given);
        let value = if matches!(variable.store, Store::Update(_)) {
            given.giving(self.solver().unknown(Reason::Changed), "")
        } else {
            declared.unwrap_or(given)
        };
        let store = if variable.store == Store::Typed { Self::assign_typed } else { Self::assign };
        for target in &variable.targets {
            match target.attribute() {
                // `pot.size: int` stores nothing.
                Some((owner, _)) if variable.value.is_none() => self.discard(owner),
                _ => store(self, target, value.clone()),
            }
        }
    }

    /// A place keeps its type. Where that is not known it may be an interface, so the value refutes nothing.
    fn assign_typed(&mut self, target: &'e Expr, value: Evaluated<'t>) {
        let is_known = |name| self.variables.get(name).is_some_and(|local| local.value.is_some());
        match &target.kind {
            ExprKind::Name(name) if !is_known(name) && name != "_" => {
                let ty = self.solver().or_unknown(value.ty, Reason::Changed);
                self.assign(target, Evaluated { ty, ..value });
            }
            ExprKind::Sequence(_, places) => {
                for (index, place) in places.iter().enumerate() {
                    self.assign_typed(place, self.derived(&value, |solver, ty| solver.item_at(ty, Some(index))));
                }
            }
            _ => self.discard(target),
        }
    }

    pub(super) fn assign(&mut self, target: &'e Expr, value: Evaluated<'t>) {
        match &target.kind {
            ExprKind::Name(name) => {
                self.note_binding(name, &value);
                let excuse = value.trail.as_ref().and_then(|trail| self.marked(&target.span, &[], trail));
                // The reader may change a literal of their own in any way.
                let local = match (&value.trail, excuse) {
                    (None, _) => Local::UNKNOWN,
                    (_, None) => Local::of(value),
                    (_, excuse) => Local::of(value.with(|trail| trail.excuse = excuse)),
                };
                self.variables.set(name, local);
            }
            ExprKind::Sequence(_, items) => {
                let has_rest = items.iter().any(|item| matches!(item.kind, ExprKind::Operation(Operator::Spread, _)));
                for (index, item) in items.iter().enumerate() {
                    self.assign(
                        item,
                        self.derived(&value, |solver, ty| solver.item_at(ty, (!has_rest).then_some(index))),
                    );
                }
            }
            ExprKind::Object(entries) => {
                for entry in entries {
                    let key = entry.key.as_ref().and_then(|key| Some((key.text()?, &key.span)));
                    let member = key.map_or(self.own(), |key| self.member(&value, key, Access::Attribute));
                    self.assign(&entry.value, member);
                }
            }
            ExprKind::Assign(parts) => {
                let default = self.value(&parts[1]);
                let is_same_kind = matches!(parts[1].kind, ExprKind::Literal(_) | ExprKind::Sequence(..));
                self.assign(&parts[0], if is_same_kind { value } else { self.either(&[value, default]) });
            }
            ExprKind::Operation(Operator::Spread, parts) => {
                let rest = self.derived(&value, Solver::made_from);
                parts.iter().for_each(|part| self.assign(part, rest.clone()));
            }
            ExprKind::Attribute(owner, name) if self.is_paired() => {
                let owner = self.value(owner);
                self.check_protocol(&owner, &name.span, Protocol::Store(name));
            }
            ExprKind::Attribute(owner, _) => self.discard(owner),
            ExprKind::Subscript(owner, key) if self.is_paired() => {
                let value = self.value(owner);
                self.check_protocol(&value, &owner.span, Protocol::StoreItem);
                self.discard(key);
            }
            ExprKind::Call(pattern) if pattern.form == CallForm::Pattern => self.destructure(pattern, &value),
            _ => self.discard(target),
        }
    }

    /// Runs `body`, and then puts the variables back as they were.
    fn branch(&mut self, body: &'e [Stmt]) -> Outcome<'e, 't> {
        let names = FxHashSet::from_iter(bound_in(body, bound_or_imported));
        let before: Vec<_> = names.into_iter().map(|name| (name, self.variables.own(name))).collect();
        self.block(body);
        let after =
            before.into_iter().filter_map(|(name, old)| Some((name, self.variables.replace(name, old)?))).collect();
        let leaves = matches!(body.last().map(|last| &last.kind), Some(StmtKind::Return(_) | StmtKind::Raise(_)));
        (!leaves).then_some(after)
    }

    /// Gives each variable all that any of these ways leaves in it.
    fn join(&mut self, outcomes: Vec<Outcome<'e, 't>>) {
        let (ways, mut all) = (outcomes.iter().flatten().count(), FxHashMap::<_, Vec<_>>::default());
        outcomes.into_iter().flatten().flatten().for_each(|(name, local)| all.entry(name).or_default().push(local));
        for (name, mut locals) in all {
            // An import in a branch is there for the code after it.
            let before = self.variables.own(name).or_else(|| locals[0].import.is_none().then_some(Local::UNKNOWN));
            locals.extend(before.filter(|_| locals.len() < ways));
            let import =
                locals[0].import.clone().filter(|_| locals.iter().all(|local| local.import == locals[0].import));
            let values: Vec<_> = locals.iter().map(|local| local.value.clone().unwrap_or_else(|| self.own())).collect();
            let is_changed = locals.iter().any(|local| local.is_changed);
            self.variables.set(name, Local { value: Some(self.either(&values)), import, is_changed });
        }
    }

    pub(super) fn optional_block(&mut self, body: &'e [Stmt]) {
        let outcome = self.branch(body);
        self.join(vec![outcome, Some(Vec::new())]);
    }

    fn branches(&mut self, branches: &'e [Branch]) {
        let mut outcomes =
            Vec::from_iter(branches.iter().all(|branch| branch.test.is_some()).then(|| Some(Vec::new())));
        for branch in branches {
            branch.test.iter().for_each(|test| self.test(test));
            outcomes.push(self.branch(&branch.body));
        }
        self.join(outcomes);
    }

    fn repeated(&mut self, repeated: &'e Loop) {
        let items = repeated.target.as_ref().map(|target| (target, self.value(&repeated.head)));
        // An earlier round may have changed them.
        bound_in(&repeated.body, Node::bound_names).into_iter().for_each(|name| self.variables.doubt(name));
        match items {
            Some((target, items)) => {
                let item = self.item_of(&items, &repeated.head);
                self.assign(target, item);
            }
            None => self.test(&repeated.head),
        }
        self.optional_block(&repeated.body);
    }

    fn tried(&mut self, tried: &'e Try) {
        let bound = bound_in(&tried.body, Node::bound_names).into_iter();
        let rebound: Vec<_> =
            bound.filter(|name| self.variables.own(name).is_some_and(|local| local.value.is_some())).collect();
        self.block(&tried.body);
        self.block(&tried.otherwise);
        // If the body fails midway, these variables keep their earlier values.
        rebound.into_iter().filter(|_| !tried.handlers.is_empty()).for_each(|name| self.variables.doubt(name));
        let mut outcomes = vec![Some(Vec::new())];
        for handler in &tried.handlers {
            let caught =
                handler.caught.iter().flat_map(Expr::items).map(|class| self.declared(class)).collect::<Vec<_>>();
            let error = if caught.is_empty() { self.own() } else { self.either(&caught) };
            handler.target.iter().for_each(|target| self.assign(target, error.clone()));
            outcomes.push(self.branch(&handler.body));
        }
        self.join(outcomes);
        self.block(&tried.finally);
    }
}
