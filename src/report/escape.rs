//! Keeps a stranger's text from becoming markup.

use super::printable;
use crate::base::regex;

/// `text` on one line, to be read literally in a Markdown paragraph, heading, list item or table cell.
pub(crate) fn markdown(text: &str) -> String {
    let text = printable(text);
    let text = text.trim();
    // Where a list marker would end, if the text opened a line.
    let marker = text.find(|c: char| !c.is_ascii_digit());
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '#' | '$' => true,
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '-' | '+' | '=' | ':' => at == 0,
            '.' | ')' => marker == Some(at) && (after.is_empty() || after.starts_with(' ')),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(c);
        // GitHub finds mentions, references, emoji and bare links after it has undone backslashes.
        let starts_link = match c {
            '@' | '#' => after.starts_with(char::is_alphanumeric),
            ':' => after.starts_with("//") || regex!("^[a-z][a-z0-9_]*:").is_match(after),
            'w' | 'W' => after.starts_with('.') && before.ends_with(['w', 'W']),
            _ => false,
        };
        if starts_link {
            escaped.push_str(WORD_JOINER);
        }
    }
    escaped
}

/// `text` on one line, to be read literally between HTML tags.
pub(super) fn html(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Invisible, and no place for a line break.
const WORD_JOINER: &str = "&#8288;";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_text_is_untouched() {
        for text in ["eval-top_months (2 runs): 1.5 times", "3.5 is fine", "src/api.py:27:5", "Pot::fire"] {
            assert_eq!(markdown(text), text);
        }
    }

    #[test]
    fn markup_is_read_literally() {
        for (text, escaped) in [
            ("<b>a</b> &amp; | `b`", r"\<b\>a\</b\> \&amp; \| \`b\`"),
            ("![a](b) *c* __d__ ~e~ $f$ \\", r"!\[a\](b) \*c\* \_\_d\_\_ \~e\~ \$f\$ \\"),
            ("    - a\n# b", "\\- a\u{fffd}\\# b"),
            ("12. a", r"12\. a"),
            ("@team #1", r"@&#8288;team \#&#8288;1"),
            ("https://www.example.invalid", "https:&#8288;//www&#8288;.example.invalid"),
            ("::error::a", r"\::&#8288;error::a"),
        ] {
            assert_eq!(markdown(text), escaped);
        }
    }
}
