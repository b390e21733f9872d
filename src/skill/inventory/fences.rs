//! Declarations in code fences, and the names that are called there.

use super::head::Head;
use super::{Author, Called, Reader};
use crate::base::regex;
use crate::semantic::claims::Form;
use crate::skill::stance::{FenceStance, Mark, addresses_the_reader};
use crate::syntax::Language;
use crate::syntax::tokens::{Token, TokenKind, closing, tokenize};

/// The tokens of one declaration or call that are looked at, which keeps an unclosed bracket cheap.
const REACH: usize = 2048;
/// The tokens in which an `impl` block names its type.
const IMPL_HEAD: usize = 128;

/// The code of one fence, as tokens.
struct Tokens<'a> {
    language: Language,
    code: &'a str,
    tokens: Vec<Token<'a>>,
    /// It opens with a comment that cites the source, so its declarations are the library's.
    is_cited: bool,
}

impl<'a> Tokens<'a> {
    fn new(language: Language, code: &'a str) -> Self {
        let is_cited = regex!(r"^\s*(#|//|/\*).*(\[(AST|SRC):|\.[a-z]+:L?[0-9])").is_match(code);
        Self { language, code, tokens: tokenize(language, code), is_cited }
    }

    fn word(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    fn starts_statement(&self, index: usize) -> bool {
        let before = self.word(index.wrapping_sub(1));
        self.tokens.get(index).is_none_or(|token| {
            index == 0 || before == ";" || token.starts_line && !matches!(before, "(" | "[" | "," | "=" | "=>")
        })
    }

    fn closing(&self, open: usize) -> Option<usize> {
        closing(&self.tokens[..self.tokens.len().min(open + REACH)], open)
    }

    fn text(&self, first: usize, last: usize) -> &'a str {
        &self.code[self.tokens[first].start..self.tokens[last].end()]
    }

    fn is_indented(&self, index: usize) -> bool {
        self.code[..self.tokens[index].start].ends_with([' ', '\t'])
    }

    fn is_lone_docstring(&self, index: usize) -> bool {
        self.word(index).starts_with("\"\"\"") && (index + 1 == self.tokens.len() || !self.is_indented(index + 1))
    }

    /// The declaration that starts at `first`, up to its body, and whether it has a real one.
    fn declaration(&self, first: usize) -> Option<(&'a str, bool)> {
        let (mut last, mut has_parameters) = (first, false);
        loop {
            has_parameters |= self.word(last) == "(";
            last = self.closing(last).unwrap_or(last);
            let opens_body = match self.word(last + 1) {
                word if self.language.has_indented_blocks() => word == ":",
                "{" => !matches!(self.word(last), ":" | "<" | "|" | "=>" | "interface"),
                word => matches!(word, ";" | "where"),
            };
            if has_parameters && opens_body {
                let is_stub = matches!(self.word(last + 2), "" | "..." | "pass" | "}")
                    || self.word(last + 1) == ";"
                    || self.is_lone_docstring(last + 2);
                return Some((self.text(first, last), !is_stub));
            } else if self.starts_statement(last + 1) {
                return has_parameters.then(|| (self.text(first, last), false));
            }
            last = Some(last + 1).filter(|&next| next < first + REACH)?;
        }
    }

    /// `const fire = (pot: Pot): void =>` from `first` on, and whether a real body follows.
    fn arrow_function(&self, first: usize) -> Option<(&'a str, bool)> {
        let keyword = (first..first + 3).find(|&index| !matches!(self.word(index), "export" | "declare"))?;
        let mut last = Some(keyword + 2).filter(|&equals| (self.word(keyword), self.word(equals)) == ("const", "="))?;
        while self.word(last) != "=>" {
            let next = self.closing(last).unwrap_or(last) + 1;
            last = Some(next).filter(|&next| next < first + REACH && !self.starts_statement(next))?;
        }
        let body = last + 1 + usize::from(self.word(last + 1) == "{");
        let is_elided = matches!(self.word(body), "..." | "…")
            && matches!(self.word(body + 1), "" | ";" | "}" | "export" | "const");
        Some((self.text(first, last), !is_elided && !matches!(self.word(body), "" | "}" | ";")))
    }

    /// The type that an `impl` block at `first` is for.
    fn implemented_type(&self, first: usize) -> Option<&'a str> {
        let last = (self.word(first) == "impl").then(|| self.tokens.len().min(first + IMPL_HEAD) - 1)?;
        let head = self.text(first, last);
        let subject =
            regex!(r"^impl(?:<[^{\n]*?>)? +(?:[^{\n]+ for +)?(?:[[:word:]]+::)*([[:word:]]+)").captures(head)?;
        Some(subject.get(1)?.as_str())
    }

    /// Whether a statement at the margin does something, so that the fence is a program and no list of declarations.
    fn runs_something(&self) -> bool {
        let is_at_margin = |&index: &usize| self.starts_statement(index) && !self.is_indented(index);
        (0..self.tokens.len()).filter(is_at_margin).any(|first| {
            let callee = match self.word(first) {
                "const" | "let" | "var" => first + 3,
                _ if self.word(first + 1) == "=" => first + 2,
                _ => first,
            };
            let is_call = matches!(self.word(callee + 1), "(" | ".") && self.tokens[callee].kind == TokenKind::Word;
            matches!(self.word(callee), "await" | "new")
                || is_call
                    && self.function(first, false).is_none()
                    && !matches!(self.word(callee), "func" | "pub" | "import" | "from" | "async")
        })
    }

    /// The library's function that is declared at `first`. One with a body is the user's own, unless it is cited.
    fn function(&self, first: usize, in_class: bool) -> Option<Head<'a>> {
        let declared = self.arrow_function(first).or_else(|| self.declaration(first));
        let (text, has_body) = declared.filter(|_| in_class || !self.is_indented(first))?;
        let head = Head::parse(text, Some(self.language))?;
        (head.is_declaration && !head.name.is_empty() && (!has_body || self.is_cited)).then_some(head)
    }
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn code(&mut self, language: Language, code: &'a str, stance: &FenceStance<'_>) {
        let fence = Tokens::new(language, code);
        self.scope.enter(&fence.tokens);
        let (mut class, mut decorated, mut declared_until) = (None, false, 0);
        let author = self.author_of(&fence);
        let mark_at = |index: usize, name: &str| stance.excuse(fence.word(index), &[name], ("", None));
        for index in 0..fence.tokens.len() {
            if fence.starts_statement(index) && fence.tokens[index].start >= declared_until {
                class = class.filter(|_| fence.is_indented(index));
                class = self.declared_type(&fence, index).or(fence.implemented_type(index)).or(class);
                if let Some(head) = fence.function(index, class.is_some()).filter(|_| !decorated) {
                    declared_until = fence.tokens[index].start + head.text.len();
                    let class = class.filter(|_| fence.is_indented(index));
                    self.add_declaration(&head, class, fence.is_cited, (author, mark_at(index, head.name)));
                }
                // A decorated function is the user's own.
                decorated = fence.word(index) == "@"
                    && !matches!(fence.word(index + 1), "overload" | "staticmethod" | "classmethod" | "deprecated");
            }
            if fence.tokens[index].start >= declared_until && mark_at(index, "").is_none() {
                self.call(&fence, index);
            }
        }
    }

    /// Whose the functions in a fence are, where no heading or citation names them.
    fn author_of(&self, fence: &Tokens<'a>) -> Author {
        let title = self.sections.last().map_or("", |section| section.title);
        let mut comments = regex!(r"(?m)(?:^|\s)(?:#|//) .*").find_iter(fence.code);
        let is_reference = |title: &str| regex!(r"(?i-u)\b(api|reference|signatures?|exports?)\b").is_match(title);
        if fence.runs_something()
            || addresses_the_reader(self.introduction)
            || addresses_the_reader(title)
            || comments.any(|comment| addresses_the_reader(comment.as_str()))
        {
            Author::Reader
        } else if is_reference(title) {
            Author::Library
        } else {
            Author::Unclear
        }
    }

    /// Notes a type or constant that is declared at the margin, and gives the name of a class.
    fn declared_type(&mut self, fence: &Tokens<'a>, first: usize) -> Option<&'a str> {
        let is_modifier = |index: &usize| matches!(fence.word(*index), "export" | "declare" | "abstract" | "pub");
        let keyword = (first..first + 4).find(|index| !is_modifier(index)).filter(|_| !fence.is_indented(first))?;
        let is_type = matches!(fence.word(keyword), "class" | "interface" | "type" | "enum" | "struct" | "trait");
        let name = fence.tokens.get(keyword + 1).filter(|token| token.kind == TokenKind::Word)?.text;
        if is_type || fence.word(keyword) == "const" && keyword > first {
            self.add_name(name, fence.is_cited && (keyword > first || fence.language.has_indented_blocks()));
        }
        is_type.then_some(name)
    }

    fn add_declaration(
        &mut self,
        head: &Head<'a>,
        class: Option<&'a str>,
        is_cited: bool,
        (author, mark): (Author, Option<&Mark>),
    ) {
        let mut signature = self.signature(head.name, head.text, Form::Whole);
        let names_it = |subject: &&str| subject.rsplit(['.', ':']).next() == Some(class.unwrap_or(head.name));
        let is_headed = self.sections.iter().any(|section| section.subjects.iter().any(names_it));
        let is_presented = is_cited || is_headed && !asks_for_own_code(self.introduction);
        signature.author = if is_presented { Author::Library } else { author };
        signature.cited_in = self.section_lines();
        if let Some(class) = class {
            (signature.owners, signature.is_member) = (vec![class], true);
        } else if !head.is_member && mark.is_none() {
            self.add_name(head.name, is_cited);
        }
        self.add_signature(head.describe(signature), mark.cloned());
    }

    /// The call whose name starts at `first`.
    fn call(&mut self, fence: &Tokens<'a>, first: usize) -> Option<()> {
        let is_word = |index: usize| fence.tokens.get(index).is_some_and(|token| token.kind == TokenKind::Word);
        if !is_word(first)
            || matches!(fence.word(first.wrapping_sub(1)), "." | "::")
            || self.scope.is_own(fence.word(first))
        {
            return None;
        }
        let last =
            (first..).step_by(2).find(|&index| !matches!(fence.word(index + 1), "." | "::") || !is_word(index + 2))?;
        let close = fence.closing(last + 1).filter(|_| fence.word(last + 1) == "(")?;
        // `name(a) {` is a method of the user's own.
        if matches!(fence.word(close + 1), "{" | ":") && fence.language.has_bare_methods() {
            return None;
        }
        let (name, module) = (fence.text(first, last), self.scope.module_of(fence.word(first)));
        self.inventory.called.push(Called { name, module });
        Some(())
    }
}

/// Whether the text says outright that the reader is to write the code beside it.
fn asks_for_own_code(text: &str) -> bool {
    regex!(r"(?i-u)\b(your own|you (write|define|implement))\b").is_match(text)
}
