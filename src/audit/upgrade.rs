//! `drift` of a skill that SKF did not write: its examples at the versions that it names, and at later ones.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::lock::settled_pins;
use super::results::{DriftReport, Exclusion, ReleaseRange, SkillReport};
use crate::base::error::{Error, Result};
use crate::base::text::mentions;
use crate::drift::{
    Change, ChangeCategory, Commits, Drift, DriftScore, Focus, Obstacle, Survey, broken_uses, undecided_breaks,
};
use crate::rules::check::{Check, CheckRef};
use crate::rules::context::Context;
use crate::rules::examine_paired_uses;
use crate::rules::finding::{Finding, Location};
use crate::rules::implied::imply_map;
use crate::rules::kinds::Reach;
use crate::rules::registry::Rule;
use crate::skill::{Layout, Skill};
use crate::source::{
    Installed, Locking, Named, PackageSpec, Pins, Revision, Role, Source, SourceOptions, Store, Supply, Version, Wishes,
};

/// What all skills of a run share.
pub(super) struct Upgrade<'a> {
    pub(super) store: &'a Arc<Store>,
    pub(super) options: &'a SourceOptions,
    pub(super) to: &'a Revision,
    pub(super) all_checks: bool,
}

/// What a lock would move to.
pub(super) struct Later {
    pub(super) pins: Result<Pins>,
    /// What the skill itself names.
    pub(super) written: Vec<Named>,
    /// The uses that fail there, and may have worked before.
    pub(super) undecided: Vec<Obstacle>,
}

impl Upgrade<'_> {
    /// `pins` are the lock's.
    pub(super) fn compare(&self, skill: &Skill, pins: &Pins, report: &mut SkillReport) -> Result<Later> {
        let supply = |named, pins, locking| {
            Supply::new(self.store, Wishes { named, pins, locking, fetch: self.options.fetch, ..Wishes::default() })
        };
        let (named, fetch) = (skill.requirements().named, self.options.fetch);
        let mut wishes = Wishes { named, pins: pins.clone(), fetch, ..Wishes::default() };
        wishes.drop_unpublished_versions(self.store);
        let written = wishes.named;
        let earliest = |named: &Named| {
            let pinned = pins.of(&named.spec, Role::Named).and_then(|pin| named.spec.at(&pin.version));
            Named { spec: pinned.or_else(|| named.spec.floor()).unwrap_or_else(|| named.spec.clone()), ..named.clone() }
        };
        let named: Vec<_> = written.iter().map(earliest).collect();
        let old_supply = supply(named.clone(), pins.clone(), self.options.locking);
        let old_context = Context::new(skill, &[], self.options).with(&old_supply);
        let old = examine_paired_uses(&old_context);
        old_supply.downloads.require_named()?;
        report.is_plain = true;
        report.note_reach(skill, &old.reach, &old_supply);

        let in_use = named.iter().map(|named| &named.spec).filter(|spec| spec.version().is_some());
        let mut moving: Vec<_> = in_use.filter_map(|spec| Some((spec, version_read(&old.reach, spec)?))).collect();
        if let Revision::Named(_) = self.to {
            // A version is of one package: the one that the skill is named after, or else the first.
            moving.sort_by_key(|(spec, _)| !mentions(&skill.layout.name, &spec.name));
            moving.truncate(1);
        }
        let mut later = named.clone();
        for Named { spec, .. } in &mut later {
            if let Some((_, from)) = moving.iter().find(|(moved, _)| *moved == spec) {
                *spec = self.later(spec, from)?;
            }
        }
        let mut kept = pins.clone();
        kept.0.retain(|pin| pin.role == Role::Named && !moving.iter().any(|(spec, _)| pin.is_of(spec)));
        let new_supply = supply(later, kept, Locking::Preferred);
        let new_context = Context::new(skill, &[], self.options).with(&new_supply);
        let new = examine_paired_uses(&new_context);
        report.note_reach(skill, &new.reach, &new_supply);
        report.packages.clear();

        let range = |(spec, from): &(&PackageSpec, &str)| {
            let to = version_read(&new.reach, spec)?.to_owned();
            Some(ReleaseRange { package: spec.name.clone(), from: (*from).to_owned(), to })
        };
        let releases: Vec<_> = moving.iter().filter_map(range).collect();
        report.lacks_a_later_release = releases.len() < moving.len();
        let mut found = broken_uses(skill, &old, &new);
        let line_of = |location: &Location| (location.file.clone(), location.line);
        let in_examples: FxHashSet<_> =
            old.checks.iter().map(|check| line_of(&check.to_check(skill).location)).collect();
        let broken: BTreeSet<_> = found.iter().flat_map(|(it, _)| &it.mentions).map(|it| it.location.clone()).collect();
        for (spec, _) in &moving {
            let [Some(from), Some(to)] =
                [&old_supply, &new_supply].map(|own| own.asked_for(spec.ecosystem, &spec.name))
            else {
                continue;
            };
            // Whether an example's name is still there has been settled by evaluating it.
            let is_news = |change: &Change| {
                change.category == ChangeCategory::DefaultValue
                    || change.rule == Rule::WordRemoved && !broken.contains(&change.mentions[0].location)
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
        let undecided = report.note_undecided(skill, &undecided_breaks(&old, &new));
        if moving.is_empty() && !report.nothing_to_verify {
            let reason = match self.options.fetch {
                true if !pins.0.is_empty() => "no locked release that its examples use can be read",
                true => {
                    "no version that could be had is named or locked for a package that its examples use; run `skf-audit lock`"
                }
                false => "pass --fetch to get the versions that the skill names, and the later ones",
            };
            report.could_fetch = !self.options.fetch;
            report.excluded.push(Exclusion::new("the history of its packages", reason));
        }
        if releases.is_empty() {
            // With no later release to compare, the claims of the one that was read must not make a pass.
            (report.claims, report.checks) = Default::default();
        }
        let drift_score = (!releases.is_empty()).then(|| DriftScore::of(&changes));
        report.drift = Some(DriftReport { drift_score, changes, releases, ..DriftReport::default() });
        Ok(Later { pins: settled_pins(&new_supply), written, undecided })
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
        let later = spec.at(&version).ok_or_else(|| {
            Error::invalid(format!("`{version}` is no version of {}", spec.name), "give --to a version, or `latest`")
        })?;
        let [from_number, to_number] = [from, &version].map(|text| Version::parse(spec.ecosystem, text));
        if to_number.is_some_and(|to| Some(to) < from_number) {
            let problem = format!("{} {version} is older than {from}, which the skill is at", spec.name);
            return Err(Error::invalid(problem, "give --to a later version, or `latest`"));
        }
        Ok(later)
    }
}

impl SkillReport {
    /// Lists them as unproved, and gives what they put in the way of a repin.
    fn note_undecided(&mut self, skill: &Skill, breaks: &[CheckRef<'_>]) -> Vec<Obstacle> {
        let audited = breaks.iter().filter(|check| skill.is_audited(&check.place.0.path));
        let checks: Vec<_> = audited.map(|check| check.to_check(skill)).collect();
        let obstacle =
            |it: &Check| Obstacle { location: it.location.clone(), reason: it.reason.clone().unwrap_or_default() };
        let obstacles = checks.iter().map(obstacle).collect();
        self.has_undecided_break = !checks.is_empty();
        self.checks.extend(checks);
        obstacles
    }
}

fn version_read<'r>(reach: &'r Reach, spec: &PackageSpec) -> Option<&'r str> {
    let mut releases = reach.installed.iter();
    releases
        .find(|release| release.installed.is_some_and(|(ecosystem, _)| spec.is_named(ecosystem, &release.name)))?
        .version
        .as_deref()
}
