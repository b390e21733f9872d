//! A Go module with another path, as at each major version. That is one change, and the rest is compared without it.

use rustc_hash::FxHashSet;

use super::change::{Change, ChangeCategory, ChangeType, Difference, SkillLine};
use super::mentions::occurrences;
use super::rows::spot;
use super::{Claim, Commits, Drift, Survey};
use crate::base::regex;
use crate::base::text::Span;
use crate::rules::check::CheckRef;
use crate::skill::Page;
use crate::source::path;

impl<'t> Drift<'t> {
    pub(super) fn compare_module_paths(&mut self, survey: &Survey<'t>, uses: &[CheckRef<'t>]) {
        let skill = survey.context.skill;
        let used: FxHashSet<_> = uses.iter().map(|check| spot(&check.place)).collect();
        for commits in survey.commits {
            for [old, new] in commits.new_model.environment.moved_modules() {
                let mut places = occurrences(skill, &[old]);
                places.retain(|(_, page, span)| leads_into_it(commits, &page.text().as_str()[span.end..]));
                let claim = |(_, page, span): &(usize, &'t Page, Span)| -> Claim<'t> { (&page.document, span.clone()) };
                let imports = places.iter().map(claim).filter(|place| used.contains(&spot(place)));
                let detail = format!("the module's path is now `{new}`");
                let difference = Difference::new(ChangeType::Renamed, ChangeCategory::Module, detail);
                let change = Change::of(old, vec![difference]).map(|change| Change {
                    mentions: SkillLine::all(skill, places.iter().map(claim)),
                    broken_examples: SkillLine::all(skill, imports),
                    ..change
                });
                let first = places.first().map(claim).or_else(|| skill.place_of(skill.entries().first()?));
                self.changes.extend(change.zip(first));
            }
        }
    }
}

/// Whether the module's path is still meant where the text goes on with `rest`. A longer name, another major version
/// and a folder with its own `go.mod` are other modules.
fn leads_into_it(commits: &Commits<'_>, rest: &str) -> bool {
    let inside = regex!(r"^/([\w./-]+)").captures(rest).and_then(|found| commits.in_tree(&found[1]));
    let is_nested = |folder: &str| {
        folder.len() > commits.old.root.len()
            && path::join(folder, "go.mod").is_some_and(|it| commits.old_tree.has(&it))
    };
    !regex!(r"^([-.]\w|/v[0-9]+\b)").is_match(rest)
        && !inside.is_some_and(|inside| is_nested(&inside) || path::ancestors(&inside).any(is_nested))
}
