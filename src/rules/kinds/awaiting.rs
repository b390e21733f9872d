//! Whether examples await what they must, and nothing else.

use std::collections::BTreeMap;

use super::case::Case;
use super::used::Used;
use crate::rules::finding::Finding;
use crate::rules::registry::Rule;
use crate::semantic::dialect;
use crate::semantic::examples::{Awaiting, Handling};

/// One for each result of an async function that is read as if it had been awaited. That fails whatever else is true.
pub(super) fn misreadings<'u, 'a: 'u>(case: &Case<'_, 'a>, sites: impl Iterator<Item = Used<'u, 'a>>) -> Vec<Finding> {
    let finding = |site: Used<'u, 'a>| {
        let message = format!("{} is async, but this example uses its result without `await`", site.used.export);
        on_source(case, site.finding(case, Rule::MissingAwait, message))
    };
    sites.filter(is_misread).map(finding).collect()
}

/// Where traits give members, a future may have any.
fn is_misread(site: &Used<'_, '_>) -> bool {
    site.used.awaiting.is_some_and(|it| it.is_async && it.handling == Handling::Read)
        && !dialect(site.language).has_extensions
}

fn on_source(case: &Case<'_, '_>, finding: Finding) -> Finding {
    case.context.trees().take(1).fold(finding, |finding, (source, _)| finding.resting_on(source))
}

/// One for each other function of the skill's own library: a sync one that an example awaits, or an async one that none
/// does.
pub(super) fn findings<'u, 'a: 'u>(case: &Case<'_, 'a>, sites: impl Iterator<Item = Used<'u, 'a>>) -> Vec<Finding> {
    let mut calls = BTreeMap::<_, Vec<_>>::new();
    for site in sites {
        if let Some((awaiting, symbol)) = site.used.awaiting.zip(site.used.declaration) {
            calls.entry((&symbol.file.path, symbol.definition.line)).or_default().push((awaiting, site));
        }
    }
    let finding = |calls: Vec<(Awaiting, Used<'u, 'a>)>| {
        let first_that_is = |handling| calls.iter().find(|(awaiting, _)| awaiting.handling == handling);
        let (rule, (_, site), fault) = if !calls.first()?.0.is_async {
            (Rule::NeedlessAwait, first_that_is(Handling::Awaited)?, "is not async, but this example awaits it")
        } else if first_that_is(Handling::Awaited).or(first_that_is(Handling::HandedOn)).is_none()
            && !calls.iter().any(|(_, site)| is_misread(site))
        {
            (Rule::MissingAwait, first_that_is(Handling::NotAwaited)?, "is async, but no example awaits it")
        } else {
            return None;
        };
        Some(on_source(case, site.finding(case, rule, format!("{} {fault}", site.used.export))))
    };
    calls.into_values().filter_map(finding).collect()
}
