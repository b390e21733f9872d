//! The strings that an expression may be, as far as its file spells them. In each, `*` stands for any text.

use super::block::{Block, Words, call, find, inside, is_assignment, split, value, word};
use crate::base::regex;
use crate::base::text::is_identifier;

/// The variables that a string is followed through.
const HOPS: usize = 3;

/// What a string holds, with `*` for each placeholder.
pub(super) fn literal(written: &str) -> Option<String> {
    let content = regex!(r#"^[rRfFuU]{0,2}["'](.*)["']$"#).captures(written)?.get(1)?.as_str();
    Some(regex!(r"\{.*\}|%.*").replace(content.trim_matches(['"', '\'']), "*").into_owned())
}

impl Block<'_> {
    /// `None` if `expression` may be any name.
    pub(super) fn keys(&self, statement: usize, expression: Words<'_, '_>) -> Option<Vec<String>> {
        self.keys_within(statement, expression, HOPS).filter(|keys| keys.iter().all(|key| key.contains(|c| c != '*')))
    }

    fn keys_within(&self, statement: usize, expression: Words<'_, '_>, hops: usize) -> Option<Vec<String>> {
        let hops = hops.checked_sub(1)?;
        match *expression {
            [variable] if is_identifier(variable) => {
                let of_binding = |binding: usize| match self.words(binding) {
                    ["for", name, "in", items @ .., ":"] if *name == variable => {
                        self.items_within(binding, items, hops)
                    }
                    ["for", name, ",", _, "in", items @ .., ".", "items", "(", ")", ":"] if *name == variable => {
                        self.items_within(binding, items, hops)
                    }
                    words => self.keys_within(binding, value(words, variable)?, hops),
                };
                union(self.bindings(statement, variable).into_iter().map(of_binding))
            }
            _ if ["if", "or", "and"].iter().any(|choice| find(expression, choice).is_some()) => None,
            _ => {
                let part = |term: Words<'_, '_>| match term {
                    [text] | [text, "%", ..] | [text, ".", "format", ..] => literal(text),
                    _ => None,
                };
                let parts = split(expression, "+").into_iter().map(|term| part(term).unwrap_or_else(|| "*".into()));
                Some(vec![parts.collect()])
            }
        }
    }

    /// The items of a collection of literals, or the keys of a dictionary.
    pub(super) fn items(&self, statement: usize, collection: Words<'_, '_>) -> Option<Vec<String>> {
        self.items_within(statement, collection, HOPS)
    }

    fn items_within(&self, statement: usize, collection: Words<'_, '_>, hops: usize) -> Option<Vec<String>> {
        match collection {
            [variable] | [variable, ".", "keys", "(", ")"] if is_identifier(variable) => {
                let hops = hops.checked_sub(1).filter(|_| !self.may_grow(variable))?;
                let values = self.values(statement, variable)?;
                union(values.into_iter().map(|value| self.items_within(statement, value, hops)))
            }
            ["(" | "[" | "{", ..] => {
                let items = Some(inside(collection, 0)).filter(|items| items.len() + 2 == collection.len())?;
                let spelled = |item: Words<'_, '_>| match item {
                    [text] | [text, ":", ..] if find(item, "for").is_none() => Some(vec![literal(text)?]),
                    _ => None,
                };
                union(split(items, ",").into_iter().map(spelled))
            }
            _ => match call(collection)? {
                (["set" | "frozenset" | "list" | "tuple"], given) if given.len() == 1 => {
                    self.items_within(statement, given[0], hops.checked_sub(1)?)
                }
                _ => None,
            },
        }
    }

    fn may_grow(&self, collection: &str) -> bool {
        let grows = |words: Words<'_, '_>, at: usize| match words[at + 1..] {
            [".", "add" | "append" | "extend" | "insert" | "setdefault" | "update", ..] => true,
            ["[", ..] => is_assignment(word(words, at + inside(words, at + 1).len() + 3)),
            _ => false,
        };
        let mut statements = self.statements.iter().map(|statement| &statement.words);
        statements.any(|words| (0..words.len()).any(|at| words[at] == collection && grows(words, at)))
    }
}

/// `None` if a part is unknown, or there is none: an empty collection is there to be filled.
pub(super) fn union(parts: impl Iterator<Item = Option<Vec<String>>>) -> Option<Vec<String>> {
    Some(parts.collect::<Option<Vec<_>>>()?.concat()).filter(|all| !all.is_empty())
}
