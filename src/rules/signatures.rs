//! The findings about a written signature.

use super::check::{ClaimKind, Ruling, Truth};
use super::context::Context;
use super::finding::{Finding, Signatures};
use super::placement::Placement;
use super::registry::Rule;
use crate::api::signature::{Callable, Claim, Difference, Form, callables, compare};
use crate::api::{Meaning, Symbol};
use crate::base::limits;
use crate::base::text::{Document, Span};
use crate::skill::{Entry, Map};
use crate::source::{Source, Tree};
use crate::syntax::Kind;

/// A signature that the skill writes somewhere.
pub(crate) struct Written<'a> {
    pub(crate) name: &'a str,
    pub(crate) claim: Claim<'a>,
    pub(crate) entry: Option<usize>,
    pub(crate) place: (&'a Document, Span),
}

pub(crate) struct Judgement<'a> {
    pub(crate) ruling: Ruling<'a>,
    pub(crate) findings: Vec<Finding>,
}

impl<'a> Written<'a> {
    pub(crate) fn unverifiable(&self, reason: impl Into<String>) -> Judgement<'a> {
        let ruling = Ruling {
            kind: ClaimKind::Signature,
            verdict: Truth::Unverifiable,
            reason: Some(reason.into()),
            subject: self.name,
            entry: self.entry,
            place: self.place.clone(),
            source: None,
        };
        Judgement { ruling, findings: Vec::new() }
    }

    /// Compares it with the overloads of `meaning`.
    pub(crate) fn judge(
        &self,
        context: &Context<'a>,
        source: &'a Source,
        meaning: &Meaning<'a>,
        overloads: &[Callable<'a>],
    ) -> Judgement<'a> {
        let compared = source.tree.as_deref().and_then(|tree: &'a Tree| compare(tree, &self.claim, overloads));
        let Some((callable, comparison)) = compared else {
            return self.unverifiable("its declaration shows no signature");
        };
        // One of its other definitions, such as an import that is tried first, may be the one described.
        let is_callable = |symbol: &Symbol<'_>| {
            symbol.definition.kind != Kind::Variable || overloads.iter().any(|it| it.symbol.is(symbol))
        };
        if comparison.is_refuted() && meaning.symbols.len() >= limits::NAMESAKES {
            return self.unverifiable(format!("its overloads reach the limit of {}", limits::NAMESAKES));
        } else if comparison.is_refuted()
            && (meaning.uncertain || meaning.symbols.len() > 1 && !meaning.symbols.iter().all(is_callable))
        {
            return self.unverifiable("it has another definition whose signature is out of sight");
        }
        let (file, line) = (callable.symbol.file, callable.symbol.definition.line);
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
            let signatures =
                Some(Signatures { written: self.claim.display(self.name), declared: callable.display(self.name) });
            Some(Finding { entry_index: self.entry, signatures, ..finding })
        };
        // One defect is one finding: a mismatch is mended by copying the whole signature.
        let findings = rules
            .into_iter()
            .filter_map(finding)
            .take(if comparison.has(Difference::Mismatch) { 1 } else { rules.len() })
            .collect();
        let verdict = match (comparison.is_refuted(), comparison.is_proved && comparison.doubt.is_none()) {
            (true, _) => Truth::Refuted,
            (false, true) => Truth::Verified,
            (false, false) => Truth::Unverifiable,
        };
        let reason = comparison.doubt.as_deref().unwrap_or("the source has no annotation to compare it with");
        Judgement {
            ruling: Ruling { verdict, source: Some((source, file, line)), ..self.unverifiable(reason).ruling },
            findings,
        }
    }
}

/// What an entry says of its signature. `[]` says nothing, and `function` may stand for an async one.
pub(crate) fn claim_of(entry: &Entry) -> Claim<'_> {
    let is_async = entry.export_type.get().is_some_and(|it| {
        it.to_ascii_lowercase().starts_with("async") && !["gen", "context", "iter"].iter().any(|word| it.contains(word))
    });
    Claim {
        parameters: entry.params.iter().flatten().map(|it| it.trim()).filter(|it| !it.is_empty()).collect(),
        form: Form::Subset,
        returns: entry.return_type.get(),
        is_async: is_async.then_some(true),
    }
}

/// What the entry's name stands for, and the signatures that it can be called with.
pub(crate) fn declared<'a>(placement: &Placement<'a>) -> Option<(Meaning<'a>, Vec<Callable<'a>>)> {
    let (_, tree, _) = placement.file()?;
    let meaning = placement.bindings.as_ref()?.meaning(tree, placement.name.as_ref()?, placement.entry.line_number());
    let overloads = callables(tree, &meaning, false);
    Some((meaning, overloads))
}

/// `None` where nothing is claimed: `params` count only for callables.
pub(super) fn judge<'a>(context: &Context<'a>, map: &'a Map, placement: &Placement<'a>) -> Option<Judgement<'a>> {
    let (entry, claim) = (placement.entry, claim_of(placement.entry));
    let export_type = entry.export_type.get().unwrap_or_default().to_ascii_lowercase();
    let is = |words: &[&str]| words.iter().any(|word| export_type.contains(word));
    let says_callable = is(&["guard", "function", "method", "decorator", "hook", "component"]);
    let says_other =
        is(&["class", "interface", "type", "enum", "struct", "trait", "namespace", "module", "package", "propert"]);
    if claim.is_empty() && entry.params.is_some() || says_other && !says_callable {
        return None;
    }
    let span = match (&entry.params_span, &entry.return_type.span) {
        (Some(span), _) if !claim.parameters.is_empty() => span,
        (_, Some(span)) if claim.returns.is_some() => span,
        _ => &entry.name_span,
    };
    let mut written =
        Written { name: &entry.name, claim, entry: Some(entry.index), place: (&map.document, span.clone()) };
    let Some(((meaning, overloads), (source, ..))) = declared(placement).zip(placement.file()) else {
        let reason = placement.standing.reason().unwrap_or_else(|| "its definition was not found".into());
        return says_callable.then(|| written.unverifiable(reason));
    };
    if overloads.is_empty() && !says_callable {
        return None;
    } else if entry.params.is_none() {
        return Some(written.unverifiable("its params are not strings"));
    } else if !says_callable
        && overloads.iter().all(|it| it.symbol.definition.kind == Kind::Variable)
        && (written.claim.parameters.is_empty() || written.claim.returns.is_some_and(|it| it.contains("=>")))
    {
        // A constant's `return_type` may be its own type.
        written.claim.returns = None;
    }
    (!written.claim.is_empty()).then(|| written.judge(context, source, &meaning, &overloads))
}
