//! Whether examples await what they must, and nothing else.

use std::collections::BTreeMap;

use super::context::Context;
use super::finding::Finding;
use super::registry::Rule;
use crate::semantic::examples::{Awaiting, Handling, Use};
use crate::skill::examples::ExampleFence;

type Used<'u, 'a> = (&'u ExampleFence<'a>, &'u Use<'a>);

/// One for each function of the skill's own library: a sync one that an example awaits, or an async one that none does.
pub(super) fn findings<'u, 'a: 'u>(context: &Context<'a>, uses: impl Iterator<Item = Used<'u, 'a>>) -> Vec<Finding> {
    let mut calls = BTreeMap::<_, Vec<_>>::new();
    for (example, used) in uses {
        if let Some((awaiting, symbol)) = used.awaiting.zip(used.declaration) {
            calls.entry((&symbol.file.path, symbol.definition.line)).or_default().push((awaiting, example, used));
        }
    }
    let finding = |calls: Vec<(Awaiting, &ExampleFence<'a>, &Use<'a>)>| {
        let first_that_is = |handling| calls.iter().find(|(awaiting, ..)| awaiting.handling == handling);
        let (rule, &(_, example, used), fault) = if !calls.first()?.0.is_async {
            (Rule::NeedlessAwait, first_that_is(Handling::Awaited)?, "is not async, but this example awaits it")
        } else if first_that_is(Handling::Awaited).or(first_that_is(Handling::HandedOn)).is_none() {
            (Rule::MissingAwait, calls.first()?, "is async, but no example awaits it")
        } else {
            return None;
        };
        let (span, message) =
            (example.fence.span_of(used.word(example.fence.code())), format!("{} {fault}", used.export));
        let finding = Finding::new(rule, context.skill, &example.page.document, &span, message).about(&used.export);
        Some(context.trees().take(1).fold(finding, |finding, (source, _)| finding.resting_on(source)))
    };
    calls.into_values().filter_map(finding).collect()
}
