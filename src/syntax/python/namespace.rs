//! The names that a module gives itself at run time, by its `__getattr__` or by writing to its namespace.

use super::block::{Block, Words, inside, is_assignment, receiver_of, word};
use crate::base::regex;
use crate::base::text::Text;
use crate::syntax::{Kind, Outline};

/// The helpers that a `__getattr__` is followed through.
const HELPERS: usize = 8;

/// The names that a module may have without a definition; `None` if they are not all spelled.
pub(super) fn run_time_names(outline: &Outline, text: &Text) -> Option<Vec<String>> {
    let (source, mut hooks) = (text.as_str(), outline.member("", "__getattr__").peekable());
    if hooks.peek().is_none() && !may_reach_namespace(source) {
        return Some(Vec::new());
    } else if hooks.any(|hook| hook.kind != Kind::Function) {
        return None;
    }
    let block = Block::read(source, &(0..source.len()));
    let mut names = block.served_by_module()?;
    for statement in 0..block.statements.len() {
        for at in 0..block.words(statement).len() {
            names.extend(block.put_in_namespace(statement, at)?);
        }
    }
    names.iter().all(|name| !name.contains('*')).then_some(names)
}

fn may_reach_namespace(source: &str) -> bool {
    regex!(r"globals\(\)|locals\(\)|vars\(\)|exec\(|modules\[__name__\]|\(__name__[,)]|current_module\(|_getframe\(|currentframe\(").is_match(source)
}

impl Block<'_> {
    fn is_in_module_scope(&self, statement: usize) -> bool {
        self.around(statement).skip(1).all(|outer| !matches!(self.words(outer)[0], "def" | "class"))
    }

    fn module_functions(&self, name: &str) -> impl Iterator<Item = usize> {
        self.functions(name).into_iter().filter(|&function| self.is_in_module_scope(function))
    }

    fn served_by_module(&self) -> Option<Vec<String>> {
        let mut pending: Vec<_> = self.module_functions("__getattr__").map(|hook| (hook, 0)).collect();
        let mut names = Vec::new();
        for _ in 0..HELPERS {
            let Some((function, place)) = pending.pop() else { return Some(names) };
            let served = self.served(function, self.parameters(function).get(place)?, None);
            let served = served.filter(|served| served.classes.is_empty())?;
            names.extend(served.names);
            for helper in served.helpers {
                self.module_functions(&helper.path).next()?;
                pending.extend(self.module_functions(&helper.path).map(|function| (function, helper.name)));
            }
        }
        None
    }

    /// The names that the expression which starts at `at` adds to the module; `None` for any.
    fn put_in_namespace(&self, statement: usize, at: usize) -> Option<Vec<String>> {
        let words = self.words(statement);
        let is_bare = word(words, at.wrapping_sub(1)) != ".";
        let rest = match &words[at..] {
            ["globals", "(", ")", rest @ ..] if is_bare => rest,
            ["locals" | "vars", "(", ")", rest @ ..] if is_bare && self.is_in_module_scope(statement) => rest,
            ["exec", "(", ..] if is_bare && self.is_in_module_scope(statement) => return None,
            // The module finds itself, or a helper is told its name and may.
            [finder, "(", ..] if finds_its_caller(finder) && self.is_in_module_scope(statement) => return None,
            [helper, "(", "__name__", ")" | ",", ..]
                if self.is_in_module_scope(statement) && is_run_for_effect(words, helper) =>
            {
                return None;
            }
            ["modules", "[", "__name__", "]", rest @ ..] | ["import_module", "(", "__name__", ")", rest @ ..] => rest,
            _ => return Some(Vec::new()),
        };
        let is_read = match rest {
            ["[", ..] => {
                let key = inside(rest, 0);
                let is_target = rest.get(key.len() + 2..)?.iter().take_while(|word| !matches!(**word, "(" | "."));
                let is_written = is_target.copied().any(is_assignment) && receiver_of(words, at).is_none();
                if is_written && !self.is_asked_name(statement, key) {
                    return self.keys(statement, key);
                }
                true
            }
            [".", "copy" | "get" | "items" | "keys" | "pop" | "values", "(", ..] => true,
            [".", ..] => false,
            _ => {
                matches!(word(words, at.wrapping_sub(1)), "in" | "**" | "%")
                    || receiver_of(words, at).is_some_and(only_reads)
            }
        };
        is_read.then(Vec::new)
    }

    /// Whether `key` is the name that the module's `__getattr__` is asked for, whose answer it keeps.
    fn is_asked_name(&self, statement: usize, key: Words<'_, '_>) -> bool {
        self.statements[statement].function.is_some_and(|function| {
            word(self.words(function), 1) == "__getattr__"
                && self.is_in_module_scope(function)
                && self.parameters(function) == key
        })
    }
}

fn finds_its_caller(function: &str) -> bool {
    function.ends_with("current_module") || matches!(function, "_getframe" | "currentframe")
}

/// Whether the result of `function` is dropped, and it is not one that sets up logging.
fn is_run_for_effect(statement: Words<'_, '_>, function: &str) -> bool {
    !statement.contains(&"=") && !function.to_lowercase().contains("log")
}

/// Whether a function of this name leaves the namespace or the class that it is given as it is.
pub(super) fn only_reads(function: &str) -> bool {
    regex!(
        "^(__import__|dict|dir|eval|format_map|frozenset|get_type_hints|getattr|getmembers|hasattr|isclass|isinstance\
         |issubclass|len|list|set|sorted|tuple)$"
    )
    .is_match(function)
}
