//! What a skill's examples were checked against, and what of them was left out.

use std::collections::BTreeSet;

use super::results::{EXCLUDED, Exclusion, InstalledPackage, SkillReport};
use crate::base::limits;
use crate::base::text::counted;
use crate::rules::kinds::Reach;
use crate::semantic::examples::Release;
use crate::skill::Skill;
use crate::source::{Failure, PackageSpec, Pin, Role, Supply, Wishes};

/// The examples that are named where many do not parse.
const PLACES: usize = 3;
/// The files or programs that are named for one reason.
const NAMES: usize = 100;

impl InstalledPackage {
    pub(super) fn of(release: &Release, wishes: &Wishes) -> Self {
        let meant = release.installed.and_then(|(ecosystem, _)| wishes.meant(ecosystem, &release.name));
        let other = meant.filter(|meant| release.version.as_deref().is_some_and(|version| !meant.admits(version)));
        Self {
            name: release.name.clone(),
            version: release.version.clone(),
            downloaded: release.is_downloaded(),
            skill_names: other.as_ref().and_then(PackageSpec::range).map(str::to_owned),
        }
    }
}

impl SkillReport {
    pub(super) fn note_reach(&mut self, skill: &Skill, reach: &Reach, supply: &Supply) {
        for link in &skill.unfollowed {
            self.exclude(Exclusion::new(skill.shown(&link.path), link.reason));
        }
        let excluded = skill.documents().filter(|file| skill.layout.only.is_none() && !skill.is_audited(&file.path));
        self.exclude_all("", &excluded.map(|file| skill.shown(&file.path)).collect(), EXCLUDED);
        self.has_unread_pages = !skill.unfollowed.is_empty() || skill.bundle.has_unreadable();
        let wishes = supply.wishes();
        self.note_releases(reach, supply);
        if !reach.not_at_hand.is_empty() {
            let names = Vec::from_iter(reach.not_at_hand.iter().map(String::as_str)).join(", ");
            self.could_fetch |= wishes.own.is_some() && !wishes.fetch && !wishes.named.is_empty();
            let reason = if self.could_fetch {
                "not at hand; pass --fetch for the packages that the skill names, or --environment DIR"
            } else {
                "not at hand; for any that is a package, pass --package or --environment DIR"
            };
            self.exclude(Exclusion::new(format!("what the examples use of {names}"), reason));
        }
        self.note_unread(skill, reach, wishes);
        if !reach.unread.is_empty() {
            let count =
                |(tag, count): (&String, &usize)| format!("{count} {}", if tag.is_empty() { "untagged" } else { tag });
            let tags = Vec::from_iter(reach.unread.iter().map(count)).join(", ");
            let what = format!("{} ({tags})", counted(reach.unread.values().sum(), "fence"));
            self.exclude(Exclusion::new(what, "only shell, Python, TypeScript, JavaScript, Rust and Go are read"));
        }
        if !reach.unparsed.is_empty() {
            let places = reach.unparsed.iter().take(PLACES).map(|place| format!("{}:{}", place.file, place.line));
            let more = if reach.unparsed.len() > PLACES { ", …" } else { "" };
            let what = format!(
                "part of {} ({}{more})",
                counted(reach.unparsed.len(), "example"),
                Vec::from_iter(places).join(", ")
            );
            self.exclude(Exclusion::new(what, "it does not parse there, so only the rest is checked"));
        }
        for place in &reach.past_limit {
            let reason = format!("it is nested deeper than the limit of {}, or too slow to parse", limits::NESTING);
            self.exclude(Exclusion::new(format!("part of the example at {}:{}", place.file, place.line), reason));
        }
    }

    /// Notes which releases were read, and which were meant and were not.
    fn note_releases(&mut self, reach: &Reach, supply: &Supply) {
        let (wishes, unavailable) = (supply.wishes(), supply.downloads.unavailable());
        let is_read = |spec: &PackageSpec| reach.read.iter().any(|name| spec.is_named(spec.ecosystem, name));
        let is_missed = !reach.not_at_hand.is_empty() || !unavailable.is_empty();
        let is_run = |spec: &PackageSpec| reach.unread_programs.iter().any(|name| spec.is_named(spec.ecosystem, name));
        self.lacking_packages = wishes
            .named_specs()
            .filter(|spec| (is_missed || is_run(spec)) && !is_read(spec))
            .map(|spec| spec.name.clone())
            .collect();
        self.packages = reach.installed.iter().map(|release| InstalledPackage::of(release, wishes)).collect();
        self.packages.dedup();
        for failed in unavailable {
            self.has_failed_download |= failed.cause.is_transient();
            self.exclude(Exclusion::new(format!("the package {}", failed.spec), failed.cause.to_string()));
        }
        for release in &reach.installed {
            let Some(meant) = release.version.as_ref().and_then(|version| wishes.misfit(&release.name, version)) else {
                continue;
            };
            let is_named = wishes.named_specs().any(|named| *named == meant);
            let cure = if is_named { "--fetch".into() } else { format!("--package '{meant}'") };
            let reason = format!("{release} is installed, and refutes nothing about another version; pass {cure}");
            self.exclude(Exclusion::new(format!("the package {meant}"), reason));
            self.could_fetch |= is_named;
            self.lacking_packages.push(meant.name);
        }
        let is_floating = |pin: &Pin| {
            pin.role == Role::Named
                && !wishes.pins.0.contains(pin)
                && !wishes.requested.iter().any(|spec| pin.is_of(spec))
        };
        for pin in supply.downloads.pins().into_iter().filter(|pin| wishes.has_lock && is_floating(pin)) {
            self.exclude(Exclusion::new(
                format!("the lock, for {}", pin.package),
                "it has no release that fits; run `skf-audit lock`",
            ));
        }
    }

    /// Notes the programs, extras and files that were not read.
    fn note_unread(&mut self, skill: &Skill, reach: &Reach, wishes: &Wishes) {
        let is_named = |name: &String| wishes.named_specs().any(|spec| spec.may_have_program(name));
        let may_fetch = wishes.own.is_some() && !wishes.fetch;
        for (what, names) in [("command lines", &reach.unread_programs), ("extras", &reach.unread_extras)] {
            let could_fetch = may_fetch && names.iter().any(is_named);
            let cure = if could_fetch {
                "--fetch for the packages that the skill names"
            } else {
                "--package or --environment DIR for any that a package has"
            };
            self.could_fetch |= could_fetch;
            self.exclude_all(&format!("the {what} of "), names, &format!("not at hand; pass {cure}"));
        }
        for (reason, files) in skill.bundle.unread.iter().filter(|_| skill.layout.only.is_none()) {
            self.exclude_all("", files, reason);
        }
        self.exclude_all("", &reach.templates, "does not parse, so it is taken for a template");
        for (spec, cause) in &reach.unconfirmed {
            self.has_failed_download |= matches!(cause, Failure::Unreachable(_) | Failure::TooSlow(_));
            self.exclude(Exclusion::new(format!("the package {spec}"), cause.to_string()));
        }
    }

    fn exclude_all(&mut self, lead: &str, names: &BTreeSet<String>, reason: &str) {
        let shown = Vec::from_iter(names.iter().take(NAMES).map(String::as_str)).join(", ");
        let more = names.len().checked_sub(NAMES).filter(|more| *more > 0).map(|more| format!(" and {more} more"));
        if !names.is_empty() {
            self.exclude(Exclusion::new(format!("{lead}{shown}{}", more.unwrap_or_default()), reason));
        }
    }

    /// Notes whether the skill holds anything that a source could bear out. A project's instructions are about its own
    /// code, and so must not keep its skills from passing.
    pub(super) fn note_substance(&mut self, skill: &Skill, reach: &Reach) {
        let has_library_code =
            self.claims.examples.total() > 0 || !reach.not_at_hand.is_empty() || !reach.past_limit.is_empty();
        self.nothing_to_verify = !self.claims.any_verified()
            && (skill.is_docs_only() || skill.layout.is_instructions() || skill.is_plain() && !has_library_code);
    }

    /// A skill is audited again after a fix.
    fn exclude(&mut self, exclusion: Exclusion) {
        if !self.excluded.contains(&exclusion) {
            self.excluded.push(exclusion);
        }
    }
}
