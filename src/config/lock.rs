//! `skf-audit.lock`: the releases that skills without a pin are checked against.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::base::error::{Error, Result};
use crate::base::text::Document;
use crate::skill::Layout;
use crate::skill::project::{Project, is_home, is_inside, skill_around};
use crate::source::{Ecosystem, PackageSpec, Pin, Pins, Role, Version, path};

pub(crate) const FILE_NAME: &str = "skf-audit.lock";
const VERSION: u32 = 1;
const HEAD: &str = "# Written by `skf-audit lock`. Commit it; `skf-audit lock --upgrade` resolves it anew.\n";
const CURE: &str = "correct it there, or delete the file and run `skf-audit lock`";

/// The pins of each skill, by its path from the lock's folder.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lock(BTreeMap<String, Pins>);

/// The releases that skills without a pin are checked against.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stored {
    /// The version of this format.
    #[schemars(range(min = 1, max = 1))]
    lock_version: u32,
    /// By registry, name and version.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<Record>")]
    release: Vec<Spanned<Record>>,
}

#[derive(Deserialize)]
struct Versioned {
    lock_version: Spanned<u32>,
}

/// One release.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Record {
    registry: Registry,
    /// The package's name there.
    name: String,
    /// Its exact version.
    version: String,
    /// It is a Python release that has no wheel, and so is not read.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    source_only: bool,
    /// The skills that name its package, each by its path from this file's folder.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    skills: BTreeSet<String>,
    /// The skills that reach it only as a dependency of another release.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    indirect: BTreeSet<String>,
}

/// Where a release is published.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Registry {
    Pypi,
    Npm,
    Crate,
}

impl Lock {
    /// The file's text, if it exists. A link that leads out of its folder is not followed.
    pub(crate) fn document(file: &Path) -> Result<Option<Document>> {
        if file.symlink_metadata().is_err() {
            return Ok(None);
        } else if file.exists() && !is_inside(file, &file.with_file_name("")) {
            return Err(
                Error::invalid("is a link that leads out of its folder", "put the file in its place").in_file(file)
            );
        }
        Document::read(file).map(Some)
    }

    pub(crate) fn read(file: &Path) -> Result<Self> {
        Self::document(file)?.map_or_else(|| Ok(Self::default()), |document| Self::parse(&document))
    }

    fn parse(document: &Document) -> Result<Self> {
        let Versioned { lock_version } = document.parse_toml(CURE)?;
        if *lock_version.get_ref() != VERSION {
            let problem = format!("is a lock of version {lock_version}, and this skf-audit reads version {VERSION}");
            let cure = if *lock_version.get_ref() > VERSION { "upgrade skf-audit" } else { CURE };
            return Err(document.invalid(lock_version.span().start, problem, cure));
        }
        let mut lock = Self::default();
        for record in document.parse_toml::<Stored>(CURE)?.release {
            let (start, record) = (record.span().start, record.into_inner());
            let problem = || format!("`{} {}` is no package's name with an exact version", record.name, record.version);
            let pin = record.pin().ok_or_else(|| document.invalid(start, problem(), CURE))?;
            for (role, skills) in [(Role::Named, record.skills), (Role::Dependency, record.indirect)] {
                for skill in skills {
                    lock.0.entry(skill.trim().to_owned()).or_default().0.push(Pin { role, ..pin.clone() });
                }
            }
        }
        Ok(lock)
    }

    pub(crate) fn of(&self, skill: &str) -> Pins {
        self.0.get(skill).cloned().unwrap_or_default()
    }

    pub(crate) fn set(&mut self, skill: &str, pins: Pins) {
        self.0.insert(skill.to_owned(), pins);
    }

    /// Drops the skills that are no longer in `folder`.
    pub(crate) fn prune(&mut self, folder: &Path) {
        self.0.retain(|skill, _| folder.join(skill).try_exists().unwrap_or(true));
    }

    pub(crate) fn to_text(&self) -> Result<String, toml::ser::Error> {
        let mut records = BTreeMap::new();
        for (skill, pin) in self.0.iter().flat_map(|(skill, pins)| pins.0.iter().map(move |pin| (skill, pin))) {
            let package = &pin.package;
            let key = (package.registry(), &package.name, Version::parse(package.ecosystem, &pin.version));
            let record = records.entry(key).or_insert_with(|| Record::of(pin));
            if pin.role == Role::Named { &mut record.skills } else { &mut record.indirect }.insert(skill.clone());
        }
        let release = records.into_values().map(|record| Spanned::new(0..0, record)).collect();
        Ok(HEAD.to_owned() + &toml::to_string_pretty(&Stored { lock_version: VERSION, release })?)
    }
}

impl Record {
    fn of(pin: &Pin) -> Self {
        let registry = match pin.package.ecosystem {
            Ecosystem::Pypi => Registry::Pypi,
            Ecosystem::Npm => Registry::Npm,
            Ecosystem::Cargo | Ecosystem::Go => Registry::Crate,
        };
        let (name, version, (skills, indirect)) = (pin.package.name.clone(), pin.version.clone(), Default::default());
        Self { registry, name, version, source_only: !pin.is_readable, skills, indirect }
    }

    fn pin(&self) -> Option<Pin> {
        let ecosystem = match self.registry {
            Registry::Pypi => Ecosystem::Pypi,
            Registry::Npm => Ecosystem::Npm,
            Registry::Crate => Ecosystem::Cargo,
        };
        let package = PackageSpec::new(ecosystem, self.name.trim(), None)?;
        let version = Version::parse(ecosystem, self.version.trim())?.to_string();
        Some(Pin { package, version, role: Role::Named, is_readable: !self.source_only })
    }
}

/// Where one skill's pins are kept.
#[derive(Clone, Debug)]
pub(crate) struct LockEntry {
    /// It need not exist yet.
    pub(crate) file: PathBuf,
    pub(crate) skill: String,
}

impl LockEntry {
    /// In the nearest lock above the skill, or else in a new one at the top of its project. `folder` is the user's.
    pub(crate) fn of(layout: &Layout, folder: &Path) -> Self {
        let place = layout.place();
        let is_repository = |above: &&Path| above.join(".git").exists();
        let is_top = |above: &&Path| is_repository(above) || Project::is_at(above) && skill_around(above).is_none();
        let of_user = folder.ancestors().take_while(|above| !is_home(above)).find(is_top).unwrap_or(folder);
        let is_own = place.starts_with(of_user) && !is_home(of_user) && of_user.parent().is_some();
        let top = if is_own { of_user } else { &layout.project };
        let outermost = top.ancestors().take_while(|above| !is_home(above)).find(is_repository).unwrap_or(top);
        // A lock that ships inside a skill is its author's.
        let candidates =
            place.ancestors().filter(|above| *above == top || *above != place && skill_around(above).is_none());
        let mut candidates = candidates.take_while(|above| above.starts_with(outermost));
        let home = candidates.find(|above| above.join(FILE_NAME).symlink_metadata().is_ok()).unwrap_or(top);
        let skill = Some(path::relative_to(home, place)).filter(|path| !path.is_empty()).unwrap_or_else(|| ".".into());
        Self { file: home.join(FILE_NAME), skill }
    }
}
