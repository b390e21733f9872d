//! Code spans in one line.

use crate::base::text::Span;

/// What each code span holds, and the span of `text` that it takes with its backticks.
pub(crate) fn code_spans(text: &str) -> impl Iterator<Item = (&str, Span)> {
    let run_at = move |from: usize| {
        let start = from + text[from..].find('`')?;
        Some(start..text.len() - text[start..].trim_start_matches('`').len())
    };
    let mut from = 0;
    std::iter::from_fn(move || {
        let open = run_at(from)?;
        let close =
            std::iter::successors(run_at(open.end), |run| run_at(run.end)).find(|run| run.len() == open.len())?;
        from = close.end;
        Some((text[open.end..close.start].trim(), open.start..close.end))
    })
}

/// The one code span that `text` consists of.
pub(crate) fn only_code(text: &str) -> Option<&str> {
    code_spans(text).next().filter(|(_, span)| *span == (0..text.len())).map(|(code, _)| code)
}
