//! A Go module with another path, as at each major version. That is one change, and the rest is compared without it.

use super::change::{Change, ChangeCategory, ChangeType, Difference, SkillLine};
use super::mentions::occurrences;
use super::{Drift, Survey};
use crate::skill::Page;
use crate::skill::markdown::Block;

impl<'t> Drift<'t> {
    pub(super) fn compare_module_paths(&mut self, survey: &Survey<'t>) {
        let skill = survey.context.skill;
        for [old, new] in survey.commits.iter().flat_map(|commits| commits.new_model.environment.moved_modules()) {
            let mut places = occurrences(skill, &[old]);
            places.retain(|(_, page, span)| !page.text().as_str()[span.start..].starts_with(new));
            let claims = |is_wanted: &dyn Fn(&Page, usize) -> bool| {
                let wanted = places.iter().filter(|(_, page, span)| is_wanted(page, span.start));
                Vec::from_iter(wanted.map(|(_, page, span)| (&page.document, span.clone())))
            };
            let all = claims(&|_, _| true);
            let claim = all.first().cloned().or_else(|| skill.place_of(skill.entries().first()?));
            let detail = format!("the module's path is now `{new}`");
            let change = Change::of(old, vec![Difference::new(ChangeType::Renamed, ChangeCategory::Module, detail)]);
            let (mentions, broken_examples) = (SkillLine::all(skill, all), SkillLine::all(skill, claims(&is_imported)));
            self.changes.extend(change.map(|change| Change { mentions, broken_examples, ..change }).zip(claim));
        }
    }
}

/// Whether a quoted path starts at `offset`, in a fence.
fn is_imported(page: &Page, offset: usize) -> bool {
    let line = page.lines_from(page.text().line_of(offset)).next();
    line.is_some_and(|line| line.block == Block::Code) && page.text().as_str()[..offset].ends_with('"')
}
