//! A written signature against the declared ones. Only what is written is compared, and any overload may match.

use super::awaiting::{awaited, is_awaitable};
use super::callable::Callable;
use super::parameters::Pairing;
use super::parse::{self, Role};
use super::type_match::{Likeness, Position, compare_types};
use crate::base::text::{collapse, mentions, word_offsets};
use crate::source::Tree;
use crate::syntax::Language;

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
        let returns = self.returns.map(|it| format!(" -> {it}")).unwrap_or_default();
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
}

impl Comparison {
    pub(super) fn add(&mut self, difference: Difference, explanation: String) {
        self.differences.push((difference, explanation));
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
        let parts: Vec<_> =
            self.differences.iter().filter(|(it, _)| *it == wanted).map(|(_, why)| why.as_str()).collect();
        (!parts.is_empty()).then(|| parts.join("; "))
    }

    fn rank(&self) -> impl Ord + use<> {
        let gravest = self.differences.iter().map(|(difference, _)| *difference).max();
        (gravest.filter(|_| self.is_refuted()), self.doubt.is_some(), self.differences.len())
    }
}

/// The overload that the claim fits best, and how it differs. `None` if there is none to compare with.
pub(crate) fn compare<'c, 't>(
    tree: &'t Tree,
    claim: &Claim<'_>,
    overloads: &'c [Callable<'t>],
) -> Option<(&'c Callable<'t>, Comparison)> {
    let compared = overloads.iter().map(|it| (it, compare_one(tree, claim, it)));
    // An implementation that takes anything would leave every claim in doubt.
    let is_specific = |it: &Callable<'_>| it.signature.parameters.iter().all(|it| it.role == Role::Plain);
    let counts = |(callable, result): &(&Callable<'_>, Comparison)| {
        !callable.is_hidden || !result.is_refuted() && (result.doubt.is_none() || is_specific(callable))
    };
    compared.filter(counts).min_by_key(|(_, result)| result.rank())
}

fn compare_one<'t>(tree: &'t Tree, claim: &Claim<'_>, callable: &Callable<'t>) -> Comparison {
    let (site, declared) = (callable.site(tree), &callable.signature.parameters);
    let language = site.language();
    let mut result = Comparison::default();
    let claimed = parse::parameters_in(language, &claim.parameters);
    let has_receiver = claimed.first().is_some_and(|first| {
        let is_conventional =
            callable.symbol.definition.owner_kind.is_some() && matches!(first.name, Some("self" | "cls"));
        let is_declared = declared.iter().any(|it| it.name == first.name && it.name.is_some());
        first.role == Role::Receiver
            || !is_declared && (is_conventional || first.name.is_some() && first.name == callable.receiver)
    });
    result.is_proved = has_receiver;
    if let Some(written) = claimed.first().filter(|it| it.role == Role::Receiver && language == Language::Rust) {
        compare_rust_receivers(written.text, callable.receiver, &mut result);
    }
    if claimed.len().max(declared.len()) > LONGEST_LIST || declared.iter().any(|it| it.role == Role::Unreadable) {
        result.doubt("its parameter list cannot be read".into());
    } else if callable.symbol.has_decorator("singledispatch") || callable.symbol.has_decorator("singledispatchmethod") {
        result.doubt("other signatures may be registered for it".into());
    } else if !claim.parameters.is_empty() {
        let takes_more = language == Language::JavaScript && mentions(callable.body(), "arguments");
        let says_none = declared.is_empty() && matches!(claim.parameters[..], ["none" | "None" | "void"]);
        let claimed = &claimed[usize::from(has_receiver || says_none)..];
        let decorators =
            callable.symbol.definition.decorators.iter().map(|it| callable.symbol.file.slice(it)).collect();
        result.is_proved |= claimed.is_empty() && declared.is_empty();
        Pairing { claimed, declared, form: claim.form, site, takes_more, decorators, result: &mut result }.run();
    }
    // Where every type is written, to write none is to return nothing.
    let returns = callable.signature.returns.or(language.is_compiled().then_some("()"));
    if let Some((written, real)) = claim.returns.zip(returns) {
        compare_returns(tree, claim, callable, (written, real), &mut result);
    }
    match (claim.is_async, is_awaitable(callable)) {
        (Some(true), Some(false)) => result.add(Difference::Mismatch, "it is not async".into()),
        (Some(false), Some(true))
            if callable.signature.is_async
                && language == Language::Python
                && claim.returns.and_then(awaited).is_none() =>
        {
            result.add(Difference::Mismatch, "it is async".into());
        }
        (Some(true), None) => result.doubt("it may return something to await".into()),
        (Some(true), Some(true)) => result.is_proved = true,
        _ => {}
    }
    result
}

/// A bare `self` is also written for any receiver, so only a borrow can contradict.
fn compare_rust_receivers(written: &str, real: Option<&str>, result: &mut Comparison) {
    let borrow = |receiver: &str| receiver.starts_with('&').then(|| mentions(receiver, "mut"));
    match real {
        None => result.add(Difference::Mismatch, "it takes no `self`".into()),
        Some(real) if !real.contains(':') && borrow(written).is_some() && borrow(written) != borrow(real) => {
            result.add(Difference::Mismatch, format!("it takes `{}`, not `{}`", collapse(real), collapse(written)));
        }
        Some(_) => {}
    }
}

fn compare_returns<'t>(
    tree: &'t Tree,
    claim: &Claim<'_>,
    callable: &Callable<'t>,
    (written, real): (&str, &str),
    result: &mut Comparison,
) {
    let site = callable.site(tree);
    // An async function's type is written both with and without its wrapper.
    let unwrapped = match site.language() {
        Language::Python if callable.signature.is_async => awaited(written).map(|inner| (inner, real)),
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
        _ if !site.language().is_compiled() && !mentions(real, written) && constructs() => {
            result.is_proved = true;
            let explanation =
                format!("it is annotated `{real_shown}`, but its body returns a `{shown}` as the skill says");
            result.add(Difference::AnnotationContradicted, explanation);
        }
        Likeness::Unknown => result.doubt(format!("`{shown}` may be another name for `{real_shown}`")),
        Likeness::Different => result.add(Difference::Mismatch, format!("it returns `{real_shown}`, not `{shown}`")),
    }
}
