//! The commit that a pin is compared with.

use std::sync::Arc;

use gix::ObjectId;
use schemars::JsonSchema;
use serde::Serialize;

use super::fetch::Cache;
use super::guard::{Reading, Source};
use super::locate::Anchor;
use super::options::SourceOptions;
use super::release::VersionTag;
use super::repository::Repository;
use super::tree::Forest;
use crate::base::error::{Error, ErrorKind, Result};

/// Which commit to compare the pin with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Revision {
    /// The source's `HEAD`.
    #[default]
    Head,
    /// The newest release tag of the pin's family.
    Latest,
    /// A tag, a branch, a commit, or anything else that names one commit to git.
    Named(String),
}

impl From<&str> for Revision {
    fn from(text: &str) -> Self {
        match text.trim() {
            latest if latest.eq_ignore_ascii_case("latest") => Self::Latest,
            name => Self::Named(name.to_owned()),
        }
    }
}

/// The two commits of one repository that were compared.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CommitRange {
    /// The repository, as the skill names it.
    pub repository: Option<String>,
    /// The pin.
    pub from: String,
    /// The other commit; null if no later one than the pin was found.
    pub to: Option<String>,
    /// The tag or branch of that commit.
    pub to_ref: Option<String>,
    /// Whether the remote was asked.
    pub fetched: bool,
    /// Where `HEAD` is no later than the pin: a later release that the clone holds.
    pub later_release: Option<String>,
}

/// A source at the commit that its pin is compared with. With no later commit, that is the pin again.
pub(crate) struct ComparedSource {
    pub(crate) source: Source,
    pub(crate) range: CommitRange,
}

/// A commit, and the tag or branch that it goes by.
struct Tip {
    repository: Arc<Repository>,
    commit: ObjectId,
    name: Option<String>,
}

/// The repository that holds the pin, and the remote if it may be asked.
struct History<'a> {
    local: &'a Arc<Repository>,
    remote: Option<Cache<'a>>,
    pin: ObjectId,
    /// The remote's if it is asked, else the clone's.
    tags: Vec<(String, ObjectId)>,
    reference: Option<&'a str>,
}

impl Source {
    /// `None` unless this source was read at a pinned commit.
    pub(crate) fn at_revision(
        &self,
        to: &Revision,
        options: &SourceOptions,
        forest: &Forest,
    ) -> Result<Option<ComparedSource>> {
        let Some(local) = &self.repository else { return Ok(None) };
        let Some(pin) = self.anchor.pin.as_deref().and_then(|pin| local.commit(pin)) else { return Ok(None) };
        let remote = options.fetch.then(|| Cache::lock(&self.anchor, options)).transpose()?;
        let tags = remote.as_ref().map_or_else(|| local.tags(), Cache::remote_tags)?;
        let history = History { local, remote, pin, tags, reference: self.anchor.reference.as_deref() };
        let tip = history.find(to)?;
        let missed = (tip.is_none() && *to == Revision::Head && !options.fetch).then(|| history.latest().ok()?);
        let range = CommitRange {
            repository: self.anchor.repository.clone(),
            from: pin.to_string(),
            to: tip.as_ref().map(|tip| tip.commit.to_string()),
            to_ref: tip.as_ref().and_then(|tip| tip.name.clone().or_else(|| history.tag_at(tip.commit))),
            fetched: options.fetch,
            later_release: missed.flatten().and_then(|release| release.name),
        };
        let (repository, commit) = tip.map_or((Arc::clone(local), pin), |tip| (tip.repository, tip.commit));
        let reference = range.to_ref.clone().or_else(|| history.lasting_reference(commit));
        let id = Some(commit.to_string());
        let source = Self {
            anchor: Anchor { pin: id.clone(), reference, ..self.anchor.clone() },
            reading: Reading { pinned_commit: id.clone(), commit: id, ..self.reading.clone() },
            tree: Some(forest.commit(&repository, commit)),
            root: self.root.clone(),
            halt: None,
            is_authentic: true,
            repository: Some(repository),
        };
        Ok(Some(ComparedSource { source, range }))
    }
}

impl History<'_> {
    /// A commit that is named is taken as it is. Any other must be later than the pin.
    fn find(&self, revision: &Revision) -> Result<Option<Tip>> {
        match revision {
            Revision::Head => Ok(self.tip("HEAD")?.filter(|tip| self.is_later(tip))),
            Revision::Latest => self.latest(),
            Revision::Named(name) => {
                let tip = self.tip(name)?.ok_or_else(|| {
                    self.missing(format!("has no commit, tag or branch `{name}`"), "check the spelling of --to")
                })?;
                let is_named = self.is_tag(name) || self.local.resolve(&format!("refs/heads/{name}"))?.is_some();
                Ok(Some(Tip { name: is_named.then(|| name.clone()), ..tip }))
            }
        }
    }

    fn latest(&self) -> Result<Option<Tip>> {
        let own = self.own_version();
        let family = own.as_ref().map_or("", |version| version.family);
        let newest = VersionTag::newest(self.tags.iter().map(|(name, _)| name.as_str()), family)
            .ok_or_else(|| self.missing(format!("has no release tag like {family}1.2.3"), "name a commit with --to"))?;
        if own.is_some_and(|own| own.numbers > newest.numbers) {
            return Ok(None);
        }
        let tip = self.tip(&format!("refs/tags/{}", newest.name))?.filter(|tip| self.is_later(tip));
        Ok(tip.map(|tip| Tip { name: Some(newest.name.to_owned()), ..tip }))
    }

    fn tip(&self, name: &str) -> Result<Option<Tip>> {
        let (repository, name) = match &self.remote {
            // An id means the same commit everywhere.
            Some(cache) if self.local.commit(name).is_none() => {
                let kept = cache.fetch_tip(name)?;
                (Repository::discover(cache.folder())?.map(Arc::new), kept)
            }
            _ => (Some(Arc::clone(self.local)), name.to_owned()),
        };
        let Some(repository) = repository else { return Ok(None) };
        Ok(repository.resolve(&name)?.map(|commit| Tip { repository, commit, name: None }))
    }

    fn is_later(&self, tip: &Tip) -> bool {
        tip.commit != self.pin && !self.local.is_ancestor(tip.commit, self.pin)
    }

    fn is_tag(&self, name: &str) -> bool {
        self.tags.iter().any(|(tag, _)| tag == name)
    }

    fn tags_at(&self, commit: ObjectId) -> impl Iterator<Item = &str> {
        self.tags.iter().filter(move |(_, id)| *id == commit).map(|(name, _)| name.as_str())
    }

    fn own_version(&self) -> Option<VersionTag<'_>> {
        self.reference.into_iter().chain(self.tags_at(self.pin)).find_map(VersionTag::parse)
    }

    /// The release of the pin's family at `commit`.
    fn tag_at(&self, commit: ObjectId) -> Option<String> {
        let family = self.own_version().map_or("", |version| version.family);
        VersionTag::newest(self.tags_at(commit), family).map(|tag| tag.name.to_owned())
    }

    /// The `source_ref` of a commit without a name: a branch still leads there, but the pin's tag or id does not.
    fn lasting_reference(&self, commit: ObjectId) -> Option<String> {
        let reference = self.reference?;
        let is_fixed =
            self.is_tag(reference) || VersionTag::parse(reference).is_some() || self.local.commit(reference).is_some();
        Some(if is_fixed && commit != self.pin { commit.to_string() } else { reference.to_owned() })
    }

    fn missing(&self, lack: String, cure: &str) -> Error {
        if self.remote.is_some() {
            return Error::new(ErrorKind::InputMissing, format!("the remote {lack}"), cure);
        }
        let cure = format!("{cure}, or run `git fetch --tags` there, or pass --fetch to ask the remote");
        Error::new(ErrorKind::InputMissing, lack, cure)
            .in_file(self.local.work_tree.as_deref().unwrap_or(self.local.git_dir()))
    }
}
