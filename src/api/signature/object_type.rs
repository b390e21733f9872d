//! What an interface or an alias of an object type has besides its named members.

use super::callable::Callable;
use super::parse::{self, Code};
use crate::api::resolve::Symbol;
use crate::syntax::Kind;

#[derive(Default)]
pub(crate) struct ObjectType<'t> {
    /// What it extends, or is intersected with.
    pub(crate) bases: Vec<&'t str>,
    pub(crate) calls: Vec<Callable<'t>>,
    /// Index signatures and mapped keys.
    pub(crate) indexes: Vec<&'t str>,
}

impl<'t> ObjectType<'t> {
    /// `None` unless it is TypeScript that spells its members out.
    pub(crate) fn of(symbol: Symbol<'t>) -> Option<Self> {
        let (definition, language) = (symbol.definition, symbol.file.language.filter(|it| it.is_ecma())?);
        let written = match definition.kind {
            Kind::Interface => &definition.body,
            Kind::TypeAlias => &definition.value,
            _ => return None,
        };
        let bases = definition.bases.iter().map(|base| symbol.file.slice(base)).collect();
        let mut this = Self { bases, ..Self::default() };
        let has_members = Code::read(language, symbol.text(written.as_ref())?, |code| this.read(symbol, code));
        has_members.then_some(this)
    }

    fn read(&mut self, symbol: Symbol<'t>, code: Code<'t, '_>) -> bool {
        let mut has_members = false;
        for part in code.split("&") {
            match part.inside("{") {
                Some(body) => {
                    has_members = true;
                    parse::members(body).into_iter().for_each(|member| self.add(symbol, member));
                }
                None => self.bases.extend(part.text()),
            }
        }
        has_members && ["|", "=>", "extends"].iter().all(|word| code.find(word).is_none())
    }

    fn add(&mut self, symbol: Symbol<'t>, member: Code<'t, '_>) {
        match (member.word(0), member.word(1)) {
            ("(" | "<", _) => {
                let callable = |signature| Callable { symbol, signature, receiver: None, is_hidden: false };
                self.calls.extend(parse::function_type(member).map(callable));
            }
            ("[" | "-" | "+", _) | ("readonly", "[") => self.indexes.extend(member.text()),
            _ => {}
        }
    }
}
