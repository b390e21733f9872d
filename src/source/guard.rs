//! The workspace-drift guard: which tree is read, given the pin and what is checked out.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gix::ObjectId;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::fetch::cache_folder;
use super::locate::{Anchor, Place, Request};
use super::manifest::Ecosystem;
use super::options::Checkout;
use super::packages::Installed;
use super::path;
use super::remote::Remote;
use super::repository::{Repository, SHORT_ID};
use super::roots;
use super::tree::{Forest, SourceFile, Tree};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::real_path::RealPath;
use crate::base::text::Text;

/// What the guard found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub(crate) enum Guard {
    /// The pinned commit was read.
    Ok,
    /// There was no pin, no repository or no source to guard.
    Skipped,
    /// Another commit is checked out, so nothing was read.
    Mismatch,
    /// Another commit is checked out, and was read on request.
    Overridden,
}

/// Where the source text came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub(crate) enum ReadFrom {
    /// A commit's objects.
    Commit,
    /// The files in a folder.
    Files,
    /// No source was read.
    Nothing,
}

/// What was read for one repository of a skill.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct Reading {
    /// What the guard found.
    pub guard: Guard,
    /// Where the source text came from.
    pub read: ReadFrom,
    /// The commit that the skill pins.
    pub pinned_commit: Option<String>,
    /// The commit that is checked out.
    pub head_sha: Option<String>,
    /// The commit that was read.
    pub commit: Option<String>,
    /// The repository, as the skill names it.
    pub repository: Option<String>,
    /// The folder or repository on this machine.
    pub path: Option<String>,
}

/// One repository of a skill, opened as far as the guard allows.
pub(crate) struct Source {
    pub(crate) anchor: Anchor,
    pub(crate) reading: Reading,
    pub(crate) tree: Option<Arc<Tree>>,
    /// The folder of the tree at which cited paths start.
    pub(crate) root: String,
    /// The cited paths that start at another folder, each as it reads from `root`.
    pub(crate) respelled: FxHashMap<String, String>,
    /// The cited paths that may mean either of two files.
    pub(crate) ambiguous: FxHashSet<String>,
    /// It is the project that a code stack was read from.
    pub(crate) is_project: bool,
    /// Why the run must stop.
    pub(crate) halt: Option<Error>,
    /// The tree is the version that the skill describes, so fixes and ledger records may come from it.
    pub(crate) is_authentic: bool,
    pub(super) repository: Option<Arc<Repository>>,
}

impl Source {
    /// A downloaded release, in the place of a repository.
    pub(crate) fn of_release(release: &Installed) -> Self {
        let name = release.only.as_ref().map(|only| only.name.clone()).unwrap_or_default();
        let root = if release.ecosystem == Ecosystem::Npm { format!("node_modules/{name}") } else { String::new() };
        let unread = Self::unread(Anchor { repository: Some(name.clone()), name, ..Anchor::default() });
        Self { tree: Some(Arc::clone(&release.tree)), root, is_authentic: true, ..unread }
    }

    fn unread(anchor: Anchor) -> Self {
        let reading = Reading {
            guard: Guard::Skipped,
            read: ReadFrom::Nothing,
            pinned_commit: anchor.pin.clone(),
            head_sha: None,
            commit: None,
            repository: anchor.repository.clone(),
            path: None,
        };
        Self {
            anchor,
            reading,
            tree: None,
            root: String::new(),
            respelled: FxHashMap::default(),
            ambiguous: FxHashSet::default(),
            is_project: false,
            halt: None,
            is_authentic: false,
            repository: None,
        }
    }

    pub(crate) fn open(request: &Request<'_>, forest: &Forest) -> Self {
        let mut source = Self::unread(request.anchor.clone());
        let opened =
            request.locate().and_then(|place| place.map_or(Ok(()), |place| source.guard(&place, request, forest)));
        source.halt = opened.err();
        source
    }

    fn guard(&mut self, place: &Place, request: &Request<'_>, forest: &Forest) -> Result<()> {
        self.reading.path = Some(place.folder.display().to_string());
        let Some(repository) = &place.repository else {
            self.read_files(&place.folder, place, request, forest);
            return Ok(());
        };
        let (head, pin) = (repository.head()?, self.anchor.pin.clone());
        let pinned = pin.as_deref().and_then(|pin| repository.commit(pin));
        let top = repository.work_tree.as_deref();
        let prefix = top.map(|top| path::relative_to(top, &place.folder)).unwrap_or_default();
        let holds_skill =
            top.is_some_and(|top| request.package.ancestors().find(|folder| folder.join(".git").exists()) == Some(top));
        let tracked = [head, pinned].into_iter().flatten().any(|commit| forest.commit(repository, commit).has(&prefix));
        let remote = self.anchor.repository.as_deref().and_then(Remote::parse);
        let is_upstream = remote.as_ref().map(|remote| repository.has_remote(remote));
        // A copy of a library inside the skill's own repository shares no history with its pin. A shallow clone may
        // only have lost that history, if it is of the library's repository.
        let may_have_lost_pin = repository.is_shallow() && is_upstream != Some(false);
        let vendored = holds_skill && pinned.is_none() && !prefix.is_empty() && !may_have_lost_pin;
        let has_own_tags = prefix.is_empty() || !holds_skill && tracked || is_upstream == Some(true);
        if pin.is_none() && has_own_tags && self.anchor.reference.is_none() {
            self.anchor.reference = self.tag_of_version(repository)?;
        }
        let tagged = if pin.is_none() && has_own_tags { self.tagged_commit(repository)? } else { None };
        self.anchor.names_version |= tagged.is_some();
        let may_lack_tag = pin.is_none() && has_own_tags && tagged.is_none() && !request.options.assume_pinned;
        if may_lack_tag && self.lacks_named_version(repository)? {
            return Ok(());
        }
        if let Some(top) = top.filter(|_| tagged.is_none() && (pin.is_none() || !tracked || vendored)) {
            let is_whole_source = tracked && pin.is_none();
            self.read_files(if is_whole_source { top } else { &place.folder }, place, request, forest);
            return Ok(());
        }

        self.reading.head_sha = head.map(|head| head.to_string());
        let checkout = request.options.checkout;
        let (guard, commit) = match (&pin, pinned, tagged.or(head)) {
            (None, _, Some(commit)) => (Guard::Skipped, commit),
            (_, Some(pinned), _) if Some(pinned) == head => (Guard::Ok, pinned),
            (_, _, Some(head)) if checkout == Checkout::AllowDrift && top.is_some() => (Guard::Overridden, head),
            (_, Some(pinned), _) if checkout == Checkout::Pinned || holds_skill || top.is_none() => (Guard::Ok, pinned),
            (_, _, Some(head)) if checkout == Checkout::Guarded && !holds_skill && top.is_some() => {
                self.reading.guard = Guard::Mismatch;
                return Err(self.drifted(head, pinned.is_some()).in_file(&place.folder));
            }
            _ => return Err(self.pin_absent().in_file(&place.folder)),
        };
        (self.reading.guard, self.reading.read) = (guard, ReadFrom::Commit);
        self.reading.commit = Some(commit.to_string());
        self.is_authentic =
            guard == Guard::Ok || guard == Guard::Skipped && (tagged.is_some() || !self.anchor.names_version);
        self.repository = Some(Arc::clone(repository));
        self.adopt(forest.commit(repository, commit), prefix, request);
        Ok(())
    }

    /// The tag of the skill's version: in the family of its name, or else in the plain one.
    fn tag_of_version(&self, repository: &Repository) -> Result<Option<String>> {
        let Some(version) = self.anchor.version.as_deref().map(|it| it.trim_start_matches('v')) else {
            return Ok(None);
        };
        let (name, tags) = (&self.anchor.name, repository.tags()?);
        let families = ["@", "@v", "-", "-v", "/v"]
            .map(|joint| format!("{name}{joint}"))
            .into_iter()
            .chain(["v".into(), String::new()]);
        Ok(families.map(|family| family + version).find(|wanted| tags.iter().any(|(tag, _)| tag == wanted)))
    }

    /// The commit of the tag that `source_ref` names.
    fn tagged_commit(&self, repository: &Repository) -> Result<Option<ObjectId>> {
        let Some(wanted) = self.anchor.reference.as_deref() else {
            return Ok(None);
        };
        let tag = repository.tags()?.into_iter().find(|(name, _)| name == wanted.trim_start_matches("refs/tags/"));
        Ok(tag.and_then(|(_, id)| repository.commit(&id.to_string())))
    }

    /// Whether `source_ref` names a version that is neither a tag nor a branch here, as in a shallow clone.
    fn lacks_named_version(&self, repository: &Repository) -> Result<bool> {
        let named = self.anchor.reference.as_deref().filter(|name| name.contains(|c: char| c.is_ascii_digit()));
        named.map_or(Ok(false), |name| Ok(repository.resolve(name)?.is_none()))
    }

    fn read_files(&mut self, top: &Path, place: &Place, request: &Request<'_>, forest: &Forest) {
        self.reading.read = ReadFrom::Files;
        self.is_authentic = self.anchor.pin.is_none() && !self.anchor.names_version || request.options.assume_pinned;
        // Paths may start at the project, as in `source_root: "kiln/"` with `kiln/core.py`.
        let holds = |top: &Path| {
            request
                .cited
                .iter()
                .filter(|cited| top.join(cited).starts_with(&place.folder) && top.join(cited).exists())
                .count()
        };
        let top = if place.folder.starts_with(request.project)
            && holds(request.project) > holds(top).max(holds(&place.folder))
        {
            request.project
        } else {
            top
        };
        self.adopt(forest.folder(top), path::relative_to(top, &place.folder), request);
    }

    /// Takes the tree, and chooses the folder in it at which the cited paths start.
    fn adopt(&mut self, tree: Arc<Tree>, folder: String, request: &Request<'_>) {
        let roots = roots::candidates(&tree, folder, self.anchor.root.as_deref().unwrap_or_default());
        let ambiguous = roots::ambiguous(&tree, &roots, request.cited);
        (self.root, self.respelled) = roots::choose(&tree, roots, request.cited);
        self.ambiguous =
            ambiguous.into_iter().map(|cited| self.respelled.get(&cited).cloned().unwrap_or(cited)).collect();
        self.tree = Some(tree);
    }

    fn drifted(&self, head: ObjectId, holds_pin: bool) -> Error {
        let pin = self.anchor.pin.as_deref().unwrap_or_default();
        let problem = format!("workspace-drift: the skill pins {pin}, but {} is checked out", head.to_hex_with_len(12));
        let step = if holds_pin { String::new() } else { format!("{}, then ", self.how_to_get_pin()) };
        let cure = format!(
            "{step}run `git checkout {pin}` there, or pass --pinned to read the pin without a checkout, or \
             --allow-workspace-drift to read the current commit"
        );
        Error::new(ErrorKind::WorkspaceDrift, problem, cure)
    }

    fn pin_absent(&self) -> Error {
        let problem =
            format!("the repository does not hold the commit {}", self.anchor.pin.as_deref().unwrap_or("HEAD"));
        Error::new(
            ErrorKind::TargetInaccessible,
            problem,
            format!("{}, or pass --fetch instead of --source", self.how_to_get_pin()),
        )
    }

    fn how_to_get_pin(&self) -> &'static str {
        match &self.anchor.pin {
            Some(pin) if pin.len() < SHORT_ID => "give source_commit at least 7 digits",
            _ => "get the pin with `git fetch --tags` (and `--unshallow` in a shallow clone)",
        }
    }

    /// Whether the work tree's copy of `file`, which was read from HEAD, has uncommitted edits.
    pub(crate) fn is_edited(&self, file: &SourceFile) -> bool {
        let Some(repository) = self.repository.as_ref().filter(|_| self.reading.commit == self.reading.head_sha) else {
            return false;
        };
        let Some(copy) = repository.work_tree.as_ref().map(|top| top.join(&file.path)) else { return false };
        let committed = file.text().as_str().as_bytes();
        match fs::symlink_metadata(&copy) {
            Err(_) => repository.is_fully_checked_out(),
            // Line endings may double on checkout, but nothing else does.
            Ok(metadata) if !metadata.is_file() || metadata.len() > 2 * committed.len() as u64 + 3 => true,
            Ok(_) => fs::read(copy)
                .is_ok_and(|bytes| bytes != committed && !Text::decode(&bytes).lines().eq(file.text().lines())),
        }
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.reading.path.as_deref().map(Path::new)
    }

    /// The top of its work tree, or else its folder.
    pub(crate) fn top(&self) -> Option<&Path> {
        self.repository.as_ref().and_then(|repository| repository.work_tree.as_deref()).or(self.folder())
    }

    pub(crate) fn is_cached(&self) -> bool {
        let cache = cache_folder(&self.anchor).and_then(|folder| folder.real_path().ok());
        cache.is_some_and(|cache| self.folder() == Some(&cache))
    }

    /// Where the work tree or folder has a cited file, if it has it at all.
    pub(crate) fn on_disk(&self, cited: &str) -> Option<PathBuf> {
        let top = self
            .repository
            .as_ref()
            .map_or(self.tree.as_ref()?.folder(), |repository| repository.work_tree.as_deref())?;
        Some(top.join(&self.root).join(self.respelled.get(cited).map_or(cited, String::as_str)))
    }

    /// A tree path as the skill would cite it.
    pub(crate) fn cited_path<'a>(&self, in_tree: &'a str) -> &'a str {
        path::below(&self.root, in_tree).unwrap_or(in_tree)
    }

    pub(crate) fn permalink(&self, in_tree: &str, line: u32) -> Option<String> {
        let commit = self.reading.commit.as_ref().or(self.anchor.pin.as_ref())?;
        Remote::parse(self.anchor.repository.as_deref()?)?.permalink(commit, in_tree, line)
    }
}
