//! What a skill's examples were checked against, and what of them was left out.

use super::results::{Exclusion, InstalledPackage, SkillReport};
use crate::api::examples::Release;
use crate::base::limits;
use crate::base::text::counted;
use crate::rules::examples::ExampleReach;
use crate::skill::Skill;
use crate::source::{Nature, PackageSpec, Supply};

impl InstalledPackage {
    fn of(release: &Release, named: &[PackageSpec]) -> Self {
        let is_other = |spec: &&PackageSpec| {
            release.installed.is_some_and(|(ecosystem, _)| spec.is_named(ecosystem, &release.name))
                && release.version.as_deref().is_some_and(|version| !spec.admits(Some(version)))
        };
        Self {
            name: release.name.clone(),
            version: release.version.clone(),
            downloaded: release.installed.is_some_and(|(_, nature)| nature == Nature::Download),
            skill_names: named.iter().find(is_other).and_then(PackageSpec::range).map(str::to_owned),
        }
    }
}

impl SkillReport {
    pub(super) fn note_reach(&mut self, reach: &ExampleReach, supply: &Supply) {
        let wishes = &supply.wishes;
        self.packages = reach.installed.iter().map(|release| InstalledPackage::of(release, &wishes.named)).collect();
        self.packages.dedup();
        for failed in supply.unavailable() {
            self.exclude(Exclusion::new(format!("the package {}", failed.spec), failed.cause.to_string()));
        }
        if !reach.not_at_hand.is_empty() {
            let names = Vec::from_iter(reach.not_at_hand.iter().map(String::as_str)).join(", ");
            self.could_fetch = wishes.own.is_some() && !wishes.fetch && !wishes.named.is_empty();
            let reason = if self.could_fetch {
                "not at hand; pass --fetch for the packages that the skill names, or --environment DIR"
            } else {
                "not at hand; for any that is a package, pass --package or --environment DIR"
            };
            self.exclude(Exclusion::new(format!("what the examples use of {names}"), reason));
        }
        if !reach.unread.is_empty() {
            let count =
                |(tag, count): (&String, &usize)| format!("{count} {}", if tag.is_empty() { "untagged" } else { tag });
            let tags = Vec::from_iter(reach.unread.iter().map(count)).join(", ");
            let what = format!("{} ({tags})", counted(reach.unread.values().sum(), "fence"));
            self.exclude(Exclusion::new(what, "only Python, TypeScript, JavaScript, Rust and Go are read as examples"));
        }
        if reach.disclaimed > 0 {
            let what = format!("the marked code in {}", counted(reach.disclaimed, "example"));
            self.exclude(Exclusion::new(what, "it is shown as wrong or for another version, or is to be ignored"));
        }
        for place in &reach.past_limit {
            let reason = format!("it is nested deeper than the limit of {}, or too slow to parse", limits::NESTING);
            self.exclude(Exclusion::new(format!("part of the example at {}:{}", place.file, place.line), reason));
        }
    }

    /// Notes whether the skill holds anything that a source could bear out.
    pub(super) fn note_substance(&mut self, skill: &Skill, reach: &ExampleReach) {
        let has_library_code =
            self.claims.examples.total() > 0 || !reach.not_at_hand.is_empty() || !reach.past_limit.is_empty();
        self.nothing_to_verify =
            !self.claims.any_verified() && (skill.is_docs_only() || skill.is_plain() && !has_library_code);
    }

    /// A skill is audited again after a fix.
    fn exclude(&mut self, exclusion: Exclusion) {
        if !self.excluded.contains(&exclusion) {
            self.excluded.push(exclusion);
        }
    }
}
