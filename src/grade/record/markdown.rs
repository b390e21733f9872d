//! Keeps a stranger's text from forging a heading, a frontmatter key or markup in the test report.

use crate::base::regex;
use crate::base::text::collapse;
use crate::base::text::visible;

/// A YAML string on one line.
pub(super) fn quoted(text: &str) -> String {
    format!("'{}'", visible(text).replace('\'', "''"))
}

/// Markdown on one line that shows `text` as it is, apart from its `code spans`. Not for table cells.
pub(super) fn inline(text: &str) -> String {
    let text = visible(&collapse(text));
    let parts: Vec<_> = text.split('`').collect();
    // Only single backticks in pairs are sure to be read as spans.
    let escaped = if parts.len() % 2 == 1 && !text.contains("``") {
        let prose_or_code = |(index, part): (usize, &&str)| if index % 2 == 0 { escape(part) } else { (*part).into() };
        parts.iter().enumerate().map(prose_or_code).collect::<Vec<_>>().join("`")
    } else {
        escape(&text)
    };
    regex!(r"^([0-9]+)([.)] )|^([-+])").replace(&escaped, r"$1\$2$3").into_owned()
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let in_word =
            || text[..at].ends_with(char::is_alphanumeric) && text[at + 1..].starts_with(char::is_alphanumeric);
        if r"\`*[]<>&#|~$".contains(c) || (c == '_' && !in_word()) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_spans_keep_their_meaning() {
        for (text, expected) in [
            ("Document `a<b>` in my_file.py", "Document `a<b>` in my_file.py"),
            ("a\n\n## Gap Report", r"a \#\# Gap Report"),
            ("<img src=x> [a](b) __init__", r"\<img src=x\> \[a\](b) \_\_init\_\_"),
            ("`a` `<b>", r"\`a\` \`\<b\>"),
            ("`a``<b>`", r"\`a\`\`\<b\>\`"),
            (r"\`<b>`", r"\\`<b>`"),
            ("---", r"\---"),
            ("1. one", r"1\. one"),
            ("1.5% \u{1b}\u{202e}", "1.5% \u{fffd}\u{fffd}"),
        ] {
            assert_eq!(inline(text), expected);
        }
    }
}
