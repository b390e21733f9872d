//! The releases that one skill has needed so far. Each is settled and downloaded when a lookup first reaches it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::clients::Failure;
use super::pins::{Pin, Role};
use super::spec::PackageSpec;
use super::store::{Download, Obtained, Store};
use super::wishes::Wishes;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;
use crate::source::options::Locking;

/// A release that was needed, and could not be had.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{spec} was not downloaded: {cause}")]
pub(crate) struct Unavailable {
    pub(crate) spec: PackageSpec,
    pub(crate) cause: Failure,
}

type Request = (PackageSpec, Role);

pub(crate) struct Downloads {
    store: Arc<Store>,
    pub(crate) wishes: Wishes,
    /// The answer to each is in the slot of the same index, if the limit leaves one.
    asked: Mutex<Vec<Request>>,
    slots: Box<[OnceLock<Obtained>]>,
}

impl Downloads {
    pub(super) fn new(store: &Arc<Store>, wishes: Wishes) -> Self {
        let room = wishes.asked_by_user().count() + limits::DOWNLOADS;
        Self {
            store: Arc::clone(store),
            wishes,
            asked: Mutex::default(),
            slots: (0..room).map(|_| OnceLock::new()).collect(),
        }
    }

    pub(super) fn get(&self, spec: &PackageSpec, role: Role) -> Result<&Download, Unavailable> {
        let index = {
            let mut asked = self.asked.lock().unwrap_or_else(PoisonError::into_inner);
            asked.iter().position(|known| (&known.0, known.1) == (spec, role)).unwrap_or_else(|| {
                asked.push((spec.clone(), role));
                asked.len() - 1
            })
        };
        let obtained = self.slots.get(index).map(|slot| slot.get_or_init(|| self.obtain(spec, role)));
        let cause = |cause: &Failure| Unavailable { spec: spec.clone(), cause: cause.clone() };
        obtained.ok_or_else(|| cause(&Failure::Limit))?.as_deref().map_err(cause)
    }

    fn pin_of(&self, spec: &PackageSpec, role: Role) -> Option<&Pin> {
        self.wishes.pins.of(spec, role).filter(|_| !self.wishes.requested.contains(spec))
    }

    fn obtain(&self, spec: &PackageSpec, role: Role) -> Obtained {
        match self.pin_of(spec, role) {
            Some(pin) if !pin.is_readable => Err(Failure::NoWheel(pin.version.clone())),
            Some(pin) => self.store.download(&spec.at(&pin.version).ok_or(Failure::UnknownVersion)?, &[]),
            // No lock can hold a package that does not exist.
            None if self.wishes.locking == Locking::Required && !self.wishes.requested.contains(spec) => {
                Err(self.store.confirm(spec).err().filter(Failure::is_denial).unwrap_or(Failure::NotLocked))
            }
            None if role == Role::Dependency => self.store.download(spec, &[]),
            None => match self.wishes.modelled(spec).filter(|installed| self.store.confirm(installed).is_ok()) {
                Some(installed) => self.store.download(&installed, &[]),
                None => self.store.download(spec, &self.wishes.together_with(spec)),
            },
        }
    }

    /// Whether the registry has a release that fits `spec`. Nothing is downloaded.
    pub(crate) fn confirm(&self, spec: &PackageSpec) -> Result<(), Failure> {
        let is_locked = [Role::Named, Role::Dependency].into_iter().any(|role| self.pin_of(spec, role).is_some());
        if is_locked { Ok(()) } else { self.store.confirm(spec) }
    }

    pub(super) fn obtained(&self) -> impl Iterator<Item = &Download> {
        self.slots.iter().filter_map(|slot| slot.get()?.as_deref().ok())
    }

    /// In an order that no thread has a say in.
    fn requests(&self) -> Vec<Request> {
        let mut asked = self.asked.lock().unwrap_or_else(PoisonError::into_inner).clone();
        asked.sort_by_cached_key(|(spec, role)| (spec.to_string(), *role));
        asked
    }

    /// The releases that were needed and could not be had, by name.
    pub(crate) fn unavailable(&self) -> Vec<Unavailable> {
        self.requests().iter().filter_map(|(spec, role)| self.get(spec, *role).err()).collect()
    }

    /// What a lock must hold for a later run to read the same releases.
    pub(crate) fn pins(&self) -> Vec<Pin> {
        let pin = |(spec, role): Request| {
            let (version, is_readable) = match self.get(&spec, role).map_err(|failed| failed.cause) {
                Ok(download) => (download.version.clone(), true),
                Err(Failure::NoWheel(version)) => (version, false),
                Err(_) => return None,
            };
            Some(Pin { package: spec.bare(), version, role, is_readable })
        };
        self.requests().into_iter().filter_map(pin).collect()
    }

    /// An error if a release is lacking that the user or the lock has named.
    pub(crate) fn require_named(&self) -> Result<()> {
        for (spec, role) in self.requests() {
            let Err(Unavailable { cause, .. }) = self.get(&spec, role) else { continue };
            let is_requested = self.wishes.asked_by_user().any(|own| *own == spec);
            let (kind, problem, cure) = match (self.pin_of(&spec, role), &cause) {
                (_, Failure::NotLocked) if role == Role::Dependency => (
                    ErrorKind::InputMissing,
                    format!("the lock has no release of {spec}, a dependency that is needed to judge a use"),
                    "look for a wrong name in the lines that have changed: `verify --fetch` shows it. If there is none, \
                     run `skf-audit lock`",
                ),
                (_, Failure::NotLocked) => {
                    (ErrorKind::InputMissing, format!("the lock has no release of {spec}"), "run `skf-audit lock`")
                }
                (Some(pin), _) if pin.is_readable && !matches!(cause, Failure::Limit) => (
                    ErrorKind::TargetInaccessible,
                    format!("{} {}, which the lock names, cannot be had: {cause}", pin.package, pin.version),
                    "mend that, or run `skf-audit lock --upgrade`",
                ),
                _ if is_requested => (
                    ErrorKind::TargetInaccessible,
                    format!("{spec} cannot be had: {cause}"),
                    "mend that, or ask for another release",
                ),
                _ => continue,
            };
            return Err(Error::new(kind, problem, cure));
        }
        Ok(())
    }
}
