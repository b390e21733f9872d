//! What a composed stack is made of, at any depth.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::results::{Exclusion, SkillReport};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::memo::Memo;
use crate::skill::{ConstituentKey, Layout, Skill};
use crate::source::Anchor;

/// What a skill names itself.
#[derive(Default)]
struct Named {
    anchors: Vec<Anchor>,
    constituents: Vec<(String, Arc<Result<Layout>>)>,
}

/// What one run has found and read of constituents. Many stacks may share one.
#[derive(Default)]
pub(super) struct Stacks {
    found: Memo<ConstituentKey, Arc<Result<Layout>>>,
    /// By their packages.
    read: Memo<PathBuf, Arc<Named>>,
}

impl Stacks {
    fn named_in(&self, skill: &Skill) -> Named {
        let find = |part| {
            let found = self.found.get_or(skill.layout.key_of(part), || Arc::new(skill.layout.constituent(part)));
            (part.name.clone(), found)
        };
        let parts = skill.map.iter().flat_map(|map| &map.constituents);
        Named { anchors: skill.anchors(), constituents: parts.map(find).collect() }
    }

    /// A broken constituent names nothing, and halts its own audit.
    fn named_by(&self, part: &Layout) -> Arc<Named> {
        let read = || Arc::new(Skill::load(part).map(|part| self.named_in(&part)).unwrap_or_default());
        self.read.get_or(part.package.clone(), read)
    }

    /// The skills that `skill` is composed of, and the repositories of it and them. `report` gets those left out.
    pub(super) fn compose(&self, skill: &Skill, report: &mut SkillReport) -> (Vec<Layout>, Vec<Anchor>) {
        let (mut parts, mut anchors, mut level) = (Vec::new(), Vec::new(), vec![Arc::new(self.named_in(skill))]);
        let mut seen = FxHashSet::from_iter([skill.layout.package.clone().into_os_string()]);
        let mut left_out = FxHashSet::default();
        for depth in 0..=limits::CHAIN {
            let stacks = std::mem::take(&mut level);
            anchors.extend(stacks.iter().flat_map(|stack| stack.anchors.iter().cloned()));
            for (name, layout) in stacks.iter().flat_map(|stack| &stack.constituents) {
                let package = (**layout).as_ref().ok().map(|layout| layout.package.as_os_str());
                if package.is_some_and(|package| seen.contains(package)) {
                    continue;
                }
                seen.extend(package.map(ToOwned::to_owned));
                let reason = match &**layout {
                    _ if depth == limits::CHAIN => format!("it is deeper than the limit of {} stacks", limits::CHAIN),
                    _ if parts.len() == limits::STACK => {
                        format!("the stack has more than the limit of {} constituents", limits::STACK)
                    }
                    Err(error) => error.to_string(),
                    Ok(layout) => {
                        level.push(self.named_by(layout));
                        parts.push(layout.clone());
                        continue;
                    }
                };
                if left_out.insert((name.clone(), reason.clone())) {
                    report.lacks_a_constituent = true;
                    report.excluded.push(Exclusion::new(format!("the constituent {name}"), reason));
                }
            }
        }
        (parts, anchors)
    }
}
