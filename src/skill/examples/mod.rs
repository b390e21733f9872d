//! The fences that are read as examples, and those that are not.

mod marks;

use std::collections::BTreeMap;

use self::marks::{Disclaimer, Surroundings};
use super::markdown::{Fence, Page};
use crate::syntax::Language;
use crate::syntax::example::Framing;

/// A fence whose code is a claim.
pub(crate) struct ExampleFence<'a> {
    pub(crate) page: &'a Page,
    pub(crate) fence: &'a Fence,
    pub(crate) language: Language,
    pub(crate) framing: Framing,
    /// The parts of its code that are not meant to work, in order and apart.
    disclaimers: Vec<Disclaimer<'a>>,
}

impl ExampleFence<'_> {
    /// Whether some of `part`, which is borrowed from the code, is not meant to work with a library of this version.
    pub(crate) fn disclaims(&self, part: &str, version: Option<&str>) -> bool {
        let start = part.as_ptr().addr() - self.fence.code().as_ptr().addr();
        let is_read = |named: &str| {
            version
                .and_then(|version| version.strip_prefix(named))
                .is_some_and(|rest| !rest.starts_with(char::is_numeric))
        };
        let from_here = &self.disclaimers[self.disclaimers.partition_point(|earlier| earlier.span.end <= start)..];
        let mut touching = from_here.iter().take_while(|disclaimer| disclaimer.span.start < start + part.len());
        touching.any(|disclaimer| !disclaimer.unless_version.is_some_and(is_read))
    }
}

/// The examples of `page`. Each other fence is counted in `unread`, under its tag.
pub(crate) fn of<'a>(page: &'a Page, unread: &mut BTreeMap<String, usize>) -> Vec<ExampleFence<'a>> {
    let (mut examples, mut last_language) = (Vec::new(), None);
    for (fence, surroundings) in page.fences().iter().zip(Surroundings::of_each_fence(page)) {
        let (named, framing) = Framing::of_tag(fence.tag());
        last_language = named.or(last_language);
        // A diff goes on in the language of the example before it.
        match if framing == Framing::Diff { last_language } else { named } {
            Some(language) => {
                let disclaimers = marks::disclaimers(fence, language, surroundings);
                examples.push(ExampleFence { page, fence, language, framing, disclaimers });
            }
            None => *unread.entry(fence.tag().to_lowercase()).or_default() += 1,
        }
    }
    examples
}
