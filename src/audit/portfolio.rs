//! The skills that a run does not audit, by which conventions are judged. Each is read once at most.

use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use crate::rules::conventions::{Convention, Habits, measure};
use crate::skill::{Layout, Skill};

/// The most skills that one is compared with.
const SAMPLE: usize = 40;

/// The other skills of one project, in the order of their paths.
pub(super) struct Portfolio(Vec<Neighbour>);

struct Neighbour {
    layout: Layout,
    /// `None` if it cannot be read.
    habits: OnceLock<Option<Habits>>,
}

impl Portfolio {
    /// A change must not set the standard that it is judged by, so no version of an audited skill counts.
    pub(super) fn around(skill: &Layout, audited: &FxHashSet<String>) -> Self {
        let mut others = skill.neighbours();
        others.retain(|other| !audited.contains(&other.name));
        others.sort_by(|a, b| a.package.cmp(&b.package));
        Self(others.into_iter().map(|layout| Neighbour { layout, habits: OnceLock::new() }).collect())
    }

    pub(super) fn conventions(&self, skill: &Layout, parts: &[Layout]) -> Vec<Convention> {
        let habits = |neighbour: &Neighbour| {
            *neighbour.habits.get_or_init(|| Skill::load(&neighbour.layout).ok().as_ref().map(Habits::of))
        };
        let is_other =
            |neighbour: &&Neighbour| parts.iter().chain([skill]).all(|audited| audited.name != neighbour.layout.name);
        measure(&self.nearest(&skill.package, is_other).into_iter().filter_map(habits).collect::<Vec<_>>())
    }

    /// Those that share the most folders with `package`, and among them the closest in order.
    fn nearest(&self, package: &Path, counts: impl Fn(&&Neighbour) -> bool) -> Vec<&Neighbour> {
        let at = self.0.partition_point(|neighbour| neighbour.layout.package.as_path() < package);
        let before = self.0[..at].iter().rev().filter(&counts).take(SAMPLE).enumerate();
        let mut near: Vec<_> = before.chain(self.0[at..].iter().filter(&counts).take(SAMPLE).enumerate()).collect();
        let shared = |other: &Path| other.components().zip(package.components()).take_while(|(a, b)| a == b).count();
        near.sort_by_key(|(steps, neighbour)| (std::cmp::Reverse(shared(&neighbour.layout.package)), *steps));
        near.into_iter().take(SAMPLE).map(|(_, neighbour)| neighbour).collect()
    }
}
