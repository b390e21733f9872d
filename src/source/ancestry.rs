//! The commits that lead from a pin to a later commit, among which the one that made a change is looked for.

use std::sync::Arc;

use gix::ObjectId;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::guard::Source;
use super::release::VersionTag;
use super::repository::Repository;
use super::tree::Forest;
use crate::base::limits;

pub(crate) type CommitId = ObjectId;

/// The commit that made a change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct Since {
    /// Its full id.
    pub commit: String,
    /// The first line of its message.
    pub subject: String,
    /// The first release tag that holds it, if the clone has one.
    pub release: Option<String>,
}

pub(crate) struct Ancestry<'s> {
    later: &'s Source,
    repository: &'s Arc<Repository>,
    forest: &'s Forest,
    pub(crate) tip: CommitId,
    /// Each commit that descends from the pin, and those of its parents that do.
    parents: FxHashMap<CommitId, Vec<CommitId>>,
    /// The releases of the pin's family, lowest first.
    releases: Vec<(String, CommitId)>,
}

impl<'s> Ancestry<'s> {
    /// `None` where the history is not at hand. A pin on another branch counts from where that forks.
    pub(crate) fn between(pinned: &Source, later: &'s Source, forest: &'s Forest) -> Option<Self> {
        let repository = later.repository.as_ref()?;
        let [pin, tip] = [pinned, later].map(|source| repository.commit(source.reading.commit.as_deref()?));
        let (tip, base) = (tip?, repository.fork_point(pin?, tip?)?);
        let commits = repository.commits_between(base, tip, limits::HISTORY)?;
        let descendants = descendants(base, &commits);
        let mut parents: FxHashMap<_, _> = commits.into_iter().filter(|(id, _)| descendants.contains(id)).collect();
        parents.values_mut().for_each(|all| all.retain(|parent| descendants.contains(parent)));

        let own = pinned.anchor.reference.as_deref().or(later.anchor.reference.as_deref()).and_then(VersionTag::parse);
        let family = own.map_or("", |own| own.family);
        let numbers = |name: &str| {
            VersionTag::parse(name).filter(|tag| tag.is_release && tag.family == family).map(|tag| tag.numbers)
        };
        let mut releases = repository.tags().ok()?;
        // A fetched tag has no ref of its own.
        releases.extend(later.anchor.reference.clone().map(|name| (name, tip)));
        releases.retain(|(name, id)| {
            numbers(name).is_some() && (parents.contains_key(id) || repository.time_of(*id) >= repository.time_of(base))
        });
        releases.sort_by_cached_key(|(name, _)| numbers(name));
        parents.contains_key(&tip).then_some(Self { later, repository, forest, tip, parents, releases })
    }

    /// The main line from the pin to `last`, without the pin.
    pub(crate) fn line_to(&self, last: CommitId) -> Vec<CommitId> {
        let mut line: Vec<_> = std::iter::successors(Some(last), |id| self.parents.get(id)?.first().copied()).collect();
        line.reverse();
        line
    }

    /// The branches that a merge brings in.
    pub(crate) fn merged_by(&self, commit: CommitId) -> &[CommitId] {
        self.parents.get(&commit).and_then(|all| all.get(1..)).unwrap_or_default()
    }

    pub(crate) fn source_at(&self, commit: CommitId) -> Source {
        self.later.at_commit(Arc::clone(self.repository), commit, None, self.forest)
    }

    pub(crate) fn describe(&self, commit: CommitId) -> Since {
        let holds_it = |(_, release): &&(String, CommitId)| self.repository.is_ancestor(commit, *release);
        Since {
            commit: commit.to_string(),
            subject: self.repository.subject_of(commit).unwrap_or_default(),
            release: self.releases.iter().find(holds_it).map(|(name, _)| name.clone()),
        }
    }
}

/// A branch that forked before the pin lacks some of what the pin has, which would look like a change.
fn descendants(base: CommitId, commits: &[(CommitId, Vec<CommitId>)]) -> FxHashSet<CommitId> {
    let mut children = FxHashMap::<_, Vec<_>>::default();
    for (id, parents) in commits {
        parents.iter().for_each(|parent| children.entry(*parent).or_default().push(*id));
    }
    let (mut found, mut pending) = (FxHashSet::default(), vec![base]);
    while let Some(commit) = pending.pop() {
        pending.extend(children.get(&commit).into_iter().flatten().filter(|child| found.insert(**child)));
    }
    found
}
