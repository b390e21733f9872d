//! The releases that a registry offers, and those of them that an install would try.

use serde::{Deserialize, Serialize};

use super::clients::Tags;
use super::spec::PackageSpec;
use crate::source::{Ecosystem, Version};

/// A client's answer, with the release that it prefers first.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Listing(pub(super) Vec<Listed>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Listed {
    pub(super) version: String,
    /// The one to read of a Python release.
    pub(super) wheel: Option<Tags>,
    pub(super) is_yanked: bool,
    /// What an npm release asks of the packages beside it, each as `name@range`.
    pub(super) peers: Vec<String>,
}

impl Listed {
    pub(super) fn new(version: String) -> Self {
        Self { version, wheel: None, is_yanked: false, peers: Vec::new() }
    }
}

impl Listing {
    /// Those that an install of `spec` would try, first to last. npm and cargo have chosen already.
    pub(super) fn candidates(&self, spec: &PackageSpec) -> Vec<Listed> {
        if spec.ecosystem != Ecosystem::Pypi {
            return self.0.clone();
        }
        let (range, is_pinned) = (spec.bounds(), spec.exact().is_some());
        let takes_prereleases = spec.takes_prereleases || range.as_ref().is_some_and(|range| range.names_prerelease());
        let mut found: Vec<_> = self
            .0
            .iter()
            .filter(|release| is_pinned || !release.is_yanked)
            .filter_map(|release| Some((Version::parse(Ecosystem::Pypi, &release.version)?, release)))
            .filter(|(version, _)| range.as_ref().is_none_or(|range| range.contains(version)))
            .collect();
        // Unasked, a pre-release is taken only where nothing else fits.
        found.sort_by_key(|(version, _)| version.is_prerelease() && !takes_prereleases);
        found.into_iter().map(|(_, release)| release.clone()).collect()
    }
}
