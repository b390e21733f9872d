//! The options that had no effect on a run, which its user would take to have had one.

use super::results::{Report, SkillReport};
use crate::source::{Anchor, ReadFrom, SourceOptions};

impl Report {
    /// A sentence on each of `options` that had no effect on this run.
    pub fn idle_options(&self, options: &SourceOptions) -> Vec<String> {
        // A skill that halted might have used them.
        if self.skills.iter().any(|skill| skill.error.is_some() && skill.anchors.is_empty()) {
            return Vec::new();
        }
        let anchors = || self.skills.iter().flat_map(|skill| &skill.anchors);
        let label_of = |anchor: &Anchor| options.repositories.iter().position(|(label, _)| anchor.answers_to(label));
        let mut warnings = Vec::new();
        for (index, (label, folder)) in options.repositories.iter().enumerate() {
            if anchors().all(|anchor| label_of(anchor) != Some(index)) {
                let why = match anchors().any(|anchor| anchor.answers_to(label)) {
                    true => format!("an earlier one is for `{label}` too"),
                    false => format!("no skill or repository of this run is named `{label}`"),
                };
                warnings.push(format!("--source {label}={} has no effect: {why}", folder.display()));
            }
        }
        if let Some(folder) = options.folder.as_ref().filter(|_| anchors().all(|anchor| label_of(anchor).is_some())) {
            warnings.push(format!("--source {} has no effect: no repository is left for it", folder.display()));
        }
        // `drift` asks the remote even beside a clone.
        let may_fetch = |skill: &SkillReport| skill.drift.is_some() || skill.error.is_some() || skill.reads_the_cache;
        if options.fetch_from.is_some() && !self.skills.iter().any(may_fetch) {
            let why = match anchors().any(|anchor| anchor.pin.is_some()) {
                true => "--source comes before it",
                false => "no skill pins a commit",
            };
            warnings.push(format!("--fetch-from has no effect: {why}"));
        }
        let mut readings = self.skills.iter().flat_map(|skill| &skill.sources);
        if options.assume_pinned && readings.all(|reading| reading.read != ReadFrom::Files) {
            warnings.push("--assume-pinned has no effect: no source is a plain folder".into());
        }
        warnings
    }
}
