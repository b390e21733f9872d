//! What stands around the code in a fence: prompts, the marks of a diff, or a component's markup.

use crate::base::regex;
use crate::syntax::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Framing {
    Plain,
    /// Each line starts with a mark, and those with `-` are gone.
    Diff,
    /// The code is in `<script>` elements.
    Markup,
    /// It stands in a sentence or a table, where arguments are left out at will.
    Span,
}

impl Framing {
    /// The language and framing that a fence's tag names. A diff names no language.
    pub(crate) fn of_tag(tag: &str) -> (Option<Language>, Self) {
        match tag.to_lowercase().as_str() {
            "pycon" | "pycon3" | "ipython" | "ipython3" | "py3" | "python-repl" | "python-console" | "pyodide" => {
                (Some(Language::Python), Self::Plain)
            }
            "vue" | "svelte" => (Some(Language::TypeScript), Self::Markup),
            "diff" => (None, Self::Diff),
            other => match other.strip_prefix("diff-") {
                Some(language) => (Language::named(language), Self::Diff),
                None => (Language::named(other), Self::Plain),
            },
        }
    }

    /// The code alone. What goes is blanked, so that every offset holds.
    pub(super) fn blank_out(self, language: Language, code: &str) -> String {
        let is_session = language == Language::Python && regex!(r"(?m)^ *(>>>|In \[[0-9 ]*\]:)( |$)").is_match(code);
        let (mut plain, mut in_tag, mut in_script) = (String::with_capacity(code.len()), false, false);
        for line in code.split_terminator('\n') {
            let margin = match self {
                Self::Diff if regex!(r"^(-|@@|\+\+\+|diff |index )").is_match(line) => line.len(),
                Self::Diff => usize::from(line.starts_with(['+', ' '])),
                Self::Markup => {
                    let was_in_script = in_script;
                    in_tag |= line.trim_start().starts_with("<script");
                    in_script = (in_script || in_tag && line.trim_end().ends_with('>')) && !line.contains("</script");
                    in_tag &= !line.trim_end().ends_with('>');
                    if was_in_script && in_script { 0 } else { line.len() }
                }
                Self::Span => 0,
                Self::Plain if is_session => {
                    let prompt = regex!(r"^ *(>>>|\.\.\.:?|In \[[0-9 ]*\]:)( |$)").find(line);
                    prompt.map_or(line.len(), |prompt| prompt.end())
                }
                Self::Plain => match language {
                    // A notebook's magics, shell commands and cell options.
                    Language::Python if regex!(r"^ *[%!]+[a-z]|^:[a-z-]+:").is_match(line) => line.len(),
                    // rustdoc's hidden lines are code too.
                    Language::Rust => regex!(r"^ *#( |$)").find(line).map_or(0, |mark| mark.end()),
                    _ => 0,
                },
            };
            // A form feed takes up a byte, and in Python no indent.
            let blank = if language == Language::Python { '\x0c' } else { ' ' };
            let margin =
                if margin == 1 && self == Self::Diff && code.starts_with("- ") { margin_of_diff(line) } else { margin };
            plain.extend(std::iter::repeat_n(blank, margin));
            plain.push_str(&line[margin..]);
            plain.push('\n');
        }
        plain
    }
}

/// A diff that is written by hand has a space after its marks.
fn margin_of_diff(line: &str) -> usize {
    1 + usize::from(line[1..].starts_with(' '))
}
