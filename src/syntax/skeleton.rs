//! A file cut down to what the outline needs, with a way back to the original offsets.

use crate::base::text::Span;

/// A stretch of the skeleton that stands in for another text.
struct Replacement {
    new: Span,
    old: Span,
}

pub(super) struct Skeleton<'a> {
    original: &'a str,
    text: String,
    replacements: Vec<Replacement>,
    copied_to: usize,
}

impl<'a> Skeleton<'a> {
    pub(super) fn new(original: &'a str) -> Self {
        Self { original, text: String::new(), replacements: Vec::new(), copied_to: 0 }
    }

    /// Puts `new` in the place of `old`. Calls come in source order; one that goes back is ignored.
    pub(super) fn replace(&mut self, old: Span, new: &str) {
        if old.start < self.copied_to || self.original.get(old.clone()).is_none_or(|text| text == new) {
            return;
        }
        self.text.push_str(&self.original[self.copied_to..old.start]);
        let start = self.text.len();
        self.text.push_str(new);
        self.copied_to = old.end;
        self.replacements.push(Replacement { new: start..self.text.len(), old });
    }

    /// Where `offset` of the original, which no replacement has passed yet, lands in the skeleton.
    pub(super) fn offset_of(&self, offset: usize) -> usize {
        self.text.len() + offset.saturating_sub(self.copied_to)
    }

    /// Keeps the rest as it is.
    pub(super) fn finish(mut self) -> Self {
        self.text.push_str(&self.original[self.copied_to..]);
        self.copied_to = self.original.len();
        self
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// The original span. An end inside a replacement widens to all that it replaced.
    pub(super) fn original_span(&self, span: Span) -> Span {
        let last_from = |count: usize| count.checked_sub(1).map(|index| &self.replacements[index]);
        let start =
            match last_from(self.replacements.partition_point(|replacement| replacement.new.start <= span.start)) {
                Some(last) if span.start < last.new.end => last.old.start,
                Some(last) => last.old.end + span.start - last.new.end,
                None => span.start,
            };
        let end = match last_from(self.replacements.partition_point(|replacement| replacement.new.start < span.end)) {
            Some(last) => last.old.end + span.end.saturating_sub(last.new.end),
            None => span.end,
        };
        start..end.max(start)
    }
}
