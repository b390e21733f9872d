//! The files of a source that a brief's globs take in.

use rayon::prelude::*;

use super::Library;
use crate::rules::finding::Finding;
use crate::rules::registry::Rule;
use crate::semantic::Model;
use crate::semantic::surface::Surface;
use crate::skill::Skill;
use crate::skill::brief::{Brief, Glob};
use crate::source::{Source, Tree, is_workspace, path};
use crate::syntax::Language;

pub(super) struct BriefFiles<'b, 'a> {
    pub(super) brief: &'b Brief,
    source: &'a Source,
    tree: &'a Tree,
    model: &'a Model<'a>,
    files: Vec<&'a str>,
    sees_every_file: bool,
}

impl<'b, 'a> BriefFiles<'b, 'a> {
    pub(super) fn new(brief: &'b Brief, library: &Library<'a>) -> Self {
        let Library { source, tree, model, .. } = *library;
        let listing = tree.listing();
        Self { brief, source, tree, model, files: listing.paths, sees_every_file: listing.complete }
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
        Some(Surface::of_files(self.model, files)).filter(|union| !union.is_empty())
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
            let exists =
                || path::normalize(glob.written.trim_end_matches("/**")).is_some_and(|folder| self.tree.has(&folder));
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
    is_workspace(tree, "") || is_workspace(tree, root)
}
