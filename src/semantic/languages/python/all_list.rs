//! The value of Python's `__all__`, as far as it can be computed without running anything.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::modules;
use crate::base::text::{Span, is_identifier, word_offsets};
use crate::base::{limits, regex};
use crate::semantic::model::{Answer, Lookup, Model, Module};
use crate::source::SourceFile;
use crate::syntax::tokens::{Token, TokenKind, closing, tokenize};
use crate::syntax::{Language, ListEdit, Target};

/// The lists and variables that one `__all__` may draw on. Lists that share their parts would otherwise multiply.
const STEPS: usize = 10_000;

pub(super) struct AllList {
    /// Each with the line that adds it.
    pub(super) names: Vec<(String, u32)>,
    pub(super) is_complete: bool,
    set: FxHashSet<String>,
}

impl AllList {
    /// `None` if `file` has no `__all__`.
    pub(super) fn of<'t>(model: &'t Model<'t>, file: &'t SourceFile) -> Arc<Option<Self>> {
        model.note(file, || {
            let mut evaluator = Evaluator { model, is_complete: true, depth: 0, steps: 0 };
            let names = evaluator.all_of(file)?;
            let set = names.iter().map(|(name, _)| name.clone()).collect();
            Some(Self { names, is_complete: evaluator.is_complete, set })
        })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.set.contains(name)
    }
}

struct Evaluator<'t> {
    model: &'t Model<'t>,
    is_complete: bool,
    depth: usize,
    steps: usize,
}

impl<'t> Evaluator<'t> {
    fn all_of(&mut self, file: &'t SourceFile) -> Option<Vec<(String, u32)>> {
        let outline = file.outline().ok()?;
        let imported = outline.named("__all__").find(|definition| definition.target.is_some());
        if imported.is_none() && outline.all_list.is_empty() {
            return None;
        }
        let at = |names: Vec<String>, line: u32| names.into_iter().map(move |name| (name, line));
        let mut names = Vec::new();
        if let Some(import) = imported {
            names.extend(at(self.variable(file, "__all__"), import.line));
        }
        for (line, edit) in &outline.all_list {
            // Either branch of an `if` or `try` may be the one that runs.
            let is_certain = !file.text().line(*line).starts_with([' ', '\t']);
            match edit {
                ListEdit::Assign(value) => {
                    if is_certain && !extends_itself(file.slice(value)) {
                        names.clear();
                    }
                    names.extend(at(self.expression(file, value), *line));
                }
                ListEdit::Extend(value) => names.extend(at(self.expression(file, value), *line)),
                ListEdit::Remove(value) => {
                    let removed = self.expression(file, value);
                    names.retain(|(name, _)| !removed.contains(name));
                }
                ListEdit::Unknown => self.is_complete = false,
            }
        }
        // A function, such as an `@export` decorator, may add to it too.
        self.is_complete &=
            lines_that_grow(file, "__all__").all(|line| outline.all_list.iter().any(|(known, _)| *known == line));
        Some(names)
    }

    fn give_up(&mut self) -> Vec<String> {
        self.is_complete = false;
        Vec::new()
    }

    fn deeper(&mut self, go: impl FnOnce(&mut Self) -> Vec<String>) -> Vec<String> {
        self.steps += 1;
        if self.depth >= limits::CHAIN || self.steps > STEPS {
            return self.give_up();
        }
        self.depth += 1;
        let names = go(self);
        self.depth -= 1;
        names
    }

    fn expression(&mut self, file: &'t SourceFile, span: &Span) -> Vec<String> {
        self.sequence(file, &tokenize(Language::Python, file.slice(span)))
    }

    /// Terms joined by commas or `+`. Of a dictionary's items, the keys.
    fn sequence(&mut self, file: &'t SourceFile, tokens: &[Token<'_>]) -> Vec<String> {
        if split(tokens, &["for", "if"]).len() > 1 {
            return self.give_up();
        }
        let keys = split(tokens, &[","]).into_iter().map(|item| split(item, &[":"])[0]);
        let terms: Vec<_> = keys.flat_map(|key| split(key, &["+", "|"])).collect();
        terms.into_iter().flat_map(|term| self.term(file, term)).collect()
    }

    fn term(&mut self, file: &'t SourceFile, term: &[Token<'_>]) -> Vec<String> {
        let is_group = |tokens: &[Token<'_>]| closing(tokens, 0).is_some_and(|close| close + 1 == tokens.len());
        match term {
            [] => Vec::new(),
            [star, rest @ ..] if matches!(star.text, "*" | "**") => self.deeper(|this| this.term(file, rest)),
            [_, inner @ .., _] if is_group(term) => self.deeper(|this| this.sequence(file, inner)),
            [call, group @ ..] if matches!(call.text, "list" | "tuple" | "sorted" | "set") && is_group(group) => {
                self.term(file, group)
            }
            [first, ..] if first.kind == TokenKind::Literal => {
                let text: Option<String> = term.iter().map(Token::unquoted).collect();
                text.filter(|text| is_identifier(text)).map_or_else(|| self.give_up(), |name| vec![name])
            }
            _ => self.reference(file, &term.iter().map(|token| token.text).collect::<String>()),
        }
    }

    /// `racks.__all__`, `NAMES`, `LAZY.keys()` or `Kiln.__name__`.
    fn reference(&mut self, file: &'t SourceFile, written: &str) -> Vec<String> {
        let dotted = written.trim_end_matches(".keys()").trim_end_matches(".copy()");
        match dotted.rsplit_once('.') {
            _ if !dotted.split('.').all(is_identifier) => self.give_up(),
            // The names so far are kept: see `extends_itself`.
            None if dotted == "__all__" => Vec::new(),
            None => self.variable(file, dotted),
            Some((owner, "__name__")) if is_identifier(owner) => vec![owner.to_owned()],
            Some((owner, name)) => {
                // Importing from a submodule binds its name in the package too.
                let bound = Lookup::shallow(self.model).name(file, "", owner);
                let module = if bound.module().is_some() { bound } else { modules::submodule(self.model, file, owner) };
                self.attribute(&module, name)
            }
        }
    }

    fn attribute(&mut self, module: &Answer<'t>, name: &str) -> Vec<String> {
        self.deeper(|this| match module.module().and_then(Module::file) {
            Some(module) if name == "__all__" => match this.all_of(module) {
                Some(names) => names.into_iter().map(|(name, _)| name).collect(),
                None => this.give_up(),
            },
            Some(module) => this.variable(module, name),
            None => this.give_up(),
        })
    }

    fn variable(&mut self, file: &'t SourceFile, name: &str) -> Vec<String> {
        let bindings = file.outline().into_iter().flat_map(|outline| outline.member("", name));
        let Some(definition) = bindings.clone().next() else { return self.give_up() };
        if name != "__all__" {
            self.is_complete &= bindings.count() == 1 && lines_that_grow(file, name).next().is_none();
        }
        match (&definition.target, &definition.value) {
            (Some(Target::Item { module, name }), _) => self.attribute(&self.model.import(file, module), name),
            (_, Some(value)) => self.deeper(|this| this.expression(file, value)),
            _ => self.give_up(),
        }
    }
}

/// `__all__ = __all__ + […]`.
fn extends_itself(value: &str) -> bool {
    word_offsets(value, "__all__").any(|at| !value[..at].ends_with('.'))
}

/// The lines that add to the list or dictionary `name`.
fn lines_that_grow<'a>(file: &'a SourceFile, name: &'a str) -> impl Iterator<Item = u32> + 'a {
    let text = file.text();
    let grows = regex!(r"^(\.(append|extend|insert|update|add)\(| *[+|]=|\[[^\]\n]*\] *=[^=])");
    let offsets = word_offsets(text.as_str(), name).filter(move |at| grows.is_match(&text.as_str()[at + name.len()..]));
    offsets.map(|at| text.line_of(at)).filter(|line| !text.line(*line).trim_start().starts_with('#'))
}

/// The runs of tokens between the `separators` that stand outside all brackets; at least one.
fn split<'a, 's>(tokens: &'a [Token<'s>], separators: &[&str]) -> Vec<&'a [Token<'s>]> {
    let mut depth = 0_usize;
    let separates = |token: &Token<'_>| {
        match token.kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && separators.contains(&token.text)
    };
    tokens.split(separates).collect()
}
