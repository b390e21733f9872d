//! Whether a declaration is marked as deprecated as a whole, and not just in one of its options.

use crate::api::Symbol;
use crate::base::regex;
use crate::syntax::fingerprint::fingerprint;
use crate::syntax::{Kind, Language};

pub(super) fn is_deprecated(symbol: &Symbol<'_>) -> bool {
    let marker = regex!(r"^[@#\[ ]*([A-Za-z_]+\.)*(?i-u:deprecated?)(\(|\]| =|$)");
    symbol.definition.decorators.iter().any(|it| marker.is_match(symbol.file.slice(it)))
        || match symbol.file.language {
            Some(Language::Python) => {
                has_deprecating_docstring(symbol) || always_warns(symbol) || warns_when_made(symbol)
            }
            _ => has_deprecating_comment(symbol),
        }
}

/// `@deprecated`, `Deprecated:` or `#[deprecated]` in the lines just above it, or before it on its own line.
fn has_deprecating_comment(symbol: &Symbol<'_>) -> bool {
    let text = symbol.file.text();
    let start = symbol.definition.span.start;
    let first = text.line_of(start);
    let lead = text.slice(&(text.line_span(first).start..start)).trim();
    let beside = lead.rfind("/*").filter(|_| lead.ends_with("*/")).map(|at| &lead[at..]);
    // A comment with code after it is that code's.
    let is_comment = |line: &&str| line.starts_with(['/', '*', '#']) && (line.ends_with("*/") || !line.contains("*/"));
    let above = (1..first).rev().map(|line| text.line(line).trim()).take_while(is_comment);
    let mut comments = beside.into_iter().chain(above);
    comments.any(|line| regex!(r"^/?\*.*@deprecated|^//+ *(@deprecated|Deprecated:)|^#\[deprecated").is_match(line))
}

fn has_deprecating_docstring(symbol: &Symbol<'_>) -> bool {
    let body = symbol.text(symbol.definition.body.as_ref()).unwrap_or_default().trim_start().trim_start_matches('r');
    let docstring = ["\"\"\"", "'''"].iter().find_map(|quotes| body.strip_prefix(quotes)?.split(quotes).next());
    let Some(docstring) = docstring else { return false };
    let indent = |line: &str| line.len() - line.trim_start().len();
    let text = symbol.file.text();
    let margin = indent(text.line(text.line_of(text.span_of(docstring).start)));
    // After a section's title, an indented notice is a parameter's.
    let head = docstring.lines().take_while(|line| !opens_section(line.trim()));
    let notice = regex!(r"^(\.\. deprecated::|\**(Deprecated|DEPRECATED)\**([:.,]| since| in |$))");
    head.chain(docstring.lines().filter(|line| indent(line) == margin)).any(|line| notice.is_match(line.trim()))
}

fn opens_section(line: &str) -> bool {
    matches!(line, "Args:" | "Arguments:" | "Parameters" | "Parameters:" | "Attributes:") || line.starts_with(":param")
}

fn warns_when_made(class: &Symbol<'_>) -> bool {
    let members = class.file.outline().into_iter().flat_map(|it| it.members(&class.definition.path()));
    members.filter(|it| it.name == "__init__").any(|definition| always_warns(&Symbol { definition, ..*class }))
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
        let has = |is_it: fn(&str) -> bool| statement.iter().any(|mark| is_it(&mark.text));
        matches!(&*statement[0].text, "warn" | "warnings")
            && (has(|it| regex!(r"^[A-Za-z]*Deprecat[A-Za-z0-9]*$|^RemovedIn").is_match(it))
                || has(|it| it == "FutureWarning") && has(|it| it.contains("deprecated")))
    })
}
