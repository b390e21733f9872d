//! `drift` of a skill that SKF did not write: its examples at the versions that it names, and at later ones.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::results::{DriftReport, Exclusion, ReleaseRange, SkillReport};
use crate::base::error::{Error, Result};
use crate::base::text::mentions;
use crate::drift::{Change, ChangeCategory, Commits, Drift, DriftScore, Focus, Survey, broken_uses};
use crate::rules::context::Context;
use crate::rules::examples::{self, ExampleReach};
use crate::rules::finding::{Finding, Location};
use crate::rules::implied::imply_map;
use crate::rules::registry::Rule;
use crate::skill::{Layout, Skill};
use crate::source::{Installed, PackageSpec, Revision, Source, SourceOptions, Store, Supply, Wishes};

/// What all skills of a run share.
pub(super) struct Upgrade<'a> {
    pub(super) store: &'a Arc<Store>,
    pub(super) options: &'a SourceOptions,
    pub(super) to: &'a Revision,
    pub(super) all_checks: bool,
}

impl Upgrade<'_> {
    pub(super) fn compare(&self, skill: &Skill, report: &mut SkillReport) -> Result<()> {
        let supply = |named| Supply::new(self.store, Wishes { named, fetch: self.options.fetch, ..Wishes::default() });
        let named: Vec<_> = skill.named_packages().into_iter().map(|spec| spec.floor().unwrap_or(spec)).collect();
        let old_supply = supply(named.clone());
        let old_context = Context::new(skill, &[], self.options).with(&old_supply);
        let old = examples::check(&old_context, &[], &[]);
        report.is_plain = true;
        report.note_reach(skill, &old.reach, &old_supply);

        let in_use = named.iter().filter(|spec| spec.version().is_some());
        let mut moving: Vec<_> = in_use.filter_map(|spec| Some((spec, version_read(&old.reach, spec)?))).collect();
        if let Revision::Named(_) = self.to {
            // A version is of one package: the one that the skill is named after, or else the first.
            moving.sort_by_key(|(spec, _)| !mentions(&skill.layout.name, &spec.name));
            moving.truncate(1);
        }
        let mut later = named.clone();
        for spec in &mut later {
            if let Some((_, from)) = moving.iter().find(|(moved, _)| *moved == spec) {
                *spec = self.later(spec, from)?;
            }
        }
        let new_supply = supply(later);
        let new_context = Context::new(skill, &[], self.options).with(&new_supply);
        let new = examples::check(&new_context, &[], &[]);
        report.note_reach(skill, &new.reach, &new_supply);
        report.packages.clear();

        let range = |(spec, from): &(&PackageSpec, &str)| {
            let to = version_read(&new.reach, spec)?.to_owned();
            Some(ReleaseRange { package: spec.name.clone(), from: (*from).to_owned(), to })
        };
        let releases: Vec<_> = moving.iter().filter_map(range).collect();
        let mut found = broken_uses(skill, &old, new.findings);
        let line_of = |location: &Location| (location.file.clone(), location.line);
        let in_examples: FxHashSet<_> =
            old.checks.iter().map(|check| line_of(&check.to_check(skill).location)).collect();
        for (spec, _) in &moving {
            let [Some(from), Some(to)] =
                [&old_supply, &new_supply].map(|own| own.asked_for(spec.ecosystem, &spec.name))
            else {
                continue;
            };
            // Whether an example's name is still there has been settled by evaluating it.
            let is_news = |change: &Change| {
                change.category == ChangeCategory::DefaultValue
                    || change.rule == Rule::WordRemoved
                    || change.rule == Rule::ExportRemoved
                        && change.old.is_some()
                        && !change.mentions.iter().any(|line| in_examples.contains(&line_of(&line.location)))
            };
            found.extend(
                self.declared_changes(&skill.layout, from, to)?.into_iter().filter(|(change, _)| is_news(change)),
            );
        }
        found.sort_by_key(|(change, _)| (Reverse(change.severity), change.rule));
        let (changes, findings): (Vec<_>, _) = found.into_iter().unzip();
        report.conclude(skill, &new.checks, findings, self.all_checks);
        report.note_substance(skill, &new.reach);
        if releases.is_empty() && !report.nothing_to_verify {
            let reason = match self.options.fetch {
                true => "the skill names no version, or none that could be had, of a package that its examples use",
                false => "pass --fetch to get the versions that the skill names, and the later ones",
            };
            report.could_fetch = !self.options.fetch;
            report.excluded.push(Exclusion::new("the history of its packages", reason));
            // What holds in one version says nothing of drift.
            (report.claims, report.checks) = Default::default();
        }
        let drift_score = (!releases.is_empty()).then(|| DriftScore::of(&changes));
        report.drift = Some(DriftReport { drift_score, changes, releases, ..DriftReport::default() });
        Ok(())
    }

    /// What has become of all that the pages name, cite and use, with two releases in the place of two commits.
    fn declared_changes(&self, layout: &Layout, from: &Installed, to: &Installed) -> Result<Vec<(Change, Finding)>> {
        if Arc::ptr_eq(&from.tree, &to.tree) {
            return Ok(Vec::new());
        }
        let (mut skill, [old, new]) =
            (Skill::load_any(layout)?, [from, to].map(|release| [Source::of_release(release)]));
        imply_map(&mut skill, &old, self.options);
        let context = Context::new(&skill, &old, self.options);
        let commits = Vec::from_iter(Commits::new(&context, &old[0], &new[0]));
        let drift = Drift::measure(&Survey::new(&context, &commits, &new), &Focus::All);
        Ok(drift.changes(&skill).into_iter().zip(drift.findings(&skill)).collect())
    }

    fn later(&self, spec: &PackageSpec, from: &str) -> Result<PackageSpec> {
        // A pre-release may be ahead of the latest release.
        let version = if let Revision::Named(version) = self.to { version.clone() } else { format!(">={from}") };
        spec.at(&version).ok_or_else(|| {
            Error::invalid(format!("`{version}` is no version of {}", spec.name), "give --to a version, or `latest`")
        })
    }
}

fn version_read<'r>(reach: &'r ExampleReach, spec: &PackageSpec) -> Option<&'r str> {
    let mut releases = reach.installed.iter();
    releases
        .find(|release| release.installed.is_some_and(|(ecosystem, _)| spec.is_named(ecosystem, &release.name)))?
        .version
        .as_deref()
}
