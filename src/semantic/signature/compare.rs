//! A written signature against the declared ones. Only what is written is compared, and any overload may match.

use super::awaiting::{awaited, is_awaitable};
use super::callable::{Callable, Effect, Wrapper};
use super::parameters::Pairing;
use super::parse::{self, Parameter, Role};
use super::site::Site;
use super::type_match::{Likeness, Position, compare_types};
use crate::base::text::{collapse, mentions, word_offsets};
use crate::semantic::languages::Asynchrony;
use crate::semantic::model::Model;

/// More parameters than any real function has; pairing them takes quadratic time.
const LONGEST_LIST: usize = 1024;

/// How much a written parameter list says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// Some of the parameters, in order: a map's `params`.
    Subset,
    /// Some of the parameters, those with a default in any order: a "Key params" column.
    Keywords,
    /// Names of parameters, in any order.
    Names,
    /// One parameter, or one key of an options object: a row in a table of parameters.
    Parameter,
    /// A declaration, which must have every required parameter.
    Whole,
    /// Arguments, of which only keywords name parameters.
    Call,
}

#[derive(Clone, Debug)]
pub(crate) struct Claim<'a> {
    /// The list in one or more pieces. With none it claims nothing.
    pub(crate) parameters: Vec<&'a str>,
    pub(crate) form: Form,
    pub(crate) returns: Option<&'a str>,
    /// `None` where the claim leaves it open.
    pub(crate) is_async: Option<bool>,
}

impl Claim<'_> {
    pub(crate) fn is_empty(&self) -> bool {
        self.parameters.is_empty() && self.returns.is_none() && self.is_async.is_none()
    }

    /// The claim on one line, for people.
    pub(crate) fn display(&self, name: &str) -> String {
        let returns = self.returns.map(|result| format!(" -> {result}")).unwrap_or_default();
        let modifier = if self.is_async == Some(true) { "async " } else { "" };
        collapse(&format!("{modifier}{name}({}){returns}", self.parameters.join(", ")))
    }
}

/// Ordered from the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Difference {
    Partial,
    /// The claim contradicts the return annotation, and so does the body.
    AnnotationContradicted,
    Renamed,
    Default,
    Mismatch,
}

#[derive(Debug, Default)]
pub(crate) struct Comparison {
    pub(crate) differences: Vec<(Difference, String)>,
    /// Why some part could be neither proved nor refuted.
    pub(crate) doubt: Option<String>,
    /// Some part was found in the source.
    pub(crate) is_proved: bool,
    /// The first written parameter that is wrong.
    pub(crate) culprit: Option<String>,
}

impl Comparison {
    pub(super) fn add(&mut self, difference: Difference, explanation: String) {
        self.differences.push((difference, explanation));
    }

    pub(super) fn blame(&mut self, parameter: &Parameter<'_>, difference: Difference, explanation: String) {
        self.culprit.get_or_insert_with(|| parameter.text.to_owned());
        self.add(difference, explanation);
    }

    pub(super) fn doubt(&mut self, reason: String) {
        self.doubt.get_or_insert(reason);
    }

    pub(crate) fn has(&self, wanted: Difference) -> bool {
        self.differences.iter().any(|(difference, _)| *difference == wanted)
    }

    pub(crate) fn is_refuted(&self) -> bool {
        self.differences.iter().any(|(difference, _)| *difference >= Difference::Renamed)
    }

    /// Every difference of one kind, as one clause.
    pub(crate) fn explain(&self, wanted: Difference) -> Option<String> {
        let parts: Vec<_> = self
            .differences
            .iter()
            .filter(|(difference, _)| *difference == wanted)
            .map(|(_, why)| why.as_str())
            .collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    fn rank(&self) -> impl Ord + use<> {
        let gravest = self.differences.iter().map(|(difference, _)| *difference).max();
        (gravest.filter(|_| self.is_refuted()), self.doubt.is_some(), self.differences.len())
    }
}

/// The overload that the claim fits best, and how it differs. `None` if there is none to compare with.
pub(crate) fn compare<'c, 't>(
    model: &'t Model<'t>,
    claim: &Claim<'_>,
    overloads: &'c [Callable<'t>],
) -> Option<(&'c Callable<'t>, Comparison)> {
    let compared = overloads.iter().map(|callable| (callable, compare_one(claim, callable, callable.site(model))));
    // An implementation that takes anything would leave every claim in doubt.
    let is_specific =
        |callable: &Callable<'_>| callable.signature.parameters.iter().all(|parameter| parameter.role == Role::Plain);
    let counts = |(callable, result): &(&Callable<'_>, Comparison)| {
        !callable.is_hidden || !result.is_refuted() && (result.doubt.is_none() || is_specific(callable))
    };
    compared.filter(counts).min_by_key(|(_, result)| result.rank())
}

fn compare_one<'t>(claim: &Claim<'_>, callable: &Callable<'t>, site: Site<'t>) -> Comparison {
    let with_wrappers = |wrappers: &[Wrapper<'t>]| {
        let mut result = Comparison::default();
        compare_parameters(claim, callable, site, wrappers, &mut result);
        compare_results(claim, callable, site, &mut result);
        result
    };
    let plain = with_wrappers(&[]);
    if !plain.is_refuted() {
        return plain;
    }
    // Decorators are read only where they could excuse something.
    let wrappers = site.semantics().wrappers(site.model, callable);
    let dispatcher = wrappers.iter().find(|wrapper| matches!(wrapper.effect, Effect::Dispatch));
    match callable.doubt.clone().or(dispatcher.map(Wrapper::reason)) {
        Some(reason) => Comparison { doubt: Some(reason.to_string()), ..Comparison::default() },
        None if wrappers.is_empty() => plain,
        None => with_wrappers(&wrappers),
    }
}

fn compare_parameters<'t>(
    claim: &Claim<'_>,
    callable: &Callable<'t>,
    site: Site<'t>,
    wrappers: &[Wrapper<'t>],
    result: &mut Comparison,
) {
    let (claimed, declared) = (parse::parameters_in(site.language, &claim.parameters), &callable.signature.parameters);
    let has_receiver = claimed.first().is_some_and(|first| {
        let is_method = callable.symbol.definition.owner_kind.is_some() || callable.constructs.is_some();
        let is_conventional = is_method && matches!(first.name, Some("self" | "cls"));
        let is_declared = declared.iter().any(|parameter| parameter.name == first.name && first.name.is_some());
        first.role == Role::Receiver
            || !is_declared && (is_conventional || first.name.is_some() && first.name == callable.receiver)
    });
    result.is_proved = has_receiver;
    if let Some(written) = claimed.first().filter(|first| first.role == Role::Receiver)
        && let Some(contradiction) = site.semantics().contradicts_receiver(written.text, callable.receiver)
    {
        result.add(Difference::Mismatch, contradiction);
    }
    let is_unreadable = declared.iter().any(|parameter| parameter.role == Role::Unreadable);
    if claimed.len().max(declared.len()) > LONGEST_LIST || is_unreadable {
        result.doubt("its parameter list cannot be read".into());
    } else if !claim.parameters.is_empty() {
        let takes_more = site.semantics().takes_more(callable);
        let says_none = declared.is_empty() && matches!(claim.parameters[..], ["none" | "None" | "void"]);
        let claimed = &claimed[usize::from(has_receiver || says_none)..];
        result.is_proved |= claimed.is_empty() && declared.is_empty();
        Pairing { claimed, declared, form: claim.form, site, takes_more, wrappers, result }.run();
    }
}

fn compare_results<'t>(claim: &Claim<'_>, callable: &Callable<'t>, site: Site<'t>, result: &mut Comparison) {
    // Where every type is written, to write none is to return nothing.
    let returns = callable.signature.returns.or(site.dialect().is_fully_typed().then_some("()"));
    if let Some((written, real)) = claim.returns.zip(returns) {
        compare_returns(claim, callable, site, (written, real), result);
    }
    let says_sync = site.dialect().asynchrony == Asynchrony::Keyword && claim.returns.and_then(awaited).is_none();
    match claim.is_async.map(|is_async| (is_async, is_awaitable(callable))) {
        Some((true, Some(false))) => result.add(Difference::Mismatch, "it is not async".into()),
        Some((true, None)) => result.doubt("it may return something to await".into()),
        Some((true, Some(true))) => result.is_proved = true,
        Some((false, Some(true))) if callable.signature.is_async && says_sync => match callable.keeps_result() {
            true => result.add(Difference::Mismatch, "it is async".into()),
            false => result.doubt("it is async, but a decorator may run it".into()),
        },
        _ => {}
    }
}

fn compare_returns<'t>(
    claim: &Claim<'_>,
    callable: &Callable<'t>,
    site: Site<'t>,
    (written, real): (&str, &str),
    result: &mut Comparison,
) {
    // An async function's type is written both with and without its wrapper.
    let unwrapped = match site.dialect().asynchrony {
        Asynchrony::Keyword if callable.signature.is_async => awaited(written).map(|inner| (inner, real)),
        _ if claim.is_async == Some(true) || callable.signature.is_async => awaited(real).map(|inner| (written, inner)),
        _ => None,
    };
    let readings = [(written, real)].into_iter().chain(unwrapped);
    let constructs = || {
        let (body, name) = (callable.body(), written.split(['[', '<']).next().unwrap_or(written));
        word_offsets(body, name).any(|at| {
            body[..at].trim_end_matches("new ").ends_with("return ") && body[at + name.len()..].starts_with('(')
        })
    };
    let (shown, real_shown) = (collapse(written), collapse(real));
    match readings.map(|(a, b)| compare_types(a, b, site, Position::Return)).min().unwrap_or(Likeness::Unknown) {
        Likeness::Same => result.is_proved = true,
        _ if !site.dialect().is_fully_typed() && !mentions(real, written) && constructs() => {
            result.is_proved = true;
            let explanation =
                format!("it is annotated `{real_shown}`, but its body returns a `{shown}` as the skill says");
            result.add(Difference::AnnotationContradicted, explanation);
        }
        Likeness::Unknown => result.doubt(format!("`{shown}` may be another name for `{real_shown}`")),
        Likeness::Different => result.add(Difference::Mismatch, format!("it returns `{real_shown}`, not `{shown}`")),
    }
}
