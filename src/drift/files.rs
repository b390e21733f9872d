//! Whole files: the originals of scripts and assets, and the metadata of a stack's constituents.

use gix::bstr::ByteSlice;

use super::change::{Change, ChangeCategory, ChangeType, Difference, Place};
use super::{Commits, Drift, Survey};
use crate::base::error::ErrorKind;
use crate::base::text::{read_bytes, sha256_hex};
use crate::semantic::dialect;
use crate::skill::map::{Constituent, FileEntry, sha256_in};
use crate::skill::{Field, Layout, Map};
use crate::source::{Unread, path};
use crate::syntax::Language;

/// The path that a file has at the later commit: its own, that of the package it grew into, or that of its one copy.
pub(super) fn successor(commits: &Commits<'_>, old: &str) -> Result<String, Unread> {
    let (old_tree, new_tree) = (commits.old_tree, commits.new_tree);
    if new_tree.file(old).err() != Some(Unread::Missing) {
        return Ok(old.to_owned());
    }
    let (module, extension) = old.rsplit_once('.').unwrap_or((old, ""));
    let stem = Language::of(old).and_then(|language| dialect(language).folder_module);
    let package = stem.map(|stem| format!("{module}/{stem}.{extension}")).filter(|package| new_tree.has(package));
    let changed = new_tree.changed_since(old_tree);
    let mut copies =
        changed.paths.into_iter().filter(|path| new_tree.id(path) == old_tree.id(old) && !old_tree.has(path));
    let copy = copies.next().filter(|_| copies.next().is_none());
    package.or(copy.map(str::to_owned)).ok_or(if changed.complete { Unread::Missing } else { Unread::Absent })
}

fn unix(bytes: &[u8]) -> Vec<u8> {
    bytes.replace("\r\n", "\n")
}

impl<'t> Drift<'t> {
    pub(super) fn compare_files(&mut self, survey: &Survey<'t>) {
        let skill = survey.context.skill;
        let Some(map) = &skill.map else { return };
        for file in &map.files {
            let name = file.name.get().or(file.source_file.get()).unwrap_or_default();
            self.record(map, name, &file.source_file, copied_file(survey, name, file));
        }
        for part in &map.constituents {
            self.record(map, &part.name, &part.metadata_hash, constituent(&skill.layout, part));
        }
    }

    fn record(&mut self, map: &'t Map, name: &str, claim: &Field, comparison: Result<Option<Change>, String>) {
        match comparison {
            Ok(change) => {
                self.compared += 1;
                self.changes.extend(change.map(|change| (change, (&map.document, claim.span.clone().unwrap_or(0..0)))));
            }
            Err(reason) => self.left_out.push((name.to_owned(), reason)),
        }
    }
}

fn copied_file(survey: &Survey<'_>, name: &str, file: &FileEntry) -> Result<Option<Change>, String> {
    let cited = file.source_file.get().and_then(|written| survey.context.paths.normalize(written));
    let cited = cited.ok_or("it names no original inside the source")?;
    let commits = survey.commits_of(&survey.context.open(&cited, None)).ok_or("its source was not read at the pin")?;
    let old =
        commits.in_tree(&cited).filter(|path| commits.old_tree.has(path)).ok_or("the pin has no such original")?;
    let unread = |why: Unread| format!("its original cannot be read: {why}");
    let place = |file: &str| Place { file: commits.old.cited_path(file).to_owned(), line: None, signature: None };
    let new = match successor(commits, &old) {
        Err(Unread::Missing) => None,
        found => Some(found.map_err(unread)?),
    };
    let (kind, detail) = match &new {
        None => (ChangeType::Removed, "its original is gone".to_owned()),
        Some(new) if *new != old => (ChangeType::Changed, format!("its original has moved to {}", place(new).file)),
        Some(_) if commits.old_tree.id(&old) == commits.new_tree.id(&old) => return Ok(None),
        Some(_) => {
            let [before, after] = [commits.old_tree, commits.new_tree].map(|tree| tree.bytes(&old).map_err(unread));
            if unix(&before?) == unix(&after?) {
                return Ok(None);
            }
            (ChangeType::Changed, "its original has changed".to_owned())
        }
    };
    let change = Change::of(name, vec![Difference::new(kind, ChangeCategory::File, detail)]);
    Ok(change.map(|change| Change { old: Some(place(&old)), new: new.as_deref().map(place), ..change }))
}

/// Compares the recorded hash with the metadata of the version that is active now.
fn constituent(stack: &Layout, part: &Constituent) -> Result<Option<Change>, String> {
    let change =
        |kind, detail: &str| Change::of(&part.name, vec![Difference::new(kind, ChangeCategory::Constituent, detail)]);
    let unversioned = Constituent {
        name: part.name.clone(),
        path: part.path.clone(),
        version: None,
        metadata_hash: Field::default(),
    };
    let metadata = match stack.constituent(&unversioned) {
        Ok(layout) => layout.metadata,
        Err(error) if error.kind() == ErrorKind::InputMissing => None,
        Err(error) => return Err(error.to_string()),
    };
    let Some(metadata) = metadata else { return Ok(change(ChangeType::Removed, "its metadata.json is gone")) };
    let recorded = sha256_in(&part.metadata_hash).ok_or("the stack records no hash of it")?;
    let bytes = read_bytes(&metadata).map_err(|error| error.to_string())?;
    // A checkout may have changed the line endings.
    if [unix(&bytes), unix(&bytes).replace("\n", "\r\n"), bytes].iter().any(|content| sha256_hex(content) == recorded) {
        return Ok(None);
    }
    let new = Some(Place { file: path::relative_to(&stack.project, &metadata), line: None, signature: None });
    Ok(change(ChangeType::Changed, "its metadata.json has changed").map(|change| Change { new, ..change }))
}
