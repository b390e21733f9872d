//! What a `__getattr__` gives for one name. Its code is followed as it would run, with that name.

use super::blocks::{Context, Usage, body_of, parameter_name, usages_in};
use super::constants::{ANY, At, Constant, Constants};
use super::resolution::readable;
use super::{lazy_tables, modules};
use crate::base::text::is_identifier;
use crate::semantic::answer::Answer;
use crate::semantic::model::Model;
use crate::semantic::symbol::Symbol;
use crate::semantic::types::flow::{Bound, Facts, Flow, own_expressions};
use crate::source::SourceFile;
use crate::syntax::ast::{Call, Expr, ExprKind, ImportBinding, Literal, Node, Operator, Stmt, StmtKind};
use crate::syntax::{Kind, Target};

/// How far helpers are followed.
const DEPTH: usize = 4;

/// One function that is asked for a name.
struct Hook<'a, 't> {
    constants: &'a Constants<'t>,
    context: Context<'t>,
    /// The parameter that takes the name, and the name.
    given: (&'t str, &'a str),
    /// A variable that is the class itself, or its `super()`.
    ancestor: Option<&'t str>,
    depth: usize,
}

/// What one `return` gives.
pub(super) enum Served<'t> {
    /// A module as an import names it, or one of its names.
    Import(&'t SourceFile, String, Option<String>),
    /// `self[name]`.
    Item,
    Unknown,
}

/// `function` takes the name at `place`. With nothing served, it raises or leaves the name to its ancestors.
pub(super) fn run<'t>(
    model: &'t Model<'t>,
    context: Context<'t>,
    (place, ancestor): (usize, Option<&'t str>),
    name: &str,
) -> Vec<Served<'t>> {
    let constants = Constants::new(model);
    match context.function().and_then(|function| parameter_name(function, place)) {
        Some(parameter) => {
            Hook { constants: &constants, context, given: (parameter, name), ancestor, depth: 0 }.served()
        }
        None => vec![Served::Unknown],
    }
}

/// The same for a declared hook, which is a method or a function of a module.
pub(super) fn served_by<'t>(model: &'t Model<'t>, hook: Symbol<'t>, name: &str) -> Vec<Served<'t>> {
    match hook.function().filter(|_| !modules::is_stub(hook.file)) {
        Some(function) => {
            run(model, Context::of(hook).inside(function), (usize::from(hook.definition.takes_receiver), None), name)
        }
        None => vec![Served::Unknown],
    }
}

impl<'t> Facts<'t> for Hook<'_, 't> {
    fn holds(&self, test: &'t Expr, before: &Flow<'t>) -> Option<bool> {
        let (at, constants) = (self.at(before), self.constants);
        let is_name = |expr: &'t Expr| self.is_name(expr, before);
        let agreed = |expr: &'t Expr, holds: &dyn Fn(&Constant) -> Option<bool>| {
            constants.values(expr, at).iter().map(holds).reduce(|a, b| a.filter(|_| a == b))?
        };
        let equals_name = |other: &Constant| match other {
            Constant::Text(text) if !text.contains(ANY) => Some(text == self.given.1),
            _ => None,
        };
        match &test.kind {
            ExprKind::Operation(Operator::Equal, parts) if let [a, b] = &parts[..] => match b.literal() {
                Some(Literal::Null) => {
                    agreed(a, &|value| (*value != Constant::Unknown).then(|| *value == Constant::Nothing))
                }
                _ if is_name(a) => agreed(b, &equals_name),
                _ => is_name(b).then(|| agreed(a, &equals_name))?,
            },
            ExprKind::Operation(Operator::In, parts)
                if let [key, table] = &parts[..]
                    && is_name(key) =>
            {
                match table.call() {
                    Some(call) if call.callee.name() == Some("dir") => {
                        self.module_has(call.positional().next()?, before)
                    }
                    _ => constants.table(table, at).has(self.given.1),
                }
            }
            ExprKind::Call(call)
                if let Some((subject, method @ ("startswith" | "endswith"))) = call.callee.attribute()
                    && is_name(subject) =>
            {
                let fits = |affix: &'t Expr| {
                    Some(if method == "endswith" {
                        self.given.1.ends_with(affix.text()?)
                    } else {
                        self.given.1.starts_with(affix.text()?)
                    })
                };
                Some(call.positional().next()?.items().iter().map(fits).collect::<Option<Vec<_>>>()?.contains(&true))
            }
            _ => agreed(test, &|value| match value {
                Constant::Nothing => Some(false),
                Constant::Text(text) => (!text.replace(ANY, "").is_empty()).then_some(true),
                Constant::Sequence(items) => Some(!items.is_empty()),
                Constant::Unknown => None,
            }),
        }
    }

    /// A table that lacks the name raises, and so may a helper.
    fn raises(&self, statement: &'t Stmt, before: &Flow<'t>) -> bool {
        match &statement.kind {
            StmtKind::Expr(Expr { kind: ExprKind::Call(call), .. }) => {
                let never_returns = |hook: &Hook<'_, 't>| {
                    Some(hook.flow()).is_some_and(|flow| !flow.falls_through && flow.returns().next().is_none())
                };
                self.helpers(call, before).is_some_and(|all| all.iter().all(never_returns))
            }
            StmtKind::Variable(_) | StmtKind::Return(_) => {
                let all = own_expressions(statement);
                let may_be_skipped = |expr: &&Expr| {
                    matches!(expr.kind, ExprKind::Conditional(_) | ExprKind::Operation(Operator::And | Operator::Or, _))
                };
                let is_target =
                    |expr: &Expr| Node::Stmt(statement).targets().iter().any(|target| std::ptr::eq(*target, expr));
                let fails = |expr: &&'t Expr| {
                    matches!(&expr.kind, ExprKind::Subscript(_, key) if self.is_name(key, before))
                        && !is_target(expr)
                        && self.constants.values(expr, self.at(before)).is_empty()
                };
                !all.iter().any(may_be_skipped) && all.iter().any(fails)
            }
            _ => false,
        }
    }
}

impl<'a, 't> Hook<'a, 't> {
    fn at<'f>(&'f self, flow: &'f Flow<'t>) -> At<'f, 't> {
        At { context: &self.context, flow, given: Some(self.given) }
    }

    fn flow(&self) -> Flow<'t> {
        Flow::of(self.context.function().map(body_of).unwrap_or_default(), self)
    }

    fn is_name(&self, expr: &Expr, flow: &Flow<'t>) -> bool {
        expr.name() == Some(self.given.0) && flow.bindings(self.given.0).is_empty()
    }

    fn resolve(&self, path: &Expr) -> Answer<'t> {
        self.constants.model.shallow_lookup().expr(self.context.file, "", path)
    }

    /// `name in dir(module)`. It is only ever sure that a module lacks a name.
    fn module_has(&self, module: &'t Expr, flow: &Flow<'t>) -> Option<bool> {
        let (importer, module) = self.module(module, flow, 0)?;
        self.constants
            .model
            .shallow_lookup()
            .imported(importer, &module, Some(self.given.1))
            .is_absent()
            .then_some(false)
    }

    fn served(&self) -> Vec<Served<'t>> {
        let flow = self.flow();
        let of_exit = |value: Option<&'t Expr>| {
            value.and_then(|value| self.value(value, &flow, 0)).unwrap_or_else(|| vec![Served::Unknown])
        };
        // A hook that runs off its end answers `None` for any name.
        flow.returns().flat_map(of_exit).chain(flow.falls_through.then_some(Served::Unknown)).collect()
    }

    fn value(&self, expr: &'t Expr, flow: &Flow<'t>, hops: usize) -> Option<Vec<Served<'t>>> {
        let file = Some(self.context.file).filter(|_| hops < DEPTH)?;
        match &expr.kind {
            ExprKind::Name(name) => {
                let of_binding = |bound: Bound<'t>| match bound {
                    Bound::Value(value) => self.value(value, flow, hops + 1),
                    Bound::By(Stmt { kind: StmtKind::Import(imports), .. }) => {
                        let import = imports
                            .iter()
                            .find(|it| matches!(&it.binding, ImportBinding::As(own) if own.text == name))?;
                        Some(vec![Served::Import(
                            file,
                            import.module.to_string(),
                            import.names.first().map(|it| it.to_string()),
                        )])
                    }
                    _ => None,
                };
                let all: Vec<_> =
                    flow.reaching(name, expr.span.start).0.into_iter().map(of_binding).collect::<Option<_>>()?;
                (!all.is_empty()).then(|| all.into_iter().flatten().collect())
            }
            ExprKind::Subscript(owner, key) if self.is_name(key, flow) => {
                match owner.call().and_then(|call| call.callee.name()) {
                    // It only has what the module has, unless this very run has put more there.
                    Some("globals") => {
                        let is_namespace =
                            |it: &Expr| it.call().is_some_and(|call| call.callee.name() == Some("globals"));
                        let mut usages = flow.statements.iter().flat_map(|it| usages_in(it.statement, &is_namespace));
                        (self.context.class.is_none()
                            && usages.all(|it| matches!(it, Usage::GetItem(_) | Usage::Contains(_))))
                        .then(Vec::new)
                    }
                    _ => (owner.name() == Some("self")).then(|| vec![Served::Item]),
                }
            }
            ExprKind::Call(call) => match (call.callee.name(), &Vec::from_iter(call.positional())[..]) {
                (Some("getattr"), &[module, name]) if let Some((importer, module)) = self.module(module, flow, 0) => {
                    let [name] = <[_; 1]>::try_from(self.constants.texts(name, self.at(flow)))
                        .ok()
                        .filter(|[name]| is_identifier(name))?;
                    Some(vec![Served::Import(importer, module, Some(name))])
                }
                _ if let Some((importer, module)) = self.module(expr, flow, 0) => {
                    Some(vec![Served::Import(importer, module, None)])
                }
                _ if self.is_inherited_hook(&call.callee, flow) => {
                    call.positional().any(|it| self.is_name(it, flow)).then(Vec::new)
                }
                // The names in its table are spelled in the module, and are found there.
                (Some(_), &[name])
                    if self.is_name(name, flow)
                        && self
                            .resolve(&call.callee)
                            .declaration()
                            .is_some_and(|it| lazy_tables::is_resolver(self.constants.model, it)) =>
                {
                    Some(Vec::new())
                }
                _ => Some(self.helpers(call, flow)?.iter().flat_map(Hook::served).collect()),
            },
            _ => None,
        }
    }

    /// The module that `expr` is, as its file would import it.
    fn module(&self, expr: &'t Expr, flow: &Flow<'t>, hops: usize) -> Option<(&'t SourceFile, String)> {
        let file = self.context.file;
        if let Some(call) = expr.call().filter(|call| call.callee.last_name() == Some("import_module")) {
            let [name] = <[_; 1]>::try_from(self.constants.texts(call.positional().next()?, self.at(flow))).ok()?;
            let is_here = |package: &'t Expr| matches!(package.name(), Some("__name__" | "__package__"));
            let package = call.positional().nth(1).or(call.keyword("package"));
            return (!name.contains(ANY) && !name.is_empty() && package.is_none_or(is_here)).then_some((file, name));
        }
        let name = expr.name().filter(|_| hops < DEPTH)?;
        let joined =
            |module: &str, name: &str| format!("{module}{}{name}", if module.ends_with('.') { "" } else { "." });
        let module = match flow.bindings(name)[..] {
            [Bound::Value(value)] => return self.module(value, flow, hops + 1),
            [Bound::By(Stmt { kind: StmtKind::Import(imports), .. })] => {
                let import =
                    imports.iter().find(|it| matches!(&it.binding, ImportBinding::As(own) if own.text == name))?;
                import.names.first().map_or(import.module.to_string(), |name| joined(&import.module, name))
            }
            [] => match Symbol::all_named(file, "", name).first()?.definition.target.as_ref()? {
                Target::Module(module) => module.clone(),
                Target::Item { module, name } => joined(module, name),
                Target::Local(_) => return None,
            },
            _ => return None,
        };
        self.constants.model.import(file, &module).is_found().then_some((file, module))
    }

    fn is_ancestor(&self, object: &Expr) -> bool {
        let is_named = |name| matches!(name, "object" | "type") || Some(name) == self.ancestor;
        object.name().is_some_and(is_named) || object.call().is_some_and(|call| call.callee.name() == Some("super"))
    }

    fn is_inherited_hook(&self, callee: &'t Expr, flow: &Flow<'t>) -> bool {
        let is_fetched = |bound: &Bound<'t>| match bound {
            Bound::Value(Expr { kind: ExprKind::Call(call), .. })
                if let [object, hook, ..] = Vec::from_iter(call.positional())[..] =>
            {
                call.callee.name() == Some("getattr") && self.is_ancestor(object) && hook.text() == Some("__getattr__")
            }
            _ => false,
        };
        let outer = self.context.functions.iter().rev().skip(1).map(|function| Flow::of(body_of(function), &()));
        let bindings =
            |name| flow.bindings(name).into_iter().chain(outer.flat_map(|it| it.bindings(name))).collect::<Vec<_>>();
        match (callee.attribute(), callee.name().map(bindings)) {
            (Some((object, "__getattr__" | "__getattribute__")), _) => self.is_ancestor(object),
            (_, bindings) => bindings.is_some_and(|all| !all.is_empty() && all.iter().all(is_fetched)),
        }
    }

    /// The functions that `call` hands the name to.
    fn helpers(&self, call: &'t Call, flow: &Flow<'t>) -> Option<Vec<Self>> {
        let place = call.positional().position(|it| self.is_name(it, flow)).filter(|_| self.depth < DEPTH)?;
        let ancestor = call.positional().position(|it| self.is_ancestor(it));
        let helpers = match call.callee.attribute() {
            Some((object, "__getattr__")) => self.hooks_of_made(object.name()?, flow)?,
            _ => readable(&self.resolve(&call.callee), &[Kind::Function])
                .filter(|all| all.iter().all(|it| it.definition.owner.is_empty()))?,
        };
        let hook = |helper: Symbol<'t>| {
            let (function, skipped) = (helper.function()?, usize::from(helper.definition.takes_receiver));
            Some(Self {
                constants: self.constants,
                context: Context::of(helper).inside(function),
                given: (parameter_name(function, place + skipped)?, self.given.1),
                ancestor: ancestor.and_then(|place| parameter_name(function, place + skipped)),
                depth: self.depth + 1,
            })
        };
        helpers.into_iter().map(hook).collect()
    }

    /// An object that it makes itself, or a part of that, is asked for its hook and not for its members.
    fn hooks_of_made(&self, object: &str, flow: &Flow<'t>) -> Option<Vec<Symbol<'t>>> {
        let mut hooks = Vec::new();
        for bound in flow.bindings(object) {
            let Bound::Value(Expr { kind: ExprKind::Call(call), .. }) = bound else { return None };
            if call.callee.name() != Some("getattr") || call.positional().next()?.name() != Some(object) {
                for class in readable(&self.resolve(&call.callee), &[Kind::Class])? {
                    hooks.push(class.children_named("__getattr__").pop()?);
                }
            }
        }
        (!hooks.is_empty()).then_some(hooks)
    }
}
