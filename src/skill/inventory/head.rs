//! `name(parameters) -> result` as people write it, in any language.

use super::WrittenSignature;
use crate::base::regex;
use crate::base::text::collapse;
use crate::semantic::claims::Form;
use crate::semantic::dialect;
use crate::skill::subject_name;
use crate::syntax::Language;

pub(super) struct Head<'a> {
    pub(super) text: &'a str,
    /// Empty for `(a) => B`.
    pub(super) name: &'a str,
    /// It starts with a dot.
    pub(super) is_member: bool,
    /// The `Kiln` of `func (k *Kiln) Fire()`.
    receiver_type: Option<&'a str>,
    parameters: &'a str,
    returns: Option<&'a str>,
    is_async: Option<bool>,
    /// It has a keyword such as `def`, a type or a return type, which no call has.
    pub(super) is_declaration: bool,
    /// It has `await`, or passes a value, which no declaration does.
    pub(super) is_call: bool,
}

/// The offset of the bracket that closes the one at the start of `text`.
fn closing(text: &str, (open, close): (u8, u8)) -> Option<usize> {
    let (mut depth, mut in_string) = (0_usize, false);
    text.bytes().position(|byte| {
        in_string ^= byte == b'"';
        depth =
            (depth + usize::from(byte == open && !in_string)).saturating_sub(usize::from(byte == close && !in_string));
        depth == 0
    })
}

impl<'a> Head<'a> {
    pub(super) fn parse(text: &'a str, language: Option<Language>) -> Option<Self> {
        let keywords = regex!(
            r#"^(?:(?:export|default|declare|public|protected|abstract|pub(?:\([a-z: ]+\))?|static|unsafe|const|extern(?: +"[^"]*")?) +)*(await +|new +|@)?(async +)?(?:(?:unsafe|extern(?: +"[^"]*")?) +)*(def +|function(?: *\* *| +)|fn +|func +(?:\((?:[[:word:]]+ +)?\*?([[:word:]]+)[^)]*\) *)?)?"#
        );
        let lead = keywords.captures(text)?;
        let code = &text[lead.get_match().end()..];
        let name = if code.starts_with(['(', '<']) { &code[..0] } else { subject_name(code)? };
        let mut rest = code.trim_start_matches('.').strip_prefix(name)?;
        let arrow = regex!(r"^ *= *(async *)?").captures(rest).filter(|_| lead[0].ends_with("const "));
        if let Some(assignment) = &arrow {
            rest = &rest[assignment.get_match().end()..];
        }
        for brackets in [(b'<', b'>'), (b'[', b']')] {
            if rest.as_bytes().first() == Some(&brackets.0) {
                rest = &rest[closing(rest, brackets)? + 1..];
            }
        }
        let close = closing(rest, (b'(', b')')).filter(|_| rest.starts_with('('))?;
        let (parameters, after) = (rest[1..close].trim(), rest[close + 1..].trim());
        let after = if arrow.is_some() { before_arrow(after)? } else { without_body(after) };
        let keyword = if arrow.is_some() { "const" } else { lead.get(3).map_or("", |keyword| keyword.as_str()) };
        let is_async = lead.get(2).is_some() || arrow.is_some_and(|assignment| assignment.get(1).is_some());
        let has_bare_results = language.is_some_and(|language| dialect(language).has_result_lists);
        let returns = match ["->", "→", "=>", ":"].iter().find_map(|arrow| after.strip_prefix(arrow)) {
            Some(returns) => Some(returns.trim()).filter(|returns| !matches!(*returns, "" | "..." | "…")),
            None if after.is_empty() => None,
            None if keyword.starts_with("func ") => Some(after),
            None if has_bare_results
                && regex!(r"^\) +(\(.+\)|[*\[[:word:]][*\[\][:word:].{}]*) *\{?$").is_match(&rest[close..]) =>
            {
                Some(after)
            }
            None => return None,
        };
        // `a() → b()` is a workflow.
        if returns.is_some_and(|returns| returns.starts_with("await ") || returns.contains('→')) {
            return None;
        }
        let is_typed = regex!(r"(^|, *)[*.]*[A-Za-z_][A-Za-z0-9_]*(\?|\?? *: *[^ ])").is_match(parameters)
            && !parameters.contains('{')
            || parameters.contains("}:")
            || has_bare_results
                && regex!(r"(^|, *)[[:word:]]+ +[*\[.[:word:]]").is_match(parameters)
                && !parameters.contains(['"', '{']);
        let passes_value = regex!(r#"(^|,) *(["'0-9\[]|[A-Za-z_][A-Za-z0-9_]*[.(][^.])"#).is_match(parameters)
            && !parameters.contains(['=', ':'])
            || parameters.starts_with(['"', '\'']);
        Some(Self {
            text,
            name,
            is_member: code.starts_with('.')
                || parameters
                    .split([',', ':'])
                    .next()
                    .is_some_and(|first| first.trim_start_matches(['&', ' ']).trim_start_matches("mut ") == "self")
                    && !name.contains(['.', ':'])
                || keyword.contains('('),
            receiver_type: lead.get(4).map(|owner| owner.as_str()),
            parameters,
            returns,
            is_async: if is_async { Some(true) } else { keyword.starts_with("def").then_some(false) },
            is_declaration: !keyword.is_empty() || returns.is_some() || is_typed,
            is_call: keyword.is_empty()
                && !is_typed
                && (passes_value || lead.get(1).is_some_and(|prefix| prefix.as_str() != "new ")),
        })
    }

    /// Fills in `signature`. A call that is quoted in text may leave out even required arguments.
    pub(super) fn describe(&self, signature: WrittenSignature<'a>) -> WrittenSignature<'a> {
        let form = if self.is_call { Form::Call } else { signature.form };
        let mut parameters = Vec::from_iter(
            Some(unescaped(self.parameters)).filter(|parameters| !matches!(parameters.as_str(), "" | "..." | "…")),
        );
        if form == Form::Call && !parameters.is_empty() {
            parameters.push("...".into());
        }
        let (is_member, is_async) = (self.is_member || signature.is_member, self.is_async.or(signature.is_async));
        WrittenSignature {
            form,
            quote: on_one_line(&unescaped(self.text)),
            owners: self.receiver_type.map_or(signature.owners, |owner| vec![owner]),
            parameters,
            returns: self.returns.map(unescaped).or(signature.returns),
            is_async,
            is_member,
            ..signature
        }
    }
}

/// What follows the parameters, without an elided body or the mark that opens one.
fn without_body(after: &str) -> &str {
    let body = regex!(r"(: *(\.\.\.|…|pass)|(^| )\{ *((\.\.\.?|…)? *\})?|[;:])$").find(after);
    let head = after[..body.map_or(after.len(), |body| body.start())].trim_end();
    head.split(" where ").next().filter(|_| !head.starts_with("where ")).unwrap_or_default()
}

/// The `: Result` of an arrow function. `None` if there is no arrow, and so no function.
fn before_arrow(after: &str) -> Option<&str> {
    let (result, body) = after.split_once("=>")?;
    // With a second arrow, the first may be the result's own.
    Some(if body.contains("=>") { "" } else { result.trim_end() })
}

/// A declaration without the line breaks between its parameters.
fn on_one_line(text: &str) -> String {
    collapse(&regex!(r"(\()\s*\n\s*|,?\s*\n\s*(\))").replace_all(text, "$1$2"))
}

/// A table cell writes a union's pipe as `\|`.
pub(super) fn unescaped(text: &str) -> String {
    text.replace("\\|", "|")
}
