//! A helper that is handed a module and a table of its exports, and loads each when it is first asked for.

use super::blocks::{Block, Usage, body_of, parameter_name};
use super::constants::Constants;
use super::resolution::readable;
use crate::semantic::model::Model;
use crate::semantic::symbol::Symbol;
use crate::semantic::types::flow::{Facts, Flow};
use crate::syntax::Kind;
use crate::syntax::ast::{Expr, ExprKind, Function, Operator, Stmt, StmtKind};

/// One top-level statement that sets such a helper up.
pub(super) struct LazyTable<'t> {
    pub(super) statement: &'t Stmt,
    /// The modules whose `__all__` the table takes in.
    pub(super) modules: Vec<&'t Expr>,
}

/// The name that a function is asked for is in no table.
struct NotListed<'t>(&'t str);

impl<'t> Facts<'t> for NotListed<'t> {
    fn holds(&self, test: &'t Expr, _: &Flow<'t>) -> Option<bool> {
        matches!(&test.kind, ExprKind::Operation(Operator::In, parts) if parts[0].name() == Some(self.0))
            .then_some(false)
    }
}

impl<'t> LazyTable<'t> {
    pub(super) fn all_in(model: &'t Model<'t>, block: &Block<'t>) -> Vec<Self> {
        let of_statement = |statement: &'t Stmt| {
            let StmtKind::Variable(variable) = &statement.kind else { return None };
            let call = variable.value.as_ref()?.call()?;
            let first = call.positional().next()?;
            let is_handed =
                first.name() == Some("__name__") || first.call().is_some_and(|it| it.callee.name() == Some("globals"));
            let mut table = is_handed.then(|| Self { statement, modules: Vec::new() })?;
            let is_spelled =
                call.arguments.iter().skip(1).all(|argument| table.is_spelled(model, block, &argument.value));
            let helpers = readable(
                &model.shallow_lookup().expr(block.context.file, "", &call.callee),
                &[Kind::Function, Kind::Class],
            )?;
            (is_spelled && call.arguments.len() > 1 && helpers.into_iter().all(serves_only_its_table)).then_some(table)
        };
        block.statements().filter(|_| block.context.is_module()).filter_map(of_statement).collect()
    }

    /// Whether all the names in `value` are strings of the module, or are in another module's `__all__`.
    fn is_spelled(&mut self, model: &'t Model<'t>, block: &Block<'t>, value: &'t Expr) -> bool {
        let is_dunder = |name: &str| name.starts_with("__") && name.ends_with("__");
        match &value.kind {
            ExprKind::Literal(_) => true,
            ExprKind::Sequence(_, items) => items.iter().all(|item| self.is_spelled(model, block, item)),
            ExprKind::Object(entries) => {
                entries.iter().all(|it| it.name().is_some() && self.is_spelled(model, block, &it.value))
            }
            ExprKind::Name(name) => is_dunder(name) || Constants::new(model).table(value, block.at()).is_spelled(),
            ExprKind::Subscript(_, key) => key.text().is_some_and(is_dunder),
            ExprKind::Attribute(module, name) if name.text == "__all__" => {
                self.modules.push(module);
                true
            }
            _ => false,
        }
    }
}

/// It has a function that raises for any name which is in none of its tables, and it sets no other name.
fn serves_only_its_table(helper: Symbol<'_>) -> bool {
    let Some(blocks) = Block::all_of(helper) else { return false };
    let refuses = |block: &Block<'_>| {
        let asked = block.context.function().and_then(|function| match &function.parameters[..] {
            [only] => Some((function, only.pattern.name()?)),
            [_, own] if function.name.as_deref() == Some("__getattr__") => Some((function, own.pattern.name()?)),
            _ => None,
        });
        asked.is_some_and(|(function, name)| {
            let flow = Flow::of(body_of(function), &NotListed(name));
            !flow.falls_through && flow.returns().next().is_none() && block.flow.returns().next().is_some()
        })
    };
    let namespace = helper.function().and_then(|function| parameter_name(function, 0)).unwrap_or_default();
    let writes = |block: &Block<'_>| {
        let is_write =
            |usage: &Usage<'_>| matches!(usage, Usage::SetItem(_) | Usage::Method("update" | "setdefault", _));
        let is_hook = |it: &Function| it.name.as_deref() == Some("__getattribute__");
        block.usages_of(namespace).iter().any(is_write)
            || block.calls().any(|call| call.callee.name() == Some("setattr"))
            || block.context.function().is_some_and(is_hook)
    };
    let (hooks, others): (Vec<_>, Vec<_>) = blocks.iter().partition(|block| refuses(block));
    let is_other_hook =
        |block: &&Block<'_>| block.context.function().is_some_and(|it| it.name.as_deref() == Some("__getattr__"));
    !hooks.is_empty() && !others.iter().any(|block| writes(block) || is_other_hook(block))
}

/// Whether a variable of a module is a function that such a helper returns.
pub(super) fn is_resolver<'t>(model: &'t Model<'t>, variable: Symbol<'t>) -> bool {
    let sets_it = |block: &Block<'t>| {
        LazyTable::all_in(model, block).iter().any(|it| it.statement.span.contains(&variable.definition.offset))
    };
    variable.definition.kind == Kind::Variable
        && Block::all_at(variable.file, [variable.definition.offset]).is_some_and(|all| all.iter().any(sets_it))
}
