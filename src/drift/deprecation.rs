//! Whether a declaration is marked as deprecated as a whole, and not just in one of its options.

use crate::api::Symbol;
use crate::base::regex;
use crate::syntax::fingerprint::fingerprint;
use crate::syntax::{Kind, Language};

pub(super) fn is_deprecated(symbol: &Symbol<'_>) -> bool {
    let marker = regex!(r"^[@#\[ ]*([A-Za-z_]+\.)*(?i-u:deprecated?)(\(|\]| =|$)");
    symbol.definition.decorators.iter().any(|it| marker.is_match(symbol.file.slice(it)))
        || match symbol.file.language {
            Some(Language::Python) => has_deprecating_docstring(symbol) || always_warns(symbol),
            _ => has_deprecating_comment(symbol),
        }
}

/// `@deprecated`, `Deprecated:` or `#[deprecated]` in the lines just above it.
fn has_deprecating_comment(symbol: &Symbol<'_>) -> bool {
    let text = symbol.file.text();
    let above = (1..text.line_of(symbol.definition.span.start)).rev().map(|line| text.line(line).trim());
    let mut comments = above.take_while(|line| line.starts_with(['/', '*', '#']));
    comments.any(|line| regex!(r"^/?\*.*@deprecated|^//+ *(@deprecated|Deprecated:)|^#\[deprecated").is_match(line))
}

fn has_deprecating_docstring(symbol: &Symbol<'_>) -> bool {
    let body = symbol.text(symbol.definition.body.as_ref()).unwrap_or_default().trim_start().trim_start_matches('r');
    let docstring = ["\"\"\"", "'''"].iter().find_map(|quotes| body.strip_prefix(quotes)?.split(quotes).next());
    // Further down, after a section's title, the notice may be a parameter's.
    let mut head = docstring.unwrap_or_default().lines().map(str::trim).take_while(|line| !opens_section(line));
    head.any(|line| regex!(r"^(\.\. deprecated::|\**(Deprecated|DEPRECATED)\**([:.,]| since| in |$))").is_match(line))
}

fn opens_section(line: &str) -> bool {
    matches!(line, "Args:" | "Arguments:" | "Parameters" | "Parameters:" | "Attributes:") || line.starts_with(":param")
}

/// A function whose body, outside any condition, gives a deprecation warning.
fn always_warns(symbol: &Symbol<'_>) -> bool {
    let span = &symbol.definition.span;
    if symbol.definition.kind != Kind::Function || !symbol.file.slice(span).contains("warn") {
        return false;
    }
    let marks = fingerprint(Language::Python, symbol.file.text().as_str(), span);
    let statements = marks.chunk_by(|_, next| next.depth.is_none());
    let reached = statements.take_while(|it| it[0].text != "return").filter(|it| it[0].depth == Some(1));
    reached.into_iter().any(|statement| {
        matches!(&*statement[0].text, "warn" | "warnings")
            && statement.iter().any(|mark| regex!(r"^[A-Za-z]*Deprecat[A-Za-z0-9]*$|^RemovedIn").is_match(&mark.text))
    })
}
