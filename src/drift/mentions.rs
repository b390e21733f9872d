//! The lines of a skill that mean what changed, and not those that only share a word with it.

use std::collections::BTreeSet;

use aho_corasick::AhoCorasick;
use rustc_hash::{FxHashMap, FxHashSet};

use super::change::{ChangeCategory, SkillLine};
use super::{Claim, Drift, Survey};
use crate::base::memo::address;
use crate::base::regex;
use crate::base::text::{Span, is_whole_word, is_word_char, mentions, words};
use crate::rules::check::CheckRef;
use crate::rules::ties::Ties;
use crate::semantic::Name;
use crate::skill::markdown::{Block, code_spans};
use crate::skill::{Page, Skill};
use crate::source::path;

/// The entries that one word may be taken for, where nothing tells them apart.
const NAMESAKES: usize = 8;

/// Where a word stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    Prose,
    CodeSpan,
    Fence,
}

/// Each whole `words[index]` outside a citation, as that index, its page and its place.
pub(super) fn occurrences<'t>(skill: &'t Skill, words: &[&str]) -> Vec<(usize, &'t Page, Span)> {
    let (false, Ok(finder)) = (words.is_empty(), AhoCorasick::new(words)) else { return Vec::new() };
    let mut all = Vec::new();
    for (index, page) in skill.pages.iter().enumerate() {
        let is_in_citation = |start: usize| {
            let next = skill.citations.partition_point(|citation| (citation.page, citation.span.end) <= (index, start));
            skill.citations.get(next).is_some_and(|citation| citation.page == index && citation.span.contains(&start))
        };
        let text = page.text().as_str();
        let whole = finder.find_overlapping_iter(text).filter(|found| is_whole_word(text, found.range()));
        all.extend(
            whole
                .filter(|found| !is_in_citation(found.start()))
                .map(|found| (found.pattern().as_usize(), page, found.range())),
        );
    }
    all
}

/// Every word in a fence or a code span.
pub(super) fn code_words(skill: &Skill) -> FxHashSet<&str> {
    let mut all = FxHashSet::default();
    for line in skill.pages.iter().flat_map(|page| page.lines()) {
        match line.block {
            Block::Code => all.extend(words(line.text)),
            _ => all.extend(code_spans(line.text).flat_map(|(code, _)| words(code))),
        }
    }
    all
}

/// The entries of a map, by what the pages may call them.
struct Names<'t> {
    by_last: FxHashMap<&'t str, Vec<usize>>,
    by_owner_and_last: FxHashMap<(&'t str, &'t str), Vec<usize>>,
    /// For each entry, the type that it is a member of.
    owners: Vec<Option<&'t str>>,
}

impl<'t> Names<'t> {
    fn of(survey: &Survey<'t>, drift: &Drift<'t>) -> Self {
        let mut names =
            Self { by_last: FxHashMap::default(), by_owner_and_last: FxHashMap::default(), owners: Vec::new() };
        for (index, entry) in survey.context.skill.entries().iter().enumerate() {
            let name = Name::parse(&entry.name);
            let last = name.as_ref().map_or(entry.name.as_str(), |name| name.last);
            let declared = drift.subjects[index].first().map(|symbol| symbol.definition);
            let owner = declared
                .filter(|own| own.owner_kind.is_some_and(|kind| kind.is_type()))
                .and_then(|own| own.owner.rsplit('.').next());
            names.by_last.entry(last).or_default().push(index);
            for qualifier in
                FxHashSet::from_iter(owner.into_iter().chain(name.and_then(|name| name.qualifier.last().copied())))
            {
                names.by_owner_and_last.entry((qualifier, last)).or_default().push(index);
            }
            names.owners.push(owner);
        }
        names
    }

    /// The entries that the word at `span` means, where no example's evaluation says so.
    fn meant(&self, survey: &Survey<'t>, page: &'t Page, span: &Span) -> Vec<usize> {
        let (text, word) = (page.text(), page.text().slice(span));
        let before = &text.as_str()[..span.start];
        let receiver = before.strip_suffix("::").or_else(|| before.strip_suffix('.'));
        let qualifier = receiver.map(|rest| &rest[rest.trim_end_matches(is_word_char).len()..]);
        if let Some(entries) = qualifier.and_then(|owner| self.by_owner_and_last.get(&(owner, word))) {
            return entries.iter().copied().take(NAMESAKES).collect();
        }
        let Some(namesakes) = self.by_last.get(word).filter(|all| all.len() <= NAMESAKES) else { return Vec::new() };
        let is_a_file = regex!(r"^\.(pyi?|[cm]?[jt]sx?|rs|go)\b").is_match(&text.as_str()[span.end..]);
        if is_a_file || before.ends_with(['"', '\'']) {
            return Vec::new();
        }
        let is_called = text.as_str()[span.end..].starts_with(['(', '<']);
        let is_no_plain_word = regex!("_|.[A-Z]").is_match(word);
        let fits = |&index: &usize| match (self.owners[index], qualifier) {
            (None, None) => is_no_plain_word || is_called || setting(page, span) == Setting::CodeSpan,
            (None, Some(module)) => {
                let file = survey.placements[index].path.as_deref().unwrap_or_default();
                !module.is_empty() && (mentions(file, module) || survey.context.libraries.contains(&module))
            }
            (Some(_), _) if namesakes.len() > 1 => false,
            (Some(_), None) => is_no_plain_word || setting(page, span) == Setting::CodeSpan,
            (Some(_), Some(other)) => {
                !other.starts_with(char::is_uppercase) && (is_no_plain_word || setting(page, span) == Setting::CodeSpan)
            }
        };
        namesakes.iter().copied().filter(fits).collect()
    }
}

pub(super) fn setting(page: &Page, span: &Span) -> Setting {
    let Some(line) = page.lines_from(page.text().line_of(span.start)).next() else { return Setting::Prose };
    let holds_it = |(code, _): (&str, Span)| page.text().span_of(code).contains(&span.start);
    match line.block {
        Block::Code => Setting::Fence,
        _ if code_spans(line.text).any(holds_it) => Setting::CodeSpan,
        _ => Setting::Prose,
    }
}

impl<'t> Drift<'t> {
    /// `uses` are those of the examples at the pin.
    pub(super) fn attach_mentions(&mut self, survey: &Survey<'t>, uses: &[CheckRef<'t>]) {
        let skill = survey.context.skill;
        let mut places: Vec<Vec<Claim<'t>>> = vec![Vec::new(); skill.entries().len()];
        let resolved = self.note_uses(uses, &mut places);
        note_citations(survey, &mut places);
        let names = Names::of(survey, self);
        let changed = self.changes.iter().filter_map(|(change, _)| Some((change.entry_index?, change)));
        let spelled = changed.filter_map(|(index, _)| Some(Name::parse(&skill.entries()[index].name)?.last));
        let spelled = Vec::from_iter(FxHashSet::from_iter(spelled));
        for (_, page, span) in occurrences(skill, &spelled) {
            if !resolved.contains(&(address(&page.document), span.start)) {
                names
                    .meant(survey, page, &span)
                    .into_iter()
                    .for_each(|index| places[index].push((&page.document, span.clone())));
            }
        }
        for (change, _) in &mut self.changes {
            let by_word = |word: &str| {
                occurrences(skill, &[word]).into_iter().map(|(_, page, span)| (&page.document, span)).collect()
            };
            let found: Vec<_> = match (change.entry_index, change.category) {
                (Some(index), _) => std::mem::take(&mut places[index]),
                (_, ChangeCategory::File) => by_word(path::file_name(&change.export)),
                (_, ChangeCategory::Constituent) => by_word(&change.export),
                _ => continue,
            };
            change.mentions = SkillLine::all(skill, found);
        }
    }

    /// Adds the uses of each changed entry, and of the members that its change names. Gives all that are resolved.
    fn note_uses(&self, uses: &[CheckRef<'t>], places: &mut [Vec<Claim<'t>>]) -> FxHashSet<(usize, usize)> {
        let mut by_line = FxHashMap::<_, Vec<usize>>::default();
        for (index, change) in self.changes.iter().filter_map(|(change, _)| Some((change.entry_index?, change))) {
            let own = self.subjects[index].iter().map(|symbol| (symbol.file.path.as_str(), symbol.definition.line));
            let members = change.differences.iter().flat_map(|difference| &difference.subject.members);
            for place in BTreeSet::from_iter(own.chain(members.map(|member| (member.file.as_str(), member.line)))) {
                by_line.entry(place).or_default().push(index);
            }
        }
        let mut resolved = FxHashSet::default();
        for (used, (_, file, line)) in uses.iter().filter_map(|used| Some((used, used.source?))) {
            resolved.insert((address(used.place.0), used.place.1.start));
            let entries = by_line.get(&(file.path.as_str(), line)).into_iter().flatten().take(NAMESAKES);
            entries.for_each(|&index| places[index].push(used.place.clone()));
        }
        resolved
    }
}

/// A line that cites an entry's own line is about it.
fn note_citations<'t>(survey: &Survey<'t>, places: &mut [Vec<Claim<'t>>]) {
    let (skill, ties) = (survey.context.skill, Ties::new(survey.context, &survey.placements));
    for citation in &skill.citations {
        let (cited, target) = ties.open(citation);
        let tied = citation.lines.iter().map(|lines| ties.tie(&cited, &target, citation, Some(lines.first.value)));
        for placement in tied.filter(|tie| tie.by_line).flat_map(|tie| tie.entries) {
            places[placement.entry.index].push((&skill.pages[citation.page].document, citation.span.clone()));
        }
    }
}
