//! The environment variables and command-line flags that a skill names, and that the source no longer spells.

use std::collections::BTreeMap;

use aho_corasick::AhoCorasick;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::change::{Change, ChangeCategory, ChangeType, Difference, Place, SkillLine};
use super::{Claim, Commits, Drift, Focus, Survey};
use crate::base::regex;
use crate::base::text::is_word_char;
use crate::rules::registry::Rule;
use crate::skill::markdown::{Block, code_spans};
use crate::skill::{Page, Skill};
use crate::source::{Tree, Unread, path};
use crate::syntax::Language;

/// Each word, and the places where the skill has it.
type Words<'t> = BTreeMap<&'t str, Vec<Claim<'t>>>;

fn words_of(skill: &Skill) -> Words<'_> {
    let word = regex!(r"(?:^|[^\w.-])([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|--[a-z][a-z0-9]*(?:-[a-z0-9]+)*)\b");
    let is_shell = |tag: &str| regex!("(?i)^((ba|z)?sh|shell|console|(dot)?env|powershell)$").is_match(tag);
    let mut words = Words::new();
    for page @ Page { document, .. } in &skill.pages {
        let prose = page.lines().filter(|line| matches!(line.block, Block::Prose | Block::Row | Block::Heading));
        let in_spans = prose.flat_map(|line| code_spans(line.content)).flat_map(|(code, _)| word.captures_iter(code));
        for found in in_spans.filter_map(|found| found.get(1)) {
            words.entry(found.as_str()).or_default().push((document, page.text().span_of(found.as_str())));
        }
        for fence in page.fences().iter().filter(|fence| is_shell(fence.tag())) {
            for found in word.captures_iter(fence.code()).filter_map(|found| found.get(1)) {
                words.entry(found.as_str()).or_default().push((document, fence.span_of(found.as_str())));
            }
        }
    }
    let is_anothers = |(document, span): &Claim<'_>| {
        let line = document.text.line_span(document.text.line_of(span.start));
        let command =
            document.text.slice(&(line.start..span.start)).rsplit(['`', ';', '&', '|']).next().unwrap_or_default();
        let tool = regex!(
            r"^[\s$>]*(sudo +)?((pip3?|uv|poetry|npm|pnpm|yarn|cargo|go) +(install|add|pip|sync|build|test)|git|docker|curl)\b"
        );
        document.text.slice(span).starts_with('-') && tool.is_match(command)
    };
    words.values_mut().for_each(|places| places.retain(|place| !is_anothers(place)));
    words.retain(|_, places| !places.is_empty());
    words.values_mut().for_each(|places| places.sort_by_key(|(document, span)| (&document.path, span.start)));
    words
}

/// Files that tell of the past, and so may spell what is gone.
fn is_history(path: &str) -> bool {
    let history = regex!(r"(?i)(^|[/.])(change(log|s|set)|history|news|release.?notes|migrat(ion|ing))[^/]*(/.*)?$");
    history.is_match(path) && regex!(r"(?i)(\.(mdx?|rst|txt)|(^|/)[a-z]+)$").is_match(path)
}

fn is_media(path: &str) -> bool {
    regex!(r"(?i)\.(gif|png|jpe?g|webp|ico|mov|mp[34]|wav|pdf|woff2?|ttf|zip|gz|parquet)$").is_match(path)
}

/// Docs, tests and build files spell other programs' flags and variables as often as the library's own.
fn is_library_code(path: &str) -> bool {
    let is_beside =
        regex!(r"(^|/)(\.\w+|tests?|__tests__|examples?|docs?|scripts)/|(^|/)(test_|noxfile|setup\.py)|[._]test\.");
    (Language::of(path).is_some() || path::file_name(path).starts_with(".env")) && !is_beside.is_match(path)
}

/// The spellings from which a settings class or a parser of arguments makes `word`.
fn spellings(word: &str) -> Vec<String> {
    let bare = word.trim_start_matches('-');
    let names = [bare].into_iter().chain(bare.strip_prefix("no-"));
    let forms = names.flat_map(|name| match name.contains(['-', '_']) {
        true => vec![name.replace('-', "_"), name.replace('-', ""), name.to_owned()],
        // One word is common, so it counts only as a string or as a field.
        false => vec![format!("\"{name}\""), format!("'{name}'"), format!("{name}:"), format!("{name} =")],
    });
    forms.chain([word.to_owned()]).collect()
}

fn is_whole(text: &[u8], start: usize, end: usize) -> bool {
    let is_part = |byte: u8| is_word_char(byte.into()) || byte == b'-' && text[start] == b'-';
    let runs_on =
        |inner: usize, outer: usize| is_part(text[inner]) && text.get(outer).is_some_and(|&byte| is_part(byte));
    !runs_on(start, start.wrapping_sub(1)) && !runs_on(end - 1, end)
}

/// For each of `words`, the first file and line among `paths` that spell it.
fn first_places<'p>(tree: &Tree, paths: Vec<&'p str>, words: &[&str]) -> BTreeMap<usize, (&'p str, u32)> {
    let Ok(finder) = AhoCorasick::new(words) else { return BTreeMap::new() };
    let in_file = |path: &'p str| {
        let text = tree.bytes(path).unwrap_or_default();
        let (mut seen, found) = (FxHashSet::default(), finder.find_overlapping_iter(&text));
        let firsts = found.filter(|found| is_whole(&text, found.start(), found.end()) && seen.insert(found.pattern()));
        let line_of = |offset: usize| memchr::memchr_iter(b'\n', &text[..offset]).count() as u32 + 1;
        firsts.map(|found| (found.pattern().as_usize(), (path, line_of(found.start())))).collect::<Vec<_>>()
    };
    paths.into_par_iter().flat_map_iter(in_file).collect::<Vec<_>>().into_iter().rev().collect()
}

/// Those of `words` that `tree` spells in no way. An error says why that cannot be told.
fn unspelled<'w>(tree: &Tree, words: Vec<&'w str>) -> Result<Vec<&'w str>, String> {
    let owned: Vec<_> =
        words.iter().flat_map(|word| spellings(word).into_iter().map(move |form| (*word, form))).collect();
    let finder = AhoCorasick::builder().ascii_case_insensitive(true).build(owned.iter().map(|(_, form)| form));
    let (finder, listing) = (finder.map_err(|cause| cause.to_string())?, tree.listing());
    let in_file = |path: &str| match tree.bytes(path) {
        Ok(text) => {
            let whole = finder.find_overlapping_iter(&text).filter(|found| is_whole(&text, found.start(), found.end()));
            let mut spelled: FxHashSet<_> = whole.map(|found| owned[found.pattern()].0).collect();
            spelled.extend(words.iter().filter(|word| is_put_together(&text, word)));
            Ok(spelled)
        }
        Err(why @ (Unread::Absent | Unread::Unreadable)) => Err(format!("{path} cannot be read: {why}")),
        Err(_) => Ok(FxHashSet::default()),
    };
    let paths = listing.paths.into_par_iter().filter(|path| !is_history(path) && !is_media(path));
    let spelled: FxHashSet<_> = paths.map(in_file).collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
    listing.complete.then_some(()).ok_or("not all files of the later commit are at hand")?;
    Ok(words.iter().copied().filter(|word| !spelled.contains(word)).collect())
}

/// Whether `text` has a variable's prefix as a string, and the rest of it as a name.
fn is_put_together(text: &[u8], word: &str) -> bool {
    let has = |part: &str| memchr::memmem::find(text, part.as_bytes()).is_some();
    word.match_indices('_').any(|(at, _)| {
        let (prefix, rest) = (&word[..=at], &word[at + 1..]);
        ['"', '\'', '{'].iter().any(|end| has(&format!("{prefix}{end}"))) && (has(rest) || has(&rest.to_lowercase()))
    })
}

impl<'t> Drift<'t> {
    pub(super) fn compare_words(&mut self, survey: &Survey<'t>, focus: &Focus<'_>) {
        let mut words = words_of(survey.context.skill);
        // A constant with an entry is reported there.
        survey.context.skill.entries().iter().for_each(|entry| drop(words.remove(entry.name.as_str())));
        words.retain(|word, _| focus.takes(|change| change.rule == Rule::WordRemoved && change.export == *word));
        for commits in survey.commits.iter().filter(|_| !words.is_empty()) {
            if let Err(reason) = self.note_lost_words(survey, commits, &words) {
                self.left_out.push(("variables and flags".into(), reason));
            }
        }
    }

    fn note_lost_words(
        &mut self,
        survey: &Survey<'t>,
        commits: &'t Commits<'t>,
        words: &Words<'t>,
    ) -> Result<(), String> {
        let all: Vec<_> = words.keys().copied().collect();
        // What an unchanged file spelled, it still does.
        let mut changed = commits.old_tree.changed_since(commits.new_tree).paths;
        changed.retain(|path| is_library_code(path));
        let before: BTreeMap<_, _> = first_places(commits.old_tree, changed, &all)
            .into_iter()
            .map(|(index, place)| (all[index], place))
            .collect();
        let mut lost: Vec<_> = before.keys().copied().collect();
        // Most are still where they were, which spares reading the whole tree.
        let same_files = FxHashSet::from_iter(before.values().map(|(path, _)| *path)).into_iter().collect();
        let kept = first_places(commits.new_tree, same_files, &all);
        lost.retain(|word| all.binary_search(word).is_ok_and(|index| !kept.contains_key(&index)));
        for other in survey.commits {
            lost = if lost.is_empty() { lost } else { unspelled(other.new_tree, lost)? };
        }
        for word in lost {
            let gone = Difference::new(ChangeType::Removed, ChangeCategory::Export, "the source no longer spells it");
            let ((path, line), places) = (before[word], &words[word]);
            let (rule, file) = (Rule::WordRemoved, commits.old.cited_path(path).to_owned());
            let change = Change::of(word, vec![gone]).map(|change| Change {
                rule,
                severity: rule.severity(),
                old: Some(Place { file, line: Some(line), signature: None }),
                mentions: SkillLine::all(survey.context.skill, places.iter().cloned()),
                ..change
            });
            self.changes.extend(change.zip(places.first().cloned()));
        }
        Ok(())
    }
}
