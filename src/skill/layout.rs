//! Where one skill's files are, in SKF's versioned and flat layouts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use super::project::{Project, is_inside};
use super::walk::{Markdown, Unfollowed, has_extension, is_instructions, is_markdown, markdown_below};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::excludes::Excludes;
use crate::base::real_path::RealPath;
use crate::base::text::Document;
use crate::source::path;

pub(super) const MAP: &str = "provenance-map.json";

/// What is audited as one skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// A folder with a `SKILL.md`.
    Package,
    /// One Markdown file.
    File,
    /// A folder of Markdown files.
    Folder,
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(crate) form: Form,
    pub(crate) name: String,
    pub(crate) version: Option<String>,
    /// This and the paths below are canonical.
    pub(crate) project: PathBuf,
    pub(crate) package: PathBuf,
    pub(crate) page: PathBuf,
    /// The one page of the skill that was named.
    pub(crate) only: Option<PathBuf>,
    /// The address or archive that it was unpacked from, for this run only.
    pub(crate) origin: Option<String>,
    /// The pages and files that a configuration leaves out.
    pub(crate) excludes: Excludes,
    pub(crate) metadata: Option<PathBuf>,
    pub(crate) map: Option<PathBuf>,
    pub(crate) brief: Option<PathBuf>,
    /// Where SKF keeps this version's ledgers and reports. It may not exist yet.
    pub(crate) version_folder: PathBuf,
    /// Cited paths or prefixes, and what a configuration says they stand for.
    pub(crate) aliases: Vec<(String, String)>,
    /// Its metadata does not rule that out.
    pub(crate) may_be_stack: bool,
    /// The metadata has keys of SKF's, cannot be read, or comes with a map.
    pub(super) is_forged: bool,
    /// Nothing but a `metadata.json` that cannot be read says so, and other tools write that file too.
    pub(super) is_doubtful: bool,
    pub(super) home: Project,
}

/// The pages that SKF's layout has a place for.
pub(super) struct Pages {
    pub(super) files: Vec<PathBuf>,
    /// The links that lead out of the package.
    pub(super) escapes: Vec<PathBuf>,
    pub(super) unfollowed: Vec<Unfollowed>,
}

/// The entry of `folder` with this name, in any letter case. One that cannot be looked at is taken to be there, so
/// that reading it tells why.
pub(super) fn child(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    let is_absent = |cause: io::Error| {
        matches!(
            cause.kind(),
            io::ErrorKind::NotFound
                | io::ErrorKind::NotADirectory
                | io::ErrorKind::InvalidFilename
                | io::ErrorKind::InvalidInput
        )
    };
    if !exact.symlink_metadata().is_err_and(is_absent) {
        return Some(exact);
    }
    children(folder).into_iter().find(|child| name_of(child).eq_ignore_ascii_case(name))
}

pub(super) fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub(super) fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub(super) fn is_package(folder: &Path) -> bool {
    child(folder, "SKILL.md").is_some()
}

/// A version as a folder's name: without build metadata, and never a path.
pub(super) fn version_folder_name(version: &str) -> Option<&str> {
    let name = version.split('+').next()?.trim();
    (!name.contains(['/', '\\', ':']) && !matches!(name, "" | "." | "..")).then_some(name)
}

/// The real path of `file`, which must not lead out of `top`.
fn confined(file: PathBuf, top: &Path) -> Result<PathBuf> {
    let real = file.real_path().map_err(|cause| Error::reading(&file, &cause))?;
    let outside = || Error::invalid("is a link that leads outside the skill", "put the file itself in its place");
    if real.starts_with(top) { Ok(real) } else { Err(outside().in_file(&file)) }
}

impl Layout {
    /// The skill whose `SKILL.md` is in `package`.
    pub(super) fn of(package: &Path, project: Option<&Project>) -> Result<Self> {
        let package = package.real_path().map_err(|cause| Error::reading(package, &cause))?;
        let page = child(&package, "SKILL.md").ok_or_else(|| {
            let cure = "restore that file if the skill has lost it, or name a skill's folder or its project";
            Error::new(ErrorKind::NotSkfOutput, "has no SKILL.md", cure).in_file(&package)
        })?;
        let above = |levels: usize| package.ancestors().nth(levels).unwrap_or(&package);
        let name = name_of(&package).to_owned();
        let is_versioned = name_of(above(2)) == name && !matches!(name_of(above(1)), "skills" | "skf-skills");
        let home =
            project.cloned().map_or_else(|| Project::around(above(if is_versioned { 3 } else { 1 }), &package), Ok)?;

        let metadata = child(&package, "metadata.json").map(|file| confined(file, &package)).transpose()?;
        // A fault in the file is reported when the skill is loaded.
        let document = metadata.as_deref().and_then(|file| Document::read(file).ok());
        let keys = document.as_ref().and_then(|document| document.json_object().ok());
        let stated = |key: &str| keys.as_ref().and_then(|keys| keys.text(key));
        let folder_version = Some(name_of(above(1)).to_owned()).filter(|folder| is_versioned && folder != "active");
        let version = folder_version.or_else(|| stated("version"));

        let stated_name = stated("name").filter(|name| version_folder_name(name) == Some(name));
        let name = stated_name.filter(|_| !home.forge.join(&name).exists()).unwrap_or(name);
        let flat = home.forge.join(&name);
        let versioned = version.as_deref().and_then(version_folder_name).map(|folder| flat.join(folder));
        let artifact = |file: &str| {
            let found = versioned.iter().chain([&flat, &package]).find_map(|folder| child(folder, file));
            found.map(|file| confined(file, &home.root)).transpose()
        };
        let (map, brief) = (artifact(MAP)?, artifact("skill-brief.yaml")?);
        let map_is_flat = map.as_deref().and_then(Path::parent) == Some(&flat);
        let markers = ["generated_by", "tool_versions", "skill_type", "confidence_tier", "source_repo", "exports"];
        let has_marker =
            keys.as_ref().map_or(metadata.is_some(), |keys| markers.iter().any(|marker| keys.slot(marker).is_some()));
        Ok(Self {
            form: Form::Package,
            may_be_stack: stated("skill_type").is_none_or(|kind| kind.eq_ignore_ascii_case("stack")),
            is_forged: has_marker || map.is_some(),
            is_doubtful: keys.is_none() && map.is_none(),
            version_folder: versioned.filter(|_| !map_is_flat).unwrap_or(flat),
            page: confined(page, &package)?,
            project: home.root.clone(),
            aliases: Vec::new(),
            only: None,
            origin: None,
            excludes: Excludes::default(),
            name,
            version,
            package,
            metadata,
            map,
            brief,
            home,
        })
    }

    /// A Markdown file, or a folder of them, at the canonical path `real`. `None` if it is neither.
    pub(super) fn of_documents(real: &Path, home: Project) -> Result<Option<Self>> {
        let (form, package, page) = if real.is_dir() {
            let mut pages = markdown_below(real)?.pages;
            pages.sort_by_key(|page| page.components().count());
            (Form::Folder, real, pages.into_iter().next())
        } else {
            let is_text = is_markdown(real) || has_extension(real, &["txt"]) || is_instructions(real);
            (Form::File, real.parent().unwrap_or(real), is_text.then(|| real.to_owned()))
        };
        let name = Some(path::relative_to(&home.root, real)).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| name_of(real).to_owned());
        Ok(page.map(|page| Self::of_pages(form, name, (package, page), home)))
    }

    /// That of a skill without any file, in the canonical `folder`.
    pub(crate) fn blank(folder: &Path) -> Result<Self> {
        Ok(Self::of_pages(Form::File, String::new(), (folder, folder.to_owned()), Project::at(folder)?))
    }

    fn of_pages(form: Form, name: String, (package, page): (&Path, PathBuf), home: Project) -> Self {
        Self {
            form,
            name,
            version: None,
            project: home.root.clone(),
            package: package.to_owned(),
            page,
            only: None,
            origin: None,
            excludes: Excludes::default(),
            metadata: None,
            map: None,
            brief: None,
            version_folder: package.to_owned(),
            aliases: Vec::new(),
            may_be_stack: false,
            is_forged: false,
            is_doubtful: false,
            home,
        }
    }

    /// The file or folder that stands for it.
    pub(crate) fn place(&self) -> &Path {
        if self.form == Form::File { &self.page } else { &self.package }
    }

    pub(crate) fn is_instructions(&self) -> bool {
        self.form == Form::File && is_instructions(&self.page)
    }

    /// What stands beside its folder, if that is inside its project.
    pub(crate) fn folders_beside(&self) -> Vec<PathBuf> {
        self.package.parent().filter(|parent| parent.starts_with(&self.project)).map(children).unwrap_or_default()
    }

    /// The folder that nothing of it may lead out of.
    pub(super) fn confines(&self) -> &Path {
        if self.form == Form::Package { &self.package } else { &self.project }
    }

    pub(super) fn name_inside(&self, file: &Path) -> String {
        path::relative_to(self.confines(), file)
    }

    /// `SKILL.md` and the Markdown under `references/`.
    pub(super) fn pages(&self) -> Result<Pages> {
        let mut found = Markdown { pages: vec![self.page.clone()], unfollowed: Vec::new() };
        let (mut escapes, mut links) = (Vec::new(), Vec::new());
        let depth = if self.form == Form::Package { usize::MAX } else { 0 };
        let walk = WalkDir::new(&self.package).max_depth(depth).sort_by_file_name().into_iter();
        let is_part = |entry: &walkdir::DirEntry| {
            entry.depth() != 1
                || ["references", "scripts", "assets"].iter().any(|name| entry.file_name().eq_ignore_ascii_case(name))
        };
        for entry in walk.filter_entry(is_part) {
            let entry = entry.map_err(|cause| Error::reading(&self.package, &cause.into()))?;
            let name = path::relative_to(&self.package, entry.path()).to_lowercase();
            // macOS keeps a file's attributes beside it, under the same name with `._` before it.
            let is_reference = name.starts_with("references") && !path::file_name(&name).starts_with("._");
            if entry.path_is_symlink()
                && entry.path().real_path().is_ok_and(|target| !target.starts_with(&self.package))
            {
                escapes.push(entry.into_path());
            } else if is_reference && entry.path_is_symlink() {
                links.push(entry.into_path());
            } else if is_reference && is_markdown(entry.path()) && !entry.file_type().is_dir() {
                found.pages.push(entry.into_path());
            }
        }
        found.add_links(links, &self.package);
        Ok(Pages { files: found.pages, escapes, unfollowed: found.unfollowed })
    }

    /// The Markdown that a skill of no fixed layout has besides `read`.
    pub(super) fn loose_pages(&self, read: &[PathBuf]) -> Result<Markdown> {
        let mut found = if self.form == Form::File { Markdown::default() } else { markdown_below(&self.package)? };
        let same: BTreeSet<_> = read.iter().collect();
        found.pages.retain(|page| !same.contains(page));
        // A link gives a page another path.
        let read: BTreeSet<_> =
            read.iter().filter(|_| !found.pages.is_empty()).filter_map(|page| page.real_path().ok()).collect();
        found.pages.retain(|page| !page.real_path().is_ok_and(|real| read.contains(&real)));
        Ok(found)
    }

    /// The files under `scripts/` and `assets/`, from the package.
    pub(crate) fn bundled_files(&self) -> Vec<String> {
        let folders = ["scripts", "assets"]
            .into_iter()
            .filter(|_| self.form == Form::Package)
            .filter_map(|name| child(&self.package, name))
            .filter(|file| !file.is_symlink());
        let entries = folders.flat_map(|folder| WalkDir::new(folder).sort_by_file_name()).flatten();
        let files = entries.filter(|entry| entry.file_type().is_file() && !name_of(entry.path()).starts_with('.'));
        files.map(|entry| path::relative_to(&self.package, entry.path())).collect()
    }

    /// Every file that a fix may change.
    pub(crate) fn files(&self) -> Result<Vec<PathBuf>> {
        Ok(self
            .pages()?
            .files
            .into_iter()
            .chain(self.metadata.clone())
            .chain(self.map.clone())
            .chain(self.brief.clone())
            .collect())
    }

    /// The files that make up the skill, as far as they can be listed.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        let bundled = self.bundled_files().into_iter().map(|file| self.package.join(file));
        self.files().unwrap_or_default().into_iter().chain(bundled).collect()
    }

    /// Where SKF keeps the data of all its versions.
    pub(crate) fn forge_folder(&self) -> PathBuf {
        self.home.forge.join(&self.name)
    }

    /// Refuses to change a copy that is gone after the run.
    pub(crate) fn require_own(&self, how: &str) -> Result<()> {
        let refusal = |origin| {
            Error::invalid(
                format!("{origin} is only read, and cannot be {how}"),
                "clone or unpack it, and name that folder",
            )
        };
        self.origin.as_ref().map(refusal).map_or(Ok(()), Err)
    }

    /// Refuses to write records through a link that leads out of the project.
    pub(crate) fn writable_version_folder(&self) -> Result<&Path> {
        self.require_own("given records")?;
        let existing = self.version_folder.ancestors().find(|folder| folder.symlink_metadata().is_ok());
        if existing.is_some_and(|folder| is_inside(folder, &self.project)) {
            return Ok(&self.version_folder);
        }
        let error =
            Error::invalid("is behind a link that leads outside the project", "name a ledger with --ledger FILE");
        Err(error.in_file(&self.version_folder))
    }
}
