//! Code without what a formatter may change: layout, comments, docstrings, quotes and optional punctuation.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use super::Language;
use super::tokens::{Token, TokenKind, tokenize};
use crate::base::text::Span;

/// A token that counts. Two are equal wherever they stand.
#[derive(Debug)]
pub(crate) struct Mark<'a> {
    pub(crate) text: Cow<'a, str>,
    pub(crate) offset: usize,
    /// In Python, the blocks around the statement that this token starts.
    pub(crate) depth: Option<usize>,
}

impl PartialEq for Mark<'_> {
    fn eq(&self, other: &Self) -> bool {
        (&self.text, self.depth) == (&other.text, other.depth)
    }
}

impl Eq for Mark<'_> {}

impl Hash for Mark<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.text, self.depth).hash(state);
    }
}

pub(crate) fn is_same_code(language: Language, a: &str, b: &str) -> bool {
    let marks = |text| marks_of(language, text, &(0..str::len(text)), false);
    a == b || marks(a) == marks(b)
}

/// The marks of the statements in `span` of `text`.
pub(crate) fn fingerprint<'a>(language: Language, text: &'a str, span: &Span) -> Vec<Mark<'a>> {
    marks_of(language, text, span, language == Language::Python)
}

fn marks_of<'a>(language: Language, text: &'a str, span: &Span, has_blocks: bool) -> Vec<Mark<'a>> {
    let mut tokens = tokenize(language, text.get(span.clone()).unwrap_or_default());
    tokens.iter_mut().for_each(|token| token.start += span.start);
    let depths = if has_blocks { statement_depths(text, &tokens) } else { vec![None; tokens.len()] };
    let code = Code { language, tokens, depths };
    let mut is_optional = code.optional_in_brackets();
    (0..is_optional.len()).filter(|&index| code.is_noise(index)).for_each(|index| is_optional[index] = true);
    let all = code.tokens.into_iter().zip(code.depths);
    let counted = all.zip(is_optional).filter_map(|(token, is_optional)| (!is_optional).then_some(token));
    counted.map(|(token, depth)| Mark { text: spelling(&token), offset: token.start, depth }).collect()
}

/// For each token that starts a Python statement, how many blocks it lies in.
fn statement_depths(text: &str, tokens: &[Token<'_>]) -> Vec<Option<usize>> {
    const HEADS: [&str; 11] =
        ["def", "class", "if", "elif", "else", "for", "while", "try", "except", "finally", "with"];
    let column = |token: &Token<'_>| token.start - text[..token.start].rfind(['\n', '\r']).map_or(0, |end| end + 1);
    let (mut indents, mut brackets, mut in_head, mut inline) = (Vec::new(), 0_usize, false, None);
    let mut depths = Vec::with_capacity(tokens.len());
    for token in tokens {
        let mut depth = inline.take();
        if depths.is_empty() || token.starts_line && brackets == 0 {
            let column = column(token);
            indents.retain(|&indent| indent < column);
            indents.push(column);
            depth = Some(indents.len() - 1);
        }
        if depth.is_some() {
            in_head = HEADS.contains(&token.text) || token.text == "async";
        }
        match (token.kind, token.text) {
            (TokenKind::Open, _) => brackets += 1,
            (TokenKind::Close, _) => brackets = brackets.saturating_sub(1),
            (_, ":") if brackets == 0 && in_head => (inline, in_head) = (Some(indents.len()), false),
            (_, ";") => inline = depths.iter().rev().find_map(|depth| *depth),
            _ => {}
        }
        depths.push(depth);
    }
    depths
}

struct Code<'a> {
    language: Language,
    tokens: Vec<Token<'a>>,
    depths: Vec<Option<usize>>,
}

impl Code<'_> {
    fn word(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    fn before(&self, index: usize) -> &str {
        self.word(index.wrapping_sub(1))
    }

    fn starts_statement(&self, index: usize) -> bool {
        self.depths.get(index).is_none_or(Option::is_some)
    }

    fn is_noise(&self, index: usize) -> bool {
        match self.word(index) {
            ";" => self.language != Language::Rust,
            "|" => self.language.is_ecma() && matches!(self.before(index), "" | "=" | ":" | "(" | "<" | "=>"),
            "," => self.word(index + 1) == ">" || self.language == Language::Rust && self.word(index + 1) == "{",
            // A docstring.
            _ => {
                self.tokens[index].kind == TokenKind::Literal
                    && self.starts_statement(index)
                    && self.starts_statement(index + 1)
            }
        }
    }

    /// Which tokens are needless commas, or parentheses that only wrap.
    fn optional_in_brackets(&self) -> Vec<bool> {
        let mut is_optional = vec![false; self.tokens.len()];
        let mut open: Vec<(usize, usize)> = Vec::new();
        for (index, token) in self.tokens.iter().enumerate() {
            match (token.kind, open.last_mut()) {
                (TokenKind::Open, _) => open.push((index, 0)),
                (TokenKind::Close, Some(&mut (start, commas))) => {
                    open.pop();
                    if self.before(index) == "," {
                        is_optional[index - 1] = commas > 1 || !self.may_be_tuple(start);
                    }
                    if self.only_wraps(start, index, commas) {
                        (is_optional[start], is_optional[index]) = (true, true);
                    }
                }
                (_, Some((start, commas))) if token.text == "," => {
                    *commas += 1;
                    // Between the members of a type, a comma, a semicolon and a line break are the same.
                    is_optional[index] = self.language.is_ecma() && self.word(*start) == "{";
                }
                _ => {}
            }
        }
        is_optional
    }

    /// Whether a lone comma in the brackets that open here makes a tuple.
    fn may_be_tuple(&self, open: usize) -> bool {
        let is_keyword = matches!(self.before(open), "return" | "yield" | "in" | "else" | "or" | "and");
        let ends_value =
            |token: &Token<'_>| matches!(token.kind, TokenKind::Word | TokenKind::Close) || token.text == ">";
        let is_applied = !is_keyword && self.tokens.get(open.wrapping_sub(1)).is_some_and(ends_value);
        matches!(self.language, Language::Python | Language::Rust) && self.word(open) == "(" && !is_applied
    }

    fn only_wraps(&self, open: usize, close: usize, commas: usize) -> bool {
        if self.word(open) != "(" || close == open + 1 {
            return false;
        }
        let is_python = self.language == Language::Python;
        let is_lone_parameter = close == open + 2 && self.word(close + 1) == "=>";
        let starts_value = matches!(self.before(open), "" | "=" | "return" | "=>")
            || is_python && matches!(self.before(open), "if" | "elif" | "while" | "assert");
        let ends_value = self.starts_statement(close + 1)
            || matches!(self.word(close + 1), ";" | "," | ")" | "}")
            || is_python && self.word(close + 1) == ":";
        is_lone_parameter || commas == 0 && starts_value && ends_value || self.before(open) == "import" && is_python
    }
}

/// A string in one style of quotes, and a JSX element without its layout.
fn spelling<'a>(token: &Token<'a>) -> Cow<'a, str> {
    match token.text {
        word if token.kind != TokenKind::Literal => word.into(),
        jsx if jsx.starts_with('<') => jsx.split_whitespace().collect::<String>().replace('\'', "\"").into(),
        string => {
            let (prefix, quoted) = string.split_at(string.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(0));
            let Some(quote) = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| quoted.starts_with(quote)) else {
                return string.replace("\r\n", "\n").into();
            };
            let inner = quoted[quote.len()..].strip_suffix(quote).unwrap_or(quoted);
            let inner = inner.replace("\\'", "'").replace("\\\"", "\"").replace("\r\n", "\n");
            format!("{}\"{inner}\"", prefix.to_lowercase()).into()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(language: Language, a: &str, b: &str) -> bool {
        fingerprint(language, a, &(0..a.len())) == fingerprint(language, b, &(0..b.len()))
    }

    #[test]
    fn formatting_is_no_change() {
        for (language, a, b) in [
            (Language::Python, "def f(a): return 'x'", "def f(\n  a,\n):\n  '''Doc.'''\n  return (  # why\n \"x\"\n)"),
            (Language::Python, "if a: b; c\nd", "if (a):\n\tb\n\tc\n\nd"),
            (Language::TypeScript, "const f = a => g('it\\'s')", "const f = (a) =>\n  g(\"it's\",); // why"),
            (Language::Tsx, "x = <a b='c'>d</a>", "x = (\n  <a b=\"c\">\n    d\n  </a>\n);"),
        ] {
            assert!(same(language, a, b), "{a}");
        }
    }

    #[test]
    fn meaning_is() {
        for (language, a, b) in [
            (Language::Python, "if a:\n  b\n  c", "if a:\n  b\nc"),
            (Language::Python, "x = (a,)", "x = (a)"),
            (Language::Python, "x = (a + b) * c", "x = a + b * c"),
            (Language::Python, "x = 'a b'", "x = 'a  b'"),
            (Language::Rust, "fn f() { g() }", "fn f() { g(); }"),
        ] {
            assert!(!same(language, a, b), "{a}");
        }
    }
}
