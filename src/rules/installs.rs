//! Whether the packages in a skill's install commands exist.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::finding::{Finding, Location};
use super::registry::Rule;
use crate::base::limits;
use crate::skill::requirements::Install;
use crate::source::{Environment, Failure, PackageSpec, Supply};

#[derive(Default)]
pub(crate) struct Installs {
    pub(crate) findings: Vec<Finding>,
    /// The packages on which the registry gave no answer.
    pub(crate) unconfirmed: Vec<(PackageSpec, Failure)>,
}

pub(crate) fn check(context: &Context<'_>, supply: &Supply) -> Installs {
    if !supply.wishes().fetch {
        return Installs::default();
    }
    let (skill, mut found) = (context.skill, Installs::default());
    let sources = Environment::of(context.sources);
    let is_at_hand = |spec: &PackageSpec| {
        let own = sources.own_packages(spec.ecosystem);
        own.iter().filter_map(|package| package.name()).any(|name| spec.is_named(spec.ecosystem, name))
            || supply
                .environments()
                .filter(|place| place.ecosystem == spec.ecosystem)
                .any(|place| place.version_of(&spec.name).is_some_and(|version| spec.admits(&version)))
    };
    let (installs, mut seen) = (skill.requirements().installs, FxHashSet::default());
    let specs: Vec<_> = installs
        .iter()
        .map(|install| &install.spec)
        .filter(|spec| seen.insert(spec.to_string()) && !is_at_hand(spec))
        .collect();
    let confirm = |(index, spec): (usize, &&PackageSpec)| {
        let answer = if index < limits::DOWNLOADS { supply.downloads.confirm(spec) } else { Err(Failure::Limit) };
        Some(((*spec).clone(), answer.err()?))
    };
    let failures: Vec<_> = specs.par_iter().enumerate().filter_map(confirm).collect();
    let mut missing = FxHashMap::default();
    for (spec, failure) in failures {
        match failure {
            Failure::UnknownPackage => {
                _ = missing.insert(spec.to_string(), format!("the registry has no package `{}`", spec.name))
            }
            Failure::UnknownVersion if let Some(version) = spec.version() => {
                missing.insert(
                    spec.to_string(),
                    format!("the registry has no release of `{}` that fits `{version}`", spec.name),
                );
            }
            other => found.unconfirmed.push((spec, other)),
        }
    }
    let mut first_of = FxHashMap::default();
    for Install { spec, page, span } in &installs {
        let Some(message) = missing.get(&spec.to_string()) else { continue };
        let index = *first_of.entry(message).or_insert(found.findings.len());
        match found.findings.get_mut(index) {
            Some(first) => first.repeats.push(Location::of(skill, &page.document, span.start)),
            None => found
                .findings
                .push(Finding::new(Rule::PackageMissing, skill, &page.document, span, message).about(&spec.name)),
        }
    }
    found
}
