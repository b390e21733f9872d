//! `docs`: version numbers in a project's prose against its `pinned.yaml`, and that against the skills.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use walkdir::{DirEntry, WalkDir};

use super::mend::Fix;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::outcome::Outcome;
use crate::base::real_path::RealPath;
use crate::base::text::Document;
use crate::drift::docs::{Anchors, DocsFinding, Libraries, package_version, skills};
use crate::fix::{Draft, Writer};
use crate::skill::Page;

/// What [`docs`] does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DocsOptions {
    /// The anchors, instead of the project's `docs/_data/pinned.yaml`.
    pub anchors: Option<PathBuf>,
    /// The repository of the skills, instead of the anchors' `oh_my_skills_path`.
    pub skills_repository: Option<PathBuf>,
    /// Rewrite the stale versions that have one answer.
    pub fix: Option<Fix>,
}

/// A project's prose and anchors, checked.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DocsReport {
    /// How the check ended.
    pub result: Outcome,
    /// What halted it.
    pub error: Option<Error>,
    /// The project's top, at which the paths in findings start.
    #[serde(skip)]
    pub project: PathBuf,
    /// The skills that are pinned.
    pub skills_checked: usize,
    /// The Markdown files that were read.
    pub pages_checked: usize,
    /// After a fix, those that are left.
    pub(crate) findings: Vec<DocsFinding>,
    /// What a fix rewrote.
    pub(crate) mended: Vec<DocsFinding>,
    /// The patch, in a preview.
    pub patch: Option<String>,
}

/// Checks the project at or around `folder`. One that cannot be checked is [`Outcome::Halted`], with its error.
pub fn docs(folder: &Path, options: &DocsOptions) -> DocsReport {
    let mut report = DocsReport {
        result: Outcome::Halted,
        error: None,
        project: folder.to_owned(),
        skills_checked: 0,
        pages_checked: 0,
        findings: Vec::new(),
        mended: Vec::new(),
        patch: None,
    };
    report.error = check(folder, options, &mut report).err();
    report
}

fn check(folder: &Path, options: &DocsOptions, report: &mut DocsReport) -> Result<()> {
    let (project, file) = locate(folder, options)?;
    let anchors = Anchors::read(&project, &file)?;
    let repository = options.skills_repository.clone().unwrap_or_else(|| anchors.skills_repository());
    report.findings.extend(package_version(&anchors).into_iter().chain(skills(&anchors, &repository)));

    let prose = project.join("docs");
    let pages = markdown_in(&prose)?;
    let writer = (options.fix == Some(Fix::Write) && !pages.is_empty()).then(|| Writer::lock(&prose)).transpose()?;
    writer.as_ref().map(|writer| writer.recover(pages.iter().map(PathBuf::as_path))).transpose()?;
    let (libraries, mut draft) = (Libraries::of(&anchors), Draft::default());
    for file in &pages {
        let page = Page::new(Document::read(file)?, String::new());
        let stale = libraries.stale_in(&page);
        draft.edit(
            &page.document,
            stale.iter().filter_map(|finding| Some((&finding.span, finding.replacement.as_deref()?))),
        );
        report.findings.extend(stale);
    }
    if let Some(writer) = writer {
        writer.write(&draft)?;
        report.mended = report.findings.extract_if(.., |finding| finding.replacement.is_some()).collect();
    } else if options.fix.is_some() {
        report.patch = Some(draft.patch(&[&project])?);
    }
    (report.project, report.skills_checked, report.pages_checked) = (project, anchors.skill_count(), pages.len());
    report.result = if report.findings.is_empty() { Outcome::Pass } else { Outcome::Fail };
    Ok(())
}

/// The project's top and its anchors file.
fn locate(folder: &Path, options: &DocsOptions) -> Result<(PathBuf, PathBuf)> {
    let canonical = |path: &Path| path.real_path().map_err(|cause| Error::reading(path, &cause));
    let folder = canonical(folder)?;
    if let Some(file) = &options.anchors {
        return Ok((folder, canonical(file)?));
    }
    let found = folder.ancestors().map(|top| (top.to_owned(), top.join(Anchors::PATH))).find(|(_, file)| file.exists());
    found.ok_or_else(|| {
        let cure = "name the project's folder, or pass --anchors FILE";
        Error::new(ErrorKind::InputMissing, format!("has no {}", Anchors::PATH), cure).in_file(&folder)
    })
}

/// Without links, other people's packages, and what starts with `_`.
fn markdown_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_ours =
        |entry: &DirEntry| !entry.file_name().to_string_lossy().starts_with('_') && entry.file_name() != "node_modules";
    let is_page = |entry: &DirEntry| {
        entry.file_type().is_file()
            && entry
                .path()
                .extension()
                .is_some_and(|extension| ["md", "mdx"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
    };
    let entries: Vec<_> = (WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_ours))
        .collect::<Result<_, _>>()
        .map_err(|cause| Error::invalid(cause.to_string(), "check the folder and its permissions").in_file(folder))?;
    Ok(entries.into_iter().filter(is_page).map(DirEntry::into_path).collect())
}
