//! Which names a `__getattr__` answers to.

use super::block::{Block, Words, call, find, path, split};
use super::keys::{literal, union};
use crate::base::limits;

/// What a function does with a name, where it raises for all others.
#[derive(Default)]
pub(crate) struct Served {
    /// Those that it may return something for; `*` stands for any text.
    pub(crate) names: Vec<String>,
    pub(crate) helpers: Vec<Helper>,
    /// The classes to whose `__getattr__` it leaves the rest.
    pub(crate) classes: Vec<String>,
}

/// A function that is left to answer.
pub(crate) struct Helper {
    pub(crate) path: String,
    /// The place of the name among its arguments.
    pub(crate) name: usize,
    /// The place of `super()`.
    pub(crate) ancestor: Option<usize>,
}

impl Block<'_> {
    /// `None` if `function` may answer to any `name`. The variable `ancestor` is the class itself or its `super()`.
    pub(crate) fn served(&self, function: usize, name: &str, ancestor: Option<&str>) -> Option<Served> {
        let body = &self.statements[function].children;
        let mut exits: Vec<_> =
            self.within(Some(function)).filter(|&number| self.words(number).contains(&"return")).collect();
        if !self.always_leaves(body, &mut exits, 0) || self.bindings(*body.first()?, name) != [function] {
            return None;
        }
        let mut served = Served::default();
        for exit in exits {
            match self.around(exit).take_while(|&outer| outer > function).find_map(|outer| self.guard(outer, name)) {
                Some(names) => served.names.extend(names),
                None => self.delegate(exit, name, ancestor, &mut served)?,
            }
        }
        Some(served)
    }

    /// Whether no path runs off the end, which would answer `None`. A last call may raise, and is added to `exits`.
    fn always_leaves(&self, body: &[usize], exits: &mut Vec<usize>, depth: usize) -> bool {
        let keyword = |number: &usize| self.words(*number)[0];
        let start = body.iter().rposition(|number| !matches!(keyword(number), "elif" | "else" | "except" | "finally"));
        let Some(clauses) = start.filter(|_| depth < limits::NESTING).map(|start| &body[start..]) else { return false };
        let has_else = clauses.iter().any(|clause| keyword(clause) == "else");
        let mut leaves = |clause: &usize| self.always_leaves(&self.statements[*clause].children, exits, depth + 1);
        match keyword(&clauses[0]) {
            "raise" | "return" => true,
            "if" => has_else && clauses.iter().all(leaves),
            "try" => {
                clauses[usize::from(has_else)..].iter().all(|clause| keyword(clause) == "finally" || leaves(clause))
            }
            _ => {
                exits.push(clauses[0]);
                clauses.len() == 1
            }
        }
    }

    /// The only values of `name` that get into `statement`, by its own test or by one that raises before it.
    fn guard(&self, statement: usize, name: &str) -> Option<Vec<String>> {
        let test = |words: Words<'_, '_>| match *words {
            [tested, "==", text] if tested == name => Some(vec![literal(text)?]),
            [tested, "in", ref items @ ..] if tested == name => self.items(statement, items),
            [tested, ".", "startswith", "(", text, ")"] if tested == name => Some(vec![literal(text)? + "*"]),
            _ => None,
        };
        let own = match self.words(statement) {
            ["if" | "elif", condition @ .., ":"] => {
                union(split(condition, "or").into_iter().map(|either| split(either, "and").into_iter().find_map(test)))
            }
            _ => None,
        };
        let raises =
            |head: &&usize| self.statements[**head].children.last().is_some_and(|&last| self.words(last)[0] == "raise");
        own.or_else(|| {
            let siblings = &self.statements[self.statements[statement].parent?].children;
            let earlier = siblings.iter().take_while(|&&sibling| sibling < statement);
            earlier.filter(raises).find_map(|&head| match *self.words(head) {
                ["if", tested, "!=", text, ":"] => test(&[tested, "==", text]),
                ["if", tested, "not", "in", ref items @ .., ":"] if tested == name => self.items(head, items),
                _ => None,
            })
        })
    }

    /// Notes who answers in the function's place; `None` if `exit` gives an answer of its own.
    fn delegate(&self, exit: usize, name: &str, ancestor: Option<&str>, served: &mut Served) -> Option<()> {
        let words = self.words(exit);
        let result = find(words, "return").map_or(words, |keyword| &words[keyword + 1..]);
        if result == ["globals", "(", ")", "[", name, "]"] {
            return ancestor.is_none().then_some(());
        }
        let (callee, arguments) = call(result)?;
        let place = arguments.iter().position(|argument| *argument == [name])?;
        let is_ancestor = |object: Words<'_, '_>| match object {
            ["super", "(", .., ")"] => call(object).is_some_and(|(callee, _)| callee == ["super"]),
            [variable] => matches!(*variable, "object" | "type") || Some(*variable) == ancestor,
            _ => false,
        };
        let is_inherited_hook = |value: &Words<'_, '_>| match call(value) {
            Some((["getattr"], given)) if given.len() > 1 => {
                is_ancestor(given[0]) && literal(given[1][0]).is_some_and(|hook| hook == "__getattr__")
            }
            _ => false,
        };
        match callee {
            [object @ .., ".", "__getattr__" | "__getattribute__"] if is_ancestor(object) => {}
            // An object that it makes itself, or a part of that, is asked for its hook and not for its members.
            [object, ".", "__getattr__"] => {
                for value in self.values(exit, object)? {
                    match call(value)? {
                        (["getattr"], given) if *given.first()? == [*object] => {}
                        (class, _) => served.classes.push(path(class)?),
                    }
                }
            }
            [hook] if self.values(exit, hook).is_some_and(|values| values.iter().all(is_inherited_hook)) => {}
            _ if arguments[..place].iter().any(|argument| argument[0] == "*") => return None,
            _ => {
                let ancestor = arguments.iter().position(|argument| is_ancestor(argument));
                served.helpers.push(Helper { path: path(callee)?, name: place, ancestor });
            }
        }
        Some(())
    }
}
