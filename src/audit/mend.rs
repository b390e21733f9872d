//! `--fix`: applies every edit, audits the result in memory until nothing is left to mend, and writes once.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::results::{FixReport, SkillReport};
use crate::base::error::Result;
use crate::base::real_path::RealPath;
use crate::base::text::{Document, read_bytes, sha256_hex};
use crate::fix::{Draft, Writer};
use crate::grade::run;
use crate::rules::finding::{Edit, Finding};
use crate::skill::map::sha256_in;
use crate::skill::{Layout, Map, Skill};
use crate::source::path;

/// One edit can uncover another, as a mended link of a chain of calls does the next.
const ROUNDS: usize = 16;

/// Whether edits are written or only shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fix {
    /// Write the files.
    Write,
    /// Give a patch, and write nothing.
    Preview,
}

pub(super) struct Mender {
    /// `None` in a preview.
    writer: Option<Writer>,
    /// The files that a killed run had yet to replace.
    recovered: Vec<PathBuf>,
}

impl Mender {
    /// Locks the skill and finishes what a killed run left. The skill is to be loaded after this.
    pub(super) fn start(fix: Fix, layout: &Layout) -> Result<Self> {
        let writer = (fix == Fix::Write)
            .then(|| {
                layout
                    .require_own("mended")
                    .and_then(|()| yield_to_skf(layout))
                    .and_then(|()| Writer::lock(&layout.package))
            })
            .transpose()?;
        let recovered =
            writer.as_ref().map(|writer| writer.recover(editable_files(layout)?.iter().map(PathBuf::as_path)));
        Ok(Self { recovered: recovered.transpose()?.unwrap_or_default(), writer })
    }

    /// Mends the findings in `report`. Once the files are written, the report is that of the mended skill.
    pub(super) fn mend(
        self,
        skill: &Skill,
        folder: &Path,
        report: &mut SkillReport,
        audit: impl Fn(&Skill, &mut SkillReport),
    ) -> Result<()> {
        let (mut draft, mut mended, mut after, mut latest) = (Draft::default(), Vec::new(), report.clone(), None);
        for _ in 0..ROUNDS {
            let known = mended.len();
            mended.extend(compatible(&after.findings).cloned());
            if mended.len() == known {
                break;
            }
            apply(
                &mut draft,
                latest.as_ref().unwrap_or(skill),
                mended[known..].iter().flat_map(|finding| &finding.edits),
            );
            audit(latest.insert(Skill::load_with(&skill.layout, &|file| draft.read(file))?), &mut after);
        }
        let fix = FixReport { mended, ..self.finish(&skill.layout, &draft, folder)? };
        if fix.written {
            *report = after;
        }
        report.fix = Some(fix);
        Ok(())
    }

    /// Writes the draft, or makes its patch with paths that start at `folder`.
    pub(super) fn finish(self, layout: &Layout, draft: &Draft, folder: &Path) -> Result<FixReport> {
        let changes_metadata = layout.metadata.as_deref().filter(|file| draft.paths().any(|drafted| drafted == *file));
        let outdated_stacks =
            changes_metadata.map(|file| stacks_holding(layout, file)).transpose()?.unwrap_or_default();
        let patch = match &self.writer {
            Some(writer) => yield_to_skf(layout).and_then(|()| writer.write(draft)).map(|()| None)?,
            None => Some(draft.patch(&[folder.real_path().as_deref().unwrap_or(folder), &layout.project])?),
        };
        let files = self.recovered.iter().map(PathBuf::as_path).chain(draft.paths());
        let mut files: Vec<_> = files.map(|file| path::relative_to(&layout.project, file)).collect();
        files.sort_unstable();
        files.dedup();
        Ok(FixReport { written: self.writer.is_some(), files, mended: Vec::new(), patch, outdated_stacks })
    }
}

/// Every file that a fix may change. Only the skill knows its scripts and its pages in other folders.
fn editable_files(layout: &Layout) -> Result<BTreeSet<PathBuf>> {
    let skill = Skill::load_any(layout).ok();
    Ok(skill.iter().flat_map(Skill::documents).map(|document| document.path.clone()).chain(layout.files()?).collect())
}

/// The findings whose edits can all be made at once. Any other is found again in the next round.
fn compatible(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    let mut taken: BTreeMap<(&Path, usize), &Edit> = BTreeMap::new();
    findings.iter().filter(move |finding| {
        let clashes = |edit: &Edit| {
            let last = taken.range(..(edit.path.as_path(), edit.span.end)).next_back().map(|(_, last)| last);
            last.is_some_and(|last| last.path == edit.path && last.span.end > edit.span.start && !last.is_same(edit))
        };
        let is_free = !finding.edits.is_empty() && !finding.edits.iter().any(clashes);
        taken.extend(
            finding.edits.iter().filter(|_| is_free).map(|edit| ((edit.path.as_path(), edit.span.start), edit)),
        );
        is_free
    })
}

/// Update Skill would write over a fix, and Test Skill would judge two states of one skill.
fn yield_to_skf(layout: &Layout) -> Result<()> {
    run::require_idle(&layout.forge_folder(), &layout.version_folder, jiff::Timestamp::now())
}

pub(super) fn apply<'e>(draft: &mut Draft, skill: &Skill, edits: impl Iterator<Item = &'e Edit>) {
    let mut by_file: FxHashMap<&Path, Vec<_>> = FxHashMap::default();
    for edit in edits {
        by_file.entry(&edit.path).or_default().push((&edit.span, edit.new.as_str()));
    }
    for document in skill.documents() {
        if let Some(edits) = by_file.remove(document.path.as_path()) {
            draft.edit(document, edits);
        }
    }
}

/// The composed stacks whose hash of `metadata` is still right.
fn stacks_holding(layout: &Layout, metadata: &Path) -> Result<Vec<String>> {
    let hash = Some(sha256_hex(&read_bytes(metadata)?));
    let holds = |other: &Layout| {
        let map = other.map.as_deref().and_then(|file| Map::parse(Document::read(file).ok()?).ok());
        map.is_some_and(|map| {
            map.constituents.iter().any(|part| part.name == layout.name && sha256_in(&part.metadata_hash) == hash)
        })
    };
    Ok(layout
        .neighbours()
        .into_iter()
        .filter(|other| other.may_be_stack)
        .filter(holds)
        .map(|stack| stack.name)
        .collect())
}
