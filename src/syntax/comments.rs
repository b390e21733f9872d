//! What the decorators of a definition and the comments before it say, in every language with C's comments.

use super::outline::{Definition, Outline};
use crate::base::regex;
use crate::base::text::Text;

/// Where `text` may speak of deprecation, in order. Most files never do, and cost no more than this search.
pub(super) fn deprecation_hints(text: &Text) -> Vec<usize> {
    let offsets = |hint| memchr::memmem::find_iter(text.as_str().as_bytes(), hint);
    let mut hints: Vec<_> = ["eprecat", "EPRECAT", "RemovedIn"].into_iter().flat_map(offsets).collect();
    hints.sort_unstable();
    hints
}

pub(super) fn has_deprecating_decorator(text: &Text, definition: &Definition) -> bool {
    let marker = regex!(r"^[@#\[ ]*([A-Za-z_]+\.)*(?i-u:deprecated?)(\(|\]| =|$)");
    definition.decorators.iter().any(|decorator| marker.is_match(text.slice(decorator)))
}

pub(super) fn mark_deprecated(outline: &mut Outline, text: &Text) {
    if deprecation_hints(text).is_empty() {
        return;
    }
    // In Go, a notice above a group of declarations holds for each.
    let groups = regex!(r"(?ms)^(?:const|var|type) \(\s*$.*?^\)").find_iter(text.as_str());
    let groups: Vec<_> = groups.filter(|group| has_notice(comments_above(text, group.start()))).collect();
    for definition in &mut outline.definitions {
        definition.is_deprecated = has_deprecating_decorator(text, definition)
            || has_notice(leading_comments(text, definition))
            || definition.owner.is_empty() && groups.iter().any(|group| group.range().contains(&definition.offset));
    }
}

/// `upwards` are the lines of a comment, the last first.
fn has_notice<'a>(upwards: impl Iterator<Item = &'a str>) -> bool {
    let tag = regex!(r"^/?\*.*@deprecated|^//+ *@deprecated|^#\[deprecated");
    let mut upwards = upwards.peekable();
    while let Some(line) = upwards.next() {
        // By Go's convention the word counts only where it starts a paragraph.
        let starts_paragraph = upwards.peek().is_none_or(|above| above.trim_matches('/').is_empty());
        if tag.is_match(line) || starts_paragraph && regex!("^// *Deprecated:").is_match(line) {
            return true;
        }
    }
    false
}

/// The block comment that ends just before `definition`.
pub(super) fn block_before<'a>(text: &'a Text, definition: &Definition) -> Option<&'a str> {
    let before = text.slice(&(0..definition.span.start)).trim_end();
    Some(&before[before.strip_suffix("*/")?.rfind("/*")?..])
}

/// The comment before `definition` on its own line, and those on the lines just above it.
pub(super) fn leading_comments<'a>(text: &'a Text, definition: &Definition) -> impl Iterator<Item = &'a str> + use<'a> {
    let first = text.line_of(definition.span.start);
    let beside = block_before(text, definition).filter(|comment| text.line_of(text.span_of(comment).start) == first);
    beside.into_iter().chain(comments_above(text, definition.span.start))
}

fn comments_above(text: &Text, offset: usize) -> impl Iterator<Item = &str> {
    // A comment with code after it is that code's.
    let is_comment = |line: &&str| line.starts_with(['/', '*', '#']) && (line.ends_with("*/") || !line.contains("*/"));
    (1..text.line_of(offset)).rev().map(|line| text.line(line).trim()).take_while(is_comment)
}
