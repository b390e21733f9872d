//! What is claimed: a skill's layout, metadata, map and citations. Every value keeps its place in its file.

pub(crate) mod brief;
pub(crate) mod bundle;
pub(crate) mod citation;
mod discover;
mod includes;
pub(crate) mod inventory;
mod layout;
pub(crate) mod map;
pub(crate) mod markdown;
pub(crate) mod metadata;
pub(crate) mod project;
pub(crate) mod requirements;
pub(crate) mod runners;
pub(crate) mod sentence;
pub(crate) mod snippet;
pub(crate) mod stance;
pub(crate) mod subject;
mod versions;
mod walk;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub(crate) use citation::{Citation, Prefix};
pub(crate) use discover::{ConstituentKey, SkillKinds, discover};
pub(crate) use layout::{Form, Layout};
pub(crate) use map::{Entry, Map};
pub(crate) use markdown::Page;
pub(crate) use metadata::Metadata;
pub(crate) use subject::subject_name;
pub(crate) use walk::Unfollowed;

use self::bundle::Bundle;
use self::layout::Pages;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::json::{Json, Object};
use crate::base::text::{Document, Span, Text};
use crate::base::{limits, regex};
use crate::source::{Anchor, path};

/// A string value of a JSON file. `span` is that of the value, also of a null; it is `None` if the key is absent.
#[derive(Clone, Debug, Default)]
pub(crate) struct Field {
    pub(crate) value: Option<String>,
    pub(crate) span: Option<Span>,
}

impl Field {
    fn read(document: &Document, object: &Object<'_>, key: &str) -> Self {
        let slot = object.slot(key);
        Self {
            value: slot.and_then(|value| value.trimmed()),
            span: slot.map(|value| document.text.span_of(value.raw())),
        }
    }

    pub(crate) fn get(&self) -> Option<&str> {
        self.value.as_deref()
    }

    pub(crate) fn is(&self, wanted: &str) -> bool {
        self.get().is_some_and(|value| value.eq_ignore_ascii_case(wanted))
    }
}

/// What `metadata.json` and the map each say about where the source is.
#[derive(Debug, Default)]
pub(crate) struct Origin {
    pub(crate) repository: Field,
    pub(crate) commit: Field,
    pub(crate) reference: Field,
    pub(crate) root: Option<String>,
    /// A code stack's repositories.
    pub(crate) stack: Vec<Anchor>,
}

impl Origin {
    fn read(document: &Document, object: &Object<'_>) -> Result<Self> {
        let commits = object.get("source_commit");
        if let Some(commit) = commits.filter(|value| value.string().is_none() && value.object().is_none()) {
            return Err(document.wrong_type("source_commit", commit, "a string"));
        }
        let listed = object.get("source_repo").and_then(|value| value.items()).unwrap_or_default();
        let listed: Vec<_> = listed.into_iter().filter_map(|item| item.trimmed()).collect();
        let commits = commits.and_then(|value| value.object()).unwrap_or_default();
        if let Some((_, first_extra)) = commits.members().nth(limits::STACK) {
            let problem = format!("names more than the limit of {} repositories", limits::STACK);
            return Err(document.invalid(document.text.span_of(first_extra.raw()).start, problem, "split the stack"));
        }
        // The keys may be URLs, names or paths.
        let stack = commits.members().map(|(key, commit)| {
            let names_key =
                |repository: &&String| Anchor { name: (*repository).clone(), ..Anchor::default() }.answers_to(key);
            Anchor {
                name: key.to_owned(),
                repository: Some(listed.iter().find(names_key).map_or(key, String::as_str).to_owned()),
                pin: commit.trimmed().as_deref().and_then(Anchor::pin_in),
                names_version: false,
                reference: None,
                version: None,
                root: Some(key.to_owned()),
            }
        });
        Ok(Self {
            repository: Field::read(document, object, "source_repo"),
            commit: Field::read(document, object, "source_commit"),
            reference: Field::read(document, object, "source_ref"),
            root: object.text("source_root").or_else(|| object.text("source_path")),
            stack: stack.collect(),
        })
    }

    pub(crate) fn pin(&self) -> Option<String> {
        self.commit.get().and_then(Anchor::pin_in)
    }
}

/// One skill, read whole.
pub(crate) struct Skill {
    pub(crate) layout: Layout,
    pub(crate) metadata: Option<Metadata>,
    pub(crate) map: Option<Map>,
    /// `SKILL.md`, then the Markdown under `references/`, and in a plain skill all the rest.
    pub(crate) pages: Vec<Page>,
    pub(crate) bundle: Bundle,
    pub(crate) citations: Vec<Citation>,
    /// The names that its tables of exports cite, and that its map lacks.
    pub(crate) cited_exports: Vec<Entry>,
    /// Links in the package that lead out of it. They are never opened.
    pub(crate) escapes: Vec<PathBuf>,
    /// The other links behind which pages may lie that were not read.
    pub(crate) unfollowed: Vec<Unfollowed>,
}

/// Refuses a page that was saved in two or four bytes a character, without a mark that says so.
fn legible(page: Document) -> Result<Document> {
    match regex!(r"(?s)\x00.?\x00").find(page.text.as_str()) {
        Some(first) => {
            Err(page.invalid(first.start(), "is full of NUL bytes, as UTF-16 or UTF-32 is", "save it as UTF-8"))
        }
        None => Ok(page),
    }
}

impl Skill {
    /// Loads a skill that Skill Forge wrote, and refuses any other.
    pub(crate) fn load(layout: &Layout) -> Result<Self> {
        let skill = Self::load_any(layout)?;
        if skill.is_plain() {
            let problem =
                "has none of SKF's metadata, no provenance map and no citation, so Skill Forge did not write it";
            let cure = "name a skill that SKF compiled; `skf-audit verify` checks any other";
            return Err(Error::new(ErrorKind::NotSkfOutput, problem, cure).in_file(&layout.package));
        }
        Ok(skill)
    }

    pub(crate) fn load_any(layout: &Layout) -> Result<Self> {
        Self::load_with(layout, &Document::read)
    }

    pub(crate) fn is_docs_only(&self) -> bool {
        self.metadata.as_ref().is_some_and(|metadata| metadata.has_scope("docs-only"))
    }

    /// Whether its verdict must be the same everywhere and on every day. A composed stack's pins are its parts'.
    pub(crate) fn has_pin(&self) -> bool {
        self.anchors().iter().any(|anchor| anchor.pin.is_some())
            || self.map.as_ref().is_some_and(|map| !map.constituents.is_empty())
    }

    /// Whether its pages are all that it has.
    pub(crate) fn is_plain(&self) -> bool {
        self.metadata.is_none() && self.map.as_ref().is_none_or(|map| map.is_implied) && self.citations.is_empty()
    }

    /// Loads the skill with `read` in the place of the disk, so that edits can be checked before they are written.
    pub(crate) fn load_with(layout: &Layout, read: &(dyn Fn(&Path) -> Result<Document> + Sync)) -> Result<Self> {
        stance::prepare();
        let Pages { files, escapes, unfollowed } = layout.pages()?;
        let page = |file: &PathBuf| Ok(Page::new(legible(read(file)?)?, path::relative_to(&layout.package, file)));
        // Collected twice, so that the error is the first file's whichever thread fails first.
        let pages_of = |files: &[PathBuf]| -> Result<Vec<_>> {
            files.par_iter().map(page).collect::<Vec<_>>().into_iter().collect()
        };
        let read_pages = || {
            let pages = pages_of(&files)?;
            let mut citations = Vec::new();
            for (index, page) in pages.iter().enumerate().filter(|_| layout.form == Form::Package) {
                citations.extend(citation::scan(index, page).take(limits::CITATIONS + 1 - citations.len()));
                if let Some(last) = citations.get(limits::CITATIONS) {
                    let problem = format!("the skill has more than the limit of {} citations", limits::CITATIONS);
                    return Err(page.document.invalid(last.span.start, problem, "split the skill"));
                }
            }
            Ok((pages, citations))
        };
        let read_metadata = || layout.metadata.as_deref().map(|file| Metadata::parse(read(file)?)).transpose();
        let ((metadata, pages), map) = rayon::join(
            || (read_metadata(), read_pages()),
            || layout.map.as_deref().map(|file| Map::parse(read(file)?)).transpose(),
        );
        // Other tools also write a `metadata.json`.
        let is_ours =
            layout.is_forged || layout.map.is_some() || pages.as_ref().is_ok_and(|(_, cited)| !cited.is_empty());
        let (metadata, map, (pages, citations)) = (if is_ours { metadata? } else { None }, map?, pages?);
        let (layout, bundle, cited_exports) = (layout.clone(), Bundle::default(), Vec::new());
        let mut skill = Self { layout, metadata, map, pages, bundle, citations, cited_exports, escapes, unfollowed };
        if skill.is_plain() {
            let loose = skill.layout.loose_pages(&files)?;
            skill.pages.extend(pages_of(&loose.pages)?);
            skill.unfollowed = loose.unfollowed;
            skill.unfollowed.retain(|link| !skill.escapes.contains(&link.path));
        }
        let named = skill.layout.only.iter().filter(|named| !skill.pages.iter().any(|it| it.document.path == **named));
        skill.pages.extend(pages_of(&Vec::from_iter(named.cloned()))?);
        skill.bundle = Bundle::read(&skill.layout, &skill.pages, read);
        skill.cited_exports = inventory::cited_exports(&skill);
        Ok(skill)
    }

    /// One that says nothing, for a question about the libraries around it.
    pub(crate) fn blank(layout: Layout) -> Self {
        let pages =
            vec![Page::new(Document { path: layout.page.clone(), text: Text::new(String::new()) }, String::new())];
        let (metadata, map, bundle, citations, cited_exports, escapes, unfollowed) = Default::default();
        Self { layout, metadata, map, pages, bundle, citations, cited_exports, escapes, unfollowed }
    }

    /// Its pages, and then its files of code.
    pub(crate) fn pages_and_files(&self) -> impl Iterator<Item = &Page> {
        self.pages.iter().chain(self.bundle.files.iter().map(|file| &file.page))
    }

    /// Whether the claims in this file are asked for. The others only tell what they mean.
    pub(crate) fn is_audited(&self, file: &Path) -> bool {
        self.layout.only.as_ref().map_or_else(|| !self.layout.excludes.takes(file), |only| only == file)
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        self.map.as_ref().map_or(&[], |map| &map.entries)
    }

    /// Where the map or a page names the entry.
    pub(crate) fn place_of(&self, entry: &Entry) -> Option<(&Document, Span)> {
        let in_map = || self.map.as_ref().map(|map| &map.document);
        Some((entry.page.map(|index| &self.pages[index].document).or_else(in_map)?, entry.name_span.clone()))
    }

    pub(crate) fn place_of_pin(&self) -> (&Document, Span) {
        let in_map = self.map.iter().filter(|map| !map.is_implied).map(|map| (&map.document, &map.origin));
        let mut places = in_map.chain(self.metadata.iter().map(|metadata| (&metadata.document, &metadata.origin)));
        places.next().map_or((&self.pages[0].document, 0..0), |(document, origin)| {
            (document, origin.commit.span.clone().unwrap_or(0..0))
        })
    }

    /// An entry's index as a report gives it. An implied entry has none.
    pub(crate) fn index_in_map(&self, index: Option<usize>) -> Option<usize> {
        index.filter(|&index| self.entries().get(index).is_some_and(|entry| !entry.is_implied()))
    }

    /// Every file that was read, in the order in which a fix replaces them.
    pub(crate) fn documents(&self) -> impl Iterator<Item = &Document> {
        let pages = self.pages_and_files().map(|page| &page.document);
        pages
            .chain(self.metadata.as_ref().map(|metadata| &metadata.document))
            .chain(self.map.as_ref().map(|map| &map.document))
    }

    pub(crate) fn is_stack(&self) -> bool {
        self.metadata.as_ref().is_some_and(|metadata| metadata.is_stack)
            || self.map.as_ref().is_some_and(|map| map.is_stack)
    }

    /// A stack that was read from a project's code, and names the repositories of that project's libraries.
    pub(crate) fn is_code_stack(&self) -> bool {
        self.map.as_ref().is_some_and(|map| !map.origin.stack.is_empty())
            || self.metadata.as_ref().is_some_and(|metadata| !metadata.origin.stack.is_empty())
    }

    /// The repositories that this skill itself names; a composed stack has none.
    pub(crate) fn anchors(&self) -> Vec<Anchor> {
        let origins =
            || self.metadata.iter().map(|metadata| &metadata.origin).chain(self.map.iter().map(|map| &map.origin));
        if let Some(origin) = origins().find(|origin| !origin.stack.is_empty()) {
            return origin.stack.clone();
        }
        if self.is_plain() || self.map.as_ref().is_some_and(|map| !map.constituents.is_empty()) {
            return Vec::new();
        }
        vec![Anchor {
            name: self.layout.name.clone(),
            repository: origins().find_map(|origin| origin.repository.value.clone()),
            pin: origins().find_map(Origin::pin),
            names_version: origins()
                .flat_map(|origin| origin.commit.get().into_iter().chain(origin.reference.get()))
                .any(|spelling| spelling.contains(|c: char| c.is_ascii_digit())),
            reference: origins().find_map(|origin| origin.reference.value.clone()),
            version: self.version_to_read(),
            root: origins().find_map(|origin| origin.root.clone()).or_else(|| self.is_stack().then(|| ".".into())),
        }]
    }

    /// SKF compiles a remote source at the tag of the skill's version. `local` says that it read a work tree instead.
    fn version_to_read(&self) -> Option<String> {
        let metadata = self.metadata.as_ref().filter(|it| !it.is_stack && it.origin.reference.get().is_none())?;
        match metadata.origin.commit.get() {
            Some(commit) if commit.eq_ignore_ascii_case("local") => None,
            Some(tag) => Some(tag.to_owned()),
            None => metadata.version.clone(),
        }
    }

    /// The pairs of libraries that a stack says work together.
    pub(crate) fn integration_pairs(&self) -> Vec<(String, String)> {
        let listed = |document: &Document, key: &str| {
            let pair =
                |item: Json<'_>| match item.items().or_else(|| item.object()?.get("libraries")?.items())?.as_slice() {
                    [a, b] => a.trimmed().zip(b.trimmed()),
                    _ => None,
                };
            Some(document.json_object().ok()?.get(key)?.items()?.into_iter().filter_map(pair).collect())
        };
        let stated = self.metadata.as_ref().and_then(|metadata| listed(&metadata.document, "integration_pairs"));
        stated.or_else(|| listed(&self.map.as_ref()?.document, "integrations")).unwrap_or_default()
    }

    /// A file's path in reports.
    pub(crate) fn shown(&self, file: &Path) -> String {
        path::relative_to(&self.layout.project, file)
    }
}
