//! The fences that are read as examples, and those that are not.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use super::markdown::{Fence, Page};
use super::stance::{FenceStance, Stance};
use crate::syntax::Language;
use crate::syntax::example::Framing;

/// A fence whose code is a claim.
pub(crate) struct ExampleFence<'a> {
    pub(crate) page: &'a Page,
    pub(crate) fence: &'a Fence,
    pub(crate) language: Language,
    pub(crate) framing: Framing,
    pub(crate) stance: FenceStance<'a>,
}

/// The examples of `page`. Each other fence is counted in `unread`, under its tag.
pub(crate) fn of<'a>(page: &'a Page, unread: &mut BTreeMap<String, usize>) -> Vec<ExampleFence<'a>> {
    let (mut examples, mut last_language) = (Vec::new(), None);
    let stance = LazyCell::new(|| Stance::of(page));
    for fence in page.fences() {
        let (named, framing) = Framing::of_tag(fence.tag());
        let named = named.or_else(|| Language::of_session(fence.code()).filter(|_| fence.tag().is_empty()));
        last_language = named.or(last_language);
        // A diff goes on in the language of the example before it.
        match if framing == Framing::Diff { last_language } else { named } {
            Some(language) => {
                let stance = stance.of_fence(fence, language);
                examples.push(ExampleFence { page, fence, language, framing, stance });
            }
            None => *unread.entry(fence.tag().to_lowercase()).or_default() += 1,
        }
    }
    examples
}
