//! Builds a skeleton from the tokens that a language picks. Whatever it does not pick is dropped.

use std::ops::Range;

use super::Language;
use super::skeleton::Skeleton;
use super::tokens::{Lexer, Token, TokenKind, brackets_pair, closing};

/// Some consecutive tokens, by index.
pub(super) type Run = Range<usize>;

pub(super) struct Cutter<'a> {
    pub(super) tokens: Vec<Token<'a>>,
    skeleton: Skeleton<'a>,
    /// Where the last token that was picked ends.
    end: usize,
}

impl<'a> Cutter<'a> {
    /// The skeleton that `pick` makes of all tokens. A file with an open string or bracket is kept whole.
    pub(super) fn skeleton(language: Language, text: &'a str, pick: fn(&mut Self, Run)) -> Skeleton<'a> {
        let mut lexer = Lexer::new(language, text);
        let mut cutter = Self { tokens: lexer.by_ref().collect(), skeleton: Skeleton::new(text), end: 0 };
        if !lexer.confused() && brackets_pair(&cutter.tokens) {
            let all = 0..cutter.tokens.len();
            pick(&mut cutter, all);
            cutter.skeleton.replace(cutter.end..text.len(), "\n");
        }
        cutter.skeleton.finish()
    }

    pub(super) fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    pub(super) fn is(&self, index: usize, kind: TokenKind) -> bool {
        self.tokens.get(index).is_some_and(|token| token.kind == kind)
    }

    /// The index after the token at `index`, or after the brackets that it opens.
    pub(super) fn past(&self, index: usize) -> usize {
        closing(&self.tokens, index).unwrap_or(index) + 1
    }

    /// What the brackets that open at `index` hold.
    pub(super) fn inside(&self, index: usize) -> Run {
        index + 1..self.past(index) - 1
    }

    /// The tokens of `run` outside its brackets; of a bracketed part, only its opener.
    pub(super) fn outer(&self, run: Run) -> impl Iterator<Item = usize> {
        let within = move |index: usize| Some(index).filter(|&index| index < run.end);
        std::iter::successors(within(run.start), move |&index| within(self.past(index)))
    }

    /// The first outer token of `run` that is one of `wanted`, or else the end of `run`.
    pub(super) fn find(&self, run: Run, wanted: &[&str]) -> usize {
        self.outer(run.clone()).find(|&index| wanted.contains(&self.text(index))).unwrap_or(run.end)
    }

    pub(super) fn keep(&mut self, run: Run) {
        for index in run {
            self.put(index..index + 1, self.text(index));
        }
    }

    /// Puts `stand_in` in the place of `run`, unless that is empty.
    pub(super) fn put(&mut self, run: Run, stand_in: &str) {
        if let Some(tokens @ [first, ..]) = self.tokens.get(run) {
            let old = first.start..tokens[tokens.len() - 1].end();
            self.skeleton.replace(self.end..old.start, " ");
            self.end = old.end;
            self.skeleton.replace(old, stand_in);
        }
    }

    /// Adds text that stands for nothing.
    pub(super) fn insert(&mut self, text: &str) {
        self.skeleton.replace(self.end..self.end, text);
    }
}
