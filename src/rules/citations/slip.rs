//! Citations of one file that have all slipped by the same distance, as when lines were added above them.
//!
//! One citation that misses its sentence's code words proves nothing. Several that would all find theirs at one
//! distance do.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::skill::citation::Lines;
use crate::source::{Source, SourceFile};

/// The farthest that a citation is taken to have slipped.
const REACH: u32 = 500;
/// The fewest different lines that show a slip.
const WITNESSES: usize = 3;
/// How likely it may be that so many citations agree on some distance by accident.
const BY_CHANCE: f64 = 0.02;

/// One line or range of a citation, and what it should show.
pub(super) struct Cited<'a> {
    pub(super) source: &'a Source,
    pub(super) file: &'a SourceFile,
    pub(super) lines: &'a Lines,
    pub(super) words: Vec<&'a str>,
}

pub(super) struct Slip {
    /// From the cited lines to the true ones.
    pub(super) distance: i64,
    /// No other distance fits as many.
    pub(super) is_unique: bool,
    /// The citations that miss their words, and find them there, by their place among those that were given.
    pub(super) slipped: Vec<usize>,
}

impl Cited<'_> {
    pub(super) fn holds(&self) -> bool {
        let text = self.file.text();
        let span = text.line_span(self.lines.first.value).start..text.line_span(self.lines.end()).end;
        self.words.iter().any(|word| text.spells_in(word, span.clone()))
    }

    /// The distances at which its lines would spell one of its words.
    fn distances(&self) -> FxHashSet<i64> {
        let (text, first) = (self.file.text(), self.lines.first.value);
        let last = self.lines.end().clamp(first, first.saturating_add(REACH));
        let near = text.line_span(first.saturating_sub(REACH)).start..text.line_span(last.saturating_add(REACH)).end;
        let places = self.words.iter().flat_map(|word| text.find_word(word, near.clone()));
        let lines: FxHashSet<_> = places.map(|offset| i64::from(text.line_of(offset))).collect();
        let distances = lines.into_iter().flat_map(|line| line - i64::from(last)..=line - i64::from(first));
        distances.filter(|distance| i64::from(first) + distance > 0).collect()
    }
}

/// The slip of some citations of one file that miss their words, beside `holding` others that have theirs.
pub(super) fn find(missing: &[&Cited<'_>], holding: usize) -> Option<Slip> {
    if missing.len() < WITNESSES.max(holding + 1) {
        return None;
    }
    let distances: Vec<_> = missing.iter().map(|cited| cited.distances()).collect();
    let mut finders = BTreeMap::<i64, Vec<usize>>::new();
    for (index, own) in distances.iter().enumerate() {
        own.iter().for_each(|distance| finders.entry(*distance).or_default().push(index));
    }
    let (&distance, slipped) = finders.iter().max_by_key(|(distance, found)| (found.len(), -distance.abs()))?;
    // A citation whose words are nowhere near counts for no distance.
    let voters = distances.iter().filter(|own| !own.is_empty()).count();

    // Several citations of one line count once.
    let mut seen = FxHashSet::default();
    let witnesses: Vec<_> = slipped.iter().filter(|&&index| seen.insert(missing[index].lines.first.value)).collect();
    let span = f64::from(missing[0].file.text().line_count().min(2 * REACH));
    let all_hit: f64 = witnesses.iter().map(|&&index| (distances[index].len() as f64 / span).min(1.0).ln()).sum();
    let log_chance = span.ln() + log_choices(voters, slipped.len()) + all_hit;

    let is_proved = 2 * slipped.len() > voters + holding && witnesses.len() >= WITNESSES && log_chance < BY_CHANCE.ln();
    let is_unique = finders.values().filter(|found| found.len() == slipped.len()).count() == 1;
    is_proved.then(|| Slip { distance, is_unique, slipped: slipped.clone() })
}

/// The logarithm of the number of ways to choose some out of all.
fn log_choices(all: usize, some: usize) -> f64 {
    (1..=all - some).map(|step| ((some + step) as f64 / step as f64).ln()).sum()
}
