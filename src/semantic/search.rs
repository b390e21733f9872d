//! Looks through a whole tree for the names that their cited files do not define, in one pass for all of them.

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::model::Model;
use super::symbol::Symbol;
use crate::base::regex;
use crate::base::text::{Text, has_lost_bytes, words};
use crate::source::{Listing, SourceFile, Tree, Unread};
use crate::syntax::Language;
use crate::syntax::tokens::is_comment_line;

/// The names that are sought, by their first word.
type ByWord<'n> = FxHashMap<&'n str, Vec<&'n str>>;

/// Where a tree binds one name.
#[derive(Default)]
pub(crate) struct Sightings<'t> {
    pub(crate) symbols: Vec<Symbol<'t>>,
    /// The files of those symbols, once each.
    pub(crate) files: Vec<&'t SourceFile>,
    /// Why it may be defined somewhere else too.
    pub(crate) doubt: Option<String>,
    /// The doubt that comes from a file which could not be read or parsed.
    pub(crate) blind_spot: Option<String>,
    renamed: OnceLock<Vec<Symbol<'t>>>,
}

impl<'t> Sightings<'t> {
    /// The declarations of other names that this one stands for.
    pub(crate) fn renamed(&self, model: &'t Model<'t>) -> &[Symbol<'t>] {
        let renamed = |symbol: &Symbol<'t>| {
            Vec::from_iter(model.follow([*symbol]).declarations().filter(|original| original.name() != symbol.name()))
        };
        self.renamed.get_or_init(|| self.symbols.iter().flat_map(renamed).collect())
    }
}

pub(crate) fn search<'t, 'n>(tree: &'t Tree, names: &[&'n str]) -> FxHashMap<&'n str, Sightings<'t>> {
    if names.is_empty() { FxHashMap::default() } else { search_among(tree, &tree.listing(), names) }
}

/// Like [`search`], in some of the files only.
pub(crate) fn search_among<'t, 'n>(
    tree: &'t Tree,
    listing: &Listing<'_>,
    names: &[&'n str],
) -> FxHashMap<&'n str, Sightings<'t>> {
    let mut sightings: FxHashMap<_, Sightings<'t>> = FxHashMap::default();
    if names.is_empty() {
        return sightings;
    }
    // A private member's `#`, or any other mark, is no part of a word.
    let mut by_word = ByWord::default();
    for name in names {
        by_word.entry(words(name).next().unwrap_or(name)).or_default().push(name);
    }
    let wide: Vec<_> = names.iter().copied().filter(|name| !name.is_ascii()).collect();
    let code = listing.paths.par_iter().filter(|path| Language::of(path).is_some() || Language::is_other_code(path));
    let scanned: Vec<_> = code.map(|path| (*path, scan(tree, path, &by_word, &wide))).collect();

    let mut blind_spot = (!listing.complete)
        .then(|| "part of the source is a submodule, absent from this clone or past a limit".to_owned());
    for (path, found) in scanned {
        match found {
            Err(Unread::Binary) => {}
            Err(why) => blind_spot = blind_spot.or_else(|| Some(format!("{path} cannot be searched: {why}"))),
            Ok(found) => {
                for (name, here) in found {
                    let all = sightings.entry(name).or_default();
                    all.files.extend(here.symbols.first().map(|symbol| symbol.file));
                    all.symbols.extend(here.symbols);
                    all.doubt = all.doubt.take().or(here.doubt);
                    all.blind_spot = all.blind_spot.take().or(here.blind_spot);
                }
            }
        }
    }
    for name in names {
        let all = sightings.entry(name).or_default();
        all.doubt = all.doubt.take().or_else(|| blind_spot.clone());
        all.blind_spot = all.blind_spot.take().or_else(|| blind_spot.clone());
    }
    sightings
}

/// `wide` has the names that are not ASCII.
fn scan<'t, 'n>(
    tree: &'t Tree,
    path: &str,
    by_word: &ByWord<'n>,
    wide: &[&'n str],
) -> Result<Vec<(&'n str, Sightings<'t>)>, Unread> {
    // Most files spell none of the names, and are neither kept nor parsed.
    let text = Text::decode(&tree.bytes(path)?);
    let mut spelled = Vec::new();
    for (word, names) in words(text.as_str()).filter_map(|word| Some((word, by_word.get(word)?))) {
        let line = text.line_of(text.span_of(word).start);
        if Language::is_other_code(path) && is_comment_line(text.line(line)) {
            continue;
        }
        let is_spelled = |name: &&&str| **name == word || text.spells_in(name, text.line_span(line));
        spelled.extend(names.iter().filter(is_spelled).map(|name| (*name, line)));
    }
    spelled.sort_unstable();
    spelled.dedup();
    let sight = |lines: &[(&'n str, u32)]| {
        let (name, file) = (lines[0].0, tree.file(path)?);
        let outline = file.outline().ok();
        let symbols: Vec<_> = outline
            .iter()
            .flat_map(|outline| outline.named(name))
            .map(|definition| Symbol { file, definition })
            .collect();
        let hides = |&(_, line): &(&str, u32)| {
            let is_outlined = symbols.binary_search_by_key(&line, |symbol| symbol.definition.line).is_ok();
            !is_outlined && looks_like_binding(&text, line, name)
        };
        let is_unread = outline.is_none_or(|outline| outline.damaged);
        let doubt = (is_unread || lines.iter().any(hides)).then(|| format!("{path} may define it"));
        Ok((
            name,
            Sightings { blind_spot: doubt.clone().filter(|_| is_unread), doubt, symbols, ..Sightings::default() },
        ))
    };
    let garbled = wide.iter().filter(|_| has_lost_bytes(text.as_str())).map(|name| {
        let doubt = Some(format!("{path} has bytes that are not UTF-8, which may spell it"));
        Ok((*name, Sightings { blind_spot: doubt.clone(), doubt, ..Sightings::default() }))
    });
    spelled.chunk_by(|a, b| a.0 == b.0).map(sight).chain(garbled).collect()
}

/// Whether a line may bind `name` in a way that no outline shows: in a body, as an attribute, or in a table of names.
pub(crate) fn looks_like_binding(text: &Text, line: u32, name: &str) -> bool {
    let keywords =
        regex!(r"(^|[^A-Za-z0-9_])(def|class|function\*?|const|let|var|fn|func|type|struct|enum|static|as) +$");
    if ["#", "//", "* "].iter().any(|comment| text.line(line).trim_start().starts_with(comment)) {
        return false;
    }
    let line = text.line_span(line);
    text.find_word(name, line.clone()).any(|at| {
        let (before, after) = (text.slice(&(line.start..at)), text.slice(&(at + name.len()..line.end)).trim_start());
        let near = &before[before.floor_char_boundary(before.len().saturating_sub(32))..];
        let is_argument =
            near.ends_with('(') || near.ends_with(", ") && text.as_str()[at + name.len()..].starts_with('=');
        after.starts_with([':', '=']) && !after.starts_with("==") && !is_argument
            || before.ends_with(['"', '\'']) && after.starts_with(['"', '\''])
            || keywords.is_match(near)
    })
}
