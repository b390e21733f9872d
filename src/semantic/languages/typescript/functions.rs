//! The signatures of a variable that holds a function or a component.

use super::signatures;
use crate::base::text::is_identifier;
use crate::semantic::model::{Model, Symbol};
use crate::semantic::signature::{Callable, Parameter, Signature};
use crate::syntax::{Code, Kind};

/// Wrappers and aliases inside one another.
const DEPTH: usize = 8;

pub(super) fn of_symbol<'t>(model: &'t Model<'t>, symbol: Symbol<'t>, depth: usize) -> Vec<Callable<'t>> {
    if symbol.definition.kind != Kind::Variable || depth >= DEPTH {
        return Vec::from_iter(Callable::declared_by(symbol));
    }
    let (language, annotation) = (symbol.language(), symbol.annotation());
    let typed = annotation.map(|written| Code::read(language, written, call_signatures)).unwrap_or_default();
    let valued = symbol.value().map(|value| Code::read(language, value, |code| of_value(model, symbol, code, depth)));
    let mut valued = valued.unwrap_or_default();
    if !typed.is_empty() {
        let is_async = valued.iter().any(|callable| callable.signature.is_async);
        return typed.into_iter().map(|signature| Callable::new(symbol, Signature { is_async, ..signature })).collect();
    }
    match annotation.map(component_props) {
        Some(Some(props)) => give_props(&mut valued, props),
        // Callers see the declared type, which may take more than the value does.
        Some(None) => valued.iter_mut().for_each(|callable| callable.is_hidden = true),
        None => {}
    }
    valued
}

fn call_signatures<'a>(code: Code<'a, '_>) -> Vec<Signature<'a>> {
    match code.inside("{") {
        Some(body) => signatures::members(body).into_iter().filter_map(signatures::function_type).collect(),
        None => Vec::from_iter(signatures::function_type(code).filter(|signature| signature.returns.is_some())),
    }
}

/// `Props` in `React.FC<Props>`.
fn component_props(annotation: &str) -> Option<&str> {
    let (name, rest) = annotation.split_once('<')?;
    rest.strip_suffix('>').filter(|_| matches!(name.trim_start_matches("React."), "FC" | "FunctionComponent"))
}

fn give_props<'t>(callables: &mut [Callable<'t>], props: &'t str) {
    for parameters in callables.iter_mut().map(|callable| &mut callable.signature.parameters) {
        if parameters.is_empty() {
            parameters.push(Parameter { text: "props", name: Some("props"), ..Parameter::default() });
        }
        parameters[0].annotation = parameters[0].annotation.or(Some(props));
    }
}

/// A function expression, or a component inside the wrappers that keep its props.
fn of_value<'t>(model: &'t Model<'t>, symbol: Symbol<'t>, code: Code<'t, '_>, depth: usize) -> Vec<Callable<'t>> {
    if let Some(signature) = signatures::function(code) {
        return vec![Callable::new(symbol, signature)];
    } else if let Some(name) = code.text().filter(|text| is_identifier(text) && depth > 0) {
        let wrapped = model.name(symbol.file, &symbol.definition.owner, name);
        return wrapped.declarations().flat_map(|inner| of_symbol(model, inner, depth + 1)).collect();
    }
    let code = code.after(if (code.word(0), code.word(1)) == ("React", ".") { 2 } else { 0 });
    let open = if code.word(1) == "<" { code.closing(1).unwrap_or(0) + 1 } else { 1 };
    let wrapper =
        Some(code.word(0)).filter(|name| matches!(*name, "memo" | "forwardRef" | "observer") && depth < DEPTH);
    let (Some(wrapper), Some(arguments)) = (wrapper, code.after(open).inside("(")) else { return Vec::new() };
    let component = arguments.split(",").into_iter().next();
    let mut inner = component.map(|component| of_value(model, symbol, component, depth + 1)).unwrap_or_default();
    let type_arguments = code.part(2, open - 1).split(",");
    if let Some(props) = type_arguments.get(usize::from(wrapper == "forwardRef")).and_then(Code::text) {
        give_props(&mut inner, props);
    }
    inner
}
