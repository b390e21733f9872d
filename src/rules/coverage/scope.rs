//! The files of a source that a brief's globs take in.

use rayon::prelude::*;

use crate::api::surface::Surface;
use crate::base::regex;
use crate::rules::finding::Finding;
use crate::rules::registry::Rule;
use crate::skill::Skill;
use crate::skill::brief::{Brief, Glob};
use crate::source::{Source, Tree, path};
use crate::syntax::Language;

pub(super) struct Scope<'a> {
    pub(super) brief: &'a Brief,
    source: &'a Source,
    tree: &'a Tree,
    files: Vec<&'a str>,
    sees_every_file: bool,
}

impl<'a> Scope<'a> {
    pub(super) fn new(brief: &'a Brief, source: &'a Source, tree: &'a Tree) -> Self {
        let listing = tree.listing();
        Self { brief, source, tree, files: listing.paths, sees_every_file: listing.complete }
    }

    /// Globs start at the repository's top, or where the skill's cited paths do.
    fn matches(&self, glob: &Glob, file: &str) -> bool {
        glob.matches(file) || !self.source.root.is_empty() && glob.matches(self.source.cited_path(file))
    }

    pub(super) fn excludes(&self, file: &str) -> bool {
        self.brief.exclude.iter().any(|glob| self.matches(glob, file))
    }

    pub(super) fn takes_in(&self, globs: &[Glob], file: &str) -> bool {
        globs.iter().any(|glob| self.matches(glob, file)) && !self.excludes(file)
    }

    /// The union of what the files under `globs` export; `None` if that is nothing.
    pub(super) fn union(&self, globs: &[Glob]) -> Option<Surface<'a>> {
        let code = self.files.par_iter().filter(|file| Language::of(file).is_some() && self.takes_in(globs, file));
        let files: Vec<_> = code.filter_map(|file| self.tree.file(file).ok()).collect();
        // Parsed here in parallel; the surface notes a file that has no outline.
        files.par_iter().for_each(|file| _ = file.outline());
        Some(Surface::of_files(self.tree, files)).filter(|it| !it.is_empty())
    }

    /// Whether `scope.include` leaves out some of the source's code.
    pub(super) fn is_curated(&self) -> bool {
        let is_included = |file: &str| self.brief.include.iter().any(|glob| self.matches(glob, file));
        self.files.iter().any(|file| Language::of(file).is_some() && !is_included(file))
    }

    /// A finding for each glob that matches no file.
    pub(super) fn stale_globs(&self, skill: &Skill) -> Vec<Finding> {
        let globs = self.brief.include.iter().chain(&self.brief.tier_a_include);
        let is_stale = |glob: &&Glob| {
            // The listing has no links, and no folders of other people's packages.
            let exists = || path::normalize(glob.written.trim_end_matches("/**")).is_some_and(|it| self.tree.has(&it));
            self.sees_every_file
                && glob.is_usable()
                && !self.files.iter().any(|file| self.matches(glob, file))
                && !exists()
        };
        let finding = |glob: &Glob| {
            let message = format!("the scope glob `{}` matches no file", glob.written);
            Finding::new(Rule::BriefScopeStale, skill, &self.brief.document, &glob.span, message)
                .titled_after(&glob.written)
                .resting_on(self.source)
        };
        globs.filter(is_stale).map(finding).collect()
    }
}

/// Whether the tree, or the folder `root` in it, holds a workspace of several packages.
pub(super) fn is_monorepo(tree: &Tree, root: &str) -> bool {
    let markers = ["packages", "lerna.json", "rush.json", "nx.json", "pnpm-workspace.yaml", "go.work"];
    let manifests = ["package.json", "Cargo.toml", "pyproject.toml"];
    let workspace = regex!(r#"(?m)"workspaces"\s*:|^\[(tool\.uv\.)?workspace\]"#);
    ["", root].into_iter().any(|folder| {
        let within = |name: &str| path::join(folder, name).unwrap_or_default();
        markers.iter().any(|name| tree.has(&within(name)))
            || manifests.iter().any(|it| tree.file(&within(it)).is_ok_and(|it| workspace.is_match(it.text().as_str())))
    })
}
