//! Compares the pin with a later commit, source with source, so that a map's own mistakes are never called drift.

mod bases;
mod change;
mod code;
mod declarations;
pub(crate) mod docs;
mod exports;
mod files;
mod follow;
mod heirs;
mod imports;
mod members;
mod mentions;
mod modules;
mod repin;
mod resolution;
mod routes;
mod rows;
mod since;
mod surface;
mod uses;
mod words;

use std::cmp::Reverse;
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub(crate) use change::{Change, ChangeCategory, ChangeType, DriftScore, Place, SkillLine};
pub(crate) use repin::Obstacle;
pub(crate) use repin::Plan;
pub(crate) use uses::{broken_uses, undecided_breaks};

use crate::base::text::{Document, Span};
use crate::rules::check::{CheckRef, ClaimKind, Verdict};
use crate::rules::context::{CitedFile, Context};
use crate::rules::finding::{Finding, Signatures};
use crate::rules::placement::{Placement, parse_cited, place};
use crate::rules::registry::Rule;
use crate::semantic::surface::{Library, Surface};
use crate::semantic::{Model, Symbol};
use crate::skill::{Entry, Skill};
use crate::source::{Environment, Source, SourceFile, Tree, path};
use crate::syntax::Language;
use exports::Fate;

/// The place where a skill says something.
type Claim<'t> = (&'t Document, Span);

/// Which changes are looked for.
pub(crate) enum Focus<'c> {
    All,
    Only(Vec<&'c Change>),
}

impl Focus<'_> {
    fn takes(&self, is_one: impl Fn(&Change) -> bool) -> bool {
        match self {
            Self::All => true,
            Self::Only(changes) => changes.iter().any(|change| is_one(change)),
        }
    }
}

/// One repository at the pin and at the later commit.
pub(crate) struct Commits<'t> {
    context: &'t Context<'t>,
    old: &'t Source,
    new: &'t Source,
    old_tree: &'t Tree,
    new_tree: &'t Tree,
    old_model: Model<'t>,
    new_model: Model<'t>,
    surfaces: OnceLock<[Surface<'t>; 2]>,
}

impl<'t> Commits<'t> {
    /// `None` unless both were read.
    pub(crate) fn new(context: &'t Context<'t>, old: &'t Source, new: &'t Source) -> Option<Self> {
        let [pinned, later] = [old, new].map(|source| Environment::of(std::slice::from_ref(source)));
        let (new_model, old_model) = (Model::new(later.succeeding(&pinned)), Model::new(pinned));
        let (old_tree, new_tree) = (old.tree.as_deref()?, new.tree.as_deref()?);
        Some(Self { context, old, new, old_tree, new_tree, old_model, new_model, surfaces: OnceLock::new() })
    }

    /// What the package exports at each commit.
    fn surfaces(&'t self) -> &'t [Surface<'t>; 2] {
        self.surfaces.get_or_init(|| {
            let (context, skill) = (self.context, self.context.skill);
            let cited_by = |entry: &Entry| match context
                .open(&context.paths.normalize(entry.file.get()?)?, entry.library.as_deref())
            {
                CitedFile::File(source, file) if self.is_of(source) => Some(file.path.as_str()),
                _ => None,
            };
            let cited: Vec<_> = skill.entries().iter().filter_map(cited_by).collect();
            let language = skill.metadata.as_ref().and_then(|metadata| Language::named(metadata.language.as_deref()?));
            let (root, names) = (&self.old.root, &context.libraries);
            [(&self.old_model, self.old_tree), (&self.new_model, self.new_tree)].map(|(model, tree)| {
                Surface::of_library(model, &Library { tree, root, names, language, cited: &cited })
            })
        })
    }

    fn models(&'t self) -> [&'t Model<'t>; 2] {
        [&self.old_model, &self.new_model]
    }

    fn is_of(&self, source: &Source) -> bool {
        std::ptr::eq(self.old, source)
    }

    fn in_tree(&self, cited: &str) -> Option<String> {
        path::join(&self.old.root, cited)
    }

    fn place(&self, file: &SourceFile, line: Option<u32>, signature: Option<String>) -> Place {
        Place { file: self.old.cited_path(&file.path).to_owned(), line, signature }
    }
}

/// A skill's entries at the pin, and the commits to compare.
pub(crate) struct Survey<'t> {
    context: &'t Context<'t>,
    commits: &'t [Commits<'t>],
    /// The sources at the later commits.
    later: &'t [Source],
    placements: Vec<Placement<'t>>,
}

impl<'t> Survey<'t> {
    pub(crate) fn new(context: &'t Context<'t>, commits: &'t [Commits<'t>], later: &'t [Source]) -> Self {
        let cited = parse_cited(context);
        let survey = Self { context, commits, later, placements: place(context, context.skill.entries()) };
        cited.into_par_iter().for_each(|(source, file)| {
            // A file without an outline is dealt with entry by entry.
            let _ = survey
                .commits_at(source)
                .map(|commits| commits.new_tree.file(&file.path).and_then(SourceFile::outline));
        });
        survey
    }

    fn commits_at(&self, source: &Source) -> Option<&'t Commits<'t>> {
        self.commits.iter().find(|commits| commits.is_of(source))
    }

    fn commits_of(&self, target: &CitedFile<'t>) -> Option<&'t Commits<'t>> {
        match target {
            CitedFile::File(source, _) | CitedFile::Unread(source, _) => self.commits_at(source),
            CitedFile::Escapes | CitedFile::Unknown(_) => None,
        }
    }
}

/// All that differs for one skill.
#[derive(Default)]
pub(crate) struct Drift<'t> {
    /// One for each entry.
    fates: Vec<Result<Fate<'t>, String>>,
    /// For each entry, its declarations at the pin.
    subjects: Vec<Vec<Symbol<'t>>>,
    /// Gravest first.
    changes: Vec<(Change, Claim<'t>)>,
    /// The uses that may have broken: they are decided at only one of the commits.
    unproved_uses: Vec<CheckRef<'t>>,
    /// The entries, files and constituents that could be compared.
    pub(crate) compared: usize,
    /// What else could not be, and why.
    pub(crate) left_out: Vec<(String, String)>,
}

impl<'t> Drift<'t> {
    pub(crate) fn measure(survey: &Survey<'t>, focus: &Focus<'_>) -> Self {
        let (skill, mut drift) = (survey.context.skill, Self::default());
        drift.compare_entries(survey, focus);
        for (entry, fate) in skill.entries().iter().zip(&drift.fates) {
            let Ok(fate) = fate else { continue };
            drift.compared += 1;
            drift.changes.extend(fate.change.clone().zip(skill.place_of(entry)));
        }
        if focus.takes(|change| change.kind == ChangeType::Added) {
            drift.compare_surfaces(survey);
        }
        drift.compare_files(survey);
        drift.compare_words(survey, focus);
        let is_a_use =
            |change: &Change| change.entry_index.is_none() && change.old.is_none() && change.kind != ChangeType::Added;
        let has_moved = survey.commits.iter().any(|commits| !std::ptr::eq(commits.old_tree, commits.new_tree));
        let examples =
            if has_moved && focus.takes(is_a_use) { drift.compare_examples(survey) } else { Default::default() };
        if matches!(focus, Focus::All) {
            drift.attach_mentions(survey, &examples.uses);
        }
        drift.compare_module_paths(survey, &examples.uses);
        drift.note_broken(skill, examples.broken);
        drift.changes.sort_by_key(|(change, (document, claim))| {
            (Reverse(change.severity), change.rule, &document.path, claim.start)
        });
        drift
    }

    pub(crate) fn changes(&self, skill: &Skill) -> Vec<Change> {
        let shown = |change: &Change| Change { entry_index: skill.index_in_map(change.entry_index), ..change.clone() };
        self.changes.iter().map(|(change, _)| shown(change)).collect()
    }

    /// One for each change, in the same order.
    pub(crate) fn findings(&self, skill: &Skill) -> Vec<Finding> {
        let finding = |(change, (document, claim)): &(Change, Claim<'t>)| {
            let since = change.since.as_ref().map(|since| since.release.as_deref().unwrap_or(&since.commit[..12]));
            let since = since.map(|since| format!(" (since {since})")).unwrap_or_default();
            let message = format!("{}: {}{since}", change.export, change.details.join("; "));
            let signature = |place: &Option<Place>| place.as_ref()?.signature.clone();
            let signatures = signature(&change.old).zip(signature(&change.new)).filter(|(old, new)| old != new);
            Finding {
                change: (change.category != ChangeCategory::Location).then(|| change.details.join("; ")),
                entry_index: skill.index_in_map(change.entry_index),
                signatures: signatures.map(|(written, declared)| Signatures { written, declared }),
                repeats: change.mentions.iter().map(|mention| mention.location.clone()).collect(),
                ..Finding::new(change.rule, skill, document, claim, message).about(&change.export)
            }
        };
        self.changes.iter().map(finding).collect()
    }

    /// For each entry, whether its export is still at the place that the map gives, as it is after a repin.
    /// Then the uses that are in doubt.
    pub(crate) fn checks(&self, skill: &'t Skill, is_repinned: bool) -> Vec<CheckRef<'t>> {
        let spot = |place: &Option<Place>| place.as_ref().map(|place| (place.file.clone(), place.line));
        let has_left = |change: &Change| change.kind == ChangeType::Renamed || spot(&change.old) != spot(&change.new);
        let checks = skill.entries().iter().zip(&self.fates).filter_map(|(entry, fate)| {
            Some(CheckRef {
                kind: ClaimKind::Line,
                verdict: match fate {
                    Err(_) => Verdict::Unverifiable,
                    Ok(Fate { unproved: Some(_), .. }) => Verdict::Unverifiable,
                    Ok(fate)
                        if fate.change.as_ref().is_some_and(has_left)
                            && !(is_repinned && fate.destination.is_some()) =>
                    {
                        Verdict::Refuted
                    }
                    Ok(_) => Verdict::Verified,
                },
                reason: fate.as_ref().map_or_else(|reason| Some(reason.clone()), |fate| fate.unproved.clone()),
                subject: &entry.name,
                entry: skill.index_in_map(Some(entry.index)),
                place: skill.place_of(entry)?,
                source: None,
            })
        });
        let broken = self.changes.iter().flat_map(|(change, _)| &change.broken_examples);
        let broken: FxHashSet<_> = broken.map(|line| (&line.location.file, line.location.line)).collect();
        let lost_words = self.changes.iter().filter(|(change, _)| change.rule == Rule::WordRemoved);
        let lost_words: FxHashSet<_> = lost_words.map(|(change, _)| change.export.as_str()).collect();
        let is_unexplained = |CheckRef { subject, place: (document, span), .. }: &&CheckRef<'t>| {
            let line = (&skill.shown(&document.path), document.text.line_of(span.start));
            !broken.contains(&line) && !lost_words.contains(subject)
        };
        checks.chain(self.unproved_uses.iter().filter(is_unexplained).cloned()).collect()
    }
}
