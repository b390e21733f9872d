//! The check and the finding that one use of a library gives.

use super::case::Case;
use super::examined::{Cause, Examined, Refuted};
use super::mending::Remedy;
use super::used::Used;
use crate::base::text::collapse;
use crate::rules::check::{CheckRef, ClaimKind, Verdict};
use crate::rules::finding::{Finding, Signatures, SourceLine};
use crate::rules::registry::Rule;
use crate::semantic::examples::{Ending, Evidence, Fault, FaultKind, Sought, Use};
use crate::source::{Source, SourceFile};

impl<'a> Examined<'a> {
    pub(super) fn add_use(&mut self, case: &Case<'_, 'a>, kind: ClaimKind, site: &Used<'_, 'a>, remedy: Remedy) {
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
        // A fault may stand at an argument, and the same call without it at its callee.
        let whole = || snippet.span_of(snippet.slice(used.callee.as_ref().unwrap_or(&used.at)));
        self.evidence.extend((used.evidence != Evidence::None).then(|| ((check.place.0, whole()), used.evidence)));
        if used.evidence == Evidence::AfterFault {
            return;
        }
        if let Ending::Fails(fault) = &used.ending {
            let is_of_count = matches!(fault, Fault { kind: FaultKind::Arguments(_), sought: None, .. });
            self.refuted.push(Refuted {
                place: check.place.clone(),
                miscounted: is_of_count.then(|| (check.place.0, whole())),
                giver: used.giver.as_deref().map(str::to_owned),
            });
        }
        self.add_check(check, Some(&used.release));
        if let Some(finding) = finding(case, site) {
            let cause = cause(site, &finding);
            let finding =
                remedy.applied_to(Finding { entry_index, ..finding }, case, snippet.page, Some(&used.release));
            self.add_finding(finding, cause);
        }
    }
}

/// The source of the skill that `file` lies in; `None` for a file of an installed package.
fn source_of<'a>(case: &Case<'_, 'a>, file: &SourceFile) -> Option<&'a Source> {
    case.context.trees().find(|(_, tree)| std::ptr::eq(*tree, case.model.tree_of(file))).map(|(source, _)| source)
}

fn cause(site: &Used<'_, '_>, finding: &Finding) -> Cause {
    match &site.used.ending {
        Ending::Fails(Fault { sought: Some(Sought::Member(_)), elsewhere: Some(elsewhere), .. })
            if let Some((path, home)) = elsewhere.statement.path.as_ref().zip(elsewhere.home.as_ref()) =>
        {
            Cause::WrongModule(site.snippet.slice(path).to_owned(), home.clone())
        }
        _ => Cause::Message(finding.message.clone()),
    }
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
            // A missing or surplus argument has no word to point at.
            let is_of_line = rule == Rule::SignatureMismatch && fault.sought.is_none();
            let fault = if is_of_line { Some(written.clone()) } else { finding.fault.clone() };
            Finding { signatures: declared.map(|declared| Signatures { written, declared }), fault, ..finding }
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
