//! The entries that a skill's pages imply: what they declare, cite and use, and no map lists.

use rustc_hash::FxHashSet;

use super::check::{CheckRef, ClaimKind, Verdict};
use super::context::{CitedFile, Context};
use super::examine;
use super::placement::Placement;
use super::ties::Ties;
use crate::base::text::{Document, Span, mentions};
use crate::semantic::surface::{Library, Surface};
use crate::semantic::{Name, Symbol, SymbolId};
use crate::skill::{Entry, Field, Map, Skill};
use crate::source::{Source, SourceFile, SourceOptions};
use crate::syntax::{Kind, Language};

/// A declaration, and the place where a page means it.
struct Meant<'a> {
    source: &'a Source,
    symbol: Symbol<'a>,
    place: (&'a Document, Span),
}

/// Gives `skill` a map of them, if it has none.
pub(crate) fn imply_map(skill: &mut Skill, sources: &[Source], options: &SourceOptions) {
    if skill.map.is_none() && sources.iter().any(|source| source.tree.is_some()) {
        let entries = entries(&Context::new(skill, sources, options));
        skill.map = Some(Map::implied(skill.layout.version_folder.join("provenance-map.json"), entries));
    }
}

/// The same, and gives a map that lacks some of them those too.
pub(crate) fn complete_map(skill: &mut Skill, sources: &[Source], options: &SourceOptions) {
    // The pages of a stack are about the libraries that it joins, and its source is the project that joins them.
    if skill.map.is_none() || skill.is_stack() {
        return imply_map(skill, sources, options);
    }
    let more = entries(&Context::new(skill, sources, options));
    if let Some(map) = &mut skill.map {
        map.entries.extend(more);
    }
}

/// What an entry answers for: its declarations, with their members and those that they inherit.
fn mapped<'a>(context: &'a Context<'a>, placements: &[Placement<'a>]) -> FxHashSet<SymbolId> {
    let (model, mut all) = (&context.model, FxHashSet::default());
    for placement in placements {
        let Some(((.., file), bindings)) = placement.file().zip(placement.bindings.as_ref()) else { continue };
        let bound = bindings.lines().into_iter().flat_map(|line| bindings.at(line));
        let own = model.unaliased(model.follow(bound.map(|definition| Symbol { file, definition })));
        let types = own.declarations().filter(|symbol| symbol.definition.kind.is_type());
        let bases = types.flat_map(|class| model.ancestors(class).0).collect();
        let members = [&own, &bases].into_iter().flat_map(|owner| model.own_members(owner));
        let bound = bindings.lines().into_iter().flat_map(|line| declared_on(file, line));
        all.extend(bound.chain(own.declarations()).chain(members).map(|symbol| symbol.id()));
    }
    all
}

fn entries<'a>(context: &'a Context<'a>) -> Vec<Entry> {
    let (examination, mut meant) = (examine(context), cited(context));
    let is_on_page =
        |check: &CheckRef<'a>| context.skill.bundle.files.iter().all(|it| it.page.document.path != check.place.0.path);
    for check in examination
        .found
        .checks
        .iter()
        .filter(|check| is_on_page(check) && check.kind != ClaimKind::Citation && check.verdict != Verdict::Refuted)
    {
        let Some((source, file, line)) = check.source else { continue };
        let symbol = declared_on(file, line).find(|symbol| mentions(check.subject, symbol.name()));
        meant.extend(symbol.or_else(|| declared_on(file, line).next()).map(|symbol| Meant {
            source,
            symbol,
            place: check.place.clone(),
        }));
    }
    let language = context.skill.metadata.as_ref().and_then(|metadata| Language::named(metadata.language.as_deref()?));
    let cited: Vec<_> = meant.iter().map(|known| known.symbol.file.path.as_str()).collect();
    for (source, tree) in context.trees() {
        let library = Library { tree, root: &source.root, names: &context.libraries, language, cited: &cited };
        let surface = Surface::of_library(&context.model, &library);
        for documented in &examination.inventory.names {
            let name = Name::parse(documented.name)
                .filter(|name| name.qualifier.iter().all(|part| context.libraries.contains(part)));
            let symbol = name.and_then(|name| surface.get(name.last)?.answer.declaration());
            meant.extend(symbol.map(|symbol| Meant {
                source,
                symbol,
                place: (&documented.page.document, documented.span.clone()),
            }));
        }
    }
    let page_of =
        |known: &Meant<'a>| context.skill.pages.iter().position(|page| std::ptr::eq(&page.document, known.place.0));
    meant.sort_by_cached_key(|known| (page_of(known), known.place.1.start));
    let (mapped, first) = (mapped(context, &examination.placements), context.skill.entries().len());
    let is_twin = |symbol: Symbol<'a>| {
        symbol.semantics().twins(&context.model, symbol).iter().any(|twin| mapped.contains(&twin.id()))
    };
    meant.retain(|known| !mapped.contains(&known.symbol.id()) && !is_twin(known.symbol));
    // A type changes with its constructor.
    let types: FxHashSet<_> = meant.iter().map(|known| known.symbol.id()).collect();
    meant.retain(|Meant { symbol, .. }| {
        Some(symbol.name()) != symbol.dialect().constructor || symbol.owner().is_none_or(|it| !types.contains(&it.id()))
    });
    // Overloads are one entry.
    let mut seen = FxHashSet::default();
    meant.retain(|known| seen.insert((&known.symbol.file.path, &known.symbol.definition.owner, known.symbol.name())));
    let on_pages = meant.iter().filter_map(|known| Some(Entry { page: Some(page_of(known)?), ..entry(known) }));
    on_pages.zip(first..).map(|(entry, index)| Entry { index, ..entry }).collect()
}

fn declared_on(file: &SourceFile, line: u32) -> impl Iterator<Item = Symbol<'_>> {
    let definitions = file.outline().into_iter().flat_map(move |outline| outline.on_line(line));
    let declared =
        definitions.filter(|definition| definition.kind.is_declaration() && definition.kind != Kind::Namespace);
    declared.map(move |definition| Symbol { file, definition })
}

/// The declarations that a page cites on a line which names them.
fn cited<'a>(context: &'a Context<'a>) -> Vec<Meant<'a>> {
    let (ties, mut meant) = (Ties::new(context, &[]), Vec::new());
    for citation in &context.skill.citations {
        let (page, (_, target)) = (&context.skill.pages[citation.page], ties.open(citation));
        let CitedFile::File(source, file) = target else { continue };
        let declared = citation.lines.iter().flat_map(|lines| declared_on(file, lines.first.value));
        let named = declared.filter(|symbol| mentions(page.text().line(citation.line), symbol.name()));
        meant.extend(named.map(|symbol| Meant { source, symbol, place: (&page.document, citation.span.clone()) }));
    }
    meant
}

fn entry(Meant { source, symbol, place }: &Meant<'_>) -> Entry {
    let definition = symbol.definition;
    let is_member = definition.owner_kind.is_some_and(Kind::is_type);
    let owner = definition.owner.rsplit('.').next().filter(|_| is_member);
    let name = match owner {
        Some(owner) => format!("{owner}{}{}", symbol.dialect().separator, symbol.name()),
        None => symbol.name().to_owned(),
    };
    let file = Field { value: Some(source.cited_path(&symbol.file.path).to_owned()), span: None };
    Entry {
        name,
        name_span: place.1.clone(),
        file,
        line: Some(definition.line.into()),
        params: Some(Vec::new()),
        ..Entry::default()
    }
}
