//! The statements of a program.

use super::run::{Closure, EXPORTS, REWRITTEN, Run};
use super::value::{Given, Value};
use crate::semantic::programs::parser::COMPUTED;
use crate::syntax::ast::{Class, Expr, ExprKind, Function, Loop, MemberKey, MemberValue, Stmt, StmtKind, Store};

/// How a block ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    End,
    /// By `break` or `continue`.
    Jump,
    Return,
}

impl<'r> Run<'r, '_> {
    pub(super) fn block(&mut self, body: &'r [Stmt], scope: usize) -> Exit {
        // JavaScript's functions can be called above their place.
        for statement in body {
            if let StmtKind::Function(function) = &statement.kind
                && function.decorators.is_empty()
                && function.name.as_deref().is_some_and(|name| !self.scopes[scope].variables.contains_key(name))
            {
                self.define(function, scope);
            }
        }
        for statement in body {
            let mut exit = Exit::Return;
            self.deeper(|run| {
                exit = run.statement(statement, scope);
                Value::Unknown
            });
            if exit != Exit::End {
                return exit;
            }
        }
        Exit::End
    }

    /// Runs a block that need not run. Each variable is then what it was, or what the block has made of it.
    fn perhaps(&mut self, scope: usize, work: impl FnOnce(&mut Self) -> Exit) {
        let before = self.scopes[scope].variables.clone();
        self.steps += before.len() / 16;
        self.branches += 1;
        let exit = work(self);
        self.branches -= 1;
        for (name, earlier) in before {
            let later = self.scopes[scope].variables.remove(name).unwrap_or_default();
            self.scopes[scope].variables.insert(name, if exit == Exit::Return { earlier } else { earlier.or(later) });
        }
    }

    fn statement(&mut self, statement: &'r Stmt, scope: usize) -> Exit {
        match &statement.kind {
            StmtKind::Expr(expr) => drop(self.value(expr, scope)),
            StmtKind::Variable(variable) => {
                let mut value = variable.value.as_ref().map_or(Value::NOTHING, |value| self.value(value, scope));
                for target in &variable.targets {
                    if let Store::Update(operator) = variable.store {
                        let operands = vec![self.value(target, scope), value];
                        value = self.operated(operator, operands);
                    }
                    self.assign(target, value.clone(), scope, variable.store == Store::Overwrite);
                }
            }
            StmtKind::Function(function) => self.define(function, scope),
            StmtKind::Class(class) => {
                let value = self.class(class, scope);
                self.scopes[scope].variables.extend(class.name.as_deref().map(|name| (name, value)));
            }
            StmtKind::Import(imports) => imports.iter().for_each(|import| self.import(import, scope)),
            StmtKind::Return(value) => {
                let value = value.as_ref().map_or(Value::NOTHING, |value| self.value(value, scope));
                let result = &mut self.scopes[scope].result;
                *result = Some(result.take().map_or(value.clone(), |earlier| earlier.or(value)));
                return Exit::Return;
            }
            StmtKind::Raise(parts) => {
                parts.iter().for_each(|part| drop(self.value(part, scope)));
                return Exit::Return;
            }
            StmtKind::Jump => return Exit::Jump,
            StmtKind::If(branches) => {
                let mut is_sure = true;
                for branch in branches {
                    match branch.test.as_ref().map_or(Some(true), |test| self.value(test, scope).truth()) {
                        Some(false) => {}
                        Some(true) if is_sure => return self.block(&branch.body, scope),
                        _ => {
                            is_sure = false;
                            self.perhaps(scope, |run| run.block(&branch.body, scope));
                        }
                    }
                }
            }
            StmtKind::Match(subject, cases) => {
                if matches!(self.value(subject, scope), Value::Arguments) {
                    self.parser.opening = Some(REWRITTEN);
                }
                cases.iter().for_each(|case| self.perhaps(scope, |run| run.block(case, scope)));
            }
            StmtKind::Loop(repeated) => self.repeat(repeated, scope),
            StmtKind::With(items, body) => {
                for (manager, target) in items {
                    self.value(manager, scope);
                    target.iter().for_each(|target| self.assign(target, Value::Unknown, scope, false));
                }
                return self.block(body, scope);
            }
            StmtKind::Try(tried) => {
                let exit = self.block(&tried.body, scope);
                tried.handlers.iter().for_each(|handler| self.perhaps(scope, |run| run.block(&handler.body, scope)));
                self.block(&tried.otherwise, scope);
                self.block(&tried.finally, scope);
                return exit;
            }
            StmtKind::Block(body) => return self.block(body, scope),
            _ => {}
        }
        Exit::End
    }

    fn repeat(&mut self, repeated: &'r Loop, scope: usize) {
        let head = self.value(&repeated.head, scope);
        let turn = |run: &mut Self, item: Value<'r>| {
            repeated.target.iter().for_each(|target| run.assign(target, item.clone(), scope, false));
            run.block(&repeated.body, scope)
        };
        match head.items().filter(|_| repeated.target.is_some()) {
            Some(items) => items.into_iter().for_each(|item| _ = turn(self, item)),
            None if matches!(head, Value::Arguments) => self.perhaps(scope, |run| turn(run, Value::Arguments)),
            None => self.perhaps(scope, |run| turn(run, Value::Unknown)),
        }
    }

    pub(super) fn closure(&mut self, tree: &'r Function, scope: usize) -> Value<'r> {
        self.functions.push(Closure { tree, scope, attached: Default::default() });
        Value::Function(self.functions.len() - 1)
    }

    fn define(&mut self, function: &'r Function, scope: usize) {
        let mut value = self.closure(function, scope);
        let decorators: Vec<_> = function.decorators.iter().map(|decorator| self.value(decorator, scope)).collect();
        for decorator in decorators.into_iter().rev() {
            // One that is not known is taken to keep the function's name, and may attach anything.
            match (self.call(decorator, Given::one(value.clone())), &value) {
                (Value::Unknown, Value::Function(index)) => {
                    self.functions[*index].attached.other_flags = Some("it has a decorator that may add flags");
                }
                (Value::Unknown, _) => {}
                (decorated, _) => value = decorated,
            }
        }
        self.scopes[scope].variables.extend(function.name.as_deref().map(|name| (name, value)));
    }

    pub(super) fn class(&mut self, class: &'r Class, outer: usize) -> Value<'r> {
        let bases = class
            .bases
            .iter()
            .filter(|base| base.keyword().is_none())
            .map(|base| self.value(&base.value, outer))
            .collect();
        let scope = self.new_scope(self.scopes[outer].module, Some(outer));
        self.block(&class.body, scope);
        for member in &class.members {
            if let (MemberKey::Named(name), MemberValue::Method(method)) = (&member.key, &member.value) {
                let method = self.closure(method, outer);
                self.scopes[scope].variables.insert(name, method);
            }
        }
        Value::Class(class, scope, bases)
    }

    /// The list or table in `holder` has changed, and so under every other name that it has.
    pub(super) fn forget(&mut self, holder: &'r Expr, changed: &Value<'r>, scope: usize) {
        self.assign(holder, Value::Unknown, scope, true);
        self.steps += self.scopes.len() / 4;
        let all = self.scopes.iter_mut().flat_map(|scope| scope.variables.values_mut());
        all.filter(|value| value.is_same(changed)).for_each(|value| *value = Value::Unknown);
    }

    /// With `overwrites`, a name is that of the nearest scope which has it.
    pub(super) fn assign(&mut self, target: &'r Expr, value: Value<'r>, scope: usize, overwrites: bool) {
        match &target.kind {
            ExprKind::Name(name) => {
                let mut around = std::iter::successors(Some(scope), |&inner| self.scopes[inner].outer);
                let holder = around.find(|&own| overwrites && self.scopes[own].variables.contains_key(&**name));
                self.scopes[holder.unwrap_or(scope)].variables.insert(name, value);
            }
            ExprKind::Sequence(_, parts) => {
                let items = value.items().filter(|items| items.len() == parts.len());
                for (index, part) in parts.iter().enumerate() {
                    self.assign(
                        part,
                        items.as_ref().map(|items| items[index].clone()).unwrap_or_default(),
                        scope,
                        overwrites,
                    );
                }
            }
            ExprKind::Object(entries) => {
                for entry in entries {
                    let part = entry.name().map(|key| self.attribute(value.clone(), key)).unwrap_or_default();
                    self.assign(&entry.value, part, scope, overwrites);
                }
            }
            ExprKind::Attribute(owner, name) => match self.value(owner, scope) {
                Value::Object(object) => drop(self.scopes[object].variables.insert(name, value)),
                Value::External(_) if name.text == "argv" => self.parser.opening = Some(REWRITTEN),
                Value::External(owner) if (&*owner, &***name) == ("module", "exports") => {
                    self.scopes[scope].variables.insert(EXPORTS, value);
                }
                Value::External(owner) if matches!((&*owner, &***name), ("exports" | "module.exports", _)) => {
                    self.scopes[scope].variables.insert(name, value);
                }
                _ if name.text == "choices" => self.parser.opening = Some(COMPUTED),
                command @ Value::Command(_) if name.contains("parse") || name.contains("command") => {
                    self.hand_on(&command)
                }
                _ => {}
            },
            ExprKind::Subscript(owner, key) => match self.value(owner, scope) {
                Value::Arguments if key.literal().is_none() || self.value(key, scope).number() != Some(0) => {
                    self.parser.opening = Some(REWRITTEN);
                }
                changed @ (Value::List(_) | Value::Table(_)) => self.forget(owner, &changed, scope),
                other => self.hand_on(&other),
            },
            _ => target.targets().into_iter().filter_map(Expr::name).for_each(|name| {
                self.scopes[scope].variables.insert(name, Value::Unknown);
            }),
        }
    }
}
