//! The settings with which a skill points its reader's client at another index.

use crate::base::regex;
use crate::source::{Ecosystem, PackageSpec};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct OwnIndex {
    ecosystem: Ecosystem,
    /// An npm registry may be for one `@scope` only.
    scope: Option<String>,
}

impl OwnIndex {
    /// The one that a line of shell or of a configuration file sets.
    pub(super) fn set_by(line: &str) -> Option<Self> {
        if !regex!(r"(?i-u)index|regist|pypi|find[-_]links|source|replace-with|scopes|--tool ").is_match(line) {
            return None;
        }
        let setting = regex!(
            r#"(?xi-u)
              (?<pypi> \b (?: (?:PIP|UV)_ (?:EXTRA_|DEFAULT_|NO_)? (?:INDEX(?:_URL)?|FIND_LINKS) | PIPENV_PYPI_MIRROR | PDM_PYPI_URL )
                       (?: \ *[=:] | \ +["']?http )
                     | (?:^|[\s.]) (?:extra-)? (?:index-url|find-links) \b
                     | \b poetry\ source\ add | \b pdm\ config [\ -~]* \ pypi\. | \b tool\.(?:uv\.index|poetry\.source|pdm\.source)
                     | --tool\ pip \b )
            | (?<cargo> \b CARGO_REGISTRY_DEFAULT \ *= | ^ \s* replace-with \ *= )
            | \b (?:NPM_CONFIG|YARN|YARN_NPM|BUN_CONFIG)_REGISTRY(?:_SERVER)? (?: \ *[=:] | \ +["']?http )
            | \b npmRegistryServer \b | \[install\.scopes\] | --tool\ npm \b
            | (?: ^ \s* | \b echo\ +["']? | \b set\ +["']? ) (?: (?<scope> @[\w.-]+ ) : )? registry [\ =] [\ ="']* (?:http|\$)"#
        );
        let found = setting.captures(line)?;
        let ecosystem = match (found.name("pypi"), found.name("cargo")) {
            (Some(_), _) => Ecosystem::Pypi,
            (_, Some(_)) => Ecosystem::Cargo,
            _ => Ecosystem::Npm,
        };
        Some(Self { ecosystem, scope: found.name("scope").map(|scope| scope.as_str().to_owned()) })
    }

    /// Those that would serve `spec`, if they were set.
    pub(super) fn serving(spec: &PackageSpec) -> [Self; 2] {
        let scope = spec.name.split_once('/').map(|(scope, _)| scope.to_owned());
        [None, scope].map(|scope| Self { ecosystem: spec.ecosystem, scope })
    }
}
