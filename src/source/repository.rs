//! A git repository, read through gix.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use gix::ObjectId;
use gix::objs::tree::EntryKind;

use super::git;
use super::remote::Remote;
use super::unread::Unread;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;

/// The fewest digits that name a commit.
pub(super) const SHORT_ID: usize = 7;

pub(crate) struct Repository {
    shared: gix::ThreadSafeRepository,
    /// Handles keep their pack caches, so threads take turns with them.
    handles: Mutex<Vec<gix::Repository>>,
    pub(super) work_tree: Option<PathBuf>,
}

/// Whether the object still has its hash. A damaged one can inflate to other text without any error.
fn is_intact(object: &gix::Object<'_>) -> bool {
    gix::objs::compute_hash(object.id.kind(), object.kind, &object.data).is_ok_and(|id| id == object.id)
}

impl Repository {
    /// The repository that holds `folder`, a canonical path. The environment has no say: a hook's `GIT_DIR` is
    /// another repository's.
    pub(super) fn discover(folder: &Path) -> Result<Option<Self>> {
        let is_bare =
            |path: &Path| path.join("HEAD").is_file() && path.join("objects").is_dir() && path.join("refs").is_dir();
        let top = if is_bare(folder) {
            Some(folder)
        } else {
            folder.ancestors().find(|ancestor| ancestor.join(".git").exists())
        };
        let Some(top) = top else { return Ok(None) };
        let size_limit = format!("gitoxide.objects.allocLimit={}", limits::SOURCE_BYTES);
        let shared =
            gix::ThreadSafeRepository::open_opts(top, gix::open::Options::isolated().config_overrides([size_limit]))
                .map_err(|cause| {
                    let problem = format!("cannot be opened as a git repository: {cause}");
                    Error::new(ErrorKind::TargetInaccessible, problem, "run `git status` there, or clone it again")
                        .in_file(top)
                })?;
        let work_tree = (!is_bare(top) && shared.work_dir().is_some()).then(|| top.to_owned());
        Ok(Some(Self { shared, handles: Mutex::default(), work_tree }))
    }

    pub(super) fn git_dir(&self) -> &Path {
        self.shared.git_dir()
    }

    fn with<T>(&self, read: impl FnOnce(&gix::Repository) -> T) -> T {
        let pool = || self.handles.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = pool().pop();
        let mut handle = spare.unwrap_or_else(|| self.shared.to_thread_local());
        // `refs/replace` would put other objects in the place of those that a commit names.
        handle.objects.ignore_replacements = true;
        let result = read(&handle);
        pool().push(handle);
        result
    }

    fn uses_reftable(&self) -> bool {
        self.with(|git| git.common_dir().join("reftable").is_dir())
    }

    /// `None` before the first commit.
    pub(super) fn head(&self) -> Result<Option<ObjectId>> {
        if !self.uses_reftable() {
            return self.with(|git| match git.head_commit() {
                Ok(commit) => Ok(Some(commit.id)),
                Err(_) if git.head().is_ok_and(|head| head.is_unborn()) => Ok(None),
                Err(_) => {
                    let (problem, cure) = ("its HEAD is corrupt or absent", "run `git fsck` there, or clone it again");
                    Err(Error::new(ErrorKind::TargetInaccessible, problem, cure).in_file(self.git_dir()))
                }
            });
        }
        let printed = git::output(git::command(self.git_dir()).args(["rev-parse", "--verify", "--quiet", "HEAD"]))?;
        Ok(printed.and_then(|id| id.parse().ok()))
    }

    /// The one commit that `hex` names, itself or through a tag object.
    pub(super) fn commit(&self, hex: &str) -> Option<ObjectId> {
        self.with(|git| {
            let digits = git.object_hash().len_in_hex();
            let padded: ObjectId = format!("{hex:0<digits$}").parse().ok()?;
            let prefix = gix::hash::Prefix::new(&padded, hex.len()).ok().filter(|_| hex.len() >= SHORT_ID)?;
            let mut candidates = Default::default();
            git.objects.lookup_prefix(prefix, Some(&mut candidates)).ok()?;
            let peel = |id: ObjectId| Some(git.find_object(id).ok()?.peel_to_commit().ok()?.id);
            let mut commits = candidates.into_iter().filter_map(peel);
            commits.next().filter(|first| commits.all(|other| other == *first))
        })
    }

    /// The commit that a revision names, in any spelling that git takes.
    pub(super) fn resolve(&self, revision: &str) -> Result<Option<ObjectId>> {
        let commit = format!("{revision}^{{commit}}");
        if !self.uses_reftable() {
            return Ok(self.with(|git| git.rev_parse_single(commit.as_str()).ok().map(gix::Id::detach)));
        }
        let arguments = ["rev-parse", "--verify", "--quiet", "--end-of-options", &commit];
        Ok(git::output(git::command(self.git_dir()).args(arguments))?.and_then(|id| id.parse().ok()))
    }

    /// Each tag, and the object that it peels to.
    pub(super) fn tags(&self) -> Result<Vec<(String, ObjectId)>> {
        if self.uses_reftable() {
            let listed = git::output(git::command(self.git_dir()).args(["show-ref", "--tags", "--dereference"]))?;
            return Ok(git::tags_in(&listed.unwrap_or_default()));
        }
        let peeled =
            |mut tag: gix::Reference<'_>| Some((tag.name().shorten().to_string(), tag.peel_to_id().ok()?.detach()));
        let list =
            |git: &gix::Repository| Some(git.references().ok()?.tags().ok()?.flatten().filter_map(peeled).collect());
        Ok(self.with(list).unwrap_or_default())
    }

    /// Whether the history in this clone shows that `commit` leads to `descendant`.
    pub(super) fn is_ancestor(&self, commit: ObjectId, descendant: ObjectId) -> bool {
        self.fork_point(commit, descendant) == Some(commit)
    }

    /// The latest commit that the history in this clone shows to lead to both.
    pub(super) fn fork_point(&self, one: ObjectId, other: ObjectId) -> Option<ObjectId> {
        self.with(|git| Some(git.merge_base(one, other).ok()??.detach()))
    }

    /// When it was committed, in seconds.
    pub(super) fn time_of(&self, commit: ObjectId) -> Option<i64> {
        self.with(|git| Some(git.find_commit(commit).ok()?.time().ok()?.seconds))
    }

    /// The first line of its message.
    pub(super) fn subject_of(&self, commit: ObjectId) -> Option<String> {
        self.with(|git| Some(git.find_commit(commit).ok()?.message().ok()?.summary().to_string()))
    }

    /// The commits that lead to `tip` and not to `base`, each with its parents. `None` if there are more than `most`.
    pub(super) fn commits_between(
        &self,
        base: ObjectId,
        tip: ObjectId,
        most: usize,
    ) -> Option<Vec<(ObjectId, Vec<ObjectId>)>> {
        self.with(|git| {
            let walk = git.rev_walk([tip]).with_hidden([base]).all().ok()?.take(most + 1);
            let commits = walk.map(|info| info.ok().map(|info| (info.id, info.parent_ids.to_vec())));
            commits.collect::<Option<Vec<_>>>().filter(|all| all.len() <= most)
        })
    }

    pub(super) fn tree_of(&self, commit: ObjectId) -> Option<ObjectId> {
        self.with(|git| Some(git.find_commit(commit).ok()?.tree_id().ok()?.detach()))
    }

    /// `None` if the tree object is absent or corrupt.
    pub(super) fn entries(&self, tree: ObjectId) -> Option<Vec<(String, EntryKind, ObjectId)>> {
        self.with(|git| {
            let tree = git.find_object(tree).ok().filter(is_intact)?.try_into_tree().ok()?;
            let entries = tree.decode().ok()?.entries;
            Some(
                entries
                    .iter()
                    .map(|entry| (entry.filename.to_string(), entry.mode.kind(), entry.oid.to_owned()))
                    .collect(),
            )
        })
    }

    pub(super) fn blob(&self, id: ObjectId) -> Result<Vec<u8>, Unread> {
        self.with(|git| match git.try_find_object(id) {
            Ok(Some(mut blob)) if is_intact(&blob) => Ok(std::mem::take(&mut blob.data)),
            Ok(None) => Err(Unread::Absent),
            Err(_) if git.find_header(id).is_ok_and(|header| header.size() > limits::SOURCE_BYTES) => {
                Err(Unread::TooLarge)
            }
            _ => Err(Unread::Unreadable),
        })
    }

    pub(super) fn has_remote(&self, wanted: &Remote) -> bool {
        self.with(|git| {
            let config = git.config_snapshot();
            let sections = config.sections_by_name("remote").into_iter().flatten();
            let mut urls = sections.flat_map(|section| section.values("url"));
            urls.any(|url| Remote::parse(&url.to_string()).is_some_and(|remote| remote.is(wanted)))
        })
    }

    pub(super) fn is_shallow(&self) -> bool {
        self.with(|git| git.common_dir().join("shallow").exists())
    }

    /// Whether every tracked file should be in the work tree.
    pub(super) fn is_fully_checked_out(&self) -> bool {
        self.git_dir().join("index").exists() && !self.git_dir().join("info/sparse-checkout").exists()
    }
}
