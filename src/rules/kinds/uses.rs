//! The check and the finding that one use of a library gives.

use super::case::Case;
use super::examined::Examined;
use crate::base::text::collapse;
use crate::rules::check::{CheckRef, ClaimKind, Verdict};
use crate::rules::finding::{Finding, Signatures, SourceLine};
use crate::rules::registry::Rule;
use crate::semantic::examples::{Ending, FaultKind, Suggestion, Use};
use crate::skill::snippet::Snippet;
use crate::source::{Source, SourceFile};
use crate::syntax::Language;

/// A use, and the code that has it.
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
        let span = self.snippet.span_of(self.word());
        Finding::new(rule, case.skill, &self.snippet.page.document, &span, message).about(&self.used.export)
    }
}

impl<'a> Examined<'a> {
    pub(super) fn add_use(&mut self, case: &Case<'_, 'a>, kind: ClaimKind, site: &Used<'_, 'a>) {
        let Used { snippet, used, .. } = site;
        let (verdict, reason) = match &used.ending {
            Ending::Holds | Ending::Deprecated => (Verdict::Verified, None),
            Ending::Unverifiable(reason) => (Verdict::Unverifiable, Some(reason.clone())),
            Ending::Fails(_) => (Verdict::Refuted, None),
        };
        let entry_index = case.entry(&used.export).map(|placement| placement.entry.index);
        if used.is_call && verdict != Verdict::Unverifiable && !used.release.is_installed() {
            self.compared.push((used.export.clone(), verdict == Verdict::Refuted));
        }
        let check = CheckRef {
            kind,
            verdict,
            reason,
            subject: site.word().lines().next().unwrap_or_default(),
            // `trace` follows an entry to its faults, and not to its every use.
            entry: entry_index.filter(|_| verdict == Verdict::Refuted),
            place: (&snippet.page.document, snippet.span_of(site.word())),
            source: used.declaration.and_then(|it| Some((source_of(case, it.file)?, it.file, it.definition.line))),
        };
        self.add_check(check, Some(&used.release));
        if let Some(finding) = finding(case, site) {
            self.add_finding(Finding { entry_index, ..finding }, || hint(case, site));
        }
    }
}

/// The source of the skill that `file` lies in; `None` for a file of an installed package.
fn source_of<'a>(case: &Case<'_, 'a>, file: &SourceFile) -> Option<&'a Source> {
    case.context.trees().find(|(_, tree)| std::ptr::eq(*tree, case.model.tree_of(file))).map(|(source, _)| source)
}

/// What a finding's message says of what may be meant.
fn hint<'a>(case: &Case<'_, 'a>, site: &Used<'_, 'a>) -> Option<String> {
    let Ending::Fails(fault) = &site.used.ending else { return None };
    Some(match fault.sought.as_ref()?.suggest(case.model, site.language, site.word())? {
        Suggestion::DeclaredIn(file) => format!("{} declares one", file.path),
        Suggestion::Near(names) => format!("did you mean `{}`?", names.join("`, `")),
    })
}

fn finding<'a>(case: &Case<'_, 'a>, site: &Used<'_, 'a>) -> Option<Finding> {
    let Use { ending, release, declaration, .. } = site.used;
    let finding = match ending {
        Ending::Holds | Ending::Unverifiable(_) => return None,
        Ending::Deprecated => {
            site.finding(case, Rule::DeprecatedUse, format!("`{}` is deprecated in {release}", site.word()))
        }
        Ending::Fails(fault) => {
            let (rule, declared) = match &fault.kind {
                FaultKind::Import => (Rule::ImportMissing, None),
                FaultKind::Value => (Rule::ValueInvalid, None),
                FaultKind::Member => (Rule::MemberMissing, None),
                FaultKind::Arguments(declared) => (Rule::SignatureMismatch, declared.clone()),
            };
            let finding = site.finding(case, rule, format!("{} in {release}", fault.explanation));
            let written = collapse(&finding.excerpt.text);
            Finding { signatures: declared.map(|declared| Signatures { written, declared }), ..finding }
        }
    };
    let own_source = || case.context.trees().next().filter(|_| !release.is_installed());
    Some(match declaration.map(|symbol| (symbol.file, symbol.definition.line)) {
        Some((file, line)) if let Some(source) = source_of(case, file) => finding.showing(source, file, line),
        Some((file, line)) => Finding { source: Some(SourceLine::in_file(&file.path, file, line)), ..finding },
        None if let Some((source, _)) = own_source() => finding.resting_on(source),
        None => finding,
    })
}
