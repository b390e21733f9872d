//! The edits that move a skill to the later commit, and what stands in their way.

mod citations;

use schemars::JsonSchema;
use serde::Serialize;

use super::change::{Change, ChangeCategory, ChangeType};
use super::exports::Fate;
use super::follow::Follower;
use super::imports::Abandoned;
use super::mentions::occurrences;
use super::{Claim, Commits, Drift, Survey, files};
use crate::base::json::Json;
use crate::base::regex;
use crate::base::text::{Document, Span};
use crate::rules::finding::{Edit, Location};
use crate::rules::placement::Placement;
use crate::rules::ties::Ties;
use crate::skill::{Entry, Map, Skill};
use crate::source::{SourceFile, path};
use crate::syntax::Language;
use crate::syntax::signature::Signature;
use crate::syntax::tokens::one_line;

/// The digits of a commit by which prose is seen to name it.
const SHORT_IDS: [usize; 5] = [7, 8, 10, 12, 40];

/// Something that needs a person or a model before the skill can be repinned.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct Obstacle {
    /// Where the skill makes the claim.
    pub location: Location,
    /// What is in the way.
    pub reason: String,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) edits: Vec<Edit>,
    pub(crate) obstacles: Vec<Obstacle>,
    /// The lines of prose that name the old commit or ref.
    pub(crate) old_pins: Vec<Location>,
}

struct Planner<'p, 't> {
    survey: &'p Survey<'t>,
    fates: &'p [Result<Fate<'t>, String>],
    skill: &'t Skill,
    /// Whether the changes were reviewed, so that what cannot be followed is given up.
    accepts: bool,
    ties: Ties<'p, 't>,
    follower: Follower,
    plan: Plan,
}

impl Plan {
    pub(crate) fn new<'t>(survey: &Survey<'t>, drift: &Drift<'t>, accepts: bool) -> Self {
        let (skill, ties) = (survey.context.skill, Ties::new(survey.context, &survey.placements));
        let Some(map) = &skill.map else { return Self::default() };
        let (fates, follower, plan) = (&drift.fates, Follower::default(), Self::default());
        let mut planner = Planner { survey, fates, skill, accepts, ties, follower, plan };
        drift.changes.iter().for_each(|(change, claim)| planner.change(change, claim));
        survey.placements.iter().for_each(|placement| planner.entry(map, placement));
        let mut inherited = None;
        skill.citations.iter().for_each(|citation| planner.citation(citation, &mut inherited));
        for document in skill.metadata.iter().map(|metadata| &metadata.document).chain([&map.document]) {
            planner.pins(document);
        }
        let mut plan = planner.plan;
        plan.old_pins.extend(old_pins(survey));
        plan.old_pins.sort();
        plan.old_pins.dedup_by(|one, other| (&one.file, one.line) == (&other.file, other.line));
        plan
    }
}

fn old_pins(survey: &Survey<'_>) -> Vec<Location> {
    let mut words = Vec::new();
    for Commits { old, new, .. } in
        survey.commits.iter().filter(|commits| commits.old.reading.commit != commits.new.reading.commit)
    {
        let commit = old.reading.commit.as_deref().unwrap_or_default();
        words.extend(SHORT_IDS.iter().filter_map(|&digits| commit.get(..digits)).map(str::to_owned));
        words.extend(old.anchor.reference.clone().filter(|_| old.anchor.reference != new.anchor.reference));
    }
    let skill = survey.context.skill;
    let found = occurrences(skill, &Vec::from_iter(words.iter().map(String::as_str)));
    found.into_iter().map(|(_, page, span)| Location::of(skill, &page.document, span.start)).collect()
}

/// The new file's path, behind whatever the skill wrote before the old one's.
fn respelled(commits: &Commits<'_>, written: &str, old: &SourceFile, new: &SourceFile) -> String {
    let lead = written.strip_suffix(commits.old.cited_path(&old.path)).unwrap_or_default();
    format!("{lead}{}", commits.new.cited_path(&new.path))
}

fn json_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

impl<'t> Planner<'_, 't> {
    fn object(&mut self, document: &Document, span: &Span, reason: String) {
        self.plan.obstacles.push(Obstacle { location: Location::of(self.skill, document, span.start), reason });
    }

    fn replace(&mut self, document: &Document, span: &Span, new: String) {
        if document.text.slice(span) != new {
            self.plan.edits.push(Edit::new(self.skill, document, span.clone(), new));
        }
    }

    fn change(&mut self, change: &Change, (document, claim): &Claim<'t>) {
        let is_a_new_number = change.category == ChangeCategory::Implementation
            && regex!(r"(?i)(^|\.|:)_*version_*$").is_match(&change.export);
        if change.kind != ChangeType::Added && !change.is_place_only() && !is_a_new_number {
            // What is accepted is listed as a change already.
            if !self.accepts {
                self.object(document, claim, format!("{}: {}", change.export, change.details.join("; ")));
            }
            return;
        }
        let Some(left) = change.entry_index.and_then(|index| self.abandoned_module(index)) else { return };
        for page in &self.skill.pages {
            for start in left.imports_in(page.text().as_str()) {
                let reason = format!("{} can no longer be imported from {}", change.export, left.module);
                self.object(&page.document, &(start..start), reason);
            }
        }
    }

    /// The module that an entry has left, if that does not pass it on.
    fn abandoned_module(&self, index: usize) -> Option<Abandoned<'t>> {
        let placement = &self.survey.placements[index];
        let (commits, (_, _, old)) = (self.survey.commits_of(&placement.target)?, placement.file()?);
        let name = placement.name.as_ref().map(|name| name.qualifier.first().copied().unwrap_or(name.last))?;
        let (new, _) = self.fates[index].as_ref().ok()?.destination?;
        let supplies = |file| commits.new_model.export(file, name).is_bound();
        let file = files::successor(commits, &old.path).and_then(|path| commits.new_tree.file(&path));
        let has_same_module =
            |file: &SourceFile| file.path.starts_with(old.path.rsplit_once('.').map_or("", |parts| parts.0));
        let module = file.ok().filter(|file| has_same_module(file));
        let is_passed_on = old.path == new.path || module.is_some_and(supplies);
        let is_package = commits.new_tree.has(old.path.rsplit_once('.').map_or("", |parts| parts.0));
        let is_gone = module.is_none() && !is_package;
        (!is_passed_on).then(|| Abandoned { module: path::stem(&old.path), name, is_gone })
    }

    fn entry(&mut self, map: &Map, placement: &Placement<'t>) {
        let entry = placement.entry;
        let (Some(commits), Some((_, _, old))) = (self.survey.commits_of(&placement.target), placement.file()) else {
            return;
        };
        let (new, line) = match &self.fates[entry.index] {
            Ok(Fate { destination: Some(destination), signature, .. }) => {
                signature
                    .iter()
                    .zip(old.language)
                    .for_each(|(signature, language)| self.signature(map, entry, signature, language));
                *destination
            }
            Err(reason)
                if commits.old_tree.id(&old.path) != commits.new_tree.id(&old.path) || placement.bindings.is_some() =>
            {
                if let Some((document, claim)) = self.skill.place_of(entry) {
                    self.object(document, &claim, format!("{} is unverifiable: {reason}", entry.name));
                }
                let new = self.successor(commits, old).ok();
                let followed = new
                    .zip(entry.line_number())
                    .and_then(|(new, line)| Some((new, self.follower.range(old, new, line, line)?.0)));
                let Some((new, line)) = followed else { return };
                (new, Some(line))
            }
            _ => return,
        };
        if let Some((span, written)) = entry.file.span.as_ref().zip(entry.file.get()).filter(|_| old.path != new.path) {
            self.replace(&map.document, span, json_string(&respelled(commits, written, old, new)));
        }
        let Some((span, recorded)) = entry.line_span.as_ref().zip(entry.line_number()) else { return };
        // A module's line 1 means its file.
        let followed = || Some(self.follower.range(old, new, recorded, recorded).filter(|_| recorded > 1)?.0);
        let line = line.or_else(followed).unwrap_or(1);
        let quote = if map.document.text.slice(span).starts_with('"') { "\"" } else { "" };
        self.replace(&map.document, span, format!("{quote}{line}{quote}"));
    }

    /// Writes what an entry says of its parameters and result anew, as briefly as it was written.
    fn signature(&mut self, map: &Map, entry: &Entry, new: &Signature<'_>, language: Language) {
        if let Some((span, old)) =
            entry.params_span.as_ref().zip(entry.params.as_ref()).filter(|(_, old)| !old.is_empty())
        {
            let has_only_names = old.iter().all(|parameter| !parameter.contains([':', '=', ' ']));
            let written = new.parameters.iter().map(|parameter| match parameter.name {
                Some(name) if has_only_names && parameter.is_single() => json_string(name),
                _ => json_string(&one_line(language, parameter.text)),
            });
            // The list keeps its layout.
            let inside = map.document.text.slice(span).trim_start_matches('[').trim_end_matches(']');
            let (lead, tail) =
                (&inside[..inside.len() - inside.trim_start().len()], &inside[inside.trim_end().len()..]);
            let items = written.collect::<Vec<_>>().join(&format!(",{}", if lead.is_empty() { " " } else { lead }));
            self.replace(
                &map.document,
                span,
                if items.is_empty() { "[]".into() } else { format!("[{lead}{items}{tail}]") },
            );
        }
        if let Some((span, result)) =
            entry.return_type.span.as_ref().zip(new.returns).filter(|_| entry.return_type.get().is_some())
        {
            self.replace(&map.document, span, json_string(&one_line(language, result.text)));
        }
    }

    /// Sets `source_commit` and `source_ref`, where the document has them.
    fn pins(&mut self, document: &Document) {
        let Ok(root) = document.json_object() else { return };
        let has_moved = |commits: &&Commits<'t>| commits.old.reading.commit != commits.new.reading.commit;
        for commits in self.survey.commits.iter().filter(has_moved) {
            let anchor = &commits.new.anchor;
            for (key, value) in [("source_commit", &anchor.pin), ("source_ref", &anchor.reference)] {
                // A stack has one for each repository.
                let own = |slot: Json<'_>| {
                    Some(document.text.span_of(slot.object().map_or(Some(slot), |all| all.get(&anchor.name))?.raw()))
                };
                if let Some((span, value)) = root.slot(key).and_then(own).zip(value.as_deref()) {
                    self.replace(document, &span, json_string(value));
                }
            }
        }
    }
}
