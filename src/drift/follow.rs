//! Where a line of the pin is at the later commit.

use std::borrow::Cow;
use std::time::Instant;

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

use super::code::{code, has_same_code};
use crate::base::{limits, regex};
use crate::semantic::Symbol;
use crate::source::SourceFile;
use crate::syntax::Definition;
use crate::syntax::fingerprint::is_same_code;

/// Follows lines from old files into new ones. Each pair of files is diffed once.
#[derive(Default)]
pub(super) struct Follower {
    /// By the files' addresses.
    diffs: FxHashMap<[usize; 2], Vec<DiffOp>>,
}

/// Which token of a line is followed, where the line has since been wrapped.
#[derive(Clone, Copy, PartialEq)]
enum End {
    First,
    Last,
}

/// Whether a line states a version, which every release changes.
pub(super) fn has_version(line: &str) -> bool {
    regex!(r#"(?i)^\W*(export |pub |const |var |let |static )*["']?\w*version\w*["']?\s*[:=].*[0-9]+\.[0-9]+"#)
        .is_match(line)
}

/// A line without its margins, and without the number of a version.
fn plain_line(line: &str) -> Cow<'_, str> {
    if has_version(line) { regex!(r"[0-9]+\.[0-9][\w.+-]*").replace(line.trim(), "") } else { line.trim().into() }
}

fn trimmed_lines(file: &SourceFile) -> Vec<Cow<'_, str>> {
    file.text().lines().map(|(_, line)| plain_line(line)).collect()
}

impl Follower {
    /// The lines of `new` that say what `first..=last` of `old` did; `None` if those have changed.
    pub(super) fn range(&mut self, old: &SourceFile, new: &SourceFile, first: u32, last: u32) -> Option<(u32, u32)> {
        if std::ptr::eq(old.text(), new.text()) {
            return Some((first, last));
        }
        let from = self.line(old, new, first, End::First)?;
        if first >= last {
            return Some((from, from));
        }
        let to = self.line(old, new, last, End::Last).filter(|&to| from <= to)?;
        let [before, after] = [(old, first, last), (new, from, to)].map(|(file, first, last)| {
            file.slice(&(file.text().line_span(first).start..file.text().line_span(last).end))
        });
        let is_same = before.lines().map(plain_line).eq(after.lines().map(plain_line))
            || before.split_whitespace().eq(after.split_whitespace())
            || new.language.is_some_and(|language| is_same_code(language, before, after));
        is_same.then_some((from, to))
    }

    fn line(&mut self, old: &SourceFile, new: &SourceFile, line: u32, end: End) -> Option<u32> {
        by_tokens(old, new, line, end).or_else(|| self.by_diff(old, new, line))
    }

    fn by_diff(&mut self, old: &SourceFile, new: &SourceFile, line: u32) -> Option<u32> {
        let diff = self.diffs.entry([old, new].map(|file| std::ptr::from_ref(file).addr())).or_insert_with(|| {
            let deadline = Instant::now() + limits::PARSE_TIME;
            capture_diff_slices_deadline(Algorithm::Patience, &trimmed_lines(old), &trimmed_lines(new), Some(deadline))
        });
        let index = line.checked_sub(1)? as usize;
        match *diff.iter().find(|step| step.old_range().contains(&index))? {
            DiffOp::Equal { old_index, new_index, .. } => u32::try_from(new_index + index - old_index + 1).ok(),
            _ => None,
        }
    }
}

/// Inside a definition whose code is the same, a token is found by its number, however the lines were wrapped.
fn by_tokens(old: &SourceFile, new: &SourceFile, line: u32, end: End) -> Option<u32> {
    let (before, after, span) = (old.outline().ok()?, new.outline().ok()?, old.text().line_span(line));
    let mut around =
        before.definitions.iter().rev().filter(|other| other.span.start < span.end && span.start < other.span.end);
    around.find_map(|definition| {
        let was = Symbol { file: old, definition };
        let is_namesake = |other: &&Definition| other.owner == definition.owner;
        let twins = |file, all: Vec<_>| -> Vec<Symbol<'_>> {
            all.into_iter()
                .map(|definition| Symbol { file, definition })
                .filter(|twin| has_same_code(&was, twin))
                .collect()
        };
        let rank = twins(old, before.named(&definition.name).filter(is_namesake).collect())
            .iter()
            .position(|twin| *twin == was)?;
        let now = *twins(new, after.named(&definition.name).filter(is_namesake).collect()).get(rank)?;
        if line == definition.line && end == End::First {
            return Some(now.definition.line);
        }
        let marks = code(&was);
        let mut on_line = (0..marks.len()).filter(|&index| span.contains(&marks[index].offset));
        let index = if end == End::First { on_line.next() } else { on_line.next_back() }?;
        Some(new.text().line_of(code(&now).get(index)?.offset))
    })
}
