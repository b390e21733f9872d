//! The expressions of a program.

use std::rc::Rc;

use super::run::{REWRITTEN, Run};
use super::value::Value;
use crate::base::limits;
use crate::syntax::ast::{Comprehension, Entry, Expr, ExprKind, Literal, Operator};

fn boolean<'r>(holds: Option<bool>) -> Value<'r> {
    holds.map(|holds| Value::Literal(Literal::Boolean(holds))).unwrap_or_default()
}

/// A text or a list that doubles in a loop would otherwise fill the memory.
fn list(items: Vec<Value<'_>>) -> Value<'_> {
    if items.len() > limits::PROGRAM_ITEMS { Value::Unknown } else { Value::List(items.into()) }
}

fn joined<'r>(parts: &[Value<'r>]) -> Value<'r> {
    let text: Option<String> = parts.iter().map(Value::text).collect();
    text.filter(|text| text.len() <= limits::PROGRAM_ITEMS).map(|text| Value::of_text(&text)).unwrap_or_default()
}

/// `sys.argv[0]` and `process.argv[1]` are no words of the command line.
fn names_the_program(list: &Expr, place: &Value<'_>) -> bool {
    matches!(
        (list.path().as_deref(), place.number()),
        (Some(["sys", "argv"]), Some(0)) | (Some(["process", "argv"]), Some(0 | 1))
    )
}

impl<'r> Run<'r, '_> {
    pub(in crate::semantic) fn value(&mut self, expr: &'r Expr, scope: usize) -> Value<'r> {
        self.deeper(|run| run.evaluate(expr, scope))
    }

    fn values(&mut self, parts: &'r [Expr], scope: usize) -> Vec<Value<'r>> {
        parts.iter().map(|part| self.value(part, scope)).collect()
    }

    fn evaluate(&mut self, expr: &'r Expr, scope: usize) -> Value<'r> {
        match &expr.kind {
            ExprKind::Name(name) => self.variable(name, scope).unwrap_or_else(|| Value::External((&**name).into())),
            ExprKind::Literal(literal) => Value::Literal(literal.clone()),
            ExprKind::Template(parts) => joined(&self.values(parts, scope)),
            ExprKind::Attribute(owner, name) => {
                let owner = self.value(owner, scope);
                self.attribute(owner, name)
            }
            ExprKind::Subscript(owner, key) => match (self.value(owner, scope), self.value(key, scope)) {
                (Value::Arguments, place) if names_the_program(owner, &place) => Value::Unknown,
                (Value::Arguments, _) => Value::Arguments,
                (Value::List(items), key) => key.number().and_then(|at| items.get(at).cloned()).unwrap_or_default(),
                // `Annotated[int, Option()]` and its like.
                (generic @ Value::External(_), key) => {
                    Value::Deferred(Rc::new((generic, super::value::Given::one(key))))
                }
                (table, Value::Arguments) => {
                    self.look_for(&table);
                    Value::Unknown
                }
                (table, key) => key.text().and_then(|key| table.entry(key).cloned()).unwrap_or_default(),
            },
            ExprKind::Call(call) => self.written_call(call, scope),
            ExprKind::Operation(operator, parts) => {
                let operands = self.values(parts, scope);
                self.operated(*operator, operands)
            }
            ExprKind::Conditional(parts) => match self.value(&parts[0], scope).truth() {
                Some(holds) => self.value(&parts[if holds { 1 } else { 2 }], scope),
                None => self.value(&parts[1], scope).or(self.value(&parts[2], scope)),
            },
            ExprKind::Sequence(_, items) => self.sequence(items, scope),
            ExprKind::Object(entries) => self.table(entries, scope).unwrap_or_default(),
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension, scope),
            ExprKind::Function(function) => self.closure(function, scope),
            ExprKind::Class(class) => self.class(class, scope),
            ExprKind::Assign(parts) => {
                let value = self.value(&parts[1], scope);
                self.assign(&parts[0], value.clone(), scope, true);
                value
            }
            ExprKind::Cast(parts) => self.value(&parts[0], scope),
            ExprKind::Module(module) => self.module(scope, module),
            // With one part, it is the hole of a template.
            ExprKind::Other(parts) => {
                <[_; 1]>::try_from(self.values(parts, scope)).map(|[only]| only).unwrap_or_default()
            }
            ExprKind::Block(_) | ExprKind::Type(_) => Value::Unknown,
        }
    }

    pub(super) fn attribute(&mut self, owner: Value<'r>, name: &'r str) -> Value<'r> {
        match owner {
            Value::External(module) if name == "argv" && matches!(&*module, "sys" | "process") => Value::Arguments,
            Value::External(owner) if owner.len() < limits::QUALIFIER_BYTES => {
                Value::External(format!("{owner}.{name}").into())
            }
            Value::Module(module) => self.module_attribute(module, name),
            Value::Function(index) if name == "__name__" => {
                self.functions[index].tree.name.as_deref().map(Value::of_text).unwrap_or_default()
            }
            Value::Table(_)
                if let Some(value) = owner.entry(name).filter(|_| !matches!(name, "items" | "keys" | "values")) =>
            {
                value.clone()
            }
            Value::Object(_) | Value::Class(..) => match self.member(&owner, name) {
                Some(Value::Function(_)) => Value::Method(Rc::new(owner), name),
                member => member.unwrap_or_default(),
            },
            Value::Literal(Literal::Text(_)) if name == "value" => owner,
            Value::Arguments if name == "length" => Value::Unknown,
            Value::Unknown | Value::External(_) => Value::Unknown,
            _ => Value::Method(Rc::new(owner), name),
        }
    }

    /// Of an object or a class, inherited too.
    pub(super) fn member(&self, owner: &Value<'r>, name: &str) -> Option<Value<'r>> {
        let mut pending = vec![owner];
        for _ in 0..limits::CHAIN {
            let (scope, bases) = match pending.pop()? {
                Value::Object(scope) => (scope, Vec::from_iter(self.scopes[*scope].variables.get("__class__"))),
                Value::Class(_, scope, bases) => (scope, bases.iter().rev().collect()),
                _ => continue,
            };
            match self.scopes[*scope].variables.get(name) {
                Some(member) => return Some(member.clone()),
                None => pending.extend(bases),
            }
        }
        None
    }

    pub(super) fn operated(&mut self, operator: Operator, operands: Vec<Value<'r>>) -> Value<'r> {
        let has_arguments = operands.iter().any(|operand| matches!(operand, Value::Arguments));
        match (operator, &operands[..]) {
            (Operator::Equal | Operator::In, [a, b]) if has_arguments => {
                self.look_for(a);
                self.look_for(b);
                Value::Unknown
            }
            (Operator::Equal, [Value::Literal(a), Value::Literal(b)]) => boolean(Some(a == b)),
            (Operator::Not, [only]) => boolean(only.truth().map(|holds| !holds)),
            (Operator::Await, [only]) => only.clone(),
            (Operator::And | Operator::Or, [.., last]) => {
                let is_passed = |operand: &&Value<'r>| operand.truth() == Some(operator == Operator::And);
                let mut left = operands[..operands.len() - 1].iter().filter(|it| !is_passed(it)).peekable();
                match left.peek() {
                    Some(first) if first.truth().is_some() => (*first).clone(),
                    _ => left.cloned().fold(last.clone(), Value::or),
                }
            }
            (Operator::Add, _) if has_arguments => self.rearranged(&operands),
            (Operator::Add, [Value::List(_), ..]) => operands
                .iter()
                .map(Value::items)
                .collect::<Option<Vec<_>>>()
                .map(|all| list(all.concat()))
                .unwrap_or_default(),
            (Operator::Add, _) => joined(&operands),
            // `bool | None`, as an annotation.
            (Operator::BitOr, [ty, nothing]) if nothing.is_nothing() => ty.clone(),
            _ => Value::Unknown,
        }
    }

    /// A command line that is put together from `parts`.
    fn rearranged(&mut self, parts: &[Value<'r>]) -> Value<'r> {
        // `kiln help fire` is often turned into `kiln fire --help`.
        let is_help = |word: &Value<'r>| matches!(word.text(), Some("--help" | "-h"));
        let is_harmless = |part: &Value<'r>| {
            matches!(part, Value::Arguments) || is_help(part) || part.items().is_some_and(|all| all.iter().all(is_help))
        };
        if !parts.iter().all(is_harmless) {
            self.parser.opening = Some(REWRITTEN);
        }
        Value::Arguments
    }

    fn sequence(&mut self, items: &'r [Expr], scope: usize) -> Value<'r> {
        let (mut values, mut is_known, mut has_arguments) = (Vec::new(), true, false);
        for item in items {
            let ExprKind::Operation(Operator::Spread, inner) = &item.kind else {
                values.push(self.value(item, scope));
                continue;
            };
            let spread = self.value(&inner[0], scope);
            has_arguments |= matches!(spread, Value::Arguments);
            is_known &= spread.items().map(|items| values.extend(items)).is_some();
        }
        match (has_arguments, is_known) {
            (true, _) => self.rearranged(&values),
            (_, true) => list(values),
            _ => Value::Unknown,
        }
    }

    fn table(&mut self, entries: &'r [Entry], scope: usize) -> Option<Value<'r>> {
        let mut parts = Vec::new();
        for entry in entries {
            let (key, value) = (entry.key.as_ref().map(|key| self.value(key, scope)), self.value(&entry.value, scope));
            parts.push(match (key, value) {
                (Some(key), value) => key.text().map(|key| vec![(key.to_owned(), value)]),
                (None, Value::Table(spread)) => Some(spread.to_vec()),
                (None, _) => None,
            });
        }
        let all = parts.into_iter().collect::<Option<Vec<_>>>()?.concat();
        (all.len() <= limits::PROGRAM_ITEMS).then(|| Value::Table(all.into()))
    }

    /// It has every item that a condition may let through.
    fn comprehension(&mut self, comprehension: &'r Comprehension, outer: usize) -> Value<'r> {
        let ([clause], [result]) = (&comprehension.clauses[..], &comprehension.results[..]) else {
            return Value::Unknown;
        };
        let Some(items) = self.value(&clause.items, outer).items() else { return Value::Unknown };
        let scope = self.new_scope(self.scopes[outer].module, Some(outer));
        let made = |item| {
            self.assign(&clause.target, item, scope, false);
            self.value(result, scope)
        };
        list(items.into_iter().map(made).collect())
    }
}
