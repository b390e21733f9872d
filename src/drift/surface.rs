//! The names that became public at a skill's entry points, and those that ceased to be.

use rustc_hash::FxHashSet;

use super::change::{Change, ChangeCategory, ChangeType, Difference};
use super::declarations::headline;
use super::{Commits, Drift, Survey};
use crate::api::Name;
use crate::api::surface::{Export, Library, Surface};
use crate::rules::registry::Rule;
use crate::syntax::Language;

/// SKF takes more added exports than this for a grave change.
const FEW: usize = 3;

pub(super) fn surfaces<'t>(survey: &Survey<'t>, commits: &'t Commits<'t>) -> [Surface<'t>; 2] {
    let context = survey.context;
    let files =
        survey.placements.iter().filter_map(|placement| placement.file()).filter(|(source, ..)| commits.is_of(source));
    let cited: Vec<_> = files.map(|(.., file)| file.path.as_str()).collect();
    let language = context.skill.metadata.as_ref().and_then(|metadata| Language::named(metadata.language.as_deref()?));
    let library = |tree| Library { tree, root: &commits.old.root, names: &context.libraries, language, cited: &cited };
    let sides = [(&commits.old_model, commits.old_tree), (&commits.new_model, commits.new_tree)];
    sides.map(|(model, tree)| Surface::of_library(model, &library(tree)))
}

impl<'t> Drift<'t> {
    pub(super) fn compare_surfaces(&mut self, survey: &Survey<'t>) {
        // A stack documents how its libraries are joined, and not all that they export.
        if survey.context.skill.is_stack() || survey.context.skill.map.is_none() {
            return;
        }
        for commits in survey.commits.iter().filter(|commits| !std::ptr::eq(commits.old_tree, commits.new_tree)) {
            let [old, new] = surfaces(survey, commits);
            if old.entry_points.is_empty() || new.entry_points.is_empty() {
                self.left_out.push(("added exports".into(), "the package has no entry point at both commits".into()));
                continue;
            }
            self.left_out.extend(
                old.doubts.iter().chain(&new.doubts).take(1).map(|why| ("some added exports".into(), why.clone())),
            );
            self.note_withdrawn(survey, commits, &old, &new);
            self.note_added(survey, commits, &old, &new);
        }
    }

    /// A declaration that stays is still lost to users if the package no longer passes it on.
    fn note_withdrawn(&mut self, survey: &Survey<'t>, commits: &'t Commits<'t>, old: &Surface<'t>, new: &Surface<'t>) {
        for (placement, fate) in survey.placements.iter().zip(&mut self.fates) {
            let (Some(name), Ok(fate)) = (&placement.name, fate) else { continue };
            let Some((export, [declared, _])) = old.get(name.last).zip(fate.declarations) else { continue };
            let is_its_own = export.answer.holds(&declared);
            if is_its_own && new.is_complete() && new.get(name.last).is_none() && new.lacks(name.last) {
                let detail = format!("{} no longer exports it", commits.old.cited_path(&export.file.path));
                let removed = Difference::new(ChangeType::Removed, ChangeCategory::Export, detail);
                let old = Some(commits.place(declared.file, Some(declared.definition.line), Some(headline(&declared))));
                let entry_index = Some(placement.entry.index);
                fate.change = Change::of(&placement.entry.name, vec![removed]).map(|change| Change {
                    old,
                    entry_index,
                    ..change
                });
            }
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
        let pin = survey.context.skill.map.as_ref().and_then(|map| map.origin.commit.span.clone()).unwrap_or(0..0);
        self.changes.extend(
            added.into_iter().map(|change| (Change { rule, severity: rule.severity(), ..change }, pin.clone())),
        );
    }
}
