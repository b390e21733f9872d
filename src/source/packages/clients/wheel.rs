//! What the name of a file in a Python index says, and which of a release's wheels is read.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::base::regex;
use crate::source::manifest::normalised;
use crate::source::{Ecosystem, Version};

pub(super) struct DistributionFile {
    pub(super) version: Version,
    /// `None` for a source distribution.
    pub(super) wheel: Option<Tags>,
}

/// What a wheel is built for. The greatest is the one to read, on every machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::source::packages) struct Tags {
    implementation: String,
    /// `3`, or `313` for 3.13.
    python: u32,
    abi: String,
    platform: String,
}

impl DistributionFile {
    /// `None` for a file of another package than `package`, or one that no Python 3 installs.
    pub(super) fn named(file: &str, package: &str) -> Option<Self> {
        let wheel = regex!(
            r"^([^-]+)-([^-]+)(?:-[0-9][^-]*)?-(?:[^-]*\.)?([a-z]+)(3[0-9]*)(?:\.py2)?-(\w+)[^-]*-(\w+)[^-]*\.whl$"
        );
        let (name, version, wheel) = match wheel.captures(file) {
            Some(parts) => {
                let [name, version, implementation, abi, platform] =
                    [1, 2, 3, 5, 6].map(|index| parts[index].to_owned());
                (name, version, Some(Tags { implementation, python: parts[4].parse().ok()?, abi, platform }))
            }
            None => {
                let stem =
                    [".tar.gz", ".tar.bz2", ".tgz", ".zip"].iter().find_map(|ending| file.strip_suffix(ending))?;
                // Both the name and the version may hold a hyphen.
                let (end, _) = stem.match_indices('-').find(|(end, _)| normalised(&stem[..*end]) == package)?;
                (stem[..end].to_owned(), stem[end + 1..].to_owned(), None)
            }
        };
        let version = Version::parse(Ecosystem::Pypi, &version)?;
        (normalised(&name) == package).then_some(Self { version, wheel })
    }
}

impl Tags {
    /// Those that make pip take this wheel.
    pub(super) fn as_options(&self) -> [String; 4] {
        [
            format!("--implementation={}", self.implementation),
            format!("--python-version={}", self.python),
            format!("--abi={}", self.abi),
            format!("--platform={}", self.platform),
        ]
    }

    /// A pure wheel has all its code as source. Of the others, the one for CPython on Linux is the most used.
    fn rank(&self) -> impl Ord {
        let is_usual_python = matches!(self.implementation.as_str(), "py" | "cp") && !self.abi.ends_with('t');
        let is_usual_platform = self.platform.starts_with("manylinux") && self.platform.ends_with("x86_64");
        let spelling = (&self.platform, &self.abi, &self.implementation);
        (self.platform == "any", is_usual_python, is_usual_platform, self.python, spelling)
    }
}

impl Ord for Tags {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Tags {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::DistributionFile;

    #[test]
    fn the_same_wheel_is_read_everywhere() {
        let files = [
            "kiln_2-1.0-cp313-cp313-macosx_11_0_arm64.whl",
            "kiln_2-1.0-cp39-cp39-manylinux1_x86_64.whl",
            "Kiln_2-1.0-1-cp313-cp313-manylinux_2_17_x86_64.manylinux2014_x86_64.whl",
            "kiln_2-1.0-cp314-cp314t-manylinux_2_17_x86_64.whl",
            "kiln-2-1.0.tar.gz",
        ];
        let files = files.map(|file| DistributionFile::named(file, "kiln-2").unwrap());
        assert!(files.iter().all(|file| file.version.to_string() == "1.0"));
        let best = files.into_iter().filter_map(|file| file.wheel).max().unwrap().as_options().join(" ");
        assert_eq!(best, "--implementation=cp --python-version=313 --abi=cp313 --platform=manylinux_2_17_x86_64");
        for other in ["kiln-1.0-py3-none-any.whl", "kiln_2-1.0-py2-none-any.whl", "kiln-2-glaze-1.0.zip"] {
            assert!(DistributionFile::named(other, "kiln-2").is_none(), "{other}");
        }
    }
}
