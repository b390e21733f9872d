//! The lines of a skill that name what changed.

use aho_corasick::AhoCorasick;
use rustc_hash::FxHashMap;

use super::change::{Change, ChangeCategory, SkillLine};
use crate::api::Name;
use crate::base::text::{Span, is_whole_word};
use crate::rules::finding::{Excerpt, Location};
use crate::skill::Skill;
use crate::source::path;

/// The lines that are kept for one name.
const MOST: usize = 10_000;

/// The word by which prose names it: `fire` for `Kiln.fire`, and `glaze.sh` for `scripts/glaze.sh`.
fn word(change: &Change) -> &str {
    match change.category {
        ChangeCategory::File => path::file_name(&change.export),
        ChangeCategory::Constituent => &change.export,
        _ => Name::parse(&change.export).map_or(&change.export, |name| name.last),
    }
}

pub(super) fn attach<'c>(skill: &Skill, changes: impl Iterator<Item = &'c mut Change>) {
    let changes: Vec<_> = changes.collect();
    let mut words: Vec<_> =
        changes.iter().map(|change| word(change).to_owned()).filter(|word| !word.is_empty()).collect();
    words.sort_unstable();
    words.dedup();
    let lines = lines_naming(skill, &words);
    for change in changes {
        change.mentions = lines.get(word(change)).cloned().unwrap_or_default();
    }
}

/// For each word, the lines that spell it outside a citation's path.
pub(super) fn lines_naming<'w>(skill: &Skill, words: &'w [String]) -> FxHashMap<&'w str, Vec<SkillLine>> {
    let mut lines: FxHashMap<_, Vec<SkillLine>> = FxHashMap::default();
    let (false, Ok(finder)) = (words.is_empty(), AhoCorasick::new(words)) else { return lines };
    for (index, page) in skill.pages.iter().enumerate() {
        let text = page.text();
        let is_in_citation = |span: &Span| {
            let next =
                skill.citations.partition_point(|citation| (citation.page, citation.span.end) <= (index, span.start));
            skill
                .citations
                .get(next)
                .is_some_and(|citation| citation.page == index && citation.span.contains(&span.start))
        };
        for found in finder.find_overlapping_iter(text.as_str()) {
            if !is_whole_word(text.as_str(), found.range()) || is_in_citation(&found.range()) {
                continue;
            }
            let location = Location::of(skill, &page.document, found.start());
            let known = lines.entry(words[found.pattern()].as_str()).or_default();
            let is_listed = known
                .last()
                .is_some_and(|last| (&last.location.file, last.location.line) == (&location.file, location.line));
            if !is_listed && known.len() < MOST {
                known.push(SkillLine { location, text: Excerpt::of(text, &found.range()).text });
            }
        }
    }
    lines
}
