//! Tags that name a version, and the families that they come in.

use crate::base::regex;

/// A tag such as `v1.2.0`, `kiln@1.2.0` or `kiln/v1.2.0-rc.1`.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct VersionTag<'a> {
    pub(super) name: &'a str,
    /// What stands before the version, without a `v`.
    pub(super) family: &'a str,
    pub(super) numbers: Vec<u64>,
    pub(super) is_release: bool,
}

impl<'a> VersionTag<'a> {
    pub(super) fn parse(name: &'a str) -> Option<Self> {
        let parts = regex!(r"^(|.*?[^0-9.])[vV]?([0-9]+(?:\.[0-9]+)+)([^/@]*)$").captures(name)?;
        let numbers = parts[2].split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        Some(Self { name, family: parts.get(1)?.as_str(), numbers, is_release: parts[3].is_empty() })
    }

    /// The highest release of `family` among `names`.
    pub(super) fn newest(names: impl IntoIterator<Item = &'a str>, family: &str) -> Option<Self> {
        let releases = names.into_iter().filter_map(Self::parse).filter(|tag| tag.is_release && tag.family == family);
        releases.max_by(|a, b| (&a.numbers, a.name).cmp(&(&b.numbers, b.name)))
    }
}

#[cfg(test)]
mod tests {
    use super::VersionTag;

    #[test]
    fn the_newest_release_is_of_the_same_family() {
        let tags = ["v1.9.0", "v1.10.0", "v2.0.0rc1", "v2.0.0.dev1", "1.2", "s3@3.0.0", "glaze-v4.0.0", "nightly"];
        let newest = |like| VersionTag::newest(tags, VersionTag::parse(like).unwrap().family).map(|tag| tag.name);
        assert_eq!(newest("1.0.0-beta.1"), Some("v1.10.0"));
        assert_eq!(newest("s3@1.0.0"), Some("s3@3.0.0"));
        assert_eq!(newest("glaze-v1.0"), Some("glaze-v4.0.0"));
        assert_eq!(newest("clay/v1.0.0"), None);
    }
}
