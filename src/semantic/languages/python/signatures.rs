//! Python's parameters, lambdas and types.

use crate::base::text::is_identifier;
use crate::semantic::model::{Model, Symbol};
use crate::semantic::signature::parse::{Parts, parameters};
use crate::semantic::signature::type_parse::{expression, list};
use crate::semantic::signature::{Callable, Parameter, Signature, Type};
use crate::syntax::Code;

pub(super) fn parameter<'a>(written: Code<'a, '_>) -> Parameter<'a> {
    let parts = Parts::of(written, written);
    parts.named().unwrap_or_else(|| parts.unreadable())
}

/// The signature of a variable whose value is a lambda.
pub(super) fn lambda(variable: Symbol<'_>) -> Option<Callable<'_>> {
    let value = variable.value().filter(|value| value.starts_with("lambda"))?;
    let list = Code::read(variable.language(), value, |code| {
        let colon = (0..code.len()).find(|&index| code.word(index) == ":").filter(|_| code.word(0) == "lambda")?;
        Some(code.part(1, colon).text().unwrap_or_default())
    })?;
    let signature = Signature { parameters: parameters(variable.language(), list), ..Signature::default() };
    let callable = Callable::new(variable, signature);
    // Callers see the declared type, which may take more than the value does.
    Some(Callable { is_hidden: variable.annotation().is_some(), ..callable })
}

/// The signatures of `fire = _fire` in a class, which makes a method of another method or of a plain function.
pub(super) fn method_alias<'t>(model: &'t Model<'t>, variable: Symbol<'t>) -> Vec<Callable<'t>> {
    let Some(alias) = variable.value().filter(|value| variable.definition.takes_receiver && is_identifier(value))
    else {
        return Vec::new();
    };
    let mut in_class = Symbol::all_named(variable.file, &variable.definition.owner, alias);
    in_class.retain(|member| member.definition.line < variable.definition.line);
    let aliased =
        if in_class.is_empty() { model.name(variable.file, "", alias) } else { in_class.into_iter().collect() };
    let as_method = |function: Symbol<'t>| {
        let callable = Callable { doubt: aliased.doubt().cloned(), ..Callable::declared_by(function)? };
        Some(if function.definition.owner.is_empty() { callable.bound() } else { callable })
    };
    aliased.declarations().filter_map(as_method).collect()
}

pub(super) fn parse_type<'a>(code: Code<'a, '_>, depth: usize) -> Option<Type<'a>> {
    if code.find("|").is_some() {
        return Some(Type::Union(list(code, "|", depth)));
    } else if let Some(inner) = code.inside("(") {
        return Some(expression(inner, depth));
    } else if let Some(inner) = code.inside("[") {
        return Some(Type::Named("[]", list(inner, ",", depth)));
    } else if code.len() == 1 && code.tokens[0].unquoted().is_some() {
        let quoted = code.word(0);
        return Some(Code::read(code.language, &quoted[1..quoted.len() - 1], |code| expression(code, depth)));
    }
    let (name, arguments) = code.applied("[")?;
    Some(match name.rsplit('.').next()? {
        _ if arguments.len() == 0 => Type::Named(name, Vec::new()),
        "Union" => Type::Union(list(arguments, ",", depth)),
        "Optional" => Type::Union(vec![expression(arguments, depth), Type::Named("None", Vec::new())]),
        "Type" => Type::Named("type", list(arguments, ",", depth)),
        "Annotated" | "Final" => expression(*arguments.split(",").first()?, depth),
        "Literal" => {
            let member = |value: Code<'a, '_>| {
                value
                    .text()
                    .map(|text| if text == "None" { Type::Named(text, Vec::new()) } else { Type::Literal(text) })
            };
            Type::Union(arguments.split(",").into_iter().filter_map(member).collect())
        }
        _ => Type::Named(name, list(arguments, ",", depth)),
    })
}
