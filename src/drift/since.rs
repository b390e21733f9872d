//! Which commit made each grave change. The commits are bisected for all changes at once.

use rustc_hash::{FxHashMap, FxHashSet};

use super::change::{Change, ChangeCategory, ChangeType};
use super::{Commits, Drift, Focus, Survey};
use crate::base::limits;
use crate::base::severity::Severity;
use crate::rules::context::Context;
use crate::source::{Ancestry, CommitId, Forest};

struct Bisection<'b, 't> {
    commits: &'t Commits<'t>,
    ancestry: &'b Ancestry<'b>,
    sought: Vec<&'b Change>,
    probes: usize,
    /// By the index in `sought`.
    culprits: FxHashMap<usize, CommitId>,
    /// The commits that may or may not have a change, each with that index.
    undecided: FxHashSet<(CommitId, usize)>,
}

impl<'t> Drift<'t> {
    pub(crate) fn find_culprits(&mut self, survey: &Survey<'t>, forest: &Forest) {
        for commits in survey.commits {
            let is_sought = |change: &&Change| {
                let source = change.entry_index.and_then(|index| survey.commits_of(&survey.placements[index].target));
                let is_here = source.map_or(survey.commits.len() == 1, |own| own.is_of(commits.old));
                change.severity >= Severity::High && change.category != ChangeCategory::Constituent && is_here
            };
            let all = self.changes.iter().map(|(change, _)| change).enumerate();
            let (places, sought): (Vec<_>, Vec<_>) = all.filter(|(_, change)| is_sought(change)).unzip();
            let ancestry = (!sought.is_empty()).then(|| Ancestry::between(commits.old, commits.new, forest));
            let Some(ancestry) = ancestry.flatten() else { continue };
            let (culprits, undecided) = Default::default();
            let mut bisection = Bisection { commits, ancestry: &ancestry, sought, probes: 0, culprits, undecided };
            // A library gains hundreds of exports in as many commits, which must not use up the probes.
            let (added, broken): (Vec<_>, Vec<_>) =
                (0..bisection.sought.len()).partition(|&index| bisection.sought[index].kind == ChangeType::Added);
            bisection.search(ancestry.tip, broken);
            bisection.probes = bisection.probes.max(limits::PROBES - limits::PROBES_FOR_ADDITIONS);
            bisection.search(ancestry.tip, added);
            let (culprits, mut described) = (bisection.culprits, FxHashMap::default());
            for (index, commit) in culprits {
                let since = described.entry(commit).or_insert_with(|| ancestry.describe(commit));
                self.changes[places[index]].0.since = Some(since.clone());
            }
        }
    }
}

impl Bisection<'_, '_> {
    /// `group` holds indexes into `sought`, of changes that `last` has. The gravest are looked for first.
    fn search(&mut self, last: CommitId, group: Vec<usize>) {
        let line = self.ancestry.line_to(last);
        let mut pending = Vec::from_iter((!group.is_empty()).then_some((0..line.len(), group)));
        while let Some((range, mut group)) = pending.pop() {
            let commits = &line[range.clone()];
            if let [culprit] = commits {
                // A commit made a change only if the one before is known to lack it.
                let before = line[..range.start].last();
                group.retain(|&index| before.is_none_or(|&before| !self.undecided.contains(&(before, index))));
                self.settle(*culprit, group);
                continue;
            }
            let pivot = range.start + self.pivot(commits, &group);
            let Some([made, unmade]) = self.probe(line[pivot], group) else { return };
            let mut halves = [(range.start..pivot + 1, made), (pivot + 1..range.end, unmade)];
            halves.sort_by_key(|(_, half)| std::cmp::Reverse(half.first().copied()));
            pending.extend(halves.into_iter().filter(|(_, half)| !half.is_empty()));
        }
    }

    /// A merge is the culprit only if none of the branches that it brings in has the change.
    fn settle(&mut self, commit: CommitId, mut group: Vec<usize>) {
        for &index in &group {
            self.culprits.insert(index, commit);
        }
        for &branch in self.ancestry.merged_by(commit) {
            let Some([made, unmade]) = self.probe(branch, group) else { return };
            if !made.is_empty() {
                self.search(branch, made);
            }
            group = unmade;
        }
    }

    /// The commit to try, which is never the last. One that touches a change's own files is likelier to have made it.
    fn pivot(&self, commits: &[CommitId], group: &[usize]) -> usize {
        let places = group.iter().flat_map(|&index| [&self.sought[index].old, &self.sought[index].new]).flatten();
        let files: FxHashSet<_> = places.filter_map(|place| self.commits.in_tree(&place.file)).take(16).collect();
        let ids = |commit: CommitId| {
            let tree = self.ancestry.source_at(commit).tree;
            files.iter().map(|file| tree.as_ref()?.id(file)).collect::<Vec<_>>()
        };
        // For more commits than this, bisecting is cheaper than reading each one's tree.
        let all: Vec<_> = commits.iter().filter(|_| commits.len() <= 256).map(|&commit| ids(commit)).collect();
        let before_a_touch: Vec<_> =
            (1..all.len()).filter(|&index| all[index] != all[index - 1]).map(|index| index - 1).collect();
        match before_a_touch.get(before_a_touch.len() / 2) {
            Some(&index) => index,
            None if !all.is_empty() && !files.is_empty() && self.probes.is_multiple_of(2) => 0,
            None => (commits.len() - 1) / 2,
        }
    }

    /// Parts `group` into the changes that `commit` has, and those that it lacks. `None` at the limit.
    fn probe(&mut self, commit: CommitId, group: Vec<usize>) -> Option<[Vec<usize>; 2]> {
        self.probes += 1;
        if self.probes > limits::PROBES {
            return None;
        }
        let (pinned, then) = (self.commits.context, [self.ancestry.source_at(commit)]);
        let context = Context::new(pinned.skill, pinned.sources, pinned.options);
        let commits = Vec::from_iter(Commits::new(&context, self.commits.old, &then[0]));
        let survey = Survey::new(&context, &commits, &then);
        let focus = Focus::Only(group.iter().map(|&index| self.sought[index]).collect());
        let drift = Drift::measure(&survey, &focus);
        let changes = drift.changes.iter().map(|(change, _)| change);
        let grave = changes.filter(|change| change.severity >= Severity::High || change.kind == ChangeType::Added);
        let mut found = FxHashMap::<_, Vec<_>>::default();
        grave.for_each(|change| {
            found.entry((&change.export, change.entry_index)).or_default().extend(&change.differences)
        });
        let is_made = |&index: &usize| {
            let Change { export, entry_index, differences, .. } = self.sought[index];
            found.get(&(export, *entry_index)).is_some_and(|then| then.iter().any(|it| it.is_stage_of(&differences[0])))
        };
        let (made, unmade): (Vec<_>, Vec<_>) = group.into_iter().partition(is_made);
        let is_undecided = |index: &&usize| {
            let fate = self.sought[**index].entry_index.and_then(|entry| drift.fates.get(entry));
            fate.is_some_and(Result::is_err)
        };
        self.undecided.extend(unmade.iter().filter(is_undecided).map(|&index| (commit, index)));
        Some([made, unmade])
    }
}
