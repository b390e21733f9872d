//! The names that became public at a skill's entry points.

use rustc_hash::FxHashSet;

use super::change::{Change, ChangeCategory, ChangeType, Difference};
use super::code::headline;
use super::{Commits, Drift, Survey};
use crate::rules::registry::Rule;
use crate::semantic::Name;
use crate::semantic::surface::{Export, Surface};

/// SKF takes more added exports than this for a grave change.
const FEW: usize = 3;

impl<'t> Drift<'t> {
    pub(super) fn compare_surfaces(&mut self, survey: &Survey<'t>) {
        // A stack documents how its libraries are joined, and not all that they export.
        if survey.context.skill.is_stack() || survey.context.skill.map.is_none() {
            return;
        }
        for commits in survey.commits.iter().filter(|commits| !std::ptr::eq(commits.old_tree, commits.new_tree)) {
            let [old, new] = commits.surfaces();
            if old.entry_points.is_empty() || new.entry_points.is_empty() {
                self.left_out.push(("added exports".into(), "the package has no entry point at both commits".into()));
                continue;
            }
            self.left_out.extend(
                old.doubts.iter().chain(&new.doubts).take(1).map(|why| ("some added exports".into(), why.clone())),
            );
            self.note_added(survey, commits, old, new);
        }
    }

    fn note_added(&mut self, survey: &Survey<'t>, commits: &'t Commits<'t>, old: &Surface<'t>, new: &Surface<'t>) {
        let mapped: FxHashSet<_> =
            survey.placements.iter().filter_map(|placement| Some(Name::parse(&placement.entry.name)?.last)).collect();
        let changes = self.fates.iter().flatten().filter_map(|fate| fate.change.as_ref());
        let renamed: Vec<_> = changes
            .filter(|change| change.kind == ChangeType::Renamed)
            .filter_map(|change| change.new.as_ref())
            .collect();
        let is_new = |export: &&Export<'t>| {
            let was_public = old.get(&export.name).is_some() || !old.is_complete() && !old.lacks(&export.name);
            !was_public && !mapped.contains(export.name.as_str())
        };
        let added = |export: &Export<'t>| {
            let (file, line) = export.place();
            let place = commits.place(file, Some(line), export.answer.declaration().as_ref().map(headline));
            let added = Difference::new(ChangeType::Added, ChangeCategory::Export, "it is newly public");
            let change = Change::of(&export.name, vec![added]).filter(|_| !renamed.contains(&&place))?;
            Some(Change { new: Some(place), ..change })
        };
        let added: Vec<_> = new.exports().filter(is_new).filter_map(added).collect();
        let rule = if added.len() > FEW { Rule::SurfaceGrown } else { Rule::ExportAdded };
        // No entry claims them, so they are reported at the pin.
        let pin = survey.context.skill.place_of_pin();
        self.changes.extend(
            added.into_iter().map(|change| (Change { rule, severity: rule.severity(), ..change }, pin.clone())),
        );
    }
}
