//! The files that come with a skill besides its pages: scripts, templates, and the code that a page includes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use walkdir::{DirEntry, WalkDir};

use super::layout::{Form, Layout, is_package, name_of};
use super::markdown::Page;
use super::walk::is_markdown;
use super::{includes, requirements};
use crate::base::error::Result;
use crate::base::real_path::RealPath;
use crate::base::text::{Document, is_among};
use crate::base::{limits, regex};
use crate::source::{PackageSpec, SourceFile, path};
use crate::syntax::Language;

/// The folders that hold a skill's own files, where its folder is a whole repository.
const OWN_FOLDERS: &str = "scripts assets templates examples references reference resources";
/// The folders of what is installed or built, and of tests, which fail on purpose.
const FOREIGN_FOLDERS: &str =
    "node_modules site-packages venv vendor dist build target __pycache__ test tests __tests__ evals";

const NO_CODE: &str = "only Markdown, shell, Python, TypeScript, JavaScript, Rust and Go are read";
const FOREIGN: &str = "tests, builds, installed packages and a repository's own code are not the skill's";
const LINKED: &str = "a link is followed only to a file inside the skill";
const TOO_LARGE: &str = "past the limit on the size and number of bundled files";
const UNREADABLE: &str = "cannot be read; check the permissions";

#[derive(Default)]
pub(crate) struct Bundle {
    pub(crate) files: Vec<Bundled>,
    /// The path of each file in the skill's folder, read or not.
    pub(crate) paths: BTreeSet<String>,
    /// The files and folders that were not read, by the reason.
    pub(crate) unread: BTreeMap<&'static str, BTreeSet<String>>,
}

/// A file of code.
pub(crate) struct Bundled {
    pub(crate) page: Page,
    /// What it asks for itself, or a manifest beside or above it does.
    pub(crate) requirements: Vec<PackageSpec>,
    program: OnceLock<SourceFile>,
}

impl Bundled {
    /// Whether it names `other`, as an import of that would.
    pub(crate) fn may_use(&self, other: &Self) -> bool {
        let name = &other.page.name;
        let is_package = matches!(path::stem(name), "__init__" | "index");
        let imported_as = if is_package { path::file_name(path::parent(name)) } else { path::stem(name) };
        *name != self.page.name && self.page.text().as_str().contains(imported_as)
    }

    /// As the model reads a program.
    pub(crate) fn source(&self) -> &SourceFile {
        let text = self.page.text().as_str();
        let extension = self.page.fences().first().map_or("", |whole| whole.tag());
        self.program.get_or_init(|| SourceFile::detached(&format!("{}.{extension}", self.page.name), text))
    }
}

type Reader<'r> = &'r (dyn Fn(&Path) -> Result<Document> + Sync);

impl Bundle {
    pub(super) fn read(layout: &Layout, pages: &[Page], read: Reader<'_>) -> Self {
        let mut bundle = Self::default();
        let mut files = if layout.form == Form::Package { bundle.list(&layout.package) } else { BTreeSet::new() };
        for included in pages.iter().flat_map(|page| includes::of(page, layout)) {
            match included {
                Ok(file) => _ = files.insert(file),
                Err(written) => bundle.pass_over("no such file was found for the page that includes it", written),
            }
        }
        // The links that may lead to pages are reported with the pages.
        files.retain(|file| !(file.is_symlink() && (is_markdown(file) || file.is_dir())));
        pages.iter().for_each(|page| _ = files.remove(&page.document.path));
        let (manifests, others): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| is_manifest(file));
        let manifests: Vec<_> = manifests.iter().filter_map(|file| bundle.open(layout, file, read)).collect();
        for file in others.iter().filter(|file| !claims_nothing(file)) {
            bundle.add(layout, file, &manifests, read);
        }
        bundle
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Bundled> {
        self.files.iter().find(|file| file.page.name == name)
    }

    /// Whether a file may hold claims that were never seen.
    pub(crate) fn has_unreadable(&self) -> bool {
        self.unread.contains_key(UNREADABLE)
    }

    fn pass_over(&mut self, reason: &'static str, name: String) {
        self.unread.entry(reason).or_default().insert(name);
    }

    /// The skill's own files in its canonical folder.
    fn list(&mut self, package: &Path) -> BTreeSet<PathBuf> {
        let is_repository = package.join(".git").exists();
        let is_hidden = |entry: &DirEntry| {
            name_of(entry.path()).starts_with('.') || !entry.file_type().is_file() && is_package(entry.path())
        };
        let mut walk = WalkDir::new(package).min_depth(1).into_iter().filter_entry(|entry| !is_hidden(entry));
        let mut files = BTreeSet::new();
        while let Some(entry) = walk.next() {
            let place = entry.as_ref().map_or_else(|cause| cause.path().unwrap_or(package), DirEntry::path);
            let (name, own_name) = (path::relative_to(package, place), name_of(place).to_lowercase());
            match &entry {
                Err(_) => self.pass_over(UNREADABLE, name),
                Ok(entry) if entry.file_type().is_dir() => {
                    let is_beside_skill = is_repository && entry.depth() == 1 && !is_among(OWN_FOLDERS, &own_name);
                    if is_beside_skill || is_among(FOREIGN_FOLDERS, &own_name) {
                        walk.skip_current_dir();
                        self.pass_over(FOREIGN, format!("{name}/"));
                    }
                }
                Ok(_) => {
                    files.insert(place.to_owned());
                    self.paths.insert(name);
                }
            }
        }
        files
    }

    fn open(&mut self, layout: &Layout, file: &Path, read: Reader<'_>) -> Option<Document> {
        let is_inside = |real: PathBuf| real.starts_with(layout.confines()) && real.is_file();
        let opened = match file.metadata() {
            _ if !file.real_path().is_ok_and(is_inside) => Err(LINKED),
            Ok(about) if about.len() > limits::BUNDLED_BYTES || self.files.len() >= limits::BUNDLED_FILES => {
                Err(TOO_LARGE)
            }
            _ => read(file).map_err(|_| UNREADABLE),
        };
        opened.map_err(|reason| self.pass_over(reason, layout.name_inside(file))).ok()
    }

    fn add(&mut self, layout: &Layout, file: &Path, manifests: &[Document], read: Reader<'_>) {
        let (name, extension) = (layout.name_inside(file), file.extension().and_then(|it| it.to_str()));
        let is_code = |it: &str| Language::of(&name).is_some() || is_among("sh bash vue svelte", &it.to_lowercase());
        if !extension.is_none_or(is_code) {
            return self.pass_over(NO_CODE, name);
        }
        let Some(document) = self.open(layout, file, read) else { return };
        let Some(tag) = extension.or_else(|| tag_of_interpreter(document.text.line(1))) else {
            return self.pass_over(NO_CODE, name);
        };
        let mut around: Vec<_> =
            manifests.iter().filter(|it| it.path.parent().is_some_and(|home| file.starts_with(home))).collect();
        around.sort_by_key(|manifest| std::cmp::Reverse(manifest.path.components().count()));
        let requirements = [&document].into_iter().chain(around).flat_map(requirements::in_file).collect();
        let page = Page::of_code(document, name, tag);
        self.files.push(Bundled { page, requirements, program: OnceLock::new() });
    }
}

fn is_manifest(file: &Path) -> bool {
    is_among("package.json pyproject.toml cargo.toml requirements.txt", &name_of(file).to_lowercase())
}

/// Pictures, fonts, licences, locks, and SKF's records, which have rules of their own.
fn claims_nothing(file: &Path) -> bool {
    let names = regex!(
        r"(?i)\.(png|jpe?g|gif|svg|webp|ico|[ot]tf|woff2?|mp[34]|pyc|lock)$|^(licen[cs]e|notice|copying)\b|-(lock\.json|lock\.yaml|ofl\.txt)$|^(metadata\.json|provenance-map\.json|skill-brief\.yaml|context-snippet\.md|skf-audit\.toml)$"
    );
    names.is_match(name_of(file))
}

/// By a first line such as `#!/usr/bin/env python3`.
fn tag_of_interpreter(first_line: &str) -> Option<&'static str> {
    let interpreters = [("python", "py"), ("uv run", "py"), ("node", "js"), ("bash", "sh"), ("/sh", "sh")];
    let found = interpreters.into_iter().find(|(name, _)| first_line.starts_with("#!") && first_line.contains(name));
    found.map(|(_, tag)| tag)
}
