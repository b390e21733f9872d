//! The sentences of one line of Markdown, and the words that each writes as code.

use super::markdown::{Block, Line, code_spans};
use crate::base::regex;
use crate::base::text::{Span, is_word_char, mentions};

/// The words of a sentence that are kept.
const WORDS: usize = 64;

/// Words that so many lines of code spell that they tie a sentence to none.
const COMMON: &str = "self this None null nil undefined True true False false str string int float bool boolean number \
                      void any Any object dict list Optional def fn func function class const let var pub export \
                      import from as async await return new if in is for not or and with";

pub(crate) struct Sentences<'a> {
    line: &'a str,
    /// In order, and never empty.
    sentences: Vec<Sentence<'a>>,
}

pub(crate) struct Sentence<'a> {
    /// In the line. It takes in the citations that follow its full stop.
    span: Span,
    pub(crate) text: &'a str,
    pub(crate) code_words: Vec<&'a str>,
}

impl<'a> Sentences<'a> {
    /// A row, a heading or a line of code is one sentence.
    pub(crate) fn of(line: &Line<'a>) -> Self {
        let text = line.content;
        let citation = regex!(
            r"`\[(?:(?i-u:AST|SRC|EXT|QMD) *:|:L)[^`]*\]`|\[(?:(?i-u:AST|SRC|EXT|QMD) *:|:L)(?:[^\[\]]|\[[^\[\]]*\])*\]"
        );
        // Neither a citation nor code ends a sentence.
        let mut masked =
            citation.replace_all(text, |found: &regex::Captures<'_>| " ".repeat(found[0].len())).into_owned();
        let code: Vec<Span> = match line.block {
            // A comment's words are prose.
            Block::Code => masked.split(['#', '/']).take(1).map(|code| span_in(&masked, code)).collect(),
            _ => code_spans(&masked).map(|(code, _)| span_in(&masked, code)).collect(),
        };
        for span in &code {
            masked.replace_range(span.clone(), &"x".repeat(span.len()));
        }
        let next_sentence = regex!(r#"[.!?][*)]* [ ·,;]*([[:word:]`*"(])"#);
        let later = next_sentence.captures_iter(&masked).filter_map(|found| Some(found.get(1)?.start()));
        let starts: Vec<_> = [0].into_iter().chain(later.filter(|_| line.block == Block::Prose)).collect();
        let ends = starts.iter().skip(1).copied().chain([text.len()]);
        let mut code = code.into_iter().peekable();
        let sentence = |(&start, end): (&usize, usize)| {
            let mut code_words = Vec::new();
            while let Some(span) = code.next_if(|span| span.start < end) {
                code_words.extend(telling_words(text.get(span).unwrap_or_default()).take(WORDS - code_words.len()));
            }
            Sentence { span: start..end, text: text.get(start..end).unwrap_or_default(), code_words }
        };
        Self { line: text, sentences: starts.iter().zip(ends).map(sentence).collect() }
    }

    /// Whether any of them writes `word` as code.
    pub(crate) fn spell(&self, word: &str) -> bool {
        self.sentences.iter().any(|sentence| sentence.code_words.contains(&word))
    }

    /// The sentence that holds `part`, which is borrowed from the line.
    pub(crate) fn around(&self, part: &str) -> &Sentence<'a> {
        let offset = span_in(self.line, part).start;
        let begun = self.sentences.partition_point(|sentence| sentence.span.start <= offset);
        &self.sentences[begun.saturating_sub(1)]
    }
}

fn span_in(whole: &str, part: &str) -> Span {
    let start = part.as_ptr().addr().saturating_sub(whole.as_ptr().addr());
    start..start + part.len()
}

/// The names in a piece of code, or all of it if it is a value such as `1.2.0`.
fn telling_words(code: &str) -> impl Iterator<Item = &str> {
    let is_value = !code.contains(char::is_alphabetic) && code.contains(char::is_numeric);
    let words = code.split(move |character| !is_value && !is_word_char(character));
    words.filter(move |word| {
        word.len() > 1 && (is_value || word.contains(char::is_alphabetic)) && !mentions(COMMON, word)
    })
}
