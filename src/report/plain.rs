//! Keeps a stranger's text from steering a terminal or a CI runner.

use std::borrow::Cow;

pub(super) fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` on one line, with control characters, direction overrides and the `##[` of CI log commands made visible.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers) && !text.contains("##[") {
        return Cow::Borrowed(text);
    }
    let visible = |c| match c {
        '\t' => ' ',
        c if steers(c) => '\u{fffd}',
        c => c,
    };
    Cow::Owned(text.chars().map(visible).collect::<String>().replace("##[", "## ["))
}
