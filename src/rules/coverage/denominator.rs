//! Which names coverage is measured against, by SKF's rules for each kind of source and each degree of access to it.

use std::collections::BTreeSet;

use super::brief_files::{BriefFiles, is_monorepo};
use super::listed::{self, State2Counts};
use super::{Library, Pages};
use crate::base::confidence::Confidence;
use crate::base::text::counted;
use crate::rules::finding::Finding;
use crate::rules::registry::Rule;
use crate::semantic::surface::{Export, Surface};
use crate::skill::Skill;
use crate::skill::brief::Brief;
use crate::skill::metadata::Count;

/// How far a count may exceed the one that it is checked against.
const TOLERANCE: f64 = 1.25;

/// The names that should be documented.
pub(super) enum Names<'a> {
    /// The package's own exports, less those that the brief scopes out.
    Barrel { scoped_out: BTreeSet<String> },
    /// The exports of the files that the brief names.
    Union(Surface<'a>),
    /// Names that the skill lists for itself.
    Listed(BTreeSet<&'a str>),
    /// Whatever the pages document, each of which must then be described in full.
    Documented,
}

pub(super) struct Denominator<'a> {
    pub(super) names: Names<'a>,
    /// Stands in for the number of names.
    pub(super) stored: Option<usize>,
    /// Where it came from, in words.
    pub(super) basis: String,
    pub(super) confidence: Confidence,
    pub(super) state2: Option<State2Counts>,
    pub(super) notes: Vec<String>,
    pub(super) findings: Vec<Finding>,
}

impl<'a> Denominator<'a> {
    fn new(names: Names<'a>, confidence: Confidence, basis: impl Into<String>) -> Self {
        let (notes, findings) = Default::default();
        Self { names, stored: None, basis: basis.into(), confidence, state2: None, notes, findings }
    }

    fn documented(why: &str) -> Self {
        Self::new(Names::Documented, Confidence::DocsOnly, "the items that the skill itself documents").noting(why)
    }

    fn union(surface: Surface<'a>, globs: &str, case: &str) -> Self {
        let basis = format!("the scope.{globs} union of {} ({case})", counted(surface.entry_points.len(), "file"));
        Self::new(Names::Union(surface), Confidence::Full, basis)
    }

    fn noting(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    fn stored_as(self, count: usize) -> Self {
        Self { stored: Some(count), basis: "stats.effective_denominator in metadata.json".into(), ..self }
    }
}

/// What the choice depends on.
pub(super) struct Choice<'c, 'a> {
    pub(super) skill: &'a Skill,
    pub(super) brief: Option<&'c Brief>,
    pub(super) pages: &'c Pages<'c>,
}

impl<'a> Choice<'_, 'a> {
    pub(super) fn make(&self, library: Option<&Library<'a>>, has_source: bool) -> Denominator<'a> {
        match library {
            _ if self.skill.is_stack() => self.of_stack(has_source),
            _ if self.has_type("docs-only") || self.pages.cite_only_documentation() => Denominator::documented(
                "the skill was made from documentation, so only its own completeness is measured",
            ),
            Some(library) => self.of_source(library),
            None => self.without_source(),
        }
    }

    pub(super) fn has_type(&self, kind: &str) -> bool {
        self.skill.metadata.as_ref().is_some_and(|metadata| metadata.has_scope(kind))
            || self.brief.is_some_and(|brief| brief.has_type(kind))
    }

    fn stored(&self) -> Option<&'a Count> {
        self.skill.metadata.as_ref()?.count("effective_denominator").filter(|count| count.value > 0)
    }

    fn folded(&self, names: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
        let is_canonical = self.stored().is_some_and(|count| count.value == names.len());
        if is_canonical { names.clone() } else { listed::fold(names, |name| self.pages.spell(name)) }
    }

    fn listing(&self, names: &BTreeSet<&'a str>, confidence: Confidence, basis: &str) -> Denominator<'a> {
        let folded = self.folded(names);
        let note = (folded.len() < names.len())
            .then(|| format!("{} listed names fold to {} without their bookkeeping twins", names.len(), folded.len()));
        Denominator { notes: note.into_iter().collect(), ..Denominator::new(Names::Listed(folded), confidence, basis) }
    }

    /// The map's names, or else the metadata's.
    fn own_list(&self, confidence: Confidence, case: &str) -> Option<Denominator<'a>> {
        let lists = [
            (listed::in_map(self.skill), "the provenance map"),
            (listed::in_metadata(self.skill), "exports in metadata.json"),
        ];
        let (names, what) = lists.into_iter().find(|(names, _)| !names.is_empty())?;
        Some(self.listing(&names, confidence, &format!("{what} ({case})")))
    }

    /// A skill that cites source was not made from documentation, though it may have lost its map.
    fn of_pages(&self, confidence: Confidence, why: &str) -> Denominator<'a> {
        let has_lost_map = self.skill.map.is_none() && !self.skill.citations.is_empty();
        Denominator {
            confidence: if has_lost_map { confidence } else { Confidence::DocsOnly },
            ..Denominator::documented(why)
        }
    }

    fn of_stack(&self, has_source: bool) -> Denominator<'a> {
        let confidence = match &self.skill.map {
            _ if has_source => Confidence::Full,
            Some(_) => Confidence::ProvenanceMap,
            None => Confidence::MetadataOnly,
        };
        self.own_list(confidence, "a stack").unwrap_or_else(|| {
            let constituents =
                self.skill.map.iter().flat_map(|map| &map.constituents).map(|constituent| constituent.name.as_str());
            let libraries = self.skill.metadata.iter().flat_map(|metadata| &metadata.libraries).map(String::as_str);
            let libraries = Some(libraries.collect::<BTreeSet<_>>()).filter(|names| !names.is_empty());
            let names = libraries.unwrap_or_else(|| constituents.collect());
            Denominator::new(Names::Listed(names), confidence, "the libraries of the stack")
        })
    }

    fn without_source(&self) -> Denominator<'a> {
        let (mapped, exported) = (listed::in_map(self.skill), listed::in_metadata(self.skill));
        let chosen = if !mapped.is_empty() {
            self.of_map(&mapped, &exported)
        } else if !exported.is_empty() {
            self.listing(&exported, Confidence::MetadataOnly, "exports in metadata.json")
                .noting("with no source and no provenance map, the skill is only compared with its own list of exports")
        } else {
            return self.of_pages(
                Confidence::MetadataOnly,
                "with no source, map or exports, only the skill's own completeness is measured",
            );
        };
        match self.stored() {
            Some(stored) => {
                chosen.stored_as(stored.value).noting("effective_denominator is unverified: no source was read")
            }
            None => chosen,
        }
    }

    fn of_map(&self, mapped: &BTreeSet<&'a str>, exported: &BTreeSet<&'a str>) -> Denominator<'a> {
        let union = mapped | exported;
        let [provenance, metadata, both] = [mapped, exported, &union].map(|names| self.folded(names).len());
        let basis = match metadata {
            0 => "the provenance map, which may undercount",
            _ => "the union of the provenance map and exports in metadata.json",
        };
        let entries = self.skill.entries();
        let parsed = entries.iter().filter(|entry| entry.confidence.is("T1")).count();
        let notice = format!(
            "the provenance map stands in for the source: {parsed} of its {} entries are labelled T1, and none was checked",
            entries.len()
        );
        Denominator {
            state2: Some(State2Counts { provenance, metadata, union: both }),
            ..self.listing(&union, Confidence::ProvenanceMap, basis).noting(notice)
        }
    }

    fn of_source(&self, library: &Library<'a>) -> Denominator<'a> {
        let scope = self.brief.map(|brief| BriefFiles::new(brief, library));
        let mut chosen = self.derived(library, scope.as_ref());
        if let Some(stored) = self.stored().filter(|_| chosen.confidence == Confidence::Full) {
            chosen = self.weigh_stored(chosen, stored, library);
        }
        chosen.findings.extend(scope.iter().flat_map(|scope| scope.stale_globs(self.skill)));
        chosen
    }

    fn derived(&self, library: &Library<'a>, scope: Option<&BriefFiles<'_, 'a>>) -> Denominator<'a> {
        let barrel = &library.surface;
        let is_monorepo = is_monorepo(library.tree, &library.source.root);
        let names_a_subset =
            ["public-api", "specific-modules", "component-library"].iter().any(|kind| self.has_type(kind));
        let is_pattern = self.has_type("reference-app")
            || self.brief.is_some_and(Brief::is_about_a_pattern)
            || barrel.entry_points.is_empty() && !is_monorepo && !names_a_subset;
        let is_stratified = is_monorepo && !self.has_type("full-library") && scope.is_some_and(BriefFiles::is_curated);
        let tier_a =
            |case| Some(Denominator::union(scope?.union(&scope?.brief.tier_a_include)?, "tier_a_include", case));
        let include = |case| Some(Denominator::union(scope?.union(&scope?.brief.include)?, "include", case));

        let by_scope = if is_pattern {
            let case = "a pattern-reference app";
            tier_a(case).or_else(|| self.own_list(Confidence::Full, case)).or_else(|| include(case))
        } else if is_stratified {
            let case = "a stratified monorepo";
            tier_a(case).or_else(|| Some(self.check_inflation(include(case)?, library)))
        } else if barrel.is_empty() {
            tier_a("an empty barrel").or_else(|| include("an empty barrel"))
        } else if self.has_type("specific-modules") {
            let case = "specific modules";
            let is_outside_barrel = barrel.exports().all(|export| self.is_scoped_out(scope, export));
            tier_a(case).or_else(|| is_outside_barrel.then(|| include(case))?)
        } else {
            None
        };
        by_scope.unwrap_or_else(|| {
            if barrel.is_empty() { self.without_surface(barrel) } else { self.of_barrel(library, scope) }
        })
    }

    fn without_surface(&self, barrel: &Surface<'_>) -> Denominator<'a> {
        let is_truly_empty = barrel.is_complete() && !barrel.entry_points.is_empty();
        let listed = self.own_list(Confidence::Full, "no public surface could be read").filter(|_| !is_truly_empty);
        listed.unwrap_or_else(|| {
            self.of_pages(
                Confidence::Full,
                "the public surface could not be determined: no entry point exports a name, and no scope.include in \
                 a brief names files that do",
            )
        })
    }

    fn is_scoped_out(&self, scope: Option<&BriefFiles<'_, 'a>>, export: &Export<'_>) -> bool {
        let file = &export.place().0.path;
        scope.is_some_and(|scope| {
            let is_subset =
                self.has_type("specific-modules") && scope.brief.include.iter().any(|glob| glob.is_usable());
            if is_subset { !scope.takes_in(&scope.brief.include, file) } else { scope.excludes(file) }
        })
    }

    fn of_barrel(&self, library: &Library<'a>, scope: Option<&BriefFiles<'_, 'a>>) -> Denominator<'a> {
        let barrel = &library.surface;
        let scoped_out =
            barrel.exports().filter(|export| self.is_scoped_out(scope, export)).map(|export| export.name.clone());
        let scoped_out = Some(scoped_out.collect::<BTreeSet<_>>()).filter(|names| names.len() < barrel.exports().len());
        let main = barrel.entry_points.first().map_or("", |file| library.source.cited_path(&file.path));
        let basis = match barrel.entry_points.len() {
            ..=1 => format!("the barrel {main}"),
            count => format!("the barrel {main} and {}", counted(count - 1, "more entry point")),
        };
        Denominator::new(Names::Barrel { scoped_out: scoped_out.unwrap_or_default() }, Confidence::Full, basis)
    }

    /// Coarse globs sweep in what the skill never meant to document.
    fn check_inflation(&self, mut chosen: Denominator<'a>, library: &Library<'a>) -> Denominator<'a> {
        let (Names::Union(union), Some(brief)) = (&chosen.names, self.brief) else { return chosen };
        let (swept, mapped) = (union.exports().len(), self.skill.entries().len());
        let stored_stands = self.stored().is_some_and(|count| !exceeds(swept, count.value));
        if mapped > 0 && exceeds(swept, mapped) && !stored_stands {
            let message = format!(
                "the scope.include union has {swept} names and the provenance map {mapped}, so the coverage is low \
                 by {}% inflation rather than by gaps",
                (swept - mapped) * 100 / mapped
            );
            let span = brief.include.first().map_or(0..0, |glob| glob.span.clone());
            chosen.findings.push(
                Finding::new(Rule::DenominatorInflation, self.skill, &brief.document, &span, message)
                    .resting_on(library.source),
            );
        }
        chosen
    }

    /// A stored count stands unless the source has over a quarter more names, or tier A over a quarter fewer.
    fn weigh_stored(&self, mut derived: Denominator<'a>, stored: &Count, library: &Library<'a>) -> Denominator<'a> {
        let has_tier_a = self.brief.is_some_and(|brief| !brief.tier_a_include.is_empty());
        let (found, is_exact) = match &derived.names {
            Names::Barrel { scoped_out } => (library.surface.exports().len() - scoped_out.len(), false),
            Names::Union(union) => (union.exports().len(), has_tier_a && union.is_complete()),
            Names::Listed(_) | Names::Documented => return derived.stored_as(stored.value),
        };
        let is_off = exceeds(found, stored.value) || is_exact && exceeds(stored.value, found);
        let Some(metadata) = self.skill.metadata.as_ref().filter(|_| is_off) else {
            let note = format!("{} has {}", derived.basis, counted(found, "name"));
            return derived.stored_as(stored.value).noting(note);
        };
        let message = format!("effective_denominator is {}, but {} has {found} names", stored.value, derived.basis);
        derived.findings.push(
            Finding::new(Rule::MetadataDrift, self.skill, &metadata.document, &stored.span, message)
                .titled_after("effective_denominator")
                .recorded_at(self.skill.shown(&metadata.document.path))
                .resting_on(library.source),
        );
        derived
            .noting(format!("the stored effective_denominator of {} is over 25% off and was set aside", stored.value))
    }
}

fn exceeds(count: usize, other: usize) -> bool {
    count as f64 > other as f64 * TOLERANCE
}
