//! oxc stops at its first error, and examples are often fragments. This gets as much of one as parses.

use crate::base::text::Span;
use crate::syntax::Language;
use crate::syntax::ast::{Ast, Expr, Ident, Stmt, Variable};
use crate::syntax::tokens::{Token, TokenKind, brackets_pair, tokenize};
use crate::syntax::typescript::lower::{self, Dialect, Failure};

/// The lines that are dropped from one statement, before all of it is.
const DROPPED_LINES: usize = 6;
/// What a statement may be a fragment of: an object, or a class.
const HOLDERS: [(&str, &str); 2] = [("({", "\n})"), ("(class{", "\n})")];

type Parsed = (Ast, Vec<Span>);

pub(super) fn parse(code: &str) -> Parsed {
    match parse_at(code, 0) {
        Ok(parsed) => return parsed,
        Err(Failure::TooDeep) => return (Ast::cut(), Vec::new()),
        Err(Failure::Syntax(_)) => {}
    }
    let (mut ast, mut comments) = Parsed::default();
    for statement in statements(code) {
        let (part, its_comments) = parse_statement(code, statement);
        ast.body.extend(part.body);
        ast.errors.extend(part.errors);
        ast.is_cut |= part.is_cut;
        comments.extend(its_comments);
    }
    (ast, comments)
}

/// Authors put JSX under `ts` and types under `js`. Only a cast in angle brackets needs the other dialect.
fn parse_at(code: &str, shift: isize) -> Result<Parsed, Failure> {
    lower::parse(code, Dialect::Tsx, shift)
        .or_else(|failure| lower::parse(code, Dialect::TypeScript, shift).map_err(|_| failure))
}

/// The pieces of `code` that start at a line's margin, outside all brackets.
fn statements(code: &str) -> Vec<Span> {
    let (tokens, mut starts, mut depth) = (tokenize(Language::Tsx, code), vec![0], 0_usize);
    let column = |token: &Token<'_>| token.start - code[..token.start].rfind('\n').map_or(0, |end| end + 1);
    let margin = tokens.first().map_or(0, column);
    for pair in tokens.windows(2) {
        let [before, token] = [pair[0], pair[1]];
        depth = (depth + usize::from(before.kind == TokenKind::Open))
            .saturating_sub(usize::from(before.kind == TokenKind::Close));
        let goes_on = matches!(token.kind, TokenKind::Punctuation | TokenKind::Close)
            && !matches!(token.text, "<" | "@")
            || matches!(token.text, "else" | "catch" | "finally")
            || matches!(before.text, "=" | "=>" | "." | "?" | "|" | "&");
        // An import is never inside anything, so it also ends a bracket that is left open.
        if token.starts_line && !goes_on && (depth == 0 || token.text == "import") && column(&token) <= margin {
            starts.push(token.start);
            depth = 0;
        }
    }
    starts.iter().zip(starts[1..].iter().chain([&code.len()])).map(|(&start, &end)| start..end).collect()
}

fn parse_statement(code: &str, span: Span) -> Parsed {
    let (written, shift) = (&code[span.clone()], span.start as isize);
    let mut stop = match parse_at(written, shift) {
        Ok(parsed) => return parsed,
        Err(Failure::TooDeep) => return (Ast::cut(), Vec::new()),
        Err(Failure::Syntax(stop)) => stop,
    };
    let held =
        |(open, close): &(&str, &str)| parse_at(&format!("{open}{written}{close}"), shift - open.len() as isize).ok();
    if let Some(parsed) = HOLDERS.iter().find_map(held) {
        return parsed;
    }
    // The rest of a chain of calls. What its first link is called on is unknown, so that counts as not parsed.
    if let Some((mut ast, comments)) = written.trim_start().starts_with('.').then(|| held(&("null", ""))).flatten() {
        ast.errors.push(span.start + stop..span.start + stop + 1);
        return (ast, comments);
    }
    let (mut rest, mut dropped) = (format!("{written}{}", missing_closers(written)), Vec::new());
    let first_error = span.start + stop.min(written.trim_end().len());
    for _ in 0..=DROPPED_LINES {
        match parse_at(&rest, shift) {
            Ok((mut ast, comments)) => {
                ast.body.splice(0..0, dropped.iter().flat_map(|line| hidden_names(code, line)));
                ast.errors = dropped;
                ast.errors.extend(ast.errors.is_empty().then_some(first_error..span.end));
                return (ast, comments);
            }
            Err(Failure::Syntax(next)) => stop = next,
            Err(Failure::TooDeep) => break,
        }
        let Some(line) = droppable_line(&rest, stop).filter(|line| line.end <= written.len()) else { break };
        rest.replace_range(line.clone(), &" ".repeat(line.len()));
        dropped.push(span.start + line.start..span.start + line.end);
    }
    (Ast::broken(hidden_names(code, &span), first_error..span.end), Vec::new())
}

/// What closes the brackets that `code` leaves open.
fn missing_closers(code: &str) -> String {
    let mut closers = Vec::new();
    for token in tokenize(Language::Tsx, code) {
        match token.text {
            "(" => closers.push(')'),
            "[" => closers.push(']'),
            "{" => closers.push('}'),
            ")" | "]" | "}" => drop(closers.pop()),
            _ => {}
        }
    }
    closers.into_iter().rev().collect()
}

/// The line of an error, or else the one before it, if its brackets pair up.
fn droppable_line(code: &str, error: usize) -> Option<Span> {
    let line_at = |offset: usize| {
        let offset = code.floor_char_boundary(offset);
        code[..offset].rfind('\n').map_or(0, |end| end + 1)
            ..code[offset..].find('\n').map_or(code.len(), |end| offset + end)
    };
    let own = line_at(error);
    let before = line_at(code[..own.start].trim_end().len());
    let stands_alone = |line: &Span| {
        let tokens = tokenize(Language::TypeScript, &code[line.clone()]);
        !tokens.is_empty() && brackets_pair(&tokens)
    };
    [own, before].into_iter().find(stands_alone)
}

/// A lone name in code that does not parse may be a parameter, or the target of an assignment.
fn hidden_names(code: &str, span: &Span) -> Vec<Stmt> {
    let tokens = tokenize(Language::TypeScript, &code[span.clone()]);
    let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let is_lone = |&index: &usize| {
        let before = text(index.wrapping_sub(1));
        tokens[index].kind == TokenKind::Word
            && (before == "function" || before != "." && !matches!(text(index + 1), "." | "("))
    };
    let name = |index: usize| {
        let token = tokens[index];
        Expr::from(Ident { text: token.text.into(), span: span.start + token.start..span.start + token.end() })
    };
    (0..tokens.len()).filter(is_lone).map(name).map(Variable::unknown).collect()
}
