//! A package's name and version: all that a skill's text may hand to a registry's client.

use std::fmt;
use std::str::FromStr;

use uv_pep508::VersionOrUrl;

use crate::base::error::Error;
use crate::base::regex;
use crate::source::manifest::{self, Ecosystem};
use crate::source::version::{Range, Version, from_poetry};

const LATEST: &str = "latest";

/// Distributions that are named unlike their module.
const MODULES: [(&str, &str); 7] = [
    ("attrs", "attr"),
    ("beautifulsoup4", "bs4"),
    ("grpcio", "grpc"),
    ("opencv-python", "cv2"),
    ("pillow", "pil"),
    ("scikit-image", "skimage"),
    ("scikit-learn", "sklearn"),
];

/// A release in a registry: `pypi:NAME[==V]`, `npm:NAME[@V]` or `crate:NAME[@V]`. `V` may also be a range.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PackageSpec {
    pub(crate) ecosystem: Ecosystem,
    pub(crate) name: String,
    /// As its registry writes a range. `None` takes the latest.
    version: Option<String>,
    /// Python's optional parts, in their normal spelling.
    pub(crate) extras: Vec<String>,
    /// As with pip's `--pre`.
    pub(crate) takes_prereleases: bool,
}

impl PackageSpec {
    /// `None` unless a client can take them for nothing else: no path, address, archive or option.
    pub(crate) fn new(ecosystem: Ecosystem, name: &str, version: Option<&str>) -> Option<Self> {
        let version = version.map(str::trim).filter(|version| !matches!(*version, "" | "*"));
        let (name_form, version_form) = match ecosystem {
            Ecosystem::Pypi => (regex!(r"^[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?$"), regex!(r"^[ -~]+$")),
            Ecosystem::Npm => (
                regex!(r"^(@[a-z0-9][a-z0-9._-]*/)?[A-Za-z0-9][A-Za-z0-9._-]*$"),
                regex!(r"^([a-z][a-z0-9-]*|(([<>]=?|[=^~])? *v?[0-9][0-9A-Za-z.*+-]*( *\|\| *| - | +|$))+)$"),
            ),
            Ecosystem::Cargo => (
                regex!(r"^[A-Za-z][A-Za-z0-9_-]*$"),
                regex!(r"^(latest|(([<>]=?|[=^~])? *[0-9][0-9A-Za-z.*+-]*(, *|$))+)$"),
            ),
            Ecosystem::Go => return None,
        };
        let is_file = regex!(r"(?i)\.(whl|zip|egg|tar|tgz|tbz|txz|tlz|gz|bz2|xz|lz|lzma|txt|toml)$");
        let is_sound =
            |text: &str, form: &regex::Regex| text.len() <= 214 && form.is_match(text) && !is_file.is_match(text);
        let is_tag = |version: &str| {
            version == LATEST || ecosystem == Ecosystem::Npm && version.starts_with(char::is_alphabetic)
        };
        let is_version = |version: &str| {
            is_sound(version, version_form) && (is_tag(version) || Range::parse(ecosystem, version).is_some())
        };
        (is_sound(name, name_form) && version.is_none_or(is_version)).then(|| Self {
            ecosystem,
            name: if ecosystem == Ecosystem::Pypi { manifest::normalised(name) } else { name.to_owned() },
            version: version.map(str::to_owned),
            extras: Vec::new(),
            takes_prereleases: false,
        })
    }

    /// One argument of an install command, such as `kiln[glaze]>=1.2` or `@kiln/core@4`.
    pub(crate) fn written(ecosystem: Ecosystem, text: &str) -> Option<Self> {
        let text = text.trim();
        let at_sign = text.match_indices('@').find(|(at, _)| *at > 0);
        let (name, version) = at_sign.map_or((text, None), |(at, _)| (text[..at].trim(), Some(&text[at + 1..])));
        if ecosystem != Ecosystem::Pypi {
            return Self::new(ecosystem, name, version);
        }
        let spec = Self::required(&manifest::python_requirement(name)?)?;
        match version {
            Some(constraint) => spec.within(&from_poetry(constraint)),
            None => Some(spec),
        }
    }

    /// `None` for one that names an address.
    pub(super) fn required(requirement: &uv_pep508::Requirement) -> Option<Self> {
        let range = match &requirement.version_or_url {
            Some(VersionOrUrl::Url(_)) => return None,
            Some(VersionOrUrl::VersionSpecifier(range)) => Some(range.to_string().replace(' ', "")),
            None => None,
        };
        let extras = requirement.extras.iter().map(ToString::to_string).collect();
        Some(Self { extras, ..Self::new(Ecosystem::Pypi, requirement.name.as_ref(), range.as_deref())? })
    }

    /// The same package at a version that a person typed, where a full number means that very release.
    pub(crate) fn at(&self, version: &str) -> Option<Self> {
        let version = version.strip_prefix('v').filter(|rest| rest.starts_with(char::is_numeric)).unwrap_or(version);
        let sign = match self.ecosystem {
            Ecosystem::Pypi if version.starts_with(char::is_numeric) => "==",
            Ecosystem::Cargo if version.starts_with(char::is_numeric) => "=",
            _ => "",
        };
        self.within(&format!("{sign}{version}"))
    }

    /// The same package at a version in prose: `1.4+`, `1.4.x`, or `1.4` for all that start so.
    pub(crate) fn as_stated(&self, version: &str) -> Option<Self> {
        let number = version.trim().trim_start_matches('v').trim_end_matches('.').trim_end_matches(".x");
        match number.strip_suffix('+') {
            Some(lowest) => self.at(&format!(">={}", lowest.trim_end_matches(".x"))),
            None if self.ecosystem != Ecosystem::Pypi => self.at(number),
            None if regex!(r"^[0-9]+(\.[0-9]+)?$").is_match(number) => self.at(&format!("{number}.*")),
            None => self.within(&from_poetry(number)),
        }
    }

    /// The same package in a range as its registry writes it.
    pub(crate) fn within(&self, range: &str) -> Option<Self> {
        Some(Self { version: Self::new(self.ecosystem, &self.name, Some(range))?.version, ..self.clone() })
    }

    pub(crate) fn latest(&self) -> Self {
        Self { version: None, ..self.clone() }
    }

    /// The package alone, without anything that is asked of it.
    pub(crate) fn bare(&self) -> Self {
        Self { extras: Vec::new(), takes_prereleases: false, ..self.latest() }
    }

    /// The version or range; `None` for the latest.
    pub(crate) fn version(&self) -> Option<&str> {
        self.version.as_deref().filter(|version| *version != LATEST)
    }

    /// The same for people, without a sign before an exact version. `None` also for a tag such as `next`.
    pub(crate) fn range(&self) -> Option<&str> {
        self.exact().or(self.version()).filter(|range| range.contains(char::is_numeric))
    }

    /// The lowest version that it allows, if it has no upper bound.
    pub(crate) fn floor(&self) -> Option<Self> {
        self.at(self.version()?.strip_prefix(">=").filter(|_| self.is_open())?.trim())
    }

    /// Whether a version is written at all, if only as `latest`.
    pub(crate) fn has_version(&self) -> bool {
        self.version.is_some()
    }

    /// The one release that it can mean.
    pub(super) fn exact(&self) -> Option<&str> {
        let form = match self.ecosystem {
            Ecosystem::Pypi => regex!(r"^== *([0-9][0-9A-Za-z.!+]*)$"),
            Ecosystem::Npm => regex!(r"^=?v?([0-9]+\.[0-9]+\.[0-9]+[0-9A-Za-z.+-]*)$"),
            Ecosystem::Cargo | Ecosystem::Go => regex!(r"^= *([0-9]+\.[0-9]+\.[0-9]+[0-9A-Za-z.+-]*)$"),
        };
        Some(form.captures(self.version()?)?.get(1)?.as_str())
    }

    /// `None` for any release, and for a tag.
    pub(super) fn bounds(&self) -> Option<Range> {
        Range::parse(self.ecosystem, self.version().filter(|_| !self.is_tag())?)
    }

    /// Whether only its registry knows which version it means, as with `next`.
    pub(crate) fn is_tag(&self) -> bool {
        self.version().is_some_and(|version| regex!(r"^([a-uw-z]|v[^0-9])").is_match(version))
    }

    /// Whether it has no upper bound.
    pub(crate) fn is_open(&self) -> bool {
        !self.is_tag() && self.bounds().is_none_or(|range| range.is_open())
    }

    /// Whether `version` may be what it means.
    pub(crate) fn admits(&self, version: &str) -> bool {
        let version = || Version::parse(self.ecosystem, version);
        self.bounds().is_none_or(|range| version().is_some_and(|version| range.contains(&version)))
    }

    /// The first word of its name, which distributions that fill one package share.
    pub(super) fn family(&self) -> &str {
        self.name.split('-').next().unwrap_or_default()
    }

    pub(crate) fn is_named(&self, ecosystem: Ecosystem, name: &str) -> bool {
        let is_same = || match ecosystem {
            Ecosystem::Npm => self.name == name,
            _ => manifest::normalised(&self.name) == manifest::normalised(name),
        };
        self.ecosystem == ecosystem && is_same()
    }

    /// As far as the two names tell.
    pub(crate) fn may_have_program(&self, program: &str) -> bool {
        let (name, program) = (letters(&self.name), letters(program.trim_end_matches("cli")));
        program.len() > 1 && (name.contains(&program) || name.len() > 2 && program.contains(&name))
    }

    pub(super) fn resembles(&self, ecosystem: Ecosystem, import: &str) -> bool {
        self.ecosystem == ecosystem && resembles(ecosystem, &self.name, import)
    }

    /// Whether its name holds the last word of the dotted `module`, as `kiln-glazes` does that of `kiln.glaze`.
    pub(super) fn is_like(&self, module: &str) -> bool {
        let last = manifest::normalised(module.rsplit('.').next().unwrap_or_default());
        let last = last.trim_matches('-');
        ["-", "s-"].iter().any(|ending| format!("-{}-", self.name).contains(&format!("-{last}{ending}")))
    }

    pub(crate) fn registry(&self) -> &'static str {
        match self.ecosystem {
            Ecosystem::Pypi => "pypi",
            Ecosystem::Npm => "npm",
            Ecosystem::Cargo => "crate",
            Ecosystem::Go => "go",
        }
    }
}

/// A name without what sets one spelling of it apart from another.
pub(super) fn letters(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
}

/// Whether a package of this name is likely to supply `import`. It only chooses among packages that are named already.
pub(super) fn resembles(ecosystem: Ecosystem, package: &str, import: &str) -> bool {
    if ecosystem == Ecosystem::Npm {
        return package == import;
    }
    let whole = letters(package);
    let mut spellings = vec![whole.as_str()];
    if ecosystem == Ecosystem::Pypi {
        let affixes = ["python", "py"].into_iter();
        spellings.extend(affixes.flat_map(|affix| [whole.strip_prefix(affix), whole.strip_suffix(affix)]).flatten());
        spellings.extend(MODULES.iter().filter(|(name, _)| package.starts_with(name)).map(|(_, module)| module));
    }
    let ends = import.match_indices('.').map(|(dot, _)| dot).chain([import.len()]);
    ends.map(|end| letters(&import[..end])).any(|module| !module.is_empty() && spellings.contains(&module.as_str()))
}

impl FromStr for PackageSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = || {
            let (registry, release) = text.split_once(':')?;
            match registry.trim().to_lowercase().as_str() {
                "pypi" => Self::written(Ecosystem::Pypi, release),
                "npm" => Self::written(Ecosystem::Npm, release),
                "crate" => {
                    Self::written(Ecosystem::Cargo, release).and_then(|spec| spec.at(spec.version().unwrap_or("")))
                }
                _ => None,
            }
        };
        let forms = "pypi:NAME[==VERSION], npm:NAME[@VERSION] or crate:NAME[@VERSION]";
        parse().ok_or_else(|| Error::invalid(format!("`{text}` is not of the form {forms}"), "write it in that form"))
    }
}

impl fmt::Display for PackageSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.registry(), self.name)?;
        match (self.ecosystem, self.version()) {
            (_, None) => Ok(()),
            (Ecosystem::Pypi, Some(version)) => f.write_str(version),
            (_, Some(version)) => write!(f, "@{}", self.exact().unwrap_or(version)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Ecosystem, PackageSpec, resembles};

    #[test]
    fn a_name_and_a_version_are_read() {
        let cases = [
            (" PyPI: Kiln_Glaze[all] >=1.2, <2 ", "pypi:kiln-glaze>=1.2,<2"),
            ("pypi:kiln@1.2", "pypi:kiln==1.2"),
            ("pypi:kiln[all]@^1.2", "pypi:kiln>=1.2,==1.*"),
            ("pypi:kiln (>=1); extra == 'hot'", "pypi:kiln>=1"),
            ("npm:@kiln/core@^4 || ^5", "npm:@kiln/core@^4 || ^5"),
            ("npm:kiln@latest", "npm:kiln"),
            ("crate:kiln@1.2.3", "crate:kiln@1.2.3"),
        ];
        for (text, shown) in cases {
            assert_eq!(text.parse::<PackageSpec>().unwrap().to_string(), shown);
        }
    }

    #[test]
    fn nothing_else_is() {
        let names =
            ["", "-r", "--pre", ".", "..", "./a", "/a", "~/a", "a/b", "c:a", "a.whl", "a.tgz", "git+https://h/a"];
        let versions =
            ["a@.", "a@../b", "a@file:b", "a@npm:b", "a@b/c", "a@1.tgz", "a @ https://h/a", "a@1 --pre", "a@1\"\n"];
        for registry in ["pypi", "npm", "crate"] {
            for text in names.iter().chain(&versions) {
                assert!(format!("{registry}:{text}").parse::<PackageSpec>().is_err(), "{registry}:{text}");
            }
        }
    }

    #[test]
    fn a_package_resembles_its_modules_and_no_others() {
        for (package, import) in [("pyyaml", "yaml"), ("biopython", "Bio.Seq"), ("kiln-glaze", "kiln.glaze.tin")] {
            assert!(resembles(Ecosystem::Pypi, package, import), "{package}");
        }
        for (package, import) in [("typing-extensions", "typing"), ("requests", "re"), ("py", ".")] {
            assert!(!resembles(Ecosystem::Pypi, package, import), "{package}");
        }
    }
}
