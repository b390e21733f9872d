//! A use of a library, and the code that has it.

use super::case::Case;
use crate::base::text::{Span, collapse};
use crate::rules::finding::{Finding, Location};
use crate::rules::registry::Rule;
use crate::semantic::examples::Use;
use crate::skill::snippet::Snippet;
use crate::syntax::Language;

pub(super) struct Used<'u, 'a> {
    pub(super) snippet: &'u Snippet<'a>,
    pub(super) language: Language,
    pub(super) used: &'u Use<'a>,
}

impl<'a> Used<'_, 'a> {
    pub(super) fn word(&self) -> &'a str {
        self.snippet.slice(&self.used.at)
    }

    pub(super) fn finding(&self, case: &Case<'_, 'a>, rule: Rule, message: String) -> Finding {
        let document = &self.snippet.page.document;
        let place = |span: &Span| Location::of(case.skill, document, self.snippet.in_page(span).start);
        let finding = Finding::new(rule, case.skill, document, &self.snippet.in_page(&self.used.at), message);
        let (fault, callee) = (Some(collapse(self.word())), self.used.callee.as_ref().map(place));
        Finding { fault, callee, ..finding.about(&self.used.export) }
    }
}
