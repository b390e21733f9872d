//! What a Python release requires, for a reader with a current CPython on Linux: the same on every machine.

use std::sync::LazyLock;

use uv_normalize::ExtraName;
use uv_pep508::{MarkerEnvironment, MarkerEnvironmentBuilder, Requirement};

use super::spec::PackageSpec;
use crate::source::manifest::python_requirement;

static READER: LazyLock<MarkerEnvironment> = LazyLock::new(|| {
    let reader = MarkerEnvironmentBuilder {
        implementation_name: "cpython",
        implementation_version: "3.15.0",
        os_name: "posix",
        platform_machine: "x86_64",
        platform_python_implementation: "CPython",
        platform_release: "",
        platform_system: "Linux",
        platform_version: "",
        python_full_version: "3.15.0",
        python_version: "3.15",
        sys_platform: "linux",
    };
    reader.try_into().expect("its versions are well-formed")
});

/// The `Requires-Dist` lines of one release.
#[derive(Default)]
pub(super) struct Requirements(Vec<Requirement>);

impl Requirements {
    pub(super) fn parse<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        Self(lines.into_iter().filter_map(python_requirement).collect())
    }

    /// What an install of `package` brings along, with its extras.
    pub(super) fn of(&self, package: &PackageSpec) -> Vec<PackageSpec> {
        let mut extras: Vec<ExtraName> = package.extras.iter().filter_map(|extra| extra.parse().ok()).collect();
        loop {
            let active = self.0.iter().filter(|line| line.evaluate_markers(&READER, &extras));
            // An extra such as `all` names the others through the package itself.
            let (own, others): (Vec<_>, Vec<_>) = active.partition(|line| line.name.as_ref() == package.name);
            match own.iter().flat_map(|line| &line.extras).find(|extra| !extras.contains(extra)) {
                Some(extra) => extras.push(extra.clone()),
                None => return others.into_iter().filter_map(PackageSpec::required).collect(),
            }
        }
    }

    /// What it may require with any extra. The lines that hold for the reader come first.
    pub(super) fn possible(&self) -> Vec<PackageSpec> {
        let mut lines: Vec<_> = self.0.iter().collect();
        lines.sort_by_key(|line| !line.marker.without_extras().evaluate(&READER, &[]));
        lines.into_iter().filter_map(PackageSpec::required).collect()
    }
}
