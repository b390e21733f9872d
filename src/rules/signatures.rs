//! The findings about a written signature.

use super::check::{CheckRef, Checked, ClaimKind, Verdict};
use super::context::Context;
use super::finding::{Finding, Signatures};
use super::placement::Placement;
use super::registry::Rule;
use crate::base::limits;
use crate::base::regex;
use crate::base::text::{Document, Span};
use crate::base::text::{collapse, has_lost_bytes};
use crate::semantic::Callable;
use crate::semantic::claims::{Claim, Difference, Form, compare};
use crate::semantic::{Answer, Model, Symbol};
use crate::skill::{Entry, Map};
use crate::source::{Source, SourceFile};
use crate::syntax::Kind;

/// A signature that the skill writes somewhere.
pub(crate) struct Written<'w, 'a> {
    pub(crate) name: &'a str,
    pub(crate) claim: Claim<'w>,
    /// As a page has it. A map's entry is shown by its claim.
    pub(crate) quote: Option<String>,
    pub(crate) entry: Option<usize>,
    pub(crate) place: (&'a Document, Span),
}

impl<'a> Written<'_, 'a> {
    pub(crate) fn unverifiable(&self, reason: impl Into<String>) -> Checked<'a> {
        let check = CheckRef {
            kind: ClaimKind::Signature,
            verdict: Verdict::Unverifiable,
            reason: Some(reason.into()),
            subject: self.name,
            entry: self.entry,
            place: self.place.clone(),
            source: None,
        };
        Checked { check, findings: Vec::new() }
    }

    /// Compares it with the overloads of `answer`.
    pub(crate) fn check(
        &self,
        context: &'a Context<'a>,
        source: &'a Source,
        answer: &Answer<'a>,
        overloads: &[Callable<'a>],
    ) -> Checked<'a> {
        let Some((callable, comparison)) = compare(&context.model, &self.claim, overloads) else {
            return self
                .unverifiable(answer.doubt().map_or("its declaration shows no signature".into(), ToString::to_string));
        };
        // One of its other definitions, such as an import that is tried first, may be the one described.
        let is_callable = |symbol: Symbol<'a>| {
            symbol.definition.kind != Kind::Variable || overloads.iter().any(|overload| overload.symbol == symbol)
        };
        let definitions = answer.declarations().count();
        if comparison.is_refuted() && definitions >= limits::NAMESAKES {
            return self.unverifiable(format!("its overloads reach the limit of {}", limits::NAMESAKES));
        } else if comparison.is_refuted()
            && (answer.doubt().is_some() || definitions > 1 && !answer.declarations().all(is_callable))
        {
            return self.unverifiable("it has another definition whose signature is out of sight");
        }
        let (file, line) = (callable.symbol.file, callable.symbol.definition.line);
        if comparison.is_refuted() && has_garbled_name(&self.claim.display(self.name), file) {
            return self.unverifiable("it rests on bytes that are not UTF-8");
        }
        let source = context.source_of(file, source);
        let rules = [
            (Difference::Mismatch, Rule::SignatureMismatch),
            (Difference::Default, Rule::DefaultMismatch),
            (Difference::Renamed, Rule::ParameterRenamed),
            (Difference::AnnotationContradicted, Rule::AnnotationContradicted),
            (Difference::Partial, Rule::SignaturePartial),
        ];
        let finding = |(difference, rule)| {
            let message = format!("{}: {}", self.name, comparison.explain(difference)?);
            let finding = Finding::new(rule, context.skill, self.place.0, &self.place.1, message).about(self.name);
            let finding =
                finding.showing(source, file, line).recorded_at(format!("{}:{line}", source.cited_path(&file.path)));
            let finding = finding.cut_around(comparison.culprit.as_deref(), &self.place.0.text, &self.place.1);
            let written = self.quote.clone().unwrap_or_else(|| self.claim.display(self.name));
            let fault = Some(collapse(&written));
            let signatures = Some(Signatures { written, declared: callable.display(self.name) });
            Some(Finding { entry_index: self.entry, signatures, fault, ..finding })
        };
        // One defect is one finding: a mismatch is mended by copying the whole signature.
        let findings = rules
            .into_iter()
            .filter_map(finding)
            .take(if comparison.has(Difference::Mismatch) { 1 } else { rules.len() })
            .collect();
        let verdict = match (comparison.is_refuted(), comparison.is_proved && comparison.doubt.is_none()) {
            (true, _) => Verdict::Refuted,
            (false, true) => Verdict::Verified,
            (false, false) => Verdict::Unverifiable,
        };
        let reason = comparison.doubt.as_deref().unwrap_or("the source has no annotation to compare it with");
        Checked {
            check: CheckRef { verdict, source: Some((source, file, line)), ..self.unverifiable(reason).check },
            findings,
        }
    }
}

/// A default that did not decode is only left out of a comparison, but such a name spoils all of it.
fn has_garbled_name(written: &str, file: &SourceFile) -> bool {
    let parameters = regex!(r"(?:^|[,(])([^,=]*)").captures_iter(written);
    let mut names = parameters.map(|parameter| parameter.extract::<1>().1[0]);
    names.any(|name| has_lost_bytes(name) || file.text().may_garble(name))
}

/// What an entry says of its signature. `[]` says nothing, and `function` may stand for an async one.
pub(crate) fn claim_of(entry: &Entry) -> Claim<'_> {
    Claim {
        parameters: entry
            .params
            .iter()
            .flatten()
            .map(|parameter| parameter.trim())
            .filter(|parameter| !parameter.is_empty())
            .collect(),
        form: Form::Subset,
        returns: entry.return_type.get(),
        is_async: entry.kind.is_async().then_some(true),
    }
}

/// What the entry's name stands for, and the signatures that it can be called with.
pub(crate) fn declared<'a>(model: &'a Model<'a>, placement: &Placement<'a>) -> Option<(Answer<'a>, Vec<Callable<'a>>)> {
    let answer = placement.bindings.as_ref()?.answer(model, placement.name.as_ref()?, placement.entry.line_number());
    let overloads = model.signatures(&answer);
    Some((answer, overloads))
}

/// `None` where nothing is claimed: `params` count only for callables.
pub(super) fn check<'a>(context: &'a Context<'a>, map: &'a Map, placement: &Placement<'a>) -> Option<Checked<'a>> {
    let (entry, claim) = (placement.entry, claim_of(placement.entry));
    let says_callable = entry.kind.is_called();
    if claim.is_empty() && entry.params.is_some() || entry.kind.is_never_called() {
        return None;
    }
    let span = match (&entry.params_span, &entry.return_type.span) {
        (Some(span), _) if !claim.parameters.is_empty() => span,
        (_, Some(span)) if claim.returns.is_some() => span,
        _ => &entry.name_span,
    };
    let mut written = Written {
        name: &entry.name,
        claim,
        quote: None,
        entry: Some(entry.index),
        place: (&map.document, span.clone()),
    };
    let Some(((answer, overloads), (source, ..))) = declared(&context.model, placement).zip(placement.file()) else {
        let reason = placement.status.reason().unwrap_or_else(|| "its definition was not found".into());
        return says_callable.then(|| written.unverifiable(reason));
    };
    if overloads.is_empty() && !says_callable {
        return None;
    } else if entry.params.is_none() {
        return Some(written.unverifiable("its params are not strings"));
    } else if !says_callable
        && overloads.iter().all(|overload| overload.symbol.definition.kind == Kind::Variable)
        && (written.claim.parameters.is_empty() || written.claim.returns.is_some_and(|result| result.contains("=>")))
    {
        // A constant's `return_type` may be its own type.
        written.claim.returns = None;
    }
    (!written.claim.is_empty()).then(|| written.check(context, source, &answer, &overloads))
}
