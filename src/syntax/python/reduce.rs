//! Python's skeleton: one physical line a statement, without bodies, parameters, values or comments.
//!
//! A function's body is exactly the logical lines indented deeper than its `def`, so dropping it is safe wherever
//! the lexer closes every string and bracket. Any other file is parsed whole.

use crate::syntax::Language;
use crate::syntax::skeleton::Skeleton;
use crate::syntax::tokens::{Lexer, Token, TokenKind, closing, indent_at};

/// Stands for any expression. tree-sitter reads a number faster than a name.
const VALUE: &str = "0";

/// No keyword is longer.
const LONGEST_KEYWORD: usize = "continue".len();

pub(super) fn skeleton(text: &str) -> Skeleton<'_> {
    reduce(text).unwrap_or_else(|| Skeleton::new(text)).finish()
}

fn reduce(text: &str) -> Option<Skeleton<'_>> {
    let mut reducer = Reducer { text, skeleton: Skeleton::new(text), end: 0, indents: Vec::new(), margin: "\n".into() };
    let mut lexer = Lexer::new(Language::Python, text);
    let (mut line, mut depth) = (Vec::new(), 0_usize);
    while let Some(token) = lexer.next() {
        if token.starts_line && depth == 0 {
            reducer.logical_line(&line);
            line.clear();
        }
        line.push(token);
        match token.kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth = depth.checked_sub(1)?,
            _ if depth == 0 && token.text == ":" && is_function(&line) => {
                reducer.logical_line(&line);
                reducer.end = lexer.skip_suite(token, indent_at(text, line[0].start));
                reducer.skeleton.replace(token.end()..reducer.end, "pass");
                line.clear();
            }
            _ => {}
        }
    }
    reducer.logical_line(&line);
    reducer.skeleton.replace(reducer.end..text.len(), "\n");
    (depth == 0 && !lexer.confused()).then_some(reducer.skeleton)
}

fn is_function(line: &[Token<'_>]) -> bool {
    matches!(line, [Token { text: "def", .. }, ..] | [Token { text: "async", .. }, Token { text: "def", .. }, ..])
}

struct Reducer<'a> {
    text: &'a str,
    skeleton: Skeleton<'a>,
    /// The end of the last token seen.
    end: usize,
    /// Those of the blocks that are open.
    indents: Vec<usize>,
    /// A line break, and a space for each of those blocks.
    margin: String,
}

impl Reducer<'_> {
    fn logical_line(&mut self, line: &[Token<'_>]) {
        let (Some(first), Some(last)) = (line.first(), line.last()) else { return };
        let indent = indent_at(self.text, first.start);
        self.indents.retain(|&outer| outer < indent);
        self.margin.truncate(1 + self.indents.len());
        if indent > 0 {
            self.indents.push(indent);
            self.margin.push(' ');
        }
        self.skeleton.replace(self.end..first.start, &self.margin);
        self.statement(line);
        self.end = last.end();
    }

    fn statement(&mut self, line: &[Token<'_>]) {
        let word = |index: usize| line.get(index).map_or("", |token| token.text);
        let outer = outer_tokens(line);
        let find = |text: &str| outer.iter().copied().find(|&index| word(index) == text);
        match (word(0), word(1)) {
            _ if is_function(line) && find(":").is_some() => self.head(line, find("->")),
            _ if is_function(line) => self.keep(line),
            ("@", _) => self.blank(&line[1..], VALUE),
            // The grammar has no `lazy import`.
            ("lazy", "import" | "from") => {
                self.skeleton.replace(line[0].start..line[1].start, "");
                self.keep(&line[1..]);
            }
            ("if" | "elif" | "while", _) if find(":") == Some(line.len() - 1) => {
                self.blank(&line[1..line.len() - 1], " 0");
            }
            ("from", _) if let Some(import) = find("import") => {
                self.skeleton.replace(line[0].end()..line[1].start, " ");
                self.blank(&line[1..import], "_");
                self.skeleton.replace(line[import - 1].end()..line[import].start, " ");
                self.keep(&line[import..]);
            }
            ("class", _) if word(2) == "[" => self.with_type_parameters(line),
            (
                "class" | "if" | "elif" | "else" | "while" | "for" | "with" | "try" | "except" | "finally" | "import"
                | "from" | "match" | "case" | "async",
                second,
            ) if second != "=" => self.keep(line),
            _ if find(";").is_some() => self.keep(line),
            _ => self.simple_statement(line, &outer),
        }
    }

    fn simple_statement(&mut self, line: &[Token<'_>], outer: &[usize]) {
        let is_assignment =
            |&index: &usize| line[index].text == "=" && index > 0 && !matches!(line[index - 1].text, "<" | ">");
        let targets = outer.iter().copied().take_while(|&index| line[index].text != "lambda");
        let is_alias = line[0].text == "type" && line.get(1).is_some_and(|name| name.kind == TokenKind::Word);
        match targets.filter(is_assignment).last() {
            // The grammar reads `type(x).y = 1` as an alias, and it binds no name.
            Some(_) if line[0].text == "type" && line[1].text == "(" => self.blank(line, "pass"),
            Some(equals) => {
                if is_alias && line[2].text == "[" {
                    self.with_type_parameters(&line[..=equals]);
                } else {
                    self.targets(&line[..equals]);
                }
                self.blank(&line[equals + 1..], VALUE);
            }
            None if is_annotated(line) => self.targets(line),
            None => self.blank(line, "pass"),
        }
    }

    /// What is assigned to. A variable's type is read later, from the original.
    fn targets(&mut self, targets: &[Token<'_>]) {
        if is_annotated(targets) {
            self.keep(&targets[..1]);
            self.blank(&targets[2..], VALUE)
        } else {
            self.keep(targets)
        }
    }

    /// A `def` up to its colon. What its brackets and its return type hold is read later, from the original.
    fn head(&mut self, head: &[Token<'_>], arrow: Option<usize>) {
        let mut index = 0;
        while index < arrow.unwrap_or(head.len()) {
            if let Some(close) = closing(head, index) {
                let stand_in = if head[index].text == "[" { "[T]" } else { "()" };
                self.blank(&head[index..=close], stand_in);
                index = close;
            } else {
                self.shorten(head[index]);
            }
            index += 1;
        }
        if let Some(arrow) = arrow {
            self.blank(head.get(arrow + 1..head.len() - 1).unwrap_or_default(), VALUE);
        }
    }

    /// `class C[T = int]` and `type A[T = int]`: the grammar has no defaults there.
    fn with_type_parameters(&mut self, line: &[Token<'_>]) {
        let close = closing(line, 2).unwrap_or(2);
        self.blank(&line[2..=close], "[T]");
        self.keep(&line[close..]);
    }

    /// Joins the tokens on one line: the grammar takes a dedent inside brackets for the end of the block.
    fn keep(&mut self, tokens: &[Token<'_>]) {
        for (index, &token) in tokens.iter().enumerate() {
            if token.starts_line && index > 0 {
                self.skeleton.replace(tokens[index - 1].end()..token.start, " ");
            }
            self.shorten(token);
        }
    }

    /// tree-sitter pays for each letter of a name, and the outline takes it from the original anyway.
    fn shorten(&mut self, token: Token<'_>) {
        if token.kind == TokenKind::Word && token.text.len() > LONGEST_KEYWORD {
            self.skeleton.replace(token.span(), "n");
        }
    }

    fn blank(&mut self, tokens: &[Token<'_>], stand_in: &str) {
        if let (Some(first), Some(last)) = (tokens.first(), tokens.last()) {
            self.skeleton.replace(first.start..last.end(), stand_in);
        }
    }
}

fn is_annotated(statement: &[Token<'_>]) -> bool {
    statement.get(1).is_some_and(|token| token.text == ":")
}

/// The indexes of the tokens outside all brackets.
fn outer_tokens(line: &[Token<'_>]) -> Vec<usize> {
    let mut depth = 0_usize;
    let is_outer = |index: &usize| {
        match line[*index].kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    };
    (0..line.len()).filter(is_outer).collect()
}
