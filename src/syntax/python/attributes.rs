//! The attributes that a class, or its decorator, sets by a computed name.

use super::block::{Block, Words, call, find, inside, is_assignment, path, receiver_of, split, word};
use super::namespace::only_reads;

impl<'a> Block<'a> {
    /// The names that `setattr` and `__dict__` may add to `class` or its instances; `None` for any.
    pub(crate) fn set_names(&self, class: &str) -> Option<Vec<String>> {
        let mut names = Vec::new();
        for statement in (0..self.statements.len()).filter(|&statement| self.words(statement)[0] != "def") {
            let words = self.words(statement);
            for (object, key) in (0..words.len()).filter_map(|at| self.write(statement, at)) {
                if !self.restores(statement, key)
                    && !self.is_other_object(statement, object, class)
                    && !self.replaces(statement, object, key)
                {
                    names.extend(self.keys(statement, key)?);
                }
            }
        }
        Some(names)
    }

    /// The object and the key of a write that starts at `at`. Either is empty if it cannot be told.
    fn write(&self, statement: usize, at: usize) -> Option<(Words<'_, 'a>, Words<'_, 'a>)> {
        let words = self.words(statement);
        let rest = match &words[at..] {
            [setter @ ("setattr" | "__setattr__"), "(", ..] => {
                let (arguments, is_plain) = (split(inside(words, at + 1), ","), *setter == "setattr");
                return Some(match arguments[..] {
                    [object, key, _] => (object, key),
                    [key, _] if !is_plain => (&[], key),
                    _ => (&[], &[]),
                });
            }
            ["__dict__", rest @ ..] | ["vars", "(", _, ")", rest @ ..] => rest,
            ["locals" | "vars", "(", ")", rest @ ..] if self.statements[statement].function.is_none() => rest,
            _ => return None,
        };
        match rest {
            ["[", ..] => Some(inside(rest, 0)).filter(|key| word(rest, key.len() + 2) == "=").map(|key| (&[][..], key)),
            [".", "update" | "setdefault" | "__setitem__", ..] => Some((&[], &[])),
            [next, ..] if is_assignment(next) => Some((&[], &[])),
            // Under another name, it may be written to unseen.
            [] if find(words, "=").is_some() && word(words, at.wrapping_sub(2)) != ")" => Some((&[], &[])),
            _ => None,
        }
    }

    /// Whether the method around it only sets what an instance already had, or what its caller assigns.
    fn restores(&self, statement: usize, key: Words<'_, '_>) -> bool {
        let Some(method) = self.statements[statement].function else { return false };
        let says = |wanted: &[&str]| {
            self.within(Some(method)).any(|number| self.words(number).windows(wanted.len()).any(|run| run == wanted))
        };
        match word(self.words(method), 1) {
            "__setstate__" => {
                let calls = |words: Words<'_, '_>| words.windows(3).any(|run| run == ["self", ".", "__setstate__"]);
                !self.statements.iter().any(|statement| calls(&statement.words))
            }
            "__setattr__" => self.parameters(method).get(1..2) == Some(key),
            // It refuses a name that is no parameter, or leaves that to its ancestor.
            "set_params" | "_set_params" => {
                says(&["not", "in"]) && says(&["raise"]) || says(&["super", "(", ")", ".", "set_params"])
            }
            _ => false,
        }
    }

    /// Whether `object` is a variable that only holds what other classes and functions make.
    fn is_other_object(&self, statement: usize, object: Words<'_, '_>, class: &str) -> bool {
        let is_other = |value: &Words<'_, '_>| match call(value) {
            Some(([callee], _)) => {
                self.bindings(statement, callee).is_empty()
                    && !value.iter().any(|word| *word == class || matches!(*word, "cls" | "type" | "__class__"))
                    && !matches!(*callee, "cast" | "clone" | "copy" | "deepcopy" | "getattr" | "super")
            }
            _ => false,
        };
        matches!(object, [variable] if self.values(statement, variable).is_some_and(|values| values.iter().all(is_other)))
    }

    /// Whether `object` is sure to have `key` already, since it was read on the way here.
    fn replaces(&self, statement: usize, object: Words<'_, '_>, key: Words<'_, '_>) -> bool {
        let (&[object], &[key], Some(function)) = (object, key, self.statements[statement].function) else {
            return false;
        };
        let lists_members = |items: Words<'_, '_>| match *items {
            ["dir" | "vars", "(", listed, ")", ..] | [listed, ".", "__dict__", ..] => listed == object,
            ["inspect", ".", "getmembers", "(", listed, ..] => listed == object,
            _ => false,
        };
        let proves = |head: usize| match self.words(head) {
            words @ ["for", name, ..] => {
                *name == key && find(words, "in").is_some_and(|at| lists_members(&words[at + 1..]))
            }
            words => words == ["if", "hasattr", "(", object, ",", key, ")", ":"],
        };
        let reads = |number: &usize| {
            let words = self.words(*number);
            find(words, "if").is_none() && words.windows(6).any(|run| run == ["getattr", "(", object, ",", key, ")"])
        };
        self.around(statement).take_while(|&outer| outer > function).any(|outer| {
            let siblings = self.statements[outer].parent.map_or(&[][..], |parent| &self.statements[parent].children);
            proves(outer) || siblings.iter().take_while(|&&sibling| sibling < outer).any(reads)
        })
    }

    /// The functions that make the `__getattr__` which this decorator gives a class.
    /// `None` unless it returns the class, and hands it to no other code.
    pub(crate) fn hook_makers(&self, decorator: &str) -> Option<Vec<String>> {
        let results = |function: usize| {
            let exits = self.within(Some(function)).filter_map(|number| self.words(number).strip_prefix(&["return"]));
            exits.collect::<Vec<_>>()
        };
        let outer = *self.functions(decorator).first()?;
        // One that takes options returns the function that takes the class.
        let inner = self.within(Some(outer)).find(|&inner| match self.words(inner) {
            ["def", name, ..] => results(outer).iter().all(|result| *result == [*name]),
            _ => false,
        });
        let function = inner.unwrap_or(outer);
        let (class, results) = (*self.parameters(function).first()?, results(function));
        let is_kept = self.bindings(*self.statements[function].children.first()?, class) == [function];
        if !is_kept || results.is_empty() || results.iter().any(|result| *result != [class]) {
            return None;
        }
        let mut makers = Vec::new();
        for words in self.statements[function + 1..].iter().map(|statement| &statement.words[..]) {
            let is_handed_on = |at: usize| match receiver_of(words, at) {
                _ if words[at] != class || word(words, at + 1) == "." || words[0] == "def" => false,
                Some(callee) => !only_reads(callee) && !matches!(callee, "add" | "append" | "setattr" | "vars"),
                None => word(words, 1) == "=",
            };
            match words {
                [_, ".", "__getattr__", "=", value @ ..] => match call(value)? {
                    (maker, given) if *given.first()? == [class] => makers.push(path(maker)?),
                    _ => return None,
                },
                _ if words.iter().any(|word| word.contains("__getattribute__") || *word == "__bases__") => return None,
                _ if words.contains(&"setattr") && words.iter().any(|word| word.contains("__getattr__")) => {
                    return None;
                }
                _ if (0..words.len()).any(is_handed_on) => return None,
                _ => {}
            }
        }
        Some(makers)
    }

    /// Whether each `__new__` only returns a plain instance of the class that it is called for.
    pub(crate) fn creates_plainly(&self) -> bool {
        let is_plain = |function: &usize| {
            let Some(&class) = self.parameters(*function).first() else { return false };
            let creates = |value: &Words<'_, '_>| match call(value) {
                Some((["object", ".", "__new__"] | ["super", "(", .., ")", ".", "__new__"], given)) => {
                    given.first().is_some_and(|first| *first == [class])
                }
                _ => false,
            };
            let mut exits =
                self.within(Some(*function)).filter(|&exit| self.words(exit).contains(&"return")).peekable();
            exits.peek().is_some_and(|&exit| self.bindings(exit, class) == [*function])
                && exits.all(|exit| match &self.words(exit)[1..] {
                    [variable] => self.values(exit, variable).is_some_and(|values| values.iter().all(creates)),
                    value => creates(&value),
                })
        };
        let creators = self.functions("__new__");
        !creators.is_empty() && creators.iter().all(is_plain)
    }
}
