//! Python's skeleton: one physical line a statement, without bodies, parameters, values or comments.
//!
//! A function's body is exactly the logical lines indented deeper than its `def`, so dropping it is safe wherever
//! the lexer closes every string and bracket. Any other file is parsed whole.

use crate::syntax::Language;
use crate::syntax::skeleton::Skeleton;
use crate::syntax::tokens::{Lexer, Token, TokenKind, closing};

/// Also gives the offsets at which its top-level statements start.
pub(super) fn skeleton(text: &str) -> (Skeleton<'_>, Vec<usize>) {
    let (skeleton, statements) = reduce(text).unwrap_or_else(|| (Skeleton::new(text), vec![0]));
    (skeleton.finish(), statements)
}

fn reduce(text: &str) -> Option<(Skeleton<'_>, Vec<usize>)> {
    let skeleton = Skeleton::new(text);
    let mut reducer = Reducer { text, skeleton, end: 0, function: None, statements: vec![0], follows_decorator: false };
    let mut lexer = Lexer::new(Language::Python, text);
    let (mut line, mut depth) = (Vec::new(), 0_usize);
    for token in &mut lexer {
        if token.starts_line && depth == 0 {
            reducer.logical_line(&line);
            line.clear();
        }
        match token.kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth = depth.checked_sub(1)?,
            _ => {}
        }
        line.push(token);
    }
    reducer.logical_line(&line);
    reducer.close_function();
    reducer.skeleton.replace(reducer.end..text.len(), "\n");
    (depth == 0 && !lexer.confused()).then_some((reducer.skeleton, reducer.statements))
}

struct Reducer<'a> {
    text: &'a str,
    skeleton: Skeleton<'a>,
    /// The end of the last token seen.
    end: usize,
    /// The indent of the `def` whose body is being dropped, and where that body starts.
    function: Option<(usize, usize)>,
    statements: Vec<usize>,
    follows_decorator: bool,
}

impl Reducer<'_> {
    fn logical_line(&mut self, line: &[Token<'_>]) {
        let (Some(first), Some(last)) = (line.first(), line.last()) else { return };
        let margin = self.text.as_bytes()[..first.start].iter().rev().take_while(|byte| b" \t".contains(byte));
        let indent = margin.map(|&byte| if byte == b'\t' { 8 } else { 1 }).sum();
        if self.function.is_none_or(|(outer, _)| indent <= outer) {
            self.close_function();
            self.skeleton.replace(self.end..first.start, &format!("\n{:indent$}", ""));
            self.statement(line, indent);
        }
        if indent == 0 && !self.follows_decorator && !matches!(first.text, "elif" | "else" | "except" | "finally") {
            self.statements.push(first.start);
        }
        (self.end, self.follows_decorator) = (last.end(), first.text == "@");
    }

    fn close_function(&mut self) {
        if let Some((_, body)) = self.function.take() {
            self.skeleton.replace(body..self.end, "pass");
        }
    }

    fn statement(&mut self, line: &[Token<'_>], indent: usize) {
        let word = |index: usize| line.get(index).map_or("", |token| token.text);
        let outer = outer_tokens(line);
        let find = |text: &str| outer.iter().copied().find(|&index| word(index) == text);
        match (word(0), word(1)) {
            ("def", _) | ("async", "def") => {
                let Some(colon) = find(":") else { return self.keep(line) };
                self.head(&line[..=colon], find("->"));
                self.function = Some((indent, line[colon].end()));
            }
            ("@", _) => self.blank(&line[1..], "_"),
            // The grammar has no `lazy import`.
            ("lazy", "import" | "from") => {
                self.skeleton.replace(line[0].start..line[1].start, "");
                self.keep(&line[1..]);
            }
            ("if" | "elif" | "while", _) if find(":") == Some(line.len() - 1) => {
                self.blank(&line[1..line.len() - 1], " 0");
            }
            ("from", module)
                if module != "__future__"
                    && let Some(import) = find("import") =>
            {
                self.keep(&line[..2]);
                self.blank(&line[1..import], " _ ");
                self.keep(&line[import - 1..]);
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
                self.blank(&line[equals + 1..], "_");
            }
            None if is_annotated(line) => self.targets(line),
            None => self.blank(line, "pass"),
        }
    }

    /// What is assigned to. A variable's type is read later, from the original.
    fn targets(&mut self, targets: &[Token<'_>]) {
        if is_annotated(targets) { self.blank(&targets[2..], "_") } else { self.keep(targets) }
    }

    /// A `def` up to its colon. What its brackets and its return type hold is read later, from the original.
    fn head(&mut self, head: &[Token<'_>], arrow: Option<usize>) {
        let mut index = 0;
        while index < arrow.unwrap_or(head.len()) {
            if let Some(close) = closing(head, index) {
                let stand_in = if head[index].text == "[" { "[T]" } else { "()" };
                self.blank(&head[index..=close], stand_in);
                index = close;
            }
            index += 1;
        }
        if let Some(arrow) = arrow {
            self.blank(head.get(arrow + 1..head.len() - 1).unwrap_or_default(), "_");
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
        for pair in tokens.windows(2).filter(|pair| pair[1].starts_line) {
            self.skeleton.replace(pair[0].end()..pair[1].start, " ");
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
