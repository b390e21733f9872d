//! Versions and ranges, each by the rules of its own ecosystem.

use std::fmt;

use super::manifest::Ecosystem;
use crate::base::regex;

/// Only those of one ecosystem compare meaningfully.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Version {
    Pypi(uv_pep440::Version),
    Npm(nodejs_semver::Version),
    Cargo(semver::Version),
}

#[derive(Clone, Debug)]
pub(crate) enum Range {
    Pypi(uv_pep440::VersionSpecifiers),
    Npm(nodejs_semver::Range),
    Cargo(semver::VersionReq),
}

impl Version {
    pub(crate) fn parse(ecosystem: Ecosystem, text: &str) -> Option<Self> {
        match ecosystem {
            Ecosystem::Pypi => text.parse().ok().map(Self::Pypi),
            Ecosystem::Npm => text.parse().ok().map(Self::Npm),
            Ecosystem::Cargo | Ecosystem::Go => text.parse().ok().map(Self::Cargo),
        }
    }

    pub(super) fn is_prerelease(&self) -> bool {
        match self {
            Self::Pypi(version) => version.any_prerelease(),
            Self::Npm(version) => version.is_prerelease(),
            Self::Cargo(version) => !version.pre.is_empty(),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pypi(version) => version.fmt(f),
            Self::Npm(version) => version.fmt(f),
            Self::Cargo(version) => version.fmt(f),
        }
    }
}

impl Range {
    pub(crate) fn parse(ecosystem: Ecosystem, text: &str) -> Option<Self> {
        match ecosystem {
            Ecosystem::Pypi => text.parse().ok().map(Self::Pypi),
            Ecosystem::Npm if text.trim().is_empty() => Some(Self::Npm(nodejs_semver::Range::any())),
            Ecosystem::Npm => text.parse().ok().map(Self::Npm),
            Ecosystem::Cargo | Ecosystem::Go => text.parse().ok().map(Self::Cargo),
        }
    }

    pub(crate) fn contains(&self, version: &Version) -> bool {
        match (self, version) {
            (Self::Pypi(range), Version::Pypi(version)) => range.contains(version),
            (Self::Npm(range), Version::Npm(version)) => range.satisfies(version),
            (Self::Cargo(range), Version::Cargo(version)) => range.matches(version),
            _ => false,
        }
    }

    /// Whether it has no upper bound, and so holds the latest release whatever that is.
    pub(crate) fn is_open(&self) -> bool {
        let ecosystem = match self {
            Self::Pypi(_) => Ecosystem::Pypi,
            Self::Npm(_) => Ecosystem::Npm,
            Self::Cargo(_) => Ecosystem::Cargo,
        };
        Version::parse(ecosystem, "999999999.0.0").is_some_and(|far_ahead| self.contains(&far_ahead))
    }

    /// To pip, a bound that is a pre-release lets the others in.
    pub(super) fn names_prerelease(&self) -> bool {
        let is_bound = |specifier: &&uv_pep440::VersionSpecifier| !specifier.to_string().starts_with("!=");
        matches!(self, Self::Pypi(range) if range.iter().filter(is_bound).any(|bound| bound.any_prerelease()))
    }
}

/// A constraint of Poetry as PEP 440 writes it, which has no `^`, `~` or bare version.
pub(super) fn from_poetry(constraint: &str) -> String {
    let clause = |clause: &str| {
        let Some(parts) = regex!(r"^(\^|~|=)? *v?(([0-9]+(?:\.[0-9]+)*).*)$").captures(clause) else {
            return clause.to_owned();
        };
        let numbers: Vec<_> = parts[3].split('.').collect();
        let fixed = match parts.get(1).map(|sign| sign.as_str()) {
            Some("^") => numbers.iter().position(|number| *number != "0").map_or(numbers.len(), |first| first + 1),
            Some("~") => numbers.len().min(2),
            _ => return format!("=={}", &parts[2]),
        };
        format!(">={},=={}.*", &parts[2], numbers[..fixed].join("."))
    };
    let clauses = constraint.split(',').map(str::trim).filter(|clause| !matches!(*clause, "" | "*"));
    clauses.map(clause).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::{Ecosystem, Range, Version, from_poetry};

    #[test]
    fn each_ecosystem_has_its_own_rules() {
        let cases = [
            (Ecosystem::Pypi, ">=1.0.0", "1.0.0.post1", "1.0.0rc1"),
            (Ecosystem::Pypi, "~=1.4.2.1", "1.4.2.7", "1.4.3"),
            (Ecosystem::Pypi, ">=2", "1!0.1", "1.9"),
            (Ecosystem::Pypi, &from_poetry("^0.2.3"), "0.2.9", "0.3.0"),
            (Ecosystem::Pypi, &from_poetry("~1.2"), "1.2.9", "1.3"),
            (Ecosystem::Pypi, &from_poetry("1.2"), "1.2.0", "1.2.1"),
            (Ecosystem::Npm, "1.2", "1.2.5", "1.3.0"),
            (Ecosystem::Npm, "1 - 2.3 || 5.x", "2.3.9", "4.0.0"),
            (Ecosystem::Cargo, "1.2", "1.3.0", "2.0.0"),
        ];
        for (ecosystem, range, inside, outside) in cases {
            let holds =
                |text| Range::parse(ecosystem, range).unwrap().contains(&Version::parse(ecosystem, text).unwrap());
            assert!(holds(inside) && !holds(outside), "{range}");
        }
    }
}
