//! The names on one side only: exported and not documented, or documented and not exported.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Library, Pages};
use crate::base::text::{Span, is_identifier};
use crate::rules::context::Context;
use crate::rules::finding::Finding;
use crate::rules::registry::Rule;
use crate::semantic::surface::{Export, Surface};
use crate::semantic::{Name, Sightings, dialect, search};
use crate::skill::inventory::Documented;
use crate::skill::{Entry, Skill};
use crate::source::{Source, path};

/// Builds the findings on undocumented names, which all stand at the title of `SKILL.md`.
pub(super) struct Missing<'a> {
    skill: &'a Skill,
    title: Span,
    entries: FxHashMap<&'a str, &'a Entry>,
}

impl<'a> Missing<'a> {
    pub(super) fn new(skill: &'a Skill) -> Self {
        let page = &skill.pages[0];
        let title = page.sections().next().map_or(1, |section| section.lines.start);
        let entries = skill.entries().iter().rev().map(|entry| (entry.name.as_str(), entry)).collect();
        Self { skill, title: page.text().line_span(title), entries }
    }

    fn finding(&self, name: &str, is_type: bool) -> Finding {
        let rule = if is_type { Rule::MissingType } else { Rule::MissingExport };
        let message = format!("{name} is exported, but no table, heading or example documents it");
        Finding::new(rule, self.skill, &self.skill.pages[0].document, &self.title, message).about(name)
    }

    pub(super) fn exported(&self, source: &Source, export: &Export<'_>) -> Finding {
        let (file, line) = export.place();
        let place = format!("{}:{line}", source.cited_path(&file.path));
        let finding = self.finding(&export.name, export.is_type()).showing(source, file, line);
        with_recipe(finding, &export.name, place)
    }

    /// Whether the map calls it a type.
    pub(super) fn is_listed_type(&self, name: &str) -> bool {
        self.entries.get(name).is_some_and(|entry| entry.kind.is_type())
    }

    /// A name that only the skill's own map or metadata lists.
    pub(super) fn listed(&self, name: &str) -> Finding {
        let entry = self.entries.get(name);
        let finding =
            Finding { entry_index: entry.map(|entry| entry.index), ..self.finding(name, self.is_listed_type(name)) };
        match (entry.and_then(|entry| Some(format!("{}:{}", entry.file.get()?, entry.line?))), &self.skill.metadata) {
            (Some(place), _) => with_recipe(finding, name, place),
            (None, Some(metadata)) => finding.recorded_at(self.skill.shown(&metadata.document.path)),
            (None, None) => finding,
        }
    }
}

/// Update Skill knows these two sentences. Any other makes it ask a model whether to change the scope.
fn with_recipe(finding: Finding, name: &str, place: String) -> Finding {
    let (what, task) = match finding.rule {
        Rule::MissingType => ("the type ", "list its fields or members"),
        _ => ("", "add its signature, its purpose and a usage example"),
    };
    let remedy = format!("Document {what}`{name}` in SKILL.md: read its definition at `{place}` and {task}.");
    Finding { remedy: Some(remedy), ..finding.recorded_at(place) }
}

/// The names that the skill presents as exports though the surface lacks them: extras, or stale.
pub(super) fn off_surface<'a>(
    context: &Context<'_>,
    library: &Library<'a>,
    union: Option<&Surface<'a>>,
    pages: &Pages<'_>,
    reported: &[Finding],
) -> Vec<Finding> {
    let surfaces = || std::iter::once(&library.surface).chain(union);
    let fabricated = reported.iter().filter(|finding| finding.rule == Rule::ExportFabricated);
    let mut seen: FxHashSet<_> = fabricated.filter_map(|finding| finding.export.as_deref()).collect();
    let listed = pages.listed().into_iter().filter_map(|(name, places)| Some((library.unqualified(name)?, places[0])));
    let strays: Vec<_> =
        listed.filter(|(name, _)| surfaces().all(|surface| surface.get(name).is_none()) && seen.insert(name)).collect();
    if strays.is_empty() {
        return Vec::new();
    }
    let sightings = search(library.tree, &strays.iter().map(|(name, _)| *name).collect::<Vec<_>>());
    let paths = library.tree.listing().paths;
    let modules: FxHashSet<_> = paths.iter().flat_map(|file| file.split('/')).map(path::stem).collect();
    let is_complete = surfaces().all(Surface::is_complete);
    let judge = |(name, place): (&str, &Documented<'_>)| {
        let finding =
            |rule, message| Finding::new(rule, context.skill, &place.page.document, &place.span, message).about(name);
        let seen = sightings.get(name)?;
        if let Some(symbol) = seen
            .symbols
            .iter()
            .find(|symbol| symbol.definition.kind.is_declaration() && symbol.definition.owner.is_empty())
        {
            let at = format!("{}:{}", library.source.cited_path(&symbol.file.path), symbol.definition.line);
            let message = format!("{name} is documented and defined, but not on the public surface");
            let extra =
                finding(Rule::DocumentedExtra, message).showing(library.source, symbol.file, symbol.definition.line);
            return is_complete.then(|| extra.recorded_at(at));
        }
        let is_stale = is_complete && !modules.contains(name) && is_nowhere(library, name, seen);
        let message = format!("{name} is documented as an export, but the source neither exports nor defines it");
        is_stale.then(|| finding(Rule::StaleDocumentation, message).resting_on(library.source))
    };
    strays.into_iter().filter_map(judge).collect()
}

/// No file binds it, and no entry point could supply it at run time.
fn is_nowhere(library: &Library<'_>, name: &str, seen: &Sightings<'_>) -> bool {
    let mut languages = library.surface.entry_points.iter().filter_map(|file| file.language);
    let is_builtin =
        name.eq_ignore_ascii_case("any") || languages.any(|language| dialect(language).builtin(name).is_some());
    seen.symbols.is_empty()
        && seen.doubt.is_none()
        && !is_builtin
        && Name::twin_base(name).is_none()
        && library.surface.lacks(name)
}

impl Library<'_> {
    /// `fire` for `fire` and `kiln.fire`. Any other qualifier may be an object or another library.
    fn unqualified<'n>(&self, name: &'n str) -> Option<&'n str> {
        let is_own = |qualifier: &str| {
            let mut folders = self.surface.entry_points.iter().take(1).flat_map(|file| file.path.split(['/', '.']));
            self.surface.get(qualifier).is_none() && folders.any(|folder| folder == qualifier)
        };
        let bare = name.split_once('.').filter(|(qualifier, _)| is_own(qualifier)).map_or(name, |(_, rest)| rest);
        is_identifier(bare).then_some(bare)
    }
}
