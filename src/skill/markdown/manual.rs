//! The `[MANUAL:]` blocks, which only a skill's author may change.

use crate::base::regex;
use crate::base::text::Span;

/// From each opening marker to the next closing one of its name. An unclosed marker protects nothing.
pub(super) fn blocks(text: &str) -> Vec<Span> {
    if !text.contains("<!--") {
        return Vec::new();
    }
    let mut open = rustc_hash::FxHashMap::default();
    let mut blocks: Vec<Span> = Vec::new();
    for marker in regex!(r"<!--[ \t]*\[(/?)(?i-u:MANUAL):?([^\]\n]*)\][ \t]*-->").captures_iter(text) {
        let (name, whole) = (marker[2].trim().to_lowercase(), marker.get_match());
        if marker[1].is_empty() {
            open.entry(name).or_insert(whole.start());
        } else if let Some(mut start) = open.remove(&name) {
            while let Some(inner) = blocks.pop_if(|block| block.end > start) {
                start = start.min(inner.start);
            }
            blocks.push(start..whole.end());
        }
    }
    blocks
}
