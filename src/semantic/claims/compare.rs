//! A written signature against the declared ones. Only what is written is compared, and any overload may match.

use super::comparison::{Claim, Comparison, Difference, Form};
use super::parameters::Pairing;
use super::type_match::{Likeness, Position, Purpose, compare_types, match_types};
use super::written_call;
use crate::base::text::{collapse, mentions};
use crate::semantic::callable::{Callable, Keywords};
use crate::semantic::languages::dialect::Asynchrony;
use crate::semantic::model::Model;
use crate::semantic::site::Site;
use crate::semantic::types::flow::Flow;
use crate::syntax::ast::ParameterKind;
use crate::syntax::signature::{Annotation, Parameter, written_parameters};

/// More parameters than any real function has; pairing them takes quadratic time.
const LONGEST_LIST: usize = 1024;

/// The overload that the claim fits best, and how it differs. `None` if there is none to compare with.
pub(crate) fn compare<'c, 't>(
    model: &'t Model<'t>,
    claim: &Claim<'_>,
    overloads: &'c [Callable<'t>],
) -> Option<(&'c Callable<'t>, Comparison)> {
    let compared = overloads.iter().map(|callable| (callable, compare_one(claim, callable, callable.site(model))));
    // An implementation that takes anything would leave every claim in doubt.
    let is_specific = |callable: &Callable<'_>| callable.signature.parameters.iter().all(Parameter::is_single);
    let counts = |(callable, result): &(&Callable<'_>, Comparison)| {
        !callable.is_hidden || !result.is_refuted() && (result.doubt.is_none() || is_specific(callable))
    };
    compared.filter(counts).min_by_key(|(_, result)| result.rank())
}

fn compare_one<'t>(claim: &Claim<'_>, callable: &Callable<'t>, site: Site<'t>) -> Comparison {
    let mut result = Comparison::default();
    compare_parameters(claim, callable, site, &mut result);
    compare_results(claim, callable, site, &mut result);
    // Decorators are read only where they could excuse something.
    let dispatcher =
        || site.model.wrappers(callable).into_iter().find(|it| matches!(it.keywords, Keywords::Dispatched));
    match result.is_refuted().then(|| callable.doubt.clone().or_else(|| Some(dispatcher()?.reason))).flatten() {
        Some(reason) => Comparison { doubt: Some(reason.to_string()), ..Comparison::default() },
        None => result,
    }
}

fn compare_parameters<'t>(claim: &Claim<'_>, callable: &Callable<'t>, site: Site<'t>, result: &mut Comparison) {
    let (claimed, declared) = (written_parameters(site.language(), &claim.parameters), &callable.signature.parameters);
    let has_receiver = claimed.first().is_some_and(|first| {
        let is_method = callable.symbol.definition.owner_kind.is_some() || callable.constructs.is_some();
        let is_conventional = is_method && matches!(first.name, Some("self" | "cls"));
        let is_declared = declared.iter().any(|parameter| parameter.name == first.name && first.name.is_some());
        first.kind == ParameterKind::Receiver
            || !is_declared && (is_conventional || first.name.is_some() && first.name == callable.receiver_text())
    });
    result.is_proved = has_receiver;
    if let Some(written) =
        claimed.first().filter(|first| first.kind == ParameterKind::Receiver && site.dialect().is_fully_typed())
        && let Some(contradiction) = contradicts_receiver(written.text, callable.receiver_text())
    {
        result.add(Difference::Mismatch, contradiction);
    }
    if claimed.len().max(declared.len()) > LONGEST_LIST || callable.signature.has(ParameterKind::Unreadable) {
        result.doubt("its parameter list cannot be read".into());
    } else if !claim.parameters.is_empty() {
        let says_none = declared.is_empty() && matches!(claim.parameters[..], ["none" | "None" | "void"]);
        let claimed = &claimed[usize::from(has_receiver || says_none)..];
        result.is_proved |= claimed.is_empty() && declared.is_empty();
        match claim.form {
            Form::Call => written_call::compare(claimed, callable, site, result),
            form => Pairing { claimed, declared, callable, form, site, result }.run(),
        }
    }
}

/// A bare `self` is also written for any receiver, so only a borrow can contradict.
fn contradicts_receiver(written: &str, declared: Option<&str>) -> Option<String> {
    let borrow = |receiver: &str| receiver.starts_with('&').then(|| mentions(receiver, "mut"));
    let Some(declared) = declared else { return Some("it takes no `self`".into()) };
    let differs = !declared.contains(':') && borrow(written).is_some() && borrow(written) != borrow(declared);
    differs.then(|| format!("it takes `{}`, not `{}`", collapse(declared), collapse(written)))
}

fn compare_results<'t>(claim: &Claim<'_>, callable: &Callable<'t>, site: Site<'t>, result: &mut Comparison) {
    // In Rust and Go, a function without a declared result returns nothing.
    let returns = callable.signature.returns.or(site.dialect().is_fully_typed().then(|| "()".into()));
    match claim.returns.zip(returns) {
        Some((written, real)) if written == real.text => result.is_proved = true,
        Some(both) => compare_returns(claim, callable, site, both, result),
        None => {}
    }
    let solver = site.solver();
    let says_sync = || {
        let promises = |written| solver.promised(site.resolve_text(written)).is_some();
        site.dialect().asynchrony == Asynchrony::Keyword && !claim.returns.is_some_and(promises)
    };
    match claim.is_async {
        Some(true) => match solver.is_awaitable(callable) {
            Some(true) => result.is_proved = true,
            Some(false) => result.add(Difference::Mismatch, "it is not async".into()),
            None => result.doubt("it may return something to await".into()),
        },
        Some(false) if callable.signature.is_async && says_sync() => match solver.keeps_result(callable) {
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
    (written, real): (&str, Annotation<'t>),
    result: &mut Comparison,
) {
    let (solver, claimed, declared) = (site.solver(), site.resolve_text(written), site.resolve(real));
    // An async function's type is written both with and without its wrapper.
    let unwrapped = match site.dialect().asynchrony {
        Asynchrony::Keyword if callable.signature.is_async => solver.promised(claimed).map(|inner| [inner, declared]),
        _ if claim.is_async == Some(true) || callable.signature.is_async => {
            solver.promised(declared).map(|inner| [claimed, inner])
        }
        _ => None,
    };
    let plain = compare_types(written, real, site, Position::Return);
    let constructs = || {
        let body = callable.function().and_then(|function| function.body.as_deref()).unwrap_or_default();
        let flow = Flow::of(body, &());
        flow.returns().flatten().any(|value| {
            value.call().is_some_and(|call| claimed.name().is_some() && call.callee.name() == claimed.name())
        })
    };
    let (shown, real_shown) = (collapse(written), collapse(real.text));
    match unwrapped.map_or(plain, |types| plain.min(match_types(types, [site; 2], Position::Return, Purpose::Claim))) {
        Likeness::Same => result.is_proved = true,
        _ if !mentions(real.text, written) && constructs() => {
            result.is_proved = true;
            let explanation =
                format!("it is annotated `{real_shown}`, but its body returns a `{shown}` as the skill says");
            result.add(Difference::AnnotationContradicted, explanation);
        }
        Likeness::Unknown => result.doubt(format!("`{shown}` may be another name for `{real_shown}`")),
        Likeness::Different => result.add(Difference::Mismatch, format!("it returns `{real_shown}`, not `{shown}`")),
    }
}
