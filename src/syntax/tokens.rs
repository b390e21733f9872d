//! A lexer that knows where strings, comments and brackets begin and end in each language, and nothing more.

use super::Language;
use crate::base::text::{Span, collapse};
use crate::base::{limits, regex};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Word,
    Number,
    /// A string, character, template, regular expression or whole JSX element.
    Literal,
    Open,
    Close,
    Punctuation,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub(crate) kind: TokenKind,
    pub(crate) text: &'a str,
    pub(crate) start: usize,
    /// A line ends between this token and the one before.
    pub(crate) starts_line: bool,
}

impl Token<'_> {
    pub(crate) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub(crate) fn span(&self) -> Span {
        self.start..self.end()
    }

    /// What a plain quoted string holds, escapes left as written.
    pub(crate) fn unquoted(&self) -> Option<&str> {
        let quote = self.text.chars().next().filter(|c| self.kind == TokenKind::Literal && "\"'`".contains(*c))?;
        self.text.strip_prefix(quote)?.strip_suffix(quote)
    }
}

pub(crate) fn tokenize(language: Language, text: &str) -> Vec<Token<'_>> {
    Lexer::new(language, text).collect()
}

/// Code for people to read, without its line breaks and comments.
pub(crate) fn one_line(language: Language, text: &str) -> String {
    let (tokens, mut line) = (tokenize(language, text), String::new());
    for (index, token) in tokens.iter().enumerate() {
        let before = tokens.get(index.wrapping_sub(1));
        if token.starts_line && token.kind == TokenKind::Close {
            line.truncate(line.trim_end_matches(',').len());
        } else if before.is_some_and(|previous| {
            previous.end() < token.start && !(token.starts_line && previous.kind == TokenKind::Open)
        }) {
            line.push(' ');
        }
        line += &collapse(token.text);
    }
    line
}

/// The index of the token that closes the bracket at `open`.
pub(crate) fn closing(tokens: &[Token<'_>], open: usize) -> Option<usize> {
    let mut depth = 0_usize;
    let closes = tokens.get(open..)?.iter().position(|token| {
        match token.kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    });
    closes.filter(|&distance| distance > 0).map(|distance| open + distance)
}

pub(super) fn brackets_pair(tokens: &[Token<'_>]) -> bool {
    let mut open = Vec::new();
    let fits = |token: &Token<'_>| match token.kind {
        TokenKind::Open => {
            open.push(token.text.as_bytes()[0]);
            true
        }
        TokenKind::Close => {
            matches!((open.pop(), token.text), (Some(b'('), ")") | (Some(b'['), "]") | (Some(b'{'), "}"))
        }
        _ => true,
    };
    tokens.iter().all(fits) && open.is_empty()
}

/// The tokens of a text, without comments. It never fails: see [`Lexer::confused`].
pub(crate) struct Lexer<'a> {
    language: Language,
    text: &'a str,
    at: usize,
    previous: Option<Token<'a>>,
    nesting: usize,
    /// Bytes that failed guesses at JSX may still waste, which keeps lexing linear.
    fuel: usize,
    confused: bool,
}

fn is_word_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// The bytes at which Python may start a string, a comment or a line, or change its depth.
const ENDS_PLAIN_CODE: [bool; 256] = {
    let (mut table, mut bytes): (_, &[u8]) = ([false; 256], b"\"'#()[]{}\\\n\r");
    while let [byte, rest @ ..] = bytes {
        (table[*byte as usize], bytes) = (true, rest);
    }
    table
};

fn is_string_prefix(word: &[u8]) -> bool {
    word.len() <= 2 && word.iter().all(|byte| b"rbuftRBUFT".contains(byte))
}

fn interpolates(prefix: &[u8]) -> bool {
    prefix.iter().any(|byte| b"ftFT".contains(byte))
}

/// The width of the margin before the token at `offset`.
pub(super) fn indent_at(text: &str, offset: usize) -> usize {
    let margin = text.as_bytes()[..offset].iter().rev().take_while(|&&byte| byte == b' ' || byte == b'\t');
    margin.map(|&byte| if byte == b'\t' { 8 } else { 1 }).sum()
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(language: Language, text: &'a str) -> Self {
        Self { language, text, at: 0, previous: None, nesting: 0, fuel: 4 * text.len(), confused: false }
    }

    /// Whether a string or comment never ended, so that the tokens cannot be trusted.
    pub(crate) fn confused(&self) -> bool {
        self.confused
    }

    /// Skips Python from the token `last` to the next logical line that is indented by `indent` or less, several times
    /// as fast as tokens can be made. Gives the end of the last token that it passed.
    pub(super) fn skip_suite(&mut self, last: Token<'_>, indent: usize) -> usize {
        let (mut depth, mut end) = (usize::from(last.kind == TokenKind::Open), self.at);
        loop {
            let ends_suite = self.skip_trivia() && depth == 0 && indent_at(self.text, self.at) <= indent;
            match self.rest().first().filter(|_| !ends_suite) {
                None => break,
                Some(b'(' | b'[' | b'{') => (depth, self.at) = (depth + 1, self.at + 1),
                Some(b')' | b']' | b'}') => {
                    self.confused |= depth == 0;
                    (depth, self.at) = (depth.saturating_sub(1), self.at + 1);
                }
                Some(&quote @ (b'"' | b'\'')) => {
                    let before = self.text.as_bytes()[..self.at].rsplit(|&byte| !is_word_byte(byte)).next();
                    self.string(quote, before.is_some_and(|word| is_string_prefix(word) && interpolates(word)));
                }
                Some(_) => {
                    let start = self.at;
                    self.at += 1;
                    self.skip_while(|byte| !ENDS_PLAIN_CODE[usize::from(byte)]);
                    self.at = start + self.text.as_bytes()[start..self.at].trim_ascii_end().len();
                }
            }
            end = self.at;
        }
        self.confused |= depth > 0;
        // The next token must still see the line break before it.
        self.at = end;
        end
    }

    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn skip_while(&mut self, keep: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|&&byte| keep(byte)).count();
    }

    fn skip_line(&mut self) {
        self.at += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
    }

    fn skip_past(&mut self, end: &[u8]) {
        let found = memchr::memmem::find(self.rest(), end);
        self.confused |= found.is_none();
        self.at = found.map_or(self.text.len(), |distance| self.at + distance + end.len());
    }

    /// Skips space and comments, and tells whether a line ended.
    fn skip_trivia(&mut self) -> bool {
        let python = self.language == Language::Python;
        let mut newline = false;
        loop {
            match self.rest() {
                [b'\n' | b'\r', ..] => (newline, self.at) = (true, self.at + 1),
                [b' ', b' ', b' ', b' ', ..] => self.at += 4,
                [b' ' | b'\t' | 0x0b | 0x0c, ..] => self.at += 1,
                [0xc2, 0xa0, ..] => self.at += 2,
                [b'\\', b'\r', b'\n', ..] if python => self.at += 3,
                [b'\\', b'\n' | b'\r', ..] if python => self.at += 2,
                [b'#', ..] if python => self.skip_line(),
                [b'#', b'!', b'/', ..] if self.at == 0 => self.skip_line(),
                [b'/', b'/', ..] if !python => self.skip_line(),
                [b'/', b'*', ..] if !python => {
                    let start = self.at;
                    self.block_comment();
                    newline |= memchr::memchr(b'\n', &self.text.as_bytes()[start..self.at]).is_some();
                }
                _ => return newline,
            }
        }
    }

    fn block_comment(&mut self) {
        let mut open = 1;
        self.at += 2;
        while open > 0 && self.at < self.text.len() {
            let start = self.at;
            self.skip_past(b"*/");
            open -= 1;
            if self.language == Language::Rust {
                open += memchr::memmem::find_iter(&self.text.as_bytes()[start..self.at], b"/*").count();
            }
        }
    }

    fn string(&mut self, quote: u8, interpolates: bool) {
        let triple = self.language == Language::Python && self.rest().starts_with(&[quote; 3]);
        let width = if triple { 3 } else { 1 };
        let multiline = triple || quote == b'`' || self.language == Language::Rust;
        self.at += width;
        loop {
            if multiline && !interpolates {
                self.at += memchr::memchr2(quote, b'\\', self.rest()).unwrap_or(self.rest().len());
            } else {
                self.skip_while(|byte| byte != quote && !matches!(byte, b'\\' | b'\n' | b'{' | b'$'));
            }
            match self.rest() {
                [b'\\', b'{', ..] => self.at += 1,
                [b'\\', b'\r', b'\n', ..] => self.at += 3,
                [b'\\', _, ..] => self.at += 2,
                [b'{', b'{', ..] => self.at += 2,
                [b'$', b'{', ..] if interpolates && quote == b'`' => self.embedded_code(2),
                [b'{', ..] if interpolates && quote != b'`' => self.embedded_code(1),
                rest if rest.starts_with(&[quote; 3][..width]) => return self.at += width,
                [] => return self.confused = true,
                [b'\n', ..] if !multiline => return self.confused = true,
                _ => self.at += 1,
            }
        }
    }

    /// Skips the code in a template, an f-string or a JSX container, from its opener to past its `}`.
    fn embedded_code(&mut self, opener: usize) {
        self.at += opener;
        if self.nesting >= limits::NESTING {
            return self.confused = true;
        }
        self.nesting += 1;
        self.previous = None;
        let mut depth = 1_usize;
        while depth > 0 {
            match self.next() {
                Some(Token { kind: TokenKind::Open, .. }) => depth += 1,
                Some(Token { kind: TokenKind::Close, .. }) => depth -= 1,
                // A format specification is text, and its `}` does the enclosing string no harm.
                Some(Token { text: ":" | "::" | ":=", .. }) if depth == 1 && self.language == Language::Python => break,
                Some(_) => {}
                None => (depth, self.confused) = (0, true),
            }
        }
        self.nesting -= 1;
    }

    /// A word, or the string that it is the prefix of.
    fn word(&mut self) -> TokenKind {
        let start = self.at;
        self.at += 1;
        self.skip_while(is_word_byte);
        let word = &self.text.as_bytes()[start..self.at];
        match (self.language, self.rest()) {
            (Language::Python, &[quote @ (b'"' | b'\''), ..]) if is_string_prefix(word) => {
                self.string(quote, interpolates(word));
            }
            (Language::Rust, rest @ [b'"' | b'#', ..]) if matches!(word, b"r" | b"br" | b"cr") => {
                let hashes = rest.iter().take_while(|&&byte| byte == b'#').count();
                self.at += hashes;
                if rest.get(hashes) != Some(&b'"') {
                    self.skip_while(is_word_byte);
                    return TokenKind::Word;
                }
                self.at += 1;
                self.skip_past(&[b"\"", &rest[..hashes]].concat());
            }
            _ => return TokenKind::Word,
        }
        TokenKind::Literal
    }

    /// Whether a value may start here, so that `/` and `<` are no operators.
    fn expects_value(&self, starts_line: bool) -> bool {
        let Some(previous) = self.previous else { return true };
        let follows_value = |before: &[u8]| matches!(before.last(), Some(&b) if is_word_byte(b) || b")]".contains(&b));
        let before = &self.text.as_bytes()[..previous.start];
        match previous.kind {
            TokenKind::Word => {
                !before.ends_with(b".")
                    && matches!(
                        previous.text,
                        "return" | "typeof" | "case" | "in" | "of" | "else" | "void" | "yield" | "await" | "default"
                    )
            }
            TokenKind::Number | TokenKind::Literal => false,
            TokenKind::Close => starts_line && previous.text == "}",
            _ => match previous.text {
                "!" => !follows_value(before),
                "+" | "-" => !before.ends_with(previous.text.as_bytes()),
                "<" => false,
                _ => true,
            },
        }
    }

    /// Runs a guess, and goes back if it fails.
    fn attempt(&mut self, guess: fn(&mut Self) -> Option<()>) -> bool {
        let (at, previous, confused) = (self.at, self.previous, self.confused);
        if self.fuel > 0 && guess(self).is_some() {
            return true;
        }
        self.fuel = self.fuel.saturating_sub(self.at - at);
        (self.at, self.previous, self.confused) = (at, previous, confused);
        false
    }

    fn regular_expression(&mut self) -> Option<()> {
        let mut in_class = false;
        loop {
            self.at += 1;
            match self.rest().first()? {
                b'\n' | b'\r' => return None,
                b'\\' => self.at += 1,
                b'[' => in_class = true,
                b']' => in_class = false,
                b'/' if !in_class => break,
                _ => {}
            }
        }
        self.at += 1;
        self.skip_while(is_word_byte);
        Some(())
    }

    fn jsx_element(&mut self) -> Option<()> {
        let mut open = 0_usize;
        loop {
            match self.rest() {
                [b'<', b'/', ..] => {
                    self.at += memchr::memchr(b'>', self.rest())? + 1;
                    open = open.checked_sub(1)?;
                }
                [b'<', ..] => open += usize::from(self.jsx_tag()?),
                [b'{', ..] => self.embedded_code(1),
                // JSX text cannot hold `>` or `}`, so a generic function is told apart at its arrow.
                _ => return None,
            }
            if open == 0 {
                return Some(());
            }
            self.skip_while(|byte| !matches!(byte, b'<' | b'>' | b'{' | b'}'));
        }
    }

    /// Skips an opening tag, and tells whether children follow.
    fn jsx_tag(&mut self) -> Option<bool> {
        self.at += 1;
        let mut type_arguments = 0_usize;
        loop {
            self.skip_trivia();
            match *self.rest() {
                [b'/', b'>', ..] => {
                    self.at += 2;
                    return Some(false);
                }
                [b'>', ..] if type_arguments == 0 => {
                    self.at += 1;
                    return Some(true);
                }
                [b'>', ..] => (type_arguments, self.at) = (type_arguments - 1, self.at + 1),
                [b'<', ..] => (type_arguments, self.at) = (type_arguments + 1, self.at + 1),
                [b'{', ..] => self.embedded_code(1),
                [quote @ (b'"' | b'\''), ..] => self.at += memchr::memchr(quote, &self.rest()[1..])? + 2,
                [byte, ..] if type_arguments > 0 || is_word_byte(byte) || b".:-=".contains(&byte) => self.at += 1,
                _ => return None,
            }
        }
    }

    /// Whether the `'` here opens a Rust lifetime or label rather than a character.
    fn at_lifetime(&self) -> bool {
        let mut after = self.text[self.at + 1..].chars();
        self.language == Language::Rust && after.next().is_some_and(|c| c != '\\') && after.next() != Some('\'')
    }

    fn scan(&mut self, starts_line: bool) -> Option<TokenKind> {
        let ecma = self.language.is_ecma();
        let jsx = matches!(self.language, Language::Tsx | Language::JavaScript);
        let (kind, width) = match *self.rest() {
            [] => return None,
            [b'0'..=b'9', ..] => {
                self.skip_while(|byte| is_word_byte(byte) || byte == b'.');
                (TokenKind::Number, 0)
            }
            [byte, ..] if is_word_byte(byte) => (self.word(), 0),
            [b'#', byte, ..] if ecma && is_word_byte(byte) => (self.word(), 0),
            [b'\'', ..] if self.at_lifetime() => (self.word(), 0),
            [b'`', ..] if self.language == Language::Go => {
                self.at += 1;
                self.skip_past(b"`");
                (TokenKind::Literal, 0)
            }
            [quote @ (b'"' | b'\'' | b'`'), ..] if quote != b'`' || ecma => {
                self.string(quote, quote == b'`');
                (TokenKind::Literal, 0)
            }
            [b'/', ..] if ecma && self.expects_value(starts_line) && self.attempt(Self::regular_expression) => {
                (TokenKind::Literal, 0)
            }
            [b'<', ..] if jsx && self.expects_value(starts_line) && self.attempt(Self::jsx_element) => {
                (TokenKind::Literal, 0)
            }
            [b'(' | b'[' | b'{', ..] => (TokenKind::Open, 1),
            [b')' | b']' | b'}', ..] => (TokenKind::Close, 1),
            [b'.', b'.', b'.', ..] | [b'=' | b'!', b'=', b'=', ..] => (TokenKind::Punctuation, 3),
            [b'=' | b'-', b'>', ..] | [b'=' | b'!' | b':', b'=', ..] | [b':', b':', ..] | [b'*', b'*', ..] => {
                (TokenKind::Punctuation, 2)
            }
            _ => (TokenKind::Punctuation, 1),
        };
        self.at += width;
        Some(kind)
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let starts_line = self.skip_trivia();
        let start = self.at;
        let kind = self.scan(starts_line)?;
        self.previous = Some(Token { kind, text: self.text.get(start..self.at)?, start, starts_line });
        self.previous
    }
}

/// Whether a line is all comment, in a language that writes comments as C does.
pub(crate) fn is_comment_line(line: &str) -> bool {
    regex!(r"^\s*(//|\* |/\*.*\*/\s*$)").is_match(line)
}
