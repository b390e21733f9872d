//! What the value of a variable says of its signature, besides its type.

use crate::base::interner::ById;
use crate::base::{limits, regex};
use crate::semantic::callable::Callable;
use crate::semantic::model::{Model, Solver};
use crate::semantic::symbol::Symbol;
use crate::semantic::ty::Overload;
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::signature::{Annotation, Parameter};
use crate::syntax::{Kind, Language};

pub(super) fn is_component_wrapper(callee: &str) -> bool {
    matches!(callee, "memo" | "forwardRef" | "observer")
}

/// Whether JavaScript assigns a top-level name again, so that another function may stand in its place.
pub(super) fn is_rebound(symbol: Symbol<'_>) -> bool {
    let (text, name) = (symbol.file.text(), symbol.name());
    let assigns = |at: usize| {
        let (before, after) = (&text.as_str()[..at], &text.as_str()[at + name.len()..]);
        let is_declared = ["const ", "let "].iter().any(|keyword| before.ends_with(keyword));
        at != symbol.definition.offset && !is_declared && !before.ends_with('.') && regex!(r"^ *=[^=>]").is_match(after)
    };
    symbol.language() == Language::JavaScript
        && symbol.definition.owner.is_empty()
        && text.find_word(name, 0..text.as_str().len()).any(assigns)
}

/// The function that `value` is, or wraps, with the type of its props where a wrapper is given that.
fn component<'t>(
    model: &'t Model<'t>,
    variable: Symbol<'t>,
    value: &'t Expr,
    depth: usize,
) -> Option<(Overload<'t>, Option<&'t Expr>)> {
    let solver = Some(model.solver(variable.language())).filter(|_| depth < limits::CHAIN)?;
    match &value.kind {
        ExprKind::Function(function) => {
            Some((Overload { node: Some(ById(function)), scope: solver.scope_of(variable), is_unbound: false }, None))
        }
        ExprKind::Call(call) => {
            let wrapper = call.callee.last_name().filter(|name| is_component_wrapper(name))?;
            let (inner, props) = component(model, variable, call.positional().next()?, depth + 1)?;
            Some((inner, props.or(call.type_arguments.get(usize::from(wrapper == "forwardRef")))))
        }
        ExprKind::Name(_) if depth > 0 => match model.resolve_name(variable, value).declaration()? {
            named if named.definition.kind == Kind::Function => {
                Some((Overload { node: None, scope: solver.scope_of(named), is_unbound: false }, None))
            }
            named => component(model, named, named.initialiser()?, depth + 1).map(|(inner, _)| (inner, None)),
        },
        _ => None,
    }
}

pub(super) fn complete<'t>(solver: &Solver<'t>, variable: Symbol<'t>, signatures: &mut Vec<Callable<'t>>) {
    let Some((overload, props)) = variable.initialiser().and_then(|value| component(solver.model, variable, value, 0))
    else {
        return;
    };
    let Some(mut own) = solver.callable_of(&overload) else { return };
    let declared = variable.annotation().and_then(|written| written.tree);
    let as_component =
        declared.map(Expr::applied).filter(|(name, _)| matches!(name.last_name(), Some("FC" | "FunctionComponent")));
    if declared.is_some() && as_component.is_none() {
        // Callers see the declared type, which may take more than the value does.
        signatures.iter_mut().for_each(|typed| typed.signature.is_async = own.signature.is_async);
        return signatures.push(Callable { is_hidden: true, ..own });
    }
    if let Some(props) = as_component
        .and_then(|(_, arguments)| arguments.first())
        .or(props)
        .filter(|_| own.symbol.file.path == variable.file.path)
    {
        let parameters = &mut own.signature.parameters;
        parameters.extend(parameters.is_empty().then(|| Parameter {
            text: "props",
            name: Some("props"),
            ..Parameter::default()
        }));
        parameters[0].annotation = parameters[0].annotation.or(Some(Annotation::of(props, variable.source())));
    }
    *signatures = vec![own];
}
