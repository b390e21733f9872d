//! Parses an example, and tells how much of each of its lists is written.

use super::framing::Framing;
use super::{recovery, repair};
use crate::base::regex;
use crate::base::text::{Span, is_word_char};
use crate::syntax::ast::{Ast, Ident};
use crate::syntax::{Language, go, python, rust};

/// How much the items that are written say of those that are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Listing {
    Whole,
    /// Some are left out or spread, so their number says nothing.
    Partial,
    /// They do not parse.
    Unreadable,
}

/// Every span in it is one of `code`.
pub(crate) struct Example<'a> {
    pub(crate) language: Language,
    pub(crate) framing: Framing,
    pub(crate) code: &'a str,
    pub(crate) ast: Ast,
    comments: Vec<Span>,
    /// Somewhere `…` or `<pot>` stands for code that is left out.
    has_placeholder: bool,
}

impl<'a> Example<'a> {
    /// What parses of `code`; `None` if that takes longer than the limit.
    pub(crate) fn parse(language: Language, framing: Framing, code: &'a str) -> Option<Self> {
        let plain = framing.blank_out(language, code);
        let (mut parsed, mut has_placeholder) = (parse(language, &plain)?, false);
        if let Some(repaired) = (!parsed.0.errors.is_empty()).then(|| repair::repair(language, &plain)).flatten() {
            let second = parse(language, &repaired.code)?;
            if second.0.errors.len() <= parsed.0.errors.len() {
                (parsed, has_placeholder) = (second, repaired.has_placeholder);
            }
        }
        let (mut ast, comments) = parsed;
        ast.errors.sort_by_key(|error| error.start);
        Some(Self { language, framing, code, ast, comments, has_placeholder })
    }

    /// For words that are no code, such as the cells of a table.
    pub(crate) fn of_words(language: Language, code: &'a str) -> Self {
        Self {
            language,
            framing: Framing::Span,
            code,
            ast: Ast::default(),
            comments: Vec::new(),
            has_placeholder: false,
        }
    }

    pub(crate) fn slice(&self, span: &Span) -> &'a str {
        let [start, end] = [span.start, span.end].map(|offset| self.code.floor_char_boundary(offset));
        &self.code[start..end.max(start)]
    }

    /// The code from the first place that does not parse.
    pub(crate) fn unparsed(&self) -> Option<&'a str> {
        let last = self.code.trim_end().len().saturating_sub(1);
        self.ast.errors.first().map(|error| self.slice(&(error.start.min(last)..self.code.len())))
    }

    /// Whether an error starts in `span`, or at its end.
    pub(crate) fn has_error_in(&self, span: &Span) -> bool {
        let next = self.ast.errors.partition_point(|error| error.start < span.start);
        self.ast.errors.get(next).is_some_and(|error| error.start <= span.end)
    }

    fn is_broken(&self) -> bool {
        self.has_placeholder || self.framing == Framing::Span || !self.ast.errors.is_empty()
    }

    /// Of the list in `whole`, whose items have these spans.
    pub(crate) fn listing<'s>(&self, whole: &Span, items: impl Iterator<Item = &'s Span>) -> Listing {
        if self.has_error_in(whole) {
            return Listing::Unreadable;
        } else if self.is_broken() {
            return Listing::Partial;
        }
        let mut start = whole.start;
        for item in items {
            if self.comments_in(start..item.start).any(|comment| elides(self.slice(comment))) {
                return Listing::Partial;
            }
            start = item.end;
        }
        // A comment after the last item stands for omitted items, unless it is on that item's line.
        let stands_alone = |comment: &Span| start == whole.start || self.slice(&(start..comment.start)).contains('\n');
        let is_elided = self.comments_in(start..whole.end).any(|it| stands_alone(it) || elides(self.slice(it)));
        if is_elided { Listing::Partial } else { Listing::Whole }
    }

    /// Whether a comment anywhere in it stands for code, or some of it does not parse.
    pub(crate) fn leaves_code_out(&self) -> bool {
        self.is_broken() || self.comments().any(|comment| comment.contains("...") || comment.contains('…'))
    }

    pub(crate) fn comments(&self) -> impl Iterator<Item = &'a str> {
        self.comments.iter().map(|comment| self.slice(comment))
    }

    fn comments_in(&self, gap: Span) -> impl Iterator<Item = &Span> {
        let first = self.comments.partition_point(|comment| comment.start < gap.start);
        self.comments[first..].iter().take_while(move |comment| comment.start < gap.end)
    }

    /// `kiln.` at the end of a line, `kiln...`, `kiln.<name>` and `kiln.fire_*` name no member.
    pub(crate) fn is_whole_name(&self, owner: &Span, name: &Ident) -> bool {
        let (between, after) =
            (self.slice(&(owner.end..name.span.start)), self.slice(&(name.span.end..self.code.len())));
        let is_pattern =
            self.is_broken() && after.starts_with(['*', '<', '{', '-', '…']) || between.ends_with(['<', '{']);
        let is_split = after
            .strip_prefix(['\u{200b}', '\u{200c}', '\u{200d}', '\u{feff}'])
            .is_some_and(|rest| rest.starts_with(is_word_char));
        // Go can break a chain of calls only behind its dots.
        let goes_on = self.language == Language::Go && between.contains('\n') && after.starts_with('(');
        let is_apart = between.ends_with(char::is_whitespace) && !goes_on || between.ends_with("..");
        !(is_pattern || is_split || is_apart || name.is_empty()) && self.slice(&name.span).ends_with(&**name)
    }
}

fn elides(comment: &str) -> bool {
    comment.contains("...")
        || comment.contains('…')
        || regex!(r"(?i-u)\b(other|more|rest|remaining|same|existing|omitted|etc|your|here|above|before)\b")
            .is_match(comment)
}

fn parse(language: Language, code: &str) -> Option<(Ast, Vec<Span>)> {
    match language {
        Language::Python => Some(python::lower::parse(code, 0..code.len())),
        Language::Rust => rust::lower::CASES.parse(code),
        Language::Go => go::lower::CASES.parse(code),
        Language::TypeScript | Language::Tsx | Language::JavaScript => Some(recovery::parse(code)),
    }
}
