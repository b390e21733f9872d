//! Statements with their nesting, for the few questions that only a function's body answers.

use crate::base::text::{Span, Text, is_identifier};
use crate::syntax::fingerprint::significant_tokens;
use crate::syntax::{Definition, Language};

pub(super) type Words<'w, 'a> = &'w [&'a str];

pub(super) struct Statement<'a> {
    /// Of a compound statement, only its head.
    pub(super) words: Vec<&'a str>,
    pub(super) parent: Option<usize>,
    pub(super) children: Vec<usize>,
    /// The `def` that it is in.
    pub(super) function: Option<usize>,
}

/// A file, class or function. Statements go by their number in it.
pub(crate) struct Block<'a> {
    pub(super) statements: Vec<Statement<'a>>,
}

impl Definition {
    /// The statements of a Python definition.
    pub(crate) fn block<'a>(&self, text: &'a Text) -> Block<'a> {
        Block::read(text.as_str(), &self.span)
    }
}

impl<'a> Block<'a> {
    pub(super) fn read(source: &'a str, span: &Span) -> Self {
        let tokens = significant_tokens(Language::Python, source, span, true);
        let words: Vec<_> = tokens.map(|(token, depth)| (token.text, depth)).collect();
        let (mut statements, mut open) = (Vec::<Statement<'a>>::new(), Vec::<(usize, usize)>::new());
        for words in words.chunk_by(|_, (_, depth)| depth.is_none()) {
            let (number, depth) = (statements.len(), words[0].1.unwrap_or(0));
            open.truncate(open.partition_point(|&(outer_depth, _)| outer_depth < depth));
            let parent = open.last().map(|&(_, parent)| parent);
            let function = parent.and_then(|parent| {
                let around = &mut statements[parent];
                around.children.push(number);
                if around.words[0] == "def" { Some(parent) } else { around.function }
            });
            let is_async = matches!(words, [("async", _), _, ..]);
            let words = words.iter().skip(usize::from(is_async)).map(|(word, _)| *word).collect();
            statements.push(Statement { words, parent, children: Vec::new(), function });
            open.push((depth, number));
        }
        Self { statements }
    }

    pub(super) fn words(&self, statement: usize) -> Words<'_, 'a> {
        &self.statements[statement].words
    }

    /// The statement, and then each that it is in.
    pub(super) fn around(&self, statement: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(statement), |&inner| self.statements[inner].parent)
    }

    /// The statements of a function, or of no function, without those of the functions in it.
    pub(super) fn within(&self, function: Option<usize>) -> impl Iterator<Item = usize> {
        let rest = function.map_or(0, |head| head + 1)..self.statements.len();
        rest.take_while(move |&number| self.statements[number].function >= function)
            .filter(move |&number| self.statements[number].function == function)
    }

    /// Every `def` of this name, at any depth.
    pub(crate) fn functions(&self, name: &str) -> Vec<usize> {
        (0..self.statements.len()).filter(|&number| self.words(number).starts_with(&["def", name])).collect()
    }

    /// Their names, or `*` and `**`.
    pub(crate) fn parameters(&self, function: usize) -> Vec<&'a str> {
        let head = self.words(function);
        let list = find(head, "(").map(|open| split(inside(head, open), ",")).unwrap_or_default();
        list.into_iter().map(|parameter| parameter[0]).filter(|name| *name != "/").collect()
    }

    /// The statements that bind `variable` as `statement` sees it. For a parameter, that is its `def`.
    pub(super) fn bindings(&self, statement: usize, variable: &str) -> Vec<usize> {
        let mut function = self.statements[statement].function;
        loop {
            let given = function.filter(|&head| self.parameters(head).contains(&variable));
            let own = self.within(function).filter(|&number| binds(self.words(number), variable));
            let found: Vec<_> = given.into_iter().chain(own).collect();
            match function {
                Some(head) if found.is_empty() => function = self.statements[head].function,
                _ => return found,
            }
        }
    }

    /// What each binding assigns to `variable`; `None` unless there are some and all are plain assignments.
    pub(super) fn values(&self, statement: usize, variable: &str) -> Option<Vec<Words<'_, 'a>>> {
        let values = self.bindings(statement, variable).into_iter().map(|number| value(self.words(number), variable));
        values.collect::<Option<Vec<_>>>().filter(|values| !values.is_empty())
    }
}

fn binds(words: Words<'_, '_>, variable: &str) -> bool {
    let targets = match words[0] {
        "for" => find(words, "in"),
        "import" | "from" | "global" | "nonlocal" => Some(words.len()),
        _ => outer(words).filter(|&at| is_assignment(words[at])).last(),
    };
    (0..words.len()).filter(|&at| words[at] == variable).any(|at| {
        let (before, after) = (word(words, at.wrapping_sub(1)), word(words, at + 1));
        let is_index = before == "[" && at > 1 && words[at - 2] != "for";
        let is_target = targets.is_some_and(|end| at < end) && before != "." && !matches!(after, "." | "[" | "(");
        is_target && !is_index || before == "as" || after == ":="
    })
}

pub(super) fn is_assignment(word: &str) -> bool {
    word.ends_with('=') && !matches!(word, "==" | "!=" | "<=" | ">=" | ":=")
}

/// The right side of `variable = …`, `variable: T = …` or `(variable := …)`.
pub(super) fn value<'w, 'a>(words: Words<'w, 'a>, variable: &str) -> Option<Words<'w, 'a>> {
    match words {
        [name, "=" | ":", ..] if *name == variable => Some(&words[find(words, "=")? + 1..]),
        ["if", name, ":=", value @ .., ":"] if *name == variable => Some(value),
        _ => inside(words, words.windows(3).position(|run| run == ["(", variable, ":="])?).get(2..),
    }
}

pub(super) fn word<'a>(words: Words<'_, 'a>, at: usize) -> &'a str {
    words.get(at).copied().unwrap_or_default()
}

/// The places outside all brackets, with those of the outermost brackets themselves.
fn outer(words: Words<'_, '_>) -> impl Iterator<Item = usize> {
    let mut depth = 0_usize;
    (0..words.len()).filter(move |&at| {
        depth = depth.saturating_sub(usize::from(matches!(words[at], ")" | "]" | "}")));
        let is_outer = depth == 0;
        depth += usize::from(matches!(words[at], "(" | "[" | "{"));
        is_outer
    })
}

pub(super) fn find(words: Words<'_, '_>, wanted: &str) -> Option<usize> {
    outer(words).find(|&at| words[at] == wanted)
}

/// What is between the bracket at `open` and its partner.
pub(super) fn inside<'w, 'a>(words: Words<'w, 'a>, open: usize) -> Words<'w, 'a> {
    let rest = &words[open..];
    &rest[1..outer(rest).nth(1).unwrap_or(rest.len())]
}

/// The non-empty parts between the outer `separator`s.
pub(super) fn split<'w, 'a>(words: Words<'w, 'a>, separator: &str) -> Vec<Words<'w, 'a>> {
    let mut from = 0;
    let ends = outer(words).filter(|&at| words[at] == separator).chain([words.len()]);
    ends.map(|end| &words[std::mem::replace(&mut from, end + 1)..end]).filter(|part| !part.is_empty()).collect()
}

/// The callee and the arguments, if `words` are one call.
pub(super) fn call<'w, 'a>(words: Words<'w, 'a>) -> Option<(Words<'w, 'a>, Vec<Words<'w, 'a>>)> {
    let open = outer(words).filter(|&at| words[at] == "(").last().filter(|&open| open > 0)?;
    let arguments = inside(words, open);
    (open + arguments.len() + 2 == words.len()).then(|| (&words[..open], split(arguments, ",")))
}

/// `a.b`, if `words` are only a dotted name.
pub(super) fn path(words: Words<'_, '_>) -> Option<String> {
    words
        .chunks(2)
        .all(|pair| is_identifier(pair[0]) && word(pair, 1).trim_matches('.').is_empty())
        .then(|| words.concat())
}

/// The name that is called with the word at `at` among its arguments.
pub(super) fn receiver_of<'a>(words: Words<'_, 'a>, at: usize) -> Option<&'a str> {
    let mut closed = 0_usize;
    (1..at).rev().find_map(|before| {
        let callee = words[before - 1];
        match words[before] {
            ")" | "]" | "}" => closed += 1,
            "(" | "[" | "{" if closed > 0 => closed -= 1,
            "(" if is_identifier(callee) && !matches!(callee, "if" | "elif" | "in" | "not" | "and" | "or") => {
                return Some(callee);
            }
            _ => {}
        }
        None
    })
}
