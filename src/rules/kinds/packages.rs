//! Whether the packages in a skill's install commands exist.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::case::Case;
use super::examined::{Cause, Examined};
use super::kind::Kind;
use crate::base::limits;
use crate::rules::finding::Finding;
use crate::rules::registry::Rule;
use crate::skill::requirements::Install;
use crate::source::{Environment, Failure, PackageSpec};

pub(super) struct Packages;

impl Kind for Packages {
    type Claim<'c, 'a: 'c> = &'c Install<'a>;

    fn read<'c, 'a>(case: &'c Case<'c, 'a>) -> Vec<&'c Install<'a>> {
        let may_ask = case.context.supply.is_some_and(|supply| supply.wishes().fetch);
        may_ask.then(|| case.reading.installs()).into_iter().flatten().collect()
    }

    fn judge<'c, 'a>(case: &'c Case<'c, 'a>, installs: Vec<&'c Install<'a>>) -> Examined<'a> {
        let (mut examined, sources) = (Examined::default(), Environment::of(case.context.sources));
        let Some(supply) = case.context.supply else { return examined };
        let is_at_hand = |spec: &PackageSpec| {
            let own = sources.own_packages(spec.ecosystem);
            own.iter().filter_map(|package| package.name()).any(|name| spec.is_named(spec.ecosystem, name))
                || supply
                    .environments()
                    .filter(|place| place.ecosystem == spec.ecosystem)
                    .any(|place| place.version_of(&spec.name).is_some_and(|version| spec.admits(&version)))
        };
        let (specs, mut seen) = (installs.iter().map(|install| &install.spec), FxHashSet::default());
        let specs: Vec<_> = specs.filter(|spec| seen.insert(spec.to_string()) && !is_at_hand(spec)).collect();
        let confirm = |(index, spec): (usize, &&PackageSpec)| {
            let answer = if index < limits::DOWNLOADS { supply.downloads.confirm(spec) } else { Err(Failure::Limit) };
            Some(((*spec).clone(), answer.err()?))
        };
        let mut missing = FxHashMap::default();
        for (spec, failure) in specs.par_iter().enumerate().filter_map(confirm).collect::<Vec<_>>() {
            match denial(&spec, &failure) {
                Some(message) => _ = missing.insert(spec.to_string(), message),
                None => examined.reach.unconfirmed.push((spec, failure)),
            }
        }
        for Install { spec, page, span } in installs {
            let Some(message) = missing.get(&spec.to_string()) else { continue };
            let finding = Finding::new(Rule::PackageMissing, case.skill, &page.document, span, message);
            let finding = Finding { fault: Some(spec.to_string()), ..finding.about(&spec.name) };
            examined.add_finding(finding, Cause::Message(message.clone()));
        }
        examined
    }
}

/// `None` unless the registry says that there is no such thing.
fn denial(spec: &PackageSpec, failure: &Failure) -> Option<String> {
    match failure {
        Failure::UnknownPackage => Some(format!("the registry has no package `{}`", spec.name)),
        Failure::UnknownVersion => {
            Some(format!("the registry has no release of `{}` that fits `{}`", spec.name, spec.version()?))
        }
        _ => None,
    }
}
