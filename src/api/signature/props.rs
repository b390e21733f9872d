//! The named members that a parameter takes: a component's props, or the keys of an options object.

use rustc_hash::FxHashMap;

use super::parse::{self, Code, Parameter, Role};
use super::type_match::Site;
use crate::api::resolve::Resolver;
use crate::base::text::is_identifier;
use crate::syntax::Kind;

/// The types that one parameter's props may be gathered from.
const TYPES: usize = 64;

pub(super) struct Props<'t> {
    /// Each with the place where its type is written.
    pub(super) members: Vec<(Parameter<'t>, Site<'t>)>,
    /// The first member of each name.
    by_name: FxHashMap<&'t str, usize>,
    /// There is no other.
    pub(super) complete: bool,
}

impl<'t> Props<'t> {
    pub(super) fn of(parameter: &Parameter<'t>, site: Site<'t>) -> Self {
        let fields = parameter.fields.as_deref().unwrap_or_default();
        let untyped_is_complete = !fields.is_empty() && fields.iter().all(|it| it.role == Role::Plain);
        let complete = parameter.annotation.is_some() || untyped_is_complete;
        let mut props = Self { members: Vec::new(), by_name: FxHashMap::default(), complete };
        let mut pending = Vec::from_iter(parameter.annotation.map(|it| (it, site)));
        for _ in 0..TYPES {
            let Some((written, site)) = pending.pop() else { break };
            Code::read(site.language(), written, |code| props.add(code, site, &mut pending));
        }
        props.complete &= pending.is_empty();
        for field in fields.iter().filter(|it| it.role == Role::Plain) {
            match props.index_of(field.name).map(|index| &mut props.members[index]) {
                Some((member, _)) => {
                    (member.default, member.optional) = (field.default, member.optional || field.optional)
                }
                None => props.push(Parameter { optional: true, ..field.clone() }, site),
            }
        }
        props
    }

    fn add(&mut self, code: Code<'t, '_>, site: Site<'t>, pending: &mut Vec<(&'t str, Site<'t>)>) {
        if let Some(body) = code.inside("{") {
            for member in parse::members(body).into_iter().map(parse::property) {
                match member {
                    Some(member) => self.push(member, site),
                    None => self.complete = false,
                }
            }
            return;
        } else if code.find("&").is_some() && code.find("|").is_none() {
            return pending.extend(code.split("&").iter().filter_map(Code::text).map(|part| (part, site)));
        }
        let applied = code.find("<").filter(|&open| code.after(open).inside("<").is_some());
        let name = code.part(0, applied.unwrap_or(code.len())).text().filter(|it| it.split('.').all(is_identifier));
        let mut meaning =
            name.map(|name| Resolver::new(site.tree).name(site.file, site.owner, name)).unwrap_or_default();
        meaning.symbols.retain(|it| matches!(it.definition.kind, Kind::Interface | Kind::TypeAlias));
        self.complete &= !meaning.symbols.is_empty() && !meaning.uncertain;
        for symbol in meaning.symbols {
            let definition = symbol.definition;
            self.complete &= definition.body.is_some() || definition.value.is_some();
            let parts = definition.bases.iter().chain(&definition.body).chain(&definition.value);
            pending.extend(parts.map(|part| (symbol.file.slice(part), Site::of(site.tree, symbol))));
        }
    }

    fn push(&mut self, member: Parameter<'t>, site: Site<'t>) {
        self.by_name.entry(member.name.unwrap_or_default()).or_insert(self.members.len());
        self.members.push((member, site));
    }

    fn index_of(&self, name: Option<&str>) -> Option<usize> {
        self.by_name.get(name.unwrap_or_default()).copied()
    }

    pub(super) fn get(&self, name: Option<&str>) -> Option<&(Parameter<'t>, Site<'t>)> {
        self.members.get(self.index_of(name)?)
    }
}
