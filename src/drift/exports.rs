//! What became of each map entry.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::change::{Change, ChangeCategory, ChangeType, Difference, Place};
use super::code::headline;
use super::declarations::{Contrast, Declarations};
use super::members::Mapped;
use super::mentions::code_words;
use super::resolution::{Binding, Newcomers, Resolution, owner_in};
use super::{Commits, Drift, Focus, Survey, files, heirs, routes};
use crate::base::severity::Severity;
use crate::base::text::words;
use crate::rules::context::CitedFile;
use crate::rules::placement::Placement;
use crate::semantic::changes::Shift;
use crate::semantic::{Symbol, search_among};
use crate::source::{SourceFile, Unread};
use crate::syntax::fingerprint::fingerprint;
use crate::syntax::signature::Signature;

/// One entry, compared.
#[derive(Default)]
pub(super) struct Fate<'t> {
    pub(super) change: Option<Change>,
    /// Where the entry belongs at the later commit. A module has no line.
    pub(super) destination: Option<(&'t SourceFile, Option<u32>)>,
    /// Its first declaration at each commit.
    pub(super) declarations: Option<[Symbol<'t>; 2]>,
    /// What it now takes and returns, if that has changed.
    pub(super) signature: Option<Signature<'t>>,
    /// A difference that may break its users, where none is known to.
    pub(super) unproved: Option<String>,
    /// It was a member of a type that is gone too.
    pub(super) has_lost_its_type: bool,
}

impl<'t> Drift<'t> {
    /// Gives each entry its fate, or the reason why it cannot be compared.
    pub(super) fn compare_entries(&mut self, survey: &Survey<'t>, focus: &Focus<'_>) {
        let bind = |placement: &Placement<'t>| Binding::of_entry(survey.commits_of(&placement.target)?, placement);
        let bindings: Vec<_> = survey.placements.par_iter().map(bind).collect();
        let declarations =
            |binding: &Option<Binding<'t>>| binding.iter().flat_map(|it| it.answer.declarations()).collect();
        self.subjects = bindings.iter().map(declarations).collect();
        self.fates = fates(survey, bindings, focus);
        if matches!(focus, Focus::All) {
            heirs::report_once(&mut self.fates);
        }
    }
}

fn fates<'t>(
    survey: &Survey<'t>,
    mut bindings: Vec<Option<Binding<'t>>>,
    focus: &Focus<'_>,
) -> Vec<Result<Fate<'t>, String>> {
    let symbols = bindings.iter().flatten().flat_map(|binding| binding.answer.declarations());
    let spelled = survey.context.skill.pages.iter().flat_map(|page| words(page.text().as_str()));
    let (entries, words) = (symbols.map(|symbol| symbol.id()).collect(), spelled.collect());
    let code = code_words(survey.context.skill);
    if let Focus::Only(changes) = focus {
        let wanted: FxHashSet<_> = changes.iter().filter_map(|change| change.entry_index).collect();
        bindings.iter_mut().enumerate().filter(|(index, _)| !wanted.contains(index)).for_each(|(_, slot)| *slot = None);
    }
    // Before the threads start, each of which would wait for it.
    for commits in survey.commits.iter().filter(|_| bindings.iter().any(Option::is_some)) {
        commits.surfaces();
    }
    let resolution = find_all(survey, &bindings);
    let fate = |((placement, old), resolution): ((&Placement<'t>, &Option<Binding<'t>>), _)| {
        let reason = || placement.status.reason().unwrap_or_else(|| "the map is wrong at the pin; run verify".into());
        let commits = survey.commits_of(&placement.target).ok_or_else(|| match placement.file() {
            Some(_) => "its source was not read at a pinned commit".to_owned(),
            None => reason(),
        })?;
        let mapped = Mapped { entries: &entries, is_implied: placement.entry.is_implied(), words: &words, code: &code };
        let mut fate = match (old, resolution) {
            (Some(old), Some(resolution)) => export(commits, &placement.entry.name, old, resolution, &mapped)?,
            _ if placement.entry.is_module() => module(commits, placement).unwrap_or_else(|| Err(reason()))?,
            _ => return Err(reason()),
        };
        fate.change.iter_mut().for_each(|change| change.entry_index = Some(placement.entry.index));
        Ok(fate)
    };
    survey.placements.par_iter().zip(&bindings).zip(resolution).map(fate).collect()
}

/// Looks for each name in its own file, and then for all that are left in one pass over the changed files.
fn find_all<'t>(survey: &Survey<'t>, bindings: &[Option<Binding<'t>>]) -> Vec<Option<Resolution<'t>>> {
    let sought = |index: usize| survey.commits_of(&survey.placements[index].target).zip(bindings[index].as_ref());
    let near = |index| sought(index).and_then(|(commits, old)| old.in_same_file(commits));
    let mut found: Vec<_> = (0..bindings.len()).into_par_iter().map(near).collect();
    for commits in survey.commits {
        let is_lost = |index: usize| sought(index).filter(|(own, _)| own.is_of(commits.old)).map(|(_, old)| old);
        let unfound = found.iter_mut().enumerate().filter(|(_, slot)| slot.is_none());
        let lost: Vec<_> = unfound.filter_map(|(index, slot)| Some((is_lost(index)?, slot))).collect();
        let mut names: Vec<_> = lost.iter().map(|(old, _)| old.name).collect();
        names.sort_unstable();
        names.dedup();
        if !names.is_empty() {
            let sightings = search_among(commits.new_tree, &commits.new_tree.changed_since(commits.old_tree), &names);
            let newcomers = Newcomers::beside(&Vec::from_iter(lost.iter().map(|(old, _)| *old)), commits.new_tree);
            let [_, surface] = commits.surfaces();
            lost.into_par_iter().for_each(|(old, slot)| {
                *slot =
                    sightings.get(old.name).map(|seen| old.elsewhere(commits, &surface.entry_points, seen, &newcomers))
            });
        }
    }
    let renamed = |(old, now): (&Option<Binding<'t>>, &Option<Resolution<'t>>)| match now {
        Some(Resolution::Renamed(new)) => Some((old.as_ref()?.answer.declaration()?.id(), *new)),
        _ => None,
    };
    let renamed: FxHashMap<_, _> = bindings.iter().zip(&found).filter_map(renamed).collect();
    for (index, slot) in found.iter_mut().enumerate().filter(|(_, slot)| matches!(slot, Some(Resolution::Gone(_)))) {
        if let Some(kept) = sought(index).and_then(|(commits, old)| old.in_renamed_type(commits, &renamed)) {
            *slot = Some(Resolution::Found(kept));
        }
    }
    found
}

fn export<'t>(
    commits: &'t Commits<'t>,
    name: &str,
    old: &Binding<'t>,
    resolution: Resolution<'t>,
    mapped: &Mapped<'_>,
) -> Result<Fate<'t>, String> {
    if is_now_derived(commits, old) {
        return Err("a derive now gives it, so it has no line".into());
    }
    let resolution = match resolution {
        Resolution::Found(_) => resolution,
        _ => old.by_route(commits).map_or(resolution, Resolution::Found),
    };
    let (kind, detail, new) = match resolution {
        Resolution::Found(new) => return survivor(commits, name, old, &new, mapped),
        Resolution::Unknown(reason) => return Err(reason),
        Resolution::Gone(_) if let Some(file) = old.unseen_route(commits) => {
            return Err(format!("it has left its file, but {} may still supply it", file.path));
        }
        Resolution::Gone(detail) => (ChangeType::Removed, detail.to_owned(), None),
        Resolution::Renamed(to) => {
            let place = commits.place(to.file, Some(to.definition.line), Some(headline(&to)));
            (ChangeType::Renamed, format!("it is now named `{}`", to.definition.name), Some(place))
        }
    };
    let difference = Difference::new(kind, ChangeCategory::Export, detail);
    let difference = if is_no_api(commits, old, mapped) { difference.of_hidden() } else { difference };
    let has_lost_its_type = old.has_lost_its_type(commits);
    let old = Some(commits.place(old.file, Some(old.line), old.answer.declaration().as_ref().map(headline)));
    let change = Change::of(name, vec![difference]);
    Ok(Fate { change: change.map(|change| Change { old, new, ..change }), has_lost_its_type, ..Fate::default() })
}

/// What was hidden at the pin was promised to no one, so it matters only to a skill that teaches it.
fn is_no_api<'t>(commits: &'t Commits<'t>, old: &Binding<'t>, mapped: &Mapped<'_>) -> bool {
    !mapped.code.contains(old.name) && old.is_hidden(commits)
}

fn is_now_derived<'t>(commits: &'t Commits<'t>, old: &Binding<'t>) -> bool {
    let cited = old.definition.map(|definition| Symbol { file: old.file, definition });
    let Some(member) = cited.filter(|member| member.implemented_trait().is_some()) else { return false };
    let owner = commits.new_tree.file(&old.file.path).map(|file| owner_in(&commits.new_model, file, old.owner));
    owner.is_ok_and(|owner| owner.declarations().any(|class| class.semantics().derives(class, member)))
}

fn survivor<'t>(
    commits: &'t Commits<'t>,
    name: &str,
    old: &Binding<'t>,
    new: &Binding<'t>,
    mapped: &Mapped<'_>,
) -> Result<Fate<'t>, String> {
    let declarations = old.answer.declaration().zip(new.answer.declaration()).map(|(old, new)| [old, new]);
    let Contrast { mut shifts, signatures: [before, after], changed: signature, .. } = match declarations {
        Some(_) => Declarations { models: commits.models(), old: old.answer.clone(), new: new.answer.clone() }
            .contrast(name, mapped)?,
        None if is_same_import(old, new) => Contrast::default(),
        None => return Err("its declaration cannot be read at both commits".into()),
    };
    shifts.0.retain(|note| note.shift != Shift::Hidden || !old.is_hidden(commits));
    let mut differences: Vec<_> = shifts.0.into_iter().map(Difference::of_note).collect();
    // A plain skill teaches by its examples, which show for themselves whether a call still fits.
    if commits.context.skill.is_plain() {
        differences.retain(|difference| difference.category == ChangeCategory::DefaultValue);
    }
    // If its type has an entry, a lost import path is reported there, and not for each member.
    let imported = old.imported(commits).filter(|own| old.answer.holds(own) || !mapped.entries.contains(&own.id()));
    // A value has its members without an import of its type. An example that does import it has a row of its own.
    let is_needed = |own: &Symbol<'t>| old.answer.holds(own) || !mapped.is_implied;
    let lost = imported.filter(is_needed).and_then(|imported| routes::lost(commits, imported));
    differences.extend(lost.filter(|lost| differences.iter().all(|known| known.detail != lost.detail)));
    if !differences.is_empty() && is_no_api(commits, old, mapped) {
        differences = differences.into_iter().map(Difference::of_hidden).collect();
    }
    if is_newly_damaged(old, new) && !differences.is_empty() {
        return Err("part of its file cannot be parsed at the later commit".into());
    }
    let namesakes =
        declarations.filter(|[old, new]| old.name() == new.name() || old.definition.kind == new.definition.kind);
    let homes = [namesakes.map(|both| both.map(|symbol| symbol.file)), Some([old.file, new.file])];
    if let Some([from, to]) = homes.into_iter().flatten().find(|[from, to]| from.path != to.path) {
        let (from, to) = (commits.old.cited_path(&from.path), commits.new.cited_path(&to.path));
        let moved = format!("it has moved from {from} to {to}");
        differences.insert(0, Difference::new(ChangeType::Moved, ChangeCategory::Export, moved));
    } else if differences.is_empty() {
        differences.extend(Difference::of_lines(old.line, new.line));
    }
    let placed = |change| Change {
        old: Some(commits.place(old.file, Some(old.line), before)),
        new: Some(commits.place(new.file, Some(new.line), after)),
        ..change
    };
    let unproved = differences.iter().find(|difference| difference.is_unproved);
    let unproved =
        unproved.map(|difference| format!("{}; whether that breaks its users cannot be told", difference.detail));
    let change = Change::of(name, differences).map(placed);
    let unproved = unproved.filter(|_| change.as_ref().is_some_and(|change| change.severity < Severity::High));
    Ok(Fate {
        change,
        destination: Some((new.file, Some(new.line))),
        declarations,
        signature,
        unproved,
        ..Fate::default()
    })
}

/// Whether a name with no declaration in the source still comes from the same module.
fn is_same_import<'t>(old: &Binding<'t>, new: &Binding<'t>) -> bool {
    let origin = |binding: &Binding<'t>| {
        let file = binding.answer.module().and_then(|module| module.file()).map(|file| &file.path);
        (binding.answer.declarations().count(), binding.answer.origin().map(|origin| origin.module.clone()), file)
    };
    old.answer.is_bound() && origin(old) == origin(new)
}

/// Whether the parser lost its way in the new file, so that its parts cannot be trusted.
fn is_newly_damaged(old: &Binding<'_>, new: &Binding<'_>) -> bool {
    let is_damaged = |binding: &Binding<'_>| {
        binding.answer.declarations().any(|symbol| symbol.file.outline().is_ok_and(|outline| outline.damaged))
    };
    is_damaged(new) && !is_damaged(old)
}

/// An entry for a whole module. `None` if the pin has no such file or folder.
fn module<'t>(commits: &'t Commits<'t>, placement: &Placement<'t>) -> Option<Result<Fate<'t>, String>> {
    let name = &placement.entry.name;
    let removed = |file: &str| {
        let change = Change::of(name, vec![Difference::new(ChangeType::Removed, ChangeCategory::Module, "it is gone")]);
        let old = Some(Place { file: file.to_owned(), line: None, signature: None });
        Fate { change: change.map(|change| Change { old, ..change }), ..Fate::default() }
    };
    let (cited, old) = match (placement.path.as_deref()?, &placement.target) {
        (cited, CitedFile::File(_, file)) => (cited, *file),
        (cited, CitedFile::Unread(_, Unread::Folder)) => {
            let remains = commits.new_tree.has(&commits.in_tree(cited)?);
            return Some(Ok(if remains { Fate::default() } else { removed(cited) }));
        }
        _ => return None,
    };
    let new = match files::successor(commits, &old.path).and_then(|path| commits.new_tree.file(&path)) {
        Ok(new) => new,
        Err(Unread::Missing) => return Some(Ok(removed(cited))),
        Err(why) => return Some(Err(format!("its file cannot be read at the later commit: {why}"))),
    };
    let mut differences = Vec::new();
    if old.path != new.path {
        let moved = format!("it has moved to {}", commits.new.cited_path(&new.path));
        differences.push(Difference::new(ChangeType::Moved, ChangeCategory::Module, moved));
    }
    if !has_same_content(old, new) {
        differences.push(Difference::changed(ChangeCategory::Implementation, "the code of its file has changed"));
    }
    let [before, after] = [old, new].map(|file| Some(commits.place(file, None, None)));
    let change = Change::of(name, differences).map(|change| Change { old: before, new: after, ..change });
    Some(Ok(Fate { change, destination: Some((new, None)), ..Fate::default() }))
}

fn has_same_content<'t>(old: &'t SourceFile, new: &'t SourceFile) -> bool {
    let code = |file: &'t SourceFile| {
        Some(fingerprint(file.language?, file.text().as_str(), &(0..file.text().as_str().len())))
    };
    old.text().lines().eq(new.text().lines()) || old.language.is_some() && code(old) == code(new)
}
