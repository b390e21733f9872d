//! The keys that a parameter takes, from its pattern and its type.

use super::{object_type, signatures};
use crate::semantic::model::Symbol;
use crate::semantic::signature::{Parameter, Props, Role, Site};
use crate::syntax::{Code, Kind};

pub(super) fn of<'t>(parameter: &Parameter<'t>, site: Site<'t>) -> Props<'t> {
    let (keys, mut props) = (parameter.fields.as_deref().unwrap_or_default(), Props::default());
    props.is_complete = match parameter.annotation {
        Some(written) => Code::read(site.language, written, |code| add_type(&mut props, code, site)),
        None => !keys.is_empty() && keys.iter().all(|key| key.role == Role::Plain),
    };
    for key in keys.iter().filter(|key| key.role == Role::Plain) {
        match props.get_mut(key.name) {
            Some(member) => (member.default, member.optional) = (key.default, member.optional || key.optional),
            None => props.push(Parameter { optional: true, ..key.clone() }, site),
        }
    }
    props
}

/// Adds the members of a type, and tells whether it has no others.
fn add_type<'t>(props: &mut Props<'t>, code: Code<'t, '_>, site: Site<'t>) -> bool {
    let Some(parts) = object_type::intersected(code) else { return false };
    let mut is_complete = true;
    for part in parts {
        if let Some(body) = part.inside("{") {
            for member in signatures::members(body).into_iter().map(signatures::property) {
                is_complete &= member.is_some();
                member.into_iter().for_each(|member| props.push(member, site));
            }
        } else {
            is_complete &= part.applied("<").is_some_and(|(path, _)| add_declared(props, path, site));
        }
    }
    is_complete
}

fn add_declared<'t>(props: &mut Props<'t>, path: &str, site: Site<'t>) -> bool {
    if site.has_type_parameter(path) {
        return false;
    }
    let answer = site.name(path);
    let types =
        answer.declarations().filter(|symbol| matches!(symbol.definition.kind, Kind::Interface | Kind::TypeAlias));
    let shapes: Vec<_> = types.map(|class| site.model.shape(class)).collect();
    for body in shapes.iter().flat_map(|shape| shape.bodies()) {
        for &member in &body.members {
            props.push(as_parameter(member), Site::of(site.model, body.class));
        }
    }
    !shapes.is_empty() && answer.doubt().is_none() && shapes.iter().all(|shape| shape.lists_every_member())
}

fn as_parameter(member: Symbol<'_>) -> Parameter<'_> {
    Parameter {
        text: member.code(),
        name: Some(member.name()),
        annotation: member.annotation().filter(|_| member.definition.kind == Kind::Variable),
        optional: member.definition.is_optional,
        ..Parameter::default()
    }
}
