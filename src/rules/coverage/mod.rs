//! Coverage: how much of a library's public surface a skill documents.

mod brief_files;
mod counts;
mod denominator;
mod listed;
mod names;
mod pages;

use schemars::JsonSchema;
use serde::Serialize;

use super::context::Context;
use super::finding::Finding;
use crate::base::confidence::Confidence;
use crate::semantic::surface::{self, Export, Surface};
use crate::semantic::{Answer, Model};
use crate::skill::brief::Brief;
use crate::skill::inventory::Inventory;
use crate::source::{Source, Tree, path};
use crate::syntax::Language;
use denominator::{Choice, Denominator, Names};
pub(crate) use listed::State2Counts;
use names::Missing;
use pages::Pages;

/// So many of so many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct Share {
    /// Those that hold.
    pub part: usize,
    /// All that were looked at.
    pub whole: usize,
}

impl Share {
    pub(crate) fn of(outcomes: impl Iterator<Item = bool>) -> Self {
        outcomes.fold(Self::default(), |sum, holds| Self { part: sum.part + usize::from(holds), whole: sum.whole + 1 })
    }

    /// At most 100, and 100 of nothing, as in SKF.
    pub(crate) fn percent(self) -> f64 {
        if self.part >= self.whole { 100.0 } else { self.part as f64 / self.whole as f64 * 100.0 }
    }
}

/// How much of its library a skill documents.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub(crate) struct Coverage {
    /// The names of the denominator that the skill documents. A stored denominator may be smaller.
    pub documented: usize,
    /// The denominator.
    pub total: usize,
    /// Where the denominator came from.
    pub basis: String,
    /// What the skill was compared with.
    pub analysis_confidence: Confidence,
    /// Why the surface may have more names. If there is a reason, nothing is called stale.
    pub incomplete: Vec<String>,
    /// The public types that are documented.
    pub types: Share,
    /// Of the names whose written signature was compared with the source, those without a mismatch.
    pub signatures: Share,
    /// What else bears on these figures.
    pub notes: Vec<String>,
}

/// The one package that a single skill is about.
struct Library<'a> {
    source: &'a Source,
    tree: &'a Tree,
    model: &'a Model<'a>,
    surface: Surface<'a>,
}

impl<'a> Library<'a> {
    fn of(context: &'a Context<'a>) -> Option<Self> {
        let skill = context.skill;
        let (source, tree) = context.trees().next().filter(|_| !skill.is_stack())?;
        let mapped = skill.entries().iter().filter_map(|entry| context.paths.normalize(entry.file.get()?));
        let cited = mapped.chain(context.paths.cited(skill)).filter_map(|file| path::join(&source.root, &file));
        let cited: Vec<_> = cited.filter(|file| tree.has(file)).collect();
        let cited: Vec<_> = cited.iter().map(String::as_str).collect();
        let metadata = skill.metadata.as_ref();
        // The repository's name is often that of another package in it, so the stated name stands alone.
        let stated = Vec::from_iter(metadata.and_then(|metadata| metadata.package.as_deref()));
        let library = surface::Library {
            tree,
            root: &source.root,
            names: if stated.is_empty() { &context.libraries } else { &stated },
            language: metadata.and_then(|metadata| Language::named(metadata.language.as_deref()?)),
            cited: &cited,
        };
        Some(Self { source, tree, model: &context.model, surface: Surface::of_library(&context.model, &library) })
    }
}

/// A skill beside the names that it should document.
pub(crate) struct Survey<'p, 'a> {
    context: &'a Context<'a>,
    library: Option<Library<'a>>,
    pages: Pages<'p>,
    denominator: Denominator<'a>,
    pub(crate) is_reference_app: bool,
}

/// What a [`Survey`] comes to.
pub(crate) struct Measurement {
    pub(crate) coverage: Coverage,
    pub(crate) state2: Option<State2Counts>,
    /// Some documented name was found in the source.
    pub(crate) is_borne_out: bool,
    pub(crate) findings: Vec<Finding>,
}

impl<'p, 'a> Survey<'p, 'a> {
    pub(crate) fn new(context: &'a Context<'a>, brief: Option<&Brief>, inventory: &'p Inventory<'a>) -> Self {
        let (skill, library) = (context.skill, Library::of(context));
        let pages = Pages::new(skill, inventory, library.as_ref().map(|library| &library.surface));
        let choice = Choice { skill, brief, pages: &pages };
        let denominator = choice.make(library.as_ref(), context.trees().next().is_some());
        Self { is_reference_app: choice.has_type("reference-app"), context, library, pages, denominator }
    }

    fn union(&self) -> Option<&Surface<'a>> {
        if let Names::Union(union) = &self.denominator.names { Some(union) } else { None }
    }

    /// What a user gets who imports `name`, unless that depends on where from.
    pub(crate) fn lookup(&self, name: &str) -> Option<(&'a Source, Answer<'a>)> {
        let library = self.library.as_ref()?;
        let answer = match library.surface.get(name).or_else(|| self.union()?.get(name)) {
            Some(export) => Some(export.answer.clone()).filter(|_| !export.is_ambiguous)?,
            // A module, or a name that `__all__` leaves out.
            None => library.model.export(library.surface.entry_points.first()?, name),
        };
        answer.is_bound().then_some((library.source, answer))
    }

    /// `reported` are the findings so far, which are not repeated.
    pub(crate) fn measure(&self, reported: &[Finding]) -> Measurement {
        let (skill, chosen) = (self.context.skill, &self.denominator);
        let mut measured = Measurement {
            coverage: Coverage {
                documented: 0,
                total: 0,
                basis: chosen.basis.clone(),
                analysis_confidence: chosen.confidence,
                incomplete: Vec::new(),
                types: Share::default(),
                signatures: Share::default(),
                notes: chosen.notes.clone(),
            },
            state2: chosen.state2,
            is_borne_out: false,
            findings: chosen.findings.clone(),
        };
        let exports = match (&chosen.names, &self.library) {
            (Names::Barrel { scoped_out }, Some(library)) => {
                self.measure_surface(&mut measured, library, &library.surface, |export| {
                    scoped_out.contains(&export.name)
                })
            }
            (Names::Union(union), Some(library)) => self.measure_surface(&mut measured, library, union, |_| false),
            (Names::Listed(names), _) => self.measure_list(&mut measured, names.iter().copied()),
            _ => self.measure_completeness(&mut measured),
        };
        (measured.coverage.documented, measured.coverage.total) =
            (exports.part, chosen.stored.unwrap_or(exports.whole));
        if let (Some(library), Names::Barrel { .. } | Names::Union(_)) = (&self.library, &chosen.names) {
            measured.findings.extend(names::off_surface(self.context, library, self.union(), &self.pages, reported));
        }
        measured.findings.extend(counts::findings(skill, &self.pages, !skill.is_stack() && !self.is_reference_app));
        measured
    }

    /// A name that is incidental or scoped out is never missing: it counts only if the skill takes it up.
    fn measure_surface(
        &self,
        measured: &mut Measurement,
        library: &Library<'a>,
        surface: &Surface<'a>,
        is_scoped_out: impl Fn(&Export<'_>) -> bool,
    ) -> Share {
        let is_documented = |export: &Export<'_>| self.pages.document(&export.name);
        let claimed = listed::in_metadata(self.context.skill);
        let is_counted = |export: &&Export<'_>| match export.is_incidental {
            true => claimed.contains(export.name.as_str()) && is_documented(export),
            false => is_documented(export) || !is_scoped_out(export),
        };
        let (counted, left_out): (Vec<_>, Vec<_>) = surface.exports().partition(is_counted);
        let missing = Missing::new(self.context.skill);
        measured.findings.extend(
            counted
                .iter()
                .filter(|export| !is_documented(export))
                .map(|export| missing.exported(library.source, export)),
        );
        measured.coverage.types =
            Share::of(counted.iter().filter(|export| export.is_type()).map(|export| is_documented(export)));
        measured.coverage.incomplete.clone_from(&surface.doubts);
        if !left_out.is_empty() {
            let names = some_of(left_out.iter().map(|export| export.name.as_str()));
            measured
                .coverage
                .notes
                .push(format!("not counted, being for the package's own use or scoped out by the brief: {names}"));
        }
        let share = Share::of(counted.into_iter().map(is_documented));
        measured.is_borne_out = share.part > 0;
        share
    }

    fn measure_list(&self, measured: &mut Measurement, names: impl Iterator<Item = &'a str> + Clone) -> Share {
        let skill = self.context.skill;
        // A stack shows its libraries' names in passing, and has no table of them.
        let is_documented =
            |name: &str| if skill.is_stack() { self.pages.spell(name) } else { self.pages.document(name) };
        let missing = Missing::new(skill);
        measured.findings.extend(names.clone().filter(|name| !is_documented(name)).map(|name| missing.listed(name)));
        measured.coverage.types =
            Share::of(names.clone().filter(|name| missing.is_listed_type(name)).map(is_documented));
        Share::of(names.map(is_documented))
    }

    fn measure_completeness(&self, measured: &mut Measurement) -> Share {
        let (share, lacking) = self.pages.completeness();
        if !lacking.is_empty() {
            let names = some_of(lacking.into_iter());
            measured.coverage.notes.push(format!("without a description, parameters or return type: {names}"));
        }
        share
    }
}

/// The first few names, and how many are left.
fn some_of<'n>(names: impl ExactSizeIterator<Item = &'n str>) -> String {
    const SHOWN: usize = 10;
    let rest = names.len().saturating_sub(SHOWN);
    let shown = names.take(SHOWN).collect::<Vec<_>>().join(", ");
    if rest > 0 { format!("{shown} and {rest} more") } else { shown }
}
