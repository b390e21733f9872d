//! The commit that a pin is compared with.

use std::cmp::Ordering;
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
pub(crate) struct CommitRange {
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
    /// What the remote was asked for.
    revision: String,
}

/// Where a commit stands to the pin.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Later,
    Same,
    Earlier,
    Unproved,
}

/// How many commits are fetched in turn, until they show the order of two.
const DEPTHS: [u32; 3] = [64, 2048, i32::MAX as u32];

/// The repository that holds the pin, and the remote if it may be asked.
struct History<'a> {
    local: &'a Arc<Repository>,
    remote: Option<Cache<'a>>,
    pin: ObjectId,
    /// The remote's if it is asked, else the clone's.
    tags: Vec<(String, ObjectId)>,
    reference: Option<&'a str>,
    /// The skill's name.
    name: &'a str,
}

impl Source {
    /// The inner error says why there is nothing to compare it with.
    pub(crate) fn at_revision(
        &self,
        to: &Revision,
        options: &SourceOptions,
        forest: &Forest,
    ) -> Result<Result<ComparedSource, String>> {
        let at_its_tag = self.reading.commit.as_ref().filter(|_| self.anchor.names_version && self.is_authentic);
        let Some(pin) = self.anchor.pin.as_ref().or(at_its_tag) else {
            return Ok(Err("the skill pins no commit to start from".into()));
        };
        let Some((local, pin)) = self.repository.as_ref().and_then(|local| Some((local, local.commit(pin)?))) else {
            return Ok(Err("a plain folder has none; give --source a git clone".into()));
        };
        let remote = options.fetch.then(|| Cache::lock(&self.anchor, options)).transpose()?;
        let tags = remote.as_ref().map_or_else(|| local.tags(), Cache::remote_tags)?;
        let history =
            History { local, remote, pin, tags, reference: self.anchor.reference.as_deref(), name: &self.anchor.name };
        let tip = match history.find(to)? {
            (tip, Order::Later) => tip,
            (Some(tip), Order::Unproved) => return Ok(Err(history.unordered(&tip))),
            _ if !options.fetch && local.is_shallow() => {
                return Ok(
                    Err("this clone is shallow and has no later commit, so it cannot tell; pass --fetch".into()),
                );
            }
            _ => None,
        };
        let is_missed = tip.is_none() && *to == Revision::Head && !options.fetch;
        let missed = is_missed.then(|| history.latest().ok().filter(|(_, order)| *order == Order::Later)?.0);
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
        Ok(Ok(ComparedSource { source: self.at_commit(repository, commit, reference, forest), range }))
    }

    pub(super) fn at_commit(
        &self,
        repository: Arc<Repository>,
        commit: ObjectId,
        reference: Option<String>,
        forest: &Forest,
    ) -> Self {
        let id = Some(commit.to_string());
        Self {
            respelled: self.respelled.clone(),
            ambiguous: self.ambiguous.clone(),
            is_project: self.is_project,
            anchor: Anchor { pin: id.clone(), reference, ..self.anchor.clone() },
            reading: Reading { pinned_commit: id.clone(), commit: id, ..self.reading.clone() },
            tree: Some(forest.commit(&repository, commit)),
            root: self.root.clone(),
            halt: None,
            is_authentic: true,
            repository: Some(repository),
        }
    }
}

impl History<'_> {
    /// A commit that is named is taken for later, unless it is proved to be earlier.
    fn find(&self, revision: &Revision) -> Result<(Option<Tip>, Order)> {
        match revision {
            Revision::Head => self.ordered(self.tip("HEAD")?),
            Revision::Latest => self.latest(),
            Revision::Named(name) => {
                let name = &self.tag_of_version(name).unwrap_or(name).to_owned();
                let tip = self.tip(name)?.ok_or_else(|| {
                    self.missing(format!("has no commit, tag or branch `{name}`"), "check the spelling of --to")
                })?;
                let is_named = self.is_tag(name) || self.local.resolve(&format!("refs/heads/{name}"))?.is_some();
                let tip = Tip { name: is_named.then(|| name.clone()), ..tip };
                if self.order(&tip)? == Order::Earlier {
                    let problem = format!("`{name}` is earlier than the pin, and drift never compares backwards");
                    return Err(Error::invalid(problem, "give --to a later commit, or `latest`"));
                }
                Ok((Some(tip), Order::Later))
            }
        }
    }

    /// `v1.2.0` for `1.2.0`, where no tag is called that.
    fn tag_of_version(&self, version: &str) -> Option<&str> {
        let family = self.own_version().map_or("", |own| own.family);
        let is_it = |tag: &&str| tag.strip_prefix(family).is_some_and(|rest| rest.trim_start_matches('v') == version);
        self.tags.iter().map(|(tag, _)| tag.as_str()).filter(|_| !self.is_tag(version)).find(is_it)
    }

    fn latest(&self) -> Result<(Option<Tip>, Order)> {
        let own = self.own_version();
        let family = own.as_ref().map_or("", |version| version.family);
        let newest = VersionTag::newest(self.tags.iter().map(|(name, _)| name.as_str()), family)
            .ok_or_else(|| self.missing(format!("has no release tag like {family}1.2.3"), "name a commit with --to"))?;
        if own.is_some_and(|own| own.numbers > newest.numbers) {
            return Ok((None, Order::Earlier));
        }
        let tip = self.tip(&format!("refs/tags/{}", newest.name))?;
        self.ordered(tip.map(|tip| Tip { name: Some(newest.name.to_owned()), ..tip }))
    }

    fn ordered(&self, tip: Option<Tip>) -> Result<(Option<Tip>, Order)> {
        let order = tip.as_ref().map_or(Ok(Order::Same), |tip| self.order(tip))?;
        Ok((tip, order))
    }

    fn order(&self, tip: &Tip) -> Result<Order> {
        let by_fork = |fork: ObjectId| match fork {
            _ if fork == self.pin => Order::Later,
            _ if fork == tip.commit => Order::Earlier,
            _ => Order::Unproved,
        };
        let fork_in = |repository: &Repository| repository.fork_point(self.pin, tip.commit);
        let fork = fork_in(self.local).or_else(|| fork_in(&tip.repository));
        let proved = fork.map(by_fork).filter(|order| *order != Order::Unproved);
        if tip.commit == self.pin {
            return Ok(Order::Same);
        } else if let Some(order) = proved.or_else(|| self.order_without_history(tip)) {
            return Ok(order);
        }
        let Some(cache) = self.remote.as_ref().filter(|_| fork.is_none()) else { return Ok(Order::Unproved) };
        for depth in DEPTHS {
            for what in [&tip.revision, &self.pin.to_string()] {
                cache.deepen(what, depth)?;
                if let Some(fork) = Repository::discover(cache.folder())?.as_ref().and_then(fork_in) {
                    return Ok(by_fork(fork));
                }
            }
        }
        Ok(Order::Unproved)
    }

    /// Two releases go by their numbers. A release may be made late on an old branch, so only a branch goes by its date.
    fn order_without_history(&self, tip: &Tip) -> Option<Order> {
        let Some(release) = tip.name.as_deref().and_then(VersionTag::parse) else {
            return (tip.repository.time_of(tip.commit)? > self.local.time_of(self.pin)?).then_some(Order::Later);
        };
        let is_elsewhere =
            |own: &VersionTag<'_>| self.is_tag(own.name) && self.tags_at(self.pin).all(|tag| tag != own.name);
        let own = self.own_version().filter(|own| own.family == release.family && !is_elsewhere(own))?;
        match (&release.numbers, release.is_release).cmp(&(&own.numbers, own.is_release)) {
            Ordering::Greater => Some(Order::Later),
            Ordering::Less => Some(Order::Earlier),
            Ordering::Equal => None,
        }
    }

    fn unordered(&self, tip: &Tip) -> String {
        let name = tip.name.as_deref().unwrap_or(&tip.revision);
        let deeper = if self.remote.is_none() && self.local.is_shallow() { "pass --fetch, or " } else { "" };
        format!("nothing shows that {name} is later than the pin; {deeper}pass --to {name} if it is")
    }

    fn tip(&self, name: &str) -> Result<Option<Tip>> {
        let (repository, kept) = match &self.remote {
            // An id means the same commit everywhere.
            Some(cache) if self.local.commit(name).is_none() => {
                let kept = cache.fetch_tip(name)?;
                (Repository::discover(cache.folder())?.map(Arc::new), kept)
            }
            _ => (Some(Arc::clone(self.local)), name.to_owned()),
        };
        let Some(repository) = repository else { return Ok(None) };
        Ok(repository.resolve(&kept)?.map(|commit| Tip { repository, commit, name: None, revision: name.to_owned() }))
    }

    fn is_tag(&self, name: &str) -> bool {
        self.tags.iter().any(|(tag, _)| tag == name)
    }

    fn tags_at(&self, commit: ObjectId) -> impl Iterator<Item = &str> {
        self.tags.iter().filter(move |(_, id)| *id == commit).map(|(name, _)| name.as_str())
    }

    fn own_version(&self) -> Option<VersionTag<'_>> {
        // The crates of a workspace are released together, each under a tag of its own.
        let fit = |tag: &VersionTag<'_>| (tag.family.trim_end_matches(['-', '@', '/']) != self.name, tag.family.len());
        let at_pin = || self.tags_at(self.pin).filter_map(VersionTag::parse).min_by_key(fit);
        self.reference.and_then(VersionTag::parse).or_else(at_pin)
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
