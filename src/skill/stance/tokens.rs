//! Text as the phrases see it: sentences, in one spelling.

use std::borrow::Cow;
use std::ops::Range;

use super::phrases::VOCABULARY;
use crate::base::regex;

/// The bytes of one text that are read.
const LONGEST: usize = 2048;

#[derive(Default)]
pub(super) struct Sentence<'a> {
    /// Its tokens, with a space between them. The top of `phrases.toml` describes them.
    pub(super) spelling: String,
    pub(super) tokens: Vec<Token<'a>>,
}

pub(super) struct Token<'a> {
    /// In the sentence's spelling.
    pub(super) place: Range<usize>,
    pub(super) written: &'a str,
}

impl<'a> Sentence<'a> {
    pub(super) fn all_in(text: &'a str) -> Vec<Self> {
        let text = &text[..text.floor_char_boundary(LONGEST)];
        let token = regex!(concat!(
            r"`+[^`]*`+|</?[a-z]+>|(?i-u:version|release) [0-9]+(?:\.[0-9x]+)*",
            r"|[0-9A-Za-z_$]+(?:[.'’][0-9A-Za-z_$]+)*(?:\([^()]*\)|=[^ ,;]*)?|[^ \t*]"
        ));
        let mut sentences = vec![Self::default()];
        for found in token.find_iter(text) {
            let (before, written, after) = (&text[..found.start()], found.as_str(), &text[found.end()..]);
            if ends_sentence(written, after) {
                sentences.push(Self::default());
            } else if let Some(sentence) = sentences.last_mut() {
                let is_hyphen =
                    written == "-" && before.ends_with(char::is_alphabetic) && regex!("^[A-Za-z]{2}").is_match(after);
                sentence.push(if is_hyphen { "".into() } else { spell(written) }, written, after);
            }
        }
        sentences.retain(|sentence| !sentence.tokens.is_empty());
        sentences
    }

    fn push(&mut self, spelling: Cow<'_, str>, written: &'a str, after: &str) {
        let is_first = self.tokens.is_empty();
        let is_numbering = spelling == "DIGITS" || spelling == "NUMBER" && regex!("^ [A-Z][a-z]").is_match(after);
        // Bullets, numbers and rules stand before what a sentence says.
        let is_margin = is_first && (is_numbering || !spelling.starts_with(|c| is_word(c) || "<(".contains(c)));
        if spelling.is_empty() || is_margin {
            return;
        }
        self.spelling.push_str(if is_first { "" } else { " " });
        let start = self.spelling.len();
        self.spelling.push_str(&spelling);
        self.tokens.push(Token { place: start..self.spelling.len(), written });
        // In capitals, `WRONG` needs no colon to be a label.
        let is_shouted = regex!("^(BAD|WRONG|INCORRECT|BROKEN|OLD|DEPRECATED|LEGACY)$");
        if is_first && is_shouted.is_match(written) && after.trim_start().starts_with(char::is_lowercase) {
            self.spelling.push_str(" :");
        }
    }

    /// The tokens that start in this part of the spelling, each with its own.
    pub(super) fn tokens_in(&self, part: Range<usize>) -> impl Iterator<Item = (&Token<'a>, &str)> {
        let inside = self.tokens.iter().filter(move |token| part.contains(&token.place.start));
        inside.map(|token| (token, &self.spelling[token.place.clone()]))
    }
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric()
}

/// A line that starts with a capital, a symbol or emphasis starts a sentence, too.
fn ends_sentence(written: &str, after: &str) -> bool {
    match written {
        "." | "?" | "!" => after.trim_start_matches(['*', '_']).chars().next().is_none_or(char::is_whitespace),
        "\n" => !after.starts_with(|first: char| first.is_lowercase() || first == '`'),
        _ => false,
    }
}

/// Empty for what says nothing.
fn spell(written: &str) -> Cow<'_, str> {
    let symbols = &VOCABULARY.symbols;
    match written.chars().next().unwrap_or_default() {
        '`' if written.len() > 1 => {
            let head = written.trim_matches(['`', ' ']).split(": ").next().unwrap_or_default();
            class_of(head).unwrap_or("CODE").into()
        }
        '<' if written.len() > 1 => "".into(),
        first if is_word(first) || first == '_' => spell_word(written.trim_matches('_')),
        '–' | '—' => "-".into(),
        '→' | '⇒' => ">".into(),
        '≤' => "<".into(),
        '≥' => ">".into(),
        '：' => ":".into(),
        '[' => "(".into(),
        ']' => ")".into(),
        first if "-:,;()!=<>/+&".contains(first) => written.into(),
        first if symbols.cross.contains(first) => "CROSS".into(),
        first if symbols.tick.contains(first) => "TICK".into(),
        // A word of another script is still a word.
        first if first.is_alphabetic() => "x".into(),
        _ => "".into(),
    }
}

fn spell_word(word: &str) -> Cow<'_, str> {
    if let Some(class) = class_of(word) {
        return class.into();
    } else if regex!(r"[_.(=]|^[a-z]+[A-Z]").is_match(word) {
        return "CODE".into();
    }
    let word = word.to_lowercase().replace('’', "'");
    match word.as_str() {
        "won't" | "wont" => "will not".into(),
        "can't" | "cannot" => "can not".into(),
        "dont" => "do not".into(),
        "don'ts" => "do nots".into(),
        "it's" | "that's" | "here's" | "there's" | "what's" => word.replace("'s", " is").into(),
        _ => {
            let written_out = [("n't", " not"), ("'re", " are"), ("'ll", " will"), ("'d", " would"), ("'", "")];
            written_out.iter().fold(word, |word, (short, long)| word.replace(short, long)).into()
        }
    }
}

fn class_of(word: &str) -> Option<&'static str> {
    let last = word.rsplit('.').next().unwrap_or(word);
    let is_error = |suffix| last.strip_suffix(suffix).is_some_and(|kind: &str| kind.starts_with(char::is_uppercase));
    if VOCABULARY.directives.misuse.iter().any(|error| error == last) {
        Some("MISUSE")
    } else if ["Error", "Exception"].into_iter().any(is_error) {
        Some("ERROR")
    } else if !word.contains(|c: char| c.is_ascii_digit()) {
        None
    } else if regex!(r"(?i-u)^(?:(?:v|version |release )[0-9]+(?:\.[0-9x]+)*|[0-9.]+\.x)$").is_match(word) {
        Some("VERSION")
    } else if word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        Some(if word.contains('.') { "NUMBER" } else { "DIGITS" })
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings() {
        let spell = |text| Sentence::all_in(text).into_iter().map(|sentence| sentence.spelling).collect::<Vec<_>>();
        assert_eq!(spell("1. **Don’t** pass max_heat — it's gone."), ["do not pass CODE - it is gone"]);
        assert_eq!(spell("❌ Pre-2.0 (v1.x)! Raises `TypeError`"), ["CROSS pre - NUMBER ( VERSION )", "raises MISUSE"]);
        assert_eq!(spell("WRONG uses fire(a, b)\nand more\nNext"), ["wrong : uses CODE and more", "next"]);
    }
}
