//! The skeleton of TypeScript and JavaScript.
//!
//! Parentheses are emptied, and so are all braces but those that hold declarations or members. An empty pair is
//! valid wherever a full one is, so this is safe wherever the brackets pair up. Any other file is parsed whole.
//! What the grammar still cannot read is respelled; `syntax/tests.rs` has a case for each such workaround.

use crate::syntax::skeleton::Skeleton;
use crate::syntax::tokens::{Token, TokenKind, brackets_pair, closing};

/// A skeleton, and the offsets in it at which top-level statements start.
pub(super) struct Reduced<'a> {
    pub(super) skeleton: Skeleton<'a>,
    pub(super) statements: Vec<usize>,
}

pub(super) fn reduce<'a>(text: &'a str, tokens: &[Token<'a>], confused: bool) -> Reduced<'a> {
    if confused || !brackets_pair(tokens) {
        let at_margin =
            |index: &usize| text[..tokens[*index].start].ends_with('\n') && starts_statement(tokens, *index);
        let statements = (0..tokens.len()).filter(at_margin).map(|index| tokens[index].start).collect();
        return Reduced { skeleton: Skeleton::new(text).finish(), statements };
    }
    let mut reducer = Reducer { tokens, skeleton: Skeleton::new(text), open: Vec::new(), head: None, angles: 0 };
    let (mut index, mut statements) = (0, Vec::new());
    while index < tokens.len() {
        reducer.space_before(index);
        if reducer.open.is_empty() && starts_statement(tokens, index) {
            statements.push(reducer.skeleton.offset_of(tokens[index].start));
        }
        index = reducer.token(index) + 1;
    }
    reducer.skeleton.replace(tokens.last().map_or(0, Token::end)..text.len(), "\n");
    Reduced { skeleton: reducer.skeleton.finish(), statements }
}

fn starts_statement(tokens: &[Token<'_>], index: usize) -> bool {
    let (token, previous) = (tokens[index], tokens[index.saturating_sub(1)]);
    let continues = matches!(previous.text, "export" | "default" | "declare" | "const" | "as" | "=" | "." | ":" | "|");
    let keyword = matches!(
        token.text,
        "export"
            | "import"
            | "declare"
            | "function"
            | "class"
            | "interface"
            | "type"
            | "enum"
            | "namespace"
            | "const"
            | "let"
            | "var"
    );
    token.starts_line && keyword && !continues
}

/// What an open brace holds.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Statements,
    ClassMembers,
    /// The members of an interface, a type literal, an enum or an object; or the items of a list or pattern.
    Members,
}

struct Reducer<'a, 't> {
    tokens: &'t [Token<'a>],
    skeleton: Skeleton<'a>,
    open: Vec<Holds>,
    /// A declaration's keyword was seen, and its body is still to come.
    head: Option<Holds>,
    /// How deep in `<>` that declaration's head is.
    angles: usize,
}

impl<'a> Reducer<'a, '_> {
    fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    fn is_word(&self, index: usize) -> bool {
        self.tokens.get(index).is_some_and(|token| token.kind == TokenKind::Word)
    }

    /// Replaces the tokens from `first` to `last`, and returns `last`.
    fn respell(&mut self, first: usize, last: usize, new: &str) -> usize {
        self.skeleton.replace(self.tokens[first].start..self.tokens[last].end(), new);
        last
    }

    /// Drops comments and indentation.
    fn space_before(&mut self, index: usize) {
        let (token, before) = (self.tokens[index], index.wrapping_sub(1));
        let gap = self.tokens.get(before).map_or(0, Token::end)..token.start;
        let ends_type = self.is_word(before) || matches!(self.text(before), ">" | "]" | ")" | "}");
        let in_members = self.open.last().is_some_and(|holds| *holds != Holds::Statements);
        let names_member = matches!(self.text(index + 1), ":" | "?" | "(" | "<") && self.is_word(index);
        let space = match token.text {
            _ if !token.starts_line && gap.len() <= 1 => return,
            // The grammar ends the statement at a line break after these.
            _ if !token.starts_line || matches!(self.text(before), "export" | "default") && !in_members => " ",
            // The grammar misses the end of a member before a generic call signature, or a name that starts like an operator.
            "<" if in_members && ends_type => ";\n",
            name if in_members && ends_type && names_member && name.starts_with("in") => ";\n",
            _ => "\n",
        };
        self.skeleton.replace(gap, space);
    }

    /// Handles the token at `index`, and returns the last one that it used up.
    fn token(&mut self, index: usize) -> usize {
        let (previous, next) = (self.text(index.wrapping_sub(1)), self.text(index + 1));
        let is_keyword = previous != "." && (self.is_word(index + 1) || next == "{" || next.starts_with(['"', '\'']));
        let is_member = self.open.last().is_some_and(|holds| *holds != Holds::Statements);
        let close = |open: usize| closing(self.tokens, open).unwrap_or(open);
        match self.text(index) {
            // Also hides `for (using a of b)`.
            "(" if previous == "for" && !is_member && self.text(index.wrapping_sub(2)) != "." => {
                return self.respell(index, close(index), "(;;)");
            }
            "await" if previous == "for" && next == "(" => return self.respell(index, close(index + 1), "(;;)"),
            // `import name = require("module")` needs its string.
            "(" if previous == "require" && next.starts_with(['"', '\'']) && self.text(index + 2) == ")" => {}
            "(" if next != ")" => return self.respell(index, close(index), "(_)"),
            "[" if matches!(previous, "=" | ":") && !is_member => return self.respell(index, close(index), "[]"),
            "{" => match self.holds(index) {
                Some(holds) => self.open.push(holds),
                None => return self.respell(index, close(index), "{}"),
            },
            "}" => drop(self.open.pop()),
            ";" => self.head = None,
            "<" => self.angles += 1,
            ">" => self.angles = self.angles.saturating_sub(1),
            "class" if is_keyword || next == "<" => self.begin(Holds::ClassMembers),
            "interface" | "enum" if is_keyword && !is_member => self.begin(Holds::Members),
            "namespace" | "module" | "global" if is_keyword && !is_member => self.begin(Holds::Statements),
            // Variance: `<in out T>`.
            "in" | "out"
                if matches!(previous, "<" | "," | "in" | "const")
                    && self.is_word(index + 1)
                    && !matches!(next, "extends" | "as") =>
            {
                return self.respell(index, index, " ");
            }
            "type" if previous == "export" && next == "*" => return self.respell(index, index, " "),
            // In `export { type }` it is a name, which is read from the original text.
            "type" if matches!(previous, "{" | ",") && is_member && self.ends_specifier(index) => {
                return self.respell(index, index, "name");
            }
            "defer" if previous == "import" && next == "*" => return self.respell(index, index, " "),
            "accessor" if is_member && self.is_word(index + 1) => return self.respell(index, index, " "),
            "with" | "assert" if next == "{" && previous.starts_with(['"', '\'']) => {
                return self.respell(index, close(index + 1), " ");
            }
            // `import("x").A<B>` as a type.
            "import" if next == "(" => return self.respell(index, close(index + 1), "_"),
            literal if self.tokens[index].kind == TokenKind::Literal => {
                if literal.starts_with('`') {
                    return self.respell(index, index, "``");
                } else if !literal.starts_with(['"', '\'']) {
                    return self.respell(index, index, "_");
                }
            }
            _ => {}
        }
        index
    }

    /// Whether at most a renaming follows the token at `index` in its list.
    fn ends_specifier(&self, index: usize) -> bool {
        let ends = |offset: usize| matches!(self.text(index + offset), "," | "}");
        ends(1) || self.text(index + 1) == "as" && self.is_word(index + 2) && ends(3)
    }

    fn begin(&mut self, holds: Holds) {
        (self.head, self.angles) = (Some(holds), 0);
    }

    /// What the brace at `index` holds, if that is worth parsing.
    fn holds(&mut self, index: usize) -> Option<Holds> {
        if self.head.is_some() {
            return if self.angles == 0 { self.head.take() } else { None };
        }
        let in_statements = self.open.last().is_none_or(|holds| *holds == Holds::Statements);
        match self.text(index.wrapping_sub(1)) {
            "import" | "export" | "type" | "const" | "let" | "var" | "," | "=" | "&" | "default" if in_statements => {
                Some(Holds::Members)
            }
            // A nested pattern or object.
            ":" if self.open.last() == Some(&Holds::Members) && self.open.len() == 1 => Some(Holds::Members),
            "else" | "try" | "catch" | "finally" | ";" | "" if in_statements => Some(Holds::Statements),
            ")" if in_statements && self.follows_condition(index - 1) => Some(Holds::Statements),
            _ => None,
        }
    }

    fn follows_condition(&self, close: usize) -> bool {
        let mut depth = 0_usize;
        let open = self.tokens[..=close].iter().rposition(|token| {
            match token.kind {
                TokenKind::Close => depth += 1,
                TokenKind::Open => depth -= 1,
                _ => {}
            }
            depth == 0
        });
        open.is_some_and(|open| matches!(self.text(open.wrapping_sub(1)), "if" | "catch"))
    }
}
