//! The keys that a parameter takes, as parameters: a component's props, or those of an options object.

use rustc_hash::FxHashMap;

use crate::semantic::site::Site;
use crate::semantic::ty::Type;
use crate::syntax::Kind;
use crate::syntax::ast::MemberValue;
use crate::syntax::signature::{Annotation, Parameter};

#[derive(Default)]
pub(in crate::semantic) struct Props<'t> {
    /// Each with the place where its type is written.
    pub(in crate::semantic) members: Vec<(Parameter<'t>, Site<'t>)>,
    by_name: FxHashMap<&'t str, usize>,
    /// There is no other.
    pub(in crate::semantic) is_complete: bool,
}

impl<'t> Props<'t> {
    /// From its type and its pattern.
    pub(in crate::semantic) fn of(parameter: &Parameter<'t>, site: Site<'t>) -> Self {
        let (keys, mut props) = (parameter.fields.as_deref().unwrap_or_default(), Self::default());
        props.is_complete = match parameter.annotation.filter(|_| site.dialect().has_option_objects) {
            Some(written) => props.add_type(site.resolve(written), site),
            None => !keys.is_empty() && keys.iter().all(Parameter::is_single),
        };
        for key in keys.iter().filter(|key| key.is_single()) {
            match key.name.and_then(|name| props.by_name.get(name)).map(|&index| &mut props.members[index].0) {
                Some(member) => (member.default, member.optional) = (key.default, member.optional || key.optional),
                None => props.push(Parameter { optional: true, ..key.clone() }, site),
            }
        }
        props
    }

    /// Tells whether it has no other members.
    fn add_type(&mut self, ty: Type<'t>, site: Site<'t>) -> bool {
        let solver = site.solver();
        let object = solver.object_of(ty);
        let is_instance = object.classes.iter().any(|class| class.definition.kind == Kind::Class);
        if is_instance || solver.present_alternatives(ty).iter().any(|one| one.builtin().is_some()) {
            return false;
        }
        for property in object.properties() {
            let mut key = Parameter {
                text: property.name,
                name: Some(property.name),
                optional: !property.is_required,
                ..Parameter::default()
            };
            let mut scope = site.scope;
            // What a mapped type or a union makes of the declared type is not written anywhere.
            if let ([(member, own)], []) = (&property.declarations[..], &property.types[..])
                && let MemberValue::Field(field) = &member.value
            {
                (key.text, scope) = (own.source.0.get(member.span.clone()).unwrap_or(key.text), *own);
                key.annotation = field.annotation.as_ref().map(|tree| Annotation::of(tree, own.source.0));
            }
            self.push(key, Site { scope, ..site });
        }
        object.calls.is_empty() && solver.why_object_is_open(ty, "").is_none()
    }

    fn push(&mut self, member: Parameter<'t>, site: Site<'t>) {
        self.by_name.entry(member.name.unwrap_or_default()).or_insert(self.members.len());
        self.members.push((member, site));
    }

    pub(in crate::semantic) fn get(&self, name: Option<&str>) -> Option<&(Parameter<'t>, Site<'t>)> {
        self.members.get(*self.by_name.get(name?)?)
    }
}
