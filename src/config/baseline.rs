//! Baselines: the findings that a project already had, so that only new ones fail.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::civil::Date;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::files::Turn;
use crate::base::severity::Severity;
use crate::base::text::Document;
use crate::rules::finding::{Deferral, Finding, Identity};
use crate::rules::registry::Rule;

const VERSION: u32 = 1;

/// Which findings are old, and fail no run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Baseline {
    /// Those in this file.
    File(PathBuf),
    /// Those that the run is to [write](crate::Report::write_baseline) into this file: all that it finds below
    /// Critical, and the Critical ones that this deferral takes in, or that the file holds already.
    Rewritten(PathBuf, Option<Deferral>),
}

impl Baseline {
    pub(crate) fn file(&self) -> &Path {
        let (Self::File(file) | Self::Rewritten(file, _)) = self;
        file
    }
}

impl Deferral {
    /// `expires` is the last day on which it holds, as `YYYY-MM-DD`.
    pub fn new(reason: &str, expires: &str) -> Result<Self> {
        let is_to_come = |day: &Date| *day >= today();
        let Some(last_day) = expires.trim().parse().ok().filter(is_to_come) else {
            let problem = format!("`{expires}` is no day that is still to come");
            return Err(Error::invalid(problem, "give --expires the last day on which they may stay, as YYYY-MM-DD"));
        };
        if reason.trim().is_empty() {
            return Err(Error::invalid("the reason is empty", "give --reason a sentence on why they may stay"));
        }
        Ok(Self { reason: reason.trim().to_owned(), expires: last_day })
    }
}

/// In UTC, so that a day ends at once for a whole team.
pub(super) fn today() -> Date {
    Offset::UTC.to_datetime(jiff::Timestamp::now()).date()
}

/// The records of each skill.
#[derive(Debug, Default)]
pub(crate) struct Known(BTreeMap<String, Records>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Records(BTreeMap<Identity, Held>);

#[derive(Clone, Debug, Default)]
struct Held {
    count: usize,
    deferral: Option<Deferral>,
}

/// What a baseline makes of one finding.
pub(super) enum Standing {
    Old(Option<Deferral>),
    Expired(Date),
    /// It holds this many of the finding's places, and not all.
    Grown(usize),
    New,
}

impl Records {
    pub(crate) fn add(&mut self, identity: Identity, deferral: Option<&Deferral>) {
        let held = self.0.entry(identity).or_default();
        *held = Held { count: held.count + 1, deferral: deferral.cloned() };
    }

    /// Uses up the records of a finding, so that one more like it is new.
    pub(super) fn claim(&mut self, finding: &Finding, package: &str, today: Date) -> Standing {
        let mut take = |identity: &Identity| {
            let held = self.0.get_mut(identity).filter(|held| held.count > 0)?;
            (finding.severity < Severity::Critical || held.deferral.is_some()).then(|| {
                held.count -= 1;
                held.deferral.clone()
            })
        };
        let places: Vec<_> = finding.identities(package).collect();
        let mut held: Vec<_> = places.iter().filter_map(&mut take).collect();
        if held.is_empty() {
            // A record without a fault or a change matches the finding at all its places.
            let any_fault = Identity { fault: None, ..places[0].clone() };
            let Some(whole) = take(&any_fault).or_else(|| take(&Identity { change: None, ..any_fault })) else {
                return Standing::New;
            };
            held = vec![whole; places.len()];
        }
        if held.len() < places.len() {
            return Standing::Grown(held.len());
        }
        match held.into_iter().flatten().min_by_key(|deferral| deferral.expires) {
            Some(first) if first.expires < today => Standing::Expired(first.expires),
            deferral => Standing::Old(deferral),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    baseline_version: u32,
    skills: BTreeMap<String, Vec<Record>>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    #[serde(flatten)]
    identity: Identity,
    count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expires: Option<Date>,
}

impl Record {
    fn of((identity, Held { count, deferral }): (Identity, Held)) -> Self {
        let (reason, expires) = deferral.map(|it| (it.reason, it.expires)).unzip();
        Self { identity, count, reason, expires }
    }

    fn held(self) -> (Identity, Held) {
        let deferral = self.reason.zip(self.expires).map(|(reason, expires)| Deferral { reason, expires });
        (self.identity, Held { count: self.count, deferral })
    }
}

impl Known {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let document = Document::read(path).map_err(|error| match error.kind() {
            ErrorKind::InputMissing => error.with_cure("check the path, or make a baseline with --write-baseline"),
            _ => error,
        })?;
        let stored: Stored = document.parse_json()?;
        if stored.baseline_version != VERSION {
            let problem = format!("is a baseline of version {}, not {VERSION}", stored.baseline_version);
            return Err(Error::invalid(problem, "use the skf-audit that wrote it").in_file(path));
        }
        let by_identity = |all: Vec<Record>| Records(all.into_iter().map(Record::held).collect());
        Ok(Self(stored.skills.into_iter().map(|(skill, records)| (skill, by_identity(records))).collect()))
    }

    pub(crate) fn of(&self, skill: &str) -> Records {
        self.0.get(skill).cloned().unwrap_or_default()
    }

    /// What `path` holds so far. A file that is no baseline is an error, so that it is never overwritten.
    pub(crate) fn read_or_empty(path: &Path) -> Result<Self> {
        if path.metadata().is_ok_and(|metadata| metadata.len() > 0) { Self::read(path) } else { Ok(Self::default()) }
    }

    /// Drops the skill's records of the rules that `was_checked`. Those of another release's rules stay.
    pub(crate) fn forget(&mut self, skill: &str, was_checked: impl Fn(Rule) -> bool) {
        if let Some(records) = self.0.get_mut(skill) {
            records.0.retain(|identity, _| !identity.rule.parse().is_ok_and(&was_checked));
        }
        self.0.retain(|_, records| !records.0.is_empty());
    }

    /// Of two counts of one identity, the larger stays.
    pub(crate) fn add(&mut self, skill: &str, records: Records) {
        for (identity, held) in records.0 {
            let known = self.0.entry(skill.to_owned()).or_default().0.entry(identity).or_default();
            *known = Held { count: held.count.max(known.count), ..held };
        }
    }

    pub(crate) fn write(self, path: &Path, turn: Turn) -> Result<()> {
        let listed = |all: Records| all.0.into_iter().map(Record::of).collect();
        let skills = self.0.into_iter().map(|(skill, records)| (skill, listed(records))).collect();
        let text = serde_json::to_string_pretty(&Stored { baseline_version: VERSION, skills });
        turn.replace(&(text.map_err(|cause| Error::writing(path, &cause.into()))? + "\n"))
    }
}
