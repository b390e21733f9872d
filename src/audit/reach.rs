//! What a skill's examples were checked against, and what of them was left out.

use super::results::{Exclusion, InstalledPackage, SkillReport};
use crate::base::limits;
use crate::base::text::counted;
use crate::rules::examples::ExampleReach;

impl SkillReport {
    pub(super) fn note_reach(&mut self, reach: &ExampleReach) {
        let installed = reach.installed.iter();
        self.packages = installed
            .map(|release| InstalledPackage { name: release.name.clone(), version: release.version.clone() })
            .collect();
        if !reach.not_at_hand.is_empty() {
            let names = Vec::from_iter(reach.not_at_hand.iter().map(String::as_str)).join(", ");
            let reason = "not at hand; install any that is a package, and pass --environment DIR";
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

    /// A skill is audited again after a fix.
    fn exclude(&mut self, exclusion: Exclusion) {
        if !self.excluded.contains(&exclusion) {
            self.excluded.push(exclusion);
        }
    }
}
