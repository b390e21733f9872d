//! The strings and the tables of strings in a library's code, as far as they can be computed without running it.

use std::cell::Cell;

use super::blocks::{Block, Context, Usage, body_of, usages_in};
use super::modules;
use crate::base::limits;
use crate::semantic::model::Model;
use crate::semantic::symbol::Symbol;
use crate::semantic::types::flow::{Bound, Flow};
use crate::semantic::value::Module;
use crate::source::SourceFile;
use crate::syntax::ast::{Call, Expr, ExprKind, Literal, Operator, Stmt, StmtKind, Store};

/// The variables and tables that one value may draw on. Those that share their parts would otherwise multiply.
const STEPS: usize = 10_000;

/// In a text, it stands for any characters.
pub(super) const ANY: &str = "*";

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Constant {
    Text(String),
    Sequence(Vec<String>),
    Nothing,
    Unknown,
}

/// The items of a collection, or the entries of a dictionary.
#[derive(Default)]
pub(super) struct Table {
    pub(super) rows: Vec<Row>,
    /// It may have others.
    pub(super) is_open: bool,
}

#[derive(Clone)]
pub(super) struct Row {
    pub(super) key: String,
    value: Constant,
    /// Of the statement that adds it.
    pub(super) line: u32,
    is_certain: bool,
}

/// Some code, at the point that `flow` has reached.
#[derive(Clone, Copy)]
pub(super) struct At<'a, 't> {
    pub(super) context: &'a Context<'t>,
    pub(super) flow: &'a Flow<'t>,
    /// A parameter, and the text that it is given.
    pub(super) given: Option<(&'a str, &'a str)>,
}

impl<'t> Block<'t> {
    pub(super) fn at(&self) -> At<'_, 't> {
        At { context: &self.context, flow: &self.flow, given: None }
    }
}

pub(super) fn fits(pattern: &str, name: &str) -> bool {
    match pattern.split_once(ANY).zip(pattern.rsplit_once(ANY)) {
        Some(((start, _), (_, end))) => name.starts_with(start) && name.ends_with(end),
        None => pattern == name,
    }
}

impl Constant {
    fn into_text(self) -> String {
        if let Self::Text(text) = self { text } else { ANY.to_owned() }
    }

    fn part(self, index: usize) -> Self {
        if let Self::Sequence(mut parts) = self
            && index < parts.len()
        {
            Self::Text(parts.swap_remove(index))
        } else {
            Self::Unknown
        }
    }
}

impl Table {
    fn open() -> Self {
        Self { rows: Vec::new(), is_open: true }
    }

    fn of_keys(keys: impl IntoIterator<Item = String>) -> Self {
        let mut table = Self::default();
        keys.into_iter().for_each(|key| table.add(key, Constant::Unknown));
        table
    }

    fn add(&mut self, key: String, value: Constant) {
        match key.contains(ANY) {
            true => self.is_open = true,
            false => self.rows.push(Row { key, value, line: 0, is_certain: true }),
        }
    }

    fn joined(mut self, other: Self) -> Self {
        self.rows.extend(other.rows);
        Self { is_open: self.is_open || other.is_open, ..self }
    }

    /// Where it is only one of several things that may be there.
    fn uncertain(mut self) -> Self {
        self.rows.iter_mut().for_each(|row| row.is_certain = false);
        self
    }

    /// An empty one is there to be filled.
    pub(super) fn has(&self, key: &str) -> Option<bool> {
        let mut own = self.rows.iter().filter(|row| row.key == key).peekable();
        match own.peek() {
            Some(_) => own.any(|row| row.is_certain).then_some(true),
            None => (!self.is_open && !self.rows.is_empty()).then_some(false),
        }
    }

    /// Whether its keys and values are all strings of its own module.
    pub(super) fn is_spelled(&self) -> bool {
        let is_spelled = |row: &Row| match &row.value {
            Constant::Text(text) => !text.contains(ANY),
            Constant::Sequence(items) => !items.iter().any(|item| item.contains(ANY)),
            Constant::Nothing | Constant::Unknown => false,
        };
        !self.is_open && !self.rows.is_empty() && self.rows.iter().all(is_spelled)
    }

    fn each(&self, part: impl Fn(&Row) -> Constant) -> Vec<Constant> {
        self.rows.iter().map(part).chain((self.is_open || self.rows.is_empty()).then_some(Constant::Unknown)).collect()
    }

    fn keys(&self) -> Vec<Constant> {
        self.each(|row| Constant::Text(row.key.clone()))
    }
}

pub(super) struct Constants<'t> {
    pub(super) model: &'t Model<'t>,
    depth: Cell<usize>,
    steps: Cell<usize>,
}

impl<'t> Constants<'t> {
    pub(super) fn new(model: &'t Model<'t>) -> Self {
        Self { model, depth: Cell::new(0), steps: Cell::new(0) }
    }

    fn deeper<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        self.steps.set(self.steps.get() + 1);
        (self.depth.get() < limits::CHAIN && self.steps.get() <= STEPS).then(|| {
            self.depth.set(self.depth.get() + 1);
            let result = work();
            self.depth.set(self.depth.get() - 1);
            result
        })
    }

    /// Every string that `expr` may be.
    pub(super) fn texts(&self, expr: &'t Expr, at: At<'_, 't>) -> Vec<String> {
        self.values(expr, at).into_iter().map(Constant::into_text).collect()
    }

    /// The same as names; `None` if it may be any.
    pub(super) fn names(&self, expr: &'t Expr, at: At<'_, 't>) -> Option<Vec<String>> {
        Some(self.texts(expr, at))
            .filter(|all| !all.is_empty() && all.iter().all(|name| !name.replace(ANY, "").is_empty()))
    }

    /// All that `expr` may be. With nothing, it raises.
    pub(super) fn values(&self, expr: &'t Expr, at: At<'_, 't>) -> Vec<Constant> {
        match &expr.kind {
            ExprKind::Literal(Literal::Text(text)) => vec![Constant::Text(text.to_string())],
            ExprKind::Literal(Literal::Null) => vec![Constant::Nothing],
            _ => self.deeper(|| self.computed(expr, at)).flatten().unwrap_or_else(|| vec![Constant::Unknown]),
        }
    }

    fn only_text(&self, expr: &'t Expr, at: At<'_, 't>) -> String {
        <[_; 1]>::try_from(self.texts(expr, at)).map_or(ANY.to_owned(), |[only]| only)
    }

    fn computed(&self, expr: &'t Expr, at: At<'_, 't>) -> Option<Vec<Constant>> {
        let formatted = |form: &Expr, hole| {
            form.text()?.split(hole).next().map(|start| vec![Constant::Text(format!("{start}{ANY}"))])
        };
        Some(match &expr.kind {
            ExprKind::Name(name) => return self.variable(name, at),
            ExprKind::Assign(parts) => self.values(&parts[1], at),
            // The hole of a template.
            ExprKind::Other(parts) if let [only] = &parts[..] => self.values(only, at),
            ExprKind::Template(parts) | ExprKind::Operation(Operator::Add, parts) => {
                vec![Constant::Text(parts.iter().map(|part| self.only_text(part, at)).collect())]
            }
            ExprKind::Operation(Operator::Overloadable("mod"), parts) => return formatted(parts.first()?, '%'),
            ExprKind::Sequence(_, items) => {
                vec![Constant::Sequence(items.iter().map(|item| self.only_text(item, at)).collect())]
            }
            ExprKind::Attribute(owner, name)
                if name.text == "__name__" && at.context.is_module() && at.flow.bindings(owner.name()?).is_empty() =>
            {
                vec![Constant::Text(owner.name()?.to_owned())]
            }
            ExprKind::Subscript(owner, key) => match key.literal() {
                Some(Literal::Number(index)) => {
                    return Some(index.parse().ok())
                        .flatten()
                        .map(|index| self.values(owner, at).into_iter().map(|it| it.part(index)).collect());
                }
                _ => self.looked_up(owner, key, None, at),
            },
            ExprKind::Call(call) if call.callee.name().is_some() => return self.returned(call, at),
            ExprKind::Call(call) => match (call.callee.attribute()?, &Vec::from_iter(call.positional())[..]) {
                ((form, "format"), _) => return formatted(form, '{'),
                ((table, "get"), [key]) => self.looked_up(table, key, Some(Constant::Nothing), at),
                ((table, "get"), [key, default]) if default.literal() == Some(&Literal::Null) => {
                    self.looked_up(table, key, Some(Constant::Nothing), at)
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    /// What a function of one statement returns, whatever it is given.
    fn returned(&self, call: &'t Call, at: At<'_, 't>) -> Option<Vec<Constant>> {
        let name = call.callee.name().filter(|name| self.bindings(name, at).is_some_and(|local| local.is_empty()))?;
        let [function] = Symbol::all_named(at.context.file, "", name)[..] else { return None };
        let function = function.function().filter(|own| own.decorators.is_empty())?;
        let [Stmt { kind: StmtKind::Return(Some(value)), .. }] = body_of(function) else { return None };
        Some(self.values(
            value,
            At { context: &Context::of_file(at.context.file).inside(function), flow: &Flow::default(), given: None },
        ))
    }

    fn looked_up(&self, table: &'t Expr, key: &'t Expr, default: Option<Constant>, at: At<'_, 't>) -> Vec<Constant> {
        let (table, key) = (self.table(table, at), self.only_text(key, at));
        let found = table.rows.iter().filter(|row| row.key == key).map(|row| row.value.clone());
        match table.has(&key).filter(|_| !key.contains(ANY)) {
            Some(true) => found.collect(),
            Some(false) => Vec::from_iter(default),
            None => found.chain([Constant::Unknown]).collect(),
        }
    }

    /// What the code around `at` binds `name` to; empty for a name of the module, and `None` if it cannot be told.
    fn bindings(&self, name: &str, at: At<'_, 't>) -> Option<Vec<Bound<'t>>> {
        let functions = &at.context.functions;
        let is_parameter = functions.iter().any(|it| it.parameters.iter().any(|own| own.pattern.name() == Some(name)));
        let mut own = at.flow.bindings(name);
        // At the top of a module, only the variable of a loop is settled by one statement.
        let is_plain = |bound: &Bound<'_>| {
            matches!(bound, Bound::Value(_) | Bound::By(Stmt { kind: StmtKind::Variable(_) | StmtKind::Import(_), .. }))
        };
        if at.context.is_module() && own.iter().all(is_plain) {
            own.clear();
        }
        let is_outer =
            || functions.iter().rev().skip(1).any(|it| !Flow::of(body_of(it), &()).bindings(name).is_empty());
        (!is_parameter && (!own.is_empty() || !is_outer())).then_some(own)
    }

    fn variable(&self, name: &'t str, at: At<'_, 't>) -> Option<Vec<Constant>> {
        if let Some((_, text)) =
            at.given.filter(|(parameter, _)| *parameter == name && at.flow.bindings(name).is_empty())
        {
            return Some(vec![Constant::Text(text.to_owned())]);
        } else if matches!(name, "__name__" | "__package__") {
            // As a relative import writes the package.
            return Some(vec![Constant::Text(if modules::is_package(at.context.file) { "" } else { ANY }.to_owned())]);
        }
        let of_binding = |bound: Bound<'t>| match bound {
            Bound::Value(value) => self.values(value, at),
            Bound::Item(items) => self.table(items, at).keys(),
            Bound::By(statement) => self.unpacked(name, statement, at).unwrap_or_else(|| vec![Constant::Unknown]),
        };
        let bindings = self.bindings(name, at)?;
        if !bindings.is_empty() {
            return Some(bindings.into_iter().flat_map(of_binding).collect());
        }
        let [only] = Symbol::all_named(at.context.file, "", name)[..] else { return None };
        Some(vec![Constant::Text(only.initialiser()?.text()?.to_owned())])
    }

    /// `module, attribute = HOMES[name]`, or `for module, names in HOMES.items()`.
    fn unpacked(&self, name: &str, statement: &'t Stmt, at: At<'_, 't>) -> Option<Vec<Constant>> {
        let place = |pattern: &Expr| {
            pattern.items().iter().position(|item| item.name() == Some(name)).filter(|_| pattern.name().is_none())
        };
        match &statement.kind {
            StmtKind::Variable(it) => {
                let index = place(it.targets.first()?)?;
                Some(
                    self.values(it.value.as_ref()?, at)
                        .into_iter()
                        .filter(|it| *it != Constant::Nothing)
                        .map(|it| it.part(index))
                        .collect(),
                )
            }
            StmtKind::Loop(it) if let Some((table, "items")) = it.head.call()?.callee.attribute() => {
                let table = self.table(table, at);
                Some(if place(it.target.as_ref()?)? == 0 { table.keys() } else { table.each(|row| row.value.clone()) })
            }
            _ => None,
        }
    }

    pub(super) fn table(&self, expr: &'t Expr, at: At<'_, 't>) -> Table {
        self.deeper(|| self.computed_table(expr, at)).flatten().unwrap_or_else(Table::open)
    }

    fn computed_table(&self, expr: &'t Expr, at: At<'_, 't>) -> Option<Table> {
        let all = |tables: &mut dyn Iterator<Item = Table>| tables.fold(Table::default(), Table::joined);
        Some(match &expr.kind {
            ExprKind::Sequence(_, items) => all(&mut items.iter().map(|item| match &item.kind {
                ExprKind::Operation(Operator::Spread, inner) => self.table(&inner[0], at),
                _ => Table::of_keys(self.texts(item, at)),
            })),
            ExprKind::Object(entries) => all(&mut entries.iter().map(|entry| match &entry.key {
                Some(key) => self.entry(key, &entry.value, at),
                None => self.table(&entry.value, at),
            })),
            ExprKind::Operation(Operator::Add | Operator::BitOr, parts) => {
                all(&mut parts.iter().map(|part| self.table(part, at)))
            }
            ExprKind::Operation(Operator::Overloadable("and" | "sub"), parts) => {
                self.table(parts.first()?, at).uncertain()
            }
            ExprKind::Call(call) => match (call.callee.attribute(), call.callee.name(), &call.arguments[..]) {
                (Some((table, "keys" | "copy")), _, []) => self.table(table, at),
                (_, Some("list" | "tuple" | "sorted" | "set" | "frozenset" | "dict"), [only])
                    if only.keyword().is_none() =>
                {
                    self.table(&only.value, at)
                }
                (_, Some("list" | "set" | "dict"), []) => Table::default(),
                _ => return None,
            },
            ExprKind::Name(name) => return self.named_table(name, expr, at),
            ExprKind::Attribute(owner, name) => return self.attribute_table(owner, name, at),
            _ => return None,
        })
    }

    fn entry(&self, key: &'t Expr, value: &'t Expr, at: At<'_, 't>) -> Table {
        let (mut table, keys) = (Table::default(), self.texts(key, at));
        let value = match (&value.kind, self.values(value, at).pop()) {
            (ExprKind::Name(_), _) | (_, None) => Constant::Unknown,
            (_, Some(value)) => value,
        };
        keys.into_iter().for_each(|key| table.add(key, value.clone()));
        table
    }

    fn named_table(&self, name: &'t str, expr: &'t Expr, at: At<'_, 't>) -> Option<Table> {
        let bindings = self.bindings(name, at)?;
        if bindings.is_empty() {
            return self.module_table(at.context.file, name);
        } else if at
            .flow
            .statements
            .iter()
            .flat_map(|it| usages_in(it.statement, &|expr| expr.name() == Some(name)))
            .any(grows)
        {
            return None;
        } else if let [Bound::Value(value)] = bindings[..] {
            return Some(self.table(value, at));
        }
        let keys = |value| if let Constant::Sequence(items) = value { items } else { vec![ANY.to_owned()] };
        Some(Table::of_keys(self.values(expr, at).into_iter().flat_map(keys)).uncertain())
    }

    /// `racks.__all__`, or `self.FIELDS` where the class lists those and no method replaces them.
    fn attribute_table(&self, owner: &'t Expr, name: &str, at: At<'_, 't>) -> Option<Table> {
        let file = at.context.file;
        if let Some(class) = at.context.class.filter(|_| matches!(owner.name(), Some("self" | "cls"))) {
            let mro = self.model.mro(class);
            let (listed, is_it) = (mro.bodies().find_map(|body| body.named(name).first())?, |expr: &Expr| {
                expr.attribute().is_some_and(|it| it.1 == name)
            });
            let changes = |block: &Block<'t>| {
                block.usages(&is_it).into_iter().any(|usage| grows(usage) || matches!(usage, Usage::Rebound))
            };
            let table = self.table(
                listed.initialiser()?,
                At { context: &Context::of_file(listed.file), flow: &Flow::default(), given: None },
            );
            // A subclass lists its own, and so spells them.
            return (!Block::all_of(class)?.iter().any(changes))
                .then(|| table.joined(Table::of_keys([name.to_owned()])).uncertain());
        }
        // Importing from a submodule binds its name in the package too.
        let bound = self.model.shallow_lookup().expr(file, "", owner);
        let module = if bound.module().is_some() { bound } else { modules::submodule(self.model, file, owner.name()?) };
        self.module_table(module.module()?.file()?, name)
    }

    /// A variable of a module, after all the statements that change it; `None` if there is no such variable.
    pub(super) fn module_table(&self, file: &'t SourceFile, name: &str) -> Option<Table> {
        // From the statements alone: most modules that a star import names are never outlined.
        let (blocks, mut table) = (Block::all_spelling(file, name)?, Table::default());
        let top_level = || blocks.iter().filter(|block| block.context.is_module());
        let is_bound = top_level().any(|block| !block.flow.bindings(name).is_empty());
        if !is_bound && name != "__all__" {
            return None;
        }
        let mut is_followed = false;
        let is_it = |expr: &Expr| expr.name() == Some(name);
        for import in top_level().flat_map(Block::statements).flat_map(Stmt::imports) {
            let Some(bound) = import.bound_name().filter(|bound| bound.text == name) else { continue };
            let [original] = &import.names[..] else { return Some(Table::open()) };
            let source = self.model.import(file, &import.module).module().and_then(Module::file);
            let imported = source.and_then(|source| self.deeper(|| self.module_table(source, original))?);
            let mut imported = imported.unwrap_or_else(Table::open);
            imported.rows.iter_mut().for_each(|row| row.line = file.text().line_of(bound.span.start));
            (table, is_followed) = (table.joined(imported), true);
        }
        for block in &blocks {
            for statement in block.statements() {
                let usages = usages_in(statement, &is_it);
                let changes =
                    |usage: &Usage<'t>| grows(*usage) || matches!(usage, Usage::Rebound | Usage::Method("remove", _));
                if block.context.is_module() && usages.iter().any(changes) {
                    is_followed = true;
                    table = self.edited(table, (statement, name), block.at());
                } else {
                    // A function, such as an `@export` decorator, may add to it too.
                    table.is_open |= usages.into_iter().any(grows);
                    table.is_open |=
                        matches!(&statement.kind, StmtKind::Global(names) if names.iter().any(|it| it.text == name));
                }
            }
        }
        // Otherwise `:=` or a `case` binds it, to a value that is not followed.
        if is_followed { Some(table) } else { is_bound.then(Table::open) }
    }

    fn edited(&self, mut table: Table, (statement, name): (&'t Stmt, &str), at: At<'_, 't>) -> Table {
        let (text, is_it) = (at.context.file.text(), |expr: &Expr| expr.name() == Some(name));
        // Either branch of an `if` or `try` may be the one that runs.
        let is_certain = at.flow.statements.first().is_some_and(|first| std::ptr::eq(first.statement, statement));
        let added = match &statement.kind {
            StmtKind::Variable(it) => {
                match (it.value.as_ref(), it.targets.iter().find(|it| it.root_name() == Some(name)).map(|it| &it.kind))
                {
                    (None, _) => Table::default(),
                    (Some(value), Some(ExprKind::Subscript(owner, key))) if is_it(owner) => self.entry(key, value, at),
                    (Some(value), Some(ExprKind::Name(_))) => match (it.store, &value.kind) {
                        (Store::Update(Operator::Add | Operator::BitOr), _) => self.table(value, at),
                        (Store::Update(_), _) => Table::open(),
                        (_, ExprKind::Operation(Operator::Add, parts)) if parts.iter().any(is_it) => parts
                            .iter()
                            .filter(|part| !is_it(part))
                            .map(|part| self.table(part, at))
                            .fold(Table::default(), Table::joined),
                        _ if value.mentions(name) => {
                            let items = if let ExprKind::Sequence(_, items) = &value.kind { &items[..] } else { &[] };
                            Table::open().joined(Table::of_keys(items.iter().filter_map(Expr::text).map(str::to_owned)))
                        }
                        _ => {
                            table = if is_certain { Table::default() } else { table.uncertain() };
                            self.table(value, at)
                        }
                    },
                    _ => Table::open(),
                }
            }
            StmtKind::Expr(Expr { kind: ExprKind::Call(call), .. }) if let [only] = &call.arguments[..] => {
                match call.callee.attribute() {
                    Some((owner, "extend" | "update")) if is_it(owner) => self.table(&only.value, at),
                    Some((owner, "append" | "add")) if is_it(owner) => Table::of_keys(self.texts(&only.value, at)),
                    Some((owner, "remove")) if is_it(owner) => {
                        table.rows.retain(|row| Some(row.key.as_str()) != only.value.text());
                        Table::default()
                    }
                    _ => Table::open(),
                }
            }
            _ => Table::open(),
        };
        let mut added = if is_certain { added } else { added.uncertain() };
        added.rows.iter_mut().for_each(|row| row.line = text.line_of(statement.span.start));
        table.joined(added)
    }
}

fn grows(usage: Usage<'_>) -> bool {
    matches!(
        usage,
        Usage::SetItem(_) | Usage::Method("add" | "append" | "extend" | "insert" | "setdefault" | "update", _)
    )
}
