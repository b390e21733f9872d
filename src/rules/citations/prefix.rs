//! Whether a citation's `AST` or `SRC` agrees with how its entries were extracted.

use super::CitationCheck;
use crate::rules::context::CitedFile;
use crate::rules::placement::Placement;
use crate::rules::registry::Rule;
use crate::rules::ties::Tie;
use crate::skill::Prefix;

impl<'p, 'a> CitationCheck<'_, 'p, 'a> {
    pub(super) fn prefix(&mut self, ties: &[Tie<'p, 'a>]) {
        let (citation, is_ast) = (self.citation, self.citation.prefix == Prefix::Ast);
        let Some(span) = &citation.prefix_span else { return };
        let disagrees = |tie: &&Tie<'p, 'a>| tie.is_ast() == Some(!is_ast);
        // In a list, a line that is no entry's may be evidence, which `[SRC:]` is right for.
        let tie = ties
            .iter()
            .find(disagrees)
            .filter(|_| ties.iter().all(|tie| disagrees(&tie) || is_ast && tie.is_ast().is_none()));
        let (right, origin) = if is_ast { (Prefix::Src, "read by eye") } else { (Prefix::Ast, "matched by ast-grep") };
        let is_blanket = is_ast && self.all.nothing_matched;
        let message = match tie {
            _ if is_blanket => "no entry came from ast-grep, so the prefix must be SRC".to_owned(),
            Some(tie) => format!("{} was {origin}, so the prefix must be {right}", tie.entries[0].entry.name),
            None => return,
        };
        let mut finding = self.finding(Rule::CitationPrefix, message);
        let is_recorded = |placement: &&Placement<'a>| {
            citation.lines.iter().any(|lines| placement.entry.line_number() == Some(lines.first.value))
        };
        if let (CitedFile::File(source, _), false) =
            (self.target, is_blanket || tie.is_some_and(|tie| tie.entries.iter().any(is_recorded)))
        {
            finding = finding.resting_on(source);
        }
        let is_shared = citation.lends_prefix && !is_blanket;
        let objection = finding.basis.objection().or(is_shared.then_some("other citations share its prefix".into()));
        self.checked.findings.push(finding.mended_by(objection.map_or_else(|| self.edit(span, right), Err)));
    }

    /// Another prefix would hide a wrong line. So the prefix is judged once the line is right, or about to be.
    pub(super) fn keep_prefix_of_wrong_line(&mut self) {
        let findings = &mut self.checked.findings;
        let Some(wrong_line) = findings.iter().find(|finding| finding.rule == Rule::CitationLine) else { return };
        if wrong_line.edits.is_empty() || !self.all.nothing_matched || self.citation.lines.len() > 1 {
            findings.retain(|finding| finding.rule != Rule::CitationPrefix);
        }
    }
}
