//! A piece of code that is read on demand, such as a parameter list or a type.

use super::Language;
use super::tokens::{Token, TokenKind, closing, tokenize};
use crate::base::limits;

/// Some tokens, and the text that they come from.
#[derive(Clone, Copy)]
pub(crate) struct Code<'a, 't> {
    pub(crate) language: Language,
    pub(crate) source: &'a str,
    pub(crate) tokens: &'t [Token<'a>],
}

impl<'a, 't> Code<'a, 't> {
    /// Tokenises `source` and lets `read` look at it.
    pub(crate) fn read<T>(language: Language, source: &'a str, read: impl FnOnce(Code<'a, '_>) -> T) -> T {
        let mut tokens = tokenize(language, source);
        if nests_too_deep(&tokens) {
            // Such code becomes one meaningless token, which can neither prove nor refute.
            tokens = vec![Token { kind: TokenKind::Punctuation, text: source, start: 0, starts_line: false }];
        }
        read(Code { language, source, tokens: &tokens })
    }

    pub(crate) fn len(&self) -> usize {
        self.tokens.len()
    }

    pub(crate) fn word(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    pub(crate) fn is_word(&self, index: usize) -> bool {
        self.tokens.get(index).is_some_and(|token| token.kind == TokenKind::Word)
    }

    pub(crate) fn part(&self, from: usize, to: usize) -> Self {
        Self { tokens: self.tokens.get(from..to).unwrap_or_default(), ..*self }
    }

    pub(crate) fn after(&self, count: usize) -> Self {
        self.part(count, self.len())
    }

    pub(crate) fn text(&self) -> Option<&'a str> {
        Some(&self.source[self.tokens.first()?.start..self.tokens.last()?.end()])
    }

    /// The index of the token that closes the bracket, or the `<` of type arguments, at `open`.
    pub(crate) fn closing(&self, open: usize) -> Option<usize> {
        if self.word(open) != "<" || !self.language.has_angle_brackets() {
            return closing(self.tokens, open);
        }
        let (mut depth, mut index) = (0_usize, open);
        while index < self.len() && self.tokens[index].kind != TokenKind::Close && depth < limits::NESTING {
            depth = depth + usize::from(self.word(index) == "<") - usize::from(self.word(index) == ">");
            if depth == 0 {
                return Some(index);
            }
            index = closing(self.tokens, index).unwrap_or(index) + 1;
        }
        None
    }

    /// What is inside, if the code is one pair of these brackets.
    pub(crate) fn inside(&self, open: &str) -> Option<Self> {
        (self.word(0) == open && self.closing(0)? + 1 == self.len()).then(|| self.part(1, self.len() - 1))
    }

    /// The indexes of the tokens outside all brackets; of a bracketed part, only its opener.
    pub(crate) fn outer(self) -> impl Iterator<Item = usize> + use<'a, 't> {
        let skip = move |index: usize| match self.word(index) {
            // `a < b` compares.
            "<" if self
                .tokens
                .get(index + 1)
                .is_some_and(|next| !next.starts_line && next.start > self.tokens[index].end())
                && self.is_word(index.wrapping_sub(1))
                && self.tokens[index - 1].end() < self.tokens[index].start =>
            {
                index
            }
            "lambda" if self.language == Language::Python => {
                (index..self.len()).find(|&later| self.word(later) == ":").unwrap_or(self.len())
            }
            _ => self.closing(index).unwrap_or(index),
        };
        std::iter::successors(Some(0), move |&index| Some(skip(index) + 1)).take_while(move |&index| index < self.len())
    }

    pub(crate) fn find(&self, word: &str) -> Option<usize> {
        self.outer().find(|&index| self.word(index) == word)
    }

    /// A possibly qualified name, and what is inside the `open` bracket that ends the code.
    pub(crate) fn applied(&self, open: &str) -> Option<(&'a str, Self)> {
        let continues = |index: usize| matches!(self.word(index), "." | "::") && self.is_word(index + 1);
        let end = (1..).step_by(2).find(|&index| !continues(index))?;
        let arguments = if end == self.len() { self.after(end) } else { self.after(end).inside(open)? };
        Some((self.part(0, end).text().filter(|_| self.is_word(0))?, arguments))
    }

    /// The non-empty parts between the outer `separator`s.
    pub(crate) fn split(&self, separator: &str) -> Vec<Self> {
        let mut from = 0;
        let ends = self.outer().filter(|&index| self.word(index) == separator).chain([self.len()]);
        ends.map(|end| self.part(std::mem::replace(&mut from, end + 1), end)).filter(|part| part.len() > 0).collect()
    }
}

fn nests_too_deep(tokens: &[Token<'_>]) -> bool {
    let mut depth = 0_usize;
    tokens.iter().any(|token| {
        match token.kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > limits::NESTING
    })
}
