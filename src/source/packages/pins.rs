//! The releases that a lock holds one skill to.

use super::spec::PackageSpec;
use crate::source::Version;

/// Why a skill's examples are checked against a release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// The skill or a configuration names its package.
    Named,
    /// A lookup leads into it from another release.
    Dependency,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pin {
    pub(crate) package: PackageSpec,
    pub(crate) version: String,
    pub(crate) role: Role,
    /// False for a release without a wheel. It is pinned all the same, so that no other stands in for it.
    pub(crate) is_readable: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pins(pub(crate) Vec<Pin>);

impl Pins {
    /// The highest release that fits `spec`, of those that are pinned in that role.
    pub(crate) fn of(&self, spec: &PackageSpec, role: Role) -> Option<&Pin> {
        let fits = |pin: &&Pin| pin.role == role && pin.is_of(spec) && spec.admits(&pin.version);
        self.0.iter().filter(fits).max_by_key(|pin| Version::parse(spec.ecosystem, &pin.version))
    }
}

impl Pin {
    pub(crate) fn is_of(&self, spec: &PackageSpec) -> bool {
        spec.is_named(self.package.ecosystem, &self.package.name)
    }
}
