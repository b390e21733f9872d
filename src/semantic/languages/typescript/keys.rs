//! The keys that an object literal may have where a type is asked for.

use rustc_hash::FxHashSet;

use super::signatures;
use crate::base::{limits, regex};
use crate::semantic::model::{Symbol, SymbolId};
use crate::semantic::signature::{Key, Site};
use crate::syntax::tokens::TokenKind;
use crate::syntax::{Code, Kind};

/// The keys of all these types together; `None` if one of them may take any other.
pub(super) fn of<'t>(types: &[(Site<'t>, &'t str)]) -> Option<Vec<Key<'t>>> {
    let mut keys = Keys { found: Vec::new(), seen: FxHashSet::default() };
    for &(site, written) in types {
        keys.add_written(site, written, 0)?;
    }
    // A type without members takes any object.
    Some(keys.found).filter(|found| !found.is_empty())
}

/// A union and an intersection both take the keys of all their parts. Each method gives `None` for an open type.
struct Keys<'t> {
    found: Vec<Key<'t>>,
    seen: FxHashSet<SymbolId>,
}

impl<'t> Keys<'t> {
    fn add_written(&mut self, site: Site<'t>, written: &'t str, depth: usize) -> Option<()> {
        Code::read(site.language, written, |code| self.add(site, code, depth))
    }

    fn add(&mut self, site: Site<'t>, code: Code<'t, '_>, depth: usize) -> Option<()> {
        if depth > limits::CHAIN || code.find("extends").is_some() {
            return None;
        }
        for part in code.split("|").into_iter().flat_map(|alternative| alternative.split("&")) {
            let is_literal = part.len() == 1 && matches!(part.tokens[0].kind, TokenKind::Literal | TokenKind::Number);
            let is_list = part.inside("[").is_some() || part.text().is_some_and(|text| text.ends_with("[]"));
            if part.find("=>").is_some() || is_literal || is_list || part.len() == 0 {
                continue;
            } else if let Some(inner) = part.inside("(") {
                self.add(site, inner, depth + 1)?;
            } else if let Some(body) = part.inside("{") {
                (body.len() > 0).then_some(())?;
                self.add_members(site, body)?;
            } else {
                let (path, arguments) = part.applied("<")?;
                self.add_named(site, path, arguments, depth + 1)?;
            }
        }
        Some(())
    }

    fn add_members(&mut self, site: Site<'t>, body: Code<'t, '_>) -> Option<()> {
        for member in signatures::members(body) {
            let property = signatures::property(member)?;
            self.found.push(Key { name: property.name?, written: property.annotation, site });
        }
        Some(())
    }

    fn add_named(&mut self, site: Site<'t>, path: &str, arguments: Code<'t, '_>, depth: usize) -> Option<()> {
        let no_literal = regex!(
            "^(string|number|bigint|boolean|symbol|null|undefined|void|never|true|false|Array|ReadonlyArray|RegExp|Date|URL)$"
        );
        (!site.has_type_parameter(path)).then_some(())?;
        let answer = site.name(path);
        if answer.is_absent() {
            // What these take away is left in: a key too many refutes nothing.
            let is_reshaped = matches!(path, "Partial" | "Required" | "Readonly" | "Omit" | "Pick" | "NonNullable");
            let inner = arguments.split(",").into_iter().next().filter(|_| is_reshaped);
            return inner.map_or_else(|| no_literal.is_match(path).then_some(()), |inner| self.add(site, inner, depth));
        }
        let types: Vec<_> = answer.values().iter().filter_map(|value| value.class()).collect();
        (answer.doubt().is_none() && !types.is_empty()).then_some(())?;
        types.into_iter().try_for_each(|declared| self.add_declared(Site::of(site.model, declared), declared, depth))
    }

    fn add_declared(&mut self, site: Site<'t>, declared: Symbol<'t>, depth: usize) -> Option<()> {
        match declared.definition.kind {
            _ if !self.seen.insert(declared.id()) => Some(()),
            Kind::Enum => Some(()),
            Kind::TypeAlias => self.add_written(site, declared.value()?, depth),
            Kind::Interface if !site.model.is_augmented(declared) => {
                let body = declared.text(declared.definition.body.as_ref())?;
                let has_members = Code::read(site.language, body, |code| {
                    let members = code.inside("{")?;
                    self.add_members(site, members).map(|()| members.len() > 0)
                })?;
                // An empty interface is there for others to add to.
                (has_members || declared.heritage().next().is_some()).then_some(())?;
                declared.heritage().try_for_each(|base| self.add_written(site, base, depth))
            }
            _ => None,
        }
    }
}
